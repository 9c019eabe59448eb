//! Builds Python solutions.
//!
//! A build only checks the source's syntax, and keeps a copy of the source in the cache. Python
//! always starts in verdikt's *driver*, which loads that copy. The driver's first argument says
//! what to do with it:
//!
//! - `check`: report any syntax error;
//! - `run`: run it as a whole program;
//! - `fork`: run it as a whole program many times, each time in a fork of the same interpreter;
//! - `serve`: call its functions with the arguments that verdikt sends.
//!
//! A *whole program* has its own `main` and reads its input as text, unlike a function or a class
//! on LeetCode. An *adapter* is an optional source file of the problem, which supplies code to the
//! solution or calls the solution.

mod syntax;
#[cfg(test)]
mod tests;

use std::ffi::OsString;
use std::path::Path;

use self::syntax::SYNTAX;
use super::builder::Builder;
use super::cache::{Build, Recipe};
use super::declaration::Declaration;
use super::error::BuildResult;
use super::matching::SignatureMatcher;
use super::outline::{Outline, tokens};
use super::request::{BuildPurpose, BuildRequest};
use super::toolchain::{MinVersion, Tool, ToolSpec};
use super::{DebuggerKind, Language, LanguageInfo, driver_files};
use crate::model::Signature;
use crate::worker::{Program, Runtime, environment};

const DRIVER_FILES: &[(&str, &str)] = driver_files![
    "verdikt_start.py",
    "verdikt_debugger.py",
    "verdikt_driver.py",
    "verdikt_exit.py",
    "verdikt_fork.py",
    "verdikt_imports.py",
    "verdikt_nodes.py",
    "verdikt_prelude.py",
    "verdikt_protocol.py",
    "verdikt_source.py",
    "verdikt_wire.py"
];

/// The driver's file that Python is started with.
const DRIVER_SCRIPT: &str = "verdikt_start.py";

/// The name of a source's copy in the cache.
const SOURCE_FILE: &str = "solution.py";

const PYTHON: ToolSpec = ToolSpec {
    section: "python",
    variable: "VERDIKT_PYTHON",
    names: &["python3"],
    // This prints the interpreter's own path on the first line, and its version on the second.
    version_arguments: &[
        "-c",
        "import os, sys; sys.stdout.buffer.write(os.fsencode('%s\\n%s' % (sys.executable, sys.version)))",
    ],
    package: "Python 3.9 or later",
    min_version: Some(MinVersion {
        // The release is the minor version of Python 3, so 9 means 3.9. Any other major version
        // matches without a release, and is rejected.
        pattern: r"\n(?<version>3\.(?<release>\d+)\S*|\d\S*)",
        release: 9,
    }),
};

/// The memory that PyPy needs to run an empty program.
const PYPY_BASE_BYTES: u64 = 64 << 20;

/// The Python language.
pub struct Python;

impl Language for Python {
    fn info(&self) -> &LanguageInfo {
        &LanguageInfo {
            extensions: &["py"],
            import_extensions: &["py"],
            tools: &[PYTHON],
            line_comment: "#",
            empty_program: "",
            is_rust: false,
        }
    }

    fn debugger_kind(&self) -> Option<DebuggerKind> {
        Some(DebuggerKind::Pdb)
    }

    fn declarations(&self, text: &str) -> Result<Vec<Declaration>, String> {
        Ok(Outline::parse(text, &SYNTAX).into_declarations())
    }

    fn check_signature(&self, text: &str, signature: &Signature) -> Result<(), String> {
        matcher(&Outline::parse(text, &SYNTAX)).match_signature(signature)?;
        Ok(())
    }

    fn never_calls(&self, text: &str, name: &str) -> bool {
        let outline = Outline::parse(text, &SYNTAX);
        // The outline records an alias such as `main = solve` as a variadic function. An alias is
        // not a definition, so variadic functions are left out.
        let is_defined = outline
            .functions
            .iter()
            .any(|function| function.name == name && !function.is_variadic);
        let occurs_only_in_definition = tokens::count(&outline.tokens, name) == 1;
        is_defined && occurs_only_in_definition
    }

    fn build(&self, builder: &Builder, request: &BuildRequest) -> BuildResult<Program> {
        let python = builder.tool(&PYTHON)?;
        let driver = PythonDriver {
            builder,
            request,
            python: &python,
            build: build_driver(builder, &python)?,
        };
        let source = request.source;
        let mut build = driver.check_and_store(&source.path, &source.text)?;

        let mut warm_command = None;
        let command = if request.is_whole_program() {
            warm_command =
                Some(driver.command_line("fork", &build.path(SOURCE_FILE), &source.path));
            driver.command_line("run", &build.path(SOURCE_FILE), &source.path)
        } else {
            let mut command = driver.command_line("serve", &build.path(SOURCE_FILE), &source.path);
            // The next two arguments are the paths of the adapter's copy and of its original. Both
            // are empty if there is no adapter.
            if let Some(adapter) = request.adapter() {
                let adapter_build = driver.check_and_store(&adapter.path, &adapter.text)?;
                command.push(adapter_build.path(SOURCE_FILE).into());
                command.push(adapter.path.clone().into());
                build.files.extend(adapter_build.files);
            } else {
                command.extend([OsString::new(), OsString::new()]);
            }
            command.extend(call_arguments(request)?);
            command
        };
        let mut program = request.program(build, command, runtime(&python, request));
        program.warm_command = warm_command;
        program.variables = environment_variables(request);
        Ok(program)
    }
}

/// Returns a matcher that ignores type hints, because Python does not enforce them.
fn matcher<'a>(outline: &'a Outline) -> SignatureMatcher<'a> {
    outline.matcher().ignoring_types()
}

/// Returns the driver's arguments that say what to call: the class, the type of tree or graph node
/// that the solution calls `Node`, and the functions. The first two are empty if there is no such
/// class or type.
fn call_arguments(request: &BuildRequest) -> BuildResult<Vec<OsString>> {
    let outline = Outline::parse(&request.source.text, &SYNTAX);
    let adapter_outline = request
        .adapter()
        .map(|adapter| Outline::parse(&adapter.text, &SYNTAX));
    let plan = matcher(&outline).plan(adapter_outline.as_ref().map(matcher), request)?;

    let class = plan.owner.unwrap_or_default();
    let node_type = plan.type_called_node().map_or("", |node| node.name);
    let mut arguments = vec![class.into(), node_type.into()];
    arguments.extend(plan.driver_arguments().into_iter().map(OsString::from));
    Ok(arguments)
}

fn runtime(python: &Tool, request: &BuildRequest) -> Runtime {
    let is_pypy = python.version.contains("[PyPy ");
    let overhead_bytes = if is_pypy && request.is_whole_program() {
        PYPY_BASE_BYTES
    } else {
        0
    };
    Runtime {
        is_interpreter: true,
        has_jit: is_pypy,
        overhead_bytes,
        ..Runtime::NATIVE
    }
}

fn environment_variables(request: &BuildRequest) -> Vec<(OsString, OsString)> {
    let mut variables = vec![
        // Without this, the order of a set of strings changes from run to run, and so can a
        // verdict.
        ("PYTHONHASHSEED".into(), "0".into()),
        // Without this, PyPy keeps as much garbage as would fill half of the processor's cache.
        ("PYPY_GC_NURSERY".into(), "4MB".into()),
    ];
    // The driver raises the recursion limit, as LeetCode does. Contest sites do not raise it, so
    // this variable makes a whole program keep the usual limit. A helper, such as a checker, is
    // never submitted to a site, so it gets the raised limit.
    if request.is_whole_program() && request.purpose != BuildPurpose::Helper {
        variables.push(("VERDIKT_USUAL_RECURSION".into(), "1".into()));
    }
    variables
}

/// Puts the driver's files in the cache, and compiles them to bytecode so that they load quickly.
fn build_driver(builder: &Builder, python: &Tool) -> BuildResult<Build> {
    let recipe = Recipe {
        label: "python-driver",
        files: DRIVER_FILES,
        settings: &[&python.cache_key],
        needs: &[],
    };
    builder.cache.get_or_build_shared(&recipe, &|staging| {
        let mut command = environment::command(&python_command_line(python, &["-Xutf8"]));
        command.args(["-m", "compileall", "-q"]).arg(staging.folder);
        staging.run_compiler(command)?;
        Ok(())
    })
}

/// Returns the start of a command line: the interpreter, `flags`, and then the user's flags.
fn python_command_line(python: &Tool, flags: &[&str]) -> Vec<OsString> {
    let mut words = python.command_line(flags);
    // `python3` may be a version manager's wrapper, which is slow to start. So it is replaced by
    // the path that the interpreter reported, unless the user's command has arguments of its own.
    if python.words.len() == 1
        && let Some(executable) = python.version.lines().next()
        && Path::new(executable).is_file()
    {
        words[0] = executable.into();
    }
    words
}

/// Starts the driver for one request.
struct PythonDriver<'a> {
    builder: &'a Builder,
    request: &'a BuildRequest<'a>,
    python: &'a Tool,
    /// The driver's files in the cache.
    build: Build,
}

impl PythonDriver<'_> {
    /// Returns a command that makes the driver perform `action` on the file `copy`. Error messages
    /// show `user_path` instead of the copy's path.
    fn command_line(&self, action: &str, copy: &Path, user_path: &Path) -> Vec<OsString> {
        // `-B` stops Python from writing bytecode files beside the user's modules.
        let mut flags = vec!["-Xutf8", "-B"];
        if !self.request.is_whole_program() {
            // This turns off the buffering of what the solution prints.
            flags.push("-u");
        }
        if self.request.sanitizes {
            // Python's run-time checks are those of its development mode.
            flags.push("-Xdev");
        }
        let module_folder = self.builder.root.join(self.request.source_folder());
        let mut words = python_command_line(self.python, &flags);
        words.push(self.build.path(DRIVER_SCRIPT).into());
        words.extend([
            action.into(),
            copy.into(),
            user_path.into(),
            module_folder.into(),
        ]);
        words
    }

    /// Checks the syntax of a source, and returns a build that has a copy of it as [`SOURCE_FILE`].
    fn check_and_store(&self, user_path: &Path, text: &str) -> BuildResult<Build> {
        let recipe = Recipe {
            label: "python",
            files: &[(SOURCE_FILE, text)],
            settings: &[&self.python.cache_key],
            needs: &[&self.build],
        };
        self.builder.cache.get_or_build(&recipe, &|staging| {
            let words = self.command_line("check", &staging.path(SOURCE_FILE), user_path);
            staging.run_compiler(environment::command(&words))?;
            Ok(())
        })
    }
}
