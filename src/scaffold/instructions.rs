//! Writes the comment that tells the user what a new file must do.
//!
//! The comment has no text from the user's files, except names that are known to be identifiers. So
//! nothing can end the comment early, or be read as code.

use super::request::ScaffoldRequest;
use crate::inputs::MAX_GENERATOR_SIZE;
use crate::language::Language;
use crate::language::skeleton::{FunctionRequest, Skeletons};
use crate::model::{FileRole, Function, NodeOrigin, Type};
use crate::problem::Delivery;
use crate::words::quoted_list;
use crate::workspace::REFERENCE_DIRECTIVE;

/// A line of the comment has at most this many characters, so that formatters leave it alone.
const MAX_LINE_CHARS: usize = 79;

/// Returns the comment, in the syntax of `language`. For a reference, it includes the line that marks
/// the file as one. `reads_format` says whether the file has the code that reads the input.
pub fn comment(request: &ScaffoldRequest, language: &dyn Language, reads_format: bool) -> String {
    let mut paragraphs = vec![purpose(request.role).to_owned()];
    if request.problem.interface.is_whole_program() {
        paragraphs.push(program_instructions(request, reads_format));
    } else if let Some(skeletons) = language.skeletons() {
        paragraphs.push(function_instructions(request, skeletons));
        paragraphs.extend(class_type_notes(request, skeletons));
    }

    let start = language.info().line_comment;
    let mut blocks: Vec<String> = paragraphs.iter().map(|text| wrap(start, text)).collect();
    if request.role == FileRole::Reference {
        blocks.insert(0, format!("{start} verdikt: {REFERENCE_DIRECTIVE}\n"));
    }
    blocks.join(&format!("{start}\n"))
}

fn purpose(role: FileRole) -> &'static str {
    match role {
        FileRole::Solution => "A solution, as you would submit it.",
        FileRole::Reference => {
            "A reference solution. Other solutions are compared with this one, so write the \
             simplest code that is surely right, such as a brute force. It may be slow."
        }
        FileRole::Checker => {
            "A checker. It decides whether an answer is right, where an input can have several \
             right answers."
        }
        FileRole::Validator => {
            "A validator. It decides whether an input is valid. Check only the rules that the \
             constraints in problem.json do not cover."
        }
        FileRole::Generator => {
            "A generator. It makes one random input, which must be valid. The same seed and size \
             must always give the same input."
        }
    }
}

fn program_instructions(request: &ScaffoldRequest, reads_format: bool) -> String {
    let interface = &request.problem.interface;
    let mut text = match request.role {
        FileRole::Solution | FileRole::Reference => {
            delivery_instructions(&interface.delivery, reads_format).to_owned()
        }
        FileRole::Checker => {
            let output = if interface.is_interactive() {
                "what the interactor wrote to its output file"
            } else {
                "what the solution printed"
            };
            format!(
                "Fill in `check`. `output` is {output}, and can be any text. `answer` is an output \
                 that is known to be right. If `output` is wrong, call `reject` with the reason. \
                 If it is right, return. A failed assertion is an error, and not a rejection."
            )
        }
        FileRole::Validator => "Fill in `validate`. If the input breaks a rule, call `reject` \
                                with the reason. If it is valid, return."
            .to_owned(),
        FileRole::Generator => format!(
            "Fill in `generate`, so that it prints the whole input. {}",
            size_instructions()
        ),
    };
    if reads_format {
        text += " `main` has read the input already. Every list is indexed from 0.";
        if interface.constraints.test_count.is_some() {
            text += " Your function is called once for each test of the input.";
        }
        if request.format().is_some_and(|format| format.has_queries()) {
            text += " A field of a query is a list with an item for every query. The item has no \
                     value if that query lacks the field.";
        }
    }
    text
}

fn delivery_instructions(delivery: &Delivery, reads_format: bool) -> &'static str {
    match delivery {
        Delivery::Dialogue(_) => {
            "Talk to the judge through standard input and standard output. End each line that you \
             print, and flush the output before you read the reply."
        }
        _ if reads_format => "Fill in `solve`, so that it prints the answer.",
        Delivery::Files { .. } => {
            "Read the input, and write the answer. Use the files that `inputFile` and `outputFile` \
             in problem.json name, in place of standard input and standard output."
        }
        _ => "Read the input from standard input, and print the answer.",
    }
}

fn size_instructions() -> String {
    format!(
        "`size` goes from 0, for the smallest inputs, to {MAX_GENERATOR_SIZE}, for the largest \
         that the problem allows."
    )
}

fn function_instructions(request: &ScaffoldRequest, skeletons: &dyn Skeletons) -> String {
    let interface = &request.problem.interface;
    let mut text = match (request.role, interface.function()) {
        (FileRole::Checker, _) => "`actual` is the solution's answer, and `expected` is an answer \
                                   that is known to be right. Return true if `actual` is right too. \
                                   Otherwise print the reason and return false. A failed assertion \
                                   is an error, and not a rejection."
            .to_owned(),
        (FileRole::Validator, _) => "Return true if the input is valid. Otherwise print the \
                                     reason and return false."
            .to_owned(),
        (FileRole::Generator, _) => {
            let names = interface.input_names().into_iter();
            let names: Vec<String> = names.map(|name| skeletons.identifier(name)).collect();
            let order = if names.len() > 1 { " together, in that order" } else { "" };
            format!(
                "Return {}{order}. Make every random choice from `seed`. {}",
                quoted_list(&names),
                size_instructions()
            )
        }
        (_, Some(function)) => answer_instructions(function, skeletons),
        (_, None) => "Fill in the constructor and every method. Each case creates one object, \
                      and then calls its methods."
            .to_owned(),
    };
    if interface.class().is_some() && !request.role.is_solution() {
        text += " `operations` has the name of the class, and then the name of each method that is \
                 called. `arguments` has the arguments of each call as a JSON text, such as `[1, 2]`.";
        if request.role == FileRole::Checker {
            text += " An answer has the result of each call as a JSON text, such as `null` or `7`.";
        }
    }
    text
}

/// Says how a function gives its answer.
fn answer_instructions(function: &Function, skeletons: &dyn Skeletons) -> String {
    let mut text = "Return the answer.".to_owned();
    if let Some(in_place) = function.in_place {
        let name = skeletons.identifier(&function.params[in_place.param].name);
        text = if in_place.cut_to_returned_length {
            format!("Put the answer at the start of `{name}`, and return its length.")
        } else {
            format!("Change `{name}` in place. Its value after the call is the answer.")
        };
    }
    text + match function.node_origin {
        NodeOrigin::Anywhere => "",
        NodeOrigin::Copy => " Every node of the answer must be a new node.",
        NodeOrigin::Original => " The answer must be one of the input's own nodes.",
    }
}

/// Returns a sentence on each type such as `TreeNode` that the file uses and need not define.
fn class_type_notes(request: &ScaffoldRequest, skeletons: &dyn Skeletons) -> Vec<String> {
    let functions = FunctionRequest {
        role: request.role,
        signature: &request.signature(),
    };
    let mut notes = Vec::new();
    for ty in functions.class_types() {
        let name = functions.name_of(&ty);
        let Type::Node(node) = ty else {
            notes.push(format!("`{name}` is defined for you, as on LeetCode."));
            continue;
        };
        let links = node.links.iter().map(|link| link.name);
        let fields = node.value_fields().iter().copied().chain(links);
        let fields = quoted_list(fields.map(|field| skeletons.identifier(field)));
        notes.push(format!(
            "`{name}` is defined for you. Its fields are {fields}."
        ));
    }
    notes
}

/// Breaks a paragraph into comment lines that each begin with `start`.
fn wrap(start: &str, paragraph: &str) -> String {
    let mut lines = String::new();
    let mut line = start.to_owned();
    for word in paragraph.split_whitespace() {
        if line != start && line.len() + 1 + word.len() > MAX_LINE_CHARS {
            lines += &format!("{line}\n");
            line = start.to_owned();
        }
        line += &format!(" {word}");
    }
    lines + &line + "\n"
}
