//! An interactive problem's other party, and what it and a solution said to each other.

use std::path::PathBuf;

use super::{CheckerStyle, Limits, Printed};

#[derive(Debug, Clone)]
pub struct Interactor {
    /// Relative to the workspace's root.
    pub path: PathBuf,
    pub text: String,
    pub style: CheckerStyle,
    /// After the convention's own.
    pub arguments: Vec<String>,
    pub limits: Limits,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    Interactor,
    Solution,
}

#[derive(Debug, Clone)]
pub struct Dialogue {
    /// Each starts with its speaker.
    pub lines: Printed,
    /// What the interactor said, as it said it.
    pub heard: Printed,
    /// Who has begun a line, and not ended it.
    speaking: Option<Speaker>,
}

impl Dialogue {
    pub fn new(is_whole: bool) -> Self {
        Self {
            lines: Printed::new(is_whole),
            heard: Printed::new(is_whole),
            speaking: None,
        }
    }

    pub fn push(&mut self, speaker: Speaker, bytes: &[u8]) {
        let label = if speaker == Speaker::Solution {
            "  solution │ "
        } else {
            "interactor │ "
        };
        let mut lines = Vec::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.speaking != Some(speaker) {
                lines.extend(self.speaking.map(|_| b'\n'));
                lines.extend_from_slice(label.as_bytes());
            }
            lines.extend_from_slice(piece);
            self.speaking = (!piece.ends_with(b"\n")).then_some(speaker);
        }
        self.lines.push(&lines);
        if speaker == Speaker::Interactor {
            self.heard.push(bytes);
        }
    }

    pub fn is_mid_line(&self) -> bool {
        self.speaking.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_one_speaker_however_the_reads_fall() {
        let turns = [
            (Speaker::Interactor, "2\n\nGuess: "),
            (Speaker::Solution, "? 1\n"),
            (Speaker::Interactor, "<\n"),
        ];
        for read_size in 1..12 {
            let mut dialogue = Dialogue::new(false);
            for (speaker, text) in turns {
                text.as_bytes()
                    .chunks(read_size)
                    .for_each(|chunk| dialogue.push(speaker, chunk));
            }
            let lines = "interactor │ 2\ninteractor │ \ninteractor │ Guess: \n  solution │ ? 1\ninteractor │ <\n";
            assert_eq!(
                [dialogue.lines.text(), dialogue.heard.text()],
                [lines, "2\n\nGuess: <\n"]
            );
        }
    }
}
