//! Works out a problem's signature from one solution or stub, and sets it in a draft (a problem
//! that is not written yet).
//!
//! The signature says what verdikt calls: a function, a class, or a whole program. A few LeetCode
//! problems need more than a signature, such as a function that the judge supplies. Each of those
//! has a ready-made `problem.json`, called a shape, which is used if the code matches it.
//!
//! Errors in this file are plain messages. The caller adds the file and the line.

use super::entry_point::{self, EntryPoint};
use super::shapes::{ParsedSolution, ProblemShape, SHAPES};
use super::signature_keys::{describe_class, describe_function};
use super::{Draft, node_type, whole_program};
use crate::json::PrettyJson;
use crate::language::{Declaration, Source};
use crate::model::{GENERIC_NODE_NAME, NodeType};
use crate::words::has_word;

/// The options of `verdikt new` that decide what the source code leaves unclear.
#[derive(Default)]
pub struct SignatureOptions {
    /// The name of the function or class to judge, or `main` for a whole program.
    pub entry: Option<String>,
    /// The name of the parameter that holds the answer after the call.
    pub in_place: Option<String>,
    /// The type that the code calls `Node`.
    pub node: Option<&'static NodeType>,
    /// The name of one of the [`SHAPES`]. Any other word means that the problem has no shape.
    pub shape: Option<String>,
}

impl SignatureOptions {
    pub(super) fn is_any_set(&self) -> bool {
        self.entry.is_some()
            || self.in_place.is_some()
            || self.node.is_some()
            || self.shape.is_some()
    }
}

/// Sets the keys in `draft` that describe the signature of `source`.
pub fn fill(draft: &mut Draft, source: &Source, options: &SignatureOptions) -> Result<(), String> {
    let mut entry_name = options.entry.as_deref();
    // A driver is the code that calls a solution's function. A language without one is supported
    // for whole programs only.
    if !source.language.has_driver() && entry_name != Some("main") {
        whole_program::check(source)?;
        entry_name = Some("main");
    }
    let declarations = if entry_name == Some("main") {
        Vec::new()
    } else {
        let parsed = source.language.declarations(&source.text);
        parsed.map_err(|reason| format!("cannot parse this code: {reason}"))?
    };

    // A shape may match even if the entry point is unclear, so that error is not returned yet.
    let entry = entry_point::choose(source, &declarations, entry_name);
    let entry_declarations = match &entry {
        Ok(entry) => entry.declarations().to_vec(),
        Err(_) => declarations.iter().collect(),
    };
    let shape = match &options.shape {
        Some(name) => ProblemShape::find_by_name(name),
        // With `--in-place`, the user has said how to judge the function, so no shape is guessed.
        None if options.in_place.is_some() => None,
        None => {
            let solution = ParsedSolution {
                source,
                declarations: &declarations,
                entry_declarations: &entry_declarations,
                node_type: find_node_type(source, options).ok(),
            };
            guess_shape(draft, &solution)
        }
    };
    if let Some(shape) = shape {
        return shape.fill(draft).map_err(|error| error.message);
    }

    let entry = entry?;
    if has_ambiguous_node(&entry) {
        return fill_with_node_resolved(draft, source, &entry, options);
    }
    match &entry {
        EntryPoint::Function(function) => {
            check_not_random(function, &declarations)?;
            describe_function(draft, &source.path, function, options.in_place.as_deref())
        }
        _ if options.in_place.is_some() => {
            let message = "--in-place applies only to a function, not to a class or a whole \
                           program; remove the option";
            Err(message.to_owned())
        }
        EntryPoint::Class { name, members } => describe_class(draft, source, name, members),
        EntryPoint::Program => {
            draft.set("io", PrettyJson::string("stdio"));
            Ok(())
        }
    }
}

/// Returns whether the signature uses `Node`, which is LeetCode's name for many different types.
fn has_ambiguous_node(entry: &EntryPoint) -> bool {
    entry
        .declarations()
        .iter()
        .flat_map(|declaration| declaration.types())
        // `Err` holds the type as it is written, if verdikt does not know that type.
        .any(|ty| matches!(ty, Err(spelling) if has_word(spelling, GENERIC_NODE_NAME)))
}

fn find_node_type(
    source: &Source,
    options: &SignatureOptions,
) -> Result<&'static NodeType, String> {
    match options.node {
        Some(node) => Ok(node),
        None => node_type::infer(&source.text),
    }
}

/// Replaces `Node` in the code with the name of the specific type, and starts again.
fn fill_with_node_resolved(
    draft: &mut Draft,
    source: &Source,
    entry: &EntryPoint,
    options: &SignatureOptions,
) -> Result<(), String> {
    match find_node_type(source, options) {
        Ok(node) => {
            let resolved = Source {
                text: node_type::replace_name(&source.text, node),
                ..source.clone()
            };
            fill(draft, &resolved, options)
        }
        Err(message) => {
            // A class may define a `Node` of its own that only its helper methods use. The type
            // of `Node` then does not matter, and the class can be described without it.
            if let EntryPoint::Class { name, members } = entry
                && describe_class(draft, source, name, members).is_ok()
            {
                return Ok(());
            }
            Err(message)
        }
    }
}

/// Returns the first shape that the solution matches, or `None` for an ordinary problem.
fn guess_shape(draft: &mut Draft, solution: &ParsedSolution) -> Option<&'static ProblemShape> {
    let mut matching = SHAPES.iter().filter(|shape| shape.matches(solution));
    let chosen = matching.next()?;
    for other in matching {
        let message = format!(
            "assumed that this code solves `{}`, but it also matches `{other}`; if it solves \
             `{other}`, delete the problem and make it again with `--shape {other}`",
            chosen.name,
            other = other.name
        );
        draft.warn(&solution.source.path, message);
    }
    Some(chosen)
}

/// Fails for a function that calls LeetCode's `rand7` without defining it.
fn check_not_random(function: &Declaration, declarations: &[Declaration]) -> Result<(), String> {
    const RANDOM_API: &str = "rand7";
    // A function whose body mentions no identifier is only a placeholder, not a definition.
    let defines_api = declarations
        .iter()
        .any(|other| other.name == RANDOM_API && !other.names_used.is_empty());
    if !function.names_used.contains(RANDOM_API) || defines_api {
        return Ok(());
    }
    Err(format!(
        "`{}` cannot be judged, because it calls LeetCode's hidden API `{RANDOM_API}` and its \
         answer is random; define `{RANDOM_API}` in the file, and judge a function that tests \
         many answers",
        function.name
    ))
}
