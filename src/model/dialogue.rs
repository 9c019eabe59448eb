//! The data of an interactive problem. There, the solution talks over stdin and stdout with a
//! program called the *interactor*, which answers its questions and decides the verdict.

use std::path::PathBuf;

use super::{CapturedOutput, CheckerStyle, Limits};

/// An interactor's source, and how to run it.
#[derive(Debug, Clone)]
pub struct Interactor {
    /// The path is relative to the workspace's root.
    pub path: PathBuf,
    pub text: String,
    pub style: CheckerStyle,
    /// The user's own arguments. They come after the arguments that `style` requires.
    pub arguments: Vec<String>,
    pub limits: Limits,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Speaker {
    Interactor,
    Solution,
}

/// A record of what the interactor and the solution wrote to each other.
#[derive(Debug, Clone)]
pub struct Dialogue {
    /// The lines of both sides in order, each with its speaker's name in front.
    pub lines: CapturedOutput,
    /// Only what the interactor wrote, with no names added. This was the solution's input.
    pub interactor_output: CapturedOutput,
    /// The speaker whose last line has no newline yet, if there is one.
    unfinished_line: Option<Speaker>,
}

impl Dialogue {
    /// Unless `keeps_everything` is set, only the start and the end of a long dialogue are kept.
    pub fn new(keeps_everything: bool) -> Self {
        Self {
            lines: CapturedOutput::new(keeps_everything),
            interactor_output: CapturedOutput::new(keeps_everything),
            unfinished_line: None,
        }
    }

    /// Records some output of one side. The bytes may start or end in the middle of a line.
    pub fn push(&mut self, speaker: Speaker, bytes: &[u8]) {
        let label = match speaker {
            Speaker::Solution => "  solution │ ",
            Speaker::Interactor => "interactor │ ",
        };
        let mut labelled = Vec::new();
        for piece in bytes.split_inclusive(|&byte| byte == b'\n') {
            if self.unfinished_line != Some(speaker) {
                // If the other side stopped in the middle of a line, that line ends here.
                if self.unfinished_line.is_some() {
                    labelled.push(b'\n');
                }
                labelled.extend_from_slice(label.as_bytes());
            }
            labelled.extend_from_slice(piece);
            self.unfinished_line = if piece.ends_with(b"\n") {
                None
            } else {
                Some(speaker)
            };
        }
        self.lines.push(&labelled);
        if speaker == Speaker::Interactor {
            self.interactor_output.push(bytes);
        }
    }

    /// Returns whether the last thing written did not end with a newline.
    pub fn is_mid_line(&self) -> bool {
        self.unfinished_line.is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_has_one_speaker_however_the_text_is_split() {
        let turns = [
            (Speaker::Interactor, "2\n\nGuess: "),
            (Speaker::Solution, "? 1\n"),
            (Speaker::Interactor, "<\n"),
        ];
        for read_size in 1..12 {
            let mut dialogue = Dialogue::new(false);
            for (speaker, text) in turns {
                for chunk in text.as_bytes().chunks(read_size) {
                    dialogue.push(speaker, chunk);
                }
            }
            let lines = "interactor │ 2\ninteractor │ \ninteractor │ Guess: \n  solution │ ? 1\ninteractor │ <\n";
            assert_eq!(
                [dialogue.lines.text(), dialogue.interactor_output.text()],
                [lines, "2\n\nGuess: <\n"]
            );
        }
    }
}
