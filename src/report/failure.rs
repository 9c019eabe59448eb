//! The report of a failure: one block of text with all that the user needs to find the bug.
//!
//! ```text
//! WA two-sum::map.rs::examples/2
//!   case     cases/two-sum/examples.json:3
//!   input    n = 3
//!   why      expected 4, got 2
//!   rerun    verdikt test --exact two-sum::map.rs::examples/2
//! ```
//!
//! There are three kinds of report: for a failed case, for a compile error, and for an unmet
//! *expectation*. An expectation is an `expect` comment in a solution that is wrong on purpose. It
//! states the verdict or the score that the solution should get.
//!
//! Each labelled part of a report, such as `input` or `why`, is called a *field*. Most functions
//! take a [`Judgement`], which holds the results of one solution on all its cases.

use super::fields::{field, first_and_last_lines, first_lines, painted_field};
use super::invocation::Invocation;
use super::style::{BOLD, BOLD_RED, paint};
use super::{crash, diff, input, tree};
use crate::judge::{ExpectationResult, Judgement};
use crate::model::{
    CapturedOutput, ExpectedResult, Failure, FailureCause, Mismatch, Outcome, Points, Value,
    Verdict,
};
use crate::words::{count, shorten};
use crate::words::{indent, terminal_safe};
use crate::workspace::{Case, Suite};

pub const OVERFLOW_HINT: &str =
    "if the solution needs integers to wrap around, set \"overflowChecks\": false in problem.json";
pub const CHANGING_ANSWER_HINT: &str = "the answer changes between runs, \
    so the solution may be reading out of bounds or using an uninitialised variable;\n\
    --sanitize or VERDIKT_SANITIZE=1 finds reads that are out of bounds";
/// The end of a sentence about a solution that fails on an input only after other inputs.
pub const KEEPS_STATE: &str = "keeps state between calls (in a static or global variable), \
    or behaves differently from run to run";

const MAX_INPUT_CHARS: usize = 160;
const MAX_REASON_LINES: usize = 30;
const MAX_REASON_LINE_CHARS: usize = 500;
const MAX_COMPILER_LINES: usize = 80;
const MAX_COMPILER_LINE_CHARS: usize = 300;
const MAX_CASE_LIST_CHARS: usize = 200;

/// Returns the reports of all that went wrong with one solution.
///
/// The first `max_reports` failures get a full report, and so does the first failure with each
/// verdict. A last line lists the other failed cases.
pub fn solution_reports(
    judgement: &Judgement,
    max_reports: usize,
    invocation: &Invocation,
) -> Vec<String> {
    let solution = &judgement.entry.solution;
    let mut reports = Vec::new();
    if solution.expects.is_some() {
        if let Some(report) = expectation_report(judgement, invocation) {
            reports.push(report);
        }
        return reports;
    }
    if let Some(report) = compile_error_report(judgement, invocation) {
        reports.push(report);
    }

    let mut reported_verdicts = Vec::new();
    let mut other_cases = Vec::new();
    for (case, outcome) in judgement.failures() {
        let verdict = outcome.verdict();
        if reports.len() < max_reports || !reported_verdicts.contains(&verdict) {
            reported_verdicts.push(verdict);
            reports.push(case_report(judgement, case, outcome, invocation));
        } else {
            other_cases.push(case.id.as_str());
        }
    }
    if !other_cases.is_empty() {
        reports.push(terminal_safe(format!(
            "{} fails {} (--verbose shows all): {}\n",
            solution.id,
            count(other_cases.len(), "more case"),
            shorten(&other_cases.join(", "), MAX_CASE_LIST_CHARS)
        )));
    }
    reports
}

/// Returns the report of a failed case, or an empty string if the case passed.
pub fn case_report(
    judgement: &Judgement,
    case: &Case,
    outcome: &Outcome,
    invocation: &Invocation,
) -> String {
    let Some(failure) = &outcome.failure else {
        return String::new();
    };
    let rerun = if failure.passes_alone {
        // The failure depends on the earlier cases, so they have to run again too.
        invocation.rerun_solution(judgement)
    } else {
        invocation.rerun_case(judgement, case)
    };
    let trial = judgement.trial_name(&case.id);
    case_report_without_rerun(judgement.suite, &trial, case, outcome) + &field("rerun", rerun)
}

/// Returns the report of a failed case, up to the command that runs the case again. `trial` is the
/// name in the report's heading.
pub fn case_report_without_rerun(
    suite: &Suite,
    trial: &str,
    case: &Case,
    outcome: &Outcome,
) -> String {
    let mut report = heading(outcome.verdict().code(), trial);
    report += &field("case", case.location());
    if let Some(failure) = &outcome.failure {
        report += &field("input", failing_input(suite, case, failure));
        report += &explain(failure);
        report += &printed_fields(failure);
    }
    report
}

fn heading(verdict_code: &str, name: &str) -> String {
    format!("{} {}\n", paint(BOLD_RED, verdict_code), paint(BOLD, name))
}

/// Renders the input of the case. One input can hold several sub-tests, as when its first line is
/// their number. If it is known which sub-test failed, only that one is shown.
fn failing_input(suite: &Suite, case: &Case, failure: &Failure) -> String {
    let data = match suite.load(case) {
        Ok(data) => data,
        Err(error) => return error.to_string(),
    };
    let interface = &suite.problem.interface;
    if let Some(test) = &failure.test
        && let Some(stdin) = interface.input_text(&data.input)
        && let Some(test_text) = stdin.as_str().get(test.input_range.clone())
    {
        let test_input = interface.input_from_text(Value::text(test_text));
        return input::render(interface, &test_input, MAX_INPUT_CHARS);
    }
    input::render(interface, &data.input, MAX_INPUT_CHARS)
}

/// Renders the fields that say why a case failed, followed by any hints.
pub fn explain(failure: &Failure) -> String {
    let mut text = String::new();
    if let Some(test) = &failure.test {
        text += &field("where", format!("test {} of {}", test.number, test.count));
    }
    match &failure.cause {
        FailureCause::WrongAnswer(mismatch) => text += &explain_wrong_answer(mismatch),
        FailureCause::NoAnswer(run_failure) => {
            let reason = first_lines(&run_failure.reason, MAX_REASON_LINES, MAX_REASON_LINE_CHARS);
            text += &field("why", reason);
            text += &crash::render_fields(&run_failure.trace);
            if run_failure.is_overflow() {
                text += &field("hint", OVERFLOW_HINT);
            }
        }
    }
    if failure.passes_alone {
        let hint = format!(
            "this case passes when run alone, so the solution {KEEPS_STATE};\n\
             --isolate or VERDIKT_ISOLATE=1 gives each case a fresh process"
        );
        text += &field("hint", hint);
    }
    if failure.is_nondeterministic {
        text += &field("hint", CHANGING_ANSWER_HINT);
    }
    text
}

fn explain_wrong_answer(mismatch: &Mismatch) -> String {
    let mut text = field("why", &mismatch.headline);
    text += &painted_field("diff", &diff::render(mismatch));
    for (label, tree) in ["expected", "actual"].into_iter().zip(&mismatch.trees) {
        if let Some(tree) = tree
            && let Some(drawing) = tree::draw(tree)
        {
            text += &field(label, drawing);
        }
    }
    if let Some(hint) = &mismatch.hint {
        text += &field("hint", hint);
    }
    text
}

/// Renders all that the solution wrote: its dialogue with the interactor, its unfinished output,
/// and its debugging prints.
fn printed_fields(failure: &Failure) -> String {
    let mut text = String::new();
    if let Some(dialogue) = &failure.dialogue {
        text += &printed_field("dialogue", &dialogue.lines);
    }
    if let FailureCause::NoAnswer(run_failure) = &failure.cause {
        text += &printed_field("output", &run_failure.output);
    }
    text + &printed_field("printed", &failure.printed)
}

/// Renders one field, or returns an empty string if nothing was printed.
fn printed_field(label: &str, printed: &CapturedOutput) -> String {
    if printed.total_bytes() == 0 {
        return String::new();
    }
    field(label, first_and_last_lines(printed))
}

/// Returns the report of the solution's compile error, or `None` if the solution has none.
pub fn compile_error_report(judgement: &Judgement, invocation: &Invocation) -> Option<String> {
    let compiler_output = judgement.compile_error()?;
    let report = render_compiler_output(&judgement.name(), compiler_output);
    Some(report + &field("rerun", invocation.rerun_solution(judgement)))
}

/// Renders the heading `CE NAME`, and under it the start of what the compiler printed.
pub fn render_compiler_output(name: &str, output: &str) -> String {
    let output = first_lines(
        output.trim_end(),
        MAX_COMPILER_LINES,
        MAX_COMPILER_LINE_CHARS,
    );
    heading(Verdict::CompileError.code(), name) + &indent(&terminal_safe(output), 2)
}

/// Returns the report of an unmet expectation. Returns `None` if the solution has no expectation,
/// if it met its expectation, or if that could not be decided.
pub fn expectation_report(judgement: &Judgement, invocation: &Invocation) -> Option<String> {
    let (expected, result) = judgement.expectation()?;
    let (what_happened, details) = match result {
        ExpectationResult::Met | ExpectationResult::Undecided => return None,
        ExpectationResult::NotCaught => {
            let problem = &judgement.suite.problem.name;
            let solution = &judgement.entry.solution.id;
            let stress = invocation.command("stress", &[problem, "--solution", solution, "--save"]);
            let what_happened = ", but no case makes it fail".to_owned();
            (what_happened, field("find one", stress))
        }
        ExpectationResult::WrongScore(score) => {
            let details = explain_score(judgement, expected, score, invocation)?;
            (format!(", but scores {score}"), details)
        }
        ExpectationResult::WrongFailure(failed_case) => {
            let details = match failed_case {
                Some((case, outcome)) => case_report(judgement, case, outcome, invocation),
                None => compile_error_report(judgement, invocation)?,
            };
            let what_happened = match expected {
                ExpectedResult::Score(_) => ", but fails like this:",
                ExpectedResult::Verdicts(_) => " only, but also fails like this:",
            };
            (what_happened.to_owned(), details)
        }
    };
    // An expected score is displayed as "score 30", and expected verdicts as "WA" or the like.
    let why = match expected {
        ExpectedResult::Score(_) => format!("the solution is meant to {expected}{what_happened}"),
        ExpectedResult::Verdicts(_) => {
            format!("the solution is meant to fail with {expected}{what_happened}")
        }
    };
    let heading = heading("FAIL", &judgement.trial_name(&expected.id()));
    Some(heading + &field("why", why) + &details)
}

/// Renders the verdict of each group of cases. If the score is too low, it also reports the first
/// case that lost points. Returns `None` if some cases were not judged.
fn explain_score(
    judgement: &Judgement,
    expected: &ExpectedResult,
    score: Points,
    invocation: &Invocation,
) -> Option<String> {
    let problem = &judgement.suite.problem;
    let mut groups = String::new();
    for (group, verdict) in problem.groups.iter().zip(judgement.group_verdicts()?) {
        groups += &format!("{} ({}): {verdict}\n", group.name, group.points);
    }
    let mut text = field("groups", groups);

    let is_too_low = matches!(expected, ExpectedResult::Score(points) if score < *points);
    if is_too_low {
        let first_failure_in_a_group = judgement
            .failures()
            .find(|(case, _)| problem.group_of(&case.id).is_some());
        if let Some((case, outcome)) = first_failure_in_a_group {
            text += &case_report(judgement, case, outcome, invocation);
        }
    }
    Some(text)
}
