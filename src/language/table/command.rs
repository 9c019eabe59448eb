//! A language's `build` or `run` command, after the program that it starts has been found.

use std::ffi::OsString;
use std::path::Path;
use std::sync::Arc;

use crate::language::template::{self, CommandTemplate};
use crate::language::toolchain::Tool;

/// The name and the value of each placeholder in a command, such as `source` for `{source}`.
pub type PlaceholderValues = Vec<(&'static str, OsString)>;

pub struct ResolvedCommand {
    pub template: CommandTemplate,
    /// The program that the command starts. This is `None` if the command starts the result of the
    /// build, as the command `{exe}` does.
    pub tool: Option<Arc<Tool>>,
}

impl ResolvedCommand {
    /// Returns the program and its arguments, with the placeholders filled in.
    /// The word `{flags}` is replaced by the user's flags for the tool.
    pub fn words(&self, values: &PlaceholderValues) -> Vec<OsString> {
        let mut words = match &self.tool {
            Some(tool) => tool.words.iter().map(OsString::from).collect(),
            None => vec![template::fill(&self.template.program, values)],
        };
        for argument in &self.template.arguments {
            if argument == "{flags}"
                && let Some(tool) = &self.tool
            {
                words.extend(tool.flags.iter().map(OsString::from));
            } else {
                words.push(template::fill(argument, values));
            }
        }
        words
    }

    /// Returns the environment variables that the command sets, with the placeholders filled in.
    pub fn variables(&self, values: &PlaceholderValues) -> Vec<(OsString, OsString)> {
        self.template
            .variables
            .iter()
            .map(|(name, value)| (name.into(), template::fill(value, values)))
            .collect()
    }

    /// Returns the arguments and the values of variables that could be the path of one of the
    /// user's files.
    ///
    /// `{folder}` is replaced by `source_folder`. A word with any other placeholder is left out.
    pub fn possible_user_paths(&self, source_folder: &Path) -> Vec<String> {
        let mut words = match &self.tool {
            Some(tool) => tool.user_arguments(),
            None => Vec::new(),
        };
        let values = [("folder", source_folder.into())];
        let variable_values = self.template.variables.iter().map(|(_, value)| value);
        for word in variable_values.chain(&self.template.arguments) {
            let has_other_placeholder = template::has_placeholder(&word.replace("{folder}", ""));
            if !has_other_placeholder {
                words.push(template::fill(word, &values).to_string_lossy().into_owned());
            }
        }
        words
    }
}
