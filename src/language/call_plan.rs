//! Describes how to call a solution: which of its functions implements each function of
//! `problem.json`.
//!
//! The `matching` module makes a [`CallPlan`]. Rust and C++ generate code from it. Java and Python
//! pass it as command-line arguments to their *driver*, the code that calls the solution.
//!
//! A *node type* is a type such as `TreeNode` or `ListNode`. An *adapter* is an optional source
//! file of the problem, which supplies code to the solution or calls the solution.

use super::declaration::Declaration;
use super::error::BuildError;
use super::request::BuildRequest;
use crate::error::Error;
use crate::model::{ADAPTER_CLASS, Function, GENERIC_NODE_NAME, NODE_TYPES, NodeType, Type};
use crate::words::has_word;

/// The functions to call in a source file.
pub struct CallPlan<'a> {
    /// The class that has the functions, or `None` for a free function.
    pub owner: Option<&'a str>,
    /// The constructor if the problem asks for a class, and `None` if it asks for a function.
    pub constructor: Option<FunctionBinding<'a>>,
    /// The one function that the problem asks for, or the methods of its class.
    pub functions: Vec<FunctionBinding<'a>>,
}

/// A function of `problem.json`, with the function in the source file that implements it.
pub struct FunctionBinding<'a> {
    /// The function as `problem.json` describes it.
    pub required: &'a Function,
    /// The function in the source file. This is `None` if the file does not show the function but
    /// may still have it, as with an inherited method or a default constructor.
    pub declared: Option<&'a Declaration>,
    /// Whether the file has several functions with this name.
    pub is_overloaded: bool,
}

impl<'a> CallPlan<'a> {
    /// Returns whether the problem asks for a class with several methods. This is `false` for a
    /// problem that asks for one function, even if that function is in a `class Solution`.
    pub fn is_class_problem(&self) -> bool {
        self.constructor.is_some()
    }

    /// Returns the constructor, if there is one, followed by the other functions.
    pub fn bindings(&self) -> impl Iterator<Item = &FunctionBinding<'a>> {
        self.constructor.iter().chain(&self.functions)
    }

    /// Returns the node type that the name `Node` stands for in the source file, or `None` if the
    /// file does not need that name.
    ///
    /// LeetCode calls many different types `Node`, such as a graph's node and an n-ary tree's node.
    /// If the problem has several node types, `Node` stands for the rarest of them.
    pub fn type_called_node(&self) -> Option<&'static NodeType> {
        // The common types come first in `NODE_TYPES`, so the last match is the rarest.
        let node = NODE_TYPES.iter().rfind(|node| self.uses_node_type(node))?;

        // A function's signature may give the type its *full name*, which is verdikt's own name for
        // it. Or it may say `Node`, which is parsed as an unknown type.
        let mut signature_has_full_name = false;
        let mut signature_has_node = false;
        for function in self.bindings().filter_map(|binding| binding.declared) {
            for ty in function.types() {
                match ty {
                    Ok(ty) => signature_has_full_name |= *ty.innermost() == Type::Node(node),
                    Err(unknown) => signature_has_node |= has_word(unknown, GENERIC_NODE_NAME),
                }
            }
        }
        // If no signature has the full name, as in Python without type hints, the body may still
        // use `Node`. That does not apply to the standard types, `TreeNode` and `ListNode`, because
        // LeetCode does not call them `Node`.
        let may_use_node_in_body = !node.is_standard() && !signature_has_full_name;
        if signature_has_node || may_use_node_in_body {
            Some(node)
        } else {
            None
        }
    }

    fn uses_node_type(&self, node: &'static NodeType) -> bool {
        self.bindings()
            .any(|binding| binding.required.uses_type(&Type::Node(node)))
    }

    /// Returns the plan as arguments for the Java or Python driver. They are:
    ///
    /// 1. a description of all node types;
    /// 2. the word `class` if the problem asks for a class, and otherwise
    ///    [`FunctionBinding::in_place_index`];
    /// 3. four words for each function: its name in `problem.json`, its name in the source, the
    ///    [`type_code`] of its parameters, and the type code of its result.
    pub fn driver_arguments(&self) -> Vec<String> {
        let mut arguments = vec![describe_node_types()];
        if self.is_class_problem() {
            arguments.push("class".to_owned());
        } else {
            arguments.push(self.functions[0].in_place_index().to_string());
        }
        for binding in self.bindings() {
            let function = binding.required;
            let param_types = function.params.iter().map(|param| param.ty.clone());
            arguments.push(function.name.clone());
            arguments.push(binding.name().to_owned());
            arguments.push(type_code(&Type::Tuple(param_types.collect())));
            arguments.push(type_code(&function.returns));
        }
        arguments
    }
}

impl FunctionBinding<'_> {
    /// Returns the function's name as the source file spells it.
    pub fn name(&self) -> &str {
        match self.declared {
            Some(function) => &function.name,
            None => &self.required.name,
        }
    }

    /// Returns the index of the argument that the function changes in place to give its answer,
    /// or -1 if the answer is only the return value.
    pub fn in_place_index(&self) -> isize {
        match self.required.in_place {
            Some(in_place) => in_place.param as isize,
            None => -1,
        }
    }
}

/// Creates the error for a function of the class `owner` that differs from `problem.json`.
///
/// If the function is in the solution, the result is a compile error. If it is in the problem's
/// adapter, the result is an ordinary error, because the solution is not at fault.
pub fn mismatch_error(owner: Option<&str>, request: &BuildRequest, message: &str) -> BuildError {
    if owner == Some(ADAPTER_CLASS)
        && let Some(adapter) = request.adapter()
    {
        return Error::at(&adapter.path, message).into();
    }
    request.compile_error(message)
}

/// Lists the fields of every node type, as in `TreeNode val *left *right;`.
/// A `*` marks a link to one node, and a `+` marks a list of links.
fn describe_node_types() -> String {
    let mut text = String::new();
    for node in NODE_TYPES {
        text += &format!("{} {}", node.name, node.value_fields().join(" "));
        for link in node.links {
            text += if link.is_list() { " +" } else { " *" };
            text += link.name;
        }
        text.push(';');
    }
    text
}

/// Encodes a type for the drivers. `i` is an integer, `s` is a string, and `[s` is a list of
/// strings, with no closing bracket. So a tuple of an integer and a list of strings is `(i[s)`. A
/// node type is one digit, which is its index in [`NODE_TYPES`].
pub fn type_code(ty: &Type) -> String {
    match ty {
        Type::List(element) => format!("[{}", type_code(element)),
        Type::Tuple(parts) => format!("({})", parts.iter().map(type_code).collect::<String>()),
        Type::Node(node) => char::from(b'0' + node.index() as u8).to_string(),
        Type::Integer | Type::Long => "i".to_owned(),
        Type::Double => "d".to_owned(),
        Type::Boolean => "b".to_owned(),
        Type::String => "s".to_owned(),
        Type::Character => "c".to_owned(),
        Type::Void => "v".to_owned(),
        Type::NestedInteger => "N".to_owned(),
    }
}
