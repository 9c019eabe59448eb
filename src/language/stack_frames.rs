//! Turns the stack trace of a crashed program into lines of the user's own files.
//!
//! Each step of a trace is a file and a line, or an address in native code. `addr2line` translates
//! the addresses. The steps that are in the user's files become *frames*, which have the text of
//! the line too. The steps in libraries and in verdikt's own code are dropped.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::builder::Builder;
use super::error::BuildResult;
use super::toolchain::ToolSpec;
use crate::error::Error;
use crate::model::{SourceFrame, Trace, TraceStep, merge_repeats};
use crate::worker::{Program, tool};

const ADDR2LINE: ToolSpec = ToolSpec {
    // `verdikt.toml` has no section for this tool.
    section: "",
    variable: "VERDIKT_ADDR2LINE",
    names: &["addr2line", "llvm-addr2line"],
    version_arguments: &["--version"],
    package: "binutils",
    min_version: None,
};

#[derive(Clone, PartialEq)]
struct SourceLine {
    path: PathBuf,
    /// The first line of a file has the number 1.
    number: usize,
}

/// The source lines of each address. The first is the line of the code at that address. If that
/// code was inlined, the lines of the calls to it follow.
type LinesByAddress = HashMap<u64, Vec<SourceLine>>;

impl Builder {
    /// Checks that `addr2line` is installed. Without it, there is no point in making a build with
    /// debug information to explain a crash.
    pub fn check_symbolizer(&self) -> BuildResult<()> {
        self.check_tools(&[ADDR2LINE])
    }

    /// Fills in the frames of each trace of `program`. The traces are handled together, so that
    /// `addr2line` runs only once.
    pub fn resolve_frames(&self, program: &Program, traces: Vec<&mut Trace>) -> BuildResult<()> {
        let mut addresses = Vec::new();
        for trace in &traces {
            for (step, _) in &trace.steps {
                if let TraceStep::Address(address) = step {
                    addresses.push(*address);
                }
            }
        }
        addresses.sort();
        addresses.dedup();
        let lines_by_address = self.run_addr2line(program, &addresses)?;

        let mut file_contents = HashMap::new();
        for trace in traces {
            let mut frames = Vec::new();
            for (line, times) in self.user_lines(trace, &lines_by_address) {
                // Each file is read only once. A file that cannot be read gives no frames. Nor does
                // line number 0, which means that the line is unknown.
                let contents = file_contents
                    .entry(line.path.clone())
                    .or_insert_with(|| fs::read(self.root.join(&line.path)).ok());
                if let Some(contents) = contents
                    && line.number > 0
                {
                    frames.push(SourceFrame {
                        code: text_of_line(contents, line.number),
                        path: line.path,
                        line: line.number,
                        times,
                    });
                }
            }
            trace.frames = frames;
        }
        Ok(())
    }

    /// Returns the lines of a trace that are in the user's files, each with the number of times
    /// that it is on the stack.
    fn user_lines(&self, trace: &Trace, by_address: &LinesByAddress) -> Vec<(SourceLine, usize)> {
        let mut user_lines = Vec::new();
        for (step, times) in &trace.steps {
            let lines = match step {
                TraceStep::Address(address) => by_address.get(address).cloned().unwrap_or_default(),
                TraceStep::Line(path, number) => vec![SourceLine {
                    path: path.clone(),
                    number: *number,
                }],
            };
            for line in lines {
                if let Some(path) = self.user_file_path(&line.path) {
                    user_lines.push((SourceLine { path, ..line }, *times));
                }
            }
        }
        merge_repeats(user_lines)
    }

    /// Returns the path of a user's file from the workspace's root. Returns `None` for a file that
    /// belongs to the system, is in the cache, or is in a hidden folder such as `.venv`.
    fn user_file_path(&self, path: &Path) -> Option<PathBuf> {
        let absolute = self.root.join(path);
        // This removes each `..` together with the folder before it.
        let mut from_root = PathBuf::new();
        for name in absolute.strip_prefix(&self.root).ok()? {
            if name == ".." && from_root.file_name().is_some() {
                from_root.pop();
            } else {
                from_root.push(name);
            }
        }
        let is_hidden = from_root
            .iter()
            .any(|name| name.as_encoded_bytes().starts_with(b".") && name != "..");
        if is_hidden || self.cache.contains(&absolute) {
            return None;
        }
        Some(from_root)
    }

    fn run_addr2line(&self, program: &Program, addresses: &[u64]) -> BuildResult<LinesByAddress> {
        if addresses.is_empty() {
            return Ok(LinesByAddress::new());
        }
        let mut command = self.tool(&ADDR2LINE)?.command();
        // `-a` prints each address before its lines, and `-i` adds the lines of inlined calls.
        command.args(["-a", "-i", "-e"]).arg(&program.command[0]);
        command.args(addresses.iter().map(|address| format!("{address:#x}")));
        let finished = tool::run(command, tool::COMPILER_LIMITS)
            .map_err(Error::io("addr2line", "run this program"))?;
        Ok(parse_addr2line_output(&finished.output))
    }
}

/// Parses output in which a line such as `0x4011a6` is followed by lines such as `a.cpp:7`.
/// A note such as ` (discriminator 2)` may follow the line number.
fn parse_addr2line_output(output: &str) -> LinesByAddress {
    let mut lines_by_address = LinesByAddress::new();
    let mut current_address = 0;
    for text in output.lines() {
        if let Some(digits) = text.strip_prefix("0x")
            && let Ok(address) = u64::from_str_radix(digits, 16)
        {
            current_address = address;
        } else if let Some((path, after_colon)) = text.rsplit_once(':')
            && let Some(digits) = after_colon.split(' ').next()
            && let Ok(number) = digits.parse()
        {
            let lines = lines_by_address.entry(current_address).or_default();
            lines.push(SourceLine {
                path: path.into(),
                number,
            });
        }
    }
    lines_by_address
}

/// Returns one line of a file, ready to print. The result is empty if the file has no such line.
fn text_of_line(contents: &[u8], number: usize) -> String {
    const BYTE_ORDER_MARK: char = '\u{feff}';
    let line = contents.split(|&byte| byte == b'\n').nth(number - 1);
    let text = String::from_utf8_lossy(line.unwrap_or_default());
    text.replace([BYTE_ORDER_MARK, '\0'], "").trim().to_owned()
}
