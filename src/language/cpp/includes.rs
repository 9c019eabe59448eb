//! Reads the `#include` directives of a C++ file, before the compiler runs.
//!
//! The directives come from the file's `Outline`, which holds its tokens and the classes that it
//! declares.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::syntax::SYNTAX;
use crate::language::outline::Outline;
use crate::language::outline::tokens::Token;

/// Returns the texts of the headers that a source includes in quotes, directly or through other
/// such headers. A header that cannot be read is left out, because the compiler will report it.
///
/// `search_folders` are the folders to look in. The source's own folder must be the first.
pub fn read_local_headers(source: &Outline, search_folders: &[PathBuf]) -> Vec<String> {
    let mut pending = quoted_includes(source, &search_folders[0], search_folders);
    let mut seen = HashSet::new();
    let mut texts = Vec::new();
    while let Some(path) = pending.pop() {
        let is_new = seen.insert(path.clone());
        if is_new && let Ok(bytes) = fs::read(&path) {
            let text = String::from_utf8_lossy(&bytes).into_owned();
            let header = Outline::parse(&text, &SYNTAX);
            pending.extend(quoted_includes(
                &header,
                &path.with_file_name(""),
                search_folders,
            ));
            texts.push(text);
        }
    }
    texts
}

/// Returns the paths of the headers that a file in `folder` includes with `#include "..."`.
fn quoted_includes(file: &Outline, folder: &Path, search_folders: &[PathBuf]) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    for directive in &file.directives {
        if let Some(argument) = directive_argument(directive, "include")
            && let Some(after_quote) = argument.strip_prefix('"')
            && let Some(name) = after_quote.split('"').next()
            && let Some(path) = find_header(name, folder, search_folders)
            && path.is_file()
        {
            paths.push(path);
        }
    }
    paths
}

/// Looks for a header in `first_folder` and then in `search_folders`, and returns its absolute path
/// without symbolic links.
fn find_header(name: &str, first_folder: &Path, search_folders: &[PathBuf]) -> Option<PathBuf> {
    if let Ok(path) = first_folder.join(name).canonicalize() {
        return Some(path);
    }
    search_folders
        .iter()
        .find_map(|folder| folder.join(name).canonicalize().ok())
}

/// Returns whether one of the header texts defines a class with this name.
pub fn any_defines_class(headers: &[String], class: &str) -> bool {
    headers
        .iter()
        .any(|text| text.contains(class) && Outline::parse(text, &SYNTAX).class(class).is_some())
}

/// Returns whether a file includes `<bits/stdc++.h>` before anything that could change the meaning
/// of that header. Only then can the file be compiled with the precompiled copy of the header.
///
/// Only a `#pragma` or the `#include` of another system header may come first.
pub fn starts_with_bits_header(outline: &Outline) -> bool {
    let code_start = outline
        .tokens
        .first()
        .map_or(usize::MAX, |token| token.start);
    for directive in &outline.directives {
        if directive.start >= code_start {
            return false;
        }
        if directive_argument(directive, "pragma").is_some() {
            continue;
        }
        let Some(header) = directive_argument(directive, "include") else {
            return false;
        };
        // This skips the first character, which is `<` or `"`.
        if header
            .get(1..)
            .is_some_and(|name| name.starts_with("bits/stdc++.h"))
        {
            return true;
        }
        if !header.starts_with('<') {
            return false;
        }
    }
    false
}

/// Returns the text after `#keyword`, or `None` if the directive has another keyword.
fn directive_argument<'a>(directive: &Token<'a>, keyword: &str) -> Option<&'a str> {
    let after_hash = directive.text.strip_prefix('#')?.trim_start();
    Some(after_hash.strip_prefix(keyword)?.trim_start())
}
