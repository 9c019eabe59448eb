//! The variables of a format. In `n`, `a_1 ... a_n`, they are the number `n` and the list `a`.

use super::formula::IntegerFormula;
use super::layout::Location;
use crate::model::{Type, Value};

#[derive(Debug, Clone)]
pub struct FormatVariable {
    pub name: String,
    /// The type of each word of the input that belongs to the variable.
    pub(super) word_type: Type,
    pub(super) role: VariableRole,
    /// There is one dimension for each subscript.
    pub(super) dimensions: Vec<Dimension>,
    /// This is set if the variable is a field of some kinds of queries.
    pub(super) query_field: Option<QueryField>,
    /// Where the format first mentions the variable.
    pub(super) location: Location,
}

/// How the format uses a variable. Each role except `Plain` restricts the variable's type.
#[derive(Debug, Clone, PartialEq)]
pub(super) enum VariableRole {
    /// Nothing else in the format depends on the variable, so it can have any type.
    Plain,
    /// An integer that the length of a list depends on, such as `n` in `a_1 ... a_n`.
    Count,
    /// A string whose length is used in a subscript, such as `s` in `a_1 ... a_{|s|}`.
    MeasuredString,
    /// A string that is written as its characters, such as `c` in `c_1...c_n`. Its last subscript selects a character
    /// of the word.
    UnspacedString,
    /// The first word of each query, which is one of these values.
    QueryKinds(Vec<Value>),
}

/// The values that one subscript of a variable takes.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Dimension {
    /// The counter of the loop (the `...`) that runs through the values. It is `None` if the format writes out every
    /// item, as in `p_1 p_2 p_3`.
    pub counter: Option<usize>,
    pub first: IntegerFormula,
    pub length: IntegerFormula,
}

/// Says which kinds of query have a variable. With `query = 1 x | 2 l r`, only kind 1 has `x`.
#[derive(Debug, Clone)]
pub(super) struct QueryField {
    /// The index of the variable that holds the kind of each query.
    pub kinds_variable: usize,
    /// The first word of each kind that has the variable.
    pub kinds: Vec<Value>,
}

impl FormatVariable {
    pub fn ty(&self) -> Type {
        let mut ty = self.word_type.clone();
        for _ in 0..self.list_depth() {
            ty = ty.list_of();
        }
        ty
    }

    /// Returns how many levels of lists enclose the variable's words.
    pub(super) fn list_depth(&self) -> usize {
        if self.role == VariableRole::UnspacedString {
            self.dimensions.len() - 1
        } else {
            self.dimensions.len()
        }
    }

    /// Fails if the variable's role does not allow the type.
    pub(super) fn set_word_type(&mut self, ty: &Type) -> Result<(), String> {
        let is_integer = matches!(ty, Type::Integer | Type::Long);
        if !is_integer && !matches!(ty, Type::Double | Type::String | Type::Character) {
            return Err(format!(
                "a value in `format` cannot have type `{ty}`; use `long`, `integer`, `double`, `string` or `character`"
            ));
        }
        if self.role == VariableRole::Plain || (self.role == VariableRole::Count && is_integer) {
            self.word_type = ty.clone();
            return Ok(());
        }
        // For `c_1...c_n`, the type `character` describes each `c_i`, so it agrees with the word being a string.
        let describes_characters =
            self.role == VariableRole::UnspacedString && *ty == Type::Character;
        if *ty == self.word_type || describes_characters {
            return Ok(());
        }
        let name = &self.name;
        let reason = match self.role {
            VariableRole::Count => "is used in a subscript, so it must be an integer",
            VariableRole::QueryKinds(_) => "gets its type from the words that start the queries",
            _ => "is written as a string in `format`",
        };
        Err(format!("`{name}` {reason}; remove `{name}` from `types`"))
    }
}
