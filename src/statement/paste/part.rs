//! The parts of an example, and the words that name them.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Part {
    Heading,
    Input,
    Output,
    /// In a judge's report, where `Output` is what a wrong solution gave.
    Expected,
    Explanation,
}

/// Longer words come before their own beginnings.
pub const WORDS: [(&str, Part); 20] = [
    ("inputs", Part::Input),
    ("input", Part::Input),
    ("输入", Part::Input),
    ("輸入", Part::Input),
    ("outputs", Part::Output),
    ("output", Part::Output),
    ("输出", Part::Output),
    ("輸出", Part::Output),
    ("expected output", Part::Expected),
    ("expected answer", Part::Expected),
    ("expected", Part::Expected),
    ("预期结果", Part::Expected),
    ("预期输出", Part::Expected),
    ("explanation", Part::Explanation),
    ("stdout", Part::Explanation),
    ("解释", Part::Explanation),
    ("解釋", Part::Explanation),
    ("说明", Part::Explanation),
    ("example", Part::Heading),
    ("示例", Part::Heading),
];

pub fn names_a_part(word: &str) -> bool {
    WORDS
        .iter()
        .any(|(known, _)| known.eq_ignore_ascii_case(word))
}
