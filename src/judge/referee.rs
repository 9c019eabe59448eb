//! Whether an answer is right, by a problem's own comparison or checker.

use super::checker::Checker;
use super::{mismatch, tokens};
use crate::error::Result;
use crate::language::{Builder, Built};
use crate::model::{Cause, Comparison, Failure, Mismatch, Outcome, Type, Value};
use crate::problem::CaseData;
use crate::problem::Problem;
use crate::worker::Reply;
use crate::workspace::{Case, Suite};

/// A copy has its own process for the checker.
#[derive(Clone)]
pub struct Referee<'a> {
    problem: &'a Problem,
    checker: Option<Checker<'a>>,
    /// Not where an interactor has the last word.
    compares: bool,
}

/// What an answer is judged by. A folder of cases may have rules of its own.
#[derive(Clone, Copy)]
struct Rules<'a> {
    comparison: Comparison,
    checker_arguments: &'a [String],
}

impl<'a> Rules<'a> {
    fn of_problem(problem: &'a Problem) -> Self {
        Self {
            comparison: problem.comparison,
            checker_arguments: &problem.checker.arguments,
        }
    }

    fn of_case(problem: &'a Problem, case: &Case) -> Self {
        match problem.folder_comparison_of(&case.id) {
            Some(own) => Self {
                comparison: Comparison::Tokens(own.tokens),
                checker_arguments: &own.checker_arguments,
            },
            None => Self::of_problem(problem),
        }
    }
}

impl<'a> Referee<'a> {
    pub fn build(
        builder: &Builder,
        Suite {
            problem, helpers, ..
        }: &'a Suite,
    ) -> Built<Self> {
        let checker = helpers
            .checker
            .as_ref()
            .map(|source| Checker::build(builder, problem, source));
        Ok(Self {
            problem,
            checker: checker.transpose()?,
            compares: helpers.need_answers(),
        })
    }

    pub fn has_checker(&self) -> bool {
        self.checker.is_some()
    }

    /// Not where several answers are right and there is no checker.
    pub fn can_tell_wrong_answers(&self) -> bool {
        self.checker.is_some() || !self.problem.has_several_answers
    }

    pub fn outcome(&mut self, case: &Case, data: &CaseData, reply: Reply) -> Result<Outcome> {
        let Reply {
            answers,
            time,
            memory_bytes,
            printed,
            dialogue,
            ..
        } = reply;
        let cause = match answers {
            Ok(_) if !case.has_answer() => None,
            Ok(answers) if !self.compares => self
                .require_nothing_unchecked(case, data, &answers[0])
                .map(|()| None)?,
            Ok(answers) => self.first_wrong(case, data, &answers)?.map(Cause::Wrong),
            Err(fault) => Some(Cause::Fault(fault)),
        };
        let failure = cause.map(|cause| Failure::new(cause, printed, dialogue));
        Ok(Outcome {
            time,
            memory_bytes,
            failure,
            transcript: None,
        })
    }

    /// A testlib interactor may accept whatever it hears, and write that down for a checker.
    fn require_nothing_unchecked(
        &self,
        case: &Case,
        data: &CaseData,
        written: &Value,
    ) -> Result<()> {
        let (Comparison::Tokens(rules), Some(expected)) = (self.problem.comparison, &data.expected)
        else {
            return Ok(());
        };
        let texts = [expected, written].map(|text| text.as_bytes().trim_ascii());
        if texts.contains(&&[][..]) || tokens::compare(rules, texts[0], texts[1]).is_none() {
            return Ok(());
        }
        Err(case.error(format!(
            "the interactor wrote {} for a checker, and this case's answer is {}; \
             add a checker to judge between them, or remove the answer",
            written.brief(60),
            expected.brief(60),
        )))
    }

    fn first_wrong(
        &mut self,
        case: &Case,
        data: &CaseData,
        answers: &[Value],
    ) -> Result<Option<Mismatch>> {
        let expected = data
            .expected
            .as_ref()
            .ok_or_else(|| case.error("the case has no `expected`; add it"))?;
        let rules = Rules::of_case(self.problem, case);
        // On Kattis, a case's answer may be only notes for the checker.
        let must_accept_expected = !self.problem.follows_kattis;
        for actual in answers {
            let Some(mismatch) = self.compare_by(rules, &data.input, expected, actual)? else {
                continue;
            };
            if must_accept_expected && self.self_rejection(rules, &data.input, expected)?.is_some()
            {
                return Err(case
                    .error("the checker rejects this case's own `expected`; correct one of them"));
            }
            return Ok(Some(mismatch));
        }
        Ok(None)
    }

    fn self_rejection(
        &mut self,
        rules: Rules,
        input: &[Value],
        answer: &Value,
    ) -> Result<Option<Mismatch>> {
        if self.checker.is_some() {
            self.compare_by(rules, input, answer, answer)
        } else {
            Ok(None)
        }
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
        self.self_rejection(Rules::of_problem(self.problem), input, answer)
    }

    /// As [`Self::compare`], for two answers of which neither is known to be right.
    pub fn disagreement(
        &mut self,
        input: &[Value],
        one: &Value,
        other: &Value,
    ) -> Result<Option<Mismatch>> {
        let forward = self.compare(input, one, other);
        if self.checker.is_none() || matches!(forward, Ok(Some(_))) {
            return forward;
        }
        // A checker may accept an answer that beats the expected one or, as testlib's do, give up on it.
        self.compare(input, other, one)?
            .map_or(forward, |mismatch| Ok(Some(mismatch)))
    }

    /// Nothing if `actual` is as good as `expected`.
    pub fn compare(
        &mut self,
        input: &[Value],
        expected: &Value,
        actual: &Value,
    ) -> Result<Option<Mismatch>> {
        self.compare_by(Rules::of_problem(self.problem), input, expected, actual)
    }

    fn compare_by(
        &mut self,
        rules: Rules,
        input: &[Value],
        expected: &Value,
        actual: &Value,
    ) -> Result<Option<Mismatch>> {
        let interface = &self.problem.interface;
        let Rules {
            comparison,
            checker_arguments,
        } = rules;
        let is_same =
            self.checker.is_none() && expected == actual && !matches!(actual, Value::Foreign(_));
        if is_same || !self.compares {
            return Ok(None);
        }
        let ty = interface.answer_type(input);
        // Any bytes are tokens; and a class's result of the wrong type is best shown with its operation.
        let needs_type = matches!(comparison, Comparison::Values(_))
            && (self.checker.is_some() || interface.class().is_none());
        if needs_type && !ty.admits(actual) {
            return Ok(Some(mismatch::of_type(&ty, expected, actual)));
        }
        let difference = || match (comparison, interface.class(), expected) {
            (Comparison::Tokens(rules), ..) => {
                tokens::compare(rules, expected.as_bytes(), actual.as_bytes())
            }
            (Comparison::Values(equality), Some(class), _) => {
                mismatch::of_operations(equality, class, input, expected, actual)
            }
            // A node given by its value.
            (Comparison::Values(equality), _, Value::Int(_)) if ty.node().is_some() => {
                let root = actual.items().first().unwrap_or(&Value::Null);
                mismatch::of_values(equality, &Type::Integer, expected, root)
            }
            (Comparison::Values(equality), ..) => {
                mismatch::of_values(equality, &ty, expected, actual)
            }
        };
        let Some(checker) = &mut self.checker else {
            return Ok(difference().map(|mismatch| in_light_of_statement(self.problem, mismatch)));
        };
        let Some(objection) = checker.objection(input, expected, actual, checker_arguments)? else {
            return Ok(None);
        };
        let rejection = mismatch::by_checker(&objection, expected, actual);
        Ok(Some(
            match matches!(comparison, Comparison::Tokens(_))
                .then(difference)
                .flatten()
            {
                Some(by_lines) => Mismatch {
                    headline: rejection.headline,
                    hint: None,
                    ..by_lines
                },
                None => rejection,
            },
        ))
    }
}

/// Puts what the statement says of its answers in the place of a guess.
fn in_light_of_statement(problem: &Problem, mismatch: Mismatch) -> Mismatch {
    let is_about_order =
        mismatch.hint.is_some() && matches!(problem.comparison, Comparison::Values(_));
    let hint = if problem.has_several_answers {
        "the statement accepts any of several answers, so this one may be right too; add a checker to tell"
    } else if problem.order_matters && is_about_order {
        "the answers differ only in order, and the statement asks for a certain one"
    } else {
        return mismatch;
    };
    Mismatch {
        hint: Some(hint.to_owned()),
        ..mismatch
    }
}
