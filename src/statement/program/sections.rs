//! Divides a whole program's statement into sections at its headings.
//!
//! Most headings mean one thing. But `Input` and `Output` may head either a description or a
//! sample, and the headings around them decide which. On Codeforces, for example, the first `Input`
//! heads the description, and each `Input` after `Examples` heads a sample.
//!
//! A *block* is one paragraph, heading, list item or piece of code. In pasted text, each line is a
//! block. The *story* is the part of a statement that describes the task.

use crate::statement::headings::{ProgramHeading, SectionKind};
use crate::statement::markup::Block;

pub struct Section<'a> {
    pub kind: SectionKind,
    /// The heading as it was written. It is empty for the text before the first heading.
    pub title: &'a str,
    /// The line of the heading.
    pub line: usize,
    pub body: &'a [Block],
}

impl Section<'_> {
    /// Returns whether the section holds a sample's input, alone or beside its output.
    pub fn starts_sample(&self) -> bool {
        matches!(
            self.kind,
            SectionKind::SampleInput | SectionKind::SampleTable
        )
    }
}

/// A heading, and the block that it was found in.
struct FoundHeading<'a> {
    index: usize,
    block: &'a Block,
    heading: ProgramHeading,
}

/// Returns the sections in order. The first one is the story, even if it is empty.
pub fn divide(blocks: &[Block]) -> Vec<Section<'_>> {
    let headings = find_headings(blocks);
    let mut sections = Vec::new();
    let mut current = Section {
        kind: SectionKind::Story,
        title: "",
        line: 1,
        body: &[],
    };
    let mut body_start = 0;
    let mut is_among_samples = has_only_samples(blocks, &headings);
    for (position, found) in headings.iter().enumerate() {
        let next = headings.get(position + 1).map(|next| next.heading.kind);
        let Some(kind) = kind_in_context(found, current.kind, next, is_among_samples) else {
            continue;
        };
        let title = found.block.text.as_str();
        is_among_samples = match kind {
            SectionKind::Examples | SectionKind::SampleOutput => true,
            // An `Input` after an explanation heads another sample. After any other notes, it does
            // not.
            SectionKind::Notes => is_among_samples && title.to_lowercase().contains("explanation"),
            _ => false,
        };
        current.body = &blocks[body_start..found.index];
        sections.push(current);
        current = Section {
            kind,
            title,
            line: found.block.line,
            body: &[],
        };
        body_start = found.index + 1;
    }
    current.body = &blocks[body_start..];
    sections.push(current);
    sections
}

/// Returns the body of the last section of a kind, or no blocks if there is none.
///
/// The last one is wanted, because a page in two languages has English after Japanese, and because
/// Codeforces has the word `input` on a line of its own above the story.
pub fn body_of<'a>(sections: &[Section<'a>], kind: SectionKind) -> &'a [Block] {
    match sections.iter().rfind(|section| section.kind == kind) {
        Some(section) => section.body,
        None => &[],
    }
}

fn find_headings(blocks: &[Block]) -> Vec<FoundHeading<'_>> {
    let mut headings = Vec::new();
    for (index, block) in blocks.iter().enumerate() {
        if !block.is_code()
            && let Some(heading) = ProgramHeading::parse(&block.text)
        {
            headings.push(FoundHeading {
                index,
                block,
                heading,
            });
        }
    }
    headings
}

/// Returns the kind of section that a heading starts. `previous` and `next` are the kinds of the
/// headings around it. Returns `None` if the line is not a heading after all.
fn kind_in_context(
    found: &FoundHeading,
    previous: SectionKind,
    next: Option<SectionKind>,
    is_among_samples: bool,
) -> Option<SectionKind> {
    use SectionKind::{Examples, Input, Notes, Output, SampleInput, SampleOutput};

    let title = &found.block.text;
    let ProgramHeading { kind, has_button } = found.heading;
    match kind {
        // USACO describes the input after an `Example`, under the heading `INPUT FORMAT`.
        Input | Output if title.to_lowercase().contains("format") => Some(kind),
        // USACO also describes the output between the two halves of a sample.
        Output if next == Some(SampleOutput) => Some(Output),
        Input if is_among_samples || has_button => Some(SampleInput),
        Output if previous == SampleInput || has_button => Some(SampleOutput),
        // A word such as `note` in small letters is a part of the sample.
        Examples | Notes if previous == SampleInput && title.starts_with(char::is_lowercase) => {
            None
        }
        _ => Some(kind),
    }
}

/// Returns whether the text is only samples under `Input` and `Output`. That is so if data follows
/// the first heading, and no other heading sets the samples apart from a description.
fn has_only_samples(blocks: &[Block], headings: &[FoundHeading]) -> bool {
    use SectionKind::{Examples, SampleInput, SampleTable};

    let Some(first_heading) = headings.first() else {
        return false;
    };
    let starts_with_data = blocks[first_heading.index + 1..]
        .iter()
        .find(|block| !block.text.is_empty())
        .is_some_and(|block| {
            block.is_code() || block.text.starts_with(|c: char| c.is_ascii_digit())
        });
    let has_sample_heading = headings.iter().any(|FoundHeading { heading, .. }| {
        heading.has_button || matches!(heading.kind, Examples | SampleInput | SampleTable)
    });
    starts_with_data && !has_sample_heading
}
