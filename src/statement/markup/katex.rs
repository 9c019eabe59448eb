//! Rejoins the lines that Chrome makes of a formula when a page that uses KaTeX is copied.
//!
//! In such a copy, `A_1 \le 10^9` becomes these six lines, where `␣` is a space:
//!
//! ```text
//! A␣
//! 1
//! (a zero-width space)
//! ␣≤10␣
//! 9
//! ␣
//! ```
//!
//! The rules of that layout are:
//! - A formula starts a new line, so the line before it ends with a space.
//! - A script (a subscript or a power) is a line of its own. The line before it ends with a space,
//!   and the line that continues the formula starts with a space.
//! - After a subscript or a fraction comes a line with only a zero-width space.

use super::block::Block;
use super::spelling::division;

/// KaTeX draws `≠` as `=` with this character as a stroke over it. A copy gives the stroke a line
/// of its own.
const STROKE: &str = "\u{e020}";

/// Scripts within scripts are followed this deep, which keeps the time linear.
const MAX_NESTING: usize = 3;

/// What stands above or below the line at one place in a formula.
enum DrawnScript {
    Subscript(String),
    Power(String),
    /// A fraction, or the two limits of a sum.
    Stack {
        lower: String,
        upper: String,
    },
}

/// Returns the blocks with each broken formula on one line, with its scripts in TeX's notation.
/// Blocks that were not copied from a page with KaTeX are returned as they are.
pub fn rejoin_formulas(blocks: &[Block]) -> Vec<Block> {
    if !may_be_copy_of_katex(blocks) {
        return blocks.to_vec();
    }
    let mut joined: Vec<Block> = Vec::new();
    let mut rest = blocks;
    while let Some((text, after)) = read_line_with_scripts(rest, 0) {
        match joined.last_mut() {
            Some(previous) if continues(&previous.text, &text) => previous.text += &text,
            _ => joined.push(Block {
                text,
                ..rest[0].clone()
            }),
        }
        rest = after;
    }
    joined
}

fn may_be_copy_of_katex(blocks: &[Block]) -> bool {
    let has_markup = |block: &Block| block.is_code() || block.text.contains('$');
    if blocks.iter().any(has_markup) {
        return false;
    }
    // Some copies put a space after every line. There the space alone does not show a formula.
    let is_padded = blocks
        .iter()
        .all(|block| block.is_blank() || block.text.ends_with(' '));
    let has_script = (1..blocks.len()).any(|index| {
        blocks[index - 1].text.ends_with(' ') && read_script(&blocks[index..], 0).is_some()
    });
    !is_padded || has_script
}

/// Returns whether `line` belongs to the same line of the page as `previous`.
fn continues(previous: &str, line: &str) -> bool {
    if previous.trim().is_empty() || line.is_empty() {
        return false;
    }
    // A line that ends like this was broken where a formula starts, as in "a length-N sequence".
    let is_unfinished =
        previous.ends_with([' ', '(', '（', '、', '，']) || previous.ends_with("length-");
    is_unfinished || previous.ends_with(STROKE) || line == STROKE
}

/// Reads the first line, with the scripts that interrupt it. Returns its text and the blocks that
/// are left, or `None` if there are no blocks.
fn read_line_with_scripts(blocks: &[Block], depth: usize) -> Option<(String, &[Block])> {
    let (first, mut rest) = blocks.split_first()?;
    let mut text = first.text.clone();
    while text.ends_with(' ')
        && let Some((script, after)) = read_script(rest, depth)
    {
        // The spaces on both sides of the script belong to the copy, and not to the formula.
        text.pop();
        // Two stacked parts after a name or a sign such as `∑` are its scripts. Otherwise they are
        // a fraction.
        let has_base = text.ends_with(|c: char| c.is_alphanumeric() || ")∑∣".contains(c));
        text += &match script {
            DrawnScript::Subscript(subscript) => format!("_{{{subscript}}}"),
            DrawnScript::Power(power) => format!("^{{{power}}}"),
            DrawnScript::Stack { lower, upper } if has_base => format!("_{{{lower}}}^{{{upper}}}"),
            DrawnScript::Stack { lower, upper } => division(&upper, &lower),
        };
        // The line after the script continues the formula. Its first character is the copy's space.
        text += &after[0].text[1..];
        rest = &after[1..];
    }
    Some((text, rest))
}

/// Reads the script that `blocks` start with. Also returns the blocks that are left, the first of
/// which continues the formula and starts with a space.
fn read_script(blocks: &[Block], depth: usize) -> Option<(DrawnScript, &[Block])> {
    if depth >= MAX_NESTING {
        return None;
    }
    let (first, rest) = read_script_part(blocks, depth)?;
    if let Some(rest) = skip_zero_width_line(rest) {
        return Some((DrawnScript::Subscript(first), rest));
    }
    if resumes_formula(rest) {
        return Some((DrawnScript::Power(first), rest));
    }
    let (upper, rest) = read_script_part(rest, depth)?;
    let stack = DrawnScript::Stack {
        lower: first,
        upper,
    };
    Some((stack, skip_zero_width_line(rest)?))
}

/// Reads one line of a script, which has no spaces, with any scripts of its own.
fn read_script_part(blocks: &[Block], depth: usize) -> Option<(String, &[Block])> {
    let line = &blocks.first()?.text;
    if line.is_empty() || line.starts_with(' ') || line.trim_end().contains(' ') {
        return None;
    }
    let (part, rest) = read_line_with_scripts(blocks, depth + 1)?;
    if part.ends_with(' ') {
        return None;
    }
    Some((part, rest))
}

/// Skips the line that ends a subscript. Returns `None` unless the formula resumes after it.
fn skip_zero_width_line(blocks: &[Block]) -> Option<&[Block]> {
    let (first, rest) = blocks.split_first()?;
    // The line is empty if an editor has dropped the zero-width space.
    let is_zero_width = first.text.trim_matches('\u{200b}').is_empty();
    if is_zero_width && resumes_formula(rest) {
        Some(rest)
    } else {
        None
    }
}

fn resumes_formula(blocks: &[Block]) -> bool {
    blocks
        .first()
        .is_some_and(|block| block.text.starts_with(' '))
}
