//! The function or the class in `problem.json`, as LeetCode's `metaData` declares it.

use super::constraints_file::{CONSTRAINT_KEYS, Declared, read_constraints, size};
use crate::constraints::Subject;
use crate::json::{Fields, Node, Parsed};
use crate::model::{Class, Function, InPlace, Origin, Param, Phrase, Signature, Type};
use crate::problem::Interface;
use crate::words::{is_identifier, same_identifier};

pub const SIGNATURE_KEYS: [&str; 12] = [
    "name",
    "params",
    "return",
    "output",
    "copy",
    "original",
    "phrases",
    "manual",
    "systemdesign",
    "classname",
    "constructor",
    "methods",
];
/// These only steer LeetCode's own code generators.
pub const IGNORED_KEYS: [&str; 13] = [
    "dealloc",
    "colsize",
    "rowsize",
    "size",
    "maxbytesperline",
    "languages",
    "structures",
    "lang",
    "value",
    "implicitsizeparam",
    "internal",
    "deserialize",
    "serializevalue",
];

pub fn read_interface(fields: &Fields) -> Parsed<Interface> {
    let declared = &mut Vec::new();
    let signature = match fields
        .flag("systemdesign")?
        .unwrap_or(fields.get("classname").is_some())
    {
        true => Signature::Class(read_class(fields, declared)?),
        false => Signature::Function(read_function(fields, declared)?),
    };
    Ok(Interface {
        constraints: read_constraints(fields, &signature, declared)?.into(),
        phrases: fields
            .read("phrases", read_phrases)?
            .unwrap_or_default()
            .into(),
        ..Interface::of(signature)
    })
}

fn read_phrases(node: Node) -> Parsed<Vec<Phrase>> {
    let mut phrases = Vec::new();
    for entry in node.fields("`phrases`")?.entries {
        let answer = Some(entry.value.text())
            .filter(|text| *text != "\"#\"")
            .map(str::to_owned);
        let numbers = entry.name.matches('#').count();
        if numbers > 1 || (numbers == 0 && answer.is_none()) {
            return Err(entry
                .key
                .error("a phrase has one `#` where it has a number, or none; correct it"));
        }
        phrases.push(Phrase {
            words: entry.name.to_string(),
            answer,
        });
    }
    Ok(phrases)
}

/// Names end up in generated code, so they must be names in every language.
fn identifier(node: Node, what: &str) -> Parsed<String> {
    let name = node.string(what)?;
    let name = name.trim();
    if is_identifier(name) {
        return Ok(name.to_owned());
    }
    Err(node.unwanted(what, "a name of letters, digits and underscores"))
}

fn read_type(fields: &Fields, what: &str) -> Parsed<Type> {
    let node = fields.require("type", what)?;
    let spelling = node.string("`type`")?;
    Type::parse(&spelling).map_err(|message| node.error(format!("in {what}, {message}")))
}

fn read_params<'a>(
    owner: &Fields<'a>,
    what: &str,
    method: Option<usize>,
    declared: &mut Vec<Declared<'a>>,
) -> Parsed<Vec<Param>> {
    let mut params: Vec<Param> = Vec::new();
    for node in owner.require("params", what)?.items("`params`")? {
        let fields = node.fields("a parameter")?;
        // Such as an array's length, which only C has to be told.
        if fields
            .get("lang")
            .is_some_and(|language| language.text() == "\"c\"")
        {
            continue;
        }
        fields.allow(
            &[&["name", "type"], &CONSTRAINT_KEYS[..]].concat(),
            &IGNORED_KEYS,
        )?;
        let name = identifier(
            fields.require("name", "a parameter")?,
            "a parameter's `name`",
        )?;
        let ty = read_type(&fields, &format!("the parameter `{name}`"))?;
        if ty == Type::Void {
            return Err(node.error(format!(
                "the parameter `{name}` is `void`; give it a real type"
            )));
        }
        if params.iter().any(|param| param.name == name) {
            return Err(node.error(format!("two parameters are called `{name}`; rename one")));
        }
        let (subject, param) = (
            Subject {
                method,
                param: params.len(),
                depth: 0,
            },
            Param { name, ty },
        );
        params.push(param.clone());
        declared.push(Declared {
            fields,
            subject,
            param,
        });
    }
    Ok(params)
}

fn read_callable<'a>(
    fields: &Fields<'a>,
    method: Option<usize>,
    declared: &mut Vec<Declared<'a>>,
) -> Parsed<Function> {
    let what = if method.is_some() {
        "a method"
    } else {
        "the problem"
    };
    let name = identifier(fields.require("name", what)?, "`name`")?;
    let params = read_params(fields, what, method, declared)?;
    let returns = fields.require("return", what)?.fields("`return`")?;
    returns.allow(&["type"], &IGNORED_KEYS)?;
    Ok(Function::new(
        name,
        params,
        read_type(&returns, "`return`")?,
    ))
}

fn read_function<'a>(fields: &Fields<'a>, declared: &mut Vec<Declared<'a>>) -> Parsed<Function> {
    let mut function = read_callable(fields, None, declared)?;
    let is_changeable =
        |param: &Param| matches!(param.ty, Type::List(_) | Type::Node(_) | Type::String);
    if let Some(node) = fields.get("output") {
        let output = node.fields("`output`")?;
        output.allow(&["paramindex", "size"], &IGNORED_KEYS)?;
        let index = output.require("paramindex", "`output`")?;
        let param = size(index, "paramindex")?;
        if !function.params.get(param).is_some_and(is_changeable) {
            return Err(index.unwanted(
                "`paramindex`",
                "the position, from 0, of a list or tree parameter",
            ));
        }
        let cut_to_returned_length = output
            .get("size")
            .is_some_and(|size| size.text() == "\"ret\"");
        let can_be_cut = matches!(function.returns, Type::Integer | Type::Long)
            && matches!(function.params[param].ty, Type::List(_));
        if cut_to_returned_length && !can_be_cut {
            let needs = "a list parameter and an `integer` or `long` return";
            return Err(node.error(format!(
                "\"size\": \"ret\" needs {needs}; correct the types"
            )));
        }
        function.in_place = Some(InPlace {
            param,
            cut_to_returned_length,
        });
    } else if function.returns == Type::Void {
        let Some(param) = function.params.iter().position(is_changeable) else {
            let fault = "the function returns nothing and has no list or tree to change, so there is nothing to judge";
            return Err(fields
                .object
                .error(format!("{fault}; give it a `return` type")));
        };
        function.in_place = Some(InPlace {
            param,
            cut_to_returned_length: false,
        });
    }
    Ok(Function {
        origin: read_origin(fields, &function)?,
        ..function
    })
}

fn read_origin(fields: &Fields, function: &Function) -> Parsed<Origin> {
    let mut origin = Origin::Anywhere;
    for (key, meaning) in [("copy", Origin::Copy), ("original", Origin::Original)] {
        let (Some(node), Some(true)) = (fields.get(key), fields.flag(key)?) else {
            continue;
        };
        if !function.passes_nodes() || function.in_place.is_some() {
            return Err(node.error(format!(
                "`{key}` is for a function that takes and returns nodes; remove it"
            )));
        } else if std::mem::replace(&mut origin, meaning) != Origin::Anywhere {
            return Err(node.error("an answer cannot be both `copy` and `original`; remove one"));
        }
    }
    Ok(origin)
}

fn read_class<'a>(fields: &Fields<'a>, declared: &mut Vec<Declared<'a>>) -> Parsed<Class> {
    let name = identifier(
        fields.require("classname", "a class problem")?,
        "`classname`",
    )?;
    let constructor = fields
        .require("constructor", "a class problem")?
        .fields("`constructor`")?;
    constructor.allow(&["params"], &IGNORED_KEYS)?;
    let list = fields.require("methods", "a class problem")?;
    let mut methods: Vec<Function> = Vec::new();
    for node in list.items("`methods`")? {
        let fields = node.fields("a method")?;
        fields.allow(&["name", "params", "return"], &IGNORED_KEYS)?;
        let method = read_callable(&fields, Some(methods.len()), declared)?;
        if methods
            .iter()
            .any(|earlier| same_identifier(&earlier.name, &method.name))
        {
            return Err(node.error(format!(
                "two methods are called `{}`; keep one",
                method.name
            )));
        }
        methods.push(method);
    }
    if methods.is_empty() {
        return Err(list
            .error("`methods` is empty, so there is nothing to judge; list the class's methods"));
    }
    let constructor = Function::new(
        name,
        read_params(&constructor, "`constructor`", None, declared)?,
        Type::Void,
    );
    Ok(Class {
        constructor,
        methods,
    })
}
