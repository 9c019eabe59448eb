//! Sorts the files of one problem into possible solutions, statements and tests.
//!
//! An article is a text with blocks of code in it, such as an editorial. It counts as a statement,
//! and each of its blocks is a possible solution.
//!
//! A candidate is a possible solution. A driver is the code that calls a solution's function, and a
//! language without one is supported for whole programs only.

use std::path::{Path, PathBuf};

use super::{MAX_LIST_LENGTH, entry_point, whole_program};
use crate::error::{Error, Result};
use crate::files::{self, file_name_of, has_extension, text};
use crate::import::NamedText;
use crate::language::{Config, Source};
use crate::problem::Interface;
use crate::statement::find_listings;
use crate::words::shorten;
use crate::workspace::{UNSUPPORTED_LANGUAGE_EXTENSIONS, is_helper_name};

const DOCUMENT_EXTENSIONS: [&str; 6] = ["md", "markdown", "mdx", "html", "htm", "txt"];
const MAX_ARTICLE_MB: usize = 16;
/// A statement with more bytes than this outside ASCII is assumed not to be in English.
const MAX_NON_ASCII_BYTES_IN_ENGLISH: usize = 200;

/// The reason why a piece of code cannot solve a stdin/stdout problem.
pub const NOT_A_PROGRAM: &str =
    "this code is not a program that reads standard input; give a complete solution";

/// Everything that the user has supplied for one problem.
#[derive(Default)]
pub struct ProblemFiles {
    /// The file or the folder that everything comes from.
    pub origin: PathBuf,
    pub candidates: Vec<Candidate>,
    /// The texts that may contain the examples and the constraints, with the most likely first.
    pub statements: Vec<NamedText>,
    /// A folder that contains `.in` files.
    pub test_folder: Option<PathBuf>,
    pub unsupported: Vec<UnsupportedCode>,
    /// An error for each file that could not be read, or that is a checker or a similar program.
    pub errors: Vec<Error>,
}

/// Code that may be a solution.
pub struct Candidate {
    pub source: Source,
    pub origin: CandidateOrigin,
}

/// Where a candidate was found.
#[derive(Clone, Copy, PartialEq)]
pub enum CandidateOrigin {
    /// The one source file that the user named. It is taken as a solution whatever it looks like.
    NamedFile,
    FileInFolder,
    /// A block of code that starts on this line of an article.
    Block {
        line: usize,
    },
}

/// Code that verdikt cannot judge because of its language. Either verdikt does not run the language
/// at all, or the code is a function and only whole programs are supported in that language.
pub struct UnsupportedCode {
    /// The language's file extension, or the name that an article gives it.
    pub language: String,
    /// What a message calls the code, such as "main.rb" or "the code at line 12 (ruby)".
    pub label: String,
}

impl Candidate {
    /// Returns the line on which a block of code starts, or `None` for a whole file.
    pub fn line(&self) -> Option<usize> {
        match self.origin {
            CandidateOrigin::Block { line } => Some(line),
            CandidateOrigin::NamedFile | CandidateOrigin::FileInFolder => None,
        }
    }

    pub fn is_block(&self) -> bool {
        self.line().is_some()
    }

    pub fn is_named_file(&self) -> bool {
        self.origin == CandidateOrigin::NamedFile
    }

    /// Returns the usual file extension of the candidate's language.
    pub fn extension(&self) -> &'static str {
        self.source.language.info().extensions[0]
    }

    /// Makes an error or a warning that points to this candidate.
    pub fn error(&self, message: impl Into<String>) -> Error {
        Error {
            line: self.line(),
            ..Error::at(&self.source.path, message)
        }
    }

    /// Checks that the code can be a solution to a problem with this interface.
    pub fn check_fits(&self, interface: &Interface) -> Result<(), String> {
        if !interface.is_whole_program() {
            return self.source.check_callable(interface);
        }
        if self.is_program() {
            Ok(())
        } else {
            Err(NOT_A_PROGRAM.to_owned())
        }
    }

    /// Returns whether the code can be run as a whole program.
    fn is_program(&self) -> bool {
        let source = &self.source;
        let supports_functions = source.language.has_driver();
        if !supports_functions && !whole_program::can_produce_output(source) {
            return false;
        }
        if entry_point::reads_stdin(&source.text) {
            return true;
        }
        // Code that reads no input is accepted only if the user named its file.
        self.is_named_file()
            && (!supports_functions || entry_point::find_name(source).as_deref() == Some("main"))
    }
}

impl ProblemFiles {
    fn empty(origin: &Path) -> Self {
        Self {
            origin: origin.to_owned(),
            ..Self::default()
        }
    }

    /// Wraps the one source file that the user named.
    pub fn from_solution(source: Source) -> Self {
        let mut files = Self::empty(&source.path);
        files.candidates.push(Candidate {
            source,
            origin: CandidateOrigin::NamedFile,
        });
        files
    }

    pub fn from_article(article: NamedText, config: &Config) -> Result<Self> {
        let mut files = Self::empty(&article.path);
        files.add_code_blocks(&article, config)?;
        files.statements.push(article);
        Ok(files)
    }

    /// Reads the files at `paths`, which all belong to the problem at `origin`.
    pub fn read(origin: &Path, paths: &[PathBuf], config: &Config) -> Self {
        let mut files = Self::empty(origin);
        let mut source_texts = Vec::new();
        for path in paths {
            if let Err(error) = files.add_file(path, config, &mut source_texts) {
                files.errors.push(error);
            }
        }
        // If a statement comes with a translation, the English text goes first, because verdikt
        // understands more of it.
        files
            .statements
            .sort_by_cached_key(|statement| !is_english(&statement.text));

        // If the solutions have files of their own, the code in an article only repeats them. Only
        // files in a language with a driver count, because the others cannot give a function's
        // signature.
        let has_solution_files = files
            .candidates
            .iter()
            .any(|candidate| candidate.source.language.has_driver());
        if !has_solution_files {
            for article in files.statements.clone() {
                if let Err(error) = files.add_code_blocks(&article, config) {
                    files.errors.push(error);
                }
            }
        }
        // A solution may have the statement in a comment, so source files are the last texts to try.
        files.statements.extend(source_texts);

        if origin.is_dir() && contains_tests(origin) {
            files.test_folder = Some(origin.to_owned());
        }
        files
    }

    /// Adds one file to the list that it belongs in. The text of a source file is also added to
    /// `source_texts`.
    fn add_file(
        &mut self,
        path: &Path,
        config: &Config,
        source_texts: &mut Vec<NamedText>,
    ) -> Result<()> {
        let Some(language) = config.language_of(path) else {
            if is_document(path) {
                self.statements.push(read_text(path)?);
            } else if is_code(path, config) {
                self.add_unsupported_file(path, file_name_of(path).to_owned());
            }
            return Ok(());
        };

        let file = read_text(path)?;
        let source = Source {
            path: path.to_owned(),
            language,
            text: file.text.clone(),
        };
        if is_judging_program(&source) {
            let message = "this file is a checker, a validator, a generator or an interactor, not \
                           a solution; to use it, copy it next to problem.json and name it after \
                           its role, such as checker.cpp";
            return Err(Error::at(path, message));
        }
        if is_supported(&source) {
            let origin = CandidateOrigin::FileInFolder;
            self.candidates.push(Candidate { source, origin });
        } else {
            let label = format!("{} (which reads no standard input)", file_name_of(path));
            self.add_unsupported_file(path, label);
        }
        source_texts.push(file);
        Ok(())
    }

    fn add_unsupported_file(&mut self, path: &Path, label: String) {
        let extension = path.extension().unwrap_or_default();
        let language = extension.to_string_lossy().into_owned();
        self.unsupported.push(UnsupportedCode { language, label });
    }

    /// Adds each block of code in an article as a candidate, or as unsupported code.
    fn add_code_blocks(&mut self, article: &NamedText, config: &Config) -> Result<()> {
        if article.text.len() > MAX_ARTICLE_MB * 1024 * 1024 {
            let message = format!(
                "an article may hold at most {MAX_ARTICLE_MB} MB; \
                 give only the part about this problem"
            );
            return Err(Error::at(&article.path, message));
        }
        for block in find_listings(&article.text) {
            // A language is looked up by a file's extension, so the block is given a made-up file name.
            let file_name = Path::new("code").with_extension(&block.language);
            if let Some(language) = config.language_of(&file_name) {
                let source = Source {
                    path: article.path.clone(),
                    language,
                    text: block.code,
                };
                if is_supported(&source) {
                    let origin = CandidateOrigin::Block { line: block.line };
                    self.candidates.push(Candidate { source, origin });
                    continue;
                }
            }
            self.unsupported.push(UnsupportedCode {
                label: format!("the code at line {} ({})", block.line, block.language),
                language: block.language,
            });
        }
        Ok(())
    }

    /// Returns the labels of all the unsupported code, as a list for a message.
    pub fn unsupported_list(&self) -> String {
        let labels: Vec<&str> = self.unsupported.iter().map(|code| &*code.label).collect();
        shorten(&labels.join(", "), MAX_LIST_LENGTH).into_owned()
    }

    /// Returns the error to report if there is no candidate at all.
    pub fn no_solution_error(&self, config: &Config) -> Error {
        let extension = self.origin.extension().unwrap_or_default();
        let extension = extension.to_string_lossy().to_ascii_lowercase();
        let source_files = config.describe_extensions();
        let is_folder = self.origin.is_dir();

        let message = if extension == "sql" {
            "SQL problems are not supported, because a case cannot hold tables".to_owned()
        } else if extension == "sh" {
            "shell problems are not supported, because a case cannot hold files".to_owned()
        } else if !is_folder && has_extension(&self.origin, &UNSUPPORTED_LANGUAGE_EXTENSIONS) {
            let language = unsupported_language_name(&extension);
            format!("{language} is not supported; give a solution as {source_files}")
        } else if !self.unsupported.is_empty() {
            format!(
                "found code only in languages that are not supported for this kind of problem: \
                 {}; give a solution as {source_files}",
                self.unsupported_list()
            )
        } else if is_folder {
            format!(
                "found no solution in this folder; give {source_files}, an article that contains \
                 such code or a stub, or a Kattis package (a folder with problem.yaml)"
            )
        } else {
            format!(
                "found no solution in this text; give {source_files}, an article that contains \
                 such code or a stub, a problem's JSON, or a contest statement in which each \
                 sample has a heading on its own line"
            )
        };
        Error::at(&self.origin, message)
    }
}

/// Returns whether the file's extension is that of a statement or an article.
pub fn is_document(path: &Path) -> bool {
    has_extension(path, &DOCUMENT_EXTENSIONS)
}

/// Returns whether the file's extension is that of source code, in a supported language or not.
pub fn is_code(path: &Path, config: &Config) -> bool {
    config.language_of(path).is_some() || has_extension(path, &UNSUPPORTED_LANGUAGE_EXTENSIONS)
}

/// Returns the name by which a message refers to the language of a file that verdikt cannot run.
fn unsupported_language_name(extension: &str) -> String {
    let name = match extension {
        "cs" => "C#",
        "dart" => "Dart",
        "erl" => "Erlang",
        "ex" => "Elixir",
        "hs" => "Haskell",
        "jl" => "Julia",
        "lua" => "Lua",
        "ml" => "OCaml",
        "nim" => "Nim",
        "php" => "PHP",
        "rb" => "Ruby",
        "rkt" => "Racket",
        "scala" => "Scala",
        "swift" => "Swift",
        "ts" => "TypeScript",
        "zig" => "Zig",
        _ => return format!("the language of .{extension} files"),
    };
    name.to_owned()
}

fn read_text(path: &Path) -> Result<NamedText> {
    Ok(NamedText {
        path: path.to_owned(),
        text: text::read(path, path)?.text,
    })
}

fn is_english(text: &str) -> bool {
    text.bytes().filter(|byte| !byte.is_ascii()).count() <= MAX_NON_ASCII_BYTES_IN_ENGLISH
}

fn contains_tests(folder: &Path) -> bool {
    // A broken link elsewhere in the folder must not hide the tests, so errors are ignored here.
    // They are reported when the tests are read.
    let entries = files::walk(Path::new(""), folder, usize::MAX, &mut Vec::new());
    entries
        .iter()
        .any(|entry| has_extension(&entry.path, &["in"]))
}

/// Returns whether verdikt can judge this code: its language has a driver, or it is a whole program.
fn is_supported(source: &Source) -> bool {
    source.language.has_driver()
        || (entry_point::reads_stdin(&source.text) && whole_program::can_produce_output(source))
}

/// Returns whether the file is a checker, a validator, a generator or an interactor. Such a program
/// may read input too, and would otherwise be mistaken for a solution.
fn is_judging_program(source: &Source) -> bool {
    regex!(TESTLIB_INCLUDE = r#"#\s*include\s*["<][^">]*testlib\.h"#);
    if TESTLIB_INCLUDE.is_match(&source.text) {
        return true;
    }
    if !is_helper_name(&source.path) {
        return false;
    }
    // The file is named after a role, like `validator.py`. It is still a solution if the function to
    // judge is neither `main` nor `check`, as with `isValid`.
    let entry_name = entry_point::find_name(source);
    matches!(entry_name.as_deref(), None | Some("main" | "check"))
}
