//! The kinds of clause. Each gives lines of the constraints language, or nothing if the clause is not of its kind.

use itertools::Itertools;

use super::Reader;
use super::names::Role;
use super::properties::{ABSENCES, PROPERTIES};
use super::subject::Subject;
use super::vocabulary::{Word, Word::*};
use super::words::{terms, without};
use crate::model::Type;

type Lines = Option<Vec<String>>;

impl Reader<'_> {
    /// What is said of a subject that comes first.
    pub(super) fn predicate(&self, subject: &Subject, words: &[Word]) -> Lines {
        let said = without(words, &[Is, May, Article, Each]);
        let values =
            |rule: String| subject.each(|term| Some(format!("{} {rule}", self.values_of(term))));
        let is_textual = |term: &String| {
            matches!(
                self.names.type_of(&self.values_of(term)),
                Some(Type::String | Type::Character)
            )
        };
        if subject.terms.iter().any(is_textual) {
            let is_of_many = said.contains(&Consists);
            let is_one = !is_of_many
                && (words.contains(&Article) || !said.iter().any(|word| matches!(word, Class(_))));
            let alphabet = self.alphabet(subject, &said, is_one);
            if alphabet.is_some() && (is_of_many || words.contains(&Is) || words.contains(&In)) {
                return alphabet;
            }
        }
        let has_verb = said.len() < words.len();
        match &without(&said, &[Items])[..] {
            [] if has_verb && said == [Items] && !subject.terms.iter().any(is_textual) => {
                Some(Vec::new())
            }
            [Even] if has_verb => values("% 2 == 0".to_owned()),
            [Odd] if has_verb => values("% 2 != 0".to_owned()),
            [Positive] | [Consists, Positive] if !words.starts_with(&[Consists, Article]) => {
                values("> 0".to_owned())
            }
            [NonNegative] | [Consists, NonNegative] => values(">= 0".to_owned()),
            [Consists, parity @ (Even | Odd), Length] => {
                let lengths = subject.each(|term| Some(format!("{term}.length")))?;
                self.predicate(
                    &Subject {
                        terms: lengths,
                        nouns: Vec::new(),
                    },
                    &[Is, parity.clone()],
                )
            }
            [kind @ (Even | Odd | Positive | NonNegative), range @ ..] if has_verb => Some(
                [
                    self.predicate(subject, &[Is, kind.clone()])?,
                    self.choice(subject, range, true)?,
                ]
                .concat(),
            ),
            [Multiple, Term(factor)] | [Term(factor), Multiple] if has_verb => {
                values(format!("% {} == 0", grouped(factor)))
            }
            [Divides, Term(multiple)] | [Term(multiple), Divides] => {
                subject.each(|term| Some(format!("{} % {} == 0", grouped(multiple), grouped(term))))
            }
            [Not, Term(other)] if has_verb => values(format!("!= {other}")),
            [Not, Consists, Term(item)] => {
                subject.each(|term| Some(format!("{item} not in {term}")))
            }
            [Tree] | [Directed, Tree] if has_verb => self.property(subject, &Tree, words),
            rest if rest.contains(&Permutation) => self.permutation(subject, rest),
            rest => self
                .choice(subject, rest, has_verb)
                .or_else(|| self.membership(subject, &said)),
        }
    }

    /// A range, a set, or alternatives of those: "is `-1` or in the range `[1, 9]`".
    fn choice(&self, subject: &Subject, words: &[Word], has_verb: bool) -> Lines {
        let is_listed = has_verb || words.first() == Some(&Consists);
        let words = without(words, &[Consists, Colon, Collection, Strings, Characters]);
        let whole = span(&words).map(|span| vec![span]);
        let (mut listed, mut spans) = (Vec::new(), whole.clone().unwrap_or_default());
        for choice in words
            .split(|word| matches!(word, Or | Comma | And))
            .filter(|_| whole.is_none())
        {
            match (span(choice), &without(choice, &[In, OneOf])[..]) {
                (Some(span), _) => spans.push(span),
                (_, [Term(only)])
                    if is_listed && !choice.contains(&In) && !self.names.has_length(only) =>
                {
                    listed.push(only.clone())
                }
                (_, [List(items)]) => listed.extend(items.iter().cloned()),
                _ => return None,
            }
        }
        let line = |term: &str| {
            let values = self.values_of(term);
            let is_string = self.names.type_of(&values) == Some(&Type::String);
            if is_string
                && (values == term && !has_verb && !words.contains(&In) || !spans.is_empty())
            {
                return None;
            }
            let listed = match &listed[..] {
                [] => None,
                [only] => Some(format!("{values} == {only}")),
                several => Some(format!("{values} in [{}]", several.join(", "))),
            };
            let spans = spans
                .iter()
                .map(|(low, high)| format!("{low} <= {values} <= {high}"));
            Some(listed.into_iter().chain(spans).join(" or "))
        };
        subject.each(line)
    }

    /// "Exists in `nums`", "is the value of a node in the tree".
    fn membership(&self, subject: &Subject, words: &[Word]) -> Lines {
        let place = without(words, &[Not, Exists, OneOf, Relation("==")]);
        let container = self
            .subject(&place)
            .filter(|_| words.iter().any(|word| matches!(word, In | Exists | Items)))?;
        let list = container
            .terms
            .iter()
            .exactly_one()
            .ok()
            .filter(|list| self.names.has_length(list))?;
        let relation = if words.contains(&Not) { "not in" } else { "in" };
        subject.each(|term| {
            let is_of_characters =
                subject.has(&[Characters]) && self.names.has_length(&self.values_of(term));
            let values = self.values_of(term);
            let values = if is_of_characters {
                self.item_of(&values)
            } else {
                values
            };
            Some(format!("{values} {relation} {list}"))
        })
    }

    fn permutation(&self, subject: &Subject, words: &[Word]) -> Lines {
        let words = without(words, &[Permutation, Consists, Collection, Class("0-9")]);
        if let [Term(other)] = &words[..] {
            let is_unique = self.constraints.lines.contains(&format!("unique({other})"));
            let lines = |term| {
                [
                    format!("{term}.length == {other}.length"),
                    format!("{term}[i] in {other}"),
                    format!("unique({term})"),
                ]
            };
            return is_unique.then(|| subject.terms.iter().flat_map(lines).collect());
        }
        let (low, high) = span(&[&words[..], &[Range]].concat())?;
        subject.each(|term| Some(format!("permutation({term}, {low}, {high})")))
    }

    /// Clauses whose words may come in any order: "there are no repeated edges", "`nums` is a sorted array".
    pub(super) fn described(
        &self,
        words: &[Word],
        earlier: Option<&Subject>,
    ) -> Option<(Subject, Vec<String>)> {
        let (mut properties, rest): (Vec<_>, Vec<_>) = words
            .iter()
            .cloned()
            .partition(|word| PROPERTIES.contains(word) || ABSENCES.contains(word));
        let absences = properties
            .iter()
            .filter(|word| ABSENCES.contains(word))
            .count();
        // "No loops or repeated edges" has one "no" for both.
        let shares_negation = absences > 0 && rest.contains(&Repeated);
        properties.extend(shares_negation.then_some(Unique));
        let is_denied = rest.contains(&Not)
            || absences > 0 && properties.contains(&Unique) && rest.contains(&Or);
        let is_existence = words.first() == Some(&Exists) && words.contains(&Article);
        let is_place = words.contains(&In) && properties == [SearchTree];
        if properties.is_empty() || is_place || is_denied != (absences > 0) || is_existence {
            return None;
        }
        let mut rest = without(&rest, &[Not, Is, Consists, Exists, Directed]);
        if absences > 0 {
            rest = without(&rest, &[Or, Repeated]);
        }
        if properties
            .iter()
            .any(|word| matches!(word, Sorted | Ascending | Descending))
        {
            // 排列 is "arranged" too.
            rest.retain(|word| *word != Permutation);
        }
        if let Some(except) = rest.iter().position(|word| *word == Except) {
            let is_zero_itself =
                terms(&rest[except..]).all(|term| term.trim_matches(['"', '\'']) == "0");
            rest.truncate(if is_zero_itself && properties == [LeadingZeros] {
                except
            } else {
                return None;
            });
        }
        if properties.contains(&Loops) {
            rest.push(Graph);
        }
        let is_unnamed = rest
            .iter()
            .all(|word| matches!(word, In | And | Comma | Each | Article | Items | Collection));
        let subject = match earlier.filter(|_| is_unnamed) {
            Some(earlier) => Subject {
                nouns: [&earlier.nouns[..], &rest].concat(),
                ..earlier.clone()
            },
            None if properties == [SearchTree] && is_unnamed => self.subject(&[Tree])?,
            None => self.subject(&rest)?,
        };
        let lines: Option<Vec<_>> = properties
            .iter()
            .map(|property| self.property(&subject, property, words))
            .collect();
        Some((subject, lines?.concat()))
    }

    /// "At most 100 calls will be made to `add` and `remove`".
    pub(super) fn call_limit(&self, words: &[Word]) -> Lines {
        let class = self
            .constraints
            .class()
            .filter(|_| words.contains(&Calls))?;
        let is_plain = |word: &Word| {
            matches!(
                word,
                Calls
                    | Is
                    | Exists
                    | Consists
                    | To
                    | For
                    | In
                    | And
                    | Or
                    | Comma
                    | Count
                    | Each
                    | Separately
                    | Sum
                    | Article
            )
        };
        let (mut methods, mut bound) = (Vec::new(), Vec::new());
        for word in words.iter().filter(|word| !is_plain(word)) {
            match word {
                Term(method) if self.names.plays(method, &Role::Method) => methods.push(&**method),
                Term(constructor) if *constructor == class.constructor.name => {}
                _ => bound.push(word.clone()),
            }
        }
        let is_separate = words.contains(&Separately)
            || words.contains(&Each) && !words.contains(&Count) && !methods.is_empty();
        let counts = match (&methods[..], is_separate) {
            ([], false) => vec!["calls".to_owned()],
            ([], true) => class
                .methods
                .iter()
                .map(|method| format!("calls({})", method.name))
                .collect(),
            (_, false) => vec![format!("calls({})", methods.join(", "))],
            (_, true) => methods
                .iter()
                .map(|method| format!("calls({method})"))
                .collect(),
        };
        counts.iter().map(|count| bounded(count, &bound)).collect()
    }

    /// "The tree has at most 100 nodes".
    pub(super) fn node_count(&self, words: &[Word]) -> Lines {
        let words = words
            .strip_suffix(&[Nodes])
            .filter(|words| words.contains(&Consists))?;
        let (owner, bound) = words.split_at(
            words
                .iter()
                .position(|word| matches!(word, Consists | Relation(_)))?,
        );
        let subject = self.subject(&[owner, &[NodeCount]].concat())?;
        subject.each(|count| bounded(count, &without(bound, &[Consists, Article])))
    }

    /// "There is exactly one `2` in `grid`".
    pub(super) fn occurrences(&self, words: &[Word]) -> Lines {
        let at = words.iter().position(|word| matches!(word, Relation(_)))?;
        let after = without(
            &words[at + 1..],
            &[Exists, Consists, Article, Characters, Items],
        );
        if let (Relation(">="), [Words, place @ ..]) = (&words[at], &after[..]) {
            let subject = self.subject(&without(
                &[&words[..at], place].concat(),
                &[Exists, Consists],
            ))?;
            return subject.each(|term| Some(format!("{term} matches \"[^ ]\"")));
        }
        let (amount, item, after) = match &after[..] {
            [Term(amount), Term(item), after @ ..] => (&**amount, item, after),
            [Term(item), after @ ..]
                if words[at + 1..].contains(&Article)
                    || !matches!(words[at + 1], Term(_))
                    || words[at] == Relation("==") =>
            {
                ("1", item, after)
            }
            _ => return None,
        };
        let is_literal = item.starts_with(['\'', '"']) || item.parse::<i64>().is_ok();
        let place = without(&[&words[..at], after].concat(), &[Exists, Consists, Is]);
        let is_said =
            words.contains(&Exists) || words.contains(&Consists) || item.starts_with('\'');
        let is_amount = words[at + 1..]
            .iter()
            .any(|word| matches!(word, Characters | Items))
            && !item.starts_with('\'');
        let (Relation(relation), true) = (&words[at], is_literal && is_said && !is_amount) else {
            return None;
        };
        let subject = self.subject(&place)?;
        subject.each(|term| {
            let values = self.values_of(term);
            let is_string = self.names.type_of(&values) == Some(&Type::String);
            let values = if is_string {
                self.item_of(&values)
            } else {
                values
            };
            let count = format!("count({values} == {item}) {relation} {amount}");
            // A guard keeps the index out of the count.
            let is_each = term.contains("[i]") || subject.has(&[Each]);
            Some(if is_each {
                format!("for i >= 0: {count}")
            } else {
                count
            })
        })
    }
}

/// The ends of "in the range `[1, n]`", "between 1 and n" or "from 1 to n".
pub fn span(words: &[Word]) -> Option<(String, String)> {
    let is_range = words.contains(&Range);
    match &without(words, &[In, Range, Items, Is])[..] {
        [List(items)]
            if items.len() == 2 && (is_range || words.contains(&In))
                || items.iter().any(|item| item == "...") =>
        {
            Some((items.first()?.clone(), items.last()?.clone()))
        }
        [Term(low), To, Term(high)] => Some((low.clone(), high.clone())),
        [Term(low), And, Term(high)] if is_range => Some((low.clone(), high.clone())),
        _ => None,
    }
}

fn grouped(term: &str) -> String {
    if term.contains(' ') {
        format!("({term})")
    } else {
        term.to_owned()
    }
}

/// With no number, "at least" is of the article "one".
fn bounded(count: &str, bound: &[Word]) -> Option<String> {
    match bound {
        [Relation(relation), Term(limit)]
        | [Relation(relation @ "<="), Relation("<="), Term(limit)] => {
            Some(format!("{count} {relation} {limit}"))
        }
        [Relation(">=")] => Some(format!("{count} >= 1")),
        _ => span(bound).map(|(low, high)| format!("{low} <= {count} <= {high}")),
    }
}
