//! Chooses the solutions that vote on an input's answer, asks them, and counts their votes.
//!
//! A *voter* is a solution that is trusted to give answers, and the *jury* is all the voters of a
//! problem. A *vote* is a voter's answer to one input, or the reason why it has no usable answer.

use std::sync::Mutex;

use super::progress::StepCounter;
use super::voter::{Eligibility, Vote, Voter};
use crate::error::{Diagnostics, Error, Result};
use crate::judge::Referee;
use crate::language::Builder;
use crate::model::Value;
use crate::parallel;
use crate::words::Progress;
use crate::workspace::{PROBLEM_FILE, Solution, Suite};

/// The answer that all voters agree on or, if there is no such answer, the vote of each voter.
pub type Consensus = Result<Value, Vec<Vote>>;

/// The solutions of one problem that are trusted to give answers for new inputs.
pub struct Jury<'a> {
    suite: &'a Suite,
    /// The referee compares answers by the problem's rules, including its checker.
    referee: Referee<'a>,
    /// This list is never empty.
    voters: Vec<Voter<'a>>,
}

impl<'a> Jury<'a> {
    /// Forms a jury from `candidates`. A candidate is excluded, with a warning, if it gets a stored
    /// case wrong or if its compiler is not installed. It is an error if no candidate is left.
    pub fn select(
        builder: &Builder,
        suite: &'a Suite,
        candidates: &[&'a Solution],
        progress: Progress,
        diagnostics: &mut Diagnostics,
    ) -> Result<Self> {
        if candidates.is_empty() {
            return Err(suite.solutions_error(
                "no solution can give answers; add a solution that is not meant to fail",
            ));
        }
        let task = "checking the solutions on the stored cases";
        let counter = StepCounter::start(progress, task, candidates.len() * suite.cases.len());
        let referee = Referee::build(builder, suite)?;
        let eligibilities = parallel::map(candidates, parallel::cores(), |solution| {
            Voter::check_eligibility(builder, suite, solution, referee.clone(), &counter)
        });

        let mut voters = Vec::new();
        let mut warnings = Vec::new();
        for eligibility in eligibilities {
            match eligibility? {
                Eligibility::Eligible(voter) => voters.push(*voter),
                Eligibility::EligibleWithWarning(voter, warning) => {
                    voters.push(*voter);
                    warnings.push(warning);
                }
                Eligibility::Excluded(reason) => warnings.push(reason),
            }
        }
        if voters.is_empty() {
            let reasons: Vec<_> = warnings.iter().map(Error::to_string).collect();
            return Err(suite.solutions_error(format!(
                "no solution can give answers, so nothing was stored\n{}",
                reasons.join("\n")
            )));
        }
        if suite.lacks_checker() {
            let message = "this problem has several right answers, so a correct solution may \
                           fail the new cases; add a checker";
            warnings.push(Error::at(suite.folder().join(PROBLEM_FILE), message));
        }
        diagnostics.warnings.extend(warnings);
        Ok(Self {
            suite,
            referee,
            voters,
        })
    }

    /// Returns the ids of the voters, in the order in which their votes are listed.
    pub fn voter_ids(&self) -> Vec<&'a str> {
        let voters = self.voters.iter();
        voters.map(|voter| voter.solution.id.as_str()).collect()
    }

    /// Returns the voter that is most likely to finish a large input in time: the first that
    /// finished every stored case, or else the first that compiles. It returns `None` if no voter
    /// compiles.
    pub fn most_capable_voter(&self) -> Option<&'a Solution> {
        if let Some(voter) = self.voters.iter().find(|voter| voter.passes_all_cases) {
            return Some(voter.solution);
        }
        let voter = self.voters.iter().find(|voter| voter.compiles())?;
        Some(voter.solution)
    }

    /// Returns a warning if the answers will come from only one solution. Without the warning, a
    /// user who did not choose that solution might believe that several solutions were compared.
    pub fn lone_voter_warning(&self) -> Option<Error> {
        let [voter] = self.voters.as_slice() else {
            return None;
        };
        if !voter.compiles() || !self.suite.helpers.need_answers() {
            return None;
        }
        let message = format!(
            "the answers come from {} alone, and no other solution confirms them; \
             check them, or add a second solution, such as a brute force",
            voter.solution.id
        );
        Some(Error::at(&voter.solution.source.path, message))
    }

    /// Returns, for each input, the answer that all voters agree on, or else their votes. An error
    /// inside the list means that the checker failed on that one input.
    pub fn unanimous_answers(
        &mut self,
        inputs: &[&[Value]],
        progress: Progress,
    ) -> Result<Vec<Result<Consensus>>> {
        let votes_by_input = self.collect_votes(inputs, progress)?;
        let counter = StepCounter::start(progress, "comparing the answers", inputs.len());
        let mut results = Vec::new();
        for (input, votes) in inputs.iter().zip(votes_by_input) {
            results.push(match self.find_agreed_answer(input, &votes, votes.len()) {
                Ok(Some(answer)) => Ok(Ok(answer)),
                Ok(None) => Ok(Err(votes)),
                Err(error) => Err(error),
            });
            counter.step();
        }
        Ok(results)
    }

    /// Returns the answer that more than half of the voters agree on, and at least `min_votes` of
    /// them. It returns `None` if there is no such answer.
    pub fn majority_answer(
        &mut self,
        input: &[Value],
        min_votes: usize,
        progress: Progress,
    ) -> Result<Option<Value>> {
        let votes = self.collect_votes(&[input], progress)?.remove(0);
        let majority = votes.len() / 2 + 1;
        self.find_agreed_answer(input, &votes, min_votes.max(majority))
    }

    /// Returns, for each input, the vote of each voter. The voters run in parallel.
    fn collect_votes(&mut self, inputs: &[&[Value]], progress: Progress) -> Result<Vec<Vec<Vote>>> {
        let steps = self.voters.len() * inputs.len();
        let counter = StepCounter::start(progress, "asking the solutions", steps);
        let is_only_voter = self.voters.len() == 1;
        // `parallel::map` gives out shared references, so each voter needs a lock to be mutable.
        let voters: Vec<_> = self.voters.iter_mut().map(Mutex::new).collect();
        let votes_by_voter = parallel::map(&voters, parallel::cores(), |voter| -> Result<_> {
            let mut voter = voter.lock().expect("each voter is locked once");
            let mut referee = self.referee.clone();
            let mut votes = Vec::new();
            for input in inputs {
                votes.push(voter.vote(self.suite, &mut referee, input, is_only_voter)?);
                counter.step();
            }
            Ok(votes)
        });

        let mut votes_by_input = vec![Vec::new(); inputs.len()];
        for votes_of_voter in votes_by_voter {
            for (index, vote) in votes_of_voter?.into_iter().enumerate() {
                votes_by_input[index].push(vote);
            }
        }
        Ok(votes_by_input)
    }

    /// Returns the first answer that at least `min_votes` of the votes agree with, or `None`. An
    /// answer that is invalid in itself, because the checker rejects it for example, does not
    /// count.
    fn find_agreed_answer(
        &mut self,
        input: &[Value],
        votes: &[Vote],
        min_votes: usize,
    ) -> Result<Option<Value>> {
        let mut valid_answers = Vec::new();
        for vote in votes {
            let Ok(answer) = vote else { continue };
            let rejection = self.referee.validate_answer(input, answer)?;
            if rejection.is_none() {
                valid_answers.push(answer);
            }
        }
        if valid_answers.len() < min_votes {
            return Ok(None);
        }
        for (index, &answer) in valid_answers.iter().enumerate() {
            let mut agreeing = 0;
            for (other_index, other) in valid_answers.iter().enumerate() {
                let is_same_vote = other_index == index;
                if is_same_vote || self.referee.disagreement(input, answer, other)?.is_none() {
                    agreeing += 1;
                }
            }
            if agreeing >= min_votes {
                return Ok(Some(answer.clone()));
            }
        }
        Ok(None)
    }
}
