//! What a problem is to be made from, read and sorted by kind.

use std::path::{Path, PathBuf};

use super::{entry, kattis, other_packages, whole_program};
use crate::error::{Error, Result};
use crate::files::text;
use crate::files::{self, has_extension, name_of};
use crate::import::Text;
use crate::language::{Config, Source};
use crate::statement::article;
use crate::workspace::{OTHER_LANGUAGES, is_helper_name};

const DOCUMENTS: [&str; 6] = ["md", "markdown", "mdx", "html", "htm", "txt"];
const LARGEST_ARTICLE: usize = 16 << 20;

pub enum Material {
    Package(PathBuf),
    Json(Text),
    Code(Code),
    /// One problem of a collection that cannot be imported, with the reason.
    Refused(Error),
}

#[derive(Default)]
pub struct Code {
    /// The file or the folder that holds it.
    pub origin: PathBuf,
    /// It is one source file that the user named, and so a solution whatever it looks like.
    pub is_one_file: bool,
    pub candidates: Vec<Candidate>,
    /// What may have the examples and the rules, the likeliest first.
    pub statements: Vec<Text>,
    /// A folder of `.in` files.
    pub tests: Option<PathBuf>,
    pub foreign: Vec<Foreign>,
    /// The files that could not be read, or that are a problem's own programs.
    pub unreadable: Vec<Error>,
}

/// What may be a solution.
pub struct Candidate {
    pub source: Source,
    /// Where it starts, if it is a part of an article.
    pub line: Option<usize>,
}

impl Candidate {
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error {
            line: self.line,
            ..Error::at(&self.source.path, message)
        }
    }
}

/// Code in a language that we do not run, or a function in one that has only whole programs.
pub struct Foreign {
    pub language: String,
    /// As a warning names it.
    pub label: String,
}

fn is_foreign(source: &Source) -> bool {
    let is_program = entry::reads_stdin(&source.text) && whole_program::has_entry(source);
    !source.language.has_driver() && !is_program
}

/// Whether it is a checker or the like. Such a program reads input too, and would pass for a solution.
fn is_helper(source: &Source) -> bool {
    regex!(TESTLIB = r#"#\s*include\s*["<][^">]*testlib\.h"#);
    let is_function =
        || entry::name_in(source).is_some_and(|name| name != "main" && name != "check");
    TESTLIB.is_match(&source.text) || (is_helper_name(&source.path) && !is_function())
}

impl Material {
    /// A path of `-` is standard input.
    pub fn read(path: &Path, config: &Config) -> Result<Self> {
        if kattis::is_package(path) {
            return Ok(Self::Package(path.to_owned()));
        }
        if let Some(refusal) = other_packages::refusal(path) {
            return Err(refusal);
        }
        if path.is_file() && name_of(path) == kattis::SETTINGS {
            return Err(Error::at(
                path,
                "this is one file of a Kattis package; give `new` the package's folder",
            ));
        }
        if path.is_dir() {
            return Ok(Self::Code(Code::of_files(
                path,
                &files::all_under(path)?,
                config,
            )));
        }
        let file = Text::read(
            path,
            "the article, the statement with its stub, or the problem's JSON",
        )?;
        let mut code = Code {
            origin: file.path.clone(),
            ..Code::default()
        };
        regex!(JSON = r#"^\s*(\{[^{%]|"\s*\{)"#);
        match config.language_of(path) {
            Some(language) => {
                let source = Source {
                    path: file.path,
                    language,
                    text: file.text,
                };
                code.candidates.push(Candidate { source, line: None });
                code.is_one_file = true;
            }
            None if JSON.is_match(&file.text) => return Ok(Self::Json(file)),
            None => {
                code.take_code_from(&file, config)?;
                code.statements.push(file);
            }
        }
        Ok(Self::Code(code))
    }
}

pub fn is_document(path: &Path) -> bool {
    has_extension(path, &DOCUMENTS)
}

pub fn is_code(path: &Path, config: &Config) -> bool {
    config.language_of(path).is_some() || has_extension(path, &OTHER_LANGUAGES)
}

impl Code {
    /// The files of one problem.
    pub fn of_files(origin: &Path, paths: &[PathBuf], config: &Config) -> Self {
        let mut code = Self {
            origin: origin.to_owned(),
            ..Self::default()
        };
        let mut commented = Vec::new();
        for path in paths {
            let language = config.language_of(path);
            let foreign = || Foreign {
                language: path
                    .extension()
                    .unwrap_or_default()
                    .to_string_lossy()
                    .into(),
                label: name_of(path).to_owned(),
            };
            if language.is_none() && !is_document(path) {
                code.foreign.extend(is_code(path, config).then(foreign));
                continue;
            }
            match (
                text::read(path, path).map(|file| Text {
                    path: path.clone(),
                    text: file.text,
                }),
                language,
            ) {
                (Err(error), _) => code.unreadable.push(error),
                (Ok(document), None) => code.statements.push(document),
                (Ok(file), Some(language)) => {
                    let source = Source {
                        path: path.clone(),
                        language,
                        text: file.text.clone(),
                    };
                    if is_helper(&source) {
                        let message = "this is a checker, a validator, a generator or an interactor, and not a \
                                       solution; to use it, copy it beside problem.json, named for its role, \
                                       as in checker.cpp";
                        code.unreadable.push(Error::at(path, message));
                        continue;
                    }
                    match is_foreign(&source) {
                        true => code.foreign.push(Foreign {
                            label: format!("{} (which reads no standard input)", name_of(path)),
                            ..foreign()
                        }),
                        false => code.candidates.push(Candidate { source, line: None }),
                    }
                    commented.push(file);
                }
            }
        }
        // Of a statement and its translation, more of the English one is understood.
        code.statements
            .sort_by_cached_key(|it| it.text.bytes().filter(|byte| !byte.is_ascii()).count() > 200);
        // Beside solutions in files of their own, an article only repeats them.
        if !code
            .candidates
            .iter()
            .any(|candidate| candidate.source.language.has_driver())
        {
            for document in code.statements.clone() {
                let taken = code.take_code_from(&document, config);
                code.unreadable.extend(taken.err());
            }
        }
        code.statements.extend(commented);
        // A broken link elsewhere in the folder must not hide the tests. It is reported when they are read.
        let has_tests = || {
            let found = files::walk(Path::new(""), origin, usize::MAX, &mut Vec::new());
            found
                .iter()
                .any(|found| has_extension(&found.path, &["in"]))
        };
        code.tests = (origin.is_dir() && has_tests()).then(|| origin.to_owned());
        code
    }

    fn take_code_from(&mut self, Text { path, text }: &Text, config: &Config) -> Result<()> {
        if text.len() > LARGEST_ARTICLE {
            let limit = format!("an article may hold at most {} MB", LARGEST_ARTICLE >> 20);
            return Err(Error::at(
                path,
                format!("{limit}; give only the part about this problem"),
            ));
        }
        for article::Listing {
            line,
            language: name,
            code,
        } in article::listings(text)
        {
            let language = config.language_of(&Path::new("code").with_extension(&name));
            let source = language.map(|language| Source {
                path: path.clone(),
                language,
                text: code,
            });
            match source.filter(|source| !is_foreign(source)) {
                Some(source) => self.candidates.push(Candidate {
                    source,
                    line: Some(line),
                }),
                None => self.foreign.push(Foreign {
                    label: format!("{name} at line {line}"),
                    language: name,
                }),
            }
        }
        Ok(())
    }
}
