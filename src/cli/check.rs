//! `verdikt check`: says whether each solution is ready to submit.
//!
//! The work is done in the crate's `check` module. This file chooses the *candidates*, which are the
//! solutions to check, goes through their problems one by one, and prints the report.

use std::path::Path;
use std::time::Duration;

use clap::Args;

use super::options::{GlobalOptions, parse_duration, random_seed};
use super::output::{self, CommandOutput, ExitStatus, OutputFormat};
use crate::check::{Builders, CheckOptions, CheckStatus, check_problem};
use crate::error::{Diagnostics, Error, Result};
use crate::files::{CASES, file_name_of};
use crate::report::check::CheckReport;
use crate::report::progress::with_progress;
use crate::stress::replace_reference;
use crate::words::{Progress, count, quoted_list};
use crate::workspace::{Selection, Solution, Suite, Workspace, trial_name};

const AFTER_HELP: &str = "\
Each solution runs on the stored cases, with its language's run-time checks, on generated inputs
beside the problem's other solutions, and on the largest inputs. It then gets one of three results:

  passed        nothing went wrong, and nothing was left untested          (exit status 0)
  failed        it is wrong, crashes or exceeds a limit on a valid input   (exit status 1)
  inconclusive  something could not be tested; the report says what to do  (exit status 3)

To have the answers checked, add a simple solution with the comment `verdikt: reference`.
A reference may be slow. `verdikt scaffold PROBLEM reference` starts one.

Examples:
  verdikt check two-sum                      check every solution of a problem
  verdikt check solutions/two-sum/map.py     check one solution
  verdikt check two-sum --time 60 --save     search for longer, and store a failing input as a case";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct CheckArguments {
    /// Check only these: a part of the name `problem::solution`, `@problem`, or a path
    #[arg(value_name = "FILTER")]
    filters: Vec<String>,
    /// How long to spend on each problem, not counting builds
    #[arg(short, long, value_name = "SECONDS", default_value = "20", value_parser = parse_duration)]
    time: Duration,
    /// Generate the same inputs as the earlier run that printed this seed
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Treat this solution as the reference: its answers are right, and it may be slow
    #[arg(long, value_name = "FILE")]
    reference: Option<String>,
    /// Store each generated input on which a solution fails as a new case
    #[arg(long)]
    save: bool,
}

pub fn run(global: &GlobalOptions, arguments: &CheckArguments) -> Result<ExitStatus> {
    let workspace = global.find_workspace()?;
    let selection = Selection::new(&arguments.filters, &[], false)
        .with_paths_resolved(&workspace, Path::new(""));
    let mut diagnostics = Diagnostics::default();
    let problems = select_problems(&workspace, &selection, &mut diagnostics)?;
    if arguments.reference.is_some() && problems.len() > 1 {
        return Err(Error::new(format!(
            "--reference is for one problem, but {} are selected; name one, as in `@{}`",
            problems.len(),
            problems[0]
        )));
    }

    let plain = workspace.builder(global.strict);
    let sanitizing = workspace.builder(global.strict).with_sanitizers(true);
    let options = CheckOptions {
        budget: arguments.time,
        seed: arguments.seed.unwrap_or_else(random_seed),
        saves_findings: arguments.save,
    };
    let mut session = CheckSession {
        workspace: &workspace,
        selection: &selection,
        reference: arguments.reference.as_deref(),
        builders: Builders {
            plain: &plain,
            sanitizing: &sanitizing,
        },
        report: CheckReport::new(global.invocation(), options.seed),
        options,
    };
    for (index, problem) in problems.iter().enumerate() {
        let mut problem_diagnostics = Diagnostics::default();
        let result = with_progress(|progress| {
            let position = format!("{problem} ({} of {})", index + 1, problems.len());
            let progress: Progress = &|text| progress(format_args!("{position}: {text}"));
            session.check(problem, progress, &mut problem_diagnostics)
        });
        diagnostics.extend(problem_diagnostics);
        // A workspace can take many minutes, so each problem's findings are shown at once.
        if let Some(findings) = diagnostics.ok_or_record(result)
            && global.format == OutputFormat::Text
        {
            output::print(&findings)?;
        }
    }
    print_summary(global, &session.report, diagnostics)
}

/// Returns the problems that the filters select, or that have a selected solution. It is an error
/// if a filter selects nothing, because the filter is then probably misspelt.
fn select_problems(
    workspace: &Workspace,
    selection: &Selection,
    diagnostics: &mut Diagnostics,
) -> Result<Vec<String>> {
    let mut errors = Vec::new();
    let mut problems = Vec::new();
    let mut selected_names = Vec::new();
    for problem in workspace.problem_names(&mut errors) {
        // The errors of this listing are reported when the problem is opened.
        let paths = workspace.list_solutions(&problem, &mut Diagnostics::default());
        // Filters are matched against `problem::`, and against `problem::solution::` for each
        // solution.
        let mut names = vec![format!("{problem}::")];
        names.extend(
            paths
                .iter()
                .map(|path| trial_name(&problem, file_name_of(path), "")),
        );
        names.retain(|name| selection.selects(name));
        if !names.is_empty() {
            problems.push(problem);
            selected_names.extend(names);
        }
    }

    let mut unmatched = Vec::new();
    for filter in &selection.filters {
        let with_one_filter = selection.with_only_filter(filter);
        if !selected_names
            .iter()
            .any(|name| with_one_filter.selects(name))
        {
            unmatched.push(filter);
        }
    }
    if !unmatched.is_empty() {
        return Err(Error::new(format!(
            "no problem or solution matches {}; `verdikt list` shows their names",
            quoted_list(unmatched)
        )));
    }
    if problems.is_empty() {
        let message = "there are no problems to check; start one with `verdikt new`";
        return Err(Error::at(CASES, message));
    }
    if selection.filters.is_empty() {
        diagnostics.errors.extend(errors);
    }
    Ok(problems)
}

/// One run of the command.
struct CheckSession<'a> {
    workspace: &'a Workspace,
    selection: &'a Selection,
    /// The value of `--reference`.
    reference: Option<&'a str>,
    builders: Builders<'a>,
    options: CheckOptions,
    report: CheckReport,
}

impl CheckSession<'_> {
    /// Checks one problem and adds it to the report. Returns the full text of its findings.
    fn check(
        &mut self,
        problem: &str,
        progress: Progress,
        diagnostics: &mut Diagnostics,
    ) -> Result<String> {
        let mut suite = self
            .workspace
            .open_problem(problem, progress, diagnostics)?;
        let former_references = match self.reference {
            Some(name) => replace_reference(&mut suite, name)?,
            None => Vec::new(),
        };
        if !suite.unanswered.is_empty() {
            let message = format!(
                "skipped {} without an expected answer; add the answers, or run `verdikt bless`",
                count(suite.unanswered.len(), "case")
            );
            diagnostics
                .warnings
                .push(Error::at(suite.folder(), message));
        }
        let candidates = self.candidates(&suite, &former_references)?;
        let checks = check_problem(
            &suite,
            &candidates,
            self.builders,
            &self.options,
            progress,
            diagnostics,
        );
        Ok(self.report.add_problem(&suite, &checks, diagnostics))
    }

    /// Returns the selected solutions that are neither a reference nor meant to fail. It is an
    /// error if there are none, because a run that checks nothing must not look like a success.
    ///
    /// `former_references` has the ids of the marked solutions that `--reference` has replaced.
    fn candidates<'s>(
        &self,
        suite: &'s Suite,
        former_references: &[String],
    ) -> Result<Vec<&'s Solution>> {
        suite.check_not_only_stubs()?;
        let mut candidates = Vec::new();
        for solution in suite.solutions() {
            // With an empty case, the name is `problem::solution::`.
            let name = trial_name(&suite.problem.name, &solution.id, "");
            let is_reference = solution.is_reference || former_references.contains(&solution.id);
            if !is_reference && solution.expects.is_none() && self.selection.selects(&name) {
                candidates.push(solution);
            }
        }
        if candidates.is_empty() {
            return Err(suite.solutions_error(
                "there is no solution to check; add or name one that is not a stub, and is not \
                 marked `reference` or `expect`",
            ));
        }
        Ok(candidates)
    }
}

fn print_summary(
    global: &GlobalOptions,
    report: &CheckReport,
    diagnostics: Diagnostics,
) -> Result<ExitStatus> {
    let output = CommandOutput {
        text: String::new(),
        json: report.to_json(),
        has_failed: report.count(CheckStatus::Failed) > 0,
        diagnostics,
    };
    let status = output.print(global.format)?;
    // The results come last, after the warnings and errors.
    if global.format == OutputFormat::Text {
        output::print(&report.summary())?;
    }
    match status {
        ExitStatus::Success if report.count(CheckStatus::Inconclusive) > 0 => {
            Ok(ExitStatus::Inconclusive)
        }
        other => Ok(other),
    }
}
