//! C++: the user's text and glue are compiled on a precompiled header, and linked to a prebuilt driver.

mod arrays;
mod glue;
mod includes;
mod lambdas;

use std::path::{Path, PathBuf};
use std::process::Command;

use super::cache::{Recipe, Site};
use super::outline::Outline;
use super::plan::Plan;
use super::toolchain::{Tool, Wanted};
use super::{Builder, Built, Job, Purpose, Unbuilt};
use crate::error::Error;
use crate::model::Language;
use crate::worker::{Program, Runtime, os};

const DRIVER: [(&str, &str); 11] = [
    ("prelude.hpp", include_str!("../drivers/cpp/prelude.hpp")),
    ("driver.cpp", include_str!("../drivers/cpp/driver.cpp")),
    ("driver.hpp", include_str!("../drivers/cpp/driver.hpp")),
    ("heap.hpp", include_str!("../drivers/cpp/heap.hpp")),
    ("recursive.hpp", include_str!("../drivers/cpp/recursive.hpp")),
    ("supplied.hpp", include_str!("../drivers/cpp/supplied.hpp")),
    ("values.hpp", include_str!("../drivers/cpp/values.hpp")),
    ("view.hpp", include_str!("../drivers/cpp/view.hpp")),
    ("wire.cpp", include_str!("../drivers/cpp/wire.cpp")),
    ("wire.hpp", include_str!("../drivers/cpp/wire.hpp")),
    ("fallback/bits/stdc++.h", include_str!("../drivers/cpp/fallback/bits/stdc++.h")),
];
const SUPPLIED: [&str; 3] = ["TreeNode", "ListNode", "NestedInteger"];
const FLAGS: [&str; 7] =
    ["-std=gnu++2b", "-O2", "-pthread", "-pipe", "-w", "-fdiagnostics-color=never", "-DONLINE_JUDGE"];
/// What g++ says of a lambda that captures a variable-length array, among other things.
const GCC_GAPS: [&str; 2] = ["sorry, unimplemented", "::~<lambda>()"];
const CXX: Wanted = Wanted {
    variable: "VERDIKT_CXX",
    candidates: &["g++", "clang++"],
    version_query: &["--version"],
    package: "g++ or clang++",
};

pub(super) fn compiler(builder: &Builder) -> Built<&Tool> {
    CXX.find(&builder.cxx, builder.root())
}

pub(super) fn build(builder: &Builder, job: &Job) -> Built<Program> {
    let kit = Kit::new(builder)?;
    let outline = Outline::of(&job.source.text, Language::Cpp);
    let headers = includes::local_headers(&outline, &builder.folder_of(job.source));
    let text = &job.source.text;
    let text = if job.is_whole_program() { text } else { &lambdas::marked(text, &outline) };
    let text = glue::under_the_name(&job.shown_path(), text);
    let compile =
        |text: &str, has_prelude, is_driven| kit.compile(job, text, &headers, has_prelude, is_driven);
    let executable = match Plan::of(&outline, job) {
        Ok(None) => compile(&text, includes::starts_with_everything(&outline), false)?,
        plan => {
            let written =
                plan.and_then(|plan| plan.map_or(Ok(String::new()), |plan| glue::write(&plan, job)));
            let glue = written.as_deref().unwrap_or("#undef main\nint main() {}\n");
            let compile_with = |supplied: &[&str]| {
                compile(&[&glue::preface(supplied), &text, glue].concat(), true, written.is_ok())
            };
            let mut supplied = SUPPLIED.to_vec();
            supplied.retain(|name| outline.class(name).is_none() && !includes::any_defines(&headers, name));
            let executable = compile_with(&supplied).or_else(|unbuilt| match unbuilt {
                // Its own node types may be under an `#ifdef` that does not hold here.
                Unbuilt::Rejected(_) if supplied != SUPPLIED => compile_with(&SUPPLIED).or(Err(unbuilt)),
                unbuilt => Err(unbuilt),
            })?;
            // Only now, because a syntax error may be what hides a function, and the compiler explains it.
            written.map(|_| executable)?
        }
    };
    // Static arrays and `malloc` are not counted, so the resident size is checked as well.
    Ok(job.program(vec![executable.into()], Runtime::default()))
}

/// The compiler, and the driver's sources laid out for it.
struct Kit<'a> {
    builder: &'a Builder,
    compiler: &'a Tool,
    sources: PathBuf,
}

impl<'a> Kit<'a> {
    /// The sources get a folder of their own, because a precompiled header remembers where they were.
    fn new(builder: &'a Builder) -> Built<Self> {
        let compiler = compiler(builder)?;
        let recipe = Recipe { label: "cpp-sources", files: &DRIVER, settings: &[], product: DRIVER[0].0 };
        Ok(Self { builder, compiler, sources: builder.cache.obtain(&recipe, |_| Ok(()))? })
    }

    fn identity(&self) -> String {
        format!("{} {FLAGS:?} {}", self.compiler.identity(), self.sources.display())
    }

    /// The user's flags go last, where they win and where libraries belong.
    fn command(&self, output: &Path, add: impl FnOnce(&mut Command) -> &mut Command) -> Command {
        let mut command = self.compiler.command();
        command.args(FLAGS).arg("-idirafter").arg(self.sources.join("fallback"));
        if self.compiler.version.contains("clang") {
            // A cache that is restored from an archive has new times.
            command.args(["-Xclang", "-fno-pch-timestamp"]);
        }
        add(&mut command).arg("-o").arg(output).args(&self.compiler.flags);
        command
    }

    /// A header to `-include`. Both compilers take the `.gch` beside it instead.
    fn prelude(&self) -> Built<PathBuf> {
        let (name, product) = (DRIVER[0].0, "prelude.hpp.gch");
        let recipe = Recipe { label: "cpp-prelude", files: &DRIVER, settings: &[&self.identity()], product };
        let folder = self.builder.cache.obtain(&recipe, |site| {
            let header = self.sources.join(name);
            site.compile_support(self.command(&site.path(product), |cxx| cxx.arg("-xc++-header").arg(header)))
                .map(drop)
        })?;
        Ok(folder.join(name))
    }

    fn driver(&self, purpose: Purpose) -> Built<PathBuf> {
        let mode = if purpose == Purpose::Timing { "-DVERDIKT_TIMING" } else { "-DVERDIKT_JUDGING" };
        let product = "driver.o";
        let recipe = Recipe { label: "cpp-driver", files: &[], settings: &[&self.identity(), mode], product };
        let folder = self.builder.cache.obtain(&recipe, |site| {
            let source = self.sources.join("driver.cpp");
            site.compile_support(self.command(&site.path(product), |cxx| cxx.args([mode, "-c"]).arg(source)))
                .map(drop)
        })?;
        Ok(folder.join(product))
    }

    fn compile(
        &self,
        job: &Job,
        text: &str,
        headers: &[String],
        has_prelude: bool,
        is_driven: bool,
    ) -> Built<PathBuf> {
        let manner = format!("{has_prelude} {is_driven} {}", is_driven && job.purpose == Purpose::Timing);
        let recipe = Recipe {
            label: "cpp",
            files: &[("solution.cpp", text)],
            settings: &[&self.identity(), &manner, &headers.join("\0")],
            product: "solution",
        };
        let folder = self.builder.cache.obtain(&recipe, |site| {
            let driver = is_driven.then(|| self.driver(job.purpose)).transpose()?;
            let prelude = has_prelude.then(|| self.prelude()).transpose()?;
            let compile = |file: &Path| {
                let command = self.command(&site.path("solution"), |cxx| {
                    cxx.args(prelude.iter().flat_map(|prelude| ["-include".as_ref(), prelude.as_os_str()]));
                    cxx.arg("-iquote").arg(self.builder.folder_of(job.source));
                    cxx.args(os::stack_link_flag()).args(&driver).arg(file)
                });
                site.compile(command).map(drop)
            };
            // A header's macros could use an array in ways that the text does not show.
            let compiled = match compile(&site.path("solution.cpp")) {
                Err(Unbuilt::Rejected(output)) if is_driven && headers.is_empty() && is_gcc_gap(&output) => {
                    let retried = write_with_views(site, text)?.map(|file| compile(&file));
                    retried.filter(Result::is_ok).unwrap_or(Err(Unbuilt::Rejected(output)))
                }
                compiled => compiled,
            };
            compiled.map_err(|unbuilt| unbuilt.reworded(|output| self.reword(&output)))
        })?;
        Ok(folder.join("solution"))
    }

    fn reword(&self, output: &str) -> String {
        let hint = "hint: g++ cannot compile this, but clang++ may; try VERDIKT_CXX=clang++\n";
        let hint = if is_gcc_gap(output) { hint } else { "" };
        hint.to_owned() + &output.replace(&*self.sources.to_string_lossy(), "<verdikt>")
    }
}

fn is_gcc_gap(output: &str) -> bool {
    GCC_GAPS.iter().any(|gap| output.contains(gap))
}

fn write_with_views(site: &Site, text: &str) -> Built<Option<PathBuf>> {
    let Some(text) = arrays::with_views(text, &Outline::of(text, Language::Cpp)) else { return Ok(None) };
    let file = site.path("with_views.cpp");
    std::fs::write(&file, text).map_err(Error::io(&file, "write to the build cache"))?;
    Ok(Some(file))
}
