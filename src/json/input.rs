//! Reads a case's input and its answer, as a problem's interface lays them out.

use super::{Misread, Node, decode};
use crate::model::{Class, Interface, Param, Type, Value};
use crate::words::{count, same_identifier, shorten, suggest};

pub fn decode_input<'a>(node: Node<'a>, interface: &Interface) -> Result<Vec<Value>, Misread<'a>> {
    match interface {
        Interface::Stdio => Ok(vec![decode(node, &Type::String, "input")?]),
        Interface::Function(function) => {
            arguments(&function.params, &by_position(node, &interface.input_names(), "`input`")?)
        }
        Interface::Class(class) => {
            let parts = by_position(node, &interface.input_names(), "`input`")?;
            operations(class, parts[0], parts[1])
        }
    }
}

pub fn decode_answer<'a>(
    node: Node<'a>,
    interface: &Interface,
    input: &[Value],
) -> Result<Value, Misread<'a>> {
    match &*interface.answer_type(input) {
        Type::Tree if node.is_number() && input.iter().any(|part| matches!(part, Value::Int(_))) => {
            decode(node, &Type::Integer, "expected")
        }
        ty => decode(node, ty, "expected"),
    }
}

/// The values for `names`, out of an object or a list.
fn by_position<'a>(node: Node<'a>, names: &[&str], what: &str) -> Result<Vec<Node<'a>>, Misread<'a>> {
    let by_name = || {
        let example: Vec<_> = names.iter().map(|name| format!("\"{name}\": …")).collect();
        format!("{{{}}}", example.join(", "))
    };
    if node.is_list() {
        let items = node.items(what)?;
        if items.len() == names.len() {
            return Ok(items);
        }
        let (given, wanted) = (count(items.len(), "value"), count(names.len(), "parameter"));
        let remedy = format!("give one value for each, or write {}", by_name());
        return Err(node.misread(format!("{what} has {given} for {wanted}; {remedy}")));
    }
    if !node.is_object() {
        return Err(node.unwanted(what, &format!("{}, or a list of the arguments", by_name())));
    }
    let mut found = vec![None; names.len()];
    for entry in node.fields(what)?.entries {
        let position = (names.iter().position(|name| *name == entry.name))
            .or_else(|| names.iter().position(|name| same_identifier(name, &entry.name)));
        let Some(position) = position else {
            let (name, remedy) = (shorten(&entry.name, 60), suggest(&entry.name, names.iter().copied()));
            return Err(entry.key.misread(format!("there is no parameter `{name}`; {remedy}")));
        };
        if found[position].replace(entry.value).is_some() {
            return Err(entry.key.misread(format!("`{}` is given twice; keep one", names[position])));
        }
    }
    let missing = |name| node.misread(format!("{what} lacks the parameter `{name}`; add it"));
    found.into_iter().zip(names).map(|(value, name)| value.ok_or_else(|| missing(name))).collect()
}

fn arguments<'a>(params: &[Param], nodes: &[Node<'a>]) -> Result<Vec<Value>, Misread<'a>> {
    let first_tree = params.iter().position(|param| param.ty == Type::Tree);
    let mut values: Vec<Value> = Vec::with_capacity(params.len());
    for (param, &node) in params.iter().zip(nodes) {
        let value = match first_tree.filter(|&tree| tree < values.len()) {
            Some(tree) if param.ty == Type::Tree && node.is_number() => {
                node_by_value(node, param, &params[tree], &values[tree])?
            }
            _ => decode(node, &param.ty, &param.name)?,
        };
        values.push(value);
    }
    Ok(values)
}

/// A number in the place of a tree stands for the node with that value in the first tree.
fn node_by_value<'a>(
    node: Node<'a>,
    param: &Param,
    owner: &Param,
    tree: &Value,
) -> Result<Value, Misread<'a>> {
    let value = decode(node, &Type::Integer, &param.name)?;
    match tree.items().iter().filter(|candidate| **candidate == value).count() {
        1 => Ok(value),
        found => Err(node.misread(format!(
            "`{}` names the node {value}, but `{}` has {} with that value; name a value that occurs once",
            param.name,
            owner.name,
            count(found, "node"),
        ))),
    }
}

fn operations<'a>(class: &Class, names: Node<'a>, lists: Node<'a>) -> Result<Vec<Value>, Misread<'a>> {
    let (name_nodes, list_nodes) = (names.items("`operations`")?, lists.items("`arguments`")?);
    let start = format!("start with \"{}\"", class.constructor.name);
    if name_nodes.is_empty() {
        return Err(names.misread(format!("`operations` is empty; {start}")));
    }
    if name_nodes.len() != list_nodes.len() {
        let (given, wanted) = (count(list_nodes.len(), "list"), count(name_nodes.len(), "operation"));
        return Err(lists.misread(format!("`arguments` has {given} for {wanted}; give one for each")));
    }
    let (mut called, mut passed) = (Vec::new(), Vec::new());
    for (position, (name_node, list)) in name_nodes.into_iter().zip(list_nodes).enumerate() {
        let name = name_node.string("an operation")?;
        let Some(function) = class.operation(position, &name) else {
            let methods = class.methods.iter().map(|method| &*method.name);
            let remedy = if position == 0 { start } else { suggest(&name, methods) };
            let name = name_node.brief();
            return Err(name_node.misread(format!("operation {} is {name}; {remedy}", position + 1)));
        };
        let names: Vec<_> = function.params.iter().map(|param| &*param.name).collect();
        // Some statements write "no arguments" as null or [null].
        let nodes = if names.is_empty() && matches!(list.text(), "null" | "[null]") {
            Ok(Vec::new())
        } else {
            by_position(list, &names, "the argument list")
        };
        let values =
            nodes.and_then(|nodes| arguments(&function.params, &nodes)).map_err(|misread| Misread {
                message: format!("in operation {} (`{}`), {}", position + 1, function.name, misread.message),
                ..misread
            })?;
        called.push(Value::text(&*function.name));
        passed.push(Value::List(values));
    }
    Ok(vec![Value::List(called), Value::List(passed)])
}
