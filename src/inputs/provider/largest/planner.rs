//! Decides which input a search for the slowest input tries next, and when that search may stop.
//!
//! A *recipe* describes an input, and its *probe* is that input at a small size. A *full* input has
//! the largest size, and an input's *scale* is its fraction of that size. The planner makes no
//! input and reads no clock: it gives out requests, and is told what came of each.
//!
//! The next request is the first of these that exists:
//!
//! 1. A full random input, and then one input for each size that has not reached its bound.
//! 2. The first recipe at a lower scale, until the scale of the probes is found.
//! 3. The full input of a recipe whose probe was clearly slower than all before.
//! 4. A probe or another full input, whichever kind has had less time so far. The probes are those
//!    of the standard recipes, and then those of random changes of the slowest recipes. The full
//!    inputs are the basic recipes, the largest stored cases and a few random inputs. They show
//!    what only happens at the largest size, such as an overflow.
//! 5. When the probes have stopped getting slower: the full inputs of the next slowest recipes, and
//!    a few edits of the slowest input.
//!
//! That completes a *round*. A further round has more random changes, and repeats step 5.

use std::collections::VecDeque;
use std::time::Duration;

use fastrand::Rng;

use super::ranking::{Ranking, SolutionTime};
use super::recipe::{Recipe, RecipeBook};
use super::scale::ProbeScale;
use crate::inputs::random::{input_seed, one_in};
use crate::inputs::request::TargetSize;

/// A random change is *fruitless* if its probe is not clearly slower than all before. A round ends
/// after fruitless changes have followed each other for this long. The next two constants bound the
/// number of those changes, for very slow and for very quick probes.
const FRUITLESS_TIME: Duration = Duration::from_secs(1);
const MIN_FRUITLESS_CHANGES: usize = 30;
const MAX_FRUITLESS_CHANGES: usize = 300;
/// An input has no pattern to follow if it is only a few numbers, or if only the seed of the
/// problem's own generator can be changed. A slow one is found by luck, so the changes go on for
/// longer.
const FRUITLESS_TIME_WITHOUT_PATTERN: Duration = Duration::from_secs(3);
/// A random change starts from one of this many of a solution's slowest recipes.
const PARENT_COUNT: usize = 6;
/// One in this many changed recipes is wholly new, so that the search can leave a dead end.
const CHANGES_PER_NEW_RECIPE: usize = 3;
/// At the end of a round, this many recipes of each solution are tried at the largest size.
const RUNNERS_UP_PER_SOLUTION: usize = 2;
const EDITS_PER_ROUND: usize = 2;

/// What input to make. A recipe is given by its index.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Request {
    Full(usize),
    /// `scale` is the input's fraction of the largest size.
    Probe {
        recipe: usize,
        scale: f64,
    },
    /// An input in which one more size is at its bound.
    AtBound,
    /// The largest stored case that has not been tried.
    StoredCase,
    /// A random input, like the large ones that `stress` tries when it looks for a wrong answer.
    Random(TargetSize),
    /// A small edit of a solution's slowest input.
    Edit,
}

/// The progress of one round.
#[derive(Default)]
struct Round {
    fruitless_changes: usize,
    fruitless_time: Duration,
    /// Whether the last inputs of the round have been put in the queue.
    is_ending: bool,
    has_new_input: bool,
}

pub struct Planner {
    rng: Rng,
    book: RecipeBook,
    ranking: Ranking,
    /// The solutions that finished the latest input.
    solutions: Vec<usize>,
    has_begun: bool,
    is_reaching_bounds: bool,
    /// This is `None` until the full input of some recipe has been run.
    probe_scale: Option<ProbeScale>,
    /// The recipe of that input.
    first_recipe: usize,
    /// The standard recipes that are still to be probed.
    unprobed: VecDeque<usize>,
    /// The full inputs that are still to be tried in this round.
    queue: VecDeque<Request>,
    time_on_probes: Duration,
    time_on_queue: Duration,
    round: Round,
}

impl Planner {
    pub fn new(book: RecipeBook, stored_case_count: usize, mut rng: Rng) -> Self {
        let seed = input_seed(&mut rng);
        let mut ranking = Ranking::default();
        let mut unprobed = VecDeque::new();
        let mut queue = VecDeque::new();
        for recipe in book.basic_recipes(seed) {
            let index = ranking.add(recipe);
            unprobed.push_back(index);
            queue.push_back(Request::Full(index));
        }
        // If no shape meets the constraints, a random input may still do so.
        queue.insert(1, Request::Random(TargetSize::Max));
        queue.extend(std::iter::repeat_n(Request::StoredCase, stored_case_count));
        for recipe in book.further_recipes(seed) {
            unprobed.push_back(ranking.add(recipe));
        }
        Self {
            rng,
            book,
            ranking,
            solutions: Vec::new(),
            has_begun: false,
            is_reaching_bounds: true,
            probe_scale: None,
            first_recipe: 0,
            unprobed,
            queue,
            time_on_probes: Duration::ZERO,
            time_on_queue: Duration::ZERO,
            round: Round::default(),
        }
    }

    pub fn recipe(&self, index: usize) -> &Recipe {
        self.ranking.recipe(index)
    }

    pub fn is_reaching_bounds(&self) -> bool {
        self.is_reaching_bounds
    }

    /// Reports that no size is left for a [`Request::AtBound`].
    pub fn stop_reaching_bounds(&mut self) {
        self.is_reaching_bounds = false;
    }

    pub fn has_finished_round(&self) -> bool {
        self.round.is_ending && self.queue.is_empty()
    }

    pub fn is_used_up(&self) -> bool {
        self.has_finished_round() && !self.round.has_new_input
    }

    pub fn next(&mut self) -> Request {
        if self.has_finished_round() {
            self.round = Round::default();
        }
        let request = self.choose_request();
        self.has_begun = true;
        if let Request::Full(recipe) = request {
            self.ranking.mark_tried_at_full_size(recipe);
            self.queue.retain(|queued| *queued != request);
        }
        request
    }

    fn choose_request(&mut self) -> Request {
        if self.has_begun && self.is_reaching_bounds {
            return Request::AtBound;
        }
        let Some(probe_scale) = &self.probe_scale else {
            if let Some(request) = self.queue.pop_front() {
                return request;
            }
            // No basic recipe gave an input, so there is nothing to find the scale with.
            self.probe_scale = Some(ProbeScale::FULL);
            return self.choose_request();
        };
        if let Some(scale) = probe_scale.next_to_try() {
            let recipe = self.first_recipe;
            return Request::Probe { recipe, scale };
        }
        let mut solutions = self.solutions.iter();
        if let Some(recipe) = solutions.find_map(|&solution| self.ranking.outstanding(solution)) {
            return Request::Full(recipe);
        }
        if !self.round.is_ending && self.are_changes_fruitless() {
            self.queue_end_of_round();
        }
        let is_queue_due = self.round.is_ending || self.time_on_queue < self.time_on_probes;
        if is_queue_due && let Some(request) = self.queue.pop_front() {
            return request;
        }
        self.next_probe()
    }

    fn scale(&self) -> f64 {
        self.probe_scale.as_ref().map_or(1.0, |found| found.scale)
    }

    fn next_probe(&mut self) -> Request {
        let scale = self.scale();
        let first_recipe = self.first_recipe;
        self.unprobed.retain(|&recipe| recipe != first_recipe);
        let recipe = match self.unprobed.pop_front() {
            Some(recipe) => recipe,
            None => {
                self.round.fruitless_changes += 1;
                let recipe = self.changed_recipe();
                self.ranking.add(recipe)
            }
        };
        if scale < 1.0 {
            Request::Probe { recipe, scale }
        } else {
            Request::Full(recipe)
        }
    }

    fn changed_recipe(&mut self) -> Recipe {
        let rng = &mut self.rng;
        let mut parents = match rng.choice(&self.solutions) {
            Some(&solution) => self.ranking.slowest_first(solution),
            None => Vec::new(),
        };
        parents.truncate(PARENT_COUNT);
        if parents.is_empty() || one_in(rng, CHANGES_PER_NEW_RECIPE) {
            return self.book.random_recipe(rng);
        }
        // The slower of two recipes is changed, and may take something from the other.
        let (first, second) = (rng.usize(..parents.len()), rng.usize(..parents.len()));
        let parent = self.ranking.recipe(parents[first.min(second)]);
        let donor = self.ranking.recipe(parents[first.max(second)]);
        self.book.mutated(parent, donor, rng)
    }

    fn are_changes_fruitless(&self) -> bool {
        let needed_time = if self.book.can_scale {
            FRUITLESS_TIME
        } else {
            FRUITLESS_TIME_WITHOUT_PATTERN
        };
        let needed_changes = if self.round.fruitless_time >= needed_time {
            MIN_FRUITLESS_CHANGES
        } else {
            MAX_FRUITLESS_CHANGES
        };
        self.round.fruitless_changes >= needed_changes
    }

    fn queue_end_of_round(&mut self) {
        self.round.is_ending = true;
        for &solution in &self.solutions {
            let mut runners_up = self.ranking.slowest_first(solution);
            runners_up.retain(|&recipe| !self.ranking.is_tried_at_full_size(recipe));
            runners_up.truncate(RUNNERS_UP_PER_SOLUTION);
            self.queue.extend(runners_up.into_iter().map(Request::Full));
        }
        self.queue.push_back(Request::Random(TargetSize::MostlyMax));
        self.queue.extend([Request::Edit; EDITS_PER_ROUND]);
    }

    /// Returns whether the times on the input of `request` would be a new record among the probes.
    pub fn is_surprising(&self, request: Request, times: &[SolutionTime]) -> bool {
        self.probed_recipe(request).is_some() && self.ranking.is_record(times)
    }

    /// Returns the recipe of a request whose input has the scale of the probes.
    fn probed_recipe(&self, request: Request) -> Option<usize> {
        match request {
            Request::Probe { recipe, .. } => Some(recipe),
            Request::Full(recipe) if self.scale() == 1.0 => Some(recipe),
            _ => None,
        }
    }

    /// Reports the times on the input of `request`, which has `value_count` values. `cost` is the
    /// time that it took to make that input and to run the solutions.
    pub fn record(
        &mut self,
        request: Request,
        times: &[SolutionTime],
        cost: Duration,
        value_count: usize,
    ) {
        self.round.has_new_input = true;
        if !times.is_empty() {
            self.solutions = times.iter().map(|time| time.solution).collect();
        }
        match (request, &mut self.probe_scale) {
            (Request::Full(recipe), None) => {
                self.first_recipe = recipe;
                self.ranking.set_probe_times(recipe, times);
                self.probe_scale = Some(if self.book.can_scale {
                    ProbeScale::new(cost, value_count)
                } else {
                    ProbeScale::FULL
                });
            }
            (Request::Probe { recipe, .. }, Some(scale)) if scale.next_to_try().is_some() => {
                if scale.record(cost) {
                    self.ranking.set_probe_times(recipe, times);
                }
            }
            _ => {
                self.charge(request, cost);
                if let Some(recipe) = self.probed_recipe(request) {
                    if self.ranking.is_record(times) {
                        self.round.fruitless_changes = 0;
                        self.round.fruitless_time = Duration::ZERO;
                    }
                    self.ranking.set_probe_times(recipe, times);
                }
            }
        }
    }

    /// Reports that `request` gave no valid input that is new, after a try that took `cost`.
    pub fn record_no_input(&mut self, request: Request, cost: Duration) {
        if let (Request::Probe { .. }, Some(scale)) = (request, &mut self.probe_scale) {
            scale.settle();
        }
        self.charge(request, cost);
    }

    /// Adds `cost` to the time of the probes, or to the time of the other inputs.
    fn charge(&mut self, request: Request, cost: Duration) {
        if self.probed_recipe(request).is_none() {
            self.time_on_queue += cost;
            return;
        }
        self.time_on_probes += cost;
        if self.round.fruitless_changes > 0 {
            self.round.fruitless_time += cost;
        }
    }
}
