//! Arithmetic on numbers, and on the spans that stand for numbers which are not yet chosen.

use std::cmp::Ordering;
use std::fmt;

use crate::model::Value;

/// Whole numbers are exact until they pass 127 bits.
#[derive(Debug, Clone, Copy)]
pub enum Number {
    Whole(i128),
    Real(f64),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Relation {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    Greater,
}

/// The numbers from `low` to `high`, both included.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: Number,
    pub high: Number,
}

impl Number {
    pub const INFINITY: Self = Self::Real(f64::INFINITY);

    pub fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Int(number) => Some(number.into()),
            Value::Float(number) => Some(Self::Real(number)),
            _ => None,
        }
    }

    /// An integer where it is whole, so that equal numbers are equal values.
    pub fn value(self) -> Value {
        match self {
            Self::Real(number) if number.fract() != 0.0 || number.abs() > 9e18 => {
                Value::Float(number)
            }
            Self::Whole(number) if i64::try_from(number).is_err() => Value::Float(self.real()),
            whole => Value::Int(whole.saturated()),
        }
    }

    pub fn real(self) -> f64 {
        match self {
            Self::Whole(number) => number as f64,
            Self::Real(number) => number,
        }
    }

    pub fn is_finite(self) -> bool {
        !matches!(self, Self::Real(number) if number.is_infinite())
    }

    /// The nearest `i64` toward zero.
    pub fn saturated(self) -> i64 {
        match self {
            Self::Whole(number) => number.clamp(i64::MIN.into(), i64::MAX.into()) as i64,
            Self::Real(number) => number as i64,
        }
    }

    fn rounded(self, round: fn(f64) -> f64) -> Self {
        match self {
            Self::Real(number) if number.abs() < 1e38 => Self::Whole(round(number) as i128),
            _ => self,
        }
    }
}

impl Operator {
    /// Nothing for a division by zero.
    pub fn apply(self, left: Number, right: Number) -> Option<Number> {
        let exact = match (self, left, right) {
            (Self::Min, ..) => Some(left.min(right)),
            (Self::Max, ..) => Some(left.max(right)),
            (Self::Divide | Self::Remainder, ..) if right == 0.into() => return None,
            (_, Number::Whole(a), Number::Whole(b)) => self.on_wholes(a, b).map(Number::Whole),
            _ => None,
        };
        exact.or_else(|| Some(Number::Real(self.on_reals(left.real(), right.real()))))
    }

    fn on_wholes(self, a: i128, b: i128) -> Option<i128> {
        let quotient = || Some(a.checked_div(b)? - i128::from(a % b != 0 && (a < 0) != (b < 0)));
        match self {
            Self::Add => a.checked_add(b),
            Self::Subtract => a.checked_sub(b),
            Self::Multiply => a.checked_mul(b),
            Self::Divide => quotient(),
            Self::Remainder => a.checked_sub(quotient()?.checked_mul(b)?),
            _ => a.checked_pow(b.try_into().ok()?),
        }
    }

    fn on_reals(self, a: f64, b: f64) -> f64 {
        let result = match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            Self::Remainder => a.rem_euclid(b),
            _ => a.powf(b),
        };
        // Such as zero times a span's open end.
        if result.is_nan() { 0.0 } else { result }
    }
}

impl Relation {
    /// The same relation, seen from the other side.
    pub fn mirrored(self) -> Self {
        match self {
            Self::Less => Self::Greater,
            Self::AtMost => Self::AtLeast,
            Self::AtLeast => Self::AtMost,
            Self::Greater => Self::Less,
            Self::Equal | Self::Unequal => self,
        }
    }

    /// Whether the left side is at most the right.
    pub fn is_upper_bound(self) -> bool {
        matches!(self, Self::Less | Self::AtMost | Self::Equal)
    }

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

    /// Nothing if it depends on which numbers the spans come to.
    pub fn between(self, left: Interval, right: Interval) -> Option<bool> {
        let (least, most) = (left.low.cmp(&right.high), left.high.cmp(&right.low));
        let verdict = self.holds_for(least);
        let may_be_equal = least != most;
        let is_sure = self.holds_for(most) == verdict
            && (!may_be_equal || self.holds_for(Ordering::Equal) == verdict);
        is_sure.then_some(verdict)
    }
}

impl Interval {
    pub const ALL: Self = Self {
        low: Number::Real(f64::NEG_INFINITY),
        high: Number::INFINITY,
    };
    pub const COUNTS: Self = Self {
        low: Number::Whole(0),
        high: Number::INFINITY,
    };

    pub fn new(low: impl Into<Number>, high: impl Into<Number>) -> Self {
        Self {
            low: low.into(),
            high: high.into(),
        }
    }

    pub fn at(number: impl Into<Number>) -> Self {
        let number = number.into();
        Self {
            low: number,
            high: number,
        }
    }

    pub fn point(self) -> Option<Number> {
        (self.low == self.high).then_some(self.low)
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, number: Number) -> bool {
        self.low <= number && number <= self.high
    }

    pub fn within(self, other: Self) -> Self {
        Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
        }
    }

    /// The ends as lengths. An open end is `usize::MAX`.
    pub fn counts(self) -> (usize, usize) {
        let count = |end: Number| {
            if end.is_finite() {
                end.saturated().max(0) as usize
            } else {
                usize::MAX
            }
        };
        (count(self.low.max(0.into())), count(self.high))
    }

    /// The part that can stand in `relation` to some number in `other`.
    pub fn narrowed(self, relation: Relation, other: Self, is_whole: bool) -> Self {
        let step = |end: Number, by: i64| Operator::Add.apply(end, by.into()).unwrap_or(end);
        let (floor, ceiling) = (
            |end: Number| end.rounded(f64::floor),
            |end: Number| end.rounded(f64::ceil),
        );
        let Self { low, high } = self;
        let bounds = match (relation, is_whole) {
            (Relation::Less, true) => Self {
                low,
                high: step(ceiling(other.high), -1),
            },
            (Relation::Greater, true) => Self {
                low: step(floor(other.low), 1),
                high,
            },
            (Relation::Less | Relation::AtMost, _) => Self {
                low,
                high: other.high,
            },
            (Relation::Greater | Relation::AtLeast, _) => Self {
                low: other.low,
                high,
            },
            (Relation::Equal, _) => other,
            (Relation::Unequal, true) if other.point() == Some(low) => Self {
                low: step(low, 1),
                high,
            },
            (Relation::Unequal, true) if other.point() == Some(high) => Self {
                low,
                high: step(high, -1),
            },
            (Relation::Unequal, _) => self,
        };
        let Self { low, high } = self.within(bounds);
        if is_whole {
            Self {
                low: ceiling(low),
                high: floor(high),
            }
        } else {
            Self { low, high }
        }
    }

    pub fn magnitude(self) -> Self {
        let negative = |number| Operator::Subtract.apply(0.into(), number).unwrap_or(number);
        Self {
            low: self.low.max(negative(self.high)).max(0.into()),
            high: self.high.max(negative(self.low)),
        }
    }

    /// A span that holds every result; nothing for a division by zero.
    pub fn combined(self, operator: Operator, right: Self) -> Option<Self> {
        let zero = Number::from(0);
        let apply = |left, right| operator.apply(left, right);
        match operator {
            _ if self.point().is_some() && right.point().is_some() => {
                apply(self.low, right.low).map(Self::at)
            }
            Operator::Add | Operator::Min | Operator::Max => Some(Self {
                low: apply(self.low, right.low)?,
                high: apply(self.high, right.high)?,
            }),
            Operator::Subtract => Some(Self {
                low: apply(self.low, right.high)?,
                high: apply(self.high, right.low)?,
            }),
            Operator::Remainder if right.low >= zero => Some(Self {
                low: zero,
                high: right.high,
            }),
            Operator::Remainder => Some(Self::ALL),
            Operator::Divide if right.low <= zero && zero <= right.high => Some(Self::ALL),
            Operator::Power if self.low < zero => Some(Self::ALL),
            Operator::Multiply | Operator::Divide | Operator::Power => {
                let [a, b] = [apply(self.low, right.low)?, apply(self.low, right.high)?];
                let [c, d] = [apply(self.high, right.low)?, apply(self.high, right.high)?];
                Some(Self {
                    low: a.min(b).min(c).min(d),
                    high: a.max(b).max(c).max(d),
                })
            }
        }
    }
}

impl From<i64> for Number {
    fn from(number: i64) -> Self {
        Self::Whole(number.into())
    }
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Whole(a), Self::Whole(b)) => a.cmp(b),
            // Adding zero makes -0.0 and 0.0 one value.
            _ => (self.real() + 0.0).total_cmp(&(other.real() + 0.0)),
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
            Self::Whole(number) => write!(f, "{number}"),
            Self::Real(number) => write!(f, "{number:?}"),
        }
    }
}
