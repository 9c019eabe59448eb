//! Turns a sentence in either language into the grammar's words.

use super::formula::{Formula, RELATIONS};
use super::lexemes::{Kind, Lexeme, lexemes};
use super::names::{Names, Role};
use super::numbers::Spelling;
use super::vocabulary::{LONGEST_PHRASE, Word, Word::*, word_for};
use crate::words::shorten;

/// A longer sentence is read this far, which keeps the time linear.
const MAX_LEXEMES: usize = 300;

pub fn words(sentence: &str, names: &Names, spelling: Spelling) -> Vec<Word> {
    regex!(
        RESTATEMENT = r"(?i)[(（]\s*(i\.e\.|e\.g\.|that is|即|也就是|例如|含)[^()（）]*[)）]|\(BST\)|（BST）|\(DAG\)"
    );
    let sentence = shorten(sentence, 8 * MAX_LEXEMES);
    let sentence = spelling.plain(&RESTATEMENT.replace_all(&sentence, ""));
    let lexemes = lexemes(&sentence, spelling.has_lost_powers);
    let mut rest = &lexemes[..lexemes.len().min(MAX_LEXEMES)];
    let mut found = Vec::new();
    while !rest.is_empty() {
        let (word, length) = next_word(rest, &found, names);
        push(&mut found, word);
        rest = &rest[length..];
    }
    // The first 要么 is "either", and the rest are "or".
    if let Some(first) = found.iter().position(|word| *word == Either) {
        found.remove(first);
        found = found.into_iter().fold(Vec::new(), |mut words, word| {
            push(&mut words, if word == Either { Or } else { word });
            words
        });
    }
    found.extend((lexemes.len() > MAX_LEXEMES).then_some(Unknown));
    while found
        .pop_if(|last| matches!(last, Sign('.') | Comma))
        .is_some()
    {}
    found
}

fn next_word(rest: &[Lexeme], earlier: &[Word], names: &Names) -> (Word, usize) {
    let first = &rest[0];
    let mut formula = Formula::new(rest, names);
    let phrase = longest_phrase(rest, names);
    let is_prose = match (first.kind, phrase) {
        (_, Some((_, 2..))) => true,
        (Kind::Name, _) => !is_name(&formula, earlier, phrase.map(|(word, _)| word), names),
        // A bracket that opens a remark, and not a formula.
        (Kind::Other, _) if !matches!(earlier.last(), Some(Relation(_))) => {
            rest.get(1).is_some_and(|next| {
                next.kind == Kind::Name
                    && !next.is_code
                    && first.text != "["
                    && !Formula::new(&rest[1..], names).starts_with_name()
            })
        }
        _ => false,
    };
    if !is_prose
        && let Some(word) = formula
            .list()
            .map(List)
            .or_else(|| formula.expression().map(Term))
    {
        // A method may be named with its brackets.
        let has_brackets =
            matches!(formula.rest, [open, close, ..] if open.text == "(" && close.text == ")");
        return (
            word,
            rest.len() - formula.rest.len() + if has_brackets { 2 } else { 0 },
        );
    }
    if let Some((word, length)) = phrase {
        return (word.clone(), length);
    }
    let word = match &*first.text {
        "," | ";" => Comma,
        ":" => Colon,
        "Σ" | "∑" => Sum,
        "~" | "..." => To,
        "(" | ")" if !first.is_code => Filler,
        text => match (
            RELATIONS.into_iter().find(|relation| *relation == text),
            text.parse(),
        ) {
            (Some(relation), _) => Relation(relation),
            (_, Ok(sign @ '!'..='~')) => Sign(sign),
            _ => Unknown,
        },
    };
    (word, 1)
}

/// With how many lexemes it takes.
fn longest_phrase(rest: &[Lexeme], names: &Names) -> Option<(&'static Word, usize)> {
    let mut key = String::new();
    let mut longest = None;
    for (length, lexeme) in (1..).zip(rest.iter().take(LONGEST_PHRASE)) {
        // Letters that are apart are names, and spell no word.
        let is_letter = lexeme.kind == Kind::Name && lexeme.text.len() == 1 && lexeme.text != "a";
        let is_name = lexeme.is_code && !is_letter && names.knows(&lexeme.text);
        if length > 1 && (is_name || is_letter && lexeme.follows_space) {
            break;
        }
        if lexeme.text != "-" || length == 1 {
            key += &lexeme.text.to_lowercase();
            longest = word_for(&key).map(|word| (word, length)).or(longest);
        }
        if is_name {
            break;
        }
    }
    longest
}

/// A parameter may be called `words` or `a`, and text from a browser does not mark it as code.
fn is_name(formula: &Formula, earlier: &[Word], as_prose: Option<&Word>, names: &Names) -> bool {
    let (first, next) = (&formula.rest[0], formula.rest.get(1));
    let is_compared = matches!(earlier.last(), Some(Relation(_))) && as_prose.is_none()
        || next.is_some_and(|next| RELATIONS.contains(&&*next.text));
    let is_known = names.knows(&first.text) && !names.plays(&first.text, &Role::Nodes);
    let is_path = next
        .is_some_and(|next| !next.follows_space && ["[", ".", "("].contains(&&*next.text))
        && formula.rest.len() > 2
        && Formula::new(formula.rest, &Names::default()).starts_with_name();
    match as_prose {
        _ if is_compared || is_path || ["true", "false"].contains(&&*first.text) => true,
        None if earlier.contains(&Count)
            && earlier.last() == Some(&Is)
            && formula.rest.len() <= 2 =>
        {
            true
        }
        None => first.is_code || formula.starts_with_name(),
        Some(_) if first.is_code && is_known => true,
        Some(Article) if first.text.len() == 1 => {
            let follower = longest_phrase(&formula.rest[1..], names).map(|(word, _)| word);
            let is_before_sign = next.is_none_or(|next| next.kind == Kind::Other);
            first.text == "a"
                && (is_before_sign || matches!(follower, Some(And | Or | Is | Consists | To)))
        }
        Some(Class(_) | Characters | Words | Items)
            if earlier.contains(&Consists) || earlier.contains(&Is) =>
        {
            false
        }
        Some(_) => is_known && first.text.starts_with(|c: char| c.is_ascii_lowercase()),
    }
}

/// Words that mean one thing together become one.
fn push(words: &mut Vec<Word>, word: Word) {
    let kept = words
        .iter()
        .rposition(|word| !matches!(word, Is | Consists | Exists | Each | Article));
    let negation = kept.filter(|&at| words[at] == Not);
    let (from, word) = match (word, negation, words.last()) {
        (Filler, ..) | (Comma, _, Some(Comma | And | Or)) => return,
        (word @ (And | Or), _, Some(Comma)) => (words.len() - 1, word),
        (Amount(amount), ..) => (words.len(), Term(amount.to_owned())),
        (Different, _, Some(Is | Consists | Each)) => (words.len(), Unique),
        (Repeated, Some(at), _) => (at, Unique),
        (Cycles, Some(at), _) => (at, Acyclic),
        (Relation(">"), Some(at), _) => (at, Relation("<=")),
        (Relation("<"), Some(at), _) => (at, Relation(">=")),
        (Relation("=="), Some(at), _) => (at, Relation("!=")),
        // "Is not 0, is then 1" is how Chinese says "either".
        (Otherwise, ..) => {
            words.retain(|word| *word != Not);
            words.pop_if(|last| *last == Comma);
            (words.len(), Or)
        }
        (word, ..) => (words.len(), word),
    };
    words.truncate(from);
    words.push(word);
}

/// The words but for these.
pub fn without(words: &[Word], unwanted: &[Word]) -> Vec<Word> {
    words
        .iter()
        .filter(|word| !unwanted.contains(word))
        .cloned()
        .collect()
}

pub fn terms(words: &[Word]) -> impl Iterator<Item = &str> {
    words.iter().filter_map(|word| {
        if let Term(term) = word {
            Some(&**term)
        } else {
            None
        }
    })
}
