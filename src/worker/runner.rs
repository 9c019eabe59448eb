//! The one policy for running a program: when its process is replaced, when a call is made again, and when
//! to give up. Every command asks a [`Runner`], and they differ only in what they ask.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::calls::Worker;
use super::protocol::Request;
use super::{Program, Reply, dialogue};
use crate::error::{Error, Result};
use crate::model::{Cause, Expected, Failure, Fault, Outcome, Printed, Value, Verdict};

const MAX_BATCH_CALLS: usize = 1024;
/// A call whose fault may not be its own is made again, in a fresh process, at most this often.
const MAX_RETRIES: usize = 2;
/// So many wrong answers of unchecked code are asked for again, though they ran alone, to see if they change.
const MAX_REPETITIONS: usize = 3;

#[derive(Debug, Clone, Copy)]
pub struct Policy {
    pub isolation: Isolation,
    /// After so many, the rest of the inputs are not worth the wait.
    pub most_timeouts: usize,
    /// Answers may come in bulk, until a call fails or prints and has to be told from the others.
    pub takes_bulk: bool,
}

/// What a call does not share with the calls before it.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Isolation {
    Nothing,
    /// The solution's statics and globals. An interpreter loads it anew, which is quicker than starting again.
    State,
    Process,
}

impl Policy {
    /// For stored cases.
    pub const USUAL: Self = Self {
        isolation: Isolation::Nothing,
        most_timeouts: 3,
        takes_bulk: false,
    };
    /// For those who decide themselves what a fault means.
    pub const PERSISTENT: Self = Self {
        most_timeouts: usize::MAX,
        ..Self::USUAL
    };
    /// For very many inputs, of which hardly any fails.
    pub const SEARCH: Self = Self {
        takes_bulk: true,
        ..Self::PERSISTENT
    };
    /// For a checker, a validator or a generator, which is broken if it hangs once.
    pub const HELPER: Self = Self {
        most_timeouts: 1,
        ..Self::USUAL
    };
}

pub struct Runner {
    program: Arc<Program>,
    policy: Policy,
    /// How often each call is made under one clock.
    pub repeats: u32,
    worker: Worker,
    /// Doubles while calls are quick, so that little is sent in vain when they are not.
    batch_calls: usize,
    timeouts: Arc<AtomicUsize>,
    /// A second opinion changes no verdict, only its explanation, so its cost is bounded.
    second_opinions_left: usize,
    repetitions_left: usize,
    /// Makes the calls that must not meet the worker's state, nor disturb it.
    spare: Option<Box<Self>>,
    /// The machine's trouble would only be met again.
    trouble: Option<Error>,
}

impl Runner {
    pub fn new(program: impl Into<Arc<Program>>, policy: Policy) -> Self {
        let program = program.into();
        Self {
            second_opinions_left: if program.runtime.is_interpreter {
                10
            } else {
                1000
            },
            repetitions_left: if program.is_unchecked {
                MAX_REPETITIONS
            } else {
                0
            },
            worker: Worker::new(program.clone()),
            program,
            policy,
            repeats: 1,
            batch_calls: 1,
            timeouts: Arc::default(),
            spare: None,
            trouble: None,
        }
    }

    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// Whether calls share nothing, so that siblings may divide the inputs without changing a verdict.
    pub fn is_divisible(&self) -> bool {
        self.policy.isolation != Isolation::Nothing || self.program.interface.is_stream()
    }

    /// A runner with its own process, which gives up when this one does.
    pub fn sibling(&self) -> Self {
        Self {
            timeouts: self.timeouts.clone(),
            ..Self::new(self.program.clone(), self.policy)
        }
    }

    /// The next call gets a fresh process.
    pub fn restart(&mut self) {
        self.worker = Worker::new(self.program.clone());
    }

    /// The next call gets a fresh process of this program.
    pub fn restart_as(&mut self, program: Arc<Program>) {
        self.program = program;
        self.restart();
    }

    /// Nothing between a restart and the next call.
    pub fn process_id(&self) -> Option<u32> {
        self.worker.process_id()
    }

    pub fn reply(&mut self, input: &[Value]) -> Result<Reply> {
        self.next_replies(&[input]).swap_remove(0)
    }

    /// One for each input, in order. Few calls are made ahead of those that are asked for.
    pub fn replies(
        &mut self,
        mut inputs: &[impl AsRef<[Value]>],
    ) -> impl Iterator<Item = Result<Reply>> {
        let next_batch = move || {
            let replies = (!inputs.is_empty()).then(|| self.next_replies(inputs))?;
            inputs = &inputs[replies.len()..];
            Some(replies)
        };
        std::iter::from_fn(next_batch).flatten()
    }

    /// The reply with nothing left over from earlier calls.
    pub fn reply_alone(&mut self, input: &[Value]) -> Result<Reply> {
        let policy = Policy {
            isolation: Isolation::State,
            ..Policy::PERSISTENT
        };
        self.spare
            .get_or_insert_with(|| Box::new(Self::new(self.program.clone(), policy)))
            .reply(input)
    }

    /// What `judge` makes of the reply to each input. A failure that is not `expected` is tried alone too.
    pub fn outcomes(
        &mut self,
        inputs: &[impl AsRef<[Value]>],
        expected: Option<&Expected>,
        mut judge: impl FnMut(usize, Reply) -> Result<Outcome>,
    ) -> Vec<Result<Outcome>> {
        let mut outcomes = Vec::with_capacity(inputs.len());
        while outcomes.len() < inputs.len() {
            for reply in self.next_replies(&inputs[outcomes.len()..]) {
                let index = outcomes.len();
                let judge = |reply| judge(index, reply);
                outcomes.push(reply.and_then(|reply| {
                    self.confirm(inputs[index].as_ref(), reply, expected, judge)
                }));
            }
        }
        outcomes
    }

    fn confirm(
        &mut self,
        input: &[Value],
        reply: Reply,
        expected: Option<&Expected>,
        mut judge: impl FnMut(Reply) -> Result<Outcome>,
    ) -> Result<Outcome> {
        let may_differ_alone = !reply.ran_alone && self.second_opinions_left > 0;
        let mut outcome = judge(reply)?;
        let is_wrong = outcome.verdict() == Verdict::WrongAnswer;
        if outcome.failure.is_none() || expected.is_some_and(|it| it.allows(outcome.verdict())) {
            return Ok(outcome);
        } else if may_differ_alone {
            self.second_opinions_left -= 1;
        } else if is_wrong && self.repetitions_left > 0 {
            self.repetitions_left -= 1;
        } else {
            return Ok(outcome);
        }
        let again = judge(self.reply_alone(input)?)?;
        let is_erratic =
            self.program.is_unchecked && is_wrong && again.mismatch() != outcome.mismatch();
        if let Some(failure) = &mut outcome.failure {
            failure.passes_alone = may_differ_alone && again.failure.is_none();
            failure.is_erratic = is_erratic;
        }
        Ok(outcome)
    }

    /// Siblings may have run past the last timeout that counts. This leaves what one runner would have given.
    pub fn give_up_in_order(&self, outcomes: &mut [Result<Outcome>]) {
        let mut timeouts = 0;
        for outcome in outcomes {
            if timeouts >= self.policy.most_timeouts {
                let failure = Some(Failure::new(
                    Cause::Fault(self.given_up()),
                    Printed::default(),
                    None,
                ));
                *outcome = Ok(Outcome {
                    time: None,
                    memory_bytes: None,
                    failure,
                    transcript: None,
                });
            }
            if outcome
                .as_ref()
                .is_ok_and(|outcome| outcome.verdict() == Verdict::TimeLimit)
            {
                timeouts += 1;
            }
        }
    }

    /// Whether an input is far past a limit. One at the very edge would fail only now and then.
    pub fn far_exceeds(&self, limit: Verdict, input: &[Value]) -> Result<bool> {
        let mut program = Program::clone(&self.program);
        match limit {
            Verdict::TimeLimit => program.limits.time *= 3,
            _ => program.limits.memory_bytes *= 2,
        }
        let reply = Self::new(program, self.policy).reply(input)?;
        Ok(reply.verdict() == Some(limit))
    }

    fn given_up(&self) -> Fault {
        let remedy = "--run-all or VERDIKT_RUN_ALL=1 runs every case";
        Fault::new(
            Verdict::Skipped,
            format!("skipped after {} TLEs; {remedy}", self.policy.most_timeouts),
        )
    }

    /// Answers the first of the inputs, and as many after it as come cheaply.
    fn next_replies(&mut self, inputs: &[impl AsRef<[Value]>]) -> Vec<Result<Reply>> {
        if self.timeouts.load(Relaxed) >= self.policy.most_timeouts {
            return vec![Ok(Reply::new(Err(self.given_up())))];
        }
        let mut replies = self.call(inputs);
        // A fault ends its batch, and its worker.
        let last = replies.len() - 1;
        for _ in 0..MAX_RETRIES {
            if replies[last].as_ref().is_ok_and(|reply| reply.is_doubtful) {
                replies[last] = self.call(&inputs[last..=last]).swap_remove(0);
            }
        }
        if replies[last]
            .as_ref()
            .is_ok_and(|reply| reply.verdict() == Some(Verdict::TimeLimit))
        {
            self.timeouts.fetch_add(1, Relaxed);
        }
        replies
    }

    fn call(&mut self, inputs: &[impl AsRef<[Value]>]) -> Vec<Result<Reply>> {
        if let Some(error) = &self.trouble {
            return vec![Err(error.clone())];
        }
        if let Some(held) = dialogue::hold(&self.program, inputs[0].as_ref()) {
            self.trouble = held.as_ref().err().cloned();
            return vec![held.flatten()];
        }
        let is_alone = self.is_divisible();
        let reloads =
            self.policy.isolation == Isolation::State && self.program.runtime.is_interpreter;
        let inputs = &inputs[..inputs
            .len()
            .min(if is_alone { 1 } else { self.batch_calls })];
        let holds =
            self.policy.takes_bulk && inputs.len() > 1 && !self.program.runtime.is_interpreter;
        let replies = self.worker.serve(
            inputs,
            Request {
                repeats: self.repeats,
                reloads,
                holds,
            },
        );
        let has_failed = replies.iter().any(is_failure);
        let can_go_on = match (self.program.interface.is_stream(), is_alone) {
            (true, _) => self.worker.has_empty_folder(),
            (false, true) => reloads && !has_failed && self.worker.has_empty_folder(),
            (false, false) => !has_failed,
        };
        if !can_go_on {
            self.restart();
        }
        self.batch_calls = if has_failed {
            1
        } else {
            (2 * replies.len()).min(MAX_BATCH_CALLS)
        };
        self.trouble = replies
            .iter()
            .find_map(|reply| reply.as_ref().err())
            .cloned();
        if holds && has_failed {
            self.policy.takes_bulk = false;
            // A failure that does not come again has still happened, so the first replies then stand.
            return self.replies_up_to_failure(inputs).unwrap_or(replies);
        }
        if holds
            && replies
                .iter()
                .flatten()
                .any(|reply| reply.printed.total_bytes() > 0)
        {
            self.policy.takes_bulk = false;
            return self.call(inputs);
        }
        replies
    }

    /// Makes the calls until one fails, and returns nothing if none does.
    fn replies_up_to_failure(
        &mut self,
        inputs: &[impl AsRef<[Value]>],
    ) -> Option<Vec<Result<Reply>>> {
        let mut replies = Vec::new();
        while replies.len() < inputs.len() {
            replies.extend(self.call(&inputs[replies.len()..]));
            if replies.last().is_some_and(is_failure) {
                return Some(replies);
            }
        }
        None
    }
}

fn is_failure(reply: &Result<Reply>) -> bool {
    !reply.as_ref().is_ok_and(|reply| reply.answers.is_ok())
}
