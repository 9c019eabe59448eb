//! Converts a parsed Rust function into a [`Declaration`], the form that all languages share.

use syn::ext::IdentExt;
use syn::{FnArg, Pat, ReturnType, Visibility};

use super::tokens::{CodeWords, block_text};
use crate::language::declaration::{Declaration, DeclaredParam, PassedBy};
use crate::model::Type;

/// Describes a function. `text` is the source that it was parsed from, and `owner` is the type of
/// its `impl` block.
pub fn to_declaration(
    text: &str,
    owner: Option<&str>,
    visibility: &Visibility,
    signature: &syn::Signature,
    body: &syn::Block,
) -> Declaration {
    let mut params = Vec::new();
    for input in &signature.inputs {
        if let FnArg::Typed(param) = input {
            params.push(convert_param(params.len(), param));
        }
    }
    let returns = match &signature.output {
        ReturnType::Type(_, ty) => convert_type(ty),
        ReturnType::Default => Ok(Type::Void),
    };
    let mut body_words = CodeWords::default();
    body_words.add_text(block_text(text, body));

    let name = signature.ident.unraw().to_string();
    let start = signature.ident.span().byte_range().start;
    Declaration {
        is_constructor: owner.is_some() && signature.ident == "new",
        is_public: !matches!(visibility, Visibility::Inherited),
        takes_self: signature.receiver().is_some(),
        names_used: body_words.all,
        is_placeholder: body.stmts.iter().all(is_todo),
        ..Declaration::new(owner, &name, start, params, returns)
    }
}

/// Returns whether a statement is `todo!()` or `unimplemented!()`.
fn is_todo(statement: &syn::Stmt) -> bool {
    let macro_name = match statement {
        syn::Stmt::Macro(statement) => &statement.mac.path,
        syn::Stmt::Expr(syn::Expr::Macro(expression), _) => &expression.mac.path,
        _ => return false,
    };
    macro_name.is_ident("todo") || macro_name.is_ident("unimplemented")
}

/// Converts the parameter at `index`. A parameter without a single name, such as `(a, b)`, is
/// called `arg0`, `arg1` and so on.
fn convert_param(index: usize, param: &syn::PatType) -> DeclaredParam {
    let name = match &*param.pat {
        Pat::Ident(pattern) => pattern.ident.unraw().to_string(),
        _ => format!("arg{index}"),
    };
    let passing = match &*param.ty {
        syn::Type::Reference(reference) if reference.mutability.is_some() => {
            PassedBy::MutableReference
        }
        syn::Type::Reference(_) => PassedBy::SharedReference,
        _ => PassedBy::Value,
    };
    DeclaredParam {
        name,
        ty: convert_type(&param.ty),
        passing,
        type_text: owned_type_text(&param.ty).to_owned(),
    }
}

/// Returns the type in which generated code holds an argument for a parameter of the type `ty`.
///
/// The compiler can usually infer that type, so the result is `_`. But it cannot infer which type
/// owns a borrowed slice or `str`.
fn owned_type_text(ty: &syn::Type) -> &'static str {
    let syn::Type::Reference(reference) = ty else {
        return "_";
    };
    if matches!(*reference.elem, syn::Type::Slice(_)) {
        "::std::vec::Vec<_>"
    } else if last_path_segment(&reference.elem).is_some_and(|segment| segment.ident == "str") {
        "::std::string::String"
    } else {
        "_"
    }
}

/// Returns the `Vec<i32>` of `std::vec::Vec<i32>`, or `None` if the type is not a path.
pub fn last_path_segment(ty: &syn::Type) -> Option<&syn::PathSegment> {
    match ty {
        syn::Type::Path(path) => path.path.segments.last(),
        _ => None,
    }
}

/// Converts a Rust type. If `problem.json` has no matching type, the error describes the
/// unsupported part.
fn convert_type(ty: &syn::Type) -> Result<Type, String> {
    match ty {
        syn::Type::Reference(reference) => convert_type(&reference.elem),
        syn::Type::Slice(slice) => Ok(convert_type(&slice.elem)?.list_of()),
        syn::Type::Tuple(tuple) if tuple.elems.is_empty() => Ok(Type::Void),
        _ => match last_path_segment(ty) {
            Some(segment) => convert_named_type(segment),
            None => Err("a tuple, an array or the like".to_owned()),
        },
    }
}

fn convert_named_type(segment: &syn::PathSegment) -> Result<Type, String> {
    let name = segment.ident.to_string();
    match name.as_str() {
        "i8" | "i16" | "i32" | "u8" | "u16" => Ok(Type::Integer),
        "i64" | "u32" | "u64" | "isize" | "usize" | "i128" | "u128" => Ok(Type::Long),
        "f32" | "f64" => Ok(Type::Double),
        "bool" => Ok(Type::Boolean),
        "char" => Ok(Type::Character),
        "String" | "str" => Ok(Type::String),
        "Vec" => Ok(convert_type_argument(segment)?.list_of()),
        // These are supported only around a node of a tree, a list or a graph, as in
        // `Option<Rc<RefCell<TreeNode>>>`.
        "Option" | "Rc" | "RefCell" | "Box" => match convert_type_argument(segment)? {
            node @ Type::Node(_) => Ok(node),
            _ => Err(name),
        },
        // `TreeLink` is a common alias for a link to a `TreeNode`.
        _ => Type::from_class_name(&name.replace("Link", "Node")).ok_or(name),
    }
}

/// Converts the `T` in a type such as `Vec<T>`.
fn convert_type_argument(segment: &syn::PathSegment) -> Result<Type, String> {
    if let syn::PathArguments::AngleBracketed(arguments) = &segment.arguments
        && let Some(syn::GenericArgument::Type(argument)) = arguments.args.first()
    {
        return convert_type(argument);
    }
    Err(segment.ident.to_string())
}
