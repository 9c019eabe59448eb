//! Climbs towards the input on which a solution takes longest.

use std::time::Duration;

use fastrand::Rng;

use super::generate::Scale;
use super::panel::Hearing;
use super::space::at_mut;
use super::supply::Draw;
use super::{Search, Stop};
use crate::error::Result;
use crate::model::{Case, Type, Value};

/// A time that beats the record is taken again this often, and the least counts.
const RETIMINGS: usize = 4;

fn longest_time(hearing: &Hearing) -> Duration {
    hearing.responses.iter().map(|response| response.time).max().unwrap_or_default()
}

impl Search<'_> {
    /// The slowest input found; or the first on which something goes wrong.
    pub(super) fn climb(&mut self, stored: &[Case], say: &dyn Fn(String)) -> Result<Option<Hearing>> {
        let mut random = Rng::with_seed(self.seed);
        let mut starts = self.supply.valid(stored.iter().map(|case| case.input.clone()).collect())?;
        starts.sort_by_key(|input| Value::size_of_all(input));
        starts.drain(..starts.len().saturating_sub(20));
        let mut record: Option<Hearing> = None;
        let mut tries = 0;
        while self.stop(tries).is_none() {
            tries += 1;
            let draw = Draw { seed: random.u64(..1 << 31), scale: Scale::Longest };
            let input = match (starts.pop(), &record) {
                (Some(start), _) => Some(start),
                (None, Some(record)) if self.supply.allows_edits() && random.usize(..3) > 0 => {
                    self.mutated(&record.input, draw, &mut random)?
                }
                _ => self.supply.inputs(&[draw])?.pop(),
            };
            let Some(input) = input else { continue };
            self.runs += 1;
            let to_beat = record.as_ref().map_or(Duration::ZERO, longest_time);
            let mut hearing = self.panel.hear(input)?;
            for _ in 0..RETIMINGS {
                if hearing.trouble.is_some()
                    || longest_time(&hearing) <= to_beat
                    || matches!(self.stop(tries), Some(Stop::Time))
                {
                    break;
                }
                let again = self.panel.hear(hearing.input.clone())?;
                if again.trouble.is_some() || longest_time(&again) < longest_time(&hearing) {
                    hearing = again;
                }
            }
            if hearing.trouble.is_some() {
                return Ok(Some(hearing));
            }
            if record.is_none() || longest_time(&hearing) > to_beat {
                record = Some(hearing);
            }
            say(format!(
                "seed {}: {} inputs, the slowest {:.2?}",
                self.seed,
                self.runs,
                record.as_ref().map_or(to_beat, longest_time)
            ));
        }
        Ok(record)
    }

    /// The input with one part of it changed; nothing if that makes it invalid.
    fn mutated(&mut self, input: &[Value], draw: Draw, random: &mut Rng) -> Result<Option<Vec<Value>>> {
        let space = self.supply.space;
        let Some(mut spot) = random.choice(space.arguments(input)) else { return Ok(None) };
        let (mut input, mut editor) = (input.to_vec(), self.supply.editor(draw));
        while let (Type::List(element), 0) = (spot.ty, random.usize(..3)) {
            let Some(index) = random.choice(0..at_mut(&mut input, &spot.path).items().len()) else { break };
            spot.path.push(index);
            (spot.rules, spot.ty) = (spot.rules.for_items(spot.ty), element);
        }
        match (at_mut(&mut input, &spot.path), spot.ty, random.usize(..7)) {
            (Value::List(items), Type::List(_) | Type::LinkedList, 0) => items.sort_unstable(),
            (Value::List(items), Type::List(_) | Type::LinkedList, 1) => items.reverse(),
            (Value::List(items), Type::List(_) | Type::LinkedList, 2) => random.shuffle(items),
            (Value::List(items), Type::List(_) | Type::LinkedList, 3) => {
                items.truncate(items.len() - items.len() / 4)
            }
            (Value::Int(number), Type::Integer | Type::Long, 0..4) => {
                let reach = (number.unsigned_abs() >> random.u32(1..16)) as i64 + 1;
                *number = number
                    .saturating_add(random.i64(-reach..=reach))
                    .clamp(spot.ty.range().0, spot.ty.range().1);
            }
            (value, ..) => *value = editor.value(spot.ty, spot.rules).unwrap_or_else(|| value.clone()),
        }
        if space.violation(&input).is_some() { Ok(None) } else { Ok(self.supply.valid(vec![input])?.pop()) }
    }
}
