//! Fills a draft (a problem that is not written yet) from solutions and statements.
//!
//! The input is a list of candidates: source files, or blocks of code from an article, that may be
//! solutions. A new problem takes its signature from the best candidate, and an existing problem
//! keeps its own. Every candidate that fits the signature then becomes a solution, and the others
//! are skipped with a warning.

use std::collections::HashSet;

use super::problem_files::{Candidate, ProblemFiles};
use super::{Draft, SignatureOptions, best_signature, entry_point, solutions, statements};
use crate::error::{Error, Result};
use crate::json::PrettyJson;
use crate::language::Config;
use crate::problem::Interface;
use crate::workspace::stub;

/// If there are more blocks of code than this, or more differently named functions, the files
/// cannot all be about one problem.
const MAX_ENTRY_POINTS: usize = 200;

/// The candidates, divided by whether they fit the problem's signature.
#[derive(Default)]
struct ClassifiedCandidates<'a> {
    fitting: Vec<&'a Candidate>,
    /// The reason why each file or block is skipped. Excerpts are not listed here.
    skipped: Vec<Error>,
    /// The reason why each excerpt does not fit. An excerpt is a block that is not meant as a full
    /// solution, as when an article explains its code piece by piece.
    excerpts: Vec<Error>,
}

/// Adds the solutions in `files` to `draft`, and chooses where its examples come from.
pub fn fill(
    draft: &mut Draft,
    files: &ProblemFiles,
    options: &SignatureOptions,
    config: &Config,
) -> Result<()> {
    check_is_one_problem(files)?;
    let mut signature_candidate_index = None;
    if draft.is_new() {
        match best_signature::choose(draft, files, options, config) {
            Ok(index) => signature_candidate_index = Some(index),
            // A contest statement is enough to make a stdin/stdout problem without any solution.
            Err(_) if statements::find_contest_statement(files).is_some() => {
                draft.set("io", PrettyJson::string("stdio"));
            }
            Err(error) => return Err(error),
        }
    }
    let interface = draft.problem()?.interface;
    let mut classified = classify_candidates(files, &interface, signature_candidate_index);
    draft.examples = statements::find_examples(files, &interface)?;

    // If the user named a source file, that file must fit. Otherwise examples alone are enough.
    let user_named_a_file = files.candidates.iter().any(Candidate::is_named_file);
    let needs_solution = user_named_a_file || draft.examples.is_none();
    if needs_solution && classified.fitting.is_empty() {
        // The message below is for an existing problem. In a new problem, the candidate that gave the
        // signature always fits.
        let Some(error) = classified
            .skipped
            .into_iter()
            .chain(classified.excerpts)
            .next()
        else {
            return Err(files.no_solution_error(config));
        };
        let message = format!(
            "the problem `{}` exists already, and this code does not fit it: {}",
            draft.name, error.message
        );
        return Err(Error { message, ..error });
    }

    add_solutions(draft, &mut classified, &interface)?;
    warn_about_skipped_code(draft, classified, files);
    Ok(())
}

/// Fails if there are so many candidates that they must belong to different problems.
fn check_is_one_problem(files: &ProblemFiles) -> Result<()> {
    let candidates = &files.candidates;
    if candidates.len() <= MAX_ENTRY_POINTS {
        return Ok(());
    }
    let block_count = candidates
        .iter()
        .filter(|candidate| candidate.is_block())
        .count();
    if block_count > MAX_ENTRY_POINTS {
        let message = format!(
            "found {block_count} blocks of code, which is too many for one problem; \
             give only the part about this problem"
        );
        return Err(Error::at(&files.origin, message));
    }
    let entry_names: HashSet<String> = candidates
        .iter()
        .filter_map(|candidate| entry_point::find_name(&candidate.source))
        .collect();
    if entry_names.len() > MAX_ENTRY_POINTS {
        let message = format!(
            "these solutions have {} differently named functions, so they are not for one problem; \
             to make a problem for each of them, run `verdikt new FOLDER` without a problem's name",
            entry_names.len()
        );
        return Err(Error::at(&files.origin, message));
    }
    Ok(())
}

/// Checks each candidate against `interface`. The candidate at `signature_candidate_index` gave the
/// problem its signature, so it always counts as fitting.
fn classify_candidates<'a>(
    files: &'a ProblemFiles,
    interface: &Interface,
    signature_candidate_index: Option<usize>,
) -> ClassifiedCandidates<'a> {
    let mut classified = ClassifiedCandidates {
        skipped: files.errors.clone(),
        ..ClassifiedCandidates::default()
    };
    for (index, candidate) in files.candidates.iter().enumerate() {
        match candidate.check_fits(interface) {
            Ok(()) => classified.fitting.push(candidate),
            Err(_) if signature_candidate_index == Some(index) => {
                classified.fitting.push(candidate)
            }
            Err(reason) if is_excerpt(candidate, interface) => {
                classified.excerpts.push(candidate.error(reason));
            }
            Err(reason) => classified.skipped.push(candidate.error(reason)),
        }
    }
    classified
}

/// Returns whether a candidate that does not fit is a block that was not meant as a solution. For
/// a function problem, that is a block that does not even declare the function.
fn is_excerpt(candidate: &Candidate, interface: &Interface) -> bool {
    candidate.is_block()
        && (interface.is_whole_program()
            || stub::called_functions(&candidate.source, interface).is_empty())
}

/// Adds the fitting candidates to the draft. A stub (a solution with empty bodies) from an article
/// is skipped if there is a real solution in the same language.
fn add_solutions(
    draft: &mut Draft,
    classified: &mut ClassifiedCandidates,
    interface: &Interface,
) -> Result<()> {
    let solved_languages: Vec<&str> = classified
        .fitting
        .iter()
        .filter(|candidate| !stub::has_only_placeholders(&candidate.source, interface))
        .map(|candidate| candidate.extension())
        .collect();
    for candidate in &classified.fitting {
        if !stub::has_only_placeholders(&candidate.source, interface) {
            solutions::add_solution(draft, candidate)?;
        } else if candidate.is_block() && solved_languages.contains(&candidate.extension()) {
            let reason = "this block is a stub, and another block has the full solution";
            classified.skipped.push(candidate.error(reason));
        } else {
            solutions::add_stub(draft, candidate)?;
        }
    }
    Ok(())
}

fn warn_about_skipped_code(
    draft: &mut Draft,
    classified: ClassifiedCandidates,
    files: &ProblemFiles,
) {
    for error in classified.skipped {
        let message = format!("skipped: {}", error.message);
        draft.warnings.push(Error { message, ..error });
    }
    // An article may have many excerpts, so they share one warning.
    for excerpts in classified.excerpts.chunk_by(|a, b| a.path == b.path) {
        let lines: Vec<String> = excerpts
            .iter()
            .filter_map(|excerpt| excerpt.line)
            .map(|line| line.to_string())
            .collect();
        let noun = if lines.len() == 1 { "line" } else { "lines" };
        let message = format!(
            "skipped the code at {noun} {}: it is only part of a solution, or it solves another \
             problem",
            lines.join(", ")
        );
        draft.warnings.push(Error {
            path: excerpts[0].path.clone(),
            ..Error::new(message)
        });
    }
    if !files.unsupported.is_empty() {
        let message = format!(
            "skipped code in languages that are not supported for this kind of problem: {}",
            files.unsupported_list()
        );
        draft.warn(&files.origin, message);
    }
}
