//! Writes the code around a solution. What follows it is subject to its macros, so every name there is ours.

use crate::language::plan::{Binding, Plan, shape};
use crate::language::{Built, Job};
use crate::model::Type;

pub fn preface(supplied: &[&str]) -> String {
    let usings: String = supplied.iter().map(|name| format!("using verdikt::supplied::{name};\n")).collect();
    format!("using namespace std;\n{usings}#define main verdikt_unused_main\n")
}

/// The user's text, marked so that errors and `assert` name its path and lines.
pub fn under_the_name(path: &str, text: &str) -> String {
    let path = literal(path);
    format!("#line 1 {path}\n{text}\n\n#line 1 \"<verdikt>/glue.cpp\"\n")
}

pub fn write(plan: &Plan, job: &Job) -> Built<String> {
    let mut glue = plan.owner.map(|owner| format!("using verdikt_owner = {owner};\n")).unwrap_or_default();
    let mut functions = String::new();
    for (index, binding) in plan.constructor.iter().chain(&plan.calls).enumerate() {
        let (name, declared) = (binding.name(), binding.declared);
        let arguments = "(static_cast<verdikt_types&&>(verdikt_arguments)...)";
        let is_constructor = index == 0 && plan.constructor.is_some();
        let (statement, address) = match plan.owner {
            Some(_) if is_constructor => (format!("verdikt_object = new verdikt_owner{arguments}"), None),
            Some(_) => (
                format!("return static_cast<verdikt_owner*>(verdikt_object)->{name}{arguments}"),
                Some(format!("&verdikt_owner::{name}")),
            ),
            None => (format!("return ::{name}{arguments}"), Some(format!("&::{name}"))),
        };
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
            params(binding, address),
        );
    }
    let is_class = plan.constructor.is_some();
    let in_place = if is_class { None } else { in_place_shape(&plan.calls[0], job)? };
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

fn in_place_shape(binding: &Binding, job: &Job) -> Built<Option<String>> {
    let Some(in_place) = binding.declared.in_place else { return Ok(None) };
    let param = &binding.declared.params[in_place.param];
    let is_copied = binding.found.is_some_and(|found| {
        found.declaration.params[in_place.param].ty.is_ok()
            && !found.spellings[in_place.param].ends_with(['&', '*'])
    });
    if is_copied {
        let reason = format!("the answer is `{}` as the call leaves it, so take it by reference", param.name);
        return Err(job.rejection(&reason));
    }
    Ok(Some(shape(&param.ty)))
}

/// The compiler deduces the types where it can. An overload's or a constructor's are spelled out.
fn params(binding: &Binding, address: Option<String>) -> String {
    let has_one_type = !binding.is_overloaded && binding.found.is_none_or(|found| !found.is_generic);
    if let Some(address) = address.filter(|_| has_one_type) {
        return format!("decltype(::verdikt::params_of({address}))");
    }
    let spell = |(index, declared): (usize, &Type)| match binding.found {
        Some(found) if found.declaration.params[index].ty.is_ok() => found.spellings[index].clone(),
        _ => format!("{}&", usual_type(declared)),
    };
    let types: Vec<_> =
        binding.declared.params.iter().map(|param| &param.ty).enumerate().map(spell).collect();
    format!("::verdikt::Takes<{}>", types.join(", "))
}

fn usual_type(ty: &Type) -> String {
    let ours = match ty {
        Type::Tree | Type::LinkedList => return format!("{ty}*"),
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
