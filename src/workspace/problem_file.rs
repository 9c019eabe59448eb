//! `problem.json`: LeetCode's `metaData`, plus our own keys.

use std::path::Path;
use std::time::Duration;

use super::constraints_file::{CONSTRAINT_KEYS, read_constraints, size};
use crate::error::{Error, Result};
use crate::json::{Document, Fields, Misread, Node};
use crate::model::{
    CheckerStyle, Class, Comparison, Function, InPlace, Interface, Limits, Order, Overflow, Param, Problem,
    Spacing, Tolerance, Type,
};
use crate::words::{same_identifier, suggest};

type Read<'a, T> = Result<T, Misread<'a>>;

const COMMON_KEYS: [&str; 9] =
    ["title", "url", "note", "io", "timeLimitMs", "memoryLimitMb", "overflowChecks", "compare", "tolerance"];
const SIGNATURE_KEYS: [&str; 9] =
    ["name", "params", "return", "output", "manual", "systemdesign", "classname", "constructor", "methods"];
const STDIO_KEYS: [&str; 5] =
    ["caseSensitive", "absoluteTolerance", "relativeTolerance", "checkerStyle", "checkerArgs"];
/// These only steer LeetCode's own code generators.
const IGNORED_KEYS: [&str; 13] = [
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
const MOST_TOLERANCE: f64 = 0.1;

pub fn parse_problem(name: &str, path: &Path, text: String) -> Result<Problem> {
    let document = Document::new(text);
    if document.is_blank() {
        return Err(Error::at(
            path,
            "the file is empty; remove it, and `verdikt new` writes it from a solution",
        ));
    }
    document.root().and_then(|root| read_problem(name, root)).map_err(|misread| document.error(path, misread))
}

fn read_problem<'a>(name: &str, root: Node<'a>) -> Read<'a, Problem> {
    let fields = root.fields("the problem")?;
    let is_stdio = choice(&fields, "io", &[("function", false), ("stdio", true)])?.unwrap_or(false);
    let (own_keys, other_keys, other_kind) = if is_stdio {
        (&STDIO_KEYS[..], &SIGNATURE_KEYS[..], "function")
    } else {
        (&SIGNATURE_KEYS[..], &STDIO_KEYS[..], "stdio")
    };
    if let Some(entry) = fields.entries.iter().find(|entry| other_keys.contains(&&*entry.name)) {
        return Err(entry
            .key
            .misread(format!("`{}` is only for \"io\": \"{other_kind}\"; remove it", entry.name)));
    }
    fields.allow(&[&COMMON_KEYS, own_keys].concat(), &IGNORED_KEYS)?;

    let interface = if is_stdio {
        Interface::Stdio
    } else if flag(&fields, "systemdesign")?.unwrap_or(fields.get("classname").is_some()) {
        Interface::Class(read_class(&fields)?)
    } else {
        Interface::Function(read_function(&fields)?)
    };
    let styles = [("testlib", CheckerStyle::Testlib), ("kattis", CheckerStyle::Kattis)];
    let strings = |node: Node<'a>| {
        node.map_items("`checkerArgs`", |_, item| Ok(item.string("an argument")?.into_owned()))
    };
    Ok(Problem {
        name: name.to_owned(),
        title: fields.label("title").map(|title| title.string("`title`")).transpose()?.map(String::from),
        limits: read_limits(&fields)?,
        comparison: read_comparison(&fields, is_stdio)?,
        interface,
        overflow: read_overflow(&fields)?,
        checker_style: choice(&fields, "checkerStyle", &styles)?,
        checker_args: fields.get("checkerArgs").map(strings).transpose()?.unwrap_or_default(),
        manual: flag(&fields, "manual")?.unwrap_or(false),
    })
}

fn flag<'a>(fields: &Fields<'a>, key: &str) -> Read<'a, Option<bool>> {
    fields.get(key).map(|node| node.boolean(&format!("`{key}`"))).transpose()
}

fn choice<'a, T: Copy>(fields: &Fields<'a>, key: &str, choices: &[(&str, T)]) -> Read<'a, Option<T>> {
    let Some(node) = fields.get(key) else { return Ok(None) };
    let word = node.string(&format!("`{key}`"))?;
    match choices.iter().find(|(name, _)| *name == word) {
        Some(&(_, meaning)) => Ok(Some(meaning)),
        None => {
            let remedy = suggest(&word, choices.iter().map(|(name, _)| *name));
            Err(node.misread(format!("`{key}` cannot be {}; {remedy}", node.brief())))
        }
    }
}

fn read_overflow<'a>(fields: &Fields<'a>) -> Read<'a, Overflow> {
    let Some(node) = fields.get("overflowChecks") else { return Ok(Overflow::Fails) };
    match node.text() {
        "true" => Ok(Overflow::Fails),
        "\"warn\"" => Ok(Overflow::Warns),
        "false" => Ok(Overflow::Wraps),
        _ => Err(node.unwanted("`overflowChecks`", "true, false or \"warn\"")),
    }
}

fn read_limits<'a>(fields: &Fields<'a>) -> Read<'a, Limits> {
    let limit = |key: &str, most: usize| {
        let read = |node: Node<'a>| match size(node, key) {
            Ok(number) if (1..=most).contains(&number) => Ok(number as u64),
            _ => Err(node.unwanted(&format!("`{key}`"), &format!("a whole number from 1 to {most}"))),
        };
        fields.get(key).map(read).transpose()
    };
    let default = Limits::default();
    Ok(Limits {
        time: limit("timeLimitMs", 3_600_000)?.map_or(default.time, Duration::from_millis),
        memory_bytes: limit("memoryLimitMb", 65_536)?
            .map_or(default.memory_bytes, |megabytes| megabytes << 20),
    })
}

fn read_comparison<'a>(fields: &Fields<'a>, is_stdio: bool) -> Read<'a, Comparison> {
    let tolerance = |key: &str, most: f64| {
        let read = |node: Node<'a>| match node.text().parse() {
            Ok(number) if (0.0..=most).contains(&number) => Ok(number),
            _ => Err(node.unwanted(&format!("`{key}`"), &format!("a number from 0 to {most}, such as 1e-6"))),
        };
        fields.get(key).map(read).transpose()
    };
    let both = tolerance("tolerance", MOST_TOLERANCE)?;
    let absolute = tolerance("absoluteTolerance", 1.0)?.or(both);
    let relative = tolerance("relativeTolerance", MOST_TOLERANCE)?.or(both);
    let mut comparison = Comparison {
        tolerance: absolute
            .or(relative)
            .map(|_| Tolerance { absolute: absolute.unwrap_or(0.0), relative: relative.unwrap_or(0.0) }),
        ignore_case: flag(fields, "caseSensitive")? == Some(false),
        ..Comparison::default()
    };
    if is_stdio {
        comparison.spacing =
            choice(fields, "compare", &[("tokens", Spacing::Any), ("exact", Spacing::Exact)])?
                .unwrap_or_default();
    } else {
        let orders = [
            ("exact", Order::Exact),
            ("unordered", Order::Unordered),
            ("unordered-deep", Order::UnorderedDeep),
        ];
        comparison.order = choice(fields, "compare", &orders)?.unwrap_or_default();
    }
    Ok(comparison)
}

/// Names end up in generated code, so they must be names in every language.
fn identifier<'a>(node: Node<'a>, what: &str) -> Read<'a, String> {
    let name = node.string(what)?;
    let name = name.trim();
    if name.starts_with(|c: char| c.is_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_alphanumeric() || c == '_')
    {
        return Ok(name.to_owned());
    }
    Err(node.unwanted(what, "a name of letters, digits and underscores"))
}

fn read_type<'a>(fields: &Fields<'a>, what: &str) -> Read<'a, Type> {
    let node = fields.require("type", what)?;
    Type::parse(&node.string("`type`")?).map_err(|message| node.misread(format!("in {what}, {message}")))
}

fn read_params<'a>(owner: &Fields<'a>, what: &str) -> Read<'a, Vec<Param>> {
    let mut params: Vec<Param> = Vec::new();
    for node in owner.require("params", what)?.items("`params`")? {
        let fields = node.fields("a parameter")?;
        fields.allow(&[&["name", "type"], &CONSTRAINT_KEYS[..]].concat(), &IGNORED_KEYS)?;
        let name = identifier(fields.require("name", "a parameter")?, "a parameter's `name`")?;
        let ty = read_type(&fields, &format!("the parameter `{name}`"))?;
        if ty == Type::Void {
            return Err(node.misread(format!("the parameter `{name}` is `void`; give it a real type")));
        }
        if params.iter().any(|param| param.name == name) {
            return Err(node.misread(format!("two parameters are called `{name}`; rename one")));
        }
        params.push(Param { constraints: read_constraints(&fields, &ty, &name)?, name, ty });
    }
    Ok(params)
}

fn read_callable<'a>(fields: &Fields<'a>, what: &str) -> Read<'a, Function> {
    let name = identifier(fields.require("name", what)?, "`name`")?;
    let params = read_params(fields, what)?;
    let returns = fields.require("return", what)?.fields("`return`")?;
    returns.allow(&["type"], &IGNORED_KEYS)?;
    Ok(Function::new(name, params, read_type(&returns, "`return`")?))
}

fn read_function<'a>(fields: &Fields<'a>) -> Read<'a, Function> {
    let mut function = read_callable(fields, "the problem")?;
    let is_changeable =
        |param: &Param| matches!(param.ty, Type::List(_) | Type::Tree | Type::LinkedList | Type::String);
    if let Some(node) = fields.get("output") {
        let output = node.fields("`output`")?;
        output.allow(&["paramindex", "size"], &IGNORED_KEYS)?;
        let index_node = output.require("paramindex", "`output`")?;
        let param = size(index_node, "paramindex")?;
        if !function.params.get(param).is_some_and(is_changeable) {
            return Err(
                index_node.unwanted("`paramindex`", "the position, from 0, of a list or tree parameter")
            );
        }
        let cut_to_returned_length = output.get("size").is_some_and(|size| size.text() == "\"ret\"");
        if cut_to_returned_length
            && !(function.returns == Type::Integer && matches!(function.params[param].ty, Type::List(_)))
        {
            return Err(node.misread(
                "\"size\": \"ret\" needs a list parameter and an `integer` return; correct the types",
            ));
        }
        function.in_place = Some(InPlace { param, cut_to_returned_length });
    } else if function.returns == Type::Void {
        let message = "the function returns nothing and has no list or tree to change, so there is nothing to judge; give it a `return` type";
        let param =
            function.params.iter().position(is_changeable).ok_or_else(|| fields.object.misread(message))?;
        function.in_place = Some(InPlace { param, cut_to_returned_length: false });
    }
    Ok(function)
}

fn read_class<'a>(fields: &Fields<'a>) -> Read<'a, Class> {
    let name = identifier(fields.require("classname", "a class problem")?, "`classname`")?;
    let constructor = fields.require("constructor", "a class problem")?.fields("`constructor`")?;
    constructor.allow(&["params"], &IGNORED_KEYS)?;
    let list = fields.require("methods", "a class problem")?;
    let mut methods: Vec<Function> = Vec::new();
    for node in list.items("`methods`")? {
        let fields = node.fields("a method")?;
        fields.allow(&["name", "params", "return"], &IGNORED_KEYS)?;
        let method = read_callable(&fields, "a method")?;
        if methods.iter().any(|earlier| same_identifier(&earlier.name, &method.name)) {
            return Err(node.misread(format!("two methods are called `{}`; keep one", method.name)));
        }
        methods.push(method);
    }
    if methods.is_empty() {
        return Err(
            list.misread("`methods` is empty, so there is nothing to judge; list the class's methods")
        );
    }
    Ok(Class {
        constructor: Function::new(name, read_params(&constructor, "`constructor`")?, Type::Void),
        methods,
    })
}
