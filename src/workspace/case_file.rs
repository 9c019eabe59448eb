//! A case, and how the cases in one file are read.
//!
//! A case's id is its file's path inside the problem's folder, without the extension. In a file that can hold
//! several cases, a slash and the case's `name` follow, or its position if it has no name:
//!
//! | File | Contents | Ids |
//! |---|---|---|
//! | `edge/empty.json` | One object | `edge/empty` |
//! | `examples.json` | A list of objects | `examples/1`, `examples/2` |
//! | `random.jsonl` | One object per line | `random/1`, `random/2` |
//! | `01.in` | The input of a stdin/stdout program | `01` |

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::trial_names::invalid_name_reason;
use super::{PROBLEM_FILE, Workspace};
use crate::error::{Error, Result};
use crate::files::text;
use crate::json::{Document, Fields, JsonNode, JsonResult, decode_answer, decode_input};
use crate::model::Value;
use crate::parallel;
use crate::problem::{CaseData, Interface};

/// The cases of a large file are shared among threads in chunks of this many.
const CASES_PER_CHUNK: usize = 2048;

/// One test case. Call `Suite::load` to get its input and its expected answer.
#[derive(Debug)]
pub struct Case {
    pub id: String,
    pub file: Arc<CaseFile>,
    /// The line of the file on which the case starts, counted from 1.
    pub line: usize,
    /// The input and the answer, or `None` if they stay on disk until they are needed.
    pub(super) data: Option<CaseData>,
}

impl Case {
    /// Creates a case that is not stored in the workspace. `path` is what messages call its source.
    pub fn unstored(path: &Path, line: usize, data: CaseData) -> Self {
        let file = CaseFile {
            path: path.to_owned(),
            id: String::new(),
            format: CaseFormat::Json,
        };
        Self {
            id: String::new(),
            file: Arc::new(file),
            line,
            data: Some(data),
        }
    }

    /// Returns `path:line`.
    pub fn location(&self) -> String {
        format!("{}:{}", self.file.path.display(), self.line)
    }

    /// Returns an error that points at this case.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error::at(&self.file.path, message).on_line(self.line)
    }

    pub fn is_in_memory(&self) -> bool {
        self.data.is_some()
    }

    /// Returns whether the case has an expected answer. This reads no file.
    pub fn has_answer(&self) -> bool {
        if let Some(data) = &self.data {
            return data.expected.is_some();
        }
        match &self.file.format {
            CaseFormat::Text { answer_path } => answer_path.is_some(),
            // The case is not in memory, and a JSON case is dropped from memory only if it has an answer.
            CaseFormat::Json | CaseFormat::JsonLines => true,
        }
    }
}

/// A file that holds one or more cases.
#[derive(Debug)]
pub struct CaseFile {
    pub path: PathBuf,
    /// The path inside the problem's folder, without the extension. The id of each case starts with this.
    pub id: String,
    pub format: CaseFormat,
}

#[derive(Debug)]
pub enum CaseFormat {
    Json,
    JsonLines,
    /// An `.in` file. `answer_path` is the `.out` or `.ans` file beside it, if there is one.
    Text {
        answer_path: Option<PathBuf>,
    },
}

/// A function that says whether the case with a given id should be read.
pub(super) type CaseIdPredicate<'a> = &'a (dyn Fn(&str) -> bool + Sync);

/// The text of one case in a JSON file.
#[derive(Clone, Copy)]
enum CaseText<'a> {
    /// The file is just this case, so the case has the file's id.
    WholeFile(JsonNode<'a>),
    /// The case is an item of a list, or the only line of a `.jsonl` file.
    Item(JsonNode<'a>),
    /// The case is a line of a `.jsonl` file, and its syntax has not been checked yet.
    UnparsedLine(&'a str),
}

/// A case whose id is known, and whose values have not been decoded yet.
pub(super) struct CaseObject<'a> {
    pub id: String,
    /// This is an error if the case is not a valid JSON object.
    pub fields: JsonResult<Fields<'a>>,
}

impl CaseFile {
    /// Returns whether `path` is this file, its answer file, or a folder that contains this file.
    pub(super) fn matches_path(&self, path: &Path) -> bool {
        let is_answer_file = match &self.format {
            CaseFormat::Text { answer_path } => answer_path.as_deref() == Some(path),
            CaseFormat::Json | CaseFormat::JsonLines => false,
        };
        self.path.starts_with(path) || is_answer_file
    }

    /// Reads the cases of a JSON file whose ids `is_wanted` accepts.
    /// For an `.in` file, returns its one case without opening the file.
    ///
    /// Each case has a result of its own, so that one bad case does not hide the others. The outer result is an
    /// error if the file as a whole cannot be read.
    pub(super) fn read_cases(
        self: &Arc<Self>,
        workspace: &Workspace,
        interface: &Interface,
        is_wanted: CaseIdPredicate,
        threads: usize,
    ) -> Result<Vec<Result<Case>>> {
        if matches!(self.format, CaseFormat::Json | CaseFormat::JsonLines) {
            let document = Document::new(&self.path, workspace.read(&self.path)?);
            return self.parse_cases(&document, interface, is_wanted, threads);
        }
        if !interface.is_whole_program() {
            let message = "only stdin/stdout problems have .in files; \
                set \"io\": \"stdio\" in problem.json, or write the case as JSON";
            return Err(Error::at(&self.path, message));
        }
        let case = Case {
            id: self.id.clone(),
            file: self.clone(),
            line: 1,
            data: None,
        };
        Ok(vec![Ok(case)])
    }

    /// Reads the values of one case from the disk, and checks them against the constraints.
    pub(super) fn load(
        self: &Arc<Self>,
        workspace: &Workspace,
        interface: &Interface,
        id: &str,
    ) -> Result<CaseData> {
        if let CaseFormat::Text { answer_path } = &self.format {
            let read = |path: &PathBuf| text::read_text_or_bytes(&workspace.path(path), path);
            let expected = answer_path.as_ref().map(read).transpose()?;
            let input = interface.input_from_text(read(&self.path)?);
            self.check_constraints(&input, interface)?;
            return Ok(CaseData { input, expected });
        }
        let cases = self.read_cases(workspace, interface, &|other_id| other_id == id, 1)?;
        match cases.into_iter().next() {
            Some(Ok(Case {
                data: Some(data), ..
            })) => Ok(data),
            Some(Err(error)) => Err(error),
            _ => Err(self.changed_error()),
        }
    }

    /// Returns the error for a file that no longer holds the cases that were read from it.
    pub(super) fn changed_error(&self) -> Error {
        let message = "the cases in this file changed while verdikt was running, so the file was left alone; \
            run the command again";
        Error::at(&self.path, message)
    }

    /// Returns the id and the JSON object of each case in this file, which must be a JSON file.
    pub(super) fn case_objects<'a>(
        &self,
        document: &'a Document,
    ) -> Result<impl Iterator<Item = CaseObject<'a>>> {
        let texts = self.split_into_cases(document)?.into_iter();
        Ok(texts
            .enumerate()
            .map(|(index, text)| self.case_object(index, text)))
    }

    fn parse_cases(
        self: &Arc<Self>,
        document: &Document,
        interface: &Interface,
        is_wanted: CaseIdPredicate,
        threads: usize,
    ) -> Result<Vec<Result<Case>>> {
        let texts = self.split_into_cases(document)?;
        let chunks: Vec<_> = texts.chunks(CASES_PER_CHUNK).enumerate().collect();
        let cases_by_chunk = parallel::map(&chunks, threads, |&(chunk_index, chunk)| {
            let first_index = chunk_index * CASES_PER_CHUNK;
            let mut cases = Vec::with_capacity(chunk.len());
            for (index, &text) in (first_index..).zip(chunk) {
                let object = self.case_object(index, text);
                if is_wanted(&object.id) {
                    cases.push(self.parse_case(object, document, interface));
                }
            }
            cases
        });
        let mut cases = Vec::with_capacity(cases_by_chunk.iter().map(Vec::len).sum());
        for chunk_cases in cases_by_chunk {
            cases.extend(chunk_cases);
        }
        Ok(cases)
    }

    fn parse_case(
        self: &Arc<Self>,
        object: CaseObject,
        document: &Document,
        interface: &Interface,
    ) -> Result<Case> {
        let fields = document.locate(object.fields)?;
        let data = document.locate(read_case(&fields, interface))?;
        let line = document.line_of(fields.object);
        self.check_constraints(&data.input, interface)
            .map_err(|error| error.on_line(line))?;
        Ok(Case {
            id: object.id,
            file: self.clone(),
            line,
            data: Some(data),
        })
    }

    fn check_constraints(&self, input: &[Value], interface: &Interface) -> Result<()> {
        let Some(violation) = interface.describe_violation(input) else {
            return Ok(());
        };
        let message = format!("{violation}; correct the case, or the rule in {PROBLEM_FILE}");
        Err(Error::at(&self.path, message))
    }

    /// Finds the text of each case. A list of cases is accepted in a `.jsonl` file too, since its meaning is clear.
    fn split_into_cases<'a>(&self, document: &'a Document) -> Result<Vec<CaseText<'a>>> {
        let is_json_lines = matches!(self.format, CaseFormat::JsonLines);
        // A `.jsonl` file with several cases is not valid JSON as a whole, so `root` fails for it.
        let texts = match document.root() {
            Ok(root) if root.is_list() => root.children().map(CaseText::Item).collect(),
            Ok(root) if is_json_lines => vec![CaseText::Item(root)],
            Ok(root) => vec![CaseText::WholeFile(root)],
            Err(_) if is_json_lines => document
                .unparsed_lines()
                .map(CaseText::UnparsedLine)
                .collect(),
            Err(_) if document.is_blank() => Vec::new(),
            Err(error) => return Err(document.error(error)),
        };
        if texts.is_empty() {
            return Err(Error::at(
                &self.path,
                "the file holds no case; add one, or remove the file",
            ));
        }
        Ok(texts)
    }

    /// Parses one case into its keys, and works out its id. `index` is its position in this file, counted from 0.
    fn case_object<'a>(&self, index: usize, text: CaseText<'a>) -> CaseObject<'a> {
        let fields = match text {
            CaseText::WholeFile(node) | CaseText::Item(node) => node.fields("a case"),
            CaseText::UnparsedLine(line) => {
                JsonNode::parse(line).and_then(|node| node.fields("a case"))
            }
        };
        // If the name is invalid, the id uses the position instead. `read_case` reports that name later.
        let id = if matches!(text, CaseText::WholeFile(_)) {
            self.id.clone()
        } else if let Ok(fields) = &fields
            && let Ok(Some(name)) = read_name(fields)
        {
            [&self.id, "/", &name].concat()
        } else {
            let position = (index + 1).to_string();
            [&self.id, "/", &position].concat()
        };
        CaseObject { id, fields }
    }
}

/// Returns a case's `name`, which may be a string or a number, or `None` if the case has no name.
fn read_name<'a>(fields: &Fields<'a>) -> JsonResult<Option<Cow<'a, str>>> {
    let Some(node) = fields.get_non_empty("name") else {
        return Ok(None);
    };
    let name = if node.is_number() {
        Cow::Borrowed(node.text())
    } else {
        node.string("`name`")?
    };
    if let Some(reason) = invalid_name_reason(&name) {
        return Err(node.error(format!("`name` {reason}; choose another name")));
    }
    Ok(Some(name))
}

/// Decodes the input and the answer in a case's JSON object. This does not check the constraints.
pub fn read_case(fields: &Fields, interface: &Interface) -> JsonResult<CaseData> {
    // These keys are likely to mean `expected`, but a search for a similar spelling would not suggest it.
    for entry in &fields.entries {
        if matches!(&*entry.name, "output" | "answer") {
            let message = format!("unknown key `{}`; did you mean `expected`?", entry.name);
            return Err(entry.key.error(message));
        }
    }
    fields.check_keys(&["input", "expected", "name", "note"], &[])?;
    // The name is only checked here. It is already a part of the id.
    read_name(fields)?;
    let input = decode_input(fields.require("input", "the case")?, interface)?;
    let expected = fields.read("expected", |node| decode_answer(node, interface, &input))?;
    Ok(CaseData { input, expected })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workspace::parse_problem;

    const PROBLEM: &str = r#"{"name": "f", "return": {"type": "double[]"}, "params": [
        {"name": "t", "type": "TreeNode"},
        {"name": "n", "type": "NestedInteger"},
        {"name": "c", "type": "character[]"}]}"#;
    const VALID_CASE: &str = r#"{"name": "é", "input": {"t": [1,null,2.0], "n": [[1],2e1], "c": ["\u00e9"]}, /* x */ "expected": [0.5,]}"#;

    /// Replaces a few short parts of a text. This tests far more of the parser than random bytes would.
    fn damage(text: &mut String, random: &mut fastrand::Rng) {
        let replacements = [
            "\"", "\\", "[", "]", "{", "}", ",", ":", "//", "/*", "\n", "\r", "\u{feff}", "🔒",
            "\\ud800", "-", "e99", "null",
        ];
        for _ in 0..random.usize(1..4) {
            let start = text.floor_char_boundary(random.usize(..=text.len()));
            let end = text.ceil_char_boundary((start + random.usize(..3)).min(text.len()));
            text.replace_range(start..end, replacements[random.usize(..replacements.len())]);
        }
    }

    #[test]
    fn damaged_files_never_cause_a_panic() {
        let problem = parse_problem("p", Path::new("p"), PROBLEM.to_owned()).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        let mut accepted = 0;
        let mut rejected = 0;
        for round in 0..4000 {
            let (format, mut text) = if round % 2 == 0 {
                (CaseFormat::Json, format!("[{VALID_CASE}]"))
            } else {
                (CaseFormat::JsonLines, VALID_CASE.to_owned())
            };
            damage(&mut text, &mut random);
            let line_count = text.split(['\n', '\r']).count();
            let file = Arc::new(CaseFile {
                path: "f".into(),
                id: "f".to_owned(),
                format,
            });
            let document = Document::new(&file.path, text);
            let cases = file.parse_cases(&document, &problem.interface, &|_| true, 1);
            for case in cases.unwrap_or_else(|error| vec![Err(error)]) {
                match case {
                    Ok(_) => accepted += 1,
                    Err(error) => {
                        assert!(error.line.is_none_or(|line| line <= line_count), "{error}");
                        rejected += 1;
                    }
                }
            }
        }
        assert!(
            accepted > 20 && rejected > 1000,
            "{accepted} accepted, {rejected} rejected"
        );
    }
}
