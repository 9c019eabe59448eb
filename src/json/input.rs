//! Reads a case's input and its answer, as a problem's interface lays them out.

use super::{Node, Parsed, decode};
use crate::model::{Class, Function, Origin, Signature, Type, Value};
use crate::problem::Interface;
use crate::words::{count, position_of, shorten, suggest};

pub fn decode_input(node: Node, interface: &Interface) -> Parsed<Vec<Value>> {
    if interface.is_stream() {
        return Ok(interface.input_from(decode(node, &Type::String, "input")?));
    }
    let parts = by_position(node, &interface.input_names(), "`input`")?;
    match &interface.signature {
        Signature::Function(function) => arguments(function, &parts),
        Signature::Class(class) => operations(class, parts[0], parts[1]),
    }
}

pub fn decode_answer(node: Node, interface: &Interface, input: &[Value]) -> Parsed<Value> {
    let ty = interface.answer_type(input);
    let is_one_node = interface
        .function()
        .is_some_and(|function| function.origin == Origin::Original)
        || ty.is_tree() && input.iter().any(|part| matches!(part, Value::Int(_)));
    let names_a_node = ty.node().is_some() && is_one_node && node.is_number();
    decode(
        node,
        if names_a_node { &Type::Integer } else { &ty },
        "expected",
    )
}

/// The values for `names`, out of an object or a list.
fn by_position<'a>(node: Node<'a>, names: &[&str], what: &str) -> Parsed<Vec<Node<'a>>> {
    let by_name = || {
        let example: Vec<_> = names.iter().map(|name| format!("\"{name}\": …")).collect();
        format!("{{{}}}", example.join(", "))
    };
    if node.is_list() {
        let items = node.items(what)?;
        if items.len() == names.len() {
            return Ok(items);
        }
        let given = count(items.len(), "value");
        let wanted = count(names.len(), "parameter");
        let remedy = format!("give one value for each, or write {}", by_name());
        return Err(node.error(format!("{what} has {given} for {wanted}; {remedy}")));
    }
    if !node.is_object() {
        return Err(node.unwanted(what, &format!("{}, or a list of the arguments", by_name())));
    }
    let mut found = vec![None; names.len()];
    for entry in node.fields(what)?.entries {
        let Some(position) = position_of(&entry.name, names) else {
            let name = shorten(&entry.name, 60);
            let remedy = suggest(&entry.name, names.iter().copied());
            return Err(entry
                .key
                .error(format!("there is no parameter `{name}`; {remedy}")));
        };
        if found[position].replace(entry.value).is_some() {
            return Err(entry
                .key
                .error(format!("`{}` is given twice; keep one", names[position])));
        }
    }
    let missing = |name| node.error(format!("{what} lacks the parameter `{name}`; add it"));
    found
        .into_iter()
        .zip(names)
        .map(|(value, name)| value.ok_or_else(|| missing(name)))
        .collect()
}

fn arguments(function: &Function, nodes: &[Node]) -> Parsed<Vec<Value>> {
    let mut values: Vec<Value> = Vec::with_capacity(nodes.len());
    for (index, (param, &node)) in function.params.iter().zip(nodes).enumerate() {
        let Some(owner) = function.owner_of_node(index).filter(|_| node.is_number()) else {
            values.push(decode(node, &param.ty, &param.name)?);
            continue;
        };
        let value = decode(node, &Type::Integer, &param.name)?;
        let found = values[owner]
            .items()
            .iter()
            .filter(|candidate| **candidate == value)
            .count();
        if found != 1 {
            let name = &param.name;
            let owner = &function.params[owner].name;
            let found = count(found, "node");
            return Err(node.error(format!(
                "`{name}` names the node {value}, but `{owner}` has {found} with that value; name a value that occurs once"
            )));
        }
        values.push(value);
    }
    Ok(values)
}

fn operations(class: &Class, names: Node, lists: Node) -> Parsed<Vec<Value>> {
    let name_nodes = names.items("`operations`")?;
    let list_nodes = lists.items("`arguments`")?;
    let start = format!("start with \"{}\"", class.constructor.name);
    if name_nodes.is_empty() {
        return Err(names.error(format!("`operations` is empty; {start}")));
    }
    if name_nodes.len() != list_nodes.len() {
        let given = count(list_nodes.len(), "list");
        let wanted = count(name_nodes.len(), "operation");
        return Err(lists.error(format!(
            "`arguments` has {given} for {wanted}; give one for each"
        )));
    }
    let (mut called, mut passed) = (Vec::new(), Vec::new());
    for (position, (name_node, list)) in name_nodes.into_iter().zip(list_nodes).enumerate() {
        let name = name_node.string("an operation")?;
        let Some(function) = class.operation(position, &name) else {
            let methods = class.methods.iter().map(|method| &*method.name);
            let remedy = if position == 0 {
                start
            } else {
                suggest(&name, methods)
            };
            let name = name_node.brief();
            return Err(name_node.error(format!("operation {} is {name}; {remedy}", position + 1)));
        };
        // Some statements write "no arguments" as null or [null].
        let nodes = if function.params.is_empty() && matches!(list.text(), "null" | "[null]") {
            Ok(Vec::new())
        } else {
            by_position(list, &function.param_names(), "the argument list")
        };
        let values = nodes
            .and_then(|nodes| arguments(function, &nodes))
            .map_err(|mut fault| {
                fault.message = format!(
                    "in operation {} (`{}`), {}",
                    position + 1,
                    function.name,
                    fault.message
                );
                fault
            })?;
        called.push(Value::text(&*function.name));
        passed.push(Value::List(values));
    }
    Ok(vec![Value::List(called), Value::List(passed)])
}
