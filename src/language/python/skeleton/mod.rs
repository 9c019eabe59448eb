//! The Python code that `verdikt scaffold` writes. Such a *skeleton* raises `NotImplementedError`
//! where the user's code goes.
//!
//! | File | Writes |
//! |---|---|
//! | This file | Functions and classes |
//! | `program.rs` | Whole programs, which read their input as text |
//! | `reader.rs` | The statements with which a whole program reads the problem's `format` |

mod program;
mod reader;

use self::reader::RESERVED_WORDS;
use crate::format::Format;
use crate::language::skeleton::{
    FunctionRequest, ProgramRequest, Skeletons, class_conflict, param_names, unreserved,
};
use crate::model::{Function, Type};
use crate::words::{has_word, indent};

pub struct PythonSkeletons;

impl Skeletons for PythonSkeletons {
    fn program(&self, request: &ProgramRequest) -> Result<String, String> {
        Ok(program::write(request))
    }

    fn functions(&self, request: &FunctionRequest) -> Option<String> {
        let mut definitions = Vec::new();
        if let Some(constructor) = request.constructor() {
            definitions.push(definition(request, "__init__", constructor));
        }
        for function in request.functions() {
            let name = self.identifier(&function.name);
            definitions.push(definition(request, &name, function));
        }
        let definitions = definitions.join("\n");
        if !request.role.is_solution() {
            return Some(definitions);
        }
        let class = request.class_name();
        Some(format!("class {class}:\n{}", indent(&definitions, 4)))
    }

    fn can_read(&self, format: &Format) -> bool {
        format.read_steps().is_some()
    }

    fn identifier(&self, name: &str) -> String {
        unreserved(name, RESERVED_WORDS)
    }

    fn template_conflict(&self, template: &str, class: &str) -> Option<String> {
        // Python runs a file's statements when verdikt loads the solution, and there is no input then.
        let reads_input = template.contains("input(") || has_word(template, "stdin");
        if reads_input && !has_word(template, "__name__") {
            let reason = "the template may read standard input as soon as it is loaded, \
                          because it has no `if __name__ == \"__main__\"`";
            return Some(reason.to_owned());
        }
        class_conflict(template, class)
    }
}

fn definition(request: &FunctionRequest, name: &str, function: &Function) -> String {
    let mut params = Vec::new();
    if request.role.is_solution() {
        params.push("self".to_owned());
    }
    let names = param_names(function, &PythonSkeletons);
    for (param, name) in function.params.iter().zip(names) {
        params.push(format!("{name}: {}", type_name(request, &param.ty)));
    }
    let params = params.join(", ");
    let returns = type_name(request, &function.returns);
    format!("def {name}({params}) -> {returns}:\n    raise NotImplementedError\n")
}

fn type_name(request: &FunctionRequest, ty: &Type) -> String {
    match ty {
        Type::Integer | Type::Long => "int".to_owned(),
        Type::Double => "float".to_owned(),
        Type::Boolean => "bool".to_owned(),
        Type::String | Type::Character => "str".to_owned(),
        Type::Void => "None".to_owned(),
        Type::NestedInteger => request.name_of(ty),
        Type::Node(_) => format!("Optional[{}]", request.name_of(ty)),
        Type::List(element) => format!("list[{}]", type_name(request, element)),
        Type::Tuple(parts) if parts.is_empty() => "tuple".to_owned(),
        Type::Tuple(parts) => {
            let parts: Vec<String> = parts.iter().map(|ty| type_name(request, ty)).collect();
            format!("tuple[{}]", parts.join(", "))
        }
    }
}
