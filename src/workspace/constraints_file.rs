//! The constraints on a parameter in `problem.json`. Those that nothing can meet are refused.

use crate::json::{Fields, Misread, Node, decode};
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

pub fn size<'a>(node: Node<'a>, key: &str) -> Result<usize, Misread<'a>> {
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

pub fn read_constraints<'a>(fields: &Fields<'a>, ty: &Type, name: &str) -> Result<Constraints, Misread<'a>> {
    if let Some(entry) = fields.entries.iter().find(|entry| !applies(&entry.name, ty)) {
        let key = &entry.name;
        let remedy = match (&**key, ty.element()) {
            ("minLength" | "maxLength", Some(_)) => "use `minItems` and `maxItems`, or put it under `items`",
            ("minItems" | "maxItems", None) if *ty == Type::String => "use `minLength` and `maxLength`",
            (_, Some(_)) if *ty != Type::Nested => "put it under `items`",
            _ => "remove it",
        };
        return Err(entry
            .key
            .misread(format!("`{key}` does not apply to `{name}`, which is `{ty}`; {remedy}")));
    }
    let bound_type = if *ty == Type::Nested { &Type::Integer } else { ty };
    let bound = |key| fields.get(key).map(|node| decode(node, bound_type, key)).transpose();
    let length = |key| fields.get(key).map(|node| size(node, key)).transpose();
    let pattern = |node: Node<'a>| {
        Pattern::new(&node.string("`pattern`")?).map_err(|reason| {
            node.misread(format!(
                "the `pattern` of `{name}` is not a regular expression that we can use ({reason}); correct it"
            ))
        })
    };
    let items = |(node, element): (Node<'a>, &Type)| {
        let fields = node.fields("`items`")?;
        fields.allow(&CONSTRAINT_KEYS, &["type"])?;
        read_constraints(&fields, element, &format!("{name}[]")).map(Box::new)
    };
    let choices = |node: Node<'a>| node.map_items("`enum`", |_, item| decode(item, ty, "enum"));
    let constraints = Constraints {
        minimum: bound("minimum")?,
        maximum: bound("maximum")?,
        min_length: length("minLength")?,
        max_length: length("maxLength")?,
        pattern: fields.get("pattern").map(pattern).transpose()?,
        choices: fields.get("enum").map(choices).transpose()?,
        min_items: length("minItems")?,
        max_items: length("maxItems")?,
        unique_items: fields
            .get("uniqueItems")
            .map(|node| node.boolean("`uniqueItems`"))
            .transpose()?
            .unwrap_or(false),
        items: fields.get("items").zip(ty.element()).map(items).transpose()?,
    };
    match constraints.contradiction(ty) {
        Some(reason) => {
            Err(fields.object.misread(format!("no `{name}` can meet its constraints: {reason}; relax them")))
        }
        None => Ok(constraints),
    }
}
