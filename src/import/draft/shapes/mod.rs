//! LeetCode's problems whose examples are not what the solution's signature says.
//!
//! Each is a folder here, with what `new` puts beside the cases. From then on they are the user's files.

use std::path::Path;

use super::{Contents, Draft};
use crate::error::Result;
use crate::json::Document;
use crate::language::{Declaration, DeclaredParam, Source, UNHINTED};
use crate::model::{ANY_NODE, Adapter, Function, NodeType, Type};
use crate::words::{has_word, same_identifier};
use crate::workspace::{PROBLEM_FILE, parse_problem};

pub struct Shape {
    pub name: &'static str,
    /// What a solution declares: functions or constructors, each with a word for each parameter's type, or `*`.
    signs: &'static [&'static str],
    /// A name, such as a hidden function's, that a solution's file has and does not define.
    api: Option<&'static str>,
    problem: &'static str,
    /// Their extensions, and their texts.
    adapters: &'static [(&'static str, &'static str)],
}

macro_rules! shapes {
    ($($name:literal: $($sign:literal)+ $(with $api:literal)? [$($extension:ident)*],)*) => {
        &[$(Shape {
            name: $name,
            signs: &[$($sign),+],
            api: [$($api)?].first().copied(),
            problem: include_str!(concat!($name, "/problem.json")),
            adapters: &[$((stringify!($extension), include_str!(concat!($name, "/adapter.", stringify!($extension))))),*],
        }),*]
    };
}

/// Where a solution fits several, the first is taken.
pub const SHAPES: &[Shape] = shapes! {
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

/// A file, as far as it tells shapes apart.
pub struct Evidence<'a> {
    pub source: &'a Source,
    pub all: &'a [Declaration],
    /// Those that may be its entry.
    pub offered: &'a [&'a Declaration],
    /// What it means by `Node`, if that can be told.
    pub node: Option<&'static NodeType>,
}

impl Shape {
    /// The one whose cases hold these values.
    pub fn described_as(function: &Function) -> Option<&'static Self> {
        let names =
            |it: &Function| Vec::from_iter(it.params.iter().map(|param| param.name.clone()));
        SHAPES.iter().find(|shape| {
            let problem = parse_problem(
                shape.name,
                Path::new(PROBLEM_FILE),
                shape.problem.to_owned(),
            )
            .ok();
            let own = problem
                .as_ref()
                .and_then(|problem| problem.interface.function());
            own.is_some_and(|own| own.name == function.name && names(own) == names(function))
        })
    }

    pub fn fits(&self, file: &Evidence) -> bool {
        let adapter = self
            .adapters()
            .find(|adapter| file.source.is_served_by(adapter));
        let is_called = |found: &Declaration| match &adapter {
            Some(adapter) if adapter.text.contains(found.known_as()) => {
                found.owner.is_some() && found.is_called_by(adapter)
            }
            // An adapter may only supply names.
            Some(_) => found.is_constructor,
            None => self.adapters.is_empty(),
        };
        let is_shown = |sign: &&str| {
            file.offered
                .iter()
                .any(|it| is_called(it) && file.shows(sign, it))
        };
        self.signs.iter().all(is_shown) && self.api.is_none_or(|api| file.lacks(api))
    }

    pub fn fill(&self, draft: &mut Draft) -> Result<()> {
        let document = Document::new(Path::new(self.name), self.problem.to_owned());
        for entry in document
            .locate(document.root().and_then(|root| root.fields("")))?
            .entries
        {
            draft.set(&entry.name, entry.value);
        }
        for adapter in self.adapters() {
            draft.add_to_cases(&adapter.path, Contents::Bytes(adapter.text.clone().into()));
            draft.adapters.push(adapter);
        }
        Ok(())
    }

    fn adapters(&self) -> impl Iterator<Item = Adapter> {
        let adapter = |(extension, text): &(&str, &str)| Adapter {
            path: Path::new("adapter").with_extension(extension),
            text: text.to_string(),
        };
        self.adapters.iter().map(adapter)
    }
}

impl Evidence<'_> {
    fn shows(&self, sign: &str, found: &Declaration) -> bool {
        let (name, types) = sign
            .trim_end_matches(')')
            .split_once('(')
            .unwrap_or_default();
        let types = Vec::from_iter(types.split(", "));
        let is_node = |word: &str| self.node.is_some_and(|node| node.name == word);
        let is_python = self.source.language.facts().extensions.contains(&"py");
        let has_type = |(param, word): (&DeclaredParam, &str)| match &param.ty {
            _ if word == "*" => true,
            // Python has one type for both.
            Ok(Type::Long) => word == "integer",
            // An adapter calls such a type `Node`, and only in Python do the two names go together.
            Ok(Type::Node(node)) if !node.is_usual() && !is_python => false,
            Ok(ty) => ty.to_string() == word,
            Err(ty) if ty == UNHINTED => {
                word.starts_with(char::is_lowercase)
                    || is_node(word)
                    || has_word(&self.source.text, word)
            }
            Err(ty) if has_word(ty, ANY_NODE) => {
                is_node(word) || self.node.is_none() && word.ends_with(ANY_NODE)
            }
            Err(ty) => has_word(ty, word),
        };
        same_identifier(found.known_as(), name)
            && found.params.len() == types.len()
            && found.params.iter().zip(types).all(has_type)
    }

    fn lacks(&self, api: &str) -> bool {
        let defines =
            |found: &Declaration| same_identifier(&found.name, api) && !found.uses.is_empty();
        self.source.text.contains(api) && !self.all.iter().any(defines)
    }
}
