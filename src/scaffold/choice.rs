//! Chooses the language of the file that `verdikt scaffold` writes.
//!
//! Without `--language`, the first of these rules that gives a language is used. Only a language in
//! which verdikt can start this kind of file counts.
//!
//! 1. A reference, a checker or a validator of a problem with a `format` is in a language whose
//!    skeleton reads that format, if such a language is installed. These files are never submitted and
//!    need not be fast, so the code that is already written is worth more than the user's habit.
//! 2. The language that most of the problem's solutions are in.
//! 3. The language that most of the workspace's solutions are in.
//! 4. Python.

use std::path::{Path, PathBuf};

use super::request::ScaffoldRequest;
use crate::error::{Diagnostics, Error, Result};
use crate::files::has_extension;
use crate::language::Language;
use crate::model::FileRole;
use crate::words::{quoted_list, shorten};

/// The extension of the language for a workspace that has no solutions yet.
const FALLBACK_EXTENSION: &str = "py";
/// A message quotes at most this many characters of the value of `--language`.
const MAX_QUOTED_CHARS: usize = 40;

/// The language of a new file.
pub struct LanguageChoice {
    pub language: &'static dyn Language,
    /// One of the language's extensions, without a dot.
    pub extension: String,
    pub reason: ChoiceReason,
}

/// Why a language was chosen.
#[derive(Clone, Copy)]
pub enum ChoiceReason {
    Named,
    ReadsFormat,
    MostUsedInProblem,
    MostUsedInWorkspace,
    Fallback,
}

impl LanguageChoice {
    /// Returns the language that `--language` names by an extension, such as `py` or `.py`.
    pub fn named(request: &ScaffoldRequest, argument: &str) -> Result<Self> {
        let extension = argument.trim_start_matches('.').to_ascii_lowercase();
        let mut languages = request.workspace.config().languages();
        let found = languages.find(|language| language.info().extensions.contains(&&*extension));
        let what_is_wrong = match found {
            Some(language) if is_supported(request, language) => {
                return Ok(Self {
                    language,
                    extension,
                    reason: ChoiceReason::Named,
                });
            }
            Some(_) => format!("a .{extension} file can be used only for a stdin/stdout problem"),
            None => format!(
                "no language has the extension `{}`",
                shorten(argument, MAX_QUOTED_CHARS)
            ),
        };
        let extensions = usable_languages(request).into_iter().map(usual_extension);
        Err(Error::new(format!(
            "{what_is_wrong}; give --language one of {}",
            quoted_list(extensions)
        )))
    }

    /// Chooses a language by the rules at the top of this file.
    pub fn default_for(request: &ScaffoldRequest) -> Self {
        let workspace = request.workspace;
        let usable = usable_languages(request);
        if request.role != FileRole::Solution {
            let builder = workspace.builder(false);
            for &language in &usable {
                if request.is_format_read_in(language) && builder.reason_to_skip(language).is_none()
                {
                    return Self::new(language, ChoiceReason::ReadsFormat);
                }
            }
        }

        let solutions_of =
            |problem: &str| workspace.list_solutions(problem, &mut Diagnostics::default());
        if let Some(language) = most_used(&usable, &solutions_of(&request.problem.name)) {
            return Self::new(language, ChoiceReason::MostUsedInProblem);
        }
        let problems = workspace.problem_names(&mut Vec::new());
        let all_solutions: Vec<PathBuf> = problems
            .iter()
            .flat_map(|name| solutions_of(name))
            .collect();
        if let Some(language) = most_used(&usable, &all_solutions) {
            return Self::new(language, ChoiceReason::MostUsedInWorkspace);
        }
        let example_file = Path::new("solution").with_extension(FALLBACK_EXTENSION);
        let language = workspace.config().language_of(&example_file);
        Self::new(
            language.expect("Python is built in"),
            ChoiceReason::Fallback,
        )
    }

    fn new(language: &'static dyn Language, reason: ChoiceReason) -> Self {
        Self {
            language,
            extension: usual_extension(language).to_owned(),
            reason,
        }
    }
}

fn usual_extension(language: &dyn Language) -> &'static str {
    language.info().extensions[0]
}

/// Returns whether the problem can have files in this language at all. A function or a class needs a
/// language with a *driver*, which is the code that calls it.
fn is_supported(request: &ScaffoldRequest, language: &dyn Language) -> bool {
    language.has_driver() || request.problem.interface.is_whole_program()
}

/// Returns the languages in which verdikt can start the requested file.
fn usable_languages(request: &ScaffoldRequest) -> Vec<&'static dyn Language> {
    let config = request.workspace.config();
    let has_code = |language: &dyn Language| {
        let has_template = request.role.is_solution() && config.template_of(language).is_some();
        has_template || language.skeletons().is_some()
    };
    config
        .languages()
        .filter(|&language| is_supported(request, language) && has_code(language))
        .collect()
}

/// Returns the language that has the most of these files, or `None` if no language has any. Of two
/// languages with equally many files, the earlier one wins.
fn most_used(
    languages: &[&'static dyn Language],
    files: &[PathBuf],
) -> Option<&'static dyn Language> {
    let mut best = None;
    let mut best_count = 0;
    for &language in languages {
        let extensions = language.info().extensions;
        let count = files
            .iter()
            .filter(|file| has_extension(file, extensions))
            .count();
        if count > best_count {
            best = Some(language);
            best_count = count;
        }
    }
    best
}
