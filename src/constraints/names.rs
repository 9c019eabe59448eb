//! Writes the name of a part of an input for a message, in the notation that the problem's own constraints use.
//!
//! A part is given as a root (a top-level value) and a path of positions inside it. `None` in a path stands
//! for any position, and is shown as a letter. The name is like `grid[0][j]` if the input is the arguments
//! of a function, and like `a_{1,j}` if the problem has a *format*, which describes the text on stdin.

use super::Constraints;
use super::ids::RootId;
use super::places::Variable;
use super::roots::FirstSubscript;
use crate::model::Type;

/// The letter for the subscript at each depth of a function's parameter.
const BRACKET_LETTERS: &str = "ijklmnopqrstuvwxyz";
/// The letter for the subscript at each depth of a format's list. It leaves out `m` and `n`, which are sizes.
pub(super) const SUBSCRIPT_LETTERS: [&str; 8] = ["i", "j", "k", "l", "p", "q", "r", "s"];

impl Constraints {
    /// Returns the name of a value. A method's parameter is named without its method.
    pub fn name_of(&self, root: RootId, path: &[Option<usize>]) -> String {
        if self.has_format {
            return self.name_with_subscripts(root, path);
        }
        // For a class, each method has a root that lists its calls. The first position selects the call, and
        // the second selects a field of that call, such as an argument.
        if let [_call, Some(field), inner_path @ ..] = path
            && let Some(name) = self.name_of_call_field(root, *field)
        {
            return with_brackets(name, inner_path);
        }
        with_brackets(self.roots[root].name.clone(), path)
    }

    /// Returns the name for the length of a list or a string, or for the number of nodes.
    pub fn name_of_length(&self, root: RootId, path: &[Option<usize>]) -> String {
        let name = self.name_of(root, path);
        if self.has_format {
            return match self.name_of_declared_length(root, path.len()) {
                Some(length) => length.to_owned(),
                None => format!("|{name}|"),
            };
        }
        if matches!(self.type_at(root, path), Some(Type::Node(_))) {
            format!("size({name})")
        } else {
            format!("{name}.length")
        }
    }

    /// Returns the name of a variable as a constraint writes it. A method's parameter is named with its method, as in
    /// `push.val`, so no two variables of a class have the same name.
    pub fn name_of_variable(&self, variable: &Variable) -> String {
        let (root, path) = (variable.root, &variable.path);
        let name = if variable.is_length {
            self.name_of_length(root, path)
        } else {
            self.name_of(root, path)
        };
        let Some(method) = self.method_of_root(root) else {
            return name;
        };
        match name.strip_prefix("size(") {
            Some(rest) => format!("size({}.{rest}", method.name),
            None => format!("{}.{name}", method.name),
        }
    }

    fn type_at(&self, root: RootId, path: &[Option<usize>]) -> Option<&Type> {
        let mut ty = &self.roots[root].ty;
        for position in path {
            ty = ty.item_type(position.unwrap_or(0))?;
        }
        Some(ty)
    }

    /// Returns the name of one field of a method's call. The fields are the arguments, followed by the number of
    /// earlier calls of each method. Returns `None` if the root is not a list of calls.
    fn name_of_call_field(&self, root: RootId, field: usize) -> Option<String> {
        let params = &self.method_of_root(root)?.params;
        if let Some(param) = params.get(field) {
            return Some(param.name.clone());
        }
        let counted_method = &self.class()?.methods[field - params.len()];
        Some(format!("calls({})", counted_method.name))
    }

    /// Returns a name such as `a_{1,j}`, with each position converted to the numbering that the format uses.
    fn name_with_subscripts(&self, root: RootId, path: &[Option<usize>]) -> String {
        let root = &self.roots[root];
        // In a triangular table, the first subscript of a row depends on which row it is.
        let row = path.first().copied().flatten().unwrap_or(0) as i64;
        let mut subscripts = Vec::new();
        for (depth, position) in path.iter().enumerate() {
            if let Some(position) = position {
                let FirstSubscript {
                    first,
                    increase_per_row,
                } = root.first_subscript(depth);
                let subscript = first.saturating_add(increase_per_row * row + *position as i64);
                subscripts.push(subscript.to_string());
            } else {
                subscripts.push(SUBSCRIPT_LETTERS[depth % SUBSCRIPT_LETTERS.len()].to_owned());
            }
        }
        with_subscripts(&root.name, &subscripts)
    }

    /// Returns `n` for a list that the format writes as `a_1 ... a_n`.
    /// Returns `None` if the length of the lists at this depth is not simply one named value.
    fn name_of_declared_length(&self, root: RootId, depth: usize) -> Option<&str> {
        let declared = self
            .declared_lengths
            .iter()
            .find(|declared| declared.root == root && declared.depth == depth)?;
        let variable = self.variable_of(declared.length.as_place()?);
        if variable.path.is_empty() && !variable.is_length {
            Some(&self.roots[variable.root].name)
        } else {
            None
        }
    }
}

fn with_brackets(mut name: String, path: &[Option<usize>]) -> String {
    for (position, letter) in path.iter().zip(BRACKET_LETTERS.chars()) {
        match position {
            Some(position) => name += &format!("[{position}]"),
            None => name += &format!("[{letter}]"),
        }
    }
    name
}

/// Writes a name in a contest's notation: `a`, `a_i` or `a_{i,j}`.
pub fn with_subscripts(name: &str, subscripts: &[String]) -> String {
    match subscripts {
        [] => name.to_owned(),
        [only] if only.chars().all(char::is_alphanumeric) => format!("{name}_{only}"),
        _ => format!("{name}_{{{}}}", subscripts.join(",")),
    }
}
