//! Whether an answer is right, by a problem's own comparison or checker.

use super::checker::Checker;
use super::equality::Equality;
use super::{mismatch, tokens};
use crate::error::Result;
use crate::language::{Builder, Unbuilt};
use crate::model::{Case, Cause, Failure, Interface, Mismatch, Outcome, Problem, Type, Value};
use crate::worker::Reply;
use crate::workspace::Suite;

/// The built part of a comparison, which threads share.
pub struct Rules {
    checker: Option<Checker>,
}

impl Rules {
    pub fn build(builder: &Builder, suite: &Suite) -> Result<Self, Unbuilt> {
        let checker =
            suite.helpers.checker.as_ref().map(|source| Checker::build(builder, &suite.problem, source));
        Ok(Self { checker: checker.transpose()? })
    }

    pub fn referee<'a>(&self, problem: &'a Problem) -> Referee<'a> {
        Referee { problem, checker: self.checker.clone() }
    }
}

pub struct Referee<'a> {
    problem: &'a Problem,
    checker: Option<Checker>,
}

impl Referee<'_> {
    pub fn outcome(&mut self, case: &Case, reply: Reply) -> Result<Outcome> {
        let Reply { answers, time, memory_bytes, printed, .. } = reply;
        let cause = match answers {
            Ok(answers) => self.first_wrong(case, answers)?.map(Cause::Wrong),
            Err(fault) => Some(Cause::Fault(fault)),
        };
        Ok(Outcome { time, memory_bytes, failure: cause.map(|cause| Failure::new(cause, printed)) })
    }

    fn first_wrong(&mut self, case: &Case, answers: Vec<Value>) -> Result<Option<Mismatch>> {
        let expected =
            case.expected.as_ref().ok_or_else(|| case.error("the case has no `expected`; add it"))?;
        for sent in answers {
            let actual = self.problem.interface.answer_from(sent);
            if let Some(mismatch) = self.compare(&case.input, expected, &actual)? {
                if self.checker.is_some() && self.compare(&case.input, expected, expected)?.is_some() {
                    return Err(
                        case.error("the checker rejects this case's own `expected`; correct one of them")
                    );
                }
                return Ok(Some(mismatch));
            }
        }
        Ok(None)
    }

    /// What is wrong with an answer in itself, with no other to hold it against.
    pub fn objection(&mut self, input: &[Value], answer: &Value) -> Result<Option<Mismatch>> {
        let ty = self.problem.interface.answer_type(input);
        if !ty.admits(answer) {
            return Ok(Some(mismatch::of_type(&ty, answer, answer)));
        }
        if !answer.is_finite() {
            return Ok(Some(mismatch::of_non_finite(answer)));
        }
        if self.checker.is_some() { self.compare(input, answer, answer) } else { Ok(None) }
    }

    /// As [`Self::compare`], for two answers of which neither is known to be right.
    pub fn disagreement(&mut self, input: &[Value], one: &Value, other: &Value) -> Result<Option<Mismatch>> {
        let forward = self.compare(input, one, other);
        if self.checker.is_none() || matches!(forward, Ok(Some(_))) {
            return forward;
        }
        // A checker may accept an answer that beats the expected one or, as testlib's do, give up on it.
        self.compare(input, other, one)?.map_or(forward, |mismatch| Ok(Some(mismatch)))
    }

    /// Nothing if `actual` is as good as `expected`.
    pub fn compare(&mut self, input: &[Value], expected: &Value, actual: &Value) -> Result<Option<Mismatch>> {
        let Problem { interface, comparison, .. } = self.problem;
        if self.checker.is_none() && expected == actual && !matches!(actual, Value::Foreign(_)) {
            return Ok(None);
        }
        let ty = interface.answer_type(input);
        if !ty.admits(actual) && !matches!(*ty, Type::Tuple(_) if self.checker.is_none()) {
            return Ok(Some(mismatch::of_type(&ty, expected, actual)));
        }
        if let Some(checker) = &mut self.checker {
            let objection = checker.objection(self.problem, input, expected, actual)?;
            let rejection = objection.map(|objection| mismatch::by_checker(&objection, expected, actual));
            let by_lines = || tokens::compare(comparison, expected.as_str(), actual.as_str());
            return Ok(rejection.map(|rejection| {
                match matches!(interface, Interface::Stdio).then(by_lines) {
                    Some(Some(lines)) => Mismatch { headline: rejection.headline, hint: None, ..lines },
                    _ => rejection,
                }
            }));
        }
        let equality = Equality::new(comparison);
        Ok(match (interface, &*ty, expected) {
            (Interface::Stdio, ..) => tokens::compare(comparison, expected.as_str(), actual.as_str()),
            (Interface::Class(class), ..) => {
                mismatch::of_operations(equality, class, input, expected, actual)
            }
            // A node given by its value.
            (_, Type::Tree, Value::Int(_)) => mismatch::of_values(
                equality,
                &Type::Integer,
                expected,
                actual.items().first().unwrap_or(&Value::Null),
            ),
            _ => mismatch::of_values(equality, &ty, expected, actual),
        })
    }
}
