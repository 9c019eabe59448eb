//! Edits a Rust solution from a user's own repository, so that it compiles alone.
//!
//! Such a file often has tests, a `main`, and imports such as `use crate::util::TreeNode;` that
//! refer to the rest of the repository. These items are replaced by spaces, so the remaining code
//! keeps its line numbers. verdikt then supplies `TreeNode` and the like itself.
//!
//! In this file, `declared_names` are the names of the types and modules that the solution defines,
//! and of the crates in `verdikt.toml`. An import of one of those is kept.

use std::collections::HashSet;
use std::path::Path;

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, Item, Lit, Meta, UseTree};

use super::supplied;
use crate::words::blank_out;

/// The `#![...]` attributes to remove. They set a repository's rules for lints, or enable nightly
/// benchmarks, and have no effect on a solution's answers.
const REMOVED_ATTRIBUTES: [&str; 4] = ["deny", "forbid", "feature", "no_main"];

/// A crate with one of these words in its name is taken to be a repository's library of types such
/// as `TreeNode`.
const HELPER_CRATE_WORDS: [&str; 5] = ["leetcode", "util", "common", "prelude", "helper"];

/// Returns the edited text. `file` must be the result of parsing `text`.
pub fn make_standalone(text: &str, file: &syn::File, declared_names: &HashSet<String>) -> String {
    let mut text = text.to_owned();
    for attribute in &file.attrs {
        if REMOVED_ATTRIBUTES
            .iter()
            .any(|name| attribute.path().is_ident(name))
        {
            blank_out(&mut text, attribute.span().byte_range());
        }
    }
    for item in &file.items {
        if should_remove(item, declared_names) {
            blank_out(&mut text, item.span().byte_range());
        } else if let Item::Impl(block) = item
            && let syn::Type::Path(ty) = &*block.self_ty
            && let Some(first) = ty.path.segments.first()
            && first.ident == "super"
        {
            // The file becomes the root of its crate, so the `super` in `impl super::Solution` must
            // become `crate`. The two words have the same length, so no offset changes.
            text.replace_range(first.ident.span().byte_range(), "crate");
        }
    }
    text
}

/// Removes any doc comments at the very end of a file, and returns whether there were some.
///
/// LeetCode's stubs for classes end with a `/** ... */` comment. That is a syntax error unless an
/// item follows it, and on LeetCode the site appends such an item.
pub fn remove_trailing_doc_comments(text: &mut String, tokens: TokenStream) -> bool {
    let tokens: Vec<_> = tokens.into_iter().collect();
    let mut comments_start = None;
    for token in tokens.iter().rev() {
        let range = token.span().byte_range();
        let token_text = &text[range.clone()];
        let is_doc_comment = token_text.starts_with("/**") || token_text.starts_with("///");
        if !is_doc_comment {
            break;
        }
        comments_start = Some(range.start);
    }
    let Some(start) = comments_start else {
        return false;
    };
    blank_out(text, start..text.len());
    true
}

/// Returns whether [`make_standalone`] removes this top-level item.
pub fn should_remove(item: &Item, declared_names: &HashSet<String>) -> bool {
    if is_test_code(item) {
        return true;
    }
    match item {
        Item::Fn(function) => function.sig.ident == "main",
        Item::Mod(module) => is_module_of_repository(module),
        Item::ExternCrate(item) => !is_available(&item.ident, declared_names),
        Item::Use(item) => imports_from_repository(&item.tree, declared_names),
        Item::Impl(block) => implements_trait_of_repository(block, declared_names),
        _ => false,
    }
}

/// Returns whether an item has `#[cfg(test)]`, `#[test]` or `#[bench]`.
pub fn is_test_code(item: &Item) -> bool {
    let attributes = match item {
        Item::Fn(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => return false,
    };
    attributes.iter().any(is_test_attribute)
}

fn is_test_attribute(attribute: &Attribute) -> bool {
    match &attribute.meta {
        Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        meta => meta.path().is_ident("test") || meta.path().is_ident("bench"),
    }
}

/// Returns whether this is a `mod name;` whose file was left behind in the user's repository.
fn is_module_of_repository(module: &syn::ItemMod) -> bool {
    let is_inline = module.content.is_some();
    // A name that starts with `_` is the convention for a module beside a solution. Such a module
    // is kept even if its file is missing, so that the compiler reports the missing file.
    let is_meant_to_be_here = module.ident.to_string().starts_with('_');
    !is_inline && !module_file_exists(module) && !is_meant_to_be_here
}

/// Returns whether a module has a `#[path]` attribute with the path of an existing file. The
/// `file_references` module has given every `mod name;` such an attribute, with an absolute path.
pub fn module_file_exists(module: &syn::ItemMod) -> bool {
    for attribute in &module.attrs {
        if let Meta::NameValue(pair) = &attribute.meta
            && pair.path.is_ident("path")
            && let Expr::Lit(literal) = &pair.value
            && let Lit::Str(file) = &literal.lit
            && Path::new(&file.value()).is_file()
        {
            return true;
        }
    }
    false
}

/// Returns whether a path that starts with `name` can be resolved when the file is compiled alone.
fn is_available(name: &syn::Ident, declared_names: &HashSet<String>) -> bool {
    let name = name.to_string();
    let is_standard = matches!(name.as_str(), "std" | "core" | "alloc" | "self");
    let is_supplied = supplied::CRATES
        .iter()
        .any(|(supplied, _)| name == *supplied);
    is_standard || is_supplied || declared_names.contains(&name)
}

/// Returns whether a block is like `impl super::Solution for ...`, with a trait from another file.
fn implements_trait_of_repository(block: &syn::ItemImpl, declared_names: &HashSet<String>) -> bool {
    let Some((trait_path, _)) = &block.trait_ else {
        return false;
    };
    let names: Vec<String> = trait_path
        .segments
        .iter()
        .map(|segment| segment.ident.to_string())
        .collect();
    match &names[..] {
        [first, ..] if first == "super" => true,
        [first, second, ..] if first == "crate" => !declared_names.contains(second),
        _ => false,
    }
}

/// Returns whether a `use` refers to a part of the user's repository that was not copied with the
/// solution.
fn imports_from_repository(tree: &UseTree, declared_names: &HashSet<String>) -> bool {
    let UseTree::Path(path) = tree else {
        return false;
    };
    let first_name = path.ident.to_string();
    match (first_name.as_str(), &*path.tree) {
        ("crate", UseTree::Path(next)) => !declared_names.contains(&next.ident.to_string()),
        ("crate" | "super", _) => true,
        // An unknown first name may be a real crate that is missing, and the compiler should report
        // that. So the import is removed only if verdikt supplies what it imports.
        _ => {
            !is_available(&path.ident, declared_names)
                && imports_supplied_type(&path.tree, &first_name)
        }
    }
}

/// Returns whether an import from the crate `crate_name` brings in a type that verdikt supplies.
fn imports_supplied_type(tree: &UseTree, crate_name: &str) -> bool {
    match tree {
        UseTree::Path(path) => imports_supplied_type(&path.tree, crate_name),
        UseTree::Name(name) => supplied::type_names().any(|supplied| name.ident == supplied),
        UseTree::Group(group) => group
            .items
            .iter()
            .any(|item| imports_supplied_type(item, crate_name)),
        // A `*` does not show what it imports, so this guesses from the crate's name.
        UseTree::Glob(_) => HELPER_CRATE_WORDS
            .iter()
            .any(|word| crate_name.contains(word)),
        UseTree::Rename(_) => false,
    }
}
