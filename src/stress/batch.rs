//! Runs the members of a search on a batch of inputs, on all cores.
//!
//! The *members* are the solutions that take part. A *task* is one call of one member on one input
//! of the batch. A *lane* is what one thread needs to run one member.
//!
//! A solution that is a function or a class may keep state between calls, so it has one lane and gets
//! its inputs in order. A stdin/stdout program keeps no state, so several lanes can share its tasks.
//! The busier such a member is, the more lanes it gets. On two cores, a member that does nine tenths
//! of the work gets two lanes, and the other member gets one.
//!
//! # Invariants
//!
//! - A call that fails, or that takes far longer than predicted, *cuts* the batch at its input.
//!   Tasks for later inputs are then left out.
//! - Until the deadline, every task up to the cut is run. So the first failure of a batch does not
//!   depend on the number of threads.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::examine::Replies;
use super::member::{CallMode, Lane, RunningMember};
use crate::error::Result;
use crate::model::Value;
use crate::parallel;
use crate::worker::Reply;

/// A runner makes many quick calls ahead, and hands out their replies afterwards. A lane that stopped
/// among those replies might lose a failure. A runner never runs ahead of a call that fails or takes
/// this long, so a lane can safely stop after such a call.
const END_OF_GROUP_TIME: Duration = Duration::from_millis(1);
/// A call is far slower than predicted if it takes this many times as long, plus [`SURPRISE_MARGIN`].
/// Such a call cuts the batch, because the same wrong predictions chose the rest of the batch.
const SURPRISE_FACTOR: u32 = 4;
const SURPRISE_MARGIN: Duration = Duration::from_millis(50);
/// Each lane may have its own interpreter or JVM, which takes time to start and needs memory.
const MAX_LANES: usize = 8;
/// A member gets a further lane only if it has work for at least this fraction of a further core.
const MIN_WORK_FOR_LANE: f64 = 0.25;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Task {
    /// The index of the input in the batch.
    pub input: usize,
    pub mode: CallMode,
    pub predicted_time: Duration,
}

/// One batch while it runs.
struct Batch<'b> {
    inputs: &'b [&'b [Value]],
    /// The index of the input at which the batch has been cut.
    cut: AtomicUsize,
    deadline: Option<Instant>,
}

/// The tasks of one member, which its lanes take in order.
struct TaskQueue<'b> {
    /// The tasks, in groups that a runner can be given at once.
    groups: Vec<&'b [Task]>,
    next_group: AtomicUsize,
}

/// What one lane did in a batch.
struct LaneResult {
    member: usize,
    /// Each reply, with the index of its input.
    replies: Vec<(usize, Reply)>,
    busy_time: Duration,
}

/// Runs the tasks, and returns the replies to each input. `tasks` has one list for each member, in
/// the order of the inputs. Inputs after the cut or the deadline may lack some replies.
pub fn run_batch(
    members: &mut [RunningMember],
    tasks: &[Vec<Task>],
    inputs: &[&[Value]],
    deadline: Option<Instant>,
) -> Result<Vec<Replies>> {
    let batch = Batch {
        inputs,
        cut: AtomicUsize::new(usize::MAX),
        deadline,
    };
    let mut queues = Vec::new();
    for (member, tasks) in members.iter().zip(tasks) {
        queues.push(TaskQueue::new(tasks, member.isolates_calls()));
    }

    let cores = parallel::cores();
    let total_work: Duration = members.iter().map(|member| member.recent_work).sum();
    let mut lanes = Vec::new();
    for (index, member) in members.iter_mut().enumerate() {
        let wanted = if member.isolates_calls() {
            lane_count(member.recent_work, total_work, cores)
        } else {
            1
        };
        let count = wanted.min(tasks[index].len());
        member.add_lanes_up_to(count);
        for lane in &mut member.lanes[..count] {
            lanes.push((index, lane));
        }
    }
    // With one thread more than cores, a member with little work does not hold up a busy member.
    let results = parallel::map_owned(lanes, cores + 1, |(member, lane)| {
        batch.run_lane(member, lane, &queues[member])
    });

    for member in members.iter_mut() {
        // `recent_work` becomes the mean of its old value and the work in this batch, which is added
        // below.
        member.recent_work /= 2;
        member.last_batch_time = Duration::ZERO;
    }
    let mut replies_by_input: Vec<Replies> = inputs.iter().map(|_| Replies::default()).collect();
    for result in results {
        let result = result?;
        let member = &mut members[result.member];
        member.recent_work += result.busy_time / 2;
        member.last_batch_time = member.last_batch_time.max(result.busy_time);
        for (input, reply) in result.replies {
            replies_by_input[input].push(result.member, reply);
        }
    }
    Ok(replies_by_input)
}

/// Returns the number of lanes for a member that did `work` out of `total_work`.
fn lane_count(work: Duration, total_work: Duration, cores: usize) -> usize {
    if total_work.is_zero() {
        return 1;
    }
    let busy_cores = cores as f64 * work.div_duration_f64(total_work);
    ((busy_cores - MIN_WORK_FOR_LANE).ceil() as usize).clamp(1, MAX_LANES)
}

impl<'b> TaskQueue<'b> {
    fn new(tasks: &'b [Task], isolates_calls: bool) -> Self {
        let can_go_together = |task: &Task, next: &Task| {
            let shares_process = matches!(task.mode, CallMode::Shared | CallMode::Short);
            !isolates_calls && shares_process && task.mode == next.mode
        };
        Self {
            groups: tasks.chunk_by(can_go_together).collect(),
            next_group: AtomicUsize::new(0),
        }
    }

    fn take(&self) -> Option<&'b [Task]> {
        let index = self.next_group.fetch_add(1, Relaxed);
        self.groups.get(index).copied()
    }
}

impl Batch<'_> {
    fn run_lane(&self, member: usize, lane: &mut Lane, queue: &TaskQueue) -> Result<LaneResult> {
        let start = Instant::now();
        let mut replies = Vec::new();
        while let Some(group) = queue.take()
            && self.may_start(group[0].input)
        {
            if let [task] = group {
                let reply = lane.call(task.mode, self.inputs[task.input])?;
                self.cut_if_needed(task, &reply);
                replies.push((task.input, reply));
            } else {
                self.run_group(lane, group, &mut replies)?;
            }
        }
        Ok(LaneResult {
            member,
            replies,
            busy_time: start.elapsed(),
        })
    }

    /// Runs tasks that all have the mode `Shared`, or all have the mode `Short`.
    fn run_group(
        &self,
        lane: &mut Lane,
        group: &[Task],
        replies: &mut Vec<(usize, Reply)>,
    ) -> Result<()> {
        let runner = if group[0].mode == CallMode::Short {
            &mut lane.short_limit
        } else {
            &mut lane.real_limit
        };
        let inputs: Vec<&[Value]> = group.iter().map(|task| self.inputs[task.input]).collect();
        for (task, reply) in group.iter().zip(runner.call_each(&inputs)) {
            let reply = reply?;
            self.cut_if_needed(task, &reply);
            let can_stop = reply.run_failure().is_some() || reply.time >= Some(END_OF_GROUP_TIME);
            replies.push((task.input, reply));
            if can_stop && !self.may_start(task.input + 1) {
                break;
            }
        }
        Ok(())
    }

    fn cut_if_needed(&self, task: &Task, reply: &Reply) {
        let surprising_time = SURPRISE_FACTOR * task.predicted_time + SURPRISE_MARGIN;
        if reply.run_failure().is_some() || reply.time > Some(surprising_time) {
            self.cut.fetch_min(task.input, Relaxed);
        }
    }

    fn may_start(&self, input: usize) -> bool {
        let has_time = self
            .deadline
            .is_none_or(|deadline| Instant::now() < deadline);
        has_time && input <= self.cut.load(Relaxed)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lanes_follow_a_members_share_of_the_work() {
        let total = Duration::from_millis(100);
        let lanes = |percent, cores| lane_count(Duration::from_millis(percent), total, cores);
        assert_eq!([lanes(100, 2), lanes(90, 2), lanes(10, 2)], [2, 2, 1]);
        assert_eq!([lanes(55, 2), lanes(45, 2), lanes(100, 1)], [1, 1, 1]);
        assert_eq!([lanes(50, 8), lanes(100, 64)], [4, MAX_LANES]);
    }
}
