//! `verdikt listen`: stores the problems that the Competitive Companion browser extension sends.
//!
//! The extension sends each problem as JSON, in an HTTP request to a port on this machine. The
//! command prints one result when it starts to listen, and one more for each request.

use std::sync::Mutex;

use clap::Args;
use serde_json::json;

use super::options::GlobalOptions;
use super::output::{CommandOutput, ExitStatus};
use crate::error::{Diagnostics, Error, Result};
use crate::import::NamedText;
use crate::import::listen::{Listener, ReceivedProblem, receive};
use crate::words::count;
use crate::words::terminal_safe;
use crate::workspace::Workspace;

/// One of the ports to which the extension sends without any setup.
const DEFAULT_PORT: u16 = 10043;
const AFTER_HELP: &str = "\
While this command runs, open a problem or a whole contest in your browser, and click the
extension's button. Each problem is stored with its limits and samples, in a folder named after
its title. Nothing is overwritten. Press Ctrl-C to stop.

If you are not inside a workspace, the current folder becomes one.

Examples:
  verdikt listen                use the default port, which needs no setup in the extension
  verdikt listen --port 12345   use a port that you have added in the extension's options";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct ListenArguments {
    /// The port to listen on, at 127.0.0.1; give 0 to let the system choose
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
}

pub fn run(global: &GlobalOptions, arguments: &ListenArguments) -> Result<ExitStatus> {
    let listener = Listener::bind(arguments.port)?;
    let (workspace, mut text) = match Workspace::find_root(global.root.as_deref()) {
        Ok(root) => (Workspace::from_root(&root)?, String::new()),
        // There is no workspace yet. The text then starts with a line about the new workspace.
        Err(_) => global.create_workspace()?,
    };
    let address = listener.address;
    text += &format!("listening on {address} for Competitive Companion; press Ctrl-C to stop\n");
    let output = CommandOutput {
        text: terminal_safe(text),
        json: json!({"port": address.port()}),
        has_failed: false,
        diagnostics: Diagnostics::default(),
    };
    output.print(global.format)?;

    // Requests are stored one at a time. Otherwise, two problems with the same title could both
    // find the same folder name unused.
    let store_lock = Mutex::new(());
    listener.serve(|request| {
        let _guard = store_lock.lock();
        store_and_print(global, &workspace, request)
    });
    Ok(ExitStatus::Success)
}

/// Stores the problem that is in the body of a request, and prints the result. Returns the error to
/// send back to the extension, or `None` if the problem was stored.
fn store_and_print(
    global: &GlobalOptions,
    workspace: &Workspace,
    body: Result<NamedText>,
) -> Option<Error> {
    let mut diagnostics = Diagnostics::default();
    let result = match body {
        Ok(body) => receive(workspace, global.strict, body, &mut diagnostics),
        Err(error) => Err(error),
    };
    let (text, json) = match &result {
        Ok(problem) => {
            let json = json!({
                "problem": problem.name,
                "title": problem.title,
                "isNew": problem.is_new,
                "cases": problem.new_case_count,
            });
            (terminal_safe(describe(problem)), json)
        }
        Err(error) => {
            diagnostics.errors.push(error.clone());
            let json = json!({"problem": null, "title": null, "isNew": false, "cases": 0});
            (String::new(), json)
        }
    };
    let output = CommandOutput {
        text,
        json,
        has_failed: false,
        diagnostics,
    };
    // A failure to print does not undo the storing, so it is not reported to the extension.
    let _ = output.print(global.format);
    result.err()
}

fn describe(problem: &ReceivedProblem) -> String {
    let cases = count(problem.new_case_count, "case");
    if problem.is_new {
        format!(
            "made {} with {cases}, from {}\n",
            problem.name, problem.title
        )
    } else {
        format!("{} exists already; added {cases} to it\n", problem.name)
    }
}
