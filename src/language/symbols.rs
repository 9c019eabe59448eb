//! From the steps that a crashed process told to the lines of the user's own files.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use itertools::Itertools;

use super::toolchain::Wanted;
use super::{Builder, Built};
use crate::error::Error;
use crate::model::{Frame, Step, Trace, fold_repeats};
use crate::worker::{Program, tool};

const ADDR2LINE: Wanted = Wanted {
    section: "",
    variable: "VERDIKT_ADDR2LINE",
    candidates: &["addr2line", "llvm-addr2line"],
    version_query: &["--version"],
    package: "binutils",
    oldest: None,
};

/// For each address: its own line, then those at which its function was inlined.
type Lines = HashMap<u64, Vec<(PathBuf, usize)>>;

impl Builder {
    /// Fails if addresses could not be looked up, so that no build with symbols is made in vain.
    pub fn find_symbolizer(&self) -> Built<()> {
        self.tool(&ADDR2LINE).map(drop)
    }

    /// Gives each trace of this program its frames. They are done together, as that takes one run of a tool.
    pub fn find_frames(&self, program: &Program, traces: Vec<&mut Trace>) -> Built<()> {
        let steps = traces.iter().flat_map(|trace| &trace.steps);
        let addresses = steps.filter_map(|(step, _)| {
            if let Step::Address(at) = step {
                Some(*at)
            } else {
                None
            }
        });
        let lines = self.look_up(program, addresses.unique().collect())?;
        let mut texts = HashMap::new();
        for trace in traces {
            let mut own = Vec::new();
            for (step, times) in &trace.steps {
                let places = match step {
                    Step::Address(address) => lines.get(address).cloned().unwrap_or_default(),
                    Step::Line(path, line) => vec![(path.clone(), *line)],
                };
                own.extend(
                    places
                        .iter()
                        .filter_map(|(path, line)| Some(((self.own_file(path)?, *line), *times))),
                );
            }
            let frame = |((path, line), times): ((PathBuf, usize), usize)| {
                let text = texts
                    .entry(path.clone())
                    .or_insert_with(|| fs::read(self.root.join(&path)).ok());
                let code = text
                    .as_ref()?
                    .split(|&byte| byte == b'\n')
                    .nth(line.checked_sub(1)?);
                let code = String::from_utf8_lossy(code.unwrap_or_default())
                    .replace(['\u{feff}', '\0'], "");
                Some(Frame {
                    path,
                    line,
                    code: code.trim().to_owned(),
                    times,
                })
            };
            trace.frames = fold_repeats(own).into_iter().filter_map(frame).collect();
        }
        Ok(())
    }

    /// Its path from the root, unless it is the system's, ours, or in a hidden folder such as `.venv`.
    fn own_file(&self, path: &Path) -> Option<PathBuf> {
        let whole = self.root.join(path);
        let mut inside = PathBuf::new();
        for name in whole.strip_prefix(&self.root).ok()? {
            match name == ".." && inside.file_name().is_some() {
                true => _ = inside.pop(),
                false => inside.push(name),
            }
        }
        let is_hidden = inside
            .iter()
            .any(|name| name.as_encoded_bytes().starts_with(b".") && name != "..");
        (!is_hidden && !self.cache.holds(&whole)).then_some(inside)
    }

    fn look_up(&self, program: &Program, addresses: Vec<u64>) -> Built<Lines> {
        if addresses.is_empty() {
            return Ok(Lines::new());
        }
        let mut command = self.tool(&ADDR2LINE)?.command();
        command.args(["-a", "-i", "-e"]).arg(&program.command[0]);
        command.args(addresses.iter().map(|address| format!("{address:#x}")));
        let output = tool::run(command, tool::ONE_FILE)
            .map_err(Error::io("addr2line", "run it"))?
            .output;
        let (mut lines, mut address) = (Lines::new(), 0);
        for text in output.lines() {
            if let Some(Ok(next)) = text
                .strip_prefix("0x")
                .map(|digits| u64::from_str_radix(digits, 16))
            {
                address = next;
            } else if let Some((path, rest)) = text.rsplit_once(':')
                && let Some(Ok(line)) = rest.split(' ').next().map(str::parse)
            {
                lines.entry(address).or_default().push((path.into(), line));
            }
        }
        Ok(lines)
    }
}
