//! Divides a worker's stdout and stderr among its calls, in bounded memory.

use std::collections::VecDeque;
use std::mem;

use super::protocol::MARKER;
use crate::model::Printed;

#[derive(Default)]
pub struct Prints {
    finished: VecDeque<Printed>,
    current: Printed,
    /// The end of the stream, while it may yet turn out to be a marker.
    undecided: Vec<u8>,
}

impl Prints {
    pub fn new(are_whole: bool) -> Self {
        Self {
            current: Printed::new(are_whole),
            ..Self::default()
        }
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.undecided.extend_from_slice(bytes);
        let mut start = 0;
        for at in memchr::memchr_iter(MARKER[0], &self.undecided) {
            if self.undecided[at..].starts_with(MARKER) {
                self.current.push(&self.undecided[start..at]);
                self.finished.push_back(self.current.take());
                start = at + MARKER.len();
            }
        }
        let rest = &self.undecided[start..];
        let held = (1..MARKER.len())
            .rev()
            .find(|&length| rest.ends_with(&MARKER[..length]))
            .unwrap_or(0);
        self.current.push(&rest[..rest.len() - held]);
        self.undecided.drain(..self.undecided.len() - held);
    }

    pub fn has_finished_call(&self) -> bool {
        !self.finished.is_empty()
    }

    /// How much the oldest call has printed.
    pub fn oldest_bytes(&self) -> u64 {
        self.finished.front().unwrap_or(&self.current).total_bytes()
    }

    /// The oldest call's prints, whether or not it finished.
    pub fn take_oldest(&mut self) -> Printed {
        self.finished.pop_front().unwrap_or_else(|| {
            self.current.push(&mem::take(&mut self.undecided));
            self.current.take()
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn calls_are_told_apart_however_the_reads_fall() {
        let stream = [&b"one\xFF"[..], MARKER, MARKER, b"three"].concat();
        for read_size in 1..=stream.len() {
            let mut prints = Prints::default();
            stream
                .chunks(read_size)
                .for_each(|chunk| prints.push(chunk));
            assert_eq!(
                [(); 3].map(|()| prints.take_oldest().text()),
                ["one\u{fffd}", "", "three"]
            );
        }
    }
}
