//! How the files that a whole program draws on are found, so that an edit to one of them is judged.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::Step;
use crate::files::{self, has_extension};
use crate::language::cache::Site;
use crate::language::inputs::{Input, arguments, headers, is_installed, make_rule, mentions};
use crate::language::toolchain::Tool;
use crate::language::{Built, Job};

/// For each package outside the standard library: its module's `go.mod`, and its own files.
const GO_PACKAGE_FILES: &str = "{{ if not .Standard }}\
    {{ with .Module }}{{ println .GoMod }}{{ end }}\
    {{ range .GoFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .CgoFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .CFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .CXXFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .HFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .SFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .SysoFiles }}{{ $.Dir }}/{{ println . }}{{ end }}\
    {{ range .EmbedFiles }}{{ $.Dir }}/{{ println . }}{{ end }}{{ end }}";
/// These decide which packages an import stands for.
const GO_MODULE_FILES: [&str; 4] = ["go.mod", "go.sum", "go.work", "vendor/modules.txt"];
/// Those flags of C's `build` that bear on which headers are read.
const C_FLAGS: [&str; 4] = ["-O2", "-w", "-pthread", "-DONLINE_JUDGE"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Imports {
    /// gcc or clang lists the headers, and the linker lists the libraries.
    C,
    /// `go list` names the packages.
    Go,
    /// The compiler reads sources and classes only from the folders that its flags name.
    Jvm,
    /// The build writes them to `{inputs}`.
    Listed,
    /// The build reads them and lists nothing, so they are found by their names in the source.
    Unlisted,
    /// The program loads them each time that it runs, so no build goes stale.
    AtRunTime,
}

/// The files that a build may read although no tool will say so.
pub fn guessed(imports: Imports, root: &Path, job: &Job, build: &Step) -> Vec<PathBuf> {
    match imports {
        Imports::Unlisted => mentioned(root, job, std::slice::from_ref(build)),
        Imports::Jvm => jvm_files(root, &build.arguments(job)),
        Imports::C | Imports::Go | Imports::Listed | Imports::AtRunTime => Vec::new(),
    }
}

/// The files that the source, these commands or their scripts name.
pub fn mentioned(root: &Path, job: &Job, steps: &[Step]) -> Vec<PathBuf> {
    let mut arguments = Vec::new();
    for step in steps {
        arguments.extend(step.arguments(job));
        if is_script(&root.join(&step.template.program)) {
            arguments.push(step.template.program.clone());
        }
    }
    mentions::files(root, job.source, &arguments)
}

fn is_script(path: &Path) -> bool {
    let mut start = [0; 2];
    path.is_file()
        && File::open(path)
            .and_then(|mut file| file.read_exact(&mut start))
            .is_ok()
        && start == *b"#!"
}

fn jvm_files(root: &Path, arguments: &[String]) -> Vec<PathBuf> {
    let mut found = Vec::new();
    for folder in arguments::folders(arguments, root) {
        if !is_installed(&folder, root) {
            found.extend(
                files::walk(root, &folder, usize::MAX, &mut Vec::new())
                    .into_iter()
                    .map(|it| it.path),
            );
        }
    }
    found.retain(|path| {
        has_extension(path, &["kt", "java", "class"]) && !path.starts_with("target")
    });
    found
}

/// The headers are listed in a run of their own. With several sources, as when the user's flags name one,
/// `-MD` would keep only the headers of the last.
pub fn note_c_headers(
    site: &Site,
    gcc: &Tool,
    job: &Job,
    source: &Path,
    flags: &[&str],
) -> Built<()> {
    let command = || {
        let mut command = gcc.command();
        command.args(C_FLAGS).arg("-iquote").arg(job.folder());
        command.args(&gcc.flags).args(flags);
        command
    };
    let mut listing = command();
    listing.args(["-M", "-MT", "build"]).arg(source);
    // Warnings about unused libraries come between the rules.
    let output = site.compile(listing)?.replace("\\\n", " ");
    let rules = output.lines().filter(|line| line.starts_with("build:"));
    let read: Vec<_> = rules
        .flat_map(|rule| make_rule::prerequisites(rule.as_bytes()))
        .collect();
    headers::note_search(site, command(), "c", &job.source.text, &read)?;
    site.note(read.into_iter().map(Input::Read));
    Ok(())
}

pub fn note_go_packages(site: &Site, go: &Tool, source: &Path) -> Built<()> {
    let mut command = go.command();
    command
        .arg("list")
        .args(&go.flags)
        .args(["-deps", "-f", GO_PACKAGE_FILES])
        .arg(source);
    let from_root = |path: &Path| path.strip_prefix(site.root).unwrap_or(path).to_owned();
    for path in site.compile_with(command, |_| true)?.lines().map(Path::new) {
        // Any other line is a message.
        if !path.is_absolute() {
            continue;
        }
        site.note([Input::Read(from_root(path))]);
        // A new file beside one of a package's becomes a part of the package.
        if !path.ends_with("go.mod") {
            site.note(path.parent().map(|folder| Input::Read(from_root(folder))));
        }
    }
    site.note(GO_MODULE_FILES.map(|name| Input::optional(site.root, name.into())));
    Ok(())
}
