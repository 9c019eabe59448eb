//! Translates a statement's rules, in English or Chinese, into the constraints language.
//!
//! A text becomes lines (`page`), a story and a list (`sections`), and each sentence a row of words that are the
//! same for both languages (`lexemes`, `formula`, `vocabulary`, `words`). The grammar over those words is in
//! `clauses`, `subject`, `predicates` and `properties`. A word that it has no place for leaves the sentence
//! unread, and so does a translation that a known input breaks.

mod alphabet;
mod answers;
mod clauses;
pub mod contest;
mod definitions;
mod formula;
mod graphs;
mod lexemes;
mod names;
mod numbers;
mod order;
mod predicates;
mod properties;
mod story;
mod subject;
#[cfg(test)]
mod tests;
mod tolerance;
mod vocabulary;
mod words;

use std::path::Path;

use itertools::Itertools;

pub use super::prose::sentences;
use super::prose::{Prose, RuleLine};
pub use answers::Answers;
pub use contest::{closer_of, speaks_of_string, subscripts_in};
use names::Names;
use numbers::Spelling;
pub use numbers::may_have_lost_powers;
pub use tolerance::smallest_error_in;
use vocabulary::Word;

use crate::constraints::Constraints;
use crate::error::Error;
use crate::model::{Type, Value};
use crate::problem::Interface;

/// Each line is tried on a copy of those before it, so their number is bounded. The rest are left unread.
const MAX_TRIES: usize = 300;

#[derive(Debug, Default, PartialEq)]
pub struct Reading {
    /// The keys of `problem.json` that say how a solution is run and judged, such as its limits.
    pub settings: Vec<(&'static str, serde_json::Value)>,
    pub constraints: Vec<String>,
    /// The statement's rules that the constraints do not state in full, as written.
    pub unread: Vec<String>,
    pub answers: Answers,
    /// What was guessed or left out, such as a number that may have lost its power.
    pub warnings: Vec<Error>,
}

/// The longest statements have about 10 KB of prose, and each further 100 KB takes a quarter of a second.
const MAX_PROSE_BYTES: usize = 256 << 10;

struct Reader<'a> {
    /// With the lines so far.
    constraints: Constraints,
    /// Inputs that are known to be valid.
    inputs: &'a [&'a [Value]],
    /// If they are the tests in a format's inputs: those of each input.
    tests: &'a [Vec<&'a [Value]>],
    names: Names,
    tries: usize,
    spelling: Spelling,
    mentions_graph: bool,
    is_directed: bool,
    forbids_loops: bool,
}

/// No line of the reading is broken by one of the `inputs`. `path` is what warnings call the text.
pub fn read(
    prose: &Prose,
    text: &str,
    path: &Path,
    interface: &Interface,
    inputs: &[&[Value]],
) -> Reading {
    let Prose {
        story: body,
        list,
        promised,
        arguments,
        remarks,
        ..
    } = prose;
    let prose_bytes: usize = body
        .iter()
        .chain(list.iter().map(|line| &line.text))
        .map(String::len)
        .sum();
    if prose_bytes > MAX_PROSE_BYTES {
        let message = format!(
            "this text has over {} KB of prose, so its rules were not read; give only the problem's statement",
            MAX_PROSE_BYTES >> 10
        );
        return Reading {
            warnings: vec![Error::at(path, message)],
            ..Reading::default()
        };
    }
    // The lines that the problem has are to be compared with the reading, so they are no part of it.
    let has_lines = !interface.constraints.lines.is_empty();
    let constraints = if has_lines {
        Constraints::new(&interface.signature)
    } else {
        (*interface.constraints).clone()
    };
    let mut reader = Reader::new(constraints, inputs);
    reader.spelling.has_lost_powers = prose.has_lost_powers;
    let all = || {
        body.iter()
            .map(String::as_str)
            .chain(list.iter().flat_map(|line| sentences(&line.text)))
    };
    reader.names.learn_aliases(arguments);
    reader.survey(all());
    reader.define_names(body, list);
    let mut unread = reader.read_list(list);
    unread.extend(reader.read_list(promised));
    for sentence in body {
        let words = reader.words(sentence);
        let sizes = reader
            .sizes_in(&words)
            .into_iter()
            .map(|(size, formula)| reader.equation(&size, &formula));
        let (sizes, before) = (sizes.flatten().collect_vec(), reader.constraints.clone());
        // If an example breaks one, the sentence gave the sizes of something else.
        if !reader.add_all(&sizes) {
            reader.constraints = before;
        }
        unread.extend((!reader.read_story(&words)).then_some(&**sentence));
    }
    reader.even_out_grids();
    let answer = interface
        .function()
        .map(|function| Answers::of_function(all(), remarks, function));
    let constraints = without_unused_names(reader.constraints.lines);
    let sentences = all().chain(promised.iter().map(|line| &*line.text));
    Reading {
        settings: Vec::from_iter(tolerance::of_function(all(), interface)),
        warnings: reader
            .spelling
            .warnings(sentences, &constraints, text, path),
        constraints,
        unread: unread
            .into_iter()
            .map(|line| line.replace('`', ""))
            .unique()
            .collect(),
        answers: answer.unwrap_or_else(|| Answers::of_class(all())),
    }
}

impl<'a> Reader<'a> {
    fn new(constraints: Constraints, inputs: &'a [&'a [Value]]) -> Self {
        let names = Names::new(&constraints.signature, inputs);
        let spelling = Spelling {
            has_lost_powers: false,
            has_doubles: names
                .all
                .iter()
                .any(|name| *name.ty.innermost() == Type::Double),
            has_k: names.knows("k") || names.knows("K"),
        };
        Self {
            names,
            constraints,
            inputs,
            tests: &[],
            tries: 0,
            spelling,
            mentions_graph: false,
            is_directed: false,
            forbids_loops: false,
        }
    }

    fn words(&self, sentence: &str) -> Vec<Word> {
        words::words(sentence, &self.names, self.spelling)
    }

    /// Notes what kind of graph the whole statement is about.
    fn survey<'s>(&mut self, sentences: impl Iterator<Item = &'s str>) {
        for sentence in sentences {
            let words = self.words(sentence);
            self.mentions_graph |= words
                .iter()
                .any(|word| matches!(word, Word::Graph | Word::Tree | Word::Nodes));
            self.is_directed |= words.contains(&Word::Directed) || sentence.contains("DAG");
            self.forbids_loops |= words.contains(&Word::Loops) && !words.contains(&Word::May);
        }
    }

    /// A name may be used before the line that explains it. The list's word counts before the story's.
    fn define_names(&mut self, body: &[String], list: &[RuleLine]) {
        let listed = list.iter().map(|line| self.words(&line.text)).collect_vec();
        let told = body
            .iter()
            .map(|sentence| self.words(sentence))
            .collect_vec();
        listed
            .iter()
            .for_each(|words| self.define_sizes(words, false));
        listed
            .iter()
            .for_each(|words| self.define_sizes(words, true));
        for (size, formula) in told
            .iter()
            .flat_map(|words| self.sizes_in(words))
            .collect_vec()
        {
            self.define_size(&formula, &size);
        }
        self.define_customary_size();
        for words in told.iter().chain(&listed) {
            for (row, fields) in self.rows(words) {
                self.define_row(row, fields);
            }
        }
    }

    /// Returns the lines that are left unread.
    fn read_list<'l>(&mut self, list: &'l [RuleLine]) -> Vec<&'l str> {
        let mut unread = Vec::new();
        // The depth of an unread line, such as "For the second type:", that the lines under it depend on.
        let mut condition = None;
        for line in list {
            condition = condition.filter(|&depth| line.depth > depth || line.depth == 0);
            let read = |sentence: &&str| !self.read_rule(sentence);
            if condition.is_some() || sentences(&line.text).into_iter().filter(read).count() > 0 {
                unread.push(&*line.text);
                condition = condition.or(line.text.ends_with([':', '：']).then_some(line.depth));
            }
        }
        unread
    }

    /// Whether all that a sentence of the list asks of an input is now stated.
    fn read_rule(&mut self, sentence: &str) -> bool {
        regex!(
            NO_RULE = concat!(
                r"(?i)[?？]$|^answers? within|(will be|are|is) (accepted|considered correct)|^(please )?do not use",
                r"|^you (may|must|can) (only|not) use|is the same as \d|same as (problem|question)|视[为作]正确|^请?不要使用|题相同"
            )
        );
        if NO_RULE.is_match(sentence) || self.goes_without_saying(sentence) {
            return true;
        }
        let words = self.words(sentence);
        if let ([(row, fields)], 3) = (&self.rows(&words)[..], words.len()) {
            return self.define_row(row, fields);
        }
        let translation = self.translate(&words);
        self.add_all(&translation.lines) && translation.is_whole
    }

    /// Nothing if the lines already say so.
    fn equation(&self, size: &str, formula: &str) -> Option<String> {
        let chains = self
            .constraints
            .lines
            .iter()
            .flat_map(|line| line.split(" <= "));
        let mut sides = chains.map(|chain| chain.split(" == ").collect_vec());
        let is_stated = sides.any(|sides| sides.contains(&size) && sides.contains(&formula));
        (!is_stated).then(|| format!("{size} == {formula}"))
    }

    /// Those that can be added are, even if others cannot.
    fn add_all(&mut self, lines: &[String]) -> bool {
        lines.iter().filter(|line| !self.add(line)).count() == 0
    }

    /// `line` is in the statement's own names.
    fn add(&mut self, line: &str) -> bool {
        let spelled = self.names.spell(line);
        !spelled.is_empty()
            && spelled
                .into_iter()
                .filter(|line| !self.add_spelled(line.clone()))
                .count()
                == 0
    }

    /// Whether the language takes the line and every known input meets it.
    fn add_spelled(&mut self, line: String) -> bool {
        let is_definition = line
            .split_once(" == ")
            .is_some_and(|(meaning, name)| self.is_defined_as(name, meaning));
        if is_definition || self.constraints.lines.contains(&line) {
            return true;
        }
        self.tries += 1;
        if self.tries > MAX_TRIES {
            return false;
        }
        self.extended(&line)
            .map(|extended| self.constraints = extended)
            .is_some()
    }

    /// The constraints with one more line, if it is sound.
    fn extended(&self, line: &str) -> Option<Constraints> {
        let (mut extended, earlier) = (self.constraints.clone(), self.constraints.rules.len());
        let is_sound = extended.add_line(line).is_ok()
            && self.inputs.iter().all(|input| {
                extended
                    .broken_rule(input, |rule| rule >= earlier)
                    .is_none()
            })
            && self
                .tests
                .iter()
                .all(|tests| extended.breach_across(tests).is_none());
        is_sound.then_some(extended)
    }
}

/// A story names sizes that no rule is about. One of every row stays, as it makes the rows equal.
fn without_unused_names(lines: Vec<String>) -> Vec<String> {
    let mentions = |line: &String, name: &str| {
        line.split(|c: char| !c.is_alphanumeric() && c != '_')
            .contains(&name)
    };
    let is_unused = |line: &String| {
        let name = line
            .strip_prefix("let ")
            .filter(|rest| !rest.contains('['))
            .and_then(|rest| rest.split(' ').next());
        name.is_some_and(|name| lines.iter().filter(|other| mentions(other, name)).count() == 1)
    };
    lines
        .iter()
        .filter(|line| !is_unused(line))
        .cloned()
        .collect()
}
