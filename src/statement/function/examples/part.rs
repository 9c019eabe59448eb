//! The parts of a function's example, and the words that label them.

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ExamplePart {
    /// A line such as `Example 1:`.
    Title,
    Input,
    Output,
    /// The right answer in an online judge's report of a failed case. In such a report, `Output` is
    /// what the wrong solution gave.
    Expected,
    Explanation,
}

/// The words that start each part. The first match is taken, so a word comes before any shorter
/// word that it starts with.
pub const LABEL_WORDS: [(&str, ExamplePart); 20] = [
    ("inputs", ExamplePart::Input),
    ("input", ExamplePart::Input),
    ("输入", ExamplePart::Input),
    ("輸入", ExamplePart::Input),
    ("outputs", ExamplePart::Output),
    ("output", ExamplePart::Output),
    ("输出", ExamplePart::Output),
    ("輸出", ExamplePart::Output),
    ("expected output", ExamplePart::Expected),
    ("expected answer", ExamplePart::Expected),
    ("expected", ExamplePart::Expected),
    ("预期结果", ExamplePart::Expected),
    ("预期输出", ExamplePart::Expected),
    ("explanation", ExamplePart::Explanation),
    ("stdout", ExamplePart::Explanation),
    ("解释", ExamplePart::Explanation),
    ("解釋", ExamplePart::Explanation),
    ("说明", ExamplePart::Explanation),
    ("example", ExamplePart::Title),
    ("示例", ExamplePart::Title),
];

pub fn is_label_word(word: &str) -> bool {
    LABEL_WORDS
        .iter()
        .any(|(known, _)| known.eq_ignore_ascii_case(word))
}
