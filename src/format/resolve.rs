//! Finds the variables that the fields of a format fill, and links each field and each subscript to its variable.
//!
//! A *field* such as `a_i` stands for one word of the input, and a *repeat* is the loop that a `...` stands for. A
//! subscript of a field has one of three meanings:
//!
//! - It is the counter of a repeat, as in `a_1 ... a_n`. The variable `a` is a list.
//! - It is a position in a *fixed list*, whose items are all written out, as in `p_1 p_2 p_3`.
//! - It is a *label*, which is only a part of the name. `s_x`, and an `s_0` with no `s_1`, are single values.
//!
//! A *query* is a line whose first word selects its *kind*, as in `query = 1 x | 2 l r`. A field inside a query also
//! gets the subscripts of the query, so the `x` of `query_i` becomes `x_i`.

use super::fixed_lists::{FixedLists, find_fixed_lists};
use super::formula::{FormulaTerm, IntegerFormula, Reference};
use super::layout::{
    FormatField, FormatPart, FormatSyntaxError, Location, MAX_SUBSCRIPTS, QueryKind, Repeat,
    fields_of,
};
use super::variables::{Dimension, FormatVariable, QueryField, VariableRole};
use crate::model::{Type, Value};

/// Returns the variables in the order in which they first appear. It also sets the variable of each reference in the
/// parts, and replaces each repeat over the characters of a string with one field.
pub fn resolve_variables(
    parts: &mut [FormatPart],
) -> Result<Vec<FormatVariable>, FormatSyntaxError> {
    let mut resolver = VariableResolver {
        variables: Vec::new(),
        fixed_lists: find_fixed_lists(parts),
        enclosing_repeats: Vec::new(),
        enclosing_query: None,
        seen_fields: Vec::new(),
    };
    resolver.resolve_parts(parts)?;
    if resolver.variables.is_empty() {
        return Err(
            Location::start_of_line(0).error("the format has no values; add a line such as `n m`")
        );
    }
    Ok(resolver.variables)
}

/// The query whose fields are being resolved.
struct EnclosingQuery {
    /// The field that stands for the query, such as `query_i`.
    reference: Reference,
    kind: Value,
}

struct VariableResolver {
    variables: Vec<FormatVariable>,
    fixed_lists: FixedLists,
    /// The dimension (the range of subscripts) of each repeat around the current part.
    enclosing_repeats: Vec<Dimension>,
    enclosing_query: Option<EnclosingQuery>,
    /// Each field so far, with the kind of query that it is in. Two kinds may have the same field.
    seen_fields: Vec<(Reference, Option<Value>)>,
}

impl VariableResolver {
    fn resolve_parts(&mut self, parts: &mut [FormatPart]) -> Result<(), FormatSyntaxError> {
        for part in parts {
            match part {
                FormatPart::Field(field) if field.is_unspaced => {
                    return Err(field.location.error(
                        "only the characters of one string can be written without spaces; add a space after this value",
                    ));
                }
                FormatPart::Field(field) => self.resolve_field(field, VariableRole::Plain)?,
                FormatPart::Line(parts) => self.resolve_parts(parts)?,
                FormatPart::Repeat(repeat) => {
                    if let Some(string) = self.resolve_repeat(repeat)? {
                        *part = FormatPart::Field(string);
                    }
                }
                FormatPart::Query(field, kinds) => self.resolve_query(field, kinds)?,
                FormatPart::Ellipsis(_) => {}
            }
        }
        Ok(())
    }

    fn resolve_query(
        &mut self,
        field: &mut FormatField,
        kinds: &mut [QueryKind],
    ) -> Result<(), FormatSyntaxError> {
        let values = values_of_kinds(kinds);
        self.resolve_field(field, VariableRole::QueryKinds(values.clone()))?;
        for (kind, value) in kinds.iter_mut().zip(values) {
            self.enclosing_query = Some(EnclosingQuery {
                reference: field.reference.clone(),
                kind: value,
            });
            self.resolve_parts(&mut kind.parts)?;
        }
        self.enclosing_query = None;
        Ok(())
    }

    /// Resolves a repeat. If it runs over the characters of a string, this returns the field that replaces it.
    fn resolve_repeat(
        &mut self,
        repeat: &mut Repeat,
    ) -> Result<Option<FormatField>, FormatSyntaxError> {
        let location = fields_of(&repeat.body)[0].location;
        let starts_at_input_value = repeat
            .first
            .leaves_mut()
            .iter()
            .any(|term| !matches!(term, FormulaTerm::Counter(_)));
        let counts_down = length_of(repeat)
            .as_constant()
            .is_some_and(|length| length < 1);
        if starts_at_input_value || counts_down {
            return Err(location
                .error("subscripts must count up from a number; write them as in `a_1 ... a_n`"));
        }
        for term in repeat.last.leaves_mut() {
            match term {
                FormulaTerm::Value(reference) => {
                    self.resolve_bound(reference, VariableRole::Count, location)?
                }
                FormulaTerm::Length(reference) => {
                    self.resolve_bound(reference, VariableRole::MeasuredString, location)?
                }
                _ => {}
            }
        }
        self.enclosing_repeats.push(Dimension {
            counter: Some(repeat.counter),
            first: repeat.first.clone(),
            length: length_of(repeat),
        });
        let mut string = None;
        if repeat.is_unspaced
            && let [FormatPart::Field(field)] = &mut repeat.body[..]
        {
            if field
                .reference
                .subscripts
                .last()
                .and_then(IntegerFormula::as_counter)
                != Some(repeat.counter)
            {
                return Err(location.error(
                    "along a line without spaces, only the last subscript can change; reorder the subscripts",
                ));
            }
            self.resolve_field(field, VariableRole::UnspacedString)?;
            string = Some(field.clone());
        } else {
            self.resolve_parts(&mut repeat.body)?;
        }
        self.enclosing_repeats.pop();
        Ok(string)
    }

    /// Links a reference in a repeat's upper bound, such as the `n` in `a_1 ... a_n`, to an earlier
    /// variable. `role` records how the format uses that variable: as a count, or as a string whose length
    /// is a count.
    fn resolve_bound(
        &mut self,
        reference: &mut Reference,
        role: VariableRole,
        location: Location,
    ) -> Result<(), FormatSyntaxError> {
        self.move_labels_into_name(reference);
        let name = &reference.name;
        let Some(index) = self.find_variable(name) else {
            return Err(location.error(format!(
                "the length of this list needs `{name}`, which does not come before it; \
                 add `{name}` to an earlier line, or correct the subscript"
            )));
        };
        let variable = &mut self.variables[index];
        // A count that is itself a field of the query gets the query's subscripts in front: `k` becomes
        // `k_i`.
        if variable.query_field.is_some()
            && let Some(query) = &self.enclosing_query
        {
            reference
                .subscripts
                .splice(..0, query.reference.subscripts.clone());
        }
        let can_take_role = variable.role == VariableRole::Plain || variable.role == role;
        let is_one_value = reference.subscripts.len() == variable.list_depth()
            && reference
                .subscripts
                .iter()
                .all(|subscript| subscript.as_counter().is_some());
        if !can_take_role || !is_one_value {
            return Err(location.error(format!(
                "the length of this list must be a single number, but `{name}` is not a single number here; correct the subscript"
            )));
        }
        variable.word_type = if role == VariableRole::Count {
            Type::Long
        } else {
            Type::String
        };
        variable.role = role;
        reference.variable = index;
        Ok(())
    }

    fn resolve_field(
        &mut self,
        field: &mut FormatField,
        role: VariableRole,
    ) -> Result<(), FormatSyntaxError> {
        let location = field.location;
        let reference = &mut field.reference;
        if self.ends_list_without_ellipsis(reference) {
            return Err(location.error(
                "this looks like the last item of a list that has no `...`; add `...` before it",
            ));
        }
        let written_name = reference.name.clone();
        self.move_labels_into_name(reference);
        // The query's subscripts go in front of the field's own: the `x` of `query_i` becomes `x_i`.
        if let Some(query) = &self.enclosing_query {
            reference
                .subscripts
                .splice(..0, query.reference.subscripts.clone());
        }
        let Some(dimensions) = self.dimensions_of(reference, &written_name) else {
            return Err(location.error(format!(
                "`{written_name}` needs one subscript for each `...` that repeats it, and can have at most \
                 {MAX_SUBSCRIPTS}; write the subscripts as in `a_{{1,1}}`"
            )));
        };
        let variable = self.new_variable(&reference.name, role, dimensions, location);
        if !self.record_field(reference, variable) {
            return Err(location.error(format!(
                "there is already a `{}`; use another name here",
                reference.name
            )));
        }
        Ok(())
    }

    fn new_variable(
        &self,
        name: &str,
        role: VariableRole,
        dimensions: Vec<Dimension>,
        location: Location,
    ) -> FormatVariable {
        let is_string = match &role {
            VariableRole::UnspacedString => true,
            VariableRole::QueryKinds(kinds) => matches!(kinds[0], Value::Text(_)),
            _ => false,
        };
        let query_field = self.enclosing_query.as_ref().map(|query| QueryField {
            kinds_variable: query.reference.variable,
            kinds: Vec::new(),
        });
        FormatVariable {
            name: name.to_owned(),
            word_type: if is_string { Type::String } else { Type::Long },
            role,
            dimensions,
            query_field,
            location,
        }
    }

    /// Links a field to the variable with its name, and adds `variable` if there is none yet. Returns `false` if the
    /// existing variable cannot also hold this field, or if the same field has appeared before.
    fn record_field(&mut self, reference: &mut Reference, variable: FormatVariable) -> bool {
        reference.variable = match self.find_variable(&variable.name) {
            Some(index) if can_share_variable(&self.variables[index], &variable) => index,
            Some(_) => return false,
            None => {
                self.variables.push(variable);
                self.variables.len() - 1
            }
        };
        let kind = self
            .enclosing_query
            .as_ref()
            .map(|query| query.kind.clone());
        let field = (reference.clone(), kind.clone());
        if self.seen_fields.contains(&field) {
            return false;
        }
        self.seen_fields.push(field);
        if let Some(kind) = kind
            && let Some(query_field) = &mut self.variables[reference.variable].query_field
        {
            query_field.kinds.push(kind);
        }
        true
    }

    /// Returns whether the reference is like the `a_n` in `a_1 a_2 a_n`.
    fn ends_list_without_ellipsis(&self, reference: &Reference) -> bool {
        let has_variable_as_subscript = reference
            .subscripts
            .iter()
            .filter_map(IntegerFormula::as_reference)
            .any(|subscript| self.find_variable(&subscript.name).is_some());
        // Without a `...`, the earlier `a_1` was read as a single value with the name "a_1".
        let first_item = format!("{}_1", reference.name);
        has_variable_as_subscript
            && self
                .seen_fields
                .iter()
                .any(|(seen, _)| seen.name == first_item)
    }

    /// Turns the name `s` with the label `x` as its subscript into the name `s_x` with no subscript.
    fn move_labels_into_name(&self, reference: &mut Reference) {
        let is_fixed_list = self.fixed_lists.contains_key(&reference.name);
        for subscript in std::mem::take(&mut reference.subscripts) {
            if let Some(label) = subscript.as_reference()
                && label.subscripts.is_empty()
            {
                reference.name += &format!("_{}", label.name);
            } else if !is_fixed_list && let Some(number @ 0..) = subscript.as_constant() {
                reference.name += &format!("_{number}");
            } else {
                reference.subscripts.push(subscript);
            }
        }
    }

    /// Returns the dimension for each subscript of a field. Returns `None` if there are too many subscripts, or if
    /// the counter of an enclosing repeat is not used in exactly one subscript.
    fn dimensions_of(&self, reference: &Reference, written_name: &str) -> Option<Vec<Dimension>> {
        let mut fixed_ranges = self.fixed_lists.get(written_name).into_iter().flatten();
        let mut dimensions = Vec::new();
        for subscript in &reference.subscripts {
            if subscript.as_constant().is_some() {
                let range = fixed_ranges.next()?;
                dimensions.push(Dimension {
                    counter: None,
                    first: IntegerFormula::from(*range.start()),
                    length: IntegerFormula::from(range.end() - range.start() + 1),
                });
            } else {
                let counter = subscript.as_counter();
                dimensions.push(
                    self.enclosing_repeats
                        .iter()
                        .find(|repeat| repeat.counter == counter)?
                        .clone(),
                );
            }
        }
        for repeat in &self.enclosing_repeats {
            if dimensions
                .iter()
                .filter(|dimension| *dimension == repeat)
                .count()
                != 1
            {
                return None;
            }
        }
        if dimensions.len() <= MAX_SUBSCRIPTS {
            Some(dimensions)
        } else {
            None
        }
    }

    fn find_variable(&self, name: &str) -> Option<usize> {
        self.variables
            .iter()
            .position(|variable| variable.name == name)
    }
}

/// Returns `last - first + 1`.
fn length_of(repeat: &Repeat) -> IntegerFormula {
    repeat.last.minus(&repeat.first).plus_constant(1)
}

/// Returns the value of each kind's first word: integers if all words are plain integers, and strings otherwise.
fn values_of_kinds(kinds: &[QueryKind]) -> Vec<Value> {
    let mut integers = Vec::new();
    for kind in kinds {
        match kind.word.parse::<i64>() {
            Ok(number) if number.to_string() == kind.word => integers.push(Value::Int(number)),
            _ => {
                return kinds
                    .iter()
                    .map(|kind| Value::text(kind.word.as_str()))
                    .collect();
            }
        }
    }
    integers
}

/// Returns whether two fields with the same name can fill one variable.
fn can_share_variable(left: &FormatVariable, right: &FormatVariable) -> bool {
    let query_of = |variable: &FormatVariable| {
        variable
            .query_field
            .as_ref()
            .map(|field| field.kinds_variable)
    };
    let is_unspaced = |variable: &FormatVariable| variable.role == VariableRole::UnspacedString;
    left.dimensions == right.dimensions
        && is_unspaced(left) == is_unspaced(right)
        && query_of(left) == query_of(right)
}
