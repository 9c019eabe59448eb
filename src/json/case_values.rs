//! Decodes the `input` and the `expected` answer of a case.
//!
//! The form of `input` depends on the kind of problem:
//!
//! | Problem | `input` |
//! |---|---|
//! | A function | `{"nums": [2, 7], "target": 9}`, or by position, `[[2, 7], 9]` |
//! | A class | The operations and their arguments: `[["MinStack", "push"], [[], [3]]]` |
//! | A stdin/stdout program | The text that the program reads: `"2 7\n"` |
//!
//! "Node" has two meanings here. A `JsonNode` is the text of one JSON value. Any other node is a node of a tree or
//! of a linked list.

use super::decode::decode;
use super::node::{JsonNode, JsonResult, MAX_NAME_CHARS};
use crate::model::{Class, Function, NodeOrigin, Signature, Type, Value};
use crate::problem::Interface;
use crate::words::{count, position_of_name, shorten, suggest};

/// Decodes a case's `input`. The result has one value for each parameter of a function, two lists for a class,
/// or one text for a stdin/stdout program.
pub fn decode_input(node: JsonNode, interface: &Interface) -> JsonResult<Vec<Value>> {
    if interface.is_whole_program() {
        let text = decode(node, &Type::String, "input")?;
        return Ok(interface.input_from_text(text));
    }
    let parts = arguments_in_order(node, &interface.input_names(), "`input`")?;
    match &interface.signature {
        Signature::Function(function) => decode_arguments(function, &parts),
        // The input of a class has two parts: the operations, and their arguments.
        Signature::Class(class) => decode_operations(class, parts[0], parts[1]),
    }
}

/// Decodes a case's `expected`. The type of the answer can depend on the `input`, as it does for a class.
pub fn decode_answer(node: JsonNode, interface: &Interface, input: &[Value]) -> JsonResult<Value> {
    let ty = interface.answer_type(input);

    // Where the answer is one of the input's nodes, a case may give just the value of that node.
    let returns_input_node = interface
        .function()
        .is_some_and(|function| function.node_origin == NodeOrigin::Original);
    // In `root = [3,5,1], p = 5`, the number 5 stands for a node of the tree, and so can the answer.
    let input_may_give_node_by_value =
        ty.is_tree_or_graph() && input.iter().any(|part| matches!(part, Value::Int(_)));
    let may_be_node_value =
        ty.node().is_some() && (returns_input_node || input_may_give_node_by_value);
    if may_be_node_value && node.is_number() {
        return decode(node, &Type::Integer, "expected");
    }
    decode(node, &ty, "expected")
}

/// Returns the JSON for each of the parameters in `names`. `node` is a list of the arguments in
/// order, or an object whose keys are their names. `subject` is what an error calls `node`.
fn arguments_in_order<'a>(
    node: JsonNode<'a>,
    names: &[&str],
    subject: &str,
) -> JsonResult<Vec<JsonNode<'a>>> {
    if node.is_object() {
        return arguments_by_name(node, names, subject);
    }
    if !node.is_list() {
        let expected = format!("{}, or a list of the arguments", example_object(names));
        return Err(node.invalid_value(subject, &expected));
    }
    let items = node.items(subject)?;
    if items.len() != names.len() {
        return Err(node.error(format!(
            "{subject} has {} for {}; give one value for each parameter, or write {}",
            count(items.len(), "value"),
            count(names.len(), "parameter"),
            example_object(names)
        )));
    }
    Ok(items)
}

fn arguments_by_name<'a>(
    object: JsonNode<'a>,
    names: &[&str],
    subject: &str,
) -> JsonResult<Vec<JsonNode<'a>>> {
    let mut values = vec![None; names.len()];
    for entry in object.fields(subject)?.entries {
        let Some(index) = position_of_name(&entry.name, names) else {
            let name = shorten(&entry.name, MAX_NAME_CHARS);
            let remedy = suggest(&entry.name, names.iter().copied());
            return Err(entry
                .key
                .error(format!("there is no parameter `{name}`; {remedy}")));
        };
        // Two different keys, such as `maxLen` and `max_len`, can refer to the same parameter.
        if values[index].is_some() {
            let message = format!("the parameter `{}` is given twice; keep one", names[index]);
            return Err(entry.key.error(message));
        }
        values[index] = Some(entry.value);
    }

    let mut arguments = Vec::with_capacity(names.len());
    for (value, name) in values.into_iter().zip(names) {
        let Some(value) = value else {
            return Err(object.error(format!(
                "{subject} is missing the parameter `{name}`; add it"
            )));
        };
        arguments.push(value);
    }
    Ok(arguments)
}

/// Returns an example such as `{"nums": …, "target": …}`, for use in a message.
fn example_object(names: &[&str]) -> String {
    let entries: Vec<_> = names.iter().map(|name| format!("\"{name}\": …")).collect();
    format!("{{{}}}", entries.join(", "))
}

/// Decodes one value for each parameter of a function.
fn decode_arguments(function: &Function, nodes: &[JsonNode]) -> JsonResult<Vec<Value>> {
    let mut values: Vec<Value> = Vec::with_capacity(nodes.len());
    for (index, (param, &node)) in function.params.iter().zip(nodes).enumerate() {
        // A bare number can stand for the node that has this value in an earlier argument, such as a tree.
        if let Some(owner_index) = function.owner_of_node(index)
            && node.is_number()
        {
            let owner_name = &function.params[owner_index].name;
            values.push(decode_node_value(
                node,
                &param.name,
                &values[owner_index],
                owner_name,
            )?);
        } else {
            values.push(decode(node, &param.ty, &param.name)?);
        }
    }
    Ok(values)
}

/// Decodes a number that must be the value of exactly one node in `owner`, the tree or list that contains it.
fn decode_node_value(
    node: JsonNode,
    name: &str,
    owner: &Value,
    owner_name: &str,
) -> JsonResult<Value> {
    let value = decode(node, &Type::Integer, name)?;
    let occurrences = owner.items().iter().filter(|item| **item == value).count();
    if occurrences != 1 {
        return Err(node.error(format!(
            "`{name}` refers to the node {value}, but `{owner_name}` has {} with that value; \
             choose a value that occurs exactly once",
            count(occurrences, "node")
        )));
    }
    Ok(value)
}

/// Decodes the input of a class problem. Returns two lists: the names of the operations, and their arguments.
fn decode_operations(
    class: &Class,
    operations: JsonNode,
    arguments: JsonNode,
) -> JsonResult<Vec<Value>> {
    let name_nodes = operations.items("`operations`")?;
    let argument_nodes = arguments.items("`arguments`")?;
    if name_nodes.is_empty() {
        let constructor = &class.constructor.name;
        return Err(operations.error(format!(
            "`operations` is empty; start with \"{constructor}\""
        )));
    }
    if name_nodes.len() != argument_nodes.len() {
        return Err(arguments.error(format!(
            "`arguments` has {} for {}; give one list for each operation",
            count(argument_nodes.len(), "list"),
            count(name_nodes.len(), "operation")
        )));
    }

    let mut names = Vec::new();
    let mut argument_lists = Vec::new();
    for (index, (name_node, argument_node)) in
        name_nodes.into_iter().zip(argument_nodes).enumerate()
    {
        let function = find_operation(class, index, name_node)?;
        match decode_operation_arguments(function, argument_node) {
            Ok(values) => argument_lists.push(Value::List(values)),
            Err(mut error) => {
                error.message = format!(
                    "in operation {} (`{}`), {}",
                    index + 1,
                    function.name,
                    error.message
                );
                return Err(error);
            }
        }
        names.push(Value::text(&*function.name));
    }
    Ok(vec![Value::List(names), Value::List(argument_lists)])
}

/// Returns the function that an operation calls. The first operation must be the constructor.
fn find_operation<'a>(
    class: &'a Class,
    index: usize,
    name_node: JsonNode,
) -> JsonResult<&'a Function> {
    let name = name_node.string("an operation")?;
    if let Some(function) = class.operation(index, &name) {
        return Ok(function);
    }
    let explanation = if index == 0 {
        format!(
            "which is not the constructor; start with \"{}\"",
            class.constructor.name
        )
    } else {
        let methods = class.methods.iter().map(|method| &*method.name);
        format!(
            "which is not a method of the class; {}",
            suggest(&name, methods)
        )
    };
    Err(name_node.error(format!(
        "operation {} is {}, {explanation}",
        index + 1,
        name_node.excerpt()
    )))
}

fn decode_operation_arguments(function: &Function, list: JsonNode) -> JsonResult<Vec<Value>> {
    // Some statements write "no arguments" as null or [null].
    if function.params.is_empty() && matches!(list.text(), "null" | "[null]") {
        return Ok(Vec::new());
    }
    let nodes = arguments_in_order(list, &function.param_names(), "the argument list")?;
    decode_arguments(function, &nodes)
}
