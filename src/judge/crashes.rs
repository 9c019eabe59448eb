//! Finds the user's own lines in a crash. Nothing here changes a verdict.

use std::time::{Duration, Instant};

use crate::error::Error;
use crate::language::{Builder, Built, Job, Purpose};
use crate::model::{Fault, Trace, Value, Verdict};
use crate::worker::{Policy, Program, Reply, Runner};

const MAX_RERUNS: usize = 30;
/// As many as a report shows in full.
const MAX_SLOW_RERUNS: usize = 3;
const SLOW_RERUN: Duration = Duration::from_millis(100);
/// A rerun is slower than the run that was judged, but it may also never end.
const RERUN_LIMITS: u32 = 3;

/// Gives frames to those of `program`'s faults that are crashes. `inputs_of` has, for a fault's position, the
/// inputs that lead to it in a fresh process.
pub fn locate_crashes<'f>(
    builder: &Builder,
    job: &Job,
    program: &Program,
    faults: impl IntoIterator<Item = &'f mut Fault>,
    inputs_of: impl Fn(usize) -> Vec<Vec<Value>>,
) {
    let crashes = faults
        .into_iter()
        .enumerate()
        .filter(|(_, fault)| fault.verdict == Verdict::RuntimeError);
    let mut crashes: Vec<_> = crashes
        .map(|(position, fault)| (position, &mut *fault.trace))
        .collect();
    let located = match program.lacks_symbols && !crashes.is_empty() {
        true => Reruns {
            builder,
            job,
            program,
            inputs_of: &inputs_of,
        }
        .locate(&mut crashes),
        false => builder.find_frames(
            program,
            crashes.iter_mut().map(|(_, trace)| &mut **trace).collect(),
        ),
    };
    if let Err(error) = located {
        let hint = format!("its lines cannot be shown: {}", Error::from(error));
        for (_, trace) in crashes
            .into_iter()
            .filter(|(_, trace)| trace.frames.is_empty())
        {
            trace.hint.get_or_insert(hint.clone());
        }
    }
}

struct Reruns<'a> {
    builder: &'a Builder,
    job: &'a Job<'a>,
    program: &'a Program,
    inputs_of: &'a dyn Fn(usize) -> Vec<Vec<Value>>,
}

impl Reruns<'_> {
    fn locate(&self, crashes: &mut [(usize, &mut Trace)]) -> Built<()> {
        self.builder.find_symbolizer()?;
        let debugging = Job {
            purpose: Purpose::Debugging,
            ..*self.job
        };
        let replies = self.replies(&debugging, crashes.iter().map(|(position, _)| *position))?;
        let (tried, untried) = crashes.split_at_mut(replies.len());
        for (_, trace) in untried {
            trace.hint = Some("many cases crash; run this one alone to see its lines".to_owned());
        }
        let mut elusive = Vec::new();
        for ((position, trace), reply) in tried.iter_mut().zip(replies) {
            match crash_with_frames(&reply) {
                Some(again) => {
                    **trace = Trace {
                        hint: trace.hint.take(),
                        ..*again.trace.clone()
                    }
                }
                // It ended in good order, with a status of its own choosing.
                None if reply.exit_code.is_some() => {}
                None => {
                    trace.hint =
                        Some("a rerun with symbols did not crash in any line of yours".to_owned());
                    elusive.push((*position, trace));
                }
            }
        }
        if !self.program.is_unchecked || elusive.is_empty() {
            return Ok(());
        }
        // Undefined behaviour may crash in one build and not in another, or long after the line at fault.
        let sanitized = Job {
            sanitizes: true,
            ..*self.job
        };
        let replies = self.replies(&sanitized, elusive.iter().map(|(position, _)| *position))?;
        for ((_, trace), reply) in elusive.into_iter().zip(replies) {
            if let Some(again) = crash_with_frames(&reply) {
                let hint = Some(format!(
                    "these lines are from a rerun under --sanitize, where {}",
                    again.reason
                ));
                **trace = Trace {
                    hint,
                    ..*again.trace.clone()
                };
            }
        }
        Ok(())
    }

    /// From another build, for as many of the crashes as there is time for.
    fn replies(&self, job: &Job, positions: impl Iterator<Item = usize>) -> Built<Vec<Reply>> {
        let mut program = self.builder.build(job)?;
        program.limits.time = RERUN_LIMITS * self.job.limits.time;
        let mut runner = Runner::new(program, Policy::USUAL);
        let (mut slow_reruns, mut replies) = (0, Vec::new());
        for position in positions.take(MAX_RERUNS) {
            let start = Instant::now();
            runner.restart();
            let Some(reply) = runner
                .replies(&(self.inputs_of)(position))
                .last()
                .transpose()?
            else {
                break;
            };
            let is_endless = reply
                .fault()
                .is_some_and(|fault| fault.verdict == Verdict::TimeLimit);
            replies.push(reply);
            slow_reruns += usize::from(start.elapsed() > SLOW_RERUN);
            if is_endless || slow_reruns == MAX_SLOW_RERUNS {
                break;
            }
        }
        let faults = replies
            .iter_mut()
            .filter_map(|reply| reply.answers.as_mut().err());
        self.builder.find_frames(
            runner.program(),
            faults.map(|fault| &mut *fault.trace).collect(),
        )?;
        Ok(replies)
    }
}

fn crash_with_frames(reply: &Reply) -> Option<&Fault> {
    reply
        .fault()
        .filter(|fault| fault.verdict == Verdict::RuntimeError && !fault.trace.frames.is_empty())
}
