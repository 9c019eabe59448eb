//! Rust: the user's text is the crate root, with glue appended, linked to a prebuilt driver.

mod crates;
mod glue;
mod outline;
mod standalone;

use std::path::PathBuf;
use std::process::Command;

use self::outline::Outline;
use super::cache::{Recipe, Site};
use super::toolchain::{Tool, Wanted};
use super::{Builder, Built, Job, Purpose, Unbuilt};
use crate::model::Declaration;
use crate::worker::{Program, Runtime, os};

pub const PRELUDE: &str = include_str!("../drivers/rust/prelude.rs");
const DRIVER: [(&str, &str); 4] = [
    ("driver.rs", include_str!("../drivers/rust/driver.rs")),
    ("heap.rs", include_str!("../drivers/rust/heap.rs")),
    ("nodes.rs", include_str!("../drivers/rust/nodes.rs")),
    ("wire.rs", include_str!("../drivers/rust/wire.rs")),
];
const DRIVER_LIBRARY: &str = "libverdikt_driver.rlib";
const RUSTC: Wanted =
    Wanted { variable: "VERDIKT_RUSTC", candidates: &["rustc"], version_query: &["-vV"], package: "Rust" };

pub(super) fn build(builder: &Builder, job: &Job) -> Built<Program> {
    let rustc = RUSTC.find(&builder.rustc, builder.root())?;
    let outline = Outline::of(&job.source.text);
    let mut flags = vec!["-Copt-level=2".to_owned(), "-Cstrip=symbols".to_owned()];
    if job.purpose == Purpose::Timing {
        // An edit elsewhere in the file then cannot move a hot loop across a cache line.
        flags.extend(["-Cllvm-args=-align-all-functions=6", "-Ccodegen-units=1"].map(String::from));
    } else {
        // A few units share an edit's build between cores; the default sixteen cost more than they save.
        flags.push("-Ccodegen-units=4".to_owned());
    }
    if let Purpose::Judging { overflow_checks: true } = job.purpose {
        flags.push("-Coverflow-checks=on".to_owned());
    }
    for library in outline.iter().flat_map(crates::used_by) {
        flags.extend(crates::link_flags(builder, rustc, library)?);
    }

    let text = &job.source.text;
    let counts_heap = job.purpose != Purpose::Timing
        && !outline.as_ref().is_ok_and(|outline| outline.mentions("global_allocator"));
    let (root, glue) = match &outline {
        _ if job.is_whole_program() => {
            flags.extend(os::stack_link_flag().map(|flag| format!("-Clink-arg={flag}")));
            (text.clone(), String::new())
        }
        // rustc explains a syntax error best, so it gets to see one.
        Err(_) => {
            flags.push("--crate-type=lib".to_owned());
            (text.clone(), String::new())
        }
        Ok(outline) => {
            let glue = glue::write(outline, job.interface)
                .map_err(|reason| format!("error: {}: {reason}", job.shown_path()));
            let driver = driver(builder, rustc, counts_heap)?.join(DRIVER_LIBRARY);
            flags.push(format!("--extern=verdikt_driver={}", driver.display()));
            flags.extend(glue::unneeded_in_prelude(outline).map(|name| format!("--cfg=without=\"{name}\"")));
            (
                format!("{}\ninclude!(\"glue.rs\");\n", outline.standalone_text),
                glue.map_err(Unbuilt::Rejected)?,
            )
        }
    };

    let recipe = Recipe {
        label: "rust",
        files: &[("solution.rs", &root), ("glue.rs", &glue), ("prelude.rs", PRELUDE)],
        settings: &[&rustc.identity(), &flags.join("\n"), &job.shown_path()],
        product: "solution",
    };
    let folder = builder.cache.obtain(&recipe, |site| {
        let compile = |edition| {
            let mut command = command(rustc, site, "solution.rs", &flags);
            command.arg(format!(
                "--remap-path-prefix={}={}",
                site.path("solution.rs").display(),
                job.shown_path()
            ));
            command.args(["--edition", edition, "-Awarnings", "-o"]).arg(site.path("solution"));
            site.compile(command).map(drop)
        };
        let latest = match compile("2024") {
            Err(Unbuilt::Rejected(latest)) => latest,
            result => return result,
        };
        let older = match compile("2021") {
            Err(Unbuilt::Rejected(older)) => older,
            result => return result,
        };
        // Before 2021, an array's `into_iter` gave references.
        if text.contains("into_iter") && compile("2018").is_ok() {
            return Ok(());
        }
        // Code that is plainly of the older edition is better served by that edition's errors.
        Err(Unbuilt::Rejected(if latest.contains("reserved keyword `gen`") { older } else { latest }))
    });
    let lacks_prelude = outline.is_err() && !job.is_whole_program();
    let folder =
        folder.map_err(|unbuilt| if lacks_prelude { unbuilt.reworded(syntax_errors) } else { unbuilt })?;
    if let (Err(complaint), true) = (&outline, lacks_prelude) {
        return Err(Unbuilt::Rejected(format!("error: {}: {complaint}", job.shown_path())));
    }
    let runtime = Runtime { limits_own_memory: counts_heap && !job.is_whole_program(), ..Runtime::default() };
    Ok(job.program(vec![folder.join("solution").into()], runtime))
}

/// Syntax errors come first. The numbered ones after them would miss the names that the prelude supplies.
fn syntax_errors(mut output: String) -> String {
    output.truncate(output.find("\nerror[E").unwrap_or(output.len()));
    output
}

pub(super) fn declarations(text: &str) -> Result<Vec<Declaration>, String> {
    let outline = Outline::of(text).map_err(|complaint| format!("{complaint}; correct the syntax"))?;
    Ok(outline.functions.into_iter().chain(outline.main).map(Declaration::from).collect())
}

/// Starts the slowest question of a warm run, so that it can overlap with reading cases.
pub fn look_for_compiler(builder: &Builder) {
    // A failure is remembered, and reported by the first build.
    let _ = RUSTC.find(&builder.rustc, builder.root());
}

fn driver(builder: &Builder, rustc: &Tool, counts_heap: bool) -> Built<PathBuf> {
    let mut flags = [
        "--edition=2024",
        "--crate-type=rlib",
        "--crate-name=verdikt_driver",
        "-Copt-level=2",
        "-Cembed-bitcode=no",
        "--cap-lints=allow",
    ]
    .map(String::from)
    .to_vec();
    flags.extend(counts_heap.then(|| "--cfg=judging".to_owned()));
    let recipe = Recipe {
        label: "rust-driver",
        files: &DRIVER,
        settings: &[&rustc.identity(), &flags.join("\n")],
        product: DRIVER_LIBRARY,
    };
    builder.cache.obtain(&recipe, |site| {
        let mut command = command(rustc, site, "driver.rs", &flags);
        command.arg("--out-dir").arg(site.folder());
        site.compile_support(command).map(drop)
    })
}

fn command(rustc: &Tool, site: &Site, root_file: &str, flags: &[String]) -> Command {
    let mut command = rustc.command();
    command.arg(site.path(root_file)).args(flags).args(&rustc.flags).arg("--color=never");
    command.arg(format!("--remap-path-prefix={}=<verdikt>", site.folder().display()));
    command
}
