//! The list of all languages, and the search for a file's language by its extension.
//!
//! A workspace has the built-in languages, and any that its `verdikt.toml` adds.

use std::path::Path;

use super::Language;
use super::config::{Config, TemplateSetting};
use super::cpp::Cpp;
use super::java::Java;
use super::python::Python;
use super::rust::Rust;
use super::source::has_adapter_class;
use super::table;
use crate::model::Adapter;
use crate::problem::Interface;

/// The languages in which a solution can be a function or a class, as well as a whole program that
/// reads stdin. Each has a *driver*, which is verdikt's code that calls the function.
static LANGUAGES_WITH_DRIVERS: [&dyn Language; 4] = [&Rust, &Java, &Cpp, &Python];

/// Returns the built-in language of a file, or `None` if none has the file's extension.
pub fn find_built_in(path: &Path) -> Option<&'static dyn Language> {
    Config::default().language_of(path)
}

/// Lists the extensions of the built-in languages, to complete the sentence "a solution is ...".
pub fn describe_built_in_extensions() -> String {
    Config::default().describe_extensions()
}

impl Config {
    pub fn languages(&self) -> impl Iterator<Item = &'static dyn Language> {
        let from_table = table::BUILT_IN.iter().map(|entry| entry as &dyn Language);
        LANGUAGES_WITH_DRIVERS
            .into_iter()
            .chain(from_table)
            .chain(self.custom_languages.iter().copied())
    }

    /// Returns the language of a file, or `None` if no language has the file's extension.
    pub fn language_of(&self, path: &Path) -> Option<&'static dyn Language> {
        let extension = path.extension()?.to_ascii_lowercase();
        let extension = extension.to_str()?;
        self.languages()
            .find(|language| language.info().extensions.contains(&extension))
    }

    /// Returns the language that a section of `verdikt.toml`, such as `[cpp]`, configures. Kotlin uses
    /// `[java]` too, but Java comes first.
    pub fn language_of_section(&self, section: &str) -> Option<&'static dyn Language> {
        self.languages().find(|language| {
            let mut tools = language.info().tools.iter();
            tools.any(|tool| tool.section == section)
        })
    }

    /// Returns the template from which a new solution in this language starts.
    pub fn template_of(&self, language: &dyn Language) -> Option<&TemplateSetting> {
        self.templates.get(language.info().extensions[0])
    }

    /// Returns one of a problem's adapters that calls the solution. Returns `None` if verdikt calls
    /// the solution itself.
    pub fn calling_adapter<'a>(&self, interface: &'a Interface) -> Option<&'a Adapter> {
        interface.adapters.iter().find(|adapter| {
            let language = self.language_of(&adapter.path);
            language.is_some_and(|language| has_adapter_class(language, adapter))
        })
    }

    /// Returns whether a file is a source, or a file that a source can import, such as a header.
    pub fn is_code(&self, path: &Path) -> bool {
        if self.language_of(path).is_some() {
            return true;
        }
        self.languages()
            .flat_map(|language| language.info().import_extensions)
            .any(|extension| path.extension() == Some(extension.as_ref()))
    }

    /// Lists the extensions of all languages, to complete the sentence "a solution is ...".
    pub fn describe_extensions(&self) -> String {
        let mut with_driver = Vec::new();
        let mut without_driver = Vec::new();
        for language in self.languages() {
            let extension = format!(".{}", language.info().extensions[0]);
            if language.has_driver() {
                with_driver.push(extension);
            } else {
                without_driver.push(extension);
            }
        }
        format!(
            "a {} or (for stdin/stdout only) {} file",
            with_driver.join(", "),
            without_driver.join(", ")
        )
    }

    /// Returns the names of the `verdikt.toml` sections that configure a compiler or an
    /// interpreter.
    pub fn tool_sections(&self) -> Vec<&'static str> {
        let mut sections = Vec::new();
        for language in self.languages() {
            for tool in language.info().tools {
                if !sections.contains(&tool.section) {
                    sections.push(tool.section);
                }
            }
        }
        sections
    }
}
