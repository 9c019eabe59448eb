//! Works out which call printed which text.
//!
//! One worker process makes many calls, and they all print to the same pipe. After each call, the
//! worker writes a fixed [`MARKER`] to that pipe. This file splits the stream at those markers.

use std::collections::VecDeque;

use crate::model::CapturedOutput;
use crate::worker::protocol::MARKER;

/// Collects a worker's stdout and stderr, and hands them out call by call.
pub struct OutputSplitter {
    /// The text of each call whose marker has arrived, with the oldest call first.
    finished: VecDeque<CapturedOutput>,
    /// The text after the last marker.
    current: CapturedOutput,
    /// The last bytes of the stream, if they could be the start of a marker.
    pending: Vec<u8>,
}

impl OutputSplitter {
    /// Creates a splitter. `empty_output` has no text yet, but carries the setting for how much of
    /// each call's text is kept.
    pub fn new(empty_output: CapturedOutput) -> Self {
        Self {
            finished: VecDeque::new(),
            current: empty_output,
            pending: Vec::new(),
        }
    }

    /// Adds the next bytes of the stream. They may start or end in the middle of a marker.
    pub fn push(&mut self, bytes: &[u8]) {
        self.pending.extend_from_slice(bytes);
        let mut text_start = 0;
        for offset in memchr::memchr_iter(MARKER[0], &self.pending) {
            if self.pending[offset..].starts_with(MARKER) {
                self.current.push(&self.pending[text_start..offset]);
                self.finished.push_back(self.current.take());
                text_start = offset + MARKER.len();
            }
        }
        let text_end = self.pending.len() - partial_marker_length(&self.pending[text_start..]);
        self.current.push(&self.pending[text_start..text_end]);
        self.pending.drain(..text_end);
    }

    pub fn has_finished_call(&self) -> bool {
        !self.finished.is_empty()
    }

    /// Returns how much has been printed so far by the oldest call whose text has not been taken.
    pub fn oldest_call_bytes(&self) -> u64 {
        self.finished.front().unwrap_or(&self.current).total_bytes()
    }

    /// Removes and returns the text of the oldest call, even if its marker has not arrived. A call
    /// that crashes never writes its marker.
    pub fn take_oldest_call(&mut self) -> CapturedOutput {
        if let Some(printed) = self.finished.pop_front() {
            return printed;
        }
        self.current.push(&self.pending);
        self.pending.clear();
        self.current.take()
    }
}

/// Returns how many bytes at the end of `bytes` match the start of a marker.
fn partial_marker_length(bytes: &[u8]) -> usize {
    (1..MARKER.len())
        .rfind(|&length| bytes.ends_with(&MARKER[..length]))
        .unwrap_or(0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn output_is_split_at_markers_for_any_read_size() {
        let stream = [&b"one\xFF"[..], MARKER, MARKER, b"three"].concat();
        for read_size in 1..=stream.len() {
            let mut splitter = OutputSplitter::new(CapturedOutput::default());
            for chunk in stream.chunks(read_size) {
                splitter.push(chunk);
            }
            assert_eq!(splitter.take_oldest_call().text(), "one\u{fffd}");
            assert_eq!(splitter.take_oldest_call().text(), "");
            assert_eq!(splitter.take_oldest_call().text(), "three");
        }
    }
}
