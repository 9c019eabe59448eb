use clap::Args;
use serde_json::{Map, json};

use super::context::{Common, Exit};
use crate::bless::{self, Poll, Unsettled};
use crate::error::{Error, Result};
use crate::report::style::safe;
use crate::words::{count, quoted_list, shell_word};
use crate::workspace::{Answer, SOLUTIONS, Suite, store_answers};

const MOST_LISTED: usize = 20;
const EXAMPLES: &str = "\
Solutions that are meant to fail have no say. An answer that is already there is never changed.

Examples:
  verdikt bless two-sum                    where all solutions agree
  verdikt bless two-sum --from simple.rs   trust one solution";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The problem whose cases lack answers
    problem: String,
    /// Take the answers of this solution alone
    #[arg(long, value_name = "SOLUTION")]
    from: Option<String>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let workspace = common.workspace()?;
    let (suite, mut errors) = workspace.open(&arguments.problem)?;
    // A solution that cannot be read might have disagreed.
    let is_in_solution = |error: &&Error| error.path.as_ref().is_some_and(|path| path.starts_with(SOLUTIONS));
    if let (Some(error), None) = (errors.iter().find(is_in_solution), &arguments.from) {
        return Err(error.clone());
    }
    let poll = bless::poll(&common.builder(&workspace), &suite, arguments.from.as_deref())?;
    errors.extend(poll.errors.iter().cloned());
    let lock = workspace.lock()?;
    let stored = store_answers(&workspace, &suite, &poll.agreed, &mut errors);
    drop(lock);

    let blessed = stored.iter().map(
        |(case, answer)| json!({"case": case.id, "path": case.path.to_string_lossy(), "expected": answer}),
    );
    let unsettled = poll.unsettled.iter().map(|Unsettled { case, said }| {
        let (mut answers, mut failures) = (Map::new(), Map::new());
        for (&solution, said) in poll.solutions.iter().zip(said) {
            match said {
                Ok(answer) => answers.insert(solution.to_owned(), json!(answer)),
                Err(instead) => failures.insert(solution.to_owned(), json!(instead)),
            };
        }
        json!({"case": case.id, "answers": answers, "failures": failures})
    });
    let body = json!({
        "problem": suite.problem.name,
        "solutions": poll.solutions,
        "blessed": blessed.collect::<Vec<_>>(),
        "unsettled": unsettled.collect::<Vec<_>>(),
        "warnings": common.warn(&poll.warnings),
    });
    common.finish(&safe(describe(&suite, &poll, &stored)), body, !poll.unsettled.is_empty(), &errors)
}

fn describe(suite: &Suite, poll: &Poll, stored: &[&Answer]) -> String {
    if suite.unanswered.is_empty() {
        return "no case is waiting for an answer\n".to_owned();
    }
    let more = |total: usize| match total.saturating_sub(MOST_LISTED) {
        0 => String::new(),
        more => format!("  and {more} more\n"),
    };
    let mut text = format!("blessed {} from {}\n", count(stored.len(), "case"), quoted_list(&poll.solutions));
    for (case, answer) in stored.iter().take(MOST_LISTED) {
        text += &format!("  {}  {}\n", case.id, answer.brief(60));
    }
    text += &more(stored.len());
    if poll.unsettled.is_empty() {
        return text;
    }
    text += &format!("\n{} left without an answer\n", count(poll.unsettled.len(), "case"));
    for Unsettled { case, said } in poll.unsettled.iter().take(MOST_LISTED) {
        let input: Vec<_> = case.input.iter().map(|value| value.brief(40)).collect();
        text +=
            &format!("  {} ({}:{}), given {}\n", case.id, case.path.display(), case.line, input.join(", "));
        for (solution, said) in poll.solutions.iter().zip(said) {
            let said = said.as_ref().map_or_else(String::clone, |answer| answer.brief(60));
            text += &format!("    {solution}  {said}\n");
        }
        if said.len() == 1 && said[0].is_ok() {
            text += "    the checker rejects this answer\n";
        }
    }
    let name = shell_word(&suite.problem.name);
    let remedy = format!("Correct the solutions, or trust one: verdikt bless {name} --from SOLUTION");
    text + &more(poll.unsettled.len()) + "\n" + &remedy + "\n"
}
