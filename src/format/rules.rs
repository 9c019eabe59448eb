//! What a format itself says of its values, as constraints.

use super::count::Term;
use super::variables::{Axis, Role};
use super::{Flaw, Format, Variable};
use crate::constraints::Constraints;
use crate::constraints::{FirstSubscript, Root, RootId, with_subscripts};
use crate::model::{Type, Value};

impl Format {
    /// Those to which the problem's own lines are added.
    pub fn constraints(&self) -> Result<Constraints, Flaw> {
        let roots = self.variables.iter().map(Variable::root).collect();
        let mut constraints = Constraints::of_format(roots, self.test_count.as_deref());
        let letters = constraints.index_letters();
        for (root, variable) in self.variables.iter().enumerate() {
            for (line, depth) in variable.lines(&letters) {
                constraints
                    .add_line_of_format(&line, depth.map(|depth| (RootId::new(root), depth)))
                    .map_err(|reason| {
                        variable
                            .at
                            .flaw(format!("this gives the rule `{line}`, but {reason}"))
                    })?;
            }
        }
        Ok(constraints)
    }
}

impl Variable {
    fn root(&self) -> Root {
        let first_row = self
            .axes
            .first()
            .and_then(|axis| axis.from.constant())
            .unwrap_or(0);
        let origin = |axis: &Axis| {
            let in_row = |row: i64| {
                axis.from
                    .value(&|_: &Term| first_row.checked_add(row))
                    .unwrap_or(0)
            };
            FirstSubscript {
                first: in_row(0),
                rise: in_row(1) - in_row(0),
            }
        };
        let origins = self.axes.iter().map(origin).collect();
        Root {
            name: self.name.clone(),
            ty: self.ty(),
            first_subscripts: origins,
            only_in: self
                .only_in
                .clone()
                .map(|(root, kinds)| (RootId::new(root), kinds)),
        }
    }

    /// Each with the depth of the lists whose length it gives, if it does.
    fn lines(&self, letters: &[String]) -> Vec<(String, Option<usize>)> {
        let at_depth =
            |depth: usize| with_subscripts(&self.name, &letters[..depth.min(letters.len())]);
        let letter = |index| {
            let depth = self.axes.iter().position(|axis| axis.index == Some(index));
            depth
                .and_then(|depth| letters.get(depth))
                .cloned()
                .unwrap_or_default()
        };
        let length = |(depth, axis): (usize, &Axis)| {
            (
                format!("|{}| == {}", at_depth(depth), axis.length.written(&letter)),
                Some(depth),
            )
        };
        let mut lines = Vec::from_iter(self.axes.iter().enumerate().map(length));
        let word = at_depth(self.lists());
        let mut add = |line| lines.push((line, None));
        if let Role::Kind(kinds) = &self.role {
            let written = |kind: &Value| {
                if let Value::Text(word) = kind {
                    format!("'{word}'")
                } else {
                    kind.to_string()
                }
            };
            add(format!(
                "{word} in [{}]",
                Vec::from_iter(kinds.iter().map(written)).join(", ")
            ));
        } else if let Type::String | Type::Character = self.item {
            add(format!(r"{word} not matches '[ \t\r\n]'"));
            if self.item == Type::String && self.role != Role::Unspaced {
                add(format!("|{word}| >= 1"));
            }
        }
        lines
    }
}
