//! Chooses the solutions that take part in `verdikt stress`, and builds them.
//!
//! A solution that is marked `expect` is meant to fail, and takes part only if the user selects it
//! with `--solution`. All unmarked solutions take part, unless the user selects some unmarked
//! solutions. So selecting only a wrong solution compares it with all the right ones.

use crate::error::{Error, Result};
use crate::language::{BuildError, BuildRequest, Builder};
use crate::parallel;
use crate::worker::Program;
use crate::workspace::{Solution, Suite};

/// A solution that takes part in a search, and its built program.
pub type Member<'a> = (&'a Solution, Program);

/// The result of building the solutions for a search.
#[derive(Default)]
pub struct Participants<'a> {
    /// The solutions that were built. The first is the most trusted, and all others are compared
    /// with it. The first is the solution given with `--reference`, if there is one.
    pub members: Vec<Member<'a>>,
    /// The id of each solution that does not compile, with the compiler's output.
    pub compile_errors: Vec<(&'a str, String)>,
    /// A warning for each solution that was skipped because its language is not available.
    pub warnings: Vec<Error>,
}

impl<'a> Participants<'a> {
    /// Builds the solutions. `names` and `reference` are the values of `--solution` and
    /// `--reference`. It fails if the reference cannot be built, or if there is nothing to run.
    pub fn build(
        builder: &Builder,
        suite: &'a Suite,
        names: &[String],
        reference: Option<&str>,
    ) -> Result<Self> {
        let selection = NamedSolutions::find(suite, names, reference)?;
        let solutions = selection.participants(suite);
        let results = parallel::map(&solutions, parallel::cores(), |solution| {
            builder.build(&BuildRequest::for_judging(&solution.source, &suite.problem))
        });

        let mut participants = Self::default();
        for (solution, result) in solutions.iter().zip(results) {
            let path = &solution.source.path;
            match result {
                Ok(program) => participants.members.push((solution, program)),
                Err(BuildError::Compile(output)) if !selection.is_reference(solution) => {
                    participants.compile_errors.push((&solution.id, output));
                }
                Err(BuildError::Unavailable(reason)) if !selection.is_named(solution) => {
                    let warning = Error::at(path, format!("skipped this solution: {reason}"));
                    participants.warnings.push(warning);
                }
                Err(error) => {
                    // The message is used only for a compile error, which gets here only for the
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

/// The solutions that the user named on the command line.
struct NamedSolutions<'a> {
    solutions: Vec<&'a Solution>,
    reference: Option<&'a Solution>,
}

impl<'a> NamedSolutions<'a> {
    fn find(suite: &'a Suite, names: &[String], reference: Option<&str>) -> Result<Self> {
        let mut solutions = Vec::new();
        for name in names {
            solutions.push(suite.find_solution(name)?);
        }
        let reference = match reference {
            Some(name) => Some(suite.find_trusted_solution(name)?),
            None => None,
        };
        Ok(Self {
            solutions,
            reference,
        })
    }

    fn is_reference(&self, solution: &Solution) -> bool {
        self.reference
            .is_some_and(|reference| reference.id == solution.id)
    }

    fn is_named(&self, solution: &Solution) -> bool {
        self.is_reference(solution) || self.solutions.iter().any(|named| named.id == solution.id)
    }

    /// Returns the solutions that take part: the reference first, and those meant to fail last.
    fn participants(&self, suite: &'a Suite) -> Vec<&'a Solution> {
        let is_meant_to_fail = |solution: &Solution| solution.expects.is_some();
        let includes_all_unmarked = self.solutions.iter().all(|named| is_meant_to_fail(named));
        let mut chosen: Vec<&Solution> = suite.solutions().collect();
        chosen.retain(|solution| {
            self.is_named(solution) || (includes_all_unmarked && !is_meant_to_fail(solution))
        });
        chosen.sort_by_key(|solution| (!self.is_reference(solution), is_meant_to_fail(solution)));
        chosen
    }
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
