//! Asks one solution for the answer to a new input, and checks that the answer is safe to store.
//!
//! A solution that is trusted to give such answers is called a voter. An answer is stored only if
//! enough voters agree on it, or if it comes from a *reference*: a solution with the comment
//! `// verdikt: reference`.

use super::progress::StepCounter;
use super::stored_cases::{self, StoredCasesResult};
use crate::error::{Error, Result};
use crate::json::{JsonNode, decode_answer};
use crate::judge::{Referee, SlowRunner, TimeoutBudget};
use crate::language::{BuildError, BuildRequest, Builder};
use crate::model::{Comparison, OverflowPolicy, RunFailure, Value};
use crate::words::shorten;
use crate::worker::{Program, Reply, RunPolicy};
use crate::workspace::{Solution, Suite};

/// In a message, an answer is shortened to about this many characters.
const MAX_ANSWER_CHARS: usize = 60;
const MAX_COMPILER_OUTPUT_CHARS: usize = 2000;

/// A slow solution may time out on the large inputs, but a later, smaller input might still get an
/// answer from it, or show that it is wrong.
const TIMEOUT_BUDGET: TimeoutBudget = TimeoutBudget {
    with_whole_limit: 3,
    with_short_limit: 50,
};

/// A voter's answer to one input.
pub type Vote = Result<Value, MissingAnswer>;

/// Why a voter has no answer that is safe to store.
#[derive(Clone)]
pub struct MissingAnswer {
    pub cause: MissingCause,
    /// The text that the user sees in place of an answer.
    pub description: String,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum MissingCause {
    /// The input is too large for the voter, which ran out of time, memory or stack, or was not run.
    Unfinished,
    /// The voter does not compile, so nothing is known about its answers.
    NotBuilt,
    /// The voter crashed, gave an impossible answer, or gave two different answers.
    Bug,
}

impl MissingCause {
    pub fn described_as(self, description: impl Into<String>) -> MissingAnswer {
        MissingAnswer {
            cause: self,
            description: description.into(),
        }
    }
}

/// A solution that may give answers, and the process that runs it.
pub struct Voter<'a> {
    pub solution: &'a Solution,
    /// Whether the solution finished every stored case, so that it is probably not a brute force.
    pub passes_all_cases: bool,
    /// This is `None` if the solution does not compile. Such a solution is still a voter, and
    /// prevents a unanimous answer, because it might have disagreed.
    runner: Option<SlowRunner>,
}

/// Whether a solution may vote.
pub enum Eligibility<'a> {
    Eligible(Box<Voter<'a>>),
    /// The solution does not compile, or it exceeds a limit on some stored cases.
    EligibleWithWarning(Box<Voter<'a>>, Error),
    /// The solution may not vote, for this reason.
    Excluded(Error),
}

impl<'a> Voter<'a> {
    /// Builds the solution, and runs it on the stored cases to decide whether it may vote.
    pub fn check_eligibility(
        builder: &Builder,
        suite: &Suite,
        solution: &'a Solution,
        mut referee: Referee,
        counter: &StepCounter,
    ) -> Result<Eligibility<'a>> {
        let source = &solution.source;
        let problem = &suite.problem;
        let program = match builder.build(&BuildRequest::for_answers(source, problem)) {
            Ok(program) => program,
            Err(error) => return Self::eligibility_without_build(solution, error),
        };
        let mut runner = new_runner(program);
        // An interactive problem may have no expected answers, because the program that talks to
        // the solution decides the verdict. A wrong solution can then do no harm.
        if !suite.helpers.need_answers() {
            return Ok(Eligibility::Eligible(Self::new(solution, runner)));
        }

        if solution.is_reference {
            runner.start_again(TimeoutBudget::FOR_REFERENCE);
        }
        let result =
            stored_cases::check(builder, suite, solution, &mut runner, &mut referee, counter)?;
        let passes_all_cases = matches!(result, StoredCasesResult::PassesAll);
        let warning = match result {
            StoredCasesResult::PassesAll => None,
            StoredCasesResult::Wrong(reason) => return Ok(Eligibility::Excluded(reason)),
            StoredCasesResult::ExceedsLimits(warning) => warning,
        };
        // The timeouts on the stored cases must not make the runner give up early on new inputs.
        runner.start_again(TIMEOUT_BUDGET);
        // This problem lets integers wrap around, but only where a stored answer shows that the
        // result is right. A new input has no such answer, so new inputs get the build with
        // overflow checks.
        if problem.overflow == OverflowPolicy::Warns && source.language.info().is_rust {
            let checked_program = builder.build(&BuildRequest::for_judging(source, problem))?;
            runner = new_runner(checked_program);
        }

        let mut voter = Self::new(solution, runner);
        voter.passes_all_cases = passes_all_cases;
        match warning {
            Some(warning) => Ok(Eligibility::EligibleWithWarning(voter, warning)),
            None => Ok(Eligibility::Eligible(voter)),
        }
    }

    fn new(solution: &'a Solution, runner: SlowRunner) -> Box<Self> {
        Box::new(Self {
            solution,
            passes_all_cases: true,
            runner: Some(runner),
        })
    }

    /// Decides about a solution whose build failed with `error`.
    fn eligibility_without_build(
        solution: &'a Solution,
        error: BuildError,
    ) -> Result<Eligibility<'a>> {
        let path = &solution.source.path;
        match error {
            BuildError::Other(error) => Err(error),
            BuildError::Unavailable(reason) => {
                let message = format!("this solution is not used for answers: {reason}");
                Ok(Eligibility::Excluded(Error::at(path, message)))
            }
            BuildError::Compile(output) => {
                let output = shorten(output.trim_end(), MAX_COMPILER_OUTPUT_CHARS);
                let warning =
                    Error::at(path, format!("{} does not compile\n{output}", solution.id));
                let voter = Box::new(Self {
                    solution,
                    passes_all_cases: false,
                    runner: None,
                });
                Ok(Eligibility::EligibleWithWarning(voter, warning))
            }
        }
    }

    pub fn compiles(&self) -> bool {
        self.runner.is_some()
    }

    /// Runs the solution on `input`, and returns its vote.
    ///
    /// If the answer could depend on earlier calls, the input is run again on its own, and the two
    /// answers must agree. If `may_decide_alone` is set, the input is always run twice, because no
    /// other voter would reveal that the answers are random.
    pub fn vote(
        &mut self,
        suite: &Suite,
        referee: &mut Referee,
        input: &[Value],
        may_decide_alone: bool,
    ) -> Result<Vote> {
        let Some(runner) = &mut self.runner else {
            let description = "CE: the solution does not compile";
            return Ok(Err(MissingCause::NotBuilt.described_as(description)));
        };
        // After a few timeouts, the runner shortens the time limit. A reference is expected to time
        // out, so it is still asked. Any other voter is skipped from then on.
        let has_short_limit = runner.has_short_limit();
        let mut reply = None;
        if !has_short_limit || self.solution.is_reference {
            reply = runner.call(input)?;
        }
        let Some(reply) = reply else {
            return Ok(Err(skipped_after_timeouts()));
        };
        let first = match storable_answer(suite, input, &reply) {
            Ok(answer) => answer,
            Err(missing) if has_short_limit && missing.cause == MissingCause::Unfinished => {
                return Ok(Err(skipped_after_timeouts()));
            }
            Err(missing) => return Ok(Err(missing)),
        };
        // `ran_alone` means that no earlier call could have affected this one.
        if reply.ran_alone && !may_decide_alone {
            return Ok(Ok(first));
        }

        let second_answer_text = match storable_answer(suite, input, &runner.call_alone(input)?) {
            Ok(second) => {
                let answers_agree =
                    second == first || referee.compare(input, &second, &first)?.is_none();
                if answers_agree {
                    return Ok(Ok(second));
                }
                second.excerpt(MAX_ANSWER_CHARS)
            }
            // A reference that is close to a limit finishes in some runs and not in others.
            Err(missing)
                if self.solution.is_reference && missing.cause == MissingCause::Unfinished =>
            {
                return Ok(Err(missing));
            }
            Err(missing) => missing.description,
        };
        let first_answer_text = first.excerpt(MAX_ANSWER_CHARS);
        let description = if reply.ran_alone {
            format!(
                "{first_answer_text} in one run, but {second_answer_text} in the next: \
                 the solution is random"
            )
        } else {
            format!(
                "{first_answer_text} after other cases, but {second_answer_text} alone: \
                 the solution keeps state between calls, or is random"
            )
        };
        Ok(Err(MissingCause::Bug.described_as(description)))
    }
}

fn new_runner(program: Program) -> SlowRunner {
    SlowRunner::new(program.into(), RunPolicy::DEFAULT, TIMEOUT_BUDGET)
}

fn skipped_after_timeouts() -> MissingAnswer {
    let timeouts = TIMEOUT_BUDGET.with_whole_limit;
    MissingCause::Unfinished.described_as(format!(
        "skipped, because the solution has already run out of time {timeouts} times"
    ))
}

/// Returns the answer in `reply` as it would be read back from a case file, or the reason why there
/// is no answer to store.
fn storable_answer(suite: &Suite, input: &[Value], reply: &Reply) -> Vote {
    let answer = reply.answer().map_err(describe_failure)?;
    if has_nan_token(suite.problem.comparison, answer) {
        let answer = answer.excerpt(MAX_ANSWER_CHARS);
        let description = format!("{answer}, which has NaN in the place of a number");
        return Err(MissingCause::Bug.described_as(description));
    }
    let interface = &suite.problem.interface;
    let ty = interface.answer_type(input);
    let json = answer.to_string();
    if let Ok(node) = JsonNode::parse(&json)
        && let Ok(read_back) = decode_answer(node, interface, input)
        && ty.accepts(answer)
    {
        return Ok(read_back);
    }
    let answer = answer.excerpt(MAX_ANSWER_CHARS);
    let description = format!("{answer}, which a case file cannot hold as `{ty}`");
    Err(MissingCause::Bug.described_as(description))
}

fn describe_failure(failure: &RunFailure) -> MissingAnswer {
    let mut text = format!("{}: {}", failure.verdict, failure.reason);
    if failure.is_overflow() {
        text += "; if wrapping is intended, use methods such as wrapping_add, or set \
                 \"overflowChecks\": false in problem.json";
    }
    if failure.is_out_of_resources() {
        MissingCause::Unfinished.described_as(text)
    } else {
        MissingCause::Bug.described_as(text)
    }
}

/// Returns whether a program printed NaN as a number. The text `nan` could also be an ordinary
/// word. So it counts only if the problem allows a small error in numbers (a tolerance), which
/// shows that its answers are floating-point numbers.
fn has_nan_token(comparison: Comparison, answer: &Value) -> bool {
    let Comparison::Tokens(rules) = comparison else {
        return false;
    };
    let is_nan = |token: &str| token.parse::<f64>().is_ok_and(f64::is_nan);
    rules.tolerance.is_some() && answer.as_str().split_whitespace().any(is_nan)
}
