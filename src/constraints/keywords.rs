//! JSON Schema's keywords on a parameter, as rules.

use std::sync::Arc;

use super::{
    Condition, Constraints, Expr, IndexId, Number, Property, Relation, Requirement, RootId,
    RuleSource,
};
use crate::model::{Pattern, Type, Value};

pub enum Keyword {
    Minimum(Value),
    Maximum(Value),
    /// `minLength` or `minItems`.
    Shortest(usize),
    Longest(usize),
    Pattern(Pattern),
    Enum(Vec<Value>),
    UniqueItems,
}

/// A parameter, or what is some levels inside it.
#[derive(Clone, Copy)]
pub struct Subject {
    /// Nothing for the function, or the constructor.
    pub method: Option<usize>,
    pub param: usize,
    pub depth: usize,
}

impl Constraints {
    /// `key` is the keyword as it was written. Fails if nothing can then meet the rules.
    pub fn add_keyword(
        &mut self,
        subject: Subject,
        key: &str,
        keyword: Keyword,
    ) -> Result<(), String> {
        let mut slots = 0..;
        let mut inside = |constraints: &mut Self, list| {
            constraints.step(list, Expr::Index(IndexId::new(slots.next().unwrap_or(0))))
        };
        let mut place = match subject
            .method
            .zip(self.class())
            .map(|(method, class)| class.root_of(method))
        {
            Some(root) => {
                let calls = self.root_place(root);
                let call = inside(self, calls);
                self.step(call, Expr::whole(subject.param as i64))
            }
            None => self.root_place(RootId::new(subject.param)),
        };
        place = (0..subject.depth).fold(place, |list, _| inside(self, list));
        let ty = self.variable_at(place).ty.clone();
        if ty == Type::Nested {
            place = inside(self, place);
        }
        let is_length = matches!(keyword, Keyword::Shortest(_) | Keyword::Longest(_));
        let own = Expr::Place(if is_length {
            self.length_of(place)
        } else {
            place
        });
        let bound = |relation, side: &str, limit: Value| {
            let condition = Condition::Compare(
                own.clone(),
                relation,
                Expr::Number(Number::of(&limit).unwrap_or(0.into())),
            );
            (
                Requirement::Condition(condition),
                format!("{side} `{key}` {limit}"),
            )
        };
        let (requirement, complaint) = match keyword {
            Keyword::Minimum(limit) => bound(Relation::AtLeast, "below", limit),
            Keyword::Maximum(limit) => bound(Relation::AtMost, "above", limit),
            Keyword::Shortest(limit) => bound(Relation::AtLeast, "below", Value::Int(limit as i64)),
            Keyword::Longest(limit) => bound(Relation::AtMost, "above", Value::Int(limit as i64)),
            Keyword::Pattern(pattern) => {
                let complaint = format!("which does not match `pattern` {}", pattern.source);
                (
                    Requirement::Condition(Condition::Matches(own, Arc::new(pattern))),
                    complaint,
                )
            }
            Keyword::Enum(choices) => (
                Requirement::Condition(Condition::one_of(own, &ty, choices)),
                "which `enum` does not list".to_owned(),
            ),
            Keyword::UniqueItems => {
                let item = inside(self, place);
                let group = self.group(Expr::Place(item), &self.free_indices(&own));
                (
                    Requirement::Property(Property::Unique, group),
                    "against `uniqueItems`".to_owned(),
                )
            }
        };
        let source = RuleSource {
            quoted: format!("`{key}`"),
            complaint,
            is_keyword: true,
        };
        self.add_rule(&Arc::new(source), requirement, false)
    }
}
