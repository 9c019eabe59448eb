//! Chooses the inputs of the next batch, and says how each member is called on them.
//!
//! The *members* are the solutions that take part. A *slow* member may exceed the limits, and an
//! *ordinary* member may not. `pacing/` decides who gets an input, and this file gives it the facts.
//! A search is *catching up* when it has made every valid input, and runs those that it left out.

use super::Search;
use super::pacing::{Decision, Expense, Forecast, Offer, Plan, PlannedCall};
use crate::stress::batch::Task;
use crate::stress::cost::Features;
use crate::stress::evidence::Stage;
use crate::stress::measured_input::MeasuredInput;
use crate::stress::member::{CallMode, Role, RunningMember};

/// The inputs of one batch, each with its plan.
pub struct PlannedBatch {
    pub inputs: Vec<MeasuredInput>,
    pub plans: Vec<Plan>,
    /// The tasks of each member.
    pub tasks: Vec<Vec<Task>>,
}

impl Search<'_> {
    /// Takes up to `batch_size` inputs from the queue, and returns those that are to be run.
    pub(super) fn plan_batch(&mut self, batch_size: usize) -> PlannedBatch {
        let mut batch = PlannedBatch {
            inputs: Vec::new(),
            plans: Vec::new(),
            tasks: vec![Vec::new(); self.cross_check.members.len()],
        };
        let active_members = self.cross_check.active_members();
        let ordinary_count = self.cross_check.members_with_role(Role::Ordinary).len();
        let has_slow_member = ordinary_count < active_members.len();
        // A slow member adds nothing if its answers cannot be compared.
        let needs_slow_member = has_slow_member
            && !self.cross_check.can_check(ordinary_count)
            && self.cross_check.can_check(active_members.len());
        // With no deadline, nothing is gained by leaving out an input that all members can finish.
        let runs_every_input = self.deadline.is_none() && !has_slow_member;
        let is_near_deadline = self.is_near_deadline();

        let mut forecasts = Vec::new();
        for _ in 0..batch_size {
            if batch.inputs.len() as u64 >= self.runs_left() {
                break;
            }
            let Some(input) = self.queue.waiting.pop_front() else {
                break;
            };
            forecasts.clear();
            for &member in &active_members {
                let running = &self.cross_check.running[member];
                forecasts.push(forecast(member, running, &input.features));
            }
            let decision = if self.queue.is_catching_up || runs_every_input {
                self.decide_without_pacing(&input, &forecasts)
            } else {
                self.pacer.decide(Offer {
                    forecasts: &forecasts,
                    is_huge: input.features.is_huge(),
                    is_required: input.is_required,
                    is_checked_without_slow: !needs_slow_member,
                    is_near_deadline,
                })
            };
            match decision {
                Decision::Run(plan) => self.add_to_batch(&mut batch, input, plan, is_near_deadline),
                Decision::Skip => self.queue.finish(input),
                Decision::Wait => {
                    self.queue.waiting.push_front(input);
                    break;
                }
            }
        }
        batch
    }

    /// Gives an input to every member that may still be able to answer it.
    fn decide_without_pacing(&self, input: &MeasuredInput, forecasts: &[Forecast]) -> Decision {
        let mut plan = Plan::default();
        let mut is_needed = false;
        for forecast in forecasts {
            let stage = input.stages[forecast.member];
            if stage != Stage::Failed && !self.has_given_up[forecast.member] {
                plan.calls.push(PlannedCall::with_real_limit(forecast));
                is_needed |= stage == Stage::NotAnswered || input.needs_second_look;
            }
        }
        if is_needed {
            Decision::Run(plan)
        } else {
            Decision::Skip
        }
    }

    fn add_to_batch(
        &self,
        batch: &mut PlannedBatch,
        input: MeasuredInput,
        plan: Plan,
        is_near_deadline: bool,
    ) {
        for call in &plan.calls {
            let member = &self.cross_check.running[call.member];
            // A `TLE` in a runtime that was already running must be confirmed in a new process, which
            // takes a second time limit. A search may overrun a strict deadline by only one time
            // limit.
            let must_avoid_second_limit = is_near_deadline
                && self.has_strict_deadline
                && member.may_start_warm
                && member.role == Role::Ordinary;
            let mode = if call.has_short_limit {
                CallMode::Short
            } else if must_avoid_second_limit {
                member.mode_with_one_limit(&input.features)
            } else {
                CallMode::Shared
            };
            batch.tasks[call.member].push(Task {
                input: batch.inputs.len(),
                mode,
                predicted_time: call.predicted_time,
            });
        }
        batch.inputs.push(input);
        batch.plans.push(plan);
    }
}

fn forecast(member: usize, running: &RunningMember, features: &Features) -> Forecast {
    let cost = &running.cost;
    let time = cost.predict(features);
    let fits_short_limit = running.fits_short_limit(features);
    let expense = if cost.is_cheap(time) {
        Expense::Cheap
    } else if fits_short_limit {
        Expense::Medium
    } else {
        Expense::Long
    };
    // A slow member usually gets a short time limit, with two exceptions. Its first call gets the
    // real limit, to show how long the member needs just to start. So does a huge input, if the
    // member is not a brute force and so can probably finish it.
    let is_brute_force = cost.has_failed_below_huge();
    let deserves_real_limit = cost.is_empty() || (features.is_huge() && !is_brute_force);
    Forecast {
        member,
        time,
        expense,
        is_slow: running.role == Role::Slow,
        needs_real_limit: !fits_short_limit || deserves_real_limit,
        is_brute_force,
    }
}
