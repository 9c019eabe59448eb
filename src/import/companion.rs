//! The JSON that the Competitive Companion browser extension sends.

use std::path::Path;
use std::sync::Arc;

use super::example::{Example, Findings};
use crate::json::{Document, Fields, Misread, Node};
use crate::model::Value;

pub fn is_companion(fields: &Fields) -> bool {
    fields.get("tests").is_some() && fields.get("params").is_none()
}

/// Fails for a problem whose tests are no use to us.
pub fn tests<'a>(
    document: &Document,
    fields: &Fields<'a>,
    path: &Arc<Path>,
) -> Result<Findings, Misread<'a>> {
    if let Some(flag) = fields.get("interactive").filter(|flag| flag.text() == "true") {
        return Err(flag.misread(
            "this problem is interactive, and verdikt cannot hold a dialogue with a program; \
             test it with the contest's own tool",
        ));
    }
    let read = |test: Node<'a>| {
        let fields = test.fields("a test")?;
        let text = |node: Node<'a>, what| Ok(Value::with_lf(&node.string(what)?));
        let input = text(fields.require("input", "the test")?, "`input`")?;
        let expected = fields.get("output").map(|output| text(output, "`output`")).transpose()?;
        Ok(Example::new(path, document.line_of(test.text()), vec![input], expected))
    };
    let mut findings = Findings::default();
    for test in fields.require("tests", "the problem")?.items("`tests`")? {
        findings.push(read(test).map_err(|misread| document.error(path, misread)));
    }
    for (key, stream) in [("input", "stdin"), ("output", "stdout")] {
        let kind = fields.get(key).and_then(|node| node.fields("").ok()?.get("type"));
        if let Some(kind) = kind.filter(|kind| kind.string("").is_ok_and(|kind| kind != stream)) {
            let message = format!("the contest's {key} is a file, but here a solution must use {stream}");
            findings.warnings.push(document.error(path, kind.misread(message)));
        }
    }
    Ok(findings)
}
