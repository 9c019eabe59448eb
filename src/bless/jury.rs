//! The solutions that have a vote on an answer, and the counting of their votes.

use std::sync::Mutex;

use itertools::Itertools;

use super::progress::Progress;
use super::voter::{Admission, Said, Voter};
use crate::error::{Diagnostics, Error, Result};
use crate::judge::Referee;
use crate::language::Builder;
use crate::model::Value;
use crate::parallel;
use crate::words::Say;
use crate::workspace::{PROBLEM_FILE, Solution, Suite};

/// The answer that all the voters agree on, or else what each said.
pub type Settled = Result<Value, Vec<Said>>;

pub struct Jury<'a> {
    suite: &'a Suite,
    referee: Referee<'a>,
    /// There is at least one.
    voters: Vec<Voter<'a>>,
}

impl<'a> Jury<'a> {
    /// Leaves out, with a warning, each candidate that a stored case shows to be wrong or that has no toolchain.
    /// It is an error if none is left.
    pub fn select(
        builder: &Builder,
        suite: &'a Suite,
        candidates: &[&'a Solution],
        say: Say,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        if candidates.is_empty() {
            return Err(suite.solutions_error(
                "no solution can give answers; add one that is not meant to fail",
            ));
        }
        let total = candidates.len() * suite.cases.len();
        let progress = Progress::start(say, "checking the solutions on the stored cases", total);
        let referee = Referee::build(builder, suite)?;
        let admit = |&solution: &&'a Solution| {
            Voter::admit(builder, suite, solution, referee.clone(), &progress)
        };

        let (mut voters, mut warnings) = (Vec::new(), Vec::new());
        for admission in parallel::map(candidates, parallel::cores(), admit) {
            match admission? {
                Admission::Admitted(voter, warning) => {
                    voters.push(*voter);
                    warnings.extend(warning);
                }
                Admission::Refused(reason) => warnings.push(reason),
            }
        }
        if voters.is_empty() {
            let reasons = warnings.iter().join("\n");
            return Err(suite.solutions_error(format!(
                "no solution can give answers, so nothing was stored\n{reasons}"
            )));
        }
        diagnostics.warnings.extend(warnings);
        if suite.lacks_checker() {
            let message = "several answers are right, so another right solution may fail these cases; add a checker";
            diagnostics
                .warnings
                .push(Error::at(suite.folder().join(PROBLEM_FILE), message));
        }
        Ok(Self {
            suite,
            referee,
            voters,
        })
    }

    pub fn ids(&self) -> Vec<&'a str> {
        self.voters
            .iter()
            .map(|voter| &*voter.solution.id)
            .collect()
    }

    /// The voter that is best fitted to take any input. Nothing if no voter compiles.
    pub fn strongest(&self) -> Option<&'a Solution> {
        let passing = self.voters.iter().find(|voter| voter.passes_all);
        let voter = passing.or_else(|| self.voters.iter().find(|voter| voter.compiles()))?;
        Some(voter.solution)
    }

    /// For a user who has not chosen to trust one solution, and may think that the answers were compared.
    pub fn lone_voter_warning(&self) -> Option<Error> {
        let [Voter { solution, .. }] = &self.voters[..] else {
            return None;
        };
        if !self.voters[0].compiles() || !self.suite.helpers.need_answers() {
            return None;
        }
        let message = format!(
            "the answers come from {} alone, and no other solution confirms them; \
             check them, or add a second solution, such as a brute force",
            solution.id
        );
        Some(Error::at(&solution.source.path, message))
    }

    /// One for each input. An error in the list is the checker's, on that input alone.
    pub fn unanimous_answers(
        &mut self,
        inputs: &[&[Value]],
        say: Say,
    ) -> Result<Vec<Result<Settled>>> {
        let votes = self.ask(inputs, say)?;
        let progress = Progress::start(say, "comparing the answers", inputs.len());
        let mut settled = Vec::new();
        for (input, said) in inputs.iter().zip(votes) {
            let answer = self.answer_with_votes(input, &said, said.len());
            settled.push(answer.map(|answer| answer.ok_or(said)));
            progress.step();
        }
        Ok(settled)
    }

    /// The answer that more than half of the voters, and at least `min_votes`, agree on.
    pub fn majority_answer(
        &mut self,
        input: &[Value],
        min_votes: usize,
        say: Say,
    ) -> Result<Option<Value>> {
        let said = self.ask(&[input], say)?.remove(0);
        self.answer_with_votes(input, &said, min_votes.max(said.len() / 2 + 1))
    }

    /// For each input, what each voter says.
    fn ask(&mut self, inputs: &[&[Value]], say: Say) -> Result<Vec<Vec<Said>>> {
        let Self {
            suite,
            referee,
            voters,
        } = self;
        let progress = Progress::start(say, "asking the solutions", voters.len() * inputs.len());
        let is_only_voter = voters.len() == 1;
        let voters = voters.iter_mut().map(Mutex::new).collect_vec();
        let by_voter = parallel::map(&voters, parallel::cores(), |voter| -> Result<Vec<Said>> {
            let mut voter = voter.lock().expect("each voter is locked once");
            let mut referee = referee.clone();
            let mut said = Vec::new();
            for input in inputs {
                said.push(voter.ask(suite, &mut referee, input, is_only_voter)?);
                progress.step();
            }
            Ok(said)
        });
        let mut by_input = vec![Vec::new(); inputs.len()];
        for column in by_voter {
            for (votes, said) in by_input.iter_mut().zip(column?) {
                votes.push(said);
            }
        }
        Ok(by_input)
    }

    /// The first answer that at least `needed` of the answers would pass against. An answer that the checker
    /// rejects outright is no vote.
    fn answer_with_votes(
        &mut self,
        input: &[Value],
        said: &[Said],
        needed: usize,
    ) -> Result<Option<Value>> {
        let mut sound = Vec::new();
        for answer in said.iter().flatten() {
            if self.referee.objection(input, answer)?.is_none() {
                sound.push(answer);
            }
        }
        if sound.len() < needed {
            return Ok(None);
        }
        for (position, &answer) in sound.iter().enumerate() {
            let mut votes = 0;
            for (other_position, other) in sound.iter().enumerate() {
                if other_position == position
                    || self.referee.disagreement(input, answer, other)?.is_none()
                {
                    votes += 1;
                }
            }
            if votes >= needed {
                return Ok(Some(answer.clone()));
            }
        }
        Ok(None)
    }
}
