//! Divides a function's statement into its story, its examples and its list of constraints.
//!
//! ```text
//! Given an array nums, return …        the story
//! You may assume that:
//! - nums has no duplicates.            a rule in the story
//! Example 1:
//! Input: nums = [1,2]                  the examples
//! Constraints:
//! - 1 <= nums.length <= 100            the list of constraints
//! Follow-up: …                         ignored, like everything after it
//! ```
//!
//! Any of these parts may be missing.
//!
//! The *story* is the part of a statement that describes the task.

use super::lines::{self, ProseLine};
use crate::statement::headings::SectionKind;
use crate::statement::prose::{Prose, RuleLine, sentences};

/// Returns the prose of a statement whose line ends are `\n`.
pub fn read_prose(text: &str) -> Prose {
    let document = lines::parse_visible(text);
    let lines = lines::from_blocks(&document.blocks);
    let first_example = lines.iter().position(ProseLine::starts_example);
    let constraints_heading = find_constraints_heading(&lines, first_example);
    let examples_end = constraints_heading.unwrap_or(lines.len());
    let story_end = first_example.unwrap_or(lines.len()).min(examples_end);
    let examples = &lines[story_end..examples_end];

    let mut prose = Prose {
        has_markup_for_powers: document.has_html,
        ..Prose::default()
    };
    add_story(&mut prose, &lines[..story_end]);
    if let Some(first_example) = first_example {
        prose.argument_names = argument_names(&lines[first_example..]);
    }
    prose.example_lines = examples
        .iter()
        .take_while(|line| !line.starts_afterword())
        .map(|line| line.text.clone())
        .collect();
    match constraints_heading {
        Some(heading) => {
            add_notes(&mut prose, examples);
            add_list_under_heading(&mut prose, &lines[heading], &lines[heading + 1..]);
        }
        None => add_list_without_heading(&mut prose, &lines),
    }
    prose
}

/// Returns the index of the heading above the constraints. The likeliest places are tried first.
fn find_constraints_heading(lines: &[ProseLine], first_example: Option<usize>) -> Option<usize> {
    let find = |start: usize, is_wanted: fn(&ProseLine) -> bool| {
        (start..lines.len()).find(|&index| lines[index].depth == 0 && is_wanted(&lines[index]))
    };
    // The likeliest heading has a line to itself, and comes after any examples.
    let on_own_line = find(first_example.unwrap_or(0), |line| {
        is_surely_constraints_heading(line) && line.after_heading().is_empty()
    });
    if on_own_line.is_some() {
        return on_own_line;
    }
    // After the examples, the heading may also be a bare `提示`, or have a rule on its line.
    if let Some(start) = first_example
        && let Some(index) = find(start, |line| line.has_heading(SectionKind::Constraints))
    {
        return Some(index);
    }
    // The constraints may also come before the examples.
    if let Some(index) = find(0, is_surely_constraints_heading) {
        return Some(index);
    }
    // Older statements list their constraints under `Note:`.
    find(first_example?, |line| {
        line.has_heading(SectionKind::Notes) && line.after_heading().is_empty()
    })
}

fn is_surely_constraints_heading(line: &ProseLine) -> bool {
    // Without a colon, `提示` is also the label of a button above a Chinese statement.
    line.has_heading(SectionKind::Constraints) && line.text != "提示"
}

/// Returns the names on the first line that gives arguments, such as `Input: nums = [1], k = 2`.
fn argument_names(lines: &[ProseLine]) -> Vec<String> {
    regex!(ARGUMENT = r"(?:^|[:：,，])[ `]*([A-Za-z]\w*) ?= ?[^=]");
    let Some(line) = lines.iter().find(|line| ARGUMENT.is_match(&line.text)) else {
        return Vec::new();
    };
    ARGUMENT
        .captures_iter(&line.text)
        .map(|argument| argument[1].to_owned())
        .collect()
}

/// Adds the sentences of the story, and the rules that it lists after a line such as "You may
/// assume that:".
fn add_story(prose: &mut Prose, lines: &[ProseLine]) {
    /// An editor wraps only long lines. So a line that is shorter than this ends its paragraph.
    const MIN_WRAPPED_BYTES: usize = 50;
    regex!(
        INTRODUCES_RULES = concat!(
            r"(?i)((given|input|matrix).*properties|assume|guaranteed)[^.]*:$",
            r"|((给|输入|矩阵).*(特性|属性)|保证|可以假设)[^。，]*[:：]$"
        )
    );

    let lines: Vec<&ProseLine> = lines
        .iter()
        .filter(|line| !line.has_heading(SectionKind::FollowUp))
        .collect();
    let mut paragraph = String::new();
    let mut index = 0;
    while let Some(line) = lines.get(index) {
        index += 1;
        if line.depth > 0 || line.text.is_empty() {
            add_sentences(prose, &std::mem::take(&mut paragraph));
        }
        paragraph.push(' ');
        paragraph.push_str(&line.text);
        if line.text.len() < MIN_WRAPPED_BYTES || line.text.ends_with([':', '：', '.', '。']) {
            add_sentences(prose, &std::mem::take(&mut paragraph));
        }
        if line.text.ends_with([':', '：']) && INTRODUCES_RULES.is_match(&line.text) {
            index += add_rules_in_story(prose, &lines[index..]);
        }
    }
    add_sentences(prose, &paragraph);
}

/// Adds the list that `lines` start with, and returns how many lines it has. A list with bullets
/// ends at the first line without one. A list without bullets ends at an empty line.
fn add_rules_in_story(prose: &mut Prose, lines: &[&ProseLine]) -> usize {
    let mut previous_rule: Option<&ProseLine> = None;
    for (index, line) in lines.iter().enumerate() {
        let is_empty = line.text.is_empty();
        let ends_list = match previous_rule {
            Some(rule) if rule.depth > 0 => line.depth == 0 && !is_empty,
            Some(_) => line.depth == 0 && is_empty,
            None => false,
        };
        if ends_list {
            return index;
        }
        if !is_empty {
            prose.rules_in_story.push(line.to_rule_line());
            previous_rule = Some(line);
        }
    }
    lines.len()
}

/// Finds the notes among the examples, and adds them to the story.
fn add_notes(prose: &mut Prose, examples: &[ProseLine]) {
    for line in examples {
        // In Chinese, `说明` also heads the explanation of one example, which states no rule.
        if line.starts_note() && !line.text.starts_with("说明") {
            add_sentences(prose, &line.text);
        }
    }
}

fn add_list_under_heading(prose: &mut Prose, heading: &ProseLine, lines: &[ProseLine]) {
    let first_rule = heading.after_heading();
    if !first_rule.is_empty() {
        prose.constraints_section.push(RuleLine {
            text: first_rule.to_owned(),
            depth: 0,
        });
    }
    add_list(prose, lines);
}

/// Adds a list whose heading is missing or unknown. Such a list is recognised by a range, such as
/// `1 <= n <= 100`, that comes after the last example or on the first line of the text.
fn add_list_without_heading(prose: &mut Prose, lines: &[ProseLine]) {
    let Some(range) = find_first_range(lines) else {
        return;
    };
    // The bulleted lines right above the range belong to the same list.
    let start = lines[..range]
        .iter()
        .rposition(|line| line.depth == 0 && !line.text.is_empty())
        .map_or(0, |index| index + 1);
    for line in &lines[start..range] {
        if !line.text.is_empty() {
            prose.constraints_section.push(line.to_rule_line());
        }
    }
    add_list(prose, &lines[range..]);
}

fn find_first_range(lines: &[ProseLine]) -> Option<usize> {
    regex!(RANGE = r"^`?-?\d[\d^* ]*<=? *[A-Za-z][^=]*<=");
    let is_range = |index: usize| RANGE.is_match(&lines[index].text);
    if let Some(last_example) = lines.iter().rposition(ProseLine::starts_example)
        && let Some(range) = (last_example..lines.len()).find(|&index| is_range(index))
    {
        return Some(range);
    }
    let first_line = lines.iter().position(|line| !line.text.is_empty())?;
    if is_range(first_line) {
        Some(first_line)
    } else {
        None
    }
}

/// Adds the rules that `lines` start with. Notes, and paragraphs that follow a list with bullets,
/// are added to the story instead.
fn add_list(prose: &mut Prose, lines: &[ProseLine]) {
    let mut follows_empty_line = false;
    let mut is_past_bullets = false;
    for line in lines.iter().take_while(|line| !ends_list(line)) {
        if line.text.is_empty() {
            follows_empty_line = true;
            continue;
        }
        let lacks_bullet = line.depth == 0
            && prose
                .constraints_section
                .last()
                .is_some_and(|rule| rule.depth > 0);
        if is_past_bullets || (line.depth == 0 && line.starts_note()) {
            add_sentences(prose, &line.text);
        } else if !lacks_bullet {
            prose.constraints_section.push(line.to_rule_line());
        } else if follows_empty_line {
            is_past_bullets = true;
            add_sentences(prose, &line.text);
        } else if let Some(wrapped_rule) = prose.constraints_section.last_mut() {
            // A line with no bullet, right below a bulleted rule, continues that rule.
            wrapped_rule.text.push(' ');
            wrapped_rule.text.push_str(&line.text);
        }
        follows_empty_line = false;
    }
}

fn ends_list(line: &ProseLine) -> bool {
    (line.is_title && !line.starts_note())
        || line.has_heading(SectionKind::FollowUp)
        || line.starts_example()
        || line.starts_afterword()
        || line.is_code_fence()
}

fn add_sentences(prose: &mut Prose, paragraph: &str) {
    for sentence in sentences(paragraph) {
        prose.story.push(sentence.to_owned());
    }
}
