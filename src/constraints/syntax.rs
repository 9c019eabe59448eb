//! Reads one line of the constraints language, knowing nothing of its names.

use super::tokens::{Token, tokens};
use super::{LineError, Number, Operator, Relation};

/// Brackets and operators both count, as each is a level of recursion.
const MAX_NESTING: usize = 64;
const RELATIONS: [(&str, Relation); 6] = [
    ("<", Relation::Less),
    ("<=", Relation::AtMost),
    ("==", Relation::Equal),
    ("!=", Relation::Unequal),
    (">=", Relation::AtLeast),
    (">", Relation::Greater),
];
const SUMS: [(&str, Operator); 2] = [("+", Operator::Add), ("-", Operator::Subtract)];
const PRODUCTS: [(&str, Operator); 3] = [
    ("*", Operator::Multiply),
    ("/", Operator::Divide),
    ("%", Operator::Remainder),
];

pub enum Line {
    Rule(Syntax),
    /// A name, or a list of names, and what it stands for.
    Let(Syntax, Syntax),
    For(Syntax, Syntax),
    Before(Vec<Syntax>, Syntax),
}

#[derive(Debug, Clone)]
pub struct Syntax {
    /// An offset in the line.
    pub at: usize,
    pub form: Form,
}

#[derive(Debug, Clone)]
pub enum Form {
    Number(Number),
    Text(String),
    Name(String),
    List(Vec<Syntax>),
    Call(String, Vec<Syntax>),
    Subscript(Box<[Syntax; 2]>),
    /// `|x|`: a length, or a magnitude.
    Bars(Box<Syntax>),
    Field(Box<Syntax>, String),
    Arithmetic(Operator, Box<[Syntax; 2]>),
    Compare(Relation, Box<[Syntax; 2]>),
    In(Box<[Syntax; 2]>),
    Matches(Box<[Syntax; 2]>),
    Not(Box<Syntax>),
    All(Vec<Syntax>),
    Any(Vec<Syntax>),
}

type Parsed<T = Syntax> = Result<T, LineError>;

pub fn parse(line: &str) -> Parsed<Line> {
    let mut parser = Parser {
        tokens: tokens(line)?,
        next: 0,
        depth: 0,
    };
    let line = parser.line()?;
    match parser.peek() {
        Token::End => Ok(line),
        Token::Sign("=") => Err(parser.mistake("only `let` takes `=`; compare with `==`")),
        Token::Sign("|") => {
            Err(parser.mistake("this `|` has no partner; write `or` between two rules"))
        }
        _ => {
            Err(parser
                .mistake("the rule should end here; put an operator before this, or remove it"))
        }
    }
}

struct Parser {
    tokens: Vec<(usize, Token)>,
    next: usize,
    depth: usize,
}

impl Parser {
    fn peek(&self) -> &Token {
        &self.tokens[self.next].1
    }

    fn at(&self) -> usize {
        self.tokens[self.next].0
    }

    fn mistake(&self, message: impl Into<String>) -> LineError {
        LineError::new(self.at(), message)
    }

    fn eat(&mut self, wanted: &str) -> bool {
        let is_there = match self.peek() {
            Token::Sign(sign) => *sign == wanted,
            Token::Word(word) => word == wanted,
            _ => false,
        };
        self.next += usize::from(is_there);
        is_there
    }

    fn eat_one_of<T: Copy>(&mut self, choices: &[(&str, T)]) -> Option<T> {
        choices
            .iter()
            .find(|(sign, _)| self.eat(sign))
            .map(|&(_, meaning)| meaning)
    }

    /// A parameter may be called `before` too, but then no operand follows it.
    fn eat_keyword(&mut self, keyword: &str) -> bool {
        let is_operand = |(_, token): &(usize, Token)| match token {
            Token::Word(word) => !["in", "not", "matches"].contains(&&**word),
            Token::Sign(sign) => ["[", "("].contains(sign) && keyword != "before",
            token => *token != Token::End,
        };
        self.tokens.get(self.next + 1).is_some_and(is_operand) && self.eat(keyword)
    }

    fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.eat(sign) {
            Ok(())
        } else {
            Err(self.mistake(format!("a `{sign}` is missing here; add it")))
        }
    }

    fn deepen(&mut self) -> Parsed<()> {
        self.depth += 1;
        if self.depth > MAX_NESTING {
            return Err(self.mistake(format!(
                "brackets and operators nest at most {MAX_NESTING} deep; simplify this"
            )));
        }
        Ok(())
    }

    fn nested<T>(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<T>) -> Parsed<T> {
        let depth = self.depth;
        self.deepen()?;
        let parsed = parse(self);
        self.depth = depth;
        parsed
    }

    fn line(&mut self) -> Parsed<Line> {
        if self.eat_keyword("let") {
            let names = self.atom()?;
            self.expect("=")?;
            Ok(Line::Let(names, self.sum()?))
        } else if self.eat_keyword("for") {
            let guard = self.condition(true)?;
            self.expect(":")?;
            Ok(Line::For(guard, self.condition(true)?))
        } else if self.eat_keyword("before") {
            let methods = self.several(",", Self::atom)?;
            self.expect(":")?;
            Ok(Line::Before(methods, self.condition(true)?))
        } else {
            self.condition(true).map(Line::Rule)
        }
    }

    fn several(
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

    /// Among a call's arguments, a comma ends it and does not make a list.
    fn condition(&mut self, takes_lists: bool) -> Parsed {
        let conjunction = |parser: &mut Self| {
            Ok(joined(
                Form::All,
                parser.several("and", |parser| parser.comparison(takes_lists))?,
            ))
        };
        Ok(joined(Form::Any, self.several("or", conjunction)?))
    }

    fn operands(&mut self, takes_lists: bool) -> Parsed<Vec<Syntax>> {
        let operands = if takes_lists {
            self.several(",", Self::sum)?
        } else {
            vec![self.sum()?]
        };
        let is_number = |operand: &Syntax| matches!(operand.form, Form::Number(_));
        match operands.windows(2).find(|pair| pair.iter().all(is_number)) {
            Some(pair) => Err(LineError::new(
                pair[0].at,
                "a comma makes a list; write a number without it, and join two rules with `and`",
            )),
            None => Ok(operands),
        }
    }

    fn comparison(&mut self, takes_lists: bool) -> Parsed {
        let mut lefts = self.operands(takes_lists)?;
        let is_negated = self.eat("not");
        let at = self.at();
        let forms: [(_, fn(_) -> _); 2] = [("in", Form::In), ("matches", Form::Matches)];
        if let Some(form) = self.eat_one_of(&forms) {
            let right = self.sum()?;
            let test = |left| Syntax {
                at,
                form: form(Box::new([left, right.clone()])),
            };
            let negated = |test| {
                if is_negated {
                    Syntax {
                        at,
                        form: Form::Not(Box::new(test)),
                    }
                } else {
                    test
                }
            };
            return Ok(joined(
                Form::All,
                lefts.into_iter().map(test).map(negated).collect(),
            ));
        } else if is_negated {
            return Err(self.mistake("`not` goes before `in` or `matches`; add one of them"));
        }
        let (mut pairs, mut equals) = (Vec::new(), Vec::new());
        while let (at, Some(relation)) = (self.at(), self.eat_one_of(&RELATIONS)) {
            // In `1 <= a <= 5, 1 <= b`, the comma would make `a <= 1`.
            let number = lefts
                .iter()
                .find(|left| matches!(left.form, Form::Number(_)));
            if let (Some(number), 2.., 1..) = (number, lefts.len(), pairs.len()) {
                return Err(LineError::new(
                    number.at,
                    "this reads as two rules; join them with `and`, not a comma",
                ));
            }
            let rights = self.operands(takes_lists)?;
            lefts.append(&mut equals);
            if lefts.len() * rights.len() > MAX_NESTING {
                return Err(LineError::new(
                    at,
                    format!("this compares over {MAX_NESTING} pairs; split the line"),
                ));
            }
            for sides in itertools::iproduct!(&lefts, &rights) {
                pairs.push(Syntax {
                    at,
                    form: Form::Compare(relation, Box::new([sides.0.clone(), sides.1.clone()])),
                });
            }
            // In `n == a[i] <= 9`, the bound is on `n` too, even where `a` is empty.
            equals = std::mem::replace(&mut lefts, rights);
            equals.retain(|_| relation == Relation::Equal);
        }
        Ok(joined(
            Form::All,
            if pairs.is_empty() { lefts } else { pairs },
        ))
    }

    fn sum(&mut self) -> Parsed {
        self.chain(&SUMS, |parser| parser.chain(&PRODUCTS, Self::power))
    }

    fn chain(
        &mut self,
        operators: &[(&str, Operator)],
        operand: impl Fn(&mut Self) -> Parsed,
    ) -> Parsed {
        let depth = self.depth;
        let mut left = operand(self)?;
        while let Some(operator) = self.eat_one_of(operators) {
            self.deepen()?;
            left = arithmetic(operator, left, operand(self)?);
        }
        self.depth = depth;
        Ok(left)
    }

    /// `-2^31` is the negative of `2^31`.
    fn power(&mut self) -> Parsed {
        let at = self.at();
        if self.eat("-") {
            let zero = Syntax {
                at,
                form: Form::Number(0.into()),
            };
            return Ok(arithmetic(
                Operator::Subtract,
                zero,
                self.nested(Self::power)?,
            ));
        }
        let base = self.nested(Self::path)?;
        if self.eat("^") {
            Ok(arithmetic(Operator::Power, base, self.nested(Self::power)?))
        } else {
            Ok(base)
        }
    }

    fn path(&mut self) -> Parsed {
        let mut owner = self.atom()?;
        loop {
            owner = if self.eat("[") {
                let subscript = self.sum()?;
                self.expect("]")?;
                Syntax {
                    at: owner.at,
                    form: Form::Subscript(Box::new([owner, subscript])),
                }
            } else if self.eat(".") {
                let (at, Token::Word(field)) = self.tokens[self.next].clone() else {
                    return Err(self.mistake("a `.` needs a name after it, such as `length`"));
                };
                self.next += 1;
                if self.eat("(") {
                    return Err(LineError::new(
                        at,
                        "there are no methods; a length is `.length`",
                    ));
                }
                Syntax {
                    at,
                    form: Form::Field(Box::new(owner), field),
                }
            } else {
                return Ok(owner);
            };
            self.deepen()?;
        }
    }

    fn atom(&mut self) -> Parsed {
        let (at, token) = self.tokens[self.next].clone();
        self.next += usize::from(token != Token::End);
        let form = match token {
            // `2n`, with no space.
            Token::Number(number)
                if matches!(self.peek(), Token::Word(word) if !["and", "or", "in", "not"].contains(&&**word))
                    && self.at() == at + number.to_string().len() =>
            {
                let factor = Syntax {
                    at,
                    form: Form::Number(number),
                };
                return Ok(arithmetic(
                    Operator::Multiply,
                    factor,
                    self.nested(Self::power)?,
                ));
            }
            Token::Number(number) => Form::Number(number),
            Token::Text(text) => Form::Text(text),
            Token::Word(mut name) if name.ends_with('_') && self.eat("{") => {
                name.pop();
                let owner = Syntax {
                    at,
                    form: Form::Name(name),
                };
                return self
                    .items("}")?
                    .into_iter()
                    .try_fold(owner, |owner, subscript| {
                        self.deepen().map(|()| subscripted(owner, subscript))
                    });
            }
            Token::Word(name) if self.eat("(") => Form::Call(name, self.items(")")?),
            Token::Word(name) => Form::Name(name),
            Token::Sign("[") => Form::List(self.items("]")?),
            Token::Sign(opener @ ("(" | "{")) => {
                let inner = self.nested(|parser| parser.condition(true))?;
                return self
                    .expect(if opener == "(" { ")" } else { "}" })
                    .map(|()| inner);
            }
            Token::Sign("|") => {
                let inner = self.nested(Self::sum)?;
                self.expect("|")?;
                Form::Bars(Box::new(inner))
            }
            _ => {
                return Err(LineError::new(
                    at,
                    "a name or a number is missing here; add it",
                ));
            }
        };
        Ok(Syntax { at, form })
    }

    fn items(&mut self, closer: &str) -> Parsed<Vec<Syntax>> {
        let items = self.nested(|parser| parser.several(",", |parser| parser.condition(false)))?;
        self.expect(closer).map(|()| items)
    }
}

fn arithmetic(operator: Operator, left: Syntax, right: Syntax) -> Syntax {
    Syntax {
        at: left.at,
        form: Form::Arithmetic(operator, Box::new([left, right])),
    }
}

/// `a_{i}` is the name `a_i`, as only the problem tells a subscript from a part of a name such as `a_{max}`.
fn subscripted(owner: Syntax, subscript: Syntax) -> Syntax {
    let at = owner.at;
    let form = match (&owner.form, &subscript.form) {
        (Form::Name(name), Form::Name(word)) if !word.contains('_') => {
            Form::Name(format!("{name}_{word}"))
        }
        (Form::Name(name), Form::Number(Number::Whole(number))) => {
            Form::Name(format!("{name}_{number}"))
        }
        _ => Form::Subscript(Box::new([owner, subscript])),
    };
    Syntax { at, form }
}

impl Syntax {
    /// What a name such as `a_i` or `a_1` stands for, where it is not known as a whole.
    pub fn split_at_subscript(name: &str, at: usize) -> Option<[Self; 2]> {
        let (owner, last) = name
            .rsplit_once('_')
            .filter(|(owner, last)| !owner.is_empty() && !last.is_empty())?;
        let form = last.parse::<i64>().map_or_else(
            |_| Form::Name(last.to_owned()),
            |number| Form::Number(number.into()),
        );
        let owner = Self {
            at,
            form: Form::Name(owner.to_owned()),
        };
        (name.matches('_').count() < MAX_NESTING).then_some([owner, Self { at, form }])
    }
}

fn joined(form: fn(Vec<Syntax>) -> Form, mut parts: Vec<Syntax>) -> Syntax {
    if parts.len() == 1 {
        parts.swap_remove(0)
    } else {
        Syntax {
            at: parts[0].at,
            form: form(parts),
        }
    }
}
