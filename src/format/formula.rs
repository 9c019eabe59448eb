//! The integer formulas in a format's subscripts, such as the `2n - 1` in `a_{2n-1}`.
//!
//! A formula is stored as a constant plus multiples of terms: `2n - 1` is the constant -1 plus 2 times the term `n`.
//! In that form, two formulas can be subtracted, which shows for example that `a_{n-1}` comes directly before `a_n`.

use crate::constraints::syntax::{Form, Syntax};
use crate::constraints::{Number, Operator, with_subscripts};

#[derive(Debug, Clone, PartialEq)]
pub struct IntegerFormula {
    constant: i64,
    /// Each term with its factor, which is never zero.
    terms: Vec<(i64, FormulaTerm)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum FormulaTerm {
    /// The counter of a loop that a `...` stands for, such as the `i` of "for `i` from 1 to `n`". The number says
    /// which counter it is.
    Counter(usize),
    /// A number in the input, such as `n` or `k_i`.
    Value(Reference),
    /// The length of a string in the input, such as `|s|`.
    Length(Reference),
    /// An operation that cannot be written as a sum, such as `2^n` or `h * w`.
    Operation(Operator, Box<[IntegerFormula; 2]>),
}

/// A name with its subscripts, such as `a_{i,j}`. It refers to one value in the input.
#[derive(Debug, Clone, PartialEq)]
pub struct Reference {
    pub name: String,
    pub subscripts: Vec<IntegerFormula>,
    /// The position of the name in `Format::variables`. It is 0 until `resolve_variables` sets it.
    pub variable: usize,
}

impl From<i64> for IntegerFormula {
    fn from(constant: i64) -> Self {
        Self {
            constant,
            terms: Vec::new(),
        }
    }
}

impl From<FormulaTerm> for IntegerFormula {
    fn from(term: FormulaTerm) -> Self {
        Self {
            constant: 0,
            terms: vec![(1, term)],
        }
    }
}

impl Reference {
    /// Returns `None` unless the syntax is a name whose subscripts, if any, are all integer formulas.
    pub fn from_syntax(syntax: &Syntax) -> Option<Self> {
        match &syntax.form {
            Form::Subscript(sides) => Self::from_list_and_subscript(sides),
            Form::Name(name) => match Syntax::split_at_subscript(name, syntax.offset) {
                Some(sides) => Self::from_list_and_subscript(&sides),
                None => Some(Self {
                    name: name.clone(),
                    subscripts: Vec::new(),
                    variable: 0,
                }),
            },
            _ => None,
        }
    }

    fn from_list_and_subscript([list, subscript]: &[Syntax; 2]) -> Option<Self> {
        let mut reference = Self::from_syntax(list)?;
        reference
            .subscripts
            .push(IntegerFormula::from_syntax(subscript)?);
        Some(reference)
    }

    /// Returns whether two references have the same name and the same number of subscripts.
    pub fn is_same_list(&self, other: &Self) -> bool {
        self.name == other.name && self.subscripts.len() == other.subscripts.len()
    }

    fn to_constraint_text(&self, counter_letters: &[&str]) -> String {
        let subscripts: Vec<String> = self
            .subscripts
            .iter()
            .map(|subscript| subscript.to_constraint_text(counter_letters))
            .collect();
        with_subscripts(&self.name, &subscripts)
    }
}

impl IntegerFormula {
    fn from_syntax(syntax: &Syntax) -> Option<Self> {
        match &syntax.form {
            Form::Number(Number::Integer(number)) => i64::try_from(*number).ok().map(Self::from),
            Form::Bars(string) => Some(FormulaTerm::Length(Reference::from_syntax(string)?).into()),
            Form::Arithmetic(operator, sides) => {
                let left = Self::from_syntax(&sides[0])?;
                let right = Self::from_syntax(&sides[1])?;
                Some(Self::from_operation(*operator, left, right))
            }
            _ => Some(FormulaTerm::Value(Reference::from_syntax(syntax)?).into()),
        }
    }

    fn from_operation(operator: Operator, left: Self, right: Self) -> Self {
        match (operator, left.as_constant(), right.as_constant()) {
            (Operator::Add, _, _) => left.plus_multiple(1, &right),
            (Operator::Subtract, _, _) => left.minus(&right),
            (Operator::Multiply, Some(factor), _) => Self::from(0).plus_multiple(factor, &right),
            (Operator::Multiply, _, Some(factor)) => Self::from(0).plus_multiple(factor, &left),
            _ => FormulaTerm::Operation(operator, Box::new([left, right])).into(),
        }
    }

    /// Returns `self + multiplier * other`.
    pub fn plus_multiple(&self, multiplier: i64, other: &Self) -> Self {
        let mut sum = self.clone();
        sum.constant = sum
            .constant
            .saturating_add(other.constant.saturating_mul(multiplier));
        for (factor, term) in &other.terms {
            let added = factor.saturating_mul(multiplier);
            match sum.terms.iter_mut().find(|(_, existing)| existing == term) {
                Some((existing_factor, _)) => {
                    *existing_factor = existing_factor.saturating_add(added)
                }
                None => sum.terms.push((added, term.clone())),
            }
        }
        sum.terms.retain(|(factor, _)| *factor != 0);
        sum
    }

    pub fn plus_constant(&self, constant: i64) -> Self {
        self.plus_multiple(1, &Self::from(constant))
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus_multiple(-1, other)
    }

    pub fn constant(&self) -> i64 {
        self.constant
    }

    /// Returns each term with its factor.
    pub fn terms(&self) -> &[(i64, FormulaTerm)] {
        &self.terms
    }

    /// Returns `None` unless the formula is only a constant.
    pub fn as_constant(&self) -> Option<i64> {
        if self.terms.is_empty() {
            Some(self.constant)
        } else {
            None
        }
    }

    /// Returns `None` unless the formula is only a counter.
    pub fn as_counter(&self) -> Option<usize> {
        match self.as_term()? {
            FormulaTerm::Counter(counter) => Some(*counter),
            _ => None,
        }
    }

    /// Returns `None` unless the formula is only a reference to a value.
    pub fn as_reference(&self) -> Option<&Reference> {
        match self.as_term()? {
            FormulaTerm::Value(reference) => Some(reference),
            _ => None,
        }
    }

    fn as_term(&self) -> Option<&FormulaTerm> {
        match &self.terms[..] {
            [(1, term)] if self.constant == 0 => Some(term),
            _ => None,
        }
    }

    /// Returns the formula's *leaves*, which are the counters, values and lengths in it. It does not look into their
    /// subscripts.
    pub fn leaves_mut(&mut self) -> Vec<&mut FormulaTerm> {
        let mut leaves = Vec::new();
        for (_, term) in &mut self.terms {
            match term {
                FormulaTerm::Operation(_, sides) => {
                    leaves.extend(sides.iter_mut().flat_map(Self::leaves_mut))
                }
                leaf => leaves.push(leaf),
            }
        }
        leaves
    }

    /// Merges two formulas that differ only in their inner formulas, which are subscripts and the sides of
    /// operations. For `k_1` and `k_n`, it returns `k_x`, where `x` is `merge(1, n)`.
    /// Returns `None` if the formulas differ in another way, or if `merge` returns `None`.
    pub fn merge_inner(
        &self,
        other: &Self,
        merge: &dyn Fn(&Self, &Self) -> Option<Self>,
    ) -> Option<Self> {
        if self.constant != other.constant || self.terms.len() != other.terms.len() {
            return None;
        }
        let mut merged = self.clone();
        for ((factor, term), (other_factor, other_term)) in
            merged.terms.iter_mut().zip(&other.terms)
        {
            if factor != other_factor || !term.has_same_outer_form(other_term) {
                return None;
            }
            for (inner, other_inner) in term.inner_mut().iter_mut().zip(other_term.inner()) {
                *inner = merge(inner, other_inner)?;
            }
        }
        Some(merged)
    }

    /// Computes the formula, where `leaf_value` gives the value of each counter, value and length.
    /// Returns `None` if `leaf_value` returns `None`, or if the result is not an `i64`.
    pub fn evaluate(&self, leaf_value: &impl Fn(&FormulaTerm) -> Option<i64>) -> Option<i64> {
        let mut sum = self.constant;
        for (factor, term) in &self.terms {
            let value = match term {
                FormulaTerm::Operation(operator, sides) => apply(
                    *operator,
                    sides[0].evaluate(leaf_value)?,
                    sides[1].evaluate(leaf_value)?,
                )?,
                _ => leaf_value(term)?,
            };
            sum = sum.checked_add(factor.checked_mul(value)?)?;
        }
        Some(sum)
    }

    /// Writes the formula in the constraints language. `counter_letters` has the letter for each counter.
    pub fn to_constraint_text(&self, counter_letters: &[&str]) -> String {
        let mut summands = Vec::new();
        for (factor, term) in &self.terms {
            let term = term.to_constraint_text(counter_letters);
            if *factor == 1 {
                summands.push(term);
            } else {
                summands.push(format!("{factor} * {term}"));
            }
        }
        if self.constant != 0 || summands.is_empty() {
            summands.push(self.constant.to_string());
        }
        // The replacements turn `a + -1 * b` into `a - b`, and `a + -2` into `a - 2`.
        summands
            .join(" + ")
            .replace("+ -1 * ", "- ")
            .replace("+ -", "- ")
    }
}

impl FormulaTerm {
    /// Returns whether two terms are equal apart from their inner formulas.
    fn has_same_outer_form(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Counter(left), Self::Counter(right)) => left == right,
            (Self::Value(left), Self::Value(right)) | (Self::Length(left), Self::Length(right)) => {
                left.is_same_list(right)
            }
            (Self::Operation(left, _), Self::Operation(right, _)) => left == right,
            _ => false,
        }
    }

    fn inner(&self) -> &[IntegerFormula] {
        match self {
            Self::Counter(_) => &[],
            Self::Value(reference) | Self::Length(reference) => &reference.subscripts,
            Self::Operation(_, sides) => &**sides,
        }
    }

    fn inner_mut(&mut self) -> &mut [IntegerFormula] {
        match self {
            Self::Counter(_) => &mut [],
            Self::Value(reference) | Self::Length(reference) => &mut reference.subscripts,
            Self::Operation(_, sides) => &mut **sides,
        }
    }

    fn to_constraint_text(&self, counter_letters: &[&str]) -> String {
        match self {
            Self::Counter(counter) => counter_letters
                .get(*counter)
                .copied()
                .unwrap_or_default()
                .to_owned(),
            Self::Value(reference) => reference.to_constraint_text(counter_letters),
            Self::Length(reference) => {
                format!("|{}|", reference.to_constraint_text(counter_letters))
            }
            Self::Operation(operator, sides) => {
                let symbol = match operator {
                    Operator::Multiply => '*',
                    Operator::Divide => '/',
                    Operator::Remainder => '%',
                    _ => '^',
                };
                let left = sides[0].to_constraint_text(counter_letters);
                let right = sides[1].to_constraint_text(counter_letters);
                format!("(({left}) {symbol} ({right}))")
            }
        }
    }
}

/// Returns `None` if the result is not an `i64`.
fn apply(operator: Operator, left: i64, right: i64) -> Option<i64> {
    match operator.apply(left.into(), right.into())? {
        Number::Integer(number) => number.try_into().ok(),
        Number::Float(_) => None,
    }
}
