//! Makes the value at the generator's path.

use super::guide::Guide;
use super::numbers::{Kind, character, wished_number};
use super::scalars::narrowest_alphabet;
use super::{Generator, NO_WISH};
use crate::constraints::{Interval, Number, text_from_chars};
use crate::model::{Type, Value};

const TRIES: usize = 30;
/// After so many, what is refused is probably a repeat.
const TRIES_BY_HABIT: usize = 4;
const MAX_NESTED_ITEMS: usize = 8;

impl Generator<'_> {
    /// `room` is about how many scalars it may hold. After a failure, the value is null.
    pub(super) fn fill(&mut self, ty: &Type, wish: &Value, room: usize) -> Option<()> {
        if self.is_out_of_time() {
            return None;
        }
        self.refusals_left += 8;
        if let Type::Integer | Type::Long | Type::Character = ty {
            let kind = if self.space.index.has_counts[self.root()] {
                Kind::Size(ty, room)
            } else {
                Kind::Value(ty)
            };
            let number = self.whole(kind, wished_number(wish))?;
            *self.cell() = if *ty == Type::Character {
                Value::text(character(number)?.to_string())
            } else {
                Value::Int(number)
            };
            return Some(());
        }
        for attempt in 0..TRIES {
            if self
                .draw(
                    ty,
                    if attempt == 0 { wish } else { &NO_WISH },
                    room,
                    attempt,
                )
                .is_some()
                && self.accepts(false, None)
            {
                return Some(());
            }
            *self.cell() = Value::Null;
            self.refusals_left = self.refusals_left.checked_sub(1)?;
            if attempt == TRIES_BY_HABIT {
                self.scalars.diversify();
                self.shared_lengths = None;
            }
        }
        None
    }

    fn draw(&mut self, ty: &Type, wish: &Value, room: usize, attempt: usize) -> Option<()> {
        let guide = self.guide(false);
        let wish = guide
            .suggestion
            .as_ref()
            .filter(|_| *wish == Value::Null)
            .unwrap_or(wish);
        let owner = self
            .space
            .node_names
            .iter()
            .find(|(name, _)| self.path == [*name]);
        *self.cell() = match (ty, wish, owner) {
            (.., Some(&(_, owner))) => {
                let nodes = self.input[owner].items();
                nodes
                    .iter()
                    .find(|node| *node == wish)
                    .or_else(|| self.scalars.random.choice(nodes))?
                    .clone()
            }
            (Type::Double, ..) => Value::Float(self.double(guide.span, wish)?),
            (Type::Boolean | Type::Nested, ..) if ty.admits(wish) => wish.clone(),
            (Type::Boolean, ..) => Value::Bool(
                self.pick((0, 1))
                    .map_or_else(|| self.random().bool(), |bit| bit == 1),
            ),
            (Type::Nested, ..) => self.nested(room, self.depth())?,
            (Type::String, ..) => return self.string(&guide, wish, room, attempt),
            _ => return self.list(ty, wish, room),
        };
        Some(())
    }

    pub(super) fn double(&mut self, span: Interval, wish: &Value) -> Option<f64> {
        let drawn = Number::of(wish).map_or_else(|| self.scalars.double(span), Number::real);
        (!span.is_empty()).then(|| drawn.max(span.low.real()).min(span.high.real()))
    }

    fn string(&mut self, guide: &Guide, wish: &Value, room: usize, attempt: usize) -> Option<()> {
        let wished = (*wish != Value::Null).then(|| wish.length());
        // A list of strings that may not repeat soon needs longer ones.
        let longer = (attempt > 2 * TRIES_BY_HABIT).then(|| self.random().usize(..attempt));
        let mut length = self.length(wished.or(longer), room)?;
        let text = match wish {
            Value::Text(text) if !text.is_empty() || length == 0 => text.to_string(),
            Value::List(characters) if !characters.is_empty() => text_from_chars(characters),
            _ => {
                let shaped = (attempt == 0)
                    .then(|| self.shaped_text(&guide.patterns, length))
                    .flatten();
                let text = shaped.unwrap_or_else(|| {
                    self.scalars
                        .text(&guide.patterns, length, self.path.len() == 1)
                });
                guide.avoided.iter().fold(text, |text, avoided| {
                    self.scalars.without(avoided, text, &guide.patterns)
                })
            }
        };
        // A pattern may have no string of the length that was drawn.
        let spelt = text.chars().count();
        if spelt != length && wished.is_none() && spelt <= self.cap.max(length) {
            length = self.length(Some(spelt), room)?;
        }
        let characters = text
            .chars()
            .cycle()
            .chain(std::iter::repeat('a'))
            .take(length);
        if self
            .space
            .index
            .level_at(self.root(), self.depth() + 1, false)
            .variables
            .is_empty()
        {
            *self.cell() = Value::text(if spelt == length {
                text
            } else {
                characters.collect()
            });
            return Some(());
        }
        let wished = Vec::from_iter(characters.map(|character| Value::Int(character as i64)));
        self.alphabet = narrowest_alphabet(&guide.patterns);
        let made = self.items(&Type::Character, &wished, length, room);
        self.alphabet.clear();
        made
    }

    /// Its rules hold at every level, so they are all asked of one position inside it.
    fn nested(&mut self, room: usize, depth: usize) -> Option<Value> {
        // Every level lowers the chance of another, so it ends.
        if room <= 1 || self.random().usize(..=2 * depth) > 0 {
            let span = self.inside(0, |generator| generator.span(false));
            return Some(Value::Int(self.scalars.integer(&Type::Nested, span, false)));
        }
        let lengths = self.inside(0, |generator| generator.span(true)).counts();
        let length = self.size(lengths, room.min(MAX_NESTED_ITEMS), Some(depth));
        (0..length)
            .map(|_| self.nested(room / length.max(2), depth + 1))
            .collect::<Option<_>>()
            .map(Value::List)
    }
}
