//! Lets a lambda use a variable-length array under g++, as LeetCode's clang++ does. The lambda captures a
//! view of the same storage under the array's name, so its body stays as it is.

use crate::language::outline::Outline;
use crate::language::outline::tokens::{Kind, Token, closing, outermost, split_at_commas};

/// What starts a statement that only looks like a declaration.
const KEYWORDS: [&str; 8] = ["return", "else", "do", "delete", "new", "throw", "case", "typedef"];

struct Array<'a> {
    name: &'a str,
    dimensions: usize,
}

/// The text with the captures added; nothing if there is none to add. Lines keep their numbers.
pub fn with_views(text: &str, outline: &Outline) -> Option<String> {
    // A view's size is not its array's, and a macro could hide that it is asked for.
    if outline.directives.iter().any(|directive| directive.text.contains("sizeof")) {
        return None;
    }
    let mut captures = Vec::new();
    scan(&outline.tokens, &mut Vec::new(), &mut captures);
    let mut text = text.to_owned();
    captures.iter().rev().for_each(|(at, capture)| text.insert_str(*at, capture));
    (!captures.is_empty()).then_some(text)
}

/// Reads one block, in which `visible` are in scope, and adds each capture with its offset.
fn scan<'a>(block: &[Token<'a>], visible: &mut Vec<Array<'a>>, captures: &mut Vec<(usize, String)>) {
    let (outer, mut start, mut next) = (visible.len(), 0, 0);
    while let Some(token) = block.get(next) {
        if let Some((bracket, body)) = lambda_by_reference(block, next) {
            let inside = &block[body + 1..closing(block, body)];
            let is_innermost = |&(at, array): &(usize, &Array)| {
                visible[at + 1..].iter().all(|inner| inner.name != array.name)
            };
            let arrays = visible.iter().enumerate().filter(is_innermost).map(|(_, array)| array);
            let viewed = arrays.filter(|array| array.is_only_indexed_in(inside));
            captures.extend(viewed.map(|array| (block[bracket].start, array.capture())));
            // Lambdas inside it get the views by its own `&`.
            scan(inside, &mut Vec::new(), captures);
            next = closing(block, body);
        } else if token.text == "{" {
            let end = closing(block, next);
            scan(&block[next + 1..end], visible, captures);
            let is_initialiser = block.get(end + 1).is_some_and(|after| matches!(after.text, ";" | ","));
            (start, next) = (if is_initialiser { start } else { end + 1 }, end);
        } else if token.text == ";" {
            visible.extend(declared_in(&block[start..next]));
            start = next + 1;
        }
        next += 1;
    }
    visible.truncate(outer);
}

/// The positions of its `]` and of its body's `{`, if a lambda that captures with `&` starts here.
fn lambda_by_reference(tokens: &[Token], start: usize) -> Option<(usize, usize)> {
    let [open, default, after, ..] = tokens.get(start..)? else { return None };
    if (open.text, default.text) != ("[", "&") || !matches!(after.text, "]" | ",") {
        return None;
    }
    let bracket = closing(tokens, start);
    Some((bracket, (bracket..tokens.len()).find(|&position| tokens[position].text == "{")?))
}

/// The arrays of a declaration that have a length other than a plain number.
fn declared_in<'a>(statement: &[Token<'a>]) -> Vec<Array<'a>> {
    let mut arrays = Vec::new();
    for (index, part) in split_at_commas(statement).into_iter().enumerate() {
        let outer = outermost(part);
        let is_in_head = |&&at: &&usize| part[at].is_word() || matches!(part[at].text, ":" | "<" | "*");
        let (head, tail) = outer.split_at(outer.iter().take_while(is_in_head).count());
        let words: Vec<_> = head.iter().map(|&at| part[at]).filter(Token::is_word).collect();
        if index == 0 && (words.len() < 2 || KEYWORDS.contains(&words[0].text)) {
            break;
        }
        let lengths: Vec<_> = tail.iter().take_while(|&&at| part[at].text == "[").collect();
        let is_variable =
            |&&at: &&usize| part[at + 1..closing(part, at)].iter().any(|token| token.kind == Kind::Word);
        if let Some(name) = words.last().filter(|_| lengths.iter().any(is_variable)) {
            arrays.push(Array { name: name.text, dimensions: lengths.len() });
        }
    }
    arrays
}

impl Array<'_> {
    /// Whether the body uses it, and only in ways in which a view does the same or does not compile.
    fn is_only_indexed_in(&self, body: &[Token]) -> bool {
        let text = |at: usize| body.get(at).map_or("", |token| token.text);
        let uses: Vec<_> = (0..body.len()).filter(|&at| text(at) == self.name).collect();
        let is_whole = |&at: &usize| {
            let mut before = body[..at].iter().rev().map(|token| token.text);
            match before.find(|text| !matches!(*text, "(" | "*")) {
                Some("sizeof" | "decltype") => true,
                Some("&" | ":") => text(at + 1) != "[",
                _ => false,
            }
        };
        !uses.is_empty() && !uses.iter().any(is_whole)
    }

    fn capture(&self) -> String {
        let name = self.name;
        let indexed = |times| format!("{name}{}", "[0]".repeat(times));
        let rows: String = (1..self.dimensions).map(|times| format!(", sizeof {}", indexed(times))).collect();
        format!(", {name} = ::verdikt::view_of(&{name}, &{}{rows})", indexed(self.dimensions))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Language;

    fn viewed(text: &str) -> Vec<String> {
        let text = with_views(text, &Outline::of(text, Language::Cpp)).unwrap_or_default();
        let before_each = text.split(" = ::verdikt::view_of").collect::<Vec<_>>();
        let names = before_each.split_last().unwrap().1.iter().map(|before| before.rsplit(' ').next());
        names.map(|name| name.unwrap().to_owned()).collect()
    }

    #[test]
    fn only_variable_arrays_in_scope_are_viewed() {
        let lambda = "auto g = [&](int i) { return a[i] + b[i][0]; };";
        for (before, expected) in [
            ("int a[n], b[n][2];", &["a", "b"][..]),
            ("if (n) {} std::pair<int, int>* a[n + 1]{}; int k = 0, b[2][k];", &["a", "b"]),
            ("int a[3]; { int b[n][n]; }", &[]),
            ("return a[n]; k = a[n]; cin >> a[n]; cout << a[n]; a[n] = 1; f(k, a[n]);", &[]),
            ("#define CLEAR(x) memset(x, 0, sizeof x)\nint a[n];", &[]),
        ] {
            assert_eq!(viewed(&format!("{before} {lambda}")), expected, "{before}");
        }
    }

    #[test]
    fn a_use_that_needs_the_whole_array_leaves_it_alone() {
        for body in ["sizeof a", "sizeof(a[0])", "sizeof(*a)", "for (int x : a) k++", "f(&a)"] {
            assert_eq!(viewed(&format!("int a[n]; [&] {{ a[0] = 1; {body}; }}")), [""; 0], "{body}");
        }
    }

    #[test]
    fn no_cut_of_a_file_makes_it_panic() {
        let text =
            "int f(int n) { int a[n][n]{}, b[n]; return [&, n](auto k) -> int { return a[0][b[k]]; }(2); }";
        for (start, end) in
            (0..text.len()).flat_map(|start| (start..=text.len()).map(move |end| (start, end)))
        {
            assert!(viewed(&text[start..end]).len() <= 2);
        }
    }
}
