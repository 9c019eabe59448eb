//! Tells a statement's story and its list of constraints from its examples and from whatever follows it.

use super::page::Line;

#[derive(Default)]
pub struct Sections {
    /// The sentences of the story, and of the notes after the examples.
    pub body: Vec<String>,
    pub list: Vec<Line>,
    /// Rules that the story lists.
    pub promised: Vec<Line>,
    /// The arguments' names in the first example.
    pub arguments: Vec<String>,
    /// The examples' lines.
    pub remarks: Vec<String>,
}

regex!(EXAMPLE = r"(?i)^`*(examples?|inputs?|示例|样例|例子?|输入|輸入)\s*[\d一二三]*\s*([:：]|$)");
regex!(
    CONSTRAINTS =
        r"(?i)^`?(constraints?|提示|限制|约束|約束|约束条件|限制条件|数据范围)\s*([:：]`?\s*|$)"
);
regex!(NOTE = r"(?i)^(notes?|注意|注|说明|备注)\s*([:：]\s*|$|that )");
regex!(ARGUMENT = r"(?:^|[:：,，])[ `]*([A-Za-z]\w*) ?= ?[^=]");
regex!(RANGE = r"^`?-?\d[\d^* ]*(<=?|≤) *[A-Za-z][^=]*(<=|≤)");
// It leads into rules that stand in the story.
regex!(
    PROMISE = r"(?i)((given|input|matrix).*properties|assume|guaranteed)[^.]*:$|((给|输入|矩阵).*(特性|属性)|保证|可以假设)[^。，]*[:：]$"
);
regex!(FOLLOW_UP = r"(?i)^(follow[- ]?ups?\b|进阶|進階|扩展)");
regex!(
    AFTERWARDS = concat!(
        r"(?i)^(```|---|/\*|#include|(public )?class \w+ ?[{:(]|impl \w+ ?\{|def \w+\(|import \S+$|use \w+::",
        r"|from \S+ import |seen this question|(solutions?|approach|intuition|editorial|hints?|topics|accepted|code",
        r"|companies|similar questions|discussion|解法|题解|思路|解题思路|方法一|通过次数|相关标签)[ \d]*([:：]|$))"
    )
);

impl Sections {
    pub fn of(lines: &[Line]) -> Self {
        let find = |from: usize, heading: &dyn Fn(&str) -> bool| {
            (from..lines.len()).find(|&at| lines[at].depth == 0 && heading(&lines[at].text))
        };
        let examples = lines.iter().position(|line| EXAMPLE.is_match(&line.text));
        // Without a colon it is also a button above a Chinese statement.
        let is_heading = |text: &str| CONSTRAINTS.is_match(text) && text != "提示";
        let is_alone = |text: &str| {
            CONSTRAINTS
                .find(text)
                .is_some_and(|found| found.end() == text.len())
        };
        let heading = (find(examples.unwrap_or(0), &|text| {
            is_alone(text) && is_heading(text)
        }))
        .or_else(|| find(examples?, &|text| CONSTRAINTS.is_match(text)))
        .or_else(|| find(0, &is_heading))
        .or_else(|| {
            find(examples?, &|text| {
                NOTE.find(text)
                    .is_some_and(|found| found.end() == text.len())
            })
        });

        let story_end = examples
            .into_iter()
            .chain(heading)
            .min()
            .unwrap_or(lines.len());
        let mut sections = Self::default();
        sections.add_story(&lines[..story_end]);
        let example = lines[examples.unwrap_or(lines.len())..]
            .iter()
            .find(|line| ARGUMENT.is_match(&line.text));
        let arguments = example
            .into_iter()
            .flat_map(|line| ARGUMENT.captures_iter(&line.text));
        sections.arguments = arguments.map(|argument| argument[1].to_owned()).collect();
        let remarks = lines[story_end..heading.unwrap_or(lines.len())].iter();
        let remarks = remarks.take_while(|line| !AFTERWARDS.is_match(&line.text));
        sections.remarks = remarks.map(|line| line.text.clone()).collect();
        let Some(heading) = heading else {
            // Under a heading of any other name, the list still starts with a range.
            let last_example = lines
                .iter()
                .rposition(|line| EXAMPLE.is_match(&line.text))
                .unwrap_or(lines.len());
            let is_range = |at: &usize| RANGE.is_match(&lines[*at].text);
            let first = lines.iter().position(|line| !line.text.is_empty());
            let range = (last_example..lines.len())
                .find(is_range)
                .or(first.filter(is_range));
            if let Some(range) = range {
                let above = lines[..range]
                    .iter()
                    .rev()
                    .filter(|line| !line.text.is_empty())
                    .take_while(|line| line.depth > 0);
                sections
                    .list
                    .extend(Vec::from_iter(above.cloned()).into_iter().rev());
                sections.add_list(&lines[range..]);
            }
            return sections;
        };
        let notes = lines[story_end..heading]
            .iter()
            .filter(|line| NOTE.is_match(&line.text));
        // In Chinese, an example's explanation has the same heading as a note.
        notes
            .filter(|line| !line.text.starts_with("说明"))
            .for_each(|line| sections.add_sentences(&line.text));
        let beside = CONSTRAINTS.replace(&lines[heading].text, "");
        let beside = NOTE.replace(&beside, "");
        sections.list.extend((!beside.is_empty()).then(|| Line {
            text: beside.into(),
            ..Line::default()
        }));
        sections.add_list(&lines[heading + 1..]);
        sections
    }

    fn add_story(&mut self, lines: &[Line]) {
        const SHORTEST_WRAPPED: usize = 50;
        let (mut paragraph, mut promised) = (String::new(), None);
        for line in lines.iter().filter(|line| !FOLLOW_UP.is_match(&line.text)) {
            let has_bullets = self.promised.last().is_some_and(|last| last.depth > 0);
            let is_past = line.depth == 0 && line.text.is_empty() != has_bullets;
            promised = promised.filter(|&seen| seen == 0 || !is_past);
            if let Some(seen) = promised.as_mut().filter(|_| !line.text.is_empty()) {
                *seen += 1;
                self.promised.push(line.clone());
                continue;
            }
            if PROMISE.is_match(&line.text) {
                promised = Some(0);
            }
            if line.depth > 0 || line.text.is_empty() {
                self.add_sentences(&std::mem::take(&mut paragraph));
            }
            paragraph += &format!(" {}", line.text);
            if line.text.len() < SHORTEST_WRAPPED || line.text.ends_with([':', '：', '.', '。']) {
                self.add_sentences(&std::mem::take(&mut paragraph));
            }
        }
        self.add_sentences(&paragraph);
    }

    fn add_sentences(&mut self, paragraph: &str) {
        self.body
            .extend(sentences(paragraph).into_iter().map(String::from));
    }

    /// What follows the list without a heading is read as the story is.
    fn add_list(&mut self, lines: &[Line]) {
        let is_over = |line: &Line| {
            line.is_heading
                || [&FOLLOW_UP, &AFTERWARDS, &EXAMPLE]
                    .iter()
                    .any(|end| end.is_match(&line.text))
        };
        let (mut is_after_gap, mut has_ended) = (false, false);
        for line in lines.iter().take_while(|line| !is_over(line)) {
            let follows_gap = std::mem::replace(&mut is_after_gap, line.text.is_empty());
            if line.text.is_empty() {
                continue;
            }
            let bulleted = self
                .list
                .last_mut()
                .filter(|last| last.depth > 0 && line.depth == 0);
            match bulleted {
                _ if NOTE.is_match(&line.text) && line.depth == 0 => self.add_sentences(&line.text),
                Some(item) if !follows_gap && !has_ended => item.text += &format!(" {}", line.text),
                Some(_) => {
                    has_ended = true;
                    self.add_sentences(&line.text);
                }
                None if has_ended => self.add_sentences(&line.text),
                None => self.list.push(line.clone()),
            }
        }
    }
}

pub fn sentences(paragraph: &str) -> Vec<&str> {
    let mut found = Vec::new();
    let (mut start, mut brackets_open) = (0, 0_usize);
    for (at, character) in paragraph.char_indices() {
        let (before, after) = (&paragraph[..at], &paragraph[at + character.len_utf8()..]);
        let is_quoted = before.ends_with(['\'', '"']) && after.starts_with(['\'', '"']);
        let is_abbreviation = ["i.e", "e.g", ".", "etc"]
            .iter()
            .any(|short| before.ends_with(short));
        let is_end = match character {
            _ if is_quoted => false,
            '(' | '（' | ')' | '）' => {
                let opens = matches!(character, '(' | '（');
                brackets_open = if opens {
                    brackets_open + 1
                } else {
                    brackets_open.saturating_sub(1)
                };
                false
            }
            '.' => {
                after.starts_with(' ')
                    && !is_abbreviation
                    && !before.ends_with(' ')
                    && brackets_open == 0
            }
            '。' | '？' => true,
            _ => false,
        };
        if is_end {
            found.push(&paragraph[start..at + character.len_utf8()]);
            (start, brackets_open) = (at + character.len_utf8(), 0);
        }
    }
    found.push(&paragraph[start..]);
    found
        .into_iter()
        .map(str::trim)
        .filter(|sentence| !sentence.is_empty())
        .collect()
}
