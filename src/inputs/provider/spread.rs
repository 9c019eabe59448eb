//! Chooses inputs for new stored cases, with sizes from the smallest to the largest.
//!
//! A size is given as a *fraction* of the way from the smallest input (0) to the largest (1). The
//! scale is logarithmic: if lists can have 10,000 items, the fraction 0.5 means about 100.

use fastrand::Rng;

use super::{InputProvider, MAX_GENERATOR_SIZE};
use crate::error::Result;
use crate::inputs::random::input_seed;
use crate::inputs::request::{InputRequest, TargetSize};
use crate::model::Value;

/// This many inputs are spread evenly over all sizes. Any further inputs come from the smaller half
/// of the sizes, because large cases slow down every later run of `verdikt test`.
const MAX_EVENLY_SPREAD: usize = 20;
/// The number of tries to find a new input of the planned size.
const TRIES_AT_PLANNED_SIZE: usize = 30;
/// The number of further tries, each at a random size.
const TRIES_AT_ANY_SIZE: usize = 30;

impl InputProvider<'_> {
    /// Returns up to `count` valid inputs, from small to large. An input is used only if `is_new`
    /// returns true for it.
    pub fn inputs_of_all_sizes(
        &mut self,
        count: usize,
        seed: u64,
        is_new: &mut dyn FnMut(&[Value]) -> bool,
    ) -> Result<Vec<Vec<Value>>> {
        let mut rng = Rng::with_seed(seed);
        let mut inputs = Vec::new();
        for planned_fraction in plan_fractions(count, &mut rng) {
            for attempt in 0..TRIES_AT_PLANNED_SIZE + TRIES_AT_ANY_SIZE {
                let fraction = if attempt < TRIES_AT_PLANNED_SIZE {
                    planned_fraction
                } else {
                    rng.f64()
                };
                let request = InputRequest::new(input_seed(&mut rng), self.size_at(fraction));
                if let Some(input) = self.input(request)?
                    && is_new(&input)
                {
                    inputs.push(input);
                    break;
                }
            }
        }
        Ok(inputs)
    }

    fn size_at(&self, fraction: f64) -> TargetSize {
        if fraction <= 0.0 {
            TargetSize::Tiny(0)
        } else if fraction >= 1.0 {
            TargetSize::Max
        } else if self.has_user_generator() {
            // The problem's generator decides what its sizes mean, so this scale is linear.
            TargetSize::About((fraction * MAX_GENERATOR_SIZE as f64) as usize)
        } else {
            let max_length = self.space.max_length().min(self.max_length);
            TargetSize::About((max_length as f64).powf(fraction).ceil() as usize)
        }
    }
}

/// Returns the sizes of `count` inputs as fractions, in rising order.
fn plan_fractions(count: usize, rng: &mut Rng) -> Vec<f64> {
    let even_count = count.min(MAX_EVENLY_SPREAD);
    let last_step = even_count.max(2) - 1;
    let mut fractions: Vec<f64> = (0..even_count)
        .map(|step| step as f64 / last_step as f64)
        .collect();
    for _ in even_count..count {
        fractions.push(rng.f64() / 2.0);
    }
    fractions.sort_by(f64::total_cmp);
    fractions
}
