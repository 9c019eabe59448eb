//! Finds the classes and functions of a language that has braces, as Java and C++ do.

use super::tokens::{Token, closing, find, outermost, split_at_commas};
use super::{Outline, Syntax, is_placeholder, types, words_in};
use crate::language::declaration::{Declaration, DeclaredClass, DeclaredParam, Passing};

const CLASS_WORDS: [&str; 6] = ["class", "struct", "union", "interface", "enum", "record"];
const MODIFIERS: [&str; 14] = [
    "public",
    "private",
    "protected",
    "static",
    "final",
    "abstract",
    "default",
    "synchronized",
    "strictfp",
    "inline",
    "virtual",
    "explicit",
    "constexpr",
    "extern",
];

pub fn scan<'a>(outline: &mut Outline<'a>, tokens: &[Token<'a>]) {
    scan_members(outline, tokens, None, true);
}

/// Reads the top level, or the inside of the class `owner`.
fn scan_members<'a>(
    outline: &mut Outline<'a>,
    tokens: &[Token<'a>],
    owner: Option<&str>,
    mut is_public: bool,
) {
    let (mut start, mut next) = (0, 0);
    while let Some(token) = tokens.get(next) {
        let head = &tokens[start..next];
        let last = head.last().map_or("", |token| token.text);
        let mut is_end = true;
        match token.text {
            ":" if matches!(last, "public" | "private" | "protected") => {
                is_public = last == "public"
            }
            // Outside a class, `int a(5);` is as likely a variable as a prototype.
            ";" if owner.is_some() => add_function(outline, head, None, owner, is_public),
            ";" | "}" => {}
            "{" if outline.syntax.is_like_cpp && opens_namespace(head) => {}
            "{" => {
                let end = closing(tokens, next);
                // More follows a member's initialiser, as in `Stack(int n) : size{n}, top{0} {}`.
                is_end = !tokens
                    .get(end + 1)
                    .is_some_and(|after| matches!(after.text, "," | "{"));
                is_end |= !outline.syntax.is_like_cpp;
                let statement = &tokens[start..tokens.len().min(end + 1)];
                if is_end && !add_class(outline, statement, head.len(), owner) {
                    add_function(
                        outline,
                        head,
                        Some(&tokens[next + 1..end]),
                        owner,
                        is_public,
                    );
                }
                next = end;
            }
            "(" | "[" => (next, is_end) = (closing(tokens, next), false),
            _ => is_end = false,
        }
        next += 1;
        if is_end {
            start = next;
        }
    }
}

fn opens_namespace(head: &[Token]) -> bool {
    head.iter().take(2).any(|token| token.text == "namespace")
        || matches!(head, [first, _] if first.text == "extern")
}

/// Says whether the statement, whose brace is at `open`, is a class. A nested one is passed over.
fn add_class<'a>(
    outline: &mut Outline<'a>,
    statement: &[Token<'a>],
    open: usize,
    owner: Option<&str>,
) -> bool {
    let head = without_decorations(&statement[..open]);
    let outer: Vec<_> = outermost(&head)
        .into_iter()
        .map(|position| head[position])
        .collect();
    let is_class = |pair: &[Token]| CLASS_WORDS.contains(&pair[0].text) && pair[1].is_word();
    let Some(at) = outer.windows(2).position(is_class) else {
        return false;
    };
    let (keyword, name) = (outer[at].text, outer[at + 1].text);
    let has = |text| outer.iter().find(|token| token.text == text);
    // As in `struct ListNode* reverse(...)`.
    if has("=").is_some() || (outline.syntax.is_like_cpp && has("(").is_some()) {
        return false;
    }
    if owner.is_none() {
        let is_java = !outline.syntax.is_like_cpp;
        outline.classes.push(DeclaredClass {
            name,
            inherits: has(if is_java { "extends" } else { ":" })
                .or(has("implements"))
                .is_some(),
            is_interface: keyword == "interface",
            public: has("public")
                .filter(|_| is_java)
                .map(|token| token.start..token.end()),
            span: statement[0].start..statement[statement.len() - 1].end(),
        });
        scan_members(
            outline,
            &statement[open + 1..],
            Some(name),
            is_java || keyword != "class",
        );
    }
    true
}

/// A prototype has no body.
fn add_function(
    outline: &mut Outline,
    head: &[Token],
    body: Option<&[Token]>,
    owner: Option<&str>,
    is_public: bool,
) {
    let syntax = outline.syntax;
    let is_template = head.first().is_some_and(|token| token.text == "template");
    let head = without_decorations(head);
    let Some(open) = find(&head, "(") else { return };
    let Some((name, before)) = head[..open].split_last().filter(|(name, _)| name.is_word()) else {
        return;
    };
    let is_other =
        |token: &Token| matches!(token.text, "=" | "~" | "operator" | "typedef" | "friend");
    // One that is defined outside its class is known by its prototype.
    if head[..open].iter().any(is_other) || before.last().is_some_and(|token| token.text == ":") {
        return;
    }
    let close = closing(&head, open);
    let mut returns: Vec<_> = before
        .iter()
        .filter(|token| !MODIFIERS.contains(&token.text))
        .copied()
        .collect();
    let is_constructor = returns.is_empty();
    if is_constructor && owner != Some(name.text) {
        return;
    }
    let after = head.get(close + 1..).unwrap_or_default();
    let arrow = after
        .windows(2)
        .position(|pair| (pair[0].text, pair[1].text) == ("-", ">"));
    if let Some(arrow) = arrow.filter(|_| !is_constructor) {
        returns = after[arrow + 2..].to_vec();
    }

    let mut parts = split_at_commas(&head[open + 1..close]);
    parts.retain(|part| !matches!(part, [only] if only.text == "void"));
    let params = parts
        .iter()
        .enumerate()
        .map(|(index, part)| parameter(index, part, syntax))
        .collect();
    let returns = if is_constructor {
        Err(name.text.to_owned())
    } else {
        types::read(&returns, syntax)
    };
    outline.functions.push(Declaration {
        is_constructor,
        is_public: if syntax.is_like_cpp {
            is_public
        } else {
            types::count(before, "public") > 0
        },
        required: parts
            .iter()
            .take_while(|part| find(part, "=").is_none())
            .count(),
        is_generic: is_template || types::count(&head[open..close], "auto") > 0,
        uses: words_in(body.unwrap_or_default()),
        is_placeholder: body
            .is_some_and(|body| is_placeholder(body, &["throw new UnsupportedOperationException"])),
        ..Declaration::new(owner, name.text, name.start, params, returns)
    });
}

fn parameter(index: usize, tokens: &[Token], syntax: &Syntax) -> DeclaredParam {
    let mut ty = without_decorations(&tokens[..find(tokens, "=").unwrap_or(tokens.len())]);
    let is_unnamed = syntax.is_like_cpp && types::read(&ty, syntax).is_ok();
    let name_at = outermost(&ty)
        .into_iter()
        .rfind(|&position| position > 0 && ty[position].is_word());
    let name = match name_at.filter(|_| !is_unnamed) {
        Some(position) => ty.remove(position).text.to_owned(),
        None => format!("arg{index}"),
    };
    // LeetCode passes every C++ list by reference, so a reference does not mean a change.
    DeclaredParam {
        name,
        ty: types::read(&ty, syntax),
        passing: Passing::Value,
        spelling: types::spelling(&ty),
    }
}

/// Drops annotations, attributes and `template <...>`.
fn without_decorations<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let text = |position: usize| tokens.get(position).map_or("", |token| token.text);
    let (mut kept, mut next) = (Vec::new(), 0);
    if (text(0), text(1)) == ("template", "<") {
        next = outermost(tokens).get(2).copied().unwrap_or(tokens.len());
    }
    while let Some(&token) = tokens.get(next) {
        match (token.text, text(next + 1)) {
            ("@", name) if name != "interface" => {
                next += 1;
                while text(next + 1) == "." {
                    next += 2;
                }
                if text(next + 1) == "(" {
                    next = closing(tokens, next + 1);
                }
            }
            ("[", "[") => next = closing(tokens, next),
            ("__attribute__" | "alignas", "(") => next = closing(tokens, next + 1),
            _ => kept.push(token),
        }
        next += 1;
    }
    kept
}
