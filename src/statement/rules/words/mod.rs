//! Turns a sentence in English, Chinese or Japanese into the grammar's words, which are the same
//! for all three.
//!
//! "Each value of `rolls` is between 1 and 6" becomes
//! `Each Items Term(rolls) Is Range Term(1) And Term(6)`. The steps:
//!
//! 1. `numbers` writes out numbers that are not what they look like, such as `105` for 10^5.
//! 2. `tokens` splits the text, and `literals` marks which pieces are values and which are
//!    characters.
//! 3. From left to right, the longest formula (`formula`, `notation`) or phrase (`vocabulary`)
//!    becomes one word.
//! 4. `runs`, `idioms` and `brackets` bring the words into the patterns that the grammar reads.
//!
//! Text that has no meaning here becomes the word `Unknown`, which keeps the grammar from reading
//! the sentence.
//!
//! A *token* is one name, number, quoted text or sign of a sentence. A *guard* is the condition
//! under which a rule holds, such as `i < j` in `for i < j: a[i] < a[j]`.

mod brackets;
mod formula;
mod idioms;
mod literals;
mod notation;
mod numbers;
mod runs;
mod tokens;
mod vocabulary;

pub use notation::{find_closing_bracket, split_index, split_subscripts};
pub use numbers::{NumberStyle, may_have_lost_powers};
pub use vocabulary::{Word, has_any, terms, without};

use self::brackets::{have_common_index, take_bracketed_guards};
use self::formula::{FormulaParser, ListPart, is_continued, without_empty_brackets};
use self::idioms::{push_word, rewrite_idioms};
use self::tokens::{Token, TokenKind, relation_of};
use self::vocabulary::Word::*;
use self::vocabulary::{MAX_PHRASE_TOKENS, Vocabulary};
use super::names::{NameRole, Names};
use super::tree;
use crate::words::shorten;

/// Only this many tokens of a sentence are read, which keeps the time linear in the length of the
/// statement.
const MAX_TOKENS: usize = 300;
const MAX_CHARS: usize = 8 * MAX_TOKENS;

/// Returns the words of one sentence.
pub fn words_of(sentence: &str, names: &Names, style: NumberStyle) -> Vec<Word> {
    let sentence = style.with_plain_numbers(&without_remarks(&shorten(sentence, MAX_CHARS)));
    let mut tokens = literals::marked_tokens(without_full_stop(&sentence), names);
    if style.has_lost_powers {
        separate_two_from_names(&mut tokens);
    }
    let is_cut_short = tokens.len() > MAX_TOKENS;
    tokens.truncate(MAX_TOKENS);

    let finder = WordFinder {
        names,
        vocabulary: Vocabulary::for_sentence(&sentence),
    };
    let mut guards = Vec::new();
    for guard in take_bracketed_guards(&mut tokens, names) {
        let mut guard = without(&finder.words(&guard), &[For, If]);
        rewrite_idioms(&mut guard, names);
        guards.push(guard);
    }
    let mut words = finder.words(&tokens);
    rewrite_idioms(&mut words, names);
    if !guards.is_empty() {
        words.push(For);
        words.extend(guards.join(&ClauseEnd));
    }
    // A sentence must stay unread if its end is lost, or if its guards belong to different parts of
    // it.
    if is_cut_short || have_common_index(&guards, names) {
        words.push(Unknown);
    }
    words
}

/// Removes remarks in brackets that only say the same thing again.
fn without_remarks(sentence: &str) -> String {
    regex!(
        RESTATEMENT = concat!(
            r"(?i)[(（]\s*(i\.e\.|e\.g\.|that is|即|也就是|例如|含|\|\w+\| (is|denotes) the length of)[^()（）]*[)）]",
            r"|\(BST\)|（BST）|\(DAG\)"
        )
    );
    if sentence.contains(['(', '（']) {
        RESTATEMENT.replace_all(sentence, "").into_owned()
    } else {
        sentence.to_owned()
    }
}

/// Removes the final full stop. After a space it stays, because the `.` in "is # or ." is a
/// character.
fn without_full_stop(sentence: &str) -> &str {
    match sentence.strip_suffix(['.', '。']) {
        Some(rest) if !rest.ends_with(' ') => rest,
        _ => sentence,
    }
}

/// If copying has turned `10^5` into `105`, then `2n` may be twice `n` or 2^n. To avoid a guess,
/// this puts a space between `2` and `n`, so that the grammar cannot read the sentence.
fn separate_two_from_names(tokens: &mut [Token]) {
    for position in 1..tokens.len() {
        let is_lowercase = tokens[position]
            .text
            .starts_with(|first: char| first.is_ascii_lowercase());
        if tokens[position - 1].is("2") && is_lowercase {
            tokens[position].follows_space = true;
        }
    }
}

/// Decides, at each token, whether a formula or a phrase starts there.
struct WordFinder<'a> {
    names: &'a Names,
    vocabulary: &'static Vocabulary,
}

/// A phrase of the vocabulary that was found in a sentence.
#[derive(Clone, Copy)]
struct Phrase {
    word: &'static Word,
    token_count: usize,
}

impl WordFinder<'_> {
    fn words(&self, tokens: &[Token]) -> Vec<Word> {
        let mut rest = tokens;
        let mut words = Vec::new();
        while !rest.is_empty() {
            rest = self.push_next(rest, &mut words);
        }
        while matches!(words.last(), Some(Sign('.') | Comma)) {
            words.pop();
        }
        runs::fold_runs(&mut words);
        words
    }

    /// Adds the formula, phrase or sign that `rest` starts with, and returns the tokens after it.
    fn push_next<'l>(&'l self, rest: &'l [Token], words: &mut Vec<Word>) -> &'l [Token] {
        // The hyphen in "a length-N string" is not a minus sign.
        if rest[0].is("-") && !rest[0].follows_space && words.last() == Some(&Length) {
            return &rest[1..];
        }
        let phrase = self.longest_phrase(rest);
        if self.may_start_formula(rest, words, phrase) {
            let mut parser = FormulaParser::new(rest, self.names);
            if let Some(parts) = parser.list() {
                push_list(words, parts);
                return parser.rest();
            }
            if let Some(formula) = parser.expression() {
                words.push(Term(formula));
                return without_empty_brackets(parser.rest());
            }
        }
        if let Some(phrase) = phrase {
            push_word(words, phrase.word.clone());
            return &rest[phrase.token_count..];
        }
        push_word(words, word_for_sign(&rest[0]));
        &rest[1..]
    }

    fn longest_phrase(&self, rest: &[Token]) -> Option<Phrase> {
        // The vocabulary's key for a phrase is its tokens in lower case, with no spaces or hyphens.
        let mut key = String::new();
        let mut longest = None;
        for (position, token) in rest.iter().take(MAX_PHRASE_TOKENS).enumerate() {
            // Single letters with spaces between them are values, and spell no word.
            let is_letter =
                token.kind == TokenKind::Name && token.text.len() == 1 && token.text != "a";
            let is_value = token.is_code && !is_letter && self.names.knows(&token.text);
            let is_first = position == 0;
            if token.kind == TokenKind::Quoted
                || !is_first && (is_value || is_letter && token.follows_space)
            {
                break;
            }
            if is_first || !token.is("-") {
                key.extend(token.text.chars().map(|letter| letter.to_ascii_lowercase()));
                if let Some(word) = self.vocabulary.word_for(&key) {
                    longest = Some(Phrase {
                        word,
                        token_count: position + 1,
                    });
                }
            }
            if is_value {
                break;
            }
        }
        longest
    }

    fn may_start_formula(&self, rest: &[Token], earlier: &[Word], phrase: Option<Phrase>) -> bool {
        if phrase.is_some_and(|phrase| phrase.token_count > 1) {
            return false;
        }
        let follows_relation = matches!(earlier.last(), Some(Compares(_)));
        match (rest[0].kind, rest.get(1)) {
            (TokenKind::Name, _) => self.is_value(rest, earlier, phrase.map(|phrase| phrase.word)),
            // A bracket or a dash before prose starts a remark.
            (TokenKind::Sign, Some(next)) if !follows_relation && !rest[0].is("[") => {
                let is_unmarked_word = next.kind == TokenKind::Name && !next.is_code;
                !is_unmarked_word || FormulaParser::new(&rest[1..], self.names).is_at_name()
            }
            _ => true,
        }
    }

    /// Returns whether the first token is a value here. `as_prose` is what it would mean otherwise.
    ///
    /// A parameter may be called `words` or `a`, and text from a browser does not mark it as code.
    fn is_value(&self, rest: &[Token], earlier: &[Word], as_prose: Option<&Word>) -> bool {
        let first = &rest[0];
        let next = rest.get(1);
        let follows_relation = matches!(earlier.last(), Some(Compares(_)));
        let is_compared =
            follows_relation && as_prose.is_none() || next.and_then(relation_of).is_some();
        let is_path = rest.len() > 2
            && !rest[1].follows_space
            && rest[1].is_any(&["[", ".", "("])
            && (first.text.len() == 1 || is_continued(first, &rest[1..]));
        if is_compared || is_path || first.is_any(&["true", "false"]) {
            return true;
        }

        let Some(as_prose) = as_prose else {
            // "The number of nodes is sz" gives a size a name.
            let gives_size_a_name =
                earlier.contains(&Count) && earlier.last() == Some(&Is) && rest.len() <= 2;
            return gives_size_a_name
                || first.is_code
                || FormulaParser::new(rest, self.names).is_at_name();
        };
        let is_known = self.names.knows(&first.text)
            && !self
                .names
                .has_role(&tree::name(&first.text), &NameRole::Nodes);
        match as_prose {
            _ if first.is_code && is_known => true,
            // The word "a" is a value in "a and b", but not in "a string".
            Article if first.text.len() == 1 => {
                let next_word = self.longest_phrase(&rest[1..]).map(|phrase| phrase.word);
                let is_before_sign = next.is_none_or(|next| next.kind == TokenKind::Sign);
                let is_before_connecting_word =
                    matches!(next_word, Some(And | Or | Is | Consists | To));
                first.is("a") && (is_before_sign || is_before_connecting_word)
            }
            // In "s consists of letters", the last word is prose even if a parameter is called
            // `letters`.
            CharacterClass(_) | Characters | Words | Items
                if earlier.contains(&Consists) || earlier.contains(&Is) =>
            {
                false
            }
            _ => {
                is_known
                    && first
                        .text
                        .starts_with(|first: char| first.is_ascii_lowercase())
            }
        }
    }
}

/// Adds a list in brackets. One with dots loses its brackets, so that `runs.rs` treats
/// `(A_1, ..., A_N)` like `A_1, ..., A_N`.
fn push_list(words: &mut Vec<Word>, parts: Vec<ListPart>) {
    let mut items = Vec::new();
    let mut run = Vec::new();
    for part in parts {
        match part {
            ListPart::Item(item) => {
                run.extend([Term(item.clone()), Comma]);
                items.push(item);
            }
            ListPart::Dots => run.push(Dots),
        }
    }
    if run.contains(&Dots) {
        run.pop();
        words.extend(run);
    } else {
        words.push(List(items));
    }
}

fn word_for_sign(token: &Token) -> Word {
    if let Some(relation) = relation_of(token) {
        return Compares(relation);
    }
    match token.text.as_str() {
        "," | ";" => Comma,
        ":" => Colon,
        "∑" => Sum,
        "~" => To,
        "..." => Dots,
        "⇒" => AfterCondition,
        "(" | ")" if !token.is_code => Filler,
        text => match text.parse() {
            Ok(sign @ '!'..='~') => Sign(sign),
            _ => Unknown,
        },
    }
}
