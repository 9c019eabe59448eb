//! Finds compilers and interpreters, and lets the environment override them.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use super::{Built, Unbuilt};
use crate::error::Error;

pub struct Tool {
    /// The executable, and any arguments that an override gives it.
    pub words: Vec<String>,
    /// The user's own, which go after ours so that they win.
    pub flags: Vec<String>,
    /// What it printed when asked for its version.
    pub version: String,
}

pub struct Wanted {
    /// The variable that overrides the command. With `_FLAGS` after it, it adds flags.
    pub variable: &'static str,
    pub candidates: &'static [&'static str],
    pub version_query: &'static [&'static str],
    /// Completes "install ...".
    pub package: &'static str,
}

impl Wanted {
    /// Asks once a run.
    pub fn find<'a>(&self, found: &'a OnceLock<Result<Tool, String>>, root: &Path) -> Built<&'a Tool> {
        let command = words_in(self.variable)?;
        let flags = words_in(&format!("{}_FLAGS", self.variable))?;
        let search = || {
            let is_overridden = !command.is_empty();
            let choices = if is_overridden {
                vec![command]
            } else {
                self.candidates.iter().map(|&name| vec![name.to_owned()]).collect()
            };
            let answering =
                choices.iter().find_map(|words| Some((words.clone(), self.version_of(words, root)?)));
            answering.map(|(words, version)| Tool { words, flags, version }).ok_or_else(|| {
                let names: Vec<_> = choices.iter().map(|words| format!("`{}`", words.join(" "))).collect();
                let (names, variable) = (names.join(" or "), self.variable);
                match is_overridden {
                    true => format!("{names} does not run; correct {variable}"),
                    false => {
                        format!("no working {names} is on PATH; install {}, or set {variable}", self.package)
                    }
                }
            })
        };
        found.get_or_init(search).as_ref().map_err(|reason| Unbuilt::Unavailable(reason.clone()))
    }

    /// For a tool that runs, but is too old or is something else.
    pub fn unsuitable(&self, tool: &Tool, version: &str) -> Unbuilt {
        let version = if version.is_empty() { "unknown" } else { version };
        let (name, package, variable) = (tool.words.join(" "), self.package, self.variable);
        Unbuilt::Unavailable(format!(
            "the version of `{name}` is {version}; install {package}, or set {variable}"
        ))
    }

    /// Run from the root, as builds are, because version managers choose by folder.
    fn version_of(&self, words: &[String], root: &Path) -> Option<String> {
        let mut command = Command::new(&words[0]);
        let output = command
            .args(&words[1..])
            .args(self.version_query)
            .current_dir(root)
            .stdin(Stdio::null())
            .output()
            .ok()?;
        let text = if output.stdout.is_empty() { output.stderr } else { output.stdout };
        output.status.success().then(|| String::from_utf8_lossy(&text).into_owned())
    }
}

impl Tool {
    pub fn command(&self) -> Command {
        let mut command = Command::new(&self.words[0]);
        command.args(&self.words[1..]);
        command
    }

    /// The words of a command line: the tool, `ours`, the user's flags, then `rest`.
    pub fn line(&self, ours: &[impl AsRef<str>], rest: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
        let words = self.words.iter().map(String::as_str).chain(ours.iter().map(AsRef::as_ref));
        words.chain(self.flags.iter().map(String::as_str)).map(OsString::from).chain(rest).collect()
    }

    /// All that makes its output differ from another's.
    pub fn identity(&self) -> String {
        format!("{:?} {:?} {}", self.words, self.flags, self.version)
    }
}

pub fn command_of(line: &[OsString]) -> Command {
    let mut command = Command::new(&line[0]);
    command.args(&line[1..]);
    command
}

/// A command line that runs `line` with a variable, given as `NAME=value`.
pub fn with_variable(assignment: &str, line: Vec<OsString>) -> Vec<OsString> {
    // `env` would take such a path for one more assignment.
    if line[0].as_encoded_bytes().contains(&b'=') {
        return line;
    }
    [vec!["/usr/bin/env".into(), assignment.into()], line].concat()
}

fn words_in(variable: &str) -> Result<Vec<String>, Error> {
    let text = env::var_os(variable).unwrap_or_default();
    let words = text.to_str().and_then(shlex::split);
    words.ok_or_else(|| Error::new(format!("{variable} is not a list of shell words; close its quotes")))
}
