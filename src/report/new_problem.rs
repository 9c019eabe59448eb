//! The report of `verdikt new`: the files that were written, the problem's signature, and the
//! command to run next. The caller must pass the text through `terminal_safe` before printing it.

use std::path::PathBuf;

use serde_json::{Value as Json, json};

use super::added;
use super::invocation::Invocation;
use super::style::strip_styles;
use super::table::{self, Column};
use crate::files::{CASES, SOLUTIONS};
use crate::import::AddOutcome;
use crate::model::{Function, Signature};
use crate::problem::{Delivery, Interface};
use crate::words::count;
use crate::words::terminal_safe;

const MAX_LISTED_FILES: usize = 12;

/// What `verdikt new` did for one problem.
pub struct ImportedProblem {
    pub name: String,
    /// This is false if the problem existed already, and only gained solutions or cases.
    pub is_new: bool,
    pub interface: Interface,
    pub has_cases: bool,
    pub has_solutions: bool,
    pub written_files: Vec<PathBuf>,
    /// The solution files that have only an empty function, for the user to fill in.
    pub stubs: Vec<PathBuf>,
    /// What was stored from the statement, if one was given.
    pub examples: Option<AddOutcome>,
}

impl ImportedProblem {
    pub fn render_text(&self, invocation: &Invocation) -> String {
        let mut text = self.describe_written_files();
        if let Some(examples) = &self.examples {
            text += &added::render_text(examples);
        }
        text += &format!("\n{}\n", describe_interface(&self.interface));
        text += &format!("\nNext: {}\n", self.next_step(invocation));
        text
    }

    /// Lists the files that were written. If there are many, only the last few are listed, and the
    /// others are counted.
    fn describe_written_files(&self) -> String {
        if self.written_files.is_empty() {
            return "wrote no solution, because none is new\n".to_owned();
        }
        let mut text = String::new();
        let unlisted = self.written_files.len().saturating_sub(MAX_LISTED_FILES);
        if unlisted > 0 {
            text += &format!(
                "wrote {} (not listed here), and also:\n",
                count(unlisted, "file")
            );
        }
        for path in &self.written_files[unlisted..] {
            text += &format!("wrote {}", path.display());
            if self.stubs.contains(path) {
                text += ", a stub that is not judged until it is filled in";
            }
            text.push('\n');
        }
        text
    }

    fn next_step(&self, invocation: &Invocation) -> String {
        let name = &self.name;
        // The filter `@NAME` selects exactly this problem.
        let test = invocation.command("test", &[&format!("@{name}")]);
        if self.has_cases {
            match self.stubs.first() {
                Some(stub) => format!("fill in {}, then {test}", stub.display()),
                None if self.has_solutions => test,
                None => {
                    let scaffold = invocation.command("scaffold", &[name, "solution"]);
                    format!("start a solution with {scaffold}, then {test}")
                }
            }
        } else if self.interface.is_interactive() {
            format!("put an interactor and its inputs in {CASES}/{name}, then {test}")
        } else {
            format!(
                "{}, and paste the statement",
                invocation.command("add", &[name])
            )
        }
    }

    pub fn to_json(&self) -> Json {
        json!({
            "problem": self.name,
            "isNew": self.is_new,
            "signature": describe_interface(&self.interface),
            "written": paths_as_text(&self.written_files),
            "stubs": paths_as_text(&self.stubs),
            "examples": self.examples.as_ref().map(added::to_json),
        })
    }

    fn summary_row(&self) -> Vec<String> {
        let solutions = self
            .written_files
            .iter()
            .filter(|path| path.starts_with(SOLUTIONS))
            .count();
        let examples = self
            .examples
            .as_ref()
            .map_or(0, |examples| examples.stored.added.len());
        vec![
            terminal_safe(&self.name),
            solutions.to_string(),
            examples.to_string(),
        ]
    }
}

fn paths_as_text(paths: &[PathBuf]) -> Vec<String> {
    paths
        .iter()
        .map(|path| path.display().to_string())
        .collect()
}

/// Renders the summary for a folder of solutions. `total` is the number of problems in the folder,
/// including those that could not be imported.
pub fn render_summary(problems: &[ImportedProblem], total: usize) -> String {
    let columns = [
        Column::left("problem"),
        Column::right("new solutions"),
        Column::right("new examples"),
    ];
    let rows = problems.iter().map(ImportedProblem::summary_row).collect();
    // The colours are removed, because the caller's `terminal_safe` would turn their codes into
    // visible characters.
    let mut text = strip_styles(&table::render(&columns, rows));

    let new = problems.iter().filter(|problem| problem.is_new).count();
    let existing = problems.len() - new;
    let failed = total - problems.len();
    text += &format!("\nmade {new} of {}", count(total, "problem"));
    if existing > 0 {
        text += &format!("; {existing} existed already");
    }
    if failed > 0 {
        text += &format!("; {failed} could not be made");
    }
    text.push('\n');

    let without_cases = problems.iter().filter(|problem| !problem.has_cases).count();
    if without_cases > 0 {
        text += &format!(
            "{} without a case; paste a statement into `verdikt add PROBLEM`\n",
            count(without_cases, "problem")
        );
    }
    text
}

/// Describes what a solution has to be: a program, a function or a class.
fn describe_interface(interface: &Interface) -> String {
    if interface.is_interactive() {
        return "a program that talks to an interactor".to_owned();
    }
    if interface.is_whole_program() {
        return describe_program(&interface.delivery);
    }
    match &interface.signature {
        Signature::Function(function) => describe_function(function),
        Signature::Class(class) => {
            let mut text = format!("class {}", name_and_parameters(&class.constructor));
            for method in &class.methods {
                text += &format!("\n  {}", describe_function(method));
            }
            text
        }
    }
}

fn describe_program(delivery: &Delivery) -> String {
    let Delivery::Files { input, output } = delivery else {
        return "a program that reads stdin and writes stdout".to_owned();
    };
    let input = input.as_deref().unwrap_or("stdin");
    let output = output.as_deref().unwrap_or("stdout");
    format!("a program that reads {input} and writes {output}")
}

/// Renders a function's signature. If the function leaves its answer in an argument, that argument
/// is named instead of the return type.
fn describe_function(function: &Function) -> String {
    let head = name_and_parameters(function);
    match function.in_place {
        Some(in_place) => format!(
            "{head}, judged on `{}`",
            function.params[in_place.param].name
        ),
        None => format!("{head} -> {}", function.returns),
    }
}

fn name_and_parameters(function: &Function) -> String {
    let parameters: Vec<String> = function
        .params
        .iter()
        .map(|param| format!("{}: {}", param.name, param.ty))
        .collect();
    format!("{}({})", function.name, parameters.join(", "))
}
