//! Carries a dialogue's words both ways, writes them down, and notices when both parties wait.

use std::time::{Duration, Instant};

use super::party::Party;
use crate::error::{Error, Result};
use crate::model::{Dialogue, Fault, Speaker, Verdict};
use crate::worker::Program;
use crate::worker::os::{self, Activity};
use crate::worker::process::READ_BYTES;
use crate::worker::watchdog::{LOOK_EVERY, check_for_starving};

/// Two that are both reading can be woken only by another thread or a signal, which get this long.
const DEADLOCK: Duration = Duration::from_millis(300);
/// A look says little of the time before it, if we were kept away.
const LONGEST_SPAN: Duration = Duration::from_millis(50);

pub struct Relay<'p> {
    pub solution: Party<'p>,
    pub interactor: Party<'p>,
    pub dialogue: Dialogue,
    pub is_deadlocked: bool,
    /// The solution's time limit, and the interactor's.
    limits: [Duration; 2],
    last_look: Instant,
    watched: Duration,
    /// How long both have been seen waiting, since either last spoke.
    stalled: Duration,
    chunk: Vec<u8>,
}

impl<'p> Relay<'p> {
    pub fn new(solution: Party<'p>, interactor: Party<'p>, programs: [&Program; 2]) -> Self {
        Self {
            solution,
            interactor,
            dialogue: Dialogue::new(programs[0].is_transcribed),
            is_deadlocked: false,
            limits: programs.map(|program| program.limits.time),
            last_look: Instant::now(),
            watched: Duration::ZERO,
            stalled: Duration::ZERO,
            chunk: vec![0; READ_BYTES],
        }
    }

    /// A party that has ended by then has been heard to its last word.
    pub fn until(&mut self, is_over: impl Fn(&Self) -> bool) -> Result<()> {
        let trouble = |cause| Error::new(format!("cannot carry on a dialogue: {cause}"));
        while !is_over(self) {
            let pipes = [self.solution.pipes(), self.interactor.pipes()];
            let pipes: [_; 10] = std::array::from_fn(|index| pipes.as_flattened()[index]);
            let ready = os::wait_for(pipes, LOOK_EVERY.saturating_sub(self.last_look.elapsed()))
                .map_err(trouble)?;
            let ready = ready.as_chunks().0;
            self.solution.attend(ready[0])?;
            self.interactor.attend(ready[1])?;
            self.pass_on([ready[0][0], ready[1][0]]);
            if self.last_look.elapsed() >= LOOK_EVERY {
                self.look();
                self.pass_on([false; 2]);
                check_for_starving(self.watched, self.limits.iter().sum()).map_err(trouble)?;
            }
        }
        Ok(())
    }

    fn pass_on(&mut self, have_spoken: [bool; 2]) {
        for (speaker, mut has_spoken) in [Speaker::Solution, Speaker::Interactor]
            .into_iter()
            .zip(have_spoken)
        {
            let (from, to) = match speaker {
                Speaker::Solution => (&mut self.solution, &mut self.interactor),
                Speaker::Interactor => (&mut self.interactor, &mut self.solution),
            };
            while (std::mem::take(&mut has_spoken) || from.has_ended())
                && let Some(words) = from.listen(&mut self.chunk)
            {
                to.tell(words);
                self.dialogue.push(speaker, words);
                self.stalled = Duration::ZERO;
            }
        }
    }

    fn look(&mut self) {
        let span = self.last_look.elapsed().min(LONGEST_SPAN);
        self.last_look = Instant::now();
        self.watched += span;
        let activities = [self.solution.look(span), self.interactor.look(span)];
        let parties = [&self.solution, &self.interactor];
        if parties
            .iter()
            .any(|party| party.has_ended() || party.waiting_looks == 0)
        {
            return;
        }
        self.stalled += span;
        // An event loop may be waiting for a timer, so it gets as long as a sleep would.
        if self.stalled
            > if activities == [Some(Activity::Reading); 2] {
                DEADLOCK
            } else {
                self.limits[0]
            }
        {
            let mut fault = Fault::new(
                Verdict::TimeLimit,
                "it and the interactor were each waiting for the other",
            );
            let remedy = match self.dialogue.is_mid_line() {
                true => {
                    "the last line has no end; end each with a line break, and flush the output after it"
                }
                false => {
                    "flush the output after each line, as in `cout << endl` or `print(x, flush=True)`"
                }
            };
            fault.trace.hint = Some(format!(
                "{remedy};\nthe dialogue shows only what was flushed"
            ));
            self.solution.stop(fault);
            self.is_deadlocked = true;
        }
    }
}
