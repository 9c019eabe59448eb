//! Reads solutions, and the programs in a problem's folder.

use std::path::{Path, PathBuf};

use super::directives::directives;
use super::{CASES, PROBLEM_FILE, Workspace};
use crate::error::{Diagnostics, Error, Result};
use crate::files::name_of;
use crate::language::Source;
use crate::model::{Adapter, CheckerStyle, Claim, Expected, Interactor};
use crate::problem::{Delivery, Problem};
use crate::words::quoted_list;

const ROLES: [&str; 4] = ["checker", "validator", "generator", "interactor"];
const ADAPTER: &str = "adapter";

#[derive(Clone)]
pub struct Solution {
    /// Its file name.
    pub id: String,
    pub source: Source,
    /// How it is meant to fail.
    pub expects: Option<Expected>,
    pub claim: Option<Claim>,
}

pub struct Helpers {
    pub checker: Option<Source>,
    pub validator: Option<Source>,
    pub generator: Option<Source>,
    pub interactor: Option<Source>,
}

impl Helpers {
    /// Not where an interactor has the last word.
    pub fn need_answers(&self) -> bool {
        self.interactor.is_none() || self.checker.is_some()
    }
}

impl Workspace {
    pub(super) fn can_judge(&self, problem: &Problem, path: &Path) -> bool {
        self.config
            .language_of(path)
            .is_some_and(|language| language.has_driver() || problem.interface.is_stream())
    }

    fn read_source(&self, problem: &Problem, path: &Path) -> Result<Source> {
        let Some(language) = self
            .config
            .language_of(path)
            .filter(|_| self.can_judge(problem, path))
        else {
            let message = format!(
                "this language is not supported; use {}",
                self.config.choices()
            );
            return Err(Error::at(path, message));
        };
        Ok(Source {
            path: path.to_owned(),
            language,
            text: self.read(path)?,
        })
    }

    pub(super) fn read_solution(
        &self,
        problem: &Problem,
        path: &Path,
        found: &mut Diagnostics,
    ) -> Option<Solution> {
        if !self.can_judge(problem, path) {
            let message = format!("not judged: a solution is {}", self.config.choices());
            found.warnings.push(Error::at(path, message));
            return None;
        }
        let source = found.keep(self.read_source(problem, path))?;
        let (expects, claim) = found.keep(directives(&source))?;
        if matches!(expects, Some(Expected::Score(_))) && problem.groups.is_empty() {
            let message = format!(
                "this expects a score, and the problem has none; add `groups` to {PROBLEM_FILE}"
            );
            found.errors.push(Error::at(path, message));
            return None;
        }
        Some(Solution {
            id: name_of(path).to_owned(),
            source,
            expects,
            claim,
        })
    }

    /// Nothing, too, if the file cannot be read.
    pub(super) fn expectation_in(&self, path: &Path) -> Option<Expected> {
        let (language, text) = self.config.language_of(path).zip(self.read(path).ok())?;
        directives(&Source {
            path: path.to_owned(),
            language,
            text,
        })
        .ok()?
        .0
    }

    /// Those among the programs in a problem's folder.
    fn read_adapters(&self, programs: &[PathBuf]) -> Result<Vec<Adapter>> {
        let (mut adapters, mut served) = (Vec::new(), Vec::new());
        for path in programs.iter().filter(|path| is_named(path, ADAPTER)) {
            let Some(language) = self.config.language_of(path).filter(|it| it.has_driver()) else {
                continue;
            };
            if served.contains(&language.facts().extensions) {
                return Err(Error::at(
                    path,
                    "a problem has one adapter for a language; remove the other",
                ));
            }
            served.push(language.facts().extensions);
            adapters.push(Adapter {
                path: path.clone(),
                text: self.read(path)?,
            });
        }
        Ok(adapters)
    }

    pub fn adapters_of(&self, problem: &str) -> Result<Vec<Adapter>> {
        self.read_adapters(&self.list_cases(problem, &mut Vec::new()).programs)
    }

    /// The problem is also told its interactor or its adapters.
    pub(super) fn read_helpers(
        &self,
        problem: &mut Problem,
        programs: &[PathBuf],
        found: &mut Diagnostics,
    ) -> Result<Helpers> {
        let mut roles =
            ROLES[..ROLES.len() - usize::from(!problem.interface.is_dialogue())].to_vec();
        if !problem.interface.is_stream() {
            roles.push(ADAPTER);
            problem.interface.adapters = self.read_adapters(programs)?.into();
        }
        // A misnamed checker would change verdicts without a word.
        for path in programs
            .iter()
            .filter(|path| self.config.language_of(path).is_some())
        {
            if !name_of(path).starts_with('_') && !roles.iter().any(|role| is_named(path, role)) {
                let remedy = match is_named(path, "interactor") {
                    true => format!("set \"io\": \"interactive\" in {PROBLEM_FILE}"),
                    false => format!("name it one of {}", quoted_list(&roles)),
                } + ", or start its name with `_`";
                found.warnings.push(Error::at(
                    path,
                    format!("this program is not used; {remedy}"),
                ));
            }
        }
        let read = |role: &str| {
            let mut named = programs
                .iter()
                .filter(|path| roles.contains(&role) && is_named(path, role));
            let first = named.next();
            if let Some(second) = named.next() {
                return Err(Error::at(
                    second,
                    format!("a problem has one {role}; remove the other"),
                ));
            }
            first
                .map(|path| self.read_source(problem, path))
                .transpose()
        };
        let [checker, validator, generator, interactor] = ROLES.map(read);
        let helpers = Helpers {
            checker: checker?,
            validator: validator?,
            generator: generator?,
            interactor: interactor?,
        };
        if problem.interface.is_dialogue() {
            problem.interface.delivery =
                Delivery::Dialogue(Some(interactor_of(problem, &helpers)?.into()));
            return Ok(helpers);
        }
        let has_arguments = !problem.checker.arguments.is_empty()
            || problem
                .folder_comparisons
                .iter()
                .any(|own| !own.checker_arguments.is_empty());
        let needs_checker = problem.checker.style.is_some() || has_arguments;
        if needs_checker && helpers.checker.is_none() {
            let message = "there is no checker for `checkerStyle` or `checkerArgs`; add one, or remove the key";
            return Err(Error::at(
                Path::new(CASES).join(&problem.name).join(PROBLEM_FILE),
                message,
            ));
        }
        Ok(helpers)
    }
}

/// Whether a file is called `checker`, `validator` or the like, with an extension.
pub fn is_helper_name(path: &Path) -> bool {
    ROLES.iter().any(|role| is_named(path, role))
}

fn is_named(path: &Path, role: &str) -> bool {
    path.extension().is_some()
        && path
            .file_stem()
            .is_some_and(|stem| stem.eq_ignore_ascii_case(role))
}

fn interactor_of(problem: &Problem, helpers: &Helpers) -> Result<Interactor> {
    let (Some(Source { path, text, .. }), Some(style)) =
        (helpers.interactor.clone(), problem.checker.style)
    else {
        let remedy =
            "add a program such as interactor.cpp or interactor.py, which plays the judge's part";
        let message = format!("this problem is interactive, and has no interactor; {remedy}");
        return Err(Error::at(Path::new(CASES).join(&problem.name), message));
    };
    if let (Some(checker), CheckerStyle::Kattis) = (&helpers.checker, style) {
        let message =
            "a Kattis interactor has the last word, and leaves nothing to check; remove this";
        return Err(Error::at(&checker.path, message));
    }
    Ok(Interactor {
        path,
        text,
        style,
        arguments: problem.checker.arguments.clone(),
        limits: problem.helper_limits(),
    })
}
