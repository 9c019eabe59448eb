//! Splits words into clauses at commas and "and", and tries each kind of clause on them.
//!
//! "And" also joins subjects and characters, so every split is tried, and the longest clause that
//! can be read wins.
//!
//! Names such as `Is` and `Term` are variants of `Word`, each of which stands for one phrase of the
//! sentence. A *term* is a name, a literal or a formula. A *subject* is what a clause is about,
//! such as "the values of `nums`".

use super::comparisons::comparison_rules;
use super::counts::{call_limit, node_limit, occurrences};
use super::graphs::between_nodes;
use super::predicates::{predicate_rules, starts_predicate};
use super::properties::{property_clause, property_rules};
use super::strings::{StringRules, described_string, huge_number};
use super::subject::Subject;
use crate::constraints::syntax::{Line, Syntax};
use crate::statement::rules::context::ReadingContext;
use crate::statement::rules::tree::lines_of;
use crate::statement::rules::words::Word::{self, *};
use crate::statement::rules::words::{has_any, without};

/// The lines of constraints that some words translate to. They still use the statement's own names
/// for the values.
#[derive(Default)]
pub struct Translation {
    pub lines: Vec<Line>,
    /// Whether the lines say all that the words do.
    pub is_complete: bool,
}

impl Translation {
    pub fn complete(lines: Vec<Line>) -> Self {
        Self {
            lines,
            is_complete: true,
        }
    }
}

impl From<StringRules> for Translation {
    fn from(string: StringRules) -> Self {
        Self {
            lines: lines_of(string.rules),
            is_complete: string.is_complete,
        }
    }
}

/// A kind of clause that needs no subject from an earlier clause. It returns `None` for a clause of
/// another kind.
type ClauseKind = fn(&ReadingContext, &[Word]) -> Option<Vec<Syntax>>;

/// These are tried in order, before the clauses that have a subject and a predicate.
const CLAUSE_KINDS: [ClauseKind; 5] = [
    no_restriction,
    call_limit,
    node_limit,
    comparison_rules,
    between_nodes,
];

struct Clause {
    translation: Translation,
    /// What the next clause is about, if that has no subject of its own.
    subject: Option<Subject>,
}

impl Clause {
    fn new(translation: Translation) -> Self {
        Self {
            translation,
            subject: None,
        }
    }

    fn about(subject: Subject, rules: Vec<Syntax>) -> Self {
        Self {
            translation: Translation::complete(lines_of(rules)),
            subject: Some(subject),
        }
    }
}

/// Reads clauses from the start of the words, until they end or one is not understood.
pub fn read_clauses(context: &ReadingContext, mut words: &[Word]) -> Translation {
    let mut translation = Translation::complete(Vec::new());
    let mut subject = None;
    let mut lines_before_last_clause = 0;
    while !words.is_empty() {
        let Some((length, clause)) = longest_clause(context, words, subject.as_ref()) else {
            // If the remaining words start without a verb, they may continue a list in the last
            // clause, as in "consists of letters, and some symbols". The rule from that clause
            // would then be too strict, so it is dropped.
            let is_verb = |word: &Word| matches!(word, Is | Not | Consists | Exists | Compares(_));
            if !words.iter().take(3).any(is_verb) {
                translation.lines.truncate(lines_before_last_clause);
            }
            translation.is_complete = false;
            break;
        };
        lines_before_last_clause = translation.lines.len();
        translation.lines.extend(clause.translation.lines);
        translation.is_complete &= clause.translation.is_complete;
        subject = clause.subject.or(subject);
        // The extra 1 skips the comma or the "and" after the clause.
        words = words.get(length + 1..).unwrap_or_default();
    }
    translation
}

/// Returns the longest clause at the start of the words, with the number of words that it has.
fn longest_clause(
    context: &ReadingContext,
    words: &[Word],
    earlier: Option<&Subject>,
) -> Option<(usize, Clause)> {
    for length in (0..=words.len()).rev() {
        if matches!(words.get(length), None | Some(And | Comma | ClauseEnd))
            && let Some(clause) = read_clause(context, &words[..length], earlier)
        {
            return Some((length, clause));
        }
    }
    None
}

/// Reads all the words as one clause. A clause with no subject is about the `earlier` one.
fn read_clause(
    context: &ReadingContext,
    words: &[Word],
    earlier: Option<&Subject>,
) -> Option<Clause> {
    if let Some(number) = huge_number(context, words) {
        return Some(Clause::new(number.into()));
    }
    for kind in CLAUSE_KINDS {
        if let Some(rules) = kind(context, words) {
            return Some(Clause::new(Translation::complete(lines_of(rules))));
        }
    }
    if let Some(lines) = occurrences(context, words) {
        return Some(Clause::new(Translation::complete(lines)));
    }
    if let Some((subject, rules)) = property_clause(context, words, earlier) {
        return Some(Clause::about(subject, rules));
    }
    for verb in 0..words.len() {
        if let Some(clause) = subject_and_predicate(context, words, verb, earlier) {
            return Some(clause);
        }
    }
    if let Some(string) = described_string(context, words)
        && string.is_complete
    {
        return Some(Clause::new(string.into()));
    }
    consists_of_distinct(context, words)
}

/// Reads the words as a clause whose predicate starts at `verb`.
///
/// Each verb must be tried: in "the number of nodes in the tree is in the range", the predicate
/// does not start at the first "in".
fn subject_and_predicate(
    context: &ReadingContext,
    words: &[Word],
    verb: usize,
    earlier: Option<&Subject>,
) -> Option<Clause> {
    if !starts_predicate(&words[verb]) {
        return None;
    }
    let subject = match &words[..verb] {
        [] => earlier?.clone(),
        [.., And | Comma] => return None,
        subject_words => Subject::parse(context, subject_words)?,
    };
    let rules = predicate_rules(context, &subject, &words[verb..])?;
    Some(Clause::about(subject, rules))
}

/// Reads "`s` consists of distinct letters", which is two rules.
fn consists_of_distinct(context: &ReadingContext, words: &[Word]) -> Option<Clause> {
    let verb = words.iter().position(|word| *word == Consists)?;
    if !words[verb..].contains(&Unique) {
        return None;
    }
    let mut subject = Subject::parse(context, &words[..verb])?;
    let mut rules = predicate_rules(context, &subject, &without(&words[verb..], &[Unique]))?;
    let has_class = words.iter().any(|word| matches!(word, CharacterClass(_)));
    subject
        .nouns
        .push(if has_class { Characters } else { Items });
    rules.extend(property_rules(context, &subject, &Unique, words)?);
    Some(Clause::about(subject, rules))
}

/// Reads a clause that is understood and needs no rule.
fn no_restriction(_: &ReadingContext, words: &[Word]) -> Option<Vec<Syntax>> {
    if is_permission(words) || says_all_are_integers(words) {
        Some(Vec::new())
    } else {
        None
    }
}

/// Recognises "the graph may contain self-loops".
fn is_permission(words: &[Word]) -> bool {
    const PERMITTED_FEATURES: &[Word] = &[Repeated, SelfLoops, Cycles, LeadingZeros, OuterSpaces];
    const NOUNS: &[Word] = &[
        Exists, And, In, Range, Given, Each, Article, Items, Tuples, Collection, Graph, Nodes,
        Edges,
    ];

    let Some(may) = words.iter().position(|word| *word == May) else {
        return false;
    };
    let is_noun = |word: &Word| matches!(word, Term(_)) || NOUNS.contains(word);
    let is_permitted = |word: &Word| {
        is_noun(word)
            || PERMITTED_FEATURES.contains(word)
            || matches!(word, Is | Consists | Or | Comma)
    };
    words[..may].iter().all(is_noun)
        && words[may + 1..].iter().all(is_permitted)
        && has_any(words, PERMITTED_FEATURES)
}

/// Recognises "all values in the input are integers", which the types say already. Both "values"
/// and "integers" are the word `Items`.
fn says_all_are_integers(words: &[Word]) -> bool {
    let Some(verb) = words.iter().position(|word| *word == Is) else {
        return false;
    };
    let (subject, predicate) = words.split_at(verb);
    let predicate = without(predicate, &[Is, Each, Article]);
    !subject.is_empty()
        && without(subject, &[Each, Given, Collection, Items, In]).is_empty()
        && matches!(predicate[..], [Items] | [Items, Items])
}
