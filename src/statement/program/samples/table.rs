//! Splits a table's row into its two cells, which are a sample's input and its output.
//!
//! Kattis shows its samples in such tables, and each browser copies them in its own way.
//!
//! A *block* is one paragraph, heading, list item or piece of code. In pasted text, each line is a
//! block. Some inputs start with a count, followed by that many independent parts. Each such part
//! is a *test*.

use crate::statement::markup::Block;

pub struct SampleCells {
    pub input: Vec<Block>,
    pub output: Vec<Block>,
    /// Whether nothing marks the border between the cells, so that it had to be guessed from how
    /// many lines of output the statement asks for.
    pub is_guessed: bool,
}

impl SampleCells {
    fn new(input: &[Block], output: &[Block]) -> Self {
        Self {
            input: input.to_vec(),
            output: output.to_vec(),
            is_guessed: false,
        }
    }
}

/// Removes the `---|---` that Markdown has below the head of a table.
pub fn without_header_rule(body: &[Block]) -> &[Block] {
    match body {
        [first, row @ ..]
            if !first.is_code() && first.text.replace([' ', ':'], "").contains("--|--") =>
        {
            row
        }
        _ => body,
    }
}

/// Splits a row, or returns `None` if there is no way to tell where the input ends.
/// `output_description` is the text under the statement's `Output` heading.
pub fn split_row(row: &[Block], output_description: &str) -> Option<SampleCells> {
    // If the row has two blocks of code, the output starts at the second one.
    let mut code_indices = (0..row.len()).filter(|&index| row[index].is_code());
    if let Some(second_code) = code_indices.nth(1) {
        return Some(SampleCells::new(&row[..second_code], &row[second_code..]));
    }
    // Firefox leaves a tab between two cells, and Markdown has a bar.
    let is_border = |line: &Block| matches!(line.text.trim_matches(' '), "\t" | "|");
    if let Some(border) = row.iter().position(is_border) {
        return Some(SampleCells::new(&row[..border], &row[border + 1..]));
    }
    if let Some(cells) = split_side_by_side(row) {
        return Some(cells);
    }
    if row.len() == 2 {
        return Some(SampleCells::new(&row[..1], &row[1..]));
    }
    // Chrome puts the output right below the input.
    let output_lines = count_output_lines(row, output_description)?;
    let (input, output) = row.split_at(row.len() - output_lines);
    Some(SampleCells {
        is_guessed: true,
        ..SampleCells::new(input, output)
    })
}

/// Splits cells that stand side by side as two columns of text. The first line must have one wide
/// gap, and every other line must have a gap at the same place.
fn split_side_by_side(row: &[Block]) -> Option<SampleCells> {
    regex!(TWO_COLUMNS = r"^\s*\S+(?: \S+)* {4,}(\S+(?: \S+)*)\s*$");
    let output_column = TWO_COLUMNS.captures(&row.first()?.text)?.get(1)?.start();
    let mut cells = SampleCells::new(&[], &[]);
    for line in row.iter().take_while(|line| !line.is_blank()) {
        let border = output_column.min(line.text.len());
        let (left, right) = line.text.split_at_checked(border)?;
        if !right.is_empty() && !left.ends_with("  ") {
            return None;
        }
        cells
            .input
            .push(Block::from_line(line.line, left.trim_end()));
        cells
            .output
            .push(Block::from_line(line.line, right.trim_end()));
    }
    Some(cells)
}

/// Returns how many lines of output the statement asks for: one, or one for each of the tests that
/// the row's first line counts. Returns `None` if it may ask for any other number.
fn count_output_lines(row: &[Block], output_description: &str) -> Option<usize> {
    regex!(FOR_EACH_TEST = r"(?i)\bfor (each|every) (test ?case|case|test)\b");
    if !asks_for_one_line(&FOR_EACH_TEST.replace(output_description, "")) {
        return None;
    }
    let count = if FOR_EACH_TEST.is_match(output_description) {
        row.first()?.text.trim().parse().ok()?
    } else {
        1
    };
    // The input has a first line, and at least one more line for each line of output.
    let max_count = row.len().saturating_sub(1) / 2;
    if (1..=max_count).contains(&count) && !row.iter().any(Block::is_blank) {
        Some(count)
    } else {
        None
    }
}

fn asks_for_one_line(description: &str) -> bool {
    regex!(ONE_LINE = r"(?i)\b(one|single|an?) (line|integer|number|word|string)\b");
    regex!(CONDITION = r"(?i)\b(if|otherwise)\b");
    regex!(
        MORE_LINES = concat!(
            r"(?i)\b(each|every|per|lines|then|next|second|first|follow\w*|cases?|another|all|list",
            r"|after|afterwards|below|rows|grid|matrix|table|picture)\b"
        )
    );
    let Some(one_line) = ONE_LINE.find(description) else {
        return false;
    };
    // "If there is none, print a single line" does not say how long the other outputs are.
    let is_conditional = CONDITION.is_match(&description[..one_line.start()]);
    !is_conditional && !MORE_LINES.is_match(description)
}
