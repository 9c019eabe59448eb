//! One solution as a source of answers.

use super::progress::Progress;
use super::stored_cases::{self, Standing};
use crate::error::{Error, Result};
use crate::json::{Node, decode_answer};
use crate::judge::Referee;
use crate::language::{BuildError, Builder, Job};
use crate::model::{Comparison, Fault, Overflow, Value, Verdict};
use crate::words::shorten;
use crate::worker::{Policy, Reply, Runner};
use crate::workspace::{Solution, Suite};

/// An answer that can be stored, or what the solution did instead.
pub type Said = Result<Value, String>;

pub struct Voter<'a> {
    pub solution: &'a Solution,
    /// It has finished every stored case, so it is probably not a brute force.
    pub passes_all: bool,
    /// Nothing if it does not compile. It then blocks every answer, because it might have disagreed.
    runner: Option<Runner>,
}

pub enum Admission<'a> {
    /// With a warning, if there is one.
    Admitted(Box<Voter<'a>>, Option<Error>),
    /// With the reason.
    Refused(Error),
}

impl<'a> Voter<'a> {
    /// Builds the solution, and checks it on the stored cases.
    pub fn admit(
        builder: &Builder,
        suite: &Suite,
        solution: &'a Solution,
        mut referee: Referee,
        progress: &Progress,
    ) -> Result<Admission<'a>> {
        let (source, problem) = (&solution.source, &suite.problem);
        let admitted = |runner, passes_all, warning| {
            Ok(Admission::Admitted(
                Box::new(Self {
                    solution,
                    passes_all,
                    runner,
                }),
                warning,
            ))
        };
        let program = match builder.build(&Job::answering(source, problem)) {
            Ok(program) => program,
            Err(BuildError::Error(error)) => return Err(error),
            Err(BuildError::Unavailable(reason)) => {
                return Ok(Admission::Refused(Error::at(
                    &source.path,
                    format!("not asked: {reason}"),
                )));
            }
            Err(BuildError::Rejected(output)) => {
                let message = format!(
                    "{} does not compile\n{}",
                    solution.id,
                    shorten(output.trim_end(), 2000)
                );
                return admitted(None, false, Some(Error::at(&source.path, message)));
            }
        };
        let mut runner = Runner::new(program, Policy::USUAL);
        // Where an interactor has the last word, no answer is stored, so a wrong solution can do no harm.
        if !suite.helpers.need_answers() {
            return admitted(Some(runner), true, None);
        }

        let mut warning = None;
        match stored_cases::check(
            builder,
            suite,
            solution,
            &mut runner,
            &mut referee,
            progress,
        )? {
            Standing::Wrong(reason) => return Ok(Admission::Refused(reason)),
            Standing::TooSlowForSome(too_slow) => {
                // The old runner has counted these timeouts, and would give up early on the new inputs.
                runner = Runner::new(runner.program().clone(), Policy::USUAL);
                warning = Some(too_slow);
            }
            Standing::PassesAll => {}
        }
        // An overflow is forgiven only where the wrapped answer is known to be right. On a new input it is not.
        if problem.overflow == Overflow::Warns && source.language.facts().is_rust {
            runner = Runner::new(
                builder.build(&Job::judging(source, problem))?,
                Policy::USUAL,
            );
        }
        admitted(Some(runner), warning.is_none(), warning)
    }

    pub fn compiles(&self) -> bool {
        self.runner.is_some()
    }

    /// An answer that may depend on earlier calls is asked for again, alone. So is every answer of the only
    /// voter, because nothing else would show that it is random.
    pub fn ask(
        &mut self,
        suite: &Suite,
        referee: &mut Referee,
        input: &[Value],
        is_only_voter: bool,
    ) -> Result<Said> {
        let Some(runner) = &mut self.runner else {
            return Ok(Err("CE: it does not compile".to_owned()));
        };
        let reply = runner.reply(input)?;
        let first = match storable(suite, input, &reply) {
            Ok(answer) => answer,
            Err(failure) => return Ok(Err(failure)),
        };
        if reply.ran_alone && !is_only_voter {
            return Ok(Ok(first));
        }
        let second = match storable(suite, input, &runner.reply_alone(input)?) {
            Ok(alone) if alone == first || referee.compare(input, &alone, &first)?.is_none() => {
                return Ok(Ok(alone));
            }
            Ok(alone) => alone.brief(60),
            Err(failure) => failure,
        };
        let first = first.brief(60);
        Ok(Err(if reply.ran_alone {
            format!("{first} in one run, but {second} in the next: it is random")
        } else {
            format!(
                "{first} after other cases, but {second} alone: it keeps state between calls, or is random"
            )
        }))
    }
}

/// The answer as a case file would give it back.
fn storable(suite: &Suite, input: &[Value], reply: &Reply) -> Said {
    let answer = reply.answer().map_err(describe)?;
    if has_nan_token(suite.problem.comparison, answer) {
        return Err(format!(
            "{}, which has NaN in the place of a number",
            answer.brief(60)
        ));
    }
    let (interface, json) = (&suite.problem.interface, answer.to_string());
    let ty = interface.answer_type(input);
    match Node::parse(&json).and_then(|node| decode_answer(node, interface, input)) {
        Ok(read_back) if ty.admits(answer) => Ok(read_back),
        _ => Err(format!(
            "{}, which a case file cannot hold as `{ty}`",
            answer.brief(60)
        )),
    }
}

fn describe(fault: &Fault) -> String {
    if fault.verdict == Verdict::Skipped {
        return format!("not asked, after {} TLEs", Policy::USUAL.most_timeouts);
    }
    let mut text = format!("{}: {}", fault.verdict, fault.reason);
    if fault.is_overflow() {
        text += "; if wrapping is meant, use wrapping_add and the like, or set \"overflowChecks\": false";
    }
    text
}

/// A tolerance shows that a whole program prints real numbers, so `nan` among them is not a word.
fn has_nan_token(comparison: Comparison, answer: &Value) -> bool {
    let Comparison::Tokens(rules) = comparison else {
        return false;
    };
    let is_nan = |token: &str| token.parse::<f64>().is_ok_and(f64::is_nan);
    rules.tolerance.is_some() && answer.as_str().split_whitespace().any(is_nan)
}
