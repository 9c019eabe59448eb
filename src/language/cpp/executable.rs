//! Compiles the final text of a C++ solution, and links it into an executable in the cache.
//!
//! The *staging folder* is the folder in the cache where a build is made. The *driver* is verdikt's
//! own C++ code, which every solution is linked with.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::compiler::{CppCompiler, DRIVER_OBJECT, PRELUDE_HEADER, depfile_flags};
use super::syntax::SYNTAX;
use super::{linker, variable_arrays};
use crate::language::cache::{Build, Recipe, StagingFolder};
use crate::language::error::{BuildError, BuildResult};
use crate::language::layouts;
use crate::language::outline::Outline;
use crate::language::request::{BuildPurpose, BuildRequest};

/// The name of the executable in the build's folder.
pub const EXECUTABLE: &str = "solution";
const SOURCE_FILE: &str = "solution.cpp";
const OBJECT_FILE: &str = "solution.o";

/// g++ prints one of these for code that it does not support, such as a lambda that captures a
/// variable-length array.
const GCC_UNSUPPORTED_MESSAGES: [&str; 2] = ["sorry, unimplemented", "::~<lambda>()"];

/// Everything that a solution's executable is made from.
pub struct CppExecutable<'a> {
    pub compiler: &'a CppCompiler<'a>,
    pub request: &'a BuildRequest<'a>,
    /// The user's source, with any code that verdikt has generated around it.
    pub text: &'a str,
    /// The precompiled standard library, or `None` to compile without it.
    pub precompiled_header: Option<&'a Build>,
    /// The build of verdikt's own code that the solution is linked with.
    pub driver: &'a Build,
    /// Whether the `variable_arrays` module may rewrite the text if g++ cannot compile it.
    pub may_rewrite_arrays: bool,
}

impl CppExecutable<'_> {
    /// Builds the executable, or takes it from the cache.
    pub fn build(&self) -> BuildResult<Build> {
        let builder = self.compiler.builder;
        let linker_flag = linker::fast_linker_flag(self.compiler)?;
        let mut needs = Vec::new();
        if let Some(header) = self.precompiled_header {
            needs.push(header);
        }
        needs.push(self.driver);
        let label = if self.request.has_layouts {
            "cpp-layouts"
        } else {
            "cpp"
        };
        // The settings need not include the compiler and its flags, because the driver's build in
        // `needs` already depends on them. A checker and a solution may have the same text, but
        // they must not share a build. The checker has one more header in `forced_includes`, so the
        // number of those headers is a setting.
        let recipe = Recipe {
            label,
            files: &[(SOURCE_FILE, self.text)],
            settings: &[
                &self.forced_includes().len().to_string(),
                &builder.workspace_key(self.request),
            ],
            needs: &needs,
        };
        builder.cache.get_or_build(&recipe, &|staging| {
            self.compile_with_fallback(staging, linker_flag.as_deref())
        })
    }

    /// Returns the *forced includes*: the headers that the compiler reads before the first line of
    /// the text.
    fn forced_includes(&self) -> Vec<PathBuf> {
        let mut headers = Vec::new();
        if let Some(build) = self.precompiled_header {
            headers.push(build.path(PRELUDE_HEADER));
        }
        if self.request.purpose == BuildPurpose::Helper {
            headers.push(self.compiler.driver_sources.path("testlib.hpp"));
        }
        headers
    }

    /// Compiles the text. If g++ does not support the code, this tries a rewritten text too.
    fn compile_with_fallback(
        &self,
        staging: &StagingFolder,
        linker_flag: Option<&str>,
    ) -> BuildResult<()> {
        let result = self.compile(staging, &staging.path(SOURCE_FILE), linker_flag);
        let Err(BuildError::Compile(output)) = result else {
            return result;
        };
        // The errors show `<verdikt>` instead of the long path to the driver in the cache.
        let driver_folder = self.compiler.driver_sources.folder.to_string_lossy();
        let output = output.replace(&*driver_folder, "<verdikt>");
        let is_unsupported = GCC_UNSUPPORTED_MESSAGES
            .iter()
            .any(|message| output.contains(message));
        if !is_unsupported {
            return Err(BuildError::Compile(output));
        }

        if self.may_rewrite_arrays
            && let Some(rewritten) =
                variable_arrays::add_views(self.text, &Outline::parse(self.text, &SYNTAX))
        {
            let file = staging.write("with_views.cpp", &rewritten)?;
            if self.compile(staging, &file, linker_flag).is_ok() {
                return Ok(());
            }
        }
        let hint = "hint: g++ cannot compile this code, but clang++ may; try VERDIKT_CXX=clang++";
        Err(BuildError::Compile(format!("{hint}\n{output}")))
    }

    /// Compiles and links `file`, and makes the build depend on the headers that it reads.
    fn compile(
        &self,
        staging: &StagingFolder,
        file: &Path,
        linker_flag: Option<&str>,
    ) -> BuildResult<()> {
        // The file is a copy, so the compiler must be told where the original's own headers are.
        let search_flags = ["-iquote".into(), self.request.source_folder().into()];
        let mut compile_flags: Vec<OsString> = search_flags.to_vec();
        compile_flags.extend(depfile_flags(staging));
        for header in self.forced_includes() {
            compile_flags.extend(["-include".into(), header.into()]);
        }

        if self.request.has_layouts {
            // A benchmark links the same object file several times, each time with a different
            // amount of padding before the code.
            compile_flags.extend(["-c".into(), file.into()]);
            self.compiler.run(staging, &compile_flags, OBJECT_FILE)?;
            let link_arguments = self.link_arguments(&staging.path(OBJECT_FILE), linker_flag);
            for padding in layouts::write_paddings(staging)? {
                let mut arguments = vec![padding.assembly_file.into()];
                arguments.extend_from_slice(&link_arguments);
                self.compiler
                    .link(staging, &arguments, &padding.executable_name)?;
            }
            self.compiler.link(staging, &link_arguments, EXECUTABLE)?;
        } else {
            let arguments = [compile_flags, self.link_arguments(file, linker_flag)].concat();
            self.compiler.link(staging, &arguments, EXECUTABLE)?;
        }

        let command = self.compiler.command(&search_flags);
        staging.track_header_search(command, "c++", self.text, &staging.files_read())
    }

    /// Returns the arguments that link the driver with `code`, which is a source or an object file.
    fn link_arguments(&self, code: &Path, linker_flag: Option<&str>) -> Vec<OsString> {
        let mut arguments = Vec::new();
        if let Some(flag) = linker_flag {
            arguments.push(flag.into());
        }
        arguments.push(self.driver.path(DRIVER_OBJECT).into());
        arguments.push(code.into());
        arguments
    }
}
