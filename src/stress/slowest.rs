//! Climbs towards the input on which a solution takes longest.

use std::fmt::Arguments;
use std::time::Duration;

use fastrand::Rng;
use itertools::Itertools;

use super::cross_check::Attempt;
use super::{Finding, Search, Trouble};
use crate::error::Result;
use crate::inputs::generate::{Draw, Scale};
use crate::inputs::space::Extent;
use crate::model::Value;
use crate::workspace::Case;

/// A time that beats the record is taken again this often, and the least counts.
const RETIMINGS: usize = 4;
const MAX_STARTS: usize = 20;

fn longest_time(attempt: &Attempt) -> Duration {
    attempt
        .replies
        .iter()
        .filter_map(|reply| reply.time)
        .max()
        .unwrap_or_default()
}

impl<'a> Search<'a> {
    /// The slowest input found; or the first on which something goes wrong.
    pub(super) fn for_slowest(&mut self, say: &dyn Fn(Arguments)) -> Result<Finding> {
        let seed = self.plan.seed;
        let mut random = Rng::with_seed(seed);
        let mut starts = self.largest_stored()?;
        let (mut record, mut slowest, mut tries) = (None::<Attempt>, Duration::ZERO, 0);
        self.has_missed_largest = true;
        while !self.is_over(tries) {
            tries += 1;
            self.limit_drawing();
            let scale = if tries == 1 || random.bool() {
                Scale::Full
            } else {
                Scale::Longest
            };
            let draw = Draw {
                seed: random.u64(..1 << 31),
                scale,
                is_variation: false,
            };
            // The largest size comes first, as a slow solution may leave time for no other.
            let input = match (starts.pop_if(|_| tries > 1), &record) {
                (Some(start), _) => Some(self.suite.load(start)?.into_owned().input),
                (None, Some(record)) if self.source.allows_edits() && random.usize(..3) > 0 => {
                    match self.source.variation(&record.input, &record.input, draw) {
                        Some(input) if self.source.is_valid(&input)? => Some(input),
                        _ => None,
                    }
                }
                _ => {
                    let fresh = self.source.inputs(&[draw])?.pop();
                    if fresh.is_some() && scale == Scale::Full {
                        self.has_missed_largest = false;
                    }
                    fresh
                }
            };
            let Some(input) = input else { continue };
            self.runs += 1;
            let mut attempt = self.cross_check.try_one(input, false)?;
            if attempt.trouble == Some(Trouble::NoAnswer) {
                self.cross_check
                    .unanswerable
                    .add(&attempt.input, &attempt.replies);
                continue;
            }
            for _ in 0..RETIMINGS {
                if attempt.trouble.is_some()
                    || longest_time(&attempt) <= slowest
                    || self.is_out_of_time()
                {
                    break;
                }
                let again = self.cross_check.try_one(attempt.input.clone(), false)?;
                if again.trouble.is_some() || longest_time(&again) < longest_time(&attempt) {
                    attempt = again;
                }
            }
            if attempt.trouble.is_some() {
                return self.pursue(attempt, say);
            }
            if record.is_none() || longest_time(&attempt) > slowest {
                slowest = longest_time(&attempt);
                record = Some(attempt);
            }
            say(format_args!(
                "seed {seed}: {} inputs, the slowest {slowest:.2?}",
                self.runs
            ));
        }
        Ok(record.map_or(Finding::Nothing, Finding::Slowest))
    }

    /// Valid ones within the cap, with the largest last.
    fn largest_stored(&mut self) -> Result<Vec<&'a Case>> {
        let mut sized = Vec::new();
        for case in &self.suite.cases {
            let input = &self.suite.load(case)?.input;
            let is_short = |extent: &Extent| extent.reached <= self.source.cap;
            if self.source.space.extents(input).iter().all(is_short)
                && self.source.is_valid(input)?
            {
                sized.push((Value::size_of_all(input), case));
            }
        }
        sized.sort_by_key(|&(size, _)| size);
        Ok(sized
            .into_iter()
            .tail(MAX_STARTS)
            .map(|(_, case)| case)
            .collect())
    }
}
