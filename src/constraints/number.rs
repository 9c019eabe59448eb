//! The numbers of the constraints language, with the operators and the comparisons on them.

use std::cmp::Ordering;
use std::fmt;

use crate::model::Value;

/// A round number just below `i64::MAX`.
const MAX_I64_AS_FLOAT: f64 = 9e18;
/// A round number just below `i128::MAX`.
const MAX_I128_AS_FLOAT: f64 = 1e38;

/// A number in a constraint. Arithmetic on integers is exact, and gives a float only if `i128` would overflow.
#[derive(Debug, Clone, Copy)]
pub enum Number {
    Integer(i128),
    Float(f64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// The quotient of two integers is rounded down, even if it is negative: `-7 / 2` is -4.
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

/// One of `<`, `<=`, `==`, `!=`, `>=` and `>`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

impl Number {
    pub const ZERO: Self = Self::Integer(0);
    pub const INFINITY: Self = Self::Float(f64::INFINITY);

    /// Returns `None` if the value is not a number.
    pub fn from_value(value: &Value) -> Option<Self> {
        match *value {
            Value::Int(number) => Some(number.into()),
            Value::Float(number) => Some(Self::Float(number)),
            _ => None,
        }
    }

    /// Converts to a value. A float such as `2.0` becomes an integer, so that equal numbers give equal values.
    pub fn to_value(self) -> Value {
        let is_float = match self {
            Self::Integer(number) => i64::try_from(number).is_err(),
            Self::Float(number) => number.fract() != 0.0 || number.abs() > MAX_I64_AS_FLOAT,
        };
        if is_float {
            Value::Float(self.to_f64())
        } else {
            Value::Int(self.to_i64())
        }
    }

    pub fn to_f64(self) -> f64 {
        match self {
            Self::Integer(number) => number as f64,
            Self::Float(number) => number,
        }
    }

    /// Rounds toward zero, and clamps to the range of `i64`.
    pub fn to_i64(self) -> i64 {
        match self {
            Self::Integer(number) => number.clamp(i64::MIN.into(), i64::MAX.into()) as i64,
            Self::Float(number) => number as i64,
        }
    }

    pub fn is_finite(self) -> bool {
        !matches!(self, Self::Float(number) if number.is_infinite())
    }

    pub(super) fn floor(self) -> Self {
        self.round_with(f64::floor)
    }

    pub(super) fn ceil(self) -> Self {
        self.round_with(f64::ceil)
    }

    fn round_with(self, round: fn(f64) -> f64) -> Self {
        match self {
            Self::Float(number) if number.abs() < MAX_I128_AS_FLOAT => {
                Self::Integer(round(number) as i128)
            }
            _ => self,
        }
    }

    pub(super) fn plus(self, amount: i64) -> Self {
        Operator::Add.apply(self, amount.into()).unwrap_or(self)
    }

    pub(super) fn negated(self) -> Self {
        Operator::Subtract.apply(Self::ZERO, self).unwrap_or(self)
    }
}

impl Operator {
    /// Returns `None` for a division by zero.
    pub fn apply(self, left: Number, right: Number) -> Option<Number> {
        match self {
            Self::Min => return Some(left.min(right)),
            Self::Max => return Some(left.max(right)),
            Self::Divide | Self::Remainder if right == Number::ZERO => return None,
            _ => {}
        }
        if let (Number::Integer(left), Number::Integer(right)) = (left, right)
            && let Some(exact) = self.apply_to_integers(left, right)
        {
            return Some(Number::Integer(exact));
        }
        Some(Number::Float(
            self.apply_to_floats(left.to_f64(), right.to_f64()),
        ))
    }

    /// Returns `None` if the result is not an `i128`.
    fn apply_to_integers(self, left: i128, right: i128) -> Option<i128> {
        match self {
            Self::Add => left.checked_add(right),
            Self::Subtract => left.checked_sub(right),
            Self::Multiply => left.checked_mul(right),
            Self::Divide => divide_rounding_down(left, right),
            Self::Remainder => {
                let quotient = divide_rounding_down(left, right)?;
                left.checked_sub(quotient.checked_mul(right)?)
            }
            Self::Power => left.checked_pow(right.try_into().ok()?),
            Self::Min => Some(left.min(right)),
            Self::Max => Some(left.max(right)),
        }
    }

    fn apply_to_floats(self, left: f64, right: f64) -> f64 {
        let result = match self {
            Self::Add => left + right,
            Self::Subtract => left - right,
            Self::Multiply => left * right,
            Self::Divide => left / right,
            Self::Remainder => left.rem_euclid(right),
            Self::Power => left.powf(right),
            Self::Min => left.min(right),
            Self::Max => left.max(right),
        };
        // NaN arises when, for example, zero is multiplied by the infinite end of an interval. That end stands for
        // some large finite number, so the product is 0.
        if result.is_nan() { 0.0 } else { result }
    }
}

fn divide_rounding_down(dividend: i128, divisor: i128) -> Option<i128> {
    let truncated = dividend.checked_div(divisor)?;
    let is_negative = (dividend < 0) != (divisor < 0);
    if is_negative && dividend % divisor != 0 {
        Some(truncated - 1)
    } else {
        Some(truncated)
    }
}

impl Relation {
    /// Returns the relation that means the same with the sides swapped: `a < b` is `b > a`.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::Unequal => self,
        }
    }

    /// Returns whether the relation makes the right side an upper bound of the left side.
    pub fn is_upper_bound(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Equal)
    }

    /// Returns whether the relation holds, given the result of `left.cmp(right)`.
    pub fn holds_for(self, order: Ordering) -> bool {
        match self {
            Self::Less => order.is_lt(),
            Self::AtMost => order.is_le(),
            Self::Equal => order.is_eq(),
            Self::Unequal => order.is_ne(),
            Self::AtLeast => order.is_ge(),
            Self::Greater => order.is_gt(),
        }
    }
}

impl From<i64> for Number {
    fn from(number: i64) -> Self {
        Self::Integer(number.into())
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Integer(left), Self::Integer(right)) => left.cmp(right),
            // Adding zero turns -0.0 into 0.0, so that the two compare equal.
            _ => (self.to_f64() + 0.0).total_cmp(&(other.to_f64() + 0.0)),
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Number {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Number {}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Integer(number) => write!(f, "{number}"),
            Self::Float(number) => write!(f, "{number:?}"),
        }
    }
}
