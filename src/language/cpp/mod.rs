//! C++: the user's text and glue are compiled on a precompiled header, and linked to a prebuilt driver.

mod arrays;
mod glue;
mod includes;
pub(super) mod inspection;
mod lambdas;
mod linker;
mod syntax;

use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

pub(super) use self::glue::under_the_name;
use self::syntax::SYNTAX;
use super::cache::{Build, READ_LIST, Recipe, Site};
use super::inputs::{headers, libraries};
use super::outline::Outline;
use super::plan::Plan;
use super::toolchain::{Tool, Wanted};
use super::{
    BuildError, Builder, Built, Debugging, Declaration, Facts, Job, Language, Purpose,
    driver_files, layouts,
};
use crate::error::Error;
use crate::model::{ANY_NODE, NODE_TYPES, NodeType, Signature, Type};
use crate::worker::{Program, Runtime, os};

const DRIVER: &[(&str, &str)] = driver_files![
    "prelude.hpp",
    "checked_bits.hpp",
    "driver.cpp",
    "driver.hpp",
    "heap.hpp",
    "nodes.hpp",
    "program.cpp",
    "recursive.hpp",
    "supplied.hpp",
    "testlib.hpp",
    "trace.c",
    "trace.hpp",
    "values.hpp",
    "view.hpp",
    "wire.cpp",
    "wire.hpp",
    "fallback/bits/stdc++.h"
];
const PRELUDE: &str = "prelude.hpp";
const FLAGS: [&str; 7] = [
    "-std=gnu++2b",
    "-O2",
    "-pthread",
    "-pipe",
    "-w",
    "-fdiagnostics-color=never",
    "-DONLINE_JUDGE",
];
const CLANG_FLAGS: [&str; 4] = [
    // A cache that is restored from an archive has new times.
    "-Xclang",
    "-fno-pch-timestamp",
    // The templates that the library itself uses are then instantiated once, and not at every edit.
    "-fpch-instantiate-templates",
    // Version 14 gets `if consteval` wrong, so libstdc++ would take its slow, unchecked paths.
    "-U__cpp_if_consteval",
];
/// What g++ says of a lambda that captures a variable-length array, among other things.
const GCC_GAPS: [&str; 2] = ["sorry, unimplemented", "::~<lambda>()"];
const CXX: Wanted = Wanted {
    section: "cpp",
    variable: "VERDIKT_CXX",
    candidates: &["g++", "clang++"],
    version_query: &["--version"],
    package: "g++ or clang++",
    oldest: None,
};

pub struct Cpp;

impl Language for Cpp {
    fn facts(&self) -> &Facts {
        &Facts {
            extensions: &["cpp", "cc", "cxx", "c++"],
            imports: &["h", "hh", "hpp", "hxx", "inc", "ipp"],
            tools: &[CXX],
            comment: "//",
            empty_program: "int main() {}",
            is_rust: false,
        }
    }

    fn debugging(&self) -> Option<Debugging> {
        Some(Debugging::Native)
    }

    fn unlisted_files(&self, _builder: &Builder, _job: &Job) -> Built<Vec<PathBuf>> {
        Ok(Vec::new())
    }

    fn declarations(&self, text: &str) -> Result<Vec<Declaration>, String> {
        Ok(Outline::of(text, &SYNTAX).into_declarations())
    }

    fn fits(&self, text: &str, signature: &Signature) -> Result<(), String> {
        Outline::of(text, &SYNTAX)
            .offer()
            .for_signature(signature)
            .map(drop)
    }

    fn build(&self, builder: &Builder, job: &Job) -> Built<Program> {
        let compiler = builder.tool(&CXX)?;
        let outline = Outline::of(&job.source.text, &SYNTAX);
        // They get a folder of their own, because a precompiled header remembers where they were.
        let recipe = Recipe {
            label: "cpp-sources",
            files: DRIVER,
            settings: &[],
            needs: &[],
        };
        let sources = builder.cache.obtain_shared(&recipe, |_| Ok(()))?;
        let include = builder
            .config
            .tools
            .get(CXX.section)
            .map_or(&[][..], |tool| &tool.include);
        let mut folders = vec![builder.root.join(job.folder())];
        folders.extend(include.iter().map(|folder| builder.root.join(folder)));
        let headers = includes::local_headers(&outline, &folders);
        let inspection = inspection::flags(job, &compiler);
        let kit = Kit {
            builder,
            job,
            compiler,
            inspection,
            sources,
            headers,
        };
        let build = if job.is_whole_program() {
            kit.whole_program(&outline)
        } else {
            kit.function(&outline)
        }?;
        let command = vec![build.path("solution").into()];
        Ok(inspection::marked(
            job.program(build, command, Runtime::default()),
            job,
        ))
    }
}

/// They have the compiler list the headers that it reads. A run that only links must not get them: Apple's
/// clang preprocesses an assembly file, and would replace the list.
fn listing_flags(site: &Site) -> [OsString; 5] {
    [
        "-MD".into(),
        "-MT".into(),
        "build".into(),
        "-MF".into(),
        site.path(READ_LIST).into(),
    ]
}

struct Kit<'a> {
    builder: &'a Builder,
    job: &'a Job<'a>,
    compiler: Arc<Tool>,
    /// The flags for symbols and sanitizers.
    inspection: Vec<&'static str>,
    /// The driver's.
    sources: Build,
    /// The texts of those that it includes in quotes.
    headers: Vec<String>,
}

impl Kit<'_> {
    fn whole_program(&self, outline: &Outline) -> Built<Build> {
        let text = match self.job.purpose {
            Purpose::Helping => glue::for_testlib(&self.job.source.text),
            _ => self.job.source.text.clone(),
        };
        let prelude = includes::starts_with_everything(outline)
            .then(|| self.prelude())
            .transpose()?;
        let support = self.object("program.cpp", "-DVERDIKT_PROGRAM")?;
        self.compile(
            &under_the_name(&self.job.shown_path(), &text),
            prelude.as_ref(),
            &support,
        )
    }

    fn function(&self, outline: &Outline) -> Built<Build> {
        let text = lambdas::marked(&self.job.source.text, outline);
        let mut text = under_the_name(&self.job.shown_path(), &text);
        let adapter = self
            .job
            .adapter()
            .map(|adapter| (adapter, Outline::of(&adapter.text, &SYNTAX)));
        if let Some((adapter, outline)) = &adapter {
            text = glue::within(adapter, outline, &text);
        }
        let plan = outline.offer().plan(
            adapter.as_ref().map(|(_, outline)| outline.offer()),
            self.job,
        );
        // Each class and each row costs every edit some time, so it gets only those that it may need.
        let is_needed = |node: &&'static NodeType| {
            node.is_usual() || self.job.interface.mentions(&Type::Node(node))
        };
        let mut nodes = Vec::from_iter(
            NODE_TYPES
                .iter()
                .filter(is_needed)
                .map(|node| (node.name, node)),
        );
        let has_alias = outline
            .tokens
            .windows(2)
            .any(|it| it[0].text == ANY_NODE && matches!(it[1].text, "=" | ";"));
        let any_node = plan
            .as_ref()
            .ok()
            .and_then(Plan::any_node)
            .filter(|_| !has_alias);
        nodes.extend(any_node.map(|node| (ANY_NODE, node)));
        let glue = plan.and_then(|plan| glue::write(&plan, outline, self.job));
        // The address sanitizer has a `new` of its own.
        let counts_heap = self.job.purpose != Purpose::Timing && !self.job.sanitizes;
        let mode = if counts_heap {
            "-DVERDIKT_JUDGING"
        } else {
            "-DVERDIKT_TIMING"
        };
        let prelude = self.prelude()?;
        let driver = self.object("driver.cpp", mode)?;
        let compile = |supplied: &[&str]| {
            let text = [
                &glue::preface(&nodes, supplied),
                &text,
                glue.as_deref().unwrap_or(glue::NO_PLAN),
            ]
            .concat();
            self.compile(&text, Some(&prelude), &driver)
        };
        let all = Vec::from_iter(nodes.iter().map(|(name, _)| *name).chain(["NestedInteger"]));
        let mut lacking = all.clone();
        lacking.retain(|name| {
            outline.class(name).is_none() && !includes::any_defines(&self.headers, name)
        });
        let build = compile(&lacking).or_else(|error| match error {
            // Its own node types may be under an `#ifdef` that does not hold here.
            BuildError::Rejected(_) if lacking != all => compile(&all).or(Err(error)),
            error => Err(error),
        })?;
        // Only now, because a syntax error may be what hides a function, and the compiler explains it.
        glue.map(|_| build)
    }

    /// The user's flags go last, where they win and where libraries belong.
    fn command(&self, add: impl FnOnce(&mut Command) -> &mut Command) -> Command {
        let mut command = self.compiler.command();
        command
            .args(FLAGS)
            .arg("-idirafter")
            .arg(self.sources.path("fallback"));
        if self.compiler.version.contains("clang") {
            command.args(CLANG_FLAGS);
        }
        add(&mut command)
            .args(&self.compiler.flags)
            .args(&self.inspection);
        command
    }

    fn run(
        &self,
        site: &Site,
        output: &str,
        add: impl FnOnce(&mut Command) -> &mut Command,
    ) -> Built<()> {
        site.compile(self.command(|cxx| add(cxx).arg("-o").arg(site.path(output))))
            .map(drop)
    }

    /// Compiles a file of the driver's, and makes the build depend on its headers.
    fn compile_ours(&self, site: &Site, output: &str, flags: &[&str], file: &str) -> Built<()> {
        self.run(site, output, |cxx| {
            cxx.args(listing_flags(site))
                .args(flags)
                .arg(self.sources.path(file))
        })?;
        headers::note_search(site, self.command(|cxx| cxx), "c++", "", &site.files_read())
    }

    /// Links an executable, and makes the build depend on the user's libraries.
    fn link(&self, site: &Site, output: &str, arguments: &[&OsStr]) -> Built<()> {
        let link = |linker_flags: &[OsString]| {
            self.run(site, output, |cxx| {
                cxx.args(arguments)
                    .args(os::STACK_LINK_FLAG)
                    .args(linker_flags)
            })
        };
        let own_arguments = self.compiler.own_arguments();
        if libraries::may_be_linked(&own_arguments) {
            libraries::link_and_note(site, &own_arguments, link)
        } else {
            link(&[])
        }
    }

    fn identity(&self) -> String {
        let Self {
            compiler,
            inspection,
            sources,
            ..
        } = self;
        format!(
            "{} {FLAGS:?} {CLANG_FLAGS:?} {inspection:?} {}",
            compiler.identity,
            sources.folder.display()
        )
    }

    /// It has a header to `-include`. Both compilers take the `.gch` beside it instead.
    fn prelude(&self) -> Built<Build> {
        let recipe = Recipe {
            label: "cpp-prelude",
            files: DRIVER,
            settings: &[&self.identity()],
            needs: &[&self.sources],
        };
        self.builder.cache.obtain_shared(&recipe, |site| {
            self.compile_ours(site, "prelude.hpp.gch", &["-xc++-header"], PRELUDE)
        })
    }

    fn object(&self, file: &str, mode: &str) -> Built<Build> {
        let recipe = Recipe {
            label: "cpp-driver",
            files: &[],
            settings: &[&self.identity(), mode],
            needs: &[&self.sources],
        };
        self.builder.cache.obtain_shared(&recipe, |site| {
            self.compile_ours(site, "driver.o", &[mode, "-c"], file)
        })
    }

    fn compile(&self, text: &str, prelude: Option<&Build>, object: &Build) -> Built<Build> {
        let mut included = Vec::from_iter(prelude.map(|prelude| prelude.path(PRELUDE)));
        included.extend(
            (self.job.purpose == Purpose::Helping).then(|| self.sources.path("testlib.hpp")),
        );
        let linker = linker::flag(self)?;
        let recipe = Recipe {
            label: if self.job.has_layouts {
                "cpp-layouts"
            } else {
                "cpp"
            },
            files: &[("solution.cpp", text)],
            settings: &[&included.len().to_string(), &self.builder.home_of(self.job)],
            needs: &Vec::from_iter(prelude.into_iter().chain([object])),
        };
        self.builder.cache.obtain(&recipe, |site| {
            let beside = ["-iquote".as_ref(), self.job.folder().as_os_str()];
            let (listing, driver) = (listing_flags(site), object.path("driver.o"));
            let mut compiling = beside.to_vec();
            compiling.extend(listing.iter().map(OsString::as_os_str));
            compiling.extend(
                included
                    .iter()
                    .flat_map(|header| ["-include".as_ref(), header.as_os_str()]),
            );
            let link = |output: &str, first: &[&OsStr], code: &Path| {
                let mut arguments = first.to_vec();
                arguments.extend(linker.iter().map(OsStr::new));
                arguments.extend([driver.as_os_str(), code.as_os_str()]);
                self.link(site, output, &arguments)
            };
            let compile = |file: &Path| {
                if self.job.has_layouts {
                    self.run(site, "solution.o", |cxx| {
                        cxx.args(&compiling).arg("-c").arg(file)
                    })?;
                    for (name, padding) in layouts::paddings(site)? {
                        link(&name, &[padding.as_os_str()], &site.path("solution.o"))?;
                    }
                    link("solution", &[], &site.path("solution.o"))?;
                } else {
                    link("solution", &compiling, file)?;
                }
                headers::note_search(
                    site,
                    self.command(|cxx| cxx.args(beside)),
                    "c++",
                    text,
                    &site.files_read(),
                )
            };
            let output = match compile(&site.path("solution.cpp")) {
                Err(BuildError::Rejected(output)) => {
                    output.replace(&*self.sources.folder.to_string_lossy(), "<verdikt>")
                }
                compiled => return compiled,
            };
            if !GCC_GAPS.iter().any(|gap| output.contains(gap)) {
                return Err(BuildError::Rejected(output));
            }
            // A header's macros could use an array in ways that the text does not show.
            let may_use_views = !self.job.is_whole_program() && self.headers.is_empty();
            if may_use_views
                && let Some(text) = arrays::with_views(text, &Outline::of(text, &SYNTAX))
            {
                let file = site.path("with_views.cpp");
                std::fs::write(&file, text)
                    .map_err(Error::io(&file, "write to the build cache"))?;
                if compile(&file).is_ok() {
                    return Ok(());
                }
            }
            let hint = "hint: g++ cannot compile this, but clang++ may; try VERDIKT_CXX=clang++";
            Err(BuildError::Rejected(format!("{hint}\n{output}")))
        })
    }
}
