//! Keeps a call's time, without what other programs took of it, and decides when it has had enough.

use std::io;
use std::time::{Duration, Instant};

use super::os::{self, Usage};
use crate::model::{Fault, Limits, Verdict};

pub const LOOK_EVERY: Duration = Duration::from_millis(10);
/// For work that is ours and not the call's: starting up, building arguments, sending answers.
pub const PATIENCE: Duration = Duration::from_secs(20);
/// Our clock starts a little before the worker's, which has the last word.
pub const GRACE: Duration = Duration::from_millis(50);
/// A wait for a core is counted only once it is over, so a call that is off its core gets longer.
const GRACE_OFF_CPU: Duration = Duration::from_millis(400);
/// Reading the kernel's counts costs more than a quick call does, so a reading serves for this long.
const READING_LASTS: Duration = LOOK_EVERY;
/// If we were away for longer, as after Ctrl-Z, the worker may have been waiting for us.
const LONGEST_ABSENCE: Duration = Duration::from_millis(100);

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Phase {
    Starting,
    Preparing,
    Calling,
    Answering,
}

/// Why no frame came.
pub enum Interruption {
    Ended,
    Stopped(Fault),
    Broken(io::Error),
}

impl From<io::Error> for Interruption {
    fn from(error: io::Error) -> Self {
        Self::Broken(error)
    }
}

impl From<Fault> for Interruption {
    fn from(fault: Fault) -> Self {
        Self::Stopped(fault)
    }
}

/// Only a backstop. It leaves room for a full stack, so that runaway recursion is named.
pub fn most_resident_bytes(limits: Limits, stack_bytes: u64) -> u64 {
    limits.memory_bytes + stack_bytes + (128 << 20)
}

/// Fails once the clock has run far past what was allowed, and the call has still not had its time.
pub fn check_for_starving(on_clock: Duration, allowed: Duration) -> io::Result<()> {
    let is_starved = on_clock > 10 * allowed + PATIENCE;
    if is_starved {
        Err(io::Error::other(
            "the machine is too busy to give it a core",
        ))
    } else {
        Ok(())
    }
}

pub struct Watchdog {
    limits: Limits,
    most_resident_bytes: u64,
    /// What the worker holds on our behalf.
    overhead_bytes: u64,
    phase: Phase,
    since: Instant,
    /// The kernel's counts when the call began, and at the last look.
    first: Usage,
    latest: Usage,
    last_look: Instant,
    last_awake: Instant,
    was_absent: bool,
}

impl Watchdog {
    pub fn new(limits: Limits, stack_bytes: u64) -> Self {
        let now = Instant::now();
        Self {
            limits,
            most_resident_bytes: most_resident_bytes(limits, stack_bytes),
            overhead_bytes: 0,
            phase: Phase::Starting,
            since: now,
            first: Usage::default(),
            latest: Usage::default(),
            last_look: now,
            last_awake: now,
            was_absent: false,
        }
    }

    pub fn start_request(&mut self, overhead_bytes: u64) {
        (self.overhead_bytes, self.last_awake, self.was_absent) =
            (overhead_bytes, Instant::now(), false);
    }

    pub fn enter(&mut self, phase: Phase, process: u32) {
        (self.phase, self.since) = (phase, Instant::now());
        if phase != Phase::Answering && self.since - self.last_look > READING_LASTS {
            (self.first, self.latest, self.last_look) =
                (os::usage(process), Usage::default(), self.since);
        } else if phase != Phase::Answering && self.latest != Usage::default() {
            self.first = std::mem::take(&mut self.latest);
        }
    }

    pub fn phase(&self) -> Phase {
        self.phase
    }

    /// Whether it is time for a look. It is asked whenever we wake.
    pub fn is_due(&mut self) -> bool {
        let now = Instant::now();
        self.was_absent |= now - std::mem::replace(&mut self.last_awake, now) > LONGEST_ABSENCE;
        now - self.last_look.max(self.since) >= LOOK_EVERY
    }

    pub fn look(&mut self, process: u32) -> Result<(), Interruption> {
        self.read(process);
        self.check(self.since.elapsed())
    }

    fn read(&mut self, process: u32) {
        self.latest.update(os::usage(process));
        self.last_look = Instant::now();
    }

    /// The time that counts, of a call that has just ended after `on_clock`.
    pub fn time_of_call(&mut self, on_clock: Duration, process: u32) -> Duration {
        if self.phase != Phase::Answering && on_clock < LOOK_EVERY {
            return on_clock;
        }
        self.read(process);
        self.without_waits(on_clock)
    }

    pub fn time_so_far(&self) -> Duration {
        self.without_waits(self.since.elapsed())
    }

    /// Whether our own absence could be why the time ran out.
    pub fn may_have_been_paused(&self) -> bool {
        self.was_absent && self.latest.on_cpu_since(&self.first) <= self.limits.time
    }

    /// Threads that queue behind each other still keep a core busy, so that is not taken off.
    fn without_waits(&self, on_clock: Duration) -> Duration {
        let on_cpu = self.latest.on_cpu_since(&self.first).min(on_clock);
        on_clock
            .saturating_sub(self.latest.queued_since(&self.first))
            .max(on_cpu)
    }

    fn check(&self, elapsed: Duration) -> Result<(), Interruption> {
        let is_too_large =
            self.latest.resident_bytes > self.most_resident_bytes + self.overhead_bytes;
        let allowed = if self.phase == Phase::Calling {
            self.limits.time
        } else {
            PATIENCE.max(self.limits.time)
        };
        let grace = if self.latest.on_cpu_since(&self.first) > allowed {
            GRACE
        } else {
            GRACE_OFF_CPU
        };
        let is_too_late = self.without_waits(elapsed) > allowed + grace;
        let still = |doing| {
            Fault::new(
                Verdict::TimeLimit,
                format!("it was still {doing} after {} s", allowed.as_secs()),
            )
        };
        match self.phase {
            Phase::Answering if is_too_late => Err(still("sending its answer").into()),
            Phase::Answering => Ok(()),
            _ if is_too_large => Err(self.limits.out_of_memory().into()),
            Phase::Calling if is_too_late => Err(self.limits.out_of_time().into()),
            _ if is_too_late => Err(still("starting up").into()),
            _ => Ok(check_for_starving(elapsed, allowed)?),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// When a 2 s call is stopped, if it is on a core, and each of its threads in line, for these shares of the time.
    fn stopped_at(on_cpu: f64, queued: &[f64]) -> (u64, Option<Verdict>) {
        let mut watchdog = Watchdog::new(Limits::default(), 0);
        watchdog.phase = Phase::Calling;
        let stop = |tenths: u64| {
            let elapsed = Duration::from_millis(100 * tenths);
            let queued = (0..)
                .zip(queued)
                .map(|(thread, &share)| (thread, elapsed.mul_f64(share)))
                .collect();
            watchdog.latest = Usage {
                resident_bytes: 0,
                on_cpu: [(0, elapsed.mul_f64(on_cpu))].into(),
                queued,
            };
            match watchdog.check(elapsed).err()? {
                Interruption::Stopped(fault) => Some((100 * tenths, Some(fault.verdict))),
                _ => Some((100 * tenths, None)),
            }
        };
        (0..).find_map(stop).unwrap()
    }

    #[test]
    fn only_waiting_behind_other_processes_is_excused() {
        let late = Some(Verdict::TimeLimit);
        assert_eq!(stopped_at(1.0, &[]), (2100, late), "a busy loop");
        assert_eq!(stopped_at(0.0, &[]), (2500, late), "a sleep");
        assert_eq!(
            stopped_at(2.0, &[0.75; 8]),
            (2100, late),
            "eight threads of its own on two cores"
        );
        assert_eq!(
            stopped_at(0.5, &[0.5]),
            (4200, late),
            "sharing a core with a stranger"
        );
        assert_eq!(
            stopped_at(0.25, &[0.5, 0.25]),
            (8300, late),
            "two threads in turn, behind strangers"
        );
        assert_eq!(
            stopped_at(0.0, &[1.0]),
            (40_100, None),
            "starved, which is no verdict"
        );
    }
}
