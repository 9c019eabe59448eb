//! Reads an example's input and its output, and checks their types.

use super::changed_list::ChangedList;
use super::cursor::Cursor;
use super::label::Label;
use super::literal::{self, json_list};
use super::{Read, Remark};
use crate::json::{Node, decode_answer, decode_input};
use crate::model::Value;
use crate::problem::Interface;
use crate::words::{count, position_of, quoted_list, shorten};

/// What is worth a warning in an example that can be read.
pub type Doubts = Vec<Remark>;

/// One `name = value`, or a bare value.
#[derive(Clone)]
pub struct Argument {
    pub name: Option<String>,
    pub json: String,
}

/// An example's input, in the order of the parameters.
pub struct Input {
    pub values: Vec<Value>,
    /// What the example calls each value, which need not be the parameter's name.
    pub names: Vec<Option<String>>,
}

/// Whether an argument, sound or not, seems to come next.
pub fn is_next(mut cursor: Cursor) -> bool {
    literal::is_next(cursor) || (name(&mut cursor).is_some() && literal::is_next(cursor))
}

/// Whether words come next, as in `a list`, `nums: integers` or `2 numbers`, and no value or `name =`.
pub fn is_described(mut cursor: Cursor) -> bool {
    cursor.skip_space();
    let line = cursor.near();
    let counts_things = line.split_once(' ').is_some_and(|(number, noun)| {
        number.bytes().all(|byte| byte.is_ascii_digit()) && noun.starts_with(char::is_alphabetic)
    });
    (!is_next(cursor) || counts_things) && !line.contains(['=', '＝'])
}

/// Passes a `name =` if one is next. Some statements gloss it: `n(rows) =`, `a[] =`.
pub fn name(cursor: &mut Cursor) -> Option<String> {
    const LONGEST_GLOSS: usize = 40;
    if Label::at(*cursor).is_some_and(|label| label.has_colon) {
        return None;
    }
    let mut ahead = *cursor;
    ahead.peek().filter(|&c| c.is_alphabetic() || c == '_')?;
    let name = ahead
        .eat_while(|c| c.is_alphanumeric() || c == '_' || c == '\\')
        .replace('\\', "");
    while ahead.eat("[]") {}
    ahead.skip_blanks();
    if ahead.eat_any("(（") {
        ahead
            .by_ref()
            .take(LONGEST_GLOSS)
            .find(|c| ")）".contains(*c))?;
        ahead.skip_blanks();
    }
    ahead.eat_any("=＝:：").then(|| {
        ahead.skip_space();
        *cursor = ahead;
        name
    })
}

pub fn read_input(cursor: &mut Cursor, interface: &Interface, doubts: &mut Doubts) -> Read<Input> {
    let start = *cursor;
    let names = interface.input_names();
    let mut arguments = Vec::new();
    loop {
        let mut ahead = *cursor;
        ahead.skip_space();
        if !arguments.is_empty() && ahead.eat_any(",，、;；") {
            ahead.skip_space();
        }
        let is_over = match arguments.len() < names.len() {
            true => is_at_end(ahead),
            // One too many is read, so that the error can say so.
            false => !(is_next(ahead) && is_attached(*cursor, ahead)),
        };
        if is_over || arguments.len() > names.len() + 8 {
            break;
        }
        *cursor = ahead;
        arguments.push(Argument {
            name: name(cursor),
            json: literal::read(cursor)?,
        });
    }
    expect_end(*cursor, "input")?;
    typed_input(start, arguments, interface, doubts)
}

/// Of the text, or of one part of an example.
fn is_at_end(cursor: Cursor) -> bool {
    cursor.peek().is_none() || Label::at(cursor).is_some()
}

/// Whether what is at `next` continues the input that seemed to end at `end`.
fn is_attached(mut end: Cursor, mut next: Cursor) -> bool {
    end.skip_blanks();
    end.peek() != Some('\n') || name(&mut next).is_some() || next.peek() == Some('[')
}

/// A value with more after it on its line, such as `2 or 3`, is not the whole of what was meant.
pub fn expect_end(mut cursor: Cursor, what: &str) -> Read<()> {
    let end = cursor;
    cursor.skip_blanks();
    while cursor.eat_any(".。,，;；*_|\\") {
        cursor.skip_blanks();
    }
    let is_spaced = cursor.at > end.at;
    let is_aside = |mut at: Cursor| at.eat("//") || at.eat_any("#（") || (is_spaced && at.eat("("));
    if cursor.peek().is_none_or(|c| c == '\n') || is_aside(cursor) || Label::at(cursor).is_some() {
        return Ok(());
    }
    Err(end.remark(format!(
        "the {what} goes on with `{}`; leave only the value",
        end.near()
    )))
}

pub fn typed_input(
    start: Cursor,
    arguments: Vec<Argument>,
    interface: &Interface,
    doubts: &mut Doubts,
) -> Read<Input> {
    let params = interface.input_names();
    if arguments.len() != params.len() {
        let names: Option<Vec<_>> = arguments
            .iter()
            .map(|argument| argument.name.as_ref())
            .collect();
        let given = match names {
            Some(names) if !names.is_empty() => shorten(&quoted_list(names), 100).into_owned(),
            _ => count(arguments.len(), "value"),
        };
        let wanted = if params.is_empty() {
            "nothing".to_owned()
        } else {
            quoted_list(params)
        };
        let message =
            format!("the input has {given}, but the problem takes {wanted}; give each once");
        return Err(start.remark(message));
    }
    let by_name = placed_by_name(start, &arguments, &params)?;
    let by_order = Vec::from_iter(&arguments);
    let decode = |placed: &[&Argument]| {
        let json = json_list(placed.iter().map(|argument| argument.json.clone()));
        let values = Node::parse(&json).and_then(|node| decode_input(node, interface));
        values.map_err(|fault| start.remark(fault.message))
    };
    let is_known = |name: &String| position_of(name, &params).is_some();
    let has_unknown_name = arguments
        .iter()
        .flat_map(|argument| &argument.name)
        .any(|name| !is_known(name));
    let values = decode(&by_name)?;

    // A judge passes the arguments by their order, and a solution may have reused a name for another parameter.
    let is_reordered = by_name
        .iter()
        .zip(&by_order)
        .any(|(one, other)| one.name != other.name);
    if is_reordered && decode(&by_order).is_ok_and(|in_order| in_order != values) {
        let (listed, remedy) = (
            quoted_list(&params),
            "give the parameters the statement's names in problem.json",
        );
        if has_unknown_name {
            return Err(start.remark(format!(
                "the names and the order of these arguments match the parameters {listed} in different ways; {remedy}"
            )));
        }
        doubts.push(start.remark(format!(
            "the arguments were matched by name, but their order is not that of the parameters {listed}; \
             if the solution has swapped the names, {remedy} and add the examples again"
        )));
    }
    for (argument, param) in by_name.iter().zip(&params) {
        note_hard_spaces(start, &argument.json, doubts);
        if let Some(name) = &argument.name
            && !is_known(name)
            && interface.function().is_some()
        {
            let name = shorten(name, 60);
            doubts.push(start.remark(format!(
                "there is no parameter `{name}`, so it was read as `{param}`"
            )));
        }
    }
    Ok(Input {
        values,
        names: by_name
            .iter()
            .map(|argument| argument.name.clone())
            .collect(),
    })
}

/// The argument for each parameter. Solutions rename parameters freely, so those that no name places go by order.
fn placed_by_name<'a>(
    start: Cursor,
    arguments: &'a [Argument],
    params: &[&str],
) -> Read<Vec<&'a Argument>> {
    let mut placed = vec![None; params.len()];
    let mut others = Vec::new();
    for argument in arguments {
        match argument
            .name
            .as_ref()
            .and_then(|name| position_of(name, params))
        {
            Some(position) if placed[position].is_some() => {
                return Err(
                    start.remark(format!("`{}` is given twice; keep one", params[position]))
                );
            }
            Some(position) => placed[position] = Some(argument),
            None => others.push(argument),
        }
    }
    let mut others = others.into_iter();
    Ok(placed
        .into_iter()
        .filter_map(|argument| argument.or_else(|| others.next()))
        .collect())
}

fn note_hard_spaces(start: Cursor, json: &str, doubts: &mut Doubts) {
    if json.contains(['\u{a0}', '\u{200b}']) {
        doubts.push(start.remark(
            "a string has a no-break or zero-width space, which was kept; if copying put it there, edit the case",
        ));
    }
}

/// An output before its type is checked, which takes a sound input.
pub struct Output {
    at: usize,
    pub json: String,
    /// The list that follows the returned value, as in `2, nums = [1,2,_]`.
    changed: Option<ChangedList>,
}

/// Nothing if no value is given, as in leetgo's file before a case has been run.
pub fn read_output(
    cursor: &mut Cursor,
    interface: &Interface,
    doubts: &mut Doubts,
) -> Read<Option<Output>> {
    let mut start = *cursor;
    start.skip_space();
    if is_at_end(start) {
        return Ok(None);
    }
    *cursor = start;
    if !interface.phrases.is_empty() {
        let mut end = start;
        let line = end.eat_while(|c| c != '\n');
        if let Some(json) = interface
            .phrases
            .iter()
            .find_map(|phrase| phrase.answer_in(&line))
        {
            *cursor = end;
            return Ok(Some(Output {
                at: start.at,
                json,
                changed: None,
            }));
        }
    }
    if !is_next(start) && !start.peek().is_some_and(|c| "({.+".contains(c)) {
        return Err(start.remark(format!(
            "the output `{}` is prose, not a value; write the answer as JSON, with any string in quotes",
            start.near()
        )));
    }
    name(cursor);
    let json = literal::read(cursor)?;
    let changed = match (interface.function(), json.parse()) {
        (Some(_), Ok(length)) => ChangedList::read(cursor, length)?,
        _ => None,
    };
    expect_end(*cursor, "output")?;
    note_hard_spaces(start, &json, doubts);
    Ok(Some(Output {
        at: start.at,
        json,
        changed,
    }))
}

impl Output {
    /// The parameter that this output shows to be the answer, where the problem judges only the returned length.
    pub fn in_place_param(&self, interface: &Interface, input: &Input) -> Option<usize> {
        self.changed
            .as_ref()?
            .param(interface.function()?, &input.names)
    }

    pub fn typed(&self, interface: &Interface, input: &Input) -> Read<Value> {
        let remark = |message: String| Remark {
            at: self.at,
            message,
        };
        let in_place = interface.function().and_then(|function| function.in_place);
        let is_cut = in_place.is_some_and(|in_place| in_place.cut_to_returned_length);
        let json = match &self.changed {
            Some(changed) if is_cut => &changed.json,
            Some(_) => {
                return Err(remark(
                    "the output has two values, and only one can be judged; leave only the answer, or name the \
                     list under `output` in problem.json"
                        .to_owned(),
                ));
            }
            None if is_cut && self.json.parse::<usize>().is_ok() => {
                return Err(remark(format!(
                    "the output is only a number, but problem.json makes the answer the list cut to that length; \
                     write `{}, [the list]`, or remove `output` from problem.json",
                    self.json
                )));
            }
            None => &self.json,
        };
        let answer =
            Node::parse(json).and_then(|node| decode_answer(node, interface, &input.values));
        answer.map_err(|fault| remark(fault.message))
    }
}
