//! Lets a lambda use a variable-length array under g++, as LeetCode's clang++ does. The lambda captures a
//! view of the same storage under the array's name, so its body stays as it is. That is done only where the
//! body names nothing but single elements, since only there is a view sure to do as the array would.

use crate::language::outline::Outline;
use crate::language::outline::tokens::{Kind, Token, closing, outermost, split_at_commas};

/// What starts a statement that only looks like a declaration.
const KEYWORDS: [&str; 8] = [
    "return", "else", "do", "delete", "new", "throw", "case", "typedef",
];

#[derive(Clone, Copy)]
struct Array<'a> {
    name: &'a str,
    dimensions: usize,
}

/// The text with the captures added; nothing if there is none to add. Lines keep their numbers.
pub fn with_views(text: &str, outline: &Outline) -> Option<String> {
    let mut captures = Vec::new();
    scan(&outline.tokens, None, &mut captures);
    // A macro could hide a use.
    let is_in_macro = |name| {
        let macros = outline
            .directives
            .iter()
            .filter(|directive| directive.text.contains("define"));
        let mut words =
            macros.flat_map(|line| line.text.split(|c: char| !c.is_alphanumeric() && c != '_'));
        words.any(|word| word == name)
    };
    captures.retain(|(_, array)| !is_in_macro(array.name));
    let mut text = text.to_owned();
    captures
        .iter()
        .rev()
        .for_each(|(at, array)| text.insert_str(*at, &array.capture()));
    (!captures.is_empty()).then_some(text)
}

/// Reads one block, and adds each array to capture, with the offset of its lambda's `]`.
/// `locals` are the arrays in scope; nothing outside a function, where no array has a variable length.
fn scan<'a>(
    block: &[Token<'a>],
    mut locals: Option<Vec<Array<'a>>>,
    captures: &mut Vec<(usize, Array<'a>)>,
) {
    let (mut start, mut next) = (0, 0);
    while let Some(token) = block.get(next) {
        if let Some((bracket, body)) = lambda_by_reference(block, next) {
            let inside = &block[body + 1..closing(block, body)];
            let viewed = locals
                .iter()
                .flatten()
                .filter(|array| array.is_only_indexed_in(inside));
            captures.extend(viewed.map(|&array| (block[bracket].start, array)));
            // Lambdas inside it get the views by their own `&`.
            scan(inside, Some(Vec::new()), captures);
            next = closing(block, body);
        } else if token.text == "{" {
            let end = closing(block, next);
            let is_function = block[start..next].iter().any(|token| token.text == "(");
            scan(
                &block[next + 1..end],
                locals.clone().or(is_function.then(Vec::new)),
                captures,
            );
            let is_initialiser = block
                .get(end + 1)
                .is_some_and(|after| matches!(after.text, ";" | ","));
            (start, next) = (if is_initialiser { start } else { end + 1 }, end);
        } else if token.text == ";" {
            if let Some(locals) = &mut locals {
                for array in declared_in(&block[start..next]) {
                    locals.retain(|outer| outer.name != array.name);
                    locals.push(array);
                }
            }
            start = next + 1;
        }
        next += 1;
    }
}

/// The positions of its `]` and of its body's `{`, if a lambda that captures with `&` starts here.
fn lambda_by_reference(tokens: &[Token], start: usize) -> Option<(usize, usize)> {
    let [open, default, after, ..] = tokens.get(start..)? else {
        return None;
    };
    if (open.text, default.text) != ("[", "&") || !matches!(after.text, "]" | ",") {
        return None;
    }
    let bracket = closing(tokens, start);
    Some((
        bracket,
        (bracket..tokens.len()).find(|&position| tokens[position].text == "{")?,
    ))
}

/// The arrays of a declaration that have a length other than a plain number.
fn declared_in<'a>(statement: &[Token<'a>]) -> Vec<Array<'a>> {
    let mut arrays = Vec::new();
    for (index, part) in split_at_commas(statement).into_iter().enumerate() {
        let outer = outermost(part);
        let is_in_head =
            |&&at: &&usize| part[at].is_word() || matches!(part[at].text, ":" | "<" | "*");
        let (head, tail) = outer.split_at(outer.iter().take_while(is_in_head).count());
        let words: Vec<_> = head
            .iter()
            .map(|&at| part[at])
            .filter(Token::is_word)
            .collect();
        if index == 0 && (words.len() < 2 || KEYWORDS.contains(&words[0].text)) {
            break;
        }
        let lengths: Vec<_> = tail
            .iter()
            .take_while(|&&at| part[at].text == "[")
            .collect();
        let is_variable = |&&at: &&usize| {
            part[at + 1..closing(part, at)]
                .iter()
                .any(|token| token.kind == Kind::Word)
        };
        if let Some(name) = words.last().filter(|_| lengths.iter().any(is_variable)) {
            arrays.push(Array {
                name: name.text,
                dimensions: lengths.len(),
            });
        }
    }
    arrays
}

impl Array<'_> {
    fn is_only_indexed_in(&self, body: &[Token]) -> bool {
        let is_element = |&at: &usize| {
            let past_index = |at: usize| (body.get(at)?.text == "[").then(|| closing(body, at) + 1);
            (0..self.dimensions)
                .try_fold(at + 1, |at, _| past_index(at))
                .is_some()
        };
        let uses: Vec<_> = (0..body.len())
            .filter(|&at| body[at].text == self.name)
            .collect();
        let copies_captures = body
            .windows(2)
            .any(|pair| (pair[0].text, pair[1].text) == ("[", "="));
        !uses.is_empty() && uses.iter().all(is_element) && !copies_captures
    }

    fn capture(&self) -> String {
        let indexed = |times| format!("{}{}", self.name, "[0]".repeat(times));
        let size = |row| format!(", ::verdikt::array_bytes(&{row}, sizeof {row})");
        let sizes: String = (0..self.dimensions).map(indexed).map(size).collect();
        format!(
            ", {} = ::verdikt::view_of(&{}{sizes})",
            self.name,
            indexed(self.dimensions)
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::cpp::syntax::SYNTAX;

    fn viewed(text: &str) -> Vec<String> {
        let text = with_views(text, &Outline::of(text, &SYNTAX)).unwrap_or_default();
        let before_each = text.split(" = ::verdikt::view_of").collect::<Vec<_>>();
        let names = before_each
            .split_last()
            .unwrap()
            .1
            .iter()
            .map(|before| before.rsplit(' ').next());
        names.map(|name| name.unwrap().to_owned()).collect()
    }

    #[test]
    fn only_variable_arrays_in_scope_are_viewed() {
        let lambda = "auto g = [&](int i) { return a[i] + b[i][0]; };";
        for (before, expected) in [
            ("int a[n], b[n][2];", &["a", "b"][..]),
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
        ] {
            assert_eq!(
                viewed(&format!(
                    "int a[N]; struct S {{ int b[N][N]; void f() {{ {before} {lambda} }} }};"
                )),
                expected,
                "{before}"
            );
        }
    }

    #[test]
    fn any_use_but_of_an_element_leaves_it_alone() {
        let with = |body| {
            viewed(&format!(
                "void f() {{ int a[n][n]; [&] {{ a[0][a[1][1]] = 1; {body}; }} }}"
            ))
        };
        assert_eq!(with("g(&a[0][0], sizeof a[0][0])"), ["a"]);
        for body in [
            "sizeof a",
            "sizeof(a[0])",
            "auto&& row = a[0]",
            "swap(a, b)",
            "[a] {}",
            "[=] { a[0][0]; }",
        ] {
            assert_eq!(with(body), [""; 0], "{body}");
        }
    }

    #[test]
    fn no_cut_of_a_file_makes_it_panic() {
        let text = "int f(int n) { int a[n][n]{}, b[n]; return [&, n](auto k) -> int { return a[0][b[k]]; }(2); }";
        for (start, end) in
            (0..text.len()).flat_map(|start| (start..=text.len()).map(move |end| (start, end)))
        {
            assert!(viewed(&text[start..end]).len() <= 2);
        }
    }
}
