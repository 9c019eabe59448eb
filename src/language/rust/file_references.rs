//! Finds the other files that a Rust source refers to, and makes their paths absolute.
//!
//! A source is compiled as a copy in the cache, where a relative path would lead nowhere. So
//! `mod _io;` becomes `#[path = "/home/me/solutions/p/_io.rs"] mod _io;`. The paths in `#[path]`,
//! `include!`, `include_str!` and `include_bytes!` are made absolute too.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, Group, TokenStream, TokenTree};

use super::tokens::tokenize;
use crate::language::dependencies::FileDependency;

/// A source whose paths have been made absolute.
pub struct ResolvedSource {
    /// The new text. Its line numbers are the same as the original's.
    pub text: String,
    /// The texts of its modules and of the code that it includes, directly or through other files.
    pub other_texts: Vec<String>,
    /// The module files that do not exist, by their paths from the source's folder.
    pub missing_modules: Vec<String>,
}

/// A piece of source text that refers to another file.
struct FileReference {
    kind: ReferenceKind,
    /// The byte range of the path's string literal. For a `mod name;`, it is an empty range at the
    /// start of the item.
    range: Range<usize>,
    /// The path, or the name in a `mod name;`.
    target: String,
}

#[derive(Clone, Copy, PartialEq)]
enum ReferenceKind {
    /// A `#[path = "..."]` attribute.
    PathAttribute,
    /// A `mod name;` that has no `#[path]` attribute.
    ModuleName,
    /// An `include!`.
    IncludedCode,
    /// An `include_str!` or an `include_bytes!`.
    IncludedData,
}

/// Makes the paths in a source text absolute. `folder` is the absolute path of the source's folder.
pub fn resolve(text: &str, folder: &Path) -> ResolvedSource {
    let mut new_text = text.to_owned();
    let mut missing_modules = Vec::new();
    let mut code_files = Vec::new();
    // Working from the end keeps the remaining ranges valid.
    for FileReference {
        kind,
        range,
        target,
    } in find_references(text).into_iter().rev()
    {
        let relative_path = match kind {
            ReferenceKind::ModuleName => module_path(folder, &target),
            _ => target,
        };
        let file = folder.join(&relative_path);
        let literal = format!("{:?}", file.to_string_lossy());
        if kind == ReferenceKind::ModuleName {
            // A missing module gets a path too. Otherwise rustc would look for it in the cache, and
            // could find one of verdikt's own files.
            new_text.replace_range(range, &format!("#[path = {literal}] "));
        } else {
            new_text.replace_range(range, &literal);
        }

        let is_module = matches!(
            kind,
            ReferenceKind::PathAttribute | ReferenceKind::ModuleName
        );
        if is_module && !file.exists() {
            missing_modules.push(relative_path);
        }
        if kind != ReferenceKind::IncludedData {
            code_files.push(file);
        }
    }
    ResolvedSource {
        text: new_text,
        other_texts: read_code_files(code_files),
        missing_modules,
    }
}

/// Returns the texts of the files in `pending`, and of all code files that those refer to.
/// A file that cannot be read is left out, because the compiler will report it.
fn read_code_files(mut pending: Vec<PathBuf>) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut texts = Vec::new();
    while let Some(file) = pending.pop() {
        let is_new = file.is_file() && file.canonicalize().is_ok_and(|path| seen.insert(path));
        if !is_new {
            continue;
        }
        let Ok(text) = fs::read_to_string(&file) else {
            continue;
        };
        for reference in find_references(&text) {
            if let Some(code_file) = referenced_code_file(&reference, &file) {
                pending.push(code_file);
            }
        }
        texts.push(text);
    }
    texts
}

/// Returns the file that a reference in `from_file` leads to. Returns `None` for a data file, and
/// for a module whose file is not found.
fn referenced_code_file(reference: &FileReference, from_file: &Path) -> Option<PathBuf> {
    let folder = from_file.with_file_name("");
    match reference.kind {
        // The modules of `a.rs` are either beside it or in the folder `a`.
        ReferenceKind::ModuleName => [folder, from_file.with_extension("")]
            .iter()
            .map(|folder| folder.join(module_path(folder, &reference.target)))
            .find(|file| file.is_file()),
        ReferenceKind::PathAttribute | ReferenceKind::IncludedCode => {
            Some(folder.join(&reference.target))
        }
        ReferenceKind::IncludedData => None,
    }
}

/// Returns the path of a module's file from `folder`: `name.rs`, unless only `name/mod.rs` exists.
fn module_path(folder: &Path, name: &str) -> String {
    let name = name.trim_start_matches("r#");
    let flat = format!("{name}.rs");
    let nested = format!("{name}/mod.rs");
    if !folder.join(&flat).is_file() && folder.join(&nested).is_file() {
        nested
    } else {
        flat
    }
}

/// Returns a *probe* for the other path that each module in `files_read` could have. A probe makes
/// a cached build depend on whether a file exists.
///
/// A module is in `a.rs` or in `a/mod.rs`. If both files exist, rustc reports an error, so the
/// cached build must not be used any more.
pub fn probe_other_module_paths(files_read: &[PathBuf]) -> Vec<FileDependency> {
    let mut probes = Vec::new();
    for file in files_read {
        if file.ends_with("mod.rs")
            && let Some(folder) = file.parent()
        {
            probes.push(FileDependency::Probed(folder.with_extension("rs")));
        } else if file.extension() == Some("rs".as_ref()) {
            probes.push(FileDependency::Probed(
                file.with_extension("").join("mod.rs"),
            ));
        }
    }
    probes
}

/// Returns the references in a text, in order. A text with invalid tokens has none.
fn find_references(text: &str) -> Vec<FileReference> {
    let tokens = tokenize(text).unwrap_or_default();
    let mut references = find_top_level_modules(tokens.clone());
    collect_includes(tokens, &mut references);
    references.sort_by_key(|reference| reference.range.start);
    references
}

/// Returns the `#[path]` attributes and the `mod name;` items at the top level of a file. Modules
/// inside an inline module are left alone, because rustc looks for their files in a folder that
/// depends on the inline module.
fn find_top_level_modules(tokens: TokenStream) -> Vec<FileReference> {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    let mut references = Vec::new();
    let mut item_start = 0;
    let mut item_has_path = false;
    for (index, token) in tokens.iter().enumerate() {
        if let Some(attribute) = as_group(token, Delimiter::Bracket) {
            if let Some(literal) = path_attribute_value(attribute) {
                item_has_path = true;
                if let Some(reference) = parse_path(&literal, ReferenceKind::PathAttribute) {
                    references.push(reference);
                }
            }
            // A `#![...]` belongs to the file, and not to the item after it.
            let is_inner_attribute = index > 0 && has_text(&tokens[index - 1], "!");
            if is_inner_attribute {
                item_start = index + 1;
            }
            continue;
        }

        let is_semicolon = has_text(token, ";");
        if is_semicolon
            && !item_has_path
            && let [.., keyword, TokenTree::Ident(name)] = &tokens[item_start..index]
            && has_text(keyword, "mod")
        {
            let start = tokens[item_start].span().byte_range().start;
            references.push(FileReference {
                kind: ReferenceKind::ModuleName,
                range: start..start,
                target: name.to_string(),
            });
        }
        let ends_item = is_semicolon || as_group(token, Delimiter::Brace).is_some();
        if ends_item {
            item_start = index + 1;
            item_has_path = false;
        }
    }
    references
}

/// Returns the value in the brackets of `#[path = value]`, or `None` for any other brackets.
fn path_attribute_value(brackets: &Group) -> Option<TokenTree> {
    let tokens: Vec<TokenTree> = brackets.stream().into_iter().collect();
    match &tokens[..] {
        [name, _equals, value] if has_text(name, "path") => Some(value.clone()),
        _ => None,
    }
}

/// Adds every use of `include!`, `include_str!` and `include_bytes!`, at any depth.
fn collect_includes(tokens: TokenStream, references: &mut Vec<FileReference>) {
    let tokens: Vec<TokenTree> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        let Some(kind) = include_macro_at_end(&tokens[..index]) else {
            collect_includes(group.stream(), references);
            continue;
        };
        if let Some(argument) = group.stream().into_iter().next()
            && let Some(reference) = parse_path(&argument, kind)
        {
            references.push(reference);
        }
    }
}

/// Returns the kind of reference if the tokens end with the name and the `!` of an include macro.
fn include_macro_at_end(tokens: &[TokenTree]) -> Option<ReferenceKind> {
    let [.., TokenTree::Ident(name), exclamation_mark] = tokens else {
        return None;
    };
    if !has_text(exclamation_mark, "!") {
        return None;
    }
    match name.to_string().as_str() {
        "include" => Some(ReferenceKind::IncludedCode),
        "include_str" | "include_bytes" => Some(ReferenceKind::IncludedData),
        _ => None,
    }
}

/// Returns a reference to the path in `token`, or `None` if the token is not a string literal.
fn parse_path(token: &TokenTree, kind: ReferenceKind) -> Option<FileReference> {
    let literal: syn::LitStr = syn::parse2(token.clone().into()).ok()?;
    Some(FileReference {
        kind,
        range: token.span().byte_range(),
        target: literal.value(),
    })
}

fn as_group(token: &TokenTree, delimiter: Delimiter) -> Option<&Group> {
    match token {
        TokenTree::Group(group) if group.delimiter() == delimiter => Some(group),
        _ => None,
    }
}

fn has_text(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}
