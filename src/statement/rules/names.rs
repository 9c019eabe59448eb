//! What the names in a statement stand for.
//!
//! A statement's names are not always those of the constraints language. It may write `maxLoad` for
//! the parameter `max_load`, or `u_i` for the first field of `edges[i]`. One name may also stand
//! for several things: `key` is a parameter of each method that has it, and `Node` is each tree.
//! The grammar builds rules in the statement's names, and [`Names::resolve`] then gives one rule
//! for each thing that is meant.
//!
//! A *path* is a name with any subscripts and fields, such as `grid[i].length`. Its *root* is the
//! name, here `grid`. A *format* describes a whole program's input, with lines such as `N` and
//! `A_1 ... A_N`.
//!
//! A value's *owner* is the method, list or binary tree that it belongs to.

use super::tree::{each_item, field, item, name};
use crate::constraints::syntax::Syntax;
use crate::model::{Param, Signature, Type, Value};
use crate::words::same_identifier;

/// The letters that statements use as indices, from the outermost list to the innermost.
pub const INDEX_LETTERS: [&str; 4] = ["i", "j", "k", "l"];

/// One meaning of one name.
#[derive(Debug, Clone)]
pub struct Meaning {
    /// The name as the statement writes it.
    pub written: String,
    /// The same value in the constraints language.
    pub value: Syntax,
    pub ty: Type,
    pub role: NameRole,
}

/// What kind of thing a name stands for.
#[derive(Debug, Clone, PartialEq)]
pub enum NameRole {
    /// A parameter of the function or the constructor, or a value of a whole program's format.
    Param,
    /// A tree parameter that the examples give as the value of one node in an earlier tree.
    NodeValue,
    /// The statement's name for a parameter that the solution has renamed.
    Alias,
    Method,
    /// A parameter of a method.
    Argument {
        method: String,
    },
    /// `Node`, `TreeNode` or `ListNode`, which stand for the nodes of a parameter.
    Nodes,
    /// A length that the statement has named, or the number of tests.
    Size,
    /// A field of a row, such as `u_i` after `edges[i] = [u_i, v_i]`.
    Field {
        /// The row, such as `edges[i]`.
        row: Syntax,
        position: usize,
        /// The name without its subscript, such as `u`.
        stem: String,
    },
}

impl Meaning {
    /// Returns the method, list or tree that the value belongs to. One rule combines the values of
    /// one owner only.
    fn owner(&self) -> Option<&str> {
        match &self.role {
            NameRole::Argument { method } => Some(method),
            NameRole::Field { row, .. } => row.root(),
            NameRole::Nodes => self.value.root(),
            _ => None,
        }
    }

    pub fn is_argument(&self) -> bool {
        matches!(self.role, NameRole::Argument { .. })
    }

    /// Returns whether this is a field in the rows of the given list.
    pub fn is_field_of(&self, list: &str) -> bool {
        matches!(&self.role, NameRole::Field { row, .. } if row.root() == Some(list))
    }
}

/// All the names that a statement may use.
#[derive(Default)]
pub struct Names {
    meanings: Vec<Meaning>,
    /// Whether the names are those of a whole program's format. There, a list's bare name stands
    /// for each item.
    pub are_for_whole_program: bool,
}

impl Names {
    /// Returns the names in a signature. The `inputs` show which tree parameters are really single
    /// nodes.
    pub fn new(signature: &Signature, inputs: &[&[Value]]) -> Self {
        let mut names = Self::default();
        let (function, methods) = match signature {
            Signature::Function(function) => (function, &[][..]),
            Signature::Class(class) => (&class.constructor, &class.methods[..]),
        };
        for (position, param) in function.params.iter().enumerate() {
            let is_number = |input: &&[Value]| matches!(input.get(position), Some(Value::Int(_)));
            if param.ty.node().is_some() && inputs.iter().any(is_number) {
                names.add_plain(&param.name, &param.ty, NameRole::NodeValue);
            } else {
                names.add_plain(&param.name, &param.ty, NameRole::Param);
                names.add_nodes_of(param);
            }
        }
        for method in methods {
            names.add_plain(&method.name, &Type::Void, NameRole::Method);
            for param in &method.params {
                let value = field(&name(&method.name), &param.name);
                let role = NameRole::Argument {
                    method: method.name.clone(),
                };
                names.add(&param.name, &value, &param.ty, role);
            }
        }
        names
    }

    /// Makes `Node`, and the name of the node type, stand for a parameter that holds trees, linked
    /// lists or graphs.
    fn add_nodes_of(&mut self, param: &Param) {
        let nodes @ Type::Node(_) = param.ty.innermost() else {
            return;
        };
        let mut value = name(&param.name);
        if param.ty != *nodes {
            value = each_item(&value);
        }
        let type_name = if nodes.is_tree_or_graph() {
            "TreeNode"
        } else {
            "ListNode"
        };
        self.add("Node", &value, nodes, NameRole::Nodes);
        self.add(type_name, &value, nodes, NameRole::Nodes);
    }

    /// Learns the statement's names for a function's parameters from an example, which has them in
    /// order.
    pub fn add_aliases(&mut self, names_in_example: &[String]) {
        let params: Vec<Meaning> = self
            .iter()
            .filter(|meaning| matches!(meaning.role, NameRole::Param | NameRole::NodeValue))
            .cloned()
            .collect();
        let is_class = self.iter().any(|meaning| meaning.role == NameRole::Method);
        if is_class || names_in_example.len() != params.len() {
            return;
        }
        for (written, param) in names_in_example.iter().zip(&params) {
            if !self.knows(written) {
                self.add(written, &param.value, &param.ty, NameRole::Alias);
            }
        }
    }

    /// Adds a name that the statement and the constraints language write alike.
    pub fn add_plain(&mut self, written: &str, ty: &Type, role: NameRole) {
        self.add(written, &name(written), ty, role);
    }

    pub fn add(&mut self, written: &str, value: &Syntax, ty: &Type, role: NameRole) {
        self.meanings.push(Meaning {
            written: written.to_owned(),
            value: value.clone(),
            ty: ty.clone(),
            role,
        });
    }

    pub fn iter(&self) -> std::slice::Iter<'_, Meaning> {
        self.meanings.iter()
    }

    pub fn params(&self) -> impl Iterator<Item = &Meaning> {
        self.iter()
            .filter(|meaning| meaning.role == NameRole::Param)
    }

    /// Returns the meanings of the closest name: the same text, or else another spelling such as
    /// `maxLoad` for `max_load`, or else a field without its subscript.
    pub fn meanings(&self, written: &str) -> Vec<&Meaning> {
        let mut found: Vec<&Meaning> = self
            .iter()
            .filter(|known| known.written == written)
            .collect();
        if found.is_empty() {
            found.extend(
                self.iter()
                    .filter(|known| same_identifier(&known.written, written)),
            );
        }
        if found.is_empty() && written != "i" && written != "j" {
            found.extend(self.iter().filter(
                |known| matches!(&known.role, NameRole::Field { stem, .. } if stem == written),
            ));
        }
        found
    }

    pub fn knows(&self, written: &str) -> bool {
        !self.meanings(written).is_empty()
    }

    /// Returns whether the name is known in exactly this spelling.
    pub fn knows_exactly(&self, written: &str) -> bool {
        self.iter().any(|known| known.written == written)
    }

    /// Returns whether the name is a letter that can only be an index, such as the `i` in
    /// `nums[i]`.
    pub fn is_index(&self, written: &str) -> bool {
        // In a format, `k` may be an index although `K` is a variable. The exceptions are the usual
        // sizes, such as `N`, which statements also write in lower case by mistake.
        let is_lowercase_letter = matches!(written.as_bytes(), [b'a'..=b'z']);
        if self.are_for_whole_program
            && is_lowercase_letter
            && !["n", "m", "h", "w"].contains(&written)
        {
            return !self.knows_exactly(written);
        }
        written.len() == 1 && !self.knows(written)
    }

    /// Returns whether the term is a bare name with this role.
    pub fn has_role(&self, term: &Syntax, role: &NameRole) -> bool {
        let Some(written) = term.as_name() else {
            return false;
        };
        self.meanings(written)
            .iter()
            .any(|meaning| meaning.role == *role)
    }

    /// Returns the type of a bare name, or `None` for a method or an unknown name.
    pub fn type_of_name(&self, written: &str) -> Option<&Type> {
        let meanings = self.meanings(written);
        let value = meanings
            .into_iter()
            .find(|meaning| meaning.role != NameRole::Method)?;
        Some(&value.ty)
    }

    /// Returns the type of a path such as `grid[i]`, or `None` for a literal, a formula or an
    /// unknown name.
    pub fn type_of(&self, path: &Syntax) -> Option<&Type> {
        use crate::constraints::syntax::Form::{Field, Name, Subscript};

        match &path.form {
            Name(written) => self.type_of_name(written),
            Subscript(sides) => self.type_of(&sides[0])?.item_type(0),
            Field(owner, param) if self.has_role(owner, &NameRole::Method) => {
                self.type_of_name(param)
            }
            Field(owner, field) if field == "length" || field == "val" => {
                self.type_of(owner)?;
                Some(&Type::Integer)
            }
            _ => None,
        }
    }

    /// Returns whether the path is a list, a string, a tree or a linked list.
    pub fn has_length(&self, path: &Syntax) -> bool {
        matches!(
            self.type_of(path),
            Some(Type::List(_) | Type::String | Type::Node(_))
        )
    }

    pub fn is_list(&self, path: &Syntax) -> bool {
        matches!(self.type_of(path), Some(Type::List(_)))
    }

    pub fn is_string(&self, path: &Syntax) -> bool {
        self.type_of(path) == Some(&Type::String)
    }

    /// Returns whether the values in the path are strings or characters.
    pub fn holds_text(&self, path: &Syntax) -> bool {
        let innermost = self.type_of(path).map(Type::innermost);
        matches!(innermost, Some(Type::String | Type::Character))
    }

    /// Returns a path for every item of a list, or every character of a string, with an index
    /// letter that is not in use yet.
    pub fn items_of(&self, list: &Syntax) -> Syntax {
        let is_free = |letter: &&str| !list.mentions(letter) && !self.knows(letter);
        let letter = ["i", "j", "k", "l", "p"].into_iter().find(is_free);
        item(list, &name(letter.unwrap_or("z")))
    }

    /// Returns a path for every number or string inside the term: `grid[i][j]` for `grid`, and `n`
    /// for `n`.
    pub fn values_of(&self, term: &Syntax) -> Syntax {
        match self.type_of(term) {
            Some(Type::List(_)) => self.values_of(&self.items_of(term)),
            Some(Type::Node(_)) if !self.has_role(term, &NameRole::NodeValue) => field(term, "val"),
            _ => term.clone(),
        }
    }

    /// Rewrites a syntax tree in the names of the constraints language, once for each owner that
    /// has all of its names.
    ///
    /// For example, `0 <= key` gives `0 <= get.key` and `0 <= put.key`. Unknown names stay as they
    /// are.
    pub fn resolve(&self, tree: &Syntax) -> Vec<Syntax> {
        // Here, a node is a part of the syntax tree. The names in `calls(get, put)` are methods and
        // not values, so they are not resolved.
        let nodes = tree.descendants();
        let mut methods_counted = Vec::new();
        for node in &nodes {
            methods_counted.extend(node.as_call("calls").unwrap_or_default());
        }
        // This holds each name in the tree, with its meanings.
        let mut used = Vec::new();
        for node in &nodes {
            if let Some(written) = node.as_name()
                && !methods_counted.contains(node)
            {
                used.push((written, self.values_meant(written, &nodes)));
            }
        }

        let mut owners = Vec::new();
        for (_, meanings) in used
            .iter()
            .filter(|(_, meanings)| depends_on_owner(meanings))
        {
            for meaning in meanings {
                if !owners.contains(&meaning.owner()) {
                    owners.push(meaning.owner());
                }
            }
        }
        if owners.is_empty() {
            owners.push(None);
        }

        let mut resolved = Vec::new();
        for owner in owners {
            let has_every_name = used
                .iter()
                .all(|(_, meanings)| meanings.is_empty() || value_for(owner, meanings).is_some());
            if has_every_name {
                resolved.push(tree.with_names(&|written| {
                    let (_, meanings) = used.iter().find(|(name, _)| *name == written)?;
                    value_for(owner, meanings).cloned()
                }));
            }
        }
        resolved
    }

    /// Returns the values that a name stands for in the syntax tree that has these `nodes`.
    fn values_meant(&self, written: &str, nodes: &[&Syntax]) -> Vec<&Meaning> {
        let is_subscript = |node: &&Syntax| node.list_at(written).is_some();
        let is_used_as_index = written.len() == 1
            && written.starts_with(|letter: char| letter.is_ascii_lowercase())
            && nodes.iter().any(is_subscript);
        let mut meanings = self.meanings(written);
        meanings.retain(|meaning| meaning.role != NameRole::Method);
        // The subscript `k` in `A[k]` must not be taken for another spelling of the value `K`.
        if is_used_as_index {
            meanings.retain(|meaning| meaning.written == written);
        }
        meanings
    }
}

/// Returns whether a name with these meanings is a different value for each owner.
fn depends_on_owner(meanings: &[&Meaning]) -> bool {
    meanings.len() > 1 || meanings.iter().any(|meaning| meaning.is_argument())
}

/// Returns the value of a name in the rule for one owner, or `None` if that owner has no such
/// value.
fn value_for<'n>(owner: Option<&str>, meanings: &[&'n Meaning]) -> Option<&'n Syntax> {
    let meaning = if depends_on_owner(meanings) {
        meanings.iter().find(|meaning| meaning.owner() == owner)?
    } else {
        meanings.first()?
    };
    Some(&meaning.value)
}
