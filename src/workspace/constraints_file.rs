//! The constraints in `problem.json`: lines, and keywords on parameters. Those that nothing can meet are refused.

use crate::constraints::Constraints;
use crate::constraints::{Keyword, Subject};
use crate::json::{Fields, Node, Parsed, decode};
use crate::model::{Param, Pattern, Signature, Type, Value};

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

/// A parameter, with the object that declares it.
pub struct Declared<'a> {
    pub fields: Fields<'a>,
    pub subject: Subject,
    pub param: Param,
}

pub fn size(node: Node, key: &str) -> Parsed<usize> {
    match decode(node, &Type::Long, key)? {
        Value::Int(number @ 0..) => Ok(number as usize),
        _ => Err(node.unwanted(&format!("`{key}`"), "0 or more")),
    }
}

fn applies(key: &str, ty: &Type) -> bool {
    match key {
        "minimum" | "maximum" => {
            matches!(ty, Type::Integer | Type::Long | Type::Double | Type::Nested)
        }
        "minLength" | "maxLength" => *ty == Type::String,
        "pattern" => matches!(ty, Type::String | Type::Character),
        "minItems" | "maxItems" | "uniqueItems" => ty.element().is_some(),
        "items" => ty.element().is_some() && *ty != Type::Nested,
        "enum" => *ty != Type::Nested,
        _ => true,
    }
}

/// `declared` has each parameter's object.
pub fn read_constraints(
    problem: &Fields,
    signature: &Signature,
    declared: &[Declared],
) -> Parsed<Constraints> {
    let mut constraints = Constraints::new(signature);
    for Declared {
        fields,
        subject,
        param,
    } in declared
    {
        read_keywords(fields, *subject, &param.ty, &param.name, &mut constraints)?;
    }
    read_lines(problem, constraints)
}

/// Adds `constraints` and `unread`.
pub fn read_lines(problem: &Fields, mut constraints: Constraints) -> Parsed<Constraints> {
    for node in problem.list("constraints", Ok)?.unwrap_or_default() {
        let line = node.string("a constraint")?;
        if !line.trim().is_empty() {
            constraints
                .add_line(&line)
                .map_err(|mistake| node.error(mistake.pointing_into(&line)))?;
        }
    }
    let unread = problem.list("unread", |node| {
        node.string("a line of `unread`").map(String::from)
    })?;
    constraints.unread = unread.unwrap_or_default();
    constraints.unread.retain(|line| !line.trim().is_empty());
    Ok(constraints)
}

fn read_keywords(
    fields: &Fields,
    subject: Subject,
    ty: &Type,
    name: &str,
    constraints: &mut Constraints,
) -> Parsed<()> {
    if let Some(entry) = fields
        .entries
        .iter()
        .find(|entry| !applies(&entry.name, ty))
    {
        let key = &entry.name;
        let remedy = match (&**key, ty.element()) {
            ("minLength" | "maxLength", Some(_)) => {
                "use `minItems` and `maxItems`, or put it under `items`"
            }
            ("minItems" | "maxItems", None) if *ty == Type::String => {
                "use `minLength` and `maxLength`"
            }
            (_, Some(_)) if *ty != Type::Nested => "put it under `items`",
            _ => "remove it",
        };
        let message = format!("`{key}` does not apply to `{name}`, which is `{ty}`; {remedy}");
        return Err(entry.key.error(message));
    }
    // In this order, a rule that leaves no value comes after the bounds that it clashes with.
    for (key, node) in CONSTRAINT_KEYS
        .into_iter()
        .filter_map(|key| Some((key, fields.get(key)?)))
    {
        let bound = || {
            decode(
                node,
                if *ty == Type::Nested {
                    &Type::Integer
                } else {
                    ty
                },
                key,
            )
        };
        let keyword = match key {
            "minimum" => Keyword::Minimum(bound()?),
            "maximum" => Keyword::Maximum(bound()?),
            "minLength" | "minItems" => Keyword::Shortest(size(node, key)?),
            "maxLength" | "maxItems" => Keyword::Longest(size(node, key)?),
            "pattern" => Keyword::Pattern(read_pattern(node, name)?),
            "enum" => Keyword::Enum(
                fields
                    .list(key, |item| decode(item, ty, key))?
                    .unwrap_or_default(),
            ),
            "uniqueItems" if fields.flag(key)? == Some(true) => Keyword::UniqueItems,
            "items" => {
                let fields = node.fields("`items`")?;
                fields.allow(&CONSTRAINT_KEYS, &["type"])?;
                let inner = Subject {
                    depth: subject.depth + 1,
                    ..subject
                };
                read_keywords(
                    &fields,
                    inner,
                    ty.element().unwrap_or(ty),
                    &format!("{name}[]"),
                    constraints,
                )?;
                continue;
            }
            _ => continue,
        };
        constraints
            .add_keyword(subject, key, keyword)
            .map_err(|reason| fields.object.error(reason))?;
    }
    Ok(())
}

fn read_pattern(node: Node, name: &str) -> Parsed<Pattern> {
    let fault = format!("the `pattern` of `{name}` is not a regular expression that we can use");
    Pattern::new(&node.string("`pattern`")?)
        .map_err(|reason| node.error(format!("{fault} ({reason}); correct it")))
}
