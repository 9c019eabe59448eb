//! Places and variables, which are how rules refer to the parts of an input.
//!
//! A *place* is a path to a value as the user writes it in a constraint, such as `a[i + 1][0]`. It starts at a
//! *root*, which is a top-level value such as `a`.
//!
//! Places that share their bounds are one *variable*. To get the variable of a place, replace each subscript
//! that is not a fixed number with "any": `a[any][0]`.
//!
//! The functions here that return a `PlaceId` add the place and its variable if these are new.

use super::Constraints;
use super::expr::Expr;
use super::ids::{PlaceId, RootId, VariableId};
use super::interval::Interval;
use crate::model::Type;

/// A value inside an input, or the length of such a value.
#[derive(Debug, Clone, PartialEq)]
pub struct InputPlace {
    pub root: RootId,
    /// The subscripts that lead from the root to the value.
    pub subscripts: Vec<Expr>,
    pub variable: VariableId,
}

/// A set of places that share their bounds, such as `a[i][0]` and `a[j + 1][0]`.
#[derive(Debug, Clone, PartialEq)]
pub struct Variable {
    pub root: RootId,
    /// The positions that lead from the root to the value. `None` stands for any position.
    pub path: Vec<Option<usize>>,
    /// Whether the variable is the length of the value, and not the value itself.
    pub is_length: bool,
    /// The type of the value at the end of the path, even if the variable is that value's length.
    pub ty: Type,
}

impl Variable {
    /// Returns whether the variable is a parameter, such as `n`, or the length of one particular list, such as
    /// `a[0].length`. It returns false for every item of a list, even for `a[0]`.
    pub fn is_single(&self) -> bool {
        if self.is_length {
            self.path.iter().all(Option::is_some)
        } else {
            self.path.is_empty()
        }
    }

    /// Returns whether the values are integers. A character counts as an integer.
    pub fn is_integer(&self) -> bool {
        self.is_length
            || matches!(
                self.ty,
                Type::Integer | Type::Long | Type::Character | Type::NestedInteger
            )
    }

    pub fn is_number(&self) -> bool {
        self.is_integer() || self.ty == Type::Double
    }

    /// Returns whether `path` agrees with every fixed position in the variable's own path.
    #[inline]
    pub fn matches_path(&self, path: impl IntoIterator<Item = Option<usize>>) -> bool {
        self.path
            .iter()
            .zip(path)
            .all(|(own, other)| own.is_none() || *own == other)
    }

    /// Returns whether every value of `other` is also a value of this variable. For example, `a[i][j]` includes
    /// `a[i][0]`. Every variable includes itself.
    pub fn includes(&self, other: &Self) -> bool {
        self.root == other.root
            && self.path.len() == other.path.len()
            && self.is_length == other.is_length
            && self.matches_path(other.path.iter().copied())
    }
}

impl Constraints {
    pub fn variable_of(&self, place: PlaceId) -> &Variable {
        &self.variables[self.places[place].variable]
    }

    /// Adds a variable for each integer parameter, and for the length of each parameter that has one. This lets
    /// the generator choose an argument's size even if no rule mentions it.
    pub(super) fn add_size_variables(&mut self) {
        for root in self.roots.ids() {
            // If the problem is about a class, each method has a root that lists its calls.
            let is_list_of_calls = self.method_of_root(root).is_some();
            if is_list_of_calls {
                continue;
            }
            let ty = self.roots[root].ty.clone();
            if matches!(ty, Type::Integer | Type::Long) {
                // This call adds the place and its variable. The id is not needed.
                self.root_place(root);
            } else if matches!(ty, Type::List(_) | Type::String | Type::Node(_)) {
                let length = Variable {
                    root,
                    path: Vec::new(),
                    is_length: true,
                    ty,
                };
                self.find_or_add_place(Vec::new(), length);
            }
        }
    }

    /// Returns the place for the whole value of a root.
    pub(super) fn root_place(&mut self, root: RootId) -> PlaceId {
        let variable = Variable {
            root,
            path: Vec::new(),
            is_length: false,
            ty: self.roots[root].ty.clone(),
        };
        self.find_or_add_place(Vec::new(), variable)
    }

    /// Returns the place `list[subscript]`.
    pub(super) fn item_place(&mut self, list: PlaceId, subscript: Expr) -> PlaceId {
        let position = match subscript {
            Expr::Number(number) => usize::try_from(number.to_i64()).ok(),
            _ => None,
        };
        let mut variable = self.variable_of(list).clone();
        variable.path.push(position);
        variable.is_length = false;
        variable.ty = variable
            .ty
            .item_type(position.unwrap_or(0))
            .cloned()
            .unwrap_or(Type::Void);

        let mut subscripts = self.places[list].subscripts.clone();
        subscripts.push(subscript);
        self.find_or_add_place(subscripts, variable)
    }

    /// Returns the place `list.length`.
    pub(super) fn length_place(&mut self, list: PlaceId) -> PlaceId {
        let variable = Variable {
            is_length: true,
            ..self.variable_of(list).clone()
        };
        self.find_or_add_place(self.places[list].subscripts.clone(), variable)
    }

    fn find_or_add_place(&mut self, subscripts: Vec<Expr>, variable: Variable) -> PlaceId {
        let place = InputPlace {
            root: variable.root,
            subscripts,
            variable: self.find_or_add_variable(variable),
        };
        match self.places.find_id(|known| *known == place) {
            Some(id) => id,
            None => self.places.push(place),
        }
    }

    fn find_or_add_variable(&mut self, variable: Variable) -> VariableId {
        if let Some(id) = self.id_of(&variable) {
            return id;
        }
        let mut interval = if variable.is_length || self.is_call_count(variable.root) {
            Interval::NON_NEGATIVE
        } else {
            Interval::ALL
        };
        // A new `a[0]` starts with the bounds that `a[i]` already has.
        for (id, known) in self.variables.iter_with_ids() {
            if known.includes(&variable) {
                interval = interval.intersection(self.intervals[id]);
            }
        }
        self.intervals.push(interval);
        self.bounding_rules.push(Default::default());
        self.variables.push(variable)
    }

    /// Returns `None` if the variable has not been added.
    pub fn id_of(&self, variable: &Variable) -> Option<VariableId> {
        self.variables.find_id(|known| known == variable)
    }
}
