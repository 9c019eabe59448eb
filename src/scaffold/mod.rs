//! Writes a file for the user to fill in: a solution, a reference, a checker, a validator or a
//! generator. This is `verdikt scaffold`.
//!
//! The new file has three parts:
//!
//! 1. A comment that says what the file must do (`instructions.rs`). It is the same in every language.
//! 2. The *skeleton*, which is code with the right signature and a placeholder for the missing part.
//!    The file's language writes it. A solution may start from the user's *template* (`template.rs`).
//! 3. The comment that marks a *stub*, so that verdikt ignores the file until it is filled in.
//!
//! `choice.rs` chooses the language if the user names none. A *helper* is a checker, a validator or a
//! generator. A *whole program* has its own `main`, and reads its input as text.

mod choice;
mod instructions;
mod request;
mod template;

use std::path::PathBuf;

pub use self::choice::{ChoiceReason, LanguageChoice};
pub use self::request::ScaffoldRequest;
use self::template::Template;
use crate::error::{Diagnostics, Error, Result};
use crate::files::file_name_of;
use crate::language::skeleton::FunctionRequest;
use crate::language::{CONFIG_FILE, Source};
use crate::model::{CheckerStyle, FileRole};
use crate::words::shell_quote;
use crate::workspace::{PROBLEM_FILE, has_role, stub};

/// A file that has been written.
pub struct Scaffold {
    pub path: PathBuf,
    pub choice: LanguageChoice,
    /// The template that the file starts from.
    pub template: Option<PathBuf>,
}

/// Writes the file. `extension` is the value of `--language`. Nothing is ever overwritten.
pub fn write_scaffold(
    request: &ScaffoldRequest,
    extension: Option<&str>,
    diagnostics: &mut Diagnostics,
) -> Result<Scaffold> {
    check_problem_can_use_role(request)?;
    let choice = match extension {
        Some(extension) => LanguageChoice::named(request, extension)?,
        None => LanguageChoice::default_for(request),
    };
    let template = Template::for_request(request, choice.language, diagnostics)?;
    let text = file_text(request, &choice, template.as_ref(), diagnostics)?;

    let _lock = request.workspace.lock()?;
    let path = free_path(request, &choice.extension)?;
    if !request.workspace.create(&path, text.as_bytes())? {
        let message = "this file exists already, so nothing was written; edit the file, or \
                       delete it and run the command again";
        return Err(Error::at(path, message));
    }
    let builder = request.workspace.builder(false);
    if let Some(reason) = builder.reason_to_skip(choice.language) {
        let message = format!("this file cannot be run on this machine yet: {reason}");
        diagnostics.warnings.push(Error::at(&path, message));
    }
    Ok(Scaffold {
        path,
        choice,
        template: template.map(|template| template.path),
    })
}

fn check_problem_can_use_role(request: &ScaffoldRequest) -> Result<()> {
    let problem = request.problem;
    let has_kattis_interactor =
        problem.interface.is_interactive() && problem.checker.style == Some(CheckerStyle::Kattis);
    if request.role == FileRole::Checker && has_kattis_interactor {
        let message = "a Kattis interactor decides the verdict itself, so a checker would \
                       not be used; put the check in the interactor";
        return Err(Error::at(request.folder(), message));
    }
    if request.role.is_solution()
        && let Some(adapter) = request
            .workspace
            .config()
            .calling_adapter(&problem.interface)
    {
        let mut message = format!(
            "this adapter calls the solution, so {PROBLEM_FILE} does not give the solution's \
             signature; save the empty code from the problem's page as a file, and run \
             `verdikt new {} FILE`",
            shell_quote(&problem.name)
        );
        if request.role == FileRole::Reference {
            message += "; then add the comment `verdikt: reference` to the copy";
        }
        return Err(Error::at(&adapter.path, message));
    }
    Ok(())
}

/// Returns the path for the new file. A problem can have many solutions, so a solution's name
/// gets a number if it is taken, as in `solution-2.py`.
fn free_path(request: &ScaffoldRequest, extension: &str) -> Result<PathBuf> {
    let folder = request.folder();
    let role = request.role;
    let mut path = folder.join(format!("{role}.{extension}"));
    if !role.is_solution() {
        let files = request.workspace.source_files(&request.problem.name);
        let is_helper = |file: &&PathBuf| file.starts_with(&folder) && has_role(file, role.name());
        if let Some(existing) = files.iter().find(is_helper) {
            let message = format!(
                "the problem already has this {role}, and can have only one; edit {}, or \
                 delete it and run the command again",
                file_name_of(existing)
            );
            return Err(Error::at(existing, message));
        }
    }
    let mut number = 1;
    while role == FileRole::Solution && request.workspace.path(&path).symlink_metadata().is_ok() {
        if request.workspace.is_solution_stub(request.problem, &path) {
            let message = "this solution is still a stub with no code, so no other was \
                           written; fill it in";
            return Err(Error::at(path, message));
        }
        number += 1;
        path = folder.join(format!("{role}-{number}.{extension}"));
    }
    Ok(path)
}

/// Returns the whole text of the file.
fn file_text(
    request: &ScaffoldRequest,
    choice: &LanguageChoice,
    template: Option<&Template>,
    diagnostics: &mut Diagnostics,
) -> Result<String> {
    let language = choice.language;
    let comment_start = language.info().line_comment;
    if comment_start.is_empty() {
        let message = format!(
            "verdikt cannot write a comment in a .{} file; add a key such as comment = \"#\" \
             to that language's section",
            choice.extension
        );
        return Err(Error::at(CONFIG_FILE, message));
    }
    let mut code = None;
    if template.is_none_or(|template| !template.is_complete) {
        code = Some(skeleton(request, choice, diagnostics)?);
    }
    let reads_format = code.is_some() && request.is_format_read_in(language);
    let comment = instructions::comment(request, language, reads_format);

    // A template comes first, because its first line may have to stay first, as `#!` does.
    let parts = [
        template.map(|template| &template.text),
        Some(&comment),
        code.as_ref(),
    ];
    let parts: Vec<&str> = parts
        .into_iter()
        .flatten()
        .map(|part| part.trim_end())
        .collect();
    let mut text = parts.join("\n\n") + "\n";
    if template.is_some_and(|template| template.text.contains("\r\n")) {
        text = text.replace("\r\n", "\n").replace('\n', "\r\n");
    }
    Ok(stub::text_with_fingerprint(&Source {
        path: PathBuf::new(),
        language,
        text,
    }))
}

fn skeleton(
    request: &ScaffoldRequest,
    choice: &LanguageChoice,
    diagnostics: &mut Diagnostics,
) -> Result<String> {
    let error = || no_skeleton_error(request, &choice.extension);
    let skeletons = choice.language.skeletons().ok_or_else(error)?;
    if !request.problem.interface.is_whole_program() {
        let functions = FunctionRequest {
            role: request.role,
            signature: &request.signature(),
        };
        return skeletons.functions(&functions).ok_or_else(error);
    }
    if request
        .format()
        .is_some_and(|format| format.read_steps().is_none())
    {
        let message = "verdikt cannot write code that reads this `format`, because it has \
                       matrices of several sizes that are written column by column; \
                       read the input yourself";
        diagnostics
            .warnings
            .push(request.problem_file_error(message));
    }
    let program = request.program_request(&choice.extension)?;
    skeletons.program(&program).map_err(Error::new)
}

fn no_skeleton_error(request: &ScaffoldRequest, extension: &str) -> Error {
    let role = request.role;
    let remedy = if role.is_solution() {
        format!("set `template` in that language's section of {CONFIG_FILE}")
    } else {
        format!(
            "write {}/{role}.{extension} yourself",
            request.folder().display()
        )
    };
    Error::new(format!(
        "verdikt has no code to start a {role} from in a .{extension} file; {remedy}, or \
         choose another language with --language"
    ))
}
