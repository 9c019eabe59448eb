//! Makes the input of a problem whose solution is a class: the arguments of the constructor, and a
//! sequence of method calls.
//!
//! The sequence is made in *phases*, and each phase favours some of the methods. A queue is then
//! filled in one phase and drained in another, where an even mix of calls would keep it nearly
//! empty.
//!
//! The constraints see one list of calls for each method. The calls `push(4), pop(), push(7)` are
//! stored as `[[4], [7]]` for `push` and `[[]]` for `pop`. The order of the calls is stored
//! separately, as the method indices `[0, 1, 0]`. At the end, the lists are merged in that order.
//!
//! This file uses these terms:
//!
//! - The *draft* is the input that is being made. Its *current path* leads to the value that is
//!   being made, as `[1, 2]` leads to item 2 of argument 1.
//! - A *root* is one named value of the draft: an argument of the constructor, the list of calls of
//!   one method, or the total number of calls.
//! - A *hint* is a value that the generator keeps if the constraints allow it.
//! - A *shaped* input follows a fixed pattern, its *shape*, such as "sorted" or "all equal".

use super::draft::Candidate;
use super::hints::{Mode, hint_at};
use super::sort::sort_root;
use super::source::Strategy;
use super::{DeadEnd, Generator};
use crate::inputs::request::TargetSize;
use crate::inputs::shape::InputShape;
use crate::inputs::space::{Aspect, MAX_VALUES};
use crate::model::{Class, ClassInput, Function, Type, Value};

const MAX_PHASES: usize = 4;
/// A shaped input has one phase that fills the object, and one that queries it.
const SHAPED_PHASES: usize = 2;
/// A phase draws its methods from a random list with this many entries for each method.
const ENTRIES_PER_METHOD: usize = 2;
/// Half of the phases have a main method, which is called most often. It gets this many extra
/// entries in the phase's list for each method of the class.
const MAIN_ENTRIES_PER_METHOD: usize = 6;

impl Generator<'_> {
    /// Makes one attempt at the input of a class.
    pub(super) fn class_input(&mut self, class: &Class, mode: Mode) -> Result<Vec<Value>, DeadEnd> {
        let constructor_mode = match mode {
            Mode::New => Mode::New,
            Mode::Repair { edited, original } => Mode::Repair {
                edited: ClassInput::new(edited).constructor_arguments(),
                original: ClassInput::new(original).constructor_arguments(),
            },
        };
        self.fill_arguments(constructor_mode)?;

        let method_count = class.methods.len();
        for method in 0..method_count {
            *self.draft.root_value_mut(class.root_of_method(method)) = Value::List(Vec::new());
        }
        let call_order = match mode {
            Mode::New => self.add_new_calls(class),
            Mode::Repair { edited, .. } => self.add_hinted_calls(class, edited),
        };
        // The root after those of the methods holds the total number of calls.
        let call_count_root = class.root_of_method(method_count);
        *self.draft.root_value_mut(call_count_root) = Value::Int(call_order.len() as i64);

        for method in 0..method_count {
            let root = class.root_of_method(method);
            let calls = self.draft.root_value_mut(root);
            sort_root(self.space.constraints, root, calls);
        }
        self.adjust_sums();
        let roots = self.finish_roots(constructor_mode.hints());
        merge_calls(class, roots, &call_order)
    }

    /// Adds each call of an edited input that the rules still allow. Returns the methods called.
    fn add_hinted_calls(&mut self, class: &Class, edited: &[Value]) -> Vec<usize> {
        let mut call_order = Vec::new();
        for (method, hints) in class.method_calls(edited).take(self.source.max_length()) {
            if self.try_add_call(class, method, hints, MAX_VALUES) {
                call_order.push(method);
            }
        }
        call_order
    }

    /// Adds new calls, and returns the methods called. It stops early if no method can be called.
    fn add_new_calls(&mut self, class: &Class) -> Vec<usize> {
        let random_count = self.choose_call_count();
        let (call_count, phase_count) = match self.source.strategy {
            Strategy::Random => (random_count, self.source.rng.usize(1..=MAX_PHASES)),
            Strategy::Shaped(_) => (self.draft.max_call_count(), SHAPED_PHASES),
        };
        let phase_length = call_count.div_ceil(phase_count);

        let mut call_order = Vec::with_capacity(call_count);
        let mut favoured = Vec::new();
        // If the favoured method cannot be called, all methods are tried in a random order.
        let mut fallbacks: Vec<usize> = (0..class.methods.len()).collect();
        while call_order.len() < call_count {
            if call_order.len().is_multiple_of(phase_length) {
                let phase = call_order.len() / phase_length;
                favoured = self.methods_for_phase(class, phase);
            }
            self.source.rng.shuffle(&mut fallbacks);
            let first_choice = self.source.rng.choice(&favoured);
            let candidates = first_choice.into_iter().chain(&fallbacks);
            let count_before = call_order.len();
            for &method in candidates {
                if self.try_add_call(class, method, &[], MAX_VALUES / call_count) {
                    call_order.push(method);
                    break;
                }
            }
            // The constraints allow no call of any method now.
            if call_order.len() == count_before {
                break;
            }
        }
        call_order
    }

    fn choose_call_count(&mut self) -> usize {
        let space = self.space;
        let (min, _) = space
            .call_count_interval(&self.draft.intervals)
            .to_lengths();
        let max_that_fits = MAX_VALUES / space.min_values.max(1);
        let max = space.max_calls.min(max_that_fits).max(min);
        let mut count = self.source.count((min, max), max);
        // A call exercises less of a solution than an item of a list does, so small inputs get more
        // calls.
        if let TargetSize::Tiny(_) | TargetSize::UpTo(_) = self.source.size() {
            count *= 2;
        }
        let user_limit = self.source.max_length().max(min);
        count.max(1).min(max).min(user_limit)
    }

    /// Returns the methods from which the calls of one phase are drawn. A method that is listed
    /// more often is called more often.
    fn methods_for_phase(&mut self, class: &Class, phase: usize) -> Vec<usize> {
        let methods = 0..class.methods.len();
        let fills_object = |method: &usize| is_setter(&class.methods[*method]);
        match self.source.strategy {
            Strategy::Random => self.random_methods_for_phase(class, phase),
            Strategy::Shaped(InputShape::Random) => methods.collect(),
            Strategy::Shaped(_) if phase == 0 => methods.filter(fills_object).collect(),
            Strategy::Shaped(_) => methods.filter(|method| !fills_object(method)).collect(),
        }
    }

    fn random_methods_for_phase(&mut self, class: &Class, phase: usize) -> Vec<usize> {
        let rng = &mut self.source.rng;
        let method_count = class.methods.len();
        let mut methods: Vec<usize> = (0..ENTRIES_PER_METHOD * method_count)
            .map(|_| rng.usize(..method_count))
            .collect();
        // The main method of the first phase takes arguments, so that it can fill the object.
        let can_be_main = |method: &usize| phase > 0 || !class.methods[*method].params.is_empty();
        let candidates: Vec<usize> = (0..method_count).filter(can_be_main).collect();
        let main_method = rng.choice(candidates);
        let has_main_method = rng.bool();
        if has_main_method && let Some(main_method) = main_method {
            let entries = MAIN_ENTRIES_PER_METHOD * method_count;
            methods.extend(std::iter::repeat_n(main_method, entries));
        }
        methods
    }

    /// Adds a call of `method` to the draft. Returns false, and adds nothing, if the rules do not
    /// allow such a call now. `hints` are for the arguments, and `capacity` is about how many
    /// numbers and characters each argument may hold.
    fn try_add_call(
        &mut self,
        class: &Class,
        method: usize,
        hints: &[Value],
        capacity: usize,
    ) -> bool {
        // A cached sum or count over the calls would miss the calls that were added since.
        if self.space.index.aggregates_calls {
            self.draft.clear_cache();
        }
        let root = class.root_of_method(method);
        self.draft.move_to(root, &[]);
        let index = self.draft.root_value(root).items().len();
        let is_below_max = self.draft.interval(Aspect::Length).high > (index as i64).into();
        if !is_below_max || !self.accepts(Candidate::Length(index as i64 + 1)) {
            return false;
        }

        let call = self.blank_call(class, method);
        if let Value::List(calls) = self.draft.current() {
            calls.push(call);
        }
        self.draft.enter_item(index);
        let result = self.fill_call(&class.methods[method], hints, capacity);
        self.draft.leave_item();
        if result.is_err()
            && let Value::List(calls) = self.draft.current()
        {
            calls.pop();
        }
        result.is_ok()
    }

    /// Returns a call as the constraints see it, with a null for each argument. If the constraints
    /// have a `before` rule, which counts earlier calls, the number of earlier calls of each method
    /// follows the arguments: `[null, 2, 1]` is a call with one argument, after two calls of the
    /// first method and one of the second.
    fn blank_call(&self, class: &Class, method: usize) -> Value {
        let mut fields = vec![Value::Null; class.methods[method].params.len()];
        if self.space.constraints.counts_earlier_calls {
            for other in 0..class.methods.len() {
                let earlier_calls = self.draft.root_value(class.root_of_method(other)).items();
                fields.push(Value::Int(earlier_calls.len() as i64));
            }
        }
        Value::List(fields)
    }

    /// Checks the numbers of earlier calls in the current call, and then makes its arguments.
    fn fill_call(
        &mut self,
        method: &Function,
        hints: &[Value],
        capacity: usize,
    ) -> Result<(), DeadEnd> {
        let field_count = self.draft.current().items().len();
        for field in method.params.len()..field_count {
            self.draft.enter_item(field);
            let is_allowed = self.accepts_earlier_call_count();
            self.draft.leave_item();
            if !is_allowed {
                return Err(DeadEnd);
            }
        }
        for (field, param) in method.params.iter().enumerate() {
            self.fill_item(field, &param.ty, hint_at(hints, field), capacity)?;
        }
        Ok(())
    }

    /// Returns whether the rules accept the number of earlier calls that is at the current path.
    fn accepts_earlier_call_count(&mut self) -> bool {
        let Value::Int(count) = *self.draft.current() else {
            return false;
        };
        let allowed = self.draft.interval(Aspect::Value);
        allowed.contains(count.into()) && self.accepts(Candidate::Stored)
    }
}

/// Returns whether a method takes arguments and returns nothing, which suggests that it changes the
/// object.
fn is_setter(method: &Function) -> bool {
    method.returns == Type::Void && !method.params.is_empty()
}

/// Converts the values of the roots to the input of a class, with its calls in `call_order`. The
/// result is two lists: the names of the operations, and the arguments of each.
fn merge_calls(
    class: &Class,
    mut roots: Vec<Value>,
    call_order: &[usize],
) -> Result<Vec<Value>, DeadEnd> {
    let mut calls_by_method: Vec<_> = roots
        .split_off(class.constructor.params.len())
        .into_iter()
        .map(|calls| calls.into_items().into_iter())
        .collect();
    let mut operations = vec![Value::text(&*class.constructor.name)];
    let mut argument_lists = vec![Value::List(roots)];
    for &index in call_order {
        let method = &class.methods[index];
        let mut arguments = calls_by_method[index].next().ok_or(DeadEnd)?.into_items();
        // This drops the numbers of earlier calls.
        arguments.truncate(method.params.len());
        operations.push(Value::text(&*method.name));
        argument_lists.push(Value::List(arguments));
    }
    Ok(vec![Value::List(operations), Value::List(argument_lists)])
}
