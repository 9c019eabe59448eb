//! Reads the constraints in `problem.json`. They are written in two ways: as lines, which are the
//! strings in the list `constraints`, such as `1 <= n`, and as JSON Schema keywords on the parameters,
//! such as `minimum`. Each keyword is translated to a line as it is read. For example, `"minimum": 1`
//! on the parameter `n` means the same as the line `1 <= n`.
//!
//! The key `unread` lists the sentences of the statement that restrict the input, but that no line expresses.

use crate::constraints::{Constraints, Keyword, KeywordTarget};
use crate::json::{Fields, JsonNode, JsonResult, decode};
use crate::model::{Param, Signature, Type, Value};

/// The JSON Schema keywords that a parameter may have. They are read in this order, so that if `enum` contradicts
/// a bound such as `maximum`, the error points at `enum`.
pub const SCHEMA_KEYWORDS: [&str; 10] = [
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

/// A parameter, with the JSON object that declares it and that may hold keywords.
pub struct DeclaredParam<'a> {
    pub fields: Fields<'a>,
    /// Which parameter this is, and of which method.
    pub target: KeywordTarget,
    pub param: Param,
}

/// A JSON object that may hold keywords: a parameter, or an `items` object inside a parameter.
struct Schema<'a> {
    fields: &'a Fields<'a>,
    target: KeywordTarget,
    /// The type of the values that the keywords are about.
    ty: &'a Type,
    /// The name of those values in a message, such as `grid[]` for the rows of `grid`.
    name: &'a str,
}

/// Reads the constraints of a function or a class.
pub fn read_constraints(
    problem: &Fields,
    signature: &Signature,
    params: &[DeclaredParam],
) -> JsonResult<Constraints> {
    let mut constraints = Constraints::new(signature);
    for declared in params {
        let schema = Schema {
            fields: &declared.fields,
            target: declared.target,
            ty: &declared.param.ty,
            name: &declared.param.name,
        };
        schema.add_keywords(&mut constraints)?;
    }
    read_lines(problem, constraints)
}

/// Adds the lines under the keys `constraints` and `unread`. Blank lines are skipped.
pub fn read_lines(problem: &Fields, mut constraints: Constraints) -> JsonResult<Constraints> {
    // Passing `Ok` as the conversion returns the items unchanged.
    for node in problem.list("constraints", Ok)?.unwrap_or_default() {
        let line = node.string("a constraint")?;
        if !line.trim().is_empty() {
            constraints
                .add_line(&line)
                .map_err(|error| node.error(error.render(&line)))?;
        }
    }
    for node in problem.list("unread", Ok)?.unwrap_or_default() {
        let line = node.string("a line of `unread`")?;
        if !line.trim().is_empty() {
            constraints.unread.push(line.into_owned());
        }
    }
    Ok(constraints)
}

/// Reads the value of `key` as an integer that is 0 or more.
pub fn read_size(node: JsonNode, key: &str) -> JsonResult<usize> {
    match decode(node, &Type::Long, key)? {
        Value::Int(number @ 0..) => Ok(number as usize),
        _ => Err(node.invalid_value(&format!("`{key}`"), "0 or more")),
    }
}

impl Schema<'_> {
    fn add_keywords(&self, constraints: &mut Constraints) -> JsonResult<()> {
        self.check_keywords_apply()?;
        for key in SCHEMA_KEYWORDS {
            let Some(node) = self.fields.get(key) else {
                continue;
            };
            if key == "items" {
                self.add_keywords_of_items(node, constraints)?;
            } else if let Some(keyword) = self.read_keyword(key, node)? {
                let line = keyword.into_line(&constraints.signature, self.target);
                constraints
                    .add_translated_line(line, &keyword_text(key, node))
                    .map_err(|error| node.error(error.message))?;
            }
        }
        Ok(())
    }

    fn add_keywords_of_items(
        &self,
        node: JsonNode,
        constraints: &mut Constraints,
    ) -> JsonResult<()> {
        let fields = node.fields("`items`")?;
        fields.check_keys(&SCHEMA_KEYWORDS, &["type"])?;
        let items = Schema {
            fields: &fields,
            target: KeywordTarget {
                depth: self.target.depth + 1,
                ..self.target
            },
            ty: self.ty.element().unwrap_or(self.ty),
            name: &format!("{}[]", self.name),
        };
        items.add_keywords(constraints)
    }

    /// Returns `None` for `"uniqueItems": false`, which restricts nothing.
    fn read_keyword(&self, key: &str, node: JsonNode) -> JsonResult<Option<Keyword>> {
        // The `minimum` or `maximum` of a `NestedInteger` is a plain integer.
        let bound_type = if *self.ty == Type::NestedInteger {
            &Type::Integer
        } else {
            self.ty
        };
        let keyword = match key {
            "minimum" => Keyword::Minimum(decode(node, bound_type, key)?),
            "maximum" => Keyword::Maximum(decode(node, bound_type, key)?),
            "minLength" | "minItems" => Keyword::MinLength(read_size(node, key)?),
            "maxLength" | "maxItems" => Keyword::MaxLength(read_size(node, key)?),
            "pattern" => Keyword::Pattern(node.string("`pattern`")?.into_owned()),
            "enum" => {
                let choices = self
                    .fields
                    .list(key, |choice| decode(choice, self.ty, key))?;
                Keyword::Enum(choices.unwrap_or_default())
            }
            "uniqueItems" if self.fields.flag(key)? == Some(true) => Keyword::UniqueItems,
            _ => return Ok(None),
        };
        Ok(Some(keyword))
    }

    /// Fails for a keyword that does not suit the type, such as `minimum` on a list.
    fn check_keywords_apply(&self) -> JsonResult<()> {
        let Self { ty, name, .. } = *self;
        for entry in &self.fields.entries {
            let key = &*entry.name;
            if !applies_to(key, ty) {
                let hint = hint_for_misplaced_keyword(key, ty);
                let message =
                    format!("`{key}` does not apply to `{name}`, which has type `{ty}`; {hint}");
                return Err(entry.key.error(message));
            }
        }
        Ok(())
    }
}

/// Returns a keyword as the user wrote it, such as `"maximum": 5`, but on one line.
fn keyword_text(key: &str, value: JsonNode) -> String {
    let lines: Vec<&str> = value.text().lines().map(str::trim).collect();
    format!("\"{key}\": {}", lines.join(" "))
}

/// Returns whether a key is allowed on a value of this type. A key that is not a keyword always is.
fn applies_to(key: &str, ty: &Type) -> bool {
    match key {
        "minimum" | "maximum" => {
            matches!(
                ty,
                Type::Integer | Type::Long | Type::Double | Type::NestedInteger
            )
        }
        "minLength" | "maxLength" => *ty == Type::String,
        "pattern" => matches!(ty, Type::String | Type::Character),
        "minItems" | "maxItems" | "uniqueItems" => ty.element().is_some(),
        "items" => matches!(ty, Type::List(_) | Type::Node(_)),
        "enum" => *ty != Type::NestedInteger,
        _ => true,
    }
}

fn hint_for_misplaced_keyword(key: &str, ty: &Type) -> &'static str {
    match key {
        "minLength" | "maxLength" if ty.element().is_some() => {
            "use `minItems` and `maxItems`, or put it under `items`"
        }
        "minItems" | "maxItems" if *ty == Type::String => "use `minLength` and `maxLength`",
        _ if applies_to("items", ty) => "put it under `items`",
        _ => "remove it",
    }
}
