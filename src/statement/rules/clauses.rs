//! Splits a sentence into clauses, and reads comparisons and conditions.

use itertools::Itertools;

use super::Reader;
use super::formula::RELATIONS;
use super::names::root_of;
use super::subject::Subject;
use super::vocabulary::{Word, Word::*};
use super::words::{terms, without};

/// Every way of splitting a sentence is tried, so a longer one is left unread.
const MAX_WORDS: usize = 80;

#[derive(Default)]
pub struct Translation {
    pub lines: Vec<String>,
    /// Whether the lines say all that the sentence does.
    pub is_whole: bool,
}

impl Reader<'_> {
    pub(super) fn translate(&self, words: &[Word]) -> Translation {
        let words = without(words, &[Guarantee]);
        let is_edge = |word: &Word| matches!(word, Comma | Colon);
        let start = words
            .iter()
            .position(|word| !is_edge(word))
            .unwrap_or(words.len());
        let words = &words[start
            ..words
                .iter()
                .rposition(|word| !is_edge(word))
                .map_or(start, |last| last + 1)];
        if words.len() > MAX_WORDS {
            return Translation::default();
        }
        let plain = self.clauses(words);
        if plain.is_whole {
            return plain;
        }
        if let Some(lines) = self.conditional(words).or_else(|| self.alternatives(words)) {
            return Translation {
                lines,
                is_whole: true,
            };
        }
        // What is left could take back what came before it.
        let is_qualified = words
            .iter()
            .any(|word| matches!(word, If | For | When | Where | Except | Or | Colon));
        if is_qualified {
            Translation::default()
        } else {
            plain
        }
    }

    /// Each clause is the longest that can be read.
    fn clauses(&self, mut words: &[Word]) -> Translation {
        let (mut lines, mut subject) = (Vec::new(), None);
        let mut certain = 0;
        while !words.is_empty() {
            let joints = words.iter().positions(|word| matches!(word, And | Comma));
            let mut ends = joints.chain([words.len()]).rev();
            let Some((end, (about, more))) =
                ends.find_map(|end| Some((end, self.clause(&words[..end], subject.as_ref())?)))
            else {
                // Without a verb, what is left may go on with the last clause's list.
                let is_new_clause = words
                    .iter()
                    .take(3)
                    .any(|word| matches!(word, Is | Not | Consists | Exists | Relation(_)));
                lines.truncate(if is_new_clause { lines.len() } else { certain });
                return Translation {
                    lines,
                    is_whole: false,
                };
            };
            certain = lines.len();
            lines.extend(more);
            subject = about.or(subject);
            words = words.get(end + 1..).unwrap_or_default();
        }
        Translation {
            lines,
            is_whole: true,
        }
    }

    /// A clause with no subject is about the `earlier` one.
    fn clause(
        &self,
        words: &[Word],
        earlier: Option<&Subject>,
    ) -> Option<(Option<Subject>, Vec<String>)> {
        if is_permission(words) {
            return Some((None, Vec::new()));
        }
        if let Some(lines) = self
            .call_limit(words)
            .or_else(|| self.node_count(words))
            .or_else(|| self.comparison(words))
            .or_else(|| self.occurrences(words))
            .or_else(|| self.between_nodes(words))
        {
            return Some((None, lines));
        }
        let said = |at: usize| {
            let subject = if at == 0 {
                earlier?.clone()
            } else {
                self.subject(&words[..at])?
            };
            // In "the number of nodes in the range", the last "in" starts the predicate.
            let is_cut = at > 0 && matches!(words[at - 1], And | Comma);
            let lines = self.predicate(&subject, &words[at..]).filter(|_| !is_cut)?;
            Some((subject, lines))
        };
        let verbs = words.iter().positions(|word| {
            matches!(
                word,
                Is | Not | In | Exists | Consists | May | Range | Divides | Relation("==")
            )
        });
        let (subject, lines) = self
            .described(words, earlier)
            .or_else(|| verbs.into_iter().find_map(said))
            .or_else(|| self.unique_among(words))?;
        Some((Some(subject), lines))
    }

    /// "`s` consists of distinct letters" is two rules.
    fn unique_among(&self, words: &[Word]) -> Option<(Subject, Vec<String>)> {
        let verb = words
            .iter()
            .position(|word| *word == Consists)
            .filter(|&verb| words[verb..].contains(&Unique))?;
        let mut subject = self.subject(&words[..verb])?;
        let mut lines = self.predicate(&subject, &without(&words[verb..], &[Unique]))?;
        subject
            .nouns
            .push(if words.iter().any(|word| matches!(word, Class(_))) {
                Characters
            } else {
                Items
            });
        lines.extend(self.property(&subject, &Unique, words)?);
        Some((subject, lines))
    }

    /// A chain such as `1 <= a, b <= n`, whose signs and sides may be in words.
    fn comparison(&self, words: &[Word]) -> Option<Vec<String>> {
        let (mut sides, mut relations) = (Vec::new(), Vec::new());
        let mut rest = words;
        loop {
            let end = rest
                .iter()
                .position(|word| matches!(word, Relation(_)))
                .unwrap_or(rest.len());
            let side = &rest[..end];
            // "At most does not exceed" is good Chinese.
            if !(side.is_empty()
                && relations.last() == Some(&"<=")
                && rest.first() == Some(&Relation("<=")))
            {
                sides.push(self.side(side)?);
                relations.extend(
                    rest.get(end).and_then(|word| {
                        RELATIONS.into_iter().find(|sign| *word == Relation(sign))
                    }),
                );
            }
            let Some(after) = rest.get(end + 1..) else {
                break;
            };
            rest = after;
        }
        // In `a <= 5, 1 <= b`, the comma is between two clauses.
        let is_number = |term: &String| term.starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let is_two = |side: &Vec<String>| side.len() > 1 && side.iter().any(is_number);
        if relations.is_empty()
            || sides.iter().any(is_two)
            || sides.len() > 2 && sides.last()?.len() > 1
        {
            return None;
        }
        self.drop_definition(&mut sides, &mut relations);
        let chain = |sides: &[Vec<String>]| {
            sides
                .iter()
                .map(|side| side.join(", "))
                .interleave(relations.iter().map(|sign| (*sign).to_owned()))
                .join(" ")
        };
        if relations.is_empty() {
            return Some(Vec::new());
        }
        // Names that different methods have need a line each.
        let spelled = |sides: &[Vec<String>]| self.names.spell(&chain(sides)).len();
        let Some(at) = sides.iter().position(|side| side.len() > 1) else {
            return Some(vec![chain(&sides)]);
        };
        let apart = sides[at]
            .iter()
            .map(|term| [&sides[..at], &[vec![term.clone()]], &sides[at + 1..]].concat())
            .collect_vec();
        let can_share = apart
            .iter()
            .all(|single| spelled(single) == spelled(&sides));
        Some(if can_share {
            vec![chain(&sides)]
        } else {
            apart.iter().map(|single| chain(single)).collect()
        })
    }

    fn side(&self, words: &[Word]) -> Option<Vec<String>> {
        if let [List(items)] = words {
            return Some(vec![format!("[{}]", items.join(", "))]);
        }
        let words = words.strip_prefix(&[Is]).unwrap_or(words);
        let subject = self.subject(words.strip_suffix(&[Is]).unwrap_or(words))?;
        let is_of_values = subject.has(&[Items, Nodes]);
        // "Equals an element of `nums`" is no comparison with all of them.
        (!words.contains(&Article)).then(|| {
            subject.each(|term| {
                Some(if is_of_values {
                    self.values_of(term)
                } else {
                    term.to_owned()
                })
            })
        })?
    }

    /// After `let n = nums.length`, nothing is left of `n == nums.length`.
    fn drop_definition(&self, sides: &mut Vec<Vec<String>>, relations: &mut Vec<&str>) {
        let defines = |name: &[String], meaning: &[String]| match (name, meaning) {
            ([name], [meaning]) => self
                .names
                .spell(meaning)
                .iter()
                .all(|meaning| self.is_defined_as(name, meaning)),
            _ => false,
        };
        for at in (0..relations.len()).rev() {
            let meaning = [(at, at + 1), (at + 1, at)]
                .into_iter()
                .find(|&(name, meaning)| defines(&sides[name], &sides[meaning]));
            if let Some((_, meaning)) = meaning.filter(|_| relations[at] == "==") {
                sides.remove(meaning);
                relations.remove(at);
            }
        }
    }

    /// The words as one condition.
    fn condition(&self, words: &[Word]) -> Option<String> {
        let plain = self.clauses(words);
        let lines = if plain.is_whole {
            plain.lines
        } else {
            self.alternatives(words)?
        };
        let grouped = |line: &String| {
            if line.contains(" or ") && lines.len() > 1 {
                format!("({line})")
            } else {
                line.clone()
            }
        };
        (!lines.is_empty()).then(|| lines.iter().map(grouped).join(" and "))
    }

    /// "`x == -1` or `1 <= x <= 9`", and "`x == 0` or `1`".
    fn alternatives(&self, words: &[Word]) -> Option<Vec<String>> {
        let mut conditions = Vec::new();
        for choice in words
            .split(|word| *word == Or)
            .filter(|_| words.contains(&Or))
        {
            conditions.push(match (choice, words) {
                ([Term(value)], [Term(name), Relation("=="), ..]) => format!("{name} == {value}"),
                _ => self.condition(choice)?,
            });
        }
        (!conditions.is_empty()).then(|| vec![conditions.join(" or ")])
    }

    /// "If A, B", "for A: B", "B for all A", "B where A".
    fn conditional(&self, words: &[Word]) -> Option<Vec<String>> {
        let is_led = matches!(words.first()?, If | For);
        let mut splits = words
            .iter()
            .enumerate()
            .skip(1)
            .filter_map(|(at, word)| match word {
                Comma | Colon | When if is_led => Some((&words[1..at], &words[at + 1..])),
                Colon | When => Some((&words[..at], &words[at + 1..])),
                Consists if is_led => Some((&words[1..at], &words[at + 1..])),
                For | If | Where => Some((&words[at + 1..], &words[..at])),
                _ => None,
            });
        splits.find_map(|(guard, rule)| {
            let rule = rule
                .strip_suffix(&[Comma])
                .or(rule.strip_prefix(&[Comma]))
                .unwrap_or(rule);
            let rule = rule.strip_prefix(&[Consists]).unwrap_or(rule);
            let plain = self.clauses(rule);
            let lines = if plain.is_whole && !rule.is_empty() {
                plain.lines
            } else {
                self.alternatives(rule)?
            };
            let guard = without(guard, &[Each, When, Restriction]);
            let is_everywhere = guard.iter().all(|word| {
                matches!(
                    word,
                    Term(_)
                        | And
                        | Comma
                        | In
                        | Nodes
                        | Tree
                        | BinaryTree
                        | Chain
                        | Items
                        | Row
                        | Edges
                )
            }) && terms(&guard).all(|term| {
                self.names.has_length(term) || term.len() == 1 && !self.names.knows(term)
            });
            if is_everywhere && words.contains(&For) {
                return Some(lines);
            }
            // After "where", a rule about a name is a second rule, or a definition.
            let is_about_index = terms(&guard)
                .any(|term| root_of(term).len() == 1 && !self.names.knows(root_of(term)));
            let guard = self
                .condition(&guard)
                .filter(|_| is_about_index || !words.contains(&Where))?;
            Some(
                lines
                    .iter()
                    .map(|line| format!("for {guard}: {line}"))
                    .collect(),
            )
        })
    }
}

/// "The graph may contain self-loops" restricts nothing.
fn is_permission(words: &[Word]) -> bool {
    let Some(may) = words.iter().position(|word| *word == May) else {
        return false;
    };
    let is_freedom =
        |word: &Word| matches!(word, Repeated | Loops | Cycles | LeadingZeros | OuterSpaces);
    let is_noun = |word: &Word| {
        matches!(
            word,
            Term(_)
                | Exists
                | And
                | In
                | Range
                | Given
                | Each
                | Article
                | Items
                | Rows
                | Collection
                | Graph
                | Nodes
                | Edges
        )
    };
    let is_allowed = |word: &Word| {
        is_freedom(word) || is_noun(word) || matches!(word, Is | Consists | Or | Comma)
    };
    words[..may].iter().all(is_noun)
        && words[may + 1..].iter().all(is_allowed)
        && words.iter().any(is_freedom)
}
