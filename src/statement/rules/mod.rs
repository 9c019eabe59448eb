//! Translates the rules in a statement's prose into the constraints language.
//!
//! The prose may be in English, Chinese or Japanese, and about a function or a whole program. All
//! of these go through the same steps, so a rule is read alike however it is spelt:
//!
//! | Step | Where | "Each value of `rolls` is between 1 and 6" becomes |
//! |---|---|---|
//! | A sentence becomes words | `words` | `Each Items Term(rolls) Is Range Term(1) And Term(6)` |
//! | The words become syntax trees | `grammar`, `tree` | the tree for `1 <= rolls[i] <= 6` |
//! | The statement's names become the problem's | `names` | the same tree, or one about `dice` if the parameter is renamed |
//! | Each tree is checked and kept | `stated` | the line `1 <= rolls[i] <= 6`, or `1 <= rolls_i <= 6` for a whole program |
//!
//! `reader` takes the sentences through these steps. It uses `definitions` for the names that a
//! statement makes up, and `introductions` and `story` for the rules outside the list of
//! constraints. What a statement says about the answer is read apart from all this, by `answers`,
//! `order` and `tolerance`.
//!
//! # Invariants
//!
//! - No known input breaks a constraint that is read.
//! - A rule is never guessed. A sentence with a word that the grammar does not understand is
//!   reported as unread.
//! - A rule is a syntax tree until it is printed. No step searches the text of a rule, or writes
//!   prose to read it again.
//!
//! # Adding a phrase
//!
//! - For another way to say a word that the grammar knows, add it to that word's row in
//!   `words/vocabulary.rs`.
//! - For a new property of a whole value, such as "is a palindrome", add a `Word` and its row
//!   there. Then list the word in `PROPERTIES` and build its rule in `property_rules`, both in
//!   `grammar/properties.rs`.
//! - For a new thing to say of each number, such as "is prime", add an arm to `predicate_rules` in
//!   `grammar/predicates.rs`.
//! - For a new shape of clause, write a function from words to rules, and list it in `CLAUSE_KINDS`
//!   in `grammar/clauses.rs`.
//!
//! Then add the phrase to the table in `tests/spellings.rs`, which tries it on a function and on a
//! whole program.
//!
//! The *story* is the part of a statement that describes the task. A rule is *unread* if it could
//! not be translated into constraints. The user is shown such rules. A *format* describes a whole
//! program's input, with lines such as `N` and `A_1 ... A_N`.

mod answers;
mod context;
mod definitions;
mod grammar;
mod introductions;
mod names;
mod order;
mod queries;
mod reader;
mod stated;
mod story;
#[cfg(test)]
mod tests;
mod tolerance;
mod tree;
mod words;

use std::path::Path;

pub use words::{find_closing_bracket, split_subscripts};

use self::names::{NameRole, Names};
use self::stated::{KnownInputs, StatedRules};
use self::words::NumberStyle;
use super::prose::{Prose, sentences};
use super::reading::{Answers, Reading};
use crate::constraints::Constraints;
use crate::error::Error;
use crate::format::Format;
use crate::model::{Type, Value};
use crate::problem::Interface;

/// Longer prose is not read, because reading takes time in proportion to its length. The longest
/// real statements have about 10 KB of prose.
const MAX_PROSE_BYTES: usize = 256 << 10;

/// Reads the prose of a function's or a class's statement. All of the `inputs` meet the constraints
/// in the result.
///
/// `text` is the whole statement and `path` is its file, so that a warning can point to a line.
pub fn read_function_prose(
    prose: &Prose,
    text: &str,
    path: &Path,
    interface: &Interface,
    inputs: &[&[Value]],
) -> Reading {
    if let Some(reading) = reading_if_too_long(prose, path) {
        return reading;
    }
    // The caller compares the result with the constraints that the problem already has. So reading
    // starts from an empty set of constraints, and both branches give one.
    let constraints = if interface.constraints.lines.is_empty() {
        (*interface.constraints).clone()
    } else {
        Constraints::new(&interface.signature)
    };
    let mut names = Names::new(&constraints.signature, inputs);
    names.add_aliases(&prose.argument_names);
    let known = KnownInputs {
        tests: inputs,
        tests_by_input: &[],
    };
    let mut reading = read_rules(
        prose,
        text,
        path,
        names,
        StatedRules::new(constraints, known),
    );

    let mut all_sentences: Vec<&str> = prose.story.iter().map(String::as_str).collect();
    all_sentences.extend(
        prose
            .constraints_section
            .iter()
            .flat_map(|line| sentences(&line.text)),
    );
    reading.answers = match interface.function() {
        Some(function) => Answers::of_function(&all_sentences, &prose.example_lines, function),
        None => Answers::of_class(&all_sentences),
    };
    reading.settings.allowed_error = tolerance::of_function(&all_sentences, interface);
    reading
}

/// Reads the prose of a whole program's statement. All of the `inputs` meet the constraints in the
/// result.
///
/// The constraints are about the values of a `format`, so without one only the rules on the answer
/// are read. The other parameters are as for [`read_function_prose`].
pub fn read_program_prose(
    prose: &Prose,
    text: &str,
    path: &Path,
    format: Option<&Format>,
    inputs: &[&str],
) -> Reading {
    let mut reading = match format {
        Some(format) => read_rules_on_format(prose, text, path, format, inputs),
        None => Reading::default(),
    };
    reading.answers = Answers::of_program(&prose.output);
    reading.settings.allowed_error = tolerance::of_program(&prose.output);
    reading
}

fn read_rules_on_format(
    prose: &Prose,
    text: &str,
    path: &Path,
    format: &Format,
    inputs: &[&str],
) -> Reading {
    if let Some(reading) = reading_if_too_long(prose, path) {
        return reading;
    }
    let Ok(constraints) = format.constraints() else {
        return Reading::default();
    };
    let parsed_inputs: Vec<_> = inputs
        .iter()
        .filter_map(|input| format.read(input).ok())
        .collect();
    let tests_by_input: Vec<Vec<&[Value]>> = parsed_inputs
        .iter()
        .map(|tests| tests.iter().map(|test| &*test.values).collect())
        .collect();
    let tests = tests_by_input.concat();

    let mut names = Names::new(&constraints.signature, &tests);
    names.are_for_whole_program = true;
    if let Some(test_count) = &format.test_count {
        names.add_plain(test_count, &Type::Long, NameRole::Size);
    }
    let known = KnownInputs {
        tests: &tests,
        tests_by_input: &tests_by_input,
    };
    read_rules(
        prose,
        text,
        path,
        names,
        StatedRules::new(constraints, known),
    )
}

fn read_rules(
    prose: &Prose,
    text: &str,
    path: &Path,
    names: Names,
    stated: StatedRules,
) -> Reading {
    let style = NumberStyle {
        has_lost_powers: has_lost_powers(prose),
        has_doubles: names
            .iter()
            .any(|meaning| *meaning.ty.innermost() == Type::Double),
        has_k: names.knows("k"),
    };
    let rules = reader::read_prose(prose, names, stated, style);
    Reading {
        warnings: style.warnings(&lines_of(prose), &rules.constraints, text, path),
        constraints: rules.constraints,
        unread: rules.unread,
        ..Reading::default()
    }
}

/// Returns whether copying the statement seems to have turned `10^5` into `105`.
fn has_lost_powers(prose: &Prose) -> bool {
    if prose.has_markup_for_powers {
        return false;
    }
    if prose.constraints_section.is_empty() && prose.input.is_empty() {
        return words::may_have_lost_powers(prose.story.iter().map(String::as_str));
    }
    let list = prose.constraints_section.iter().map(|line| &line.text);
    words::may_have_lost_powers(list.chain(&prose.input).map(String::as_str))
}

/// Returns every line of the prose that rules are read from.
fn lines_of(prose: &Prose) -> Vec<&str> {
    let listed = prose
        .constraints_section
        .iter()
        .chain(&prose.rules_in_story)
        .map(|line| &line.text);
    listed
        .chain(&prose.input)
        .chain(&prose.story)
        .map(String::as_str)
        .collect()
}

/// Returns a reading that has only a warning if the prose is too long to read, and otherwise
/// `None`.
fn reading_if_too_long(prose: &Prose, path: &Path) -> Option<Reading> {
    let bytes: usize = lines_of(prose).iter().map(|line| line.len()).sum();
    if bytes <= MAX_PROSE_BYTES {
        return None;
    }
    let message = format!(
        "this text has over {} KB of prose, so its rules were not read; give only the problem's statement",
        MAX_PROSE_BYTES >> 10
    );
    Some(Reading {
        warnings: vec![Error::at(path, message)],
        ..Reading::default()
    })
}

/// Returns whether a rule treats the value `name` as a string, although its samples may look like
/// numbers.
pub fn treats_as_string(rule: &str, name: &str) -> bool {
    // The grammar has one word for "sequence" and "string", and one for "has" and "consists of".
    // The difference matters here, so the text is checked first.
    let has_any = |words: &[&str]| words.iter().any(|word| rule.contains(word));
    let is_about_list =
        has_any(&["sequence", "array", "permutation", "数列", "順列"]) && !has_any(&["string"]);
    let may_give_length = has_any(&["length", "character", "empty", "長さ", "各文字"]);
    let may_give_digits = has_any(&["consist", "string", "から"])
        && has_any(&["`", "digit", "数字", "0 and 1", "0 と 1"]);
    let may_be_huge = rule.contains('^');
    if !rule.contains(name) || is_about_list || !(may_give_length || may_give_digits || may_be_huge)
    {
        return false;
    }
    let mut names = Names::default();
    names.are_for_whole_program = true;
    names.add_plain(name, &Type::String, NameRole::Param);
    grammar::treats_as_string(&words::words_of(rule, &names, NumberStyle::default()), name)
}
