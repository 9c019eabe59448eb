//! Finds the lines of the user's source at which a solution crashed.
//!
//! Some programs report enough to find those lines when they crash. Native code that was built
//! without debug symbols does not, so such code is built again with symbols, and the crashing input
//! is run again. If that rerun does not crash, the cause may be undefined behaviour, and a build
//! with sanitizers is tried.
//!
//! This module only adds stack frames and hints to a crash. It never changes a verdict.

use std::time::{Duration, Instant};

use crate::error::Error;
use crate::language::{BuildPurpose, BuildRequest, BuildResult, Builder};
use crate::model::{RunFailure, Trace, Value, Verdict};
use crate::worker::{Program, Reply, RunPolicy, Runner};

/// At most this many crashes are rerun with each build.
const MAX_RERUNS: usize = 30;
/// No more crashes are rerun once this many reruns have each exceeded [`SLOW_RERUN_TIME`]. A
/// report shows only this many failures in full anyway.
const MAX_SLOW_RERUNS: usize = 3;
/// A rerun that takes longer than this counts as slow.
const SLOW_RERUN_TIME: Duration = Duration::from_millis(100);
/// A rerun gets this multiple of the time limit. A rerun is slower than the run that was judged,
/// but still needs a limit, because it might never end.
const RERUN_TIME_LIMIT_FACTOR: u32 = 3;

/// A crash whose stack trace is to be filled in.
struct Crash<'a> {
    /// The index of the crash among the failures that [`locate_crashes`] was given.
    index: usize,
    trace: &'a mut Trace,
}

/// Adds stack frames to each of `failures` that is a crash. `program` is the program that failed,
/// and it was built from `request`.
///
/// `inputs_of` takes the index of a failure, and returns the inputs that reproduce that failure
/// when they are run in order in a fresh process.
pub fn locate_crashes<'f>(
    builder: &Builder,
    request: &BuildRequest,
    program: &Program,
    failures: impl IntoIterator<Item = &'f mut RunFailure>,
    inputs_of: impl Fn(usize) -> Vec<Vec<Value>>,
) {
    let mut crashes = Vec::new();
    for (index, failure) in failures.into_iter().enumerate() {
        if failure.verdict == Verdict::RuntimeError {
            let trace = &mut *failure.trace;
            crashes.push(Crash { index, trace });
        }
    }
    let result = if program.lacks_symbols && !crashes.is_empty() {
        let rerunner = Rerunner {
            builder,
            request,
            program,
            inputs_of: &inputs_of,
        };
        rerunner.locate(&mut crashes)
    } else {
        let traces = crashes.iter_mut().map(|crash| &mut *crash.trace).collect();
        builder.resolve_frames(program, traces)
    };
    if let Err(error) = result {
        let hint = format!("the source lines cannot be shown: {}", Error::from(error));
        for crash in crashes {
            if crash.trace.frames.is_empty() {
                crash.trace.hint.get_or_insert(hint.clone());
            }
        }
    }
}

/// Runs crashing inputs again, with other builds of the same solution.
struct Rerunner<'a> {
    builder: &'a Builder,
    request: &'a BuildRequest<'a>,
    program: &'a Program,
    inputs_of: &'a dyn Fn(usize) -> Vec<Vec<Value>>,
}

impl Rerunner<'_> {
    fn locate(&self, crashes: &mut [Crash]) -> BuildResult<()> {
        // This fails if the tool that turns addresses into source lines is missing.
        self.builder.check_symbolizer()?;
        let request_with_symbols = BuildRequest {
            purpose: BuildPurpose::Debugging,
            ..*self.request
        };
        let replies = self.rerun(&request_with_symbols, crashes)?;
        let (rerun_crashes, not_rerun) = crashes.split_at_mut(replies.len());
        for crash in not_rerun {
            let hint = "many cases crash; run this case alone to see where it crashes";
            crash.trace.hint = Some(hint.to_owned());
        }

        let mut not_reproduced = Vec::new();
        for (crash, reply) in rerun_crashes.iter_mut().zip(replies) {
            let trace = &mut *crash.trace;
            if let Some(new_crash) = crash_with_frames(&reply) {
                let hint = trace.hint.take();
                *trace = Trace::clone(&new_crash.trace);
                trace.hint = hint;
                continue;
            }
            // A program that chose to exit with a failing status has no crash site to find.
            let has_exited_by_itself = reply.exit_code.is_some();
            if !has_exited_by_itself {
                let hint = "the crash could not be located: a rerun with debug symbols did not \
                            crash in your code";
                trace.hint = Some(hint.to_owned());
                let index = crash.index;
                not_reproduced.push(Crash { index, trace });
            }
        }
        // Only code without run-time checks can have undefined behaviour that sanitizers would
        // find.
        if self.program.is_unchecked && !not_reproduced.is_empty() {
            self.locate_with_sanitizers(&mut not_reproduced)?;
        }
        Ok(())
    }

    /// Reruns the crashes with sanitizers. Undefined behaviour may crash in one build and not in
    /// another, or long after the line that caused it.
    fn locate_with_sanitizers(&self, crashes: &mut [Crash]) -> BuildResult<()> {
        let request_with_sanitizers = BuildRequest {
            sanitizes: true,
            ..*self.request
        };
        let replies = self.rerun(&request_with_sanitizers, crashes)?;
        for (crash, reply) in crashes.iter_mut().zip(replies) {
            if let Some(new_crash) = crash_with_frames(&reply) {
                *crash.trace = Trace::clone(&new_crash.trace);
                crash.trace.hint = Some(format!(
                    "these lines are from a rerun with --sanitize, which reported: {}",
                    new_crash.reason
                ));
            }
        }
        Ok(())
    }

    /// Builds `request`, and reruns the crashes in order. It returns fewer replies than there are
    /// crashes if the reruns take too long.
    fn rerun(&self, request: &BuildRequest, crashes: &[Crash]) -> BuildResult<Vec<Reply>> {
        let mut program = self.builder.build(request)?;
        program.limits.time = RERUN_TIME_LIMIT_FACTOR * self.request.limits.time;
        let mut runner = Runner::new(program, RunPolicy::DEFAULT);
        let mut replies = Vec::new();
        let mut slow_reruns = 0;
        for crash in crashes.iter().take(MAX_RERUNS) {
            let start = Instant::now();
            runner.restart();
            let inputs = (self.inputs_of)(crash.index);
            // The last input is the one that crashed. Any earlier inputs only recreate the state.
            let Some(reply) = runner.call_each(&inputs).last().transpose()? else {
                break;
            };
            let has_timed_out = reply
                .run_failure()
                .is_some_and(|failure| failure.verdict == Verdict::TimeLimit);
            replies.push(reply);
            if start.elapsed() > SLOW_RERUN_TIME {
                slow_reruns += 1;
            }
            if has_timed_out || slow_reruns == MAX_SLOW_RERUNS {
                break;
            }
        }

        let mut traces = Vec::new();
        for reply in &mut replies {
            if let Err(failure) = &mut reply.answers {
                traces.push(&mut *failure.trace);
            }
        }
        self.builder.resolve_frames(runner.program(), traces)?;
        Ok(replies)
    }
}

/// Returns the crash in `reply`, if there is one and its stack frames are known.
fn crash_with_frames(reply: &Reply) -> Option<&RunFailure> {
    let failure = reply.run_failure()?;
    if failure.verdict == Verdict::RuntimeError && !failure.trace.frames.is_empty() {
        Some(failure)
    } else {
        None
    }
}
