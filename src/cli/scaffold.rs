//! `verdikt scaffold`: writes a solution, a reference, a checker, a validator or a generator for the
//! user to fill in.

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::options::GlobalOptions;
use super::output::{CommandOutput, ExitStatus};
use crate::error::{Diagnostics, Result};
use crate::model::FileRole;
use crate::scaffold::{ChoiceReason, Scaffold, ScaffoldRequest, write_scaffold};
use crate::words::terminal_safe;

const AFTER_HELP: &str = "\
The file has the right signature, and a comment on what it must do. verdikt ignores the file until
you fill it in, and never overwrites a file.

Kinds:
  solution    a solution to submit
  reference   a solution that is surely right, and may be slow; the others are compared with it
  checker     decides whether an answer is right, where several answers can be
  validator   decides whether an input is valid, where constraints cannot say so
  generator   makes random inputs, where verdikt cannot make them from constraints

Examples:
  verdikt scaffold two-sum reference                start a brute force to compare with
  verdikt scaffold two-sum solution --language cpp  start a solution in C++";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct ScaffoldArguments {
    /// The problem that needs the file
    problem: String,
    /// The kind of file to write
    #[arg(value_parser = role_parser())]
    kind: FileRole,
    /// The extension of the file's language, such as py or cpp [default: that of your solutions]
    #[arg(short, long, value_name = "EXT")]
    language: Option<String>,
}

fn role_parser() -> impl TypedValueParser<Value = FileRole> {
    PossibleValuesParser::new(FileRole::ALL.map(FileRole::name)).map(|name| {
        let mut roles = FileRole::ALL.into_iter();
        let role = roles.find(|role| role.name() == name);
        role.expect("clap accepts only the names of roles")
    })
}

pub fn run(global: &GlobalOptions, arguments: &ScaffoldArguments) -> Result<ExitStatus> {
    let workspace = global.find_workspace()?;
    let name = workspace.find_problem(&arguments.problem)?;
    let mut diagnostics = Diagnostics::default();
    let request = ScaffoldRequest {
        workspace: &workspace,
        problem: &workspace.open_problem_file(&name, &mut diagnostics)?,
        role: arguments.kind,
    };
    let scaffold = write_scaffold(&request, arguments.language.as_deref(), &mut diagnostics)?;

    // The filter `@NAME` selects exactly this problem.
    let next_command = global.invocation().command("check", &[&format!("@{name}")]);
    let output = CommandOutput {
        text: terminal_safe(render_text(&scaffold, &next_command)),
        json: json!({
            "problem": name,
            "kind": request.role.name(),
            "path": scaffold.path.to_string_lossy(),
            "language": scaffold.choice.extension,
            "template": scaffold.template.as_ref().map(|path| path.to_string_lossy()),
            "next": next_command,
        }),
        has_failed: false,
        diagnostics,
    };
    output.print(global.format)
}

fn render_text(scaffold: &Scaffold, next_command: &str) -> String {
    let path = scaffold.path.display();
    let mut text = format!("wrote {path}");
    if let Some(template) = &scaffold.template {
        text += &format!(" from {}", template.display());
    }
    text += "; verdikt ignores it until it is filled in\n";
    if let Some(reason) = describe_reason(scaffold.choice.reason) {
        let extension = &scaffold.choice.extension;
        text += &format!("it is a .{extension} file {reason}; --language chooses another\n");
    }
    text + &format!("\nNext: fill in {path}, then {next_command}\n")
}

/// Says why the language was chosen, or returns `None` if the user chose it.
fn describe_reason(reason: ChoiceReason) -> Option<&'static str> {
    match reason {
        ChoiceReason::Named => None,
        ChoiceReason::ReadsFormat => {
            Some("because verdikt can write the code that reads the input in that language")
        }
        ChoiceReason::MostUsedInProblem => {
            Some("because this problem's solutions use that language most")
        }
        ChoiceReason::MostUsedInWorkspace => {
            Some("because the workspace's solutions use that language most")
        }
        ChoiceReason::Fallback => Some("by default"),
    }
}
