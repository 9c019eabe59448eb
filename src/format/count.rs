//! The whole numbers in a format's subscripts. Each is kept as a sum, so that two can be subtracted.

use itertools::Itertools;

use crate::constraints::syntax::{Form, Syntax};
use crate::constraints::{Number, Operator, with_subscripts};

#[derive(Debug, Clone, PartialEq)]
pub struct Count {
    constant: i64,
    /// Each with its factor, which is never zero.
    terms: Vec<(i64, Term)>,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Term {
    Index(usize),
    Value(Cell),
    Length(Cell),
    Other(Operator, Box<[Count; 2]>),
}

/// A name with its subscripts.
#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    pub name: String,
    pub subscripts: Vec<Count>,
    /// Its position among the variables, once those are known.
    pub variable: usize,
}

impl From<i64> for Count {
    fn from(constant: i64) -> Self {
        Self {
            constant,
            terms: Vec::new(),
        }
    }
}

impl From<Term> for Count {
    fn from(term: Term) -> Self {
        Self {
            constant: 0,
            terms: vec![(1, term)],
        }
    }
}

impl Cell {
    pub fn of(syntax: &Syntax) -> Option<Self> {
        let subscripted = |[owner, subscript]: &[Syntax; 2]| {
            let mut cell = Self::of(owner)?;
            cell.subscripts.push(Count::of(subscript)?);
            Some(cell)
        };
        match &syntax.form {
            Form::Subscript(sides) => subscripted(sides),
            Form::Name(name) => match Syntax::split_at_subscript(name, syntax.at) {
                Some(sides) => subscripted(&sides),
                None => Some(Self {
                    name: name.clone(),
                    subscripts: Vec::new(),
                    variable: 0,
                }),
            },
            _ => None,
        }
    }
}

impl Count {
    fn of(syntax: &Syntax) -> Option<Self> {
        let (operator, sides) = match &syntax.form {
            Form::Number(Number::Whole(number)) => {
                return i64::try_from(*number).ok().map(Self::from);
            }
            Form::Bars(inner) => return Some(Term::Length(Cell::of(inner)?).into()),
            Form::Arithmetic(operator, sides) => (*operator, sides),
            _ => return Some(Term::Value(Cell::of(syntax)?).into()),
        };
        let (left, right) = (Self::of(&sides[0])?, Self::of(&sides[1])?);
        Some(match (operator, left.constant(), right.constant()) {
            (Operator::Add, ..) => left.plus(1, &right),
            (Operator::Subtract, ..) => left.plus(-1, &right),
            (Operator::Multiply, Some(factor), _) => Self::from(0).plus(factor, &right),
            (Operator::Multiply, _, Some(factor)) => Self::from(0).plus(factor, &left),
            _ => Term::Other(operator, Box::new([left, right])).into(),
        })
    }

    /// With a multiple of another added.
    pub fn plus(&self, times: i64, other: &Self) -> Self {
        let mut sum = self.clone();
        sum.constant = sum
            .constant
            .saturating_add(other.constant.saturating_mul(times));
        for (factor, term) in &other.terms {
            let added = factor.saturating_mul(times);
            match sum.terms.iter_mut().find(|(_, known)| known == term) {
                Some((known, _)) => *known = known.saturating_add(added),
                None => sum.terms.push((added, term.clone())),
            }
        }
        sum.terms.retain(|(factor, _)| *factor != 0);
        sum
    }

    pub fn constant(&self) -> Option<i64> {
        self.terms.is_empty().then_some(self.constant)
    }

    /// If it is that and no more.
    pub fn term(&self) -> Option<&Term> {
        if let (0, [(1, term)]) = (self.constant, &self.terms[..]) {
            Some(term)
        } else {
            None
        }
    }

    pub fn index(&self) -> Option<usize> {
        if let Term::Index(index) = self.term()? {
            Some(*index)
        } else {
            None
        }
    }

    /// Its indices, values and lengths, but for those in subscripts.
    pub fn leaves(&mut self) -> Vec<&mut Term> {
        let mut leaves = Vec::new();
        for (_, term) in &mut self.terms {
            match term {
                Term::Other(_, sides) => leaves.extend(sides.iter_mut().flat_map(Self::leaves)),
                leaf => leaves.push(leaf),
            }
        }
        leaves
    }

    /// The same sum of what `merge` makes of each two counts inside. Nothing if the two differ otherwise.
    pub fn merged(
        &self,
        other: &Self,
        merge: &mut impl FnMut(&Self, &Self) -> Option<Self>,
    ) -> Option<Self> {
        let mut merged = self.clone();
        (self.constant == other.constant && self.terms.len() == other.terms.len()).then_some(())?;
        for ((factor, term), (other_factor, other)) in merged.terms.iter_mut().zip(&other.terms) {
            let (own, others): (&mut [Self], &[Self]) = match (term, other) {
                _ if factor != other_factor => return None,
                (Term::Value(own), Term::Value(other))
                | (Term::Length(own), Term::Length(other))
                    if own.name == other.name && own.subscripts.len() == other.subscripts.len() =>
                {
                    (&mut own.subscripts, &other.subscripts)
                }
                (Term::Other(operator, own), Term::Other(same, other)) if operator == same => {
                    (&mut **own, &**other)
                }
                (Term::Index(own), Term::Index(other)) if own == other => continue,
                _ => return None,
            };
            for (own, other) in own.iter_mut().zip(others) {
                *own = merge(own, other)?;
            }
        }
        Some(merged)
    }

    /// Nothing if `leaf` has no value for a part of it, or if it is too large.
    pub fn value(&self, leaf: &impl Fn(&Term) -> Option<i64>) -> Option<i64> {
        self.terms
            .iter()
            .try_fold(self.constant, |sum, (factor, term)| {
                let value = match term {
                    Term::Other(operator, sides) => {
                        match operator
                            .apply(sides[0].value(leaf)?.into(), sides[1].value(leaf)?.into())?
                        {
                            Number::Whole(number) => number.try_into().ok()?,
                            Number::Real(_) => return None,
                        }
                    }
                    _ => leaf(term)?,
                };
                sum.checked_add(factor.checked_mul(value)?)
            })
    }

    /// As a constraint would write it, given each index's letter.
    pub fn written(&self, letter: &impl Fn(usize) -> String) -> String {
        let cell = |cell: &Cell| {
            with_subscripts(
                &cell.name,
                &cell
                    .subscripts
                    .iter()
                    .map(|count| count.written(letter))
                    .collect_vec(),
            )
        };
        let terms = self.terms.iter().map(|(factor, term)| {
            let term = match term {
                Term::Index(index) => letter(*index),
                Term::Value(value) => cell(value),
                Term::Length(string) => format!("|{}|", cell(string)),
                Term::Other(operator, sides) => {
                    let sign = match operator {
                        Operator::Multiply => '*',
                        Operator::Divide => '/',
                        Operator::Remainder => '%',
                        _ => '^',
                    };
                    format!(
                        "(({}) {sign} ({}))",
                        sides[0].written(letter),
                        sides[1].written(letter)
                    )
                }
            };
            if *factor == 1 {
                term
            } else {
                format!("{factor} * {term}")
            }
        });
        let constant =
            (self.constant != 0 || self.terms.is_empty()).then(|| self.constant.to_string());
        terms
            .chain(constant)
            .join(" + ")
            .replace("+ -1 * ", "- ")
            .replace("+ -", "- ")
    }
}
