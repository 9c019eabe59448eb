//! The report of `verdikt add`: which cases were stored, and what was read from the statement.
//!
//! `verdikt new` prints the same report when its file has examples in it.
//!
//! A *rule* is anything that the statement requires, such as a constraint or a time limit.
//! `rules.reading` holds all the rules that were read from the statement.

use serde_json::{Value as Json, json};

use crate::import::{AddOutcome, DuplicateExample, StoredExamples, StoredRules};
use crate::model::{FileRole, Order};
use crate::problem::Problem;
use crate::statement::Example;
use crate::words::{count, indented_list, quoted_list, shell_quote, shorten};

const MAX_VALUE_CHARS: usize = 40;
const MAX_CASE_LIST_CHARS: usize = 300;
const MAX_LISTED_RULES: usize = 40;
const MAX_RULE_CHARS: usize = 200;

/// Renders the report for the terminal. The caller must pass the text through `terminal_safe`
/// before printing it, because it quotes the user's files.
pub fn render_text(added: &AddOutcome) -> String {
    let mut text = describe_cases(&added.stored, &added.problem);
    text += &describe_rules(&added.rules);
    text += &describe_answer_rules(&added.rules, &added.problem);
    text += &describe_changes_to_problem_file(&added.rules);
    text
}

fn describe_cases(stored: &StoredExamples, problem: &Problem) -> String {
    let mut text = match &stored.file {
        Some(file) => format!(
            "added {} to {}\n",
            count(stored.added.len(), "case"),
            file.display()
        ),
        None => "added no case\n".to_owned(),
    };
    text += &indented_list(&stored.added, |(id, example)| {
        describe_case(id, example, problem)
    });
    if !stored.answered.is_empty() {
        text += &format!("filled in the answer of {}\n", stored.answered.join(", "));
    }
    if !stored.duplicates.is_empty() {
        text += &describe_duplicates(&stored.duplicates);
    }
    let unanswered = stored
        .added
        .iter()
        .filter(|(_, example)| example.expected.is_none())
        .count();
    // The cases of an interactive problem need no answers.
    if unanswered > 0 && !problem.interface.is_interactive() {
        text += &format!(
            "{} without an answer; `verdikt bless {}` gets the answers from the solutions\n",
            count(unanswered, "case"),
            shell_quote(&problem.name)
        );
    }
    text
}

/// Counts the examples that were skipped, and lists the stored cases that have the same inputs.
fn describe_duplicates(duplicates: &[DuplicateExample]) -> String {
    let originals: Vec<&str> = duplicates
        .iter()
        .map(|duplicate| duplicate.same_as.as_str())
        .collect();
    format!(
        "skipped {} of {}\n",
        count(duplicates.len(), "duplicate"),
        shorten(&originals.join(", "), MAX_CASE_LIST_CHARS)
    )
}

/// Renders a case as `ID  name = value, ... -> answer`.
fn describe_case(id: &str, example: &Example, problem: &Problem) -> String {
    let mut arguments = Vec::new();
    for (name, value) in problem.interface.input_names().iter().zip(&example.input) {
        arguments.push(format!("{name} = {}", value.excerpt(MAX_VALUE_CHARS)));
    }
    let answer = match &example.expected {
        Some(answer) => answer.excerpt(MAX_VALUE_CHARS),
        None => "?".to_owned(),
    };
    format!("{id}  {} -> {answer}", arguments.join(", "))
}

/// Lists the limits and the constraints that were read, and the lines that were not understood.
fn describe_rules(rules: &StoredRules) -> String {
    let reading = &rules.reading;
    let mut text = String::new();
    for (key, value) in &reading.settings.to_keys() {
        text += &format!("read {key}: {value}\n");
    }
    if !reading.constraints.is_empty() {
        text += &format!("read {}\n", count(reading.constraints.len(), "constraint"));
        text += &list_rules(&reading.constraints);
    }
    if !reading.unread.is_empty() {
        text += &format!(
            "left {} unread; generated inputs may break the rules below, \
             because verdikt did not understand them\n",
            count(reading.unread.len(), "line")
        );
        text += &list_rules(&reading.unread);
    }
    text
}

fn list_rules(rules: &[String]) -> String {
    let mut text = String::new();
    for rule in rules.iter().take(MAX_LISTED_RULES) {
        text += &format!("  {}\n", shorten(rule, MAX_RULE_CHARS));
    }
    if rules.len() > MAX_LISTED_RULES {
        text += &format!("  and {} more\n", rules.len() - MAX_LISTED_RULES);
    }
    text
}

/// Lists what the statement says about which answers are right.
fn describe_answer_rules(rules: &StoredRules, problem: &Problem) -> String {
    let answers = &rules.reading.answers;
    let mut text = String::new();
    if answers.order == Order::Unordered {
        text += "the answer may be in any order\n";
    }
    if answers.order == Order::UnorderedDeep {
        text += "the answer and its inner lists may be in any order\n";
    }
    if answers.order_matters {
        text += "the answer's order matters\n";
    }
    if answers.is_copy {
        text += "the answer must be a copy that shares no node with the input\n";
    }
    if answers.are_several {
        text += &format!(
            "several answers can be right, so the problem needs a checker; {} starts one\n",
            FileRole::Checker.scaffold_command(&problem.name)
        );
    }
    // The key `output` in problem.json says that the answer is left in an argument.
    if rules.added.contains(&"output") {
        text += "the answer is the list argument after the call, cut to the returned length\n";
    }
    text
}

fn describe_changes_to_problem_file(rules: &StoredRules) -> String {
    let file = rules.file.display();
    let mut text = String::new();
    if !rules.added.is_empty() {
        text += &format!("added {} to {file}\n", quoted_list(&rules.added));
    }
    if !rules.differing.is_empty() {
        let keys = quoted_list(&rules.differing);
        text +=
            &format!("kept {keys} in {file}, although the statement says something different\n");
    }
    text
}

/// Returns the body of the JSON document.
pub fn to_json(added: &AddOutcome) -> Json {
    let stored = &added.stored;
    let reading = &added.rules.reading;
    let mut new_cases = Vec::new();
    for (id, example) in &stored.added {
        new_cases.push(json!({
            "case": id,
            "line": example.line,
            "hasExpected": example.expected.is_some(),
        }));
    }
    let duplicates: Vec<Json> = stored
        .duplicates
        .iter()
        .map(|duplicate| json!({"case": duplicate.same_as, "line": duplicate.line}))
        .collect();
    let settings: Json = reading.settings.to_keys().into_iter().collect();
    json!({
        "problem": added.problem.name,
        "file": stored.file.as_ref().map(|file| file.to_string_lossy()),
        "added": new_cases,
        "answered": stored.answered,
        "duplicates": duplicates,
        "settings": settings,
        "constraints": reading.constraints,
        "unread": reading.unread,
        "compare": reading.compare_key(),
        "severalAnswers": reading.answers.are_several,
        "orderMatters": reading.answers.order_matters,
        "copy": reading.answers.is_copy,
        "addedKeys": added.rules.added,
        "differingKeys": added.rules.differing,
    })
}
