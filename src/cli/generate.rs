use std::collections::BTreeMap;

use clap::Args;
use serde_json::json;

use super::bless::{said_as_json, said_as_lines};
use super::context::{Common, Exit};
use crate::bless;
use crate::error::{Error, Result};
use crate::json::case_layout;
use crate::model::Value;
use crate::report::status;
use crate::report::style::safe;
use crate::stress::{NewInput, Wanted, new_inputs};
use crate::words::{count, listed, quoted_list, shorten};
use crate::workspace::{PROBLEM_FILE, Suite};

const FOLDER: &str = "generated";
const EXAMPLES: &str = "\
A case gets the answer that all solutions agree on; those meant to fail have no say.

Examples:
  verdikt gen two-sum                            20 cases, from the smallest to the largest
  verdikt gen two-sum --count 5 --from fast.rs   where the other solutions are too slow";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The problem to add cases to
    problem: String,
    /// How many cases to add
    #[arg(long, value_name = "N", default_value = "20", value_parser = clap::value_parser!(u16).range(1..=10_000))]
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
    diagnostics.warnings.extend(doubts(&suite));
    let builder = suite.workspace.builder(common.strict);
    let trusted = bless::trusted(&suite, arguments.from.as_deref(), &diagnostics)?;
    let first = trusted.first().ok_or_else(|| {
        suite.solutions_error("no solution can give answers; add one that is not meant to fail")
    })?;
    let seed = arguments.seed.unwrap_or_else(|| fastrand::u64(..1 << 32));
    let wanted =
        Wanted { count: arguments.count.into(), seed, max_size: arguments.max_size.unwrap_or(usize::MAX) };
    let (inputs, catches, (solutions, settled)) = status::narrate(|say| {
        say(format_args!("choosing inputs"));
        let chosen = new_inputs(&builder, &suite, first, wanted, &mut diagnostics)?;
        let (inputs, catches): (Vec<_>, Vec<_>) =
            chosen.into_iter().map(|NewInput { input, catches }| (input, catches)).unzip();
        say(format_args!("asking the solutions"));
        bless::settle(&builder, &suite, &trusted, &inputs, &mut diagnostics)
            .map(|settled| (inputs, catches, settled))
    })?;

    let (mut added, mut unsettled) = (Vec::new(), Vec::new());
    let (interface, folder) = (&suite.problem.interface, suite.folder().join(FOLDER));
    let lock = suite.workspace.lock()?;
    for (input, catches, settled) in itertools::izip!(&inputs, catches, settled) {
        match diagnostics.keep(settled) {
            Some(Ok(expected)) => {
                let note = format!(
                    "from gen, seed {seed}{}",
                    catches.map(|id| format!(": catches {id}")).unwrap_or_default()
                );
                let case = case_layout(interface, input, Some(&expected), Some(&note)).to_file();
                let path = diagnostics.keep(suite.workspace.create_numbered(&folder, "case", &case));
                added.extend(path.map(|path| (path, input, catches)));
            }
            Some(Err(said)) => unsettled.push((input, said)),
            None => {}
        }
    }
    drop(lock);

    let mut text = format!(
        "added {} to {}, answered by {}\n",
        count(added.len(), "case"),
        folder.display(),
        quoted_list(&solutions)
    );
    text += &listed(&added, |(path, input, catches)| {
        let catches = catches.map(|id| format!("  (catches {id})")).unwrap_or_default();
        format!(
            "{}  {}{catches}",
            path.file_stem().unwrap_or_default().display(),
            Value::brief_all(input, 30)
        )
    });
    if !unsettled.is_empty() {
        text += &format!("\n{} left out, for want of one answer\n", count(unsettled.len(), "input"));
        text += &listed(&unsettled, |(input, said)| {
            Value::brief_all(input, 40) + &said_as_lines(&solutions, said)
        });
        text += "\n`verdikt stress` finds the smallest such input. --from trusts one solution, and --max-size spares a slow one\n";
    }
    text += &format!("seed {seed}\n");
    let unsettled_json = unsettled.iter().map(|(input, said)| {
        let mut unsettled = said_as_json(&solutions, said);
        unsettled["input"] = json!(BTreeMap::from_iter(interface.input_names().into_iter().zip(*input)));
        unsettled
    });
    let added_json = added.iter().map(|(path, input, catches)| {
        let id = format!("{FOLDER}/{}", path.file_stem().unwrap_or_default().display());
        json!({"case": id, "path": path.to_string_lossy(), "size": Value::size_of_all(input), "catches": catches})
    });
    let body = json!({
        "problem": suite.problem.name,
        "seed": seed,
        "solutions": solutions,
        "added": Vec::from_iter(added_json),
        "unsettled": Vec::from_iter(unsettled_json),
        "unread": interface.constraints.unread,
    });
    common.finish(&safe(text), body, !unsettled.is_empty(), diagnostics)
}

/// A stored case that the statement rules out would fail right solutions from then on.
fn require_known_rules(suite: &Suite) -> Result<()> {
    let unread = &suite.problem.interface.constraints.unread;
    if unread.is_empty() || suite.has_code_for_inputs() {
        return Ok(());
    }
    let remedy = "cover each with a constraint or a validator and delete it from `unread`, or pass --force";
    let lines = listed(unread, |line| shorten(line, 300).into_owned());
    let message =
        format!("new cases might break these rules of the statement; {remedy}\n{}", lines.trim_end());
    Err(Error::at(suite.folder().join(PROBLEM_FILE), message))
}

fn doubts(suite: &Suite) -> impl Iterator<Item = Error> {
    let is_unjudged = suite.problem.has_several_answers && suite.helpers.checker.is_none();
    let doubts = [
        suite.allows_any_input().then_some("there are no constraints, so the statement may rule these cases out; `verdikt add` reads them from it"),
        is_unjudged.then_some("several answers are right, so another right solution may fail these cases; add a checker"),
    ];
    doubts.into_iter().flatten().map(|doubt| Error::at(suite.folder().join(PROBLEM_FILE), doubt))
}
