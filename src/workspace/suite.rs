//! A problem with everything needed to judge it.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use super::{CASES, Case, Helpers, SOLUTIONS, Solution, Workspace};
use crate::error::{Error, Result};
use crate::files::name_of;
use crate::problem::CaseData;
use crate::problem::Problem;
use crate::words::suggest;

pub struct Suite {
    pub workspace: Workspace,
    pub problem: Problem,
    pub helpers: Helpers,
    /// Those that meet the constraints and have an expected answer.
    pub cases: Vec<Case>,
    /// Those that meet the constraints and await `bless`.
    pub unanswered: Vec<Case>,
    /// No filter or error has kept a case out, so a score can be told.
    pub has_every_case: bool,
    pub entries: Vec<Entry>,
    /// Those that are left out until they are filled in.
    pub stubs: Vec<Solution>,
}

/// A solution, and the cases that it is to be judged on.
pub struct Entry {
    pub solution: Solution,
    /// Indices into the suite's cases.
    pub cases: Vec<usize>,
}

pub fn trial_name(problem: &str, solution: &str, case: &str) -> String {
    [problem, solution, case].join("::")
}

impl Suite {
    /// Its folder under `cases/`.
    pub fn folder(&self) -> PathBuf {
        Path::new(CASES).join(&self.problem.name)
    }

    /// Whether nothing at all says which inputs are valid.
    pub fn allows_any_input(&self) -> bool {
        let constraints = &self.problem.interface.constraints;
        let has_keywords = constraints.rules.iter().any(|rule| rule.source.is_keyword);
        constraints.lines.is_empty() && !has_keywords && !self.has_code_for_inputs()
    }

    /// Whether several answers are right, with nothing to tell which.
    pub fn lacks_checker(&self) -> bool {
        self.problem.has_several_answers
            && self.helpers.checker.is_none()
            && self.helpers.need_answers()
    }

    /// An interactor may rely on the answers that stored cases have.
    pub fn doubt_about_new_inputs(&self) -> Option<Error> {
        let has_answer = |case: &&Case| {
            self.load(case).is_ok_and(|data| {
                data.expected
                    .iter()
                    .any(|it| !it.as_bytes().trim_ascii().is_empty())
            })
        };
        let interactor = self.helpers.interactor.as_ref()?;
        let case = self.cases.iter().find(has_answer)?;
        let doubt =
            "if this reads it, then it cannot judge a new input, whose answer file is empty";
        Some(Error::at(
            &interactor.path,
            format!("`{}` has an answer; {doubt}", case.id),
        ))
    }

    pub fn has_code_for_inputs(&self) -> bool {
        self.helpers.validator.is_some() || self.helpers.generator.is_some()
    }

    pub fn solutions_error(&self, message: impl Into<String>) -> Error {
        Error::at(Path::new(SOLUTIONS).join(&self.problem.name), message)
    }

    /// For a command that needs a solution to run.
    pub fn refuse_only_stubs(&self) -> Result<()> {
        match (&self.entries[..], &self.stubs[..]) {
            ([], [stub, ..]) => Err(Error::at(
                &stub.source.path,
                "there is nothing to run but a stub; fill it in",
            )),
            _ => Ok(()),
        }
    }

    pub fn load<'c>(&self, case: &'c Case) -> Result<Cow<'c, CaseData>> {
        match &case.data {
            Some(data) => Ok(Cow::Borrowed(data)),
            None => case
                .file
                .load(&self.workspace, &self.problem.interface, &case.id)
                .map(Cow::Owned),
        }
    }

    pub fn load_all<'c>(&self, cases: &[&'c Case]) -> Result<Vec<Cow<'c, CaseData>>> {
        cases.iter().map(|case| self.load(case)).collect()
    }

    /// Stretches of the cases that can be loaded together: any number that are in memory, or one that is not.
    pub fn pages<'s, 'c>(cases: &'s [&'c Case]) -> impl Iterator<Item = &'s [&'c Case]> {
        cases.chunk_by(|one, next| one.is_in_memory() && next.is_in_memory())
    }

    pub fn all_cases(&self) -> impl Iterator<Item = &Case> {
        self.unanswered.iter().chain(&self.cases)
    }

    /// The names of an entry's trials, which are known before anything runs.
    pub fn trial_names(&self, entry: &Entry) -> Vec<String> {
        let name = |case: &str| trial_name(&self.problem.name, &entry.solution.id, case);
        match &entry.solution.expects {
            Some(expected) => vec![name(&expected.id())],
            None => entry
                .cases
                .iter()
                .map(|&index| name(&self.cases[index].id))
                .collect(),
        }
    }

    pub fn solutions(&self) -> impl Iterator<Item = &Solution> {
        self.entries.iter().map(|entry| &entry.solution)
    }

    /// The solution that an argument names: by its file, its path, or its stem if that is unique.
    pub fn solution_named(&self, argument: &str) -> Result<&Solution> {
        let name = name_of(argument.as_ref());
        let has_stem =
            |solution: &&Solution| solution.source.path.file_stem() == Some(name.as_ref());
        let by_stem: Vec<_> = self.solutions().filter(has_stem).collect();
        let stub = self
            .stubs
            .iter()
            .find(|stub| stub.id == name || has_stem(stub));
        match (
            self.solutions().find(|solution| solution.id == name),
            &by_stem[..],
            stub,
        ) {
            (Some(solution), ..) | (None, &[solution], _) => Ok(solution),
            (None, [], Some(stub)) => Err(Error::at(
                &stub.source.path,
                "this is a stub; fill it in, or name another",
            )),
            _ => {
                let remedy = suggest(name, self.solutions().map(|solution| &*solution.id));
                Err(self.solutions_error(format!("there is no solution `{name}`; {remedy}")))
            }
        }
    }

    /// As [`Self::solution_named`], for one whose answers are to be stored.
    pub fn trusted_solution(&self, argument: &str) -> Result<&Solution> {
        let solution = self.solution_named(argument)?;
        let Some(expected) = &solution.expects else {
            return Ok(solution);
        };
        let message =
            format!("this solution is meant to get {expected}, so its answers are not to be kept");
        Err(Error::at(&solution.source.path, message + "; name another"))
    }
}
