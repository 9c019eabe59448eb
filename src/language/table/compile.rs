//! Runs the `build` command of a language such as C or Go, and keeps the result in the cache.
//!
//! The command runs on a copy of the source. That copy is in the *staging folder*, which is the
//! folder in the cache where a build is made.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use regex_lite::{NoExpand, Regex};

use super::CommandLanguage;
use super::command::ResolvedCommand;
use super::imports::{self, ImportTracking};
use crate::files::has_extension;
use crate::language::builder::Builder;
use crate::language::cache::{Build, DEPFILE, Recipe, StagingFolder};
use crate::language::cpp::{self, debug_flags};
use crate::language::dependencies::{FileDependency, arguments, libraries};
use crate::language::error::BuildResult;
use crate::language::fingerprint::fingerprint;
use crate::language::request::BuildRequest;
use crate::worker::{environment, os};

/// Builds a source, or takes the build from the cache. If the language has no build command, the
/// build is just a copy of the source.
pub fn build(
    language: &CommandLanguage,
    builder: &Builder,
    request: &BuildRequest,
) -> BuildResult<Build> {
    let build_step = match language.build_command {
        Some(command) => Some(BuildStep::new(language, builder, request, command)?),
        None => None,
    };

    let display_path = request.display_path();
    let mut files = language.support_files.to_vec();
    let mut workspace_key = String::new();
    let mut text = request.source.text.clone();
    if is_c_with_symbols(language, request) {
        files.push(debug_flags::TRACE_FILE);
        workspace_key = builder.workspace_key(request);
        text = cpp::with_line_directives(&display_path, &text);
    } else if let Some(add_line_directive) = language.add_line_directive {
        text = add_line_directive(&display_path, &text);
    }
    let source_file = language.source_file_name();
    files.push((&source_file, &text));

    let build_step_key = match &build_step {
        Some(step) => step.cache_key(&builder.root),
        None => String::new(),
    };
    let recipe = Recipe {
        label: "program",
        files: &files,
        settings: &[&build_step_key, &display_path, &workspace_key],
        needs: &[],
    };
    builder
        .cache
        .get_or_build(&recipe, &|staging| match &build_step {
            Some(step) => step.compile_and_track_imports(staging),
            // There is nothing to compile. The cache only has to write the files.
            None => Ok(()),
        })
}

/// Returns whether this is a C build with debug information, which also writes a stack trace when
/// it crashes.
fn is_c_with_symbols(language: &CommandLanguage, request: &BuildRequest) -> bool {
    language.is_c && request.has_symbols()
}

/// A language's build command, prepared for one source.
struct BuildStep<'a> {
    language: &'a CommandLanguage,
    request: &'a BuildRequest<'a>,
    command: ResolvedCommand,
    /// The flags for debug information and sanitizers. Only C has any.
    debug_flags: Vec<&'static str>,
    /// The files that the build might read. They are guessed, because the language's compiler does
    /// not list what it reads.
    guessed_imports: Vec<PathBuf>,
}

impl<'a> BuildStep<'a> {
    fn new(
        language: &'a CommandLanguage,
        builder: &Builder,
        request: &'a BuildRequest<'a>,
        command: &str,
    ) -> BuildResult<Self> {
        let command = language.resolve_command(builder, command)?;
        let debug_flags = match &command.tool {
            Some(compiler) if language.is_c => debug_flags::for_request(request, compiler),
            _ => Vec::new(),
        };
        let guessed_imports = imports::guess_build_imports(
            language.import_tracking,
            &builder.root,
            request,
            &command,
        );
        Ok(Self {
            language,
            request,
            command,
            debug_flags,
            guessed_imports,
        })
    }

    /// Returns a text that changes whenever the command, its program or its flags do. It also
    /// covers the contents of the files in the command's arguments, and of the guessed imports.
    fn cache_key(&self, root: &Path) -> String {
        let words = self
            .command
            .possible_user_paths(self.request.source_folder());
        let mut fingerprints = arguments::fingerprint_files(&words, root);
        for file in &self.guessed_imports {
            fingerprints.push((file.clone(), fingerprint(&root.join(file))));
        }
        let tool_key = self.command.tool.as_ref().map(|tool| &tool.cache_key);
        format!(
            "{tool_key:?} {fingerprints:?} {:?} {:?}",
            self.language.build_command, self.debug_flags
        )
    }

    /// Runs the command, and makes the build depend on the files that the source imports.
    fn compile_and_track_imports(&self, staging: &StagingFolder) -> BuildResult<()> {
        // The cache key covers the contents of the guessed imports already. The source files among
        // them become dependencies too, so that the build starts again if one of them is edited
        // while the compiler runs.
        let guessed_code = self
            .guessed_imports
            .iter()
            .filter(|file| has_extension(file, self.language.info.extensions))
            .map(|file| FileDependency::Read(file.clone()))
            .collect();
        staging.add_dependencies(guessed_code);

        let source = staging.path(&self.language.source_file_name());
        match (self.language.import_tracking, &self.command.tool) {
            (ImportTracking::C, Some(compiler)) => {
                let compile = |linker_flags: &[OsString]| self.compile(staging, linker_flags);
                let user_arguments = compiler.user_arguments();
                if libraries::may_link_user_libraries(&user_arguments) {
                    staging.link_and_track_libraries(&user_arguments, &compile)?;
                } else {
                    compile(&[])?;
                }
                imports::track_c_headers(
                    staging,
                    compiler,
                    self.request,
                    &source,
                    &self.debug_flags,
                )
            }
            (ImportTracking::Go, Some(go)) => {
                self.compile(staging, &[])?;
                imports::track_go_packages(staging, go, &source)
            }
            _ => {
                self.compile(staging, &[])?;
                let words = self
                    .command
                    .possible_user_paths(self.request.source_folder());
                // No linker lists its libraries here, so the list of linked files is empty. The
                // libraries are found from the command's `-l` flags.
                staging.add_dependencies(libraries::from_search(staging.root, &words, &[]));
                Ok(())
            }
        }
    }

    /// Runs the command. `linker_flags` are used only for C.
    fn compile(&self, staging: &StagingFolder, linker_flags: &[OsString]) -> BuildResult<()> {
        let source_folder = self.request.source_folder();
        let mut values =
            self.language
                .path_placeholders(self.request, staging.folder, source_folder);
        // `{inputs}` is the file in which the command may list the files that it read.
        values.push(("inputs", staging.path(DEPFILE).into()));

        let mut command = environment::command(&self.command.words(&values));
        command.envs(self.command.variables(&values));
        command.args(&self.debug_flags);
        if self.language.is_c {
            command.args(os::STACK_LINK_FLAG).args(linker_flags);
        }
        if is_c_with_symbols(self.language, self.request) {
            let (trace_file_name, _) = debug_flags::TRACE_FILE;
            command.arg(staging.path(trace_file_name));
        }
        match staging.run_compiler_with_any_error_code(command) {
            Ok(_) => Ok(()),
            Err(error) => {
                Err(error.map_output(|output| self.restore_source_path(&output, staging)))
            }
        }
    }

    /// Replaces the path of the source's copy by the user's own path, in a compiler's output.
    fn restore_source_path(&self, output: &str, staging: &StagingFolder) -> String {
        let file_name = self.language.source_file_name();
        let absolute = regex_lite::escape(&staging.path(&file_name).to_string_lossy());
        // Some compilers print a relative path. It ends with the staging folder's name and the
        // file's name, and it starts after a space, a quote or a parenthesis.
        let ending = Path::new(staging.folder.file_name().unwrap_or_default()).join(&file_name);
        let ending = regex_lite::escape(&ending.to_string_lossy());
        let copy_path =
            Regex::new(&format!(r#"{absolute}|[^\s'"(]*{ending}"#)).expect("the paths are escaped");
        copy_path
            .replace_all(output, NoExpand(&self.request.display_path()))
            .into_owned()
    }
}
