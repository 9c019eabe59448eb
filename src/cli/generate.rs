use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::{Value as Json, json};

use super::bless::{said_as_json, said_as_lines};
use super::context::{Common, Exit};
use crate::bless::{self, Jury, Said, Settled};
use crate::error::{Error, Result};
use crate::json::case_layout;
use crate::model::Value;
use crate::problem::Problem;
use crate::report::status;
use crate::report::style::safe;
use crate::stress::{NewInput, Wanted, new_inputs};
use crate::words::{count, listed, quoted_list, shorten};
use crate::workspace::{PROBLEM_FILE, Suite};

const FOLDER: &str = "generated";
const EXAMPLES: &str = "\
A case gets the answer that all solutions agree on; a solution has no vote
if it is meant to fail, or gets a stored case wrong.

Examples:
  verdikt gen two-sum                            20 cases, from the smallest to the largest
  verdikt gen two-sum --count 5 --from fast.rs   where the other solutions are too slow";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The problem to add cases to
    problem: String,
    /// How many cases to add
    #[arg(long, value_name = "N", default_value = "20", value_parser = clap::value_parser!(u16).range(1..=1000))]
    count: u16,
    /// Repeat an earlier run's inputs
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Take the answers of this solution alone
    #[arg(long, value_name = "SOLUTION")]
    from: Option<String>,
    /// Keep lists and strings this short, where the constraints allow
    #[arg(long, value_name = "N")]
    max_size: Option<usize>,
    /// Go on though the statement has rules that no constraint covers
    #[arg(long)]
    force: bool,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let (suite, mut diagnostics) = common.open(&arguments.problem)?;
    if !arguments.force {
        require_known_rules(&suite)?;
    }
    diagnostics.warnings.extend(doubt_about_validity(&suite));
    diagnostics.warnings.extend(suite.doubt_about_new_inputs());
    let builder = suite.workspace.builder(common.strict);
    let candidates = bless::candidates(&suite, arguments.from.as_deref(), &diagnostics)?;
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1 << 32));
    let wanted = Wanted {
        count: arguments.count.into(),
        seed,
        max_size: arguments.max_size.unwrap_or(usize::MAX),
    };
    let mut jury =
        status::narrate(|say| Jury::select(&builder, &suite, &candidates, say, &mut diagnostics))?;
    if arguments.from.is_none() {
        diagnostics.warnings.extend(jury.lone_voter_warning());
    }
    let chosen = status::narrate(|say| {
        say(format_args!("choosing inputs"));
        new_inputs(&builder, &suite, jury.strongest(), wanted, &mut diagnostics)
    })?;
    let inputs = Vec::from_iter(chosen.iter().map(|new| &new.input[..]));
    let settled = status::narrate(|say| jury.unanimous_answers(&inputs, say))?;
    let solutions = jury.ids();

    let mut made = Made {
        suite: &suite,
        seed,
        solutions,
        added: Vec::new(),
        unsettled: Vec::new(),
    };
    let lock = suite.workspace.lock()?;
    for (new, settled) in chosen.into_iter().zip(settled) {
        diagnostics.keep(settled.and_then(|settled| made.take(new, settled)));
    }
    drop(lock);
    common.finish(
        &safe(made.text()),
        made.json(),
        !made.unsettled.is_empty(),
        diagnostics,
    )
}

struct Made<'a> {
    suite: &'a Suite,
    seed: u64,
    /// The ids of those that were asked.
    solutions: Vec<&'a str>,
    added: Vec<(PathBuf, NewInput<'a>)>,
    unsettled: Vec<(Vec<Value>, Vec<Said>)>,
}

impl<'a> Made<'a> {
    /// Stores the input as a case, if it has an answer.
    fn take(&mut self, new: NewInput<'a>, settled: Settled) -> Result<()> {
        let Suite {
            workspace,
            problem,
            helpers,
            ..
        } = self.suite;
        match settled {
            Ok(expected) => {
                let note = format!("from gen, seed {}{}", self.seed, remark(&new));
                let expected = helpers.need_answers().then_some(&expected);
                let case = case_layout(&problem.interface, &new.input, expected, Some(&note));
                let path = workspace.create_numbered(
                    &self.suite.folder().join(FOLDER),
                    "case",
                    &case.to_file(),
                )?;
                self.added.push((path, new));
            }
            Err(said) => self.unsettled.push((new.input, said)),
        }
        Ok(())
    }

    fn text(&self) -> String {
        let Self {
            suite,
            seed,
            solutions,
            added,
            unsettled,
        } = self;
        let (cases, folder) = (count(added.len(), "case"), suite.folder());
        let mut text = format!(
            "added {cases} to {}, answered by {}\n",
            folder.display(),
            quoted_list(solutions)
        );
        text += &listed(added, |(path, new)| {
            format!(
                "{}  {}{}",
                id(path),
                Value::brief_all(&new.input, 30),
                remark(new)
            )
        });
        if !unsettled.is_empty() {
            text += &format!(
                "\n{} left out, as the solutions gave no one answer\n",
                count(unsettled.len(), "input")
            );
            text += &listed(unsettled, |(input, said)| {
                Value::brief_all(input, 40) + &said_as_lines(solutions, said)
            });
            text += "\n`verdikt stress` finds the smallest such input. ";
            text += "--from trusts one solution, and --max-size spares a slow one\n";
        }
        text + &format!("seed {seed}\n")
    }

    fn json(&self) -> Json {
        let Problem {
            name, interface, ..
        } = &self.suite.problem;
        let added = |(path, NewInput { input, catches }): &(PathBuf, NewInput)| {
            let size = Value::size_of_all(input);
            json!({"case": id(path), "path": path.to_string_lossy(), "size": size, "catches": catches})
        };
        let unsettled = |(input, said): &(Vec<Value>, Vec<Said>)| {
            let mut unsettled = said_as_json(&self.solutions, said);
            unsettled["input"] = json!(BTreeMap::from_iter(
                interface.input_names().into_iter().zip(input)
            ));
            unsettled
        };
        json!({
            "problem": name,
            "seed": self.seed,
            "solutions": self.solutions,
            "added": Vec::from_iter(self.added.iter().map(added)),
            "unsettled": Vec::from_iter(self.unsettled.iter().map(unsettled)),
            "unread": interface.constraints.unread,
        })
    }
}

fn id(path: &Path) -> String {
    format!(
        "{FOLDER}/{}",
        path.file_stem().unwrap_or_default().display()
    )
}

fn remark(new: &NewInput) -> String {
    new.catches
        .map(|solution| format!(" (catches {solution})"))
        .unwrap_or_default()
}

/// A stored case that the statement rules out would fail right solutions from then on.
fn require_known_rules(suite: &Suite) -> Result<()> {
    let unread = &suite.problem.interface.constraints.unread;
    if unread.is_empty() || suite.has_code_for_inputs() {
        return Ok(());
    }
    let remedy =
        "cover each with a constraint or a validator and delete it from `unread`, or pass --force";
    let lines = listed(unread, |line| shorten(line, 300).into_owned());
    let message = format!(
        "new cases might break these rules of the statement; {remedy}\n{}",
        lines.trim_end()
    );
    Err(Error::at(suite.folder().join(PROBLEM_FILE), message))
}

/// A warning, if the new cases may be ones that the statement rules out.
fn doubt_about_validity(suite: &Suite) -> Option<Error> {
    let path = suite.folder().join(PROBLEM_FILE);
    let unread = &suite.problem.interface.constraints.unread;
    if !unread.is_empty() {
        let remedy =
            "check the cases against each rule, and delete a rule from `unread` once it is covered";
        let lines = listed(unread, |line| shorten(line, 300).into_owned());
        let message = format!(
            "the new cases may break these rules of the statement; {remedy}\n{}",
            lines.trim_end()
        );
        return Some(Error::at(path, message));
    }
    if suite.allows_any_input() {
        let message = "there are no constraints, so the statement may rule these cases out; `verdikt add` reads them";
        return Some(Error::at(path, message));
    }
    None
}
