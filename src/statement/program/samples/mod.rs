//! Reads a whole program's samples: pairs each input with its output, and takes the data of both.
//!
//! A saved page or a Markdown file marks where each sample ends. Pasted text does not, so there the
//! end has to be guessed, and every guess gives a warning. `data` takes the data out of one
//! section, `pasted_output` guesses where an output ends, and `table` separates an input from an
//! output that stood beside it.
//!
//! A *block* is one paragraph, heading, list item or piece of code. In pasted text, each line is a
//! block.

mod data;
mod pasted_output;
mod table;

use std::collections::HashSet;

pub use pasted_output::is_sentence;

use super::line_message::LineMessage;
use super::sections::Section;
use crate::statement::headings::SectionKind;
use crate::statement::markup::{Block, without_layout_tags};
use pasted_output::OutputContext;

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct ProgramSample {
    /// The line of the sample's heading.
    pub line: usize,
    pub input: String,
    pub output: Option<String>,
}

#[derive(Default)]
pub struct Samples {
    pub list: Vec<ProgramSample>,
    /// An error for each sample that could not be read.
    pub errors: Vec<LineMessage>,
    pub warnings: Vec<LineMessage>,
}

/// Reads all the samples. `output_description` is the text under the statement's `Output` heading.
pub fn read(sections: &[Section], output_description: &str) -> Samples {
    let mut samples = Samples::default();
    let ending_at_heading = outputs_ending_at_next_heading(sections);
    let mut sections = with_outputs_after_inputs(sections).into_iter().peekable();
    while let Some(section) = sections.next() {
        if section.kind == SectionKind::SampleOutput {
            let message = "this sample output has no input before it; paste the whole sample";
            samples.errors.push(LineMessage::new(section.line, message));
        }
        if !section.starts_sample() {
            continue;
        }
        // USACO has notes and the description of the output between a sample's two halves.
        let is_between =
            |next: &&Section| matches!(next.kind, SectionKind::Notes | SectionKind::Output);
        while sections.next_if(is_between).is_some() {}
        let output = sections.next_if(|next| next.kind == SectionKind::SampleOutput);
        let context = OutputContext {
            description: output_description,
            // A table has no section for its output, so its own heading is looked up.
            ends_at_next_heading: ending_at_heading.contains(&output.unwrap_or(section).line),
        };
        samples.add_sections(section, output.map(|output| output.body), context);
    }
    samples.remove_duplicates();
    samples
}

/// Finds the sections whose output runs up to the next heading, with no explanation after it, and
/// returns the line numbers of their own headings. This is so where the statement gives its
/// explanations headings of their own.
fn outputs_ending_at_next_heading(sections: &[Section]) -> HashSet<usize> {
    regex!(EXPLANATION = r"(?i)note|hint|explanation|details|说明|提示|[пП]римечание");
    regex!(SAMPLE = r"(?i)sample|example|例");
    let mut lines = HashSet::new();
    for (section, next) in sections.iter().zip(sections.iter().skip(1)) {
        let is_explanation_next =
            next.kind == SectionKind::Notes && EXPLANATION.is_match(next.title);
        // Under AtCoder's `Sample Output 1`, an explanation may run up to the next sample.
        // Codeforces's and Luogu's headings and Kattis's tables have no explanation there.
        let may_hold_explanation =
            section.kind != SectionKind::SampleTable && SAMPLE.is_match(section.title);
        if is_explanation_next || (next.starts_sample() && !may_hold_explanation) {
            lines.insert(section.line);
        }
    }
    lines
}

/// Returns the sections in the order in which they are read. Where several inputs come first and
/// then as many outputs, each output is moved to just after its input.
fn with_outputs_after_inputs<'a>(sections: &'a [Section<'a>]) -> Vec<&'a Section<'a>> {
    let mut ordered = Vec::new();
    let mut runs = sections.chunk_by(|a, b| a.kind == b.kind).peekable();
    while let Some(run) = runs.next() {
        let outputs = runs.next_if(|next| {
            run[0].kind == SectionKind::SampleInput
                && next[0].kind == SectionKind::SampleOutput
                && next.len() == run.len()
        });
        let Some(outputs) = outputs else {
            ordered.extend(run);
            continue;
        };
        for (input, output) in run.iter().zip(outputs) {
            ordered.push(input);
            ordered.push(output);
        }
    }
    ordered
}

impl Samples {
    /// Adds the sample that starts with `section`. `output` is the body of its output's section.
    fn add_sections(
        &mut self,
        section: &Section,
        output: Option<&[Block]>,
        context: OutputContext,
    ) {
        match output {
            None if section.kind == SectionKind::SampleTable => {
                self.add_table_row(section.line, section.body, context);
            }
            // A table may have both headings first and then both cells. If it has just one block
            // of code, that is the output, and the input is empty.
            Some(cells) if data::trim(section.body).is_empty() && count_code(cells) != 1 => {
                self.add_table_row(section.line, cells, context);
            }
            _ => self.add(section.line, section.body, output, context),
        }
    }

    /// Adds the sample in a table's row, which has an input and then its output.
    fn add_table_row(&mut self, line: usize, body: &[Block], context: OutputContext) {
        let row = data::trim(table::without_header_rule(body));
        let Some(cells) = table::split_row(row, context.description) else {
            let message = "cannot tell where this sample's input ends and its output starts; put \
                           a line `Sample Output` between them, or give the saved page";
            self.errors.push(LineMessage::new(line, message));
            return;
        };
        if cells.is_guessed {
            let message = "this sample's input and output run together, so the last lines were \
                           taken as the output; if that is wrong, correct the case";
            self.warnings.push(LineMessage::new(line, message));
        }
        self.add(line, &cells.input, Some(&cells.output), context);
    }

    fn add(
        &mut self,
        line: usize,
        input: &[Block],
        output: Option<&[Block]>,
        context: OutputContext,
    ) {
        let sample = ProgramSample {
            line,
            input: data::read_input(input, &mut self.warnings),
            output: output.map(|body| data::read_output(body, context, &mut self.warnings)),
        };
        if count_code(input) == 0 && sample.has_layout_tag() {
            let message = "a line of this sample ends with an HTML tag; if the tag is not a part \
                           of the data, remove it from the case";
            self.warnings.push(LineMessage::new(line, message));
        }
        if output.is_some_and(|body| data::trim(body).is_empty()) {
            let message = "this sample's output is empty; if the pasted text was cut short, \
                           correct the case";
            self.warnings.push(LineMessage::new(line, message));
        }
        self.list.push(sample);
    }

    /// Keeps only the first of each set of equal samples. A page in two languages has each sample
    /// twice, perhaps with other white space.
    fn remove_duplicates(&mut self) {
        let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
        let mut seen = HashSet::new();
        self.list.retain(|sample| {
            seen.insert((words(&sample.input), sample.output.as_deref().map(words)))
        });
    }
}

impl ProgramSample {
    fn has_layout_tag(&self) -> bool {
        let output = self.output.as_deref().unwrap_or_default();
        let mut lines = self.input.lines().chain(output.lines());
        lines.any(|line| without_layout_tags(line) != line)
    }
}

fn count_code(blocks: &[Block]) -> usize {
    blocks.iter().filter(|block| block.is_code()).count()
}
