//! Chooses the inputs of a search for the input on which a solution is slowest.
//!
//! # Method
//!
//! An input of the largest size is slow to make and to run, so a search has time for only some
//! dozens of them. Most of the search therefore uses smaller inputs.
//!
//! - A *recipe* describes an input without its size: for example, "`s` is periodic and mirrored,
//!   and `k` is at its maximum". It can be changed a little, and made at any size.
//! - A *probe* is the input of a recipe at a small size, usually a sixteenth of the largest.
//!
//! The search probes a list of standard recipes, and then random changes of the slowest recipes. A
//! recipe whose probe is slow is then made at the largest size. For example, a solution may take
//! 1 ms on most probes and 300 ms on the probe of a mirrored string. The next input is then a
//! mirrored string of the largest size.
//!
//! | File         | Job                                                       |
//! |--------------|-----------------------------------------------------------|
//! | `recipe.rs`  | Lists the standard recipes, and changes recipes at random |
//! | `sizes.rs`   | Works out the lengths and counts of a recipe's input      |
//! | `ranking.rs` | Keeps the time of each solution on each recipe            |
//! | `scale.rs`   | Finds the size of the probes                              |
//! | `planner.rs` | Decides which input comes next, and when to stop          |
//!
//! # Invariants
//!
//! - The first input has the largest size, because a slow solution might leave no time for a
//!   second.
//! - Every input is valid, and none is returned twice.
//! - The time of a probe only decides what to try next. It is never used to estimate a verdict.

mod planner;
mod ranking;
mod recipe;
mod scale;
mod sizes;
#[cfg(test)]
mod tests;

use std::collections::HashSet;
use std::time::{Duration, Instant};

use fastrand::Rng;

use self::planner::{Planner, Request};
pub use self::ranking::SolutionTime;
use self::recipe::{Recipe, RecipeBook};
use self::sizes::SizeResolver;
use super::{InputProvider, MAX_GENERATOR_SIZE};
use crate::error::Result;
use crate::inputs::generate::{Generator, ValueSource};
use crate::inputs::random::input_seed;
use crate::inputs::request::{InputRequest, TargetSize};
use crate::inputs::shape::{InputParts, InputShape, rearrange};
use crate::inputs::space::{InputSpace, ReachedSizes};
use crate::model::Value;
use crate::workspace::Case;

/// The number of stored cases that are tried.
const MAX_STORED_CASES: usize = 3;
/// The constraints can make a shape nearly impossible. So making a recipe's input may take only
/// this many times as long as the first such input took. It always gets at least
/// [`MIN_TIME_TO_MAKE`].
const MAX_MAKING_TIME_FACTOR: u32 = 4;
const MIN_TIME_TO_MAKE: Duration = Duration::from_millis(250);

/// A series of inputs that are meant to be slow. After each input, the caller reports the
/// solutions' times with [`Self::record`].
pub struct LargeInputs<'a> {
    rng: Rng,
    planner: Planner,
    parts: InputParts,
    sizes: SizeResolver,
    /// The stored cases that are still to be tried, with the largest last.
    stored_cases: Vec<&'a Case>,
    /// The greatest value of each size, such as `nums.length`, in the inputs so far. It is updated
    /// only while the search still tries to bring sizes to their *bounds*, which are their greatest
    /// possible values.
    reached: ReachedSizes,
    sizes_tried_at_bound: Vec<String>,
    /// The hashes of the inputs so far.
    fingerprints: HashSet<u64>,
    /// How long the first input of a recipe took to make.
    first_making_time: Option<Duration>,
    /// The input whose times have not been reported yet.
    pending: Option<PendingInput>,
    request_count: u64,
}

struct PendingInput {
    request: Request,
    value_count: usize,
    /// When the making of the input began.
    began: Instant,
}

impl<'a> LargeInputs<'a> {
    pub fn new(provider: &mut InputProvider<'a>, seed: u64) -> Result<Self> {
        let stored_cases = largest_stored_cases(provider)?;
        let mut rng = Rng::with_seed(seed);
        let parts = InputParts::find(&provider.space);
        let sizes = SizeResolver::new(&provider.space, provider.max_length);
        let book = if !provider.has_user_generator() {
            RecipeBook::new(&parts, sizes.count())
        } else if provider.allows_edits() {
            RecipeBook::for_rearranging(&parts)
        } else {
            RecipeBook::of_seeds()
        };
        Ok(Self {
            planner: Planner::new(book, stored_cases.len(), rng.fork()),
            rng,
            parts,
            sizes,
            stored_cases,
            reached: ReachedSizes::default(),
            sizes_tried_at_bound: Vec::new(),
            fingerprints: HashSet::new(),
            first_making_time: None,
            pending: None,
            request_count: 0,
        })
    }

    /// Returns how often [`Self::next`] has been called.
    pub fn request_count(&self) -> u64 {
        self.request_count
    }

    /// Returns whether a *round* has ended: the standard recipes have all been tried, and changes
    /// of recipes have stopped giving slower inputs. [`Self::next`] then starts a round of further
    /// changes.
    pub fn has_finished_round(&self) -> bool {
        self.planner.has_finished_round()
    }

    /// Returns whether a whole round gave no new input, so that another round would not help.
    pub fn is_used_up(&self) -> bool {
        self.planner.is_used_up()
    }

    /// Returns the next input, or `None` if this try gave no valid input that is new.
    /// `slowest_inputs` has the slowest input so far of each solution.
    pub fn next(
        &mut self,
        provider: &mut InputProvider,
        slowest_inputs: &[&[Value]],
    ) -> Result<Option<Vec<Value>>> {
        self.request_count += 1;
        let began = Instant::now();
        let request = self.planner.next();
        let search_deadline = provider.deadline;
        provider.set_deadline(self.deadline_for(request, search_deadline));
        let made = self.make(provider, request, slowest_inputs);
        provider.set_deadline(search_deadline);

        let Some(input) = made? else {
            self.planner.record_no_input(request, began.elapsed());
            return Ok(None);
        };
        if !self.fingerprints.insert(Value::fingerprint_of_all(&input)) {
            self.planner.record_no_input(request, began.elapsed());
            return Ok(None);
        }
        if let Request::Full(_) = request {
            self.first_making_time.get_or_insert(began.elapsed());
        }
        if self.planner.is_reaching_bounds() {
            provider.space.record_sizes(&input, &mut self.reached);
        }
        self.pending = Some(PendingInput {
            request,
            value_count: Value::size_of_all(&input),
            began,
        });
        Ok(Some(input))
    }

    /// Returns whether one of the times on the latest input would change the course of the search.
    /// Such a time is worth measuring again, because it may be noise.
    pub fn is_surprising(&self, times: &[SolutionTime]) -> bool {
        let pending = self.pending.as_ref();
        pending.is_some_and(|pending| self.planner.is_surprising(pending.request, times))
    }

    /// Reports the times of the solutions that finished the latest input.
    pub fn record(&mut self, times: &[SolutionTime]) {
        if let Some(pending) = self.pending.take() {
            let cost = pending.began.elapsed();
            self.planner
                .record(pending.request, times, cost, pending.value_count);
        }
    }

    /// Returns when to give up on making one input, so that time is left for the others.
    fn deadline_for(&self, request: Request, search_deadline: Option<Instant>) -> Option<Instant> {
        let now = Instant::now();
        let max_time = match request {
            Request::Full(_) | Request::Probe { .. } => match self.first_making_time {
                Some(time) => MIN_TIME_TO_MAKE.max(time * MAX_MAKING_TIME_FACTOR),
                None => return search_deadline,
            },
            _ => search_deadline?.saturating_duration_since(now) / 2,
        };
        let deadline = now + max_time;
        Some(search_deadline.map_or(deadline, |search| search.min(deadline)))
    }

    fn make(
        &mut self,
        provider: &mut InputProvider,
        request: Request,
        slowest_inputs: &[&[Value]],
    ) -> Result<Option<Vec<Value>>> {
        let seed = input_seed(&mut self.rng);
        match request {
            Request::Full(recipe) => self.follow_recipe(provider, recipe, 1.0),
            Request::Probe { recipe, scale } => self.follow_recipe(provider, recipe, scale),
            Request::AtBound => self.input_at_next_bound(provider, seed),
            Request::Random(size) => provider.input(InputRequest::new(seed, size)),
            Request::StoredCase => match self.stored_cases.pop() {
                Some(case) => Ok(Some(provider.suite.load(case)?.into_owned().input)),
                None => Ok(None),
            },
            Request::Edit => match self.rng.choice(slowest_inputs) {
                Some(slowest) if provider.allows_edits() => {
                    // The slowest input is also the donor, from which an edit may copy parts.
                    let request = InputRequest::new(seed, TargetSize::Max);
                    let edited = provider.variation(slowest, slowest, request);
                    provider.validate_and_count(edited)
                }
                _ => Ok(None),
            },
        }
    }

    /// Makes an input for a size that no input so far has brought to its bound.
    fn input_at_next_bound(
        &mut self,
        provider: &mut InputProvider,
        seed: u64,
    ) -> Result<Option<Vec<Value>>> {
        let mut unreached = provider.space.unreached_sizes(&self.reached).into_iter();
        match unreached.find(|size| !self.sizes_tried_at_bound.contains(&size.name)) {
            // The problem's own generator cannot be asked for a particular size.
            Some(size) if !provider.has_user_generator() => {
                self.sizes_tried_at_bound.push(size.name.clone());
                provider.input_at_bound(&size, seed)
            }
            _ => {
                self.planner.stop_reaching_bounds();
                Ok(None)
            }
        }
    }

    /// Makes the input of the recipe with this index. `scale` is its fraction of the largest size.
    fn follow_recipe(
        &mut self,
        provider: &mut InputProvider,
        index: usize,
        scale: f64,
    ) -> Result<Option<Vec<Value>>> {
        let recipe = self.planner.recipe(index);
        if provider.has_user_generator() {
            return rearranged_input(provider, &self.parts, recipe, scale);
        }
        let maker = RecipeMaker {
            space: &provider.space,
            parts: &self.parts,
            max_length: provider.max_length,
            deadline: provider.deadline,
        };
        let input = maker.make(recipe, scale, &mut self.sizes);
        provider.validate_and_count(input)
    }
}

/// Makes the inputs of recipes from the constraints.
struct RecipeMaker<'s> {
    space: &'s InputSpace<'s>,
    parts: &'s InputParts,
    max_length: usize,
    deadline: Option<Instant>,
}

impl RecipeMaker<'_> {
    fn make(&self, recipe: &Recipe, scale: f64, sizes: &mut SizeResolver) -> Option<Vec<Value>> {
        let intervals = sizes.intervals(self.space, &recipe.sizes, scale)?;
        let source = ValueSource::shaped(Rng::with_seed(recipe.seed), recipe.structure)
            .with_part_shapes(self.parts.fit(self.space, &intervals, &recipe.shapes))
            .with_max_length(self.max_length);
        Generator::new(self.space, source, self.deadline).new_input_within(&intervals)
    }
}

/// Gets an input from the problem's own generator, and gives its lists the shapes of a recipe.
fn rearranged_input(
    provider: &mut InputProvider,
    parts: &InputParts,
    recipe: &Recipe,
    scale: f64,
) -> Result<Option<Vec<Value>>> {
    let size = (MAX_GENERATOR_SIZE.min(provider.max_length) as f64 * scale).ceil() as usize;
    let request = InputRequest::new(recipe.seed, TargetSize::About(size));
    let Some(input) = provider.input(request)? else {
        return Ok(None);
    };
    if !recipe.shapes.iter().any(|shape| shape.is_arrangement()) {
        return Ok(Some(input));
    }
    let shape_of = |root| match parts.first_in_root(root) {
        Some(part) => recipe.shapes[part],
        None => InputShape::Random,
    };
    let mut rng = Rng::with_seed(recipe.seed);
    let rearranged = rearrange(&provider.space, &input, shape_of, &mut rng);
    provider.validate_and_count(rearranged)
}

/// Returns the largest valid stored cases that are within the user's limit on lengths
/// (`--max-size`). The largest comes last.
fn largest_stored_cases<'a>(provider: &mut InputProvider<'a>) -> Result<Vec<&'a Case>> {
    let suite = provider.suite;
    let mut cases_with_sizes = Vec::new();
    for case in &suite.cases {
        let input = &suite.load(case)?.input;
        if provider.is_within_limit(input) && provider.validator.accepts(input)? {
            cases_with_sizes.push((case, Value::size_of_all(input)));
        }
    }
    cases_with_sizes.sort_by_key(|&(_, size)| size);
    let first_kept = cases_with_sizes.len().saturating_sub(MAX_STORED_CASES);
    let largest = &cases_with_sizes[first_kept..];
    Ok(largest.iter().map(|&(case, _)| case).collect())
}
