//! The one input that `run` is given.

use std::path::Path;

use super::find_in_text;
use super::stdin::{STDIN, stdin_bytes};
use crate::error::{Diagnostics, Error, Result};
use crate::files::text;
use crate::problem::CaseData;
use crate::problem::Interface;
use crate::statement::example::Example;
use crate::workspace::Case;

/// What errors call it.
const FLAG: &str = "--input";

/// From the text of `--input`, or else from standard input.
pub fn typed_case(
    typed: Option<&str>,
    interface: &Interface,
    diagnostics: &mut Diagnostics,
) -> Result<Case> {
    let (path, bytes) = match typed {
        // A line that is typed at a program ends with Enter.
        Some(text) if !text.is_empty() && !text.ends_with('\n') => {
            (FLAG, format!("{text}\n").into_bytes())
        }
        Some(text) => (FLAG, text.into()),
        None => (STDIN, stdin_bytes("the input")?),
    };
    let path = Path::new(path);
    if interface.is_stream() {
        let data = CaseData {
            input: interface.input_from(text::stream(bytes)),
            expected: None,
        };
        return Ok(Case::unstored(path, 1, data));
    }
    let mut text = text::decode(bytes, path)?.text;
    if interface.input_names().is_empty() && text.trim().is_empty() {
        text = r#"{"input": []}"#.to_owned();
    }
    let mut findings = find_in_text(&text, path, interface)?;
    if let Some(in_place) = findings.in_place {
        return Err(in_place.refusal(path, "leave the output out, or "));
    }
    if let Some(error) = findings.diagnostics.errors.drain(..).next() {
        return Err(error);
    }
    diagnostics.absorb(findings.diagnostics);
    match <[Example; 1]>::try_from(findings.examples) {
        Ok(
            [
                Example {
                    line,
                    input,
                    expected,
                    ..
                },
            ],
        ) => Ok(Case::unstored(path, line, CaseData { input, expected })),
        Err(none) if none.is_empty() => {
            let names = Vec::from_iter(
                interface
                    .input_names()
                    .iter()
                    .map(|name| format!("{name} = …")),
            );
            Err(Error::at(
                path,
                format!(
                    "found no input; write `{}`, or name a case with --case",
                    names.join(", ")
                ),
            ))
        }
        Err(several) => Err(several[1].error(
            "a second input starts here; `run` takes one, and `verdikt add` stores several",
        )),
    }
}
