//! Lets a lambda use a variable-length array under g++.
//!
//! LeetCode's clang++ accepts this code, but g++ cannot always compile it:
//!
//! ```text
//! int memo[n][n];
//! auto solve = [&](int i) { return memo[i][0]; };
//! ```
//!
//! So the capture list is rewritten to `[&, memo = ::verdikt::view_of(...)]`. A *view*, from
//! `driver/view.hpp`, is an object that refers to the array's memory and can be indexed in the same
//! way. It has the array's name, so the lambda's body needs no change.
//!
//! The rewrite must never change what a program does. A view is sure to act like its array only
//! when it is indexed down to a single element. So an array is left alone if the lambda uses it in
//! any other way, as in `sizeof memo`, or takes a whole row, as in `memo[i]`.

use crate::language::outline::Outline;
use crate::language::outline::tokens::{
    self, Token, closing_bracket, find_from, split_at_commas, text_at, top_level_indices,
};

/// A statement that starts with one of these, such as `return a[n];`, only looks like a
/// declaration.
const NON_DECLARATION_KEYWORDS: [&str; 8] = [
    "return", "else", "do", "delete", "new", "throw", "case", "typedef",
];

/// A local array whose length may not be a constant.
#[derive(Clone, Copy)]
struct VariableArray<'a> {
    name: &'a str,
    dimensions: usize,
}

/// A view to add to a lambda's capture list.
struct ViewCapture<'a> {
    array: VariableArray<'a>,
    /// The byte offset of the `]` that ends the capture list.
    offset: usize,
}

/// The token indices of a lambda that captures by reference, with `[&]` or `[&, ...]`.
struct ReferenceLambda {
    /// The index of the `]` that ends the capture list.
    captures_close: usize,
    /// The index of the `{` that starts the body.
    body_open: usize,
}

/// Returns `text` with views added to its lambdas, or `None` if there is no view to add.
/// The line numbers do not change.
pub fn add_views(text: &str, outline: &Outline) -> Option<String> {
    let mut captures = Vec::new();
    find_captures(&outline.tokens, None, &mut captures);
    // An array is left alone if its name is in a macro, because the macro could use the array in a
    // way that the lambda's tokens do not show.
    captures.retain(|capture| !appears_in_macro(capture.array.name, outline));
    if captures.is_empty() {
        return None;
    }
    let mut text = text.to_owned();
    // Working from the end keeps the remaining offsets valid.
    for capture in captures.iter().rev() {
        text.insert_str(capture.offset, &capture.array.capture_code());
    }
    Some(text)
}

fn appears_in_macro(name: &str, outline: &Outline) -> bool {
    outline
        .directives
        .iter()
        .filter(|directive| directive.text.contains("define"))
        .flat_map(|define| {
            define
                .text
                .split(|c: char| !c.is_alphanumeric() && c != '_')
        })
        .any(|word| word == name)
}

/// Finds the views that the lambdas in a block need, and adds them to `captures`.
///
/// `local_arrays` has the variable-length arrays that are in scope at the start of the block. It is
/// `None` outside a function, where no array can have a variable length.
fn find_captures<'a>(
    block: &[Token<'a>],
    mut local_arrays: Option<Vec<VariableArray<'a>>>,
    captures: &mut Vec<ViewCapture<'a>>,
) {
    let mut statement_start = 0;
    let mut index = 0;
    while let Some(token) = block.get(index) {
        if let Some(lambda) = parse_reference_lambda(block, index) {
            let body_close = closing_bracket(block, lambda.body_open);
            let body = &block[lambda.body_open + 1..body_close];
            for &array in local_arrays.as_deref().unwrap_or_default() {
                if array.can_be_viewed_in(body) {
                    let offset = block[lambda.captures_close].start;
                    captures.push(ViewCapture { array, offset });
                }
            }
            // An inner lambda captures the outer lambda's views through its own `&`. So the search
            // of the body starts with no arrays.
            find_captures(body, Some(Vec::new()), captures);
            index = body_close;
        } else if token.text == "{" {
            let close = closing_bracket(block, index);
            let mut inner_arrays = local_arrays.clone();
            let has_params = tokens::contains(&block[statement_start..index], "(");
            let is_outside_function = local_arrays.is_none();
            if is_outside_function && has_params {
                // The block is the body of a function.
                inner_arrays = Some(Vec::new());
            }
            find_captures(&block[index + 1..close], inner_arrays, captures);
            // The braces in `int a[n]{};` do not end their statement.
            let is_initializer = matches!(text_at(block, close + 1), ";" | ",");
            if !is_initializer {
                statement_start = close + 1;
            }
            index = close;
        } else if token.text == ";" {
            if let Some(arrays) = &mut local_arrays {
                for array in declared_arrays(&block[statement_start..index]) {
                    // The new array hides an outer array of the same name.
                    arrays.retain(|outer| outer.name != array.name);
                    arrays.push(array);
                }
            }
            statement_start = index + 1;
        }
        index += 1;
    }
}

/// Returns `None` unless a lambda that captures by reference starts at the index `start`.
fn parse_reference_lambda(tokens: &[Token], start: usize) -> Option<ReferenceLambda> {
    let captures_by_reference = text_at(tokens, start) == "["
        && text_at(tokens, start + 1) == "&"
        && matches!(text_at(tokens, start + 2), "]" | ",");
    if !captures_by_reference {
        return None;
    }
    let captures_close = closing_bracket(tokens, start);
    Some(ReferenceLambda {
        captures_close,
        body_open: find_from(tokens, captures_close, "{")?,
    })
}

/// Returns the arrays in a declaration that may have a variable length, because a length contains a
/// name. For `int k = 0, a[n], b[3]`, the result is only `a`.
fn declared_arrays<'a>(statement: &[Token<'a>]) -> Vec<VariableArray<'a>> {
    let mut arrays = Vec::new();
    for (part_index, part) in split_at_commas(statement).into_iter().enumerate() {
        // A part is a type (in the first part only), a name, and then the lengths in brackets.
        // `top_level` has the indices of the tokens that are outside all brackets, and of each
        // outermost opening bracket.
        let top_level = top_level_indices(part);
        let name_end = top_level
            .iter()
            .take_while(|&&index| can_be_in_type_or_name(&part[index]))
            .count();
        let words: Vec<&str> = top_level[..name_end]
            .iter()
            .filter(|&&index| part[index].is_word())
            .map(|&index| part[index].text)
            .collect();
        let has_type_and_name = words.len() >= 2 && !NON_DECLARATION_KEYWORDS.contains(&words[0]);
        if part_index == 0 && !has_type_and_name {
            break;
        }

        let lengths: Vec<&[Token]> = top_level[name_end..]
            .iter()
            .take_while(|&&index| part[index].text == "[")
            .map(|&open| &part[open + 1..closing_bracket(part, open)])
            .collect();
        let has_variable_length = lengths
            .iter()
            .any(|length| length.iter().any(Token::is_word));
        if has_variable_length && let Some(name) = words.last() {
            arrays.push(VariableArray {
                name,
                dimensions: lengths.len(),
            });
        }
    }
    arrays
}

fn can_be_in_type_or_name(token: &Token) -> bool {
    token.is_word() || matches!(token.text, ":" | "<" | "*")
}

impl VariableArray<'_> {
    /// Returns whether a lambda's body uses this array, and only ever uses single elements of it.
    fn can_be_viewed_in(&self, body: &[Token]) -> bool {
        // An inner lambda with `[=]` would copy the whole array, but a copy of a view still refers
        // to the same memory. So a view would change the result.
        let has_copying_lambda = body
            .windows(2)
            .any(|pair| pair[0].text == "[" && pair[1].text == "=");
        if has_copying_lambda || !tokens::contains(body, self.name) {
            return false;
        }
        (0..body.len())
            .filter(|&index| body[index].text == self.name)
            .all(|index| self.is_fully_indexed(body, index))
    }

    /// Returns whether the name at `name_index` is followed by one `[...]` for every dimension.
    fn is_fully_indexed(&self, body: &[Token], name_index: usize) -> bool {
        let mut next = name_index + 1;
        for _ in 0..self.dimensions {
            if text_at(body, next) != "[" {
                return false;
            }
            next = closing_bracket(body, next) + 1;
        }
        true
    }

    /// Returns the code to add to a capture list. The view gets the address of the first element,
    /// and the size in bytes of each dimension.
    fn capture_code(&self) -> String {
        let mut sizes = String::new();
        // This goes from `a` through `a[0]` to the first element, such as `a[0][0]`.
        let mut indexed = self.name.to_owned();
        for _ in 0..self.dimensions {
            sizes += &format!(", ::verdikt::array_bytes(&{indexed}, sizeof {indexed})");
            indexed += "[0]";
        }
        format!(", {} = ::verdikt::view_of(&{indexed}{sizes})", self.name)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::cpp::syntax::SYNTAX;

    /// Returns the names of the arrays that get a view in `text`.
    fn viewed_arrays(text: &str) -> Vec<String> {
        let rewritten = add_views(text, &Outline::parse(text, &SYNTAX)).unwrap_or_default();
        let mut names = Vec::new();
        for (offset, _) in rewritten.match_indices(" = ::verdikt::view_of") {
            let (_, name) = rewritten[..offset].rsplit_once(' ').unwrap();
            names.push(name.to_owned());
        }
        names
    }

    #[test]
    fn only_variable_length_arrays_in_scope_get_a_view() {
        let lambda = "auto g = [&](int i) { return a[i] + b[i][0]; };";
        let cases: [(&str, &[&str]); 5] = [
            ("int a[n], b[n][2];", &["a", "b"]),
            (
                "if (n) {} std::pair<int, int>* a[n + 1]{}; int k = 0, b[2][k];",
                &["a", "b"],
            ),
            ("int a[3]; { int b[n][n]; }", &[]),
            (
                "return a[n]; k = a[n]; cin >> a[n]; cout << a[n]; a[n] = 1; f(k, a[n]);",
                &[],
            ),
            ("\n#define CLEAR memset(a, 0, sizeof a)\nint a[n];", &[]),
        ];
        for (statements, expected) in cases {
            let function = format!("void f() {{ {statements} {lambda} }}");
            let text = format!("int a[N]; struct S {{ int b[N][N]; {function} }};");
            assert_eq!(viewed_arrays(&text), expected, "{statements}");
        }
    }

    #[test]
    fn an_array_gets_no_view_unless_only_its_elements_are_used() {
        let function_with = |statement: &str| {
            format!("void f() {{ int a[n][n]; [&] {{ a[0][a[1][1]] = 1; {statement}; }} }}")
        };
        let uses_elements = function_with("g(&a[0][0], sizeof a[0][0])");
        assert_eq!(viewed_arrays(&uses_elements), ["a"]);
        for statement in [
            "sizeof a",
            "sizeof(a[0])",
            "auto&& row = a[0]",
            "swap(a, b)",
            "[a] {}",
            "[=] { a[0][0]; }",
        ] {
            assert!(
                viewed_arrays(&function_with(statement)).is_empty(),
                "{statement}"
            );
        }
    }

    #[test]
    fn no_part_of_a_file_causes_a_panic() {
        let text = "int f(int n) { int a[n][n]{}, b[n]; \
            return [&, n](auto k) -> int { return a[0][b[k]]; }(2); }";
        for start in 0..text.len() {
            for end in start..=text.len() {
                assert!(viewed_arrays(&text[start..end]).len() <= 2);
            }
        }
    }
}
