//! Rust: the user's text is the crate root, with glue appended, linked to a prebuilt driver.

pub mod crates;
mod glue;
mod modules;
mod outline;
mod standalone;
mod supplied;

use std::ffi::{OsStr, OsString};
use std::path::PathBuf;
use std::process::Command;
use std::sync::Arc;

pub use supplied::prelude;

use self::crates::Crates;
use self::outline::{Outline, Surroundings};
use super::cache::{Build, Recipe, Site};
use super::inputs::libraries;
use super::toolchain::{Tool, Wanted};
use super::{
    BuildError, Builder, Built, Debugging, Declaration, Dependency, Facts, Job, Language, Purpose,
    driver_files, layouts,
};
use crate::error::Error;
use crate::model::{ANY_NODE, Adapter, Signature};
use crate::worker::{Program, Runtime, os};

const DRIVER: &[(&str, &str)] = driver_files![
    "driver.rs",
    "heap.rs",
    "nodes.rs",
    "program.rs",
    "trace.rs",
    "wire.rs"
];
const RUSTC: Wanted = Wanted {
    section: "rust",
    variable: "VERDIKT_RUSTC",
    candidates: &["rustc"],
    version_query: &["-vV"],
    package: "Rust",
    oldest: None,
};

pub struct Rust;

fn read_alone(text: &str) -> Result<Outline, String> {
    Outline::of(text, &Surroundings::default())
        .map_err(|complaint| format!("{complaint}; correct the syntax"))
}

impl Language for Rust {
    fn facts(&self) -> &Facts {
        &Facts {
            extensions: &["rs"],
            imports: &[],
            tools: &[RUSTC],
            comment: "//",
            empty_program: "fn main() {}",
            is_rust: true,
        }
    }

    fn debugging(&self) -> Option<Debugging> {
        Some(Debugging::Native)
    }

    /// cargo builds every crate of `verdikt.toml` before any solution, so each solution needs them all.
    fn unlisted_files(&self, builder: &Builder, _job: &Job) -> Built<Vec<PathBuf>> {
        if builder.config.crates.is_empty() {
            return Ok(Vec::new());
        }
        Ok(
            crates::build(builder, &*builder.tool(&RUSTC)?, &builder.config.crates)?
                .files_needed(&builder.root),
        )
    }

    fn declarations(&self, text: &str) -> Result<Vec<Declaration>, String> {
        let outline = read_alone(text)?;
        Ok(outline.functions.into_iter().chain(outline.main).collect())
    }

    fn fits(&self, text: &str, signature: &Signature) -> Result<(), String> {
        glue::offer(&read_alone(text)?)
            .for_signature(signature)
            .map(drop)
    }

    fn build(&self, builder: &Builder, job: &Job) -> Built<Program> {
        let source = modules::anchor(&job.source.text, &builder.root.join(job.folder()));
        let mut krate = Crate::new(builder, job, source.text)?;
        let crates = &Vec::from_iter(krate.own_crates.iter().flat_map(Crates::names));
        let mut others = source.others;
        others.extend(job.adapter().map(|adapter| adapter.text.clone()));
        krate.names_a_library = others
            .iter()
            .chain([&krate.root])
            .any(|text| text.contains("[link"));
        let surroundings = Surroundings {
            others: &others,
            crates,
            keeps_main: job.is_whole_program(),
        };
        match Outline::of(&krate.root, &surroundings) {
            Ok(outline) => krate.complete(&outline)?,
            Err(_) if job.is_whole_program() => krate
                .own_crates
                .take()
                .into_iter()
                .for_each(|it| krate.link(it)),
            // rustc explains a syntax error best, so it gets to see one.
            Err(complaint) => {
                krate.flags.push("--crate-type=lib".to_owned());
                krate
                    .compile()
                    .map_err(|error| error.reworded(syntax_errors))?;
                return Err(job.rejection(&complaint));
            }
        }
        let hint = |path: &String| {
            format!(
                "hint: there is no `{path}` from {}\n",
                job.folder().display()
            )
        };
        let hints: String = source.missing.iter().map(hint).collect();
        let build = krate
            .compile()
            .map_err(|error| error.reworded(|output| hints + &output))?;
        let command = vec![build.path("solution").into()];
        let lacks_symbols = job.purpose != Purpose::Debugging;
        Ok(Program {
            lacks_symbols,
            ..job.program(build, command, Runtime::default())
        })
    }
}

/// The driver's tracing knows only Linux's signals.
fn is_traced(job: &Job) -> bool {
    job.purpose == Purpose::Debugging && cfg!(target_os = "linux")
}

/// Syntax errors come first. The numbered ones after them would miss the names that the prelude supplies.
fn syntax_errors(mut output: String) -> String {
    output.truncate(output.find("\nerror[E").unwrap_or(output.len()));
    output
}

/// The other flags, and the last edition that is given.
fn without_edition(flags: &[String]) -> (Vec<String>, Option<String>) {
    let (mut others, mut edition, mut flags) = (Vec::new(), None, flags.iter().cloned());
    while let Some(flag) = flags.next() {
        match flag.strip_prefix("--edition=") {
            Some(given) => edition = Some(given.to_owned()),
            None if flag == "--edition" => edition = flags.next(),
            None => others.push(flag),
        }
    }
    (others, edition)
}

/// A solution, and what it is compiled with.
struct Crate<'a> {
    builder: &'a Builder,
    job: &'a Job<'a>,
    rustc: Arc<Tool>,
    root: String,
    glue: String,
    adapter: String,
    prelude: String,
    flags: Vec<String>,
    /// The user's, without the edition: rustc takes only one, and the driver has its own.
    own_flags: Vec<String>,
    edition: Option<String>,
    libraries: Vec<Build>,
    /// Those of `verdikt.toml`, until they are linked.
    own_crates: Option<Crates>,
    /// Its code may have a `#[link(name = "...")]`.
    names_a_library: bool,
}

impl<'a> Crate<'a> {
    fn new(builder: &'a Builder, job: &'a Job, root: String) -> Built<Self> {
        let mut flags = match job.purpose {
            Purpose::Debugging => vec!["-Copt-level=0", "-Cdebuginfo=2", "-Awarnings"],
            _ => vec!["-Copt-level=2", "-Cstrip=symbols", "-Awarnings"],
        };
        flags.extend(match job.purpose {
            // An edit elsewhere in the file then cannot change what is inlined across units.
            Purpose::Timing => ["-Ccodegen-units=1"],
            // A few units share an edit's build between cores; the default sixteen cost more than they save.
            _ => ["-Ccodegen-units=4"],
        });
        // An address in a trace is then the same as in the file.
        flags.extend(is_traced(job).then_some("-Crelocation-model=static"));
        flags.push(if job.checks_overflow {
            "-Coverflow-checks=on"
        } else {
            "-Coverflow-checks=off"
        });
        flags.push(if job.sanitizes {
            "-Cdebug-assertions=on"
        } else {
            "-Cdebug-assertions=off"
        });
        let mut flags: Vec<_> = flags.into_iter().map(String::from).collect();
        if let Some(flag) = os::STACK_LINK_FLAG
            && job.is_whole_program()
        {
            flags.push(format!("-Clink-arg={flag}"));
        }
        let (rustc, wanted) = (builder.tool(&RUSTC)?, &builder.config.crates);
        // Only their build tells their names in code, so it cannot wait until one is used.
        let own_crates = (!wanted.is_empty())
            .then(|| crates::build(builder, &rustc, wanted))
            .transpose()?;
        let (own_flags, edition) = without_edition(&rustc.flags);
        Ok(Self {
            own_flags,
            edition,
            builder,
            job,
            rustc,
            root,
            glue: String::new(),
            adapter: String::new(),
            prelude: prelude(),
            flags,
            libraries: Vec::new(),
            own_crates,
            names_a_library: false,
        })
    }

    /// Adds the crates that it uses, and what connects it to the harness.
    fn complete(&mut self, outline: &Outline) -> Built<()> {
        if let Some(own) = self
            .own_crates
            .take_if(|own| own.names().any(|name| outline.mentions(name)))
        {
            self.link(own);
        }
        for (name, version) in supplied::CRATES {
            if outline.path_roots.contains(name) && !outline.declares(name) {
                let offered = Dependency {
                    name: name.into(),
                    specification: format!("{version:?}"),
                    line: None,
                };
                self.link(crates::build(self.builder, &self.rustc, &[offered])?);
            }
        }
        let may_watch_heap =
            self.job.purpose != Purpose::Timing && !outline.mentions("global_allocator");
        if !self.job.is_whole_program() {
            let read =
                |it: &Adapter| read_alone(&it.text).map_err(|reason| Error::at(&it.path, reason));
            let adapter = self.job.adapter().map(read).transpose()?;
            self.adapter
                .extend(adapter.iter().map(glue::adapter_module));
            let plan = glue::offer(outline).plan(adapter.as_ref().map(glue::offer), self.job)?;
            // In a file that has both names, `Node` is an alias of its own.
            let any_node = plan.any_node().filter(|node| !outline.mentions(node.name));
            let lacking = any_node.filter(|_| !outline.declares(ANY_NODE));
            self.prelude
                .extend(lacking.map(|node| supplied::node_class(ANY_NODE, node)));
            self.glue = glue::write(&plan, any_node, self.job)?;
            self.root = format!("{}\ninclude!(\"glue.rs\");\n", outline.standalone_text);
            let unneeded =
                supplied::types().filter(|name| outline.declares(name) || !outline.mentions(name));
            self.flags
                .extend(unneeded.map(|name| format!("--cfg=without=\"{name}\"")));
            self.link_driver(
                "driver.rs",
                if may_watch_heap {
                    "--cfg=judging"
                } else {
                    "--cfg=timing"
                },
            )?;
        } else if may_watch_heap || is_traced(self.job) {
            self.root += "\nextern crate verdikt_driver as _;\n";
            self.link_driver(
                "program.rs",
                if may_watch_heap {
                    "--cfg=program"
                } else {
                    "--cfg=own_heap"
                },
            )?;
        }
        Ok(())
    }

    fn link(&mut self, Crates { build, libraries }: Crates) {
        self.flags.extend(
            libraries
                .iter()
                .map(|(name, file)| format!("--extern={name}={}", file.display())),
        );
        self.flags
            .push(format!("-Ldependency={}", build.folder.display()));
        self.libraries.push(build);
    }

    fn link_driver(&mut self, root_file: &str, mode: &str) -> Built<()> {
        const FLAGS: &str = "--edition=2024 --crate-type=rlib --crate-name=verdikt_driver -Copt-level=2 \
            -Cembed-bitcode=no --cap-lints=allow";
        let tracing = if is_traced(self.job) {
            "--cfg=traced"
        } else {
            "--cfg=untraced"
        };
        let settings = &[&self.rustc.identity, FLAGS, mode, tracing];
        let recipe = Recipe {
            label: "rust-driver",
            files: DRIVER,
            settings,
            needs: &[],
        };
        let driver = self.builder.cache.obtain_shared(&recipe, |site| {
            let mut command =
                self.command(site, root_file, FLAGS.split(' ').chain([mode, tracing]));
            command.arg("--out-dir").arg(site.folder);
            site.compile(command).map(drop)
        })?;
        let libraries = vec![(
            "verdikt_driver".to_owned(),
            driver.path("libverdikt_driver.rlib"),
        )];
        self.link(Crates {
            build: driver,
            libraries,
        });
        Ok(())
    }

    fn command(
        &self,
        site: &Site,
        root_file: &str,
        flags: impl Iterator<Item = impl AsRef<OsStr>>,
    ) -> Command {
        let mut command = self.rustc.command();
        command
            .arg(site.path(root_file))
            .args(flags)
            .args(&self.own_flags)
            .arg("--color=never");
        command.arg(format!(
            "--remap-path-prefix={}=",
            self.builder.root.join("").display()
        ));
        command.arg(format!(
            "--remap-path-prefix={}=<verdikt>",
            site.folder.display()
        ));
        command
    }

    fn compile(&self) -> Built<Build> {
        let adapter_path = self
            .job
            .adapter()
            .map(|it| it.path.display().to_string())
            .unwrap_or_default();
        let recipe = Recipe {
            label: if self.job.has_layouts {
                "rust-layouts"
            } else {
                "rust"
            },
            files: &[
                ("solution.rs", &self.root),
                ("glue.rs", &self.glue),
                ("prelude.rs", &self.prelude),
                ("adapter.rs", &self.adapter),
            ],
            settings: &[
                &self.rustc.identity,
                &self.flags.join("\n"),
                &self.job.shown_path(),
                &adapter_path,
                &self.builder.home_of(self.job),
            ],
            needs: &Vec::from_iter(&self.libraries),
        };
        self.builder.cache.obtain(&recipe, |site| {
            let linker = self
                .job
                .has_layouts
                .then(|| layouts::linker(site))
                .transpose()?;
            let linker = linker.map(|linker| format!("-Clinker={}", linker.display()));
            let run_rustc = |edition: &str, linker_flags: &[OsString]| {
                let mut command =
                    self.command(site, "solution.rs", self.flags.iter().chain(&linker));
                for (file, shown) in [
                    ("solution.rs", &self.job.shown_path()),
                    ("adapter.rs", &adapter_path),
                ] {
                    command.arg(format!(
                        "--remap-path-prefix={}={shown}",
                        site.path(file).display()
                    ));
                }
                command.args(
                    linker_flags
                        .iter()
                        .map(|flag| format!("-Clink-arg={}", flag.display())),
                );
                command
                    .args(["--edition", edition, "--emit=link,dep-info", "-o"])
                    .arg(site.path("solution"));
                site.compile(command).map(drop)
            };
            let own_arguments = self.rustc.own_arguments();
            let compile = |edition: &str| {
                if self.names_a_library || libraries::may_be_linked(&own_arguments) {
                    libraries::link_and_note(site, &own_arguments, |flags| {
                        run_rustc(edition, flags)
                    })?;
                } else {
                    run_rustc(edition, &[])?;
                }
                site.note(modules::rivals(&site.files_read()));
                Ok(())
            };
            if let Some(edition) = &self.edition {
                return compile(edition);
            }
            let latest = match compile("2024") {
                Err(BuildError::Rejected(latest)) => latest,
                result => return result,
            };
            let older = match compile("2021") {
                Err(BuildError::Rejected(older)) => older,
                result => return result,
            };
            // Before 2021, an array's `into_iter` gave references.
            if self.root.contains("into_iter") && compile("2018").is_ok() {
                return Ok(());
            }
            // Code that is plainly of the older edition is better served by that edition's errors.
            Err(BuildError::Rejected(
                if latest.contains("reserved keyword `gen`") {
                    older
                } else {
                    latest
                },
            ))
        })
    }
}
