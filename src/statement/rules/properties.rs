//! What one word says of a whole list, string, tree or graph: unique, sorted, connected.

use itertools::Itertools;

use super::Reader;
use super::graphs::is_named_for_edges;
use super::names::{Role, root_of};
use super::subject::Subject;
use super::vocabulary::{Word, Word::*};
use crate::model::Type;

#[rustfmt::skip]
pub const PROPERTIES: [Word; 13] = [
    Unique, Sorted, Ascending, Descending, Strictly, SameLength, Binary, NonEmpty, Square,
    SearchTree, Connected, Acyclic, SingleSpaces,
];
/// These are said with a "no".
pub const ABSENCES: [Word; 3] = [Loops, LeadingZeros, OuterSpaces];

impl Reader<'_> {
    /// `others` are the words beside it, which may give an order its direction.
    pub(super) fn property(
        &self,
        subject: &Subject,
        property: &Word,
        others: &[Word],
    ) -> Option<Vec<String>> {
        let matching = |pattern: &str| {
            subject.each(|term| Some(format!("{} matches \"{pattern}\"", self.values_of(term))))
        };
        match property {
            Unique => self.unique(subject),
            Strictly if others.contains(&Ascending) || others.contains(&Descending) => {
                subject.each(|term| Some(format!("unique({})", self.sequence(subject, term)?)))
            }
            Sorted if others.contains(&Ascending) || others.contains(&Descending) => {
                Some(Vec::new())
            }
            Sorted | Ascending => {
                subject.each(|term| Some(format!("sorted({})", self.sequence(subject, term)?)))
            }
            Descending => {
                subject.each(|term| Some(format!("descending({})", self.sequence(subject, term)?)))
            }
            SameLength => match &subject.terms[..] {
                [only] => {
                    let list = root_of(only);
                    Some(vec![format!("{list}[i].length == {list}[0].length")])
                }
                several => Some(vec![
                    several
                        .iter()
                        .map(|term| format!("{term}.length"))
                        .join(" == "),
                ]),
            },
            Binary => subject.each(|term| {
                let values = self.values_of(term);
                Some(match self.names.type_of(&values)? {
                    Type::String => format!("{values} matches \"^[01]*$\""),
                    Type::Character => format!("{values} in ['0', '1']"),
                    _ => format!("{values} in [0, 1]"),
                })
            }),
            NonEmpty => subject.each(|term| {
                (!subject.has(&[Each, Strings, Words])).then(|| format!("{term}.length >= 1"))
            }),
            Square => subject.each(|term| Some(format!("{term}[i].length == {term}.length"))),
            SearchTree => subject.each(|term| Some(format!("bst({term})"))),
            LeadingZeros => subject.each(|term| match self.names.type_of(term)? {
                Type::List(digit) if **digit == Type::Integer => {
                    Some(format!("{term}.length == 1 or {term}[0] != 0"))
                }
                _ => Some(format!("{} matches \"^(0|[^0].*)$\"", self.values_of(term))),
            }),
            OuterSpaces => matching("^([^ ](.*[^ ])?)?$"),
            SingleSpaces => matching("^ ?([^ ]+( [^ ]+)* ?)?$"),
            _ => subject.each(|term| self.graph(term, property)),
        }
    }

    /// What is in order. An order across several methods' calls cannot be stated.
    fn sequence(&self, subject: &Subject, term: &str) -> Option<String> {
        let is_row = subject.has(&[Row]) && !term.contains('[');
        let is_item = term.ends_with("[i]") && !self.names.has_length(term);
        let term = match self.names.type_of(term)? {
            Type::List(item) if is_row || matches!(**item, Type::Node(_)) => self.item_of(term),
            _ if is_item => term.strip_suffix("[i]")?.to_owned(),
            _ => term.to_owned(),
        };
        (!self.is_argument_of_several(&term)).then_some(term)
    }

    fn is_argument_of_several(&self, term: &str) -> bool {
        let meanings = self.names.meanings(term);
        let is_argument = meanings
            .iter()
            .any(|name| matches!(name.role, Role::Argument { .. }));
        is_argument && meanings.len() > 1 && !self.names.has_length(term)
    }

    fn unique(&self, subject: &Subject) -> Option<Vec<String>> {
        let is_list = |term: &String| {
            matches!(self.names.type_of(term), Some(Type::List(_)) | None) || term.ends_with(".val")
        };
        let is_whole = |term: &String| {
            !self.names.has_length(term)
                || self.names.plays(term, &Role::NodeValue)
                || subject.nouns.is_empty()
        };
        if subject.terms.len() > 1
            && !subject.has(&[Each])
            && subject
                .terms
                .iter()
                .all(|term| is_whole(term) && !is_list(term))
        {
            return Some(
                subject
                    .terms
                    .iter()
                    .array_combinations()
                    .map(|[one, other]| format!("{one} != {other}"))
                    .collect(),
            );
        }
        subject.each(|term| {
            let is_indexed = term.ends_with(']');
            let group = match self.names.type_of(term) {
                _ if self.is_argument_of_several(term) => return None,
                Some(Type::List(_))
                    if (subject.has(&[Edges]) || is_named_for_edges(term))
                        && !is_indexed
                        && !subject.has(&[Rows, Items]) =>
                {
                    return self.graph(term, &SingleEdges);
                }
                Some(Type::String | Type::List(_)) if subject.has(&[Characters]) => {
                    match self.values_of(term) {
                        string if string.ends_with(']') => {
                            return Some(format!("{string}[j] != {string}[k]"));
                        }
                        string => string,
                    }
                }
                Some(Type::String) if !is_indexed && self.names.plays(term, &Role::Param) => {
                    return None;
                }
                Some(Type::String) if subject.has(&[Words]) && subject.has(&[In]) => return None,
                Some(Type::List(_))
                    if is_indexed && !subject.has(&[Items, Strings, Words])
                        || self.has_fields(term) =>
                {
                    term.strip_suffix("[i]").unwrap_or(term).to_owned()
                }
                Some(Type::List(row)) if row.element().is_some() && subject.has(&[Row]) => {
                    return None;
                }
                Some(Type::List(row)) if row.element().is_some() && subject.has(&[Items]) => {
                    self.values_of(term)
                }
                Some(Type::Node(_)) => term.to_owned(),
                _ => {
                    let list = term
                        .strip_suffix("[i]")
                        .filter(|_| !matches!(self.names.type_of(term), Some(Type::List(_))));
                    list.or(term.strip_suffix(".val"))
                        .unwrap_or(term)
                        .to_owned()
                }
            };
            Some(format!("unique({group})"))
        })
    }
}
