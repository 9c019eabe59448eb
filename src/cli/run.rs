use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use clap::Args;

use super::context::{Checks, Common, Exit, Format, note};
use crate::debugger::{DebuggedCall, Debugger};
use crate::error::{Diagnostics, Error, Result};
use crate::import::typed_case;
use crate::judge::{Options, Validator, judge};
use crate::language::{BuildError, Builder};
use crate::report::{self, failure, status, style};
use crate::workspace::{Place, SOLUTIONS, Suite, Workspace};

const EXAMPLES: &str = "\
Examples:
  verdikt run solutions/two-sum/map.py --input 'nums = [3,2,4], target = 6'
  verdikt run solutions/two-sum/map.py --case examples/2 --debugger
  verdikt run solutions/watermelon/a.cpp < input.txt";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// A file under solutions/, or PROBLEM::SOLUTION
    file: PathBuf,
    /// A stored case, by its id or its file
    #[arg(short, long, value_name = "ID", conflicts_with = "input")]
    case: Option<String>,
    /// An input as a statement writes it, or a whole program's text [default: standard input]
    #[arg(short, long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<String>,
    #[command(flatten)]
    checks: Checks,
    /// Open the call in gdb, lldb or pdb, stopped at its entry; for Java, wait for a debugger
    #[arg(short, long, value_name = "NAME", require_equals = true)]
    debugger: Option<Option<Debugger>>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    if arguments.debugger.is_some() && common.format == Format::Json {
        return Err(Error::new(
            "a debugger writes no JSON; leave out --debugger or --format",
        ));
    }
    let workspace = common.workspace()?;
    let builder = workspace
        .builder(common.strict)
        .sanitizing(arguments.checks.sanitize);
    let mut diagnostics = Diagnostics::default();
    let (problem, solution) = solution_at(&workspace, &arguments.file)?;
    let mut suite = workspace.open_trial(
        &problem,
        &solution,
        arguments.case.as_deref(),
        &mut diagnostics,
    )?;
    // Whatever it is meant to get, this shows what it does get.
    suite.entries[0].solution.expects = None;
    if suite.cases.is_empty() {
        suite.cases.push(typed_case(
            arguments.input.as_deref(),
            &suite.problem.interface,
            &mut diagnostics,
        )?);
        suite.entries[0].cases.push(0);
        diagnostics.warnings.extend(objection(&builder, &suite)?);
        suite.helpers.validator = None;
    }
    let input = &suite.load(&suite.cases[0])?.input;
    if let Some(debugger) = arguments.debugger {
        let has_used_stdin =
            arguments.case.is_none() && arguments.input.is_none() && !io::stdin().is_terminal();
        let source = &suite.entries[0].solution.source;
        note(&style::diagnostics(&diagnostics));
        return debug(
            common,
            &builder,
            &DebuggedCall {
                suite: &suite,
                source,
                input,
                debugger,
                has_used_stdin,
            },
        );
    }

    let options = Options {
        threads: 1,
        transcribe: true,
        ..Options::default()
    };
    let suites = std::slice::from_ref(&suite);
    let judgement =
        status::narrate(|say| judge(&builder, suites, options, say, |_, _| {})).remove(0);
    if let Some(reason) = judgement.reason_skipped() {
        return Err(Error::new(reason));
    }
    diagnostics.absorb(judgement.diagnostics());
    let text = report::run::text(&judgement, input);
    common.finish(
        &text,
        report::run::json(&judgement),
        judgement.has_failed(),
        diagnostics,
    )
}

/// Nothing is judged, as a debugger may change any value.
fn debug(common: &Common, builder: &Builder, call: &DebuggedCall) -> Result<Exit> {
    let (text, has_failed) = match call.open(builder, &|text| note(&style::safe(text))) {
        Ok(Some(Ok(answer))) => (
            report::run::answer(&call.suite.problem.interface, call.input, &answer, true),
            false,
        ),
        Ok(Some(Err(reason))) => (failure::field("why", reason), true),
        Ok(None) => (String::new(), false),
        Err(BuildError::Rejected(output)) => (
            failure::compile_error(&call.source.path.to_string_lossy(), &output),
            true,
        ),
        Err(error) => return Err(error.into()),
    };
    common.finish(&text, (), has_failed, Diagnostics::default())
}

/// Its problem's name, and its id.
fn solution_at(workspace: &Workspace, file: &Path) -> Result<(String, String)> {
    let below_solutions = Path::new(SOLUTIONS).join(file.to_string_lossy().replacen("::", "/", 1));
    let remedy = match workspace
        .place_of(file)
        .or_else(|| workspace.place_of(&below_solutions))
    {
        Some(Place::Solution { problem, id }) => return Ok((problem, id)),
        None if file.is_file() => {
            "it is not under solutions/; `verdikt new PROBLEM FILE` puts it there"
        }
        _ => {
            "this is no solution's file; give a path such as solutions/PROBLEM/FILE, which `verdikt list` shows"
        }
    };
    Err(Error::at(file, remedy))
}

/// A typed input is run even if it is not valid, since it may be a deliberate try.
fn objection(builder: &Builder, suite: &Suite) -> Result<Option<Error>> {
    let case = &suite.cases[0];
    let input = &suite.load(case)?.input;
    let mut objection = suite
        .problem
        .interface
        .violation(input)
        .map(|broken| broken.to_string());
    if let (None, Some(mut validator)) = (&objection, Validator::build(builder, suite)?) {
        let said = validator.objections(&[input])?.remove(0);
        objection = said.map(|said| {
            format!(
                "the problem's validator refuses it{}",
                Validator::aside(&said)
            )
        });
    }
    Ok(objection
        .map(|objection| case.error(format!("a judge would not give this input: {objection}"))))
}
