//! Finds compilers and interpreters, as `verdikt.toml` and then the environment choose them.

use std::env;
use std::ffi::OsString;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use regex_lite::Regex;

use super::fingerprint::fingerprint;
use super::inputs::arguments;
use super::{BuildError, Built, CONFIG_FILE, Config, Setting, ToolConfig, saved};
use crate::error::Error;
use crate::worker::environment;

/// A larger program is a compiler proper, which is known by its version or its file's length and time.
const MAX_SCRIPT_BYTES: u64 = 256 << 10;

pub struct Tool {
    /// The executable, and any arguments that an override gives it.
    pub words: Vec<String>,
    /// The user's own, which go after ours so that they win.
    pub flags: Vec<String>,
    /// What it printed when asked for its version.
    pub version: String,
    /// The number that [`Oldest`] finds there.
    pub release: u32,
    /// What tells it from another, whatever its flags.
    pub compiler_identity: String,
    /// All that makes its output differ from another's.
    pub identity: String,
}

pub struct Wanted {
    /// Of `verdikt.toml`.
    pub section: &'static str,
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
    pub fn find(&self, root: &Path, config: &Config) -> Built<Tool> {
        let Self {
            variable, package, ..
        } = self;
        let unset = ToolConfig::default();
        let in_file = config.tools.get(self.section).unwrap_or(&unset);
        let mut flags = Vec::from_iter(
            in_file
                .include
                .iter()
                .map(|folder| format!("-I{}", folder.display())),
        );
        flags.extend(
            in_file
                .flags
                .iter()
                .flat_map(|setting| setting.words.clone()),
        );
        flags.extend(words_in(&format!("{variable}_FLAGS"))?);
        let (chosen, place) = match (words_in(variable)?, &in_file.command) {
            (
                words,
                Some(Setting {
                    words: written,
                    line,
                }),
            ) if words.is_empty() => (written.clone(), format!("{CONFIG_FILE}:{line}")),
            (words, _) => (words, variable.to_string()),
        };
        let remedy = format!("install {package}, or set {place}");
        let find = |words| Tool::find(words, &flags, self.version_query, root);
        let found = if chosen.is_empty() {
            let names = self.candidates.join("` or `");
            let found = self
                .candidates
                .iter()
                .find_map(|&name| find(vec![name.into()]));
            found.ok_or(format!("no working `{names}` is on PATH; {remedy}"))
        } else {
            let name = chosen.join(" ");
            find(chosen).ok_or(format!("`{name}` does not run; correct {place}"))
        };
        let tool = found.map_err(BuildError::Unavailable)?;
        let Some(oldest) = &self.oldest else {
            return Ok(tool);
        };
        let found = Regex::new(oldest.pattern)
            .expect("valid")
            .captures(&tool.version);
        let part = |name| found.as_ref()?.name(name).map(|part| part.as_str());
        let release = part("release")
            .and_then(|digits| digits.parse().ok())
            .unwrap_or(0);
        if release < oldest.release {
            let name = tool.words.join(" ");
            let version = part("version").unwrap_or("unknown");
            return Err(BuildError::Unavailable(format!(
                "the version of `{name}` is {version}; {remedy}"
            )));
        }
        Ok(Tool { release, ..tool })
    }
}

impl Tool {
    /// With no `version_query` it is not run, and its file tells it from another version.
    pub fn find(
        mut words: Vec<String>,
        flags: &[String],
        version_query: &[&str],
        root: &Path,
    ) -> Option<Self> {
        if words[0].contains('/') {
            words[0] = saved::live_root(root)
                .join(&words[0])
                .to_string_lossy()
                .into_owned();
        }
        let version = match version_query {
            [] => describe_executable(&words[0])?,
            _ => ask(&words, version_query, root)?,
        };
        let search_paths = environment::SEARCH_PATHS.map(env::var_os);
        let scripts = (
            script_fingerprint(&words[0]),
            named_files(&words[1..], root),
        );
        let compiler_identity = format!("{words:?} {scripts:?} {search_paths:?} {version}");
        let identity = format!(
            "{compiler_identity} {flags:?} {:?}",
            named_files(flags, root)
        );
        Some(Self {
            words,
            flags: flags.to_vec(),
            version,
            release: 0,
            compiler_identity,
            identity,
        })
    }

    /// All that the user gives it: the arguments in its command, and then the flags.
    pub fn own_arguments(&self) -> Vec<String> {
        [&self.words[1..], &self.flags].concat()
    }

    pub fn command(&self) -> Command {
        environment::command(&self.words)
    }

    /// The words of a command line: the tool, `ours`, the user's flags, then `rest`.
    pub fn line(
        &self,
        ours: &[impl AsRef<str>],
        rest: impl IntoIterator<Item = OsString>,
    ) -> Vec<OsString> {
        let words = self
            .words
            .iter()
            .map(String::as_str)
            .chain(ours.iter().map(AsRef::as_ref));
        words
            .chain(self.flags.iter().map(String::as_str))
            .map(OsString::from)
            .chain(rest)
            .collect()
    }
}

/// It is run from the root, as builds are, because version managers choose by folder.
fn ask(words: &[String], query: &[&str], root: &Path) -> Option<String> {
    let output = environment::command(words)
        .args(query)
        .current_dir(root)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    let answer = if output.stdout.is_empty() {
        output.stderr
    } else {
        output.stdout
    };
    output
        .status
        .success()
        .then(|| String::from_utf8_lossy(&answer).into_owned())
}

fn find_executable(name: &str) -> Option<(PathBuf, Metadata)> {
    let folders = env::var_os("PATH").unwrap_or_default();
    env::split_paths(&folders).find_map(|folder| {
        let file = folder.join(name).canonicalize().ok()?;
        let metadata = file
            .metadata()
            .ok()
            .filter(|it| it.is_file() && it.mode() & 0o111 != 0)?;
        Some((file, metadata))
    })
}

fn describe_executable(name: &str) -> Option<String> {
    let (file, metadata) = find_executable(name)?;
    Some(format!(
        "{file:?} {} {:?}",
        metadata.len(),
        metadata.modified().ok()
    ))
}

/// A script that wraps a compiler can change its flags and still print the same version.
fn script_fingerprint(name: &str) -> Option<u64> {
    let (file, metadata) = find_executable(name)?;
    if metadata.len() > MAX_SCRIPT_BYTES {
        return None;
    }
    Some(fingerprint(&file))
}

/// A compiler does not list the libraries and the files of options that its arguments name.
pub fn named_files(arguments: &[String], root: &Path) -> Vec<(PathBuf, u64)> {
    let with_fingerprint = |file: PathBuf| {
        let hash = fingerprint(&root.join(&file));
        (file, hash)
    };
    arguments::files(arguments, root)
        .into_iter()
        .map(with_fingerprint)
        .collect()
}

fn words_in(variable: &str) -> Result<Vec<String>, Error> {
    let text = env::var_os(variable).unwrap_or_default();
    let words = text.to_str().and_then(shlex::split);
    words.ok_or_else(|| {
        Error::new(format!(
            "{variable} is not a list of shell words; close its quotes"
        ))
    })
}
