//! The headings that divide a statement into sections, for every judge, in one table.
//!
//! The table has the headings of LeetCode (English and Chinese), AtCoder (English and Japanese),
//! Codeforces (English and Russian), CSES, Kattis, Luogu and USACO. A heading is known by its
//! words alone, because a pasted statement has lost its formatting.
//!
//! The *plain spelling* writes a formula in ASCII without markup, as in `1 <= A_i <= 10^9`.

use std::sync::LazyLock;

use regex_lite::Regex;

/// What a section of a statement is about.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum SectionKind {
    /// The description of the task.
    Story,
    Constraints,
    /// A description of the input, or the input of an example. The headings around it tell which.
    Input,
    /// A description of the output, or the output of an example.
    Output,
    /// The protocol of an interactive problem.
    Interaction,
    /// One or more examples, each with an `Input` and an `Output` heading of its own.
    Examples,
    SampleInput,
    SampleOutput,
    /// A table with a sample's input and its output side by side.
    SampleTable,
    /// Notes, explanations or the rules for scoring.
    Notes,
    /// A harder variant of the task, whose rules do not apply to the task itself.
    FollowUp,
    /// What a page or an article has after the statement, such as a solution.
    Afterword,
}

/// The statements in which a heading has its meaning. The same word may differ between them:
/// `提示` heads the constraints on LeetCode, and the notes on Luogu.
#[derive(Clone, Copy, PartialEq, Eq)]
enum UsedIn {
    All,
    Functions,
    Programs,
}

/// Each pattern matches a whole heading, in lower case and without spaces or punctuation. `N`
/// stands for any number, or for none.
#[rustfmt::skip]
const HEADINGS: &[(SectionKind, UsedIn, &str)] = {
    use SectionKind::*;
    use UsedIn::*;
    &[
        (Story,        Programs,  "problemstatement|問題文|题目描述|题目背景"),
        (Constraints,  All,       "constraints?|制約|数据范围|限制|约束|約束|约束条件|限制条件"),
        (Constraints,  Functions, "提示"),
        (Input,        All,       "inputs?|输入|輸入"),
        (Input,        Programs,  "inputformat|入力|入力形式|输入格式|входныеданные"),
        (Output,       All,       "outputs?|输出|輸出"),
        (Output,       Programs,  "outputformat|出力|出力形式|输出格式|выходныеданные"),
        (Interaction,  Programs,  "interaction|interactionprotocol|протоколвзаимодействия"),
        (Interaction,  Programs,  "readsampleinteractionNwrite"),
        (Examples,     All,       "(examples?|样例)N"),
        (Examples,     Functions, "(examples?|inputs?|示例|样例|例子?|输入|輸入)[0-9一二三]*"),
        (Examples,     Programs,  "(samples?|sampletests?|输入输出样例|примеры?)N"),
        (SampleInput,  Programs,  "(sampleinput|exampleinput|inputexample)N"),
        (SampleInput,  Programs,  "(入力例|样例输入|输入样例)N|(input|输入)[0-9]+"),
        (SampleOutput, Programs,  "(sampleoutput|exampleoutput|outputexample)N"),
        (SampleOutput, Programs,  "(出力例|样例输出|输出样例)N|(output|输出)[0-9]+"),
        (SampleTable,  Programs,  "sampleinputNsampleoutputN|输入[0-9]+输出[0-9]+"),
        (Notes,        All,       "notes?|说明"),
        (Notes,        Functions, "注意|注|备注"),
        (Notes,        Programs,  "hints?|提示|说明/提示|примечание|problemcredits.*"),
        (Notes,        Programs,  "(sample)?(explanation|(in|out)put(details|explanation))N"),
        (Notes,        Programs,  "scoring|partial(scores?|points?|credit)|subscores?|subtasks?"),
        (Notes,        Programs,  "部分点|小課題"),
        (FollowUp,     Functions, "(follow-?up|进阶|進階|扩展).*"),
        (Afterword,    Functions, "(solutions?|approach|intuition|editorial|code|discussion)N"),
        (Afterword,    Functions, "(hints?|topics|accepted|companies|similarquestions)N"),
        (Afterword,    Functions, "(解法|题解|思路|解题思路|方法一|通过次数|相关标签)N"),
        (Afterword,    Functions, "seenthisquestion.*"),
    ]
};

/// No heading is longer than this, even with its markup.
const MAX_HEADING_BYTES: usize = 120;

/// The labels of the buttons that judges put beside a sample, which end up in text that is copied
/// from the page.
const BUTTONS: [&str; 6] = ["Copy", "copy", "复制", "运行", "Скопировать", "скопировать"];

/// A heading in a function's statement, where the section may start on the heading's own line.
pub struct FunctionHeading {
    pub kind: SectionKind,
    /// The text after the heading's colon, such as `n = 1` in `Input: n = 1`.
    pub rest: String,
}

impl FunctionHeading {
    /// Parses a line in the plain spelling. Returns `None` if it does not start with a heading.
    pub fn parse(line: &str) -> Option<Self> {
        let (name, rest) = line.split_once([':', '：']).unwrap_or((line, ""));
        let name = &name[..name.floor_char_boundary(MAX_HEADING_BYTES)];
        let name = name.trim_start_matches('`').to_lowercase().replace(' ', "");
        // If the heading is set as code, the closing backtick follows the colon.
        let rest = rest.strip_prefix('`').unwrap_or(rest);
        Some(Self {
            kind: look_up(&name, UsedIn::Functions)?,
            rest: rest.trim_start().to_owned(),
        })
    }
}

/// A heading in a whole program's statement, which has a line to itself.
#[derive(Clone, Copy)]
pub struct ProgramHeading {
    pub kind: SectionKind,
    /// Whether the line ends with the label of a button, which only a sample's heading has.
    pub has_button: bool,
}

impl ProgramHeading {
    /// Parses a line as it was written. Returns `None` if it is not a heading.
    pub fn parse(line: &str) -> Option<Self> {
        // `Output 5` heads a fifth sample, but `Output: 5` is something that a program prints.
        regex!(LABELLED_NUMBER = r"(?i)^(in|out)put *: *-?\d");
        if line.len() > MAX_HEADING_BYTES
            || !line.contains(char::is_alphabetic)
            || LABELLED_NUMBER.is_match(line)
        {
            return None;
        }
        let words = without_decoration(line);
        let name = without_buttons(&words);
        Some(Self {
            kind: look_up(name, UsedIn::Programs)?,
            has_button: name.len() < words.len(),
        })
    }
}

/// Removes the labels of buttons, such as `Copy`, from the end of a line.
pub fn without_buttons(mut line: &str) -> &str {
    while let Some(shorter) = BUTTONS
        .iter()
        .find_map(|button| line.trim_end().strip_suffix(button))
    {
        line = shorter;
    }
    line
}

/// Rewrites a line in the form that [`HEADINGS`] uses: `**SAMPLE INPUT (file a.in):**` becomes
/// `sampleinput`.
fn without_decoration(line: &str) -> String {
    // Markdown may colour a heading with a tag.
    regex!(TAG = r"</?[a-z][^<>]*>");
    let is_decoration = |c: char| c.is_whitespace() || "#*_>:：【】|¶\u{200b}".contains(c);
    let is_full_width_digit = |c: char| ('０'..='９').contains(&c);

    // The number in a heading does not matter, so any full-width digit can become `0`.
    let words = TAG
        .replace_all(&line.to_lowercase(), "")
        .replace(is_decoration, "")
        .replace(is_full_width_digit, "0");
    let words = words.trim_end_matches('-');
    // A remark in parentheses at the end, such as `(file a.in)`, is dropped.
    match words.split_once('(') {
        Some((before_bracket, _)) if words.ends_with(')') => before_bracket.to_owned(),
        _ => words.to_owned(),
    }
}

/// Looks up a heading in [`HEADINGS`]. `statement` says whether the statement is a function's or a
/// whole program's.
fn look_up(name: &str, statement: UsedIn) -> Option<SectionKind> {
    static PATTERNS: LazyLock<Vec<Regex>> = LazyLock::new(|| {
        let compile = |words: &str| Regex::new(&format!("^(?:{})$", words.replace('N', r"\d*")));
        HEADINGS
            .iter()
            .map(|(_, _, words)| compile(words).expect("the pattern is valid"))
            .collect()
    });
    if !name.starts_with(char::is_alphabetic) {
        return None;
    }
    for ((kind, used_in, _), pattern) in HEADINGS.iter().zip(PATTERNS.iter()) {
        let applies = *used_in == UsedIn::All || *used_in == statement;
        if applies && pattern.is_match(name) {
            return Some(*kind);
        }
    }
    None
}
