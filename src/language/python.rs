//! Python: the source is checked for syntax and kept, and a driver loads it.

use std::ffi::OsString;
use std::path::PathBuf;

use super::cache::Recipe;
use super::outline::Outline;
use super::plan::Plan;
use super::toolchain::{Tool, Wanted, command_of, with_variable};
use super::{Builder, Built, Job};
use crate::model::Language;
use crate::worker::{Program, Runtime};

const DRIVER: [(&str, &str); 6] = [
    ("verdikt_start.py", include_str!("drivers/python/verdikt_start.py")),
    ("verdikt_driver.py", include_str!("drivers/python/verdikt_driver.py")),
    ("verdikt_nodes.py", include_str!("drivers/python/verdikt_nodes.py")),
    ("verdikt_prelude.py", include_str!("drivers/python/verdikt_prelude.py")),
    ("verdikt_source.py", include_str!("drivers/python/verdikt_source.py")),
    ("verdikt_wire.py", include_str!("drivers/python/verdikt_wire.py")),
];
const OLDEST_MINOR: u32 = 9;
const PYTHON: Wanted = Wanted {
    variable: "VERDIKT_PYTHON",
    candidates: &["python3"],
    version_query: &[
        "-c",
        "import os, sys; sys.stdout.buffer.write(os.fsencode('%s\\n%s' % (sys.executable, sys.version)))",
    ],
    package: "Python 3.9 or later",
};

pub(super) fn interpreter(builder: &Builder) -> Built<&Tool> {
    let python = PYTHON.find(&builder.python, builder.root())?;
    let version = python.version.lines().nth(1).and_then(|line| line.split(' ').next()).unwrap_or_default();
    let minor = version.strip_prefix("3.").and_then(|rest| rest.split('.').next()?.parse::<u32>().ok());
    match minor {
        Some(OLDEST_MINOR..) => Ok(python),
        _ => Err(PYTHON.unsuitable(python, version)),
    }
}

pub(super) fn build(builder: &Builder, job: &Job) -> Built<Program> {
    let python = interpreter(builder)?;
    let start = driver(builder, python)?.join(DRIVER[0].0);
    let recipe = Recipe {
        label: "python",
        files: &[("solution.py", &job.source.text)],
        settings: &[&python.identity()],
        product: "solution.py",
    };
    let words = |action: &str, source: PathBuf| {
        let flags = if job.is_whole_program() { &["-Xutf8", "-B"][..] } else { &["-Xutf8", "-B", "-u"] };
        let beside = builder.folder_of(job.source);
        line(python, flags, [start.clone(), action.into(), source, job.source.path.clone(), beside])
    };
    let folder = builder.cache.obtain(&recipe, |site| {
        site.compile(command_of(&words("check", site.path("solution.py")))).map(drop)
    })?;

    let outline = Outline::of(&job.source.text, Language::Python);
    let source = folder.join("solution.py");
    let words = match Plan::of(&outline, job)? {
        Some(plan) => {
            let owner = plan.owner.unwrap_or_default().into();
            [words("serve", source), vec![owner], plan.words().into_iter().map(OsString::from).collect()]
                .concat()
        }
        None => words("run", source),
    };
    // Otherwise the order of a set of strings, and with it a verdict, changes from run to run.
    let words = with_variable("PYTHONHASHSEED=0", words);
    Ok(job.program(words, Runtime { starts_slowly: true, ..Runtime::default() }))
}

fn driver(builder: &Builder, python: &Tool) -> Built<PathBuf> {
    let recipe = Recipe {
        label: "python-driver",
        files: &DRIVER,
        settings: &[&python.identity()],
        product: DRIVER[0].0,
    };
    builder.cache.obtain(&recipe, |site| {
        let arguments = ["-m".into(), "compileall".into(), "-q".into(), site.folder().to_owned()];
        site.compile_support(command_of(&line(python, &["-Xutf8"], arguments))).map(drop)
    })
}

/// It names the interpreter itself, because a version manager's shim is slow to start.
fn line(python: &Tool, ours: &[&str], rest: impl IntoIterator<Item = PathBuf>) -> Vec<OsString> {
    let mut words = python.line(ours, rest.into_iter().map(OsString::from));
    let executable = python.version.lines().next().map(PathBuf::from).filter(|path| path.is_file());
    if let (Some(executable), 1) = (executable, python.words.len()) {
        words[0] = executable.into();
    }
    words
}
