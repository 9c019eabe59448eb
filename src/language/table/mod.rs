//! The languages that are defined by just two commands: one to build a program, and one to run it.
//!
//! Such a language can only be used for whole programs, which read stdin and write stdout. The
//! table in `built_in` has C, Go, JavaScript and Kotlin. A user can add more in `verdikt.toml`:
//!
//! ```toml
//! [languages.zig]
//! extensions = ["zig"]
//! build = "zig build-exe -femit-bin={exe} {source}"
//! run = "{exe}"
//! ```

mod built_in;
mod command;
mod compile;
mod imports;
mod skeleton;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::built_in::BUILT_IN;

use self::command::{PlaceholderValues, ResolvedCommand};
use self::imports::ImportTracking;
use super::builder::Builder;
use super::config::CONFIG_FILE;
use super::cpp::debug_flags;
use super::declaration::Declaration;
use super::error::{BuildError, BuildResult};
use super::request::BuildRequest;
use super::skeleton::Skeletons;
use super::template::{self, CommandTemplate};
use super::toolchain::Tool;
use super::{DebuggerKind, Language, LanguageInfo, java};
use crate::error::Error;
use crate::worker::{Program, Runtime};

/// The file in the build's folder that `{exe}` stands for.
const EXECUTABLE: &str = "solution";

/// A language that is defined by its commands.
///
/// The commands may have placeholders such as `{source}`. In a built-in language, a command starts
/// with the usual name of one of the language's tools, such as `gcc`. That name stands for
/// whichever program the user has chosen for the tool, and the word `{flags}` stands for the user's
/// flags.
pub struct CommandLanguage {
    info: LanguageInfo,
    /// The name and the text of each file to write beside the source's copy.
    support_files: &'static [(&'static str, &'static str)],
    /// This is `None` if the source runs without being built.
    build_command: Option<&'static str>,
    import_tracking: ImportTracking,
    run_method: RunMethod,
    /// A function that takes a source's path and its text, and marks the text with that path.
    /// Without the mark, a crash would show the path of the source's copy in the cache.
    add_line_directive: Option<fn(&str, &str) -> String>,
    /// Whether the language is C. It has the same compilers as C++, so it gets the same sanitizers,
    /// stack traces and debuggers.
    is_c: bool,
    /// The code from which `verdikt scaffold` starts a file.
    skeletons: Option<&'static dyn Skeletons>,
    /// The line of `verdikt.toml` that defines the language, or `None` for a built-in language.
    config_line: Option<usize>,
}

/// The way in which a built program is started.
enum RunMethod {
    /// This command starts the program. The `Runtime` says how to measure its time and memory.
    Command(&'static str, Runtime),
    /// The build has a jar file with this name, which is run as a Java program is.
    Jar(&'static str),
}

impl CommandLanguage {
    /// Creates a language that `verdikt.toml` defines at the line `config_line`. The caller must
    /// have checked the commands.
    ///
    /// The result is never freed, because a source needs a `'static` reference to its language.
    pub fn from_config(
        extensions: Vec<String>,
        line_comment: &str,
        build_command: Option<&str>,
        run_command: &str,
        config_line: usize,
    ) -> &'static Self {
        let extensions: Vec<&str> = extensions.iter().map(|text| leak_str(text)).collect();
        let import_tracking = match build_command {
            Some(command) if command.contains("{inputs}") => ImportTracking::ListedByBuild,
            Some(_) => ImportTracking::GuessedFromNames,
            None => ImportTracking::LoadedAtRunTime,
        };
        Box::leak(Box::new(Self {
            info: LanguageInfo {
                extensions: extensions.leak(),
                import_extensions: &[],
                tools: &[],
                line_comment: leak_str(line_comment),
                empty_program: "",
                is_rust: false,
            },
            support_files: &[],
            build_command: build_command.map(leak_str),
            import_tracking,
            run_method: RunMethod::Command(leak_str(run_command), Runtime::NATIVE),
            add_line_directive: None,
            is_c: false,
            skeletons: None,
            config_line: Some(config_line),
        }))
    }

    /// Parses one of the language's commands, and finds the program that it starts.
    fn resolve_command(&self, builder: &Builder, command: &str) -> BuildResult<ResolvedCommand> {
        let template = CommandTemplate::parse(command).map_err(Error::new)?;
        let program = &template.program;
        let spec = self.info.tools.iter().find(|spec| spec.names[0] == program);
        // A program with a placeholder, such as `{exe}`, is made by the build, so there is no tool
        // to find for it.
        let tool = if let Some(spec) = spec {
            Some(builder.tool(spec)?)
        } else if template::has_placeholder(program) {
            None
        } else {
            Some(Arc::new(self.find_user_program(builder, program)?))
        };
        Ok(ResolvedCommand { template, tool })
    }

    /// Finds the program that a command in `verdikt.toml` starts.
    fn find_user_program(&self, builder: &Builder, program: &str) -> BuildResult<Tool> {
        // The two lists are empty because such a program has no separate flags, and we do not know
        // how to ask for its version.
        Tool::find(vec![program.to_owned()], &[], &[], &builder.root).ok_or_else(|| {
            let location = match self.config_line {
                Some(line) => format!("{CONFIG_FILE}:{line}"),
                None => CONFIG_FILE.to_owned(),
            };
            BuildError::Unavailable(format!(
                "there is no program `{program}`; install it, or correct {location}"
            ))
        })
    }

    /// Resolves the build command and then the run command. One of the two may be missing: a script
    /// needs no build command, and a jar needs no run command.
    fn resolve_all_commands(&self, builder: &Builder) -> BuildResult<Vec<ResolvedCommand>> {
        let mut commands = Vec::new();
        if let Some(command) = self.build_command {
            commands.push(self.resolve_command(builder, command)?);
        }
        if let RunMethod::Command(command, _) = self.run_method {
            commands.push(self.resolve_command(builder, command)?);
        }
        Ok(commands)
    }

    /// Returns the name of the source's copy in the build's folder.
    fn source_file_name(&self) -> String {
        format!("solution.{}", self.info.extensions[0])
    }

    /// Returns the values of the placeholders that both the build command and the run command have.
    fn path_placeholders(
        &self,
        request: &BuildRequest,
        build_folder: &Path,
        source_folder: &Path,
    ) -> PlaceholderValues {
        let file_name = request.source.path.file_name().unwrap_or_default();
        vec![
            ("source", build_folder.join(self.source_file_name()).into()),
            ("exe", build_folder.join(EXECUTABLE).into()),
            ("build", build_folder.into()),
            ("folder", source_folder.into()),
            ("name", file_name.into()),
        ]
    }

    /// Builds a source, and returns a program that `run_command` starts.
    fn build_program(
        &self,
        builder: &Builder,
        request: &BuildRequest,
        run_command: &str,
        runtime: Runtime,
    ) -> BuildResult<Program> {
        let run_command = self.resolve_command(builder, run_command)?;
        let build = compile::build(self, builder, request)?;

        let source_folder = builder.root.join(request.source_folder());
        let mut values = self.path_placeholders(request, &build.folder, &source_folder);
        // The command is empty at first, because some of its placeholders need the program's
        // limits.
        let mut program = request.program(build, Vec::new(), runtime);
        values.extend(size_placeholders(&program));
        program.command = run_command.words(&values);
        make_paths_absolute(&mut program.command, &builder.root);
        program.variables.extend(run_command.variables(&values));

        let is_made_by_build = run_command.tool.is_none();
        if is_made_by_build && !Path::new(&program.command[0]).is_file() {
            return Err(self.missing_executable_error(&run_command).into());
        }
        if self.is_c {
            debug_flags::record_missing_features(&mut program, request);
        }
        Ok(program)
    }

    fn missing_executable_error(&self, run_command: &ResolvedCommand) -> Error {
        let message = format!(
            "the `build` command did not create `{}`, which the `run` command starts; \
             correct the `build` command",
            run_command.template.program
        );
        match self.config_line {
            Some(line) => Error::at(CONFIG_FILE, message).on_line(line),
            None => Error::new(message),
        }
    }
}

impl Language for CommandLanguage {
    fn info(&self) -> &LanguageInfo {
        &self.info
    }

    fn skeletons(&self) -> Option<&dyn Skeletons> {
        self.skeletons
    }

    fn has_driver(&self) -> bool {
        false
    }

    fn debugger_kind(&self) -> Option<DebuggerKind> {
        if self.is_c {
            Some(DebuggerKind::Native)
        } else {
            None
        }
    }

    fn check_tools(&self, builder: &Builder) -> BuildResult<()> {
        // This fails if the program of one of the commands is missing.
        self.resolve_all_commands(builder)?;
        builder.check_tools(self.info.tools)
    }

    fn unlisted_files(
        &self,
        builder: &Builder,
        request: &BuildRequest,
    ) -> BuildResult<Vec<PathBuf>> {
        let commands = self.resolve_all_commands(builder)?;
        let root = &builder.root;
        let files = match self.import_tracking {
            ImportTracking::C | ImportTracking::Go => Vec::new(),
            ImportTracking::JvmClassPath => {
                let build_command = &commands[0];
                imports::guess_build_imports(self.import_tracking, root, request, build_command)
            }
            ImportTracking::ListedByBuild
            | ImportTracking::GuessedFromNames
            | ImportTracking::LoadedAtRunTime => imports::mentioned_files(root, request, &commands),
        };
        Ok(files)
    }

    /// Returns no functions, because verdikt cannot parse these languages.
    fn declarations(&self, _text: &str) -> Result<Vec<Declaration>, String> {
        Ok(Vec::new())
    }

    fn build(&self, builder: &Builder, request: &BuildRequest) -> BuildResult<Program> {
        match self.run_method {
            RunMethod::Command(command, runtime) => {
                self.build_program(builder, request, command, runtime)
            }
            RunMethod::Jar(jar_name) => {
                self.check_tools(builder)?;
                let build = compile::build(self, builder, request)?;
                java::jar_program(builder, request, build, jar_name, &self.source_file_name())
            }
        }
    }
}

fn leak_str(text: &str) -> &'static str {
    text.to_owned().leak()
}

/// Returns the placeholders that tell a language's runtime how much memory it may use.
fn size_placeholders(program: &Program) -> PlaceholderValues {
    let memory_mb = program.limits.memory_bytes >> 20;
    // A runtime does not count all the memory that it uses. So it is told to use only 7/8 of the
    // memory for its heap, and 15/16 of the stack.
    let heap_mb = memory_mb - memory_mb / 8;
    let stack_kb = program.main_stack_bytes() / 1024 * 15 / 16;
    vec![
        ("memoryMb", memory_mb.to_string().into()),
        ("heapMb", heap_mb.to_string().into()),
        ("stackKb", stack_kb.to_string().into()),
    ]
}

/// Makes each word such as `tools/vm` absolute, if it is an existing path in the workspace.
/// A program runs in a temporary folder, where the relative path would lead nowhere.
fn make_paths_absolute(words: &mut [OsString], root: &Path) {
    for word in words {
        if word.as_encoded_bytes().contains(&b'/') {
            let path = root.join(&word);
            if path.exists() {
                *word = path.into();
            }
        }
    }
}
