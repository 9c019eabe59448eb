//! Pairs each sample's input with its output, and finds where pasted ones end.

use std::collections::HashSet;

use itertools::Itertools;

use super::cells::Cells;
use super::lines::{Line, without_layout};
use super::pasted_output::{self, is_sentence};
use super::sections::{Part, Section, without_button};

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Sample {
    pub line: usize,
    pub input: String,
    pub output: Option<String>,
}

#[derive(Default)]
pub struct Samples {
    pub found: Vec<Sample>,
    /// What could not be read, by line.
    pub faults: Vec<(usize, String)>,
    pub doubts: Vec<(usize, String)>,
}

const NO_INPUT: &str = "this output has no input before it; paste the whole sample";
const RUN_TOGETHER: &str = "the paste does not show where this sample's input ends and its output starts; \
                            put a line `Sample Output` between them, or give the saved page";
const LAST_LINES: &str = "the paste runs this sample's input and output together; the output was taken to be \
                          as many lines as the statement asks for";
const REMARK: &str = "the paste does not show where the input ends, and this line was taken to start a remark; \
                      if it is part of the input, correct the case";
const EMPTY: &str = "this sample's output is empty; if the paste was cut short, correct the case";
const TAGGED: &str = "a line of this sample ends with an HTML tag; if that is only the page's layout, correct the case";

/// `output_rules` is what the statement says under `Output`.
pub fn of(sections: &[Section], output_rules: &str) -> Samples {
    let mut samples = Samples::default();
    let closed = closed_outputs(sections);
    let mut sections = in_pairs(sections).into_iter().peekable();
    while let Some(section) = sections.next() {
        let line = section.heading.number;
        if !matches!(section.part, Part::SampleInput | Part::SamplePair) {
            if section.part == Part::SampleOutput {
                samples.faults.push((line, NO_INPUT.to_owned()));
            }
            continue;
        }
        // USACO describes the output between the two.
        while sections
            .next_if(|next| matches!(next.part, Part::Remarks | Part::Output))
            .is_some()
        {}
        let output = sections.next_if(|next| next.part == Part::SampleOutput);
        let is_closed = closed.contains(&output.unwrap_or(section).heading.number);
        let context = Context {
            output_rules,
            is_closed,
        };
        match output.map(|output| output.body) {
            None if section.part == Part::SamplePair => samples.split(line, section.body, context),
            // Both headings come first in a table, whose cell for no input is empty.
            Some(cells) if content(section.body).is_empty() && blocks(cells).count() != 1 => {
                samples.split(line, cells, context)
            }
            output => samples.add(line, section.body, output, context),
        }
    }
    // A page in two languages has each sample twice.
    let mut seen = HashSet::new();
    let tokens = |text: &str| text.split_whitespace().join(" ");
    samples.found.retain(|sample| {
        seen.insert((tokens(&sample.input), sample.output.as_deref().map(tokens)))
    });
    samples
}

/// The headings' lines of the outputs that no explanation can follow without a heading of its own.
fn closed_outputs(sections: &[Section]) -> HashSet<usize> {
    regex!(EXPLANATION = r"(?i)note|hint|explanation|details|说明|提示|[пП]римечание");
    regex!(SAMPLE = r"(?i)sample|example|例");
    let heads_explanation = |section: &Section| {
        section.part == Part::Remarks && EXPLANATION.is_match(&section.heading.text)
    };
    let mut closed = HashSet::new();
    for pair in sections.windows(2) {
        let (section, next) = (&pair[0], &pair[1]);
        // Under AtCoder's `Sample Output 1` an explanation runs up to the next sample. Codeforces, Luogu and
        // Kattis's tables have none there.
        let runs_to_next_sample =
            section.part == Part::SamplePair || !SAMPLE.is_match(&section.heading.text);
        let is_sample_next = matches!(next.part, Part::SampleInput | Part::SamplePair);
        if heads_explanation(next) || is_sample_next && runs_to_next_sample {
            closed.insert(section.heading.number);
        }
    }
    closed
}

/// Where several inputs come first and then as many outputs, each output is moved behind its input.
fn in_pairs<'a>(sections: &'a [Section<'a>]) -> Vec<&'a Section<'a>> {
    let mut runs = sections
        .chunk_by(|one, next| one.part == next.part)
        .peekable();
    let mut ordered = Vec::new();
    while let Some(run) = runs.next() {
        let outputs = runs.next_if(|next| {
            (run[0].part, next[0].part) == (Part::SampleInput, Part::SampleOutput)
                && next.len() == run.len()
        });
        ordered.extend(run.iter().interleave(outputs.unwrap_or_default()));
    }
    ordered
}

/// What helps to tell where a pasted output ends.
#[derive(Clone, Copy)]
struct Context<'a> {
    /// What the statement says under `Output`.
    output_rules: &'a str,
    /// The next heading ends the output.
    is_closed: bool,
}

impl Samples {
    fn add(&mut self, line: usize, input: &[Line], output: Option<&[Line]>, context: Context) {
        let sample = Sample {
            line,
            input: self.input_in(input),
            output: output.map(|body| self.output_in(body, context)),
        };
        let mut kept = sample
            .input
            .lines()
            .chain(sample.output.iter().flat_map(|text| text.lines()));
        if blocks(input).next().is_none() && kept.any(|line| without_layout(line) != line) {
            self.doubts.push((line, TAGGED.to_owned()));
        }
        if output.is_some_and(|body| content(body).is_empty()) {
            self.doubts.push((line, EMPTY.to_owned()));
        }
        self.found.push(sample);
    }

    /// Reads a table's row, which has an input and then its output.
    fn split(&mut self, line: usize, cells: &[Line], context: Context) {
        let is_rule =
            |line: &Line| !line.is_block && line.text.replace([' ', ':'], "").contains("--|--");
        let cells = content(
            cells
                .split_first()
                .filter(|(first, _)| is_rule(first))
                .map_or(cells, |it| it.1),
        );
        let Some(Cells {
            input,
            output,
            is_guessed,
        }) = Cells::of(cells, context.output_rules)
        else {
            return self.faults.push((line, RUN_TOGETHER.to_owned()));
        };
        if is_guessed {
            self.doubts.push((line, LAST_LINES.to_owned()));
        }
        self.add(line, &input, Some(&output), context);
    }

    fn input_in(&mut self, body: &[Line]) -> String {
        let body = content(body);
        if let Some(block) = blocks(body).next() {
            return block.text.clone();
        }
        // Words are as likely to be input as a remark, unless they follow a gap, and no words come before.
        if let Some(at) = body.iter().position(|line| is_sentence(&line.text))
            && at > 0
            && body[at - 1].is_blank()
            && body[at].text.len() > 30
        {
            self.doubts.push((body[at].number, REMARK.to_owned()));
            return text_of(content(&body[..at]));
        }
        text_of(body)
    }

    fn output_in(&mut self, body: &[Line], context: Context) -> String {
        let body = content(body);
        let Some(first) = body.first() else {
            return String::new();
        };
        if let Some(block) = blocks(body).next()
            && (first.is_block || is_sentence(&first.text))
        {
            return block.text.clone();
        }
        // Markdown may put backticks around each line, or around all of them.
        let lines_of_code = body
            .iter()
            .take_while(|line| code_in(&line.text).is_some())
            .count();
        if lines_of_code > 0 {
            return text_of(&body[..lines_of_code]);
        }
        if first.text.starts_with('`')
            && let Some(last) = body.iter().position(|line| line.text.ends_with('`'))
        {
            return text_of(&body[..=last]);
        }
        let end = pasted_output::end_of(body, context.is_closed, context.output_rules);
        self.doubts.extend(end.doubt);
        text_of(content(&body[..end.length]))
    }
}

fn blocks(body: &[Line]) -> impl Iterator<Item = &Line> {
    body.iter().filter(|line| line.is_block)
}

/// Without the buttons before it, a rule after it, and the empty lines around it.
fn content(body: &[Line]) -> &[Line] {
    let is_button = |line: &Line| !line.is_block && without_button(&line.text).trim().is_empty();
    let body = &body[body.iter().take_while(|line| is_button(line)).count()..];
    match without_last_gap(body) {
        [rest @ .., gap, rule] if gap.is_blank() && !rule.is_block && rule.text.trim() == "---" => {
            without_last_gap(rest)
        }
        body => body,
    }
}

fn without_last_gap(body: &[Line]) -> &[Line] {
    &body[..body.len() - body.iter().rev().take_while(|line| line.is_blank()).count()]
}

fn text_of(lines: &[Line]) -> String {
    let is_indented = |indent: &&str| {
        lines
            .iter()
            .all(|line| line.text.starts_with(indent) || line.is_blank())
    };
    let indent = ["\t", "    ", "> "]
        .into_iter()
        .find(is_indented)
        .unwrap_or("");
    let lines = Vec::from_iter(
        lines
            .iter()
            .map(|line| line.text.strip_prefix(indent).unwrap_or(&line.text)),
    );
    let lines_of_code: Option<Vec<_>> = lines.iter().map(|line| code_in(line)).collect();
    let text = lines_of_code.unwrap_or(lines).join("\n");
    code_in(&text)
        .unwrap_or(&text)
        .lines()
        .map(|line| format!("{line}\n"))
        .collect()
}

/// What is between the backticks, if the text is one span of Markdown's code.
fn code_in(text: &str) -> Option<&str> {
    text.strip_prefix('`')?
        .strip_suffix('`')
        .filter(|code| !code.contains('`'))
}
