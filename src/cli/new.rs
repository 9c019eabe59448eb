//! `verdikt new`: creates a problem, or adds solutions to a problem that exists.
//!
//! The command works in three steps:
//!
//! 1. It reads the user's [`ProblemSource`], such as a solution, a statement or a problem package.
//! 2. It makes a [`Draft`], which holds the problem's files in memory, and applies the options.
//! 3. It writes the draft into the workspace, and stores any examples as `verdikt add` does.
//!
//! For a folder of solutions, it repeats these steps for each problem in the folder.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value as Json, json};

use super::options::GlobalOptions;
use super::output::{CommandOutput, ExitStatus};
use crate::error::{Diagnostics, Error, Result};
use crate::files::CASES;
use crate::import::draft::{Draft, ProblemCollection, ProblemSource, SHAPES, SignatureOptions};
use crate::import::{self, AddOutcome, ExampleOrigin};
use crate::language::Config;
use crate::model::{NODE_TYPES, NodeType, Type};
use crate::report::new_problem::{self, ImportedProblem};
use crate::report::progress::with_progress;
use crate::words::quoted_list;
use crate::words::terminal_safe;
use crate::workspace::{PROBLEM_FILE, Workspace};

const AFTER_HELP: &str = "\
FILE can be a solution, a stub (the empty function on the problem's page), a statement, an
article with solutions, LeetCode's metaData, JSON from Competitive Companion, a problem's folder,
or a Kattis package.

If the problem exists already, the solutions that fit its signature are added to it. Nothing is
overwritten. If you are not inside a workspace, the current folder becomes one.

Examples:
  verdikt new two-sum solution.rs                   create the problem from a solution
  verdikt new two-sum brute.py                      add a second solution to it
  verdikt new two-sum -                             paste a statement and its stub
  verdikt new two-sum article.md                    read solutions and examples from an article
  verdikt new two-sum mine.rs --entry two_sum       say which function is the solution
  verdikt new two-sum metadata.json                 start from LeetCode's metaData
  verdikt new subsets stub.rs --compare unordered   accept the answer's items in any order
  verdikt new watermelon page.html                  read a contest statement's samples and limits
  verdikt new watermelon companion.json             start from Competitive Companion's JSON
  verdikt new different packages/different/         import a Kattis package
  verdikt new ~/leetcode/                           create a problem for each solution in a folder";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct NewArguments {
    /// A name for the problem, such as two-sum; or, without FILE, a folder of solutions to import
    #[arg(value_name = "PROBLEM|FOLDER")]
    problem: String,
    /// The file or folder to create the problem from (see below), or - for standard input
    file: Option<PathBuf>,
    /// The function or class to judge, or `main` for a stdin/stdout program
    #[arg(long, value_name = "NAME", requires = "file")]
    entry: Option<String>,
    /// The argument in which the function leaves its answer; it is cut to any returned length
    #[arg(long, value_name = "PARAMETER", requires = "file")]
    in_place: Option<String>,
    /// The kind of node that `Node` means in the code, if that is unclear
    #[arg(long, value_name = "TYPE", requires = "file", ignore_case = true)]
    #[arg(value_parser = node_type_names())]
    node: Option<String>,
    /// Treat the problem as this special LeetCode problem, such as one with a hidden API
    #[arg(long, value_name = "NAME", requires = "file", ignore_case = true)]
    #[arg(value_parser = shape_names())]
    shape: Option<String>,
    /// How a solution's answer is compared with the expected answer
    #[arg(long, value_name = "HOW")]
    #[arg(value_parser = ["exact", "unordered", "unordered-deep", "tokens"])]
    compare: Option<String>,
    /// The absolute or relative error that is allowed in floating-point answers
    #[arg(long, value_name = "ERROR")]
    tolerance: Option<f64>,
    /// The time limit for one case, in milliseconds
    #[arg(long, value_name = "MS")]
    time_limit_ms: Option<u64>,
    /// The memory limit for one case, in megabytes
    #[arg(long, value_name = "MB")]
    memory_limit_mb: Option<u64>,
}

fn node_type_names() -> Vec<&'static str> {
    NODE_TYPES.iter().map(|node| node.name).collect()
}

/// Returns the values of `--shape`. A *shape* is a built-in description of a LeetCode problem that
/// its signature does not fully describe, such as a problem with a hidden API.
fn shape_names() -> Vec<&'static str> {
    SHAPES
        .iter()
        .map(|shape| shape.name)
        .chain(["none"])
        .collect()
}

impl NewArguments {
    /// Returns the options that say how to read the signature from the code.
    fn signature_options(&self) -> SignatureOptions {
        SignatureOptions {
            entry: self.entry.clone(),
            in_place: self.in_place.clone(),
            node: self.node_type(),
            shape: self.shape.clone(),
        }
    }

    fn node_type(&self) -> Option<&'static NodeType> {
        let name = self.node.as_ref()?;
        Type::parse(name).ok()?.node()
    }

    /// Returns the keys of `problem.json` that the given signature options would affect.
    fn signature_keys(&self) -> Vec<&'static str> {
        let mut keys = Vec::new();
        if self.entry.is_some() {
            keys.push("name");
        }
        if self.in_place.is_some() {
            keys.push("output");
        }
        if self.node.is_some() || self.shape.is_some() {
            keys.push("params");
        }
        keys
    }
}

pub fn run(global: &GlobalOptions, arguments: &NewArguments) -> Result<ExitStatus> {
    if let Some(tolerance) = arguments.tolerance
        && !tolerance.is_finite()
    {
        return Err(Error::new(
            "--tolerance must be a finite number, such as 1e-6",
        ));
    }
    let workspace = Workspace::find_if_any(global.root.as_deref())?;
    let default_config = Config::default();
    let mut importer = ProblemImporter {
        global,
        arguments,
        config: workspace
            .as_ref()
            .map_or(&default_config, Workspace::config),
        workspace: workspace.clone(),
        text: String::new(),
        diagnostics: Diagnostics::default(),
    };
    let json = match &arguments.file {
        Some(file) => importer.import_file(&arguments.problem, file)?,
        None => importer.import_folder(Path::new(&arguments.problem))?,
    };
    let output = CommandOutput {
        text: terminal_safe(importer.text),
        json,
        has_failed: false,
        diagnostics: importer.diagnostics,
    };
    output.print(global.format)
}

struct ProblemImporter<'a> {
    global: &'a GlobalOptions,
    arguments: &'a NewArguments,
    config: &'a Config,
    /// This is `None` outside a workspace. A workspace is created only when a problem is ready.
    workspace: Option<Workspace>,
    /// The report so far.
    text: String,
    diagnostics: Diagnostics,
}

impl ProblemImporter<'_> {
    /// Imports one problem, adds its report to the text, and returns the report as JSON.
    fn import_file(&mut self, name: &str, file: &Path) -> Result<Json> {
        // The name is checked first, so that the user does not paste a text only to see an error.
        Draft::check_name(name)?;
        let source = ProblemSource::read(file, self.config)?;
        let problem = self.import_problem(name, source)?;
        self.text += &problem.render_text(&self.global.invocation());
        Ok(problem.to_json())
    }

    /// Imports each problem in a folder of solutions, adds a summary to the text, and returns the
    /// reports as JSON. An error in one problem does not stop the others.
    fn import_folder(&mut self, folder: &Path) -> Result<Json> {
        if !folder.exists() {
            let message = "there is no such folder of solutions; to create one problem, \
                           run `verdikt new PROBLEM FILE`, or `verdikt new PROBLEM -` to paste";
            return Err(Error::at(folder, message));
        }
        let collection = ProblemCollection::read(folder, self.workspace.as_ref(), self.config)?;
        self.diagnostics.warnings.extend(collection.warnings);
        let total = collection.problems.len();
        let mut imported = Vec::new();
        let mut errors = Vec::new();
        with_progress(|progress| {
            for (name, source) in collection.problems {
                progress(format_args!("making {name}"));
                match self.import_problem(&name, source) {
                    Ok(problem) => imported.push(problem),
                    Err(error) => errors.push(Error {
                        message: format!("`{name}` was not made: {}", error.message),
                        ..error
                    }),
                }
            }
        });
        self.diagnostics.errors.extend(errors);
        self.text += &new_problem::render_summary(&imported, total);
        let problems: Vec<Json> = imported.iter().map(ImportedProblem::to_json).collect();
        Ok(json!({"problems": problems}))
    }

    fn import_problem(&mut self, name: &str, source: ProblemSource) -> Result<ImportedProblem> {
        Draft::check_name(name)?;
        let signature_options = self.arguments.signature_options();
        let mut draft = Draft::new(
            name,
            source,
            &signature_options,
            self.workspace.as_ref(),
            self.config,
        )?;
        self.apply_options(&mut draft)?;
        let mut interface = draft.problem()?.interface;

        let workspace = self.find_or_create_workspace()?;
        let written_files = draft.install(&workspace)?;
        self.diagnostics.warnings.append(&mut draft.warnings);
        let examples = match &draft.examples {
            Some(examples) => self.add_examples(&workspace, name, examples),
            None => None,
        };
        if let Some(examples) = &examples {
            // An example may have shown that the function leaves its answer in an argument.
            interface = examples.problem.interface.clone();
        }
        Ok(ImportedProblem {
            name: name.to_owned(),
            is_new: draft.is_new(),
            interface,
            has_cases: workspace.has_cases(name),
            has_solutions: !workspace
                .list_solutions(name, &mut Diagnostics::default())
                .is_empty(),
            written_files,
            stubs: draft.stubs,
            examples,
        })
    }

    /// Stores the examples as cases. If that fails, it records the error and returns `None`.
    fn add_examples(
        &mut self,
        workspace: &Workspace,
        name: &str,
        examples: &ExampleOrigin,
    ) -> Option<AddOutcome> {
        let is_strict = self.global.strict;
        let result = with_progress(|progress| {
            import::add(
                workspace,
                is_strict,
                name,
                examples,
                &mut self.diagnostics,
                progress,
            )
        });
        self.diagnostics.ok_or_record(result)
    }

    /// Puts the options into the draft's `problem.json`. If the problem exists already, its file is
    /// never changed, so a warning lists the keys that the user can edit instead.
    fn apply_options(&self, draft: &mut Draft) -> Result<()> {
        let settings = self.settings(draft)?;
        if draft.is_new() {
            for (key, value) in settings {
                draft.set(key, value);
            }
            return Ok(());
        }
        let mut keys: Vec<&str> = settings.iter().map(|(key, _)| *key).collect();
        keys.extend(self.arguments.signature_keys());
        if !keys.is_empty() {
            let path = Path::new(CASES).join(&draft.name).join(PROBLEM_FILE);
            let message = format!(
                "the problem exists already, so the options do not change it; edit {} in this file",
                quoted_list(keys)
            );
            draft.warnings.push(Error::at(path, message));
        }
        Ok(())
    }

    /// Returns the keys and values to set in `problem.json`, in their order in that file.
    fn settings(&self, draft: &Draft) -> Result<Vec<(&'static str, Json)>> {
        let arguments = self.arguments;
        let mut settings = Vec::new();
        if let Some(limit) = arguments.time_limit_ms {
            settings.push(("timeLimitMs", json!(limit)));
        }
        if let Some(limit) = arguments.memory_limit_mb {
            settings.push(("memoryLimitMb", json!(limit)));
        }
        // A Rust function or class most likely comes from LeetCode. LeetCode lets integers wrap
        // around, and many accepted solutions rely on that. So an overflow gives only a warning.
        if draft.is_new()
            && draft.adds_rust_solution
            && !draft.problem()?.interface.is_whole_program()
        {
            settings.push(("overflowChecks", json!("warn")));
        }
        if let Some(compare) = &arguments.compare {
            settings.push(("compare", json!(compare)));
        }
        if let Some(tolerance) = arguments.tolerance {
            settings.push(("tolerance", json!(tolerance)));
        }
        Ok(settings)
    }

    fn find_or_create_workspace(&mut self) -> Result<Workspace> {
        if let Some(workspace) = &self.workspace {
            return Ok(workspace.clone());
        }
        let (workspace, message) = self.global.create_workspace()?;
        self.text += &message;
        self.workspace = Some(workspace.clone());
        Ok(workspace)
    }
}
