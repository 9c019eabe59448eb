//! Chooses the solutions that vote on an input's answer, and asks them. `tally.rs` counts the votes.
//!
//! A *voter* is a solution that is trusted to give answers, and the *jury* is all the voters of a
//! problem. A *vote* is a voter's answer to one input, or the reason why it has no usable answer. A
//! *reference* is a voter with the comment `// verdikt: reference`.

use std::collections::BTreeMap;

use super::progress::StepCounter;
use super::tally::{Decision, Tally};
use super::voter::{Eligibility, MissingCause, Vote, Voter};
use crate::error::{Diagnostics, Error, Result};
use crate::judge::Referee;
use crate::language::Builder;
use crate::model::{FileRole, Value};
use crate::parallel;
use crate::words::{Progress, count};
use crate::workspace::{PROBLEM_FILE, Solution, Suite};

/// An input whose answer is wanted.
#[derive(Clone, Copy)]
pub struct Question<'i> {
    pub input: &'i [Value],
    /// Whether it is known that the references cannot finish this input, so that they are not asked.
    pub is_too_large_for_references: bool,
}

impl<'i> Question<'i> {
    pub fn for_all_voters(input: &'i [Value]) -> Self {
        Self {
            input,
            is_too_large_for_references: false,
        }
    }
}

/// The solutions of one problem that are trusted to give answers for new inputs.
pub struct Jury<'a> {
    suite: &'a Suite,
    /// The referee compares answers by the problem's rules, including its checker.
    referee: Referee<'a>,
    /// This list is never empty.
    voters: Vec<Voter<'a>>,
    /// The indices of the voters that decide where no reference finishes. A voter is removed when a
    /// reference shows that it has a bug, just as if it had got a stored case wrong.
    other_voters: Vec<usize>,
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
            return Err(suite.solutions_error(format!(
                "no solution can give answers; add a solution that is not meant to fail, or {}",
                suite.how_to_add(FileRole::Reference)
            )));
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
            let message = format!(
                "this problem has several right answers, so a correct solution may fail the new \
                 cases; {}",
                suite.how_to_add(FileRole::Checker)
            );
            warnings.push(Error::at(suite.folder().join(PROBLEM_FILE), message));
        }
        diagnostics.warnings.extend(warnings);
        Ok(Self {
            suite,
            referee,
            other_voters: (0..voters.len())
                .filter(|&voter| !voters[voter].solution.is_reference)
                .collect(),
            voters,
        })
    }

    /// Returns the ids of the voters, in the order in which their votes are listed.
    pub fn voter_ids(&self) -> Vec<&'a str> {
        let voters = self.voters.iter();
        voters.map(|voter| voter.solution.id.as_str()).collect()
    }

    /// Returns the first reference that compiles.
    pub fn reference(&self) -> Option<&'a Solution> {
        let mut voters = self.voters.iter();
        let voter = voters.find(|voter| voter.solution.is_reference && voter.compiles())?;
        Some(voter.solution)
    }

    /// Returns the voter that is most likely to finish a large input in time: the first that
    /// finished every stored case, or else the first that compiles. A reference is never chosen.
    pub fn most_capable_voter(&self) -> Option<&'a Solution> {
        let others = || {
            self.voters
                .iter()
                .filter(|voter| !voter.solution.is_reference)
        };
        if let Some(voter) = others().find(|voter| voter.passes_all_cases) {
            return Some(voter.solution);
        }
        let voter = others().find(|voter| voter.compiles())?;
        Some(voter.solution)
    }

    /// Returns a warning if some answers came from only one solution, which is not a reference.
    /// Without the warning, a user who did not choose that solution might believe that several
    /// solutions were compared.
    pub fn lone_voter_warning(&self, decisions: &[Result<Decision>]) -> Option<Error> {
        let [voter] = self.other_voters[..] else {
            return None;
        };
        let voter = &self.voters[voter];
        if !voter.compiles() || !self.suite.helpers.need_answers() {
            return None;
        }
        let id = &voter.solution.id;
        let Some(reference) = self.reference() else {
            let message = format!(
                "the answers come from {id} alone, and no other solution confirms them; \
                 check them, or {}",
                self.suite.how_to_add(FileRole::Reference)
            );
            return Some(Error::at(&voter.solution.source.path, message));
        };
        let unconfirmed = decisions.iter().flatten();
        let unconfirmed = unconfirmed
            .filter(|decision| decision.answer.is_some() && !decision.is_from_reference)
            .count();
        if unconfirmed == 0 {
            return None;
        }
        let message = format!(
            "{id} alone answered {}, because the reference {} is too slow there; \
             add a second fast solution to confirm such answers",
            count(unconfirmed, "input"),
            reference.id
        );
        Some(Error::at(&voter.solution.source.path, message))
    }

    /// Decides each question: by the references where they finish, and otherwise by a unanimous vote
    /// of the other voters. An error inside the list means that the checker failed on that one input.
    pub fn decide(
        &mut self,
        questions: &[Question],
        progress: Progress,
    ) -> Result<Vec<Result<Decision>>> {
        let votes_by_question = self.collect_votes(questions, progress)?;
        let counter = StepCounter::start(progress, "comparing the answers", questions.len());
        let mut tally = self.tally();
        // The references' questions come first, because they may show that another voter is wrong.
        let (for_references, for_others): (Vec<_>, Vec<_>) = votes_by_question
            .into_iter()
            .enumerate()
            .partition(|(_, votes)| tally.is_for_references(votes));
        let mut decisions = BTreeMap::new();
        let mut wrong_voters = Vec::new();
        for (index, votes) in for_references {
            let decision = tally.decide_by_references(questions[index].input, votes);
            if let Ok(decision) = &decision {
                wrong_voters.extend(decision.voters_with_bugs());
            }
            decisions.insert(index, decision);
            counter.step();
        }
        tally.others.retain(|voter| !wrong_voters.contains(voter));
        for (index, votes) in for_others {
            // All the remaining voters must agree. If none remains, the minimum of one vote is not
            // reached.
            let all = tally.others.len().max(1);
            decisions.insert(
                index,
                tally.decide_by_others(questions[index].input, votes, all),
            );
            counter.step();
        }
        self.other_voters = tally.others;
        Ok(decisions.into_values().collect())
    }

    /// Returns the references' answer. If they do not finish, it returns the answer that has at least
    /// `min_votes` votes, and the votes of more than half of the other voters. `None` means that
    /// there is no such answer.
    pub fn majority_answer(
        &mut self,
        input: &[Value],
        min_votes: usize,
        progress: Progress,
    ) -> Result<Option<Value>> {
        let question = Question::for_all_voters(input);
        let votes = self.collect_votes(&[question], progress)?.remove(0);
        let mut tally = self.tally();
        let decision = if tally.is_for_references(&votes) {
            tally.decide_by_references(input, votes)?
        } else {
            let majority = tally.others.len() / 2 + 1;
            tally.decide_by_others(input, votes, min_votes.max(majority))?
        };
        Ok(decision.answer)
    }

    fn tally(&mut self) -> Tally<'_, 'a> {
        let is_reference = |&voter: &usize| self.voters[voter].solution.is_reference;
        Tally {
            references: (0..self.voters.len()).filter(is_reference).collect(),
            others: self.other_voters.clone(),
            referee: &mut self.referee,
        }
    }

    /// Returns, for each question, the vote of each voter. The voters run in parallel.
    fn collect_votes(
        &mut self,
        questions: &[Question],
        progress: Progress,
    ) -> Result<Vec<Vec<Vote>>> {
        let steps = self.voters.len() * questions.len();
        let counter = StepCounter::start(progress, "asking the solutions", steps);
        let has_one_other_voter = self.other_voters.len() == 1;
        let voters = self.voters.iter_mut().collect();
        let votes_by_voter = parallel::map_owned(
            voters,
            parallel::cores(),
            |voter: &mut Voter| -> Result<_> {
                let is_reference = voter.solution.is_reference;
                let may_decide_alone = is_reference || has_one_other_voter;
                let mut referee = self.referee.clone();
                let mut votes = Vec::new();
                for question in questions {
                    if is_reference && question.is_too_large_for_references {
                        let description =
                            "not asked, because the input is too large for this reference";
                        votes.push(Err(MissingCause::Unfinished.described_as(description)));
                    } else {
                        let input = question.input;
                        votes.push(voter.vote(
                            self.suite,
                            &mut referee,
                            input,
                            may_decide_alone,
                        )?);
                    }
                    counter.step();
                }
                Ok(votes)
            },
        );

        let mut votes_by_question = vec![Vec::new(); questions.len()];
        for votes_of_voter in votes_by_voter {
            for (index, vote) in votes_of_voter?.into_iter().enumerate() {
                votes_by_question[index].push(vote);
            }
        }
        Ok(votes_by_question)
    }
}
