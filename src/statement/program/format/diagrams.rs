//! Finds the diagrams in an `Input` section. A diagram is a block that shows the layout of the
//! input with names in place of values, such as `N` above `A_1 ... A_N`.
//!
//! The *plain spelling* writes a formula in ASCII without markup, as in `1 <= A_i <= 10^9`.

use crate::statement::markup::Block;
use crate::statement::program::prose::{is_prose, plain_lines};

pub struct Diagram {
    /// The line of the statement where the diagram starts.
    pub line: usize,
    /// The diagram's lines in the plain spelling. There is at least one, and none is empty.
    pub lines: Vec<String>,
}

/// Returns the section's blocks of code. Pasted text has no such blocks, so there each group of
/// consecutive lines that are not prose is a diagram.
pub fn find(section: &[Block]) -> Vec<Diagram> {
    if section.iter().any(Block::is_code) {
        let code_blocks = section.iter().filter(|block| block.is_code());
        return code_blocks.filter_map(to_diagram).collect();
    }
    let mut diagrams: Vec<Diagram> = Vec::new();
    let mut follows_prose = true;
    for piece in section.iter().filter_map(to_diagram) {
        if is_prose(&piece.lines[0]) {
            follows_prose = true;
            continue;
        }
        match diagrams.last_mut() {
            Some(diagram) if !follows_prose => diagram.lines.extend(piece.lines),
            _ => diagrams.push(piece),
        }
        follows_prose = false;
    }
    diagrams
}

/// Returns the block as a diagram, or `None` if it is empty or only the label of a button.
fn to_diagram(block: &Block) -> Option<Diagram> {
    let mut lines = plain_lines(block);
    lines.retain(|line| !line.is_empty() && line != "Copy");
    if lines.is_empty() {
        return None;
    }
    Some(Diagram {
        line: block.line,
        lines,
    })
}
