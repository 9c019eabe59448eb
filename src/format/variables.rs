//! Finds a format's variables, and how long each list is.

use itertools::Itertools;

use super::count::{Cell, Count, Term};
use super::{Field, Flaw, MAX_SUBSCRIPTS, Part, Position, Repeat};
use crate::model::{Type, Value};

#[derive(Debug, Clone)]
pub struct Variable {
    pub name: String,
    /// The type of one word of it.
    pub(super) item: Type,
    pub(super) role: Role,
    /// One for each subscript.
    pub(super) axes: Vec<Axis>,
    /// If only some queries have it: the variable of their kinds, and those kinds.
    pub(super) only_in: Option<(usize, Vec<Value>)>,
    pub(super) at: Position,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Role {
    Plain,
    /// A length depends on it.
    Count,
    /// A length depends on its length.
    Measured,
    /// Its last subscript runs over the characters of a word.
    Unspaced,
    /// The words that tell queries apart.
    Kind(Vec<Value>),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Axis {
    /// That of the repeat that runs along it, unless every position is written out.
    pub index: Option<usize>,
    pub from: Count,
    pub length: Count,
}

impl Variable {
    pub fn ty(&self) -> Type {
        (0..self.lists()).fold(self.item.clone(), |ty, _| ty.list_of())
    }

    /// How many levels of lists are around its words.
    pub(super) fn lists(&self) -> usize {
        self.axes.len() - usize::from(self.role == Role::Unspaced)
    }

    pub(super) fn set_type(&mut self, ty: &Type) -> Result<(), String> {
        let (name, item) = (&self.name, ty.innermost());
        if !matches!(
            item,
            Type::Integer | Type::Long | Type::Double | Type::String | Type::Character
        ) {
            return Err(format!(
                "a word of the input cannot be `{item}`; use `double`, `string` or `character`"
            ));
        }
        let reason = match (&self.role, item) {
            (Role::Plain, _) | (Role::Count, Type::Integer | Type::Long) => {
                self.item = item.clone();
                return Ok(());
            }
            (Role::Unspaced, Type::Character) => return Ok(()),
            _ if *item == self.item => return Ok(()),
            (Role::Count, _) => "is in a subscript, so it is a whole number",
            (Role::Kind(_), _) => "has the type of the words that start the queries",
            _ => "is a string by the way that `format` writes it",
        };
        Err(format!("`{name}` {reason}; remove this"))
    }

    /// Makes it a string, and says so, if the format leaves its type open.
    pub(super) fn read_as_word(&mut self) -> bool {
        self.role == Role::Plain && self.set_type(&Type::String).is_ok()
    }
}

/// Also points each cell at its variable.
pub fn of(parts: &mut [Part]) -> Result<Vec<Variable>, Flaw> {
    let mut finder = Finder {
        listed: fixed_lists(parts),
        ..Finder::default()
    };
    finder.parts(parts)?;
    if finder.variables.is_empty() {
        return Err(Position { line: 0, offset: 0 }
            .flaw("the format names no value; add lines such as `n m`"));
    }
    Ok(finder.variables)
}

/// The names whose numbered subscripts fill a list, as in `x_1 y_1 x_2 y_2`, with the ends of each subscript.
/// Those of any other are a part of the name, as in `s_0`.
fn fixed_lists(parts: &[Part]) -> Vec<(String, Vec<(i64, i64)>)> {
    let counts = counts_in(parts);
    let by_name = parts
        .iter()
        .flat_map(Part::fields)
        .map(|field| &field.cell)
        .into_group_map_by(|cell| &cell.name);
    let list = |(name, cells): (&String, Vec<&Cell>)| {
        let numbers = |cell: &&Cell| {
            cell.subscripts
                .iter()
                .filter_map(Count::constant)
                .collect_vec()
        };
        let others = |cell: &&Cell| {
            Vec::from_iter(
                cell.subscripts
                    .iter()
                    .map(|count| count.constant().is_none().then(|| count.clone())),
            )
        };
        let places = cells.iter().map(numbers).unique().collect_vec();
        (cells.iter().map(others).all_equal() && !counts.contains(name)).then_some(())?;
        let ends = (0..places[0].len()).map(|axis| {
            places
                .iter()
                .map(|place| place[axis])
                .minmax()
                .into_option()
        });
        let ends = ends.collect::<Option<Vec<_>>>()?;
        let size = ends
            .iter()
            .map(|(from, to)| to.abs_diff(*from).saturating_add(1))
            .fold(1, u64::saturating_mul);
        (size > 1 && size == places.len() as u64).then(|| (name.clone(), ends))
    };
    by_name.into_iter().filter_map(list).collect()
}

/// The names in the ends of repeats.
fn counts_in(parts: &[Part]) -> Vec<String> {
    let of_part = |part: &Part| match part {
        Part::Line(parts) => counts_in(parts),
        Part::Repeat(Repeat { to, body, .. }) => {
            let name = |leaf: &mut Term| {
                if let Term::Value(cell) = leaf {
                    Some(cell.name.clone())
                } else {
                    None
                }
            };
            to.clone()
                .leaves()
                .into_iter()
                .filter_map(name)
                .chain(counts_in(body))
                .collect()
        }
        _ => Vec::new(),
    };
    parts.iter().flat_map(of_part).collect()
}

#[derive(Default)]
struct Finder {
    variables: Vec<Variable>,
    listed: Vec<(String, Vec<(i64, i64)>)>,
    /// The repeats that are open.
    around: Vec<Axis>,
    /// The query that is open, and its kind.
    query: Option<(Cell, Value)>,
    /// Every field so far, with its kind of query.
    seen: Vec<(Cell, Option<Value>)>,
}

impl Finder {
    fn parts(&mut self, parts: &mut [Part]) -> Result<(), Flaw> {
        for part in parts {
            match part {
                Part::Field(field) if field.is_unspaced => {
                    return Err(field.at.flaw(
                        "only the characters of one string go unspaced; put a space after this",
                    ));
                }
                Part::Field(field) => self.field(field, Role::Plain)?,
                Part::Line(parts) => self.parts(parts)?,
                Part::Repeat(_) => self.repeat(part)?,
                Part::Choice(field, kinds) => {
                    let are_numbers = kinds
                        .iter()
                        .all(|(word, _)| word.parse().is_ok_and(|n: i64| n.to_string() == *word));
                    let value = |word: &str| {
                        word.parse()
                            .ok()
                            .filter(|_| are_numbers)
                            .map_or_else(|| Value::text(word), Value::Int)
                    };
                    self.field(
                        field,
                        Role::Kind(kinds.iter().map(|(word, _)| value(word)).collect()),
                    )?;
                    for (word, parts) in kinds {
                        self.query = Some((field.cell.clone(), value(word)));
                        self.parts(parts)?;
                    }
                    self.query = None;
                }
                Part::Dots(_) => {}
            }
        }
        Ok(())
    }

    fn repeat(&mut self, part: &mut Part) -> Result<(), Flaw> {
        let at = part.fields()[0].at;
        let Part::Repeat(Repeat {
            index,
            from,
            to,
            body,
            is_unspaced,
        }) = part
        else {
            return Ok(());
        };
        let length = to.plus(-1, from).plus(1, &1.into());
        if !from
            .leaves()
            .iter()
            .all(|leaf| matches!(leaf, Term::Index(_)))
            || length.constant().is_some_and(|length| length < 1)
        {
            return Err(
                at.flaw("subscripts count up from a number; write them as in `a_1 ... a_n`")
            );
        }
        self.resolve(to, at)?;
        self.around.push(Axis {
            index: Some(*index),
            from: from.clone(),
            length: to.plus(-1, from).plus(1, &1.into()),
        });
        match &mut body[..] {
            [Part::Field(field)] if *is_unspaced => {
                if field.cell.subscripts.last().and_then(Count::index) != Some(*index) {
                    return Err(at.flaw(
                        "along an unspaced line, it is the last subscript that runs; put it last",
                    ));
                }
                self.field(field, Role::Unspaced)?;
                *part = Part::Field(field.clone());
            }
            body => self.parts(body)?,
        }
        self.around.pop();
        Ok(())
    }

    /// Points the cells in a count at the variables before them.
    fn resolve(&mut self, count: &mut Count, at: Position) -> Result<(), Flaw> {
        for leaf in count.leaves() {
            let (cell, role) = match leaf {
                Term::Value(cell) => (cell, Role::Count),
                Term::Length(cell) => (cell, Role::Measured),
                _ => continue,
            };
            self.join_labels(cell);
            let Some(id) = self
                .variables
                .iter()
                .position(|variable| variable.name == cell.name)
            else {
                let remedy = "add it to an earlier line, or correct the subscript";
                return Err(at.flaw(format!(
                    "the length of this needs `{}`, which is not read before it; {remedy}",
                    cell.name
                )));
            };
            let variable = &mut self.variables[id];
            if let (Some((query, _)), Some(_)) = (&self.query, &variable.only_in) {
                cell.subscripts.splice(..0, query.subscripts.clone());
            }
            let is_fit = variable.role == Role::Plain || variable.role == role;
            if cell.subscripts.len() != variable.lists()
                || !is_fit
                || cell.subscripts.iter().any(|count| count.index().is_none())
            {
                return Err(at.flaw(format!(
                    "the length of this needs one value, which `{}` is not; correct the subscript",
                    cell.name
                )));
            }
            variable.item = if role == Role::Count {
                Type::Long
            } else {
                Type::String
            };
            (cell.variable, variable.role) = (id, role);
        }
        Ok(())
    }

    /// Makes the subscripts that are no positions a part of the name.
    fn join_labels(&self, cell: &mut Cell) {
        let is_listed = self.listed.iter().any(|(name, _)| *name == cell.name);
        cell.subscripts.retain(|count| {
            let label = match count.term() {
                Some(Term::Value(label)) if label.subscripts.is_empty() => Some(label.name.clone()),
                _ => count
                    .constant()
                    .filter(|&number| number >= 0 && !is_listed)
                    .map(|number| number.to_string()),
            };
            label
                .inspect(|label| cell.name += &format!("_{label}"))
                .is_none()
        });
    }

    fn field(&mut self, Field { cell, at, .. }: &mut Field, role: Role) -> Result<(), Flaw> {
        let stem = cell.name.clone();
        let is_known = |count: &Count| matches!(count.term(), Some(Term::Value(end)) if self.variables.iter().any(|known| known.name == end.name));
        if cell.subscripts.iter().any(is_known)
            && self
                .seen
                .iter()
                .any(|(seen, _)| seen.name == format!("{stem}_1"))
        {
            return Err(at.flaw("this ends a list that has no `...`; add that before it"));
        }
        self.join_labels(cell);
        cell.subscripts.splice(
            ..0,
            self.query
                .iter()
                .flat_map(|(query, _)| query.subscripts.clone()),
        );
        let axes = self.axes(&stem, cell).ok_or_else(|| {
            let fault = format!(
                "this needs one subscript for each `...` that repeats it, and at most {MAX_SUBSCRIPTS}"
            );
            at.flaw(fault + "; write it as in `a_{1,1}`")
        })?;
        let kind = self.query.as_ref().map(|(_, kind)| kind.clone());
        cell.variable = self
            .variables
            .iter()
            .position(|known| known.name == cell.name)
            .unwrap_or(self.variables.len());
        let query = self.query.as_ref().map(|(query, _)| query.variable);
        if cell.variable == self.variables.len() {
            let is_text = role == Role::Unspaced
                || matches!(&role, Role::Kind(kinds) if matches!(kinds[0], Value::Text(_)));
            let (name, item) = (
                cell.name.clone(),
                if is_text { Type::String } else { Type::Long },
            );
            let only_in = query.map(|query| (query, Vec::new()));
            self.variables.push(Variable {
                name,
                item,
                role: role.clone(),
                axes: axes.clone(),
                only_in,
                at: *at,
            });
        }
        let variable = &mut self.variables[cell.variable];
        let is_same = variable.axes == axes
            && (variable.role == Role::Unspaced) == (role == Role::Unspaced)
            && variable.only_in.as_ref().map(|(query, _)| *query) == query;
        if !is_same || self.seen.contains(&(cell.clone(), kind.clone())) {
            return Err(at.flaw(format!(
                "there is already a `{}`; give this another name",
                cell.name
            )));
        }
        variable
            .only_in
            .iter_mut()
            .for_each(|(_, kinds)| kinds.extend(kind.clone()));
        self.seen.push((cell.clone(), kind));
        Ok(())
    }

    fn axes(&self, stem: &str, cell: &Cell) -> Option<Vec<Axis>> {
        let mut fixed = self
            .listed
            .iter()
            .filter(|(name, _)| name == stem)
            .flat_map(|(_, ends)| ends);
        let axis = |count: &Count| match count.constant() {
            Some(_) => fixed.next().map(|&(from, to)| Axis {
                index: None,
                from: from.into(),
                length: (to - from + 1).into(),
            }),
            None => self
                .around
                .iter()
                .find(|axis| axis.index == count.index())
                .cloned(),
        };
        let axes = cell
            .subscripts
            .iter()
            .map(axis)
            .collect::<Option<Vec<_>>>()?;
        let has_each_once = self
            .around
            .iter()
            .all(|open| axes.iter().filter(|axis| *axis == open).count() == 1);
        (has_each_once && axes.len() <= MAX_SUBSCRIPTS).then_some(axes)
    }
}
