//! Blanks what ties a file to its home repository, so that it builds alone and keeps its lines.

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use proc_macro2::TokenStream;
use syn::spanned::Spanned;
use syn::{Attribute, Expr, ExprLit, Item, Lit, Meta, MetaNameValue, UseTree};

use super::supplied::{self, CRATES};
use crate::words::blank;

pub fn make(text: &str, file: &syn::File, declared: &HashSet<String>) -> String {
    let mut text = text.to_owned();
    // A repository's lint policy and nightly benchmarks say nothing about its answers.
    let is_policy = |attribute: &&Attribute| {
        ["deny", "forbid", "feature", "no_main"]
            .iter()
            .any(|name| attribute.path().is_ident(name))
    };
    for attribute in file.attrs.iter().filter(is_policy) {
        blank(&mut text, attribute.span().byte_range());
    }
    for item in &file.items {
        if is_left_out(item, declared) {
            blank(&mut text, item.span().byte_range());
        } else if let Item::Impl(block) = item
            && let syn::Type::Path(ty) = &*block.self_ty
            && let Some(first) = ty
                .path
                .segments
                .first()
                .filter(|first| first.ident == "super")
        {
            text.replace_range(first.ident.span().byte_range(), "crate");
        }
    }
    text
}

/// LeetCode's class stubs end with a `/** … */` that documents nothing, which is a syntax error
/// unless its judge appends code. Returns whether there was one.
pub fn blank_closing_docs(text: &mut String, tokens: TokenStream) -> bool {
    let is_doc = |range: &Range<usize>| {
        ["/**", "///"]
            .iter()
            .any(|mark| text[range.clone()].starts_with(mark))
    };
    let ranges: Vec<_> = tokens
        .into_iter()
        .map(|token| token.span().byte_range())
        .collect();
    let Some(first) = ranges.into_iter().rev().take_while(is_doc).last() else {
        return false;
    };
    blank(text, first.start..text.len());
    true
}

pub fn is_for_tests(item: &Item) -> bool {
    let attributes = match item {
        Item::Fn(item) => &item.attrs,
        Item::Mod(item) => &item.attrs,
        Item::Impl(item) => &item.attrs,
        Item::Struct(item) => &item.attrs,
        Item::Use(item) => &item.attrs,
        _ => return false,
    };
    attributes.iter().any(|attribute| match &attribute.meta {
        Meta::List(list) => list.path.is_ident("cfg") && list.tokens.to_string() == "test",
        meta => meta.path().is_ident("test") || meta.path().is_ident("bench"),
    })
}

pub fn is_left_out(item: &Item, declared: &HashSet<String>) -> bool {
    is_for_tests(item)
        || match item {
            Item::Fn(function) => function.sig.ident == "main",
            Item::Mod(module) => {
                module.content.is_none() && !has_file(module) && !is_own_library(module)
            }
            Item::ExternCrate(item) => {
                !is_known_crate(&item.ident) && !declared.contains(&item.ident.to_string())
            }
            Item::Use(item) => is_from_home(&item.tree, declared),
            Item::Impl(block) => {
                block.trait_.as_ref().is_some_and(|(path, _)| {
                    match Vec::from_iter(&path.segments)[..] {
                        [first, ..] if first.ident == "super" => true,
                        [first, second, ..] => {
                            first.ident == "crate" && !declared.contains(&second.ident.to_string())
                        }
                        _ => false,
                    }
                })
            }
            _ => false,
        }
}

/// A name that starts with `_` marks a file beside the solution, so it is a fault if that file is missing.
fn is_own_library(module: &syn::ItemMod) -> bool {
    module.ident.to_string().starts_with('_')
}

/// Whether a module's file is there. One that is has been given its absolute path.
pub fn has_file(module: &syn::ItemMod) -> bool {
    module.attrs.iter().any(|attribute| match &attribute.meta {
        Meta::NameValue(MetaNameValue {
            path,
            value:
                Expr::Lit(ExprLit {
                    lit: Lit::Str(file),
                    ..
                }),
            ..
        }) => path.is_ident("path") && Path::new(&file.value()).is_file(),
        _ => false,
    })
}

fn is_known_crate(name: &syn::Ident) -> bool {
    ["std", "core", "alloc", "self"]
        .iter()
        .any(|known| name == known)
        || CRATES.iter().any(|(offered, _)| name == offered)
}

/// Whether a `use` reaches for a part of the repository that is not in this file.
fn is_from_home(tree: &UseTree, declared: &HashSet<String>) -> bool {
    let UseTree::Path(path) = tree else {
        return false;
    };
    let root = path.ident.to_string();
    match (&*root, &*path.tree) {
        ("crate", UseTree::Path(next)) => !declared.contains(&next.ident.to_string()),
        ("crate" | "super", _) => true,
        // Any other may be a real crate that we lack, and then the compiler should say so.
        _ => {
            !is_known_crate(&path.ident)
                && !declared.contains(&root)
                && names_supplied(&path.tree, &root)
        }
    }
}

fn names_supplied(tree: &UseTree, root: &str) -> bool {
    match tree {
        UseTree::Path(path) => names_supplied(&path.tree, root),
        UseTree::Name(name) => supplied::types().any(|supplied| name.ident == supplied),
        UseTree::Group(group) => group.items.iter().any(|tree| names_supplied(tree, root)),
        UseTree::Glob(_) => ["leetcode", "util", "common", "prelude", "helper"]
            .iter()
            .any(|word| root.contains(word)),
        UseTree::Rename(_) => false,
    }
}
