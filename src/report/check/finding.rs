//! Shows a *finding* of `verdikt check`, which is an input on which a solution fails.
//!
//! A stored case is shown as `verdikt test` shows it, and a generated input as `verdikt stress` does.

use serde_json::{Value as Json, json};

use crate::check::{
    CaseFailure, CaseMode, CheckFinding, Counterexample, FindingKind, FindingSource, SolutionCheck,
};
use crate::model::{FailureCause, Outcome};
use crate::report::fields::field;
use crate::report::invocation::Invocation;
use crate::report::style::{BOLD, BOLD_RED, YELLOW, paint, strip_styles};
use crate::report::{failure, input, stress};
use crate::workspace::{Suite, trial_name};

const SANITIZER_NOTE: &str = "this failure shows only with run-time checks (--sanitize); \
    without them, a judge may or may not notice it";

/// Says in a few words what went wrong, as in "wrong answer on the case `examples/2`".
pub fn summary(finding: &CheckFinding) -> String {
    let what = match finding.kind {
        FindingKind::Wrong => "wrong answer",
        FindingKind::Disagree => "disagrees with another solution",
        FindingKind::Crash => "crashes",
        FindingKind::Slow => "too slow",
        FindingKind::Memory => "needs too much memory",
        FindingKind::Compile => "does not compile",
    };
    match &finding.source {
        FindingSource::Compiler(_) => what.to_owned(),
        FindingSource::StoredCase(failure) => format!("{what} on the case `{}`", failure.case.id),
        FindingSource::Search(_) if finding.is_certain() => format!("{what} on a generated input"),
        FindingSource::Search(_) => {
            format!("{what} on a generated input, but that may be a false alarm")
        }
    }
}

/// Renders a solution's finding in full. Returns `None` if the solution has none.
pub fn render(suite: &Suite, check: &SolutionCheck, invocation: &Invocation) -> Option<String> {
    let problem = &suite.problem.name;
    let solution = &check.solution.id;
    Some(match &check.finding.as_ref()?.source {
        FindingSource::Compiler(output) => {
            failure::render_compiler_output(&format!("{problem}::{solution}"), output)
        }
        FindingSource::StoredCase(failure) => render_case(suite, solution, failure, invocation),
        FindingSource::Search(found) => render_counterexample(suite, found, invocation),
    })
}

fn render_case(
    suite: &Suite,
    solution: &str,
    CaseFailure {
        case,
        outcome,
        mode,
    }: &CaseFailure,
    invocation: &Invocation,
) -> String {
    let problem = &suite.problem.name;
    let trial = trial_name(problem, solution, &case.id);
    let mut text = failure::case_report_without_rerun(suite, &trial, case, outcome);
    let passes_alone = outcome
        .failure
        .as_ref()
        .is_some_and(|failure| failure.passes_alone);
    let rerun = match mode {
        // The failure depends on the earlier cases, so they have to run again too.
        _ if passes_alone => invocation.command("test", &[&trial_name(problem, solution, "")]),
        CaseMode::InOrder => invocation.command("test", &["--exact", &trial]),
        CaseMode::Alone => {
            let note = "this case passes after the earlier cases, but fails in a new process";
            text += &field("note", note);
            invocation.command("test", &["--exact", &trial])
        }
        CaseMode::Sanitized => {
            text += &field("note", SANITIZER_NOTE);
            invocation.command("test", &["--sanitize", "--exact", &trial])
        }
    };
    text + &field("rerun", rerun)
}

fn render_counterexample(suite: &Suite, found: &Counterexample, invocation: &Invocation) -> String {
    let problem = &suite.problem.name;
    let style = if found.doubts.is_empty() {
        BOLD_RED
    } else {
        YELLOW
    };
    let mut text = format!(
        "{} {}\n",
        paint(BOLD, format_args!("{problem}:")),
        paint(style, found.attempt.headline(&found.solutions))
    );
    text += &stress::counterexample_fields(
        &found.attempt,
        &found.solutions,
        suite,
        found.original_size,
        found.caveat,
    );
    text += &reference_hint(found);
    if found.is_sanitized {
        text += &field("note", SANITIZER_NOTE);
    }
    if let Some(saved) = &found.saved {
        let has_reference = suite.references().next().is_some();
        let bless_command = invocation.command("bless", &[problem]);
        text += &stress::saved_field(saved, has_reference, &bless_command);
    }
    text
}

/// Renders a hint if marking a reference would settle the finding, or else returns an empty string.
fn reference_hint(found: &Counterexample) -> String {
    let attempt = &found.attempt;
    let has_reference = found.solutions.iter().any(|solution| solution.is_reference);
    if has_reference {
        return String::new();
    }
    let hint = if let Some(solution) = stress::likely_brute_force(attempt, &found.solutions) {
        let comment = stress::reference_comment(solution);
        format!(
            "if {} is only a brute force, give it the comment `{comment}`",
            solution.id
        )
    } else if attempt.culprits().is_empty() && attempt.answer_groups.len() > 1 {
        "nothing says which answer is right; name the solution that you trust with --reference"
            .to_owned()
    } else {
        return String::new();
    };
    field("hint", hint)
}

/// Returns the JSON for a solution's finding, which is null if the solution has none.
pub fn to_json(suite: &Suite, check: &SolutionCheck, invocation: &Invocation) -> Json {
    let Some(finding) = &check.finding else {
        return Json::Null;
    };
    let report = render(suite, check, invocation).unwrap_or_default();
    let mut json = json!({
        "kind": finding.kind.name(),
        "message": strip_styles(&report),
        "input": null,
        "answers": null,
        "case": null,
        "saved": null,
    });
    let interface = &suite.problem.interface;
    match &finding.source {
        FindingSource::Compiler(_) => {}
        FindingSource::StoredCase(CaseFailure { case, outcome, .. }) => {
            json["case"] = json!(case.id);
            json["answers"] = json!({&check.solution.id: outcome_to_json(outcome)});
            if let Ok(data) = suite.load(case) {
                json["input"] = input::to_json(interface, &data.input);
            }
        }
        FindingSource::Search(found) => {
            json["input"] = input::to_json(interface, &found.attempt.input);
            json["answers"] = stress::answers_to_json(&found.attempt, &found.solutions);
            json["saved"] = json!(
                found
                    .saved
                    .as_ref()
                    .map(|saved| saved.path.to_string_lossy())
            );
        }
    }
    json
}

/// The answer to a stored case is not kept, so this gives the verdict and its reason instead.
fn outcome_to_json(outcome: &Outcome) -> Json {
    let message = outcome
        .failure
        .as_ref()
        .map(|failure| match &failure.cause {
            FailureCause::WrongAnswer(mismatch) => &mismatch.headline,
            FailureCause::NoAnswer(run_failure) => &run_failure.reason,
        });
    json!({"verdict": outcome.verdict().code(), "message": message})
}
