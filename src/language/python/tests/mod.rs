//! Tests of *warm* runs, in which a whole program runs in a fork of an interpreter that has already
//! started. A *fresh* run has a new process.
//!
//! [`same_as_fresh`] compares the two kinds of run. [`trust`] tests when the runner uses each kind.

mod same_as_fresh;
mod trust;

use std::collections::HashMap;
use std::fs;
use std::io::Write;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use tempfile::TempDir;

use super::Python;
use crate::language::config::{ToolConfig, ToolSetting};
use crate::language::{BuildRequest, Builder, Config, Source};
use crate::model::Value;
use crate::problem::Interface;
use crate::worker::{Program, Reply, RunPolicy, Runner};

const CPYTHON: &[&str] = &["python3"];
const PYPY: &[&str] = &["pypy3"];

/// A program that runs its first argument as code. So one build serves many small tests.
const RUN_ARGUMENT: &str = "\
import atexit, gc, io, os, sys, threading, time
exec(sys.argv[1])
";

/// An empty workspace that uses one interpreter.
struct Workspace {
    root: TempDir,
    builder: Builder,
}

impl Workspace {
    /// Returns `None` if `command`, which starts the interpreter, is not installed.
    fn new(command: &[&str]) -> Option<Self> {
        let setting = ToolSetting {
            words: command.iter().map(ToString::to_string).collect(),
            line: 1,
        };
        let tool = ToolConfig {
            command: Some(setting),
            ..ToolConfig::default()
        };
        let config = Config {
            tools: HashMap::from([("python".to_owned(), tool)]),
            ..Config::default()
        };
        let root = tempfile::tempdir().unwrap();
        let cache_folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("target/tmp/cache");
        let is_strict = std::env::var("VERDIKT_STRICT").is_ok_and(|value| value == "1");
        let builder = Builder::new(root.path(), Arc::new(config), cache_folder, is_strict);
        if let Some(reason) = builder.reason_to_skip(&Python) {
            // The test harness would capture and hide the output of `eprintln!`.
            writeln!(std::io::stderr(), "skipped {command:?}: {reason}").unwrap();
            return None;
        }
        Some(Self { root, builder })
    }

    /// Saves a module beside the solution.
    fn write(&self, name: &str, text: &str) {
        fs::write(self.root.path().join(name), text).unwrap();
    }

    fn build(&self, text: &str) -> Program {
        let source = Source {
            path: "s.py".into(),
            language: &Python,
            text: text.to_owned(),
        };
        let interface = Interface::for_whole_program();
        let mut request = BuildRequest::without_checks(&source, &interface);
        request.limits.time = Duration::from_secs(20);
        self.builder.build(&request).unwrap()
    }

    /// Builds a program, and returns the runner that a search would use for it.
    fn search_runner(&self, text: &str) -> Runner {
        Runner::new(self.build(text), RunPolicy::SEARCH)
    }
}

/// Returns the input for a run of [`RUN_ARGUMENT`], which also gets two lines on standard input.
fn snippet(code: &str) -> [Value; 2] {
    [Value::text("1 2\né\n"), Value::text(code)]
}

/// Returns the output of a run, even if the run failed.
fn output(reply: &Reply) -> String {
    match reply.answer() {
        Ok(answer) => answer.as_str().to_owned(),
        Err(failure) => failure.output.text(),
    }
}

fn was_warm(reply: &Reply) -> bool {
    !reply.ran_alone
}
