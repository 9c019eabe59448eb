use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::context::{Common, Exit};
use crate::error::Result;
use crate::import::{self, Admission, Findings, Skipped};
use crate::model::Problem;
use crate::report::style::safe;
use crate::words::{count, shell_word};
use crate::workspace::text;

const MOST_LISTED: usize = 20;
const EXAMPLES: &str = "\
It reads a statement in English or Chinese (text, Markdown or HTML), the test case box, leetgo's
testcases.txt, and cases as JSON. For a stdin/stdout problem it reads a folder of .in and .out
files, Competitive Companion's JSON, and cases as JSON.

Examples:
  verdikt add two-sum page.html   the examples in a saved page
  verdikt add two-sum             paste, then press Ctrl-D
  verdikt add watermelon test/    what online-judge-tools downloaded";

#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Arguments {
    /// The problem to add cases to
    problem: String,
    /// A text with examples in it, or a folder of tests [default: standard input]
    file: Option<PathBuf>,
}

pub fn run(common: &Common, arguments: &Arguments) -> Result<Exit> {
    let workspace = common.workspace()?;
    let name = workspace.problem_named(&arguments.problem)?;
    // Read before the lock is taken, as a person may take a while to paste.
    let (path, pasted) = match arguments.file.as_deref().filter(|path| *path != "-") {
        Some(folder) if folder.is_dir() => (folder, None),
        Some(file) => (file, Some(text::read(file, file)?.text)),
        None => (Path::new(import::STDIN), Some(import::read_stdin("the examples")?)),
    };

    let lock = workspace.lock()?;
    let (suite, stored_errors) = workspace.read_whole(&name)?;
    let Findings { examples, mut errors, warnings } = match pasted {
        Some(text) => import::find_in_text(&text, path, &suite.problem.interface)?,
        None => import::find_in_folder(path, &suite.problem.interface)?,
    };
    let mut admission = import::admit(&workspace, &common.builder(&workspace), &suite, examples)?;
    drop(lock);
    errors.append(&mut admission.errors);
    errors.sort_by_key(|error| error.line);
    errors.extend(stored_errors);

    let added = admission.added.iter().map(
        |(id, example)| json!({"case": id, "line": example.line, "hasExpected": example.expected.is_some()}),
    );
    let duplicates =
        admission.duplicates.iter().map(|Skipped { line, same_as }| json!({"case": same_as, "line": line}));
    let body = json!({
        "problem": name,
        "file": admission.file.as_ref().map(|file| file.to_string_lossy()),
        "added": added.collect::<Vec<_>>(),
        "answered": admission.answered,
        "duplicates": duplicates.collect::<Vec<_>>(),
        "warnings": common.warn(&warnings),
    });
    common.finish(&safe(describe(&admission, &suite.problem)), body, false, &errors)
}

fn describe(admission: &Admission, problem: &Problem) -> String {
    let Admission { file, added, answered, duplicates, .. } = admission;
    let mut text = match file {
        Some(file) => format!("added {} to {}\n", count(added.len(), "case"), file.display()),
        None => "added no case\n".to_owned(),
    };
    for (id, example) in added.iter().take(MOST_LISTED) {
        let named = problem.interface.input_names().into_iter().zip(&example.input);
        let input: Vec<_> = named.map(|(name, value)| format!("{name} = {}", value.brief(40))).collect();
        let answer = example.expected.as_ref().map_or("?".to_owned(), |answer| answer.brief(40));
        text += &format!("  {id}  {} -> {answer}\n", input.join(", "));
    }
    if added.len() > MOST_LISTED {
        text += &format!("  and {} more\n", added.len() - MOST_LISTED);
    }
    if !answered.is_empty() {
        text += &format!("filled in the answer of {}\n", answered.join(", "));
    }
    if !duplicates.is_empty() {
        let originals: Vec<_> =
            duplicates.iter().take(MOST_LISTED).map(|skipped| &*skipped.same_as).collect();
        let more = if duplicates.len() > MOST_LISTED { ", …" } else { "" };
        text +=
            &format!("skipped {} of {}{more}\n", count(duplicates.len(), "duplicate"), originals.join(", "));
    }
    let unanswered = added.iter().filter(|(_, example)| example.expected.is_none()).count();
    if unanswered > 0 {
        let (cases, name) = (count(unanswered, "case"), shell_word(&problem.name));
        text += &format!("{cases} without an answer; `verdikt bless {name}` asks the solutions\n");
    }
    text
}
