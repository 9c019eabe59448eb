//! Chooses the signature of a new problem when there are several pieces of code to take it from.
//!
//! An article may show solutions in four languages, a helper function, and a solution to a related
//! problem. Each of these candidates suggests a signature. This module makes a trial draft from
//! each candidate, and keeps the signature with the best [`SignatureScore`]. A draft is a problem
//! that is built in memory and not written yet.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::problem_files::{Candidate, NOT_A_PROGRAM, ProblemFiles};
use super::{Draft, SignatureOptions, entry_point, signature, statements};
use crate::error::{Error, Result};
use crate::language::Config;
use crate::problem::Interface;

/// Scoring a signature checks every candidate against it, so only this many signatures are scored.
const MAX_SIGNATURES: usize = 20;
/// The languages, starting with those whose types are the most precise. Python is last because it has
/// one type for both a string and a character.
const PREFERRED_LANGUAGES: [&str; 4] = ["java", "cpp", "rs", "py"];

/// A signature that at least one candidate has.
struct TrialSignature {
    /// The index of the first candidate that has this signature.
    candidate_index: usize,
    /// Whether that candidate has LeetCode's `Solution` class.
    has_solution_class: bool,
    /// How many candidates have exactly this signature.
    frequency: usize,
    /// The draft that was made from the first of those candidates.
    draft: Draft,
    interface: Interface,
}

/// How good a signature is. Greater is better, and an earlier field outweighs all later ones.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SignatureScore {
    /// How many examples with an answer can be read from the statement with this signature.
    example_count: usize,
    has_solution_class: bool,
    /// How many candidates could be judged as solutions under this signature.
    fitting_candidate_count: usize,
    /// How many warnings come from reading the examples.
    warning_count: Reverse<usize>,
}

/// Gives `draft` the best signature, and returns the index of the candidate that it came from.
pub fn choose(
    draft: &mut Draft,
    files: &ProblemFiles,
    options: &SignatureOptions,
    config: &Config,
) -> Result<usize> {
    let (mut signatures, errors) = collect_signatures(&draft.name, files, options);
    if signatures.len() > MAX_SIGNATURES {
        signatures.sort_by_key(|trial| Reverse((trial.has_solution_class, trial.frequency)));
        signatures.truncate(MAX_SIGNATURES);
    }

    // The real solution might be among the candidates whose signature could not be read. A helper
    // function or a fragment of code must not be chosen instead of it.
    if files.candidates.iter().any(has_solution_class) && !errors.is_empty() {
        signatures.retain(|trial| trial.is_likely_the_real_signature(files));
    }
    // In the same way, a helper function must not replace the program that a contest asks for.
    if statements::find_contest_statement(files).is_some() {
        signatures.retain(|trial| {
            trial.interface.is_whole_program() || trial.is_likely_the_real_signature(files)
        });
    }

    // If scores are equal, the first signature must win. `max_by_key` would return the last one.
    let best = signatures
        .into_iter()
        .min_by_key(|trial| Reverse(trial.score(files)));
    let Some(best) = best else {
        return match errors.first().or(files.errors.first()) {
            Some(error) => Err(error.clone()),
            None => Err(files.no_solution_error(config)),
        };
    };

    draft.keys = best.draft.keys;
    draft.files = best.draft.files;
    draft.adapters = best.draft.adapters;
    let candidate = &files.candidates[best.candidate_index];
    for warning in best.draft.warnings {
        draft.warnings.push(candidate.error(warning.message));
    }
    Ok(best.candidate_index)
}

/// Returns the distinct signatures of the candidates, with the preferred ones first, and an error
/// for each candidate that has no usable signature.
fn collect_signatures(
    problem_name: &str,
    files: &ProblemFiles,
    options: &SignatureOptions,
) -> (Vec<TrialSignature>, Vec<Error>) {
    let mut candidates: Vec<_> = files.candidates.iter().enumerate().collect();
    candidates
        .sort_by_key(|(_, candidate)| (!has_solution_class(candidate), language_rank(candidate)));

    let mut signatures: Vec<TrialSignature> = Vec::new();
    let mut index_by_json: HashMap<String, usize> = HashMap::new();
    let mut errors = Vec::new();
    for (candidate_index, candidate) in candidates {
        let (draft, interface) = match make_trial_draft(problem_name, candidate, options) {
            Ok(trial) => trial,
            Err(error) => {
                errors.push(error);
                continue;
            }
        };
        // Two candidates have the same signature if they give the same `problem.json`.
        let json = draft.problem_json();
        if let Some(&index) = index_by_json.get(&json) {
            signatures[index].frequency += 1;
            continue;
        }
        index_by_json.insert(json, signatures.len());
        signatures.push(TrialSignature {
            candidate_index,
            has_solution_class: has_solution_class(candidate),
            frequency: 1,
            draft,
            interface,
        });
    }
    (signatures, errors)
}

/// Makes a draft from the signature of a single candidate, and returns it with its interface.
fn make_trial_draft(
    problem_name: &str,
    candidate: &Candidate,
    options: &SignatureOptions,
) -> Result<(Draft, Interface)> {
    let mut draft = Draft::empty(problem_name);
    signature::fill(&mut draft, &candidate.source, options)
        .map_err(|reason| candidate.error(reason))?;
    let interface = draft.problem()?.interface;

    // Code that reads no input is taken as a whole program only if the user named its file on the
    // command line.
    if interface.is_whole_program()
        && !candidate.is_named_file()
        && !entry_point::reads_stdin(&candidate.source.text)
    {
        return Err(candidate.error(NOT_A_PROGRAM));
    }
    Ok((draft, interface))
}

impl TrialSignature {
    /// Returns whether there is a sign that this signature belongs to the problem and not to a
    /// helper function: the code has a `Solution` class, or the statement's examples fit it.
    fn is_likely_the_real_signature(&self, files: &ProblemFiles) -> bool {
        self.has_solution_class || statements::find_best(files, &self.interface).is_some()
    }

    fn score(&self, files: &ProblemFiles) -> SignatureScore {
        let (example_count, warning_count) = match statements::find_best(files, &self.interface) {
            Some(best) => (best.example_count, best.warning_count),
            None => (0, 0),
        };
        let fitting_candidate_count = files
            .candidates
            .iter()
            .filter(|candidate| candidate.check_fits(&self.interface).is_ok())
            .count();
        SignatureScore {
            example_count,
            has_solution_class: self.has_solution_class,
            fitting_candidate_count,
            warning_count: Reverse(warning_count),
        }
    }
}

fn has_solution_class(candidate: &Candidate) -> bool {
    let text = &candidate.source.text;
    text.contains("class Solution") || text.contains("impl Solution")
}

/// Returns the position of the candidate's language in [`PREFERRED_LANGUAGES`]. All other languages
/// come after those.
fn language_rank(candidate: &Candidate) -> usize {
    PREFERRED_LANGUAGES
        .iter()
        .position(|&extension| extension == candidate.extension())
        .unwrap_or(PREFERRED_LANGUAGES.len())
}
