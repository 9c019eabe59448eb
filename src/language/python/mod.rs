//! Python: the source is checked for syntax and kept, and a driver loads it.

mod outline;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use self::outline::SYNTAX;
use super::cache::Recipe;
use super::outline::Outline;
use super::plan::Offer;
use super::toolchain::{Oldest, Tool, Wanted};
use super::{Builder, Built, Debugging, Declaration, Facts, Job, Language, Purpose, driver_files};
use crate::model::Signature;
use crate::worker::{Program, Runtime, environment};

const DRIVER: &[(&str, &str)] = driver_files![
    "verdikt_start.py",
    "verdikt_debugger.py",
    "verdikt_driver.py",
    "verdikt_nodes.py",
    "verdikt_prelude.py",
    "verdikt_source.py",
    "verdikt_wire.py"
];
const SOURCE_FILE: &str = "solution.py";
const PYTHON: Wanted = Wanted {
    section: "python",
    variable: "VERDIKT_PYTHON",
    candidates: &["python3"],
    version_query: &[
        "-c",
        "import os, sys; sys.stdout.buffer.write(os.fsencode('%s\\n%s' % (sys.executable, sys.version)))",
    ],
    package: "Python 3.9 or later",
    oldest: Some(Oldest {
        pattern: r"\n(?<version>3\.(?<release>\d+)\S*|\d\S*)",
        release: 9,
    }),
};

const VARIABLES: [(&str, &str); 2] = [
    // Otherwise the order of a set of strings, and with it a verdict, changes from run to run.
    ("PYTHONHASHSEED", "0"),
    // Otherwise PyPy keeps as much garbage as half of the processor's cache would hold.
    ("PYPY_GC_NURSERY", "4MB"),
];
/// What PyPy takes to run an empty program.
const PYPY_BYTES: u64 = 64 << 20;

pub struct Python;

impl Language for Python {
    fn facts(&self) -> &Facts {
        &Facts {
            extensions: &["py"],
            imports: &["py"],
            tools: &[PYTHON],
            comment: "#",
            empty_program: "",
            is_rust: false,
        }
    }

    fn debugging(&self) -> Option<Debugging> {
        Some(Debugging::Pdb)
    }

    fn declarations(&self, text: &str) -> Result<Vec<Declaration>, String> {
        Ok(Outline::of(text, &SYNTAX).into_declarations())
    }

    fn fits(&self, text: &str, signature: &Signature) -> Result<(), String> {
        offer(&Outline::of(text, &SYNTAX))
            .for_signature(signature)
            .map(drop)
    }

    fn never_calls(&self, text: &str, name: &str) -> bool {
        let outline = Outline::of(text, &SYNTAX);
        let is_defined = outline
            .functions
            .iter()
            .any(|function| function.name == name && !function.is_variadic);
        is_defined
            && outline
                .tokens
                .iter()
                .filter(|token| token.text == name)
                .count()
                == 1
    }

    fn build(&self, builder: &Builder, job: &Job) -> Built<Program> {
        let python = builder.tool(&PYTHON)?;
        let settings = &[&*python.identity];
        let recipe = Recipe {
            label: "python-driver",
            files: DRIVER,
            settings,
            needs: &[],
        };
        let driver = builder.cache.obtain_shared(&recipe, |site| {
            let arguments = [
                "-m".into(),
                "compileall".into(),
                "-q".into(),
                site.folder.to_owned(),
            ];
            site.compile(environment::command(&line(&python, &["-Xutf8"], arguments)))
                .map(drop)
        })?;
        let words = |action: &str, kept: PathBuf, shown: &Path| {
            let mut flags = vec!["-Xutf8", "-B"];
            flags.extend((!job.is_whole_program()).then_some("-u"));
            flags.extend(job.sanitizes.then_some("-Xdev"));
            let (start, beside) = (driver.path(DRIVER[0].0), builder.root.join(job.folder()));
            line(
                &python,
                &flags,
                [start, action.into(), kept, shown.to_owned(), beside],
            )
        };
        let checked = |path: &Path, text: &str| {
            let recipe = Recipe {
                label: "python",
                files: &[(SOURCE_FILE, text)],
                settings,
                needs: &[&driver],
            };
            builder.cache.obtain(&recipe, |site| {
                site.compile(environment::command(&words(
                    "check",
                    site.path(SOURCE_FILE),
                    path,
                )))
                .map(drop)
            })
        };
        let mut build = checked(&job.source.path, &job.source.text)?;

        let action = if job.is_whole_program() {
            "run"
        } else {
            "serve"
        };
        let mut command = words(action, build.path(SOURCE_FILE), &job.source.path);
        if !job.is_whole_program() {
            let mut adapter_paths = [PathBuf::new(), PathBuf::new()];
            if let Some(adapter) = job.adapter() {
                let kept = checked(&adapter.path, &adapter.text)?;
                adapter_paths = [kept.path(SOURCE_FILE), adapter.path.clone()];
                build.files.extend(kept.files);
            }
            command.extend(adapter_paths.map(OsString::from));
            let outline = Outline::of(&job.source.text, &SYNTAX);
            let adapter = job
                .adapter()
                .map(|adapter| Outline::of(&adapter.text, &SYNTAX));
            let plan = offer(&outline).plan(adapter.as_ref().map(offer), job)?;
            command.push(plan.owner.unwrap_or_default().into());
            command.push(plan.any_node().map_or("", |node| node.name).into());
            command.extend(plan.words().into_iter().map(OsString::from));
        }
        let is_pypy = python.version.contains("[PyPy ");
        let runtime = Runtime {
            is_interpreter: true,
            compiles_while_running: is_pypy,
            own_bytes: if is_pypy && job.is_whole_program() {
                PYPY_BYTES
            } else {
                0
            },
            ..Runtime::NATIVE
        };
        let mut variables = Vec::from(VARIABLES.map(|(name, value)| (name.into(), value.into())));
        // LeetCode raises the recursion limit and a contest's judge does not. Helpers are never submitted.
        if job.is_whole_program() && job.purpose != Purpose::Helping {
            variables.push(("VERDIKT_USUAL_RECURSION".into(), "1".into()));
        }
        Ok(Program {
            variables,
            ..job.program(build, command, runtime)
        })
    }
}

/// Its hints bind nothing.
fn offer<'a>(outline: &'a Outline) -> Offer<'a> {
    Offer {
        can_hold: |_, _| true,
        ..Offer::new(&outline.classes, &outline.functions)
    }
}

/// It names the interpreter itself, because a version manager's shim is slow to start.
fn line(python: &Tool, ours: &[&str], rest: impl IntoIterator<Item = PathBuf>) -> Vec<OsString> {
    let mut words = python.line(ours, rest.into_iter().map(OsString::from));
    let executable = python
        .version
        .lines()
        .next()
        .map(PathBuf::from)
        .filter(|path| path.is_file());
    if let (Some(executable), 1) = (executable, python.words.len()) {
        words[0] = executable.into();
    }
    words
}
