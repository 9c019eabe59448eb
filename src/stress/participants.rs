//! Which solutions take part.

use itertools::Itertools;

use crate::error::{Error, Result};
use crate::language::{BuildError, Builder, Job};
use crate::parallel;
use crate::worker::Program;
use crate::workspace::{Solution, Suite};

pub type Member<'a> = (&'a Solution, Program);

#[derive(Default)]
pub struct Participants<'a> {
    /// Everyone is compared with the first, which is the most trusted: the reference, if there is one.
    pub members: Vec<Member<'a>>,
    /// Those that do not compile, with the compiler's words.
    pub rejected: Vec<(&'a str, String)>,
    pub warnings: Vec<Error>,
}

impl<'a> Participants<'a> {
    pub fn build(
        builder: &Builder,
        suite: &'a Suite,
        names: &[String],
        reference: Option<&str>,
    ) -> Result<Self> {
        let named = names
            .iter()
            .map(|name| suite.solution_named(name))
            .collect::<Result<Vec<_>>>()?;
        let reference = reference
            .map(|name| suite.trusted_solution(name))
            .transpose()?;
        let is_reference =
            |solution: &Solution| reference.is_some_and(|reference| reference.id == solution.id);
        let is_named = |solution: &Solution| {
            is_reference(solution) || named.iter().any(|named| named.id == solution.id)
        };
        let takes_all_honest = named.iter().all(|solution| solution.expects.is_some());
        let mut chosen: Vec<_> = suite.solutions().collect();
        chosen.retain(|solution| {
            is_named(solution) || (takes_all_honest && solution.expects.is_none())
        });
        chosen.sort_by_key(|solution| (!is_reference(solution), solution.expects.is_some()));

        let build =
            |solution: &&Solution| builder.build(&Job::judging(&solution.source, &suite.problem));
        let mut all = Self::default();
        for (solution, built) in chosen
            .iter()
            .zip(parallel::map(&chosen, parallel::cores(), build))
        {
            let path = &solution.source.path;
            match built {
                Ok(program) => all.members.push((solution, program)),
                Err(BuildError::Rejected(output)) if !is_reference(solution) => {
                    all.rejected.push((&solution.id, output))
                }
                Err(BuildError::Unavailable(reason)) if !is_named(solution) => all
                    .warnings
                    .push(Error::at(path, format!("left out: {reason}"))),
                Err(error) => {
                    let message = "the reference does not compile; correct it, or name another";
                    return Err(error.blamed_on(path, message).into());
                }
            }
        }
        if all.members.is_empty() && all.rejected.is_empty() {
            if !all.warnings.is_empty() {
                let reasons = all.warnings.iter().join("\n");
                return Err(
                    suite.solutions_error(format!("there is no solution to run\n{reasons}"))
                );
            }
            let remedy = "add one, or name one that is meant to fail with --solution";
            return Err(suite.solutions_error(format!("there is no solution to run; {remedy}")));
        }
        Ok(all)
    }
}
