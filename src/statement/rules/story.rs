//! The rules in a statement's story. Most of a story restricts nothing, so only guarantees are read whole; where
//! the input is introduced, the words that describe it are picked out.

use itertools::Itertools;

use super::Reader;
use super::names::{Role, root_of};
use super::predicates::span;
use super::properties::PROPERTIES;
use super::subject::Subject;
use super::vocabulary::{Word, Word::*};
use super::words::{terms, without};
use crate::model::Type;

impl Reader<'_> {
    /// "`nums` of length `n`" and "an `m x n` grid", as a size and the formula that it equals.
    pub(super) fn sizes_in(&self, words: &[Word]) -> Vec<(String, String)> {
        let mut sizes = Vec::new();
        for phrase in self.introductions(words) {
            for (at, word) in phrase.iter().enumerate() {
                let Term(formula) = word else { continue };
                if self.names.has_length(formula) || formula.starts_with(['\'', '"']) {
                    continue;
                }
                let before = without(&phrase[..at], &[Is, Each]);
                let is_table = |ty: &Type| ty.element().is_some_and(|row| row.part(0).is_some());
                let tables = self.nearest(phrase, at, is_table);
                let is_count = matches!(
                    phrase[at + 1..],
                    [Items | Strings | Unique | Positive | NonNegative, ..]
                ) && at > 0
                    && matches!(phrase[at - 1], Term(_) | Consists | Collection)
                    && formula.starts_with(char::is_alphabetic);
                match formula.split_once(" * ") {
                    Some((rows, columns))
                        if !tables.is_empty()
                            && (phrase.contains(&Grid)
                                || before.ends_with(&[Length])
                                || rows.len() == 1 && columns.len() == 1) =>
                    {
                        for table in tables {
                            sizes.push((format!("{table}.length"), rows.to_owned()));
                            sizes.push((format!("{table}[i].length"), columns.to_owned()));
                        }
                    }
                    _ if before.ends_with(&[Length])
                        || before.ends_with(&[SameLength])
                        || is_count =>
                    {
                        let lists = self.nearest(phrase, at, |ty| ty.part(0).is_some());
                        sizes.extend(
                            lists
                                .into_iter()
                                .map(|list| (format!("{list}.length"), formula.clone())),
                        );
                    }
                    _ => {}
                }
            }
        }
        sizes
    }

    /// Whether all that the sentence asks of an input is now stated.
    pub(super) fn read_story(&mut self, words: &[Word]) -> bool {
        if words.contains(&Guarantee) {
            let translation = self.translate(words);
            return self.add_all(&translation.lines) && translation.is_whole;
        }
        let mut is_whole = true;
        for (position, phrase) in self.introductions(words).into_iter().enumerate() {
            let is_about_input = terms(phrase).any(|term| self.names.knows(term));
            for at in (0..phrase.len()).filter(|_| position == 0 || is_about_input) {
                is_whole &= self.read_description(phrase, at);
            }
        }
        is_whole && self.read_aside(words)
    }

    /// The part of a sentence that introduces the input, in a phrase for each thing.
    fn introductions<'w>(&self, words: &'w [Word]) -> Vec<&'w [Word]> {
        let start = match offer_in(words) {
            Some(at) if !words[..at].iter().any(|word| matches!(word, Task | If)) => at,
            None if matches!(words.first(), Some(Exists | Consists)) => 0,
            _ => return Vec::new(),
        };
        let words = &words[start..];
        let has_name = |words: &[Word]| terms(words).any(|term| self.names.has_length(term));
        let is_end = |at: usize| match words[at] {
            Task | Where | Meaning | If | For | Colon | May => true,
            // 表示 after a name is "representing".
            Is => {
                at > 0
                    && words[at - 1] == Comma
                    && has_name(&words[..at])
                    && !words[at + 1..]
                        .iter()
                        .take(2)
                        .any(|word| PROPERTIES.contains(word) || *word == Permutation)
            }
            // A verb that we do not know starts the task.
            Unknown => at > 0 && words[at - 1] == Comma && has_name(&words[..at]),
            _ => false,
        };
        let words = &words[..(0..words.len())
            .find(|&at| is_end(at))
            .unwrap_or(words.len())];
        let starts_thing = |at: &usize| {
            let is_joint = matches!(words[*at], And | Comma);
            let is_new = match &words[at + 1..] {
                [Term(amount), ..] => ["2", "3"].contains(&&**amount),
                [next, ..] => {
                    matches!(next, Article | Given | Offer)
                        || words[*at] == And && matches!(next, Items | Collection | Positive)
                }
                [] => false,
            };
            is_joint && is_new
        };
        let cuts = (0..words.len()).filter(starts_thing);
        [0].into_iter()
            .chain(cuts)
            .chain([words.len()])
            .tuple_windows()
            .map(|(from, to)| &words[from..to])
            .collect()
    }

    /// The parameters of a fitting type that are named, as one list, nearest to a word.
    fn nearest(&self, phrase: &[Word], at: usize, fits: impl Fn(&Type) -> bool) -> Vec<String> {
        let is_fitting = |word: &Word| matches!(word, Term(term) if root_of(term) == term && self.names.type_of(term).is_some_and(&fits));
        let Some(nearest) = phrase
            .iter()
            .positions(is_fitting)
            .min_by_key(|position| position.abs_diff(at))
        else {
            let params = self.names.params().filter(|param| fits(&param.ty));
            let is_unnamed = !terms(phrase).any(|term| self.names.has_length(term));
            let is_spoken_of = phrase
                .iter()
                .any(|word| matches!(word, Grid | Collection | Chain | SearchTree));
            return Vec::from_iter(
                params
                    .exactly_one()
                    .ok()
                    .filter(|_| is_unnamed && is_spoken_of)
                    .map(|param| param.written.clone()),
            );
        };
        let is_in_list = |word: &&Word| is_fitting(word) || matches!(word, And | Comma);
        let first = nearest
            - phrase[..nearest]
                .iter()
                .rev()
                .take_while(is_in_list)
                .count();
        let last = nearest + phrase[nearest..].iter().take_while(is_in_list).count();
        terms(&phrase[first..last]).map(String::from).collect()
    }

    /// Whether the word at `at` asks nothing of the input, or nothing that is not now stated.
    fn read_description(&mut self, phrase: &[Word], at: usize) -> bool {
        let word = &phrase[at];
        let is_list = |ty: &Type| ty.part(0).is_some();
        let has_order = phrase
            .iter()
            .any(|word| matches!(word, Sorted | Ascending | Descending));
        let is_denied =
            at > 0 && matches!(phrase[at - 1], Not | Unknown) && phrase[..at].contains(&Not);
        let names = match word {
            _ if is_denied => return true,
            Restriction => return phrase.first() == Some(&Exists) && !phrase.contains(&Graph),
            Binary
                if !terms(phrase).any(|term| self.names.has_length(term))
                    && !phrase.contains(&Grid) =>
            {
                return true;
            }
            Tree | Acyclic | Connected if self.names.knows("Node") => return true,
            Connected if !phrase.contains(&Graph) => return true,
            Tree | Acyclic | Connected if self.states(&["tree("]) => return true,
            Tree | Acyclic | Connected => {
                let parents = self
                    .names
                    .params()
                    .find(|param| param.written.starts_with("par") && is_list(&param.ty));
                match self
                    .edge_list()
                    .or(parents.map(|param| param.written.clone()))
                {
                    Some(list) => vec![list],
                    None => {
                        return self
                            .names
                            .params()
                            .all(|param| param.ty.element().is_none());
                    }
                }
            }
            SearchTree => self.nearest(phrase, at, |ty| {
                ty.node().is_some_and(|node| node.is_binary())
            }),
            Unique
                if self.states(&["unique(", "permutation(", "bst("])
                    && self
                        .names
                        .params()
                        .filter(|param| is_list(&param.ty))
                        .count()
                        < 2 =>
            {
                return true;
            }
            Unique => Some(self.nearest(phrase, at, is_list))
                .filter(|lists| !lists.is_empty())
                .unwrap_or_else(|| self.nearest(phrase, at, |_| true)),
            Permutation if has_order || self.states(&["permutation("]) => return true,
            Sorted | Ascending | Descending | Strictly | SameLength | Binary | Square
            | Permutation => self.nearest(phrase, at, is_list),
            _ => return true,
        };
        if names.is_empty()
            || *word == Unique && names.len() == 1 && !self.names.has_length(&names[0])
        {
            // It describes something other than a parameter.
            return !matches!(
                word,
                Sorted | Ascending | Descending | SearchTree | Permutation
            ) || self.states(&["sorted(", "bst("]);
        }
        let mut nouns = Vec::from_iter(
            phrase[at..]
                .iter()
                .find(|word| matches!(word, Items | Characters | Class(_) | Rows))
                .cloned(),
        );
        nouns.retain(|_| self.names.has_length(&names[0]));
        nouns
            .iter_mut()
            .filter(|noun| matches!(noun, Class(_)))
            .for_each(|noun| *noun = Characters);
        nouns.extend(phrase.contains(&Row).then_some(Row));
        let subject = Subject {
            terms: names,
            nouns,
        };
        let lines = match word {
            Binary
                if subject
                    .terms
                    .iter()
                    .all(|term| self.has_values_stated(term)) =>
            {
                return true;
            }
            SameLength
                if subject.terms.len() == 1
                    && !self.names.has_length(&self.item_of(&subject.terms[0])) =>
            {
                return true;
            }
            Permutation => (at + 2..=phrase.len())
                .rev()
                .find_map(|end| {
                    span(&[&without(&phrase[at + 1..end], &[Each])[..], &[Range]].concat())
                })
                .and_then(|(low, high)| {
                    subject.each(|term| Some(format!("permutation({term}, {low}, {high})")))
                }),
            _ => self.property(&subject, word, phrase),
        };
        lines.is_some_and(|lines| self.add_all(&lines))
    }

    /// A sentence that says outright that a parameter is sorted or unique: "the values of `nums` are distinct".
    fn read_aside(&mut self, words: &[Word]) -> bool {
        let is_telling = |word: &Word| {
            matches!(
                word,
                Unique | Sorted | Ascending | Descending | Loops | SingleEdges | Permutation
            )
        };
        let aside = match words.iter().position(|word| matches!(word, Where)) {
            Some(at) if offer_in(&words[..at]).is_some() && !words[..at].contains(&Task) => {
                &words[at + 1..]
            }
            None if !words.iter().any(|word| matches!(word, Offer | Task | If)) => words,
            _ => return true,
        };
        let aside = &aside[..aside
            .iter()
            .position(|word| *word == Task)
            .unwrap_or(aside.len())];
        if !aside.iter().any(is_telling) {
            return true;
        }
        let translation = self.translate(aside);
        // One that an example breaks was a definition, and no rule.
        if translation.is_whole && self.add_all(&translation.lines) {
            return true;
        }
        let is_introduction = aside.len() < words.len() && offer_in(words).is_some();
        let is_of_param =
            matches!(aside.first(), Some(Term(term)) if self.names.plays(term, &Role::Param));
        let is_said_of_param = is_of_param
            && aside
                .windows(2)
                .any(|pair| pair == [Is, Permutation] || pair == [Is, Sorted]);
        !(is_introduction || is_said_of_param)
            || self.states(&[
                "unique(",
                "permutation(",
                "sorted(",
                "descending(",
                " != ",
                "tree(",
                "simple(",
            ])
    }

    pub(super) fn states(&self, pieces: &[&str]) -> bool {
        self.constraints
            .lines
            .iter()
            .any(|line| pieces.iter().any(|piece| line.contains(piece)))
    }

    fn has_values_stated(&self, term: &str) -> bool {
        let values = self.values_of(term);
        self.states(&[
            &format!("{values} in [0, 1]"),
            &format!("0 <= {values} <= 1"),
            &format!("{values} matches"),
        ])
    }
}

/// Where "you are given" is. In "the given list", it introduces nothing.
fn offer_in(words: &[Word]) -> Option<usize> {
    (0..words.len())
        .find(|&at| words[at] == Offer || words[at] == Given && (at == 0 || words[at - 1] == Comma))
}
