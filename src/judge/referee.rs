//! Decides whether an answer is right.
//!
//! Every command that judges an answer asks a [`Referee`], so they all apply the same rules:
//!
//! - If the problem has a *checker*, which is the user's own code for judging an answer, the
//!   checker decides.
//! - If the problem is interactive and has no checker, the *interactor* has already decided. That
//!   is the program that the solution talks to.
//! - Otherwise the answer is compared with the expected answer: token by token for a stdin/stdout
//!   problem, and as typed values for a function or a class.

use super::checker::Checker;
use super::{mismatch, tokens};
use crate::error::Result;
use crate::language::{BuildResult, Builder};
use crate::model::{Comparison, Failure, FailureCause, FileRole, Mismatch, Outcome, Type, Value};
use crate::problem::{CaseData, Problem};
use crate::worker::Reply;
use crate::workspace::{Case, Suite};

/// A value in an error message is shortened to about this many characters.
const MAX_VALUE_CHARS: usize = 60;

/// Judges the answers to one problem. Each clone has its own process for the checker.
#[derive(Clone)]
pub struct Referee<'a> {
    problem: &'a Problem,
    checker: Option<Checker<'a>>,
    /// This is `false` if the problem's interactor alone decides the verdict.
    compares_answers: bool,
}

/// The settings that an answer is judged with. They come from the problem, unless the case's folder
/// has settings of its own.
#[derive(Clone, Copy)]
struct ComparisonRules<'a> {
    comparison: Comparison,
    checker_arguments: &'a [String],
}

impl<'a> ComparisonRules<'a> {
    fn for_problem(problem: &'a Problem) -> Self {
        Self {
            comparison: problem.comparison,
            checker_arguments: &problem.checker.arguments,
        }
    }

    fn for_case(problem: &'a Problem, case: &Case) -> Self {
        match problem.folder_comparison_of(&case.id) {
            Some(folder) => Self {
                comparison: Comparison::Tokens(folder.tokens),
                checker_arguments: &folder.checker_arguments,
            },
            None => Self::for_problem(problem),
        }
    }
}

impl<'a> Referee<'a> {
    /// Makes the referee for a problem, and builds the problem's checker if it has one.
    pub fn build(builder: &Builder, suite: &'a Suite) -> BuildResult<Self> {
        let checker = match &suite.helpers.checker {
            Some(source) => Some(Checker::build(builder, &suite.problem, source)?),
            None => None,
        };
        Ok(Self {
            problem: &suite.problem,
            checker,
            compares_answers: suite.helpers.need_answers(),
        })
    }

    pub fn has_checker(&self) -> bool {
        self.checker.is_some()
    }

    /// Returns `false` if the problem has several right answers and no checker. An answer that
    /// differs from the expected one may then be right too.
    pub fn can_tell_wrong_answers(&self) -> bool {
        self.checker.is_some() || !self.problem.has_several_answers
    }

    /// Judges a solution's reply to a stored case.
    pub fn outcome(&mut self, case: &Case, data: &CaseData, reply: Reply) -> Result<Outcome> {
        let cause = match reply.answers {
            Err(failure) => Some(FailureCause::NoAnswer(failure)),
            // Without an expected answer, any answer passes.
            Ok(_) if !case.has_answer() => None,
            Ok(answers) if self.compares_answers => self
                .first_mismatch(case, data, &answers)?
                .map(FailureCause::WrongAnswer),
            Ok(answers) => {
                // The interactor has accepted. The "answer" is what it wrote to its output file.
                self.require_no_checker_is_needed(case, data, &answers[0])?;
                None
            }
        };
        Ok(Outcome {
            time: reply.time,
            memory_bytes: reply.memory_bytes,
            failure: cause.map(|cause| Failure::new(cause, reply.printed, reply.dialogue)),
            transcript: None,
        })
    }

    /// Fails if the interactor wrote an output that differs from the case's answer.
    ///
    /// An interactor that uses the library testlib may accept whatever the solution says, and write
    /// the solution's answer to a file for a checker to judge. Without that checker, a wrong answer
    /// would pass.
    fn require_no_checker_is_needed(
        &self,
        case: &Case,
        data: &CaseData,
        written: &Value,
    ) -> Result<()> {
        let Comparison::Tokens(rules) = self.problem.comparison else {
            return Ok(());
        };
        let Some(expected) = &data.expected else {
            return Ok(());
        };
        let expected_text = expected.as_bytes().trim_ascii();
        let written_text = written.as_bytes().trim_ascii();
        let is_either_empty = expected_text.is_empty() || written_text.is_empty();
        if is_either_empty || tokens::compare(rules, expected_text, written_text).is_none() {
            return Ok(());
        }
        Err(case.error(format!(
            "the interactor wrote {} for a checker to judge, and this case's answer is {}, but \
             the problem has no checker; add a checker with {}, or remove the answer",
            written.excerpt(MAX_VALUE_CHARS),
            expected.excerpt(MAX_VALUE_CHARS),
            FileRole::Checker.scaffold_command(&self.problem.name),
        )))
    }

    /// Returns the mismatch of the first wrong answer, or `None` if all of `answers` are right. One
    /// case can have several answers if its call was repeated for timing.
    fn first_mismatch(
        &mut self,
        case: &Case,
        data: &CaseData,
        answers: &[Value],
    ) -> Result<Option<Mismatch>> {
        let Some(expected) = &data.expected else {
            return Err(case.error("the case has no `expected`; add it"));
        };
        let rules = ComparisonRules::for_case(self.problem, case);
        // On the Kattis judge, a case's answer file may hold only notes for the checker.
        let expected_is_an_answer = !self.problem.follows_kattis;
        for actual in answers {
            let Some(mismatch) = self.compare_with(rules, &data.input, expected, actual)? else {
                continue;
            };
            // A checker that also rejects the expected answer cannot be trusted on this case.
            if expected_is_an_answer
                && self
                    .check_against_itself(rules, &data.input, expected)?
                    .is_some()
            {
                return Err(case.error(
                    "the checker rejects this case's own `expected`; correct the case or the \
                     checker",
                ));
            }
            return Ok(Some(mismatch));
        }
        Ok(None)
    }

    /// Gives `answer` to the checker as both the expected and the actual answer. It returns `None`
    /// if the checker accepts that, or if there is no checker.
    fn check_against_itself(
        &mut self,
        rules: ComparisonRules,
        input: &[Value],
        answer: &Value,
    ) -> Result<Option<Mismatch>> {
        if self.checker.is_none() {
            return Ok(None);
        }
        self.compare_with(rules, input, answer, answer)
    }

    /// Checks an answer when there is no expected answer to compare it with. It returns a mismatch
    /// if the answer has the wrong type, is not finite, or is rejected by the checker.
    pub fn validate_answer(&mut self, input: &[Value], answer: &Value) -> Result<Option<Mismatch>> {
        let ty = self.problem.interface.answer_type(input);
        if !ty.accepts(answer) {
            return Ok(Some(mismatch::wrong_type(&ty, answer, answer)));
        }
        if !answer.is_finite() {
            return Ok(Some(mismatch::not_finite(answer)));
        }
        self.check_against_itself(ComparisonRules::for_problem(self.problem), input, answer)
    }

    /// Compares two answers of which neither is known to be right. It returns `None` if they agree.
    pub fn disagreement(
        &mut self,
        input: &[Value],
        first: &Value,
        second: &Value,
    ) -> Result<Option<Mismatch>> {
        let forward = self.compare(input, first, second);
        let has_mismatch = matches!(forward, Ok(Some(_)));
        if !self.has_checker() || has_mismatch {
            return forward;
        }
        // If `second` is better than `first`, a checker may accept it, or may stop with an error
        // as testlib's checkers do. Only the comparison in the other direction shows the mismatch.
        match self.compare(input, second, first)? {
            Some(mismatch) => Ok(Some(mismatch)),
            None => forward,
        }
    }

    /// Returns `None` if `actual` is as good as `expected`, and the mismatch otherwise.
    pub fn compare(
        &mut self,
        input: &[Value],
        expected: &Value,
        actual: &Value,
    ) -> Result<Option<Mismatch>> {
        let rules = ComparisonRules::for_problem(self.problem);
        self.compare_with(rules, input, expected, actual)
    }

    fn compare_with(
        &mut self,
        rules: ComparisonRules,
        input: &[Value],
        expected: &Value,
        actual: &Value,
    ) -> Result<Option<Mismatch>> {
        if !self.compares_answers {
            return Ok(None);
        }
        if self.checker.is_none()
            && expected == actual
            && !matches!(actual, Value::Unrepresentable(_))
        {
            return Ok(None);
        }

        // Text output needs no type check, because any bytes can be read as tokens. A class needs a
        // type check only if it has a checker, because the comparison without a checker gives a
        // better message: it shows which operation is wrong.
        let interface = &self.problem.interface;
        let is_typed = matches!(rules.comparison, Comparison::Values(_));
        let needs_type_check = is_typed && (self.checker.is_some() || interface.class().is_none());
        let ty = interface.answer_type(input);
        if needs_type_check && !ty.accepts(actual) {
            return Ok(Some(mismatch::wrong_type(&ty, expected, actual)));
        }

        let Some(checker) = &mut self.checker else {
            let mismatch = self.find_difference(rules.comparison, &ty, input, expected, actual);
            return Ok(mismatch.map(|mismatch| with_hint_from_statement(self.problem, mismatch)));
        };
        let Some(message) = checker.check(input, expected, actual, rules.checker_arguments)? else {
            return Ok(None);
        };
        let rejection = mismatch::rejected_by_checker(&message, expected, actual);
        // For text output, the excerpts around the first difference are the more useful ones.
        if let Comparison::Tokens(rules) = rules.comparison
            && let Some(difference) = tokens::compare(rules, expected.as_bytes(), actual.as_bytes())
        {
            return Ok(Some(Mismatch {
                headline: rejection.headline,
                hint: None,
                ..difference
            }));
        }
        Ok(Some(rejection))
    }

    /// Compares two answers of type `ty` without a checker.
    fn find_difference(
        &self,
        comparison: Comparison,
        ty: &Type,
        input: &[Value],
        expected: &Value,
        actual: &Value,
    ) -> Option<Mismatch> {
        let value_rules = match comparison {
            Comparison::Values(value_rules) => value_rules,
            Comparison::Tokens(rules) => {
                return tokens::compare(rules, expected.as_bytes(), actual.as_bytes());
            }
        };
        if let Some(class) = self.problem.interface.class() {
            return mismatch::compare_operations(value_rules, class, input, expected, actual);
        }
        // If the solution must return a node of a tree or a linked list, a case may give just that
        // node's value. The returned node is stored as a list that starts with its value.
        if ty.node().is_some() && matches!(expected, Value::Int(_)) {
            let node_value = actual.items().first().unwrap_or(&Value::Null);
            return mismatch::compare_values(value_rules, &Type::Integer, expected, node_value);
        }
        mismatch::compare_values(value_rules, ty, expected, actual)
    }
}

/// Replaces the mismatch's hint, which is a guess, if the problem statement says which answers are
/// right.
fn with_hint_from_statement(problem: &Problem, mut mismatch: Mismatch) -> Mismatch {
    // The only hint that a comparison of values gives is about order.
    let differs_only_in_order =
        mismatch.hint.is_some() && matches!(problem.comparison, Comparison::Values(_));
    if problem.has_several_answers {
        mismatch.hint = Some(format!(
            "the statement accepts any of several answers, so this answer may be right too; \
             add a checker to decide, with {}",
            FileRole::Checker.scaffold_command(&problem.name)
        ));
    } else if problem.order_matters && differs_only_in_order {
        let hint = "the answers differ only in order, but the statement requires a specific order";
        mismatch.hint = Some(hint.to_owned());
    }
    mismatch
}
