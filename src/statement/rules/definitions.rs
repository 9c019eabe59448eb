//! The names that a statement makes: a row's fields, and sizes.

use itertools::Itertools;

use super::Reader;
use super::names::{Name, Role, root_of, split_subscript};
use super::vocabulary::{Word, Word::*};
use super::words::without;
use crate::model::Type;
use crate::words::{is_identifier, same_identifier};

/// Each word is looked for among all of them.
const MAX_NAMES: usize = 300;

impl Reader<'_> {
    /// Each `edges[i] = [u_i, v_i]` among the words.
    pub(super) fn rows<'w>(&self, words: &'w [Word]) -> Vec<(&'w str, &'w [String])> {
        let rows = words.windows(3).filter_map(|words| match words {
            [Term(row), Relation("==") | Is, List(fields)] => Some((&**row, &fields[..])),
            _ => None,
        });
        let is_name = |field: &String| {
            is_identifier(&field.replace(['{', '}', ','], ""))
                && !["true", "false"].contains(&&**field)
        };
        rows.filter(|(row, fields)| {
            matches!(self.names.type_of(row), Some(Type::List(_))) && fields.iter().all(is_name)
        })
        .collect()
    }

    /// Whether the row has these fields now.
    pub(super) fn define_row(&mut self, row: &str, fields: &[String]) -> bool {
        let (Some(ty), Ok(row)) = (
            self.names.type_of(row).and_then(Type::element).cloned(),
            self.names.spell(row).into_iter().exactly_one(),
        ) else {
            return false;
        };
        let is_of_list = |role: &Role| matches!(role, Role::Field { row: other, .. } if root_of(other) == root_of(&row));
        let earlier = self
            .names
            .all
            .iter()
            .filter(|name| is_of_list(&name.role))
            .unique_by(|name| &name.spelling)
            .cloned()
            .collect_vec();
        let has_subscripts =
            row.ends_with(']') && fields.iter().all(|field| split_subscript(field).is_some());
        let stems = fields
            .iter()
            .map(|field| {
                split_subscript(field)
                    .filter(|_| has_subscripts)
                    .map_or(&**field, |(stem, _)| stem)
            })
            .collect_vec();
        let mut spellings = earlier
            .iter()
            .map(|name| name.spelling.clone())
            .collect_vec();
        if earlier.is_empty() {
            for stem in &stems {
                spellings.push(self.free_name(stem, root_of(&row), &spellings));
            }
        }
        if spellings.len() != fields.len()
            || earlier.is_empty()
                && !self.add_spelled(format!("let [{}] = {row}", spellings.join(", ")))
        {
            return false;
        }
        for (position, (written, stem)) in fields.iter().zip(stems).enumerate() {
            let is_known = self
                .names
                .all
                .iter()
                .any(|name| name.written == *written && is_of_list(&name.role));
            // Without its subscript, a field can have a parameter's name.
            let is_taken = self.names.params().any(|param| param.written == *written);
            let written = if is_taken {
                &spellings[position]
            } else {
                written
            };
            if !is_known && self.names.all.len() < MAX_NAMES {
                let role = Role::Field {
                    row: row.clone(),
                    position,
                    stem: stem.to_owned(),
                };
                self.names.add(written, &spellings[position], &ty, role);
            }
        }
        true
    }

    /// The stem if nothing else is called so, and otherwise the stem with its list's name.
    fn free_name(&self, stem: &str, list: &str, chosen: &[String]) -> String {
        let taken = self
            .names
            .all
            .iter()
            .flat_map(|name| [&name.spelling, &name.written])
            .chain(chosen);
        let is_taken = taken
            .map(String::as_str)
            .chain(["i", "j", "in", "or", "and", "not", "for", "let"])
            .any(|name| same_identifier(name, stem));
        if is_taken {
            format!("{list}_{stem}")
        } else {
            stem.to_owned()
        }
    }

    /// From `n == nums.length` and "the number of nodes is `n`". With `solves`, from `nums.length == 2 * n` too.
    pub(super) fn define_sizes(&mut self, words: &[Word], solves: bool) {
        let words = without(words, &[Guarantee]);
        let chains = words.split(|word| {
            matches!(
                word,
                Relation("<" | "<=" | ">" | ">=" | "!=") | Comma | And | Where
            )
        });
        for chain in chains {
            let sides = chain
                .split(|word| matches!(word, Relation("==") | Is))
                .filter_map(|side| self.subject(side));
            let sides = sides
                .filter_map(|side| side.terms.into_iter().exactly_one().ok())
                .collect_vec();
            let is_size = |side: &&String| side.ends_with(".length") || side.starts_with("size(");
            let Some(size) = sides.iter().find(is_size) else {
                continue;
            };
            for side in sides.iter().filter(|side| solves || is_identifier(side)) {
                self.define_size(side, size);
            }
        }
    }

    /// Whether `formula`, such as `n` or `n - 1`, had a new name in it, which now has a meaning.
    pub(super) fn define_size(&mut self, formula: &str, size: &str) -> bool {
        let Some(size) = self.names.spell(size).into_iter().next() else {
            return false;
        };
        let is_number = |text: &str| text.parse::<u32>().is_ok();
        let (name, meaning) = match formula.split(' ').collect_vec()[..] {
            [name] => (name, size),
            [name, "-", amount] if is_number(amount) => (name, format!("{size} + {amount}")),
            [name, "+", amount] if is_number(amount) => (name, format!("{size} - {amount}")),
            [factor, "*", name] | [name, "*", factor] if is_number(factor) => {
                (name, format!("{size} / {factor}"))
            }
            _ => return false,
        };
        let is_new = is_identifier(name) && !self.names.knows(name) && !["i", "j"].contains(&name);
        let is_defined = is_new && self.add_spelled(format!("let {name} = {meaning}"));
        if is_defined {
            self.names.add(name, name, &Type::Integer, Role::Size);
        }
        is_defined
    }

    /// An `n` that nothing explains is the length of the only list.
    pub(super) fn define_customary_size(&mut self) {
        let lists = self
            .names
            .params()
            .filter(|param| self.names.has_length(&param.written));
        let is_flat = |list: &&Name| {
            self.constraints.class().is_none()
                && list
                    .ty
                    .element()
                    .is_none_or(|item| item.element().is_none())
        };
        if let Some(size) = lists
            .exactly_one()
            .ok()
            .filter(is_flat)
            .map(|list| format!("{}.length", list.written))
        {
            self.define_size("n", &size);
        }
    }

    /// A grid's rows have one length, which a statement may give for the first row alone.
    pub(super) fn even_out_grids(&mut self) {
        let tables = self
            .names
            .params()
            .filter(|param| param.ty.element().is_some_and(|row| row.part(0).is_some()));
        for table in tables.map(|param| param.written.clone()).collect_vec() {
            let (first, each) = (format!("{table}[0].length"), format!("{table}[i].length"));
            let lines = &self.constraints.lines;
            let is_grid = ["grid", "matrix", "mat", "board"].contains(&&*table)
                && lines.iter().any(|line| line.contains(&each));
            let is_even = lines.iter().any(|line| {
                line.contains(&format!("= {each}")) && !line.contains(&format!("<= {each}"))
                    || line.contains(&format!("{each} =="))
            });
            if !is_even && (is_grid || lines.iter().any(|line| line.contains(&first))) {
                self.add(&format!("{each} == {first}"));
            }
        }
    }

    pub(super) fn is_defined_as(&self, name: &str, meaning: &str) -> bool {
        self.constraints
            .lines
            .contains(&format!("let {name} = {meaning}"))
    }
}
