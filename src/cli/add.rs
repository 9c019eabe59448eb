use std::path::{Path, PathBuf};

use clap::Args;
use itertools::Itertools;
use serde_json::{Value as Json, json};

use super::context::{Common, Exit};
use crate::error::{Diagnostics, Result};
use crate::import::{self, Added, Examples, Skipped, Stored, StoredRules, Text};
use crate::model::Order;
use crate::problem::Problem;
use crate::report::status;
use crate::report::style::safe;
use crate::statement::example::Example;
use crate::words::{count, listed, quoted_list, shell_word, shorten};

const EXAMPLES: &str = "\
It reads a statement in English or Chinese (text, Markdown or HTML), the test case box, leetgo's
testcases.txt, and cases as JSON. For a stdin/stdout problem it reads a contest's statement, a
folder of .in and .out files, Competitive Companion's JSON, and cases as JSON. A statement's limits
and constraints go into problem.json, with the lines that could not be translated under `unread`.

Examples:
  verdikt add two-sum page.html   the examples and constraints in a saved page
  verdikt add two-sum             paste, then press Ctrl-D
  verdikt add watermelon test/    what online-judge-tools downloaded";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The problem to add cases to
    problem: String,
    /// A text with examples in it, or a folder of tests [default: standard input]
    file: Option<PathBuf>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let workspace = common.workspace()?;
    let name = workspace.problem_named(&arguments.problem)?;
    // Read before the lock is taken, as a person may take a while to paste.
    let examples = match arguments.file.as_deref().unwrap_or(Path::new("-")) {
        folder if folder.is_dir() => Examples::Folder(folder.to_owned()),
        file => Examples::Text(Text::read(file, "the examples")?),
    };
    let mut diagnostics = Diagnostics::default();
    let added = status::narrate(|say| {
        import::add(
            &workspace,
            common.strict,
            &name,
            &examples,
            &mut diagnostics,
            say,
        )
    })?;
    common.finish(&safe(as_text(&added)), as_json(&added), false, diagnostics)
}

pub fn as_text(
    Added {
        problem,
        stored,
        rules,
    }: &Added,
) -> String {
    describe(stored, problem) + &describe_rules(rules)
}

pub fn as_json(
    Added {
        problem,
        stored,
        rules,
    }: &Added,
) -> Json {
    let added = |(id, example): &(String, Example)| json!({"case": id, "line": example.line, "hasExpected": example.expected.is_some()});
    let duplicate = |Skipped { line, same_as }: &Skipped| json!({"case": same_as, "line": line});
    json!({
        "problem": problem.name,
        "file": stored.file.as_ref().map(|file| file.to_string_lossy()),
        "added": Vec::from_iter(stored.added.iter().map(added)),
        "answered": stored.answered,
        "duplicates": Vec::from_iter(stored.duplicates.iter().map(duplicate)),
        "settings": Json::from_iter(rules.reading.settings.clone()),
        "constraints": rules.reading.constraints,
        "unread": rules.reading.unread,
        "compare": rules.reading.compare(),
        "severalAnswers": rules.reading.answers.are_several,
        "orderMatters": rules.reading.answers.order_matters,
        "copy": rules.reading.answers.is_copy,
        "addedKeys": rules.added,
        "differingKeys": rules.differing,
    })
}

fn describe(
    Stored {
        file,
        added,
        answered,
        duplicates,
    }: &Stored,
    problem: &Problem,
) -> String {
    let mut text = match file {
        Some(file) => format!(
            "added {} to {}\n",
            count(added.len(), "case"),
            file.display()
        ),
        None => "added no case\n".to_owned(),
    };
    text += &listed(added, |(id, example)| {
        let named = problem
            .interface
            .input_names()
            .into_iter()
            .zip(&example.input);
        let input = named
            .map(|(name, value)| format!("{name} = {}", value.brief(40)))
            .join(", ");
        let answer = example
            .expected
            .as_ref()
            .map_or("?".to_owned(), |answer| answer.brief(40));
        format!("{id}  {input} -> {answer}")
    });
    if !answered.is_empty() {
        text += &format!("filled in the answer of {}\n", answered.join(", "));
    }
    if !duplicates.is_empty() {
        let originals = duplicates.iter().map(|skipped| &skipped.same_as).join(", ");
        text += &format!(
            "skipped {} of {}\n",
            count(duplicates.len(), "duplicate"),
            shorten(&originals, 300)
        );
    }
    let unanswered = added
        .iter()
        .filter(|(_, example)| example.expected.is_none())
        .count();
    if unanswered > 0 && !problem.interface.is_dialogue() {
        let (cases, name) = (count(unanswered, "case"), shell_word(&problem.name));
        text += &format!("{cases} without an answer; `verdikt bless {name}` asks the solutions\n");
    }
    text
}

fn describe_rules(
    StoredRules {
        reading,
        file,
        added,
        differing,
    }: &StoredRules,
) -> String {
    const MAX_LINES: usize = 40;
    let indented = |lines: &[String]| {
        let shown = lines
            .iter()
            .take(MAX_LINES)
            .map(|line| format!("  {}\n", shorten(line, 200)));
        let more = lines
            .len()
            .checked_sub(MAX_LINES + 1)
            .map(|more| format!("  and {} more\n", more + 1));
        String::from_iter(shown.chain(more))
    };
    let mut text = String::from_iter(
        reading
            .settings
            .iter()
            .map(|(key, value)| format!("read {key}: {value}\n")),
    );
    if !reading.constraints.is_empty() {
        text += &format!("read {}\n", count(reading.constraints.len(), "constraint"));
        text += &indented(&reading.constraints);
    }
    if !reading.unread.is_empty() {
        let lines = count(reading.unread.len(), "line");
        text += &format!(
            "left {lines} unread, which generated inputs may break\n{}",
            indented(&reading.unread)
        );
    }
    let answers = [
        (
            reading.answers.order == Order::Unordered,
            "the answer may be in any order\n",
        ),
        (
            reading.answers.order == Order::UnorderedDeep,
            "the answer and its inner lists may be in any order\n",
        ),
        (
            reading.answers.order_matters,
            "the answer's order matters\n",
        ),
        (
            reading.answers.is_copy,
            "the answer must be a copy, with no node of the input\n",
        ),
        (
            reading.answers.are_several,
            "any of several answers is right, which only a checker can judge\n",
        ),
    ];
    text.extend(
        answers
            .into_iter()
            .filter_map(|(is_so, said)| is_so.then_some(said)),
    );
    if added.contains(&"output") {
        text += "the answer is the list that the call leaves, cut to the returned length\n";
    }
    if !added.is_empty() {
        text += &format!("added {} to {}\n", quoted_list(added), file.display());
    }
    if !differing.is_empty() {
        text += &format!(
            "this reading differs from {} in {}, which is kept\n",
            quoted_list(differing),
            file.display()
        );
    }
    text
}
