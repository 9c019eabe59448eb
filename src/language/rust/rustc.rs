//! Runs rustc on a solution, and on the driver, which is the library that calls a solution.
//!
//! rustc compiles copies of the sources. The copies are in the *staging folder*, which is the
//! folder in the cache where a build is made.

use std::ffi::OsString;
use std::process::Command;
use std::sync::Arc;

use super::crates::BuiltCrates;
use super::file_references::probe_other_module_paths;
use super::{DRIVER_FILES, RUSTC, supplied};
use crate::language::builder::Builder;
use crate::language::cache::{Build, Recipe, StagingFolder};
use crate::language::dependencies::libraries;
use crate::language::error::{BuildError, BuildResult};
use crate::language::layouts;
use crate::language::request::{BuildPurpose, BuildRequest};
use crate::language::toolchain::Tool;
use crate::worker::os;

/// The name of the executable in the build's folder.
pub const EXECUTABLE: &str = "solution";
const ROOT_FILE: &str = "solution.rs";
const ADAPTER_FILE: &str = "adapter.rs";

const DRIVER_FLAGS: [&str; 6] = [
    "--edition=2024",
    "--crate-type=rlib",
    "--crate-name=verdikt_driver",
    "-Copt-level=2",
    "-Cembed-bitcode=no",
    "--cap-lints=allow",
];

/// Returns whether the driver writes a stack trace when the program crashes.
/// The driver's code for that handles only the signals of Linux.
pub fn writes_stack_trace(request: &BuildRequest) -> bool {
    request.purpose == BuildPurpose::Debugging && cfg!(target_os = "linux")
}

/// The crate that one solution is compiled as: its source files, its flags and its libraries.
pub struct SolutionCrate<'a> {
    builder: &'a Builder,
    request: &'a BuildRequest<'a>,
    pub rustc: Arc<Tool>,

    /// The text of the crate's root file, which is the user's solution.
    pub root_text: String,
    /// The generated `main`. It is empty for a *whole program*, which has its own `main`.
    pub glue_text: String,
    /// The problem's *adapter*, which is the problem's own code around the solution. It is empty if
    /// the problem has none.
    pub adapter_text: String,
    /// The imports and the types that verdikt supplies.
    pub prelude_text: String,

    /// verdikt's own flags for rustc.
    pub flags: Vec<String>,
    /// The user's flags, without any `--edition`. rustc accepts that flag only once, and the driver
    /// is always compiled in its own edition.
    user_flags: Vec<String>,
    /// The edition that the user's flags choose, if they choose one.
    user_edition: Option<String>,

    /// The builds of the crates that the solution is linked with.
    linked_builds: Vec<Build>,
    /// Whether the code may have a `#[link(name = "...")]`, which links a native library.
    pub may_link_native_library: bool,
}

impl<'a> SolutionCrate<'a> {
    /// Creates a crate that has only `root_text`, and is linked with nothing.
    pub fn new(
        builder: &'a Builder,
        request: &'a BuildRequest<'a>,
        root_text: String,
    ) -> BuildResult<Self> {
        let rustc = builder.tool(&RUSTC)?;
        let (user_flags, user_edition) = split_off_edition(&rustc.flags);
        Ok(Self {
            builder,
            request,
            rustc,
            root_text,
            glue_text: String::new(),
            adapter_text: String::new(),
            prelude_text: supplied::prelude(),
            flags: code_generation_flags(request),
            user_flags,
            user_edition,
            linked_builds: Vec::new(),
            may_link_native_library: false,
        })
    }

    /// Lets the solution use these crates.
    pub fn link(&mut self, crates: BuiltCrates) {
        for (name, library) in &crates.libraries {
            self.flags
                .push(format!("--extern={name}={}", library.display()));
        }
        self.flags
            .push(format!("-Ldependency={}", crates.build.folder.display()));
        self.linked_builds.push(crates.build);
    }

    /// Builds the driver, and links the solution with it. `root_file` is the driver's file to
    /// compile, and `mode_flag` is the `--cfg` flag that selects its features.
    pub fn link_driver(&mut self, root_file: &str, mode_flag: &str) -> BuildResult<()> {
        let trace_flag = if writes_stack_trace(self.request) {
            "--cfg=traced"
        } else {
            "--cfg=untraced"
        };
        let recipe = Recipe {
            label: "rust-driver",
            files: DRIVER_FILES,
            settings: &[
                &self.rustc.cache_key,
                &DRIVER_FLAGS.join(" "),
                mode_flag,
                trace_flag,
            ],
            needs: &[],
        };
        let build = self
            .builder
            .cache
            .get_or_build_shared(&recipe, &|staging| {
                let mut flags = DRIVER_FLAGS.map(String::from).to_vec();
                flags.extend([mode_flag.to_owned(), trace_flag.to_owned()]);
                let mut command = self.command(staging, root_file, &flags);
                command.arg("--out-dir").arg(staging.folder);
                staging.run_compiler(command)?;
                Ok(())
            })?;
        let library = build.path("libverdikt_driver.rlib");
        self.link(BuiltCrates {
            build,
            libraries: vec![("verdikt_driver".to_owned(), library)],
        });
        Ok(())
    }

    /// Compiles the crate, or takes it from the cache.
    pub fn build(&self) -> BuildResult<Build> {
        let label = if self.request.has_layouts {
            "rust-layouts"
        } else {
            "rust"
        };
        let needs: Vec<&Build> = self.linked_builds.iter().collect();
        let recipe = Recipe {
            label,
            files: &[
                (ROOT_FILE, &self.root_text),
                ("glue.rs", &self.glue_text),
                ("prelude.rs", &self.prelude_text),
                (ADAPTER_FILE, &self.adapter_text),
            ],
            // The paths of the user's files are among the settings because they are compiled into
            // panic messages.
            settings: &[
                &self.rustc.cache_key,
                &self.flags.join("\n"),
                &self.request.display_path(),
                &self.adapter_display_path(),
                &self.builder.workspace_key(self.request),
            ],
            needs: &needs,
        };
        self.builder.cache.get_or_build(&recipe, &|staging| {
            let mut flags = self.flags.clone();
            if self.request.has_layouts {
                let linker = layouts::write_linker_script(staging)?;
                flags.push(format!("-Clinker={}", linker.display()));
            }
            self.compile_in_any_edition(staging, &flags)
        })
    }

    /// Compiles in the user's edition. If the user has chosen none, this tries the editions from
    /// the newest to the oldest, because a solution does not say which edition it was written for.
    fn compile_in_any_edition(&self, staging: &StagingFolder, flags: &[String]) -> BuildResult<()> {
        if let Some(edition) = &self.user_edition {
            return self.compile(staging, flags, edition);
        }
        let errors_in_2024 = match self.compile(staging, flags, "2024") {
            Err(BuildError::Compile(output)) => output,
            result => return result,
        };
        let errors_in_2021 = match self.compile(staging, flags, "2021") {
            Err(BuildError::Compile(output)) => output,
            result => return result,
        };
        // Before edition 2021, `into_iter` on an array gave references, and old solutions rely on
        // that.
        if self.root_text.contains("into_iter") && self.compile(staging, flags, "2018").is_ok() {
            return Ok(());
        }
        // Code that uses `gen` as a name was written for an edition before 2024, so the errors from
        // 2021 are the ones to report.
        if errors_in_2024.contains("reserved keyword `gen`") {
            Err(BuildError::Compile(errors_in_2021))
        } else {
            Err(BuildError::Compile(errors_in_2024))
        }
    }

    /// Compiles in one edition, and records the build's dependencies.
    fn compile(&self, staging: &StagingFolder, flags: &[String], edition: &str) -> BuildResult<()> {
        let run = |linker_flags: &[OsString]| self.run_rustc(staging, flags, edition, linker_flags);
        let user_arguments = self.rustc.user_arguments();
        if self.may_link_native_library || libraries::may_link_user_libraries(&user_arguments) {
            staging.link_and_track_libraries(&user_arguments, &run)?;
        } else {
            run(&[])?;
        }
        staging.add_dependencies(probe_other_module_paths(&staging.files_read()));
        Ok(())
    }

    fn run_rustc(
        &self,
        staging: &StagingFolder,
        flags: &[String],
        edition: &str,
        linker_flags: &[OsString],
    ) -> BuildResult<()> {
        let mut command = self.command(staging, ROOT_FILE, flags);
        // Messages must show the user's files, and not their copies.
        for (copy_name, user_path) in [
            (ROOT_FILE, self.request.display_path()),
            (ADAPTER_FILE, self.adapter_display_path()),
        ] {
            let copy = staging.path(copy_name);
            command.arg(format!(
                "--remap-path-prefix={}={user_path}",
                copy.display()
            ));
        }
        for flag in linker_flags {
            command.arg(format!("-Clink-arg={}", flag.display()));
        }
        command.args(["--edition", edition, "--emit=link,dep-info"]);
        command.arg("-o").arg(staging.path(EXECUTABLE));
        staging.run_compiler(command)?;
        Ok(())
    }

    /// Returns the part of a rustc command that is the same for a solution and for the driver.
    fn command(&self, staging: &StagingFolder, root_file: &str, flags: &[String]) -> Command {
        let mut command = self.rustc.command();
        command.arg(staging.path(root_file));
        command
            .args(flags)
            .args(&self.user_flags)
            .arg("--color=never");
        // These flags shorten the paths in messages. The first replaces the workspace's root by
        // nothing, and the second replaces the staging folder by `<verdikt>`.
        let root_with_slash = self.builder.root.join("");
        command.arg(format!(
            "--remap-path-prefix={}=",
            root_with_slash.display()
        ));
        command.arg(format!(
            "--remap-path-prefix={}=<verdikt>",
            staging.folder.display()
        ));
        command
    }

    /// Returns the path of the problem's adapter, or an empty string if there is no adapter.
    fn adapter_display_path(&self) -> String {
        match self.request.adapter() {
            Some(adapter) => adapter.path.display().to_string(),
            None => String::new(),
        }
    }
}

fn code_generation_flags(request: &BuildRequest) -> Vec<String> {
    let mut flags = Vec::new();
    if request.purpose == BuildPurpose::Debugging {
        flags.extend(["-Copt-level=0", "-Cdebuginfo=2"]);
    } else {
        flags.extend(["-Copt-level=2", "-Cstrip=symbols"]);
    }
    flags.push("-Awarnings");
    if request.purpose == BuildPurpose::Timing {
        // rustc splits a crate into units, and the split affects what is inlined. With a single
        // unit, an unrelated edit cannot change the timing in that way.
        flags.push("-Ccodegen-units=1");
    } else {
        // A few units spread a build over the cores. The default of 16 costs more than it saves.
        flags.push("-Ccodegen-units=4");
    }
    if writes_stack_trace(request) {
        // This makes each address in a stack trace the same as in the executable file.
        flags.push("-Crelocation-model=static");
    }
    if request.checks_overflow {
        flags.push("-Coverflow-checks=on");
    } else {
        flags.push("-Coverflow-checks=off");
    }
    if request.sanitizes {
        flags.push("-Cdebug-assertions=on");
    } else {
        flags.push("-Cdebug-assertions=off");
    }

    let mut flags: Vec<String> = flags.into_iter().map(String::from).collect();
    if request.is_whole_program()
        && let Some(flag) = os::STACK_LINK_FLAG
    {
        flags.push(format!("-Clink-arg={flag}"));
    }
    flags
}

/// Returns the flags other than `--edition`, and the last edition that the flags give.
fn split_off_edition(flags: &[String]) -> (Vec<String>, Option<String>) {
    let mut other_flags = Vec::new();
    let mut edition = None;
    let mut flags = flags.iter().cloned();
    while let Some(flag) = flags.next() {
        if let Some(value) = flag.strip_prefix("--edition=") {
            edition = Some(value.to_owned());
        } else if flag == "--edition" {
            edition = flags.next();
        } else {
            other_flags.push(flag);
        }
    }
    (other_flags, edition)
}
