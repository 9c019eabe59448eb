//! Runs the C++ compiler with verdikt's flags, and builds the parts that all solutions share.
//!
//! Those parts are the precompiled header, which holds the whole standard library, and the object
//! file of the driver, which is the code that calls a solution. Both are built once and cached.
//!
//! The *staging folder* is the folder in the cache where a build is made.

use std::ffi::OsString;
use std::process::Command;
use std::sync::Arc;

use super::{CXX, DRIVER_FILES, debug_flags};
use crate::language::builder::Builder;
use crate::language::cache::{Build, DEPFILE, Recipe, StagingFolder};
use crate::language::dependencies::libraries;
use crate::language::error::BuildResult;
use crate::language::request::BuildRequest;
use crate::language::toolchain::Tool;
use crate::worker::os;

/// The header that is precompiled.
pub const PRELUDE_HEADER: &str = "prelude.hpp";

/// The object file in a build of the driver.
pub const DRIVER_OBJECT: &str = "driver.o";

const COMMON_FLAGS: [&str; 7] = [
    "-std=gnu++2b",
    "-O2",
    "-pthread",
    "-pipe",
    "-w",
    "-fdiagnostics-color=never",
    "-DONLINE_JUDGE",
];

const CLANG_FLAGS: [&str; 4] = [
    // Without this, clang rejects the precompiled header if its sources have new modification
    // times, as they do after the cache is restored from an archive.
    "-Xclang",
    "-fno-pch-timestamp",
    // With this, the templates that the standard library itself uses are instantiated once, and not
    // at every edit.
    "-fpch-instantiate-templates",
    // clang 14 gets `if consteval` wrong, so libstdc++ would take its slow, unchecked paths.
    "-U__cpp_if_consteval",
];

/// The C++ compiler, with the flags for one kind of build.
pub struct CppCompiler<'a> {
    pub builder: &'a Builder,
    pub tool: Arc<Tool>,
    /// A folder in the cache with the driver's source files.
    pub driver_sources: Build,
    /// The flags for debug information and sanitizers.
    debug_flags: Vec<&'static str>,
}

impl<'a> CppCompiler<'a> {
    pub fn new(builder: &'a Builder, request: &BuildRequest) -> BuildResult<Self> {
        let tool = builder.tool(&CXX)?;
        // A precompiled header records the paths of its sources. So the sources need a folder of
        // their own, which is not renamed after the header is compiled.
        let recipe = Recipe {
            label: "cpp-sources",
            files: DRIVER_FILES,
            settings: &[],
            needs: &[],
        };
        // There is nothing to compile. The cache only has to write the files.
        let driver_sources = builder.cache.get_or_build_shared(&recipe, &|_| Ok(()))?;
        Ok(Self {
            builder,
            debug_flags: debug_flags::for_request(request, &tool),
            tool,
            driver_sources,
        })
    }

    /// Returns a text that changes whenever the compiler, its flags or the driver's sources do.
    pub fn cache_key(&self) -> String {
        format!(
            "{} {COMMON_FLAGS:?} {CLANG_FLAGS:?} {:?} {}",
            self.tool.cache_key,
            self.debug_flags,
            self.driver_sources.folder.display()
        )
    }

    /// Returns a command that runs the compiler with `arguments`.
    pub fn command(&self, arguments: &[OsString]) -> Command {
        let mut command = self.tool.command();
        command.args(COMMON_FLAGS);
        // This folder supplies `<bits/stdc++.h>` if the standard library has no such header.
        command
            .arg("-idirafter")
            .arg(self.driver_sources.path("fallback"));
        if self.tool.is_clang() {
            command.args(CLANG_FLAGS);
        }
        command.args(arguments);
        // The user's flags come after ours, so that they override ours. They may also include
        // libraries, which the linker needs after the sources.
        command.args(&self.tool.flags);
        command.args(&self.debug_flags);
        command
    }

    /// Runs the compiler with `arguments`, to make the file `output` in the staging folder.
    pub fn run(
        &self,
        staging: &StagingFolder,
        arguments: &[OsString],
        output: &str,
    ) -> BuildResult<()> {
        let mut arguments = arguments.to_vec();
        arguments.extend(["-o".into(), staging.path(output).into()]);
        staging.run_compiler(self.command(&arguments))?;
        Ok(())
    }

    /// Works like [`Self::run`] for an executable, and makes the build depend on the user's
    /// libraries.
    pub fn link(
        &self,
        staging: &StagingFolder,
        arguments: &[OsString],
        output: &str,
    ) -> BuildResult<()> {
        let link = |linker_flags: &[OsString]| {
            let mut arguments = arguments.to_vec();
            if let Some(flag) = os::STACK_LINK_FLAG {
                arguments.push(flag.into());
            }
            arguments.extend_from_slice(linker_flags);
            self.run(staging, &arguments, output)
        };
        let user_arguments = self.tool.user_arguments();
        if libraries::may_link_user_libraries(&user_arguments) {
            staging.link_and_track_libraries(&user_arguments, &link)
        } else {
            link(&[])
        }
    }

    /// Returns a build that has [`PRELUDE_HEADER`] and a precompiled copy of it. When gcc or clang
    /// is told to `-include` the header, it uses the precompiled copy instead.
    pub fn precompiled_header(&self) -> BuildResult<Build> {
        let recipe = Recipe {
            label: "cpp-prelude",
            files: DRIVER_FILES,
            settings: &[&self.cache_key()],
            needs: &[&self.driver_sources],
        };
        self.builder.cache.get_or_build_shared(&recipe, &|staging| {
            let output = format!("{PRELUDE_HEADER}.gch");
            self.compile_driver_file(staging, PRELUDE_HEADER, &["-xc++-header"], &output)
        })
    }

    /// Returns a build that has one of the driver's source files, compiled to [`DRIVER_OBJECT`].
    /// `define` is a `-D` flag that selects the kind of driver.
    pub fn driver_object(&self, source_file: &str, define: &str) -> BuildResult<Build> {
        let recipe = Recipe {
            label: "cpp-driver",
            files: &[],
            settings: &[&self.cache_key(), define],
            needs: &[&self.driver_sources],
        };
        self.builder.cache.get_or_build_shared(&recipe, &|staging| {
            self.compile_driver_file(staging, source_file, &[define, "-c"], DRIVER_OBJECT)
        })
    }

    /// Compiles one of the driver's files, and makes the build depend on the headers that it reads.
    fn compile_driver_file(
        &self,
        staging: &StagingFolder,
        source_file: &str,
        flags: &[&str],
        output: &str,
    ) -> BuildResult<()> {
        let mut arguments = depfile_flags(staging);
        arguments.extend(flags.iter().map(OsString::from));
        arguments.push(self.driver_sources.path(source_file).into());
        self.run(staging, &arguments, output)?;
        // No text of the user's is compiled here, so the argument for the source text is empty.
        staging.track_header_search(self.command(&[]), "c++", "", &staging.files_read())
    }
}

/// Returns the flags that make the compiler list the headers that it reads.
///
/// A command that only links must not get these flags. Apple's clang preprocesses any assembly file
/// in that command, and would overwrite the list.
pub fn depfile_flags(staging: &StagingFolder) -> Vec<OsString> {
    let mut flags = Vec::from(["-MD", "-MT", "build", "-MF"].map(OsString::from));
    flags.push(staging.path(DEPFILE).into());
    flags
}
