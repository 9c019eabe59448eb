//! Divides a statement at its headings, which one table gives for every judge.

use std::sync::LazyLock;

use regex_lite::Regex;

use super::lines::Line;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Story,
    Constraints,
    Input,
    Output,
    Interaction,
    /// Under it, `Input` and `Output` head a sample.
    Samples,
    SampleInput,
    SampleOutput,
    /// The head of a table with an input and its output side by side.
    SamplePair,
    Remarks,
}

/// Each is a whole line, in lower case, with no spaces, marks or aside in brackets. `N` is any number, or none.
#[rustfmt::skip]
const HEADINGS: [(Part, &str); 10] = [
    (Part::Story, "problemstatement|問題文|题目描述|题目背景"),
    (Part::Constraints, "constraints?|制約|数据范围"),
    (Part::Input, "inputs?|inputformat|入力|入力形式|输入|输入格式|входныеданные"),
    (Part::Output, "outputs?|outputformat|出力|出力形式|输出|输出格式|выходныеданные"),
    (Part::Interaction, "interaction|interactionprotocol|readsampleinteractionNwrite|протоколвзаимодействия"),
    (Part::Samples, "(examples?|samples?|sampletests?|输入输出样例|样例|примеры?)N"),
    (Part::SampleInput, "(sampleinput|exampleinput|inputexample|入力例|样例输入|输入样例)N|(input|输入)\\d+"),
    (Part::SampleOutput, "(sampleoutput|exampleoutput|outputexample|出力例|样例输出|输出样例)N|(output|输出)\\d+"),
    (Part::SamplePair, "sampleinputNsampleoutputN|输入\\d+输出\\d+"),
    (Part::Remarks, "notes?|hints?|explanationN|scoring|(sample)?(in|out)put(details|explanation)N|sampleexplanationN\
        |problemcredits.*|说明|提示|说明/提示|примечание\
        |partial(scores?|points?|credit)|subscores?|subtasks?|部分点|小課題"),
];
const LONGEST_HEADING: usize = 120;

pub struct Section<'a> {
    pub part: Part,
    pub heading: &'a Line,
    pub body: &'a [Line],
}

static NO_HEADING: Line = Line {
    number: 1,
    text: String::new(),
    is_block: false,
};

pub fn of(lines: &[Line]) -> Vec<Section<'_>> {
    let mut sections = vec![Section {
        part: Part::Story,
        heading: &NO_HEADING,
        body: &[],
    }];
    let headings = Vec::from_iter(lines.iter().map(heading));
    let mut is_among_samples = is_samples_alone(lines, &headings);
    let mut start = 0;
    for (at, line) in lines.iter().enumerate() {
        let last = sections.last_mut().expect("there is a first section");
        let Some((part, has_button)) = headings[at] else {
            last.body = &lines[start..=at];
            continue;
        };
        let part = match part {
            // USACO describes the input after an `Example`, and the output between a sample's two halves.
            Part::Input | Part::Output if line.text.to_lowercase().contains("format") => part,
            Part::Output
                if matches!(
                    headings[at + 1..].iter().flatten().next(),
                    Some((Part::SampleOutput, _))
                ) =>
            {
                part
            }
            Part::Input if is_among_samples || has_button => Part::SampleInput,
            Part::Output if last.part == Part::SampleInput || has_button => Part::SampleOutput,
            // It is a word of the sample.
            Part::Samples | Part::Remarks
                if last.part == Part::SampleInput && line.text.starts_with(char::is_lowercase) =>
            {
                last.body = &lines[start..=at];
                continue;
            }
            part => part,
        };
        is_among_samples = matches!(part, Part::Samples | Part::SampleOutput)
            || part == Part::Remarks
                && is_among_samples
                && line.text.to_lowercase().contains("explanation");
        sections.push(Section {
            part,
            heading: line,
            body: &[],
        });
        start = at + 1;
    }
    sections
}

/// Whether data follows the first heading, and no heading sets samples apart from a description.
fn is_samples_alone(lines: &[Line], headings: &[Option<(Part, bool)>]) -> bool {
    let is_data =
        |line: &Line| line.is_block || line.text.starts_with(|c: char| c.is_ascii_digit());
    let mut after_first = lines
        .iter()
        .skip(headings.iter().take_while(|it| it.is_none()).count() + 1);
    let names_samples = |&(part, has_button): &(Part, bool)| {
        has_button || matches!(part, Part::Samples | Part::SampleInput | Part::SamplePair)
    };
    after_first
        .find(|line| !line.text.is_empty())
        .is_some_and(is_data)
        && !headings.iter().flatten().any(names_samples)
}

/// With whether it has the text of a button that copies a sample.
fn heading(line: &Line) -> Option<(Part, bool)> {
    static PATTERNS: LazyLock<[(Part, Regex); HEADINGS.len()]> = LazyLock::new(|| {
        let whole = |words: &str| Regex::new(&format!("^({})$", words.replace('N', r"\d*")));
        HEADINGS.map(|(part, words)| (part, whole(words).expect("the pattern is valid")))
    });
    if line.is_block
        || line.text.len() > LONGEST_HEADING
        || !line.text.contains(char::is_alphabetic)
    {
        return None;
    }
    // `Output 5` heads a fifth sample, but `Output: 5` is something that a program prints.
    regex!(LABELLED_NUMBER = r"(?i)^(in|out)put *: *-?\d");
    if LABELLED_NUMBER.is_match(&line.text) {
        return None;
    }
    // Markdown may colour a heading with a tag.
    regex!(TAG = r"</?[a-z][^<>]*>");
    let is_mark = |c: char| c.is_whitespace() || "#*_>:：【】|¶\u{200b}".contains(c);
    let mut words = TAG
        .replace_all(&line.text.to_lowercase(), "")
        .replace(is_mark, "");
    words.truncate(words.trim_end_matches('-').len());
    words = words.replace(|c| ('０'..='９').contains(&c), "0");
    if let Some((before, _)) = words
        .strip_suffix(')')
        .and_then(|words| words.split_once('('))
    {
        words.truncate(before.len());
    }
    let bare = without_button(&words);
    let (part, _) = PATTERNS
        .iter()
        .find(|(_, pattern)| pattern.is_match(bare))?;
    Some((*part, bare.len() < words.len()))
}

pub fn without_button(text: &str) -> &str {
    let buttons = ["Copy", "copy", "复制", "运行", "Скопировать", "скопировать"];
    let shorter = |text: &&'_ str| {
        buttons
            .iter()
            .find_map(|button| text.trim_end().strip_suffix(button).map(str::len))
    };
    let mut text = text;
    while let Some(length) = shorter(&text) {
        text = &text[..length];
    }
    text
}
