//! Makes whole files of a block: one for each version of a class that it defines several times.

use itertools::Itertools;

use super::items::{self, Item};

/// More than anybody writes. Each version is a copy of most of the block.
const MAX_VERSIONS: usize = 50;

/// Each file, with the line of the block, from 0, where its version starts.
pub fn split(code: &str) -> Vec<(usize, String)> {
    let code = with_one_name(code);
    let lines = Vec::from_iter(code.lines());
    let items = items::all(&lines);
    let names = Vec::from_iter(items.iter().map(|item| name_of(item, &lines)));
    let definitions = names
        .iter()
        .enumerate()
        .filter_map(|(at, name)| Some((name.as_deref()?, at)))
        .into_group_map();
    let is_solution = |name: &str| name == "class Solution" || name.starts_with("implSolution{");
    // What a file is an answer to comes after what it needs.
    let main = definitions
        .iter()
        .max_by_key(|(name, at)| (is_solution(name), at.len(), at.last()));
    let Some((_, versions)) = main.filter(|(_, at)| (2..=MAX_VERSIONS).contains(&at.len())) else {
        return vec![(0, code)];
    };
    let file = |&version: &usize| {
        // Of a helper's versions too, this one has its own: the last before it, or else the first.
        let is_kept = |at: usize| {
            let Some(name) = &names[at] else { return true };
            let all = &definitions[&**name];
            at == *all
                .iter()
                .rfind(|&&other| other <= version)
                .unwrap_or(&all[0])
        };
        let (mut text, mut start) = (String::new(), 0);
        for (at, item) in items
            .iter()
            .enumerate()
            .filter(|(_, item)| !is_comment(lines[item.head]))
        {
            // The comments above an item go with it.
            let stretch = &lines[std::mem::replace(&mut start, item.lines.end)..item.lines.end];
            text.extend(
                stretch
                    .iter()
                    .filter(|_| is_kept(at))
                    .map(|line| format!("{line}\n")),
            );
        }
        (
            items[version].head,
            text.trim_start_matches('\n').to_owned(),
        )
    };
    versions.iter().map(file).collect()
}

/// `Solution2`, where nothing refers to it, is so called only to stand beside another.
fn with_one_name(code: &str) -> String {
    regex!(VARIANT = r"(?m)^((?:public )?class )(Solution\w+)");
    let renamed = VARIANT.replacen(code, MAX_VERSIONS, |found: &regex_lite::Captures| {
        if code.matches(&found[2]).count() == 1 {
            format!("{}Solution", &found[1])
        } else {
            found[0].to_owned()
        }
    });
    renamed.into_owned()
}

fn is_comment(line: &str) -> bool {
    ["//", "/*", "# "]
        .iter()
        .any(|start| line.trim_start().starts_with(start))
}

/// What two items share if a file cannot have both.
fn name_of(item: &Item, lines: &[&str]) -> Option<String> {
    regex!(
        NAMED = r"^(?:(?:pub|public|final|static) )*((?:class|struct|enum|interface|def|fn) \w+)"
    );
    regex!(METHOD = r"pub fn \w+|fn new\b");
    let head = lines[item.head].trim();
    let body = &lines[item.head..item.lines.end];
    if let Some(found) = NAMED
        .captures(head)
        .filter(|_| !head.ends_with(';') || head.contains('{'))
    {
        return Some(found[1].to_owned());
    }
    let mut name = String::from_iter(head.split_whitespace());
    // A type may have several `impl`s, with different functions.
    if head.starts_with("impl") {
        name.extend(
            body.iter()
                .find_map(|line| METHOD.find(line))
                .map(|method| method.as_str()),
        );
    }
    let is_declaration = head.ends_with(';') || body.iter().any(|line| line.contains('{'));
    (is_declaration && !is_comment(head)).then_some(name)
}

/// Articles often show a method without the class around it.
pub fn with_class(code: String, extension: &str) -> String {
    regex!(PYTHON_METHOD = r"(?m)^def \w+\(self\b");
    regex!(JAVA_CLASS = r"(?m)^(\w+ )*(class|interface|record) ");
    regex!(JAVA_MEMBER = r"(?m)^(?:[^i\s/]|int)");
    let (first, opening, closing) = match extension {
        "py" if !code.contains("class Solution") => {
            (PYTHON_METHOD.find(&code), "class Solution:", "")
        }
        "java" if !JAVA_CLASS.is_match(&code) => {
            (JAVA_MEMBER.find(&code), "class Solution {", "}\n")
        }
        _ => (None, "", ""),
    };
    let Some((before, members)) = first.map(|first| code.split_at(first.start())) else {
        return code;
    };
    format!(
        "{before}{opening}\n{}{closing}",
        crate::report::style::indent(members, 4)
    )
}
