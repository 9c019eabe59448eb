//! Writes the code around a solution. What follows it is subject to its macros, so every name there is ours.

use itertools::Itertools;
use regex_lite::Regex;

use crate::language::outline::Outline;
use crate::language::plan::{Binding, Plan, misfit, shape};
use crate::language::{Built, Job};
use crate::model::{ADAPTER, ANY_NODE, Adapter, NodeType, Type};
use crate::words::has_word;

/// Lets a file that lacks its function be linked.
pub const NO_PLAN: &str = "const ::verdikt::Plan verdikt::plan = {};\n";

/// Classes for these node types, each under a name, and those of the `supplied` names that the solution may use.
pub fn preface(nodes: &[(&str, &NodeType)], supplied: &[&str]) -> String {
    let classes: String = nodes
        .iter()
        .map(|(name, node)| node_class(name, node))
        .collect();
    let rows: String = nodes
        .iter()
        .unique_by(|(_, node)| node.name)
        .map(|(_, node)| row(node))
        .collect();
    let usings: String = supplied
        .iter()
        .map(|name| format!("using verdikt::supplied::{name};\n"))
        .collect();
    format!("{classes}{rows}using namespace std;\n{usings}#define main verdikt_unused_main\n")
}

fn node_class(name: &str, node: &NodeType) -> String {
    let value = if node.has_flags() { "bool" } else { "int" };
    let values = node.values().iter().map(|field| (value.to_owned(), *field));
    let links = node.links.iter().map(|link| match link.is_list() {
        true => (format!("std::vector<{name}*>"), link.name),
        false => (format!("{name}*"), link.name),
    });
    let all = Vec::from_iter(values.chain(links));
    let fields: String = all
        .iter()
        .map(|(ty, field)| format!("{ty} {field}; "))
        .collect();
    let params = all
        .iter()
        .map(|(ty, field)| format!("{ty} {field} = {{}}"))
        .join(", ");
    let starts = all
        .iter()
        .map(|(_, field)| format!("{field}({field})"))
        .join(", ");
    format!(
        "namespace verdikt::supplied {{ struct {name} {{ {fields}{name}({params}) : {starts} {{}} }}; }}\n"
    )
}

/// By this the driver finds a node type's fields in any class that has them.
fn row(node: &NodeType) -> String {
    let fields = node
        .values()
        .iter()
        .copied()
        .chain(node.links.iter().map(|link| link.name));
    let tie = format!(
        "std::tie({})",
        fields.map(|field| format!("node.{field}")).join(", ")
    );
    format!(
        "template <> struct verdikt::Row<{}> {{ template <class Node> static auto fields(Node& node) \
         -> decltype({tie}) {{ return {tie}; }} }};\n",
        node.row()
    )
}

/// Keeps a checker's own arguments from testlib, which would take them for the name of a report to write.
pub fn for_testlib(text: &str) -> String {
    let call = Regex::new(
        r"(registerTestlibCmd|registerInteraction)[ \t]*\([ \t]*(\w+)[ \t]*,[ \t]*(\w+)[ \t]*\)",
    )
    .expect("valid");
    call.replace_all(text, "${1}(verdikt_testlib_count($2, $3), $3)")
        .into_owned()
}

/// The user's text, marked so that errors and `assert` name its path and lines.
pub fn under_the_name(path: &str, text: &str) -> String {
    let path = literal(path);
    format!("#line 1 {path}\n{text}\n\n#line 1 \"<verdikt>/glue.cpp\"\n")
}

/// The solution goes just before the adapter's class, so that each can use what the other offers.
pub fn within(adapter: &Adapter, outline: &Outline, solution: &str) -> String {
    let start = outline
        .class(ADAPTER)
        .map_or(adapter.text.len(), |class| class.span.start);
    let (path, (above, below)) = (
        adapter.path.display().to_string(),
        adapter.text.split_at(start),
    );
    let below = "\n".repeat(above.matches('\n').count()) + below;
    [
        "using verdikt::reject;\n",
        &under_the_name(&path, above),
        solution,
        &under_the_name(&path, &below),
    ]
    .concat()
}

pub fn write(plan: &Plan, outline: &Outline, job: &Job) -> Built<String> {
    let mut glue = plan
        .owner
        .map(|owner| format!("using verdikt_owner = {owner};\n"))
        .unwrap_or_default();
    let mut functions = String::new();
    for (index, binding) in plan.constructor.iter().chain(&plan.calls).enumerate() {
        let (name, declared) = (binding.name(), binding.declared);
        let arguments = "(static_cast<verdikt_types&&>(verdikt_arguments)...)";
        let is_constructor = index == 0 && plan.constructor.is_some();
        let statement = match plan.owner {
            Some(_) if is_constructor => format!("verdikt_object = new verdikt_owner{arguments}"),
            Some(_) => {
                format!("return static_cast<verdikt_owner*>(verdikt_object)->{name}{arguments}")
            }
            None => format!("return ::{name}{arguments}"),
        };
        let scope = plan.owner.map_or("", |_| "verdikt_owner");
        let address = (!is_constructor).then(|| format!("&{scope}::{name}"));
        glue += &format!(
            "struct verdikt_callee{index} {{\n    template <class... verdikt_types>\n    \
             static decltype(auto) verdikt_call(void*& verdikt_object, verdikt_types&&... verdikt_arguments) {{\n        \
             {statement};\n    }}\n}};\n"
        );
        functions += &format!(
            "    {{{}, \"{}\", ::verdikt::read_step<verdikt_callee{index}, {}, {}, {}>}},\n",
            literal(&declared.name),
            shape(&declared.returns),
            binding.in_place(),
            declared.params.len(),
            params(binding, address, outline),
        );
    }
    let is_class = plan.constructor.is_some();
    let in_place = if is_class {
        None
    } else {
        in_place_shape(&plan.calls[0]).map_err(|reason| misfit(plan.owner, job, &reason))?
    };
    let for_owner = |name, is_needed| match plan.owner {
        Some(_) if is_needed => format!("::verdikt::{name}<verdikt_owner>"),
        _ => "nullptr".to_owned(),
    };
    Ok(format!(
        "{glue}static const ::verdikt::Function verdikt_functions[] = {{\n{functions}}};\n\
         const ::verdikt::Plan verdikt::plan = {{{is_class}, {}, {}, {}, verdikt_functions, {}}};\n",
        in_place.map_or("nullptr".to_owned(), |shape| literal(&shape)),
        for_owner("create", !is_class),
        for_owner("destroy", true),
        plan.calls.len() + usize::from(is_class),
    ))
}

fn in_place_shape(binding: &Binding) -> Result<Option<String>, String> {
    let Some(in_place) = binding.declared.in_place else {
        return Ok(None);
    };
    let param = &binding.declared.params[in_place.param];
    let is_copied = binding.found.is_some_and(|found| {
        let param = &found.params[in_place.param];
        param.ty.is_ok() && !param.spelling.ends_with(['&', '*'])
    });
    if is_copied {
        return Err(format!(
            "the answer is `{}` as the call leaves it, so take it by reference",
            param.name
        ));
    }
    Ok(Some(shape(&param.ty)))
}

/// The compiler deduces the types where it can. An overload's or a constructor's are spelled out.
fn params(binding: &Binding, address: Option<String>, outline: &Outline) -> String {
    let is_generic = binding.found.is_some_and(|found| found.is_generic);
    let has_one_type = !binding.is_overloaded && !is_generic;
    if let Some(address) = address.filter(|_| has_one_type) {
        return format!("decltype(::verdikt::params_of({address}))");
    }
    let spell = |(index, declared): (usize, &Type)| match binding
        .found
        .map(|found| &found.params[index])
    {
        Some(param) if param.ty.is_ok() || has_word(&param.spelling, ANY_NODE) => {
            param.spelling.clone()
        }
        // Otherwise C++ would narrow the argument in silence, where the type is an alias such as `u32`.
        Some(param)
            if is_number(declared) && !is_generic && is_global_name(&param.spelling, outline) =>
        {
            format!(
                "::verdikt::NumberOr<{}, {}&>",
                param.spelling,
                usual_type(declared)
            )
        }
        _ => format!("{}&", usual_type(declared)),
    };
    let types: Vec<_> = binding
        .declared
        .params
        .iter()
        .map(|param| &param.ty)
        .enumerate()
        .map(spell)
        .collect();
    format!("::verdikt::Takes<{}>", types.join(", "))
}

fn is_number(ty: &Type) -> bool {
    matches!(ty, Type::Integer | Type::Long | Type::Double)
}

/// Whether the glue can spell this type too. It cannot if a class or a namespace declares one of its words.
fn is_global_name(spelling: &str, outline: &Outline) -> bool {
    let is_plain = spelling
        .chars()
        .all(|c| c.is_alphanumeric() || "_: &".contains(c));
    let mut depth = 0;
    for [before, token, after] in outline.tokens.iter().array_windows() {
        match before.text {
            "{" => depth += 1,
            "}" => depth -= 1,
            _ => {}
        }
        let is_declared =
            matches!(before.text, "using" | "struct" | "class" | "enum") || after.text == ";";
        if depth > 0 && is_declared && has_word(spelling, token.text) {
            return false;
        }
    }
    is_plain
}

fn usual_type(ty: &Type) -> String {
    let ours = match ty {
        Type::Node(_) => return format!("{ty}*"),
        Type::Nested => return ty.to_string(),
        Type::List(element) => &format!("List<{}>", usual_type(element)),
        Type::Integer | Type::Void | Type::Tuple(_) => "Integer",
        Type::Long => "Long",
        Type::Double => "Double",
        Type::Boolean => "Boolean",
        Type::String => "Text",
        Type::Character => "Character",
    };
    format!("::verdikt::{ours}")
}

fn literal(text: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '?' | '\0'..' ' => format!("\\{:03o}", c as u32),
        _ => c.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
