//! `verdikt bench`: times the solutions of one problem, or of every problem.
//!
//! The command has two modes. By default it ranks the solutions by their time on the stored cases.
//! With `--growth` it times them on generated inputs of rising size. Timing is slow, so the text
//! report of each problem is printed as soon as it is ready. JSON and HTML are written at the end.
//!
//! A *baseline* is a saved copy of the solutions. With `--baseline NAME`, each saved version is
//! timed as one more solution, whose name is `FILE@NAME`.

mod arguments;
mod select;

use std::time::Duration;

use maud::Markup;
use serde_json::{Value as Json, json};

pub use self::arguments::BenchArguments;
use self::select::{BenchFilters, select_suites};
use super::options::GlobalOptions;
use super::output::{self, CommandOutput, ExitStatus, OutputFormat};
use crate::bench::{Baseline, BenchSettings, Benchmark};
use crate::error::{Diagnostics, Result};
use crate::files::write::OutputKind;
use crate::growth::GrowthAnalysis;
use crate::inputs::GrowthInputs;
use crate::language::Builder;
use crate::model::Verdict;
use crate::report;
use crate::report::progress::with_progress;
use crate::words::count;
use crate::workspace::{Case, Solution, SolutionEntry, Suite, Workspace};

const DEFAULT_TIME: Duration = Duration::from_secs(5);
const DEFAULT_GROWTH_TIME: Duration = Duration::from_secs(10);
/// `--html` may overwrite an earlier report, but no other file.
const HTML_REPORT: OutputKind = OutputKind {
    name: "an HTML report",
    remedy: "give --html the name of a new file, such as bench.html",
    is_from_verdikt: is_html_report,
};

fn is_html_report(text: &str) -> bool {
    text.starts_with("<!DOCTYPE html>") && text.contains("<title>verdikt bench</title>")
}

pub fn run(global: &GlobalOptions, arguments: &BenchArguments) -> Result<ExitStatus> {
    let workspace = global.find_workspace()?;
    if let Some(path) = &arguments.html {
        HTML_REPORT.check(path)?;
    }
    let mut diagnostics = Diagnostics::default();
    let suites = select_suites(&workspace, arguments, &mut diagnostics)?;
    let mut session = BenchSession {
        global,
        arguments,
        workspace: &workspace,
        json_problems: Vec::new(),
        html_sections: Vec::new(),
        has_failed: false,
        diagnostics,
    };
    if arguments.growth {
        session.time_growing_inputs(&suites)?;
    } else {
        session.time_stored_cases(suites)?;
    }
    session.finish()
}

/// One run of the command, with the results of the problems that it has timed so far.
struct BenchSession<'a> {
    global: &'a GlobalOptions,
    arguments: &'a BenchArguments,
    workspace: &'a Workspace,
    json_problems: Vec<Json>,
    html_sections: Vec<Markup>,
    has_failed: bool,
    diagnostics: Diagnostics,
}

impl BenchSession<'_> {
    fn time_stored_cases(&mut self, mut suites: Vec<Suite>) -> Result<()> {
        let arguments = self.arguments;
        let builder = self.workspace.builder(self.global.strict);
        if let Some(baseline) = &arguments.baseline {
            self.add_saved_versions(baseline, &builder, &mut suites)?;
        }
        let filters = BenchFilters::new(arguments, &suites);
        let settings = BenchSettings {
            builder,
            is_case_selected: &|case: &Case| filters.selects_case(case),
            budget: arguments.time.unwrap_or(DEFAULT_TIME),
            baseline: arguments.baseline.as_ref(),
        };
        let mut saved_count = 0;
        for suite in &suites {
            let benchmark = with_progress(|progress| {
                Benchmark::run(&settings, suite, progress, &mut self.diagnostics)
            });
            self.report_benchmark(&benchmark)?;
            if let Some(baseline) = &arguments.save_baseline {
                saved_count += self.save_baseline(baseline, &benchmark);
            }
        }
        if let Some(baseline) = &arguments.save_baseline {
            let solutions = count(saved_count, "ranked solution");
            let name = &baseline.name;
            output::print_to_stderr(&format!("Saved {solutions} to the baseline `{name}`.\n"));
        }
        Ok(())
    }

    /// Adds the baseline's version of each solution to its suite. It is an error if the baseline
    /// has none of the solutions.
    fn add_saved_versions(
        &mut self,
        baseline: &Baseline,
        builder: &Builder,
        suites: &mut [Suite],
    ) -> Result<()> {
        let mut has_saved_version = false;
        for suite in suites {
            let saved_problem = baseline.for_problem(self.workspace, builder, suite);
            let mut saved_entries = Vec::new();
            for entry in &suite.entries {
                match saved_problem.saved_version(&entry.solution, &mut self.diagnostics) {
                    Ok(None) => continue,
                    Ok(Some(solution)) => saved_entries.push(SolutionEntry {
                        solution,
                        case_indices: entry.case_indices.clone(),
                    }),
                    Err(error) => self.diagnostics.errors.push(error),
                }
                has_saved_version = true;
            }
            suite.entries.extend(saved_entries);
        }
        if !has_saved_version {
            return Err(baseline.not_found_error(self.workspace));
        }
        Ok(())
    }

    /// Returns true if the solution comes from `--baseline`, and not from the workspace.
    fn is_saved_version(&self, solution: &Solution) -> bool {
        let Some(baseline) = &self.arguments.baseline else {
            return false;
        };
        // The id of every saved version ends in `@NAME`.
        let suffix = baseline.saved_id("");
        solution.id.ends_with(&suffix)
    }

    fn report_benchmark(&mut self, benchmark: &Benchmark) -> Result<()> {
        let invocation = self.global.invocation();
        let per_case = self.arguments.per_case;
        if self.global.format == OutputFormat::Text {
            output::print(&report::bench::text::render(
                benchmark,
                per_case,
                &invocation,
            ))?;
        }
        self.json_problems.push(report::bench::json::problem(
            benchmark,
            per_case,
            &invocation,
        ));
        if self.arguments.html.is_some() {
            self.html_sections
                .push(report::bench::html::section(benchmark));
        }
        for untimed in &benchmark.untimed {
            // A saved version can fail a case that was added later. Its failure does not make the
            // command fail.
            let is_failure = untimed.verdict().is_some_and(Verdict::is_failure);
            if is_failure && !self.is_saved_version(&untimed.judgement.entry.solution) {
                self.has_failed = true;
            }
        }
        Ok(())
    }

    /// Saves the solutions that were timed, and returns how many were saved.
    fn save_baseline(&mut self, baseline: &Baseline, benchmark: &Benchmark) -> usize {
        let suite = benchmark.suite;
        let solutions: Vec<&Solution> = benchmark
            .timed
            .iter()
            .map(|timed| timed.solution)
            .filter(|solution| !self.is_saved_version(solution))
            .collect();
        // With `--solution`, the baseline keeps its copies of the solutions that were not selected.
        let ids: Vec<&str> = suite
            .solutions()
            .map(|solution| solution.id.as_str())
            .collect();
        let selected_ids = if self.arguments.solution.is_empty() {
            None
        } else {
            Some(&ids[..])
        };

        let saved_problem =
            baseline.for_problem(self.workspace, &benchmark.settings.builder, suite);
        let result = saved_problem.save(&solutions, selected_ids, &mut self.diagnostics);
        self.diagnostics.ok_or_record(result).unwrap_or(0)
    }

    fn time_growing_inputs(&mut self, suites: &[Suite]) -> Result<()> {
        let builder = self.workspace.builder(self.global.strict);
        let budget = self.arguments.time.unwrap_or(DEFAULT_GROWTH_TIME);
        let mut cannot_grow_errors = Vec::new();
        for suite in suites {
            // This plans the inputs of rising size. They are made later, during the timing.
            let growth_inputs =
                match GrowthInputs::build(&builder, suite, self.arguments.size.as_deref()) {
                    Ok(growth_inputs) => growth_inputs,
                    // An error at the problem's folder means that no size of its input can grow.
                    Err(error) if error.path == Some(suite.folder()) => {
                        cannot_grow_errors.push(error);
                        continue;
                    }
                    // Any other error is about a broken file, such as a generator that crashes.
                    Err(error) => {
                        self.diagnostics.errors.push(error);
                        continue;
                    }
                };
            let result = with_progress(|progress| {
                GrowthAnalysis::run(
                    &builder,
                    suite,
                    growth_inputs,
                    budget,
                    progress,
                    &mut self.diagnostics,
                )
            });
            match result {
                Ok(growth) => self.report_growth(&growth)?,
                Err(error) => self.diagnostics.errors.push(error),
            }
        }
        // Among many problems, it is normal that some have no size that can grow. That is an error
        // only if it is true of them all.
        if cannot_grow_errors.len() == suites.len() {
            self.diagnostics.errors.extend(cannot_grow_errors);
        } else {
            self.diagnostics.warnings.extend(cannot_grow_errors);
        }
        Ok(())
    }

    fn report_growth(&mut self, growth: &GrowthAnalysis) -> Result<()> {
        let invocation = self.global.invocation();
        if self.global.format == OutputFormat::Text {
            output::print(&report::growth::text::render(growth, &invocation))?;
        }
        self.json_problems
            .push(report::growth::json::problem(growth, &invocation));
        if self.arguments.html.is_some() {
            self.html_sections
                .push(report::growth::html::section(growth));
        }
        if growth.has_failed() {
            self.has_failed = true;
        }
        Ok(())
    }

    /// Writes the HTML page, and prints the JSON document or the warnings and errors.
    fn finish(self) -> Result<ExitStatus> {
        let mut diagnostics = self.diagnostics;
        if let Some(path) = &self.arguments.html {
            diagnostics.remove_duplicate_errors();
            let page = report::page::render(&self.html_sections, &diagnostics.errors);
            diagnostics.ok_or_record(HTML_REPORT.write(path, page.as_bytes()));
        }
        let output = CommandOutput {
            // The text of each problem has been printed already.
            text: String::new(),
            json: json!({"problems": self.json_problems}),
            has_failed: self.has_failed,
            diagnostics,
        };
        output.print(self.global.format)
    }
}
