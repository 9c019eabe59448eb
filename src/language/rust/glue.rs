//! Generates the Rust *glue*: the `main` that connects a solution's functions to verdikt's driver.
//!
//! The driver is a library that talks to verdikt. For each call, the glue gives it three closures.
//! For `fn add(a: i32, b: &[i32]) -> i32`, they are roughly:
//!
//! ```text
//! call.run(
//!     |reader| (decode::<Integer, _>(reader), decode::<List<Integer>, Vec<_>>(reader)),
//!     |(a0, a1)| (crate::Solution::add(a0, &a1), (a1,)),
//!     |(returned, (a1,)), writer| encode::<Integer, _>(&returned, writer),
//! );
//! ```
//!
//! The driver times only the second closure. So that closure must do as little as possible besides
//! calling the solution. It even returns the borrowed arguments, so that they are dropped later.
//!
//! A *plan* says which function of the solution implements each function of `problem.json`. An
//! *adapter* is an optional source file of the problem, which supplies code to the solution or
//! calls the solution.

use heck::ToSnakeCase;

use super::outline::RustOutline;
use super::supplied::uses_rc;
use crate::language::call_plan::{CallPlan, FunctionBinding, mismatch_error};
use crate::language::declaration::{Declaration, PassedBy};
use crate::language::error::BuildResult;
use crate::language::matching::SignatureMatcher;
use crate::language::request::BuildRequest;
use crate::model::{Function, GENERIC_NODE_NAME, NodeType, Type};

/// Returns a matcher that accepts only the functions that the glue can call.
pub fn matcher(outline: &RustOutline) -> SignatureMatcher<'_> {
    SignatureMatcher {
        classes: &[],
        functions: &outline.functions,
        // A parameter accepts an argument if the driver encodes their two types in the same way.
        accepts_type: |parameter, argument| wire_type(parameter) == wire_type(argument),
        describe_function: |name| format!("fn {}", name.to_snake_case()),
        class_keyword: "impl",
    }
}

/// Returns the text of the module that holds the problem's adapter. In a module of its own, the
/// adapter's imports and private names cannot clash with the solution's.
pub fn adapter_module(adapter: &RustOutline) -> String {
    let text = &adapter.standalone_text;
    format!("{text}\nuse crate::*;\nuse ::verdikt_driver::reject;\n")
}

/// Returns the glue for the functions in `plan`. `type_called_node` is the type of tree, list or
/// graph node, if any, that has the name `Node` in the solution.
pub fn generate(
    plan: &CallPlan,
    type_called_node: Option<&NodeType>,
    request: &BuildRequest,
) -> BuildResult<String> {
    let Closures {
        decode,
        solve,
        encode,
    } = closures(plan).map_err(|message| mismatch_error(plan.owner, request, &message))?;

    let mut node_macros = String::new();
    for (_, ty) in Type::classes() {
        if request.interface.uses_type(&ty) {
            node_macros += &adopt_macro(&ty, type_called_node);
        }
    }
    // The closures are in a module of their own, so that the user's names cannot affect them.
    // A solution may define its own `Vec`, for example, or have `use Option::*`.
    Ok(format!(
        r#"#[path = "prelude.rs"]
mod verdikt_prelude;
use crate::verdikt_prelude::*;
#[path = "adapter.rs"]
mod verdikt_adapter;
use crate::verdikt_adapter::*;
fn main() {{
    ::verdikt_driver::serve(verdikt_glue::handle);
}}
mod verdikt_glue {{
    use ::verdikt_driver::wire::*;
{node_macros}    pub fn handle(call: &mut ::verdikt_driver::Call) {{
        call.run(
{decode},
{solve},
{encode},
);
    }}
}}
"#
    ))
}

/// Returns a call of the driver's `adopt!` macro, which lets the driver build and read a type such
/// as `TreeNode` or `NestedInteger`. The macro applies to whichever struct has this name in the
/// solution: the user's, or verdikt's.
fn adopt_macro(ty: &Type, type_called_node: Option<&NodeType>) -> String {
    let Type::Node(node) = ty else {
        return format!("    ::verdikt_driver::adopt!(nested crate::{ty});\n");
    };
    let mut fields = String::new();
    for field in node.value_fields() {
        fields += &format!(", {}", field.to_snake_case());
    }
    for link in node.links {
        fields += &format!(", {}", link.name.to_snake_case());
    }
    let ownership = if uses_rc(node) { "shared" } else { "boxed" };
    let name = if type_called_node == Some(node) {
        GENERIC_NODE_NAME
    } else {
        node.name
    };
    format!("    ::verdikt_driver::adopt!({ownership} crate::{name}{fields});\n")
}

/// Returns the name of a type in the driver, such as `List<Integer>`. Such a type holds no data. It
/// only says how a value is encoded between verdikt and the driver.
fn wire_type(ty: &Type) -> String {
    match ty {
        Type::Integer | Type::Long => "Integer".to_owned(),
        Type::Double => "Double".to_owned(),
        Type::Boolean => "Boolean".to_owned(),
        Type::String => "Text".to_owned(),
        Type::Character => "Character".to_owned(),
        Type::Void => "()".to_owned(),
        Type::Node(node) => format!("Graph<{}>", node.index()),
        Type::NestedInteger => "Nested".to_owned(),
        Type::List(element) => format!("List<{}>", wire_type(element)),
        Type::Tuple(parts) => tuple(parts.iter().map(wire_type).collect()),
    }
}

/// Writes `(a, b, )`. Every item gets a comma, because a tuple of one item needs it.
fn tuple(items: Vec<String>) -> String {
    let items: String = items.into_iter().map(|item| item + ", ").collect();
    format!("({items})")
}

/// The source code of the three closures that handle one call.
struct Closures {
    /// This closure reads the arguments.
    decode: String,
    /// This closure calls the solution, and is timed.
    solve: String,
    /// This closure writes the answer.
    encode: String,
}

/// Returns the closures for a plan. The error says why the solution cannot be called.
fn closures(plan: &CallPlan) -> Result<Closures, String> {
    let mut callees = Vec::new();
    for binding in plan.bindings() {
        callees.push(Callee::new(binding, plan.owner)?);
    }
    if plan.is_class_problem() {
        Ok(class_closures(&callees[0], &callees[1..]))
    } else {
        function_closures(&callees[0])
    }
}

/// A function of the solution. Its methods write pieces of code, in which the arguments are the
/// variables `a0`, `a1` and so on.
struct Callee<'a> {
    /// The function as `problem.json` describes it.
    required: &'a Function,
    /// The function as the solution declares it.
    declared: &'a Declaration,
    /// The path of the type that the function belongs to, such as `crate::Solution`, or `crate` for
    /// a free function.
    owner_path: String,
}

impl<'a> Callee<'a> {
    /// Checks that the function exists, and that it has the right return type. The compiler would
    /// find these errors too, but it would report them in the glue, which the user has never seen.
    fn new(binding: &FunctionBinding<'a>, owner: Option<&str>) -> Result<Self, String> {
        let required = binding.required;
        // Only a constructor can be missing here, because the matcher has already reported any
        // other missing function.
        let Some(declared) = binding.declared else {
            let owner = owner.unwrap_or("crate");
            return Err(format!(
                "there is no `fn new` in `impl {owner}`; add the function"
            ));
        };
        if let Ok(returns) = &declared.returns
            && required.returns != Type::Void
            && wire_type(returns) != wire_type(&required.returns)
        {
            return Err(format!(
                "`{}` returns `{returns}`, but problem.json says `{}`; \
                 correct the function or problem.json",
                declared.name, required.returns
            ));
        }
        let owner_path = match owner {
            Some(owner) => format!("crate::{owner}"),
            None => "crate".to_owned(),
        };
        Ok(Self {
            required,
            declared,
            owner_path,
        })
    }

    /// Returns an expression that reads the arguments into a tuple.
    fn decode_arguments(&self) -> String {
        let mut items = Vec::new();
        for (required, declared) in self.required.params.iter().zip(&self.declared.params) {
            items.push(format!(
                "\n    /* {} */ decode::<{}, {}>(reader)",
                required.name,
                wire_type(&required.ty),
                declared.type_text
            ));
        }
        tuple(items)
    }

    /// Returns a pattern that puts the tuple of arguments in the variables `a0`, `a1` and so on.
    fn argument_pattern(&self) -> String {
        let indices = 0..self.declared.params.len();
        tuple(indices.map(|index| format!("mut a{index}")).collect())
    }

    /// Returns whether the function gives its answer by changing the argument at `index`.
    fn is_in_place_answer(&self, index: usize) -> bool {
        self.required
            .in_place
            .is_some_and(|in_place| in_place.param == index)
    }

    /// Returns the call. If the function takes `self`, it is called on the expression `object`.
    fn call(&self, object: &str) -> String {
        let mut arguments = Vec::new();
        for (index, param) in self.declared.params.iter().enumerate() {
            arguments.push(match param.passing {
                // An argument that is passed by value can be changed in place only if it is an
                // `Rc`, and `function_closures` checks that. The glue passes a clone, so that it
                // can read the answer afterwards.
                PassedBy::Value if self.is_in_place_answer(index) => {
                    format!("Clone::clone(&a{index})")
                }
                PassedBy::Value => format!("a{index}"),
                PassedBy::SharedReference => format!("&a{index}"),
                PassedBy::MutableReference => format!("&mut a{index}"),
            });
        }
        // The `r#` allows a function whose name is a keyword.
        let call = format!("r#{}{}", self.declared.name, tuple(arguments));
        if self.declared.takes_self {
            format!("{object}.{call}")
        } else {
            format!("{}::{call}", self.owner_path)
        }
    }

    /// Returns a tuple of the arguments that still exist after the call.
    fn surviving_arguments(&self) -> String {
        let mut variables = Vec::new();
        for (index, param) in self.declared.params.iter().enumerate() {
            if param.passing != PassedBy::Value || self.is_in_place_answer(index) {
                variables.push(format!("a{index}"));
            }
        }
        tuple(variables)
    }

    /// Returns a statement that writes the function's result, which is in the expression `result`.
    /// If the problem expects no result, the statement writes null, whatever the function returns.
    fn encode_result(&self, result: &str) -> String {
        match &self.required.returns {
            Type::Void => "writer.null();".to_owned(),
            ty => format!("encode::<{}, _>(&{result}, writer);", wire_type(ty)),
        }
    }

    fn returns_rc_nodes(&self) -> bool {
        self.required
            .returns
            .innermost()
            .node()
            .is_some_and(uses_rc)
    }
}

/// Returns the closures for a problem that asks for one function.
fn function_closures(function: &Callee) -> Result<Closures, String> {
    let mut encode_answer = function.encode_result("returned");
    if let Some(in_place) = function.required.in_place {
        let index = in_place.param;
        let param = &function.required.params[index];
        let is_mutable = function.declared.params[index].passing == PassedBy::MutableReference;
        let is_rc_node = param.ty.node().is_some_and(uses_rc);
        if !is_mutable && !is_rc_node {
            let name = &param.name;
            return Err(format!(
                "the function must change `{name}` in place; take `{name}` by `&mut`"
            ));
        }
        // An in-place answer is a list of the return value and the changed argument.
        let encode_argument = format!("encode::<{}, _>(&a{index}, writer);", wire_type(&param.ty));
        encode_answer = format!("writer.list(2);\n    {encode_answer}\n    {encode_argument}");
    }
    // If the function takes `self`, it is called on an empty struct, as in `(crate::Solution {})`.
    let call = function.call(&format!("({} {{}})", function.owner_path));
    let survivors = function.surviving_arguments();
    Ok(Closures {
        decode: format!("|reader| {}", function.decode_arguments()),
        solve: format!("|{}| ({call}, {survivors})", function.argument_pattern()),
        encode: format!("|(returned, {survivors}), writer| {{\n    {encode_answer}\n}}"),
    })
}

/// Returns the closures for a problem that asks for a class.
///
/// An input is a list of operations, each of which calls a method. Method number N has a vector of
/// arguments, `inN`, and a vector of results, `outN`. So all arguments are decoded before the
/// timing starts, and the results are encoded after it ends. Each vector is reversed once it is
/// full, so that `pop` takes its items in order.
fn class_closures(constructor: &Callee, methods: &[Callee]) -> Closures {
    let mut vectors = String::new();
    let mut vector_patterns = String::new();
    for index in 0..methods.len() {
        vectors += &format!("in{index}, out{index}, ");
        vector_patterns += &format!("mut in{index}, mut out{index}, ");
    }
    let constructor_pattern = constructor.argument_pattern();
    Closures {
        decode: format!(
            "|reader| {{\n{}(operations, first, {vectors})\n}}",
            decode_operations(constructor, methods)
        ),
        solve: format!(
            "|(operations, {constructor_pattern}, {vector_patterns})| {{\n\
             {}\n(operations, object, {vectors})\n}}",
            run_operations(constructor, methods)
        ),
        encode: format!(
            "|(operations, object, {vector_patterns}), writer| {{\n{}\n}}",
            encode_results(methods)
        ),
    }
}

/// Returns lines of code that read three things: the list `operations`, the constructor's arguments
/// (into `first`), and each `inN`.
fn decode_operations(constructor: &Callee, methods: &[Callee]) -> String {
    let mut names = String::new();
    let mut before_loop = String::new();
    let mut arms = Vec::new();
    let mut after_loop = String::new();
    for (index, method) in methods.iter().enumerate() {
        names += &format!("{:?}, ", method.required.name);
        before_loop += &format!("let mut in{index} = Vec::new();\n");
        arms.push(format!(
            "reader.list(); in{index}.push({});",
            method.decode_arguments()
        ));
        after_loop += &format!("in{index}.reverse();\n");
        after_loop += &format!("let out{index} = Vec::with_capacity(in{index}.len());\n");
    }
    format!(
        "let operations = reader.operations(&[{names}]);\nlet first = {};\n\
         {before_loop}{}\n{after_loop}",
        constructor.decode_arguments(),
        loop_over_operations(&arms)
    )
}

/// Returns statements that create `object`, call its methods, and fill each `outN`.
fn run_operations(constructor: &Callee, methods: &[Callee]) -> String {
    let mut arms = Vec::new();
    for (index, method) in methods.iter().enumerate() {
        let mut call = method.call("object");
        // The object may still refer to the nodes that this method returns, and a later operation
        // could change them. So this result must be encoded at once.
        if method.returns_rc_nodes() {
            let ty = wire_type(&method.required.returns);
            call = format!("::verdikt_driver::encode_now::<{ty}, _>({call})");
        }
        let pattern = method.argument_pattern();
        arms.push(format!(
            "let {pattern} = in{index}.pop().unwrap(); out{index}.push({call});"
        ));
    }
    format!(
        "let mut object = {};\n{}",
        // A constructor takes no `self`, so there is no object to call it on.
        constructor.call(""),
        loop_over_operations(&arms)
    )
}

/// Returns statements that write the list of results. The first result, the constructor's, is null.
fn encode_results(methods: &[Callee]) -> String {
    let mut before_loop = String::new();
    let mut arms = Vec::new();
    for (index, method) in methods.iter().enumerate() {
        before_loop += &format!("out{index}.reverse();\n");
        let result = format!("out{index}.pop().unwrap()");
        if method.returns_rc_nodes() {
            // `run_operations` has encoded this result already.
            arms.push(format!("writer.append(&{result});"));
        } else {
            arms.push(method.encode_result(&result));
        }
    }
    format!(
        "{before_loop}writer.list(operations.len() + 1);\nwriter.null();\n{}",
        loop_over_operations(&arms)
    )
}

/// Returns a loop that runs the code in `arms[N]` for each operation that calls method number N.
fn loop_over_operations(arms: &[String]) -> String {
    let mut code = "for &operation in &operations { match operation {\n".to_owned();
    for (index, arm) in arms.iter().enumerate() {
        code += &format!("    {index} => {{ {arm} }}\n");
    }
    code + "    _ => {}\n} }"
}
