//! Runs a problem's checker, which is the user's own code for deciding whether an answer is right.
//!
//! If the problem asks for a function or a class, the checker is a function `check` that returns
//! true or false. For a stdin/stdout problem it is a whole program, in the style of either the
//! library testlib or the Kattis judge:
//!
//! | Style   | Reads the solution's output from | Accepts with | Rejects with |
//! |---------|----------------------------------|--------------|--------------|
//! | testlib | a file                           | status 0     | status 1     |
//! | Kattis  | stdin                            | status 42    | status 43    |
//!
//! If `problem.json` does not set the style, the style is detected on the first call. A broken
//! checker is likely to exit with 0, which in the testlib style would accept every answer. So this
//! module looks for signs of such a checker, and reports an error.

use std::slice;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use super::helper::{HelperRunner, has_failed_assert};
use super::tokens;
use crate::error::Result;
use crate::language::{BuildResult, Builder, Source};
use crate::model::{CheckerStyle, TokenComparison, Value};
use crate::problem::Problem;
use crate::worker::Reply;
use crate::worker::checker_protocol::{
    CheckerFiles, CheckerResult, KATTIS_ACCEPTED, KATTIS_REJECTED, partial_credit,
};

/// A built checker. Each clone has its own process, but all share what is known about the style.
#[derive(Clone)]
pub struct Checker<'a> {
    helper: HelperRunner,
    problem: &'a Problem,
    detected_style: Arc<OnceLock<Result<CheckerStyle>>>,
    /// Whether [`Self::confirm_testlib_style`] has found that the checker does not accept
    /// everything.
    is_style_confirmed: Arc<AtomicBool>,
}

/// What a checker program is given in one run.
#[derive(Clone, Copy)]
struct CheckerInput<'a> {
    /// The case's input.
    input: &'a Value,
    /// The case's stored answer.
    expected: &'a Value,
    /// The output that is to be checked.
    actual: &'a Value,
    /// Extra command-line arguments, from `problem.json`.
    arguments: &'a [String],
}

impl CheckerInput<'_> {
    /// Returns a copy in which the output to check is the case's stored answer.
    fn with_expected_as_actual(mut self) -> Self {
        self.actual = self.expected;
        self
    }
}

impl<'a> Checker<'a> {
    pub fn build(builder: &Builder, problem: &'a Problem, source: &Source) -> BuildResult<Self> {
        let function = problem.interface.checker_function();
        Ok(Self {
            helper: HelperRunner::build(builder, problem, source, function)?,
            problem,
            detected_style: Arc::default(),
            is_style_confirmed: Arc::default(),
        })
    }

    /// Returns `None` if the checker accepts `actual`. Otherwise it returns the message that the
    /// checker printed, which may be empty.
    pub fn check(
        &mut self,
        input: &[Value],
        expected: &Value,
        actual: &Value,
        program_arguments: &[String],
    ) -> Result<Option<String>> {
        let interface = &self.problem.interface;
        // Only a stdin/stdout problem has an input text.
        if let Some(text) = interface.input_text(input) {
            return self.check_with_program(CheckerInput {
                input: text,
                expected,
                actual,
                arguments: program_arguments,
            });
        }
        let mut arguments = HelperRunner::input_values(interface, input).into_owned();
        for answer in [expected, actual] {
            if interface.class().is_some() {
                arguments.push(HelperRunner::json_texts(answer));
            } else {
                arguments.push(answer.clone());
            }
        }
        let reply = self.helper.runner.call(&arguments)?;
        self.helper.rejection(&arguments, reply)
    }

    /// Works like [`Self::check`], for a checker that is a whole program.
    fn check_with_program(&mut self, given: CheckerInput) -> Result<Option<String>> {
        let style = self.style(given)?;
        let (reply, files) = self.run(style, given)?;
        if let Some(credit) = partial_credit(style, &reply)
            && self.is_full_credit(credit, given)?
        {
            return Ok(None);
        }
        let input = slice::from_ref(given.input);
        let Some(result) = files.interpret(&reply) else {
            // The checker crashed or hung. `answer` is called only for the error that it returns.
            self.helper.answer(input, reply)?;
            return Ok(None);
        };
        match result {
            CheckerResult::Accepted => {
                self.require_files_were_read(&files, given)?;
                let is_style_a_guess = self.problem.checker.style.is_none();
                if is_style_a_guess && style == CheckerStyle::Testlib {
                    self.confirm_testlib_style(given)?;
                }
                Ok(None)
            }
            CheckerResult::Rejected(message) => Ok(Some(message)),
            CheckerResult::Broken(status, printed) => {
                let cause = format!("it exited with status {status}");
                let advice = if has_failed_assert(&reply) {
                    how_to_reject(style)
                } else {
                    files.advice("checker", &reply)
                };
                let advice = format!("{advice}\n{printed}");
                Err(self.helper.error(input, &cause, advice.trim_end()))
            }
        }
    }

    /// Returns the style that `problem.json` sets, or else the detected style.
    fn style(&mut self, given: CheckerInput) -> Result<CheckerStyle> {
        if let Some(style) = self.problem.checker.style {
            return Ok(style);
        }
        let detected = Arc::clone(&self.detected_style);
        detected.get_or_init(|| self.detect_style(given)).clone()
    }

    /// Runs the checker in the Kattis style on the case's stored answer. Only a Kattis checker then
    /// exits with 42 or 43.
    fn detect_style(&mut self, given: CheckerInput) -> Result<CheckerStyle> {
        let (reply, _) = self.run(CheckerStyle::Kattis, given.with_expected_as_actual())?;
        // A testlib checker may have timed out here, because it got the wrong kind of file. That
        // must not count as a hang in later calls.
        self.helper.reset();
        match reply.exit_code {
            Some(KATTIS_ACCEPTED | KATTIS_REJECTED) => Ok(CheckerStyle::Kattis),
            _ => Ok(CheckerStyle::Testlib),
        }
    }

    /// Returns whether `credit` is full marks. A testlib checker gives partial credit with
    /// `_pc(n)`, but testlib sets no maximum for `n`, so full marks are whatever the checker gives
    /// to the case's stored answer.
    fn is_full_credit(&mut self, credit: u32, given: CheckerInput) -> Result<bool> {
        let (reply, _) = self.run(CheckerStyle::Testlib, given.with_expected_as_actual())?;
        let full_credit = partial_credit(CheckerStyle::Testlib, &reply);
        Ok(full_credit.is_some_and(|full_credit| credit >= full_credit))
    }

    /// Fails if the checker has read none of its files, although none of them is empty.
    fn require_files_were_read(&self, files: &CheckerFiles, given: CheckerInput) -> Result<()> {
        let texts = [given.input, given.expected, given.actual];
        let is_any_empty = texts.iter().any(|text| text.as_bytes().is_empty());
        if is_any_empty || !files.were_never_read() {
            return Ok(());
        }
        Err(self.helper.error(
            slice::from_ref(given.input),
            "it accepted an answer without reading anything",
            "make the checker read the three files that are named in its arguments",
        ))
    }

    /// Fails if the checker accepts outputs that are clearly wrong.
    ///
    /// A checker that only prints its verdict always exits with 0, so it looks like a testlib
    /// checker that accepts everything. verdikt looks for this once: the first time that the
    /// checker accepts an output which differs from the stored answer.
    fn confirm_testlib_style(&mut self, given: CheckerInput) -> Result<()> {
        if self.is_style_confirmed.load(Relaxed) {
            return Ok(());
        }
        let expected = given.expected.as_bytes();
        let actual = given.actual.as_bytes();
        let is_stored_answer =
            tokens::compare(TokenComparison::default(), expected, actual).is_none();
        if is_stored_answer {
            return Ok(());
        }
        if self.accepts_wrong_outputs(given)? {
            return Err(self.helper.error(
                slice::from_ref(given.input),
                "verdikt tried this checker on several wrong outputs, and the checker \
                 rejected none of them, so it might accept every answer",
                "make the checker exit with 0 for a right answer and 1 for a wrong answer, or \
                 with 42 and 43 as on Kattis; if it already does, set \"checkerStyle\": \
                 \"testlib\" in problem.json",
            ));
        }
        self.is_style_confirmed.store(true, Relaxed);
        Ok(())
    }

    /// Returns whether the checker accepts at least one of the [`wrong_outputs`] and rejects none.
    fn accepts_wrong_outputs(&mut self, given: CheckerInput) -> Result<bool> {
        let mut has_accepted = false;
        for output in wrong_outputs(given.expected) {
            let wrong = CheckerInput {
                actual: &output,
                ..given
            };
            let (reply, files) = self.run(CheckerStyle::Testlib, wrong)?;
            match files.interpret(&reply) {
                Some(CheckerResult::Accepted) => has_accepted = true,
                Some(CheckerResult::Rejected(_)) => return Ok(false),
                // A crash or a hang on a made-up output proves nothing, and must not affect later
                // calls.
                Some(CheckerResult::Broken(..)) | None => self.helper.reset(),
            }
        }
        Ok(has_accepted)
    }

    /// Writes the checker's files, and runs the checker once.
    fn run(&mut self, style: CheckerStyle, given: CheckerInput) -> Result<(Reply, CheckerFiles)> {
        let texts = [given.input, given.expected, given.actual].map(Value::as_bytes);
        let files = CheckerFiles::create(style, texts)?;
        let stdin = if style == CheckerStyle::Kattis {
            given.actual.clone()
        } else {
            Value::text("")
        };
        // The input of a whole program is its stdin, followed by its command-line arguments.
        let mut input = vec![stdin];
        input.extend(files.arguments(given.arguments));
        let reply = self.helper.runner.call(&input)?;
        Ok((reply, files))
    }
}

/// Returns the advice for a Python checker that used `assert` to say that an output is wrong.
fn how_to_reject(style: CheckerStyle) -> String {
    let statements = match style {
        CheckerStyle::Testlib => "call `sys.exit(\"the reason\")`".to_owned(),
        CheckerStyle::Kattis => {
            format!("print the reason to `sys.stderr` and call `sys.exit({KATTIS_REJECTED})`")
        }
    };
    format!("a failed `assert` is a crash of the checker; to reject an output, {statements}")
}

/// Returns some outputs of which a working checker almost certainly rejects at least one.
///
/// The first two outputs keep the layout of the expected answer, so that a checker that crashes on
/// nonsense can still read them. For the answer `Yes 29`, they are `Zft 30` and `Yes 11`.
fn wrong_outputs(expected: &Value) -> Vec<Value> {
    let mut shifted = expected.as_bytes().to_vec();
    for byte in &mut shifted {
        match *byte {
            b'9' => *byte = b'0',
            b'0'..=b'8' | b'a'..=b'y' | b'A'..=b'Y' => *byte += 1,
            _ => {}
        }
    }
    let mut all_ones = expected.as_bytes().to_vec();
    for byte in &mut all_ones {
        if byte.is_ascii_digit() {
            *byte = b'1';
        }
    }
    let mut outputs = vec![
        Value::from_bytes(shifted),
        Value::from_bytes(all_ones),
        Value::text("?nonsense?\n"),
        Value::text(""),
    ];
    outputs.retain(|output| output.as_bytes() != expected.as_bytes());
    outputs
}
