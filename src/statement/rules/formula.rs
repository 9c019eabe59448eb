//! Reads the arithmetic in a sentence, and writes it as the constraints language does.

use super::lexemes::{Kind, Lexeme};
use super::names::Names;

const MAX_NESTING: usize = 8;
const FUNCTIONS: [&str; 7] = ["min", "max", "abs", "sum", "len", "floor", "size"];
pub const RELATIONS: [&str; 6] = ["<", "<=", "==", "!=", ">=", ">"];

#[derive(Clone, Copy)]
pub struct Formula<'a> {
    pub rest: &'a [Lexeme],
    names: &'a Names,
    depth: usize,
}

impl<'a> Formula<'a> {
    pub fn new(rest: &'a [Lexeme], names: &'a Names) -> Self {
        Self {
            rest,
            names,
            depth: 0,
        }
    }

    fn eat(&mut self, wanted: &str) -> Option<()> {
        self.rest = self
            .rest
            .split_first()
            .filter(|(first, _)| first.text == wanted)?
            .1;
        Some(())
    }

    fn next(&mut self) -> Option<&'a Lexeme> {
        self.rest.split_off_first()
    }

    /// Nothing is used up unless it succeeds.
    fn attempt<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut inner = Self {
            depth: self.depth + 1,
            ..*self
        };
        let found = (inner.depth <= 4 * MAX_NESTING).then(|| read(&mut inner))??;
        self.rest = inner.rest;
        Some(found)
    }

    /// `[a, b]`, `(a, b)` or `{a, b}`. A gap in it is the item `...`.
    pub fn list(&mut self) -> Option<Vec<String>> {
        self.attempt(|formula| {
            let opener = &*formula.next()?.text;
            let (_, closer) = [("[", "]"), ("(", ")"), ("{", "}")]
                .into_iter()
                .find(|pair| pair.0 == opener)?;
            let items = formula.items()?;
            formula
                .eat(closer)
                .filter(|()| items.len() > 1 || opener == "[")
                .map(|()| items)
        })
    }

    fn items(&mut self) -> Option<Vec<String>> {
        let mut items = vec![self.expression()?];
        loop {
            let has_comma = self.eat(",").is_some();
            if self.eat("...").is_some() {
                items.push("...".to_owned());
                self.eat(",");
            } else if !has_comma {
                return Some(items);
            }
            items.push(self.expression()?);
        }
    }

    pub fn expression(&mut self) -> Option<String> {
        let mut text = self.attempt(Self::operand)?;
        while let Some(more) = self.attempt(Self::operation) {
            text += &more;
        }
        Some(text)
    }

    fn operation(&mut self) -> Option<String> {
        let operator = match &*self.next()?.text {
            "x" | "X" => "*",
            operator @ ("+" | "-" | "*" | "/" | "%" | "^") => operator,
            _ => return None,
        };
        let first = self.rest.first()?;
        let is_prose = first.kind == Kind::Name && !first.is_code && !self.starts_with_name();
        let operand = self
            .operand()
            .filter(|operand| !is_prose && !operand.starts_with(['\'', '"']))?;
        Some(if operator == "^" {
            format!("^{operand}")
        } else {
            format!(" {operator} {operand}")
        })
    }

    /// Whether the word that comes next shows by itself that it is no prose.
    pub fn starts_with_name(&self) -> bool {
        let Some((first, after)) = self.rest.split_first() else {
            return false;
        };
        let is_continued = match after {
            [dot, field, ..] if dot.text == "." => !field.follows_space && field.kind == Kind::Name,
            [next, ..] if next.text == "(" => FUNCTIONS.contains(&&*first.text),
            [next, ..] => {
                next.text == "[" && !next.follows_space && (first.is_code || !next.is_code)
            }
            [] => false,
        };
        is_continued
            || first.text.len() == 1
            || first.text.contains('_')
            || self.names.knows(&first.text)
    }

    fn operand(&mut self) -> Option<String> {
        let first = self.next()?;
        match (first.kind, &*first.text) {
            (Kind::Number, number) => {
                let is_factor =
                    |next: &Lexeme| !next.follows_space && next.text.len() == 1 && next.text != "x";
                match self
                    .rest
                    .first()
                    .filter(|next| next.kind == Kind::Name && is_factor(next))
                {
                    Some(_) => Some(format!("{number} * {}", self.next()?.text)),
                    None => Some(number.to_owned()),
                }
            }
            (Kind::Quoted, "'''") => Some("\"'\"".to_owned()),
            (Kind::Quoted, quoted) => Some(quoted.to_owned()),
            (Kind::Name, name) if FUNCTIONS.contains(&name) && self.eat("(").is_some() => {
                let arguments = self.items()?.join(", ");
                self.eat(")")?;
                Some(match name {
                    "len" | "size" => format!("{arguments}.length"),
                    "floor" => format!("({arguments})"),
                    _ => format!("{name}({arguments})"),
                })
            }
            (Kind::Name, name) => Some(self.path(name)),
            (_, "-") if self.rest.first()?.kind != Kind::Quoted => {
                Some(format!("-{}", self.attempt(Self::operand)?))
            }
            (_, "(") => self.enclosed(")").map(|inner| format!("({inner})")),
            (_, "{") => self.enclosed("}").map(|inner| format!("({inner})")),
            (_, "|") => self
                .enclosed("|")
                .map(|inner| match self.names.has_length(&inner) {
                    true => format!("{inner}.length"),
                    false => format!("abs({inner})"),
                }),
            _ => None,
        }
    }

    fn enclosed(&mut self, closer: &str) -> Option<String> {
        let inner = self.expression()?;
        self.eat(closer).map(|()| inner)
    }

    fn path(&mut self, name: &str) -> String {
        // `start_{i+1}` without its markup.
        if let [plus, one, rest @ ..] = self.rest
            && (&*plus.text, &*one.text, plus.follows_space) == ("+", "1", false)
            && let Some(field) = self
                .names
                .field_of_other_row(&format!("{name}+1"))
                .filter(|_| !name.contains('_'))
        {
            self.rest = rest;
            return field;
        }
        let mut path = self.names.unabbreviated(name);
        while let Some(step) = self.attempt(|formula| formula.step(path.matches('[').count())) {
            path += &step;
        }
        path
    }

    fn step(&mut self, level: usize) -> Option<String> {
        let first = self.next().filter(|first| !first.follows_space)?;
        match &*first.text {
            "[" => {
                let position = self.enclosed("]")?;
                // In `grid[row][col]`, the words are indices.
                let is_word =
                    position.len() > 1 && position.bytes().all(|byte| byte.is_ascii_alphabetic());
                let letter = ["i", "j", "k"]
                    .get(level)
                    .filter(|_| is_word && !self.names.knows(&position));
                Some(format!("[{}]", letter.map_or(&*position, |letter| letter)))
            }
            "." => {
                let field = self
                    .next()
                    .filter(|field| field.kind == Kind::Name && !field.follows_space)?;
                self.attempt(|formula| formula.eat("(").and_then(|()| formula.eat(")")));
                Some(match &*field.text {
                    "size" | "len" | "Length" => ".length".to_owned(),
                    "value" => ".val".to_owned(),
                    field => format!(".{field}"),
                })
            }
            _ => None,
        }
    }
}
