//! Parses the arithmetic in a sentence into syntax trees.
//!
//! Every notation gives the same tree: `A_i` and `A[i]` are one item, and `|S|`, `len(S)` and
//! `S.length` one length. A formula has no marked end, so the parser takes as much as makes sense
//! and leaves the rest. In "n - the number of rows", it stops after `n`.
//!
//! A *token* is one name, number, quoted text or sign of a sentence. A *path* is a name with any
//! subscripts and fields, such as `grid[i].length`. Its *root* is the name, here `grid`. A *format*
//! describes a whole program's input, with lines such as `N` and `A_1 ... A_N`.

use super::notation::{self, Abbreviation, Subscripted};
use super::runs::general_item;
use super::tokens::{Token, TokenKind, tokenize_as_formulas};
use crate::constraints::syntax::{Form, Syntax};
use crate::constraints::{Number, Operator};
use crate::statement::rules::names::{INDEX_LETTERS, Names};
use crate::statement::rules::tree::{self, arithmetic, call, field, integer, item, length, name};

/// This limits how deeply formulas nest, and so the time spent on brackets that never close. Real
/// formulas stay far below it.
const MAX_DEPTH: usize = 32;
const FUNCTIONS: [&str; 7] = ["min", "max", "abs", "sum", "len", "floor", "size"];

/// A part of a list in brackets.
pub enum ListPart {
    Item(Syntax),
    /// The `...` in `(1, 2, ..., N)`.
    Dots,
}

/// A cursor over the tokens of a sentence. When `list` or `expression` returns `None`,
/// the cursor has not moved.
#[derive(Clone, Copy)]
pub struct FormulaParser<'a> {
    rest: &'a [Token],
    names: &'a Names,
    depth: usize,
}

impl<'a> FormulaParser<'a> {
    pub fn new(tokens: &'a [Token], names: &'a Names) -> Self {
        Self {
            rest: tokens,
            names,
            depth: 0,
        }
    }

    /// Returns the tokens that are not parsed yet.
    pub fn rest(&self) -> &'a [Token] {
        self.rest
    }

    fn next_is(&self, text: &str) -> bool {
        self.rest.first().is_some_and(|next| next.is(text))
    }

    /// Moves past the next token if it is `text`, and returns whether it was.
    fn eat(&mut self, text: &str) -> bool {
        let is_next = self.next_is(text);
        if is_next {
            self.rest = &self.rest[1..];
        }
        is_next
    }

    fn expect(&mut self, text: &str) -> Option<()> {
        if self.eat(text) { Some(()) } else { None }
    }

    fn next(&mut self) -> Option<&'a Token> {
        self.rest.split_off_first()
    }

    /// Runs `parse`, and moves the cursor only if it succeeds.
    fn attempt<T>(&mut self, parse: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.depth == MAX_DEPTH {
            return None;
        }
        let mut inner = Self {
            depth: self.depth + 1,
            ..*self
        };
        let parsed = parse(&mut inner)?;
        self.rest = inner.rest;
        Some(parsed)
    }

    /// Returns whether the next word shows by itself that it is a value, and not prose.
    pub fn is_at_name(&self) -> bool {
        let Some((first, after)) = self.rest.split_first() else {
            return false;
        };
        is_continued(first, after)
            || first.text.len() == 1
            || first.text.contains('_')
            || notation::is_value(&first.text, self.names)
    }

    fn is_at_prose(&self) -> bool {
        let is_unmarked_word = |next: &Token| next.kind == TokenKind::Name && !next.is_code;
        self.rest.first().is_some_and(is_unmarked_word) && !self.is_at_name()
    }

    /// Parses `[a, b]`, `(a, b)` or `{a, b}`. Only square brackets make a list of one item.
    pub fn list(&mut self) -> Option<Vec<ListPart>> {
        self.attempt(|parser| {
            let brackets = [("[", "]"), ("(", ")"), ("{", "}")];
            let (opener, closer) = brackets
                .into_iter()
                .find(|(opener, _)| parser.next_is(opener))?;
            parser.expect(opener)?;
            let mut parts = vec![ListPart::Item(parser.expression()?)];
            while !parser.eat(closer) {
                let has_comma = parser.eat(",");
                if parser.eat("...") {
                    parts.push(ListPart::Dots);
                    parser.eat(",");
                } else if !has_comma {
                    return None;
                }
                parts.push(ListPart::Item(parser.expression()?));
            }
            if parts.len() > 1 || opener == "[" {
                Some(parts)
            } else {
                None
            }
        })
    }

    /// Parses the longest formula that starts at the cursor.
    pub fn expression(&mut self) -> Option<Syntax> {
        let mut sum = self.attempt(Self::product)?;
        while let Some(longer) = self.attempt(|parser| parser.extend_sum(&sum)) {
            sum = longer;
        }
        Some(sum)
    }

    fn extend_sum(&mut self, left: &Syntax) -> Option<Syntax> {
        let operator = if self.eat("+") {
            Operator::Add
        } else {
            self.expect("-")?;
            Operator::Subtract
        };
        if operator == Operator::Add && self.eat("...") {
            return self.sum_of_whole_list(left);
        }
        self.expect_operand()?;
        Some(arithmetic(left, operator, &self.product()?))
    }

    /// Parses the end of `A_1 + A_2 + ... + A_N`, of which `start` is the part before the dots.
    fn sum_of_whole_list(&mut self, start: &Syntax) -> Option<Syntax> {
        self.eat("+");
        let end = self.expression()?;
        let mut terms = added_terms(start);
        terms.extend(added_terms(&end));
        Some(call("sum", &[&general_item(&terms)?]))
    }

    /// Fails if an operator is followed by prose or by quoted text. The operator was then a dash or
    /// a character.
    fn expect_operand(&self) -> Option<()> {
        let is_quoted = self.rest.first()?.kind == TokenKind::Quoted;
        if is_quoted || self.is_at_prose() {
            None
        } else {
            Some(())
        }
    }

    fn product(&mut self) -> Option<Syntax> {
        let mut product = self.power()?;
        while let Some(longer) = self.attempt(|parser| parser.extend_product(&product)) {
            product = longer;
        }
        Some(product)
    }

    fn extend_product(&mut self, left: &Syntax) -> Option<Syntax> {
        let operator =
            if self.is_at_factor_of(left) || self.eat("*") || self.eat("x") || self.eat("X") {
                Operator::Multiply
            } else if self.eat("/") {
                Operator::Divide
            } else {
                self.expect("%")?;
                Operator::Remainder
            };
        self.expect_operand()?;
        Some(arithmetic(left, operator, &self.power()?))
    }

    /// Returns whether a factor follows with no sign, as in `2n` and `N(N-1)`.
    fn is_at_factor_of(&self, left: &Syntax) -> bool {
        let Some((next, after)) = self.rest.split_first() else {
            return false;
        };
        let is_number = match self.names.type_of(left) {
            Some(ty) => ty.item_type(0).is_none(),
            None => matches!(left.form, Form::Number(_) | Form::Arithmetic(..)),
        };
        if next.follows_space || !is_number {
            return false;
        }
        if next.is("(") {
            return !Self {
                rest: after,
                ..*self
            }
            .is_at_prose();
        }
        // In `3x4`, the `x` is a times sign.
        let is_times_sign =
            next.is("x") && !(self.names.are_for_whole_program && self.names.knows_exactly("x"));
        next.kind == TokenKind::Name
            && !is_times_sign
            && (next.text.len() == 1 || notation::is_value(&next.text, self.names))
    }

    /// Parses a power or a negation. `-2^31` is the negative of `2^31`.
    fn power(&mut self) -> Option<Syntax> {
        if self.eat("-") {
            if self.rest.first()?.kind == TokenKind::Quoted {
                return None;
            }
            return Some(arithmetic(
                &integer(0),
                Operator::Subtract,
                &self.attempt(Self::power)?,
            ));
        }
        let is_one_word = self.rest.first()?.kind == TokenKind::Name;
        let base = self.operand()?;
        let exponent = self.attempt(|parser| {
            parser.expect("^")?;
            parser.expect_operand()?;
            parser.power()
        });
        let Some(exponent) = exponent else {
            return Some(base);
        };
        // In `NM^2`, only `M` is squared.
        if is_one_word && let Some((factors, last)) = base.as_operation(Operator::Multiply) {
            let power = arithmetic(last, Operator::Power, &exponent);
            return Some(arithmetic(factors, Operator::Multiply, &power));
        }
        Some(arithmetic(&base, Operator::Power, &exponent))
    }

    fn operand(&mut self) -> Option<Syntax> {
        let first = self.next()?;
        match (first.kind, first.text.as_str()) {
            (TokenKind::Number, digits) => number(digits),
            (TokenKind::Quoted, contents) => Some(tree::text(contents)),
            (TokenKind::Name, function) if FUNCTIONS.contains(&function) && self.eat("(") => {
                self.call(function)
            }
            (TokenKind::Name, word) => self.path(word),
            (_, "(") => self.enclosed(")"),
            (_, "{") => self.enclosed("}"),
            (_, "|") => {
                let inner = self.enclosed("|")?;
                if self.names.has_length(&inner) {
                    Some(length(&inner))
                } else {
                    Some(call("abs", &[&inner]))
                }
            }
            _ => None,
        }
    }

    fn enclosed(&mut self, closer: &str) -> Option<Syntax> {
        let inner = self.expression()?;
        self.expect(closer)?;
        Some(inner)
    }

    /// Parses the arguments of a function, after its opening bracket.
    fn call(&mut self, function: &str) -> Option<Syntax> {
        let mut arguments = vec![self.expression()?];
        while self.eat(",") {
            arguments.push(self.expression()?);
        }
        self.expect(")")?;
        match (function, &arguments[..]) {
            ("len" | "size", [list]) => Some(length(list)),
            // The constraints language rounds down whenever it divides whole numbers.
            ("floor", [quotient]) => Some(quotient.clone()),
            _ => Some(Form::Call(function.to_owned(), arguments).into()),
        }
    }

    /// Parses a word and the steps after it, as in `grid[i].length`.
    fn path(&mut self, word: &str) -> Option<Syntax> {
        // A copy from a browser leaves `starti+1` of `start_{i+1}`.
        if let [plus, one, rest @ ..] = self.rest
            && plus.is("+")
            && !plus.follows_space
            && one.is("1")
            && !word.contains('_')
            && let Some(field) = notation::field_of_other_row(&format!("{word}+1"), self.names)
        {
            self.rest = rest;
            return self.subscripted(&field);
        }
        let mut path = match notation::expand(word, self.names) {
            Some(abbreviation) => self.expanded(&abbreviation)?,
            None => name(word),
        };
        while let Some(longer) = self.attempt(|parser| parser.extend_path(&path)) {
            path = longer;
        }
        Some(self.with_implied_indices(path))
    }

    /// Turns the bare name of a format's list into its items, because `1 <= x <= N` is about every
    /// `x`.
    fn with_implied_indices(&self, mut path: Syntax) -> Syntax {
        if self.names.are_for_whole_program && path.as_name().is_some() {
            for index in INDEX_LETTERS {
                if self.names.is_list(&path) {
                    path = item(&path, &name(index));
                }
            }
        }
        path
    }

    fn expanded(&self, abbreviation: &Abbreviation) -> Option<Syntax> {
        match abbreviation {
            Abbreviation::Square(side) => {
                Some(arithmetic(&name(side), Operator::Power, &integer(2)))
            }
            Abbreviation::Product(factors) => {
                let mut product = self.subscripted(factors.first()?)?;
                for factor in &factors[1..] {
                    product = arithmetic(&product, Operator::Multiply, &self.subscripted(factor)?);
                }
                Some(product)
            }
        }
    }

    fn subscripted(&self, value: &Subscripted) -> Option<Syntax> {
        let mut path = name(&value.name);
        for subscript in &value.subscripts {
            let tokens = tokenize_as_formulas(subscript);
            let mut parser = FormulaParser {
                rest: &tokens,
                ..*self
            };
            let position = parser.expression()?;
            if !parser.rest.is_empty() {
                return None;
            }
            path = item(&path, &position);
        }
        Some(path)
    }

    /// Parses one `[position]` or `.field` after `owner`.
    fn extend_path(&mut self, owner: &Syntax) -> Option<Syntax> {
        if self.rest.first()?.follows_space {
            return None;
        }
        if self.eat("[") {
            let position = self.enclosed("]")?;
            return Some(item(owner, &self.as_index(position, owner)));
        }
        self.expect(".")?;
        let word = self.next()?;
        if word.kind != TokenKind::Name || word.follows_space {
            return None;
        }
        self.rest = without_empty_brackets(self.rest);
        Some(match word.text.as_str() {
            "size" | "len" | "Length" => length(owner),
            "value" => field(owner, "val"),
            other => field(owner, other),
        })
    }

    /// Replaces an unknown word that is used as a position, as in `grid[row][col]`, with an index
    /// letter.
    fn as_index(&self, position: Syntax, list: &Syntax) -> Syntax {
        let Some(word) = position.as_name() else {
            return position;
        };
        let is_word = word.len() > 1 && word.bytes().all(|byte| byte.is_ascii_alphabetic());
        let level = list
            .descendants()
            .iter()
            .filter(|node| node.as_item().is_some())
            .count();
        match INDEX_LETTERS.get(level) {
            Some(letter) if is_word && !self.names.knows(word) => name(letter),
            _ => position,
        }
    }
}

/// Returns whether the word `first` goes on as a formula: with `.field`, with `[position]`, or as a
/// call.
pub fn is_continued(first: &Token, after: &[Token]) -> bool {
    match after {
        [dot, field, ..] if dot.is(".") => !field.follows_space && field.kind == TokenKind::Name,
        [next, ..] if next.is("(") => first.is_any(&FUNCTIONS),
        [next, ..] => next.is("[") && !next.follows_space && (first.is_code || !next.is_code),
        [] => false,
    }
}

/// Skips the `()` after the name of a method.
pub fn without_empty_brackets(tokens: &[Token]) -> &[Token] {
    match tokens {
        [opener, closer, rest @ ..] if opener.is("(") && closer.is(")") => rest,
        _ => tokens,
    }
}

/// Returns the terms of a sum, from left to right.
fn added_terms(sum: &Syntax) -> Vec<&Syntax> {
    let Some((left, right)) = sum.as_operation(Operator::Add) else {
        return vec![sum];
    };
    let mut terms = added_terms(left);
    terms.push(right);
    terms
}

/// Parses digits. A syntax tree cannot hold the spelling `2e5`, so that becomes `2 * 10^5`, which
/// is as easy to read.
fn number(digits: &str) -> Option<Syntax> {
    if let Some((factor, exponent)) = digits.split_once('e') {
        let power = arithmetic(&integer(10), Operator::Power, &number(exponent)?);
        if factor == "1" {
            return Some(power);
        }
        return Some(arithmetic(&number(factor)?, Operator::Multiply, &power));
    }
    let number = match digits.parse() {
        Ok(whole) => Number::Integer(whole),
        Err(_) => Number::Float(digits.parse().ok()?),
    };
    Some(Form::Number(number).into())
}
