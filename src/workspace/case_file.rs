//! Reads the cases in one file.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{PROBLEM_FILE, Workspace, name_fault};
use crate::error::{Error, Result};
use crate::files::text;
use crate::json::{Document, Fields, Node, Parsed, decode_answer, decode_input};
use crate::model::Value;
use crate::parallel;
use crate::problem::CaseData;
use crate::problem::Interface;

/// A file of more cases than this is read by several threads.
const CASES_A_JOB: usize = 2048;

#[derive(Debug)]
pub struct Case {
    pub id: String,
    pub file: Arc<CaseFile>,
    pub line: usize,
    /// Nothing if it is left on disk until it is needed.
    pub(super) data: Option<CaseData>,
}

impl Case {
    /// One that is in no file. `path` is what messages call its text.
    pub fn unstored(path: &Path, line: usize, data: CaseData) -> Self {
        let file = CaseFile {
            path: path.to_owned(),
            id: String::new(),
            format: CaseFormat::Json,
        };
        Self {
            id: String::new(),
            file: file.into(),
            line,
            data: Some(data),
        }
    }

    pub fn place(&self) -> String {
        format!("{}:{}", self.file.path.display(), self.line)
    }

    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(&self.file.path, message).on_line(self.line)
    }

    pub fn is_in_memory(&self) -> bool {
        self.data.is_some()
    }

    pub fn has_answer(&self) -> bool {
        match &self.data {
            Some(data) => data.expected.is_some(),
            None => !matches!(self.file.format, CaseFormat::Text { answer: None }),
        }
    }
}

#[derive(Debug)]
pub struct CaseFile {
    pub path: PathBuf,
    /// Its path under the problem's folder, without the extension.
    pub id: String,
    pub format: CaseFormat,
}

#[derive(Debug)]
pub enum CaseFormat {
    Json,
    JsonLines,
    /// An `.in` file.
    Text {
        answer: Option<PathBuf>,
    },
}

/// The text of one case in a JSON file.
#[derive(Clone, Copy)]
enum Item<'a> {
    Whole(Node<'a>),
    Element(Node<'a>),
    /// Its syntax is still to be checked.
    Line(&'a str),
}

pub(super) type Wanted<'a> = &'a (dyn Fn(&str) -> bool + Sync);
/// One bad case does not hide the others in its file.
type Cases = Result<Vec<Result<Case>>>;

impl CaseFile {
    /// Whether it, or the file of its answer, is at this path or in this folder.
    pub(super) fn is_at(&self, path: &Path) -> bool {
        self.path.starts_with(path)
            || matches!(&self.format, CaseFormat::Text { answer: Some(it) } if it == path)
    }

    /// The cases whose id is `wanted`. An `.in` file is not opened.
    pub(super) fn cases(
        self: &Arc<Self>,
        workspace: &Workspace,
        interface: &Interface,
        wanted: Wanted,
        threads: usize,
    ) -> Cases {
        if !matches!(self.format, CaseFormat::Text { .. }) {
            let document = Document::new(&self.path, workspace.read(&self.path)?);
            return self.parse(&document, interface, wanted, threads);
        }
        if !interface.is_stream() {
            let remedy = "set \"io\": \"stdio\" in problem.json, or write the case as JSON";
            return Err(Error::at(
                &self.path,
                format!("only stdin/stdout problems have .in files; {remedy}"),
            ));
        }
        let case = Case {
            id: self.id.clone(),
            file: self.clone(),
            line: 1,
            data: None,
        };
        Ok(vec![Ok(case)])
    }

    /// One case, as it is on disk now.
    pub(super) fn load(
        self: &Arc<Self>,
        workspace: &Workspace,
        interface: &Interface,
        id: &str,
    ) -> Result<CaseData> {
        if let CaseFormat::Text { answer } = &self.format {
            let read = |path: &PathBuf| text::read_stream(&workspace.path(path), path);
            let expected = answer.as_ref().map(read).transpose()?;
            let input = interface.input_from(read(&self.path)?);
            return self
                .check(&input, interface)
                .map(|()| CaseData { input, expected });
        }
        let case = self
            .cases(workspace, interface, &|other| other == id, 1)?
            .into_iter()
            .next()
            .transpose()?;
        case.and_then(|case| case.data)
            .ok_or_else(|| self.changed())
    }

    fn check(&self, input: &[Value], interface: &Interface) -> Result<()> {
        let Some(broken) = interface.violation(input) else {
            return Ok(());
        };
        Err(Error::at(
            &self.path,
            format!("{broken}; correct the case, or the rule in {PROBLEM_FILE}"),
        ))
    }

    pub(super) fn changed(&self) -> Error {
        Error::at(
            &self.path,
            "its cases changed meanwhile, so it was left alone; run this again",
        )
    }

    fn parse(
        self: &Arc<Self>,
        document: &Document,
        interface: &Interface,
        wanted: Wanted,
        threads: usize,
    ) -> Cases {
        let read = |(id, fields): (String, Parsed<Fields>)| {
            let fields = document.locate(fields)?;
            let data = document.locate(read_case(&fields, interface))?;
            let line = document.line_of(fields.object);
            self.check(&data.input, interface)
                .map_err(|error| error.on_line(line))?;
            Ok(Case {
                id,
                file: self.clone(),
                line,
                data: Some(data),
            })
        };
        let items = self.items(document)?;
        let stretches: Vec<_> = (1..)
            .step_by(CASES_A_JOB)
            .zip(items.chunks(CASES_A_JOB))
            .collect();
        let cases = parallel::map(&stretches, threads, |&(first, items)| {
            let objects = (first..)
                .zip(items)
                .map(|(position, &item)| self.object(position, item));
            let mut cases = Vec::with_capacity(items.len());
            cases.extend(objects.filter(|(id, _)| wanted(id)).map(read));
            cases
        });
        Ok(itertools::concat(cases))
    }

    /// Each case's id and object, in a JSON file.
    pub(super) fn objects<'a>(
        &self,
        document: &'a Document,
    ) -> Result<impl Iterator<Item = (String, Parsed<Fields<'a>>)>> {
        Ok((1..)
            .zip(self.items(document)?)
            .map(|(position, item)| self.object(position, item)))
    }

    fn items<'a>(&self, document: &'a Document) -> Result<Vec<Item<'a>>> {
        let is_lines = matches!(self.format, CaseFormat::JsonLines);
        // A whole JSON document is as clear under either extension.
        let items: Vec<_> = match document.root() {
            Ok(root) if root.is_list() => root.children().map(Item::Element).collect(),
            Ok(root) => vec![if is_lines {
                Item::Element(root)
            } else {
                Item::Whole(root)
            }],
            Err(_) if is_lines || document.is_blank() => {
                document.unparsed_lines().map(Item::Line).collect()
            }
            Err(fault) => return Err(document.error(fault)),
        };
        if items.is_empty() {
            return Err(Error::at(
                &self.path,
                "the file holds no case; add one, or remove the file",
            ));
        }
        Ok(items)
    }

    fn object<'a>(&self, position: usize, item: Item<'a>) -> (String, Parsed<Fields<'a>>) {
        let node = match item {
            Item::Whole(node) => return (self.id.clone(), node.fields("a case")),
            Item::Element(node) => Ok(node),
            Item::Line(line) => Node::parse(line),
        };
        let fields = node.and_then(|node| node.fields("a case"));
        let name = fields
            .as_ref()
            .ok()
            .and_then(|fields| name_of(fields.label("name")?).ok());
        let name = name.unwrap_or_else(|| position.to_string().into());
        ([&self.id, "/", &name].concat(), fields)
    }
}

fn name_of(node: Node<'_>) -> Parsed<Cow<'_, str>> {
    let name = if node.is_number() {
        node.text().into()
    } else {
        node.string("`name`")?
    };
    match name_fault(&name) {
        Some(fault) => Err(node.error(format!("`name` {fault}; choose another"))),
        None => Ok(name),
    }
}

pub fn read_case(fields: &Fields, interface: &Interface) -> Parsed<CaseData> {
    if let Some(entry) = fields
        .entries
        .iter()
        .find(|entry| matches!(&*entry.name, "output" | "answer"))
    {
        return Err(entry.key.error(format!(
            "unknown key `{}`; did you mean `expected`?",
            entry.name
        )));
    }
    fields.allow(&["input", "expected", "name", "note"], &[])?;
    fields.label("name").map(name_of).transpose()?;
    let input = decode_input(fields.require("input", "the case")?, interface)?;
    let expected = fields.read("expected", |node| decode_answer(node, interface, &input))?;
    Ok(CaseData { input, expected })
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::workspace::parse_problem;

    /// Splices of valid files reach far deeper into the reader than random bytes do.
    #[test]
    fn no_text_makes_the_reader_panic() {
        let problem = r#"{"name": "f", "return": {"type": "double[]"}, "params": [
            {"name": "t", "type": "TreeNode"}, {"name": "n", "type": "NestedInteger"}, {"name": "c", "type": "character[]"}]}"#;
        let interface = parse_problem("p", Path::new("p"), problem.to_owned())
            .unwrap()
            .interface;
        let valid = r#"[{"name": "é", "input": {"t": [1,null,2.0], "n": [[1],2e1], "c": ["\u00e9"]}, /* x */ "expected": [0.5,]}]"#;
        let pieces = [
            "\"", "\\", "[", "]", "{", "}", ",", ":", "//", "/*", "\n", "\r", "\u{feff}", "🔒",
            "\\ud800", "-", "e99", "null",
        ];
        let mut random = fastrand::Rng::with_seed(1);
        let (mut read, mut refused) = (0, 0);
        for round in 0..4000 {
            let format = if round % 2 == 0 {
                CaseFormat::Json
            } else {
                CaseFormat::JsonLines
            };
            let mut text = if round % 2 == 0 {
                valid
            } else {
                &valid[1..valid.len() - 1]
            }
            .to_owned();
            for _ in 0..random.usize(1..4) {
                let start = text.floor_char_boundary(random.usize(..=text.len()));
                let end = text.ceil_char_boundary((start + random.usize(..3)).min(text.len()));
                text.replace_range(start..end, pieces[random.usize(..pieces.len())]);
            }
            let lines = text.split(['\n', '\r']).count();
            let file = Arc::new(CaseFile {
                path: "f".into(),
                id: "f".to_owned(),
                format,
            });
            let cases = file.parse(&Document::new(&file.path, text), &interface, &|_| true, 1);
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
        assert!(
            read > 20 && refused > 1000,
            "{read} read, {refused} refused"
        );
    }
}
