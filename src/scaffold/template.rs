//! Reads the *template* that a new solution starts from. That is a file of the user's, which
//! `verdikt.toml` names in a language's section, as in `template = "lib/start.cpp"`.
//!
//! A new stdin/stdout solution is a copy of the template. A new function or class solution is the
//! template, followed by the empty functions that the problem asks for.

use std::path::PathBuf;

use super::request::ScaffoldRequest;
use crate::error::{Diagnostics, Error, Result};
use crate::language::skeleton::FunctionRequest;
use crate::language::{CONFIG_FILE, Language};

pub struct Template {
    /// The path from the workspace's root.
    pub path: PathBuf,
    pub text: String,
    /// Whether the template has all that the solution must declare, so that no code is added.
    pub is_complete: bool,
}

impl Template {
    /// Returns the template for the requested file, or `None` if there is none. A template that
    /// would break the solution is left out, with a warning.
    pub fn for_request(
        request: &ScaffoldRequest,
        language: &dyn Language,
        diagnostics: &mut Diagnostics,
    ) -> Result<Option<Self>> {
        let workspace = request.workspace;
        if !request.role.is_solution() {
            return Ok(None);
        }
        let Some(setting) = workspace.config().template_of(language) else {
            return Ok(None);
        };
        let path = setting.path.clone();
        if !workspace.path(&path).is_file() {
            let message = format!(
                "there is no file `{}` to use as the template; give its path relative to the \
                 folder of {CONFIG_FILE}",
                path.display()
            );
            return Err(Error::at(CONFIG_FILE, message).on_line(setting.line));
        }
        let text = workspace.read(&path)?;

        let interface = &request.problem.interface;
        let signature = &interface.signature;
        let is_complete =
            interface.is_whole_program() || language.check_signature(&text, signature).is_ok();
        let functions = FunctionRequest {
            role: request.role,
            signature,
        };
        if !is_complete
            && let Some(skeletons) = language.skeletons()
            && let Some(conflict) = skeletons.template_conflict(&text, functions.class_name())
        {
            let message = format!(
                "the new file does not start from this template: {conflict}; copy what you need \
                 from the template"
            );
            diagnostics.warnings.push(Error::at(path, message));
            return Ok(None);
        }
        Ok(Some(Self {
            path,
            text,
            is_complete,
        }))
    }
}
