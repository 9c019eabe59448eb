//! Decides when a call has had its time or its memory.

use std::time::{Duration, Instant};

use super::os::Usage;
use crate::model::{Fault, Limits, Verdict};

/// For work that is ours and not the solution's: starting up, building arguments, sending answers.
const PATIENCE: Duration = Duration::from_secs(20);
/// Our clock starts a little before the worker's, which has the last word.
const GRACE: Duration = Duration::from_millis(50);
/// However busy the machine is, a call ends at this many times its limit.
const MOST_STRETCH: u32 = 10;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Starting,
    Preparing,
    Calling,
    Answering,
}

pub struct Watchdog {
    limits: Limits,
    phase: Phase,
    since: Instant,
    /// The first look during this call, and when it was.
    first_look: Option<(Usage, Duration)>,
    /// How long other processes have kept this call from a core.
    excused: Duration,
    most_resident_bytes: u64,
}

impl Watchdog {
    /// `overhead_bytes` is what the worker holds on our behalf.
    pub fn new(limits: Limits, phase: Phase, overhead_bytes: u64) -> Self {
        // Only a backstop. It leaves room for a full stack, so that runaway recursion is named.
        let most_resident_bytes =
            limits.memory_bytes + super::stack_bytes(limits) + (128 << 20) + overhead_bytes;
        Self {
            limits,
            phase,
            since: Instant::now(),
            first_look: None,
            excused: Duration::ZERO,
            most_resident_bytes,
        }
    }

    pub fn enter(&mut self, phase: Phase) {
        (self.phase, self.since) = (phase, Instant::now());
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    pub fn elapsed(&self) -> Duration {
        self.since.elapsed()
    }

    /// Takes a look at a worker that has been in its phase for `elapsed`.
    pub fn check(&mut self, usage: Usage, elapsed: Duration) -> Result<(), Fault> {
        if usage.resident_bytes > self.most_resident_bytes && self.phase != Phase::Answering {
            return Err(out_of_memory(self.limits));
        }
        if self.phase != Phase::Calling {
            let patience = PATIENCE.max(self.limits.time);
            let doing = match self.phase {
                Phase::Answering => "sending its answer",
                _ => "starting up",
            };
            let reason = format!("it was still {doing} after {} s", patience.as_secs());
            return if elapsed > patience { Err(Fault::new(Verdict::TimeLimit, reason)) } else { Ok(()) };
        }
        let (first, then) = *self.first_look.get_or_insert((usage, elapsed));
        self.excused = self.excused.max(usage.held_up_since(first, elapsed - then));
        self.check_time(elapsed.saturating_sub(GRACE))
    }

    pub fn check_time(&self, taken: Duration) -> Result<(), Fault> {
        if taken <= (self.limits.time + self.excused).min(self.limits.time * MOST_STRETCH) {
            return Ok(());
        }
        Err(Fault::new(
            Verdict::TimeLimit,
            format!("it ran past the time limit of {} ms", self.limits.time.as_millis()),
        ))
    }
}

pub fn out_of_memory(limits: Limits) -> Fault {
    Fault::new(
        Verdict::MemoryLimit,
        format!("it needed more than the memory limit of {} MB", limits.memory_bytes >> 20),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When a 2 s call is stopped, if it is on a core and in line for these shares of the time.
    fn stopped_at(on_cpu: f64, queued: f64) -> u64 {
        let mut watchdog = Watchdog::new(Limits::default(), Phase::Calling, 0);
        let is_over = |&tenths: &u64| {
            let elapsed = Duration::from_millis(100 * tenths);
            let usage =
                Usage { resident_bytes: 0, on_cpu: elapsed.mul_f64(on_cpu), queued: elapsed.mul_f64(queued) };
            watchdog.check(usage, elapsed).is_err()
        };
        (0..).find(is_over).unwrap() * 100
    }

    #[test]
    fn only_waiting_behind_other_processes_is_excused() {
        assert_eq!(stopped_at(1.0, 0.0), 2100, "a busy loop");
        assert_eq!(stopped_at(0.0, 0.0), 2100, "a sleep");
        assert_eq!(stopped_at(2.0, 0.75), 2100, "eight threads of its own on two cores");
        assert_eq!(stopped_at(0.5, 0.5), 4200, "sharing a core with a stranger");
        assert_eq!(stopped_at(0.0, 1.0), 20100, "starved");
    }
}
