use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::add;
use super::context::{Common, Exit};
use crate::error::{Diagnostics, Error, Result};
use crate::import::draft::{Choices, Collection, Draft, Material, SHAPES};
use crate::import::{self, Added};
use crate::language::Config;
use crate::model::{Function, NODE_TYPES, Signature, Type};
use crate::problem::{Delivery, Interface};
use crate::report::status;
use crate::report::style::safe;
use crate::report::table::table;
use crate::words::{count, quoted_list};
use crate::workspace::{CASES, PROBLEM_FILE, SOLUTIONS, Workspace};

const MAX_FILES_LISTED: usize = 12;
const EXAMPLES: &str = "\
With no workspace here or above, the current folder becomes one. If the problem exists, it gains the
solutions that fit its signature. Nothing is overwritten.

Examples:
  verdikt new two-sum solution.rs                   from a solution, which is copied into place
  verdikt new two-sum brute.py                      a further solution
  verdikt new two-sum article.md                    an article's solutions, examples and constraints
  verdikt new two-sum -                             the same, pasted: a statement and its stub will do
  verdikt new ~/leetcode/                           a problem of each solution in a folder
  verdikt new two-sum mine.rs --entry two_sum       where several functions could be the entry
  verdikt new subsets stub.rs --compare unordered   from the stub on the problem's page, to fill in
  verdikt new two-sum metadata.json                 from LeetCode's metaData
  verdikt new watermelon page.html                  a contest statement's samples and limits
  verdikt new watermelon companion.json             from Competitive Companion
  verdikt new different packages/different/         from a Kattis package";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The name of its folders, such as two-sum. With no FILE: a folder of solutions, which name their problems
    #[arg(value_name = "PROBLEM|FOLDER")]
    problem: String,
    /// A solution, a stub, an article, a problem's JSON, its folder, or a Kattis package; - for standard input
    file: Option<PathBuf>,
    /// The function or class to judge, or `main` for a stdin/stdout program
    #[arg(long, value_name = "NAME", requires = "file")]
    entry: Option<String>,
    /// Judge this argument as the call leaves it, cut to the returned length if there is one
    #[arg(long, value_name = "PARAMETER", requires = "file")]
    in_place: Option<String>,
    /// What the code means by `Node`, where that cannot be told
    #[arg(long, value_name = "TYPE", requires = "file", ignore_case = true)]
    #[arg(value_parser = Vec::from_iter(NODE_TYPES.iter().map(|node| node.name)))]
    node: Option<String>,
    /// The LeetCode problem with an adapter that this solves, where that cannot be told
    #[arg(long, value_name = "NAME", requires = "file", ignore_case = true)]
    #[arg(value_parser = Vec::from_iter(SHAPES.iter().map(|shape| shape.name).chain(["none"])))]
    shape: Option<String>,
    /// How answers are compared
    #[arg(long, value_name = "HOW", value_parser = ["exact", "unordered", "unordered-deep", "tokens"])]
    compare: Option<String>,
    /// The absolute or relative error allowed in floats
    #[arg(long, value_name = "ERROR")]
    tolerance: Option<f64>,
    /// The time limit for one case
    #[arg(long, value_name = "MS")]
    time_limit_ms: Option<u64>,
    /// The memory limit for one case
    #[arg(long, value_name = "MB")]
    memory_limit_mb: Option<u64>,
}

struct Maker<'a> {
    common: &'a Common,
    arguments: &'a Arguments,
    /// Nothing until there is a problem to put in it.
    workspace: Option<Workspace>,
    text: String,
    diagnostics: Diagnostics,
}

/// What one problem gained.
struct Made {
    name: String,
    is_new: bool,
    interface: Interface,
    has_cases: bool,
    written: Vec<PathBuf>,
    stubs: Vec<PathBuf>,
    added: Option<Added>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    if arguments
        .tolerance
        .is_some_and(|tolerance| !tolerance.is_finite())
    {
        return Err(Error::new(
            "--tolerance must be a finite number, such as 1e-6",
        ));
    }
    let workspace = Workspace::find_if_any(common.root.as_deref())?;
    let usual = Config::default();
    let config = workspace.as_ref().map_or(&usual, Workspace::config);
    let (text, diagnostics) = Default::default();
    let mut maker = Maker {
        common,
        arguments,
        workspace: workspace.clone(),
        text,
        diagnostics,
    };
    let body = if let Some(file) = &arguments.file {
        Draft::check_name(&arguments.problem)?;
        let made = maker.make(&arguments.problem, Material::read(file, config)?, config)?;
        maker.text += &made.text(common);
        made.json()
    } else {
        let folder = Path::new(&arguments.problem);
        if !folder.exists() {
            let remedy = "name one, or give a problem's name and then a file, or - to paste";
            return Err(Error::at(
                folder,
                format!("there is no such folder of solutions; {remedy}"),
            ));
        }
        let all = maker.make_all(
            Collection::read(folder, workspace.as_ref(), config)?,
            config,
        );
        json!({"problems": Vec::from_iter(all.iter().map(Made::json))})
    };
    common.finish(&safe(maker.text), body, false, maker.diagnostics)
}

impl Maker<'_> {
    fn make_all(
        &mut self,
        Collection { problems, warnings }: Collection,
        config: &Config,
    ) -> Vec<Made> {
        self.diagnostics.warnings.extend(warnings);
        let (total, mut all, mut refusals) = (problems.len(), Vec::new(), Vec::new());
        status::narrate(|say| {
            for (name, material) in problems {
                say(format_args!("making {name}"));
                match Draft::check_name(&name).and_then(|()| self.make(&name, material, config)) {
                    Ok(made) => all.push(made),
                    Err(error) => refusals.push(Error {
                        message: format!("`{name}` was not made: {}", error.message),
                        ..error
                    }),
                }
            }
        });
        self.diagnostics.errors.extend(refusals);
        self.text += &summary(&all, total);
        all
    }

    fn make(&mut self, name: &str, material: Material, config: &Config) -> Result<Made> {
        let Arguments {
            entry,
            in_place,
            node,
            shape,
            ..
        } = self.arguments;
        let node = node
            .as_ref()
            .and_then(|name| Type::parse(name).ok()?.node());
        let choices = Choices {
            entry: entry.clone(),
            in_place: in_place.clone(),
            node,
            shape: shape.clone(),
        };
        let mut draft = Draft::of(name, material, &choices, self.workspace.as_ref(), config)?;
        self.apply_settings(&mut draft)?;
        let interface = draft.problem()?.interface;
        let workspace = self.workspace()?;
        let written = draft.install(&workspace)?;
        self.diagnostics.warnings.append(&mut draft.warnings);
        let added = draft.examples.as_ref().and_then(|examples| {
            let added = status::narrate(|say| {
                import::add(
                    &workspace,
                    self.common.strict,
                    name,
                    examples,
                    &mut self.diagnostics,
                    say,
                )
            });
            self.diagnostics.keep(added)
        });
        // An example may have made the problem an in-place one.
        let interface = added
            .as_ref()
            .map_or(interface, |added| added.problem.interface.clone());
        let (is_new, has_cases) = (draft.is_new(), workspace.has_cases(name));
        Ok(Made {
            name: name.to_owned(),
            is_new,
            interface,
            has_cases,
            written,
            stubs: draft.stubs,
            added,
        })
    }

    fn apply_settings(&self, draft: &mut Draft) -> Result<()> {
        let arguments = self.arguments;
        // LeetCode lets Rust's integers wrap, and many accepted solutions rely on it.
        let is_from_leetcode =
            draft.is_new() && draft.has_rust && !draft.problem()?.interface.is_stream();
        let mut settings = vec![
            ("timeLimitMs", json!(arguments.time_limit_ms)),
            ("memoryLimitMb", json!(arguments.memory_limit_mb)),
            ("overflowChecks", json!(is_from_leetcode.then_some("warn"))),
            ("compare", json!(arguments.compare)),
            ("tolerance", json!(arguments.tolerance)),
        ];
        settings.retain(|(_, value)| !value.is_null());
        if draft.is_new() {
            settings
                .into_iter()
                .for_each(|(key, value)| draft.set(key, value));
            return Ok(());
        }
        let choices = [
            ("name", arguments.entry.as_ref()),
            ("output", arguments.in_place.as_ref()),
            (
                "params",
                arguments.node.as_ref().or(arguments.shape.as_ref()),
            ),
        ];
        let chosen = choices
            .into_iter()
            .filter_map(|(key, value)| value.map(|_| key));
        let keys = quoted_list(settings.iter().map(|(key, _)| *key).chain(chosen));
        if !keys.is_empty() {
            let message =
                format!("this exists already, so the options do not change it; edit {keys} here");
            draft.warnings.push(Error::at(
                Path::new(CASES).join(&draft.name).join(PROBLEM_FILE),
                message,
            ));
        }
        Ok(())
    }

    fn workspace(&mut self) -> Result<Workspace> {
        if let Some(workspace) = &self.workspace {
            return Ok(workspace.clone());
        }
        let (workspace, started) = self.common.start_workspace()?;
        self.text += &started;
        Ok(self.workspace.insert(workspace).clone())
    }
}

impl Made {
    fn text(&self, common: &Common) -> String {
        let Self {
            name,
            written,
            interface,
            ..
        } = self;
        let unlisted = written.len().saturating_sub(MAX_FILES_LISTED);
        let mut text = match unlisted {
            _ if written.is_empty() => "wrote no solution, as there is no new one\n".to_owned(),
            0 => String::new(),
            _ => format!("wrote {}, and:\n", count(unlisted, "file")),
        };
        for path in &written[unlisted..] {
            let aside = if self.stubs.contains(path) {
                ", a stub that is not judged until it is filled in"
            } else {
                ""
            };
            text += &format!("wrote {}{aside}\n", path.display());
        }
        text.extend(self.added.as_ref().map(add::as_text));
        let rerun = common.rerun();
        let test = rerun.verdikt("test", &[&format!("@{name}")]);
        let next = match (self.has_cases, self.stubs.first()) {
            (true, Some(stub)) => format!("fill in {}, then {test}", stub.display()),
            (true, None) => test,
            (false, _) if interface.is_dialogue() => {
                format!("put an interactor and its inputs in {CASES}/{name}, then {test}")
            }
            (false, _) => rerun.verdikt("add", &[name]) + ", and paste the statement",
        };
        text + &format!("\n{}\n\nNext: {next}\n", describe(interface))
    }

    fn json(&self) -> Json {
        let shown =
            |paths: &[PathBuf]| Vec::from_iter(paths.iter().map(|path| path.display().to_string()));
        json!({
            "problem": self.name,
            "isNew": self.is_new,
            "signature": describe(&self.interface),
            "written": shown(&self.written),
            "stubs": shown(&self.stubs),
            "examples": self.added.as_ref().map(add::as_json),
        })
    }
}

fn summary(all: &[Made], total: usize) -> String {
    let row = |made: &Made| {
        let solutions = made
            .written
            .iter()
            .filter(|path| path.starts_with(SOLUTIONS))
            .count();
        let examples = made
            .added
            .as_ref()
            .map_or(0, |added| added.stored.added.len());
        vec![
            safe(&made.name),
            solutions.to_string(),
            examples.to_string(),
        ]
    };
    let rows = Vec::from_iter(all.iter().map(row));
    let mut text = crate::report::style::plain(&table(
        &["problem", "new solutions", "new examples"],
        "<>>",
        rows,
    ));
    let new = all.iter().filter(|made| made.is_new).count();
    text += &format!("\nmade {new} of {}", count(total, "problem"));
    let others = [
        (all.len() - new, "existed already"),
        (total - all.len(), "could not be made"),
    ];
    text.extend(
        others
            .iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, what)| format!("; {number} {what}")),
    );
    match all.iter().filter(|made| !made.has_cases).count() {
        0 => text + "\n",
        bare => format!(
            "{text}\n{} without a case; paste a statement into `verdikt add PROBLEM`\n",
            count(bare, "problem")
        ),
    }
}

fn describe(interface: &Interface) -> String {
    let call = |function: &Function| {
        let mut params = function
            .params
            .iter()
            .map(|param| format!("{}: {}", param.name, param.ty));
        format!("{}({})", function.name, params.join(", "))
    };
    let typed = |function: &Function| match function.in_place {
        Some(in_place) => format!(
            "{}, judged on `{}`",
            call(function),
            function.params[in_place.param].name
        ),
        None => format!("{} -> {}", call(function), function.returns),
    };
    let (input, output) = match &interface.delivery {
        Delivery::Files { input, output } => (input.as_deref(), output.as_deref()),
        _ => (None, None),
    };
    match &interface.signature {
        _ if interface.is_dialogue() => "a program that talks to an interactor".to_owned(),
        _ if interface.is_stream() => {
            format!(
                "a program that reads {} and writes {}",
                input.unwrap_or("stdin"),
                output.unwrap_or("stdout")
            )
        }
        Signature::Function(function) => typed(function),
        Signature::Class(class) => {
            let methods = class
                .methods
                .iter()
                .map(|method| format!("\n  {}", typed(method)));
            format!(
                "class {}{}",
                call(&class.constructor),
                String::from_iter(methods)
            )
        }
    }
}
