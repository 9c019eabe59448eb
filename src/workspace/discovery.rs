//! Reads what a selection needs, and collects everything that is wrong with it.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use itertools::Itertools;

use super::case_file::Wanted;
use super::selection::IdTest;
use super::{
    CASES, Case, CaseFile, CaseFormat, Entry, PROBLEM_FILE, Place, SOLUTIONS, Selection, Suite,
    Workspace, parse_problem, stub, trial_name,
};
use crate::error::{Diagnostics, Error, Result};
use crate::files::name_of;
use crate::model::{Value, is_under};
use crate::parallel;
use crate::problem::{Interface, Problem};
use crate::words::{QUIET, Say, shell_word, shorten, suggest};

const MAX_ERRORS_A_FILE: usize = 20;
/// Once cases take so much memory, further cases are checked, and then left on disk until they are needed.
const MAX_BYTES_HELD: usize = 16 << 20;
/// Loading a case reads its whole file, so a file of more cases than this stays in memory.
const MAX_CASES_REREAD: usize = 8;

impl Workspace {
    /// The problems that have a selected trial or stub. An unanswered case, or a lack of cases or solutions, is an error.
    pub fn discover(
        &self,
        selection: &Selection,
        threads: usize,
        say: Say,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Suite> {
        let mut errors = Vec::new();
        let names = self.problem_names(&mut errors);
        if names.is_empty() {
            let remedy = "start one with `verdikt new`, or get an example with `verdikt init`";
            errors.push(Error::at(CASES, format!("there are no problems; {remedy}")));
        }
        if selection.filters.is_empty() {
            diagnostics.errors.append(&mut errors);
        }
        self.discover_among(&names, selection, threads, say, diagnostics)
    }

    pub fn discover_among(
        &self,
        names: &[String],
        selection: &Selection,
        threads: usize,
        say: Say,
        diagnostics: &mut Diagnostics,
    ) -> Vec<Suite> {
        Reader {
            say,
            ..Reader::for_judging(self, selection, threads)
        }
        .read_all(names, diagnostics)
    }

    /// One whole problem, which need not have cases or solutions yet.
    pub fn open(&self, name: &str, say: Say, diagnostics: &mut Diagnostics) -> Result<Suite> {
        let everything = Selection::default();
        let reader = Reader {
            say,
            ..Reader::of_one_problem(self, &everything)
        };
        let (suite, found) = reader.read(name);
        diagnostics.absorb(found);
        suite?.ok_or_else(|| no_solutions(name))
    }

    /// A problem with one solution and no cases, or with just the one that `case` names, by its id or its file.
    pub fn open_trial(
        &self,
        name: &str,
        solution: &str,
        case: Option<&str>,
        found: &mut Diagnostics,
    ) -> Result<Suite> {
        let everything = Selection::default();
        let reader = Reader::of_one_problem(self, &everything);
        let listing = self.list_cases(name, &mut found.errors);
        let mut problem = reader.read_problem(name, listing.problem_file.as_deref(), found)?;
        let helpers = self.read_helpers(&mut problem, &listing.programs, found)?;
        let mut objections = Diagnostics::default();
        let solution = self.read_solution(
            &problem,
            &Path::new(SOLUTIONS).join(name).join(solution),
            &mut objections,
        );
        let Some(solution) = solution else {
            return Err(objections
                .errors
                .into_iter()
                .chain(objections.warnings)
                .next()
                .unwrap_or(no_solutions(name)));
        };
        found.absorb(objections);
        let case = case
            .map(|typed| reader.read_named_case(&problem, &listing.case_files, typed))
            .transpose()?;
        let entries = vec![Entry {
            solution,
            cases: Vec::from_iter(case.as_ref().map(|_| 0)),
        }];
        Ok(Suite {
            workspace: self.clone(),
            problem,
            helpers,
            cases: Vec::from_iter(case),
            unanswered: Vec::new(),
            has_every_case: false,
            entries,
            stubs: Vec::new(),
        })
    }

    /// As [`Self::open`], for every problem that can be read.
    pub fn open_all(&self, say: Say, diagnostics: &mut Diagnostics) -> Vec<Suite> {
        let mut suites = Vec::new();
        for name in self.problem_names(&mut diagnostics.errors) {
            let suite = self.open(&name, say, diagnostics);
            suites.extend(diagnostics.keep(suite));
        }
        suites
    }
}

struct Reader<'a> {
    workspace: &'a Workspace,
    selection: &'a Selection,
    threads: usize,
    to_judge: bool,
    bytes_held: AtomicUsize,
    say: Say<'a>,
}

impl<'a> Reader<'a> {
    fn of_one_problem(workspace: &'a Workspace, selection: &'a Selection) -> Self {
        Self {
            to_judge: false,
            ..Self::for_judging(workspace, selection, parallel::cores())
        }
    }

    fn for_judging(workspace: &'a Workspace, selection: &'a Selection, threads: usize) -> Self {
        Self {
            workspace,
            selection,
            threads,
            to_judge: true,
            bytes_held: 0.into(),
            say: QUIET,
        }
    }

    fn read_all(&self, names: &[String], diagnostics: &mut Diagnostics) -> Vec<Suite> {
        let is_wanted = |suite: &Suite| !suite.entries.is_empty() || !suite.stubs.is_empty();
        let mut suites = Vec::new();
        for (suite, mut found) in parallel::map(names, self.threads, |name| self.read(name)) {
            suites.extend(found.keep(suite).flatten().filter(is_wanted));
            diagnostics.absorb(found);
        }
        suites
    }

    /// No suite if none of its trials can be selected.
    fn read(&self, name: &str) -> (Result<Option<Suite>>, Diagnostics) {
        let mut found = Diagnostics::default();
        match self.read_suite(name, &mut found) {
            // What is wrong with a problem that is not asked for is not worth a word.
            Ok(None) => (Ok(None), Diagnostics::default()),
            suite => (
                suite,
                Diagnostics {
                    errors: abridge(found.errors),
                    ..found
                },
            ),
        }
    }

    fn read_suite(&self, name: &str, found: &mut Diagnostics) -> Result<Option<Suite>> {
        let Self {
            workspace,
            selection,
            ..
        } = *self;
        let solutions = workspace.list_solutions(name, found);
        let tests_for =
            |solution: &Path| selection.id_tests(&trial_name(name, name_of(solution), ""));
        let mut tests: Vec<_> = solutions.iter().flat_map(|path| tests_for(path)).collect();
        let is_whole_problem = selection
            .id_tests(&format!("{name}::"))
            .contains(&IdTest::Any);
        if is_whole_problem {
            tests.push(IdTest::Any);
        }
        tests.dedup();
        if tests.is_empty() {
            return Ok(None);
        }

        let listing = workspace.list_cases(name, &mut found.errors);
        let passes = |id: &str| tests.iter().any(|test| test.passes(id));
        let may_pass = |file: &Arc<CaseFile>| match file.format {
            CaseFormat::Text { .. } => passes(&file.id),
            _ => tests
                .iter()
                .any(|test| test.may_pass_in(&file.id, || workspace.read(&file.path).ok())),
        };
        let candidates: Vec<_> = listing
            .case_files
            .iter()
            .filter(|file| may_pass(file))
            .cloned()
            .collect();
        let is_expected = |path: &PathBuf| {
            workspace
                .expectation_in(path)
                .is_some_and(|it| passes(&it.id()))
        };
        if candidates.is_empty()
            && !tests.contains(&IdTest::Any)
            && !solutions.iter().any(is_expected)
        {
            return Ok(None);
        }

        let mut problem = self.read_problem(name, listing.problem_file.as_deref(), found)?;
        let helpers = workspace.read_helpers(&mut problem, &listing.programs, found)?;
        found
            .warnings
            .extend(listing.unused_files_warning(&problem));
        let selects = |solution: &str, id: &str| selection.selects(&trial_name(name, solution, id));
        let mut chosen = Vec::new();
        for path in solutions.iter().filter(|path| !tests_for(path).is_empty()) {
            let Some(solution) = workspace.read_solution(&problem, path, found) else {
                continue;
            };
            if solution
                .expects
                .as_ref()
                .is_none_or(|expected| selects(&solution.id, &expected.id()))
            {
                chosen.push(solution);
            }
        }

        // A solution that is meant to fail is judged on every case.
        let is_whole = tests.contains(&IdTest::Any)
            || chosen.iter().any(|solution| solution.expects.is_some());
        let files = if is_whole {
            &listing.case_files
        } else {
            &candidates
        };
        let mut cases = self.read_cases(
            &problem.interface,
            files,
            &|id| is_whole || passes(id),
            found,
        );
        let unanswered: Vec<_> = cases
            .extract_if(.., |case| !case.has_answer() && helpers.need_answers())
            .collect();
        if self.to_judge {
            let has_solutions = solutions
                .iter()
                .any(|path| workspace.can_judge(&problem, path));
            if !has_solutions {
                found.errors.push(no_solutions(name));
            }
            found
                .errors
                .extend(unanswered.iter().map(|case| no_answer(name, case)));
            if is_whole && files.is_empty() {
                found.errors.push(no_cases(name));
            } else if is_whole {
                found.errors.extend(empty_groups(&problem, files));
                found.warnings.extend(unknown_folders(&problem, files));
            }
        }
        let is_of_cases = |error: &Error| {
            error
                .path
                .as_ref()
                .is_some_and(|path| path.starts_with(CASES))
        };
        let has_every_case =
            is_whole && unanswered.is_empty() && !found.errors.iter().any(is_of_cases);

        let (mut entries, mut stubs) = (Vec::new(), Vec::new());
        for solution in chosen {
            let takes_all = selection.is_everything() || solution.expects.is_some();
            let is_taken = |&index: &usize| takes_all || selects(&solution.id, &cases[index].id);
            let taken = Vec::from_iter((0..cases.len()).filter(is_taken));
            if !stub::is_waiting(&solution.source, &problem.interface) {
                entries.push(Entry {
                    cases: taken,
                    solution,
                });
            } else if takes_all || !taken.is_empty() {
                found.warnings.push(Error::at(
                    &solution.source.path,
                    "not judged: this is a stub; fill it in",
                ));
                stubs.push(solution);
            }
        }
        entries.retain(|entry| selection.is_everything() || !entry.cases.is_empty());
        Ok(Some(Suite {
            workspace: workspace.clone(),
            problem,
            helpers,
            cases,
            unanswered,
            has_every_case,
            entries,
            stubs,
        }))
    }

    fn read_problem(
        &self,
        name: &str,
        path: Option<&Path>,
        found: &mut Diagnostics,
    ) -> Result<Problem> {
        let path = path.ok_or_else(|| no_problem_file(self.workspace, name))?;
        let problem = parse_problem(name, path, self.workspace.read(path)?)?;
        if problem.manual {
            let doubt =
                "LeetCode marks this metadata `manual`, so it may not match the real signature";
            found.warnings.push(Error::at(
                path,
                format!("{doubt}; check it, then remove the key"),
            ));
        }
        for warning in problem.interface.constraints.warnings() {
            found.warnings.push(Error::at(path, warning));
        }
        Ok(problem)
    }

    fn read_cases(
        &self,
        interface: &Interface,
        files: &[Arc<CaseFile>],
        wanted: Wanted,
        found: &mut Diagnostics,
    ) -> Vec<Case> {
        let started = AtomicUsize::new(0);
        let read = |file: &Arc<CaseFile>| {
            let number = started.fetch_add(1, Relaxed) + 1;
            (self.say)(format_args!(
                "checking {}, file {number} of {}",
                file.path.display(),
                files.len()
            ));
            match file.cases(self.workspace, interface, wanted, self.threads) {
                Ok(cases) => self.within_budget(cases),
                Err(error) => vec![Err(error)],
            }
        };
        let results = itertools::concat(parallel::map(files, self.threads, read));
        let mut cases: Vec<_> = results
            .into_iter()
            .filter_map(|result| found.keep(result))
            .collect();
        let mut ids = HashSet::with_capacity(cases.len());
        let mut are_repeats =
            Vec::from_iter(cases.iter().map(|case| !ids.insert(&case.id))).into_iter();
        for case in cases.extract_if(.., |_| are_repeats.next() == Some(true)) {
            let message = format!(
                "another case is called `{}` too; rename one of them",
                case.id
            );
            found.errors.push(case.error(message));
        }
        cases
    }

    fn read_named_case(
        &self,
        problem: &Problem,
        files: &[Arc<CaseFile>],
        typed: &str,
    ) -> Result<Case> {
        let mut found = Diagnostics::default();
        let mut read = |test: IdTest| {
            let may_pass = |file: &&Arc<CaseFile>| test.may_pass_in(&file.id, || None);
            let files = Vec::from_iter(files.iter().filter(may_pass).cloned());
            self.read_cases(
                &problem.interface,
                &files,
                &|id| test.passes(id),
                &mut found,
            )
        };
        let mut cases = read(IdTest::Is(typed));
        if cases.is_empty() {
            cases = match self.workspace.place_of(typed.as_ref()) {
                Some(Place::Cases { problem: name, id }) if name == problem.name => {
                    read(IdTest::Under(&id))
                }
                _ => read(IdTest::Under(typed)),
            };
        }
        if cases.len() == 1 {
            return Ok(cases.remove(0));
        }
        if let Some(error) = found.errors.into_iter().next() {
            return Err(error);
        }
        let shown = shorten(typed, 60);
        let message = if let [first, .., last] = &cases[..] {
            format!(
                "`{shown}` holds {} cases; name one, from `{}` to `{}`",
                cases.len(),
                first.id,
                last.id
            )
        } else {
            let all = self.read_cases(
                &problem.interface,
                files,
                &|_| true,
                &mut Diagnostics::default(),
            );
            format!(
                "there is no case `{shown}`; {}",
                suggest(typed, all.iter().map(|case| &*case.id))
            )
        };
        Err(Error::at(Path::new(CASES).join(&problem.name), message))
    }

    fn within_budget(&self, mut cases: Vec<Result<Case>>) -> Vec<Result<Case>> {
        let may_reread = cases.len() <= MAX_CASES_REREAD;
        for case in cases
            .iter_mut()
            .flatten()
            .filter(|case| may_reread && case.has_answer())
        {
            let values = case
                .data
                .iter()
                .flat_map(|data| data.input.iter().chain(&data.expected));
            if self
                .bytes_held
                .fetch_add(values.map(Value::footprint).sum(), Relaxed)
                > MAX_BYTES_HELD
            {
                case.data = None;
            }
        }
        cases
    }
}

fn no_problem_file(workspace: &Workspace, problem: &str) -> Error {
    let folder = Path::new(CASES).join(problem);
    if workspace.path(&folder).is_dir() {
        let message = "this file is missing; `verdikt new` writes it from a solution";
        return Error::at(folder.join(PROBLEM_FILE), message);
    }
    let message = format!(
        "these solutions have no cases; `verdikt new` starts {}",
        folder.display()
    );
    Error::at(Path::new(SOLUTIONS).join(problem), message)
}

fn no_solutions(problem: &str) -> Error {
    Error::at(
        Path::new(SOLUTIONS).join(problem),
        "this problem has no solutions; put one here",
    )
}

fn no_cases(problem: &str) -> Error {
    let remedy = "add a .json file here, or paste examples into `verdikt add`";
    Error::at(
        Path::new(CASES).join(problem),
        format!("this problem has no cases; {remedy}"),
    )
}

/// Each would give its points for nothing.
fn empty_groups(problem: &Problem, files: &[Arc<CaseFile>]) -> Vec<Error> {
    let is_empty = |name: &str| !files.iter().any(|file| is_under(&file.id, name));
    let error = |name: &String| {
        let folders = files.iter().map(|file| {
            file.id
                .rsplit_once('/')
                .map_or(&*file.id, |(folder, _)| folder)
        });
        let remedy = suggest(name, folders.unique());
        let message = format!(
            "the group `{}` is no folder or file of cases; {remedy}",
            shorten(name, 60)
        );
        Error::at(
            Path::new(CASES).join(&problem.name).join(PROBLEM_FILE),
            message,
        )
    };
    problem
        .groups
        .iter()
        .map(|group| &group.name)
        .filter(|name| is_empty(name))
        .map(error)
        .collect()
}

/// With a misspelt folder, its cases would get other settings than were meant.
fn unknown_folders(problem: &Problem, files: &[Arc<CaseFile>]) -> Vec<Error> {
    let for_validator = problem
        .validator_arguments
        .iter()
        .map(|(folder, _)| ("validatorArgs", folder));
    let for_comparison = problem
        .folder_comparisons
        .iter()
        .map(|own| ("compareByFolder", &own.folder));
    let mut warnings = Vec::new();
    for (key, folder) in for_validator.chain(for_comparison) {
        let has_cases = files
            .iter()
            .any(|file| is_under(&file.id, folder) || is_under(folder, &file.id));
        if !folder.is_empty() && !has_cases {
            let message = format!(
                "`{key}` names `{folder}`, which has no cases; correct the name, or remove it"
            );
            warnings.push(Error::at(
                Path::new(CASES).join(&problem.name).join(PROBLEM_FILE),
                message,
            ));
        }
    }
    warnings
}

fn no_answer(problem: &str, case: &Case) -> Error {
    let remedy = format!(
        "add it, or let `verdikt bless {}` fill it in",
        shell_word(problem)
    );
    match case.file.format {
        CaseFormat::Text { .. } => Error::at(
            &case.file.path,
            format!("this input has no .out or .ans file; {remedy}"),
        ),
        _ => case.error(format!("the case has no `expected`; {remedy}")),
    }
}

/// Keeps one mistake, repeated through a file, from burying everything else.
fn abridge(errors: Vec<Error>) -> Vec<Error> {
    let mut kept = Vec::new();
    let mut by_file = HashMap::<_, (usize, usize)>::new();
    for error in errors {
        let (total, last_kept) = by_file.entry(error.path.clone()).or_default();
        *total += 1;
        if *total <= MAX_ERRORS_A_FILE {
            *last_kept = kept.len();
            kept.push(error);
        }
    }
    for (total, last_kept) in by_file
        .into_values()
        .filter(|&(total, _)| total > MAX_ERRORS_A_FILE)
    {
        kept[last_kept].message +=
            &format!(" (and {} more in this file)", total - MAX_ERRORS_A_FILE);
    }
    kept
}
