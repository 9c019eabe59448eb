//! Writes the `main` that connects a solution's functions to the driver.

use heck::ToSnakeCase;

use super::outline::{Callable, Outline, Passing};
use super::standalone::SUPPLIED;
use crate::model::{Class, Function, Interface, Type};
use crate::words::{count, quoted_list, same_identifier};

/// The prelude's types that the file has itself, or has no use for.
pub fn unneeded_in_prelude(outline: &Outline) -> impl Iterator<Item = &'static str> {
    SUPPLIED.into_iter().filter(|name| outline.declares(name) || !outline.mentions(name))
}

/// Fails with what the file lacks.
pub fn write(outline: &Outline, interface: &Interface) -> Result<String, String> {
    let stages = match interface {
        Interface::Function(function) => function_stages(outline, function)?,
        Interface::Class(class) => class_stages(outline, class)?,
        Interface::Stdio => return Ok(String::new()),
    };
    let nodes = [Type::Tree, Type::LinkedList, Type::Nested].into_iter().filter(|ty| interface.mentions(ty));
    let adoptions: String =
        nodes.map(|ty| format!("    ::verdikt_driver::adopt!({ty} = crate::{ty});\n")).collect();
    let [decode, solve, encode] = stages;
    // A module of its own keeps the user's names, such as a `Vec` or a `use Option::*`, out of ours.
    Ok(format!(
        "#[path = \"prelude.rs\"]\nmod verdikt_prelude;\nuse crate::verdikt_prelude::*;\n\
         fn main() {{\n    ::verdikt_driver::serve(verdikt_glue::handle);\n}}\n\
         mod verdikt_glue {{\n    use ::verdikt_driver::wire::*;\n{adoptions}    \
         pub fn handle(call: &mut ::verdikt_driver::Call) {{\n        call.run(\n{decode},\n{solve},\n{encode},\n);\n    }}\n}}\n"
    ))
}

fn shape(ty: &Type) -> String {
    match ty {
        Type::Integer | Type::Long => "Integer".to_owned(),
        Type::Double => "Double".to_owned(),
        Type::Boolean => "Boolean".to_owned(),
        Type::String => "Text".to_owned(),
        Type::Character => "Character".to_owned(),
        Type::Void => "()".to_owned(),
        Type::Tree => "Tree".to_owned(),
        Type::LinkedList => "LinkedList".to_owned(),
        Type::Nested => "Nested".to_owned(),
        Type::List(element) => format!("List<{}>", shape(element)),
        Type::Tuple(parts) => tuple(parts.iter().map(shape)),
    }
}

fn tuple(parts: impl Iterator<Item = String>) -> String {
    format!("({})", parts.map(|part| part + ", ").collect::<String>())
}

/// A function of `problem.json`, and the one in the file that answers to it.
struct Binding<'a> {
    declared: &'a Function,
    found: &'a Callable,
}

impl<'a> Binding<'a> {
    fn find(
        candidates: Vec<&'a Callable>,
        name: &str,
        declared: &'a Function,
        place: &str,
    ) -> Result<Self, String> {
        let named = || candidates.iter().filter(|candidate| same_identifier(candidate.name(), name));
        let arity = declared.params.len();
        // A free helper often shares its name with the method that calls it.
        match named()
            .max_by_key(|found| (found.params.len() == arity, found.owner.is_some(), found.is_public))
        {
            Some(&found) if found.params.len() == arity => Self { declared, found }.type_checked(),
            Some(found) => Err(format!(
                "`{}` takes {}, but is called with {}; correct the function, or problem.json",
                found.name(),
                count(found.params.len(), "parameter"),
                quoted_list(declared.params.iter().map(|param| &param.name)),
            )),
            None => {
                let others = quoted_list(candidates.iter().map(|candidate| candidate.name()));
                let others = if others.is_empty() { others } else { format!(" (it has {others})") };
                Err(format!(
                    "there is no `fn {}` in {place}{others}; add it, or correct problem.json",
                    name.to_snake_case()
                ))
            }
        }
    }

    /// Says in the user's terms what the compiler would say in the driver's.
    fn type_checked(self) -> Result<Self, String> {
        let params = self.declared.params.iter().zip(&self.found.params);
        let params =
            params.map(|(param, found)| (format!("takes `{}` as", found.name), &found.ty, &param.ty));
        let is_judged = self.declared.returns != Type::Void;
        let returns = is_judged.then(|| ("returns".to_owned(), &self.found.returns, &self.declared.returns));
        for (what, found, declared) in params.chain(returns) {
            if let Some(found) = found.as_ref().ok().filter(|found| shape(found) != shape(declared)) {
                let name = self.found.name();
                return Err(format!(
                    "`{name}` {what} `{found}`, where problem.json makes it `{declared}`; correct one of them"
                ));
            }
        }
        Ok(self)
    }

    /// Code that encodes a result. What is returned where nothing is asked for is not judged.
    fn encoding(&self, result: &str) -> String {
        match &self.declared.returns {
            Type::Void => "writer.null();".to_owned(),
            ty => format!("encode::<{}, _>(&{result}, writer);", shape(ty)),
        }
    }

    fn decoded(&self) -> String {
        let params = self.declared.params.iter().zip(&self.found.params);
        tuple(params.map(|(param, found)| {
            format!(
                "\n    /* {} */ decode::<{}, {}>(reader)",
                param.name,
                shape(&param.ty),
                found.owner.unwrap_or("_")
            )
        }))
    }

    fn pattern(&self) -> String {
        tuple((0..self.found.params.len()).map(|index| format!("mut a{index}")))
    }

    fn is_answer(&self, index: usize) -> bool {
        self.declared.in_place.is_some_and(|in_place| in_place.param == index)
    }

    fn arguments(&self) -> String {
        tuple(self.found.params.iter().enumerate().map(|(index, param)| match param.passing {
            Passing::Value if self.is_answer(index) => format!("Clone::clone(&a{index})"),
            Passing::Value => format!("a{index}"),
            Passing::Shared => format!("&a{index}"),
            Passing::Mutable => format!("&mut a{index}"),
        }))
    }

    /// The arguments that outlive the call, so that dropping them is not timed.
    fn kept(&self) -> String {
        let is_kept =
            |&index: &usize| self.found.params[index].passing != Passing::Value || self.is_answer(index);
        tuple((0..self.found.params.len()).filter(is_kept).map(|index| format!("a{index}")))
    }
}

fn function_stages(outline: &Outline, function: &Function) -> Result<[String; 3], String> {
    let candidates =
        outline.functions.iter().filter(|found| found.owner.as_ref().is_none_or(|owner| owner == "Solution"));
    let binding = Binding::find(candidates.collect(), &function.name, function, "`impl Solution`")?;
    let found = binding.found;
    let callee = match (&found.owner, found.takes_self) {
        (None, _) => format!("crate::{}", found.ident),
        (Some(_), false) => format!("crate::Solution::{}", found.ident),
        (Some(_), true) => format!("(crate::Solution {{}}).{}", found.ident),
    };
    let mut encoding = binding.encoding("returned");
    if let Some(in_place) = function.in_place {
        let (index, param) = (in_place.param, &function.params[in_place.param]);
        if found.params[index].passing != Passing::Mutable && param.ty != Type::Tree {
            return Err(format!(
                "the answer is `{}` as the call leaves it, so take it by `&mut`",
                param.name
            ));
        }
        encoding = format!(
            "writer.list(2);\n    {encoding}\n    encode::<{}, _>(&a{index}, writer);",
            shape(&param.ty)
        );
    }
    let kept = binding.kept();
    Ok([
        format!("|reader| {}", binding.decoded()),
        format!("|{}| ({callee}{}, {kept})", binding.pattern(), binding.arguments()),
        format!("|(returned, {kept}), writer| {{\n    {encoding}\n}}"),
    ])
}

/// Each method has a queue of arguments and one of results, so that only the calls are timed.
fn class_stages(outline: &Outline, class: &Class) -> Result<[String; 3], String> {
    let name = &class.constructor.name;
    let is_member =
        |found: &&Callable| found.owner.as_ref().is_some_and(|owner| same_identifier(owner, name));
    let find = |wanted: &str, declared| {
        Binding::find(
            outline.functions.iter().filter(is_member).collect(),
            wanted,
            declared,
            &format!("`impl {name}`"),
        )
    };
    let constructor = find("new", &class.constructor)?;
    let methods =
        class.methods.iter().map(|method| find(&method.name, method)).collect::<Result<Vec<_>, _>>()?;
    let each = |write: &dyn Fn(usize, &Binding) -> String| -> String {
        methods.iter().enumerate().map(|(index, method)| write(index, method)).collect()
    };
    let dispatch = |arm: &dyn Fn(usize, &Binding) -> String| {
        let arms = each(&|index, method| format!("    {index} => {{ {} }}\n", arm(index, method)));
        format!("for &operation in &operations {{ match operation {{\n{arms}    _ => {{}}\n}} }}")
    };
    let owner = constructor.found.owner.as_deref().unwrap_or(name);
    let queues = each(&|index, _| format!("mut in{index}, mut out{index}, "));
    Ok([
        format!(
            "|reader| {{\nlet operations = reader.operations(&[{}]);\nlet first = {};\n{}{}\n{}(operations, first, {})\n}}",
            each(&|_, method| format!("{:?}, ", method.declared.name)),
            constructor.decoded(),
            each(&|index, _| format!("let mut in{index} = Vec::new();\n")),
            dispatch(&|index, method| format!("reader.list(); in{index}.push({});", method.decoded())),
            each(&|index, _| format!(
                "in{index}.reverse();\nlet out{index} = Vec::with_capacity(in{index}.len());\n"
            )),
            queues.replace("mut ", ""),
        ),
        format!(
            "|(operations, {}, {queues})| {{\nlet mut object = crate::{owner}::new{};\n{}\n(operations, object, {})\n}}",
            constructor.pattern(),
            constructor.arguments(),
            dispatch(&|index, method| {
                let call = match method.found.takes_self {
                    true => format!("object.{}", method.found.ident),
                    false => format!("crate::{owner}::{}", method.found.ident),
                };
                format!(
                    "let {} = in{index}.pop().unwrap(); out{index}.push({call}{});",
                    method.pattern(),
                    method.arguments()
                )
            }),
            queues.replace("mut ", ""),
        ),
        format!(
            "|(operations, object, {queues}), writer| {{\n{}writer.list(operations.len() + 1);\nwriter.null();\n{}\n}}",
            each(&|index, _| format!("out{index}.reverse();\n")),
            dispatch(&|index, method| method.encoding(&format!("out{index}.pop().unwrap()"))),
        ),
    ])
}
