//! What a valid input is. Lines of the constraints language and JSON Schema's keywords become the same rules,
//! which check an input and bound what is generated.

mod bounds;
mod check;
mod contest;
mod contradictions;
mod evaluate;
mod functions;
mod graphs;
mod groups;
mod ids;
mod indices;
mod keywords;
mod lines;
mod number;
mod operand;
pub mod print;
mod resolve;
mod rule;
pub mod syntax;
#[cfg(test)]
pub mod tests;
mod tokens;
mod view;
mod warnings;

use std::sync::Arc;

pub use bounds::Narrowing;
pub use contest::{DeclaredLength, FirstSubscript, with_subscripts};
pub use evaluate::{EvalCache, Evaluator, text_from_chars};
pub use graphs::Components;
pub use ids::{IdVec, IndexId, PlaceId, RootId, RuleId, VariableId};
pub use keywords::{Keyword, Subject};
pub use number::{Interval, Number, Operator, Relation};
pub use rule::{
    Condition, Expr, LoopIndex, Place, Property, Requirement, Rule, RuleSource, ValueGroup,
    Variable,
};
pub use view::Root;

use crate::model::{Signature, Type};
use crate::words::shorten;

/// One for each level of the deepest list, one for a class's calls, and two for inside a nested integer.
const MAX_INDICES: usize = Type::MAX_DIMENSIONS + 3;
const MAX_RULES: usize = 2000;

/// For each variable, the interval that its values lie in.
pub type Intervals = IdVec<VariableId, Interval>;

#[derive(Debug, Clone)]
pub struct Constraints {
    pub signature: Signature,
    /// The values are those of a whole program's format, so the lines are in a contest's notation.
    pub has_format: bool,
    /// The variable that is the number of tests. Its root comes last, and no one test has it.
    pub test_count: Option<VariableId>,
    /// The lengths that a format gives its lists.
    pub declared_lengths: Vec<DeclaredLength>,
    pub roots: IdVec<RootId, Root>,
    pub rules: IdVec<RuleId, Rule>,
    pub places: IdVec<PlaceId, Place>,
    pub variables: IdVec<VariableId, Variable>,
    pub narrowings: Vec<Narrowing>,
    /// What each variable can be in any input.
    pub intervals: Intervals,
    /// The rules that gave each variable its lower and its upper bound.
    bounded_by: IdVec<VariableId, [Option<RuleId>; 2]>,
    /// What `let` has named.
    names: Vec<resolve::Definition>,
    /// Whether a `before` rule needs each call to know of the earlier ones.
    pub counts_earlier_calls: bool,
    /// The lines that the rules came from, as they were written.
    pub lines: Vec<String>,
    /// The statement's rules that no constraint states.
    pub unread: Vec<String>,
}

/// What is wrong with a line, and then what to do about it.
#[derive(Debug)]
pub struct LineError {
    /// An offset in the line.
    pub at: usize,
    pub message: String,
}

impl Constraints {
    pub fn new(signature: &Signature) -> Self {
        let mut constraints = Self {
            roots: view::roots(signature).into(),
            signature: signature.clone(),
            has_format: false,
            test_count: None,
            declared_lengths: Vec::new(),
            rules: IdVec::new(),
            places: IdVec::new(),
            variables: IdVec::new(),
            narrowings: Vec::new(),
            intervals: IdVec::new(),
            bounded_by: IdVec::new(),
            names: Vec::new(),
            counts_earlier_calls: false,
            lines: Vec::new(),
            unread: Vec::new(),
        };
        // An argument's size can be set even if no rule speaks of it.
        for root in constraints.roots.ids() {
            match &constraints.roots[root].ty {
                _ if constraints.method_at(root).is_some() => {}
                Type::Integer | Type::Long => _ = constraints.root_place(root),
                ty @ (Type::List(_) | Type::String | Type::Node(_)) => {
                    _ = constraints.place(root, Vec::new(), true, ty.clone())
                }
                _ => {}
            }
        }
        constraints
    }

    /// Whether the lines are known to be all that the statement asks of an input.
    pub fn are_complete(&self) -> bool {
        !self.lines.is_empty() && self.unread.is_empty()
    }

    pub fn variable_at(&self, place: PlaceId) -> &Variable {
        &self.variables[self.places[place].variable]
    }

    /// As a line would call it, but for a method's parameters, which go by their own names.
    pub fn name_of(&self, root: RootId, path: &[Option<usize>]) -> String {
        if self.has_format {
            return self.subscripted_name(root, path);
        }
        let (name, path) = match (self.method_at(root), self.class(), path) {
            (Some(method), Some(class), [_, Some(field), path @ ..]) => {
                match field.checked_sub(method.params.len()) {
                    Some(counted) => (format!("calls({})", class.methods[counted].name), path),
                    None => (method.params[*field].name.clone(), path),
                }
            }
            _ => (self.roots[root].name.clone(), path),
        };
        let letters = "ijklmnopqrstuvwxyz".chars();
        let step = |(position, letter): (&Option<usize>, char)| match position {
            Some(position) => format!("[{position}]"),
            None => format!("[{letter}]"),
        };
        name + &String::from_iter(path.iter().zip(letters).map(step))
    }

    /// As [`Self::name_of`], for how many items or nodes it has.
    pub fn name_of_length(&self, root: RootId, path: &[Option<usize>]) -> String {
        let name = self.name_of(root, path);
        if self.has_format {
            return self
                .count_of(root, path.len())
                .map_or_else(|| format!("|{name}|"), str::to_owned);
        }
        let ty = path.iter().try_fold(&self.roots[root].ty, |ty, position| {
            ty.part(position.unwrap_or(0))
        });
        if matches!(ty, Some(Type::Node(_))) {
            format!("size({name})")
        } else {
            name + ".length"
        }
    }

    fn root_place(&mut self, root: RootId) -> PlaceId {
        self.place(root, Vec::new(), false, self.roots[root].ty.clone())
    }

    fn step(&mut self, list: PlaceId, position: Expr) -> PlaceId {
        let field = if let Expr::Number(field) = position {
            field.saturated() as usize
        } else {
            0
        };
        let ty = self
            .variable_at(list)
            .ty
            .part(field)
            .cloned()
            .unwrap_or(Type::Void);
        let Place {
            root, mut steps, ..
        } = self.places[list].clone();
        steps.push(position);
        self.place(root, steps, false, ty)
    }

    fn length_of(&mut self, list: PlaceId) -> PlaceId {
        let Place { root, steps, .. } = self.places[list].clone();
        self.place(root, steps, true, self.variable_at(list).ty.clone())
    }

    /// The id of a place, which is made if it is new. `ty` is that of the value at the end of the steps.
    fn place(&mut self, root: RootId, steps: Vec<Expr>, is_length: bool, ty: Type) -> PlaceId {
        let position = |step: &Expr| {
            if let Expr::Number(number) = step {
                number.saturated().try_into().ok()
            } else {
                None
            }
        };
        let variable = Variable {
            root,
            path: steps.iter().map(position).collect(),
            is_length,
            ty,
        };
        let known = self.variables.find_id(|known| *known == variable);
        let id = known.unwrap_or(self.variables.next_id());
        if known.is_none() {
            let is_call_count = self.is_call_count(root);
            let own = if is_length || is_call_count {
                Interval::COUNTS
            } else {
                Interval::ALL
            };
            let covering = self
                .variables
                .iter()
                .zip(&self.intervals)
                .filter(|(general, _)| general.includes(&variable));
            self.intervals
                .push(covering.fold(own, |span, (_, general)| span.within(*general)));
            self.bounded_by.push([None; 2]);
            self.variables.push(variable);
        }
        let place = Place {
            root,
            steps,
            variable: id,
        };
        self.places
            .find_id(|known| *known == place)
            .unwrap_or_else(|| self.places.push(place))
    }

    /// Fails if it shows without a search that no input can meet the rules.
    fn add_rule(
        &mut self,
        source: &Arc<RuleSource>,
        requirement: Requirement,
        is_implied: bool,
    ) -> Result<(), String> {
        if self.rules.len() == MAX_RULES {
            return Err(format!(
                "a problem has at most {MAX_RULES} rules; use an index, or a validator"
            ));
        }
        let rule = self.bound(Rule {
            source: source.clone(),
            over: Vec::new(),
            requirement,
            is_implied,
        })?;
        let is_never_met = rule.parts().iter().all(|part| part.constant().is_some())
            && Evaluator::for_complete_input(self, &[], &EvalCache::default())
                .breach(&rule)
                .is_some();
        if is_never_met {
            return Err("this is never true; correct it".to_owned());
        }
        let implied = self.implied_by(&rule);
        let id = self.rules.push(rule);
        self.narrowings.extend(self.links_of(id));
        self.tighten()?;
        implied
            .into_iter()
            .try_for_each(|requirement| self.add_rule(source, requirement, true))
    }
}

impl LineError {
    pub(super) fn new(at: usize, message: impl Into<String>) -> Self {
        Self {
            at,
            message: message.into(),
        }
    }

    /// The message, and under it the line with a mark at the place.
    pub fn pointing_into(&self, line: &str) -> String {
        const CHARS_BEFORE: usize = 60;
        let plain = |text: &str| text.replace(char::is_control, " ");
        let (before, after) = line.split_at(self.at);
        let start = before
            .char_indices()
            .rev()
            .nth(CHARS_BEFORE)
            .map_or(0, |(start, _)| start);
        let before = format!(
            "{}{}",
            if start > 0 { "…" } else { "" },
            plain(&before[start..])
        );
        let indent = " ".repeat(unicode_width::UnicodeWidthStr::width(&*before));
        format!(
            "{}\n  {before}{}\n  {indent}^",
            self.message,
            shorten(&plain(after), CHARS_BEFORE)
        )
    }
}
