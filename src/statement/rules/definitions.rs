//! Learns the names that a statement makes up, and states each with a `let`.
//!
//! There are two kinds: the fields of a row, as in `edges[i] = [u_i, v_i]`, and sizes, as in
//! `n == nums.length`.
//!
//! To *state* a rule is to add it to the problem's constraints.
//!
//! A *stem* is a field's name without its subscript, such as `u` for `u_i`. A *table* is a list of
//! rows.

use super::context::ReadingContext;
use super::grammar::Subject;
use super::names::{Meaning, NameRole, Names};
use super::tree::{arithmetic, each_item, equal, integer, item, length, list, name};
use super::words::Word::{self, *};
use super::words::{split_index, without};
use crate::constraints::syntax::{Line, Syntax};
use crate::constraints::{Operator, Relation};
use crate::model::Type;
use crate::words::{is_identifier, same_identifier};

/// Each word of the statement is looked up among all the names, so their number is limited.
const MAX_NAMES: usize = 300;

/// Names that the constraints language needs for itself.
const RESERVED_NAMES: [&str; 8] = ["i", "j", "in", "or", "and", "not", "for", "let"];

/// Words of the form `edges[i] = [u_i, v_i]`.
pub struct RowDefinition<'w> {
    row: &'w Syntax,
    fields: Vec<&'w str>,
}

/// Finds each definition of a row among the words.
pub fn find_row_definitions<'w>(names: &Names, words: &'w [Word]) -> Vec<RowDefinition<'w>> {
    let is_field = |field: &&str| {
        is_identifier(&field.replace(['{', '}', ','], "")) && !["true", "false"].contains(field)
    };
    let mut definitions = Vec::new();
    for three_words in words.windows(3) {
        let [Term(row), Compares(Relation::Equal) | Is, List(items)] = three_words else {
            continue;
        };
        let fields: Vec<&str> = items
            .iter()
            .filter_map(Syntax::as_name)
            .filter(is_field)
            .collect();
        if names.is_list(row) && fields.len() == items.len() {
            definitions.push(RowDefinition { row, fields });
        }
    }
    definitions
}

/// Gives a row's fields their names. Returns `false` if the row cannot have these fields.
///
/// A statement may name the fields of one list twice. The later names then stand for the same
/// values.
pub fn define_row(context: &mut ReadingContext, definition: &RowDefinition) -> bool {
    let Some(field_type) = context
        .names
        .type_of(definition.row)
        .and_then(Type::element)
        .cloned()
    else {
        return false;
    };
    let [row] = &context.names.resolve(definition.row)[..] else {
        return false;
    };
    let table = row.root().unwrap_or_default();
    let stems = stems_of(definition);

    let mut values = existing_fields(&context.names, table);
    if values.is_empty() {
        for stem in &stems {
            values.push(unused_name(&context.names, stem, table, &values));
        }
        if !context.stated.add(Line::Let(list(&values), row.clone())) {
            return false;
        }
    }
    if values.len() != stems.len() {
        return false;
    }

    let names = &mut context.names;
    for (position, value) in values.iter().enumerate() {
        let mut written = definition.fields[position];
        let is_known = names
            .iter()
            .any(|meaning| meaning.written == written && meaning.is_field_of(table));
        if is_known || names.iter().len() >= MAX_NAMES {
            continue;
        }
        // A field with no subscript may have the name of a parameter. That name keeps meaning the
        // parameter, so the field is known only by the name that its `let` gave it.
        if names.params().any(|param| param.written == written) {
            written = value.as_name().unwrap_or(written);
        }
        let role = NameRole::Field {
            row: row.clone(),
            position,
            stem: stems[position].to_owned(),
        };
        names.add(written, value, &field_type, role);
    }
    true
}

/// Returns the stems of the fields, if the row and all of its fields have a subscript. Otherwise it
/// returns the names of the fields as they are.
fn stems_of<'w>(definition: &RowDefinition<'w>) -> Vec<&'w str> {
    let stems: Vec<&str> = definition
        .fields
        .iter()
        .filter_map(|field| Some(split_index(field)?.0))
        .collect();
    if definition.row.as_item().is_some() && stems.len() == definition.fields.len() {
        stems
    } else {
        definition.fields.clone()
    }
}

/// Returns the names that an earlier `let` gave to the fields of the table, in order.
fn existing_fields(names: &Names, table: &str) -> Vec<Syntax> {
    let mut values = Vec::new();
    for meaning in names.iter().filter(|meaning| meaning.is_field_of(table)) {
        if !values.contains(&meaning.value) {
            values.push(meaning.value.clone());
        }
    }
    values
}

/// Returns the stem as a name if that name is not taken, and otherwise a name such as `edges_u`.
fn unused_name(names: &Names, stem: &str, table: &str, chosen: &[Syntax]) -> Syntax {
    let mut taken = RESERVED_NAMES.to_vec();
    taken.extend(chosen.iter().filter_map(Syntax::as_name));
    for meaning in names.iter() {
        taken.push(&meaning.written);
        taken.extend(meaning.value.as_name());
    }
    if taken.iter().any(|name| same_identifier(name, stem)) {
        name(&format!("{table}_{stem}"))
    } else {
        name(stem)
    }
}

/// A length or a number of nodes, and a formula that the statement says is equal to it.
pub struct SizeEquation {
    pub size: Syntax,
    pub formula: Syntax,
}

/// Finds equations such as `n == nums.length` and "the number of nodes is `n`" among the words.
pub fn find_size_equations(context: &ReadingContext, words: &[Word]) -> Vec<SizeEquation> {
    let ends_equation = |word: &Word| match word {
        Compares(relation) => *relation != Relation::Equal,
        word => matches!(word, Comma | And | Where),
    };
    let is_size =
        |side: &&Syntax| side.as_field("length").is_some() || side.as_call("size").is_some();

    let mut equations = Vec::new();
    for equation in without(words, &[Guarantee]).split(ends_equation) {
        let mut sides = Vec::new();
        for side in equation.split(|word| matches!(word, Compares(_) | Is)) {
            if let Some(subject) = Subject::parse(context, side)
                && subject.terms.len() == 1
            {
                sides.extend(subject.terms);
            }
        }
        let Some(size) = sides.iter().find(is_size) else {
            continue;
        };
        for formula in sides.iter().filter(|side| *side != size) {
            equations.push(SizeEquation {
                size: size.clone(),
                formula: formula.clone(),
            });
        }
    }
    equations
}

/// If the formula has one new name in it, as `n` and `n - 1` may have, solves the equation for it
/// and defines it.
pub fn define_size(context: &mut ReadingContext, equation: &SizeEquation) {
    let sizes = context.names.resolve(&equation.size);
    let Some((unknown, meaning)) = sizes
        .first()
        .and_then(|size| solve(&equation.formula, size))
    else {
        return;
    };
    let is_new =
        is_identifier(unknown) && !context.names.knows(unknown) && unknown != "i" && unknown != "j";
    if is_new && context.stated.add(Line::Let(name(unknown), meaning)) {
        context
            .names
            .add_plain(unknown, &Type::Integer, NameRole::Size);
    }
}

/// Returns the name in `formula`, and the value that makes the formula equal to `size`.
fn solve<'f>(formula: &'f Syntax, size: &Syntax) -> Option<(&'f str, Syntax)> {
    use Operator::{Add, Divide, Multiply, Subtract};

    if let Some(unknown) = formula.as_name() {
        return Some((unknown, size.clone()));
    }
    for (operator, inverse) in [(Subtract, Add), (Add, Subtract), (Multiply, Divide)] {
        let (unknown, number) = match formula.as_operation(operator) {
            Some((unknown, number)) if number.as_integer().is_some() => (unknown, number),
            Some((number, unknown)) if number.as_integer().is_some() && operator == Multiply => {
                (unknown, number)
            }
            _ => continue,
        };
        return Some((unknown.as_name()?, arithmetic(size, inverse, number)));
    }
    None
}

/// Makes `n` the length of a function's only list, because statements often use `n` that way
/// without defining it.
pub fn define_n_by_convention(context: &mut ReadingContext) {
    let names = &context.names;
    let lists: Vec<&Meaning> = names
        .params()
        .filter(|param| names.has_length(&param.value))
        .collect();
    let [only] = lists[..] else {
        return;
    };
    let is_list_of_lists = only.ty.element().is_some_and(|row| row.element().is_some());
    let is_function_problem = !names.are_for_whole_program && context.stated.class().is_none();
    if !is_list_of_lists && is_function_problem {
        let equation = SizeEquation {
            size: length(&only.value),
            formula: name("n"),
        };
        define_size(context, &equation);
    }
}

/// States that the rows of a grid are equally long, as a statement may give the length of the first
/// row only.
pub fn make_grids_rectangular(context: &mut ReadingContext) {
    let mut lines = Vec::new();
    for table in context.names.params().filter(|param| is_table(&param.ty)) {
        let first_row = length(&item(&table.value, &integer(0)));
        let each_row = length(&each_item(&table.value));
        let stated = &context.stated;
        let is_named_grid = ["grid", "matrix", "mat", "board"].contains(&table.written.as_str());
        let is_grid = stated.contains(&first_row) || is_named_grid && stated.contains(&each_row);
        if is_grid && !stated.determines(&each_row) {
            lines.push(Line::Rule(equal(&each_row, &first_row)));
        }
    }
    context.add_all(&lines);
}

/// Returns whether the type is a list of lists or of strings.
pub fn is_table(ty: &Type) -> bool {
    ty.element().is_some_and(|row| row.item_type(0).is_some())
}
