//! Writes a syntax tree as a line of the constraints language. This is the inverse of `syntax::parse`.
//!
//! The parser expands a chain such as `1 <= a, b <= n` into its four comparisons, and does not record brackets. The
//! printer finds the chain again, and writes only the brackets that the meaning needs.

use super::syntax::{Form, Line, Syntax};
use super::{Number, Operator, Relation, with_subscripts};

/// How a line writes items and lengths. The parser reads both notations.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum LineNotation {
    /// `grid[i][j]` and `s.length`, as in the statement of a problem whose solution is a function.
    Function,
    /// `A_{i,j}` and `|S|`, as in the statement of a stdin/stdout problem.
    Contest,
}

/// The precedence of an operator, from the lowest to the highest. An `Atom`, such as a name, never needs brackets.
#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Precedence {
    Or,
    And,
    Comparison,
    Sum,
    Product,
    Negation,
    Power,
    Atom,
}

impl LineNotation {
    /// Returns the text that `problem.json` stores for the line.
    pub fn print(self, line: &Line) -> String {
        let unbracketed = |syntax| self.operand(syntax, Precedence::Or);
        match line {
            Line::Rule(rule) => unbracketed(rule),
            Line::Let(names, meaning) => {
                format!("let {} = {}", unbracketed(names), unbracketed(meaning))
            }
            Line::For(guard, rule) => {
                let mut guard = unbracketed(guard);
                // Without brackets, the parser would read `for -1 < i` as a parameter called `for`, minus 1.
                if guard.starts_with(['-', '|']) {
                    guard = format!("({guard})");
                }
                format!("for {guard}: {}", unbracketed(rule))
            }
            Line::Before(methods, rule) => {
                format!("before {}: {}", self.list(methods), unbracketed(rule))
            }
        }
    }

    /// Writes `syntax`, in brackets if its precedence is lower than `required`.
    fn operand(self, syntax: &Syntax, required: Precedence) -> String {
        let (text, precedence) = self.form(&syntax.form);
        if precedence < required {
            format!("({text})")
        } else {
            text
        }
    }

    fn joined(self, parts: &[Syntax], separator: &str, required: Precedence) -> String {
        let parts: Vec<String> = parts
            .iter()
            .map(|part| self.operand(part, required))
            .collect();
        parts.join(separator)
    }

    /// Writes the items of a list, or the arguments of a call.
    fn list(self, items: &[Syntax]) -> String {
        let mut texts = Vec::new();
        for item in items {
            // Without brackets, a comma in a chain would end the item.
            let required = match item.form {
                Form::All(_) | Form::Any(_) => Precedence::Atom,
                _ => Precedence::Or,
            };
            texts.push(self.operand(item, required));
        }
        texts.join(", ")
    }

    /// Writes one node without brackets around it, and returns the text with its precedence.
    fn form(self, form: &Form) -> (String, Precedence) {
        let value = |syntax| self.operand(syntax, Precedence::Sum);
        let atom = |text| (text, Precedence::Atom);
        match form {
            Form::Number(number) => atom(print_number(*number)),
            Form::Text(text) => atom(self.string(text)),
            Form::Name(name) => atom(name.clone()),
            Form::List(items) => atom(format!("[{}]", self.list(items))),
            Form::Call(name, arguments) => atom(format!("{name}({})", self.list(arguments))),
            Form::Subscript(sides) => atom(self.item(&sides[0], &sides[1])),
            Form::Bars(inner) => atom(format!("|{}|", value(inner))),
            Form::Field(owner, field) if field == "length" && self == Self::Contest => {
                atom(format!("|{}|", value(owner)))
            }
            Form::Field(owner, field) => {
                atom(format!("{}.{field}", self.operand(owner, Precedence::Atom)))
            }
            Form::Arithmetic(operator, sides) => self.arithmetic(*operator, sides),
            Form::Compare(relation, sides) => {
                let sign = sign_of(*relation);
                let text = format!("{} {sign} {}", value(&sides[0]), value(&sides[1]));
                (text, Precedence::Comparison)
            }
            Form::In(_) | Form::Matches(_) => {
                (self.in_or_matches(form, ""), Precedence::Comparison)
            }
            Form::Not(inner) => (
                self.in_or_matches(&inner.form, "not "),
                Precedence::Comparison,
            ),
            Form::All(parts) => match Chain::find(parts) {
                Some(chain) => (self.chain(&chain), Precedence::Comparison),
                None => {
                    let text = self.joined(parts, " and ", Precedence::Comparison);
                    (text, Precedence::And)
                }
            },
            Form::Any(parts) => (self.joined(parts, " or ", Precedence::And), Precedence::Or),
        }
    }

    /// Writes an `in` or a `matches`, which are the only forms that the language can negate. `negation` is either
    /// "not " or empty.
    fn in_or_matches(self, form: &Form, negation: &str) -> String {
        let value = |syntax| self.operand(syntax, Precedence::Sum);
        match form {
            Form::In(sides) => format!("{} {negation}in {}", value(&sides[0]), value(&sides[1])),
            Form::Matches(sides) => {
                let pattern = match &sides[1].form {
                    Form::Text(pattern) => quoted(pattern, '"'),
                    _ => value(&sides[1]),
                };
                format!("{} {negation}matches {pattern}", value(&sides[0]))
            }
            other => format!("{negation}({})", self.form(other).0),
        }
    }

    fn string(self, text: &str) -> String {
        let prefers_single_quotes = self == Self::Contest || text.chars().count() == 1;
        if prefers_single_quotes && !text.contains('\'') {
            quoted(text, '\'')
        } else {
            quoted(text, '"')
        }
    }

    /// Writes `list[position]`. In a contest's notation, all subscripts are written together, so `a[i][j]`
    /// becomes `a_{i,j}`.
    fn item(self, list: &Syntax, position: &Syntax) -> String {
        if self == Self::Function {
            let list = self.operand(list, Precedence::Atom);
            return format!("{list}[{}]", self.operand(position, Precedence::Sum));
        }
        let subscript = |position| self.operand(position, Precedence::Sum).replace(' ', "");
        let mut subscripts = vec![subscript(position)];
        let mut owner = list;
        while let Form::Subscript(sides) = &owner.form {
            subscripts.insert(0, subscript(&sides[1]));
            owner = &sides[0];
        }
        with_subscripts(&self.operand(owner, Precedence::Atom), &subscripts)
    }

    fn arithmetic(self, operator: Operator, sides: &[Syntax; 2]) -> (String, Precedence) {
        use Precedence::{Atom, Negation, Power, Product, Sum};

        let [left, right] = sides;
        // The last two values are the lowest precedence that each side can have without brackets.
        let (sign, precedence, left_requires, right_requires) = match operator {
            // The parser reads `-x` as `0 - x`.
            Operator::Subtract if matches!(left.form, Form::Number(Number::Integer(0))) => {
                return (format!("-{}", self.operand(right, Negation)), Negation);
            }
            Operator::Min => return (format!("min({})", self.list(sides)), Atom),
            Operator::Max => return (format!("max({})", self.list(sides)), Atom),
            Operator::Add => (" + ", Sum, Sum, Product),
            Operator::Subtract => (" - ", Sum, Sum, Product),
            Operator::Multiply => (" * ", Product, Product, Negation),
            Operator::Divide => (" / ", Product, Product, Negation),
            Operator::Remainder => (" % ", Product, Product, Negation),
            Operator::Power => ("^", Power, Atom, Negation),
        };
        let left = self.operand(left, left_requires);
        let right = self.operand(right, right_requires);
        (format!("{left}{sign}{right}"), precedence)
    }

    fn chain(self, chain: &Chain) -> String {
        let mut text = self.joined(&chain.sides[0], ", ", Precedence::Sum);
        for (relation, side) in chain.relations.iter().zip(&chain.sides[1..]) {
            let side = self.joined(side, ", ", Precedence::Sum);
            text += &format!(" {} {side}", sign_of(*relation));
        }
        text
    }
}

/// Writes a number so that the parser reads it as the same kind: a float always has a decimal point.
pub fn print_number(number: Number) -> String {
    match number {
        Number::Integer(integer) => integer.to_string(),
        Number::Float(float) if float.fract() == 0.0 => format!("{float}.0"),
        Number::Float(float) => float.to_string(),
    }
}

/// Puts the text in quotes. Only the quote needs a backslash, as the parser keeps every other backslash.
fn quoted(text: &str, quote: char) -> String {
    let escaped = text.replace(quote, &format!("\\{quote}"));
    format!("{quote}{escaped}{quote}")
}

fn sign_of(relation: Relation) -> &'static str {
    match relation {
        Relation::Less => "<",
        Relation::AtMost => "<=",
        Relation::Equal => "==",
        Relation::Unequal => "!=",
        Relation::AtLeast => ">=",
        Relation::Greater => ">",
    }
}

/// Comparisons that are written in a row, such as `1 <= a, b <= n`.
#[derive(Default, Clone)]
pub struct Chain {
    /// The values between the signs: `[1]`, `[a, b]` and `[n]` in the example. There is one more side than there are
    /// relations.
    pub sides: Vec<Vec<Syntax>>,
    pub relations: Vec<Relation>,
}

impl Chain {
    /// Returns the single comparisons that the chain stands for, in the order in which the parser makes them.
    pub fn comparisons(&self) -> Vec<Syntax> {
        let mut comparisons = Vec::new();
        for (step, relation) in self.relations.iter().enumerate() {
            for left in self.values_left_of(step) {
                for right in &self.sides[step + 1] {
                    let sides = Box::new([left.clone(), right.clone()]);
                    comparisons.push(Syntax::from(Form::Compare(*relation, sides)));
                }
            }
        }
        comparisons
    }

    /// Returns the values that the relation at `step` applies to. In `n == a[i] <= 9`, the `<=` applies to `n` too.
    fn values_left_of(&self, mut step: usize) -> Vec<&Syntax> {
        let mut values: Vec<&Syntax> = self.sides[step].iter().collect();
        while step > 0 && self.relations[step - 1] == Relation::Equal {
            step -= 1;
            values.extend(&self.sides[step]);
        }
        values
    }

    /// Returns the chain that stands for exactly these parts, or `None` if they must be joined with `and`.
    fn find(parts: &[Syntax]) -> Option<Self> {
        let mut comparisons = Vec::new();
        for part in parts {
            let Form::Compare(relation, sides) = &part.form else {
                return None;
            };
            comparisons.push((*relation, &**sides));
        }
        // It is not known how many values the first side has. For `a < n` and `b < n`, this tries `a`, and then
        // `a, b`.
        let mut first_side: Vec<Syntax> = Vec::new();
        for (_, [left, _]) in &comparisons {
            if first_side.last() == Some(left) {
                continue;
            }
            first_side.push(left.clone());
            let mut chain = Self {
                sides: vec![first_side.clone()],
                relations: Vec::new(),
            };
            if can_be_side(&first_side) && chain.extend_over(&comparisons) {
                return Some(chain);
            }
        }
        None
    }

    /// Adds sides until the chain stands for all of `rest` too. Returns `false`, with no change, if it cannot.
    fn extend_over(&mut self, rest: &[(Relation, &[Syntax; 2])]) -> bool {
        let Some(&(relation, _)) = rest.first() else {
            return true;
        };
        let lefts: Vec<Syntax> = self
            .values_left_of(self.relations.len())
            .into_iter()
            .cloned()
            .collect();
        // A new side with `width` values must be compared with each left value in turn. After `a, b`, the side `c, d`
        // needs the comparisons `a < c`, `a < d`, `b < c` and `b < d`, in that order.
        for width in 1..=rest.len() / lefts.len() {
            let (step, later) = rest.split_at(width * lefts.len());
            let is_every_pair = step
                .iter()
                .enumerate()
                .all(|(index, (sign, [left, right]))| {
                    // The first `width` comparisons give the new side, and each later block repeats it.
                    let [_, required_right] = step[index % width].1;
                    *sign == relation && *left == lefts[index / width] && right == required_right
                });
            if !is_every_pair {
                continue;
            }
            let side: Vec<Syntax> = step[..width]
                .iter()
                .map(|(_, [_, right])| right.clone())
                .collect();
            if !can_be_side(&side) {
                continue;
            }
            self.sides.push(side);
            self.relations.push(relation);
            if self.extend_over(later) {
                return true;
            }
            self.sides.pop();
            self.relations.pop();
        }
        false
    }
}

/// Returns whether the values can be written as one side, with commas between them. They cannot if there are several
/// and one is a number, because the parser rejects a line such as `a <= 5, 1 <= b`.
fn can_be_side(values: &[Syntax]) -> bool {
    let is_number = |value: &Syntax| matches!(value.form, Form::Number(_));
    values.len() == 1 || !values.iter().any(is_number)
}

/// Makes a node that comes from no line, and so has no offset.
impl From<Form> for Syntax {
    fn from(form: Form) -> Self {
        Self { offset: 0, form }
    }
}

/// Two trees are equal if they have the same forms, wherever they stand in their lines.
impl PartialEq for Syntax {
    fn eq(&self, other: &Self) -> bool {
        use Form::*;

        match (&self.form, &other.form) {
            (Number(a), Number(b)) => a == b,
            (Text(a), Text(b)) | (Name(a), Name(b)) => a == b,
            (List(a), List(b)) | (All(a), All(b)) | (Any(a), Any(b)) => a == b,
            (Subscript(a), Subscript(b)) | (In(a), In(b)) | (Matches(a), Matches(b)) => a == b,
            (Bars(a), Bars(b)) | (Not(a), Not(b)) => a == b,
            (Call(a_name, a), Call(b_name, b)) => a_name == b_name && a == b,
            (Field(a, a_field), Field(b, b_field)) => a_field == b_field && a == b,
            (Arithmetic(a_sign, a), Arithmetic(b_sign, b)) => a_sign == b_sign && a == b,
            (Compare(a_sign, a), Compare(b_sign, b)) => a_sign == b_sign && a == b,
            _ => false,
        }
    }
}

impl PartialEq for Line {
    fn eq(&self, other: &Self) -> bool {
        use Line::*;

        match (self, other) {
            (Rule(a), Rule(b)) => a == b,
            (Let(a_head, a), Let(b_head, b)) | (For(a_head, a), For(b_head, b)) => {
                a_head == b_head && a == b
            }
            (Before(a_methods, a), Before(b_methods, b)) => a_methods == b_methods && a == b,
            _ => false,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::LineNotation::{Contest, Function};
    use crate::constraints::syntax::parse;

    #[test]
    fn a_line_in_the_usual_spelling_is_printed_as_it_was_written() {
        for text in [
            "1 <= k <= nums.length <= 2 * 10^5",
            "-2^31 <= a, b <= 2^31 - 1",
            "m == n == grid[i].length <= 9",
            "a, b < c, d",
            "a <= 5 and 1 <= b",
            "x == -1 or 0 <= x < n and (a < b or c != d)",
            "n * (n - 1) / 2 >= a - (b - c) + (-2)^k + 10^-5",
            "0.5 < x <= 100.0",
            "let [u, v] = edges[i]",
            "for 1 <= i < n: p[i + 1] not in [0, 1]",
            "for (-1 < i): count(s[i] == 'a') == 1",
            "count((1 <= a[i], b[i])) > 0",
            r#"s not matches "^[\"\\\-]*$" and t in ["ab", "'"]"#,
            "before pop, top: calls(push) > calls(pop)",
        ] {
            assert_eq!(Function.print(&parse(text).unwrap()), text);
        }
    }

    #[test]
    fn a_contest_has_subscripts_and_bars() {
        for (written, printed) in [
            ("A[i] < A[i + 1]", "A_i < A_{i+1}"),
            ("C[i][j] != \"ab\"", "C_{i,j} != 'ab'"),
            ("sum(S[i].length) <= A[P[i]]", "sum(|S_i|) <= A_{P_i}"),
        ] {
            assert_eq!(Contest.print(&parse(written).unwrap()), printed);
        }
    }

    fn random_value(random: &mut fastrand::Rng, depth: usize) -> String {
        if depth == 0 || random.bool() {
            let atoms = ["a", "b", "0", "1", "2.5", "'x'", "s.length", "|n|"];
            return atoms[random.usize(..atoms.len())].to_owned();
        }
        let left = random_value(random, depth - 1);
        let right = random_value(random, depth - 1);
        match random.usize(..9) {
            0 => format!("(-{left})"),
            1 => format!("a[{left}]"),
            2 => format!("min({left}, {right})"),
            sign => format!("({left} {} {right})", &"+-*/%^"[sign - 3..sign - 2]),
        }
    }

    #[test]
    fn whatever_is_printed_parses_back_to_the_same_tree() {
        let joints = [",", "<", "<=", "==", "!=", "and", "or", "in", "not in"];
        let mut random = fastrand::Rng::with_seed(1);
        let mut checked = 0;
        for _ in 0..3000 {
            let mut text = random_value(&mut random, 3);
            for _ in 0..random.usize(..5) {
                let joint = joints[random.usize(..joints.len())];
                text += &format!(" {joint} {}", random_value(&mut random, 2));
            }
            let Ok(line) = parse(&text) else { continue };
            let printed = Function.print(&line);
            let is_same = parse(&printed).is_ok_and(|again| again == line);
            assert!(is_same, "`{text}` was printed as `{printed}`");
            checked += 1;
        }
        assert!(checked > 1000, "only {checked} lines were valid");
    }
}
