//! Reads the function or the class that `problem.json` declares. The keys are those of LeetCode's `metaData`:
//!
//! ```json
//! { "name": "twoSum", "params": [{ "name": "nums", "type": "integer[]" }], "return": { "type": "integer" } }
//! ```
//!
//! A class has `classname`, `constructor` and `methods` instead, and each method is written like a function.
//!
//! A parameter's object can also hold constraints, such as `"minimum": 0`. They can be read only when the whole
//! signature is known. So the functions here collect the parameters' objects in `declared_params` as they go.

use crate::constraints::KeywordTarget;
use crate::json::{Fields, JsonNode, JsonResult};
use crate::model::{AnswerPhrase, Class, Function, InPlace, NodeOrigin, Param, Signature, Type};
use crate::problem::Interface;
use crate::words::{is_identifier, same_identifier};
use crate::workspace::constraints_file::{
    DeclaredParam, SCHEMA_KEYWORDS, read_constraints, read_size,
};

/// Only function and class problems may have these keys.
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
/// These keys matter only to LeetCode's own code generators. They are allowed, so that its metadata can be pasted.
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

/// Reads the signature of a function or class problem, with its constraints.
pub fn read_interface(fields: &Fields) -> JsonResult<Interface> {
    // `systemdesign` is LeetCode's key for a problem in which the solution is a class.
    let is_class = match fields.flag("systemdesign")? {
        Some(is_class) => is_class,
        None => fields.get("classname").is_some(),
    };
    let mut declared_params = Vec::new();
    let signature = if is_class {
        Signature::Class(read_class(fields, &mut declared_params)?)
    } else {
        Signature::Function(read_function(fields, &mut declared_params)?)
    };
    Ok(Interface {
        constraints: read_constraints(fields, &signature, &declared_params)?.into(),
        phrases: read_phrases(fields)?.into(),
        ..Interface::new(signature)
    })
}

/// Reads `phrases`. Some statements give an answer in words, and each phrase maps such words to the real answer.
/// In the words, `#` stands for a number. An answer of `"#"` is that number, so with `{"Intersected at #": "#"}`
/// the words "Intersected at 8" mean 8.
fn read_phrases(fields: &Fields) -> JsonResult<Vec<AnswerPhrase>> {
    let Some(node) = fields.get("phrases") else {
        return Ok(Vec::new());
    };
    let mut phrases = Vec::new();
    for entry in node.fields("`phrases`")?.entries {
        // `None` means that the answer is the number in the words.
        let answer = match entry.value.text() {
            "\"#\"" => None,
            fixed_answer => Some(fixed_answer.to_owned()),
        };
        let placeholders = entry.name.matches('#').count();
        if placeholders > 1 {
            return Err(entry.key.error(
                "a phrase can have only one `#`, which stands for a number; remove the others",
            ));
        }
        let answer_is_the_number = answer.is_none();
        if placeholders == 0 && answer_is_the_number {
            let message = "the answer of this phrase is \"#\", but its words have no `#`; \
                write one `#` where the number is";
            return Err(entry.key.error(message));
        }
        phrases.push(AnswerPhrase {
            words: entry.name.into_owned(),
            answer,
        });
    }
    Ok(phrases)
}

fn read_function<'a>(
    fields: &Fields<'a>,
    declared_params: &mut Vec<DeclaredParam<'a>>,
) -> JsonResult<Function> {
    let mut function = read_function_or_method(fields, None, declared_params)?;
    if let Some(output) = fields.get("output") {
        function.in_place = Some(read_output(output, &function)?);
    } else if function.returns == Type::Void {
        // A function that returns nothing gives its answer by changing an argument.
        let Some(param_index) = function.params.iter().position(can_change_in_place) else {
            return Err(fields.object.error(
                "the function returns nothing and has no list or tree to change, so there is nothing to judge; \
                 give the function a `return` type",
            ));
        };
        function.in_place = Some(InPlace {
            param: param_index,
            cut_to_returned_length: false,
        });
    }
    function.node_origin = read_node_origin(fields, &function)?;
    Ok(function)
}

fn can_change_in_place(param: &Param) -> bool {
    matches!(param.ty, Type::List(_) | Type::Node(_) | Type::String)
}

/// Reads `output`, which says that the answer is an argument that the function has changed.
/// With `"size": "ret"`, the function returns a length `k`, and only the first `k` items of that
/// argument count.
fn read_output(node: JsonNode, function: &Function) -> JsonResult<InPlace> {
    let fields = node.fields("`output`")?;
    fields.check_keys(&["paramindex", "size"], &IGNORED_KEYS)?;
    let index_node = fields.require("paramindex", "`output`")?;
    let param_index = read_size(index_node, "paramindex")?;
    if !function
        .params
        .get(param_index)
        .is_some_and(can_change_in_place)
    {
        return Err(index_node.invalid_value(
            "`paramindex`",
            "the position, from 0, of a list or tree parameter",
        ));
    }
    let cut_to_returned_length = fields
        .get("size")
        .is_some_and(|node| node.text() == "\"ret\"");
    let returns_integer = matches!(function.returns, Type::Integer | Type::Long);
    let changes_list = matches!(function.params[param_index].ty, Type::List(_));
    if cut_to_returned_length && !(returns_integer && changes_list) {
        return Err(node.error(
            "\"size\": \"ret\" needs a list parameter and an `integer` or `long` return; correct the types",
        ));
    }
    Ok(InPlace {
        param: param_index,
        cut_to_returned_length,
    })
}

/// Reads `copy` and `original`, which say whether the tree, list or graph that the function returns
/// must consist of new nodes or of the nodes of the input.
fn read_node_origin(fields: &Fields, function: &Function) -> JsonResult<NodeOrigin> {
    let mut origin = NodeOrigin::Anywhere;
    for (key, origin_if_set) in [
        ("copy", NodeOrigin::Copy),
        ("original", NodeOrigin::Original),
    ] {
        if fields.flag(key)? != Some(true) {
            continue;
        }
        let node = fields.require(key, "the problem")?;
        if !function.takes_and_returns_nodes() || function.in_place.is_some() {
            let message =
                format!("`{key}` is for a function that takes and returns nodes; remove the key");
            return Err(node.error(message));
        }
        if origin != NodeOrigin::Anywhere {
            let message = "an answer cannot be both a `copy`, which has new nodes, and `original`, \
                           which has the input's nodes; remove one of the two keys";
            return Err(node.error(message));
        }
        origin = origin_if_set;
    }
    Ok(origin)
}

fn read_class<'a>(
    fields: &Fields<'a>,
    declared_params: &mut Vec<DeclaredParam<'a>>,
) -> JsonResult<Class> {
    let name = read_identifier(
        fields.require("classname", "a class problem")?,
        "`classname`",
    )?;
    let constructor_fields = fields
        .require("constructor", "a class problem")?
        .fields("`constructor`")?;
    constructor_fields.check_keys(&["params"], &IGNORED_KEYS)?;
    let methods = read_methods(
        fields.require("methods", "a class problem")?,
        declared_params,
    )?;
    let constructor_params =
        read_params(&constructor_fields, "`constructor`", None, declared_params)?;
    Ok(Class {
        constructor: Function::new(name, constructor_params, Type::Void),
        methods,
    })
}

fn read_methods<'a>(
    list: JsonNode<'a>,
    declared_params: &mut Vec<DeclaredParam<'a>>,
) -> JsonResult<Vec<Function>> {
    let mut methods: Vec<Function> = Vec::new();
    for (index, node) in list.items("`methods`")?.into_iter().enumerate() {
        let fields = node.fields("a method")?;
        fields.check_keys(&["name", "params", "return"], &IGNORED_KEYS)?;
        let method = read_function_or_method(&fields, Some(index), declared_params)?;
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
    Ok(methods)
}

/// Reads `name`, `params` and `return`. `method_index` is the position in `methods`, or `None` for a function.
fn read_function_or_method<'a>(
    fields: &Fields<'a>,
    method_index: Option<usize>,
    declared_params: &mut Vec<DeclaredParam<'a>>,
) -> JsonResult<Function> {
    let subject = if method_index.is_some() {
        "a method"
    } else {
        "the problem"
    };
    let name = read_identifier(fields.require("name", subject)?, "`name`")?;
    let params = read_params(fields, subject, method_index, declared_params)?;
    let return_fields = fields.require("return", subject)?.fields("`return`")?;
    return_fields.check_keys(&["type"], &IGNORED_KEYS)?;
    let return_type = read_type(&return_fields, "`return`")?;
    Ok(Function::new(name, params, return_type))
}

/// Reads the `params` of a function, a method or a constructor. `subject` is what an error calls that owner.
fn read_params<'a>(
    owner: &Fields<'a>,
    subject: &str,
    method_index: Option<usize>,
    declared_params: &mut Vec<DeclaredParam<'a>>,
) -> JsonResult<Vec<Param>> {
    let mut params: Vec<Param> = Vec::new();
    for node in owner.require("params", subject)?.items("`params`")? {
        let fields = node.fields("a parameter")?;
        // LeetCode adds some parameters only for the language C, such as the length of an array.
        let is_only_for_c = fields
            .get("lang")
            .is_some_and(|language| language.text() == "\"c\"");
        if is_only_for_c {
            continue;
        }
        let param = read_param(&fields)?;
        if params.iter().any(|earlier| earlier.name == param.name) {
            return Err(node.error(format!(
                "two parameters are called `{}`; rename one",
                param.name
            )));
        }
        declared_params.push(DeclaredParam {
            fields,
            target: KeywordTarget {
                method: method_index,
                param: params.len(),
                depth: 0,
            },
            param: param.clone(),
        });
        params.push(param);
    }
    Ok(params)
}

fn read_param(fields: &Fields) -> JsonResult<Param> {
    let known_keys = [&["name", "type"], &SCHEMA_KEYWORDS[..]].concat();
    fields.check_keys(&known_keys, &IGNORED_KEYS)?;
    let name = read_identifier(
        fields.require("name", "a parameter")?,
        "a parameter's `name`",
    )?;
    let ty = read_type(fields, &format!("the parameter `{name}`"))?;
    if ty == Type::Void {
        return Err(fields.object.error(format!(
            "the parameter `{name}` is `void`; give it a real type"
        )));
    }
    Ok(Param { name, ty })
}

/// Reads the key `type`. `subject` is what an error calls the object that has the key.
fn read_type(fields: &Fields, subject: &str) -> JsonResult<Type> {
    let node = fields.require("type", subject)?;
    let type_name = node.string("`type`")?;
    Type::parse(&type_name).map_err(|message| node.error(format!("in {subject}, {message}")))
}

/// Reads a name. Names are put into generated code, so they must be valid in every language.
fn read_identifier(node: JsonNode, subject: &str) -> JsonResult<String> {
    let text = node.string(subject)?;
    let name = text.trim();
    if !is_identifier(name) {
        return Err(node.invalid_value(subject, "a name of letters, digits and underscores"));
    }
    Ok(name.to_owned())
}
