//! The constraints of a problem, which say what a valid input is.
//!
//! A user writes lines such as `1 <= k <= nums.length` in `problem.json`. This module turns the lines into rules.
//! The rules have two uses: they check a stored input, and they tell the input generator what it may choose.
//!
//! # Terms
//!
//! Take a function `f(n: integer, edges: integer[][])` with these lines:
//!
//! ```text
//! 0 <= edges[i][0] < n
//! edges[i][0] <= edges[i + 1][0]
//! unique(edges)
//! ```
//!
//! - A **root** is one named, top-level value of the input. Here the roots are `n` and `edges`.
//! - An **index** is a letter such as `i` that runs over the positions of a list.
//! - A **place** is a path from a root to a value or to a length, as a line writes it. `n`, `edges.length`,
//!   `edges[i][0]` and `edges[i + 1][0]` are four places.
//! - A **variable** stands for all places that differ only in their indices, so `edges[i][0]` and
//!   `edges[i + 1][0]` are one variable. Each variable has an **interval** that its values lie in. A variable is
//!   **single** if it is a root, such as `n`, or the length of one particular list, such as `edges.length`.
//! - A **group** is the values that an expression takes while some indices run. In the last line, the group is
//!   the rows of `edges`. An **aggregate** is the sum, the minimum or the maximum of a group.
//! - A **rule** requires either that a condition holds or that a group has a property, such as being unique. Each
//!   comparison is a rule of its own, so the first line gives two rules.
//!
//! # From a line to a rule
//!
//! 1. `syntax` parses the line into a tree, without knowing what the names mean. `keywords` builds such trees
//!    for the JSON Schema keywords that a parameter may have.
//! 2. `resolve` replaces the names with places and indices, and checks the types.
//! 3. `rewrite` replaces a rule that would compare all pairs of items with a faster rule of the same meaning.
//! 4. `indices` finds the list that each index runs over.
//! 5. `bounds` narrows the intervals of the variables, and `contradictions` rejects rules that no input can meet.
//!
//! `lines` runs these steps.
//!
//! # From a rule to a checked or a bounded value
//!
//! One [`Evaluator`] serves both uses. On a complete input, every expression has a value and every condition is
//! true or false; `check` uses this to find the first violated rule. On an input that is still being generated,
//! a number that is not chosen yet evaluates to the interval of its variable, and a condition may be undecided.
//! The generator uses this to narrow the intervals again after each choice.
//!
//! # Invariants
//!
//! - Roots, places, variables and rules are only ever appended, so an id stays valid.
//! - No two places are equal, and no two variables are. Equal ids therefore mean the same place or variable.
//! - An interval may hold numbers that no valid input has. Only the check of a complete input is exact.
//! - A rule does not apply where one of its places does not exist. `a[i] < a[i + 1]` holds at the last item.

mod bounds;
mod check;
mod contradictions;
mod error;
mod evaluate;
mod expr;
mod formats;
mod graphs;
mod ids;
mod indices;
mod interval;
mod keywords;
mod lines;
mod names;
mod number;
mod places;
pub mod print;
mod resolve;
mod rewrite;
mod roots;
mod rule;
pub mod syntax;
#[cfg(test)]
pub mod tests;
mod violation;
mod warnings;

pub use bounds::Narrowing;
pub use error::LineError;
pub use evaluate::{EvalCache, Evaluator, text_from_chars};
pub use expr::{Condition, Expr, LoopIndex, SumOverTests, ValueGroup};
pub use formats::DeclaredLength;
pub use graphs::UnionFind;
pub use ids::{IdVec, IndexId, PlaceId, RootId, RuleId, VariableId};
pub use interval::Interval;
pub use keywords::{Keyword, KeywordTarget};
pub use names::with_subscripts;
pub use number::{Number, Operator, Relation};
pub use places::{InputPlace, Variable};
pub use roots::{FirstSubscript, Root};
pub use rule::{Property, Requirement, Rule};

use self::contradictions::BoundingRules;
use self::resolve::Definition;
use crate::model::{Signature, Type};

/// The most indices that one rule can have. It needs one for each level of the deepest list, one for the
/// calls of a class's method, and two for the inside of a `NestedInteger`.
const MAX_INDICES: usize = Type::MAX_DIMENSIONS + 3;

/// For each variable, the interval that its values lie in.
pub type Intervals = IdVec<VariableId, Interval>;

/// All rules on the input of one problem, with the tables that the rules refer to.
#[derive(Debug, Clone)]
pub struct Constraints {
    pub signature: Signature,
    /// Whether the roots are the values in `format`, which describes the text that a stdin/stdout program reads. The
    /// lines are then in a contest's notation, such as `a_i` for `a[i]`.
    pub has_format: bool,
    /// The variable for the number of tests, if an input holds several tests. That number is the last root, and it is
    /// not among the values of one test.
    pub test_count: Option<VariableId>,
    /// The lengths that a format gives its lists.
    pub declared_lengths: Vec<DeclaredLength>,
    pub roots: IdVec<RootId, Root>,
    pub rules: IdVec<RuleId, Rule>,
    pub places: IdVec<PlaceId, InputPlace>,
    pub variables: IdVec<VariableId, Variable>,
    /// The ways in which the rules narrow the intervals.
    pub narrowings: Vec<Narrowing>,
    /// The intervals that are true of every input, before the generator has chosen anything.
    pub intervals: Intervals,
    /// The rules that set the ends of each interval. The error for a contradiction quotes them.
    bounding_rules: IdVec<VariableId, BoundingRules>,
    /// The names that `let` lines have defined, in order.
    definitions: Vec<Definition>,
    /// Whether there is a line such as `before pop: calls(push) > calls(pop)`, which needs to know how many calls
    /// came before each call.
    pub counts_earlier_calls: bool,
    /// The lines under `constraints` in `problem.json`, as they were written. The lines that come from keywords
    /// or from a format are not included.
    pub lines: Vec<String>,
    /// The sentences of the problem's statement that restrict the input, but that no line expresses.
    pub unread: Vec<String>,
}

impl Constraints {
    /// Creates constraints that allow every input of the signature's types.
    pub fn new(signature: &Signature) -> Self {
        let mut constraints = Self {
            signature: signature.clone(),
            has_format: false,
            test_count: None,
            declared_lengths: Vec::new(),
            roots: roots::from_signature(signature),
            rules: IdVec::new(),
            places: IdVec::new(),
            variables: IdVec::new(),
            narrowings: Vec::new(),
            intervals: IdVec::new(),
            bounding_rules: IdVec::new(),
            definitions: Vec::new(),
            counts_earlier_calls: false,
            lines: Vec::new(),
            unread: Vec::new(),
        };
        constraints.add_size_variables();
        constraints
    }

    /// Returns whether the lines are known to say everything that the statement asks of an input.
    pub fn are_complete(&self) -> bool {
        !self.lines.is_empty() && self.unread.is_empty()
    }
}
