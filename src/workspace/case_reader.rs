//! Reads many case files in parallel, and limits how much memory their cases keep.
//!
//! Every JSON case is parsed and checked here. Once the cases in memory exceed a budget, the values of further
//! cases are dropped, and `Suite::load` reads them again when they are needed.

use std::collections::HashSet;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::case_file::{Case, CaseFile, CaseIdPredicate};
use super::path_target::PathTarget;
use super::selection::IdCondition;
use super::{Workspace, cases_folder};
use crate::error::{Error, Result};
use crate::model::Value;
use crate::parallel;
use crate::problem::{Interface, Problem};
use crate::words::{Progress, shorten, suggest};

/// Once cases take this much memory, further cases are checked and then left on disk.
const MAX_BYTES_IN_MEMORY: usize = 16 << 20;
/// Loading one case reads its whole file again. So if a file has more cases than this, they always stay
/// in memory.
const MAX_CASES_IN_RELOADED_FILE: usize = 8;
/// A message quotes at most this many characters of what the user typed.
const MAX_QUOTED_CHARS: usize = 60;

/// Reads case files. All the problems that one reader reads share one memory budget.
pub(super) struct CaseReader<'a> {
    workspace: &'a Workspace,
    threads: usize,
    progress: Progress<'a>,
    /// The total size of the cases read so far. Cases that must stay in memory are not counted.
    bytes_read: AtomicUsize,
}

impl<'a> CaseReader<'a> {
    pub fn new(workspace: &'a Workspace, threads: usize, progress: Progress<'a>) -> Self {
        Self {
            workspace,
            threads,
            progress,
            bytes_read: AtomicUsize::new(0),
        }
    }

    /// Returns the wanted cases of the files, in order. Invalid cases are left out, and added to `errors`.
    pub fn read(
        &self,
        interface: &Interface,
        files: &[Arc<CaseFile>],
        is_wanted: CaseIdPredicate,
        errors: &mut Vec<Error>,
    ) -> Vec<Case> {
        let files_started = AtomicUsize::new(0);
        let results_by_file = parallel::map(files, self.threads, |file| {
            let number = files_started.fetch_add(1, Ordering::Relaxed) + 1;
            let path = file.path.display();
            (self.progress)(format_args!(
                "checking {path}, file {number} of {}",
                files.len()
            ));
            self.read_file(interface, file, is_wanted)
        });
        let mut cases = Vec::with_capacity(results_by_file.iter().map(Vec::len).sum());
        for result in results_by_file.into_iter().flatten() {
            match result {
                Ok(case) => cases.push(case),
                Err(error) => errors.push(error),
            }
        }
        remove_repeated_ids(&mut cases, errors);
        cases
    }

    fn read_file(
        &self,
        interface: &Interface,
        file: &Arc<CaseFile>,
        is_wanted: CaseIdPredicate,
    ) -> Vec<Result<Case>> {
        let mut results = match file.read_cases(self.workspace, interface, is_wanted, self.threads)
        {
            Ok(results) => results,
            Err(error) => return vec![Err(error)],
        };
        if results.len() <= MAX_CASES_IN_RELOADED_FILE {
            for case in results.iter_mut().flatten() {
                self.unload_if_over_budget(case);
            }
        }
        results
    }

    fn unload_if_over_budget(&self, case: &mut Case) {
        // `Case::has_answer` relies on this: a JSON case with no answer always stays in memory.
        if !case.has_answer() {
            return;
        }
        let Some(data) = &case.data else {
            return;
        };
        let bytes = data
            .input
            .iter()
            .chain(&data.expected)
            .map(Value::memory_bytes)
            .sum();
        let earlier_bytes = self.bytes_read.fetch_add(bytes, Ordering::Relaxed);
        if earlier_bytes > MAX_BYTES_IN_MEMORY {
            case.data = None;
        }
    }

    /// Reads the one case that a command's argument refers to. The argument is the case's id, or else the id or the
    /// path of a file or folder that holds exactly one case.
    pub fn read_named_case(
        &self,
        problem: &Problem,
        files: &[Arc<CaseFile>],
        argument: &str,
    ) -> Result<Case> {
        let interface = &problem.interface;
        let mut errors = Vec::new();
        let mut cases =
            self.read_matching(interface, files, IdCondition::Equals(argument), &mut errors);
        // No case has exactly this id, so the argument is tried as a file or a folder of cases.
        if cases.is_empty() {
            let id = match self.workspace.target_of(argument.as_ref()) {
                Some(PathTarget::Cases { problem: name, id }) if name == problem.name => id,
                _ => argument.to_owned(),
            };
            cases = self.read_matching(interface, files, IdCondition::Under(&id), &mut errors);
        }
        if cases.len() == 1 {
            return Ok(cases.remove(0));
        }
        if let Some(first_error) = errors.into_iter().next() {
            return Err(first_error);
        }

        let quoted = shorten(argument, MAX_QUOTED_CHARS);
        let message = if let [first, .., last] = &cases[..] {
            format!(
                "`{quoted}` holds {} cases; name one of them (the first is `{}` and the last is `{}`)",
                cases.len(),
                first.id,
                last.id
            )
        } else {
            let all_cases = self.read(interface, files, &|_| true, &mut Vec::new());
            let remedy = suggest(argument, all_cases.iter().map(|case| &*case.id));
            format!("there is no case `{quoted}`; {remedy}")
        };
        Err(Error::at(cases_folder(&problem.name), message))
    }

    /// Reads the cases whose ids meet a condition. Files that cannot hold such a case are not opened.
    fn read_matching(
        &self,
        interface: &Interface,
        files: &[Arc<CaseFile>],
        condition: IdCondition,
        errors: &mut Vec<Error>,
    ) -> Vec<Case> {
        let candidates: Vec<_> = files
            .iter()
            // `|| None` offers no text to search, so only the file's id decides.
            .filter(|file| condition.may_match_in_file(&file.id, || None))
            .cloned()
            .collect();
        self.read(interface, &candidates, &|id| condition.matches(id), errors)
    }
}

/// Removes each case that has the same id as an earlier case, and reports it.
fn remove_repeated_ids(cases: &mut Vec<Case>, errors: &mut Vec<Error>) {
    let mut seen_ids = HashSet::with_capacity(cases.len());
    let mut repeated_indices = HashSet::new();
    for (index, case) in cases.iter().enumerate() {
        if !seen_ids.insert(&case.id) {
            let message = format!(
                "another case is called `{}` too; rename one of them",
                case.id
            );
            errors.push(case.error(message));
            repeated_indices.insert(index);
        }
    }
    if repeated_indices.is_empty() {
        return;
    }
    for (index, case) in std::mem::take(cases).into_iter().enumerate() {
        if !repeated_indices.contains(&index) {
            cases.push(case);
        }
    }
}
