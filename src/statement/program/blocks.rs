//! Parses a whole program's statement into blocks, and removes the differences in how pages and
//! archives lay out their samples.
//!
//! A *block* is one paragraph, heading, list item or piece of code. In pasted text, each line is a
//! block.

use crate::statement::markup::{self, Block, BlockKind, Fences, MarkupSyntax};

/// Returns the blocks of a text whose line ends are `\n`.
pub fn parse(text: &str, syntax: MarkupSyntax) -> Vec<Block> {
    let mut blocks = Vec::new();
    for mut block in markup::parse(text, syntax, Fences::MakeBlocks).blocks {
        if block.kind == BlockKind::Fenced {
            add_fenced(&mut blocks, block);
        } else if syntax == MarkupSyntax::Html && !block.is_code() {
            // A browser ignores a page's empty lines, and shows a run of white space as one space.
            block.text = block.text.split_whitespace().collect::<Vec<_>>().join(" ");
            if !block.is_blank() {
                blocks.push(block);
            }
        } else {
            // Pages and their copies have no-break spaces where a sample has ordinary ones.
            block.text = block.text.replace('\u{a0}', " ");
            blocks.push(block);
        }
    }
    blocks
}

fn add_fenced(blocks: &mut Vec<Block>, block: Block) {
    regex!(SAMPLE_LABEL = r"^(in|out)put\d+$");
    regex!(WHOLE_SAMPLE = r"(?is)^\s*input:? *\n.*\noutput:? *\n");
    // Some archives give a sample no heading, but only a label on its fence, such as `input1`.
    if SAMPLE_LABEL.is_match(&block.label) {
        let heading = format!("Sample {}", block.label);
        blocks.push(Block::from_line(block.line, heading));
    }
    // One block may hold whole samples, with their `Input` and `Output` headings.
    if WHOLE_SAMPLE.is_match(&block.text) {
        blocks.extend(block.split_into_lines());
    } else {
        blocks.push(block);
    }
}
