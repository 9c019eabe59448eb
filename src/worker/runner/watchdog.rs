//! Watches the time and memory of a running call, and decides when to stop the call.
//!
//! A busy machine must not cause a timeout. So the time that counts is the wall time, minus the
//! time that the worker process spent waiting for a core:
//!
//! ```text
//! counted time = max(wall time - time waiting for a core, min(CPU time, wall time))
//! ```
//!
//! For example, a call that takes 4 s while it shares a core equally with another program counts
//! as 2 s. A call that sleeps for 4 s counts as 4 s. The second term is for a solution with more
//! threads than cores. Those threads wait for each other, and that wait does count.
//!
//! The watchdog has no thread. The code that waits for the worker calls [`Watchdog::is_check_due`]
//! whenever it wakes up, and then [`Watchdog::check`].

use std::time::{Duration, Instant};
use std::{io, mem};

use crate::model::{Limits, RunFailure, Verdict};
use crate::worker::os::{self, Usage};

/// How often the kernel's counts of time and memory are read. Reading them costs more than a quick
/// call does, so quick calls share one reading for this long.
pub const CHECK_INTERVAL: Duration = Duration::from_millis(10);
/// The time limit for work outside the call: starting up, building arguments and sending answers.
pub const OVERHEAD_TIME_LIMIT: Duration = Duration::from_secs(20);
/// A call may run this much longer than its limit before it is stopped. Our clock starts a little
/// before the worker's clock, and the worker's measurement is the one that counts.
pub const GRACE_PERIOD: Duration = Duration::from_millis(50);
/// The grace period for a call whose CPU time is still within the limit. Such a call may be
/// waiting for a core, and the kernel reports a wait only once the wait is over.
const GRACE_PERIOD_OFF_CPU: Duration = Duration::from_millis(400);
/// A longer gap between two wake-ups means that verdikt was paused, as by Ctrl-Z. The worker may
/// then have been waiting for verdikt.
const MAX_WAKE_UP_GAP: Duration = Duration::from_millis(100);
/// See [`max_resident_bytes`].
const MEMORY_MARGIN_BYTES: u64 = 128 << 20;
/// See [`check_for_starvation`].
const STARVATION_FACTOR: u32 = 10;

/// What the worker is doing. The problem's time limit applies only to `Calling`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    /// The process is starting up.
    Starting,
    /// The worker is loading the solution or building the arguments.
    Preparing,
    /// The solution is running.
    Calling,
    /// The call has returned, and the worker is sending its answer. The worker reports this phase
    /// only for a call that took 1 ms or more, or that had a `Preparing` phase.
    Answering,
}

/// Why a call ended before the worker had answered.
pub enum Interruption {
    /// The worker exited or was killed by a signal.
    ProcessEnded,
    /// The call gets this verdict, for example because it exceeded a limit.
    Failure(RunFailure),
    /// Something is wrong with the machine, and the call gets no verdict.
    Error(io::Error),
}

impl From<io::Error> for Interruption {
    fn from(error: io::Error) -> Self {
        Self::Error(error)
    }
}

impl From<RunFailure> for Interruption {
    fn from(failure: RunFailure) -> Self {
        Self::Failure(failure)
    }
}

/// Returns the resident size at which a running process is killed.
///
/// This is only a safety net, since the real limit is checked when the call has ended. It leaves
/// room for a full stack, so that endless recursion is reported as a stack overflow, not as `MLE`.
pub fn max_resident_bytes(limits: Limits, stack_bytes: u64) -> u64 {
    limits.memory_bytes + stack_bytes + MEMORY_MARGIN_BYTES
}

/// Fails if the wall time of a call is far above the time limit, although its counted time is still
/// within the limit. The call is then hardly getting a core, and waiting longer is pointless.
pub fn check_for_starvation(wall_time: Duration, time_limit: Duration) -> io::Result<()> {
    if wall_time > STARVATION_FACTOR * time_limit + OVERHEAD_TIME_LIMIT {
        return Err(io::Error::other(
            "the machine is too busy to give the program a CPU core",
        ));
    }
    Ok(())
}

/// Watches the calls of one worker.
pub struct Watchdog {
    limits: Limits,
    max_resident_bytes: u64,
    /// The memory that the worker needs for itself and the request. This much is allowed in
    /// addition to `max_resident_bytes`.
    overhead_bytes: u64,
    phase: Phase,
    phase_start: Instant,
    /// The kernel's counts at the start of the call, or shortly before.
    usage_at_start: Usage,
    /// The kernel's counts at the last check. They are empty if this call has had no check yet.
    latest_usage: Usage,
    last_reading: Instant,
    last_wake_up: Instant,
    /// Whether verdikt has been paused during the current request.
    was_paused: bool,
}

impl Watchdog {
    pub fn new(limits: Limits, stack_bytes: u64) -> Self {
        let now = Instant::now();
        Self {
            limits,
            max_resident_bytes: max_resident_bytes(limits, stack_bytes),
            overhead_bytes: 0,
            phase: Phase::Starting,
            phase_start: now,
            usage_at_start: Usage::default(),
            latest_usage: Usage::default(),
            last_reading: now,
            last_wake_up: now,
            was_paused: false,
        }
    }

    /// Prepares for a new request, which is one batch of calls.
    pub fn start_request(&mut self, overhead_bytes: u64) {
        self.overhead_bytes = overhead_bytes;
        self.last_wake_up = Instant::now();
        self.was_paused = false;
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// Starts the clock for a new phase.
    pub fn enter(&mut self, phase: Phase, process_id: u32) {
        let now = Instant::now();
        self.phase = phase;
        self.phase_start = now;
        // The counts of the call that has just returned are still needed to work out its time.
        if phase == Phase::Answering {
            return;
        }
        if now - self.last_reading > CHECK_INTERVAL {
            self.usage_at_start = os::usage(process_id);
            self.latest_usage = Usage::default();
            self.last_reading = now;
        } else if self.has_latest_usage() {
            // The last reading is recent enough to serve as the start.
            self.usage_at_start = mem::take(&mut self.latest_usage);
        }
    }

    /// Returns whether it is time to call [`Self::check`]. This must be called at every wake-up,
    /// because it also notices whether verdikt has been paused.
    pub fn is_check_due(&mut self) -> bool {
        let now = self.look_at_clock();
        now - self.last_reading.max(self.phase_start) >= CHECK_INTERVAL
    }

    /// Returns the present time, and notes a pause if the last look at the clock was long ago.
    fn look_at_clock(&mut self) -> Instant {
        let now = Instant::now();
        if now - self.last_wake_up > MAX_WAKE_UP_GAP {
            self.was_paused = true;
        }
        self.last_wake_up = now;
        now
    }

    /// Reads the worker's time and memory, and fails if the worker must be stopped.
    pub fn check(&mut self, process_id: u32) -> Result<(), Interruption> {
        self.read_usage(process_id);
        // verdikt may have been paused during that reading.
        let now = self.look_at_clock();
        self.check_limits(now - self.phase_start)
    }

    /// Returns the counted time of a call that has just ended after `wall_time`.
    pub fn time_of_finished_call(&mut self, wall_time: Duration, process_id: u32) -> Duration {
        // A quick call counts with its whole wall time, which saves reading the kernel's counts.
        let was_quick = self.phase != Phase::Answering && wall_time < CHECK_INTERVAL;
        if was_quick {
            return wall_time;
        }
        self.read_usage(process_id);
        self.counted_time(wall_time)
    }

    /// Returns the counted time of the current phase so far.
    pub fn time_so_far(&self) -> Duration {
        self.counted_time(self.phase_start.elapsed())
    }

    /// Returns whether a pause of verdikt could be the reason for a timeout.
    pub fn may_have_been_paused(&self) -> bool {
        self.was_paused && self.cpu_time() <= self.limits.time
    }

    /// Returns whether the call has used the CPU for less than half of the time limit. After a
    /// timeout, this means that the call was mostly waiting for something.
    pub fn was_mostly_idle(&self) -> bool {
        self.cpu_time() < self.limits.time / 2
    }

    /// Returns whether the kernel's counts have been read since the start of the call.
    fn has_latest_usage(&self) -> bool {
        self.latest_usage != Usage::default()
    }

    fn read_usage(&mut self, process_id: u32) {
        self.latest_usage.update(os::usage(process_id));
        self.last_reading = Instant::now();
    }

    fn cpu_time(&self) -> Duration {
        self.latest_usage.cpu_time_since(&self.usage_at_start)
    }

    /// Applies the formula at the top of this file.
    fn counted_time(&self, wall_time: Duration) -> Duration {
        let wait_time = self.latest_usage.wait_time_since(&self.usage_at_start);
        let min_time = self.cpu_time().min(wall_time);
        wall_time.saturating_sub(wait_time).max(min_time)
    }

    fn check_limits(&self, wall_time: Duration) -> Result<(), Interruption> {
        let time_limit = if self.phase == Phase::Calling {
            self.limits.time
        } else {
            OVERHEAD_TIME_LIMIT.max(self.limits.time)
        };
        let grace_period = if self.cpu_time() > time_limit {
            GRACE_PERIOD
        } else {
            GRACE_PERIOD_OFF_CPU
        };
        let is_too_slow = self.counted_time(wall_time) > time_limit + grace_period;
        let is_too_large =
            self.latest_usage.resident_bytes > self.max_resident_bytes + self.overhead_bytes;

        // The solution has already returned, so only a hang matters now.
        if self.phase == Phase::Answering {
            if is_too_slow {
                return Err(overhead_timeout("sending its answer", time_limit).into());
            }
            return Ok(());
        }
        if is_too_large {
            return Err(self.limits.out_of_memory().into());
        }
        if is_too_slow && self.phase == Phase::Calling {
            return Err(self.limits.out_of_time().into());
        }
        if is_too_slow {
            return Err(overhead_timeout("starting up", time_limit).into());
        }
        check_for_starvation(wall_time, time_limit)?;
        Ok(())
    }
}

fn overhead_timeout(activity: &str, time_limit: Duration) -> RunFailure {
    let seconds = time_limit.as_secs();
    let reason = format!("the program was still {activity} after {seconds} s");
    RunFailure::new(Verdict::TimeLimit, reason)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Simulates an endless call with a time limit of 2 s. Returns the wall time in milliseconds
    /// at which the watchdog stops the call, and the verdict.
    ///
    /// The call uses the CPU for `cpu_share` of the wall time. Each item of `wait_shares` is a
    /// thread that waits for a core for that share of the wall time.
    fn simulate(cpu_share: f64, wait_shares: &[f64]) -> (u64, Option<Verdict>) {
        let mut watchdog = Watchdog::new(Limits::default(), 0);
        watchdog.phase = Phase::Calling;
        let mut milliseconds = 0;
        loop {
            let wall_time = Duration::from_millis(milliseconds);
            let mut usage = Usage::default();
            usage.cpu_times.insert(0, wall_time.mul_f64(cpu_share));
            for (thread, &share) in (0..).zip(wait_shares) {
                usage.wait_times.insert(thread, wall_time.mul_f64(share));
            }
            watchdog.latest_usage = usage;
            match watchdog.check_limits(wall_time) {
                Ok(()) => milliseconds += 100,
                Err(Interruption::Failure(failure)) => {
                    return (milliseconds, Some(failure.verdict));
                }
                Err(_) => return (milliseconds, None),
            }
        }
    }

    #[test]
    fn only_waiting_behind_other_processes_is_excused() {
        let timeout = Some(Verdict::TimeLimit);
        assert_eq!(simulate(1.0, &[]), (2100, timeout), "a busy loop");
        assert_eq!(simulate(0.0, &[]), (2500, timeout), "a sleep");
        assert_eq!(
            simulate(2.0, &[0.75; 8]),
            (2100, timeout),
            "eight threads of the solution on two cores"
        );
        assert_eq!(
            simulate(0.5, &[0.5]),
            (4200, timeout),
            "sharing a core with another program"
        );
        assert_eq!(
            simulate(0.25, &[0.5, 0.25]),
            (8300, timeout),
            "two threads that take turns, and wait behind other programs"
        );
        assert_eq!(
            simulate(0.0, &[1.0]),
            (40_100, None),
            "never getting a core, which is an error and not a verdict"
        );
    }
}
