//! Which solutions take part.

use std::path::Path;

use crate::error::{Error, Result};
use crate::language::{Builder, Job, Unbuilt};
use crate::model::Solution;
use crate::parallel;
use crate::words::shorten;
use crate::worker::Program;
use crate::workspace::{SOLUTIONS, Suite};

pub struct Lineup<'a> {
    pub members: Vec<(&'a Solution, Program)>,
    /// A position among the members.
    pub reference: Option<usize>,
    /// Those that do not compile, with the compiler's words.
    pub rejected: Vec<(&'a str, String)>,
    pub warnings: Vec<Error>,
}

impl<'a> Lineup<'a> {
    pub fn build(
        builder: &Builder,
        suite: &'a Suite,
        names: &[String],
        reference: Option<&str>,
    ) -> Result<Self> {
        let named = names.iter().map(|name| suite.solution_named(name)).collect::<Result<Vec<_>>>()?;
        let reference = reference.map(|name| suite.trusted_solution(name)).transpose()?;
        let takes_all_honest = named.iter().all(|solution| solution.expects.is_some());
        let is_named =
            |solution: &Solution| named.iter().chain(&reference).any(|named| named.id == solution.id);
        let mut chosen: Vec<_> = suite.entries.iter().map(|entry| &entry.solution).collect();
        chosen.retain(|solution| is_named(solution) || (takes_all_honest && solution.expects.is_none()));
        // Everyone is compared with the first, which should be the most trusted.
        chosen.sort_by_key(|solution| {
            (reference.is_none_or(|reference| reference.id != solution.id), solution.expects.is_some())
        });

        let mut lineup =
            Self { members: Vec::new(), reference: None, rejected: Vec::new(), warnings: Vec::new() };
        for (solution, built) in chosen.iter().zip(parallel::map(&chosen, parallel::cores(), |solution| {
            builder.build(&Job::judging(&solution.source, &suite.problem))
        })) {
            match built {
                Ok(program) => lineup.members.push((solution, program)),
                Err(Unbuilt::Rejected(output))
                    if reference.is_some_and(|reference| reference.id == solution.id) =>
                {
                    let message = format!(
                        "the reference does not compile; correct it, or name another\n{}",
                        shorten(&output, 4000)
                    );
                    return Err(Error::at(&solution.source.path, message.trim_end()));
                }
                Err(Unbuilt::Rejected(output)) => lineup.rejected.push((&solution.id, output)),
                Err(Unbuilt::Unavailable(reason)) if !is_named(solution) => {
                    lineup.warnings.push(Error::at(&solution.source.path, format!("left out: {reason}")));
                }
                Err(unbuilt) => return Err(unbuilt.into()),
            }
        }
        lineup.reference = reference
            .and_then(|reference| lineup.members.iter().position(|(member, _)| member.id == reference.id));
        if lineup.members.is_empty() && lineup.rejected.is_empty() {
            let message =
                "there is no solution to run; add one, or name one that is meant to fail with --solution";
            return Err(Error::at(Path::new(SOLUTIONS).join(&suite.problem.name), message));
        }
        Ok(lineup)
    }
}
