//! The files that hold the input and the output of a whole program.
//!
//! A whole program is a solution that reads standard input and writes standard output. verdikt
//! connects those two streams to files and not to pipes, for three reasons: the program may leave
//! its input unread, it never has to wait for verdikt, and its output is still there after it has
//! been killed.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use super::os;
use super::temp::TempFolderError;
use crate::model::{RunFailure, Value, Verdict};
use crate::problem::{Delivery, Interface};

/// The files that some problems use instead of standard input and output, such as `sum.in` and
/// `sum.out`. A path is `None` if the problem uses the standard stream.
#[derive(Default)]
pub struct NamedFiles {
    pub input: Option<PathBuf>,
    pub output: Option<PathBuf>,
}

impl NamedFiles {
    /// Returns the paths of the problem's files for a program that runs in `folder`.
    pub fn in_folder(folder: &Path, delivery: &Delivery) -> Self {
        let Delivery::Files { input, output } = delivery else {
            return Self::default();
        };
        Self {
            input: input.as_ref().map(|name| folder.join(name)),
            output: output.as_ref().map(|name| folder.join(name)),
        }
    }

    /// Writes `text` to the input file, if the problem has one. Returns the text for standard
    /// input: nothing if there is an input file, and otherwise all of `text`.
    pub fn write_input<'t>(&self, text: &'t [u8]) -> io::Result<&'t [u8]> {
        let Some(path) = &self.input else {
            return Ok(text);
        };
        fs::write(path, text).map_err(TempFolderError::wrap)?;
        Ok(&[])
    }

    /// Returns the path of the output file, if the program has created it as a regular file.
    ///
    /// A symbolic link does not count because it could lead anywhere, and a pipe does not count
    /// because reading it might never end.
    pub fn created_output(&self) -> Option<&Path> {
        let path = self.output.as_deref()?;
        let metadata = path.symlink_metadata().ok()?;
        if metadata.is_file() { Some(path) } else { None }
    }

    /// Removes both files after a run. If that fails, the folder is not empty, and the runner then
    /// gives the next run a new folder. So the error can be ignored.
    pub fn remove(&self) {
        for path in [&self.input, &self.output].into_iter().flatten() {
            let _ = fs::remove_file(path);
        }
    }

    /// Returns a hint for a program that may have crashed because it read standard input instead
    /// of the input file. A program that has created its output file knows about the files, and
    /// gets no hint.
    pub fn input_file_hint(&self) -> Option<String> {
        let path = self.input.as_ref()?;
        if self.created_output().is_some() {
            return None;
        }
        let name = path.file_name()?.display();
        Some(format!(
            "this problem's input is in the file `{name}`, and standard input is empty"
        ))
    }
}

/// All the input and output files of a whole program. They are reused from one run to the next.
pub struct StdioFiles {
    pub stdin: File,
    pub stdout: File,
    pub named_files: NamedFiles,
    pub max_output_bytes: u64,
}

impl StdioFiles {
    pub fn new(named_files: NamedFiles, max_output_bytes: u64) -> io::Result<Self> {
        Ok(Self {
            stdin: os::anonymous_file()?,
            stdout: os::anonymous_file()?,
            named_files,
            max_output_bytes,
        })
    }

    /// Empties the files, and writes the input for the next run.
    ///
    /// `values` holds the problem's input, followed by any command-line arguments for the program.
    /// Returns those arguments.
    pub fn prepare_run<'a>(
        &mut self,
        interface: &Interface,
        values: &'a [Value],
    ) -> io::Result<&'a [Value]> {
        for mut file in [&self.stdin, &self.stdout] {
            file.set_len(0)?;
            file.rewind()?;
        }
        let (input, arguments) = values.split_at(interface.input_names().len());
        let text = interface.input_text(input).map(Value::as_bytes);
        let stdin_text = self.named_files.write_input(text.unwrap_or_default())?;
        // The program shares our position in the file, so this write must not move the position.
        self.stdin.write_all_at(stdin_text, 0)?;
        Ok(arguments)
    }

    pub fn is_output_too_large(&self) -> bool {
        let metadata = match &self.named_files.output {
            Some(path) => fs::metadata(path),
            None => self.stdout.metadata(),
        };
        metadata.is_ok_and(|metadata| metadata.len() > self.max_output_bytes)
    }

    /// Reads the program's output, up to the output limit.
    ///
    /// The inner result is a failure with the verdict `WA` if the program did not create the
    /// problem's output file. A missing file does not count as an empty answer.
    pub fn read_output(&self) -> io::Result<Result<Vec<u8>, RunFailure>> {
        if let Some(path) = self.named_files.created_output() {
            let output = self.read_up_to_limit(&File::open(path)?)?;
            return Ok(Ok(output));
        }
        if let Some(path) = &self.named_files.output
            && let Some(name) = path.file_name()
        {
            let reason = format!(
                "the program did not create `{}`; this problem's output must go to that file",
                name.display()
            );
            return Ok(Err(RunFailure::new(Verdict::WrongAnswer, reason)));
        }
        let output = self.read_up_to_limit(&self.stdout)?;
        Ok(Ok(output))
    }

    fn read_up_to_limit(&self, file: &File) -> io::Result<Vec<u8>> {
        let length = file.metadata()?.len().min(self.max_output_bytes);
        let mut bytes = vec![0; length as usize];
        file.read_exact_at(&mut bytes, 0)?;
        Ok(bytes)
    }
}
