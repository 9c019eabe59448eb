//! Everything that a reader needs about one failure, in one block.

use std::fmt::Display;
use std::path::PathBuf;

use super::style::{ALARM, FAINT, STRONG, indent, paint, safe};
use super::{crash, diff, tree};
use crate::judge::{Expectation, Judgement};
use crate::model::{Cause, Expected, Failure, Graph, Outcome, Printed, Type, Value, Verdict};
use crate::problem::Interface;
use crate::words::{count, shell_word, shorten};
use crate::workspace::Case;

const LABEL_WIDTH: usize = 9;
pub const OVERFLOW_HINT: &str =
    "if wrapping is meant, set \"overflowChecks\": false in problem.json";
pub const KEEPS_STATE: &str = "keeps state between calls (a static or a global), or is erratic";
const MAX_COMPILER_LINES: usize = 80;

/// How the reader runs trials, so that a report can tell them how to run one again.
#[derive(Clone)]
pub enum Rerun {
    /// With `--root`, if the current folder does not lead to the workspace.
    Verdikt {
        root: Option<PathBuf>,
    },
    CargoTest,
}

impl Rerun {
    pub fn verdikt(&self, subcommand: &str, words: &[&str]) -> String {
        let mut command = format!("verdikt {subcommand}");
        if let Self::Verdikt { root: Some(root) } = self {
            command += &format!(" --root {}", shell_word(&root.to_string_lossy()));
        }
        with_words(command, words)
    }

    fn test(&self, judgement: &Judgement, filter: &str, is_exact: bool) -> String {
        let mut words = Vec::from_iter(is_exact.then_some("--exact"));
        words.extend(filter.starts_with('-').then_some("--"));
        words.push(filter);
        match self {
            Self::Verdikt { .. } if judgement.is_sanitized => {
                self.verdikt("test --sanitize", &words)
            }
            Self::Verdikt { .. } => self.verdikt("test", &words),
            Self::CargoTest if judgement.is_sanitized => {
                with_words("VERDIKT_SANITIZE=1 cargo test --".to_owned(), &words)
            }
            Self::CargoTest => with_words("cargo test --".to_owned(), &words),
        }
    }
}

fn with_words(command: String, words: &[&str]) -> String {
    words
        .iter()
        .fold(command, |command, word| command + " " + &shell_word(word))
}

/// A labelled line, or several under one label.
pub fn field(label: &str, text: impl Display) -> String {
    painted_field(label, &safe(text))
}

/// As [`field`], for a text that is safe already.
pub fn painted_field(label: &str, painted: &str) -> String {
    let label = paint(FAINT, format_args!("{label:LABEL_WIDTH$}"));
    let body = indent(painted, LABEL_WIDTH + 2);
    format!("  {label}{}", body.get(LABEL_WIDTH + 2..).unwrap_or("\n"))
}

fn heading(code: &str, name: &str) -> String {
    format!("{} {}\n", paint(ALARM, code), paint(STRONG, name))
}

/// An input by parameter name, or the first lines of a program's stdin.
pub fn input(interface: &Interface, input: &[Value], most_chars: usize) -> String {
    if let Some(text) = interface.text_of(input) {
        return first_lines(
            &String::from_utf8_lossy(text.as_bytes()),
            most_chars / 20,
            100,
        );
    }
    let params = interface
        .function()
        .map_or(&[][..], |function| &function.params);
    let line = |(position, (name, value)): (usize, (&str, &Value))| {
        let drawing = params
            .get(position)
            .map(|param| drawing(&param.ty, value))
            .unwrap_or_default();
        format!(
            "{name} = {}\n{}",
            value.brief(most_chars),
            indent(&drawing, 2)
        )
    };
    interface
        .input_names()
        .into_iter()
        .zip(input)
        .enumerate()
        .map(line)
        .collect()
}

/// Empty unless the value is a small tree.
pub fn drawing(ty: &Type, value: &Value) -> String {
    Graph::of_small_tree(ty, value)
        .as_ref()
        .and_then(tree::drawing)
        .unwrap_or_default()
}

pub fn first_lines(text: &str, most_lines: usize, most_chars: usize) -> String {
    let mut lines = text.lines();
    let shown: String = lines
        .by_ref()
        .take(most_lines)
        .map(|line| format!("{}\n", shorten(line, most_chars)))
        .collect();
    match lines.count() {
        0 => shown,
        more => format!("{shown}… and {}\n", count(more, "more line")),
    }
}

/// Why it failed.
pub fn explanation(failure: &Failure) -> String {
    let (mut text, hint) = match &failure.cause {
        Cause::Wrong(mismatch) => {
            let mut why =
                field("why", &mismatch.headline) + &painted_field("diff", &diff::render(mismatch));
            for (label, tree) in ["expected", "actual"].into_iter().zip(&mismatch.trees) {
                why.extend(
                    tree.as_ref()
                        .and_then(tree::drawing)
                        .map(|drawing| field(label, drawing)),
                );
            }
            (why, mismatch.hint.as_deref())
        }
        Cause::Fault(fault) => {
            let why = field("why", first_lines(&fault.reason, 30, 500));
            (
                why + &crash::fields(&fault.trace),
                fault.is_overflow().then_some(OVERFLOW_HINT),
            )
        }
    };
    if let Some(test) = &failure.test {
        text.insert_str(
            0,
            &field("where", format!("test {} of {}", test.number, test.count)),
        );
    }
    text.extend(hint.map(|hint| field("hint", hint)));
    if failure.passes_alone {
        let remedy = "--isolate or VERDIKT_ISOLATE=1 gives each case a fresh process";
        text += &field(
            "hint",
            format!("this case passes alone, so the solution {KEEPS_STATE};\n{remedy}"),
        );
    }
    text.extend(
        failure
            .is_erratic
            .then(|| field("hint", crash::ERRATIC_HINT)),
    );
    text
}

fn prints(failure: &Failure) -> String {
    let output = if let Cause::Fault(fault) = &failure.cause {
        Some(&*fault.output)
    } else {
        None
    };
    let dialogue = failure.dialogue.as_ref().map(|dialogue| &dialogue.lines);
    let parts = [
        ("dialogue", dialogue),
        ("output", output),
        ("printed", Some(&failure.printed)),
    ];
    let shown = |(label, printed): (&str, Option<&Printed>)| {
        printed
            .filter(|printed| printed.total_bytes() > 0)
            .map(|printed| field(label, both_ends(printed)))
    };
    parts.into_iter().filter_map(shown).collect()
}

pub fn both_ends(printed: &Printed) -> String {
    let text = printed.text();
    let mut lines: Vec<_> = text.lines().collect();
    if lines.len() > 30 {
        lines.splice(15..lines.len() - 15, ["…"]);
    }
    lines.join("\n")
}

pub fn of_case(judgement: &Judgement, case: &Case, outcome: &Outcome, rerun: &Rerun) -> String {
    let Some(failure) = &outcome.failure else {
        return String::new();
    };
    // A failure that depends on earlier cases needs them again.
    let command = match failure.passes_alone {
        true => rerun.test(judgement, &judgement.trial_name(""), false),
        false => rerun.test(judgement, &judgement.trial_of(case), true),
    };
    let shown_input = match judgement.suite.load(case) {
        Ok(data) => {
            let interface = &judgement.suite.problem.interface;
            let test = failure.test.as_ref().and_then(|test| {
                interface
                    .text_of(&data.input)?
                    .as_str()
                    .get(test.stretch.clone())
            });
            let alone = test.map(|test| interface.input_from(Value::text(test)));
            input(interface, alone.as_ref().unwrap_or(&data.input), 160)
        }
        Err(error) => error.to_string(),
    };
    heading(outcome.verdict().code(), &judgement.trial_name(&case.id))
        + &field("case", case.place())
        + &field("input", shown_input)
        + &explanation(failure)
        + &prints(failure)
        + &field("rerun", command)
}

/// Nothing if the solution compiles.
pub fn of_compiler(judgement: &Judgement, rerun: &Rerun) -> Option<String> {
    let report = compile_error(&judgement.name(), judgement.compile_error()?);
    let command = rerun.test(judgement, &judgement.trial_name(""), false);
    Some(report + &field("rerun", command))
}

pub fn compile_error(name: &str, output: &str) -> String {
    let output = first_lines(output.trim_end(), MAX_COMPILER_LINES, 300);
    heading(Verdict::CompileError.code(), name) + &indent(&safe(output), 2)
}

/// Nothing unless a solution that is meant to fail did not fail as it says.
pub fn of_expectation(judgement: &Judgement, rerun: &Rerun) -> Option<String> {
    let (wanted, expectation) = judgement.expectation()?;
    let (why, detail) = match expectation {
        Expectation::Met | Expectation::Undecided => return None,
        Expectation::NotCaught => {
            let words = [
                &judgement.suite.problem.name,
                "--solution",
                &judgement.entry.solution.id,
                "--save",
            ];
            (
                ", but no case catches it".to_owned(),
                field("find one", rerun.verdikt("stress", &words)),
            )
        }
        Expectation::Scored(score) => {
            let problem = &judgement.suite.problem;
            let mut failures = judgement
                .failures()
                .filter(|(case, _)| problem.group_of(&case.id).is_some());
            let first = failures
                .next()
                .filter(|_| matches!(wanted, Expected::Score(points) if score < *points));
            let groups = problem.groups.iter().zip(judgement.group_verdicts()?);
            let groups = groups
                .map(|(group, verdict)| format!("{} ({}): {verdict}\n", group.name, group.points));
            let first = first.map(|(case, outcome)| of_case(judgement, case, outcome, rerun));
            (
                format!(", but scores {score}"),
                field("groups", String::from_iter(groups)) + &first.unwrap_or_default(),
            )
        }
        Expectation::FailedOtherwise(failure) => {
            let other = match failure {
                Some((case, outcome)) => of_case(judgement, case, outcome, rerun),
                None => of_compiler(judgement, rerun)?,
            };
            let alone = if matches!(wanted, Expected::Score(_)) {
                ", but"
            } else {
                " alone, but also"
            };
            (format!("{alone} fails like this:"), other)
        }
    };
    let verb = if matches!(wanted, Expected::Score(_)) {
        ""
    } else {
        "fail with "
    };
    let heading = heading("FAIL", &judgement.trial_name(&wanted.id()));
    Some(heading + &field("why", format!("it is meant to {verb}{wanted}{why}")) + &detail)
}

/// The first few failures of a solution in full, and the rest by name.
pub fn of_solution(judgement: &Judgement, most_in_full: usize, rerun: &Rerun) -> Vec<String> {
    if judgement.entry.solution.expects.is_some() {
        return Vec::from_iter(of_expectation(judgement, rerun));
    }
    let mut blocks = Vec::from_iter(of_compiler(judgement, rerun));
    let mut kinds_shown = Vec::new();
    let mut rest = Vec::new();
    for (case, outcome) in judgement.failures() {
        // One of each verdict is shown, however late it comes.
        if blocks.len() < most_in_full || !kinds_shown.contains(&outcome.verdict()) {
            kinds_shown.push(outcome.verdict());
            blocks.push(of_case(judgement, case, outcome, rerun));
        } else {
            rest.push(&*case.id);
        }
    }
    if !rest.is_empty() {
        let solution = &judgement.entry.solution.id;
        let more = count(rest.len(), "more case");
        let ids = rest.join(", ");
        blocks.push(safe(format!(
            "{solution} fails {more} (--verbose shows all): {}\n",
            shorten(&ids, 200)
        )));
    }
    blocks
}
