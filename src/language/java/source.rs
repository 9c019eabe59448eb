//! Java's text: how it is read, what is changed in a solution, and the node classes that it is given.

use std::ops::Range;

use itertools::Itertools;

use crate::language::outline::{Outline, Syntax, braces, types};
use crate::model::{NodeType, Type};
use crate::words::blank;

pub static SYNTAX: Syntax = Syntax {
    comment: "//",
    is_like_cpp: false,
    scan: braces::scan,
    noise: &["final", "java", "util", "lang"],
    lists: &["List", "ArrayList", "LinkedList", "Collection", "Iterable"],
    element: |words, tokens| {
        let ellipses = tokens
            .windows(3)
            .filter(|three| types::count(three, ".") == 3)
            .count();
        types::in_lists(types::named(words)?, types::count(tokens, "[") + ellipses)
    },
};
/// One line, so that the user's lines keep their numbers.
const IMPORTS: &str = "import java.io.*; import java.math.*; import java.text.*; import java.time.*; \
    import java.util.*; import java.util.concurrent.*; import java.util.concurrent.atomic.*; \
    import java.util.concurrent.locks.*; import java.util.function.*; import java.util.regex.*; \
    import java.util.stream.*; import verdikt.supplied.*; ";
const REJECT: &str = "import static verdikt.Driver.reject; ";

/// What goes before a class's name, and where the `package` line ends.
pub fn package_of(outline: &Outline) -> (String, usize) {
    match outline
        .tokens
        .split_inclusive(|token| token.text == ";")
        .next()
    {
        Some([keyword, name @ .., semicolon]) if keyword.text == "package" => (
            name.iter().map(|token| token.text).chain(["."]).collect(),
            semicolon.end(),
        ),
        _ => (String::new(), 0),
    }
}

/// Without what only made sense in the file's home, and with a function's imports. Lines are unchanged.
/// `supplied` are the classes that are compiled with it.
pub fn standalone(
    text: &str,
    outline: &Outline,
    is_whole_program: bool,
    supplied: &[&str],
) -> String {
    // A public class would have to be named as its file is.
    let mut blanks: Vec<Range<usize>> = outline
        .classes
        .iter()
        .filter_map(|class| class.public.clone())
        .collect();
    if !is_whole_program {
        // LeetCode shows `NestedInteger` as an interface, of which there could be no arguments.
        let interface = outline
            .class("NestedInteger")
            .filter(|class| class.is_interface);
        blanks.extend(interface.map(|class| class.span.clone()));
        for statement in outline.tokens.split_inclusive(|token| token.text == ";") {
            if let [keyword, .., name, semicolon] = statement
                && keyword.text == "import"
                && (name.text == "Pair"
                    || supplied.contains(&name.text)
                    || Type::of_class(name.text).is_some())
                && !statement
                    .iter()
                    .any(|token| outline.class(token.text).is_some())
            {
                blanks.push(keyword.start..semicolon.end());
            }
        }
    }
    let mut text = text.to_owned();
    blanks.into_iter().for_each(|range| blank(&mut text, range));
    text.insert_str(
        package_of(outline).1,
        if is_whole_program { "" } else { IMPORTS },
    );
    text
}

/// An adapter as it is compiled, in the solution's package. Lines are unchanged.
pub fn adapter(text: &str, outline: &Outline, package: &str) -> String {
    let mut text = standalone(text, outline, false, &[]);
    let own_package = package_of(outline).1;
    blank(&mut text, 0..own_package);
    format!("{}{REJECT}{text}", package_line(package))
}

/// Takes our imports out of a line that the compiler quotes, and moves the caret under it to suit.
pub fn without_imports(output: &str) -> String {
    let without = |output: String, imports: &str| {
        let mut was_ours = false;
        let tidy = |line: &str| match std::mem::replace(&mut was_ours, line.contains(imports)) {
            true => line.replacen(&" ".repeat(imports.len()), "", 1),
            false => line.replacen(imports, "", 1),
        };
        output.split_inclusive('\n').map(tidy).collect()
    };
    [IMPORTS, REJECT]
        .into_iter()
        .fold(output.to_owned(), without)
}

/// The file of a node type's class. `package` is as [`package_of`] gives it.
pub fn node_class(node: &NodeType, package: &str, name: &str) -> String {
    let value = if node.has_flags() { "boolean" } else { "int" };
    let mut fields = Vec::from_iter(
        node.values()
            .iter()
            .map(|field| (format!("{value} {field}"), *field, "")),
    );
    fields.extend(node.links.iter().map(|link| match link.is_list() {
        true => (
            format!("List<{name}> {}", link.name),
            link.name,
            " = new ArrayList<>()",
        ),
        false => (format!("{name} {}", link.name), link.name, ""),
    }));
    let constructor = |count: usize| {
        let params = fields[..count]
            .iter()
            .map(|(declaration, ..)| declaration)
            .join(", ");
        let body: String = fields[..count]
            .iter()
            .map(|(_, it, _)| format!("this.{it} = {it}; "))
            .collect();
        format!("public {name}({params}) {{ {body}}}\n")
    };
    let constructors = [0, node.values().len(), fields.len()]
        .map(constructor)
        .concat();
    let fields: String = fields
        .iter()
        .map(|(field, _, start)| format!("public {field}{start};\n"))
        .collect();
    format!(
        "{}{IMPORTS}\npublic class {name} {{\n{fields}{constructors}}}\n",
        package_line(package)
    )
}

fn package_line(package: &str) -> String {
    package
        .strip_suffix('.')
        .map(|name| format!("package {name}; "))
        .unwrap_or_default()
}
