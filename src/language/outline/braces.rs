//! Finds the classes and functions in Java and C++, the languages whose blocks are in braces.
//!
//! The tokens are divided into statements, each of which ends with a `;` or with a block in braces.
//! The tokens before that `;` or `{` are the statement's *head*, and they decide what it declares:
//!
//! ```text
//! class Solution : public Base { ... }     a class: a keyword such as `class`, then a name
//! vector<int> twoSum(int n) { ... }        a function: a type, a name, then `(`
//! int table[3] = {1, 2, 3};                neither
//! ```
//!
//! The bodies of top-level classes are searched in the same way. The bodies of functions and of
//! nested classes are not searched.

use super::tokens::{
    self, Token, closing_bracket, count_required_params, find_top_level, split_at_commas, text_at,
    top_level_indices, without_default_value,
};
use super::{Outline, Syntax, collect_words, is_placeholder_body, types};
use crate::language::declaration::{Declaration, DeclaredClass, DeclaredParam, PassedBy};

const CLASS_KEYWORDS: [&str; 6] = ["class", "struct", "union", "interface", "enum", "record"];

/// The keywords that can come before a function's return type.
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

/// If one of these comes before the first `(`, the statement is not a function that verdikt could
/// call. It is a variable, a destructor, an operator, a type or a friend.
const NON_FUNCTION_TOKENS: [&str; 5] = ["=", "~", "operator", "typedef", "friend"];

/// The words of a body that only says that the function is not written yet.
const PLACEHOLDER_BODIES: [&str; 2] = [
    "throw new UnsupportedOperationException",
    "throw logic_error",
];

/// Says which class a statement is in, and whether the statement is public there.
#[derive(Clone, Copy)]
struct StatementScope<'a> {
    /// The class that contains the statement, or `None` at the top level.
    class: Option<&'a str>,
    /// Whether a C++ member is public here. This changes at labels such as `private:`.
    is_public: bool,
}

/// Adds the classes and functions of a whole file to `outline`.
pub fn find_declarations<'a>(outline: &mut Outline<'a>, tokens: &[Token<'a>]) {
    let top_level = StatementScope {
        class: None,
        is_public: true,
    };
    scan_statements(outline, tokens, top_level);
}

/// Adds the declarations at the top level of a file, or in the body of a class.
fn scan_statements<'a>(outline: &mut Outline<'a>, tokens: &[Token<'a>], mut scope: StatementScope) {
    let is_cpp = outline.syntax.is_cpp;
    let mut statement_start = 0;
    let mut index = 0;
    while let Some(token) = tokens.get(index) {
        let head = &tokens[statement_start..index];
        let previous = head.last().map_or("", |token| token.text);
        match token.text {
            ":" if matches!(previous, "public" | "private" | "protected") => {
                scope.is_public = previous == "public";
                statement_start = index + 1;
            }
            ";" => {
                // A prototype, which is a function without a body, is recorded only inside a class.
                // Elsewhere, `int a(b);` may be a variable.
                if scope.class.is_some()
                    && let Some(function) = parse_function(head, None, scope, outline.syntax)
                {
                    outline.functions.push(function);
                }
                statement_start = index + 1;
            }
            // The contents of a namespace are read as if they were at the top level.
            "{" if is_cpp && opens_namespace(head) => statement_start = index + 1,
            "}" => statement_start = index + 1,
            "{" => {
                let close = closing_bracket(tokens, index);
                // In `Stack(int n) : size{n}, top{0} {}`, only the last braces end the statement.
                let is_member_initializer =
                    is_cpp && matches!(text_at(tokens, close + 1), "," | "{");
                if !is_member_initializer {
                    let statement = BlockStatement {
                        head,
                        body: &tokens[index + 1..close],
                        tokens: &tokens[statement_start..tokens.len().min(close + 1)],
                    };
                    add_block_statement(outline, &statement, scope);
                    statement_start = close + 1;
                }
                index = close;
            }
            "(" | "[" => index = closing_bracket(tokens, index),
            _ => {}
        }
        index += 1;
    }
}

/// Returns whether the head is `namespace x`, `inline namespace x` or `extern "C"`.
fn opens_namespace(head: &[Token]) -> bool {
    let is_namespace = text_at(head, 0) == "namespace" || text_at(head, 1) == "namespace";
    let is_extern_block = head.len() == 2 && head[0].text == "extern";
    is_namespace || is_extern_block
}

/// A statement of the form `head { body }`.
struct BlockStatement<'t, 'a> {
    head: &'t [Token<'a>],
    body: &'t [Token<'a>],
    /// All tokens of the statement, including the braces.
    tokens: &'t [Token<'a>],
}

/// Adds the class or the function that a statement declares, if it declares one.
fn add_block_statement<'a>(
    outline: &mut Outline<'a>,
    statement: &BlockStatement<'_, 'a>,
    scope: StatementScope,
) {
    let syntax = outline.syntax;
    if let Some((keyword, class)) = parse_class(statement, syntax) {
        let is_nested = scope.class.is_some();
        if is_nested {
            return;
        }
        let class_scope = StatementScope {
            class: Some(class.name),
            // The members of a C++ `class` start as private, and those of a `struct` as public.
            is_public: keyword != "class",
        };
        outline.classes.push(class);
        scan_statements(outline, statement.body, class_scope);
    } else if let Some(function) =
        parse_function(statement.head, Some(statement.body), scope, syntax)
    {
        outline.functions.push(function);
    }
}

/// Returns the class that a statement declares, and its keyword, such as `struct`.
/// Returns `None` if the statement is not a class.
fn parse_class<'a>(
    statement: &BlockStatement<'_, 'a>,
    syntax: &Syntax,
) -> Option<(&'a str, DeclaredClass<'a>)> {
    let head = without_decorations(statement.head);
    let outside_brackets: Vec<Token> = top_level_indices(&head)
        .into_iter()
        .map(|index| head[index])
        .collect();
    let keyword_and_name = outside_brackets
        .windows(2)
        .find(|pair| CLASS_KEYWORDS.contains(&pair[0].text) && pair[1].is_word())?;
    let keyword = keyword_and_name[0].text;

    // In `struct Point p = {...}` and `struct ListNode* reverse(...) {...}`, the keyword only
    // starts the name of a type.
    let is_variable = tokens::contains(&outside_brackets, "=");
    let is_function = syntax.is_cpp && tokens::contains(&outside_brackets, "(");
    if is_variable || is_function {
        return None;
    }

    let base_class_marker = if syntax.is_cpp { ":" } else { "extends" };
    let mut public_keyword = None;
    if !syntax.is_cpp
        && let Some(token) = outside_brackets.iter().find(|token| token.text == "public")
    {
        public_keyword = Some(token.start..token.end());
    }
    let class = DeclaredClass {
        name: keyword_and_name[1].text,
        inherits: tokens::contains(&outside_brackets, base_class_marker)
            || tokens::contains(&outside_brackets, "implements"),
        is_interface: keyword == "interface",
        public_keyword,
        range: statement.tokens.first()?.start..statement.tokens.last()?.end(),
    };
    Some((keyword, class))
}

/// Returns the function that a statement declares, or `None` if it declares something else.
/// `body` is `None` for a prototype.
fn parse_function(
    head: &[Token],
    body: Option<&[Token]>,
    scope: StatementScope,
    syntax: &Syntax,
) -> Option<Declaration> {
    let is_template = text_at(head, 0) == "template";
    let head = without_decorations(head);
    let open = find_top_level(&head, "(")?;
    let (name, before_name) = head[..open].split_last()?;

    let is_something_else = head[..open]
        .iter()
        .any(|token| NON_FUNCTION_TOKENS.contains(&token.text));
    // A definition such as `void Cache::clear() {...}` is skipped, because its prototype in the
    // class is recorded already.
    let is_defined_outside_class = before_name.last().is_some_and(|token| token.text == ":");
    if !name.is_word() || is_something_else || is_defined_outside_class {
        return None;
    }

    let close = closing_bracket(&head, open);
    let mut leading_type = before_name.to_vec();
    leading_type.retain(|token| !MODIFIERS.contains(&token.text));
    let is_constructor = leading_type.is_empty();
    // Only a constructor has no return type, and it has its class's name. Anything else without a
    // type, such as a call of a macro, is not a function.
    if is_constructor && scope.class != Some(name.text) {
        return None;
    }
    let returns = if is_constructor {
        // A constructor returns its class, which is a type that verdikt does not know.
        Err(name.text.to_owned())
    } else if let Some(trailing_type) = trailing_return_type(&head[close..]) {
        types::parse(trailing_type, syntax)
    } else {
        types::parse(&leading_type, syntax)
    };

    let mut param_tokens = split_at_commas(&head[open + 1..close]);
    // In C++, `f(void)` has no parameters.
    param_tokens.retain(|param| !matches!(param, [only] if only.text == "void"));
    let params = param_tokens
        .iter()
        .enumerate()
        .map(|(index, param)| parse_param(index, param, syntax))
        .collect();
    let is_public = if syntax.is_cpp {
        scope.is_public
    } else {
        tokens::contains(before_name, "public")
    };
    Some(Declaration {
        is_constructor,
        is_public,
        required_params: count_required_params(&param_tokens),
        is_generic: is_template || tokens::contains(&head[open..close], "auto"),
        names_used: collect_words(body.unwrap_or_default()),
        is_placeholder: body.is_some_and(|body| is_placeholder_body(body, &PLACEHOLDER_BODIES)),
        ..Declaration::new(scope.class, name.text, name.start, params, returns)
    })
}

/// Returns the tokens after the `->` in a head such as `auto get(int key) -> string`.
fn trailing_return_type<'t, 'a>(after_params: &'t [Token<'a>]) -> Option<&'t [Token<'a>]> {
    let arrow = after_params
        .windows(2)
        .position(|pair| pair[0].text == "-" && pair[1].text == ">")?;
    Some(&after_params[arrow + 2..])
}

/// Parses the parameter at `index`. A parameter without a name is called `arg0`, `arg1` and so on.
fn parse_param(index: usize, param: &[Token], syntax: &Syntax) -> DeclaredParam {
    let mut type_tokens = without_decorations(without_default_value(param));
    // C++ allows a parameter without a name. All of its tokens then form a type, such as
    // `long long`.
    let is_unnamed = syntax.is_cpp && types::parse(&type_tokens, syntax).is_ok();
    // The name is the last word, but it need not be the last token, as in `int grid[][]`.
    let name_index = top_level_indices(&type_tokens)
        .into_iter()
        .rfind(|&index| index > 0 && type_tokens[index].is_word());
    let name = match name_index {
        Some(name_index) if !is_unnamed => type_tokens.remove(name_index).text.to_owned(),
        _ => format!("arg{index}"),
    };
    DeclaredParam {
        name,
        ty: types::parse(&type_tokens, syntax),
        // LeetCode passes every C++ list by reference, so a `&` does not mean that the function
        // changes the list. That is why every parameter counts as passed by value.
        passing: PassedBy::Value,
        type_text: types::source_text(&type_tokens),
    }
}

/// Returns the tokens without Java's annotations, C++'s attributes and a leading `template <...>`.
fn without_decorations<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let mut index = 0;
    if text_at(tokens, 0) == "template" && text_at(tokens, 1) == "<" {
        // The tokens outside all brackets are `template`, `<`, and then the first token after the
        // `>`.
        index = top_level_indices(tokens)
            .get(2)
            .copied()
            .unwrap_or(tokens.len());
    }
    let mut kept = Vec::new();
    while let Some(&token) = tokens.get(index) {
        match (token.text, text_at(tokens, index + 1)) {
            ("@", name) if name != "interface" => index = end_of_annotation(tokens, index),
            ("[", "[") => index = closing_bracket(tokens, index),
            ("__attribute__" | "alignas", "(") => index = closing_bracket(tokens, index + 1),
            _ => kept.push(token),
        }
        index += 1;
    }
    kept
}

/// Returns the index of the last token of an annotation such as `@a.b.Name(arguments)`.
fn end_of_annotation(tokens: &[Token], at_sign: usize) -> usize {
    let mut last = at_sign + 1;
    while text_at(tokens, last + 1) == "." {
        last += 2;
    }
    if text_at(tokens, last + 1) == "(" {
        last = closing_bracket(tokens, last + 1);
    }
    last
}
