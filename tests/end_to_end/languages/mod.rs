//! One suite that every language passes, and what is particular to each.

mod confinement;
mod conformance;
mod cpp;
mod crashes;
mod java;
mod python;
mod sanitizers;
mod table;
mod toolchains;

use std::path::Path;
use std::sync::OnceLock;

use serde_json::json;

use crate::support::{Report, Run, Sandbox, note_skip};

pub struct Language {
    name: &'static str,
    extension: &'static str,
    /// The `verdikt.toml` that chooses its toolchain.
    config: &'static str,
    is_present: OnceLock<bool>,
}

pub static RUST: Language = Language::new("rust", "rs");
pub static JAVA: Language = Language::new("java", "java");
pub static CPP: Language = Language::new("cpp", "cpp");
pub static PYTHON: Language = Language::new("python", "py");
pub static PYPY: Language = Language::new("python", "py").chosen_by("[python]\ncommand = 'pypy3'");
static C: Language = Language::new("c", "c");
static GO: Language = Language::new("go", "go");
static JAVASCRIPT: Language = Language::new("javascript", "js");
pub static KOTLIN: Language = Language::new("kotlin", "kt");

impl Language {
    const fn new(name: &'static str, extension: &'static str) -> Self {
        Self {
            name,
            extension,
            config: "",
            is_present: OnceLock::new(),
        }
    }

    const fn chosen_by(mut self, config: &'static str) -> Self {
        self.config = config;
        self
    }

    /// Whether the test must be skipped for lack of this toolchain.
    pub fn is_missing(&self) -> bool {
        let is_present = *self.is_present.get_or_init(|| {
            let sandbox = Sandbox::stdio(json!({}), &[("", "")]);
            self.choose_toolchain(&sandbox);
            let listing = sandbox.solution(&self.file("s"), "").run(&[
                "libtest",
                "--",
                "--list",
                "--ignored",
            ]);
            !listing.expect(0, &[]).stdout.contains("p::s.")
        });
        if !is_present {
            note_skip(&format!("there is no {} toolchain", self.name));
        }
        !is_present
    }

    /// Python before 3.11 takes about 800 bytes a level, and so runs out of memory before stack.
    fn recursion_is_costly(&self) -> bool {
        self.name == "python" && {
            let sandbox = Sandbox::doubling();
            self.choose_toolchain(&sandbox)
                .solution("s.py", "def f(n): return sys.version_info[1]");
            sandbox.cases(&[(json!([0]), json!(9)), (json!([0]), json!(10))]);
            sandbox
                .judge()
                .results("s.py")
                .iter()
                .any(|result| result["verdict"] == "AC")
        }
    }

    fn choose_toolchain<'a>(&self, sandbox: &'a Sandbox) -> &'a Sandbox {
        sandbox.write("verdikt.toml", self.config)
    }

    pub fn file(&self, stem: &str) -> String {
        format!("{stem}.{}", self.extension)
    }

    fn fixture(&self, stem: &str) -> String {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"))
            .join("tests/fixtures/languages")
            .join(self.name);
        std::fs::read_to_string(folder.join(self.file(stem))).unwrap()
    }

    /// Puts a fixture among `p`'s solutions, and returns its id.
    fn submit(&self, sandbox: &Sandbox, stem: &str) -> String {
        self.choose_toolchain(sandbox)
            .solution(&self.file(stem), &self.fixture(stem));
        self.file(stem)
    }

    /// Its own of four things, given for Rust, Java, C++ and Python.
    pub fn choose<T>(&self, [rust, java, cpp, python]: [T; 4]) -> T {
        match self.name {
            "rust" => rust,
            "java" => java,
            "cpp" => cpp,
            _ => python,
        }
    }
}

/// Judges in a locale that knows only ASCII.
fn judge(sandbox: &Sandbox) -> Report {
    judge_with(sandbox, &[("LC_ALL", "C"), ("PYTHONIOENCODING", "ascii")])
}

pub fn judge_with(sandbox: &Sandbox, variables: &[(&str, &str)]) -> Report {
    Run::of(
        sandbox
            .command(&["test", "--format", "json"])
            .envs(variables.iter().copied()),
    )
    .report()
}
