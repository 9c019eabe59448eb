//! A scratch workspace, and the `verdikt` binary run in it.

pub mod shortcuts;

use std::fs;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc;

use serde_json::{Value, json};
use tempfile::TempDir;

use self::shortcuts::{PATH_WITHOUT_PROXIES, folder_at_usual_path, shared_folder};

pub struct Sandbox {
    folder: TempDir,
}

impl Sandbox {
    /// An empty workspace.
    pub fn new() -> Self {
        let sandbox = Self {
            folder: folder_at_usual_path(),
        };
        fs::create_dir(sandbox.path("cases")).unwrap();
        sandbox
    }

    /// A workspace with the problem `p`: `f(n: integer) -> integer`, where 1, 2 and 3 give 2, 4 and 6.
    pub fn doubling() -> Self {
        let sandbox = Self::new();
        sandbox.problem(&["n: integer"], "integer", json!({}));
        sandbox.cases(&[
            (json!([1]), json!(2)),
            (json!([2]), json!(4)),
            (json!([3]), json!(6)),
        ]);
        sandbox
    }

    /// A workspace with the stdin/stdout problem `p`, which has these further keys, inputs and answers.
    pub fn stdio(mut keys: Value, cases: &[(&str, &str)]) -> Self {
        let sandbox = Self::new();
        keys["io"] = json!("stdio");
        sandbox.write("cases/p/problem.json", keys.to_string());
        let cases: Vec<_> = cases
            .iter()
            .map(|(input, expected)| (json!(input), json!(expected)))
            .collect();
        if !cases.is_empty() {
            sandbox.cases(&cases);
        }
        sandbox
    }

    /// Moves the workspace to a path that no earlier run has used. This is for a test that needs to
    /// see a build happen, when the build depends on the workspace's path.
    pub fn at_new_path(self) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for entry in fs::read_dir(self.root()).unwrap() {
            let entry = entry.unwrap();
            fs::rename(entry.path(), folder.path().join(entry.file_name())).unwrap();
        }
        Self { folder }
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn path(&self, relative: &str) -> PathBuf {
        self.root().join(relative)
    }

    /// For a solution or a variable, which cannot count on the workspace being the current folder.
    pub fn absolute(&self, relative: &str) -> String {
        self.path(relative).to_str().unwrap().to_owned()
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(relative);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// For a test whose programs leave a sign in the workspace, or stand in for a user who changes it.
    pub fn let_programs_write(&self) -> &Self {
        self.write("verdikt.toml", "[sandbox]\nwrite = ['.']")
    }

    pub fn read(&self, relative: &str) -> String {
        fs::read_to_string(self.path(relative)).unwrap()
    }

    /// Declares `p`'s function `f`, with parameters as `"name: type"` and any further keys.
    pub fn problem(&self, params: &[&str], returns: &str, mut keys: Value) -> &Self {
        let param = |text: &&str| {
            text.split_once(": ")
                .map(|(name, ty)| json!({"name": name, "type": ty}))
        };
        keys["name"] = json!("f");
        keys["params"] = params.iter().map(param).collect();
        keys["return"] = json!({"type": returns});
        self.write("cases/p/problem.json", keys.to_string())
    }

    /// Gives `p` these inputs and answers, as the cases `c/1`, `c/2` and so on.
    pub fn cases(&self, cases: &[(Value, Value)]) -> &Self {
        let line = |(input, expected): &(Value, Value)| {
            format!("{}\n", json!({"input": input, "expected": expected}))
        };
        self.write(
            "cases/p/c.jsonl",
            cases.iter().map(line).collect::<String>(),
        )
    }

    pub fn solution(&self, file: &str, text: &str) -> &Self {
        self.write(&format!("solutions/p/{file}"), text)
    }

    /// A Rust solution of `p`, from what follows `pub fn f`.
    pub fn rust(&self, file: &str, function: &str) -> &Self {
        self.solution(
            file,
            &format!("impl Solution {{\n    pub fn f{function}\n}}\n"),
        )
    }

    /// Builds are cached by content, so all sandboxes share one cache, and later runs are quick.
    pub fn prepare(&self, command: &mut Command) {
        for variable in [
            "VERDIKT_ROOT",
            "VERDIKT_ISOLATE",
            "VERDIKT_RUN_ALL",
            "VERDIKT_SANITIZE",
            "VERDIKT_STRICT",
            "CARGO_MANIFEST_DIR",
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "RUST_TEST_THREADS",
        ] {
            command.env_remove(variable);
        }
        command
            .current_dir(self.root())
            .env("PATH", &*PATH_WITHOUT_PROXIES)
            .env("VERDIKT_CACHE_DIR", shared_folder("cache"));
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_verdikt"));
        self.prepare(command.args(arguments));
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        Run::of(&mut self.command(arguments))
    }

    pub fn run_with_stdin(&self, arguments: &[&str], stdin: impl AsRef<[u8]>) -> Run {
        let mut file = tempfile::tempfile().unwrap();
        file.write_all(stdin.as_ref())
            .and_then(|()| file.rewind())
            .unwrap();
        Run::of(self.command(arguments).stdin(file))
    }

    /// The command's document under `--format json`.
    pub fn json(&self, arguments: &[&str]) -> Report {
        self.run(&[arguments, &["--format", "json"]].concat())
            .report()
    }

    pub fn judge(&self) -> Report {
        self.json(&["test"])
    }

    pub fn watch(&self) -> Watch {
        self.keep_running(&["test", "--watch"])
    }

    pub fn keep_running(&self, arguments: &[&str]) -> Watch {
        let mut command = self.command(&[arguments, &["--format", "json"]].concat());
        let mut process = command
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .unwrap();
        let output = serde_json::Deserializer::from_reader(process.stdout.take().unwrap());
        let (sender, documents) = mpsc::channel();
        std::thread::spawn(move || {
            output
                .into_iter()
                .map_while(Result::ok)
                .try_for_each(|document| sender.send(document))
        });
        Watch { process, documents }
    }

    /// Judges with the cache in this sandbox's `cache/`, which a test may then damage or fill.
    pub fn judge_with_own_cache(&self, variables: &[(&str, &str)]) -> Report {
        let mut command = self.command(&["test", "--format", "json"]);
        command
            .env("VERDIKT_CACHE_DIR", self.path("cache"))
            .envs(variables.iter().copied());
        Run::of(&mut command).report()
    }

    /// Runs verdikt from a shell, after `setup` has changed what it inherits.
    pub fn command_after(&self, setup: &str, arguments: &[&str]) -> Command {
        let mut command = Command::new("sh");
        command
            .arg("-c")
            .arg(format!("{setup}\nexec \"$0\" \"$@\""));
        self.prepare(command.arg(env!("CARGO_BIN_EXE_verdikt")).args(arguments));
        command
    }

    /// Saves a shell script that stands in for a tool, and returns the value for the tool's variable.
    pub fn wrapper(&self, script: &str) -> String {
        self.write("wrapper.sh", script);
        format!("sh '{}'", self.absolute("wrapper.sh"))
    }
}

/// A command that prints a document now and then, until it is dropped.
pub struct Watch {
    process: Child,
    documents: mpsc::Receiver<Value>,
}

impl Watch {
    /// The limit only turns a hang into a failure.
    #[track_caller]
    pub fn next(&self) -> Report {
        Report {
            status: 0,
            document: self
                .documents
                .recv_timeout(std::time::Duration::from_secs(60))
                .unwrap(),
        }
    }
}

impl Drop for Watch {
    fn drop(&mut self) {
        self.process
            .kill()
            .and_then(|()| self.process.wait())
            .unwrap();
    }
}

#[derive(Debug)]
pub struct Run {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    pub fn of(command: &mut Command) -> Self {
        let Output {
            status,
            stdout,
            stderr,
        } = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self {
            status: status.code().expect("no signal"),
            stdout: text(stdout),
            stderr: text(stderr),
        }
    }

    /// Checks the exit status, and that the two streams hold all of the pieces.
    #[track_caller]
    pub fn expect(&self, status: i32, pieces: &[&str]) -> &Self {
        let text = format!("{}{}", self.stdout, self.stderr);
        assert_eq!(self.status, status, "{text}");
        assert_has(&text, pieces);
        self
    }

    #[track_caller]
    pub fn report(&self) -> Report {
        let document =
            serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON: {self:#?}"));
        Report {
            status: self.status,
            document,
        }
    }
}

#[derive(Debug)]
pub struct Report {
    pub status: i32,
    pub document: Value,
}

impl Report {
    pub fn results(&self, solution: &str) -> Vec<&Value> {
        self.document["results"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|result| result["solution"] == solution)
            .collect()
    }

    /// Checks a solution's verdicts, given in trial order as `"AC WA AC"`.
    #[track_caller]
    pub fn expect(&self, solution: &str, verdicts: &str) -> &Self {
        let actual: Vec<_> = self
            .results(solution)
            .iter()
            .map(|result| result["verdict"].as_str().unwrap())
            .collect();
        assert_eq!(
            actual.join(" "),
            verdicts,
            "{solution}: {:#} {:#}",
            json!(self.results(solution)),
            self.document["errors"]
        );
        self
    }

    /// The message of a solution's result at this position, from 0.
    pub fn message(&self, solution: &str, position: usize) -> &str {
        self.results(solution)[position]["message"]
            .as_str()
            .unwrap()
    }

    /// Each error as `path:line: message`.
    pub fn errors(&self) -> Vec<String> {
        let describe = |error: &Value| {
            let line = error["line"]
                .as_u64()
                .map(|line| format!(":{line}"))
                .unwrap_or_default();
            format!(
                "{}{line}: {}",
                error["path"].as_str().unwrap_or_default(),
                error["message"].as_str().unwrap()
            )
        };
        self.document["errors"]
            .as_array()
            .unwrap()
            .iter()
            .map(describe)
            .collect()
    }

    /// Checks that the run failed with exactly one error, which holds all of the pieces.
    #[track_caller]
    pub fn expect_error(&self, pieces: &[&str]) -> &Self {
        let errors = self.errors();
        assert_eq!((self.status, errors.len()), (2, 1), "{errors:#?}");
        assert_has(&errors[0], pieces);
        self
    }
}

#[track_caller]
pub fn assert_has(text: &str, pieces: &[&str]) {
    for piece in pieces {
        assert!(text.contains(piece), "no {piece:?} in:\n{text}");
    }
}

/// Waits for something that another process is about to do. The limit only turns a hang into a failure.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let start = std::time::Instant::now();
    while !is_so() {
        assert!(start.elapsed().as_secs() < 60, "never came true: {what}");
        std::thread::sleep(std::time::Duration::from_millis(10));
    }
}

/// The command that verdikt would use for a tool, as shell words.
pub fn tool(variable: &str, usual: &str) -> String {
    std::env::var(variable).unwrap_or_else(|_| usual.to_owned())
}

/// Whether a shell command runs and succeeds on this machine.
pub fn succeeds(command: &str) -> bool {
    Command::new("sh")
        .args(["-c", command])
        .output()
        .unwrap()
        .status
        .success()
}

/// Says why the test is skipped, past the capture of its output. Under `VERDIKT_STRICT` no test may
/// be skipped, so the test fails instead.
#[track_caller]
pub fn note_skip(reason: &str) {
    let is_strict = std::env::var("VERDIKT_STRICT").is_ok_and(|value| !matches!(&*value, "" | "0"));
    assert!(!is_strict, "{reason}, and VERDIKT_STRICT is set");
    let test = std::thread::current().name().unwrap_or_default().to_owned();
    std::io::stderr()
        .write_all(format!("skipped {test}: {reason}\n").as_bytes())
        .unwrap();
}

/// Makes a test, for each language listed, of a function that takes a `&Language`.
macro_rules! in_languages {
    ($test:ident: $($language:ident)+) => {
        mod $test {
            $(#[test]
            fn $language() {
                let language = &$crate::support::in_languages!(@ $language);
                if !language.is_missing() {
                    super::$test(language);
                }
            })+
        }
    };
    (@ rust) => { $crate::languages::RUST };
    (@ java) => { $crate::languages::JAVA };
    (@ cpp) => { $crate::languages::CPP };
    (@ python) => { $crate::languages::PYTHON };
}
pub(crate) use in_languages;

/// A whole program that prints its input, byte for byte.
pub const ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";
/// A right solution of [`Sandbox::doubling`], for [`Sandbox::rust`].
pub const DOUBLE: &str = "(n: i32) -> i32 { n * 2 }";
/// The same, but wrong for 2.
pub const WRONG_FOR_TWO: &str = "(n: i32) -> i32 { if n == 2 { 5 } else { n * 2 } }";
