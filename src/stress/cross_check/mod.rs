//! Runs several solutions on the same input, and checks their answers against each other.
//!
//! The solutions are called *members*, and are identified by their index. `examine.rs` says what
//! counts as a failure. A *slow* member is one that is allowed to exceed the limits, and a *retired*
//! member is not run any more. A member's *evidence* is the count and the sizes of the inputs that it
//! has answered. An [`Attempt`] is one input together with the replies to it.

mod record;

use std::time::{Duration, Instant};

use super::attempt::{Attempt, SearchFailure};
use super::batch::{Task, run_batch};
use super::evidence::Stage;
use super::examine::{Examiner, Fault, Replies};
use super::measured_input::MeasuredInput;
use super::member::{CallMode, Role, RunningMember};
use super::participants::Member;
use super::unanswerable::UnanswerableInputs;
use crate::error::{Error, Result};
use crate::inputs::InputSpace;
use crate::judge::{Referee, locate_crashes};
use crate::language::{BuildRequest, Builder};
use crate::model::{FileRole, Value};
use crate::parallel;
use crate::problem::{Interface, Problem};
use crate::worker::{Reply, Runner};
use crate::workspace::{PROBLEM_FILE, Solution, Suite};

/// Whether a call may share a process with earlier calls.
#[derive(Clone, Copy)]
pub enum Isolation {
    /// The call runs in a process that has served other calls. This is much faster, but those calls
    /// may have left state behind.
    Shared,
    /// The call runs in a new process, as it would on an online judge.
    Fresh,
}

impl From<Isolation> for CallMode {
    fn from(isolation: Isolation) -> Self {
        match isolation {
            Isolation::Shared => Self::Shared,
            Isolation::Fresh => Self::Fresh,
        }
    }
}

/// A group of running solutions whose answers are compared.
pub struct CrossCheck<'a> {
    pub members: Vec<&'a Solution>,
    /// The state of each of `members`.
    pub(super) running: Vec<RunningMember>,
    pub(super) unanswerable: UnanswerableInputs,
    /// On how many inputs an answer was compared with another, or was judged by an interactor.
    pub(super) compared_count: u64,
    interface: &'a Interface,
    /// One referee for each thread that has examined replies. There is always at least one.
    referees: Vec<Referee<'a>>,
    /// The analysis of the constraints, which measures the sizes of an input. This is `None` if no
    /// evidence is collected.
    space: Option<InputSpace<'a>>,
    /// The last input that was run outside a batch. An input that is run several times in a row must
    /// count as evidence only once.
    last_tried: Option<MeasuredInput>,
}

impl<'a> CrossCheck<'a> {
    pub fn new(members: Vec<Member<'a>>, interface: &'a Interface, referee: Referee<'a>) -> Self {
        let (members, running) = members
            .into_iter()
            .map(|(solution, program)| (solution, RunningMember::new(solution, program)))
            .unzip();
        Self {
            members,
            running,
            unanswerable: UnanswerableInputs::default(),
            compared_count: 0,
            interface,
            referees: vec![referee],
            space: None,
            last_tried: None,
        }
    }

    /// Makes [`Self::time_input`] and [`Self::try_members`] add to the members' evidence.
    pub(super) fn collect_evidence(&mut self, suite: &'a Suite) {
        self.space = Some(InputSpace::from_suite(suite));
    }

    /// Returns the runner that calls a member with the real limits.
    pub fn runner(&mut self, member: usize) -> &mut Runner {
        &mut self.running[member].lanes[0].real_limit
    }

    /// Returns the longest time that one call may take. Run-time checks raise the problem's limit.
    pub(super) fn time_limit(&self) -> Duration {
        let limits = self.running.iter().map(|member| member.program.limits.time);
        limits.max().unwrap_or_default()
    }

    pub(super) fn members_with_role(&self, role: Role) -> Vec<usize> {
        let all = 0..self.members.len();
        all.filter(|&member| self.running[member].role == role)
            .collect()
    }

    /// Returns the members that are not retired.
    pub(super) fn active_members(&self) -> Vec<usize> {
        let all = 0..self.members.len();
        all.filter(|&member| self.running[member].role != Role::Retired)
            .collect()
    }

    /// Returns the members whose time is of interest. Those are the members that must keep to the
    /// limits. If there are none, they are the slow members.
    pub(super) fn timed_members(&self) -> Vec<usize> {
        let ordinary = self.members_with_role(Role::Ordinary);
        if ordinary.is_empty() {
            self.members_with_role(Role::Slow)
        } else {
            ordinary
        }
    }

    /// Runs the [timed members](Self::timed_members) on one input. They run one at a time, so that
    /// none disturbs the timing of another. Each gets a fresh state. After `deadline`, only the first
    /// member is started.
    ///
    /// A slow member that is not timed runs too if it can answer quickly, or about as fast as the
    /// timed members. The attempt has its reply only if something went wrong.
    pub(super) fn time_input(
        &mut self,
        input: Vec<Value>,
        deadline: Option<Instant>,
    ) -> Result<Attempt> {
        let timed_members = self.timed_members();
        let mut replies = Replies::default();
        for &member in &timed_members {
            replies.push(member, self.running[member].call(CallMode::Fresh, &input)?);
            if deadline.is_some_and(|deadline| Instant::now() >= deadline) {
                break;
            }
        }
        let mut measured = self.measure(&input);
        if let Some(measured) = &measured {
            let times = replies.iter().filter_map(|(_, reply)| reply.time);
            let longest_time = times.max().unwrap_or_default();
            let has_failed = replies.iter().any(|(_, reply)| reply.answer().is_err());
            for member in self.members_with_role(Role::Slow) {
                if timed_members.contains(&member) || measured.stages[member] != Stage::NotAnswered
                {
                    continue;
                }
                let running = &mut self.running[member];
                let has_time = deadline.is_none_or(|deadline| Instant::now() < deadline);
                if has_time && !has_failed && running.may_keep_up_with(longest_time) {
                    replies.push(member, running.try_to_keep_up(&input, longest_time)?);
                } else if running.fits_short_limit(&measured.features) {
                    replies.push(member, running.call(CallMode::Short, &input)?);
                }
            }
        }

        let fault = self.find_fault(&input, &replies)?;
        self.record_single(measured.take(), &replies, fault.as_ref());
        if fault.is_some() {
            replies.retain(|member, reply| !self.running[member].is_excused(reply));
        } else {
            replies.retain(|member, _| timed_members.contains(&member));
        }
        self.examiner().make_attempt(input, replies, fault)
    }

    /// Runs some of the members on one input, one at a time. An input for which none has an answer
    /// is counted as skipped, and is not a failure.
    pub fn try_members(
        &mut self,
        members: &[usize],
        input: Vec<Value>,
        in_fresh_process: bool,
    ) -> Result<Attempt> {
        let mode = if in_fresh_process {
            CallMode::Fresh
        } else {
            CallMode::Shared
        };
        let replies = self.call_members(members, mode, &input)?;
        let mut fault = self.find_fault(&input, &replies)?;
        let measured = self.measure(&input);
        self.record_single(measured, &replies, fault.as_ref());
        if fault.as_ref().is_some_and(Fault::is_no_answer) {
            self.unanswerable.add(&input, &replies.replies);
            fault = None;
        }
        self.examiner().make_attempt(input, replies, fault)
    }

    /// Checks a reply that the caller got directly from a member's runner.
    pub fn check_reply(
        &mut self,
        member: usize,
        input: Vec<Value>,
        reply: Reply,
    ) -> Result<Attempt> {
        let mut replies = Replies::default();
        replies.push(member, reply);
        self.check_replies(input, replies)
    }

    pub(super) fn check_replies(&mut self, input: Vec<Value>, replies: Replies) -> Result<Attempt> {
        let fault = self.find_fault(&input, &replies)?;
        self.examiner().make_attempt(input, replies, fault)
    }

    pub(super) fn find_fault(
        &mut self,
        input: &[Value],
        replies: &Replies,
    ) -> Result<Option<Fault>> {
        self.examiner().find_fault(input, replies)
    }

    /// Does the same as [`Self::find_fault`] for each input of a batch.
    pub(super) fn find_faults(
        &mut self,
        inputs: &[&[Value]],
        replies: &[Replies],
    ) -> Vec<Result<Option<Fault>>> {
        // A stdin/stdout checker takes as long as a solution does, so it needs all cores too.
        let runs_checker_program =
            self.interface.is_whole_program() && self.referees[0].has_checker();
        if runs_checker_program {
            let referee = self.referees[0].clone();
            self.referees.resize(parallel::cores(), referee);
        }
        let part_size = inputs.len().div_ceil(self.referees.len()).max(1);
        let parts = inputs.chunks(part_size).zip(replies.chunks(part_size));
        let parts_with_referees = parts.zip(&mut self.referees).collect();
        let find_in_part = |((inputs, replies), referee): ((&[&[Value]], &[Replies]), _)| {
            let mut examiner = Examiner {
                interface: self.interface,
                referee,
                members: &self.running,
            };
            let pairs = inputs.iter().zip(replies);
            let faults = pairs.map(|(input, replies)| examiner.find_fault(input, replies));
            faults.collect::<Vec<_>>()
        };
        let faults = parallel::map_owned(parts_with_referees, parallel::cores(), find_in_part);
        faults.into_iter().flatten().collect()
    }

    pub(super) fn examiner(&mut self) -> Examiner<'a, '_> {
        Examiner {
            interface: self.interface,
            referee: &mut self.referees[0],
            members: &self.running,
        }
    }

    /// Runs `members` on one input, one at a time.
    fn call_members(
        &mut self,
        members: &[usize],
        mode: CallMode,
        input: &[Value],
    ) -> Result<Replies> {
        let mut replies = Replies::default();
        for &member in members {
            replies.push(member, self.running[member].call(mode, input)?);
        }
        Ok(replies)
    }

    /// Runs members on one input, all at the same time. Each member is given with its mode.
    pub(super) fn call_together(
        &mut self,
        calls: &[(usize, CallMode)],
        input: &[Value],
    ) -> Result<Replies> {
        let mut tasks = vec![Vec::new(); self.members.len()];
        for &(member, mode) in calls {
            tasks[member].push(Task {
                input: 0,
                mode,
                predicted_time: Duration::ZERO,
            });
        }
        Ok(run_batch(&mut self.running, &tasks, &[input], None)?.remove(0))
    }

    /// Runs `members` on a smaller version of an input that they have answered.
    pub(super) fn call_for_shrinking(
        &mut self,
        members: &[usize],
        input: &[Value],
        isolation: Isolation,
    ) -> Result<Replies> {
        // If the solutions are functions or classes, most calls take less time than starting a
        // thread.
        if !self.interface.is_whole_program() {
            return self.call_members(members, isolation.into(), input);
        }
        let with_mode = |&member: &usize| (member, isolation.into());
        let calls: Vec<_> = members.iter().map(with_mode).collect();
        self.call_together(&calls, input)
    }

    /// Returns the members that must run to see whether an input causes `failure`.
    pub(super) fn members_involved_in(&self, failure: &SearchFailure) -> Vec<usize> {
        // Shrinking must not lead to an input that has no answer, and only the replies of all members
        // show whether it has one. Only a problem with `unread` rules (rules of the statement that no
        // constraint covers) has such inputs.
        let has_unread_rules = !self.interface.constraints.unread.is_empty();
        match *failure {
            SearchFailure::NoAnswer => self.active_members(),
            SearchFailure::InvalidAnswer { .. } if has_unread_rules => self.active_members(),
            SearchFailure::RunFailed { member, .. } | SearchFailure::InvalidAnswer { member } => {
                vec![member]
            }
            SearchFailure::Disagreement { first, second } => vec![first, second],
        }
    }

    /// Returns warnings about the answers that were not compared.
    pub fn warnings(&self, suite: &Suite) -> Vec<Error> {
        let mut warnings = Vec::new();
        if let Some(warning) = self.unanswerable.warning(suite) {
            warnings.push(warning);
        }
        if suite.lacks_checker() {
            let message = format!(
                "the answers were not compared, because `severalAnswers` is set and there is no \
                 checker; add a checker with {}",
                FileRole::Checker.scaffold_command(&suite.problem.name)
            );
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
            let running = &mut self.running[member];
            match &mut reply.answers {
                Err(failure) => {
                    let request = BuildRequest::for_judging(&self.members[member].source, problem);
                    // `locate_crashes` asks for the inputs of each failure by its index. Here there
                    // is only one.
                    let inputs = |_| vec![input.clone()];
                    locate_crashes(builder, &request, &running.program, [failure], inputs);
                }
                // In code without run-time checks, a memory bug can change the answer without a
                // crash.
                Ok(answers) if running.program.is_unchecked => {
                    let second_run = running.call(CallMode::Fresh, input)?;
                    reply.is_nondeterministic =
                        second_run.answers.is_ok_and(|again| again != *answers);
                }
                Ok(_) => {}
            }
        }
        Ok(())
    }
}
