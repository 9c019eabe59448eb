//! A recursive-descent parser for one line of the constraints language.
//!
//! Each function parses one row of this grammar:
//!
//! ```text
//! line        = "let" atom "=" sum | "for" condition ":" condition | "before" atoms ":" condition | condition
//! condition   = conjunction { "or" conjunction }
//! conjunction = comparison { "and" comparison }
//! comparison  = operands [ "not" ] ( "in" | "matches" ) sum | operands { relation operands }
//! operands    = sum { "," sum }
//! sum         = product { ( "+" | "-" ) product }
//! product     = power { ( "*" | "/" | "%" ) power }
//! power       = "-" power | postfix [ "^" power ]
//! postfix     = atom { "[" sum "]" | "." name }
//! atom        = number | string | name | name "_{" items "}" | name "(" items ")" | "[" items "]"
//!             | "(" condition ")" | "{" condition "}" | "|" sum "|"
//! ```

use super::tokens::{LineToken, tokenize};
use super::{Form, Line, MAX_NESTING, Syntax};
use crate::constraints::{LineError, Number, Operator, Relation};

/// Limits how many comparisons one relation stands for. `a, b < c, d` stands for four.
const MAX_PAIRS: usize = 64;

const RELATIONS: [(&str, Relation); 6] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
    (">=", Relation::AtLeast),
    (">", Relation::Greater),
];
const SUM_OPERATORS: [(&str, Operator); 2] = [("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCT_OPERATORS: [(&str, Operator); 3] = [
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
];

type Parsed<T = Syntax> = Result<T, LineError>;

pub fn parse(line: &str) -> Parsed<Line> {
    let mut parser = LineParser {
        tokens: tokenize(line)?,
        next: 0,
        depth: 0,
    };
    let line = parser.line()?;
    let message = match parser.peek() {
        LineToken::End => return Ok(line),
        LineToken::Symbol("=") => "`=` is only for `let` lines; compare with `==`",
        LineToken::Symbol("|") => "this `|` has no matching `|`; write `or` between two rules",
        _ => "there is extra text after the rule; add an operator here, or remove the text",
    };
    Err(parser.error(message))
}

/// What a comma means in a condition.
#[derive(Clone, Copy, PartialEq)]
enum Comma {
    /// The comma is part of the condition, as in `1 <= m, n`.
    JoinsOperands,
    /// The comma ends the condition, as in `min(m, n)`.
    EndsItem,
}

struct LineParser {
    /// Each token with its byte offset.
    tokens: Vec<(usize, LineToken)>,
    /// The index of the next token to read.
    next: usize,
    /// How many brackets and operators enclose the next token.
    depth: usize,
}

impl LineParser {
    fn line(&mut self) -> Parsed<Line> {
        if self.eat_line_keyword("let") {
            let names = self.atom()?;
            self.expect("=")?;
            Ok(Line::Let(names, self.sum()?))
        } else if self.eat_line_keyword("for") {
            let guard = self.condition(Comma::JoinsOperands)?;
            self.expect(":")?;
            Ok(Line::For(guard, self.condition(Comma::JoinsOperands)?))
        } else if self.eat_line_keyword("before") {
            let methods = self.separated(",", Self::atom)?;
            self.expect(":")?;
            Ok(Line::Before(methods, self.condition(Comma::JoinsOperands)?))
        } else {
            Ok(Line::Rule(self.condition(Comma::JoinsOperands)?))
        }
    }

    fn condition(&mut self, comma: Comma) -> Parsed {
        let alternatives = self.separated("or", |parser| parser.conjunction(comma))?;
        Ok(join(Form::Any, alternatives))
    }

    fn conjunction(&mut self, comma: Comma) -> Parsed {
        let parts = self.separated("and", |parser| parser.comparison(comma))?;
        Ok(join(Form::All, parts))
    }

    fn comparison(&mut self, comma: Comma) -> Parsed {
        let lefts = self.operands(comma)?;
        let is_negated = self.eat("not");
        let offset = self.offset();
        let make_form = if self.eat("in") {
            Form::In
        } else if self.eat("matches") {
            Form::Matches
        } else if is_negated {
            return Err(self.error("`not` must be followed by `in` or `matches`; add one of them"));
        } else {
            return self.relation_chain(lefts, comma);
        };
        let right = self.sum()?;
        let mut conditions = Vec::new();
        for left in lefts {
            let mut condition = make_form(Box::new([left, right.clone()])).into_node(offset);
            if is_negated {
                condition = Form::Not(Box::new(condition)).into_node(offset);
            }
            conditions.push(condition);
        }
        Ok(join(Form::All, conditions))
    }

    /// Parses the rest of a chain such as `1 <= m, n <= 9`, and returns one comparison for each pair of
    /// neighbouring operands. If no relation follows, it returns the operands themselves.
    fn relation_chain(&mut self, mut lefts: Vec<Syntax>, comma: Comma) -> Parsed {
        let mut comparisons = Vec::new();
        // These are the operands before a `==`, which the next relation applies to as well. In
        // `n == a[i] <= 9`, the bound thus holds for `n` even if `a` is empty.
        let mut equal_to_lefts = Vec::new();
        loop {
            let offset = self.offset();
            let Some(relation) = self.eat_one_of(&RELATIONS) else {
                break;
            };
            // In `1 <= a <= 5, 1 <= b`, the comma would make `5, 1` one side and so give `a <= 1`, which the user
            // does not mean.
            let has_comma_inside_chain = !comparisons.is_empty() && lefts.len() > 1;
            if has_comma_inside_chain
                && let Some(number) = lefts.iter().find(|left| is_number(left))
            {
                let message = "a comma cannot separate two rules; join them with `and`";
                return Err(LineError::new(number.offset, message));
            }
            let rights = self.operands(comma)?;
            lefts.append(&mut equal_to_lefts);
            if lefts.len() * rights.len() > MAX_PAIRS {
                let message = format!(
                    "this comparison has more than {MAX_PAIRS} pairs of values; split the line"
                );
                return Err(LineError::new(offset, message));
            }
            for left in &lefts {
                for right in &rights {
                    let sides = Box::new([left.clone(), right.clone()]);
                    comparisons.push(Form::Compare(relation, sides).into_node(offset));
                }
            }
            if relation == Relation::Equal {
                equal_to_lefts = lefts;
            }
            lefts = rights;
        }
        if comparisons.is_empty() {
            Ok(join(Form::All, lefts))
        } else {
            Ok(join(Form::All, comparisons))
        }
    }

    fn operands(&mut self, comma: Comma) -> Parsed<Vec<Syntax>> {
        if comma == Comma::EndsItem {
            return Ok(vec![self.sum()?]);
        }
        let operands = self.separated(",", Self::sum)?;
        if let Some(pair) = operands.windows(2).find(|pair| pair.iter().all(is_number)) {
            let message = "a comma cannot stand between two numbers; \
                           write a number without commas, and join two rules with `and`";
            return Err(LineError::new(pair[0].offset, message));
        }
        Ok(operands)
    }

    fn sum(&mut self) -> Parsed {
        self.left_associative(&SUM_OPERATORS, Self::product)
    }

    fn product(&mut self) -> Parsed {
        self.left_associative(&PRODUCT_OPERATORS, Self::power)
    }

    fn left_associative(
        &mut self,
        operators: &[(&str, Operator)],
        operand: fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let outer_depth = self.depth;
        let mut left = operand(self)?;
        while let Some(operator) = self.eat_one_of(operators) {
            self.increase_depth()?;
            left = arithmetic(operator, left, operand(self)?);
        }
        self.depth = outer_depth;
        Ok(left)
    }

    /// Parses a power or a negation. `-2^31` becomes `0 - 2^31`.
    fn power(&mut self) -> Parsed {
        let offset = self.offset();
        if self.eat("-") {
            let zero = Form::Number(Number::ZERO).into_node(offset);
            return Ok(arithmetic(
                Operator::Subtract,
                zero,
                self.nested(Self::power)?,
            ));
        }
        let base = self.nested(Self::postfix)?;
        if self.eat("^") {
            Ok(arithmetic(Operator::Power, base, self.nested(Self::power)?))
        } else {
            Ok(base)
        }
    }

    fn postfix(&mut self) -> Parsed {
        let mut node = self.atom()?;
        loop {
            if self.eat("[") {
                let subscript = self.sum()?;
                self.expect("]")?;
                let offset = node.offset;
                node = Form::Subscript(Box::new([node, subscript])).into_node(offset);
            } else if self.eat(".") {
                node = self.field(node)?;
            } else {
                return Ok(node);
            }
            self.increase_depth()?;
        }
    }

    /// Parses the name after `owner.`.
    fn field(&mut self, owner: Syntax) -> Parsed {
        let offset = self.offset();
        let LineToken::Word(name) = self.take() else {
            return Err(LineError::new(
                offset,
                "a `.` needs a name after it, such as `length`",
            ));
        };
        if self.eat("(") {
            let message = "a constraint cannot call a method; write a length as `.length`";
            return Err(LineError::new(offset, message));
        }
        Ok(Form::Field(Box::new(owner), name).into_node(offset))
    }

    fn atom(&mut self) -> Parsed {
        let offset = self.offset();
        let form = match self.take() {
            LineToken::Number(number) => return self.number_or_multiple(number, offset),
            LineToken::Text(text) => Form::Text(text),
            LineToken::Word(name) => return self.name_or_call(name, offset),
            LineToken::Symbol("[") => Form::List(self.items("]")?),
            LineToken::Symbol("(") => return self.bracketed_condition(")"),
            LineToken::Symbol("{") => return self.bracketed_condition("}"),
            LineToken::Symbol("|") => {
                let inner = self.nested(Self::sum)?;
                self.expect("|")?;
                Form::Bars(Box::new(inner))
            }
            _ => {
                return Err(LineError::new(
                    offset,
                    "a name or a number is missing here; add it",
                ));
            }
        };
        Ok(form.into_node(offset))
    }

    /// Finishes an atom that starts with a number. If a name follows with no space, as in `2n`, it is a product.
    fn number_or_multiple(&mut self, number: Number, offset: usize) -> Parsed {
        let node = Form::Number(number).into_node(offset);
        let is_name_next = match self.peek() {
            LineToken::Word(word) => !["and", "or", "in", "not"].contains(&word.as_str()),
            _ => false,
        };
        // There is no space if the name starts exactly where the digits of the number end.
        if is_name_next && self.offset() == offset + number.to_string().len() {
            Ok(arithmetic(
                Operator::Multiply,
                node,
                self.nested(Self::power)?,
            ))
        } else {
            Ok(node)
        }
    }

    /// Finishes an atom that starts with a name: `a_{i,j}`, `f(x)` or the name alone.
    fn name_or_call(&mut self, name: String, offset: usize) -> Parsed {
        if let Some(list) = name.strip_suffix('_')
            && self.eat("{")
        {
            let mut node = Form::Name(list.to_owned()).into_node(offset);
            for subscript in self.items("}")? {
                self.increase_depth()?;
                node = add_braced_subscript(node, subscript);
            }
            Ok(node)
        } else if self.eat("(") {
            Ok(Form::Call(name, self.items(")")?).into_node(offset))
        } else {
            Ok(Form::Name(name).into_node(offset))
        }
    }

    fn bracketed_condition(&mut self, closing_bracket: &str) -> Parsed {
        let inner = self.nested(|parser| parser.condition(Comma::JoinsOperands))?;
        self.expect(closing_bracket)?;
        Ok(inner)
    }

    /// Parses one or more items with commas between them, and then the closing bracket.
    fn items(&mut self, closing_bracket: &str) -> Parsed<Vec<Syntax>> {
        let items = self
            .nested(|parser| parser.separated(",", |parser| parser.condition(Comma::EndsItem)))?;
        self.expect(closing_bracket)?;
        Ok(items)
    }

    fn separated(
        &mut self,
        separator: &str,
        parse: impl Fn(&mut Self) -> Parsed,
    ) -> Parsed<Vec<Syntax>> {
        let mut parts = vec![parse(self)?];
        while self.eat(separator) {
            parts.push(parse(self)?);
        }
        Ok(parts)
    }

    /// Runs `parse` one level deeper.
    fn nested<T>(&mut self, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let outer_depth = self.depth;
        self.increase_depth()?;
        let parsed = parse(self);
        self.depth = outer_depth;
        parsed
    }

    fn increase_depth(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(self.error(format!(
                "brackets and operators can nest at most {MAX_NESTING} deep; simplify the line"
            )));
        }
        Ok(())
    }

    fn peek(&self) -> &LineToken {
        &self.tokens[self.next].1
    }

    /// Returns the byte offset of the next token.
    fn offset(&self) -> usize {
        self.tokens[self.next].0
    }

    fn error(&self, message: impl Into<String>) -> LineError {
        LineError::new(self.offset(), message)
    }

    /// Consumes the next token. It never moves past [`LineToken::End`].
    fn take(&mut self) -> LineToken {
        let token = self.peek().clone();
        if token != LineToken::End {
            self.next += 1;
        }
        token
    }

    /// Consumes the next token if it is this symbol or word, and returns whether it did.
    fn eat(&mut self, expected: &str) -> bool {
        let is_next = match self.peek() {
            LineToken::Symbol(symbol) => *symbol == expected,
            LineToken::Word(word) => word == expected,
            _ => false,
        };
        if is_next {
            self.next += 1;
        }
        is_next
    }

    /// Consumes the next token if it is one of the symbols in the table, and returns its meaning.
    fn eat_one_of<T: Copy>(&mut self, table: &[(&str, T)]) -> Option<T> {
        for &(symbol, meaning) in table {
            if self.eat(symbol) {
                return Some(meaning);
            }
        }
        None
    }

    /// Consumes `let`, `for` or `before`. A parameter can have such a name too, as in `before[i] < 5`, so the
    /// word counts as a keyword only if an operand follows it.
    fn eat_line_keyword(&mut self, keyword: &str) -> bool {
        let is_operand_next = match self.tokens.get(self.next + 1) {
            Some((_, LineToken::Word(word))) => !["in", "not", "matches"].contains(&word.as_str()),
            Some((_, LineToken::Symbol("[" | "("))) => keyword != "before",
            Some((_, LineToken::Number(_) | LineToken::Text(_))) => true,
            _ => false,
        };
        is_operand_next && self.eat(keyword)
    }

    fn expect(&mut self, symbol: &str) -> Parsed<()> {
        if self.eat(symbol) {
            Ok(())
        } else {
            Err(self.error(format!("a `{symbol}` is missing here; add it")))
        }
    }
}

fn is_number(node: &Syntax) -> bool {
    matches!(node.form, Form::Number(_))
}

fn arithmetic(operator: Operator, left: Syntax, right: Syntax) -> Syntax {
    let offset = left.offset;
    Form::Arithmetic(operator, Box::new([left, right])).into_node(offset)
}

/// Makes the node for `list_{subscript}`. A simple case such as `a_{i}` becomes the name `a_i`, which the resolver
/// splits later. The parser cannot know whether `i` is a subscript, or a part of a name as in `a_{max}`.
fn add_braced_subscript(list: Syntax, subscript: Syntax) -> Syntax {
    let offset = list.offset;
    let form = match (&list.form, &subscript.form) {
        (Form::Name(name), Form::Name(word)) if !word.contains('_') => {
            Form::Name(format!("{name}_{word}"))
        }
        (Form::Name(name), Form::Number(Number::Integer(number))) => {
            Form::Name(format!("{name}_{number}"))
        }
        _ => Form::Subscript(Box::new([list, subscript])),
    };
    form.into_node(offset)
}

/// Joins one or more parts with `Form::All` or `Form::Any`. One part alone is returned as it is.
fn join(make_form: fn(Vec<Syntax>) -> Form, mut parts: Vec<Syntax>) -> Syntax {
    if parts.len() == 1 {
        return parts.remove(0);
    }
    let offset = parts[0].offset;
    make_form(parts).into_node(offset)
}
