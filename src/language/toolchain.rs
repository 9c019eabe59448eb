//! Finds compilers and interpreters, and lets the environment override them.

use std::env;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};

use regex_lite::Regex;

use super::inputs::fingerprint;
use super::{BuildError, Built};
use crate::error::Error;
use crate::worker::environment;

pub struct Tool {
    /// The executable, and any arguments that an override gives it.
    pub words: Vec<String>,
    /// The user's own, which go after ours so that they win.
    pub flags: Vec<String>,
    /// What it printed when asked for its version.
    pub version: String,
    /// The number that [`Oldest`] finds there.
    pub release: u32,
    /// All that makes its output differ from another's.
    pub identity: String,
}

pub struct Wanted {
    /// The variable that overrides the command. With `_FLAGS` after it, it adds flags.
    pub variable: &'static str,
    pub candidates: &'static [&'static str],
    pub version_query: &'static [&'static str],
    /// Completes "install ...".
    pub package: &'static str,
    pub oldest: Option<Oldest>,
}

pub struct Oldest {
    /// Captures the `version`, and in it the number of the `release`.
    pub pattern: &'static str,
    pub release: u32,
}

impl Wanted {
    pub fn find(&self, root: &Path) -> Built<Tool> {
        let Self { variable, package, .. } = self;
        let chosen = words_in(variable)?;
        let flags = words_in(&format!("{variable}_FLAGS"))?;
        let remedy = format!("install {package}, or set {variable}");
        let found = if chosen.is_empty() {
            let names = self.candidates.join("` or `");
            let found = self.candidates.iter().find_map(|&name| self.ask(vec![name.into()], &flags, root));
            found.ok_or(format!("no working `{names}` is on PATH; {remedy}"))
        } else {
            let name = chosen.join(" ");
            self.ask(chosen, &flags, root).ok_or(format!("`{name}` does not run; correct {variable}"))
        };
        let tool = found.map_err(BuildError::Unavailable)?;
        let Some(oldest) = &self.oldest else { return Ok(tool) };
        let found = Regex::new(oldest.pattern).expect("valid").captures(&tool.version);
        let part = |name| found.as_ref()?.name(name).map(|part| part.as_str());
        let release = part("release").and_then(|digits| digits.parse().ok()).unwrap_or(0);
        if release < oldest.release {
            let name = tool.words.join(" ");
            let version = part("version").unwrap_or("unknown");
            return Err(BuildError::Unavailable(format!("the version of `{name}` is {version}; {remedy}")));
        }
        Ok(Tool { release, ..tool })
    }

    /// It is run from the root, as builds are, because version managers choose by folder.
    fn ask(&self, mut words: Vec<String>, flags: &[String], root: &Path) -> Option<Tool> {
        if words[0].contains('/') {
            words[0] = root.join(&words[0]).to_string_lossy().into_owned();
        }
        let mut query = environment::command(&words);
        let output = query.args(self.version_query).current_dir(root).stdin(Stdio::null()).output().ok()?;
        let version = if output.stdout.is_empty() { output.stderr } else { output.stdout };
        let version = String::from_utf8_lossy(&version).into_owned();
        // A compiler does not list the libraries and the files of options that its flags name.
        let named = flags.iter().map(|flag| root.join(flag.rsplit(['=', '@']).next().unwrap_or(flag)));
        let named: Vec<_> = named.map(|path| fingerprint(&path, u64::MAX)).collect();
        let search_paths = environment::SEARCH_PATHS.map(env::var_os);
        let identity = format!("{words:?} {flags:?} {named:?} {search_paths:?} {version}");
        output.status.success().then(|| Tool { words, flags: flags.to_vec(), version, release: 0, identity })
    }
}

impl Tool {
    pub fn command(&self) -> Command {
        environment::command(&self.words)
    }

    /// The words of a command line: the tool, `ours`, the user's flags, then `rest`.
    pub fn line(&self, ours: &[impl AsRef<str>], rest: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
        let words = self.words.iter().map(String::as_str).chain(ours.iter().map(AsRef::as_ref));
        words.chain(self.flags.iter().map(String::as_str)).map(OsString::from).chain(rest).collect()
    }
}

fn words_in(variable: &str) -> Result<Vec<String>, Error> {
    let text = env::var_os(variable).unwrap_or_default();
    let words = text.to_str().and_then(shlex::split);
    words.ok_or_else(|| Error::new(format!("{variable} is not a list of shell words; close its quotes")))
}
