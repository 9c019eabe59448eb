//! What a C++ file includes.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::syntax::SYNTAX;
use crate::language::outline::Outline;
use crate::language::outline::tokens::Token;

/// The texts of the headers that it includes in quotes, and of those that they do.
/// The source's own folder comes first. One that cannot be read is the compiler's to report.
pub fn local_headers(outline: &Outline, folders: &[PathBuf]) -> Vec<String> {
    let named_by = |outline: &Outline, beside: &Path| -> Vec<PathBuf> {
        let names = outline.directives.iter().filter_map(included);
        let names = names.filter_map(|operand| operand.strip_prefix('"')?.split('"').next());
        let find = |name| {
            let mut searched = [beside]
                .into_iter()
                .chain(folders.iter().map(PathBuf::as_path));
            searched.find_map(|folder| folder.join(name).canonicalize().ok())
        };
        names
            .filter_map(find)
            .filter(|path| path.is_file())
            .collect()
    };
    let (mut waiting, mut seen, mut texts) =
        (named_by(outline, &folders[0]), HashSet::new(), Vec::new());
    while let Some(path) = waiting.pop() {
        if seen.insert(path.clone())
            && let Ok(bytes) = fs::read(&path)
        {
            let text = String::from_utf8_lossy(&bytes).into_owned();
            waiting.extend(named_by(
                &Outline::of(&text, &SYNTAX),
                &path.with_file_name(""),
            ));
            texts.push(text);
        }
    }
    texts
}

pub fn any_defines(headers: &[String], class: &str) -> bool {
    headers
        .iter()
        .any(|text| text.contains(class) && Outline::of(text, &SYNTAX).class(class).is_some())
}

/// Whether it includes `<bits/stdc++.h>` before anything that could change what that means.
pub fn starts_with_everything(outline: &Outline) -> bool {
    let code_start = outline
        .tokens
        .first()
        .map_or(usize::MAX, |token| token.start);
    let opening = outline
        .directives
        .iter()
        .take_while(|directive| directive.start < code_start);
    let operands = opening
        .filter(|directive| operand(directive, "pragma").is_none())
        .map_while(included);
    let is_everything = |operand: &str| {
        operand
            .get(1..)
            .is_some_and(|name| name.starts_with("bits/stdc++.h"))
    };
    operands
        .take_while(|operand| operand.starts_with('<') || is_everything(operand))
        .any(is_everything)
}

fn included<'a>(directive: &Token<'a>) -> Option<&'a str> {
    operand(directive, "include")
}

fn operand<'a>(directive: &Token<'a>, keyword: &str) -> Option<&'a str> {
    Some(
        directive
            .text
            .strip_prefix('#')?
            .trim_start()
            .strip_prefix(keyword)?
            .trim_start(),
    )
}
