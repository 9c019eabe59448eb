//! Runs a solution that is allowed to be too slow, without waiting for the time limit again and again.
//!
//! A brute force times out on every large case, and each timeout costs a whole time limit. Giving
//! up at the first timeout would be quick, but a later, smaller case might show a wrong answer. So
//! a [`SlowRunner`] goes through three stages, and its [`TimeoutBudget`] says how many timeouts end
//! each of the first two:
//!
//! 1. Every input gets the whole time limit.
//! 2. Every input gets the *short limit*, which is a tenth of the time limit.
//! 3. An input gets the short limit if it is smaller than every input that has timed out. Any other
//!    input is not run. Of two inputs with equally many values, the one with smaller numbers is smaller.
//!
//! For example, take a limit of 2 s, a budget of 1 and 5 timeouts, and 20 inputs of rising size that
//! are all too large. The runner waits for 2 s once, then for 0.2 s five times, and leaves out the
//! other 14 inputs.

use std::sync::Arc;

use crate::error::Result;
use crate::model::{Limits, RunFailure, Value, Verdict};
use crate::worker::{Program, Reply, RunPolicy, Runner};

/// The short limit is the time limit divided by this number.
const SHORT_LIMIT_DIVISOR: u32 = 10;

/// How many timeouts are worth waiting for.
#[derive(Clone, Copy)]
pub struct TimeoutBudget {
    pub with_whole_limit: usize,
    pub with_short_limit: usize,
}

impl TimeoutBudget {
    /// The budget for a reference on the stored cases. A reference is expected to time out there, in
    /// every run of the tests. With this budget, its timeouts take one and a half time limits in
    /// total.
    pub const FOR_REFERENCE: Self = Self {
        with_whole_limit: 1,
        with_short_limit: 5,
    };

    /// Every input gets the whole time limit.
    pub const UNLIMITED: Self = Self {
        with_whole_limit: usize::MAX,
        with_short_limit: 0,
    };
}

/// Calls one program, and gives it less time once it has timed out.
pub struct SlowRunner {
    /// The program with its whole time limit.
    program: Arc<Program>,
    runner: Runner,
    policy: RunPolicy,
    budget: TimeoutBudget,
    timeouts: usize,
    /// The size of the smallest input that has timed out, if any has.
    smallest_timeout: Option<InputSize>,
}

/// How large an input is. The fields are compared in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct InputSize {
    value_count: usize,
    largest_number: u64,
}

impl InputSize {
    fn of(input: &[Value]) -> Self {
        Self {
            value_count: Value::size_of_all(input),
            largest_number: largest_number(input),
        }
    }
}

/// Returns the greatest distance from zero of any whole number among the values.
fn largest_number(values: &[Value]) -> u64 {
    let numbers = values.iter().map(|value| match value {
        Value::Int(number) => number.unsigned_abs(),
        _ => largest_number(value.items()),
    });
    numbers.max().unwrap_or(0)
}

impl SlowRunner {
    /// Creates a runner. `budget` replaces the limit on timeouts that `policy` has.
    pub fn new(program: Arc<Program>, policy: RunPolicy, budget: TimeoutBudget) -> Self {
        let policy = RunPolicy {
            max_timeouts: usize::MAX,
            ..policy
        };
        Self {
            runner: Runner::new(program.clone(), policy),
            program,
            policy,
            budget,
            timeouts: 0,
            smallest_timeout: None,
        }
    }

    /// Forgets the timeouts so far, and gives the next inputs a new budget.
    pub fn start_again(&mut self, budget: TimeoutBudget) {
        if self.timeouts > 0 {
            *self = Self::new(self.program.clone(), self.policy, budget);
        }
        self.budget = budget;
    }

    /// Returns the limits that the next call will get.
    pub fn limits(&self) -> Limits {
        self.runner.program().limits
    }

    pub fn has_short_limit(&self) -> bool {
        self.timeouts >= self.budget.with_whole_limit
    }

    /// Calls the program with `input`. Returns `None` if the input is not worth running.
    pub fn call(&mut self, input: &[Value]) -> Result<Option<Reply>> {
        let Some(runner) = self.runner_for(input) else {
            return Ok(None);
        };
        let reply = runner.call(input)?;
        if let Some(failure) = reply.run_failure() {
            self.record_failure(input, failure);
        }
        Ok(Some(reply))
    }

    /// Calls the program once more with an input that it has answered, and with fresh state.
    pub fn call_alone(&mut self, input: &[Value]) -> Result<Reply> {
        self.runner.call_alone(input)
    }

    /// Returns the runner to call with `input`, or `None` if the input is not worth running. If the
    /// call gives no answer, the caller must pass the failure to [`Self::record_failure`].
    pub fn runner_for(&mut self, input: &[Value]) -> Option<&mut Runner> {
        let budget = self.budget;
        let is_budget_spent = self.has_short_limit()
            && self.timeouts - budget.with_whole_limit >= budget.with_short_limit;
        if is_budget_spent && !self.is_smaller_than_every_timeout(input) {
            return None;
        }
        Some(&mut self.runner)
    }

    fn is_smaller_than_every_timeout(&self, input: &[Value]) -> bool {
        self.smallest_timeout
            .is_none_or(|smallest| InputSize::of(input) < smallest)
    }

    /// Counts the failure if it is a timeout, and shortens the limit when the budget says so.
    pub fn record_failure(&mut self, input: &[Value], failure: &RunFailure) {
        if failure.verdict != Verdict::TimeLimit {
            return;
        }
        self.timeouts += 1;
        if self.is_smaller_than_every_timeout(input) {
            self.smallest_timeout = Some(InputSize::of(input));
        }
        if self.timeouts == self.budget.with_whole_limit {
            let mut program = Program::clone(&self.program);
            program.limits.time /= SHORT_LIMIT_DIVISOR;
            self.runner = Runner::new(program, self.policy);
        }
    }
}
