//! Prepares Java source text for the compiler, and generates the classes that LeetCode supplies.
//!
//! A solution from LeetCode has no imports, and one from a user's repository may import classes
//! that exist only in that repository. So verdikt compiles an edited copy. Code is removed by
//! replacing it with spaces, and is added within an existing line, so the copy keeps the original's
//! line numbers.
//!
//! A *whole program* has its own `main` and reads its input as text, unlike a function or a class
//! on LeetCode. An *outline* holds a file's tokens, classes and functions.

use std::ops::Range;

use crate::language::outline::Outline;
use crate::language::outline::tokens::Token;
use crate::model::{NodeType, Type};
use crate::words::blank_out;

/// The imports that every solution gets, unless it is a whole program. They are all on one line, so
/// that no line number changes.
const DEFAULT_IMPORTS: &str = "import java.io.*; import java.math.*; import java.text.*; \
    import java.time.*; import java.util.*; import java.util.concurrent.*; \
    import java.util.concurrent.atomic.*; import java.util.concurrent.locks.*; \
    import java.util.function.*; import java.util.regex.*; import java.util.stream.*; \
    import verdikt.supplied.*; ";

/// The import for a problem's *adapter*, which is a class that calls the solution. With this
/// import, the adapter can call `reject` to give the verdict "wrong answer".
const REJECT_IMPORT: &str = "import static verdikt.Driver.reject; ";

/// The `package` statement of a file.
#[derive(Default)]
pub struct JavaPackage {
    /// The text before a class's name, such as `a.b.`. It is empty in the default package.
    pub prefix: String,
    /// The byte offset just after the statement, or 0 if there is no statement.
    end: usize,
}

impl JavaPackage {
    pub fn find(outline: &Outline) -> Self {
        let Some([keyword, name @ .., semicolon]) = statements(outline).next() else {
            return Self::default();
        };
        if keyword.text != "package" {
            return Self::default();
        }
        let name: String = name.iter().map(|token| token.text).collect();
        Self {
            prefix: name + ".",
            end: semicolon.end(),
        }
    }
}

/// Splits a file after each `;`. That is enough to find its `package` and `import` statements.
fn statements<'t, 'a>(outline: &'t Outline<'a>) -> impl Iterator<Item = &'t [Token<'a>]> {
    outline.tokens.split_inclusive(|token| token.text == ";")
}

/// Returns the text to compile for a whole program. The `public` before each class is removed,
/// because a public class must have the name of its file, and the copy has another name.
pub fn prepare_whole_program(text: &str, outline: &Outline) -> String {
    let mut text = text.to_owned();
    for class in &outline.classes {
        if let Some(keyword) = &class.public_keyword {
            blank_out(&mut text, keyword.clone());
        }
    }
    text
}

/// Returns the text to compile for a solution to a function or class problem.
///
/// Besides the edit of [`prepare_whole_program`], this adds the default imports, and removes the
/// imports of classes that verdikt supplies. `extra_class` is `Some("Node")` if verdikt also
/// supplies a class `Node` to this solution, and otherwise `None`.
pub fn prepare_solution(text: &str, outline: &Outline, extra_class: Option<&str>) -> String {
    let mut text = prepare_whole_program(text, outline);
    // LeetCode shows `NestedInteger` as an interface, but verdikt needs a class from which to
    // create the arguments. So the interface is removed, and verdikt's own class is used.
    if let Some(class) = outline.class("NestedInteger")
        && class.is_interface
    {
        blank_out(&mut text, class.range.clone());
    }
    for range in imports_of_supplied_classes(outline, extra_class) {
        blank_out(&mut text, range);
    }
    text.insert_str(JavaPackage::find(outline).end, DEFAULT_IMPORTS);
    text
}

/// Returns the byte ranges of imports such as `import my.util.TreeNode;`.
fn imports_of_supplied_classes(outline: &Outline, extra_class: Option<&str>) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    for statement in statements(outline) {
        let [keyword, .., class, semicolon] = statement else {
            continue;
        };
        if keyword.text != "import" {
            continue;
        }
        let is_supplied = class.text == "Pair"
            || Some(class.text) == extra_class
            || Type::from_class_name(class.text).is_some();
        // An import such as `import a.Solution.Pair;` refers to a class in this same file.
        let is_from_this_file = statement
            .iter()
            .any(|token| outline.class(token.text).is_some());
        if is_supplied && !is_from_this_file {
            ranges.push(keyword.start..semicolon.end());
        }
    }
    ranges
}

/// Returns the text to compile for a problem's adapter, which is a class that calls the solution.
/// The adapter is moved to the solution's package, so that it can use the solution's classes.
pub fn prepare_adapter(text: &str, outline: &Outline, solution_package: &JavaPackage) -> String {
    let mut text = prepare_solution(text, outline, None);
    blank_out(&mut text, 0..JavaPackage::find(outline).end);
    let package = package_statement(&solution_package.prefix);
    format!("{package}{REJECT_IMPORT}{text}")
}

/// Removes the added imports from the lines of source that the compiler quotes in its output.
pub fn hide_added_imports(output: &str) -> String {
    let output = remove_from_quoted_lines(output, DEFAULT_IMPORTS);
    remove_from_quoted_lines(&output, REJECT_IMPORT)
}

fn remove_from_quoted_lines(output: &str, added_text: &str) -> String {
    let mut result = String::new();
    let mut previous_line_was_edited = false;
    for line in output.split_inclusive('\n') {
        if previous_line_was_edited {
            // This line has the `^` that points into the quoted line, so it must move left too.
            result += &line.replacen(&" ".repeat(added_text.len()), "", 1);
        } else {
            result += &line.replacen(added_text, "", 1);
        }
        previous_line_was_edited = line.contains(added_text);
    }
    result
}

/// A field of a generated class such as `TreeNode`. It holds a *value*, such as `val`, or a *link*
/// to other nodes, such as `left`.
struct NodeField {
    ty: String,
    name: &'static str,
    /// The code after the name in the field's declaration, such as ` = new ArrayList<>()`.
    initializer: &'static str,
}

/// Returns the source file of a class such as `TreeNode`. `package_prefix` is as in
/// [`JavaPackage`].
///
/// The class has three constructors: one without arguments, one that takes the node's values, and
/// one that takes its values and its links.
pub fn node_class(node: &NodeType, package_prefix: &str, class_name: &str) -> String {
    let fields = node_fields(node, class_name);
    let mut body = String::new();
    for field in &fields {
        body += &format!("public {} {}{};\n", field.ty, field.name, field.initializer);
    }
    for param_count in [0, node.value_fields().len(), fields.len()] {
        body += &constructor(class_name, &fields[..param_count]);
    }
    let package = package_statement(package_prefix);
    format!("{package}{DEFAULT_IMPORTS}\npublic class {class_name} {{\n{body}}}\n")
}

fn node_fields(node: &NodeType, class_name: &str) -> Vec<NodeField> {
    let value_type = if node.has_boolean_values() {
        "boolean"
    } else {
        "int"
    };
    let mut fields = Vec::new();
    for name in node.value_fields() {
        fields.push(NodeField {
            ty: value_type.to_owned(),
            name,
            initializer: "",
        });
    }
    for link in node.links {
        let (ty, initializer) = if link.is_list() {
            (format!("List<{class_name}>"), " = new ArrayList<>()")
        } else {
            (class_name.to_owned(), "")
        };
        fields.push(NodeField {
            ty,
            name: link.name,
            initializer,
        });
    }
    fields
}

fn constructor(class_name: &str, fields: &[NodeField]) -> String {
    let mut params = Vec::new();
    let mut assignments = String::new();
    for NodeField { ty, name, .. } in fields {
        params.push(format!("{ty} {name}"));
        assignments += &format!("this.{name} = {name}; ");
    }
    format!(
        "public {class_name}({}) {{ {assignments}}}\n",
        params.join(", ")
    )
}

fn package_statement(package_prefix: &str) -> String {
    match package_prefix.strip_suffix('.') {
        Some(name) => format!("package {name}; "),
        None => String::new(),
    }
}
