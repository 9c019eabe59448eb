//! Generates the C++ *glue*: the code after a solution that lets verdikt's driver call it.
//!
//! For each function of the problem, the glue has a struct whose static method forwards its
//! arguments to the solution. The driver finds those structs through the C++ variable
//! `verdikt::plan`.
//!
//! The solution's macros also apply to the glue, and solutions define macros such as `int` or `ll`.
//! So the glue's own names all start with `verdikt`, and it uses the driver's aliases for types.
//!
//! The glue is generated from a [`CallPlan`], which says which function of the solution implements
//! each function of `problem.json`. Each such pair is a *binding*: `required` is the function in
//! `problem.json`, and `declared` is the one in the solution. An *outline* holds a file's tokens,
//! classes and functions.

use crate::language::call_plan::{CallPlan, FunctionBinding, mismatch_error, type_code};
use crate::language::error::BuildResult;
use crate::language::outline::Outline;
use crate::language::request::BuildRequest;
use crate::model::{ADAPTER_CLASS, Adapter, GENERIC_NODE_NAME, Type};
use crate::words::has_word;

/// The glue for a solution whose functions were not found. It lets the file compile and link, so
/// that the compiler can report any syntax error.
pub const EMPTY_GLUE: &str = "const ::verdikt::Plan verdikt::plan = {};\n";

/// Puts `#line` directives around a user's text, so that compile errors and failed assertions show
/// the user's file and its lines. Any code after the text is shown as `<verdikt>/glue.cpp`. This
/// works for C too.
pub fn with_line_directives(path: &str, text: &str) -> String {
    let path = string_literal(path);
    format!("#line 1 {path}\n{text}\n\n#line 1 \"<verdikt>/glue.cpp\"\n")
}

/// Joins a solution with the problem's adapter, which is a source file that calls the solution.
///
/// The solution goes just before the adapter's class `Adapter`. So the solution can use the code
/// above that class, and the class can use the solution.
pub fn insert_into_adapter(solution: &str, adapter: &Adapter, adapter_outline: &Outline) -> String {
    let class_start = match adapter_outline.class(ADAPTER_CLASS) {
        Some(class) => class.range.start,
        None => adapter.text.len(),
    };
    let (above, below) = adapter.text.split_at(class_start);
    // Empty lines give the second part the line numbers that it has in the adapter's file.
    let below = "\n".repeat(above.matches('\n').count()) + below;
    let path = adapter.path.display().to_string();
    [
        "using verdikt::reject;\n",
        &with_line_directives(&path, above),
        solution,
        &with_line_directives(&path, &below),
    ]
    .concat()
}

/// Returns the glue for the functions in `plan`. `outline` describes the solution's file.
pub fn generate(plan: &CallPlan, outline: &Outline, request: &BuildRequest) -> BuildResult<String> {
    let mut code = String::new();
    if let Some(owner) = plan.owner {
        code += &format!("using verdikt_owner = {owner};\n");
    }
    let mut table_entries = String::new();
    for (index, binding) in plan.bindings().enumerate() {
        let kind = if plan.owner.is_none() {
            FunctionKind::Free
        } else if index == 0 && plan.is_class_problem() {
            FunctionKind::Constructor
        } else {
            FunctionKind::Method
        };
        code += &forwarding_struct(index, binding, kind);
        table_entries += &table_entry(index, binding, kind, outline);
    }
    code +=
        &format!("static const ::verdikt::Function verdikt_functions[] = {{\n{table_entries}}};\n");
    Ok(code + &plan_definition(plan, request)?)
}

#[derive(Clone, Copy)]
enum FunctionKind {
    Free,
    Constructor,
    Method,
}

/// Returns the struct `verdikt_calleeINDEX`, whose static method calls one function of the
/// solution.
fn forwarding_struct(index: usize, binding: &FunctionBinding, kind: FunctionKind) -> String {
    let name = binding.name();
    let arguments = "(static_cast<verdikt_types&&>(verdikt_arguments)...)";
    let statement = match kind {
        FunctionKind::Free => format!("return ::{name}{arguments}"),
        FunctionKind::Constructor => format!("verdikt_object = new verdikt_owner{arguments}"),
        FunctionKind::Method => {
            format!("return static_cast<verdikt_owner*>(verdikt_object)->{name}{arguments}")
        }
    };
    format!(
        "struct verdikt_callee{index} {{
    template <class... verdikt_types>
    static decltype(auto) verdikt_call(void*& verdikt_object, verdikt_types&&... verdikt_arguments) {{
        {statement};
    }}
}};
"
    )
}

/// Returns one `verdikt::Function`: the function's name in `problem.json`, its return type, and
/// the driver's code that reads its arguments.
fn table_entry(
    index: usize,
    binding: &FunctionBinding,
    kind: FunctionKind,
    outline: &Outline,
) -> String {
    let name = string_literal(&binding.required.name);
    let returns = type_code(&binding.required.returns);
    let reader = format!(
        "::verdikt::read_step<verdikt_callee{index}, {}, {}, {}>",
        binding.in_place_index(),
        binding.required.params.len(),
        param_types(binding, kind, outline)
    );
    format!("    {{{name}, \"{returns}\", {reader}}},\n")
}

/// Returns the definition of `verdikt::plan`, the variable from which the driver learns what to
/// call.
fn plan_definition(plan: &CallPlan, request: &BuildRequest) -> BuildResult<String> {
    const NULL: &str = "nullptr";
    let is_class_problem = plan.is_class_problem();
    let functions_are_methods = plan.owner.is_some();

    // A function may give its answer *in place*, by changing one of its arguments. The driver then
    // needs the type of that argument.
    let mut in_place_type = NULL.to_owned();
    if !is_class_problem && let Some(in_place) = plan.functions[0].required.in_place {
        let binding = &plan.functions[0];
        check_is_reference(binding, in_place.param)
            .map_err(|message| mismatch_error(plan.owner, request, &message))?;
        in_place_type = string_literal(&type_code(&binding.required.params[in_place.param].ty));
    }
    // If the problem's one function is a method, the driver must create an object to call it on. A
    // problem that asks for a whole class needs no `create`, because each input starts with a call
    // to the constructor.
    let create = if functions_are_methods && !is_class_problem {
        "::verdikt::create<verdikt_owner>"
    } else {
        NULL
    };
    let destroy = if functions_are_methods {
        "::verdikt::destroy<verdikt_owner>"
    } else {
        NULL
    };
    let function_count = plan.bindings().count();
    Ok(format!(
        "const ::verdikt::Plan verdikt::plan = \
         {{{is_class_problem}, {in_place_type}, {create}, {destroy}, \
         verdikt_functions, {function_count}}};\n"
    ))
}

/// Checks that a function does not copy the argument that it must change in place.
fn check_is_reference(binding: &FunctionBinding, param_index: usize) -> Result<(), String> {
    let Some(function) = binding.declared else {
        return Ok(());
    };
    let param = &function.params[param_index];
    // Only a type that verdikt knows is sure to be copied. An unknown type may be an alias for a
    // reference.
    let is_copied = param.has_known_type() && !param.type_text.ends_with(['&', '*']);
    if is_copied {
        let name = &binding.required.params[param_index].name;
        return Err(format!(
            "the function must change `{name}` in place; take `{name}` by reference"
        ));
    }
    Ok(())
}

/// Returns a C++ type that lists a function's parameter types for the driver.
///
/// If possible, the compiler deduces them from the function's address. A constructor, an overloaded
/// function and a template have no single address, so the glue lists their parameter types
/// explicitly.
fn param_types(binding: &FunctionBinding, kind: FunctionKind, outline: &Outline) -> String {
    let name = binding.name();
    let is_generic = binding.declared.is_some_and(|function| function.is_generic);
    let has_one_address = !binding.is_overloaded && !is_generic;
    match kind {
        FunctionKind::Free if has_one_address => {
            format!("decltype(::verdikt::params_of(&::{name}))")
        }
        FunctionKind::Method if has_one_address => {
            format!("decltype(::verdikt::params_of(&verdikt_owner::{name}))")
        }
        _ => {
            let types: Vec<String> = (0..binding.required.params.len())
                .map(|index| explicit_param_type(binding, index, outline))
                .collect();
            format!("::verdikt::Takes<{}>", types.join(", "))
        }
    }
}

/// Returns the C++ type of the argument at `index`, for a function whose types cannot be deduced.
fn explicit_param_type(binding: &FunctionBinding, index: usize, outline: &Outline) -> String {
    let required_type = &binding.required.params[index].ty;
    let default = format!("{}&", default_type(required_type));
    let Some(function) = binding.declared else {
        return default;
    };
    let param = &function.params[index];
    if param.has_known_type() || has_word(&param.type_text, GENERIC_NODE_NAME) {
        return param.type_text.clone();
    }
    // An unknown type may be an alias for a number, such as `u32`. The driver must then check that
    // the value fits, because C++ would convert it without an error. `NumberOr<A, B>` is `A` if `A`
    // is a number, and otherwise `B`.
    let is_number = matches!(required_type, Type::Integer | Type::Long | Type::Double);
    if is_number && !function.is_generic && is_visible_to_glue(&param.type_text, outline) {
        return format!("::verdikt::NumberOr<{}, {default}>", param.type_text);
    }
    default
}

/// Returns whether the glue, which is at the top level of the file, can refer to this type too. The
/// type must be a plain name, and none of its words may be declared in a class or a namespace.
fn is_visible_to_glue(type_text: &str, outline: &Outline) -> bool {
    let is_plain_name = type_text
        .chars()
        .all(|c| c.is_alphanumeric() || "_: &".contains(c));
    if !is_plain_name {
        return false;
    }
    let mut brace_depth = 0;
    for window in outline.tokens.windows(3) {
        let [previous, word, next] = [window[0].text, window[1].text, window[2].text];
        match previous {
            "{" => brace_depth += 1,
            "}" => brace_depth -= 1,
            _ => {}
        }
        // A declared name follows one of these keywords. In a `typedef`, it comes just before the
        // `;` instead.
        let may_be_declared =
            matches!(previous, "using" | "struct" | "class" | "enum") || next == ";";
        if brace_depth > 0 && may_be_declared && has_word(type_text, word) {
            return false;
        }
    }
    true
}

/// Returns the C++ type that LeetCode uses for one of verdikt's types.
fn default_type(ty: &Type) -> String {
    match ty {
        Type::Node(_) => format!("{ty}*"),
        Type::NestedInteger => ty.to_string(),
        Type::List(element) => format!("::verdikt::List<{}>", default_type(element)),
        Type::Integer | Type::Void | Type::Tuple(_) => "::verdikt::Integer".to_owned(),
        Type::Long => "::verdikt::Long".to_owned(),
        Type::Double => "::verdikt::Double".to_owned(),
        Type::Boolean => "::verdikt::Boolean".to_owned(),
        Type::String => "::verdikt::Text".to_owned(),
        Type::Character => "::verdikt::Character".to_owned(),
    }
}

/// Writes a text as a C++ string literal. `?` is escaped because it could start a trigraph.
fn string_literal(text: &str) -> String {
    let mut literal = String::from('"');
    for character in text.chars() {
        match character {
            '"' | '\\' | '?' | '\0'..' ' => literal += &format!("\\{:03o}", character as u32),
            _ => literal.push(character),
        }
    }
    literal + "\""
}
