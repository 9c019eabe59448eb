//! Inputs from a signature and its constraints alone.

use std::collections::BTreeSet;

use fastrand::Rng;

use super::scalars::Scalars;
use super::space::Space;
use super::tree;
use crate::model::{Class, Constraints, Interface, Param, Signature, Type, Value};

/// How long a list, a string or a series of operations gets where no constraint says.
const DEFAULT_LONGEST: usize = 50;
/// Keeps the product of nested maxima within what a machine can hold.
const MOST_VALUES: usize = 1_000_000;
const TRIES: usize = 30;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Scale {
    /// Also keeps numbers near zero.
    Tiny(usize),
    UpTo(usize),
    Longest,
}

pub struct Generator {
    scalars: Scalars,
    scale: Scale,
    /// The user's cap on lengths, which gives way to a constraint's minimum.
    cap: usize,
    /// Lists at one depth have one length, as grids and parallel arrays do.
    shared_lengths: Option<Vec<Option<usize>>>,
}

/// About how many values the smallest and the largest allowed inputs have.
pub fn sizes(interface: &Interface) -> (usize, usize) {
    let params = interface.functions().into_iter().flat_map(|function| &function.params);
    let add = |sum: (usize, usize), (least, most)| (sum.0.saturating_add(least), sum.1.saturating_add(most));
    let (least, most) = params.map(|param| sizes_of(&param.ty, &param.constraints)).fold((0, 0), add);
    (least, most.min(MOST_VALUES))
}

fn sizes_of(ty: &Type, rules: &Constraints) -> (usize, usize) {
    match (ty, ty.element()) {
        (Type::String, _) => (rules.length_range(ty).0, longest(rules.length_range(ty))),
        (Type::Nested, _) | (_, None) => (1, 1),
        (_, Some(element)) => {
            let items = item_range(ty, rules);
            let (smallest, largest) = sizes_of(element, rules.for_items(ty));
            (items.0.saturating_mul(smallest.max(1)), longest(items).saturating_mul(largest))
        }
    }
}

fn longest((least, most): (usize, usize)) -> usize {
    if most == usize::MAX { least.saturating_add(DEFAULT_LONGEST) } else { most }
}

fn item_range(ty: &Type, rules: &Constraints) -> (usize, usize) {
    let least = rules.min_items.unwrap_or(0);
    let most = rules.max_items.unwrap_or(usize::MAX);
    let distinct = if rules.unique_items { rules.most_distinct_items(ty) } else { usize::MAX };
    (least, longest((least, most)).min(distinct))
}

impl Generator {
    pub fn new(mut random: Rng, scale: Scale, cap: usize) -> Self {
        let shared_lengths = (random.usize(..3) > 0).then(Vec::new);
        Self { scalars: Scalars::new(random, matches!(scale, Scale::Tiny(_))), scale, cap, shared_lengths }
    }

    /// An input that meets the constraints; nothing if this try found none.
    pub fn input(&mut self, space: &Space) -> Option<Vec<Value>> {
        let function = match &space.interface.signature {
            Signature::Function(function) => function,
            Signature::Class(class) => return self.operations(class, sizes(space.interface).0),
        };
        let mut input: Vec<Value> = Vec::with_capacity(function.params.len());
        for (index, param) in function.params.iter().enumerate() {
            let value = match space.node_names.iter().find(|(name, _)| *name == index) {
                Some(&(_, owner)) => self.node_in(input[owner].items()),
                None => self.value(&param.ty, &param.constraints),
            };
            input.push(value?);
        }
        Some(input)
    }

    pub fn value(&mut self, ty: &Type, rules: &Constraints) -> Option<Value> {
        self.value_within(ty, rules, MOST_VALUES, 0)
    }

    fn random(&mut self) -> &mut Rng {
        &mut self.scalars.random
    }

    fn node_in(&mut self, tree: &[Value]) -> Option<Value> {
        let node = self.random().choice(tree).filter(|node| !matches!(node, Value::Null)).or(tree.first())?;
        (tree.iter().filter(|other| *other == node).count() == 1).then(|| node.clone())
    }

    fn operations(&mut self, class: &Class, least_size: usize) -> Option<Vec<Value>> {
        let room = MOST_VALUES / least_size.max(1);
        let length = self.length((0, usize::MAX), room, usize::MAX).saturating_mul(2).max(1);
        // A method drawn twice is favoured and one never drawn is absent, which varies the mix.
        let favoured: Vec<_> =
            (0..2 * class.methods.len()).filter_map(|_| self.random().choice(&class.methods)).collect();
        let mut functions = vec![&class.constructor];
        functions.extend((0..length).filter_map(|_| self.random().choice(favoured.iter().copied())));
        let names = functions.iter().map(|function| Value::text(&*function.name)).collect();
        let mut argument =
            |param: &Param| self.value_within(&param.ty, &param.constraints, MOST_VALUES / length, 0);
        let mut lists = Vec::new();
        for function in functions {
            lists.push(Value::List(function.params.iter().map(&mut argument).collect::<Option<_>>()?));
        }
        Some(vec![Value::List(names), Value::List(lists)])
    }

    fn length(&mut self, (least, most): (usize, usize), room: usize, depth: usize) -> usize {
        let most = longest((least, most)).min(room).min(self.cap).max(least);
        let drawn = match self.scale {
            Scale::Longest => match self.random().usize(..4) {
                0 => self.random().usize(least..=most),
                _ => most,
            },
            Scale::Tiny(spare) | Scale::UpTo(spare) => {
                // Only the outermost level is long, or the size would be the square of what was asked.
                let spare = if matches!(depth, 0 | usize::MAX) { spare } else { spare.min(10) };
                self.random().usize(least..=most.min(least.saturating_add(spare)))
            }
        };
        match self.shared_lengths.as_mut().filter(|_| depth != usize::MAX) {
            Some(lengths) => {
                lengths.resize(lengths.len().max(depth + 1), None);
                (*lengths[depth].get_or_insert(drawn)).clamp(least, most)
            }
            None => drawn,
        }
    }

    fn value_within(&mut self, ty: &Type, rules: &Constraints, room: usize, depth: usize) -> Option<Value> {
        let is_allowed = |value: &Value| rules.violation(ty, value).is_none();
        if let Some(choices) = &rules.choices {
            let start = self.random().usize(..choices.len());
            return choices[start..].iter().chain(choices).find(|choice| is_allowed(choice)).cloned();
        }
        match ty {
            Type::Integer | Type::Long => Some(Value::Int(self.scalars.integer(ty, rules, depth == 0))),
            Type::Double => Some(Value::Float(self.scalars.double(rules))),
            Type::Boolean => Some(Value::Bool(self.random().bool())),
            Type::String | Type::Character => (0..TRIES).find_map(|attempt| {
                let shared_depth = if attempt == 0 { depth } else { usize::MAX };
                let length = self.length(rules.length_range(ty), room, shared_depth);
                let text = Value::text(self.scalars.text(rules, length, depth == 0));
                (ty.admits(&text) && is_allowed(&text)).then_some(text)
            }),
            // Every level halves the chance of another, so it ends.
            Type::Nested if room <= 1 || self.random().usize(..=2 * depth) > 0 => {
                Some(Value::Int(self.scalars.integer(ty, rules, false)))
            }
            Type::Node(node) if ty.is_tree() => {
                Some(tree::random(node, self.items(ty, rules, room, depth)?, self.random()))
            }
            _ => self.items(ty, rules, room, depth).map(Value::List),
        }
    }

    fn items(&mut self, ty: &Type, rules: &Constraints, room: usize, depth: usize) -> Option<Vec<Value>> {
        let element = ty.element()?;
        let item_rules = rules.for_items(ty);
        let range = item_range(ty, rules);
        let most_items =
            if *ty == Type::Nested { room.min(8) } else { room / sizes_of(element, item_rules).0.max(1) };
        let length = self.length(range, most_items, depth);
        self.scalars.remember(length as i64);
        let next = |generator: &mut Self| {
            generator.value_within(element, item_rules, room / length.max(1), depth + 1)
        };
        let mut items = Vec::with_capacity(length);
        if rules.unique_items {
            let (mut seen, mut repeats) = (BTreeSet::new(), 0);
            while items.len() < length && repeats < TRIES * (length + 1) {
                // With few numbers to choose from, counting up from a repeat finds a free one at once.
                let item = match next(self)? {
                    Value::Int(start) if seen.contains(&Value::Int(start)) && repeats > 4 * length => {
                        self.free_number(element, item_rules, &seen, start)
                    }
                    item => item,
                };
                if seen.insert(item.clone()) {
                    items.push(item);
                    continue;
                }
                repeats += 1;
                if repeats == TRIES {
                    self.scalars.diversify();
                    self.shared_lengths = None;
                    self.scale = if self.scale == Scale::Longest { self.scale } else { Scale::UpTo(length) };
                }
            }
        } else {
            let run_chance = [0.0, 0.0, 0.0, 0.0, 0.3, 0.3, 0.9, 1.0][self.random().usize(..8)];
            for _ in 0..length {
                let repeat =
                    items.last().filter(|_| run_chance > 0.0 && self.random().f64() < run_chance).cloned();
                items.push(repeat.or_else(|| next(self))?);
            }
        }
        match self.random().usize(..8) {
            0 | 1 => items.sort_unstable(),
            2 => items.sort_unstable_by(|a, b| b.cmp(a)),
            _ => {}
        }
        (items.len() >= range.0).then_some(items)
    }

    /// The next allowed number after `start` that is not taken, going round at the top.
    fn free_number(&self, ty: &Type, rules: &Constraints, taken: &BTreeSet<Value>, start: i64) -> Value {
        let (low, high) = rules.integer_range(ty);
        let mut candidates = (start..=high).chain(low..start).take(taken.len() + 1).map(Value::Int);
        let is_free = |number: &Value| !taken.contains(number) && rules.violation(ty, number).is_none();
        candidates.find(is_free).unwrap_or(Value::Int(start))
    }
}
