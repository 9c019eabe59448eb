//! A problem's own judge of answers: a function, or a program in testlib's or Kattis's manner.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::{Helper, tokens};
use crate::error::Result;
use crate::language::{Builder, Built, Source};
use crate::model::{CheckerStyle, Function, Param, Tokens, Type, Value};
use crate::problem::Problem;
use crate::worker::Reply;
use crate::worker::convention::{
    CheckerFiles, CheckerResult, KATTIS_ACCEPTED, KATTIS_REJECTED, partial_credit,
};

#[derive(Clone)]
pub struct Checker<'a> {
    helper: Helper,
    problem: &'a Problem,
    style: Arc<OnceLock<Result<CheckerStyle>>>,
    /// Whether it has passed [`Self::confirm_testlib_style`].
    is_style_confirmed: Arc<AtomicBool>,
}

/// What a program is given in one call.
#[derive(Clone, Copy)]
struct Call<'a> {
    input: &'a Value,
    answer: &'a Value,
    output: &'a Value,
    arguments: &'a [String],
}

impl<'a> Checker<'a> {
    pub fn build(builder: &Builder, problem: &'a Problem, source: &Source) -> Built<Self> {
        let answer = problem
            .interface
            .function()
            .map_or(Type::String.list_of(), |it| it.answer_type().clone());
        let mut params = Helper::input_params(&problem.interface);
        params.extend([
            Param::new("expected", answer.clone()),
            Param::new("actual", answer),
        ]);
        let helper = Helper::build(
            builder,
            problem,
            source,
            Function::new("check", params, Type::Boolean),
        )?;
        Ok(Self {
            helper,
            problem,
            style: Arc::default(),
            is_style_confirmed: Arc::default(),
        })
    }

    /// What it says against an answer that it rejects, which may be nothing.
    pub fn objection(
        &mut self,
        input: &[Value],
        expected: &Value,
        actual: &Value,
        program_arguments: &[String],
    ) -> Result<Option<String>> {
        let interface = &self.problem.interface;
        if let Some(text) = interface.text_of(input) {
            return self.program_objection(Call {
                input: text,
                answer: expected,
                output: actual,
                arguments: program_arguments,
            });
        }
        let mut arguments = Helper::input_values(interface, input).into_owned();
        let as_helpers_see_it = if interface.class().is_some() {
            Helper::json_texts
        } else {
            Value::clone
        };
        arguments.extend([expected, actual].map(as_helpers_see_it));
        let reply = self.helper.runner.reply(&arguments)?;
        self.helper.objection(&arguments, reply)
    }

    /// Only a Kattis checker has one of Kattis's two statuses for the expected answer.
    fn find_style(&mut self, call: Call) -> Result<CheckerStyle> {
        let (reply, _) = self.run(
            CheckerStyle::Kattis,
            Call {
                output: call.answer,
                ..call
            },
        )?;
        let is_kattis = matches!(reply.exit_code, Some(KATTIS_ACCEPTED | KATTIS_REJECTED));
        // A wait for the wrong kind of file is not its hanging.
        self.helper = self.helper.clone();
        Ok(if is_kattis {
            CheckerStyle::Kattis
        } else {
            CheckerStyle::Testlib
        })
    }

    fn program_objection(&mut self, call: Call) -> Result<Option<String>> {
        let style = match self.problem.checker.style {
            Some(style) => style,
            None => self
                .style
                .clone()
                .get_or_init(|| self.find_style(call))
                .clone()?,
        };
        let (reply, papers) = self.run(style, call)?;
        if let Some(credit) = partial_credit(style, &reply)
            && self.is_full_credit(credit, call)?
        {
            return Ok(None);
        }
        let input = std::slice::from_ref(call.input);
        let has_text = [call.input, call.answer, call.output]
            .iter()
            .all(|text| !text.as_bytes().is_empty());
        match papers.ruling(&reply) {
            None => self.helper.answer(input, reply).map(|_| None),
            Some(CheckerResult::Accepted) if has_text && papers.are_surely_ignored() => {
                let remedy = "make it a program that reads the three files that its arguments name";
                Err(self.helper.error(
                    input,
                    "it accepted an answer without reading anything",
                    remedy,
                ))
            }
            Some(CheckerResult::Accepted) => {
                let is_guessed_testlib =
                    self.problem.checker.style.is_none() && style == CheckerStyle::Testlib;
                if is_guessed_testlib {
                    self.confirm_testlib_style(call)?;
                }
                Ok(None)
            }
            Some(CheckerResult::Rejected(said)) => Ok(Some(said)),
            Some(CheckerResult::Broken(status, said)) => {
                let remedy = format!("{}\n{said}", papers.remedy("checker", &reply));
                Err(self.helper.error(
                    input,
                    &format!("it failed with status {status}"),
                    remedy.trim_end(),
                ))
            }
        }
    }

    /// testlib sets no scale for `_pc(n)`, so full credit is what the checker gives the case's own answer.
    fn is_full_credit(&mut self, credit: u32, call: Call) -> Result<bool> {
        let (reply, _) = self.run(
            CheckerStyle::Testlib,
            Call {
                output: call.answer,
                ..call
            },
        )?;
        Ok(partial_credit(CheckerStyle::Testlib, &reply)
            .is_some_and(|full_credit| credit >= full_credit))
    }

    /// A checker that prints its verdict always exits with 0, and would pass for a testlib checker that accepts
    /// everything. So before it passes an output that is not the stored answer, it is tried on wrong outputs.
    fn confirm_testlib_style(&mut self, call: Call) -> Result<()> {
        if self.is_style_confirmed.load(Relaxed)
            || tokens::compare(
                Tokens::default(),
                call.answer.as_bytes(),
                call.output.as_bytes(),
            )
            .is_none()
        {
            return Ok(());
        }
        let (mut has_accepted, mut has_rejected) = (false, false);
        for output in wrong_outputs(call.answer) {
            let (reply, papers) = self.run(
                CheckerStyle::Testlib,
                Call {
                    output: &output,
                    ..call
                },
            )?;
            match papers.ruling(&reply) {
                Some(CheckerResult::Accepted) => has_accepted = true,
                Some(CheckerResult::Rejected(_)) => {
                    has_rejected = true;
                    break;
                }
                // A crash or a hang on such an output proves nothing, and must not count against later calls.
                Some(CheckerResult::Broken(..)) | None => self.helper = self.helper.clone(),
            }
        }
        if has_accepted && !has_rejected {
            let what_happened = "it was tried on several wrong outputs and rejected none, so every answer might pass";
            let remedy = "make it exit with 0 for a right answer and 1 for a wrong one, or with 42 and 43 as on \
                          Kattis; if it does so already, set \"checkerStyle\": \"testlib\" in problem.json";
            return Err(self
                .helper
                .error(std::slice::from_ref(call.input), what_happened, remedy));
        }
        self.is_style_confirmed.store(true, Relaxed);
        Ok(())
    }

    fn run(&mut self, style: CheckerStyle, call: Call) -> Result<(Reply, CheckerFiles)> {
        let papers = CheckerFiles::lay_out(
            style,
            [call.input, call.answer, call.output].map(Value::as_bytes),
        )?;
        let mut input = vec![if style == CheckerStyle::Kattis {
            call.output.clone()
        } else {
            Value::text("")
        }];
        input.extend(papers.arguments(call.arguments));
        Ok((self.helper.runner.reply(&input)?, papers))
    }
}

/// A working checker is all but sure to reject one of these. The first two keep the answer's layout, so that a
/// checker which crashes on nonsense can still read them.
fn wrong_outputs(answer: &Value) -> Vec<Value> {
    let with_each_byte = |change: fn(u8) -> u8| {
        Value::from_bytes(answer.as_bytes().iter().copied().map(change).collect())
    };
    let shifted = with_each_byte(|byte| match byte {
        b'9' => b'0',
        b'0'..=b'8' | b'a'..=b'y' | b'A'..=b'Y' => byte + 1,
        _ => byte,
    });
    let all_ones = with_each_byte(|byte| if byte.is_ascii_digit() { b'1' } else { byte });
    let mut outputs = vec![
        shifted,
        all_ones,
        Value::text("?nonsense?\n"),
        Value::text(""),
    ];
    outputs.retain(|output| output.as_bytes() != answer.as_bytes());
    outputs
}
