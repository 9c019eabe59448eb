//! Finds compilers and interpreters, which this module calls *tools*.
//!
//! A tool's command comes from the first of these that is set:
//!
//! 1. its environment variable, such as `VERDIKT_CXX`;
//! 2. the `command` key in its section of `verdikt.toml`;
//! 3. its usual names on `PATH`, such as `g++` and then `clang++`.
//!
//! Each tool also gets a *cache key*, which is a text that describes the tool and its flags. Builds
//! are stored under that text, so a new compiler or a new flag causes a rebuild.

use std::env;
use std::ffi::OsString;
use std::fs::Metadata;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use regex_lite::Regex;

use super::baseline_paths::real_workspace_root;
use super::config::{CONFIG_FILE, Config, ToolConfig};
use super::dependencies::arguments;
use super::error::{BuildError, BuildResult};
use super::fingerprint::fingerprint;
use crate::error::{Error, Result};
use crate::worker::environment;

/// An executable up to this size may be a script that wraps a compiler, so its contents are hashed.
/// A larger one is a real compiler. It is identified by its version, or by the size and the
/// modification time of its file.
const MAX_SCRIPT_BYTES: u64 = 256 << 10;

/// The permission bits that let the owner, the group or others execute a file.
const EXECUTE_BITS: u32 = 0o111;

/// Describes a tool that a language needs, and how to look for it.
pub struct ToolSpec {
    /// The name of the tool's section in `verdikt.toml`.
    pub section: &'static str,
    /// The environment variable that overrides the command. The same name with `_FLAGS` at the end
    /// adds flags.
    pub variable: &'static str,
    /// The names to look for on `PATH`, in order of preference.
    pub names: &'static [&'static str],
    /// The arguments that make the tool print its version. If there are none, the tool is not run,
    /// and the size and the modification time of its file stand for the version.
    pub version_arguments: &'static [&'static str],
    /// What the user must install. It completes the sentence "install ...".
    pub package: &'static str,
    pub min_version: Option<MinVersion>,
}

/// The oldest version of a tool that verdikt supports.
pub struct MinVersion {
    /// A regular expression for the tool's version output. Its group `version` captures the text
    /// to show, such as `3.12.1`. Its group `release` captures the number to compare, such as `12`.
    pub pattern: &'static str,
    /// The lowest release number that is supported.
    pub release: u32,
}

/// A tool that was found on this machine.
pub struct Tool {
    /// The executable, and any arguments that the user's command puts after it.
    pub words: Vec<String>,
    /// The user's flags. They go after verdikt's flags, so that they override them.
    pub flags: Vec<String>,
    /// What the tool printed when it was asked for its version.
    pub version: String,
    /// The number that [`MinVersion::pattern`] found in `version`, or 0 if there is no pattern.
    pub release: u32,
    /// A text that changes whenever the tool or the user's flags do.
    pub cache_key: String,
    /// A text that changes whenever the tool does. It is for builds that ignore the user's flags,
    /// such as those of Rust crates.
    pub cache_key_without_flags: String,
}

/// The command that the user has chosen for a tool.
struct ChosenCommand {
    /// This is empty if the user has chosen no command.
    words: Vec<String>,
    /// Where the user sets the command: a variable's name, or a line such as `verdikt.toml:3`.
    location: String,
}

impl ToolSpec {
    /// Finds the tool, and checks that it runs and is recent enough.
    pub fn find(&self, root: &Path, config: &Config) -> BuildResult<Tool> {
        let no_settings = ToolConfig::default();
        let settings = config.tools.get(self.section).unwrap_or(&no_settings);
        let flags = self.user_flags(settings)?;
        let ChosenCommand { words, location } = self.chosen_command(settings)?;
        let advice = format!("install {}, or set {location}", self.package);

        let mut tool = if words.is_empty() {
            self.find_on_path(&flags, root).ok_or_else(|| {
                let names = self.names.join("` or `");
                BuildError::Unavailable(format!("no working `{names}` is on PATH; {advice}"))
            })?
        } else {
            let command = words.join(" ");
            Tool::find(words, &flags, self.version_arguments, root).ok_or_else(|| {
                BuildError::Unavailable(format!("`{command}` does not run; correct {location}"))
            })?
        };

        if let Some(min_version) = &self.min_version {
            let (version, release) = min_version.parse(&tool.version);
            if release < min_version.release {
                let command = tool.words.join(" ");
                let reason = format!("the version of `{command}` is {version}; {advice}");
                return Err(BuildError::Unavailable(reason));
            }
            tool.release = release;
        }
        Ok(tool)
    }

    /// Returns the flags from `verdikt.toml`, followed by the flags from the environment.
    fn user_flags(&self, settings: &ToolConfig) -> Result<Vec<String>> {
        let mut flags = Vec::new();
        for folder in &settings.include {
            flags.push(format!("-I{}", folder.display()));
        }
        if let Some(setting) = &settings.flags {
            flags.extend_from_slice(&setting.words);
        }
        flags.extend(split_variable(&format!("{}_FLAGS", self.variable))?);
        Ok(flags)
    }

    fn chosen_command(&self, settings: &ToolConfig) -> Result<ChosenCommand> {
        let from_environment = split_variable(self.variable)?;
        if from_environment.is_empty()
            && let Some(setting) = &settings.command
        {
            return Ok(ChosenCommand {
                words: setting.words.clone(),
                location: format!("{CONFIG_FILE}:{}", setting.line),
            });
        }
        Ok(ChosenCommand {
            words: from_environment,
            location: self.variable.to_owned(),
        })
    }

    fn find_on_path(&self, flags: &[String], root: &Path) -> Option<Tool> {
        self.names
            .iter()
            .find_map(|&name| Tool::find(vec![name.into()], flags, self.version_arguments, root))
    }
}

impl MinVersion {
    /// Returns the version and the release number in a tool's output. If the output does not have
    /// them, they are "unknown" and 0.
    fn parse<'a>(&self, output: &'a str) -> (&'a str, u32) {
        let pattern = Regex::new(self.pattern).expect("the pattern is valid");
        let Some(captures) = pattern.captures(output) else {
            return ("unknown", 0);
        };
        let version = match captures.name("version") {
            Some(version) => version.as_str(),
            None => "unknown",
        };
        let release = match captures.name("release") {
            Some(digits) => digits.as_str().parse().unwrap_or(0),
            None => 0,
        };
        (version, release)
    }
}

impl Tool {
    /// Identifies the tool that the command `words` starts. Returns `None` if the tool is missing
    /// or fails. For `version_arguments`, see [`ToolSpec::version_arguments`].
    pub fn find(
        mut words: Vec<String>,
        flags: &[String],
        version_arguments: &[&str],
        root: &Path,
    ) -> Option<Self> {
        // A relative path starts from the workspace's root. `root` may be a saved copy of the
        // workspace, which has no compilers, so the real workspace is used.
        if words[0].contains('/') {
            let executable = real_workspace_root(root).join(&words[0]);
            words[0] = executable.to_string_lossy().into_owned();
        }
        let version = if version_arguments.is_empty() {
            describe_executable(&words[0])?
        } else {
            query_version(&words, version_arguments, root)?
        };

        // The cache keys also cover all else that can change what the tool does: the variables that
        // hold its search paths, the text of a wrapper script, and the files named in its
        // arguments.
        let search_paths = environment::SEARCH_PATHS.map(env::var_os);
        let script = fingerprint_if_script(&words[0]);
        let command_files = arguments::fingerprint_files(&words[1..], root);
        let flag_files = arguments::fingerprint_files(flags, root);
        let cache_key_without_flags =
            format!("{words:?} ({script:?}, {command_files:?}) {search_paths:?} {version}");
        Some(Self {
            words,
            flags: flags.to_vec(),
            version,
            release: 0,
            cache_key: format!("{cache_key_without_flags} {flags:?} {flag_files:?}"),
            cache_key_without_flags,
        })
    }

    /// Returns all that the user passes to the tool: the arguments in its command, then its flags.
    pub fn user_arguments(&self) -> Vec<String> {
        [&self.words[1..], &self.flags].concat()
    }

    /// Returns a command that starts the tool. The command does not have the user's flags yet.
    pub fn command(&self) -> Command {
        environment::command(&self.words)
    }

    /// Returns the start of a command line: the tool, then `our_flags`, then the user's flags.
    pub fn command_line(&self, our_flags: &[impl AsRef<str>]) -> Vec<OsString> {
        let mut words: Vec<OsString> = self.words.iter().map(OsString::from).collect();
        words.extend(our_flags.iter().map(|flag| flag.as_ref().into()));
        words.extend(self.flags.iter().map(OsString::from));
        words
    }

    /// Returns whether the tool is clang or clang++, whatever name it was started by.
    pub fn is_clang(&self) -> bool {
        self.version.contains("clang")
    }
}

/// Runs a tool to get its version. Returns `None` if the tool does not start, or fails.
fn query_version(words: &[String], version_arguments: &[&str], root: &Path) -> Option<String> {
    // A version manager chooses the version by the current folder, so this runs in the workspace's
    // root, as builds do.
    let output = environment::command(words)
        .args(version_arguments)
        .current_dir(root)
        .stdin(Stdio::null())
        .output()
        .ok()?;
    if !output.status.success() {
        return None;
    }
    let printed = if output.stdout.is_empty() {
        output.stderr
    } else {
        output.stdout
    };
    Some(String::from_utf8_lossy(&printed).into_owned())
}

/// Searches `PATH` for an executable file, and follows symbolic links. `name` can also be an
/// absolute path.
fn find_executable(name: &str) -> Option<(PathBuf, Metadata)> {
    let search_path = env::var_os("PATH").unwrap_or_default();
    for folder in env::split_paths(&search_path) {
        if let Ok(path) = folder.join(name).canonicalize()
            && let Ok(metadata) = path.metadata()
            && metadata.is_file()
            && metadata.mode() & EXECUTE_BITS != 0
        {
            return Some((path, metadata));
        }
    }
    None
}

/// Returns an executable's path, size and modification time as a text, or `None` if it is missing.
fn describe_executable(name: &str) -> Option<String> {
    let (path, metadata) = find_executable(name)?;
    let modified = metadata.modified().ok();
    Some(format!("{path:?} {} {modified:?}", metadata.len()))
}

/// Hashes an executable if it is small enough to be a script. A script that wraps a compiler can
/// change the compiler's flags and still print the same version.
fn fingerprint_if_script(name: &str) -> Option<u64> {
    let (path, metadata) = find_executable(name)?;
    if metadata.len() > MAX_SCRIPT_BYTES {
        return None;
    }
    Some(fingerprint(&path))
}

/// Splits an environment variable into words, as a shell would. An unset variable has no words.
fn split_variable(variable: &str) -> Result<Vec<String>> {
    let value = env::var_os(variable).unwrap_or_default();
    value.to_str().and_then(shlex::split).ok_or_else(|| {
        Error::new(format!(
            "cannot split {variable} into words; close its quotes"
        ))
    })
}
