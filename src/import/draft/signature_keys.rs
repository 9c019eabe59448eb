//! Turns the declaration of a function or a class into the keys of `problem.json`.
//!
//! For example, `def two_sum(nums: list[int], target: int) -> list[int]` becomes:
//!
//! ```json
//! {
//!   "name": "twoSum",
//!   "params": [{"name": "nums", "type": "integer[]"}, {"name": "target", "type": "integer"}],
//!   "return": {"type": "integer[]"}
//! }
//! ```
//!
//! A class gets its constructor and methods instead. A function that leaves its answer in an
//! argument also gets `output`, which says which argument that is.
//!
//! Errors in this file are plain messages. The caller adds the file and the line.
//!
//! A draft is a problem that is built in memory and not written yet.

use std::path::Path;

use heck::{ToLowerCamelCase, ToSnakeCase};
use serde_json::{Value as Json, json};

use super::{Draft, entry_point};
use crate::json::PrettyJson;
use crate::language::{Declaration, DeclaredParam, NO_TYPE_HINT, PassedBy, Source};
use crate::model::Type;
use crate::words::{has_word, same_identifier, suggest};

/// The words that appear in the types of LeetCode's callbacks, in Java, Python, C++ and Rust.
const CALLBACK_TYPE_WORDS: [&str; 6] = [
    "Runnable",
    "IntConsumer",
    "Callable",
    "function",
    "Fn",
    "FnOnce",
];

/// Sets the keys for a function. `in_place_name` is the value of `--in-place`.
pub fn describe_function(
    draft: &mut Draft,
    path: &Path,
    function: &Declaration,
    in_place_name: Option<&str>,
) -> Result<(), String> {
    for (key, value) in function_keys(function)? {
        draft.set(key, value);
    }
    let output_index = match in_place_name {
        Some(name) => Some(find_param(function, name)?),
        None => guess_output_param(function),
    };
    let Some(output_index) = output_index else {
        if function.returns == Ok(Type::Void) {
            return Err(format!(
                "`{}` returns nothing and changes no argument, so there is nothing to judge; \
                 make it return the answer",
                function.name
            ));
        }
        if is_deep_copy(function) {
            draft.set("copy", json!(true));
        }
        return Ok(());
    };

    let mut output = json!({"paramindex": output_index});
    let param = &function.params[output_index];
    if returns_integer(function) && is_list(param) {
        // As in LeetCode's `removeDuplicates`, the returned number is the new length of the list.
        output["size"] = json!("ret");
        draft.set("return", json!({"type": "integer"}));
        if in_place_name.is_none() {
            let message = format!(
                "assumed that the answer is `{}` after the call, cut to the returned length; \
                 if the answer is the returned number, remove `output` from problem.json",
                param.name
            );
            draft.warn(path, message);
        }
    }
    draft.set("output", output);
    Ok(())
}

/// Returns the index of the parameter called `name`.
fn find_param(function: &Declaration, name: &str) -> Result<usize, String> {
    for (index, param) in function.params.iter().enumerate() {
        if same_identifier(&param.name, name) {
            return Ok(index);
        }
    }
    let suggestion = suggest(name, function.params.iter().map(|param| &*param.name));
    Err(format!(
        "`{}` has no parameter `{name}`; {suggestion}",
        function.name
    ))
}

/// Returns the index of the parameter in which the function seems to leave its answer.
/// Returns `None` if no parameter looks like that.
fn guess_output_param(function: &Declaration) -> Option<usize> {
    let params = &function.params;
    // A function that changes a list and returns an integer probably returns the new length.
    if returns_integer(function) {
        return params
            .iter()
            .position(|param| is_mutable(param) && is_list(param));
    }
    if function.returns != Ok(Type::Void) {
        return None;
    }
    // The function returns nothing, so its answer must be in an argument. If none is declared as
    // mutable, as in Python or Java, the first one that has elements is taken.
    if let Some(index) = params.iter().position(is_mutable) {
        return Some(index);
    }
    params
        .iter()
        .position(|param| param.ty.as_ref().is_ok_and(|ty| ty.element().is_some()))
}

fn returns_integer(function: &Declaration) -> bool {
    matches!(function.returns, Ok(Type::Integer | Type::Long))
}

fn is_list(param: &DeclaredParam) -> bool {
    matches!(param.ty, Ok(Type::List(_)))
}

fn is_mutable(param: &DeclaredParam) -> bool {
    param.passing == PassedBy::MutableReference
}

/// Returns whether the function seems to copy a linked structure. A copy looks just like the input
/// in every example, so `return node` would pass unless the problem sets `copy`.
fn is_deep_copy(function: &Declaration) -> bool {
    let ([param], Ok(return_type)) = (&function.params[..], &function.returns) else {
        return false;
    };
    let name = function.name.to_snake_case();
    let name_says_copy = name
        .split('_')
        .any(|word| matches!(word, "clone" | "copy" | "deepcopy"));
    name_says_copy && return_type.node().is_some() && param.ty.as_ref() == Ok(return_type)
}

/// Sets the keys for a class whose methods are called one after another.
pub fn describe_class(
    draft: &mut Draft,
    source: &Source,
    name: &str,
    members: &[&Declaration],
) -> Result<(), String> {
    let methods = describe_methods(source, members)?;
    let constructor = members
        .iter()
        .filter(|member| member.is_constructor)
        .max_by_key(|constructor| constructor.is_public);
    let constructor_params = match constructor {
        Some(constructor) => describe_params(constructor)?,
        None => json!([]),
    };
    draft.set("systemdesign", json!(true));
    draft.set("classname", PrettyJson::string(name));
    draft.set("constructor", json!({"params": constructor_params}));
    draft.set("methods", PrettyJson::List(methods));
    if name == "Codec" {
        let message = "LeetCode judges a `Codec` by a round trip (encode, then decode), but \
                       verdikt does not recognise this `Codec`, so it calls each method \
                       separately; for a round trip, write problem.json and an adapter by hand";
        draft.warn(&source.path, message);
    }
    Ok(())
}

/// Describes the methods that a test case may call, and leaves out the class's helper methods.
fn describe_methods(source: &Source, members: &[&Declaration]) -> Result<Vec<PrettyJson>, String> {
    let mut methods = members.to_vec();
    methods.retain(|member| !member.is_constructor);
    // LeetCode's stubs end with a comment that calls each method, like `obj.push(x);`.
    let is_in_usage_comment =
        |method: &Declaration| source.text.contains(&format!("obj.{}(", method.name));
    let has_usage_comment = methods.iter().any(|method| is_in_usage_comment(method));
    let has_public_method = methods.iter().any(|method| method.is_public);

    let mut descriptions = Vec::new();
    for method in &methods {
        if has_better_overload(method, &methods) {
            continue;
        }
        let looks_private = if has_usage_comment {
            !is_in_usage_comment(method)
        } else {
            has_public_method && !method.is_public
        };
        let is_called = entry_point::is_called_by_another(method, members);
        // A method is a helper if it looks private. In Rust, where `pub` is often left out, another
        // method must also call it. A call alone proves nothing, because the methods under test
        // call each other too.
        let is_helper = if source.language.info().is_rust {
            looks_private && is_called
        } else {
            looks_private
        };
        if is_helper {
            continue;
        }
        match function_keys(method) {
            Ok(keys) => descriptions.push(PrettyJson::object(keys)),
            // A method with an unsupported type is skipped as a helper if it is called by another
            // method or looks private.
            Err(_) if is_called || looks_private => {}
            Err(message) => return Err(message),
        }
    }
    Ok(descriptions)
}

/// Returns whether another method of the same name is more likely to be the one under test. Public
/// methods are preferred, and then those with fewer parameters.
fn has_better_overload(method: &Declaration, methods: &[&Declaration]) -> bool {
    let rank = |method: &Declaration| (!method.is_public, method.params.len());
    methods
        .iter()
        .any(|other| other.name == method.name && rank(other) < rank(method))
}

/// Returns the keys `name`, `params` and `return` for a function or a method.
fn function_keys(function: &Declaration) -> Result<[(&'static str, PrettyJson); 3], String> {
    let params = describe_params(function)?;
    let return_type = match &function.returns {
        Ok(ty) => ty.to_string(),
        Err(spelling) => return Err(unsupported_type(function, "the result", spelling)),
    };
    Ok([
        ("name", PrettyJson::string(&camel_case(&function.name))),
        ("params", params.into()),
        ("return", json!({"type": return_type}).into()),
    ])
}

fn describe_params(function: &Declaration) -> Result<Json, String> {
    let mut descriptions = Vec::new();
    for (index, param) in function.params.iter().enumerate() {
        let ty = match &param.ty {
            Ok(ty) => ty.to_string(),
            Err(spelling) => {
                let subject = format!("`{}`", param.name);
                return Err(unsupported_type(function, &subject, spelling));
            }
        };
        let mut name = camel_case(&param.name);
        if !name.starts_with(char::is_alphabetic) {
            name = format!("arg{index}");
        }
        descriptions.push(json!({"name": name, "type": ty}));
    }
    Ok(Json::Array(descriptions))
}

/// Returns the message for a type that verdikt does not know. `subject` is the parameter or the
/// result that has the type, and `spelling` is the type as the code writes it.
fn unsupported_type(function: &Declaration, subject: &str, spelling: &str) -> String {
    let is_callback = CALLBACK_TYPE_WORDS
        .iter()
        .any(|word| has_word(spelling, word));
    let explanation = if spelling == NO_TYPE_HINT {
        format!(
            "{subject} has {NO_TYPE_HINT}; add a type hint, or make the problem from its stub or \
             metaData and then copy this file into its folder under solutions/"
        )
    } else if is_callback {
        format!(
            "{subject} is a callback; concurrency problems are not supported, because their \
             answers depend on how threads are scheduled"
        )
    } else if has_word(spelling, "DataFrame") {
        format!(
            "{subject} is a table; pandas and SQL problems are not supported, because a case \
             cannot hold tables"
        )
    } else {
        let classes: Vec<_> = Type::classes().map(|(name, _)| name).collect();
        format!(
            "the type of {subject} ({spelling}) is not supported; use numbers, booleans, strings, \
             characters, {}, or lists of them, or write problem.json and an adapter by hand",
            classes.join(", ")
        )
    };
    format!("in `{}`, {explanation}", function.name)
}

/// Converts `two_sum` to `twoSum`. A name without an underscore keeps its capitals as they are.
fn camel_case(name: &str) -> String {
    if name.contains('_') {
        name.to_lower_camel_case()
    } else {
        name.to_owned()
    }
}
