//! Ready-made definitions of the LeetCode problems whose examples do not match their signature.
//!
//! For example, `hasCycle(head)` takes one argument, but its examples give `head` and `pos`, and
//! the judge links the list's tail to the node at `pos` before the call. Such a problem needs a
//! special `problem.json`, and usually an adapter: code that turns a case's values into the
//! solution's arguments. Together these files are called a shape.
//!
//! Each shape is a folder next to this file. `verdikt new` copies the folder's files into
//! `cases/PROBLEM/`, and from then on they belong to the user.

use std::path::Path;

use super::{Draft, FileContents};
use crate::error::Result;
use crate::json::Document;
use crate::language::{Declaration, DeclaredParam, NO_TYPE_HINT, Source};
use crate::model::{Adapter, Function, GENERIC_NODE_NAME, NodeType, Type};
use crate::words::{has_word, same_identifier};
use crate::workspace::{PROBLEM_FILE, parse_problem};

/// The files of one shape, and the patterns by which a solution to its problem is recognised.
pub struct ProblemShape {
    pub name: &'static str,
    /// The functions or constructors that a solution must declare, like `search(ArrayReader,
    /// integer)`. Each parameter is given by its type, or by `*` for any type.
    patterns: &'static [&'static str],
    /// A name that a solution must mention without defining it, such as `isBadVersion`, which
    /// the judge supplies.
    required_name: Option<&'static str>,
    problem_json: &'static str,
    /// The file extension and the code of each adapter.
    adapters: &'static [(&'static str, &'static str)],
}

/// Builds the list of shapes, and embeds their files. Each line has this form:
///
/// ```text
/// "folder": "pattern"... [with "required name"] [extensions of the adapters],
/// ```
macro_rules! shapes {
    ($($name:literal: $($pattern:literal)+ $(with $required:literal)? [$($extension:ident)*],)*) => {
        &[$(ProblemShape {
            name: $name,
            patterns: &[$($pattern),+],
            required_name: [$($required)?].first().copied(),
            problem_json: include_str!(concat!($name, "/problem.json")),
            adapters: &[$((
                stringify!($extension),
                include_str!(concat!($name, "/adapter.", stringify!($extension))),
            )),*],
        }),*]
    };
}

/// All the shapes. If a solution matches several, the first is used.
pub const SHAPES: &[ProblemShape] = shapes! {
    "has-cycle": "hasCycle(ListNode)" [cpp java py],
    "cycle-start": "detectCycle(ListNode)" [cpp java py],
    "joined-lists": "getIntersectionNode(ListNode, ListNode)" [cpp java py],
    "copy-random-list": "copyRandomList(RandomListNode)" [cpp java py],
    "clone-graph": "cloneGraph(GraphNode)" [cpp java py],
    "delete-node": "deleteNode(ListNode)" [cpp java py],
    "ancestor-by-parents": "lowestCommonAncestor(ParentTreeNode, ParentTreeNode)" [cpp java py],
    "successor-by-parents": "inorderSuccessor(ParentTreeNode)" [cpp java py],
    "tree-to-ring": "treeToDoublyList(*)" [],
    "insert-in-ring": "insert(ListNode, integer)" with "insertVal" [],
    "strings-codec": "encode(string[])" "decode(string)" [cpp java py rs],
    "tree-codec": "serialize(TreeNode)" "deserialize(string)" [cpp java py rs],
    "nary-codec": "serialize(NaryNode)" "deserialize(string)" [cpp java py],
    "nary-to-binary-codec": "encode(NaryNode)" "decode(TreeNode)" [cpp java py],
    "url-codec": "encode(string)" "decode(string)" [cpp java py rs],
    "first-bad-version": "firstBadVersion(integer)" with "isBadVersion" [cpp java py rs],
    "guess-number": "guessNumber(integer)" with "guess" [cpp java py rs],
    "celebrity": "findCelebrity(integer)" with "knows" [cpp java py rs],
    "array-reader": "search(ArrayReader, integer)" [cpp java py rs],
    "mountain-array": "findInMountainArray(integer, MountainArray)" [cpp java py rs],
    "binary-matrix": "leftMostColumnWithOne(BinaryMatrix)" [cpp java py rs],
    "read4": "read(*, *)" with "read4" [cpp java py rs],
    "read4-repeatedly": "read(*, *)" with "read4" [cpp java py],
    "peeking-iterator": "PeekingIterator(*)" [cpp java py],
    "nested-iterator": "NestedIterator(*)" [cpp java py rs],
    "zigzag-iterator": "ZigzagIterator(*, *)" [cpp java py rs],
};

/// The facts about a solution that decide which shape it matches.
pub struct ParsedSolution<'a> {
    pub source: &'a Source,
    /// Every function and method in the file.
    pub declarations: &'a [Declaration],
    /// The declarations that verdikt would call, or all of them if that is unclear.
    pub entry_declarations: &'a [&'a Declaration],
    /// The type that the code calls `Node`, or `None` if that is unknown.
    pub node_type: Option<&'static NodeType>,
}

impl ProblemShape {
    pub(super) fn find_by_name(name: &str) -> Option<&'static Self> {
        SHAPES
            .iter()
            .find(|shape| shape.name.eq_ignore_ascii_case(name))
    }

    /// Returns the shape whose `problem.json` has the same function name and parameter names as
    /// `function`, if there is one.
    pub(super) fn find_by_function(function: &Function) -> Option<&'static Self> {
        for shape in SHAPES {
            let json = shape.problem_json.to_owned();
            if let Ok(problem) = parse_problem(shape.name, Path::new(PROBLEM_FILE), json)
                && let Some(shape_function) = problem.interface.function()
                && shape_function.name == function.name
                && param_names(shape_function) == param_names(function)
            {
                return Some(shape);
            }
        }
        None
    }

    /// Returns whether `solution` seems to solve this shape's problem.
    pub(super) fn matches(&self, solution: &ParsedSolution) -> bool {
        let adapter = self
            .adapters()
            .find(|adapter| solution.source.has_language_of(adapter));
        for pattern in self.patterns {
            let is_declared = solution.entry_declarations.iter().any(|declaration| {
                self.can_call(declaration, adapter.as_ref())
                    && solution.matches_pattern(declaration, pattern)
            });
            if !is_declared {
                return false;
            }
        }
        match self.required_name {
            Some(name) => solution.mentions_without_defining(name),
            None => true,
        }
    }

    /// Returns whether a problem of this shape could call `declaration`. `adapter` is the shape's
    /// adapter for the solution's language.
    fn can_call(&self, declaration: &Declaration, adapter: Option<&Adapter>) -> bool {
        let Some(adapter) = adapter else {
            // A shape that needs adapters does not support a language for which it has none.
            return self.adapters.is_empty();
        };
        // Adapters call methods, so the declaration must belong to a class.
        if adapter.text.contains(declaration.call_name()) {
            declaration.owner.is_some() && declaration.is_called_by(adapter)
        } else {
            // Some adapters call nothing, and only supply names that the solution's class needs.
            // verdikt then calls the class itself, starting with its constructor.
            declaration.is_constructor
        }
    }

    /// Copies the shape's `problem.json` and adapters into `draft`.
    pub(super) fn fill(&self, draft: &mut Draft) -> Result<()> {
        let document = Document::new(Path::new(self.name), self.problem_json.to_owned());
        let root = document.locate(document.root())?;
        for entry in document.locate(root.fields(""))?.entries {
            draft.set(&entry.name, entry.value);
        }
        for adapter in self.adapters() {
            let contents = FileContents::Bytes(adapter.text.clone().into());
            draft.add_to_cases(&adapter.path, contents);
            draft.adapters.push(adapter);
        }
        Ok(())
    }

    fn adapters(&self) -> impl Iterator<Item = Adapter> {
        self.adapters.iter().map(|&(extension, code)| Adapter {
            path: Path::new("adapter").with_extension(extension),
            text: code.to_owned(),
        })
    }
}

fn param_names(function: &Function) -> Vec<&str> {
    function.params.iter().map(|param| &*param.name).collect()
}

impl ParsedSolution<'_> {
    /// Returns whether `declaration` has the name and the types in a pattern like `f(integer, *)`.
    fn matches_pattern(&self, declaration: &Declaration, pattern: &str) -> bool {
        let pattern = pattern.trim_end_matches(')');
        let (name, type_list) = pattern.split_once('(').unwrap_or_default();
        let type_names: Vec<&str> = type_list.split(", ").collect();
        let params = &declaration.params;
        if !same_identifier(declaration.call_name(), name) || params.len() != type_names.len() {
            return false;
        }
        params
            .iter()
            .zip(type_names)
            .all(|(param, type_name)| self.may_have_type(param, type_name))
    }

    fn may_have_type(&self, param: &DeclaredParam, type_name: &str) -> bool {
        if type_name == "*" {
            return true;
        }
        let is_python = self.source.language.info().extensions.contains(&"py");
        let is_node_type_of_file = self.node_type.is_some_and(|node| node.name == type_name);
        // `Err` holds the type as it is written, if verdikt does not know that type.
        match &param.ty {
            // Python's `int` is read as `long`, but the patterns say `integer`.
            Ok(Type::Long) => type_name == "integer",
            // The solution uses a specific name like `GraphNode`, but the adapters call that type
            // `Node`. The two names can be mixed only in Python. The standard types, `TreeNode` and
            // `ListNode`, have the same name everywhere.
            Ok(Type::Node(node)) if !node.is_standard() && !is_python => false,
            Ok(ty) => ty.to_string() == type_name,
            // Without a type hint, any basic type is possible, and any class in the file's text.
            Err(spelling) if spelling == NO_TYPE_HINT => {
                let is_basic_type = type_name.starts_with(char::is_lowercase);
                is_basic_type || is_node_type_of_file || has_word(&self.source.text, type_name)
            }
            // The type is written as `Node`. If its meaning is unknown, it may be any node type.
            Err(spelling) if has_word(spelling, GENERIC_NODE_NAME) => match self.node_type {
                Some(node) => node.name == type_name,
                None => type_name.ends_with(GENERIC_NODE_NAME),
            },
            Err(spelling) => has_word(spelling, type_name),
        }
    }

    fn mentions_without_defining(&self, name: &str) -> bool {
        // A function whose body mentions no identifier is only a placeholder, not a definition.
        let is_defined = self.declarations.iter().any(|function| {
            same_identifier(&function.name, name) && !function.names_used.is_empty()
        });
        self.source.text.contains(name) && !is_defined
    }
}
