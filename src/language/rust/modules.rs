//! The other files that a Rust source draws on. The source is compiled as a copy in the cache, so their paths are
//! made absolute.

use std::collections::HashSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf};

use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::language::inputs::Input;

const INCLUDES: [&str; 3] = ["include", "include_str", "include_bytes"];

pub struct Anchored {
    /// Its lines are unchanged.
    pub text: String,
    /// The texts of its modules and included code, and of theirs.
    pub others: Vec<String>,
    /// The paths, as it gives them, at which it has no module.
    pub missing: Vec<String>,
}

/// A place in a text that names a file.
struct Mention {
    range: Range<usize>,
    path: String,
    kind: Kind,
}

#[derive(PartialEq)]
enum Kind {
    /// The literal in `#[path = "..."]`.
    Attribute,
    /// The start of a `mod name;` that has no such attribute.
    Module,
    Code,
    Data,
}

pub fn anchor(text: &str, folder: &Path) -> Anchored {
    let mut anchored = Anchored {
        text: text.to_owned(),
        others: Vec::new(),
        missing: Vec::new(),
    };
    let mut waiting = Vec::new();
    for Mention { range, path, kind } in mentions(text).into_iter().rev() {
        // A missing module gets its path too. Otherwise rustc would look for it among our files in the cache.
        let path = if kind == Kind::Module {
            module_path(folder, &path)
        } else {
            path
        };
        let file = folder.join(&path);
        let literal = format!("{:?}", file.to_string_lossy());
        let replacement = if kind == Kind::Module {
            format!("#[path = {literal}] ")
        } else {
            literal
        };
        anchored.text.replace_range(range, &replacement);
        if matches!(kind, Kind::Attribute | Kind::Module) && !file.exists() {
            anchored.missing.push(path);
        }
        waiting.extend((kind != Kind::Data).then_some(file));
    }
    anchored.others = texts_from(waiting);
    anchored
}

/// What cannot be read is the compiler's to report.
fn texts_from(mut waiting: Vec<PathBuf>) -> Vec<String> {
    let (mut seen, mut texts) = (HashSet::new(), Vec::new());
    while let Some(file) = waiting.pop() {
        let is_new = file.is_file() && file.canonicalize().is_ok_and(|file| seen.insert(file));
        let Some(text) = is_new.then(|| fs::read_to_string(&file).ok()).flatten() else {
            continue;
        };
        let folder = file.with_file_name("");
        for Mention { path, kind, .. } in mentions(&text) {
            waiting.extend(match kind {
                Kind::Module => module_file(&folder, &path)
                    .or_else(|| module_file(&file.with_extension(""), &path)),
                Kind::Attribute | Kind::Code => Some(folder.join(path)),
                Kind::Data => None,
            });
        }
        texts.push(text);
    }
    texts
}

fn module_file(folder: &Path, name: &str) -> Option<PathBuf> {
    Some(folder.join(module_path(folder, name))).filter(|file| file.is_file())
}

/// Where a module's file is, from the folder; or where it should be.
fn module_path(folder: &Path, name: &str) -> String {
    let name = name.trim_start_matches("r#");
    let (flat, nested) = (format!("{name}.rs"), format!("{name}/mod.rs"));
    if !folder.join(&flat).is_file() && folder.join(&nested).is_file() {
        nested
    } else {
        flat
    }
}

/// A module is in `a.rs` or in `a/mod.rs`. If the other appears as well, rustc refuses both.
pub fn rivals(files_read: &[PathBuf]) -> Vec<Input> {
    let mut rivals = Vec::new();
    for file in files_read {
        if file.ends_with("mod.rs") {
            rivals.extend(file.parent().map(|folder| folder.with_extension("rs")));
        } else if file.extension() == Some("rs".as_ref()) {
            rivals.push(file.with_extension("").join("mod.rs"));
        }
    }
    rivals.into_iter().map(Input::Probed).collect()
}

/// In the order of the text. An inline module's own modules are found from its path, and are left as they are.
fn mentions(text: &str) -> Vec<Mention> {
    let mut found = Vec::new();
    let tokens = super::outline::tokens(text).unwrap_or_default();
    let top: Vec<_> = tokens.clone().into_iter().collect();
    let (mut item_start, mut has_path) = (0, false);
    for (index, token) in top.iter().enumerate() {
        match token {
            TokenTree::Group(group) if group.delimiter() == Delimiter::Bracket => {
                if let [name, _, literal] = &Vec::from_iter(group.stream())[..]
                    && is(name, "path")
                {
                    found.extend(mention(literal, Kind::Attribute));
                    has_path = true;
                }
                // After `#![...]`, which belongs to the file.
                if index > 0 && is(&top[index - 1], "!") {
                    item_start = index + 1;
                }
            }
            TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                (item_start, has_path) = (index + 1, false)
            }
            _ if is(token, ";") => {
                if let [.., keyword, TokenTree::Ident(name)] = &top[item_start..index]
                    && is(keyword, "mod")
                    && !has_path
                {
                    let start = top[item_start].span().byte_range().start;
                    found.push(Mention {
                        range: start..start,
                        path: name.to_string(),
                        kind: Kind::Module,
                    });
                }
                (item_start, has_path) = (index + 1, false);
            }
            _ => {}
        }
    }
    collect_includes(tokens, &mut found);
    found.sort_by_key(|mention| mention.range.start);
    found
}

fn collect_includes(tokens: TokenStream, found: &mut Vec<Mention>) {
    let tokens: Vec<_> = tokens.into_iter().collect();
    for (index, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            continue;
        };
        match (&tokens[..index], group.stream().into_iter().next()) {
            ([.., name, bang], Some(literal))
                if is(bang, "!") && INCLUDES.iter().any(|it| is(name, it)) =>
            {
                found.extend(mention(
                    &literal,
                    if is(name, INCLUDES[0]) {
                        Kind::Code
                    } else {
                        Kind::Data
                    },
                ))
            }
            _ => collect_includes(group.stream(), found),
        }
    }
}

fn mention(token: &TokenTree, kind: Kind) -> Option<Mention> {
    let literal: syn::LitStr = syn::parse2(token.clone().into()).ok()?;
    Some(Mention {
        range: token.span().byte_range(),
        path: literal.value(),
        kind,
    })
}

fn is(token: &TokenTree, text: &str) -> bool {
    !matches!(token, TokenTree::Group(_)) && token.to_string() == text
}
