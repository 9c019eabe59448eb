//! One solution that takes part in a search: its processes, and what is known about it so far.
//!
//! A *call* is one run of the solution on one input. A *slow* member is one that is allowed to
//! exceed the time and memory limits, such as a brute force. Waiting for the whole time limit would
//! be too expensive for such a member, so most of its calls get a *short limit* instead.

use std::sync::Arc;
use std::time::Duration;

use super::cost::{CostModel, Features};
use super::evidence::Evidence;
use crate::error::Result;
use crate::model::{RunFailure, Value, Verdict};
use crate::worker::{Program, Reply, RunPolicy, Runner};
use crate::workspace::Solution;

const SHORT_LIMIT: Duration = Duration::from_millis(100);
/// Code that a JIT compiler has not optimised yet is slow, and each timeout throws away the work of
/// that compiler. So such a program gets a longer short limit.
const SHORT_LIMIT_WITH_JIT: Duration = Duration::from_millis(400);
/// A slow member keeps up with another member if it takes at most this many times as long.
const KEEP_UP_FACTOR: u32 = 4;

/// Which inputs a member gets, and whether it may exceed a limit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The member must keep to the limits.
    Ordinary,
    /// The member may exceed the limits, and gets only the inputs that it can finish.
    Slow,
    /// The member is not run any more.
    Retired,
}

/// How much a member's answers are believed. The most trusted comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Trust {
    /// The member's answers are right by definition.
    Reference,
    Unknown,
    /// The member is known to give wrong answers.
    Wrong,
}

/// The process and the time limit of a call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CallMode {
    /// The real limit, in a process or a runtime that has served other calls.
    Shared,
    /// The real limit, in a new process.
    Fresh,
    /// The short limit, in a process or a runtime that has served other calls.
    Short,
    /// The short limit, in a new process.
    FreshShort,
    /// Like `Short`, but a call that exceeds a limit is made again as `Fresh`.
    ShortThenFresh,
}

/// The runners that one thread uses for one member. A runner has no process until it is called.
pub struct Lane {
    pub real_limit: Runner,
    pub short_limit: Runner,
}

impl Lane {
    fn new(program: &Arc<Program>, short_limit: Duration, policy: RunPolicy) -> Self {
        let mut short_program = Program::clone(program);
        short_program.limits.time = short_limit;
        Self {
            real_limit: Runner::new(program.clone(), policy),
            short_limit: Runner::new(short_program, policy),
        }
    }

    fn sibling(&self) -> Self {
        Self {
            real_limit: self.real_limit.sibling(),
            short_limit: self.short_limit.sibling(),
        }
    }

    pub fn call(&mut self, mode: CallMode, input: &[Value]) -> Result<Reply> {
        match mode {
            CallMode::Shared => self.real_limit.call(input),
            CallMode::Fresh => self.real_limit.call_alone(input),
            CallMode::Short => self.short_limit.call(input),
            CallMode::FreshShort => self.short_limit.call_alone(input),
            CallMode::ShortThenFresh => {
                let reply = self.short_limit.call(input)?;
                if reply.run_failure().is_some_and(exceeds_limit) {
                    return self.real_limit.call_alone(input);
                }
                Ok(reply)
            }
        }
    }
}

/// Returns whether a failure is a `TLE` or an `MLE`.
pub fn exceeds_limit(failure: &RunFailure) -> bool {
    matches!(failure.verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
}

pub struct RunningMember {
    pub role: Role,
    pub trust: Trust,
    pub is_reference: bool,
    /// Whether the member may overflow its stack, as well as exceed the limits. Otherwise a stack
    /// overflow is a crash.
    pub may_run_out_of_stack: bool,
    pub program: Arc<Program>,
    pub short_limit: Duration,
    /// There is always at least one lane.
    pub lanes: Vec<Lane>,
    /// Whether this is a stdin/stdout program that may run in a runtime which has already started.
    pub may_start_warm: bool,
    /// Whether the member has been much slower than the others on a large input.
    has_fallen_behind: bool,
    pub cost: CostModel,
    pub evidence: Evidence,
    /// About how long the member was busy in each of the last few batches.
    pub recent_work: Duration,
    /// How long the member took for its part of the last batch, including any wait for a core.
    pub last_batch_time: Duration,
}

impl RunningMember {
    pub fn new(solution: &Solution, program: Program) -> Self {
        let short_limit = if program.runtime.has_jit {
            SHORT_LIMIT_WITH_JIT.min(program.limits.time)
        } else {
            SHORT_LIMIT.min(program.limits.time)
        };
        let (role, trust) = if solution.is_reference {
            (Role::Slow, Trust::Reference)
        } else if solution.expects.is_some() {
            (Role::Ordinary, Trust::Wrong)
        } else {
            (Role::Ordinary, Trust::Unknown)
        };
        let program = Arc::new(program);
        Self {
            role,
            trust,
            is_reference: solution.is_reference,
            may_run_out_of_stack: solution.is_reference,
            short_limit,
            lanes: vec![Lane::new(&program, short_limit, RunPolicy::SEARCH)],
            may_start_warm: program.interface.is_whole_program() && program.runtime.is_interpreter,
            program,
            has_fallen_behind: false,
            cost: CostModel::default(),
            evidence: Evidence::default(),
            recent_work: Duration::ZERO,
            last_batch_time: Duration::ZERO,
        }
    }

    pub fn call(&mut self, mode: CallMode, input: &[Value]) -> Result<Reply> {
        self.lanes[0].call(mode, input)
    }

    /// Returns whether several lanes can share the member's calls without changing any result.
    pub fn isolates_calls(&self) -> bool {
        self.lanes[0].real_limit.isolates_calls()
    }

    pub fn add_lanes_up_to(&mut self, count: usize) {
        while self.lanes.len() < count {
            self.lanes.push(self.lanes[0].sibling());
        }
    }

    /// Ends the member's processes, and marks it as retired.
    pub fn retire(&mut self) {
        self.role = Role::Retired;
        // Dropping the old lanes ends their processes. The new lane has no process yet.
        self.lanes = vec![self.lanes[0].sibling()];
    }

    /// Makes every later call of a stdin/stdout program start a new process.
    pub fn stop_warm_starts(&mut self) {
        self.may_start_warm = false;
        let lane = Lane::new(&self.program, self.short_limit, RunPolicy::RUN_ALL);
        self.lanes = vec![lane];
    }

    /// Returns whether a reply is a failure that this member is allowed to have.
    pub fn is_excused(&self, reply: &Reply) -> bool {
        let Some(failure) = reply.run_failure() else {
            return false;
        };
        if self.may_run_out_of_stack {
            failure.is_out_of_resources()
        } else {
            self.role == Role::Slow && exceeds_limit(failure)
        }
    }

    /// Returns whether the member will probably answer well within the short limit.
    pub fn fits_short_limit(&self, features: &Features) -> bool {
        2 * self.cost.predict(features) < self.short_limit
    }

    /// Returns a mode that waits for the real time limit at most once. In this mode a `TLE` always
    /// comes from a new process, so no second call is needed to confirm it.
    pub fn mode_with_one_limit(&self, features: &Features) -> CallMode {
        if self.fits_short_limit(features) {
            CallMode::ShortThenFresh
        } else {
            CallMode::Fresh
        }
    }

    /// Returns whether this slow member should get the real limit for an input on which another
    /// member took `other_time`. A member that is allowed to be slow may well be as fast as the
    /// other. With only the short limit, it would then never check a large input, which is where
    /// integers overflow.
    pub fn may_keep_up_with(&self, other_time: Duration) -> bool {
        !self.has_fallen_behind && other_time * KEEP_UP_FACTOR > self.short_limit
    }

    /// Calls the member with the real limit, and remembers if it did not keep up with `other_time`.
    pub fn try_to_keep_up(&mut self, input: &[Value], other_time: Duration) -> Result<Reply> {
        let reply = self.call(CallMode::Shared, input)?;
        let is_much_slower = reply
            .time
            .is_none_or(|time| time > other_time * KEEP_UP_FACTOR);
        self.has_fallen_behind = is_much_slower || reply.answer().is_err();
        Ok(reply)
    }

    /// Gives the result of a call to the member's cost model.
    pub fn record_cost(&mut self, features: &Features, reply: &Reply) {
        let time = reply.time.unwrap_or_default();
        match reply.run_failure() {
            None => self.cost.record_finished(features, time),
            // Memory and stack can run out quickly, but such an input must seem expensive too.
            Some(failure) if failure.is_out_of_resources() => {
                self.cost
                    .record_unfinished(features, time.max(self.short_limit));
            }
            Some(_) => {}
        }
    }
}
