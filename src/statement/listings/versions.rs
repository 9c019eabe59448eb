//! Turns a block of code from an article into complete source files.
//!
//! An article often shows several solutions in one block, each with its own `class Solution`. Such
//! a block does not compile. It is split into *versions*: each has one of those classes, and all
//! the code that they share.

use std::collections::HashMap;

use super::items::{self, CodeItem};
use crate::words::indent;

/// No author puts more solutions than this in one block. A limit is needed, because each version
/// copies most of the block.
const MAX_VERSIONS: usize = 50;

pub struct Version {
    /// The index of the block's line where this version's own definition starts.
    pub line_index: usize,
    pub code: String,
}

/// A block of code, divided into its top-level items.
struct ItemizedBlock<'a> {
    lines: Vec<&'a str>,
    items: Vec<CodeItem>,
    /// The name of each item, such as `class Solution`. It is `None` for an item that a file may
    /// have many times, such as a comment.
    names: Vec<Option<String>>,
    /// The indices of the items that have each name, in order.
    definitions: HashMap<String, Vec<usize>>,
}

/// Returns the versions in a block. A block that defines nothing twice is one version.
pub fn split(code: &str) -> Vec<Version> {
    let code = with_variants_renamed(code);
    let block = ItemizedBlock::new(&code);
    let solutions = block.main_definitions();
    if !(2..=MAX_VERSIONS).contains(&solutions.len()) {
        let line_index = 0;
        return vec![Version { line_index, code }];
    }
    solutions.iter().map(|&item| block.version(item)).collect()
}

impl<'a> ItemizedBlock<'a> {
    fn new(code: &'a str) -> Self {
        let lines: Vec<&str> = code.lines().collect();
        let items = items::split(&lines);
        let names: Vec<_> = items.iter().map(|item| name_of(item, &lines)).collect();
        let mut definitions: HashMap<String, Vec<usize>> = HashMap::new();
        for (index, name) in names.iter().enumerate() {
            if let Some(name) = name {
                definitions.entry(name.clone()).or_default().push(index);
            }
        }
        Self {
            lines,
            items,
            names,
            definitions,
        }
    }

    /// Returns the indices of the items that define the solution itself. That is `Solution`, or
    /// else the name with the most definitions. A tie goes to the last name, because a solution
    /// comes after its helpers.
    fn main_definitions(&self) -> &[usize] {
        let main = self.definitions.iter().max_by_key(|(name, indices)| {
            // The name of a Rust `impl` block is its first line without spaces (see `name_of`).
            let is_solution = *name == "class Solution" || name.starts_with("implSolution{");
            (is_solution, indices.len(), indices.last())
        });
        match main {
            Some((_, indices)) => indices,
            None => &[],
        }
    }

    /// Returns the version whose solution is the item at index `solution`.
    fn version(&self, solution: usize) -> Version {
        let mut code = String::new();
        let mut start = 0;
        for (index, item) in self.items.iter().enumerate() {
            // A comment is kept or dropped together with the item below it.
            if is_comment(self.lines[item.head]) {
                continue;
            }
            if self.belongs_to_version(index, solution) {
                for line in &self.lines[start..item.lines.end] {
                    code.push_str(line);
                    code.push('\n');
                }
            }
            start = item.lines.end;
        }
        Version {
            line_index: self.items[solution].head,
            code: code.trim_start_matches('\n').to_owned(),
        }
    }

    /// Returns whether the item at `index` goes into the version that is built around the item at
    /// `solution`.
    ///
    /// A file can define a name only once. So if the block defines a helper several times, the
    /// version gets the nearest definition above its solution. If all the definitions are below
    /// the solution, it gets the first of them.
    fn belongs_to_version(&self, index: usize, solution: usize) -> bool {
        let Some(name) = &self.names[index] else {
            return true;
        };
        let definitions = &self.definitions[name];
        let nearest_above = definitions.iter().rfind(|&&other| other <= solution);
        index == *nearest_above.unwrap_or(&definitions[0])
    }
}

/// Renames a class such as `Solution2` to `Solution`, unless other code refers to it. The author
/// added the suffix only to fit several solutions into one block.
fn with_variants_renamed(code: &str) -> String {
    regex!(VARIANT = r"(?m)^((?:public )?class )(Solution\w+)");
    let renamed = VARIANT.replacen(code, MAX_VERSIONS, |found: &regex_lite::Captures| {
        let (whole, [keywords, name]) = found.extract();
        if code.matches(name).count() == 1 {
            format!("{keywords}Solution")
        } else {
            whole.to_owned()
        }
    });
    renamed.into_owned()
}

fn is_comment(line: &str) -> bool {
    ["//", "/*", "# "]
        .iter()
        .any(|marker| line.trim_start().starts_with(marker))
}

/// Returns a name that two items share if one file cannot have both. Returns `None` for an item
/// that a file may have any number of times, such as a comment or a Python statement.
fn name_of(item: &CodeItem, lines: &[&str]) -> Option<String> {
    regex!(
        DEFINITION =
            r"^(?:(?:pub|public|final|static) )*((?:class|struct|enum|interface|def|fn) \w+)"
    );
    regex!(METHOD = r"pub fn \w+|fn new\b");

    let head = lines[item.head].trim();
    let body = &lines[item.head..item.lines.end];
    let is_forward_declaration = head.ends_with(';') && !head.contains('{');
    if !is_forward_declaration && let Some(definition) = DEFINITION.captures(head) {
        return Some(definition[1].to_owned());
    }
    // What remains are items without one of the keywords above, such as a C++ function or a global
    // variable. They end in `;` or have braces, which tells them from Python statements.
    let has_c_syntax = head.ends_with(';') || body.iter().any(|line| line.contains('{'));
    if !has_c_syntax || is_comment(head) {
        return None;
    }
    // The name is the whole first line without its spaces, so that overloaded functions differ.
    let mut name: String = head.split_whitespace().collect();
    // A Rust type may have several `impl` blocks, as long as their functions differ.
    if head.starts_with("impl")
        && let Some(method) = body.iter().find_map(|line| METHOD.find(line))
    {
        name.push_str(method.as_str());
    }
    Some(name)
}

/// Puts `class Solution` around Python or Java methods that an article shows without their class.
pub fn with_class(code: &str, extension: &str) -> String {
    regex!(PYTHON_METHOD = r"(?m)^def \w+\(self\b");
    regex!(JAVA_CLASS = r"(?m)^(\w+ )*(class|interface|record) ");
    // This finds the first unindented line that is not an `import` or a comment. It skips every
    // line that starts with `i`, except one that starts with `int`.
    regex!(JAVA_MEMBER = r"(?m)^(?:[^i\s/]|int)");

    if extension == "py"
        && !code.contains("class Solution")
        && let Some(method) = PYTHON_METHOD.find(code)
    {
        let (imports, methods) = code.split_at(method.start());
        return format!("{imports}class Solution:\n{}", indent(methods, 4));
    }
    if extension == "java"
        && !JAVA_CLASS.is_match(code)
        && let Some(member) = JAVA_MEMBER.find(code)
    {
        let (imports, members) = code.split_at(member.start());
        return format!("{imports}class Solution {{\n{}}}\n", indent(members, 4));
    }
    code.to_owned()
}
