//! Several solutions as each other's oracle.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use crate::error::Result;
use crate::judge::Referee;
use crate::model::{Fault, Interface, Mismatch, Printed, Solution, Value, Verdict};
use crate::parallel;
use crate::worker::{Program, Runner};

#[derive(Clone)]
pub struct Response {
    pub answer: Result<Value, Fault>,
    pub time: Duration,
    pub printed: Printed,
}

/// What is wrong on one input, by the members' positions. Shrinking must keep it the same.
#[derive(Debug, Clone, PartialEq)]
pub enum Trouble {
    /// With the `file:line` that its message names, if any.
    Fault {
        who: usize,
        verdict: Verdict,
        place: Option<String>,
    },
    /// The answer is of the wrong type, or the checker rejects it outright.
    Invalid {
        who: usize,
    },
    Disagreement {
        one: usize,
        other: usize,
    },
}

impl Trouble {
    fn involved(&self) -> Vec<usize> {
        match *self {
            Self::Fault { who, .. } | Self::Invalid { who } => vec![who],
            Self::Disagreement { one, other } => vec![one, other],
        }
    }

    pub fn is_about_limits(&self) -> bool {
        matches!(self, Self::Fault { verdict: Verdict::TimeLimit | Verdict::MemoryLimit, .. })
    }
}

/// Every member's response to one input.
pub struct Hearing {
    pub input: Vec<Value>,
    pub responses: Vec<Response>,
    pub trouble: Option<Trouble>,
    pub mismatch: Option<Mismatch>,
}

impl Hearing {
    /// One sentence on what is wrong.
    pub fn headline(&self, members: &[&Solution]) -> String {
        let why = self.mismatch.as_ref().map(|mismatch| &*mismatch.headline).unwrap_or_default();
        match self.trouble {
            Some(Trouble::Fault { who, verdict, .. }) => format!("{} gets {verdict}", members[who].id),
            Some(Trouble::Invalid { who }) => {
                format!("{} gives an answer that cannot be right: {why}", members[who].id)
            }
            Some(Trouble::Disagreement { one, other }) => {
                format!("{} and {} disagree", members[one].id, members[other].id)
            }
            None => "the slowest input found".to_owned(),
        }
    }
}

pub struct Panel<'a> {
    pub members: Vec<&'a Solution>,
    runners: Vec<Mutex<Runner>>,
    referee: Referee<'a>,
    interface: &'a Interface,
}

impl<'a> Panel<'a> {
    pub fn new(
        members: Vec<(&'a Solution, Program)>,
        referee: Referee<'a>,
        interface: &'a Interface,
    ) -> Self {
        let (members, runners) =
            members.iter().map(|(solution, program)| (*solution, Mutex::new(Runner::new(program)))).unzip();
        Self { members, runners, referee, interface }
    }

    pub fn restart(&mut self) {
        self.runners
            .iter_mut()
            .for_each(|runner| runner.get_mut().unwrap_or_else(PoisonError::into_inner).restart());
    }

    /// One member's responses, up to its first fault.
    fn ask(&self, who: usize, inputs: &[Vec<Value>]) -> Result<Vec<Response>> {
        let mut runner = self.runners[who].lock().unwrap_or_else(PoisonError::into_inner);
        let mut responses: Vec<Response> = Vec::with_capacity(inputs.len());
        while responses.len() < inputs.len() && responses.last().is_none_or(|last| last.answer.is_ok()) {
            let replies = runner.call_some(inputs[responses.len()..].iter().map(Vec::as_slice))?;
            responses.extend(replies.into_iter().map(|mut reply| Response {
                time: reply.time.unwrap_or_default(),
                printed: std::mem::take(&mut reply.printed),
                answer: reply.into_answer().map(|sent| self.interface.answer_from(sent)),
            }));
        }
        Ok(responses)
    }

    /// The hearings in order, up to the first with trouble.
    pub fn hear_all(&mut self, inputs: &[Vec<Value>], threads: usize) -> Result<Vec<Hearing>> {
        let everyone: Vec<_> = (0..self.members.len()).collect();
        let by_member = parallel::map(&everyone, threads, |&who| self.ask(who, inputs).map(Vec::into_iter));
        let mut by_member = by_member.into_iter().collect::<Result<Vec<_>>>()?;
        let mut hearings: Vec<Hearing> = Vec::with_capacity(inputs.len());
        for input in inputs {
            let Some(responses) = by_member.iter_mut().map(Iterator::next).collect::<Option<Vec<_>>>() else {
                break;
            };
            let (trouble, mismatch) = self.weigh(input, &everyone, &responses)?.unzip();
            let is_last = trouble.is_some();
            hearings.push(Hearing { input: input.clone(), responses, trouble, mismatch: mismatch.flatten() });
            if is_last {
                break;
            }
        }
        Ok(hearings)
    }

    /// One member at a time, so that none disturbs another's time.
    pub fn hear(&mut self, input: Vec<Value>) -> Result<Hearing> {
        Ok(self.hear_all(&[input], 1)?.swap_remove(0))
    }

    pub fn hear_afresh(&mut self, input: Vec<Value>) -> Result<Hearing> {
        self.restart();
        self.hear(input)
    }

    /// Asks only the members that the trouble involves.
    pub fn reproduces(&mut self, trouble: &Trouble, input: &[Value]) -> Result<bool> {
        if let Trouble::Fault { who, verdict, .. } = *trouble
            && trouble.is_about_limits()
        {
            return self.far_exceeds(who, verdict, input);
        }
        let (involved, inputs) = (trouble.involved(), [input.to_vec()]);
        let responses = involved
            .iter()
            .map(|&who| Ok(self.ask(who, &inputs)?.swap_remove(0)))
            .collect::<Result<Vec<_>>>()?;
        Ok(self.weigh(input, &involved, &responses)?.is_some_and(|(found, _)| found == *trouble))
    }

    /// An input shrunk to the very edge of a limit would fail only now and then.
    fn far_exceeds(&mut self, who: usize, verdict: Verdict, input: &[Value]) -> Result<bool> {
        let mut program =
            self.runners[who].get_mut().unwrap_or_else(PoisonError::into_inner).program().clone();
        match verdict {
            Verdict::TimeLimit => program.limits.time *= 3,
            _ => program.limits.memory_bytes *= 2,
        }
        Ok(Runner::new(&program).call(input)?.answers.is_err_and(|fault| fault.verdict == verdict))
    }

    fn weigh(
        &mut self,
        input: &[Value],
        members: &[usize],
        responses: &[Response],
    ) -> Result<Option<(Trouble, Option<Mismatch>)>> {
        let mut answers = Vec::with_capacity(members.len());
        for (&who, response) in members.iter().zip(responses) {
            match &response.answer {
                Ok(answer) => answers.push((who, answer)),
                Err(fault) => {
                    return Ok(Some((
                        Trouble::Fault { who, verdict: fault.verdict, place: place_in(&fault.reason) },
                        None,
                    )));
                }
            }
        }
        for &(who, answer) in &answers {
            if let Some(mismatch) = self.referee.objection(input, answer)? {
                return Ok(Some((Trouble::Invalid { who }, Some(mismatch))));
            }
        }
        let Some((&(one, first), rest)) = answers.split_first() else { return Ok(None) };
        for &(other, answer) in rest {
            if let Some(mismatch) = self.referee.disagreement(input, first, answer)? {
                return Ok(Some((Trouble::Disagreement { one, other }, Some(mismatch))));
            }
        }
        Ok(None)
    }

    /// The reference's answer, or else the one that at least two, and more than half, agree on.
    pub fn settled_answer(&mut self, hearing: &Hearing, reference: Option<usize>) -> Result<Option<Value>> {
        let mut sound = Vec::new();
        for (who, response) in hearing.responses.iter().enumerate() {
            if let Ok(answer) = &response.answer
                && self.referee.objection(&hearing.input, answer)?.is_none()
            {
                sound.push((who, answer));
            }
        }
        if let Some(reference) = reference {
            return Ok(sound.iter().find(|(who, _)| *who == reference).map(|(_, answer)| (*answer).clone()));
        }
        sound.retain(|(who, _)| self.members[*who].expects.is_none());
        let voters = self.members.iter().filter(|member| member.expects.is_none()).count();
        for (_, answer) in &sound {
            let mut votes = 0;
            for (_, other) in &sound {
                votes += usize::from(self.referee.disagreement(&hearing.input, answer, other)?.is_none());
            }
            if votes >= 2 && 2 * votes > voters {
                return Ok(Some((*answer).clone()));
            }
        }
        Ok(None)
    }
}

/// The first `file:line` in a message. The rest of it changes with the input.
fn place_in(reason: &str) -> Option<String> {
    let names_a_line =
        |word: &&str| word.split(':').skip(1).any(|part| part.starts_with(|c: char| c.is_ascii_digit()));
    reason.split_whitespace().find(names_a_line).map(str::to_owned)
}
