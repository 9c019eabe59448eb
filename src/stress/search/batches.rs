//! The main loop of a search for a failure: plan a batch of inputs, run it, and repeat.
//!
//! The first batch has one input. After a batch that takes less than [`TARGET_BATCH_TIME`], the
//! next batch is twice as large. After a slower batch, the next is half as large. So fast solutions
//! get thousands of inputs at once, and a search among slow solutions still stops on time. The next
//! inputs are made while a batch runs.
//!
//! The *members* are the solutions that take part. A batch can end early, for example at a timeout.
//! An input that then lacks a planned reply goes back into the queue, and is planned again.

use std::fmt::Arguments;
use std::time::{Duration, Instant};

use super::confirm::Confirmation;
use super::pacing::{Account, Plan};
use super::plan::PlannedBatch;
use super::{Finding, Search};
use crate::error::Result;
use crate::model::Value;
use crate::parallel;
use crate::stress::batch::run_batch;
use crate::stress::evidence::Stage;
use crate::stress::examine::{Fault, Replies};
use crate::stress::measured_input::MeasuredInput;

/// A batch should take about this long. That makes the cost of starting threads and of waiting for
/// the solutions' processes small, and still lets the search stop on time.
const TARGET_BATCH_TIME: Duration = Duration::from_millis(40);
const MAX_BATCH_SIZE: usize = 4096;
/// A batch of stdin/stdout programs has at least one input for each core, counting at most this
/// many cores.
const MAX_COUNTED_CORES: usize = 8;

/// The replies to one input of a batch, and what was wrong with them.
struct InputResult {
    input: MeasuredInput,
    plan: Plan,
    replies: Replies,
    fault: Result<Option<Fault>>,
}

impl Search<'_> {
    /// Tries inputs until one fails, or until the search has to stop.
    pub(super) fn find_counterexample(&mut self, progress: &dyn Fn(Arguments)) -> Result<Finding> {
        while !self.should_stop(self.queue.next_position()) {
            let (seed, runs) = (self.options.seed, self.runs);
            progress(format_args!(
                "seed {seed}: tried {runs} inputs, no failure yet"
            ));
            let batch_start = Instant::now();
            if self.pacer.should_give_up() || !self.fill_queue()? {
                break;
            }
            let batch = self.plan_batch(self.batch_size);
            let results = self.run_planned_batch(batch)?;
            let finding = self.process_results(results, progress)?;
            self.cross_check.update_cost_models();
            self.end_batch(batch_start.elapsed());
            if let Some(finding) = finding {
                return Ok(finding);
            }
        }
        // A broken generator or validator is an error even if the search needed no more inputs.
        self.queue.check_error()?;
        Ok(Finding::Nothing)
    }

    /// Makes inputs if none is waiting. Returns false if no input is left to try.
    fn fill_queue(&mut self) -> Result<bool> {
        self.limit_generation_time();
        if !self.queue.waiting.is_empty() {
            return Ok(true);
        }
        self.queue.check_error()?;
        // Every valid input has been made, so the inputs that some member did not get are run now.
        if self.provider.has_tried_every_input() {
            let members = &self.cross_check.running;
            self.queue.start_catching_up(|input| {
                let times = members
                    .iter()
                    .map(|member| member.cost.predict(&input.features));
                times.max().unwrap_or_default()
            });
            return Ok(!self.queue.waiting.is_empty());
        }
        let deadline = self.generation_deadline();
        self.queue
            .make_inputs(&mut self.provider, self.batch_size, deadline);
        Ok(true)
    }

    /// Runs a batch and examines the replies. Meanwhile, it makes more inputs if few are waiting.
    fn run_planned_batch(&mut self, batch: PlannedBatch) -> Result<Vec<InputResult>> {
        let inputs: Vec<&[Value]> = batch.inputs.iter().map(|made| &made.input[..]).collect();
        let waiting_count = self.queue.waiting.len();
        // Until one input has run, the deadline for making inputs is extended. That extra time is
        // only for the first input, so no others are made while it runs.
        let needs_more_inputs = !inputs.is_empty()
            && self.runs > 0
            && waiting_count < self.batch_size
            && ((waiting_count + inputs.len()) as u64) < self.runs_left();
        let generation_deadline = self.generation_deadline();
        let deadline = if self.must_get_first_input() {
            None
        } else {
            self.deadline
        };

        let cross_check = &mut self.cross_check;
        let mut run = || -> Result<_> {
            let replies = run_batch(&mut cross_check.running, &batch.tasks, &inputs, deadline)?;
            let faults = cross_check.find_faults(&inputs, &replies);
            Ok((replies, faults))
        };
        let (replies, faults) = if needs_more_inputs {
            let make_inputs = || {
                self.queue
                    .make_inputs(&mut self.provider, self.batch_size, generation_deadline);
            };
            let ((), result) = parallel::join(make_inputs, run);
            result?
        } else {
            run()?
        };

        let planned = batch.inputs.into_iter().zip(batch.plans);
        let mut results = Vec::with_capacity(replies.len());
        for ((input, plan), (replies, fault)) in planned.zip(replies.into_iter().zip(faults)) {
            results.push(InputResult {
                input,
                plan,
                replies,
                fault,
            });
        }
        Ok(results)
    }

    /// Goes through the inputs of a batch in order, and returns the first counterexample.
    fn process_results(
        &mut self,
        results: Vec<InputResult>,
        progress: &dyn Fn(Arguments),
    ) -> Result<Option<Finding>> {
        for result in &results {
            self.charge_time(&result.plan, &result.replies);
        }
        let mut finding = None;
        let mut unfinished = Vec::new();
        for result in results {
            let InputResult {
                mut input,
                plan,
                replies,
                fault,
            } = result;
            if finding.is_some() {
                unfinished.push(input);
                continue;
            }
            let fault = fault?;
            let has_all_replies = replies.members.len() == plan.calls.len();
            // A failure counts even if another member has not got as far as this input.
            let has_failed = fault.as_ref().is_some_and(|fault| !fault.is_no_answer());
            if !has_all_replies && !has_failed {
                self.cross_check.record_costs(&input, &replies);
                unfinished.push(input);
                continue;
            }
            self.record_result(&mut input, &plan, &replies, fault.as_ref());
            if !has_failed {
                self.queue.finish(input);
                continue;
            }

            let mut examiner = self.cross_check.examiner();
            let attempt = examiner.make_attempt(input.input.clone(), replies, fault)?;
            match self.confirm(attempt, progress)? {
                Confirmation::Found(found) => {
                    finding = Some(*found);
                    self.queue.keep_failed(input);
                }
                Confirmation::SetAside if has_all_replies => self.queue.finish(input),
                Confirmation::SetAside => unfinished.push(input),
                Confirmation::Dismissed => {
                    // The failure was not the member's own, so the member gets the input again.
                    input.ask_for_second_look();
                    unfinished.push(input);
                }
            }
        }
        self.queue.put_back(unfinished);
        Ok(finding)
    }

    /// Counts an input that has run, and notes how far each member has got with it.
    fn record_result(
        &mut self,
        input: &mut MeasuredInput,
        plan: &Plan,
        replies: &Replies,
        fault: Option<&Fault>,
    ) {
        input.needs_second_look = false;
        if !input.is_counted {
            input.is_counted = true;
            self.runs += 1;
            if fault.is_some_and(Fault::is_no_answer) {
                let unanswerable = &mut self.cross_check.unanswerable;
                unanswerable.add(&input.input, &replies.replies);
            }
        }
        self.cross_check.record(input, replies, fault);
        for (member, reply) in replies.iter() {
            if reply.run_failure().is_some() && !plan.has_short_limit(member) {
                input.stages[member] = input.stages[member].max(Stage::Failed);
                // While the queue is catching up on inputs that were left out, they run from easy to
                // hard. So the rest would be too hard for this member as well.
                let is_excused = self.cross_check.running[member].is_excused(reply);
                if self.queue.is_catching_up && is_excused {
                    self.has_given_up[member] = true;
                }
            }
        }
    }

    /// Charges the time of one input to the pacer's accounts. Each account limits the share of the
    /// search's time that one kind of work may take.
    fn charge_time(&mut self, plan: &Plan, replies: &Replies) {
        let mut longest_time = Duration::ZERO;
        for (member, reply) in replies.iter() {
            if reply.answer().is_ok() {
                let time = reply.time.unwrap_or_default() + reply.wait_time;
                longest_time = longest_time.max(time);
                continue;
            }
            let account = if plan.has_short_limit(member) {
                Account::ShortTimeouts
            } else {
                Account::RealTimeouts
            };
            // A failed reply does not say how long the call waited for a core. But a failure ends the
            // member's part of the batch, so the time of that whole part is charged. One short limit
            // is added, as an estimate of the time for starting the member's next process.
            let running = &self.cross_check.running[member];
            self.pacer
                .charge(account, running.last_batch_time + running.short_limit);
        }
        if let Some(account) = plan.account {
            self.pacer.charge(account, longest_time);
        }
    }

    fn end_batch(&mut self, time: Duration) {
        self.pacer.end_batch(time);
        let size = if time < TARGET_BATCH_TIME {
            2 * self.batch_size
        } else {
            self.batch_size / 2
        };
        let min_size = if self.suite.problem.interface.is_whole_program() {
            parallel::cores().min(MAX_COUNTED_CORES)
        } else {
            1
        };
        self.batch_size = size.clamp(min_size, MAX_BATCH_SIZE);
    }
}
