//! Writes the Python statements that read one test of a problem's `format`.
//!
//! The statements take the words of the input from a deque called `words`. For the format `n m`,
//! `a_1 ... a_n`, `u_1 v_1`, `...`, `u_m v_m`, they are:
//!
//! ```text
//! n = int(words.popleft())
//! m = int(words.popleft())
//! a = [int(words.popleft()) for _ in range(n)]
//! u = [None] * m
//! v = [None] * m
//! for i in range(m):
//!     u[i] = int(words.popleft())
//!     v[i] = int(words.popleft())
//! ```

use serde_json::json;

use crate::constraints::Operator;
use crate::format::{
    Format, FormulaTerm, IntegerFormula, QueryBranch, ReadStep, Reference, WordStep,
};
use crate::language::skeleton::free_name;
use crate::model::Type;
use crate::words::{has_word, indent};

/// The keywords, and the built-in names that every skeleton may use.
pub const RESERVED_WORDS: &str = "False None True and as assert async await break class continue \
    def del elif else except finally for from global if import in is lambda nonlocal not or pass \
    raise return try while with yield self bool float int list str tuple";
/// The other names that a whole program's skeleton uses, or that its user is likely to need.
const PROGRAM_WORDS: &str = "_ answer check deque len main max min open output print range \
    read_int read_up_to read_word reject solve sys validate words";
/// The name of each loop's counter, with the outermost first. A format nests at most four loops.
const COUNTER_NAMES: [&str; 4] = ["i", "j", "k", "l"];

/// The function that reads a word which ends at a separator.
pub const READ_UP_TO: &str = r#"def read_up_to(words: deque[str], separator: str) -> str:
    """Takes `12` from the word `12:30`, and leaves `30` as the next word."""
    word = words.popleft()
    end = word.index(separator, 1)  # A `-` at the start is a minus sign.
    if word[end + 1 :]:
        words.appendleft(word[end + 1 :])
    return word[:end]
"#;

/// Knows the Python name of everything in a format.
pub struct ReaderWriter<'a> {
    format: &'a Format,
    variable_names: Vec<String>,
    counter_names: Vec<String>,
}

impl<'a> ReaderWriter<'a> {
    pub fn new(format: &'a Format) -> Self {
        let mut names = Vec::new();
        for variable in &format.variables {
            names.push(python_name(&variable.name, &names));
        }
        for counter in COUNTER_NAMES {
            names.push(python_name(counter, &names));
        }
        Self {
            format,
            counter_names: names.split_off(format.variables.len()),
            variable_names: names,
        }
    }

    /// Returns the format's variables as the arguments of a call, such as `n, a`.
    pub fn arguments(&self) -> String {
        self.variable_names.join(", ")
    }

    /// Returns the format's variables as parameters, such as `n: int, a: list[int]`.
    pub fn params(&self) -> String {
        let variables = self.format.variables.iter().zip(&self.variable_names);
        let params: Vec<String> = variables
            .map(|(variable, name)| format!("{name}: {}", type_name(&variable.ty())))
            .collect();
        params.join(", ")
    }

    /// Returns the statements for some steps, without indentation.
    pub fn statements(&self, steps: &[ReadStep]) -> String {
        let mut text = String::new();
        let mut rest = steps;
        while let [step, after_step @ ..] = rest {
            // A new list and the loop that fills it are written as one statement, if that is
            // possible.
            if let [ReadStep::NewList { target, .. }, _, after_loop @ ..] = rest
                && let Some(comprehension) = self.as_expression(&rest[..2], target)
            {
                text += &format!("{} = {comprehension}\n", self.reference(target));
                rest = after_loop;
            } else {
                text += &self.statement(step);
                rest = after_step;
            }
        }
        text
    }

    fn statement(&self, step: &ReadStep) -> String {
        match step {
            ReadStep::NewList { target, lengths } => {
                format!("{} = {}\n", self.reference(target), self.new_list(lengths))
            }
            ReadStep::Word(word) => {
                format!("{} = {}\n", self.reference(&word.target), self.word(word))
            }
            ReadStep::Loop {
                counter,
                length,
                body,
            } => format!(
                "for {} in range({}):\n{}",
                self.counter_names[*counter],
                self.formula(length),
                indent(&self.statements(body), 4)
            ),
            ReadStep::Query { kind, branches } => self.query(kind, branches),
        }
    }

    /// Returns one expression for the value of `target`, if the steps do nothing but read that value.
    /// A list and the loop that fills it become a list comprehension.
    fn as_expression(&self, steps: &[ReadStep], target: &Reference) -> Option<String> {
        match steps {
            [ReadStep::Word(word)] if word.target == *target => Some(self.word(word)),
            [
                ReadStep::NewList { target: list, .. },
                ReadStep::Loop {
                    counter,
                    length,
                    body,
                },
            ] if list == target => {
                let mut item = target.clone();
                item.subscripts.push(FormulaTerm::Counter(*counter).into());
                let item_expression = self.as_expression(body, &item)?;
                let mut counter_name = self.counter_names[*counter].as_str();
                if !has_word(&item_expression, counter_name) {
                    counter_name = "_";
                }
                let length = self.formula(length);
                Some(format!(
                    "[{item_expression} for {counter_name} in range({length})]"
                ))
            }
            _ => None,
        }
    }

    /// Returns an `if` statement that reads the rest of one query. `kind` is the variable that says
    /// which kind of query it is, and each branch reads the fields of one kind.
    fn query(&self, kind: &Reference, branches: &[QueryBranch]) -> String {
        let is_text = *self.format.variables[kind.variable].ty().innermost() == Type::String;
        let kind = self.reference(kind);
        let mut text = String::new();
        for branch in branches {
            if branch.steps.is_empty() {
                continue;
            }
            let keyword = if text.is_empty() { "if" } else { "elif" };
            let word = if is_text {
                string_literal(&branch.word)
            } else {
                branch.word.clone()
            };
            text += &format!("{keyword} {kind} == {word}:\n");
            text += &indent(&self.statements(&branch.steps), 4);
        }
        text
    }

    fn new_list(&self, lengths: &[IntegerFormula]) -> String {
        match lengths {
            [] => "None".to_owned(),
            [length] => format!("[None] * {}", self.operand(length)),
            [length, inner_lengths @ ..] => format!(
                "[{} for _ in range({})]",
                self.new_list(inner_lengths),
                self.formula(length)
            ),
        }
    }

    /// Returns an expression that takes the next word and converts it.
    fn word(&self, step: &WordStep) -> String {
        let word = match step.separator {
            Some(separator) => {
                let separator = string_literal(&separator.to_string());
                format!("read_up_to(words, {separator})")
            }
            None => "words.popleft()".to_owned(),
        };
        // A string of length 0 has no word in the input, so nothing must be taken for it.
        if let Some(length) = &step.length
            && length.as_constant().is_none()
        {
            return format!("{word} if {} > 0 else \"\"", self.formula(length));
        }
        match step.ty {
            Type::String | Type::Character => word,
            _ => format!("{}({word})", type_name(&step.ty)),
        }
    }

    /// Returns a variable with its subscripts, such as `a[i][j]`.
    fn reference(&self, reference: &Reference) -> String {
        let mut text = self.variable_names[reference.variable].clone();
        for subscript in &reference.subscripts {
            text += &format!("[{}]", self.formula(subscript));
        }
        text
    }

    fn formula(&self, formula: &IntegerFormula) -> String {
        let mut text = String::new();
        for (factor, term) in formula.terms() {
            let summand = match factor {
                1 => self.term(term),
                -1 => self.enclosed_term(term),
                _ => format!("{} * {}", factor.unsigned_abs(), self.enclosed_term(term)),
            };
            add_summand(&mut text, *factor, &summand);
        }
        let constant = formula.constant();
        if constant != 0 || text.is_empty() {
            add_summand(&mut text, constant, &constant.unsigned_abs().to_string());
        }
        text
    }

    /// Returns a formula in a form that can stand beside any operator.
    fn operand(&self, formula: &IntegerFormula) -> String {
        match (formula.terms(), formula.constant()) {
            ([], constant @ 0..) => constant.to_string(),
            ([(1, term)], 0) => self.enclosed_term(term),
            _ => format!("({})", self.formula(formula)),
        }
    }

    /// Returns a term, in parentheses if it is an operation.
    fn enclosed_term(&self, term: &FormulaTerm) -> String {
        match term {
            FormulaTerm::Operation(..) => format!("({})", self.term(term)),
            _ => self.term(term),
        }
    }

    fn term(&self, term: &FormulaTerm) -> String {
        match term {
            FormulaTerm::Counter(counter) => self.counter_names[*counter].clone(),
            FormulaTerm::Value(reference) => self.reference(reference),
            FormulaTerm::Length(reference) => format!("len({})", self.reference(reference)),
            FormulaTerm::Operation(operator, sides) => {
                let left = self.operand(&sides[0]);
                let right = self.operand(&sides[1]);
                match operator {
                    Operator::Add => format!("{left} + {right}"),
                    Operator::Subtract => format!("{left} - {right}"),
                    Operator::Multiply => format!("{left} * {right}"),
                    Operator::Divide => format!("{left} // {right}"),
                    Operator::Remainder => format!("{left} % {right}"),
                    Operator::Power => format!("{left} ** {right}"),
                    Operator::Min => format!("min({left}, {right})"),
                    Operator::Max => format!("max({left}, {right})"),
                }
            }
        }
    }
}

/// Appends a summand, which has no sign of its own, to a sum. The sign is that of `signed`.
fn add_summand(sum: &mut String, signed: i64, summand: &str) {
    *sum += match (sum.is_empty(), signed < 0) {
        (true, false) => "",
        (true, true) => "-",
        (false, false) => " + ",
        (false, true) => " - ",
    };
    *sum += summand;
}

/// Turns a name of the format into a Python name that is not reserved, and not among `taken`.
fn python_name(name: &str, taken: &[String]) -> String {
    let name = name.replace(|c: char| !c.is_alphabetic() && !c.is_ascii_digit(), "_");
    free_name(&name, |name| {
        has_word(RESERVED_WORDS, name)
            || has_word(PROGRAM_WORDS, name)
            || taken.iter().any(|other| other == name)
    })
}

/// A JSON string is also a Python string.
fn string_literal(text: &str) -> String {
    json!(text).to_string()
}

/// Returns the name of a type that a format's variable can have.
fn type_name(ty: &Type) -> String {
    match ty {
        Type::List(element) => format!("list[{}]", type_name(element)),
        Type::Double => "float".to_owned(),
        Type::String | Type::Character => "str".to_owned(),
        _ => "int".to_owned(),
    }
}
