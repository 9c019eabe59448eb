//! A whole program's standard input and output. They are files, not pipes: the program may leave its input
//! unread, it never waits for us, and what it wrote is still there after it has been killed.

use std::fs::File;
use std::io::{self, Seek};
use std::os::unix::fs::FileExt;

use super::os;
use crate::model::{Interface, Value};

pub const MOST_OUTPUT_BYTES: usize = 64 << 20;

pub struct Streams {
    pub stdin: File,
    pub stdout: File,
}

impl Streams {
    pub fn new() -> io::Result<Self> {
        Ok(Self { stdin: os::scratch_file()?, stdout: os::scratch_file()? })
    }

    /// Readies them for a run. Returns the values beyond the signature's, which are the program's arguments.
    pub fn lay_out<'a>(&mut self, interface: &Interface, input: &'a [Value]) -> io::Result<&'a [Value]> {
        for mut file in [&self.stdin, &self.stdout] {
            file.set_len(0)?;
            file.rewind()?;
        }
        let (input, arguments) = input.split_at(interface.input_names().len());
        self.stdin.write_all_at(interface.text_of(input).map_or(&[], Value::as_bytes), 0)?;
        Ok(arguments)
    }

    pub fn is_overfull(&self) -> bool {
        self.stdout.metadata().is_ok_and(|metadata| metadata.len() > MOST_OUTPUT_BYTES as u64)
    }

    pub fn output(&self) -> io::Result<Vec<u8>> {
        let mut output = vec![0; self.stdout.metadata()?.len().min(MOST_OUTPUT_BYTES as u64) as usize];
        self.stdout.read_exact_at(&mut output, 0)?;
        Ok(output)
    }
}
