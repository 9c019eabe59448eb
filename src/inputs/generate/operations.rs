//! Makes a class's series of operations, in phases that each favour some methods, so that it fills and drains.

use itertools::Itertools;

use super::{Generator, MAX_VALUES, NO_WISH, Scale, Shape};
use crate::constraints::{EvalCache, Number};
use crate::inputs::space::at;
use crate::model::{Class, Function, Type, Value};

const MAX_PHASES: usize = 4;

impl Generator<'_> {
    pub(super) fn operations(
        &mut self,
        class: &Class,
        wished: &[Value],
        before: &[Value],
    ) -> Option<Vec<Value>> {
        let constructed = at(wished, &[1, 0]).items();
        self.arguments(constructed, at(before, &[1, 0]).items())?;
        let methods = 0..class.methods.len();
        methods
            .clone()
            .for_each(|method| self.input[class.root_of(method).index()] = Value::List(Vec::new()));
        let made = match wished {
            [] => self.fresh_calls(class),
            // A call that the rules now refuse is dropped.
            _ => class
                .method_calls(wished)
                .take(self.cap)
                .filter(|(method, arguments)| self.add_call(class, *method, arguments, MAX_VALUES))
                .map(|(method, _)| method)
                .collect(),
        };
        self.input[class.root_of(methods.end).index()] = Value::Int(made.len() as i64);
        methods.for_each(|method| self.sort(class.root_of(method)));
        self.meet_totals();

        let mut wishes = constructed.to_vec();
        wishes.resize(class.root_of(0).index(), Value::Null);
        let mut roots = self.finished(&wishes);
        let mut calls = roots
            .split_off(class.root_of(0).index())
            .into_iter()
            .map(|calls| calls.into_items().into_iter())
            .collect_vec();
        let (mut names, mut lists) = (
            vec![Value::text(&*class.constructor.name)],
            vec![Value::List(roots)],
        );
        for method in made {
            let mut arguments = calls[method].next()?.into_items();
            arguments.truncate(class.methods[method].params.len());
            names.push(Value::text(&*class.methods[method].name));
            lists.push(Value::List(arguments));
        }
        Some(vec![Value::List(names), Value::List(lists)])
    }

    /// How many a shaped series has.
    pub(super) fn planned_calls(&self) -> Option<usize> {
        let class = self.constraints.class().filter(|_| self.shape.is_some())?;
        Some(
            self.space
                .span_at(
                    &[class.root_of(class.methods.len()).index()],
                    false,
                    &self.allowed,
                )
                .counts()
                .1,
        )
    }

    /// The method of each.
    fn fresh_calls(&mut self, class: &Class) -> Vec<usize> {
        let least = self
            .space
            .span_at(
                &[class.root_of(class.methods.len()).index()],
                false,
                &self.intervals,
            )
            .counts()
            .0;
        let most = self
            .space
            .most_calls
            .min(MAX_VALUES / self.space.sizes.0.max(1))
            .max(least);
        // A call says less than an item of a list does, so small inputs get more of them.
        let calls_a_step = if matches!(self.scale, Scale::Tiny(_) | Scale::UpTo(_)) {
            2
        } else {
            1
        };
        let length = (calls_a_step * self.size((least, most), most, None))
            .max(1)
            .min(most)
            .min(self.cap.max(least));
        let (length, phases) = match self.planned_calls() {
            Some(planned) => (planned, 2),
            None => (length, self.random().usize(1..=MAX_PHASES)),
        };
        let phase_length = length.div_ceil(phases);
        let (mut made, mut favoured) = (Vec::with_capacity(length), Vec::new());
        let mut others = Vec::from_iter(0..class.methods.len());
        while made.len() < length {
            if made.len().is_multiple_of(phase_length) {
                favoured = self.favoured(class, made.is_empty());
            }
            self.random().shuffle(&mut others);
            let mut candidates = self
                .random()
                .choice(favoured.iter().copied())
                .into_iter()
                .chain(others.iter().copied());
            let Some(method) =
                candidates.find(|&method| self.add_call(class, method, &[], MAX_VALUES / length))
            else {
                break;
            };
            made.push(method);
        }
        made
    }

    /// A method that is listed twice is favoured, and one that is not listed is absent.
    fn favoured(&mut self, class: &Class, is_first: bool) -> Vec<usize> {
        let methods = 0..class.methods.len();
        match self.shape {
            Some(Shape::Random) => return methods.collect(),
            // It is filled, and then asked.
            Some(_) => {
                let fills =
                    |method: &Function| method.returns == Type::Void && !method.params.is_empty();
                return class
                    .methods
                    .iter()
                    .positions(|method| fills(method) == is_first)
                    .collect();
            }
            None => {}
        }
        let mut favoured = (0..2 * methods.end)
            .map(|_| self.random().usize(methods.clone()))
            .collect_vec();
        let fills = |&method: &usize| !class.methods[method].params.is_empty();
        let leaders = methods
            .clone()
            .filter(|method| !is_first || fills(method))
            .collect_vec();
        if let (Some(leader), true) = (self.random().choice(leaders), self.random().bool()) {
            favoured.extend(std::iter::repeat_n(leader, 6 * methods.end));
        }
        favoured
    }

    /// Whether the rules allow a call of the method now. If so, it is made.
    fn add_call(&mut self, class: &Class, method: usize, wished: &[Value], room: usize) -> bool {
        let root = class.root_of(method);
        let count = self.input[root.index()].items().len();
        // The lists of calls grow.
        if self.space.index.gathers_calls {
            self.cache = EvalCache::default();
        }
        self.go_to(root, &[]);
        let is_allowed = self.span(true).high > (count as i64).into()
            && self.accepts(true, Some((count as i64 + 1).into()));
        if !is_allowed {
            return false;
        }
        let earlier = (0..class.methods.len())
            .map(|other| Value::Int(self.input[class.root_of(other).index()].items().len() as i64));
        let arguments = (0..class.methods[method].params.len())
            .map(|field| wished.get(field).unwrap_or(&NO_WISH).clone());
        let wish = Value::List(
            arguments
                .chain(earlier.filter(|_| self.constraints.counts_earlier_calls))
                .collect(),
        );
        let Value::List(calls) = self.cell() else {
            return false;
        };
        calls.push(Value::Null);
        let is_made = self
            .inside(count, |generator| {
                generator.call(&class.methods[method], wish.items(), room)
            })
            .is_some();
        if let (Value::List(calls), false) = (self.cell(), is_made) {
            calls.pop();
        }
        is_made
    }

    /// The wishes have the numbers of earlier calls after the arguments, and those are facts.
    fn call(&mut self, method: &Function, wished: &[Value], room: usize) -> Option<()> {
        let arguments = method.params.len();
        *self.cell() = Value::List(
            std::iter::repeat_n(&NO_WISH, arguments)
                .chain(&wished[arguments..])
                .cloned()
                .collect(),
        );
        for (field, count) in wished.iter().enumerate().skip(arguments) {
            let count = Number::of(count)?;
            let is_allowed = |generator: &mut Self| {
                generator.span(false).contains(count) && generator.accepts(false, None)
            };
            self.inside(field, is_allowed).then_some(())?;
        }
        (0..arguments).try_for_each(|field| {
            self.inside(field, |generator| {
                generator.fill(&method.params[field].ty, &wished[field], room)
            })
        })
    }
}
