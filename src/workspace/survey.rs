//! Reads what a selection needs, and collects everything that is wrong with it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::selection::IdTest;
use super::solution_file::file_name;
use super::{CASES, CaseFile, CaseFormat, PROBLEM_FILE, SOLUTIONS, Selection, Workspace, parse_problem};
use crate::error::{Error, Result};
use crate::model::{Case, Helpers, Problem, Solution, Verdict, expectation_id, trial_name};
use crate::parallel;
use crate::words::{shell_word, suggest};

const MOST_ERRORS_A_FILE: usize = 20;

#[derive(Default)]
pub struct Survey {
    pub suites: Vec<Suite>,
    pub errors: Vec<Error>,
    pub warnings: Vec<Error>,
}

/// A problem with everything needed to judge it.
pub struct Suite {
    pub problem: Problem,
    pub helpers: Helpers,
    pub files: Vec<CaseFile>,
    /// Those that meet the constraints and have an expected answer.
    pub cases: Vec<Case>,
    /// Those that meet the constraints and await `bless`.
    pub unanswered: Vec<Case>,
    pub entries: Vec<Entry>,
}

pub struct Entry {
    pub solution: Solution,
    /// Indices into the suite's cases.
    pub cases: Vec<usize>,
}

impl Suite {
    /// The solutions that are not meant to fail.
    pub fn honest_solutions(&self) -> impl Iterator<Item = &Solution> {
        self.entries.iter().map(|entry| &entry.solution).filter(|solution| solution.expects.is_none())
    }

    /// Its folder under `cases/`.
    pub fn folder(&self) -> PathBuf {
        Path::new(CASES).join(&self.problem.name)
    }

    /// The solution that an argument names: by its file, its path, or its stem if that is unique.
    pub fn solution_named(&self, argument: &str) -> Result<&Solution> {
        let name = file_name(argument.as_ref());
        let solutions = || self.entries.iter().map(|entry| &entry.solution);
        let by_stem: Vec<_> = solutions()
            .filter(|solution| Path::new(&solution.id).file_stem() == Some(name.as_ref()))
            .collect();
        let found = solutions().find(|solution| solution.id == name).or(if let [only] = by_stem[..] {
            Some(only)
        } else {
            None
        });
        found.ok_or_else(|| {
            let remedy = suggest(name, solutions().map(|solution| &*solution.id));
            Error::at(
                Path::new(SOLUTIONS).join(&self.problem.name),
                format!("there is no solution `{name}`; {remedy}"),
            )
        })
    }

    /// As [`Self::solution_named`], for one whose answers are to be stored.
    pub fn trusted_solution(&self, argument: &str) -> Result<&Solution> {
        let solution = self.solution_named(argument)?;
        solution.expects.map_or(Ok(solution), |verdict| {
            let message = format!(
                "this solution is meant to get {verdict}, so its answers are not to be kept; name another"
            );
            Err(Error::at(&solution.source.path, message))
        })
    }

    /// What stands in the way of judging it, as opposed to reading it.
    fn obstacles(&self, is_whole: bool) -> Vec<Error> {
        let name = &self.problem.name;
        let bless = format!("add it, or let `verdikt bless {}` fill it in", shell_word(name));
        let missing = |case: &Case| match case.path.extension() {
            Some(extension) if extension.eq_ignore_ascii_case("in") => {
                Error::at(&case.path, format!("this input has no .out or .ans file; {bless}"))
            }
            _ => case.error(format!("the case has no `expected`; {bless}")),
        };
        let no_cases = (is_whole && self.files.is_empty()).then(|| {
            let remedy = "add a .json file here, or paste examples into `verdikt add`";
            Error::at(self.folder(), format!("this problem has no cases; {remedy}"))
        });
        self.unanswered.iter().map(missing).chain(no_cases).collect()
    }
}

impl Workspace {
    /// Everything that the selected trials need.
    pub fn survey(&self, selection: &Selection, threads: usize) -> Survey {
        let mut whole = Survey::default();
        let names = self.problem_names(&mut whole.errors);
        if names.is_empty() {
            let message =
                "there are no problems; start one with `verdikt new`, or get an example with `verdikt init`";
            whole.errors.push(Error::at(CASES, message));
        }
        if !selection.filters.is_empty() {
            whole.errors.clear();
        }
        for part in parallel::map(&names, threads, |name| self.survey_problem(name, selection, threads)) {
            whole.suites.extend(part.suites);
            whole.errors.extend(part.errors);
            whole.warnings.extend(part.warnings);
        }
        whole
    }

    /// As [`Self::survey`], within one problem.
    pub fn survey_problem(&self, name: &str, selection: &Selection, threads: usize) -> Survey {
        let mut part = Survey::default();
        match self.read_suite(name, selection, threads, &mut part) {
            Ok(Some((suite, is_whole))) => {
                let lacks_solutions =
                    suite.entries.is_empty() && self.list_solutions(name).solutions.is_empty();
                part.errors.extend(lacks_solutions.then(|| no_solutions(name)));
                part.errors.extend(suite.obstacles(is_whole));
                part.suites.extend((!suite.entries.is_empty()).then_some(suite));
            }
            Ok(None) => {}
            Err(error) => part.errors.push(error),
        }
        Survey { errors: abridge(part.errors), ..part }
    }

    /// One whole problem, which need not have cases or solutions yet, and the errors in its files.
    pub fn open(&self, argument: &str) -> Result<(Suite, Vec<Error>)> {
        self.read_whole(&self.problem_named(argument)?)
    }

    /// As [`Self::open`], for a name that is known to be a problem's.
    pub fn read_whole(&self, name: &str) -> Result<(Suite, Vec<Error>)> {
        let mut part = Survey::default();
        let suite = self.read_suite(name, &Selection::default(), parallel::cores(), &mut part)?;
        Ok((suite.ok_or_else(|| no_solutions(name))?.0, abridge(part.errors)))
    }

    /// The suite, and whether all of its cases were read; nothing if no trial can be selected.
    fn read_suite(
        &self,
        name: &str,
        selection: &Selection,
        threads: usize,
        notes: &mut Survey,
    ) -> Result<Option<(Suite, bool)>> {
        let solutions = self.list_solutions(name);
        let tests_for = |solution: &str| selection.id_tests(&trial_name(name, solution, ""));
        let mut tests: Vec<_> =
            solutions.solutions.iter().flat_map(|path| tests_for(file_name(path))).collect();
        tests
            .extend(selection.id_tests(&format!("{name}::")).into_iter().filter(|test| *test == IdTest::Any));
        tests.dedup();
        if tests.is_empty() {
            return Ok(None);
        }

        let listing = self.list_cases(name);
        let may_pass = |file: &CaseFile| {
            tests.iter().any(|test| match file.format {
                CaseFormat::Text { .. } => test.passes(&file.id),
                _ => test.may_pass_in(&file.id, || self.read(&file.path).ok()),
            })
        };
        let passes = |id: &str| tests.iter().any(|test| test.passes(id));
        let candidates: Vec<_> = listing.case_files.iter().filter(|file| may_pass(file)).collect();
        if candidates.is_empty() && !Verdict::FAILING.iter().any(|&verdict| passes(&expectation_id(verdict)))
        {
            return Ok(None);
        }

        notes.errors.extend(solutions.errors.into_iter().chain(listing.errors));
        notes.warnings.extend(solutions.warnings);
        let mut entries = Vec::new();
        for path in solutions.solutions.iter().filter(|path| !tests_for(file_name(path)).is_empty()) {
            match self.read_solution(path) {
                Ok(solution) => entries.push(Entry { solution, cases: Vec::new() }),
                Err(error) => notes.errors.push(error),
            }
        }
        let selects = |entry: &Entry, id: &str| selection.selects(&trial_name(name, &entry.solution.id, id));
        entries.retain(|entry| {
            entry.solution.expects.is_none_or(|verdict| selects(entry, &expectation_id(verdict)))
        });
        // A solution that is meant to fail is judged on every case.
        let is_whole =
            tests.contains(&IdTest::Any) || entries.iter().any(|entry| entry.solution.expects.is_some());
        let files =
            if is_whole { listing.case_files.clone() } else { candidates.into_iter().cloned().collect() };

        let problem = self.read_problem(name, listing.problem_file.as_deref())?;
        if problem.manual {
            let message = "LeetCode marks this metadata `manual`, so it may not match the real signature; check it, then remove the key";
            notes.warnings.push(Error::at(Path::new(CASES).join(name).join(PROBLEM_FILE), message));
        }
        let helpers = self.read_helpers(&listing.programs, &mut notes.warnings)?;
        if helpers.checker.is_none() && (problem.checker_style.is_some() || !problem.checker_args.is_empty())
        {
            let message =
                "there is no checker for `checkerStyle` or `checkerArgs`; add one, or remove the key";
            return Err(Error::at(Path::new(CASES).join(name).join(PROBLEM_FILE), message));
        }
        let cases =
            self.read_cases(&problem, &files, &|id| is_whole || passes(id), threads, &mut notes.errors);
        let (cases, unanswered): (Vec<_>, _) = cases.into_iter().partition(|case| case.expected.is_some());
        let is_unfiltered = selection.is_everything();
        for entry in &mut entries {
            let takes_all = is_unfiltered || entry.solution.expects.is_some();
            entry.cases =
                (0..cases.len()).filter(|&index| takes_all || selects(entry, &cases[index].id)).collect();
        }
        if !is_unfiltered {
            entries.retain(|entry| !entry.cases.is_empty());
        }
        Ok(Some((Suite { problem, helpers, files, cases, unanswered, entries }, is_whole)))
    }

    fn read_problem(&self, name: &str, path: Option<&Path>) -> Result<Problem> {
        let folder = Path::new(CASES).join(name);
        match path {
            Some(path) => parse_problem(name, path, self.read(path)?),
            None if self.path(&folder).is_dir() => Err(Error::at(
                folder.join(PROBLEM_FILE),
                "this file is missing; `verdikt new` writes it from a solution",
            )),
            None => Err(Error::at(
                Path::new(SOLUTIONS).join(name),
                format!("these solutions have no cases; `verdikt new` starts {}", folder.display()),
            )),
        }
    }

    fn read_cases(
        &self,
        problem: &Problem,
        files: &[CaseFile],
        wanted: &(dyn Fn(&str) -> bool + Sync),
        threads: usize,
        errors: &mut Vec<Error>,
    ) -> Vec<Case> {
        let read = parallel::map(files, threads, |file| file.read(self, &problem.interface, wanted));
        let mut cases = Vec::new();
        for result in read.into_iter().flatten() {
            match result {
                Err(error) => errors.push(error),
                Ok(case) => match problem.interface.violation(&case.input) {
                    Some(broken) => errors.push(
                        case.error(format!("{broken}; correct the case, or the rule in {PROBLEM_FILE}")),
                    ),
                    None => cases.push(case),
                },
            }
        }
        let mut ids = HashSet::with_capacity(cases.len());
        let is_first: Vec<bool> = cases.iter().map(|case| ids.insert(&*case.id)).collect();
        let mut is_first = is_first.into_iter();
        cases.retain(|case| {
            let keep = is_first.next() == Some(true);
            if !keep {
                errors.push(
                    case.error(format!("another case is called `{}` too; rename one of them", case.id)),
                );
            }
            keep
        });
        cases
    }
}

fn no_solutions(problem: &str) -> Error {
    Error::at(Path::new(SOLUTIONS).join(problem), "this problem has no solutions; put one here")
}

/// Keeps one mistake, repeated through a file, from burying everything else.
fn abridge(errors: Vec<Error>) -> Vec<Error> {
    let mut totals = HashMap::new();
    for error in &errors {
        *totals.entry(error.path.clone()).or_insert(0) += 1;
    }
    let mut seen = HashMap::new();
    let abridged = errors.into_iter().filter_map(|error| {
        let position = *seen.entry(error.path.clone()).and_modify(|position| *position += 1).or_insert(1);
        match totals[&error.path] - position {
            _ if position > MOST_ERRORS_A_FILE => None,
            more @ 1.. if position == MOST_ERRORS_A_FILE => {
                Some(Error { message: format!("{} (and {more} more in this file)", error.message), ..error })
            }
            _ => Some(error),
        }
    });
    abridged.collect()
}
