//! Finds the classes and functions of Python.

use itertools::Itertools;

use crate::language::declaration::{Declaration, DeclaredClass, DeclaredParam, Passing, UNHINTED};
use crate::language::outline::tokens::{self, Kind, Token, closing, find, split_at_commas};
use crate::language::outline::{Outline, Syntax, is_placeholder, types, words_in};
use crate::model::Type;

pub static SYNTAX: Syntax = Syntax {
    comment: "#",
    is_like_cpp: false,
    scan,
    noise: &["Optional", "Union", "typing"],
    lists: &["List", "list", "Sequence", "Iterable"],
    element: |words, tokens| {
        let element = match words {
            // Its integers have no bound, so the wider type loses no case.
            ["int"] | ["int", "None"] | ["None", "int"] => Type::Long,
            [name, "None"] | ["None", name] => types::named(&[name])?,
            _ => types::named(words)?,
        };
        // Some of LeetCode's stubs write a list as `[NestedInteger]`.
        types::in_lists(
            element,
            tokens.iter().take_while(|token| token.text == "[").count(),
        )
    },
};

fn scan<'a>(outline: &mut Outline<'a>, tokens: &[Token<'a>]) {
    for statement in statements(tokens) {
        let [keyword, name, ..] = statement else {
            continue;
        };
        if keyword.text != "class" {
            outline.functions.extend(function(statement, None, false));
            continue;
        }
        let colon = find(statement, ":").unwrap_or(statement.len() - 1);
        let mut bases = statement.iter().take(colon).skip(2);
        outline.classes.push(DeclaredClass {
            name: name.text,
            inherits: bases.any(|token| token.is_word() && token.text != "object"),
            is_interface: false,
            public: None,
            span: keyword.start..statement[statement.len() - 1].end(),
        });
        let mut is_static = false;
        for member in statements(&statement[colon + 1..]) {
            if member[0].text == "@" {
                is_static |= member.iter().any(|token| token.text == "staticmethod");
            } else {
                outline.functions.extend(function(
                    member,
                    Some(name.text),
                    !std::mem::take(&mut is_static),
                ));
            }
        }
    }
    if has_lost_indentation(tokens) {
        outline
            .functions
            .iter_mut()
            .for_each(|function| function.is_placeholder = false);
    }
}

/// Whether a function only looks empty, as its body stands straight under its `def`.
fn has_lost_indentation(tokens: &[Token]) -> bool {
    let starts = (0..tokens.len()).filter(|&at| tokens[at].indent.is_some());
    starts.tuple_windows().any(|(start, next)| {
        let is_body = !["def", "class", "@"].contains(&tokens[next].text)
            && tokens
                .get(next + 1)
                .is_none_or(|second| second.text != "__name__");
        let is_head = tokens[start].text == "def" && tokens[next - 1].text == ":";
        is_head && is_body && tokens[next].indent == tokens[start].indent
    })
}

/// Each statement of a block, with the lines that are indented under it.
fn statements<'t, 'a>(tokens: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let level = tokens.first().and_then(|token| token.indent).unwrap_or(0);
    let (mut found, mut start, mut next) = (Vec::new(), 0, 0);
    while let Some(token) = tokens.get(next) {
        if next > start && token.indent.is_some_and(|indent| indent <= level) {
            found.push(&tokens[std::mem::replace(&mut start, next)..next]);
        }
        next = 1 + if matches!(token.text, "(" | "[" | "{") {
            closing(tokens, next)
        } else {
            next
        };
    }
    found.extend(Some(&tokens[start..]).filter(|rest| !rest.is_empty()));
    found
}

fn function(statement: &[Token], owner: Option<&str>, takes_self: bool) -> Option<Declaration> {
    let (name, mut parts, after, is_alias) = match statement {
        [keyword, name, ..] if keyword.text == "def" => {
            let open = find(statement, "(")?;
            let close = closing(statement, open);
            (
                name.text,
                split_at_commas(&statement[open + 1..close]),
                statement.get(close + 1..)?,
                false,
            )
        }
        // As in `climbStairs = fibonacci`, which may take anything.
        [name, equals, rest @ ..] if name.is_word() && equals.text == "=" => {
            (name.text, vec![], rest, true)
        }
        _ => return None,
    };
    let star = parts.iter().position(|part| part[0].text == "*");
    let is_variadic =
        is_alias || star.is_some_and(|star| parts[star].get(1).is_some_and(Token::is_word));
    parts.truncate(star.unwrap_or(parts.len()));
    let parts: Vec<_> = parts
        .into_iter()
        .filter(|part| part[0].is_word())
        .skip(takes_self.into())
        .collect();
    let colon = find(after, ":").unwrap_or(after.len());
    let docstring = after
        .get(colon + 1)
        .filter(|token| token.kind == Kind::Literal)
        .map_or("", |token| token.text);
    let is_constructor = owner.is_some() && name == "__init__";
    let params = parts
        .iter()
        .map(|part| parameter(part, docstring))
        .collect();
    Some(Declaration {
        is_constructor,
        is_public: is_constructor || !name.starts_with('_'),
        required: parts
            .iter()
            .take_while(|part| find(part, "=").is_none())
            .count(),
        is_variadic,
        uses: words_in(&after[colon..]),
        // With no word at all, a body is a docstring or `...`.
        is_placeholder: !is_alias
            && is_placeholder(&after[colon..], &["", "pass", "raise NotImplementedError"]),
        ..Declaration::new(
            owner,
            name,
            statement[0].start,
            params,
            hint(after.get(2..colon), docstring, ":rtype:"),
        )
    })
}

fn parameter(tokens: &[Token], docstring: &str) -> DeclaredParam {
    let (name, written) = (
        tokens[0].text,
        tokens.get(2..find(tokens, "=").unwrap_or(tokens.len())),
    );
    let ty = hint(written, docstring, &format!(":type {name}:"));
    DeclaredParam {
        name: name.to_owned(),
        ty,
        passing: Passing::Value,
        spelling: String::new(),
    }
}

/// LeetCode's older stubs have no hints, and give each type as a `field` of the docstring.
fn hint(written: Option<&[Token]>, docstring: &str, field: &str) -> Result<Type, String> {
    if let Some(written) = written.filter(|written| !written.is_empty()) {
        return types::read(written, &SYNTAX);
    }
    let line = docstring
        .split_once(field)
        .and_then(|(_, rest)| rest.lines().next());
    let words = tokens::split(line.unwrap_or_default(), &SYNTAX);
    // Prose may follow the type.
    let length = match &words[..] {
        [] => return Err(UNHINTED.to_owned()),
        [_, open, ..] if open.text == "[" => words.len().min(closing(&words, 1) + 1),
        _ => 1,
    };
    types::read(&words[..length], &SYNTAX)
}
