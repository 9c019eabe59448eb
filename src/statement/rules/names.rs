//! What a statement's names stand for. One may stand for several things: `key` is a parameter of each method
//! that has it, `Node` is each tree, and `u_i` a field of each list that calls one so.

use itertools::Itertools;

use crate::model::{Signature, Type, Value};
use crate::words::same_identifier;

#[derive(Debug, Clone)]
pub struct Name {
    pub written: String,
    /// In the constraints language.
    pub spelling: String,
    pub ty: Type,
    pub role: Role,
}

#[derive(Debug, Clone, PartialEq)]
pub enum Role {
    /// Of the function or the constructor.
    Param,
    /// A later tree parameter, which the examples give as the value of one node.
    NodeValue,
    /// What the statement calls a parameter that the solution has renamed.
    Alias,
    Method,
    Argument {
        method: String,
    },
    /// `Node`, and the name of a node type.
    Nodes,
    Size,
    /// `row` is such as `edges[i]`, and `stem` is the name without its subscript.
    Field {
        row: String,
        position: usize,
        stem: String,
    },
}

#[derive(Default)]
pub struct Names {
    pub all: Vec<Name>,
}

impl Name {
    /// The meanings that share a line are those with one owner.
    fn owner(&self) -> &str {
        match &self.role {
            Role::Argument { method } => method,
            Role::Field { row, .. } => root_of(row),
            Role::Nodes => &self.spelling,
            _ => "",
        }
    }
}

impl Names {
    pub fn new(signature: &Signature, inputs: &[&[Value]]) -> Self {
        let mut names = Self::default();
        let (function, methods) = match signature {
            Signature::Function(function) => (function, &[][..]),
            Signature::Class(class) => (&class.constructor, &class.methods[..]),
        };
        for (position, param) in function.params.iter().enumerate() {
            let is_one_node = |input: &&[Value]| matches!(input.get(position), Some(Value::Int(_)));
            if param.ty.node().is_some() && inputs.iter().any(is_one_node) {
                names.add(&param.name, &param.name, &param.ty, Role::NodeValue);
                continue;
            }
            names.add(&param.name, &param.name, &param.ty, Role::Param);
            if let nodes @ Type::Node(_) = param.ty.innermost() {
                let spelling = if param.ty == *nodes {
                    param.name.clone()
                } else {
                    format!("{}[i]", param.name)
                };
                names.add("Node", &spelling, nodes, Role::Nodes);
                names.add(
                    if nodes.is_tree() {
                        "TreeNode"
                    } else {
                        "ListNode"
                    },
                    &spelling,
                    nodes,
                    Role::Nodes,
                );
            }
        }
        for method in methods {
            names.add(&method.name, &method.name, &Type::Void, Role::Method);
            for param in &method.params {
                let role = Role::Argument {
                    method: method.name.clone(),
                };
                names.add(
                    &param.name,
                    &format!("{}.{}", method.name, param.name),
                    &param.ty,
                    role,
                );
            }
        }
        names
    }

    /// An example names the parameters in their order.
    pub fn learn_aliases(&mut self, in_example: &[String]) {
        let params = self
            .all
            .iter()
            .filter(|name| matches!(name.role, Role::Param | Role::NodeValue))
            .cloned()
            .collect_vec();
        let is_function = self.all.iter().all(|name| name.role != Role::Method);
        for (written, param) in in_example.iter().zip(&params) {
            if is_function && in_example.len() == params.len() && self.meanings(written).is_empty()
            {
                self.add(written, &param.spelling, &param.ty, Role::Alias);
            }
        }
    }

    pub fn add(&mut self, written: &str, spelling: &str, ty: &Type, role: Role) {
        self.all.push(Name {
            written: written.to_owned(),
            spelling: spelling.to_owned(),
            ty: ty.clone(),
            role,
        });
    }

    pub fn meanings(&self, written: &str) -> Vec<&Name> {
        let tests: [&dyn Fn(&Name) -> bool; 3] = [
            &|name| name.written == written,
            &|name| same_identifier(&name.written, written),
            &|name| matches!(&name.role, Role::Field { stem, .. } if stem == written && !["i", "j"].contains(&written)),
        ];
        let mut found = tests
            .iter()
            .map(|test| self.all.iter().filter(|name| test(name)).collect_vec());
        found
            .find(|meanings| !meanings.is_empty())
            .unwrap_or_default()
    }

    pub fn knows(&self, written: &str) -> bool {
        !self.meanings(written).is_empty() || self.unabbreviated(written) != written
    }

    pub fn plays(&self, written: &str, role: &Role) -> bool {
        self.meanings(written).iter().any(|name| name.role == *role)
    }

    pub fn params(&self) -> impl Iterator<Item = &Name> {
        self.all.iter().filter(|name| name.role == Role::Param)
    }

    /// `nums_i` is `nums[i]`, `n2` is `n^2`, and `x_j` is in row `j` of the list that has `x_i`.
    pub fn unabbreviated(&self, written: &str) -> String {
        if !self.meanings(written).is_empty() {
            return written.to_owned();
        }
        if let Some(side @ ("m" | "n")) = written
            .strip_suffix('2')
            .filter(|side| self.type_of(side).is_some())
        {
            return format!("{side}^2");
        }
        let item = split_subscript(written).filter(|(list, _)| self.has_length(list));
        let item = item.filter(|(list, _)| written[list.len()..].starts_with('_'));
        (self.field_of_other_row(written))
            .or(item.map(|(list, index)| format!("{list}[{index}]")))
            .unwrap_or(written.to_owned())
    }

    pub fn field_of_other_row(&self, written: &str) -> Option<String> {
        let (wanted, index) = split_subscript(written)?;
        self.all.iter().find_map(|name| match &name.role {
            Role::Field {
                row,
                position,
                stem,
            } if stem == wanted && row.ends_with(']') => {
                Some(format!("{}[{index}][{position}]", root_of(row)))
            }
            _ => None,
        })
    }

    /// Of a path such as `grid[i]`. A literal or a formula has none.
    pub fn type_of(&self, path: &str) -> Option<&Type> {
        let root = root_of(path);
        if let Some(argument) = path[root.len()..]
            .strip_prefix('.')
            .filter(|_| self.plays(root, &Role::Method))
        {
            return self.type_of(argument);
        }
        let mut ty = &self
            .meanings(root)
            .into_iter()
            .find(|name| name.role != Role::Method)?
            .ty;
        let mut brackets_open = 0;
        for (at, character) in path.char_indices().skip(root.len()) {
            match (character, brackets_open) {
                ('[', 0) => (ty, brackets_open) = (ty.part(0)?, 1),
                ('[', _) => brackets_open += 1,
                (']', 1..) => brackets_open -= 1,
                (_, 0) => {
                    return [".length", ".val"]
                        .contains(&&path[at..])
                        .then_some(&Type::Integer);
                }
                _ => {}
            }
        }
        Some(ty)
    }

    pub fn has_length(&self, path: &str) -> bool {
        matches!(
            self.type_of(path),
            Some(Type::List(_) | Type::String | Type::Node(_))
        )
    }

    /// The line in the constraints language, once for each owner that has all of its names.
    pub fn spell(&self, line: &str) -> Vec<String> {
        regex!(PIECE = r#"'[^']*'|"(\\.|[^"\\])*"|calls\([^)]*\)|\.?\w+\(?|."#);
        let pieces = PIECE
            .find_iter(line)
            .map(|piece| piece.as_str())
            .collect_vec();
        let meanings = Vec::from_iter(pieces.iter().enumerate().map(|(at, piece)| {
            let mut meanings = self.meanings(piece);
            let is_index = piece.len() == 1 && at > 0 && pieces[at - 1] == "[";
            meanings
                .retain(|name| name.role != Role::Method && (!is_index || name.written == *piece));
            meanings
        }));
        let is_shared = |meanings: &[&Name]| {
            meanings.len() > 1
                || meanings
                    .iter()
                    .any(|name| matches!(name.role, Role::Argument { .. }))
        };
        let shared = meanings.iter().filter(|meanings| is_shared(meanings));
        let mut owners = shared
            .flatten()
            .map(|name| name.owner())
            .unique()
            .collect_vec();
        owners.extend(owners.is_empty().then_some(""));
        let spelled = |owner: &str| {
            let pieces =
                pieces
                    .iter()
                    .zip(&meanings)
                    .map(|(piece, meanings)| match meanings.first() {
                        None => Some(*piece),
                        Some(only) if !is_shared(meanings) => Some(&*only.spelling),
                        _ => meanings
                            .iter()
                            .find(|name| name.owner() == owner)
                            .map(|name| &*name.spelling),
                    });
            pieces.collect::<Option<String>>()
        };
        owners.into_iter().filter_map(spelled).collect()
    }
}

/// The name that a path starts with.
pub fn root_of(path: &str) -> &str {
    &path[..path
        .find(|c: char| !c.is_ascii_alphanumeric() && c != '_')
        .unwrap_or(path.len())]
}

/// The stem and the index of `u_i`, `ui` or `u_{i+1}`.
pub fn split_subscript(written: &str) -> Option<(&str, String)> {
    regex!(SUBSCRIPTED = r"^(\w+?)_?\{?([ijk])(?:([+-])(\d))?\}?$");
    let parts = SUBSCRIPTED.captures(written)?;
    let shift = parts.get(3).map_or(String::new(), |sign| {
        format!(" {} {}", sign.as_str(), &parts[4])
    });
    Some((parts.get(1)?.as_str(), format!("{}{shift}", &parts[2])))
}
