//! Reads the helper programs in `cases/<problem>/`. A program's file name gives its role:
//!
//! | File | Role |
//! |---|---|
//! | `checker.*` | Judges an answer, where several answers are right |
//! | `validator.*` | Checks that an input is valid |
//! | `generator.*` | Makes random inputs |
//! | `interactor.*` | Plays the judge's side in an interactive problem |
//! | `adapter.*` | Turns a case into a call of the solution. Each language has its own adapter |
//!
//! A checker, a validator or a generator that is still a stub, with no code of its own, counts as absent.

use std::path::PathBuf;

use super::listing::has_role;
use super::{PROBLEM_FILE, Workspace, cases_folder, stub};
use crate::error::{Diagnostics, Error, Result};
use crate::files::file_name_of;
use crate::language::Source;
use crate::model::{Adapter, CheckerStyle, FileRole, Interactor};
use crate::problem::{Delivery, Interface, Problem};
use crate::words::quoted_list;

/// The helper programs of a problem. Adapters are not here, but in the problem's `Interface`.
pub struct Helpers {
    pub checker: Option<Source>,
    pub validator: Option<Source>,
    pub generator: Option<Source>,
    pub interactor: Option<Source>,
    /// The helpers that have no code yet, with their roles. They are not among the fields above.
    pub stubs: Vec<(FileRole, PathBuf)>,
}

impl Helpers {
    /// Returns whether cases need expected answers. They need none if an interactor alone decides the verdict.
    pub fn need_answers(&self) -> bool {
        self.interactor.is_none() || self.checker.is_some()
    }

    /// Returns the step that gives a problem a helper, for the end of a message: either to fill in the
    /// helper's stub, or to run the command that writes one.
    pub fn how_to_add(&self, role: FileRole, problem: &str) -> String {
        match self.stubs.iter().find(|(stub_role, _)| *stub_role == role) {
            Some((_, path)) => format!("fill in {}", path.display()),
            None => format!("add a {role} with {}", role.scaffold_command(problem)),
        }
    }
}

impl Workspace {
    /// Reads the helpers among `programs`, and stores the adapters or the interactor in the problem's interface.
    pub(super) fn read_helpers(
        &self,
        problem: &mut Problem,
        programs: &[PathBuf],
        diagnostics: &mut Diagnostics,
    ) -> Result<Helpers> {
        let mut roles = vec!["checker", "validator", "generator"];
        if problem.interface.is_interactive() {
            roles.push("interactor");
        }
        if !problem.interface.is_whole_program() {
            roles.push("adapter");
            problem.interface.adapters = self.read_adapters(programs)?.into();
        }
        self.warn_about_unused_programs(programs, &roles, diagnostics);

        let mut stubs = Vec::new();
        let mut read = |role| self.read_filled_in_helper(problem, programs, role, &mut stubs);
        let mut helpers = Helpers {
            checker: read(FileRole::Checker)?,
            validator: read(FileRole::Validator)?,
            generator: read(FileRole::Generator)?,
            interactor: None,
            stubs,
        };
        for (role, path) in &helpers.stubs {
            let message = format!("not used: this {role} is a stub with no code yet; fill it in");
            diagnostics.warnings.push(Error::at(path, message));
        }
        if problem.interface.is_interactive() {
            let interactors = self.read_programs(problem, programs, "interactor")?;
            helpers.interactor = at_most_one(interactors, "interactor")?;
            let interactor = configure_interactor(problem, &helpers)?;
            problem.interface.delivery = Delivery::Dialogue(Some(interactor.into()));
        } else if helpers.checker.is_none() && has_checker_settings(problem) {
            let message = format!(
                "`checkerStyle` or `checkerArgs` is set, but there is no checker; {}, or remove the key",
                helpers.how_to_add(FileRole::Checker, &problem.name)
            );
            return Err(Error::at(
                cases_folder(&problem.name).join(PROBLEM_FILE),
                message,
            ));
        }
        Ok(helpers)
    }

    /// Reads the helper that has a role, or returns `None` if there is none. A stub is added to `stubs` instead.
    fn read_filled_in_helper(
        &self,
        problem: &Problem,
        programs: &[PathBuf],
        role: FileRole,
        stubs: &mut Vec<(FileRole, PathBuf)>,
    ) -> Result<Option<Source>> {
        let mut filled_in = Vec::new();
        for source in self.read_programs(problem, programs, role.name())? {
            let interface = match problem.interface.helper_function(role) {
                Some(function) if !problem.interface.is_whole_program() => {
                    Interface::for_function(function)
                }
                _ => Interface::for_whole_program(),
            };
            if stub::is_waiting_for_code(&source, &interface) {
                stubs.push((role, source.path));
            } else {
                filled_in.push(source);
            }
        }
        at_most_one(filled_in, role.name())
    }

    /// Reads every program that is named for a role.
    fn read_programs(
        &self,
        problem: &Problem,
        programs: &[PathBuf],
        role: &str,
    ) -> Result<Vec<Source>> {
        programs
            .iter()
            .filter(|path| has_role(path, role))
            .map(|path| self.read_source(problem, path))
            .collect()
    }

    /// Warns about each program that has none of the `roles`. Otherwise, a checker with a misspelt name would
    /// change the verdicts without anyone noticing.
    fn warn_about_unused_programs(
        &self,
        programs: &[PathBuf],
        roles: &[&str],
        diagnostics: &mut Diagnostics,
    ) {
        for path in programs {
            let is_known_language = self.config.language_of(path).is_some();
            let is_ignored_on_purpose = file_name_of(path).starts_with('_');
            let is_used = roles.iter().any(|role| has_role(path, role));
            if !is_known_language || is_ignored_on_purpose || is_used {
                continue;
            }
            let remedy = if has_role(path, "interactor") {
                format!("set \"io\": \"interactive\" in {PROBLEM_FILE}")
            } else {
                format!("name it one of {}", quoted_list(roles))
            };
            let message = format!(
                "this program is not used; {remedy}, or start its name with `_` to hide this warning"
            );
            diagnostics.warnings.push(Error::at(path, message));
        }
    }

    /// Reads a problem's adapters, without reading the rest of the problem.
    pub fn adapters_of(&self, problem: &str) -> Result<Vec<Adapter>> {
        let listing = self.list_cases(problem, &mut Vec::new());
        self.read_adapters(&listing.programs)
    }

    fn read_adapters(&self, programs: &[PathBuf]) -> Result<Vec<Adapter>> {
        let mut adapters = Vec::new();
        // A language is identified here by its list of extensions.
        let mut seen_languages = Vec::new();
        for path in programs {
            let Some(language) = self.config.language_of(path) else {
                continue;
            };
            // An adapter needs a language with a driver, which is the code that calls a solution's
            // function.
            if !has_role(path, "adapter") || !language.has_driver() {
                continue;
            }
            let extensions = language.info().extensions;
            if seen_languages.contains(&extensions) {
                let message =
                    "a problem can have only one adapter for each language; remove one of the two";
                return Err(Error::at(path, message));
            }
            seen_languages.push(extensions);
            adapters.push(Adapter {
                path: path.clone(),
                text: self.read(path)?,
            });
        }
        Ok(adapters)
    }
}

/// Returns the only program with a role, or `None` if there is none. Two programs are an error.
fn at_most_one(mut sources: Vec<Source>, role: &str) -> Result<Option<Source>> {
    if let [first, second, ..] = &sources[..] {
        let message = format!(
            "a problem can have only one {role}; remove this file or {}",
            file_name_of(&first.path)
        );
        return Err(Error::at(&second.path, message));
    }
    Ok(sources.pop())
}

/// Returns whether `problem.json` has a setting that only a checker can use.
fn has_checker_settings(problem: &Problem) -> bool {
    let has_folder_arguments = problem
        .folder_comparisons
        .iter()
        .any(|comparison| !comparison.checker_arguments.is_empty());
    problem.checker.style.is_some() || !problem.checker.arguments.is_empty() || has_folder_arguments
}

/// Combines an interactive problem's interactor with its settings from `problem.json`.
fn configure_interactor(problem: &Problem, helpers: &Helpers) -> Result<Interactor> {
    // `style` is always set here, because parsing an interactive `problem.json` fails without `checkerStyle`.
    // So only the interactor can be missing.
    let (Some(source), Some(style)) = (&helpers.interactor, problem.checker.style) else {
        let message = "this problem is interactive, but has no interactor; \
            add a program such as interactor.cpp or interactor.py, which plays the judge's part";
        return Err(Error::at(cases_folder(&problem.name), message));
    };
    if let Some(checker) = &helpers.checker
        && matches!(style, CheckerStyle::Kattis)
    {
        let message = "a Kattis interactor decides the verdict itself, so a checker is not used; remove this file";
        return Err(Error::at(&checker.path, message));
    }
    Ok(Interactor {
        path: source.path.clone(),
        text: source.text.clone(),
        style,
        arguments: problem.checker.arguments.clone(),
        limits: problem.helper_limits(),
    })
}
