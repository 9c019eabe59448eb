//! The constraints on a parameter in `problem.json`. Those that nothing can meet are refused.

use crate::json::{Fields, Node, Parsed, decode};
use crate::model::{Constraints, Pattern, Type, Value};

pub const CONSTRAINT_KEYS: [&str; 10] = [
    "minimum",
    "maximum",
    "minLength",
    "maxLength",
    "pattern",
    "enum",
    "minItems",
    "maxItems",
    "uniqueItems",
    "items",
];

pub fn size(node: Node, key: &str) -> Parsed<usize> {
    match decode(node, &Type::Long, key)? {
        Value::Int(number @ 0..) => Ok(number as usize),
        _ => Err(node.unwanted(&format!("`{key}`"), "0 or more")),
    }
}

fn applies(key: &str, ty: &Type) -> bool {
    match key {
        "minimum" | "maximum" => matches!(ty, Type::Integer | Type::Long | Type::Double | Type::Nested),
        "minLength" | "maxLength" => *ty == Type::String,
        "pattern" => matches!(ty, Type::String | Type::Character),
        "minItems" | "maxItems" | "uniqueItems" => ty.element().is_some(),
        "items" => ty.element().is_some() && *ty != Type::Nested,
        "enum" => *ty != Type::Nested,
        _ => true,
    }
}

pub fn read_constraints(fields: &Fields, ty: &Type, name: &str) -> Parsed<Constraints> {
    if let Some(entry) = fields.entries.iter().find(|entry| !applies(&entry.name, ty)) {
        let key = &entry.name;
        let remedy = match (&**key, ty.element()) {
            ("minLength" | "maxLength", Some(_)) => "use `minItems` and `maxItems`, or put it under `items`",
            ("minItems" | "maxItems", None) if *ty == Type::String => "use `minLength` and `maxLength`",
            (_, Some(_)) if *ty != Type::Nested => "put it under `items`",
            _ => "remove it",
        };
        let message = format!("`{key}` does not apply to `{name}`, which is `{ty}`; {remedy}");
        return Err(entry.key.error(message));
    }
    let bound_type = if *ty == Type::Nested { &Type::Integer } else { ty };
    let bound = |key| fields.read(key, |node| decode(node, bound_type, key));
    let length = |key| fields.read(key, |node| size(node, key));
    let pattern = |node: Node| {
        let fault = format!("the `pattern` of `{name}` is not a regular expression that we can use");
        Pattern::new(&node.string("`pattern`")?)
            .map_err(|reason| node.error(format!("{fault} ({reason}); correct it")))
    };
    let items = |node: Node| {
        let fields = node.fields("`items`")?;
        fields.allow(&CONSTRAINT_KEYS, &["type"])?;
        read_constraints(&fields, ty.element().unwrap_or(ty), &format!("{name}[]")).map(Box::new)
    };
    let constraints = Constraints {
        minimum: bound("minimum")?,
        maximum: bound("maximum")?,
        min_length: length("minLength")?,
        max_length: length("maxLength")?,
        pattern: fields.read("pattern", pattern)?,
        choices: fields.list("enum", |item| decode(item, ty, "enum"))?,
        min_items: length("minItems")?,
        max_items: length("maxItems")?,
        unique_items: fields.flag("uniqueItems")?.unwrap_or(false),
        items: fields.read("items", items)?,
    };
    let Some(reason) = constraints.contradiction(ty) else { return Ok(constraints) };
    Err(fields.object.error(format!("no `{name}` can meet its constraints: {reason}; relax them")))
}
