//! Finds the size of the probes: the small inputs that show which large inputs are worth trying.
//!
//! The *scale* of an input is its fraction of the largest size. A smaller probe is cheaper, but the
//! solution's own work is then lost among the noise and the time to start a process. So the scale
//! is lowered step by step, until a probe is cheap enough or stops getting cheaper.

use std::time::Duration;

/// The *cost* of an input is the time to make it and to run the solutions on it. With this cost, a
/// few seconds are enough for some hundreds of probes.
const TARGET_COST: Duration = Duration::from_millis(20);
/// At this scale, quadratic work that takes 2 s on the largest input still takes 8 ms.
const MIN_SCALE: f64 = 1.0 / 16.0;
/// A lower scale is kept only if it costs at most this fraction of the previous one.
const MAX_COST_RATIO: f64 = 0.85;
/// Each step multiplies the scale by this.
const STEP: f64 = 0.25;
/// If an input has at most [`FEW_VALUES`] values and is slow all the same, the time rises steeply
/// with the size. Such an input gets gentler steps.
const GENTLE_STEP: f64 = 0.75;
const FEW_VALUES: usize = 2000;

pub struct ProbeScale {
    /// The best scale so far.
    pub scale: f64,
    /// The cost of an input of that scale.
    cost: Duration,
    step: f64,
    is_settled: bool,
}

impl ProbeScale {
    /// The scale for a search that uses only inputs of the largest size.
    pub const FULL: Self = Self {
        scale: 1.0,
        cost: Duration::ZERO,
        step: STEP,
        is_settled: true,
    };

    /// Starts from an input of the largest size, which had this cost and this many values.
    pub fn new(cost: Duration, value_count: usize) -> Self {
        Self {
            scale: 1.0,
            cost,
            step: if value_count > FEW_VALUES {
                STEP
            } else {
                GENTLE_STEP
            },
            is_settled: false,
        }
    }

    /// Returns the scale to try next, or `None` if [`Self::scale`] is final.
    pub fn next_to_try(&self) -> Option<f64> {
        let lower = self.scale * self.step;
        if self.is_settled || self.cost <= TARGET_COST || lower < MIN_SCALE {
            return None;
        }
        Some(lower)
    }

    /// Reports the cost at the scale from [`Self::next_to_try`]. Returns whether that scale is
    /// kept.
    pub fn record(&mut self, cost: Duration) -> bool {
        if cost > self.cost.mul_f64(MAX_COST_RATIO) {
            self.settle();
            return false;
        }
        self.scale *= self.step;
        self.cost = cost;
        true
    }

    /// Makes the best scale so far final.
    pub fn settle(&mut self) {
        self.is_settled = true;
    }
}
