use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Workspace, name_fault};
use crate::error::{Error, Result};
use crate::json::{Document, Fields, Misread, Node, decode_answer, decode_input};
use crate::model::{Case, Interface, Value};

#[derive(Debug, Clone)]
pub struct CaseFile {
    pub path: Arc<Path>,
    /// Its path under the problem's folder, without the extension.
    pub id: String,
    pub format: CaseFormat,
}

#[derive(Debug, Clone)]
pub enum CaseFormat {
    Json,
    JsonLines,
    /// An `.in` file.
    Text {
        answer: Option<PathBuf>,
    },
}

impl CaseFile {
    /// Reads the cases whose id is `wanted`. One bad case does not hide the others.
    pub(super) fn read(
        &self,
        workspace: &Workspace,
        interface: &Interface,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Vec<Result<Case>> {
        let cases = match &self.format {
            CaseFormat::Text { .. } if !wanted(&self.id) => Ok(Vec::new()),
            CaseFormat::Text { answer } => {
                self.read_pair(workspace, interface, answer.as_deref()).map(|case| vec![Ok(case)])
            }
            _ => workspace
                .read(&self.path)
                .and_then(|text| self.parse(&Document::new(text), interface, wanted)),
        };
        cases.unwrap_or_else(|error| vec![Err(error)])
    }

    fn read_pair(&self, workspace: &Workspace, interface: &Interface, answer: Option<&Path>) -> Result<Case> {
        if !matches!(interface, Interface::Stdio) {
            let remedy = "set \"io\": \"stdio\" in problem.json, or write the case as JSON";
            return Err(Error::at(
                &self.path,
                format!("only stdin/stdout problems have .in files; {remedy}"),
            ));
        }
        let read = |path| workspace.read(path).map(|text| Value::with_lf(&text));
        let (input, expected) = (vec![read(&self.path)?], answer.map(read).transpose()?);
        Ok(Case { id: self.id.clone(), path: self.path.clone(), line: 1, input, expected })
    }

    fn parse(
        &self,
        document: &Document,
        interface: &Interface,
        wanted: &dyn Fn(&str) -> bool,
    ) -> Result<Vec<Result<Case>>> {
        let located = |misread| document.error(&self.path, misread);
        let mut cases = Vec::new();
        self.for_each_object(document, |id, fields| {
            if !wanted(&id) {
                return;
            }
            let case = fields.and_then(|fields| Ok((fields.object, read_case(&fields, interface)?)));
            cases.push(match case {
                Ok((object, (input, expected))) => Ok(Case {
                    id,
                    path: self.path.clone(),
                    line: document.line_of(object.text()),
                    input,
                    expected,
                }),
                Err(misread) => Err(located(misread)),
            });
        })?;
        Ok(cases)
    }

    /// Visits each case's object in a JSON file, with the case's id.
    pub fn for_each_object<'a>(
        &self,
        document: &'a Document,
        mut visit: impl FnMut(String, Result<Fields<'a>, Misread<'a>>),
    ) -> Result<()> {
        let empty = || Error::at(&self.path, "the file holds no case; add one, or remove the file");
        if document.is_blank() {
            return Err(empty());
        }
        let nodes: Vec<_> = match self.format {
            // A whole JSON document is as clear under this extension as under the other.
            CaseFormat::JsonLines => match document.root() {
                Ok(root) => root.items("").unwrap_or_else(|_| vec![root]).into_iter().map(Ok).collect(),
                Err(_) => document.lines().collect(),
            },
            _ => {
                let root = document.root().map_err(|misread| document.error(&self.path, misread))?;
                let Ok(items) = root.items("") else {
                    visit(self.id.clone(), root.fields("a case"));
                    return Ok(());
                };
                items.into_iter().map(Ok).collect()
            }
        };
        if nodes.is_empty() {
            return Err(empty());
        }
        for (index, node) in nodes.into_iter().enumerate() {
            let fields = node.and_then(|node| node.fields("a case"));
            match fields.as_ref().ok().and_then(|fields| name_of(fields.label("name")?).ok()) {
                Some(name) => visit(format!("{}/{name}", self.id), fields),
                None => visit(format!("{}/{}", self.id, index + 1), fields),
            }
        }
        Ok(())
    }
}

fn name_of(node: Node<'_>) -> Result<std::borrow::Cow<'_, str>, Misread<'_>> {
    let name = if node.is_number() { node.text().into() } else { node.string("`name`")? };
    match name_fault(&name) {
        Some(fault) => Err(node.misread(format!("`name` {fault}; choose another"))),
        None => Ok(name),
    }
}

/// A case's input and, if it has one, its expected answer.
pub fn read_case<'a>(
    fields: &Fields<'a>,
    interface: &Interface,
) -> Result<(Vec<Value>, Option<Value>), Misread<'a>> {
    if let Some(entry) = fields.entries.iter().find(|entry| matches!(&*entry.name, "output" | "answer")) {
        return Err(entry.key.misread(format!("unknown key `{}`; did you mean `expected`?", entry.name)));
    }
    fields.allow(&["input", "expected", "name", "note"], &[])?;
    fields.label("name").map(name_of).transpose()?;
    let input = decode_input(fields.require("input", "the case")?, interface)?;
    let expected = fields.get("expected").map(|node| decode_answer(node, interface, &input)).transpose()?;
    Ok((input, expected))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::parse_problem;

    /// Splices of valid files reach far deeper into the reader than random bytes do.
    #[test]
    fn no_text_makes_the_reader_panic() {
        let problem = r#"{"name": "f", "return": {"type": "double[]"}, "params": [
            {"name": "t", "type": "TreeNode"}, {"name": "n", "type": "NestedInteger"}, {"name": "c", "type": "character[]"}]}"#;
        let interface = parse_problem("p", Path::new("p"), problem.to_owned()).unwrap().interface;
        let valid = r#"[{"name": "é", "input": {"t": [1,null,2.0], "n": [[1],2e1], "c": ["\u00e9"]}, /* x */ "expected": [0.5,]}]"#;
        let pieces = [
            "\"", "\\", "[", "]", "{", "}", ",", ":", "//", "/*", "\n", "\r", "\u{feff}", "🔒", "\\ud800",
            "-", "e99", "null",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let (mut read, mut refused) = (0, 0);
        for round in 0..4000 {
            let format = if round % 2 == 0 { CaseFormat::Json } else { CaseFormat::JsonLines };
            let mut text = if round % 2 == 0 { valid } else { &valid[1..valid.len() - 1] }.to_owned();
            for _ in 0..random.usize(1..4) {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let end = text.ceil_char_boundary((start + random.usize(..3)).min(text.len()));
                text.replace_range(start..end, pieces[random.usize(..pieces.len())]);
            }
            let lines = text.split(['\n', '\r']).count();
            let file = CaseFile { path: Path::new("f").into(), id: "f".to_owned(), format };
            let cases = file.parse(&Document::new(text), &interface, &|_| true);
            for case in cases.unwrap_or_else(|error| vec![Err(error)]) {
                match case {
                    Ok(_) => read += 1,
                    Err(error) => {
                        assert!(error.line.is_none_or(|line| line <= lines), "{error}");
                        refused += 1;
                    }
                }
            }
        }
        assert!(read > 20 && refused > 1000, "{read} read, {refused} refused");
    }
}
