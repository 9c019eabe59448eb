//! Which of an input's sizes grow, how far, and what each may be on the way.

use itertools::Itertools;

use super::{MAX_VALUES, Space, sizes_at};
use crate::constraints::{Interval, Intervals, RootId, Variable, VariableId};
use crate::model::{Type, Value};

/// How far a size grows where no constraint bounds it.
const UNBOUNDED: u64 = 100_000;
/// The least that is worth calling a size.
const FEWEST: u64 = 3;

/// A length, a count of nodes or calls, or a parameter that is a whole number.
#[derive(Clone)]
pub struct Size {
    pub variable: VariableId,
    /// As a constraint would call it.
    pub name: String,
    /// In the largest input.
    pub largest: u64,
    /// Whether it is the constraints that say so.
    pub is_bounded: bool,
    is_length: bool,
}

/// One size is n. Others keep their proportion to it, or stay at their largest.
pub struct Scaling {
    pub n: Size,
    pub followers: Vec<Size>,
    held: Vec<Size>,
}

impl Space<'_> {
    /// Each with the most that it can be on its own.
    pub fn growable(&self) -> Vec<Size> {
        let constraints = &self.interface.constraints;
        let size = |(id, variable): (VariableId, &Variable)| {
            let is_calls = constraints.is_call_count(variable.root);
            let is_number =
                variable.is_single() && matches!(variable.ty, Type::Integer | Type::Long);
            let is_length = is_calls || (variable.is_length && variable.ty != Type::Nested);
            let names_a_node = self
                .node_names
                .iter()
                .any(|&(name, _)| name == variable.root.index());
            if !(is_length || is_number)
                || names_a_node
                || constraints.method_at(variable.root).is_some()
            {
                return None;
            }
            let (span, room) = (constraints.intervals[id], self.index.rooms[variable.root]);
            let bound = match span.high.is_finite() {
                true if is_length => Some(span.high.saturated()),
                true => Some(span.high.saturated().min(variable.ty.range().1)),
                false if is_calls => self.bound_on_calls().map(|calls| calls as i64),
                false if variable.path.is_empty() => None,
                false => Some((room < MAX_VALUES).then_some(room as i64)?),
            };
            let largest = bound.map_or(UNBOUNDED.max(2 * span.counts().0 as u64), |bound| {
                bound.max(0) as u64
            });
            // The first row stands for all where they are equally long.
            let path = &vec![None; variable.path.len()];
            let name = match variable.is_length {
                true => constraints.name_of_length(variable.root, path),
                false => constraints.name_of(variable.root, path),
            };
            (largest >= FEWEST && largest > span.counts().0 as u64).then_some(Size {
                variable: id,
                name,
                largest,
                is_bounded: bound.is_some(),
                is_length,
            })
        };
        let mut sizes = constraints
            .variables
            .iter_with_ids()
            .filter_map(size)
            .collect_vec();
        // Beside a list, a number that nothing bounds is only a value.
        let has_lengths = sizes.iter().any(|size| size.is_length);
        sizes.retain(|size| {
            size.is_length || size.is_bounded || !has_lengths || self.counts_tests(size)
        });
        sizes.sort_by_key(|size| self.counts_tests(size));
        sizes
    }

    fn counts_tests(&self, size: &Size) -> bool {
        self.interface.constraints.test_count == Some(size.variable)
    }

    /// The intervals with a size's within these ends; nothing if the rules forbid it.
    fn with(&self, intervals: &Intervals, size: &Size, low: u64, high: u64) -> Option<Intervals> {
        let (constraints, mut intervals) = (&self.interface.constraints, intervals.clone());
        let own = &mut intervals[size.variable];
        let low = if low == 0 {
            own.low
        } else {
            (low as i64).into()
        };
        *own = own.within(Interval::new(low, high as i64));
        (!own.is_empty()).then_some(())?;
        constraints
            .narrow(self.index.relations.iter(), &mut intervals, |_, _, _| {})
            .ok()?;
        let fits = |(root, &room): (RootId, &usize)| {
            room == MAX_VALUES || self.values_in(root, &intervals).0 <= room
        };
        self.index
            .rooms
            .iter_with_ids()
            .all(fits)
            .then_some(intervals)
    }

    /// About the fewest and the most that an argument has.
    fn values_in(&self, root: RootId, intervals: &Intervals) -> (usize, usize) {
        sizes_at(
            self,
            &self.interface.constraints.roots[root].ty,
            &mut vec![root.index()],
            intervals,
        )
    }

    /// Raises the sizes in step until none can rise, so that `m * n <= 10^4` gives 100 and 100.
    fn raise_together(&self, sizes: &mut [Size], intervals: &mut Intervals) {
        let mut reached = sizes
            .iter()
            .map(|size| intervals[size.variable].counts().0 as u64)
            .collect_vec();
        for divisor in [8, 1000, u64::MAX] {
            let mut rising = Vec::from_iter(0..sizes.len());
            while let Some((position, &next)) = rising
                .iter()
                .enumerate()
                .min_by_key(|&(_, &each)| reached[each])
            {
                let (size, now) = (&sizes[next], reached[next]);
                let higher = (now + (now / divisor).max(1)).min(size.largest);
                // Steps of one are for the last few, and would take for ever among billions.
                let is_worth_it = higher > now && (divisor < u64::MAX || now <= MAX_VALUES as u64);
                match is_worth_it
                    .then(|| self.with(intervals, size, higher, size.largest))
                    .flatten()
                {
                    Some(raised) => (*intervals, reached[next]) = (raised, higher),
                    None => _ = rising.swap_remove(position),
                }
            }
        }
        sizes
            .iter_mut()
            .zip(reached)
            .for_each(|(size, reached)| size.largest = reached);
    }
}

impl Scaling {
    /// All sizes grow together. Nothing if there is none.
    pub fn together(space: &Space) -> Option<Self> {
        let mut sizes = space.growable();
        // It is a test that grows, and there are as many as the largest leaves room for.
        let tests = sizes.pop_if(|size| space.counts_tests(size));
        space.raise_together(&mut sizes, &mut space.intervals.clone());
        let Some(leader) = leader(space, &sizes) else {
            return tests.map(|tests| Self::alone(space, tests));
        };
        let n = sizes.remove(leader);
        // One that is far smaller would grow only at the very end, where the order is read off.
        let follows = |size: &Size| size.largest as f64 >= (n.largest as f64).powf(2.0 / 3.0);
        let (followers, mut held): (_, Vec<_>) = sizes.into_iter().partition(follows);
        held.extend(tests.map(|tests| Size {
            largest: space.most_large_tests() as u64,
            ..tests
        }));
        Some(Self { n, followers, held })
    }

    /// One size goes as far as it can, and the others are as large as that leaves them.
    pub fn alone(space: &Space, mut n: Size) -> Self {
        let (mut held, mut intervals) = (
            space.growable(),
            space.interface.constraints.intervals.clone(),
        );
        held.retain(|size| size.variable != n.variable);
        let tests = held.pop_if(|size| space.counts_tests(size));
        space.raise_together(std::slice::from_mut(&mut n), &mut intervals);
        space.raise_together(&mut held, &mut intervals);
        held.extend(tests.map(|tests| Size {
            largest: space.most_large_tests() as u64,
            ..tests
        }));
        Self {
            n,
            followers: Vec::new(),
            held,
        }
    }

    /// The largest inputs of other proportions, such as one long row where `m * n` is bounded.
    pub fn extremes(&self, space: &Space) -> Vec<Self> {
        let together = || {
            [&self.n]
                .into_iter()
                .chain(&self.followers)
                .chain(&self.held)
        };
        let is_held_back = |size: &Size| {
            together().any(|own| own.variable == size.variable && own.largest < size.largest / 2)
        };
        let mut extremes = Vec::<Self>::new();
        for size in space
            .growable()
            .into_iter()
            .filter(|size| (size.is_length || space.counts_tests(size)) && is_held_back(size))
        {
            let extreme = Self::alone(space, size);
            let intervals =
                |scaling: &Self| scaling.intervals(space, scaling.n.largest, scaling.n.largest);
            if extremes
                .iter()
                .all(|known| intervals(known) != intervals(&extreme))
            {
                extremes.push(extreme);
            }
        }
        extremes
    }

    /// A little less than n stands for it, as a size may have to be even.
    pub fn least_near(n: u64) -> u64 {
        n - n / 10
    }

    /// What each variable may be in an input of about this size.
    pub fn spans_at(&self, space: &Space, n: u64) -> Option<Intervals> {
        self.intervals(space, Self::least_near(n), n)
    }

    fn intervals(&self, space: &Space, low: u64, n: u64) -> Option<Intervals> {
        let mut intervals = space.with(&space.interface.constraints.intervals, &self.n, low, n)?;
        let in_proportion = |size: &Size| {
            (size.largest as u128 * n as u128).div_ceil(self.n.largest as u128) as u64
        };
        let followers = self
            .followers
            .iter()
            .map(|size| (size, in_proportion(size)));
        for (size, most) in followers.chain(self.held.iter().map(|size| (size, size.largest))) {
            let least = intervals[size.variable].counts().0 as u64;
            intervals = space
                .with(&intervals, size, 0, most.max(least))
                .unwrap_or(intervals);
        }
        Some(intervals)
    }

    /// As [`Self::spans_at`], if such an input has few enough values to be made.
    pub fn spans_within_reach(&self, space: &Space, n: u64) -> Option<Intervals> {
        let intervals = self.spans_at(space, n)?;
        let constraints = &space.interface.constraints;
        let fits = |(root, &room): (RootId, &usize)| {
            room < MAX_VALUES
                || constraints.method_at(root).is_some()
                || space.values_in(root, &intervals).1 <= room
        };
        let is_too_long = self.n.is_length && n > MAX_VALUES as u64;
        let in_a_test = constraints
            .roots
            .ids()
            .map(|root| space.values_in(root, &intervals).1)
            .max()
            .unwrap_or(1);
        let tests = space.test_counts(&intervals).1;
        let is_too_long =
            is_too_long || (tests > 1 && tests.saturating_mul(in_a_test) > MAX_VALUES);
        (space.index.rooms.iter_with_ids().all(fits) && !is_too_long).then_some(intervals)
    }

    /// The power of n by which the quickest of the sizes grows: 2 for a dense graph's edges.
    pub fn steepest(&self, space: &Space) -> f64 {
        let ends = [self.n.largest.div_ceil(4), self.n.largest].map(|n| self.spans_at(space, n));
        let [Some(low), Some(high)] = ends else {
            return 1.0;
        };
        let rise = |size: &Size| {
            (high[size.variable].high.real() / low[size.variable].high.real().max(1.0)).log(4.0)
        };
        self.followers
            .iter()
            .filter(|size| size.is_length)
            .map(rise)
            .fold(1.0, f64::max)
            .round()
    }

    pub fn has_lengths(&self) -> bool {
        [&self.n]
            .into_iter()
            .chain(&self.followers)
            .chain(&self.held)
            .any(|size| size.is_length)
    }
}

/// The longest length, unless a parameter is called `n` and is about as large; or else the largest number.
fn leader(space: &Space, sizes: &[Size]) -> Option<usize> {
    let is_single = |size: &Size| space.interface.constraints.variables[size.variable].is_single();
    let lengths = sizes.iter().enumerate().filter(|(_, size)| size.is_length);
    let longest = lengths
        .rev()
        .max_by_key(|(_, size)| size.largest + size.largest / 8 * u64::from(is_single(size)));
    let is_like_longest = |size: &Size| {
        longest.is_none_or(|(_, longest)| {
            (longest.largest.isqrt()..=longest.largest + 1).contains(&size.largest)
        })
    };
    let named_n = sizes.iter().position(|size| {
        !size.is_length && size.name.eq_ignore_ascii_case("n") && is_like_longest(size)
    });
    named_n
        .or(longest.map(|(position, _)| position))
        .or_else(|| sizes.iter().position_max_by_key(|size| size.largest))
}

impl Size {
    /// What it is in an input; of several tests or lists, the largest.
    pub fn of(&self, space: &Space, input: &[Value]) -> u64 {
        let tests = space.interface.tests_in(input).unwrap_or_default();
        match space.counts_tests(self) {
            true => tests.len() as u64,
            false => tests
                .iter()
                .map(|test| self.in_test(space, test))
                .max()
                .unwrap_or(0),
        }
    }

    fn in_test(&self, space: &Space, input: &[Value]) -> u64 {
        let variable = &space.interface.constraints.variables[self.variable];
        let arguments = if space.interface.class().is_some() {
            input[1].items()[0].items()
        } else {
            input
        };
        let Some(argument) = arguments.get(variable.root.index()) else {
            return input[0].length() as u64 - 1;
        };
        let mut values = vec![argument];
        for step in &variable.path {
            let items = values
                .into_iter()
                .flat_map(|value| value.items().iter().enumerate());
            values = items
                .filter(|(at, _)| step.is_none_or(|step| step == *at))
                .map(|(_, item)| item)
                .collect();
        }
        let size = |value: &Value| match value {
            Value::Int(number) => number.unsigned_abs(),
            _ => variable.ty.length_of(value) as u64,
        };
        values.into_iter().map(size).max().unwrap_or(0)
    }
}
