//! A suite: one problem, with the cases, solutions and helper programs that are needed to judge it.
//!
//! A trial is one solution run on one case. A stub is a solution file that has no code yet.

use std::borrow::Cow;
use std::path::PathBuf;

use super::case_file::Case;
use super::helpers::Helpers;
use super::solution::Solution;
use super::trial_names::trial_name;
use super::{Workspace, cases_folder, solutions_folder};
use crate::error::{Error, Result};
use crate::files::file_name_of;
use crate::model::FileRole;
use crate::problem::{CaseData, Problem};
use crate::words::suggest;

/// One problem, with its selected cases and solutions.
pub struct Suite {
    pub workspace: Workspace,
    pub problem: Problem,
    pub helpers: Helpers,
    /// The cases that solutions can be judged on.
    pub cases: Vec<Case>,
    /// The cases that still need an expected answer, which `verdikt bless` can fill in.
    pub unanswered: Vec<Case>,
    /// True if no filter and no error has kept a case out of `cases`. A score can be computed only then.
    pub has_every_case: bool,
    /// The solutions to judge.
    pub entries: Vec<SolutionEntry>,
    /// The solution files that have no code yet. They are not judged.
    pub stubs: Vec<Solution>,
}

/// A solution, and the cases that it is to be judged on.
pub struct SolutionEntry {
    pub solution: Solution,
    /// Indices into [`Suite::cases`].
    pub case_indices: Vec<usize>,
}

impl Suite {
    /// Returns the problem's folder under `cases/`.
    pub fn folder(&self) -> PathBuf {
        cases_folder(&self.problem.name)
    }

    /// Returns true if nothing says which inputs are valid: no constraint, no validator and no generator.
    pub fn allows_any_input(&self) -> bool {
        let constraints = &self.problem.interface.constraints;
        // `lines` holds only the list `constraints` of `problem.json`. A JSON Schema keyword on a
        // parameter, such as `minimum`, is a constraint too.
        let has_keywords = constraints.rules.iter().any(|rule| rule.source.is_keyword);
        constraints.lines.is_empty() && !has_keywords && !self.has_validator_or_generator()
    }

    /// Returns false for a stdin/stdout problem that has neither a `format` nor a generator.
    pub fn can_generate_inputs(&self) -> bool {
        self.helpers.generator.is_some() || !self.problem.interface.has_unstructured_input()
    }

    pub fn has_validator_or_generator(&self) -> bool {
        self.helpers.validator.is_some() || self.helpers.generator.is_some()
    }

    /// Returns true if an input can have several right answers, and there is no program to recognise them.
    pub fn lacks_checker(&self) -> bool {
        self.problem.has_several_answers
            && self.helpers.checker.is_none()
            && self.helpers.need_answers()
    }

    /// Returns a warning if the problem's interactor may be unable to judge generated inputs.
    ///
    /// If a stored case has an answer, the interactor may rely on it. A generated input has no answer.
    pub fn warning_about_new_inputs(&self) -> Option<Error> {
        let interactor = self.helpers.interactor.as_ref()?;
        let case = self
            .cases
            .iter()
            .find(|case| self.has_non_blank_answer(case))?;
        let message = format!(
            "the case `{}` has an answer, but a generated input gets an empty answer file; \
             if this interactor reads the answer file, it cannot judge generated inputs",
            case.id
        );
        Some(Error::at(&interactor.path, message))
    }

    fn has_non_blank_answer(&self, case: &Case) -> bool {
        let Ok(data) = self.load(case) else {
            return false;
        };
        data.expected
            .as_ref()
            .is_some_and(|answer| !answer.as_bytes().trim_ascii().is_empty())
    }

    /// Returns the step that gives the problem a file with this role, for the end of a message. That is
    /// "fill in FILE" if the problem has such a stub, and otherwise "add a ROLE with `verdikt scaffold ...`".
    pub fn how_to_add(&self, role: FileRole) -> String {
        let has_role = |stub: &&Solution| match role {
            FileRole::Solution => !stub.is_reference,
            FileRole::Reference => stub.is_reference,
            _ => false,
        };
        match self.stubs.iter().find(has_role) {
            Some(stub) => format!("fill in {}", stub.source.path.display()),
            None => self.helpers.how_to_add(role, &self.problem.name),
        }
    }

    /// Returns the step to take if the generated inputs stay too small, for the end of a message.
    pub fn how_to_generate_largest_inputs(&self) -> String {
        if self.helpers.generator.is_some() {
            "make the generator give the largest inputs when its size is 100".to_owned()
        } else {
            self.how_to_add(FileRole::Generator)
        }
    }

    /// Returns an error that points at the problem's folder under `solutions/`.
    pub fn solutions_error(&self, message: impl Into<String>) -> Error {
        Error::at(solutions_folder(&self.problem.name), message)
    }

    /// Fails if the problem has a stub and no real solution.
    pub fn check_not_only_stubs(&self) -> Result<()> {
        if self.entries.is_empty()
            && let Some(stub) = self.stubs.first()
        {
            let message = "there is no solution to run, because this file is a stub with no code yet; fill it in";
            return Err(Error::at(&stub.source.path, message));
        }
        Ok(())
    }

    /// Returns a case's input and expected answer. They are read from the disk if they are not in memory.
    pub fn load<'c>(&self, case: &'c Case) -> Result<Cow<'c, CaseData>> {
        if let Some(data) = &case.data {
            return Ok(Cow::Borrowed(data));
        }
        let data = case
            .file
            .load(&self.workspace, &self.problem.interface, &case.id)?;
        Ok(Cow::Owned(data))
    }

    pub fn load_all<'c>(&self, cases: &[&'c Case]) -> Result<Vec<Cow<'c, CaseData>>> {
        cases.iter().map(|case| self.load(case)).collect()
    }

    /// Splits cases into batches that can be loaded at once without using much more memory. A batch is either
    /// a sequence of cases that are already in memory, or a single case that is on disk.
    pub fn batches<'s, 'c>(cases: &'s [&'c Case]) -> impl Iterator<Item = &'s [&'c Case]> {
        cases.chunk_by(|left, right| left.is_in_memory() && right.is_in_memory())
    }

    /// Returns the unanswered cases, and then the others.
    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.unanswered.iter().chain(&self.cases)
    }

    /// Returns the names of a solution's trials. A solution that is meant to fail has one trial for all the cases
    /// together, and any other solution has one trial for each case.
    pub fn trial_names(&self, entry: &SolutionEntry) -> Vec<String> {
        let name_with =
            |last_part: &str| trial_name(&self.problem.name, &entry.solution.id, last_part);
        match &entry.solution.expects {
            Some(expected) => vec![name_with(&expected.id())],
            None => entry
                .case_indices
                .iter()
                .map(|&index| name_with(&self.cases[index].id))
                .collect(),
        }
    }

    /// Returns the solutions to judge, which do not include stubs.
    pub fn solutions(&self) -> impl Iterator<Item = &Solution> {
        self.entries.iter().map(|entry| &entry.solution)
    }

    /// Returns the solutions that have the comment `// verdikt: reference`.
    pub fn references(&self) -> impl Iterator<Item = &Solution> {
        self.solutions().filter(|solution| solution.is_reference)
    }

    /// Finds the solution that a command's argument refers to. The argument is a file name or a path. It may leave out
    /// the extension if only one solution then matches.
    pub fn find_solution(&self, argument: &str) -> Result<&Solution> {
        let name = file_name_of(argument.as_ref());
        if let Some(solution) = self.solutions().find(|solution| solution.id == name) {
            return Ok(solution);
        }
        let matches_stem =
            |solution: &Solution| solution.source.path.file_stem() == Some(name.as_ref());
        let stem_matches: Vec<_> = self
            .solutions()
            .filter(|solution| matches_stem(solution))
            .collect();
        if let [only_match] = stem_matches[..] {
            return Ok(only_match);
        }
        if stem_matches.is_empty()
            && let Some(stub) = self
                .stubs
                .iter()
                .find(|stub| stub.id == name || matches_stem(stub))
        {
            let message =
                "this file is a stub with no code yet; fill it in, or name another solution";
            return Err(Error::at(&stub.source.path, message));
        }
        let remedy = suggest(name, self.solutions().map(|solution| &*solution.id));
        Err(self.solutions_error(format!("there is no solution `{name}`; {remedy}")))
    }

    /// Finds a solution whose answers are to be stored as correct. It is an error if the solution has a comment
    /// such as `// verdikt: expect WA`.
    pub fn find_trusted_solution(&self, argument: &str) -> Result<&Solution> {
        let solution = self.find_solution(argument)?;
        let Some(expected) = &solution.expects else {
            return Ok(solution);
        };
        let message = format!(
            "this solution is meant to get {expected}, so its answers cannot be trusted; name another solution"
        );
        Err(Error::at(&solution.source.path, message))
    }
}
