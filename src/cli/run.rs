//! `verdikt run`: runs one solution on one input, or opens that call in a debugger.
//!
//! The input is a stored case, or a text that the user types. Either way, the command builds a
//! [`Suite`] with exactly one solution and one case, and judges it just as `verdikt test` would.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::options::{GlobalOptions, SanitizeOption};
use super::output::{self, CommandOutput, ExitStatus, OutputFormat};
use crate::debugger::{DebuggedCall, Debugger};
use crate::error::{Diagnostics, Error, Result};
use crate::files::SOLUTIONS;
use crate::import::read_typed_case;
use crate::judge::{JudgeOptions, Validator, judge};
use crate::language::{BuildError, Builder};
use crate::model::Value;
use crate::report::fields::field;
use crate::report::progress::with_progress;
use crate::report::run::DrawTree;
use crate::report::{self, failure, style};
use crate::words::terminal_safe;
use crate::workspace::{PathTarget, Suite, Workspace};

const AFTER_HELP: &str = "\
Write the input of a function as a statement does, with or without the names of the arguments.
For a stdin/stdout program, give the text that it reads. With neither --input nor --case, verdikt
reads the input from standard input.

Examples:
  verdikt run solutions/two-sum/map.py --input 'nums = [3,2,4], target = 6'
  verdikt run solutions/two-sum/map.py --case examples/2 --debugger
  verdikt run solutions/watermelon/a.cpp < input.txt";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct RunArguments {
    /// The solution to run: a file under solutions/, or PROBLEM::SOLUTION
    file: PathBuf,
    /// Use the input of this stored case; give its id or its file
    #[arg(short, long, value_name = "ID", conflicts_with = "input")]
    case: Option<String>,
    /// Use this text as the input
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<String>,
    #[command(flatten)]
    sanitize: SanitizeOption,
    /// Stop at the solution's first line in a debugger; for Java, wait until one is attached
    #[arg(short, long, value_name = "NAME", require_equals = true)]
    // `Some(None)` stands for `--debugger` without a name.
    debugger: Option<Option<Debugger>>,
}

pub fn run(global: &GlobalOptions, arguments: &RunArguments) -> Result<ExitStatus> {
    if arguments.debugger.is_some() && global.format == OutputFormat::Json {
        return Err(Error::new(
            "--debugger cannot be used with --format json; leave out one of them",
        ));
    }
    let workspace = global.find_workspace()?;
    let builder = workspace
        .builder(global.strict)
        .with_sanitizers(arguments.sanitize.is_on());
    let mut diagnostics = Diagnostics::default();
    let suite = prepare_suite(&workspace, &builder, arguments, &mut diagnostics)?;
    let case = suite.load(&suite.cases[0])?;

    let Some(debugger) = arguments.debugger else {
        return judge_one_case(global, &builder, &suite, &case.input, diagnostics);
    };
    output::print_to_stderr(&style::diagnostics(&diagnostics));
    let is_input_from_stdin = arguments.case.is_none() && arguments.input.is_none();
    let call = DebuggedCall {
        suite: &suite,
        source: &suite.entries[0].solution.source,
        input: &case.input,
        debugger,
        has_used_stdin: is_input_from_stdin && !io::stdin().is_terminal(),
    };
    debug(global, &builder, &call)
}

/// Returns the problem with only the chosen solution, and with the input as its only case.
fn prepare_suite(
    workspace: &Workspace,
    builder: &Builder,
    arguments: &RunArguments,
    diagnostics: &mut Diagnostics,
) -> Result<Suite> {
    let (problem, solution) = find_solution(workspace, &arguments.file)?;
    let stored_case = arguments.case.as_deref();
    let mut suite = workspace.open_trial(&problem, &solution, stored_case, diagnostics)?;
    // This command shows the real verdict, even if the solution is marked as meant to fail, or as
    // a reference.
    suite.entries[0].solution.expects = None;
    suite.entries[0].solution.is_reference = false;
    let has_stored_case = !suite.cases.is_empty();
    if has_stored_case {
        return Ok(suite);
    }

    let case = read_typed_case(
        arguments.input.as_deref(),
        &suite.problem.interface,
        diagnostics,
    )?;
    suite.cases.push(case);
    suite.entries[0].case_indices.push(0);
    // The user may be trying an invalid input on purpose. It therefore gets only a warning, and the
    // validator is removed so that it cannot reject the input later.
    let case = &suite.cases[0];
    if let Some(violation) = find_violation(builder, &suite, &suite.load(case)?.input)? {
        let warning = case.error(format!(
            "this input is not valid for the problem: {violation}"
        ));
        diagnostics.warnings.push(warning);
    }
    suite.helpers.validator = None;
    Ok(suite)
}

/// Returns the names of the problem and the solution that a path or `PROBLEM::SOLUTION` refers to.
fn find_solution(workspace: &Workspace, file: &Path) -> Result<(String, String)> {
    let mut target = workspace.target_of(file);
    if target.is_none() {
        let relative_path = file.to_string_lossy().replacen("::", "/", 1);
        target = workspace.target_of(&Path::new(SOLUTIONS).join(relative_path));
    }
    let message = match target {
        Some(PathTarget::Solution { problem, id }) => return Ok((problem, id)),
        None if file.is_file() => {
            "this file is not under solutions/; `verdikt new PROBLEM FILE` copies it there"
        }
        _ => {
            "this is not a solution file; give a path such as solutions/PROBLEM/FILE \
             (`verdikt list` shows the solutions)"
        }
    };
    Err(Error::at(file, message))
}

/// Says why the constraints or the validator reject the input. Returns `None` if it is valid.
fn find_violation(builder: &Builder, suite: &Suite, input: &[Value]) -> Result<Option<String>> {
    let violation = suite.problem.interface.describe_violation(input);
    // The validator is built even if a constraint is already broken, so that a broken validator is
    // always reported.
    let validator = Validator::build(builder, suite)?;
    if violation.is_some() {
        return Ok(violation);
    }
    if let Some(mut validator) = validator
        && let Some(reason) = validator.check_inputs(&[input])?.remove(0)
    {
        return Ok(Some(format!(
            "the problem's validator refuses it{}",
            Validator::in_parentheses(&reason)
        )));
    }
    Ok(None)
}

fn judge_one_case(
    global: &GlobalOptions,
    builder: &Builder,
    suite: &Suite,
    input: &[Value],
    mut diagnostics: Diagnostics,
) -> Result<ExitStatus> {
    let options = JudgeOptions {
        threads: 1,
        // The report shows the answer and all that was printed, even if the case passes.
        keeps_transcripts: true,
        ..JudgeOptions::default()
    };
    let suites = std::slice::from_ref(suite);
    // The callback is empty, because the judgement is used only after judging has ended.
    let judgements = with_progress(|progress| judge(builder, suites, options, progress, |_, _| {}));
    let judgement = &judgements[0];
    if let Some(reason) = judgement.skip_reason() {
        return Err(Error::new(reason));
    }
    diagnostics.extend(judgement.diagnostics());
    let output = CommandOutput {
        text: report::run::render_text(judgement, input),
        json: report::run::to_json(judgement),
        has_failed: judgement.has_failed(),
        diagnostics,
    };
    output.print(global.format)
}

/// Runs the call in a debugger, and then shows its answer. The answer is not judged, because the
/// user may have changed any value in the debugger.
fn debug(global: &GlobalOptions, builder: &Builder, call: &DebuggedCall) -> Result<ExitStatus> {
    let mut result = CommandOutput {
        text: String::new(),
        json: (),
        has_failed: false,
        diagnostics: Diagnostics::default(),
    };
    let show_message = |text: &str| output::print_to_stderr(&terminal_safe(text));
    match call.open(builder, &show_message) {
        Ok(Some(Ok(answer))) => {
            let interface = &call.suite.problem.interface;
            result.text = report::run::answer_field(interface, call.input, &answer, DrawTree::Yes);
        }
        Ok(Some(Err(exception))) => {
            result.text = field("why", exception);
            result.has_failed = true;
        }
        // The user quit before the function returned, or the solution is a whole program.
        Ok(None) => {}
        Err(BuildError::Compile(compiler_output)) => {
            let path = call.source.path.to_string_lossy();
            result.text = failure::render_compiler_output(&path, &compiler_output);
            result.has_failed = true;
        }
        Err(error) => return Err(error.into()),
    }
    result.print(global.format)
}
