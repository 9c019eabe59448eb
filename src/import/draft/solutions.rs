//! Adds a solution to a draft (a problem that is not written yet), and chooses its file name.
//!
//! A file keeps its name, and a block of code from an article is called `solution.py` or the like.
//! If that name is taken, a number is added, as in `solution-2.py`. A solution that the problem
//! has already is not added again, so importing the same folder twice changes nothing.
//!
//! A file that the user named on the command line never gets a number. If the problem already has
//! a different file with that name, writing the draft fails.
//!
//! A candidate is a source file, or a block of code from an article, that may be a solution.

use super::problem_files::Candidate;
use super::{Draft, FileContents};
use crate::error::Result;
use crate::files;
use crate::workspace::{invalid_name_reason, stub};

/// Adds a finished solution, unless the problem has it already.
pub fn add_solution(draft: &mut Draft, candidate: &Candidate) -> Result<()> {
    let source = &candidate.source;
    let file_name = preferred_file_name(candidate)?;
    let normalised = normalise_whitespace(&source.text);
    if find_duplicate(draft, candidate, &file_name, &[&normalised]).is_some() {
        return Ok(());
    }
    let contents = if candidate.is_block() {
        FileContents::Bytes(source.text.clone().into())
    } else {
        FileContents::CopyOf(source.path.clone())
    };
    add_file(draft, candidate, &file_name, contents, normalised);
    Ok(())
}

/// Adds a stub (a solution with empty bodies), unless the problem has it already. The stub gets a
/// comment that marks it, so that it is not judged until the user fills it in.
pub fn add_stub(draft: &mut Draft, candidate: &Candidate) -> Result<()> {
    let source = &candidate.source;
    let file_name = preferred_file_name(candidate)?;
    let marked_text = stub::text_with_comment(source);
    let marked = normalise_whitespace(&marked_text);
    let unmarked = normalise_whitespace(&source.text);

    if let Some(name) = find_duplicate(draft, candidate, &file_name, &[&marked, &unmarked]) {
        let is_stored_without_comment = draft.solution_texts[&name] != marked;
        if is_stored_without_comment {
            draft.warnings.push(candidate.error(format!(
                "this stub is already stored in {name}, but is not marked as a stub, so it is judged; \
                 write the solution there, or mark it with the comment `{}`",
                stub::comment_for(source)
            )));
        }
        return Ok(());
    }
    let contents = FileContents::Bytes(marked_text.into());
    let name = add_file(draft, candidate, &file_name, contents, marked);
    draft.stubs.push(draft.solutions_folder().join(name));
    Ok(())
}

/// Removes empty lines and the spaces at the ends of lines. Two solutions count as the same if
/// nothing else differs.
pub fn normalise_whitespace(text: &str) -> String {
    let lines: Vec<&str> = text
        .lines()
        .map(str::trim_end)
        .filter(|line| !line.is_empty())
        .collect();
    lines.join("\n")
}

fn preferred_file_name(candidate: &Candidate) -> Result<String> {
    let file_name = if candidate.is_block() {
        format!("solution.{}", candidate.extension())
    } else {
        // A file whose name starts with `_` can be taken as a shared module and not be judged, so
        // the `_` is removed.
        let name = files::file_name_of(&candidate.source.path);
        name.trim_start_matches('_').to_owned()
    };
    if invalid_name_reason(&file_name).is_some() || file_name.starts_with('.') {
        return Err(candidate.error("a solution cannot have this name; rename the file"));
    }
    Ok(file_name)
}

/// Returns the name of a solution in the draft that has one of `normalised_texts`, if there is one.
///
/// For a file that the user named, only a solution called `file_name` counts. Otherwise any
/// solution in the same language counts.
fn find_duplicate(
    draft: &Draft,
    candidate: &Candidate,
    file_name: &str,
    normalised_texts: &[&str],
) -> Option<String> {
    let extensions = candidate.source.language.info().extensions;
    for (name, text) in &draft.solution_texts {
        let name_matches = if candidate.is_named_file() {
            name == file_name
        } else {
            files::has_extension(name.as_ref(), extensions)
        };
        if name_matches && normalised_texts.contains(&text.as_str()) {
            return Some(name.clone());
        }
    }
    None
}

/// Adds the file to the draft, and returns the name that it was given.
fn add_file(
    draft: &mut Draft,
    candidate: &Candidate,
    file_name: &str,
    contents: FileContents,
    normalised_text: String,
) -> String {
    let name = if candidate.is_named_file() {
        file_name.to_owned()
    } else {
        first_free_name(draft, file_name)
    };
    draft.add_to_solutions(&name, contents);
    draft.solution_texts.insert(name.clone(), normalised_text);
    if candidate.source.language.info().is_rust {
        draft.adds_rust_solution = true;
    }
    name
}

fn first_free_name(draft: &Draft, file_name: &str) -> String {
    let (stem, extension) = file_name.rsplit_once('.').unwrap_or((file_name, ""));
    let mut name = file_name.to_owned();
    let mut number = 1;
    while draft.solution_texts.contains_key(&name) {
        number += 1;
        name = format!("{stem}-{number}.{extension}");
    }
    name
}
