//! Keeps what each run shows about the members: their evidence, and what their calls cost.
//!
//! The *members* are the solutions that take part. A member's *evidence* is the count and the sizes
//! of the inputs that it has answered. Its *cost model* predicts its time on further inputs.

use super::CrossCheck;
use crate::model::Value;
use crate::stress::evidence::Stage;
use crate::stress::examine::{Fault, Replies};
use crate::stress::measured_input::MeasuredInput;

impl CrossCheck<'_> {
    /// Returns whether a wrong answer to an input would be noticed, if `answer_count` members answer.
    pub(in crate::stress) fn can_check(&self, answer_count: usize) -> bool {
        // An interactor is a program that talks to the solution and judges it. It needs no second
        // answer, unless the problem also has a checker.
        let referee = &self.referees[0];
        let is_judged_by_interactor = self.interface.is_interactive() && !referee.has_checker();
        let can_compare = answer_count > 1 && referee.can_tell_wrong_answers();
        is_judged_by_interactor || can_compare
    }

    /// Adds the replies to one input to the members' evidence and cost models. `fault` is what went
    /// wrong on that input.
    pub(in crate::stress) fn record(
        &mut self,
        measured: &mut MeasuredInput,
        replies: &Replies,
        fault: Option<&Fault>,
    ) {
        let answers = replies.iter().filter(|(_, reply)| reply.answer().is_ok());
        let answer_count = answers.count();
        let is_compared = answer_count > 0
            && self.can_check(answer_count)
            && !fault.is_some_and(Fault::is_no_answer);
        // An input can be run again, but it counts only the first time that its answers are compared.
        if is_compared && !measured.stages.contains(&Stage::Compared) {
            self.compared_count += 1;
        }
        let stage = if is_compared {
            Stage::Compared
        } else {
            Stage::Answered
        };
        self.record_costs(measured, replies);
        for (member, reply) in replies.iter() {
            if reply.answer().is_ok() {
                let earlier_stage = measured.stages[member];
                let evidence = &mut self.running[member].evidence;
                evidence.record(earlier_stage, stage, &measured.sizes);
                evidence.record_time(reply.time.unwrap_or_default(), &measured.sizes);
                measured.stages[member] = earlier_stage.max(stage);
            }
        }
    }

    pub(in crate::stress) fn record_costs(&mut self, measured: &MeasuredInput, replies: &Replies) {
        for (member, reply) in replies.iter() {
            self.running[member].record_cost(&measured.features, reply);
        }
    }

    pub(in crate::stress) fn update_cost_models(&mut self) {
        for member in &mut self.running {
            member.cost.update();
        }
    }

    /// Measures an input that is not part of a batch. Returns `None` if no evidence is collected.
    pub(super) fn measure(&mut self, input: &[Value]) -> Option<MeasuredInput> {
        let space = self.space.as_ref()?;
        let member_count = self.members.len();
        Some(match self.last_tried.take() {
            Some(last) if last.input == input => last,
            _ => MeasuredInput::new(input.to_vec(), self.interface, space, member_count),
        })
    }

    pub(super) fn record_single(
        &mut self,
        measured: Option<MeasuredInput>,
        replies: &Replies,
        fault: Option<&Fault>,
    ) {
        if let Some(mut measured) = measured {
            self.record(&mut measured, replies, fault);
            self.update_cost_models();
            self.last_tried = Some(measured);
        }
    }
}
