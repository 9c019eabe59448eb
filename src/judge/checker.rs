//! A problem's own judge of answers: a function, or a program in testlib's or Kattis's manner.

use std::fs::{self, File, FileTimes};
use std::io::{self, Write};
use std::path::Path;
use std::time::SystemTime;

use super::Helper;
use crate::error::{Error, Result};
use crate::language::{Builder, Unbuilt};
use crate::model::{CheckerStyle, Function, Interface, Param, Problem, Source, Type, Value};

pub const KATTIS_ACCEPTED: i32 = 42;
pub const KATTIS_REJECTED: i32 = 43;
const FILES: [&str; 3] = ["input", "answer", "output"];

#[derive(Clone)]
pub struct Checker {
    helper: Helper,
    style: CheckerStyle,
}

impl Checker {
    pub fn build(builder: &Builder, problem: &Problem, source: &Source) -> Result<Self, Unbuilt> {
        let answer = match &problem.interface {
            Interface::Function(function) => function.answer_type().clone(),
            _ => Type::String.list_of(),
        };
        let mut params = Helper::input_params(&problem.interface);
        params.extend([Param::new("expected", answer.clone()), Param::new("actual", answer)]);
        let helper = Helper::build(builder, problem, source, Function::new("check", params, Type::Boolean))?;
        Ok(Self { helper, style: problem.checker_style.unwrap_or_else(|| guess_style(&source.text)) })
    }

    /// What it says against an answer that it rejects, which may be nothing.
    pub fn objection(
        &mut self,
        problem: &Problem,
        input: &[Value],
        expected: &Value,
        actual: &Value,
    ) -> Result<Option<String>> {
        let mut arguments = Helper::input_values(&problem.interface, input);
        match problem.interface {
            Interface::Stdio => return self.run_program(problem, [&input[0], expected, actual]),
            Interface::Class(_) => arguments.extend([expected, actual].map(Helper::json_texts)),
            Interface::Function(_) => arguments.extend([expected, actual].map(Value::clone)),
        }
        let reply = self.helper.call(&arguments)?;
        let said = reply.printed.text().trim().to_owned();
        Ok((!self.helper.yes_or_no(&arguments, reply)?).then_some(said))
    }

    fn run_program(&mut self, problem: &Problem, texts: [&Value; 3]) -> Result<Option<String>> {
        let lay_out = || {
            let folder = tempfile::Builder::new().prefix("verdikt-").tempdir()?;
            for (name, text) in FILES.into_iter().zip(texts) {
                write_as_unread(&folder.path().join(name), text.as_str())?;
            }
            fs::create_dir(folder.path().join("feedback"))?;
            Ok(folder)
        };
        let folder = lay_out().map_err(Error::io(std::env::temp_dir(), "write the checker's files"))?;
        let (stdin, files) = match self.style {
            CheckerStyle::Testlib => (Value::text(""), ["input", "output", "answer"]),
            CheckerStyle::Kattis => (texts[2].clone(), ["input", "answer", "feedback/"]),
        };
        let paths = files.map(|name| Value::text(folder.path().join(name).to_string_lossy()));
        let extras = problem.checker_args.iter().map(|argument| Value::text(&**argument));
        let reply = self.helper.call(&[stdin].into_iter().chain(paths).chain(extras).collect::<Vec<_>>())?;

        let feedback = fs::read(folder.path().join("feedback/judgemessage.txt")).unwrap_or_default();
        let said =
            format!("{}{}", String::from_utf8_lossy(&feedback), reply.printed.text()).trim().to_owned();
        let input = std::slice::from_ref(texts[0]);
        let status = if reply.answers.is_ok() { Some(0) } else { reply.exit_code };
        let has_text = texts.iter().all(|text| !text.as_str().is_empty());
        match (self.style, status) {
            // Any program that does nothing exits with 0.
            (CheckerStyle::Testlib, Some(0)) if has_text && is_surely_unread(folder.path()) => {
                let remedy = "make it a program that reads the three files that its arguments name";
                Err(self.helper.error(input, "it accepted an answer without reading anything", remedy))
            }
            (CheckerStyle::Testlib, Some(0)) | (CheckerStyle::Kattis, Some(KATTIS_ACCEPTED)) => Ok(None),
            (CheckerStyle::Testlib, Some(1 | 2)) if !is_uncaught_exception(&said) => Ok(Some(said)),
            (CheckerStyle::Kattis, Some(KATTIS_REJECTED)) => Ok(Some(said)),
            (_, None) => self.helper.answer(input, reply).map(|_| None),
            (style, Some(status)) => {
                let convention = match style {
                    CheckerStyle::Testlib => "a testlib checker exits with 0, 1 or 2",
                    CheckerStyle::Kattis => "a Kattis checker exits with 42 or 43",
                };
                let remedy =
                    format!("{convention}: correct it, or set `checkerStyle` in problem.json\n{said}");
                Err(self.helper.error(input, &format!("it failed with status {status}"), remedy.trim_end()))
            }
        }
    }
}

fn write_as_unread(path: &Path, text: &str) -> io::Result<()> {
    let mut file = File::create(path)?;
    file.write_all(text.as_bytes())?;
    // Where this fails, the file only counts as read.
    let _ = file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH));
    Ok(())
}

/// Goes by access times, after a trial read shows that the file system keeps them.
fn is_surely_unread(folder: &Path) -> bool {
    let is_unread = |name: &str| {
        let accessed = fs::metadata(folder.join(name)).and_then(|metadata| metadata.accessed());
        accessed.is_ok_and(|time| time == SystemTime::UNIX_EPOCH)
    };
    FILES.into_iter().all(is_unread) && fs::read(folder.join(FILES[0])).is_ok() && !is_unread(FILES[0])
}

/// Python and Java exit with 1 when they crash, which is also testlib's "wrong answer".
fn is_uncaught_exception(said: &str) -> bool {
    said.contains("Traceback (most recent call last)") || said.contains("Exception in thread")
}

fn guess_style(source: &str) -> CheckerStyle {
    let has_word =
        |wanted: i32| source.split(|c: char| !c.is_alphanumeric()).any(|word| word.parse() == Ok(wanted));
    let is_kattis =
        source.contains("\"validate.h\"") || (has_word(KATTIS_ACCEPTED) && has_word(KATTIS_REJECTED));
    if is_kattis && !source.contains("testlib.h") { CheckerStyle::Kattis } else { CheckerStyle::Testlib }
}
