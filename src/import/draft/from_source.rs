//! A problem from the signature in a solution or a stub.

use std::path::Path;

use heck::{ToLowerCamelCase, ToSnakeCase};
use serde_json::{Value as Json, json};

use super::entry::{self, Entry};
use super::shapes::{Evidence, SHAPES, Shape};
use super::{Draft, any_node, whole_program};
use crate::json::Layout;
use crate::language::{Declaration, DeclaredParam, Passing, Source, UNHINTED};
use crate::model::{ANY_NODE, NodeType, Type};
use crate::words::{has_word, same_identifier, suggest};

/// Words in the types of LeetCode's callbacks, in all four languages.
const CALLBACKS: [&str; 6] = [
    "Runnable",
    "IntConsumer",
    "Callable",
    "function",
    "Fn",
    "FnOnce",
];

/// What the user says where a source file cannot.
#[derive(Default)]
pub struct Choices {
    pub entry: Option<String>,
    /// The parameter that holds the answer after the call.
    pub in_place: Option<String>,
    /// What the code means by `Node`.
    pub node: Option<&'static NodeType>,
    /// A shape's name. Any other word says that it has none.
    pub shape: Option<String>,
}

impl Choices {
    pub fn are_made(&self) -> bool {
        self.entry.is_some()
            || self.in_place.is_some()
            || self.node.is_some()
            || self.shape.is_some()
    }
}

/// Fails with what the user can do about it.
pub fn fill(draft: &mut Draft, source: &Source, choices: &Choices) -> Result<(), String> {
    let Source { path, language, .. } = source;
    if !language.has_driver() && choices.entry.as_deref() != Some("main") {
        whole_program::require(source)?;
    }
    let wanted = if language.has_driver() {
        choices.entry.as_deref()
    } else {
        Some("main")
    };
    let declarations = if wanted == Some("main") {
        Ok(Vec::new())
    } else {
        language.declarations(&source.text)
    };
    let declarations = declarations.map_err(|reason| format!("cannot read this: {reason}"))?;
    let entry = entry::choose(source, &declarations, wanted);
    let offered = entry
        .as_ref()
        .map_or(declarations.iter().collect(), |entry| {
            entry.declarations().to_vec()
        });
    if let Some(shape) = choose_shape(draft, source, &declarations, &offered, choices) {
        return shape.fill(draft).map_err(|error| error.message);
    }
    let entry = entry?;
    let is_any_node =
        |ty: &Result<Type, String>| ty.as_ref().is_err_and(|ty| has_word(ty, ANY_NODE));
    if entry
        .declarations()
        .iter()
        .flat_map(|found| found.types())
        .any(is_any_node)
    {
        let node = choices
            .node
            .map_or_else(|| any_node::meant_in(&source.text), Ok);
        let named = node.map(|node| Source {
            text: any_node::named(&source.text, node).into(),
            ..source.clone()
        });
        // A class may have a `Node` of its own, in its helpers alone.
        return match (named, &entry) {
            (Ok(named), _) => fill(draft, &named, choices),
            (Err(reason), Entry::Class { name, members }) => {
                describe_class(draft, source, name, members).or(Err(reason))
            }
            (Err(reason), _) => Err(reason),
        };
    }
    match &entry {
        Entry::Function(function) => {
            refuse_random(function, &declarations)?;
            describe_function(draft, path, function, choices.in_place.as_deref())?;
        }
        _ if choices.in_place.is_some() => {
            return Err("--in-place is for a function, and the entry is none; leave it out".into());
        }
        Entry::Class { name, members } => describe_class(draft, source, name, members)?,
        Entry::Program => draft.set("io", Layout::string("stdio")),
    }
    Ok(())
}

fn choose_shape(
    draft: &mut Draft,
    source: &Source,
    all: &[Declaration],
    offered: &[&Declaration],
    choices: &Choices,
) -> Option<&'static Shape> {
    if let Some(name) = &choices.shape {
        return SHAPES
            .iter()
            .find(|shape| shape.name.eq_ignore_ascii_case(name));
    }
    let node = choices
        .node
        .or_else(|| any_node::meant_in(&source.text).ok());
    let evidence = Evidence {
        source,
        all,
        offered,
        node,
    };
    let mut fitting = SHAPES
        .iter()
        .filter(|shape| choices.in_place.is_none() && shape.fits(&evidence));
    let first = fitting.next()?;
    for other in fitting {
        let remedy = format!(
            "if it is the other, delete the problem and make it with `--shape {}`",
            other.name
        );
        draft.warn(
            &source.path,
            format!(
                "this is taken to be `{}`, and not `{}`; {remedy}",
                first.name, other.name
            ),
        );
    }
    Some(first)
}

fn refuse_random(function: &Declaration, all: &[Declaration]) -> Result<(), String> {
    const API: &str = "rand7";
    if !function.uses.contains(API)
        || all
            .iter()
            .any(|found| found.name == API && !found.uses.is_empty())
    {
        return Ok(());
    }
    Err(format!(
        "`{}` needs `{API}`, a hidden API, and its answer is random, so it cannot be judged here; \
         define `{API}` in the file, and judge a function that tests many answers",
        function.name
    ))
}

fn describe_function(
    draft: &mut Draft,
    path: &Path,
    function: &Declaration,
    in_place: Option<&str>,
) -> Result<(), String> {
    draft
        .keys
        .extend(callable(function)?.map(|(key, value)| (key.to_owned(), value)));
    let position =
        |is_wanted: &dyn Fn(&DeclaredParam) -> bool| function.params.iter().position(is_wanted);
    let is_list = |param: &DeclaredParam| matches!(param.ty, Ok(Type::List(_)));
    let is_changed = |param: &DeclaredParam| param.passing == Passing::Mutable;
    let index = match (in_place, &function.returns) {
        (Some(name), _) => Some(
            position(&|param| same_identifier(&param.name, name)).ok_or_else(|| {
                let remedy = suggest(name, function.params.iter().map(|param| &*param.name));
                format!("`{}` has no parameter `{name}`; {remedy}", function.name)
            })?,
        ),
        (None, Ok(Type::Void)) => position(&is_changed).or_else(|| {
            position(&|param| param.ty.as_ref().is_ok_and(|ty| ty.element().is_some()))
        }),
        (None, Ok(Type::Integer | Type::Long)) => {
            position(&|param| is_changed(param) && is_list(param))
        }
        _ => None,
    };
    let Some(index) = index else {
        if is_deep_copy(function) {
            draft.set("copy", json!(true));
        }
        if function.returns != Ok(Type::Void) {
            return Ok(());
        }
        let fault = "returns nothing and changes no argument, so there is nothing to judge";
        return Err(format!("`{}` {fault}; return the answer", function.name));
    };
    let mut output = json!({"paramindex": index});
    let param = &function.params[index];
    if matches!(function.returns, Ok(Type::Integer | Type::Long)) && is_list(param) {
        output["size"] = json!("ret");
        draft.set("return", json!({"type": "integer"}));
        if in_place.is_none() {
            let message = format!(
                "the answer is taken to be `{}`, cut to the returned length; \
                 if it is the returned number itself, remove `output` from problem.json",
                param.name
            );
            draft.warn(path, message);
        }
    }
    draft.set("output", output);
    Ok(())
}

/// A copy looks just like its input in every example, so `return node` would pass unless `copy` is set.
fn is_deep_copy(function: &Declaration) -> bool {
    let name = function.name.to_snake_case();
    let says_copy = name
        .split('_')
        .any(|word| matches!(word, "clone" | "copy" | "deepcopy"));
    let ([param], Ok(returned)) = (&function.params[..], &function.returns) else {
        return false;
    };
    says_copy && returned.node().is_some() && param.ty.as_ref() == Ok(returned)
}

fn describe_class(
    draft: &mut Draft,
    source: &Source,
    name: &str,
    members: &[&Declaration],
) -> Result<(), String> {
    let (constructors, methods): (Vec<&Declaration>, Vec<_>) =
        members.iter().partition(|found| found.is_constructor);
    // LeetCode's stubs end with a comment that calls each operation.
    let is_listed = |method: &Declaration| source.text.contains(&format!("obj.{}(", method.name));
    let has_list = methods.iter().any(|method| is_listed(method));
    let has_public = methods.iter().any(|method| method.is_public);
    let mut described = Vec::new();
    // Of overloads, the operation is the public one with the fewest parameters.
    let rank = |method: &Declaration| (!method.is_public, method.params.len());
    let is_overload = |method: &Declaration| {
        methods
            .iter()
            .any(|other| other.name == method.name && rank(other) < rank(method))
    };
    for method in methods.iter().filter(|method| !is_overload(method)) {
        // Operations call each other too, so being called is not enough to make a helper.
        let is_called = members
            .iter()
            .any(|other| other.name != method.name && other.uses.contains(&method.name));
        let is_inner = if has_list {
            !is_listed(method)
        } else {
            has_public && !method.is_public
        };
        match callable(method) {
            Err(_) if is_called || is_inner => {}
            _ if is_inner && (is_called || !source.language.facts().is_rust) => {}
            entries => described.push(Layout::object(entries?)),
        }
    }
    let constructor = constructors
        .iter()
        .max_by_key(|constructor| constructor.is_public);
    let params = constructor.map_or(Ok(json!([])), |constructor| params(constructor))?;
    draft.set("systemdesign", json!(true));
    draft.set("classname", Layout::string(name));
    draft.set("constructor", json!({"params": params}));
    draft.set("methods", Layout::List(described));
    if name == "Codec" {
        let message = "LeetCode judges a `Codec` by a round trip, and no shape fits this one; \
                       to do the same, write problem.json and an adapter by hand";
        draft.warn(&source.path, message);
    }
    Ok(())
}

fn callable(function: &Declaration) -> Result<[(&'static str, Layout); 3], String> {
    let params = params(function)?;
    let returns = function
        .returns
        .as_ref()
        .map_err(|ty| unsupported(function, "its result", ty))?;
    let name = Layout::string(&camel_case(&function.name));
    let returns = json!({"type": returns.to_string()});
    Ok([
        ("name", name),
        ("params", params.into()),
        ("return", returns.into()),
    ])
}

fn params(function: &Declaration) -> Result<Json, String> {
    let describe = |(index, param): (usize, &DeclaredParam)| {
        let ty = param
            .ty
            .as_ref()
            .map_err(|ty| unsupported(function, &format!("`{}`", param.name), ty))?;
        let name =
            Some(camel_case(&param.name)).filter(|name| name.starts_with(char::is_alphabetic));
        Ok(json!({"name": name.unwrap_or_else(|| format!("arg{index}")), "type": ty.to_string()}))
    };
    function.params.iter().enumerate().map(describe).collect()
}

fn unsupported(function: &Declaration, what: &str, ty: &str) -> String {
    if ty == UNHINTED {
        let remedy = "add one, or start from the problem's stub or metaData and copy this file to its solutions";
        return format!("in `{}`, {what} has {UNHINTED}; {remedy}", function.name);
    }
    let refusal = match ty {
        _ if CALLBACKS.iter().any(|word| has_word(ty, word)) => {
            "is a callback, as in a concurrency problem, whose answer depends on how threads are scheduled"
        }
        _ if has_word(ty, "DataFrame") => {
            "is a table, as in a pandas or SQL problem, and a case holds no tables"
        }
        _ => "",
    };
    if !refusal.is_empty() {
        return format!(
            "in `{}`, {what} {refusal}; such problems are not judged",
            function.name
        );
    }
    format!(
        "in `{}`, the type of {what} ({ty}) is not supported, so this cannot be judged; declare numbers, booleans, \
         strings, characters, {}, or lists of them, or write problem.json and an adapter by hand",
        function.name,
        Vec::from_iter(Type::classes().map(|(name, _)| name)).join(", "),
    )
}

/// A name with no underscore is kept as it is, capitals and all.
fn camel_case(name: &str) -> String {
    if name.contains('_') {
        name.to_lower_camel_case()
    } else {
        name.to_owned()
    }
}
