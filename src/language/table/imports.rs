//! Finds the files that a program imports, so that an edit to one of them causes a rebuild.
//!
//! This is for the languages that are defined by a build command and a run command, such as C and
//! Go. Each has its own way to find the files, and [`ImportTracking`] lists those ways.
//!
//! In this file, `root` is the workspace's root folder, in which compilers run. The *staging
//! folder* is the folder in the cache where a build is made.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::command::ResolvedCommand;
use crate::files::{self, has_extension};
use crate::language::cache::StagingFolder;
use crate::language::dependencies::{FileDependency, arguments, is_installed, make_rule, mentions};
use crate::language::error::BuildResult;
use crate::language::request::BuildRequest;
use crate::language::toolchain::Tool;

/// A template for `go list`. For each package outside the standard library, it prints the `go.mod`
/// of the package's module, and then the package's own files, one on each line.
const GO_LIST_TEMPLATE: &str = "{{ if not .Standard }}\
    {{ with .Module }}{{ println .GoMod }}{{ end }}\
    {{ range .GoFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .CgoFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .CFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .CXXFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .HFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .SFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .SysoFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .EmbedFiles }}{{ $.Dir }}/{{ println . }}{{ end }}{{ end }}";

/// The files in the workspace's root that decide which package a Go import refers to.
const GO_MODULE_FILES: [&str; 4] = ["go.mod", "go.sum", "go.work", "vendor/modules.txt"];

/// The flags in C's build command that can affect which headers are read.
const C_PREPROCESSOR_FLAGS: [&str; 4] = ["-O2", "-w", "-pthread", "-DONLINE_JUDGE"];

/// The way in which verdikt learns which files a language's programs import.
#[derive(Clone, Copy)]
pub enum ImportTracking {
    /// gcc or clang lists the headers, and the linker lists the libraries.
    C,
    /// `go list` lists the files of the imported packages.
    Go,
    /// The compiler reads sources and classes only from the folders in its flags.
    JvmClassPath,
    /// The user's build command writes the list to the file `{inputs}`.
    ListedByBuild,
    /// Nothing lists the files, so verdikt looks for their names in the source.
    GuessedFromNames,
    /// The program loads its imports every time that it runs, so no edit to them needs a rebuild.
    LoadedAtRunTime,
}

/// Returns the files that a build may read, for a language whose tools do not list them.
pub fn guess_build_imports(
    tracking: ImportTracking,
    root: &Path,
    request: &BuildRequest,
    build_command: &ResolvedCommand,
) -> Vec<PathBuf> {
    match tracking {
        ImportTracking::GuessedFromNames => {
            mentioned_files(root, request, std::slice::from_ref(build_command))
        }
        ImportTracking::JvmClassPath => {
            let words = build_command.possible_user_paths(request.source_folder());
            jvm_files(root, &words)
        }
        ImportTracking::C
        | ImportTracking::Go
        | ImportTracking::ListedByBuild
        | ImportTracking::LoadedAtRunTime => Vec::new(),
    }
}

/// Returns the files whose names occur in the source, in `commands`, or in a script that one of the
/// commands starts.
pub fn mentioned_files(
    root: &Path,
    request: &BuildRequest,
    commands: &[ResolvedCommand],
) -> Vec<PathBuf> {
    let mut words = Vec::new();
    for command in commands {
        words.extend(command.possible_user_paths(request.source_folder()));
        let program = &command.template.program;
        if is_script(&root.join(program)) {
            words.push(program.clone());
        }
    }
    mentions::find_files(root, request.source, &words)
}

/// Returns whether `path` is a file that starts with `#!`.
fn is_script(path: &Path) -> bool {
    if !path.is_file() {
        return false;
    }
    let Ok(mut file) = File::open(path) else {
        return false;
    };
    let mut first_bytes = [0; 2];
    file.read_exact(&mut first_bytes).is_ok() && first_bytes == *b"#!"
}

/// Returns the Kotlin, Java and class files in each of the user's folders whose path is among a
/// command's words.
fn jvm_files(root: &Path, command_words: &[String]) -> Vec<PathBuf> {
    let mut jvm_files = Vec::new();
    for folder in arguments::folders(command_words, root) {
        if is_installed(&folder, root) {
            continue;
        }
        let mut ignored_errors = Vec::new();
        for entry in files::walk(root, &folder, usize::MAX, &mut ignored_errors) {
            // The `target` folder has verdikt's own builds.
            let is_build_output = entry.path.starts_with("target");
            if has_extension(&entry.path, &["kt", "java", "class"]) && !is_build_output {
                jvm_files.push(entry.path);
            }
        }
    }
    jvm_files
}

/// Makes a C build depend on its headers. `source` is the path of the source's copy, and
/// `extra_flags` are any flags that the build added after the user's.
///
/// The compiler runs again just to list the headers. Adding `-MD` to the build would not be enough:
/// if the user's flags add a second source file, `-MD` keeps only the headers of the last source.
pub fn track_c_headers(
    staging: &StagingFolder,
    compiler: &Tool,
    request: &BuildRequest,
    source: &Path,
    extra_flags: &[&str],
) -> BuildResult<()> {
    let new_command = || {
        let mut command = compiler.command();
        command.args(C_PREPROCESSOR_FLAGS);
        command.arg("-iquote").arg(request.source_folder());
        command.args(&compiler.flags).args(extra_flags);
        command
    };
    let mut list_headers = new_command();
    list_headers.args(["-M", "-MT", "build"]).arg(source);
    let output = staging.run_compiler(list_headers)?.replace("\\\n", " ");

    let mut headers = Vec::new();
    for line in output.lines() {
        // Only this line lists headers. The other lines are warnings about unused libraries.
        if line.starts_with("build:") {
            headers.extend(make_rule::prerequisites(line.as_bytes()));
        }
    }
    staging.track_header_search(new_command(), "c", &request.source.text, &headers)?;
    staging.add_dependencies(headers.into_iter().map(FileDependency::Read).collect());
    Ok(())
}

/// Makes a Go build depend on the packages that it imports. `source` is the path of the source's
/// copy.
pub fn track_go_packages(staging: &StagingFolder, go: &Tool, source: &Path) -> BuildResult<()> {
    let mut command = go.command();
    command.arg("list").args(&go.flags);
    command.args(["-deps", "-f", GO_LIST_TEMPLATE]).arg(source);
    let output = staging.run_compiler_with_any_error_code(command)?;

    let from_root = |path: &Path| path.strip_prefix(staging.root).unwrap_or(path).to_owned();
    let mut dependencies = Vec::new();
    for line in output.lines() {
        let file = Path::new(line);
        // A line that is not an absolute path is a message from `go`.
        if !file.is_absolute() {
            continue;
        }
        dependencies.push(FileDependency::Read(from_root(file)));
        // A new file in a package's folder becomes a part of the package, so the build depends on
        // the names in that folder too.
        if !file.ends_with("go.mod")
            && let Some(folder) = file.parent()
        {
            dependencies.push(FileDependency::Read(from_root(folder)));
        }
    }
    for name in GO_MODULE_FILES {
        dependencies.push(FileDependency::optional(staging.root, name.into()));
    }
    staging.add_dependencies(dependencies);
    Ok(())
}
