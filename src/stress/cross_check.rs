//! Runs several solutions on the same inputs, and checks their answers against each other.
//!
//! The solutions are called *members*, and are identified by their index. The replies to one input
//! are examined in this order, and the first failure that is found counts:
//!
//! 1. Did a member crash or exceed a limit?
//! 2. Did every member return infinity, nothing, or a number out of range? The input is then
//!    *unanswerable*, and a search skips it (see `unanswerable.rs`).
//! 3. Is an answer invalid, whatever the right answer is?
//! 4. Does an answer differ from that of the first member, which is the most trusted one?

use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::attempt::{Attempt, SearchFailure};
use super::participants::Member;
use super::unanswerable::{UnanswerableInputs, all_lack_answers};
use crate::error::{Error, Result};
use crate::judge::{Referee, locate_crashes};
use crate::language::{BuildRequest, Builder};
use crate::model::{Mismatch, Value};
use crate::parallel;
use crate::problem::{Interface, Problem};
use crate::worker::{Reply, RunPolicy, Runner};
use crate::workspace::{PROBLEM_FILE, Solution, Suite};

/// After the deadline of a search, a member's replies are still read until the calls that they
/// answer have taken this long in total. A *call* is one run of a solution on one input.
///
/// A runner sends about a thousand calls at once, as long as each takes under a millisecond. If one
/// of them hangs until the deadline has passed, its `TLE` arrives only after the replies to the
/// quick calls before it. Stopping at the deadline would lose that `TLE`.
const MAX_TIME_PAST_DEADLINE: Duration = Duration::from_millis(1100);

/// Whether a call may share a process with earlier calls.
#[derive(Clone, Copy)]
pub enum Isolation {
    /// The call runs in a process that has served other calls. This is much faster, but those calls
    /// may have left state behind.
    Shared,
    /// The call runs in a new process, as it would on an online judge.
    Fresh,
}

/// The result of running a batch of inputs.
pub struct BatchResult {
    /// How many inputs, from the start of the batch, are finished.
    pub tried: usize,
    /// The first input on which something went wrong. It is the last of the finished inputs.
    pub failed: Option<Attempt>,
}

/// A failure, and the details if it is an invalid answer or a disagreement.
type FailureDetails = (SearchFailure, Option<Mismatch>);

/// A group of running solutions whose answers are compared.
pub struct CrossCheck<'a> {
    pub members: Vec<&'a Solution>,
    pub(super) unanswerable: UnanswerableInputs,
    interface: &'a Interface,
    /// The runner of each member.
    runners: Vec<Runner>,
    referee: Referee<'a>,
}

impl<'a> CrossCheck<'a> {
    pub fn new(members: Vec<Member<'a>>, interface: &'a Interface, referee: Referee<'a>) -> Self {
        let (members, runners) = members
            .into_iter()
            .map(|(solution, program)| (solution, Runner::new(program, RunPolicy::SEARCH)))
            .unzip();
        Self {
            members,
            unanswerable: UnanswerableInputs::default(),
            interface,
            runners,
            referee,
        }
    }

    pub fn runner(&mut self, member: usize) -> &mut Runner {
        &mut self.runners[member]
    }

    /// Runs all members on a batch of inputs, in parallel, and stops at the first failure.
    ///
    /// Soon after `deadline`, a slow member skips the rest of the batch. The replies of the faster
    /// members are still examined, but an input counts as tried only if every member replied.
    pub(super) fn try_batch(
        &mut self,
        inputs: &[Vec<Value>],
        deadline: Option<Instant>,
    ) -> Result<BatchResult> {
        let mut replies_by_member = self.run_in_parallel(inputs, deadline)?;
        let mut tried = 0;
        for (index, input) in inputs.iter().enumerate() {
            let mut members = Vec::new();
            let mut replies = Vec::new();
            for (member, remaining) in replies_by_member.iter_mut().enumerate() {
                if let Some(reply) = remaining.next() {
                    members.push(member);
                    replies.push(reply);
                }
            }
            if members.is_empty() {
                break;
            }
            let have_all_replied = members.len() == self.members.len();
            if have_all_replied {
                tried += 1;
            }
            match self.find_failure(input, &members, &replies)? {
                None => {}
                Some((SearchFailure::NoAnswer, _)) if have_all_replied => {
                    self.unanswerable.add(input, &replies);
                }
                // A member that did not reply might have had an answer, so the input shows nothing.
                Some((SearchFailure::NoAnswer, _)) => {}
                failure => {
                    return Ok(BatchResult {
                        tried: index + 1,
                        failed: Some(new_attempt(input.clone(), members, replies, failure)),
                    });
                }
            }
        }
        Ok(BatchResult {
            tried,
            failed: None,
        })
    }

    /// Returns the replies of each member. A member may have fewer replies than there are inputs.
    fn run_in_parallel(
        &mut self,
        inputs: &[Vec<Value>],
        deadline: Option<Instant>,
    ) -> Result<Vec<std::vec::IntoIter<Reply>>> {
        // `parallel::map` shares its items, so each runner needs a lock to be used mutably.
        let runners: Vec<_> = self.runners.iter_mut().map(Mutex::new).collect();
        let results = parallel::map(&runners, parallel::cores(), |runner| {
            let mut runner = runner.lock().expect("each runner is locked once");
            replies_until(&mut runner, inputs, deadline).map(Vec::into_iter)
        });
        results.into_iter().collect()
    }

    /// Runs all members on one input. They run one at a time, so that none disturbs the timing of
    /// another.
    pub(super) fn try_input(&mut self, input: Vec<Value>, isolation: Isolation) -> Result<Attempt> {
        self.run_members(&self.all_members(), input, isolation)
    }

    /// Runs some of the members on one input, one at a time. An input for which none has an answer
    /// is counted as skipped, and is not a failure.
    pub fn try_members(
        &mut self,
        members: &[usize],
        input: Vec<Value>,
        in_fresh_process: bool,
    ) -> Result<Attempt> {
        let isolation = if in_fresh_process {
            Isolation::Fresh
        } else {
            Isolation::Shared
        };
        let mut attempt = self.run_members(members, input, isolation)?;
        if attempt.failure == Some(SearchFailure::NoAnswer) {
            self.unanswerable.add(&attempt.input, &attempt.replies);
            attempt.failure = None;
        }
        Ok(attempt)
    }

    /// Checks a reply that the caller got directly from a member's runner.
    pub fn check_reply(
        &mut self,
        member: usize,
        input: Vec<Value>,
        reply: Reply,
    ) -> Result<Attempt> {
        self.check_replies(input, vec![member], vec![reply])
    }

    /// Returns whether `input` causes the same failure. Only the members that are involved run.
    pub(super) fn reproduces(
        &mut self,
        failure: &SearchFailure,
        input: &[Value],
        isolation: Isolation,
    ) -> Result<bool> {
        // `unread` lists the statement's rules that the constraints do not express. Only a problem
        // with such rules can have unanswerable inputs.
        let has_unread_rules = !self.interface.constraints.unread.is_empty();
        let involved = match *failure {
            // An input that is only just over a limit would not fail every time, so the input has
            // to exceed the limit by far.
            SearchFailure::RunFailed {
                member, verdict, ..
            } if failure.is_about_limits() => {
                return self.runners[member].far_exceeds_limit(verdict, input);
            }
            // Shrinking must not lead to an unanswerable input, and only the replies of all members
            // show whether an input is unanswerable.
            SearchFailure::NoAnswer => self.all_members(),
            SearchFailure::InvalidAnswer { .. } if has_unread_rules => self.all_members(),
            SearchFailure::RunFailed { member, .. } | SearchFailure::InvalidAnswer { member } => {
                vec![member]
            }
            SearchFailure::Disagreement { first, second } => vec![first, second],
        };
        let attempt = self.run_members(&involved, input.to_vec(), isolation)?;
        Ok(attempt.failure.as_ref() == Some(failure))
    }

    /// Returns warnings about the answers that were not compared.
    pub fn warnings(&self, suite: &Suite) -> Vec<Error> {
        let mut warnings = Vec::new();
        if let Some(warning) = self.unanswerable.warning(suite) {
            warnings.push(warning);
        }
        if suite.lacks_checker() {
            let message = "the answers were not compared, because `severalAnswers` is set and \
                           there is no checker; add a checker to find wrong answers";
            warnings.push(Error::at(suite.folder().join(PROBLEM_FILE), message));
        }
        warnings
    }

    /// Adds details to an attempt that is about to be reported: the source lines of a crash, and
    /// whether an answer changes from run to run. Each detail needs another run, so the details are
    /// not collected during a search.
    pub fn add_report_details(
        &mut self,
        builder: &Builder,
        problem: &Problem,
        attempt: &mut Attempt,
    ) -> Result<()> {
        let input = &attempt.input;
        for (&member, reply) in attempt.members.iter().zip(&mut attempt.replies) {
            let runner = &mut self.runners[member];
            match &mut reply.answers {
                Err(failure) => {
                    let request = BuildRequest::for_judging(&self.members[member].source, problem);
                    // `locate_crashes` asks for the inputs of each failure by its index. Here there
                    // is only one.
                    let inputs = |_| vec![input.clone()];
                    locate_crashes(builder, &request, runner.program(), [failure], inputs);
                }
                // In code without run-time checks, a memory bug can change the answer without a
                // crash.
                Ok(answers) if runner.program().is_unchecked => {
                    let second_run = runner.call_alone(input)?;
                    reply.is_nondeterministic =
                        second_run.answers.is_ok_and(|again| again != *answers);
                }
                Ok(_) => {}
            }
        }
        Ok(())
    }

    fn all_members(&self) -> Vec<usize> {
        (0..self.members.len()).collect()
    }

    fn run_members(
        &mut self,
        members: &[usize],
        input: Vec<Value>,
        isolation: Isolation,
    ) -> Result<Attempt> {
        let mut replies = Vec::with_capacity(members.len());
        for &member in members {
            let runner = &mut self.runners[member];
            replies.push(match isolation {
                Isolation::Shared => runner.call(&input)?,
                Isolation::Fresh => runner.call_alone(&input)?,
            });
        }
        self.check_replies(input, members.to_vec(), replies)
    }

    fn check_replies(
        &mut self,
        input: Vec<Value>,
        members: Vec<usize>,
        replies: Vec<Reply>,
    ) -> Result<Attempt> {
        let failure = self.find_failure(&input, &members, &replies)?;
        Ok(new_attempt(input, members, replies, failure))
    }

    /// Examines the replies to one input, in the order that is given at the top of this file.
    /// Returns `None` if nothing is wrong.
    fn find_failure(
        &mut self,
        input: &[Value],
        members: &[usize],
        replies: &[Reply],
    ) -> Result<Option<FailureDetails>> {
        let mut answers = Vec::with_capacity(members.len());
        for (&member, reply) in members.iter().zip(replies) {
            match reply.answer() {
                Ok(answer) => answers.push((member, answer)),
                Err(run_failure) => {
                    let failure = SearchFailure::RunFailed {
                        member,
                        verdict: run_failure.verdict,
                        location: find_source_location(&run_failure.reason),
                    };
                    return Ok(Some((failure, None)));
                }
            }
        }
        if self.members.len() > 1 && all_lack_answers(self.interface, input, replies) {
            return Ok(Some((SearchFailure::NoAnswer, None)));
        }
        for &(member, answer) in &answers {
            if let Some(mismatch) = self.referee.validate_answer(input, answer)? {
                return Ok(Some((
                    SearchFailure::InvalidAnswer { member },
                    Some(mismatch),
                )));
            }
        }
        if !self.referee.can_tell_wrong_answers() {
            return Ok(None);
        }
        let (first, trusted_answer) = answers[0];
        for &(second, answer) in &answers[1..] {
            if let Some(mismatch) = self.referee.disagreement(input, trusted_answer, answer)? {
                let failure = SearchFailure::Disagreement { first, second };
                return Ok(Some((failure, Some(mismatch))));
            }
        }
        Ok(None)
    }
}

fn new_attempt(
    input: Vec<Value>,
    members: Vec<usize>,
    replies: Vec<Reply>,
    details: Option<FailureDetails>,
) -> Attempt {
    let (failure, mismatch) = match details {
        Some((failure, mismatch)) => (Some(failure), mismatch),
        None => (None, None),
    };
    Attempt {
        input,
        members,
        replies,
        failure,
        mismatch,
    }
}

/// Returns one member's replies to a batch. The replies end with the member's first failed run, or
/// when the member has used up [`MAX_TIME_PAST_DEADLINE`].
fn replies_until(
    runner: &mut Runner,
    inputs: &[Vec<Value>],
    deadline: Option<Instant>,
) -> Result<Vec<Reply>> {
    let mut replies = Vec::new();
    let mut time_past_deadline = Duration::ZERO;
    for reply in runner.call_each(inputs) {
        let reply = reply?;
        if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
            time_past_deadline += reply.time.unwrap_or_default();
        }
        let has_failed = reply.run_failure().is_some();
        replies.push(reply);
        if has_failed || time_past_deadline > MAX_TIME_PAST_DEADLINE {
            break;
        }
    }
    Ok(replies)
}

/// Returns the first `file:line` in an error message. Two crashes are compared by this location
/// alone, because the rest of the message may change with the input.
fn find_source_location(message: &str) -> Option<String> {
    let mut words = message.split_whitespace();
    words.find(|word| has_line_number(word)).map(str::to_owned)
}

/// Returns whether a word has a colon that is followed by a digit.
fn has_line_number(word: &str) -> bool {
    let mut after_colons = word.split(':').skip(1);
    after_colons.any(|part| part.starts_with(|first: char| first.is_ascii_digit()))
}
