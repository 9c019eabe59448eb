//! Interval arithmetic. An interval stands for a number that is not chosen yet, but whose bounds are known.

use std::cmp::Ordering;

use super::number::{Number, Operator, Relation};

/// The numbers from `low` to `high`, both included. If there is no lower or no upper bound, that end is infinite.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Interval {
    pub low: Number,
    pub high: Number,
}

impl Interval {
    pub const ALL: Self = Self {
        low: Number::Float(f64::NEG_INFINITY),
        high: Number::INFINITY,
    };
    pub const NON_NEGATIVE: Self = Self {
        low: Number::ZERO,
        high: Number::INFINITY,
    };
    pub(super) const EMPTY: Self = Self {
        low: Number::Integer(1),
        high: Number::ZERO,
    };

    pub fn new(low: impl Into<Number>, high: impl Into<Number>) -> Self {
        Self {
            low: low.into(),
            high: high.into(),
        }
    }

    /// Creates the interval that holds only this number.
    pub fn exactly(number: impl Into<Number>) -> Self {
        let number = number.into();
        Self::new(number, number)
    }

    /// Returns the number in the interval, or `None` unless there is exactly one.
    pub fn as_number(self) -> Option<Number> {
        if self.low == self.high {
            Some(self.low)
        } else {
            None
        }
    }

    pub fn is_empty(self) -> bool {
        self.low > self.high
    }

    pub fn contains(self, number: Number) -> bool {
        self.low <= number && number <= self.high
    }

    pub fn intersection(self, other: Self) -> Self {
        Self::new(self.low.max(other.low), self.high.min(other.high))
    }

    /// Returns the smallest interval that holds both intervals.
    pub fn hull(self, other: Self) -> Self {
        Self::new(self.low.min(other.low), self.high.max(other.high))
    }

    /// Returns the two ends as a minimum and a maximum length. An infinite end becomes `usize::MAX`.
    pub fn to_lengths(self) -> (usize, usize) {
        (to_length(self.low.max(Number::ZERO)), to_length(self.high))
    }

    /// Returns the truth of `self relation other`, or `None` if that depends on which numbers are chosen.
    pub(super) fn compare(self, relation: Relation, other: Self) -> Option<bool> {
        // These are the comparisons in the two extreme cases: where `self` is as low as possible against `other`, and
        // where it is as high as possible.
        let lowest_order = self.low.cmp(&other.high);
        let highest_order = self.high.cmp(&other.low);
        let holds = relation.holds_for(lowest_order);
        if lowest_order == highest_order {
            return Some(holds);
        }
        // The intervals overlap, so the two numbers may also be equal.
        let is_certain = relation.holds_for(highest_order) == holds
            && relation.holds_for(Ordering::Equal) == holds;
        if is_certain { Some(holds) } else { None }
    }

    /// Returns the part of this interval where `x relation y` can hold for some `y` in `other`.
    /// If `x` is an integer, the ends are rounded inward.
    pub fn narrowed(self, relation: Relation, other: Self, is_integer: bool) -> Self {
        let Self { low, high } = self;
        let allowed = match relation {
            Relation::Less if is_integer => Self::new(low, other.high.ceil().plus(-1)),
            Relation::Greater if is_integer => Self::new(other.low.floor().plus(1), high),
            Relation::Less | Relation::AtMost => Self::new(low, other.high),
            Relation::Greater | Relation::AtLeast => Self::new(other.low, high),
            Relation::Equal => other,
            Relation::Unequal if is_integer && other.as_number() == Some(low) => {
                Self::new(low.plus(1), high)
            }
            Relation::Unequal if is_integer && other.as_number() == Some(high) => {
                Self::new(low, high.plus(-1))
            }
            Relation::Unequal => self,
        };
        let narrowed = self.intersection(allowed);
        if is_integer {
            Self::new(narrowed.low.ceil(), narrowed.high.floor())
        } else {
            narrowed
        }
    }

    /// Returns the interval of the absolute values.
    pub(super) fn abs(self) -> Self {
        Self {
            low: self.low.max(self.high.negated()).max(Number::ZERO),
            high: self.high.max(self.low.negated()),
        }
    }

    /// Returns an interval that holds every result of `self operator right`, or `None` for a division by zero.
    pub(super) fn apply(self, operator: Operator, right: Self) -> Option<Self> {
        if self.as_number().is_some() && right.as_number().is_some() {
            return operator.apply(self.low, right.low).map(Self::exactly);
        }
        match operator {
            Operator::Add | Operator::Min | Operator::Max => Some(Self {
                low: operator.apply(self.low, right.low)?,
                high: operator.apply(self.high, right.high)?,
            }),
            Operator::Subtract => Some(Self {
                low: operator.apply(self.low, right.high)?,
                high: operator.apply(self.high, right.low)?,
            }),
            // A remainder lies between 0 and a positive divisor. The next three cases give up on a bound.
            Operator::Remainder if right.low >= Number::ZERO => Some(Self::new(0, right.high)),
            Operator::Remainder => Some(Self::ALL),
            Operator::Divide if right.contains(Number::ZERO) => Some(Self::ALL),
            Operator::Power if self.low < Number::ZERO => Some(Self::ALL),
            Operator::Multiply | Operator::Divide | Operator::Power => {
                // The extreme results come from the ends, but which ends depends on the signs.
                let low_low = operator.apply(self.low, right.low)?;
                let low_high = operator.apply(self.low, right.high)?;
                let high_low = operator.apply(self.high, right.low)?;
                let high_high = operator.apply(self.high, right.high)?;
                Some(Self {
                    low: low_low.min(low_high).min(high_low).min(high_high),
                    high: low_low.max(low_high).max(high_low).max(high_high),
                })
            }
        }
    }
}

fn to_length(end: Number) -> usize {
    if end.is_finite() {
        end.to_i64().max(0) as usize
    } else {
        usize::MAX
    }
}
