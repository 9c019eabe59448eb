//! Finds the classes and functions in a Python file, and reads their type hints.
//!
//! The `outline` module splits the file into tokens, and then calls the rules in [`SYNTAX`]. The
//! file need not be valid Python. For example, a *stub*, which is the code that LeetCode gives as a
//! start, has functions without bodies. A function that is not written yet is called a
//! *placeholder*.

use crate::language::declaration::{
    Declaration, DeclaredClass, DeclaredParam, NO_TYPE_HINT, PassedBy,
};
use crate::language::outline::tokens::{
    self, Token, TokenKind, closing_bracket, count_required_params, find_top_level,
    split_at_commas, text_at, without_default_value,
};
use crate::language::outline::{Outline, Syntax, collect_words, is_placeholder_body, types};
use crate::model::Type;

pub static SYNTAX: Syntax = Syntax {
    line_comment: "#",
    is_cpp: false,
    find_declarations,
    ignored_type_words: &["Optional", "Union", "typing"],
    list_type_words: &["List", "list", "Sequence", "Iterable"],
    parse_element_type,
};

/// The words of a body that is not written yet. The empty string matches a body without words, such
/// as a docstring or `...`.
const PLACEHOLDER_BODIES: [&str; 3] = ["", "pass", "raise NotImplementedError"];

/// Parses the type inside any `List[...]`, such as `int` or `TreeNode | None`.
fn parse_element_type(words: &[&str], type_tokens: &[Token]) -> Option<Type> {
    let element = match words {
        // Python's integers have no limit, so the wider type is the safe choice.
        ["int"] | ["int", "None"] | ["None", "int"] => Type::Long,
        [name, "None"] | ["None", name] => types::from_name(&[name])?,
        _ => types::from_name(words)?,
    };
    // Some of LeetCode's stubs write a list as `[NestedInteger]`.
    let leading_brackets = type_tokens
        .iter()
        .take_while(|token| token.text == "[")
        .count();
    types::wrap_in_lists(element, leading_brackets)
}

/// Whether a function's first parameter is an argument of the call, or is `self`.
#[derive(Clone, Copy, PartialEq)]
enum FirstParam {
    Argument,
    SelfObject,
}

fn find_declarations<'a>(outline: &mut Outline<'a>, tokens: &[Token<'a>]) {
    for statement in split_statements(tokens) {
        if statement.len() >= 2 && statement[0].text == "class" {
            add_class(outline, statement);
        } else if let Some(function) = parse_function(statement, None, FirstParam::Argument) {
            outline.functions.push(function);
        }
    }
    // If a body has lost its indentation, its function only seems to be empty. The file must then
    // get a compile error, and must not be skipped as a stub.
    if has_unindented_body(tokens) {
        for function in &mut outline.functions {
            function.is_placeholder = false;
        }
    }
}

/// Adds a class and its methods. `statement` starts with `class` and the class's name.
fn add_class<'a>(outline: &mut Outline<'a>, statement: &[Token<'a>]) {
    let name = statement[1].text;
    let last = statement.len() - 1;
    let colon = find_top_level(statement, ":").unwrap_or(last);
    // The base classes are between the class's name and the colon.
    let base_classes = statement.get(2..colon).unwrap_or_default();
    outline.classes.push(DeclaredClass {
        name,
        inherits: base_classes
            .iter()
            .any(|token| token.is_word() && token.text != "object"),
        is_interface: false,
        public_keyword: None,
        range: statement[0].start..statement[last].end(),
    });

    let mut first_param = FirstParam::SelfObject;
    for member in split_statements(&statement[colon + 1..]) {
        let is_decorator = member[0].text == "@";
        if is_decorator {
            if tokens::contains(member, "staticmethod") {
                first_param = FirstParam::Argument;
            }
            continue;
        }
        if let Some(method) = parse_function(member, Some(name), first_param) {
            outline.functions.push(method);
        }
        first_param = FirstParam::SelfObject;
    }
}

/// Returns whether some function's body has the same indentation as its `def`, as can happen when
/// code is pasted. That function then only seems to be empty.
fn has_unindented_body(tokens: &[Token]) -> bool {
    let line_starts: Vec<usize> = (0..tokens.len())
        .filter(|&index| tokens[index].indent.is_some())
        .collect();
    for pair in line_starts.windows(2) {
        let line = &tokens[pair[0]..pair[1]];
        let next_line = &tokens[pair[1]..];
        let is_def_line = line[0].text == "def" && line[line.len() - 1].text == ":";
        // In a real stub, an empty function is followed by a definition or by `if __name__ ...`.
        let can_follow_stub = matches!(next_line[0].text, "def" | "class" | "@")
            || text_at(next_line, 1) == "__name__";
        if is_def_line && !can_follow_stub && next_line[0].indent == line[0].indent {
            return true;
        }
    }
    false
}

/// Splits a block into its statements. A statement includes the lines that are indented under it.
fn split_statements<'t, 'a>(block: &'t [Token<'a>]) -> Vec<&'t [Token<'a>]> {
    let Some(first) = block.first() else {
        return Vec::new();
    };
    let block_indent = first.indent.unwrap_or(0);
    let mut statements = Vec::new();
    let mut statement_start = 0;
    let mut index = 0;
    while let Some(token) = block.get(index) {
        let starts_statement = token.indent.is_some_and(|indent| indent <= block_indent);
        if starts_statement && index > statement_start {
            statements.push(&block[statement_start..index]);
            statement_start = index;
        }
        // Indentation has no meaning inside brackets.
        if token.is_opening_bracket() {
            index = closing_bracket(block, index);
        }
        index += 1;
    }
    statements.push(&block[statement_start..]);
    statements
}

/// The tokens of a function's definition, divided into parts.
struct FunctionTokens<'t, 'a> {
    name: &'a str,
    params: Vec<&'t [Token<'a>]>,
    /// The tokens after the parameters: the return type, the colon and the body.
    after_params: &'t [Token<'a>],
    /// Whether the statement is an assignment, such as `climbStairs = fibonacci`. Its value might
    /// be a function, and that function could have any parameters.
    is_alias: bool,
}

/// Returns `None` if the statement is neither a `def` nor an assignment to a name.
fn split_function<'t, 'a>(statement: &'t [Token<'a>]) -> Option<FunctionTokens<'t, 'a>> {
    match statement {
        [keyword, name, ..] if keyword.text == "def" => {
            let open = find_top_level(statement, "(")?;
            let close = closing_bracket(statement, open);
            Some(FunctionTokens {
                name: name.text,
                params: split_at_commas(&statement[open + 1..close]),
                after_params: statement.get(close + 1..)?,
                is_alias: false,
            })
        }
        [name, equals, value @ ..] if name.is_word() && equals.text == "=" => {
            Some(FunctionTokens {
                name: name.text,
                params: Vec::new(),
                after_params: value,
                is_alias: true,
            })
        }
        _ => None,
    }
}

/// Returns the function that a statement defines, or `None` if it defines none.
fn parse_function(
    statement: &[Token],
    class: Option<&str>,
    first_param: FirstParam,
) -> Option<Declaration> {
    let FunctionTokens {
        name,
        params: mut param_tokens,
        after_params,
        is_alias,
    } = split_function(statement)?;

    // verdikt passes arguments by position, so the parameters after `*` or `*args` are dropped.
    // They can only be given by name.
    let mut has_star_args = false;
    if let Some(star) = param_tokens.iter().position(|param| param[0].text == "*") {
        has_star_args = param_tokens[star].get(1).is_some_and(Token::is_word);
        param_tokens.truncate(star);
    }
    // This drops the `/` that ends the positional-only parameters.
    param_tokens.retain(|param| param[0].is_word());
    if first_param == FirstParam::SelfObject && !param_tokens.is_empty() {
        param_tokens.remove(0);
    }

    let colon = find_top_level(after_params, ":").unwrap_or(after_params.len());
    let (before_colon, body) = after_params.split_at(colon);
    let docstring = match body {
        [_colon, first, ..] if first.kind == TokenKind::Literal => first.text,
        _ => "",
    };
    // The return type comes after the two tokens of `->`.
    let return_hint = before_colon.get(2..).unwrap_or_default();
    let returns = parse_type(return_hint, docstring, ":rtype:");
    let params = param_tokens
        .iter()
        .map(|param| parse_param(param, docstring))
        .collect();

    let is_constructor = class.is_some() && name == "__init__";
    Some(Declaration {
        is_constructor,
        is_public: is_constructor || !name.starts_with('_'),
        required_params: count_required_params(&param_tokens),
        is_variadic: is_alias || has_star_args,
        names_used: collect_words(body),
        is_placeholder: !is_alias && is_placeholder_body(body, &PLACEHOLDER_BODIES),
        ..Declaration::new(class, name, statement[0].start, params, returns)
    })
}

/// Parses a parameter of the form `name: hint = default`, where the last two parts are optional.
fn parse_param(param: &[Token], docstring: &str) -> DeclaredParam {
    let name = param[0].text;
    // The hint comes after two tokens: the name and the colon.
    let hint = without_default_value(param).get(2..).unwrap_or_default();
    DeclaredParam {
        name: name.to_owned(),
        ty: parse_type(hint, docstring, &format!(":type {name}:")),
        passing: PassedBy::Value,
        type_text: String::new(),
    }
}

/// Parses a type hint. If `hint` is empty, this reads the type after `docstring_field` in the
/// docstring, because LeetCode's older stubs give types there, as in `:type nums: List[int]`.
fn parse_type(hint: &[Token], docstring: &str, docstring_field: &str) -> Result<Type, String> {
    if !hint.is_empty() {
        return types::parse(hint, &SYNTAX);
    }
    let Some((_, after_field)) = docstring.split_once(docstring_field) else {
        return Err(NO_TYPE_HINT.to_owned());
    };
    let line = after_field.lines().next().unwrap_or_default();
    let line_tokens = tokens::tokenize(line, &SYNTAX);
    // Ordinary text may follow the type, so only one name and its brackets are taken.
    let type_length = match &line_tokens[..] {
        [] => return Err(NO_TYPE_HINT.to_owned()),
        [_name, open, ..] if open.text == "[" => {
            line_tokens.len().min(closing_bracket(&line_tokens, 1) + 1)
        }
        _ => 1,
    };
    types::parse(&line_tokens[..type_length], &SYNTAX)
}
