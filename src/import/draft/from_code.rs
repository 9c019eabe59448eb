//! A problem, or more for one that exists, from any number of solutions and a statement.

use std::cmp::Reverse;
use std::path::Path;

use itertools::Itertools;

use super::material::{Candidate, Code};
use super::{Choices, Contents, Draft, entry, from_source, whole_program};
use crate::error::{Error, Result};
use crate::files;
use crate::import::{Examples, Text, find_in_text};
use crate::json::Layout;
use crate::language::{Config, Source};
use crate::problem::Interface;
use crate::statement::contest;
use crate::statement::lists_rules;
use crate::words::shorten;
use crate::workspace::{name_fault, stub};

/// With more blocks of code than this, or more differently named functions, the material is not about one problem.
const MAX_ENTRIES: usize = 200;
/// Every candidate is tried against this many signatures, the commonest ones.
const MAX_SIGNATURES: usize = 20;
/// The languages whose signatures say the most come first: Python has one type for a string and a character.
const CLEAREST: [&str; 4] = ["java", "cpp", "rs", "py"];
const NO_PROGRAM: &str = "this is no program that reads standard input; give a whole solution";

pub fn fill(draft: &mut Draft, code: Code, choices: &Choices, config: &Config) -> Result<()> {
    require_one_problem(&code)?;
    let model = match draft.existing {
        Some(_) => None,
        None => match choose_signature(draft, &code, choices, config) {
            Err(_)
                if code
                    .statements
                    .iter()
                    .any(|it| contest::is_statement(&it.text)) =>
            {
                draft.set("io", Layout::string("stdio"));
                None
            }
            chosen => Some(chosen?),
        },
    };
    let interface = draft.problem()?.interface;
    let (mut fitting, mut misfits, mut excerpts) =
        (Vec::new(), code.unreadable.clone(), Vec::new());
    for (at, candidate) in code.candidates.iter().enumerate() {
        match fits(&candidate.source, &interface, code.is_one_file) {
            Err(reason) if model != Some(at) => match is_excerpt(candidate, &interface) {
                true => excerpts.push(candidate.error(reason)),
                false => misfits.push(candidate.error(reason)),
            },
            _ => fitting.push(candidate),
        }
    }
    draft.examples = examples_in(&code, &interface)?;
    if fitting.is_empty() && (draft.examples.is_none() || code.is_one_file) {
        let misfit = misfits
            .into_iter()
            .chain(excerpts)
            .next()
            .ok_or_else(|| no_solution(&code, config))?;
        let message = format!(
            "the problem `{}` exists already, and this does not fit it: {}",
            draft.name, misfit.message
        );
        return Err(Error { message, ..misfit });
    }
    let is_stub = |candidate: &Candidate| stub::is_unfilled(&candidate.source, &interface);
    let solved_in = Vec::from_iter(
        fitting
            .iter()
            .filter(|it| !is_stub(it))
            .map(|it| extension_of(&it.source)),
    );
    for candidate in fitting {
        if is_stub(candidate)
            && candidate.line.is_some()
            && solved_in.contains(&extension_of(&candidate.source))
        {
            misfits.push(candidate.error("a stub, which another block fills in"));
        } else {
            place(draft, candidate, is_stub(candidate), code.is_one_file)?;
        }
    }
    let passed_over = |misfit: Error| Error {
        message: format!("passed over: {}", misfit.message),
        ..misfit
    };
    draft.warnings.extend(misfits.into_iter().map(passed_over));
    for (path, excerpts) in &excerpts.iter().chunk_by(|excerpt| &excerpt.path) {
        let lines = excerpts.filter_map(|excerpt| excerpt.line).join(", ");
        let message =
            format!("passed over, as excerpts or for other problems: the code at line {lines}");
        draft.warnings.push(Error {
            path: path.clone(),
            ..Error::new(message)
        });
    }
    if !code.foreign.is_empty() {
        draft.warn(
            &code.origin,
            format!("passed over, for their languages: {}", foreign_list(&code)),
        );
    }
    Ok(())
}

fn require_one_problem(code: &Code) -> Result<()> {
    if code.candidates.len() <= MAX_ENTRIES {
        return Ok(());
    }
    let blocks = code
        .candidates
        .iter()
        .filter(|candidate| candidate.line.is_some())
        .count();
    if blocks > MAX_ENTRIES {
        let message =
            format!("this has {blocks} blocks of code; give only the part about this problem");
        return Err(Error::at(&code.origin, message));
    }
    let entries = code
        .candidates
        .iter()
        .filter_map(|candidate| entry::name_in(&candidate.source))
        .unique()
        .count();
    if entries > MAX_ENTRIES {
        let message = format!(
            "these solutions have {entries} differently named functions, so they are not for one problem; \
             `verdikt new FOLDER`, with no problem's name, makes a problem of each"
        );
        return Err(Error::at(&code.origin, message));
    }
    Ok(())
}

/// Describes the problem by the candidate that suits the examples and the other candidates best, and says which.
fn choose_signature(
    draft: &mut Draft,
    code: &Code,
    choices: &Choices,
    config: &Config,
) -> Result<usize> {
    let mut order = Vec::from_iter(code.candidates.iter().enumerate());
    order.sort_by_key(|(_, it)| {
        (
            !mentions_solution(&it.source),
            CLEAREST
                .iter()
                .take_while(|&&name| name != extension_of(&it.source))
                .count(),
        )
    });
    let (mut trials, mut refusals) = (Vec::new(), Vec::new());
    for (at, candidate) in order {
        let mut trial = Draft {
            name: draft.name.clone(),
            ..Draft::default()
        };
        let described = from_source::fill(&mut trial, &candidate.source, choices);
        let interface = described
            .map_err(|reason| candidate.error(reason))
            .and_then(|()| trial.problem());
        let is_fragment = !code.is_one_file && !entry::reads_stdin(&candidate.source.text);
        match interface.map(|problem| problem.interface) {
            Ok(interface) if interface.is_stream() && is_fragment => {
                refusals.push(candidate.error(NO_PROGRAM))
            }
            Ok(interface) => trials.push((at, trial, interface)),
            Err(refusal) => refusals.push(refusal),
        }
    }
    let is_main = |at: usize| mentions_solution(&code.candidates[at].source);
    let uses = trials
        .iter()
        .counts_by(|(_, trial, _)| trial.problem_text());
    let mut trials = trials
        .into_iter()
        .unique_by(|(_, trial, _)| trial.problem_text())
        .collect_vec();
    if trials.len() > MAX_SIGNATURES {
        trials.sort_by_cached_key(|(at, trial, _)| {
            Reverse((is_main(*at), uses[&trial.problem_text()]))
        });
        trials.truncate(MAX_SIGNATURES);
    }
    // A helper or a fragment must not stand in for a solution that is refused.
    if (0..code.candidates.len()).any(is_main) && !refusals.is_empty() {
        trials
            .retain(|(at, _, interface)| is_main(*at) || best_statement(code, interface).is_some());
    }
    // Nor a function for the program that a contest asks for.
    if code
        .statements
        .iter()
        .any(|it| contest::is_statement(&it.text))
    {
        trials.retain(|(at, _, interface)| {
            is_main(*at) || interface.is_stream() || best_statement(code, interface).is_some()
        });
    }
    let merit = |(at, _, interface): &(usize, Draft, Interface)| {
        let (examples, doubts) =
            best_statement(code, interface).map_or((0, 0), |(_, counts)| counts);
        let fitting = code
            .candidates
            .iter()
            .filter(|it| fits(&it.source, interface, false).is_ok())
            .count();
        (examples, is_main(*at), fitting, Reverse(doubts))
    };
    let Some((at, best, _)) = trials.into_iter().min_by_key(|trial| Reverse(merit(trial))) else {
        let refusal = refusals.into_iter().chain(code.unreadable.clone()).next();
        return Err(refusal.unwrap_or_else(|| no_solution(code, config)));
    };
    (draft.keys, draft.files, draft.adapters) = (best.keys, best.files, best.adapters);
    draft.warnings.extend(
        best.warnings
            .into_iter()
            .map(|warning| code.candidates[at].error(warning.message)),
    );
    Ok(at)
}

fn mentions_solution(source: &Source) -> bool {
    ["class Solution", "impl Solution"]
        .iter()
        .any(|words| source.text.contains(words))
}

fn extension_of(source: &Source) -> &'static str {
    source.language.facts().extensions[0]
}

/// Fails with what it lacks. Only a file that the user named may be a program that reads nothing.
fn fits(source: &Source, interface: &Interface, is_named: bool) -> Result<(), String> {
    if !interface.is_stream() {
        return source.fits(interface);
    }
    if !source.language.has_driver() && !whole_program::has_entry(source) {
        return Err(NO_PROGRAM.to_owned());
    }
    let is_program = || matches!(entry::name_in(source).as_deref(), Some("main"));
    if entry::reads_stdin(&source.text)
        || (is_named && (is_program() || !source.language.has_driver()))
    {
        return Ok(());
    }
    Err(NO_PROGRAM.to_owned())
}

/// Whether a block that does not fit never tried to, as when an article explains a solution piece by piece.
fn is_excerpt(Candidate { source, line }: &Candidate, interface: &Interface) -> bool {
    line.is_some() && (interface.is_stream() || stub::declared(source, interface).is_empty())
}

/// The one from which the most examples can be read, with their number and that of the doubts about them.
fn best_statement<'a>(code: &'a Code, interface: &Interface) -> Option<(&'a Text, (usize, usize))> {
    let read = |statement: &'a Text| {
        let findings = find_in_text(&statement.text, &statement.path, interface).ok()?;
        let answered = findings
            .examples
            .iter()
            .filter(|example| example.expected.is_some())
            .count();
        (answered > 0).then_some((statement, (answered, findings.diagnostics.warnings.len())))
    };
    code.statements
        .iter()
        .filter_map(read)
        .min_by_key(|(_, (examples, _))| Reverse(*examples))
}

fn examples_in(code: &Code, interface: &Interface) -> Result<Option<Examples>> {
    if interface.is_stream() {
        let statement = code
            .statements
            .iter()
            .find(|it| code.tests.is_none() && contest::is_statement(&it.text));
        // What stops all of it is found before the problem is made.
        statement
            .map(|Text { path, text }| find_in_text(text, path, interface))
            .transpose()?;
        return Ok(code
            .tests
            .clone()
            .map(Examples::Folder)
            .or(statement.cloned().map(Examples::Text)));
    }
    // With no example that can be read, an article still has its rules, and its faults to report.
    let has_something = |Text { path, text }: &&Text| {
        let is_article = code
            .candidates
            .iter()
            .all(|it| it.line.is_some() || it.source.path != *path);
        is_article
            && (lists_rules(text)
                || find_in_text(text, path, interface).is_ok_and(|it| !it.is_empty()))
    };
    let best = best_statement(code, interface).map(|(statement, _)| statement);
    Ok(best
        .or_else(|| code.statements.iter().find(has_something))
        .cloned()
        .map(Examples::Text))
}

/// A file that the user named keeps its name. Any other gets a free one, unless the problem has it already.
fn place(draft: &mut Draft, candidate: &Candidate, is_stub: bool, is_named: bool) -> Result<()> {
    let Candidate { source, line } = candidate;
    let text = if is_stub {
        stub::marked(source)
    } else {
        source.text.clone()
    };
    let (uniform, uniform_unmarked) = (uniform_text(&text), uniform_text(&source.text));
    let file_name = match line {
        Some(_) => format!("solution.{}", extension_of(source)),
        // A name that starts with `_` would be a module's.
        None => files::name_of(&source.path)
            .trim_start_matches('_')
            .to_owned(),
    };
    if name_fault(&file_name).is_some() || file_name.starts_with('.') {
        return Err(candidate.error("a solution cannot have this name; rename the file"));
    }
    let is_same = |(name, held): &(&String, &String)| {
        let is_same_language =
            || files::has_extension(name.as_ref(), source.language.facts().extensions);
        let is_same_text = **held == uniform || **held == uniform_unmarked;
        is_same_text
            && if is_named {
                **name == file_name
            } else {
                is_same_language()
            }
    };
    if let Some((name, held)) = draft.solutions.iter().find(is_same) {
        if is_stub && *held != uniform {
            let remedy = format!("fill it in, or add the comment `{}`", stub::mark(source));
            draft.warnings.push(candidate.error(format!(
                "the stub {name} is in place, and is judged; {remedy}"
            )));
        }
        return Ok(());
    }
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((&file_name, ""));
    let numbered = (2..).map(|number| format!("{stem}-{number}.{extension}"));
    let is_free = |name: &String| is_named || !draft.solutions.contains_key(name);
    let name = std::iter::once(file_name.clone())
        .chain(numbered)
        .find(is_free)
        .expect("numbers do not end");
    let is_as_saved = line.is_none() && !is_stub;
    let contents = if is_as_saved {
        Contents::CopyOf(source.path.clone())
    } else {
        Contents::Bytes(text.into())
    };
    draft.add_solution(Path::new(&name), contents);
    draft.stubs.extend(
        draft
            .files
            .last()
            .filter(|_| is_stub)
            .map(|(path, _)| path.clone()),
    );
    draft.has_rust |= source.language.facts().is_rust;
    draft.solutions.insert(name, uniform);
    Ok(())
}

/// Two solutions are the same if they differ only in empty lines and in the spaces at the ends of lines.
pub fn uniform_text(text: &str) -> String {
    text.lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .join("\n")
}

fn foreign_list(code: &Code) -> String {
    shorten(&code.foreign.iter().map(|it| &it.label).join(", "), 1000).into_owned()
}

fn no_solution(code: &Code, config: &Config) -> Error {
    let refusal = match code.origin.extension().map(|it| it.to_ascii_lowercase()) {
        Some(extension) if extension == "sql" => {
            Some("an SQL problem works on tables, and a case holds none")
        }
        Some(extension) if extension == "sh" => {
            Some("a shell problem works on files, and a case holds none")
        }
        _ => None,
    };
    if let Some(reason) = refusal {
        return Error::at(
            &code.origin,
            format!("{reason}; such problems are not judged"),
        );
    }
    let found = if code.foreign.is_empty() {
        String::new()
    } else {
        format!(", only {}", foreign_list(code))
    };
    let others = match code.origin.is_dir() {
        true => "or a Kattis package, which has problem.yaml",
        false => {
            "a problem's JSON, or a contest statement whose samples each have a heading on its own line"
        }
    };
    let remedy = format!(
        "give {}, an article with such code or a stub in it, {others}",
        config.choices()
    );
    Error::at(
        &code.origin,
        format!("there is no solution here that can be judged{found}; {remedy}"),
    )
}
