//! Makes an input that meets the constraints: a new one, or the nearest to one that is wished for.
//!
//! Sizes and related numbers come first. Then each value is drawn within what the earlier ones leave it, and
//! drawn again if a rule refuses it. Order, graphs and totals are built, as chance would never meet them.

mod deadline;
mod graphs;
mod guide;
mod lists;
mod numbers;
mod operations;
mod scalars;
mod series;
mod shapes;
mod sizes;
mod totals;
mod tree;
mod values;

use std::borrow::Cow;
use std::collections::HashSet;
use std::time::Instant;

use fastrand::Rng;

use self::deadline::Deadline;
use self::scalars::Scalars;
pub use self::shapes::Shape;
use super::space::{MAX_VALUES, Space, at_mut};
use crate::constraints::Constraints;
use crate::constraints::{EvalCache, Evaluator, Intervals, RootId, RuleId, text_from_chars};
use crate::model::{Type, Value};

/// An argument may pass [`MAX_VALUES`] where its minima need more, but never this.
pub const MAX_MILLIONS_OF_VALUES: usize = 10;
const TRIES: usize = 12;
const TRIES_OF_LARGE: usize = 4;
const TRIES_OF_SHAPED: usize = 2;
static NO_WISH: Value = Value::Null;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// Also keeps numbers near zero.
    Tiny(usize),
    UpTo(usize),
    /// Lengths at every depth are near this.
    About(usize),
    /// Most lengths are the longest allowed.
    Longest,
    /// All are, and every number that is a parameter is its largest.
    Full,
}

/// Everything that decides one input.
#[derive(Clone, Copy)]
pub struct Draw {
    pub seed: u64,
    pub scale: Scale,
    /// It is an edit of a stored case, if one can be had.
    pub is_variation: bool,
}

pub struct Generator<'s> {
    space: &'s Space<'s>,
    constraints: &'s Constraints,
    scalars: Scalars,
    scale: Scale,
    /// It takes the place of chance, wherever the rules accept what it picks.
    shape: Option<Shape>,
    /// What each variable can be before anything is chosen.
    allowed: Cow<'s, Intervals>,
    /// The user's cap on lengths, which gives way to a constraint's minimum.
    cap: usize,
    /// Lists at one depth have one length, as grids and parallel arrays do.
    shared_lengths: Option<Vec<Option<usize>>>,
    /// What is made so far, as the rules see it. A tree is still a list of values.
    input: Vec<Value>,
    /// The root that is being made, and the positions down to the value.
    path: Vec<usize>,
    /// What each variable can still be.
    intervals: Intervals,
    cache: EvalCache,
    /// Fingerprints of the values that may not be repeated.
    taken: HashSet<u64>,
    /// The numbers of a narrow span that are yet to be offered, in a random order.
    pool: Vec<i64>,
    /// The characters that the string being made may have. It is empty if no pattern says.
    alphabet: Vec<(char, char)>,
    /// Keeps a hopeless try short. It grows with each value that is made.
    refusals_left: usize,
    deadline: Deadline,
    /// The rule that last refused something.
    pub obstacle: Option<RuleId>,
}

impl<'s> Generator<'s> {
    pub fn new(space: &'s Space, mut random: Rng, scale: Scale, cap: usize) -> Self {
        Self {
            space,
            constraints: &space.interface.constraints,
            shared_lengths: (random.usize(..3) > 0).then(Vec::new),
            scalars: Scalars::new(random, matches!(scale, Scale::Tiny(_))),
            scale,
            shape: None,
            allowed: Cow::Borrowed(&space.intervals),
            cap,
            input: Vec::new(),
            path: Vec::new(),
            intervals: Intervals::new(),
            cache: EvalCache::default(),
            taken: HashSet::new(),
            pool: Vec::new(),
            alphabet: Vec::new(),
            refusals_left: 0,
            deadline: Deadline::default(),
            obstacle: None,
        }
    }

    /// One test. Nothing if a few tries found none.
    pub fn input(&mut self) -> Option<Vec<Value>> {
        let is_large = matches!(
            self.scale,
            Scale::Longest | Scale::Full | Scale::About(1000..)
        );
        for tried in 0..if is_large { TRIES_OF_LARGE } else { TRIES } {
            if let Some(input) = self.attempt(&[], &[]) {
                return Some(input);
            }
            self.shared_lengths = None;
            self.scalars = Scalars::new(self.scalars.random.fork(), false);
            self.scale = match self.scale {
                Scale::Tiny(spare) | Scale::UpTo(spare) => Scale::UpTo(spare + 1),
                Scale::About(length) => Scale::About(length),
                Scale::Longest | Scale::Full => Scale::Longest,
            };
            if is_large && tried > 0 {
                self.cap = self.cap.min(self.space.sizes.1) / 8;
            }
        }
        None
    }

    /// The largest test of a shape within these intervals, for an input of as many tests as they allow.
    pub fn shaped(
        space: &'s Space,
        random: Rng,
        shape: Shape,
        allowed: &Intervals,
        end: Option<Instant>,
    ) -> Option<Vec<Value>> {
        let allowed = Cow::Owned(space.among(space.test_counts(allowed).1, allowed)?);
        let mut generator = Self {
            shape: Some(shape),
            allowed,
            ..Self::new(space, random, Scale::Full, usize::MAX).until(end)
        };
        generator.scalars.diversify();
        (0..TRIES_OF_SHAPED).find_map(|_| generator.attempt(&[], &[]))
    }

    /// One without the habits that make inputs alike.
    pub fn unusual_input(&mut self) -> Option<Vec<Value>> {
        self.scalars.diversify();
        self.whole_input()
    }

    /// An edit of `before`, with whatever depends on the edit put right. A null in it is drawn anew.
    pub fn repaired(&mut self, edited: &[Value], before: &[Value]) -> Option<Vec<Value>> {
        self.attempt(edited, before)
    }

    fn attempt(&mut self, wished: &[Value], before: &[Value]) -> Option<Vec<Value>> {
        if self.deadline.has_passed() {
            return None;
        }
        self.input = vec![Value::Null; self.constraints.roots.len()];
        self.intervals.clone_from(&self.allowed);
        (self.cache, self.refusals_left) = (EvalCache::default(), 300);
        self.taken.clear();
        let input = match self.constraints.class() {
            Some(class) => self.operations(class, wished, before)?,
            None => {
                self.arguments(wished, before)?;
                self.meet_totals();
                self.finished(wished)
            }
        };
        if self.deadline.has_passed() {
            return None;
        }
        // A notation may have changed the values that were made.
        let is_rewritten = self
            .constraints
            .roots
            .iter()
            .any(|root| root.ty.has_hidden_values());
        let broken = self.constraints.first_violated_rule(&input, |rule| {
            is_rewritten || !self.space.index.is_sure[rule]
        });
        self.obstacle = broken.or(self.obstacle);
        (broken.is_none() && self.space.names_nodes_once(&input)).then_some(input)
    }

    /// Those of the function, or of the constructor.
    fn arguments(&mut self, wished: &[Value], before: &[Value]) -> Option<()> {
        self.choose_singles(wished, before)?;
        let with_edges = self.wish_for_graphs(wished);
        let wished = with_edges.as_deref().unwrap_or(wished);
        for &root in &self.space.index.order {
            self.go_to(root, &[]);
            self.fill(
                &self.constraints.roots[root].ty,
                wished.get(root.index()).unwrap_or(&NO_WISH),
                self.space.index.rooms[root],
            )?;
            self.sort(root);
            // The rows are yet to be made to these lengths.
            if self.space.index.has_counts[root] {
                self.meet_totals();
            }
        }
        Some(())
    }

    /// The input so far, with its strings joined and its trees shaped.
    fn finished(&mut self, wished: &[Value]) -> Vec<Value> {
        let mut input = std::mem::take(&mut self.input);
        input.truncate(input.len() - usize::from(self.constraints.test_count.is_some()));
        for (index, (value, root)) in input.iter_mut().zip(&self.constraints.roots).enumerate() {
            self.finish(&root.ty, value, wished.get(index).unwrap_or(&NO_WISH));
        }
        input
    }

    fn finish(&mut self, ty: &Type, value: &mut Value, wish: &Value) {
        let Value::List(items) = value else { return };
        match ty {
            Type::String => *value = Value::text(text_from_chars(items)),
            Type::Node(node) if ty.is_tree() => {
                *value = tree::shaped(node, std::mem::take(items), wish, self.shape, self.random())
            }
            Type::List(_) | Type::Tuple(_)
                if matches!(
                    ty.innermost(),
                    Type::String | Type::Node(_) | Type::Tuple(_)
                ) =>
            {
                for (position, item) in items.iter_mut().enumerate() {
                    self.finish(
                        ty.part(position).unwrap_or(ty),
                        item,
                        wish.items().get(position).unwrap_or(&NO_WISH),
                    );
                }
            }
            _ => {}
        }
    }

    fn random(&mut self) -> &mut Rng {
        &mut self.scalars.random
    }

    fn scope(&self) -> Evaluator<'_> {
        Evaluator::new(self.constraints, &self.input, &self.intervals, &self.cache)
    }

    fn go_to(&mut self, root: RootId, positions: &[usize]) {
        self.path.clear();
        self.path.push(root.index());
        self.path.extend(positions);
    }

    /// Returns the root that is being made.
    fn root(&self) -> RootId {
        RootId::new(self.path[0])
    }

    fn depth(&self) -> usize {
        self.path.len() - 1
    }

    /// The value that is being made.
    fn cell(&mut self) -> &mut Value {
        at_mut(&mut self.input, &self.path)
    }

    fn inside<T>(&mut self, position: usize, make: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(position);
        let made = make(self);
        self.path.pop();
        made
    }
}
