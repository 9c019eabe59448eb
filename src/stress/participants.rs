//! Chooses the solutions that take part in `verdikt stress`, and builds them.
//!
//! A solution that is marked `expect` is meant to fail, and takes part only if the user selects it
//! with `--solution`. All unmarked solutions take part, unless the user selects some unmarked
//! solutions. So selecting only a wrong solution compares it with all the right ones. A *reference*
//! is a solution whose answers are taken to be right, and always takes part.

use crate::error::{Error, Result};
use crate::language::{BuildError, BuildRequest, BuildResult, Builder};
use crate::parallel;
use crate::worker::Program;
use crate::workspace::{Solution, Suite};

/// A solution that takes part in a search, and its built program.
pub type Member<'a> = (&'a Solution, Program);

/// The result of building the solutions for a search.
#[derive(Default)]
pub struct Participants<'a> {
    /// The solutions that were built.
    pub members: Vec<Member<'a>>,
    /// The id of each solution that does not compile, with the compiler's output.
    pub compile_errors: Vec<(&'a str, String)>,
    /// A warning for each solution that was skipped because its language is not available.
    pub warnings: Vec<Error>,
}

impl<'a> Participants<'a> {
    /// Builds the solutions for `verdikt stress`. `names` are the values of `--solution`. It fails
    /// if a reference does not compile, or if there is nothing to run.
    pub fn build(builder: &Builder, suite: &'a Suite, names: &[String]) -> Result<Self> {
        let mut named = Vec::new();
        for name in names {
            named.push(suite.find_solution(name)?);
        }
        let solutions = choose_solutions(suite, &named);
        let mut participants = Self::default();
        for (solution, result) in solutions.iter().zip(build_all(builder, suite, &solutions)) {
            let path = &solution.source.path;
            // Without a reference or a named solution, this would not be the search that was asked
            // for.
            let is_required = solution.is_reference || is_among(solution, &named);
            match result {
                Ok(program) => participants.members.push((solution, program)),
                Err(BuildError::Compile(output)) if !solution.is_reference => {
                    participants.compile_errors.push((&solution.id, output));
                }
                Err(BuildError::Unavailable(reason)) if !is_required => {
                    let warning = Error::at(path, format!("skipped this solution: {reason}"));
                    participants.warnings.push(warning);
                }
                Err(error) => {
                    // The message is used only for a compile error, which gets here only for a
                    // reference. Any other error is returned unchanged.
                    let message = "the reference solution does not compile; correct it, or name \
                                   another solution with --reference";
                    return Err(error.into_error_at(path, message).into());
                }
            }
        }
        if participants.members.is_empty() && participants.compile_errors.is_empty() {
            return Err(nothing_to_run(suite, &participants.warnings));
        }
        Ok(participants)
    }
}

/// Makes the solution with this name the only reference of `suite`, as `--reference` asks. Returns
/// the ids of the solutions that were marked as references, and now are not.
pub fn replace_reference(suite: &mut Suite, name: &str) -> Result<Vec<String>> {
    let id = suite.find_trusted_solution(name)?.id.clone();
    let mut replaced = Vec::new();
    for entry in &mut suite.entries {
        let solution = &mut entry.solution;
        if solution.is_reference && solution.id != id {
            replaced.push(solution.id.clone());
        }
        solution.is_reference = solution.id == id;
    }
    Ok(replaced)
}

/// Returns the solutions that take part: the references first, and those meant to fail last.
fn choose_solutions<'a>(suite: &'a Suite, named: &[&Solution]) -> Vec<&'a Solution> {
    let is_meant_to_fail = |solution: &Solution| solution.expects.is_some();
    let includes_all_unmarked = named.iter().all(|solution| is_meant_to_fail(solution));
    let mut chosen: Vec<&Solution> = suite.solutions().collect();
    chosen.retain(|solution| {
        solution.is_reference
            || is_among(solution, named)
            || (includes_all_unmarked && !is_meant_to_fail(solution))
    });
    chosen.sort_by_key(|solution| (!solution.is_reference, is_meant_to_fail(solution)));
    chosen
}

fn is_among(solution: &Solution, others: &[&Solution]) -> bool {
    others.iter().any(|other| other.id == solution.id)
}

/// Builds the solutions for judging, in parallel, and returns the result of each.
pub fn build_all(
    builder: &Builder,
    suite: &Suite,
    solutions: &[&Solution],
) -> Vec<BuildResult<Program>> {
    parallel::map(solutions, parallel::cores(), |solution| {
        builder.build(&BuildRequest::for_judging(&solution.source, &suite.problem))
    })
}

/// Returns the error for a search without solutions. `skipped` says why solutions were skipped.
fn nothing_to_run(suite: &Suite, skipped: &[Error]) -> Error {
    if skipped.is_empty() {
        let message = "there is no solution to run; add a solution, or use --solution to name one \
                       that is marked `expect`";
        return suite.solutions_error(message.to_owned());
    }
    let reasons: Vec<String> = skipped.iter().map(Error::to_string).collect();
    suite.solutions_error(format!(
        "there is no solution to run\n{}",
        reasons.join("\n")
    ))
}
