//! The report of `verdikt check`, as text and as JSON.
//!
//! The text has two parts. First each *finding*, which is an input on which a solution fails, is
//! shown in full. Then the *summary* has one line for each solution:
//!
//! ```text
//! passed        pairs::map.rs  5210 inputs compared, up to n = 900; slowest run 9.80 ms of 2.00 s, at n = 100000
//! failed        pairs::sort.rs  wrong answer on a generated input, shown above
//! inconclusive  steps::dp.py  no other solution checks its answers; ...
//! ```
//!
//! A *gap* is something that the check could not test. A solution's first gap is on its line, and
//! any other gaps are on further lines.

mod finding;
mod gap;

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::invocation::Invocation;
use super::style::{BOLD, BOLD_RED, GREEN, YELLOW, paint};
use super::units;
use crate::check::{CheckStatus, SolutionCheck};
use crate::error::{Diagnostics, Error};
use crate::inputs::ReachedSizes;
use crate::words::{count, terminal_safe};
use crate::workspace::Suite;

/// The width of the longest status, "inconclusive", and of the two spaces after it.
const STATUS_WIDTH: usize = 14;

/// The results of the problems that have been checked so far.
pub struct CheckReport {
    invocation: Invocation,
    seed: u64,
    rows: Vec<Row>,
}

/// The result of one solution.
struct Row {
    status: CheckStatus,
    /// The solution's lines in the summary.
    text: String,
    json: Json,
}

impl CheckReport {
    pub fn new(invocation: Invocation, seed: u64) -> Self {
        Self {
            invocation,
            seed,
            rows: Vec::new(),
        }
    }

    /// Adds the results of one problem. Returns the full text of its findings.
    ///
    /// A solution that the user did not ask to check gets a warning, and no line in the summary.
    pub fn add_problem(
        &mut self,
        suite: &Suite,
        checks: &[SolutionCheck],
        diagnostics: &mut Diagnostics,
    ) -> String {
        let mut findings = Vec::new();
        for check in checks {
            if check.is_candidate {
                self.rows.push(self.row(suite, check));
            } else {
                diagnostics
                    .warnings
                    .push(self.unusable_warning(suite, check));
            }
            if let Some(text) = finding::render(suite, check, &self.invocation) {
                // Solutions that disagree share one finding, which is shown once.
                if !findings.contains(&text) {
                    findings.push(text);
                }
            }
        }
        findings.iter().map(|text| format!("{text}\n")).collect()
    }

    pub fn count(&self, status: CheckStatus) -> usize {
        self.rows.iter().filter(|row| row.status == status).count()
    }

    /// Renders a line for each solution, and the totals. The solutions that need the user's
    /// attention come last, where they stay on the screen.
    pub fn summary(&self) -> String {
        let mut text = String::new();
        let mut totals = Vec::new();
        for status in [
            CheckStatus::Passed,
            CheckStatus::Inconclusive,
            CheckStatus::Failed,
        ] {
            for row in self.rows.iter().filter(|row| row.status == status) {
                text += &row.text;
            }
            totals.push(format!("{} {}", self.count(status), status.name()));
        }
        format!("{text}{}; seed {}\n", totals.join(", "), self.seed)
    }

    pub fn to_json(&self) -> Json {
        let checks: Vec<&Json> = self.rows.iter().map(|row| &row.json).collect();
        json!({"seed": self.seed, "checks": checks})
    }

    fn unusable_warning(&self, suite: &Suite, check: &SolutionCheck) -> Error {
        let reason = match (&check.finding, check.gaps.first()) {
            (Some(finding), _) => finding::summary(finding),
            (None, Some(gap)) => gap::describe(gap, suite, &self.invocation),
            (None, None) => unreachable!("a solution is unusable only after a finding or a gap"),
        };
        let message = format!("this solution cannot be used to check the others: {reason}");
        Error::at(&check.solution.source.path, message)
    }

    fn row(&self, suite: &Suite, check: &SolutionCheck) -> Row {
        let status = check.status();
        let mut lines = Vec::new();
        if status == CheckStatus::Passed {
            lines.push(describe_evidence(suite, check));
        }
        if let Some(finding) = &check.finding {
            lines.push(finding::summary(finding));
        }
        let mut gaps = Vec::new();
        for gap in &check.gaps {
            let message = gap::describe(gap, suite, &self.invocation);
            gaps.push(json!({"kind": gap.kind(), "message": message}));
            lines.push(message);
        }

        let evidence = &check.evidence;
        let slowest = evidence.slowest.as_ref().map(
            |run| json!({"timeNs": run.time.as_nanos() as u64, "sizes": sizes_by_name(&run.sizes)}),
        );
        let json = json!({
            "problem": suite.problem.name,
            "solution": check.solution.id,
            "status": status.name(),
            "storedCasesPassed": check.stored_cases_passed,
            "runs": evidence.runs,
            "compared": evidence.compared,
            "exhaustive": check.is_exhaustive,
            "reached": sizes_by_name(&evidence.reached),
            "comparedUpTo": sizes_by_name(&evidence.compared_sizes),
            "slowest": slowest,
            "finding": finding::to_json(suite, check, &self.invocation),
            "gaps": gaps,
        });
        let name = format!("{}::{}", suite.problem.name, check.solution.id);
        let text = render_lines(status, &name, &lines);
        Row { status, text, json }
    }
}

fn render_lines(status: CheckStatus, name: &str, lines: &[String]) -> String {
    let style = match status {
        CheckStatus::Passed => GREEN,
        CheckStatus::Failed => BOLD_RED,
        CheckStatus::Inconclusive => YELLOW,
    };
    let status = paint(style, format_args!("{:STATUS_WIDTH$}", status.name()));
    let line_break = format!("\n{:STATUS_WIDTH$}", "");
    let details = terminal_safe(lines.join("\n")).replace('\n', &line_break);
    format!("{status}{}  {details}\n", paint(BOLD, name))
}

/// Says what a solution that passed was tested on.
fn describe_evidence(suite: &Suite, check: &SolutionCheck) -> String {
    let evidence = &check.evidence;
    let compared = evidence.compared as usize;
    let mut text = if check.is_exhaustive {
        format!("every valid input compared, {compared} in all")
    } else {
        let sizes = list_sizes(", up to", &evidence.compared_sizes);
        format!("{} compared{sizes}", count(compared, "input"))
    };
    if let Some(slowest) = &evidence.slowest {
        let limit = suite.problem.limits.time;
        text += &format!(
            "; slowest run {} of {}{}",
            units::duration(slowest.time),
            units::duration(limit),
            list_sizes(", at", &slowest.sizes)
        );
        if slowest.time > limit / 2 {
            text +=
                "\nthat is over half of the time limit, so it may be too slow on a slower judge";
        }
    }
    text
}

/// Returns text such as ", at n = 3, m = 4", where `prefix` is ", at". Returns an empty string if
/// the problem's input has no size.
fn list_sizes(prefix: &str, sizes: &ReachedSizes) -> String {
    let listed: Vec<String> = sizes
        .iter()
        .map(|(name, value)| format!("{name} = {value}"))
        .collect();
    if listed.is_empty() {
        return String::new();
    }
    format!("{prefix} {}", listed.join(", "))
}

fn sizes_by_name(sizes: &ReachedSizes) -> BTreeMap<&str, usize> {
    sizes.iter().collect()
}
