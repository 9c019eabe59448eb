//! Turns a function's statement into lines of plain prose, and marks the lines that are headings.
//!
//! The *plain spelling* writes a formula in ASCII without markup, as in `1 <= A_i <= 10^9`.

use crate::statement::headings::{FunctionHeading, SectionKind};
use crate::statement::markup::{
    self, Block, BlockKind, Fences, FormulaMarks, MarkupDocument, MarkupSyntax,
};
use crate::statement::prose::RuleLine;

/// One line of a function's statement.
pub struct ProseLine {
    /// The text in the plain spelling, without its bullet. It is empty for an empty line.
    pub text: String,
    /// How many lists the line is inside. It is 0 for a line with no bullet.
    pub depth: usize,
    /// The known heading that the line starts with, such as `Constraints:`.
    pub heading: Option<FunctionHeading>,
    /// Whether the markup shows the line as a title, with `#` or a tag such as `<h2>`. Unlike
    /// `heading`, this does not depend on the line's words.
    pub is_title: bool,
}

impl ProseLine {
    fn new(block: &Block) -> Self {
        let text = block.plain_text(FormulaMarks::Backticks);
        Self {
            heading: FunctionHeading::parse(&text),
            text,
            depth: match block.kind {
                BlockKind::ListItem { depth } => depth,
                _ => 0,
            },
            is_title: block.kind == BlockKind::Heading,
        }
    }

    pub fn has_heading(&self, kind: SectionKind) -> bool {
        self.heading
            .as_ref()
            .is_some_and(|heading| heading.kind == kind)
    }

    /// Returns the text after the line's heading. It is empty if the line has no heading.
    pub fn after_heading(&self) -> &str {
        self.heading.as_ref().map_or("", |heading| &heading.rest)
    }

    pub fn starts_example(&self) -> bool {
        self.has_heading(SectionKind::Examples) || self.has_heading(SectionKind::Input)
    }

    pub fn starts_note(&self) -> bool {
        regex!(NOTE_THAT = r"(?i)^notes? ?that ");
        self.has_heading(SectionKind::Notes) || NOTE_THAT.is_match(&self.text)
    }

    /// Returns whether the line starts what follows a statement, such as a solution or its code.
    pub fn starts_afterword(&self) -> bool {
        regex!(
            CODE = concat!(
                r"(?i)^(---|/\*|#include|(public )?class \w+ ?[{:(]|impl \w+ ?\{|def \w+\(",
                r"|import \S+$|use \w+::|from \S+ import )"
            )
        );
        self.has_heading(SectionKind::Afterword) || CODE.is_match(&self.text)
    }

    pub fn is_code_fence(&self) -> bool {
        self.text.starts_with("```")
    }

    pub fn to_rule_line(&self) -> RuleLine {
        RuleLine {
            text: self.text.clone(),
            depth: self.depth,
        }
    }
}

/// Parses a statement, without what a reader would not see: terminal colour codes and front matter.
pub fn parse_visible(text: &str) -> MarkupDocument {
    regex!(TERMINAL_COLOUR = r"\x1b\[[\d;]*m");
    // The front matter of a Markdown file has tags such as `Sorting`, which are not prose.
    regex!(FRONT_MATTER = r"^---\n\w+:.*\n((\w+:|[ -]).*\n)*?---\n");
    let text = if text.contains('\x1b') {
        TERMINAL_COLOUR.replace_all(text, "")
    } else {
        text.into()
    };
    let text = FRONT_MATTER.replace(&text, "");
    // People put fences around examples, and even around the whole statement, so fenced text is
    // read as prose too.
    markup::parse(
        &text,
        MarkupSyntax::of_function_statement(&text),
        Fences::Ignore,
    )
}

/// Returns a line for each paragraph and list item, and for each line of a `<pre>`.
pub fn from_blocks(blocks: &[Block]) -> Vec<ProseLine> {
    let mut lines: Vec<ProseLine> = Vec::new();
    for block in blocks {
        if block.is_code() {
            lines.extend(block.split_into_lines().iter().map(ProseLine::new));
            continue;
        }
        let line = ProseLine::new(block);
        match lines.last_mut() {
            Some(item) if block.kind == BlockKind::ItemContinuation && item.depth > 0 => {
                item.text.push(' ');
                item.text.push_str(&line.text);
            }
            _ => lines.push(line),
        }
    }
    lines
}
