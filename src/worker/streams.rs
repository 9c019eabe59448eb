//! A whole program's input and output. They are files, not pipes: the program may leave its input unread,
//! it never waits for us, and what it wrote is still there after it has been killed.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::os;
use super::scratch::Unusable;
use crate::model::{Fault, Value, Verdict};
use crate::problem::{Delivery, Interface};

/// The files that a problem has in the place of standard input and output.
#[derive(Default)]
pub struct NamedFiles {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
}

impl NamedFiles {
    pub fn in_folder(folder: &Path, delivery: &Delivery) -> Self {
        let Delivery::Files { input, output } = delivery else {
            return Self::default();
        };
        let [input, output] = [input, output].map(|name| Some(folder.join(name.as_ref()?)));
        Self { input, output }
    }

    /// Writes the input's file, if it has one. Returns what is left for standard input.
    pub fn deliver<'t>(&self, text: &'t [u8]) -> io::Result<&'t [u8]> {
        let Some(path) = &self.input else {
            return Ok(text);
        };
        fs::write(path, text).map_err(Unusable::wrap)?;
        Ok(&[])
    }

    /// Nothing unless the program has made it. A link or a pipe could lead anywhere, or never end.
    pub fn written(&self) -> Option<&Path> {
        self.output
            .as_deref()
            .filter(|path| path.symlink_metadata().is_ok_and(|it| it.is_file()))
    }

    /// One that stays leaves the folder unfit for another run, which then gets a new one.
    pub fn remove(&self) {
        self.input
            .iter()
            .chain(&self.output)
            .for_each(|path| _ = fs::remove_file(path));
    }

    /// For a program that may have crashed because it looked for its input in the usual place.
    pub fn hint(&self) -> Option<String> {
        let name = self
            .input
            .as_ref()
            .filter(|_| self.written().is_none())?
            .file_name()?
            .display();
        Some(format!(
            "this problem's input is in the file `{name}`, and standard input is empty"
        ))
    }
}

pub struct Streams {
    pub stdin: File,
    pub stdout: File,
    pub named: NamedFiles,
    pub max_output_bytes: u64,
}

impl Streams {
    pub fn new(named: NamedFiles, max_output_bytes: u64) -> io::Result<Self> {
        Ok(Self {
            stdin: os::scratch_file()?,
            stdout: os::scratch_file()?,
            named,
            max_output_bytes,
        })
    }

    /// Readies them for a run. Returns the values beyond the signature's, which are the program's arguments.
    pub fn lay_out<'a>(
        &mut self,
        interface: &Interface,
        input: &'a [Value],
    ) -> io::Result<&'a [Value]> {
        for mut file in [&self.stdin, &self.stdout] {
            file.set_len(0)?;
            file.rewind()?;
        }
        let (input, arguments) = input.split_at(interface.input_names().len());
        let text = interface.text_of(input);
        self.stdin
            .write_all_at(self.named.deliver(text.map_or(&[], Value::as_bytes))?, 0)?;
        Ok(arguments)
    }

    pub fn is_overfull(&self) -> bool {
        let metadata = self
            .named
            .output
            .as_ref()
            .map_or_else(|| self.stdout.metadata(), fs::metadata);
        metadata.is_ok_and(|metadata| metadata.len() > self.max_output_bytes)
    }

    /// A file that was never made is no answer, not even an empty one.
    pub fn output(&self) -> io::Result<Result<Vec<u8>, Fault>> {
        let opened = self.named.written().map(File::open).transpose()?;
        if let (Some(name), None) = (
            self.named.output.as_deref().and_then(Path::file_name),
            &opened,
        ) {
            let reason = format!(
                "it wrote no file `{}`, which is where this problem's output goes",
                name.display()
            );
            return Ok(Err(Fault::new(Verdict::WrongAnswer, reason)));
        }
        let file = opened.as_ref().unwrap_or(&self.stdout);
        let mut output = vec![0; file.metadata()?.len().min(self.max_output_bytes) as usize];
        file.read_exact_at(&mut output, 0)?;
        Ok(Ok(output))
    }
}
