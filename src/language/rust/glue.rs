//! Writes the `main` that connects a solution's functions to the driver.

use heck::ToSnakeCase;

use super::outline::Outline;
use super::supplied::is_shared;
use crate::language::plan::{self, Offer, Plan};
use crate::language::{Built, Declaration, DeclaredParam, Job, Passing};
use crate::model::{ANY_NODE, Function, NodeType, Param, Type};

pub fn offer(outline: &Outline) -> Offer<'_> {
    Offer {
        can_hold: |parameter, argument| shape(parameter) == shape(argument),
        spell: |name, owner| {
            [
                format!("fn {}", name.to_snake_case()),
                format!("impl {owner}"),
            ]
        },
        ..Offer::new(&[], &outline.functions)
    }
}

/// In a module of its own, an adapter's imports and private names meet none of the solution's.
pub fn adapter_module(adapter: &Outline) -> String {
    format!(
        "{}\nuse crate::*;\nuse ::verdikt_driver::reject;\n",
        adapter.standalone_text
    )
}

/// `any_node` is the node type whose class is called `Node`.
pub fn write(plan: &Plan, any_node: Option<&NodeType>, job: &Job) -> Built<String> {
    let path = plan
        .owner
        .map_or("crate".to_owned(), |owner| format!("crate::{owner}"));
    let bindings = plan
        .constructor
        .iter()
        .chain(&plan.calls)
        .map(|binding| Binding::new(binding, &path));
    let stages = bindings
        .collect::<Result<Vec<_>, _>>()
        .and_then(|bindings| match plan.constructor {
            Some(_) => Ok(class_stages(&bindings[0], &bindings[1..], &path)),
            None => function_stages(&bindings[0], &path),
        });
    let [decode, solve, encode] =
        stages.map_err(|reason| plan::misfit(plan.owner, job, &reason))?;
    let used = Type::classes().filter(|(_, ty)| job.interface.mentions(ty));
    let adoptions: String = used.map(|(_, ty)| adoption(&ty, any_node)).collect();
    // A module of its own keeps the user's names, such as a `Vec` or a `use Option::*`, out of ours.
    Ok(format!(
        "#[path = \"prelude.rs\"]\nmod verdikt_prelude;\nuse crate::verdikt_prelude::*;\n\
         #[path = \"adapter.rs\"]\nmod verdikt_adapter;\nuse crate::verdikt_adapter::*;\n\
         fn main() {{\n    ::verdikt_driver::serve(verdikt_glue::handle);\n}}\n\
         mod verdikt_glue {{\n    use ::verdikt_driver::wire::*;\n{adoptions}    \
         pub fn handle(call: &mut ::verdikt_driver::Call) {{\n        call.run(\n{decode},\n{solve},\n{encode},\n);\n    }}\n}}\n"
    ))
}

/// Tells the driver the fields of whichever type of this name the solution sees.
fn adoption(ty: &Type, any_node: Option<&NodeType>) -> String {
    let Type::Node(node) = ty else {
        return format!("    ::verdikt_driver::adopt!(nested crate::{ty});\n");
    };
    let fields = node
        .values()
        .iter()
        .copied()
        .chain(node.links.iter().map(|link| link.name));
    let fields: String = fields
        .map(|field| format!(", {}", field.to_snake_case()))
        .collect();
    let ownership = if is_shared(node) { "shared" } else { "boxed" };
    let name = if any_node == Some(node) {
        ANY_NODE
    } else {
        node.name
    };
    format!("    ::verdikt_driver::adopt!({ownership} crate::{name}{fields});\n")
}

fn has_shared_nodes(ty: &Type) -> bool {
    ty.innermost().node().is_some_and(is_shared)
}

fn shape(ty: &Type) -> String {
    match ty {
        Type::Integer | Type::Long => "Integer".to_owned(),
        Type::Double => "Double".to_owned(),
        Type::Boolean => "Boolean".to_owned(),
        Type::String => "Text".to_owned(),
        Type::Character => "Character".to_owned(),
        Type::Void => "()".to_owned(),
        Type::Node(node) => format!("Graph<{}>", node.row()),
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
    found: &'a Declaration,
}

impl<'a> Binding<'a> {
    /// Says in the user's terms what the compiler would say in the driver's.
    fn new(
        &plan::Binding {
            declared, found, ..
        }: &plan::Binding<'a>,
        path: &str,
    ) -> Result<Self, String> {
        let owner = path.trim_start_matches("crate::");
        let found =
            found.ok_or_else(|| format!("there is no `fn new` in `impl {owner}`; add it"))?;
        match &found.returns {
            Ok(returns)
                if declared.returns != Type::Void && shape(returns) != shape(&declared.returns) =>
            {
                Err(plan::clash(
                    &format!("`{}` returns", found.name),
                    returns,
                    &declared.returns,
                ))
            }
            _ => Ok(Self { declared, found }),
        }
    }

    /// The call, on `object` if it is a method.
    fn call(&self, path: &str, object: &str) -> String {
        let receiver = if self.found.takes_self {
            format!("{object}.")
        } else {
            format!("{path}::")
        };
        format!("{receiver}r#{}{}", self.found.name, self.arguments())
    }

    /// Code that encodes a result. What is returned where nothing is asked for is not judged.
    fn encoding(&self, result: &str) -> String {
        match &self.declared.returns {
            Type::Void => "writer.null();".to_owned(),
            ty => format!("encode::<{}, _>(&{result}, writer);", shape(ty)),
        }
    }

    fn decoded(&self) -> String {
        let decode = |(param, found): (&Param, &DeclaredParam)| {
            format!(
                "\n    /* {} */ decode::<{}, {}>(reader)",
                param.name,
                shape(&param.ty),
                found.spelling
            )
        };
        tuple(
            self.declared
                .params
                .iter()
                .zip(&self.found.params)
                .map(decode),
        )
    }

    fn pattern(&self) -> String {
        tuple((0..self.found.params.len()).map(|index| format!("mut a{index}")))
    }

    fn is_answer(&self, index: usize) -> bool {
        self.declared
            .in_place
            .is_some_and(|in_place| in_place.param == index)
    }

    fn arguments(&self) -> String {
        tuple(
            self.found
                .params
                .iter()
                .enumerate()
                .map(|(index, param)| match param.passing {
                    Passing::Value if self.is_answer(index) => format!("Clone::clone(&a{index})"),
                    Passing::Value => format!("a{index}"),
                    Passing::Shared => format!("&a{index}"),
                    Passing::Mutable => format!("&mut a{index}"),
                }),
        )
    }

    /// The arguments that outlive the call, so that dropping them is not timed.
    fn kept(&self) -> String {
        let is_kept = |&index: &usize| {
            self.found.params[index].passing != Passing::Value || self.is_answer(index)
        };
        tuple(
            (0..self.found.params.len())
                .filter(is_kept)
                .map(|index| format!("a{index}")),
        )
    }
}

fn function_stages(binding: &Binding, path: &str) -> Result<[String; 3], String> {
    let mut encoding = binding.encoding("returned");
    if let Some(in_place) = binding.declared.in_place {
        let (index, Param { name, ty, .. }) =
            (in_place.param, &binding.declared.params[in_place.param]);
        if binding.found.params[index].passing != Passing::Mutable
            && !ty.node().is_some_and(is_shared)
        {
            return Err(format!(
                "the answer is `{name}` as the call leaves it, so take it by `&mut`"
            ));
        }
        encoding = format!(
            "writer.list(2);\n    {encoding}\n    encode::<{}, _>(&a{index}, writer);",
            shape(ty)
        );
    }
    let (call, kept) = (
        binding.call(path, &format!("({path} {{}})")),
        binding.kept(),
    );
    Ok([
        format!("|reader| {}", binding.decoded()),
        format!("|{}| ({call}, {kept})", binding.pattern()),
        format!("|(returned, {kept}), writer| {{\n    {encoding}\n}}"),
    ])
}

/// Each method has a queue of arguments and one of results, so that only the calls are timed.
fn class_stages(constructor: &Binding, methods: &[Binding], path: &str) -> [String; 3] {
    let each = |write: &dyn Fn(usize, &Binding) -> String| -> String {
        methods
            .iter()
            .enumerate()
            .map(|(index, method)| write(index, method))
            .collect()
    };
    let dispatch = |arm: &dyn Fn(usize, &Binding) -> String| {
        let arms = each(&|index, method| format!("    {index} => {{ {} }}\n", arm(index, method)));
        format!("for &operation in &operations {{ match operation {{\n{arms}    _ => {{}}\n}} }}")
    };
    let names = each(&|_, method| format!("{:?}, ", method.declared.name));
    let queues = each(&|index, _| format!("in{index}, out{index}, "));
    let taken_queues = each(&|index, _| format!("mut in{index}, mut out{index}, "));
    let open = each(&|index, _| format!("let mut in{index} = Vec::new();\n"));
    let read =
        dispatch(&|index, method| format!("reader.list(); in{index}.push({});", method.decoded()));
    let close = each(&|index, _| {
        format!("in{index}.reverse();\nlet out{index} = Vec::with_capacity(in{index}.len());\n")
    });
    let run = dispatch(&|index, method| {
        let (mut call, returns) = (method.call(path, "object"), &method.declared.returns);
        // Its nodes are shared with the object, so a later operation could change them.
        if has_shared_nodes(returns) {
            call = format!(
                "::verdikt_driver::encode_now::<{}, _>({call})",
                shape(returns)
            );
        }
        format!(
            "let {} = in{index}.pop().unwrap(); out{index}.push({call});",
            method.pattern()
        )
    });
    let rewind = each(&|index, _| format!("out{index}.reverse();\n"));
    let write = dispatch(
        &|index, method| match has_shared_nodes(&method.declared.returns) {
            true => format!("writer.append(&out{index}.pop().unwrap());"),
            false => method.encoding(&format!("out{index}.pop().unwrap()")),
        },
    );
    let (first, pattern, create) = (
        constructor.decoded(),
        constructor.pattern(),
        constructor.call(path, ""),
    );
    [
        format!(
            "|reader| {{\nlet operations = reader.operations(&[{names}]);\nlet first = {first};\n\
             {open}{read}\n{close}(operations, first, {queues})\n}}"
        ),
        format!(
            "|(operations, {pattern}, {taken_queues})| {{\nlet mut object = {create};\n\
             {run}\n(operations, object, {queues})\n}}"
        ),
        format!(
            "|(operations, object, {taken_queues}), writer| {{\n{rewind}\
             writer.list(operations.len() + 1);\nwriter.null();\n{write}\n}}"
        ),
    ]
}
