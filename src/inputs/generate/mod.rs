//! Makes inputs that meet a problem's constraints. An input holds one *test*, or several in a
//! `multiTest` problem, and the constraints apply to each test.
//!
//! Two things decide what a [`Generator`] makes:
//!
//! - The [`Mode`] says whether to make a new test, or to repair an edited one. A repair uses the
//!   edited values as *hints*, and keeps each hint that the constraints allow.
//! - The [`ValueSource`] proposes every value that has no usable hint, either at random or
//!   following a shape such as "sorted".
//!
//! # How a test is made
//!
//! Take the constraints `1 <= k <= a.length <= 9`, `0 <= a[i] < k`, `sorted(a)`, `sum(a) >= 5`.
//!
//! 1. `early.rs` chooses the numbers that others depend on, say `a.length = 4` and `k = 3`. Each
//!    choice narrows the intervals of the remaining variables, so `a[i]` is now in `0..=2`.
//! 2. `graphs.rs` builds the edges of any graph, and adds them to the hints.
//! 3. `values.rs` fills in one value at a time, say `a = [2, 0, 1, 1]`. Each value is drawn from
//!    its interval, and drawn again if a rule rejects it.
//! 4. `sort.rs` and `sums.rs` arrange what random values would almost never give. Here they sort
//!    `a`, and raise items until the sum is 5. `arrange.rs` does the same for rules that tie items
//!    to each other, such as `a[i] < a[i + 1]` and `unique(u, v)`.
//! 5. The finished test is checked against the constraints. If it fails, the generator starts over.
//!
//! `rows.rs` divides a total such as `sum(w[i].length) <= 100` among the rows during step 3.
//!
//! To support a new kind of rule that random values almost never meet, construct the values in step
//! 2 if they can be given as hints, and otherwise in step 4.
//!
//! The unfinished test is called the *draft*. It has one value for each *root*, which is a named
//! value such as the argument `a`.
//!
//! # Invariants
//!
//! - A test that is returned meets every constraint. Step 5 alone guarantees this, so the earlier
//!   steps only have to succeed most of the time.
//! - The generator may fail, and then returns `None`. That does not prove that no input exists.
//! - The same seed always gives the same input. When the deadline passes, the generator returns no
//!   input, and never a shorter one. Any change to the order of the random draws changes the input
//!   that each seed gives.
//! - Every attempt ends, because the [`EffortBudget`] limits the number of rejected values.

mod alphabet;
mod arrange;
mod budget;
mod calls;
mod chains;
mod distinct;
mod draft;
mod early;
mod edges;
mod graphs;
mod guidance;
mod hints;
mod integers;
mod lists;
mod multi_test;
mod nodes;
mod rows;
mod sort;
mod source;
mod strings;
mod sums;
mod target;
mod values;
mod words;

use std::borrow::Cow;
use std::time::Instant;

use self::budget::EffortBudget;
use self::draft::{Candidate, Draft};
use self::hints::{Mode, hint_at, hinted_integer, item_hints};
pub use self::source::ValueSource;
use super::request::TargetSize;
use super::space::{HARD_MAX_VALUES, InputSpace};
use crate::constraints::{Intervals, RootId, RuleId, text_from_chars};
use crate::model::{Type, Value};

/// The number of attempts at one test. An attempt at a large test is slow, so it gets fewer. A test
/// that follows a shape is usually large too, and gets the fewest.
const MAX_ATTEMPTS: usize = 12;
const MAX_ATTEMPTS_IF_LARGE: usize = 4;
const MAX_ATTEMPTS_IF_SHAPED: usize = 2;
/// A test whose lists are about this long, or longer, counts as large.
const LARGE_LENGTH: usize = 1000;
/// An input with more tests than this repeats them, because copying a test is much faster than
/// making one.
const MAX_DIFFERENT_TESTS: usize = 2000;

/// The error of a step that found no value that the constraints accept, or ran out of budget.
struct DeadEnd;

/// Makes one input of a problem.
pub struct Generator<'s> {
    space: &'s InputSpace<'s>,
    source: ValueSource,
    draft: Draft<'s>,
    budget: EffortBudget,
    last_violated_rule: Option<RuleId>,
}

impl<'s> Generator<'s> {
    /// Returns a generator that gives up when `deadline` has passed.
    pub fn new(space: &'s InputSpace, source: ValueSource, deadline: Option<Instant>) -> Self {
        Self {
            space,
            source,
            draft: Draft::new(space),
            budget: EffortBudget::new(deadline),
            last_violated_rule: None,
        }
    }

    /// Makes a new input, in the form in which a solution receives it. Returns `None` if a few
    /// attempts find no valid input.
    pub fn new_input(&mut self) -> Option<Vec<Value>> {
        let tests = if self.is_multi_test() {
            self.new_tests()?
        } else {
            vec![Cow::Owned(self.new_test()?)]
        };
        self.space.interface.input_from_tests(tests)
    }

    /// Makes a new input whose variables are within `intervals`. If the input can have several
    /// tests, it has as many copies of one test as `intervals` allow.
    ///
    /// Unlike [`Self::new_input`], this never settles for a smaller input after a failed attempt.
    pub fn new_input_within(&mut self, intervals: &Intervals) -> Option<Vec<Value>> {
        let (_, test_count) = self.space.test_count_bounds(intervals);
        let intervals = self.space.with_test_count(intervals, test_count)?;
        self.draft.set_initial_intervals(intervals);
        for _ in 0..MAX_ATTEMPTS_IF_SHAPED {
            if let Ok(test) = self.attempt(Mode::New) {
                let tests = vec![Cow::Borrowed(&test[..]); test_count];
                return self.space.interface.input_from_tests(tests);
            }
        }
        None
    }

    /// Returns the valid test that is nearest to `edited`, which is an edit of the test `original`.
    /// Values that depend on the edit are adjusted, and each null is replaced by a new value.
    /// Returns `None` if one attempt finds no valid test.
    pub fn repair(&mut self, edited: &[Value], original: &[Value]) -> Option<Vec<Value>> {
        self.attempt(Mode::Repair { edited, original }).ok()
    }

    /// Returns the last rule that rejected a value or a test. It helps to explain a failure.
    pub fn last_violated_rule(&self) -> Option<RuleId> {
        self.last_violated_rule
    }

    /// Returns whether an input starts with a number of tests, and so can hold several.
    fn is_multi_test(&self) -> bool {
        self.space.constraints.test_count.is_some()
    }

    /// Makes one test. After each failed attempt, it asks the source for easier values.
    fn new_test(&mut self) -> Option<Vec<Value>> {
        let is_large = matches!(
            self.source.size(),
            TargetSize::MostlyMax | TargetSize::Max | TargetSize::About(LARGE_LENGTH..)
        );
        let max_attempts = if is_large {
            MAX_ATTEMPTS_IF_LARGE
        } else {
            MAX_ATTEMPTS
        };
        for attempt in 0..max_attempts {
            if let Ok(test) = self.attempt(Mode::New) {
                return Some(test);
            }
            self.source.loosen();
            if is_large && attempt > 0 {
                self.source.shorten(self.space.max_values);
            }
        }
        None
    }

    /// Makes one attempt at a test, through all the steps that are listed at the top of this file.
    fn attempt(&mut self, mode: Mode) -> Result<Vec<Value>, DeadEnd> {
        if self.budget.is_out_of_time() {
            return Err(DeadEnd);
        }
        if let Some(rule) = self.space.unmeetable_rule {
            self.last_violated_rule = Some(rule);
            return Err(DeadEnd);
        }
        self.draft.restart();
        self.budget.start_attempt();
        let test = if let Some(class) = self.space.constraints.class() {
            self.class_input(class, mode)?
        } else {
            self.fill_arguments(mode)?;
            self.adjust_sums();
            self.finish_roots(mode.hints())
        };
        if self.budget.is_out_of_time() || !self.passes_final_check(&test) {
            return Err(DeadEnd);
        }
        Ok(test)
    }

    /// Fills in the arguments of the function, or of a class's constructor.
    fn fill_arguments(&mut self, mode: Mode) -> Result<(), DeadEnd> {
        let space = self.space;
        self.choose_early_variables(mode)?;
        let hints = self.hints_with_graph_edges(mode.hints());
        for &root in &space.argument_order {
            let mut arrangements = space.arrangements.iter();
            match arrangements.find(|arrangement| arrangement.roots.contains(&root)) {
                None => self.fill_root(root, &hints)?,
                // The roots of an arrangement are made together, at the turn of the last one.
                Some(arrangement) if arrangement.roots.last() == Some(&root) => {
                    self.fill_arrangement(arrangement, &hints, mode)?;
                }
                Some(_) => {}
            }
        }
        Ok(())
    }

    /// Fills in one argument. `hints` has the hints for all arguments.
    fn fill_root(&mut self, root: RootId, hints: &[Value]) -> Result<(), DeadEnd> {
        let space = self.space;
        let ty = &space.constraints.roots[root].ty;
        self.draft.move_to(root, &[]);
        let capacity = space.capacity_within(root, &self.draft.intervals);
        self.fill(ty, hint_at(hints, root.index()), capacity)?;
        sort::sort_root(space.constraints, root, self.draft.root_value_mut(root));
        // This list holds the lengths of another list's rows. Those rows are made later to fit the
        // lengths, so the lengths must be final now.
        if space.roots[root].holds_row_lengths {
            self.adjust_sums();
            let lengths = self.draft.root_value(root).items().iter();
            let lengths = lengths.filter_map(|length| hinted_integer(Some(length)));
            if lengths.fold(0, i64::saturating_add) > HARD_MAX_VALUES as i64 {
                return Err(DeadEnd);
            }
        }
        Ok(())
    }

    /// Takes the value of each root out of the draft, and converts it to its final form.
    fn finish_roots(&mut self, hints: &[Value]) -> Vec<Value> {
        let constraints = self.space.constraints;
        let mut values = self.draft.take_values();
        // The number of tests is the last root, but it is not part of any one test.
        if self.is_multi_test() {
            values.pop();
        }
        for (index, (value, root)) in values.iter_mut().zip(&constraints.roots).enumerate() {
            self.finish_value(&root.ty, value, hint_at(hints, index));
        }
        values
    }

    /// Joins each list of characters into a string, and links the values of each tree.
    fn finish_value(&mut self, ty: &Type, value: &mut Value, hint: Option<&Value>) {
        let Value::List(items) = value else { return };
        match ty {
            Type::String => *value = Value::text(text_from_chars(items)),
            Type::Node(node) if ty.is_tree_or_graph() => {
                let items = std::mem::take(items);
                let strategy = self.source.strategy;
                *value = nodes::link_nodes(node, items, hint, strategy, &mut self.source.rng);
            }
            Type::List(_) | Type::Tuple(_) if may_need_finishing(ty) => {
                for (index, item) in items.iter_mut().enumerate() {
                    let item_type = ty.item_type(index).unwrap_or(ty);
                    self.finish_value(item_type, item, hint_at(item_hints(hint), index));
                }
            }
            _ => {}
        }
    }

    fn passes_final_check(&mut self, test: &[Value]) -> bool {
        let space = self.space;
        // `finish_roots` replaces the values of some node types, such as the nodes of a graph. The
        // new values may break even a plain bound, so no rule can be skipped then.
        let mut roots = space.constraints.roots.iter();
        let may_have_changed = roots.any(|root| root.ty.needs_flattening());
        let needs_check = |rule| may_have_changed || !space.index.is_always_met[rule];
        if let Some(rule) = space.constraints.first_violated_rule(test, needs_check) {
            self.last_violated_rule = Some(rule);
            return false;
        }
        space.has_valid_node_references(test)
    }

    /// Returns whether the rules accept `candidate` at the draft's current path. A rejection is
    /// charged to the budget.
    fn accepts(&mut self, candidate: Candidate) -> bool {
        if !self.budget.take_step() {
            return false;
        }
        match self.draft.check(candidate) {
            Ok(()) => true,
            Err(rule) => {
                self.last_violated_rule = Some(rule);
                self.budget.count_rejection();
                false
            }
        }
    }
}

/// Returns whether a list or a tuple of this type can have a string or a tree inside it.
fn may_need_finishing(ty: &Type) -> bool {
    matches!(
        ty.innermost(),
        Type::String | Type::Node(_) | Type::Tuple(_)
    )
}
