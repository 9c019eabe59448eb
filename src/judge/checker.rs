//! A problem's own judge of answers: a function, or a program in testlib's or Kattis's manner.

use std::fs::{self, File, FileTimes};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Arc, OnceLock};
use std::time::SystemTime;

use tempfile::TempDir;

use super::Helper;
use crate::error::{Error, Result};
use crate::language::{Builder, Built, Source};
use crate::model::{CheckerStyle, Function, Param, Problem, Type, Value};
use crate::worker::{Reply, scratch_folder};

pub const KATTIS_ACCEPTED: i32 = 42;
const KATTIS_REJECTED: i32 = 43;
const FILES: [&str; 3] = ["input", "answer", "output"];

#[derive(Clone)]
pub struct Checker<'a> {
    helper: Helper,
    problem: &'a Problem,
    style: Arc<OnceLock<Result<CheckerStyle>>>,
}

impl<'a> Checker<'a> {
    pub fn build(builder: &Builder, problem: &'a Problem, source: &Source) -> Built<Self> {
        let answer =
            problem.interface.function().map_or(Type::String.list_of(), |it| it.answer_type().clone());
        let mut params = Helper::input_params(&problem.interface);
        params.extend([Param::new("expected", answer.clone()), Param::new("actual", answer)]);
        let helper = Helper::build(builder, problem, source, Function::new("check", params, Type::Boolean))?;
        Ok(Self { helper, problem, style: Arc::default() })
    }

    /// What it says against an answer that it rejects, which may be nothing.
    pub fn objection(&mut self, input: &[Value], expected: &Value, actual: &Value) -> Result<Option<String>> {
        let interface = &self.problem.interface;
        if let Some(text) = interface.text_of(input) {
            return self.program_objection([text, expected, actual]);
        }
        let mut arguments = Helper::input_values(interface, input).into_owned();
        let as_helpers_see_it = if interface.class().is_some() { Helper::json_texts } else { Value::clone };
        arguments.extend([expected, actual].map(as_helpers_see_it));
        let reply = self.helper.runner.reply(&arguments)?;
        self.helper.objection(&arguments, reply)
    }

    /// Only a Kattis checker has one of Kattis's two statuses for the expected answer.
    fn find_style(&mut self, [input, expected, _]: [&Value; 3]) -> Result<CheckerStyle> {
        let (reply, _) = self.run(CheckerStyle::Kattis, [input, expected, expected])?;
        let is_kattis = matches!(reply.exit_code, Some(KATTIS_ACCEPTED | KATTIS_REJECTED));
        // A wait for the wrong kind of file is not its hanging.
        self.helper = self.helper.clone();
        Ok(if is_kattis { CheckerStyle::Kattis } else { CheckerStyle::Testlib })
    }

    fn program_objection(&mut self, texts: [&Value; 3]) -> Result<Option<String>> {
        let style = match self.problem.checker.style {
            Some(style) => style,
            None => self.style.clone().get_or_init(|| self.find_style(texts)).clone()?,
        };
        let (reply, folder) = self.run(style, texts)?;
        let feedback = fs::read(folder.path().join("feedback/judgemessage.txt")).unwrap_or_default();
        let said = String::from_utf8_lossy(&feedback).into_owned() + &reply.printed.text();
        let said = said.trim().to_owned();
        let input = std::slice::from_ref(texts[0]);
        let has_text = texts.iter().all(|text| !text.as_bytes().is_empty());
        let Some(status) = reply.exit_code.or(reply.answers.is_ok().then_some(0)) else {
            return self.helper.answer(input, reply).map(|_| None);
        };
        let convention = match (style, status) {
            // Any program that does nothing exits with 0.
            (CheckerStyle::Testlib, 0) if has_text && is_surely_unread(folder.path()) => {
                let remedy = "make it a program that reads the three files that its arguments name";
                let fault = "it accepted an answer without reading anything";
                return Err(self.helper.error(input, fault, remedy));
            }
            (CheckerStyle::Testlib, 0) | (CheckerStyle::Kattis, KATTIS_ACCEPTED) => return Ok(None),
            // Python and Java exit with 1 when they crash, which is also testlib's "wrong answer".
            (CheckerStyle::Testlib, 1 | 2) | (CheckerStyle::Kattis, KATTIS_REJECTED) if !reply.threw() => {
                return Ok(Some(said));
            }
            (CheckerStyle::Testlib, _) => "a testlib checker exits with 0, 1 or 2",
            (CheckerStyle::Kattis, _) => "a Kattis checker exits with 42 or 43",
        };
        let remedy = format!("{convention}: correct it, or set `checkerStyle` in problem.json\n{said}");
        Err(self.helper.error(input, &format!("it failed with status {status}"), remedy.trim_end()))
    }

    /// `texts` are those of [`FILES`], which it leaves in the folder.
    fn run(&mut self, style: CheckerStyle, texts: [&Value; 3]) -> Result<(Reply, TempDir)> {
        let folder = lay_out(texts).map_err(Error::io(std::env::temp_dir(), "write the checker's files"))?;
        let (stdin, files) = match style {
            CheckerStyle::Testlib => (Value::text(""), ["input", "output", "answer"]),
            CheckerStyle::Kattis => (texts[2].clone(), ["input", "answer", "feedback/"]),
        };
        let mut input = vec![stdin];
        input.extend(files.map(|name| Value::text(folder.path().join(name).to_string_lossy())));
        input.extend(self.problem.checker.arguments.iter().map(|argument| Value::text(&**argument)));
        Ok((self.helper.runner.reply(&input)?, folder))
    }
}

fn lay_out(texts: [&Value; 3]) -> io::Result<TempDir> {
    let folder = scratch_folder()?;
    for (name, text) in FILES.into_iter().zip(texts) {
        let mut file = File::create(folder.path().join(name))?;
        file.write_all(text.as_bytes())?;
        // Where this fails, the file only counts as read.
        let _ = file.set_times(FileTimes::new().set_accessed(SystemTime::UNIX_EPOCH));
    }
    fs::create_dir(folder.path().join("feedback"))?;
    Ok(folder)
}

/// Goes by access times, after a trial read shows that the file system keeps them.
fn is_surely_unread(folder: &Path) -> bool {
    let is_unread = |name: &str| {
        let accessed = fs::metadata(folder.join(name)).and_then(|metadata| metadata.accessed());
        accessed.is_ok_and(|time| time == SystemTime::UNIX_EPOCH)
    };
    FILES.into_iter().all(is_unread) && fs::read(folder.join(FILES[0])).is_ok() && !is_unread(FILES[0])
}
