//! `verdikt add`: adds cases and constraints to a problem, from its statement or from test files.

use std::path::{Path, PathBuf};

use clap::Args;

use super::options::GlobalOptions;
use super::output::{CommandOutput, ExitStatus};
use crate::error::{Diagnostics, Result};
use crate::import::{self, ExampleOrigin, NamedText};
use crate::report;
use crate::report::progress::with_progress;
use crate::words::terminal_safe;

const AFTER_HELP: &str = "\
For a function or a class, FILE can be:
  - a statement in English or Chinese, as text, Markdown or HTML
  - the contents of LeetCode's test case box, or leetgo's testcases.txt
  - cases as JSON

For a stdin/stdout program, FILE can be:
  - a contest's statement
  - a folder of .in and .out files
  - JSON from Competitive Companion, or cases as JSON

The limits and constraints in a statement are saved in problem.json. Any line that verdikt does
not understand is saved there too, under `unread`.

Examples:
  verdikt add two-sum page.html   read the examples and constraints from a saved page
  verdikt add two-sum             paste the statement, then press Ctrl-D
  verdikt add watermelon test/    add the tests that online-judge-tools downloaded";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct AddArguments {
    /// The problem to add cases to
    problem: String,
    /// A file with examples in it, or a folder of tests [default: standard input]
    file: Option<PathBuf>,
}

pub fn run(global: &GlobalOptions, arguments: &AddArguments) -> Result<ExitStatus> {
    let workspace = global.find_workspace()?;
    let name = workspace.find_problem(&arguments.problem)?;

    // A person may take a while to paste, so the text is read before `import::add` locks the
    // workspace. The path `-` means standard input.
    let path = arguments.file.as_deref().unwrap_or(Path::new("-"));
    let examples = if path.is_dir() {
        ExampleOrigin::Folder(path.to_owned())
    } else {
        ExampleOrigin::Text(NamedText::read(path, "the examples")?)
    };

    let mut diagnostics = Diagnostics::default();
    let added = with_progress(|progress| {
        import::add(
            &workspace,
            global.strict,
            &name,
            &examples,
            &mut diagnostics,
            progress,
        )
    })?;
    let output = CommandOutput {
        text: terminal_safe(report::added::render_text(&added)),
        json: report::added::to_json(&added),
        has_failed: false,
        diagnostics,
    };
    output.print(global.format)
}
