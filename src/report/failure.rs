//! Everything that a reader needs about one failure, in one block.

use std::path::Path;

use super::diff;
use super::style::{ALARM, FAINT, STRONG, indent, paint, safe};
use crate::judge::{Expectation, Judgement};
use crate::model::{Case, Cause, Failure, Interface, Outcome, Value, Verdict, expectation_id};
use crate::words::{count, shell_word, shorten};

const LABEL_WIDTH: usize = 9;
pub const OVERFLOW_HINT: &str = "if wrapping is meant, set \"overflowChecks\": false in problem.json";
const MOST_COMPILER_LINES: usize = 80;

/// How the reader runs trials, so that a report can tell them how to run one again.
#[derive(Clone)]
pub enum Rerun {
    /// With `--root`, if the current folder does not lead to the workspace.
    Verdikt {
        root: Option<std::path::PathBuf>,
    },
    CargoTest,
}

impl Rerun {
    pub fn verdikt(&self, subcommand: &str, words: &[&str]) -> String {
        let root =
            if let Self::Verdikt { root } = self { root.as_deref().map(Path::to_string_lossy) } else { None };
        let root = root.map(|root| format!(" --root {}", shell_word(&root))).unwrap_or_default();
        format!(
            "verdikt {subcommand}{root}{}",
            words.iter().map(|word| format!(" {}", shell_word(word))).collect::<String>()
        )
    }

    fn test(&self, filter: &str, is_exact: bool) -> String {
        let mut words = Vec::from_iter(is_exact.then_some("--exact"));
        words.extend(filter.starts_with('-').then_some("--"));
        match self {
            Self::Verdikt { .. } => self.verdikt("test", &[&words[..], &[filter]].concat()),
            Self::CargoTest => {
                format!("cargo test -- {}", [&words[..], &[&*shell_word(filter)]].concat().join(" "))
            }
        }
    }
}

/// A labelled line, or several under one label. The text must be safe already.
pub fn field(label: &str, painted: &str) -> String {
    let body = indent(painted, LABEL_WIDTH + 2);
    format!(
        "  {}{}",
        paint(FAINT, format_args!("{label:LABEL_WIDTH$}")),
        body.get(LABEL_WIDTH + 2..).unwrap_or("\n")
    )
}

pub fn heading(code: &str, name: &str) -> String {
    format!("{} {}\n", paint(ALARM, code), paint(STRONG, name))
}

/// An input by parameter name, or the first lines of a program's stdin.
pub fn input(interface: &Interface, input: &[Value], most_chars: usize) -> String {
    if let Interface::Stdio = interface {
        return safe(first_lines(input[0].as_str(), most_chars / 20, 100));
    }
    let named = interface.input_names().into_iter().zip(input);
    safe(named.map(|(name, value)| format!("{name} = {}\n", value.brief(most_chars))).collect::<String>())
}

pub fn first_lines(text: &str, most_lines: usize, most_chars: usize) -> String {
    let mut lines = text.lines();
    let shown: String =
        lines.by_ref().take(most_lines).map(|line| format!("{}\n", shorten(line, most_chars))).collect();
    match lines.count() {
        0 => shown,
        more => format!("{shown}… and {}\n", count(more, "more line")),
    }
}

/// Why it failed, and what it printed.
pub fn explanation(failure: &Failure) -> String {
    let mut text = match &failure.cause {
        Cause::Wrong(mismatch) => {
            let hint = mismatch.hint.as_ref().map(|hint| field("hint", &safe(hint)));
            field("why", &safe(&mismatch.headline))
                + &field("diff", &diff::render(mismatch))
                + &hint.unwrap_or_default()
        }
        Cause::Fault(fault) if fault.is_overflow() => {
            field("why", &safe(&fault.reason)) + &field("hint", OVERFLOW_HINT)
        }
        Cause::Fault(fault) => field("why", &safe(first_lines(&fault.reason, 30, 500))),
        Cause::Skipped(reason) => field("why", &safe(reason)),
    };
    if failure.passes_alone {
        text += &field(
            "hint",
            "this case passes alone, so the solution keeps state between calls (a static or a global), or is erratic;\n\
             --isolate or VERDIKT_ISOLATE=1 gives each case a fresh process",
        );
    }
    let printed = failure.printed.text();
    let lines: Vec<_> = printed.lines().collect();
    match lines.len() {
        0 => text,
        1..=30 => text + &field("printed", &safe(&printed)),
        length => {
            text + &field("printed", &safe([&lines[..15], &["…"], &lines[length - 15..]].concat().join("\n")))
        }
    }
}

pub fn of_case(judgement: &Judgement, case: &Case, outcome: &Outcome, rerun: &Rerun) -> String {
    let Some(failure) = &outcome.failure else { return String::new() };
    // A failure that depends on earlier cases needs them again.
    let command = match failure.passes_alone {
        true => rerun.test(&judgement.trial_name(""), false),
        false => rerun.test(&judgement.trial_of(case), true),
    };
    heading(outcome.verdict().code(), &judgement.trial_name(&case.id))
        + &field("case", &safe(format_args!("{}:{}", case.path.display(), case.line)))
        + &field("input", &input(&judgement.suite.problem.interface, &case.input, 160))
        + &explanation(failure)
        + &field("rerun", &safe(command))
}

pub fn of_compiler(judgement: &Judgement, output: &str, rerun: &Rerun) -> String {
    let prefix = judgement.trial_name("");
    heading(Verdict::CompileError.code(), prefix.trim_end_matches(':'))
        + &indent(&safe(first_lines(output.trim_end(), MOST_COMPILER_LINES, 300)), 2)
        + &field("rerun", &safe(rerun.test(&prefix, false)))
}

/// Nothing unless a solution that is meant to fail did not fail as it says.
pub fn of_expectation(judgement: &Judgement, rerun: &Rerun) -> Option<String> {
    let (wanted, expectation) = judgement.expectation()?;
    let heading = heading("FAIL", &judgement.trial_name(&expectation_id(wanted)));
    match expectation {
        Expectation::Met | Expectation::Undecided => None,
        Expectation::NotCaught => {
            let stress = rerun.verdikt(
                "stress",
                &[&judgement.suite.problem.name, "--solution", &judgement.entry.solution.id, "--save"],
            );
            Some(
                heading
                    + &field("why", &format!("it is meant to fail with {wanted}, but no case catches it"))
                    + &field("find one", &safe(stress)),
            )
        }
        Expectation::FailedOtherwise(failure) => {
            let other = match failure {
                Some((case, outcome)) => of_case(judgement, case, outcome, rerun),
                None => of_compiler(judgement, judgement.compile_error().unwrap_or_default(), rerun),
            };
            Some(
                heading
                    + &field(
                        "why",
                        &format!("it is meant to fail with {wanted} alone, but also fails like this:"),
                    )
                    + &other,
            )
        }
    }
}

/// The first few failures of a solution in full, and the rest by name.
pub fn of_solution(judgement: &Judgement, most_in_full: usize, rerun: &Rerun) -> Vec<String> {
    if judgement.entry.solution.expects.is_some() {
        return Vec::from_iter(of_expectation(judgement, rerun));
    }
    let mut blocks =
        Vec::from_iter(judgement.compile_error().map(|output| of_compiler(judgement, output, rerun)));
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
        let (solution, more) = (&judgement.entry.solution.id, count(rest.len(), "more case"));
        blocks.push(safe(format_args!(
            "{solution} fails {more} (--verbose shows all): {}\n",
            shorten(&rest.join(", "), 200)
        )));
    }
    blocks
}
