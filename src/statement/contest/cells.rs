//! Parts a table's row into its two cells, a sample's input and its output, however the copy shows them.

use itertools::Itertools;

use super::lines::Line;

pub struct Cells {
    pub input: Vec<Line>,
    pub output: Vec<Line>,
    /// Nothing marks the border, which is known only from how much output the statement asks for.
    pub is_guessed: bool,
}

impl Cells {
    /// `output_rules` is what the statement says under `Output`.
    pub fn of(row: &[Line], output_rules: &str) -> Option<Self> {
        let cells = |input: &[Line], output: &[Line], is_guessed| Self {
            input: input.to_vec(),
            output: output.to_vec(),
            is_guessed,
        };
        if let Some(second_block) = row.iter().positions(|line| line.is_block).nth(1) {
            return Some(cells(&row[..second_block], &row[second_block..], false));
        }
        // Firefox leaves the tab that is between two cells, and Markdown has a bar.
        if let Some(mark) = row
            .iter()
            .position(|line| ["\t", "|"].contains(&line.text.trim_matches(' ')))
        {
            return Some(cells(&row[..mark], &row[mark + 1..], false));
        }
        Self::side_by_side(row).or_else(|| {
            let lines = if row.len() == 2 {
                1
            } else {
                lines_asked_for(row, output_rules)?
            };
            let (input, output) = row.split_at(row.len() - lines);
            Some(cells(input, output, row.len() > 2))
        })
    }

    /// Where the first line has one wide gap, and no line has anything just before the column that follows it.
    fn side_by_side(row: &[Line]) -> Option<Self> {
        regex!(TWO_CELLS = r"^\s*\S+(?: \S+)* {4,}(\S+(?: \S+)*)\s*$");
        let column = TWO_CELLS.captures(&row.first()?.text)?.get(1)?.start();
        let mut cells = Self {
            input: Vec::new(),
            output: Vec::new(),
            is_guessed: false,
        };
        for line in row.iter().take_while(|line| !line.is_blank()) {
            let (left, right) = line.text.split_at_checked(column.min(line.text.len()))?;
            if !right.is_empty() && !left.ends_with("  ") {
                return None;
            }
            let part = |text: &str| Line {
                text: text.trim_end().to_owned(),
                ..*line
            };
            cells.input.push(part(left));
            cells.output.push(part(right));
        }
        Some(cells)
    }
}

/// One, or one for each of the tests that the row's first line counts.
fn lines_asked_for(row: &[Line], output_rules: &str) -> Option<usize> {
    regex!(FOR_EACH = r"(?i)\bfor (each|every) (test ?case|case|test)\b");
    regex!(ONE = r"(?i)\b(one|single|an?) (line|integer|number|word|string)\b");
    regex!(
        MORE = concat!(
            r"(?i)\b(each|every|per|lines|then|next|second|first|follow\w*|cases?|another|all|list",
            r"|after|afterwards|below|rows|grid|matrix|table|picture)\b"
        )
    );
    regex!(CONDITION = r"(?i)\b(if|otherwise)\b");
    let asked = FOR_EACH.replace(output_rules, "");
    let has_tests = asked.len() < output_rules.len();
    let lines = if has_tests {
        row.first()?.text.trim().parse().ok()?
    } else {
        1
    };
    let has_room =
        (1..=row.len().saturating_sub(1) / 2).contains(&lines) && !row.iter().any(Line::is_blank);
    // "If there is none, print a single line" says nothing of how many lines the other outputs have.
    let always_asks_for_one = ONE
        .find(&asked)
        .is_some_and(|one| !CONDITION.is_match(&asked[..one.start()]));
    if has_room && always_asks_for_one && !MORE.is_match(&asked) {
        Some(lines)
    } else {
        None
    }
}
