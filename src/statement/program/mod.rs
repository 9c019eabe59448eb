//! Reads the statement of a whole program, which reads standard input, such as one from AtCoder.
//!
//! `blocks` parses the text, and `sections` divides the blocks at their headings. Each of the other
//! modules then reads one thing from those sections: the `samples`, the `limits`, the other
//! `settings`, the `format` of the input, and the `prose` for the grammar of rules.
//!
//! Nothing here asks which judge a statement comes from. The same code reads the statements of all
//! judges.
//!
//! A *format* describes a whole program's input, with lines such as `N` and `A_1 ... A_N`.

mod blocks;
mod format;
mod limits;
mod line_message;
mod prose;
mod samples;
mod sections;
mod settings;
mod spacing;
#[cfg(test)]
mod tests;

use std::path::Path;
use std::sync::Arc;

use super::example::{Example, FoundExamples};
use super::headings::SectionKind;
use super::markup::{self, Block, MarkupSyntax, join_text, with_lf};
use super::prose::Prose;
use super::reading::Reading;
use super::rules;
use super::settings::StatedSettings;
use super::size::check_statement_size;
use crate::error::{Error, Result};
use crate::format::Format;
use crate::model::Value;
use crate::problem::Interface;
use samples::Samples;
use sections::Section;

/// A statement that has been parsed. Its format and its constraints are read later, by
/// [`Self::read_rules`], because they are checked against the problem's inputs.
pub struct ProgramStatement<'a> {
    text: &'a str,
    path: Arc<Path>,
    samples: Samples,
    /// The settings that are known before the format and the rules are read.
    settings: StatedSettings,
    /// A warning for each limit that the statement gives but that cannot be read.
    warnings: Vec<Error>,
    /// The blocks under the `Input` heading.
    input_section: Vec<Block>,
    prose: Prose,
}

/// Returns an error if the text is too large for a whole program's statement.
pub fn check_size(text: &str, path: &Path) -> Result<()> {
    let hint = "give large cases as a folder of .in and .out files";
    check_statement_size(text, path, hint)
}

/// Returns whether the text is the statement of a whole program, and not of a function.
pub fn is_program_statement(text: &str) -> bool {
    regex!(ARGUMENTS = r#"^\W*(\w+ ?= ?|\[\s*")"#);
    let text = with_lf(text);
    let blocks = blocks::parse(&text, MarkupSyntax::of_program_statement(&text));
    let sections = sections::divide(&blocks);
    let has = |kind| sections.iter().any(|section| section.kind == kind);

    let has_sample = sections.iter().any(Section::starts_sample) || has(SectionKind::Interaction);
    // A function's example has the same headings as a sample, but its input is a list of arguments.
    let has_arguments = sections.iter().any(|section| {
        section.kind == SectionKind::SampleInput && ARGUMENTS.is_match(&join_text(section.body))
    });
    has_sample && (has(SectionKind::Input) || !has_arguments)
}

impl<'a> ProgramStatement<'a> {
    /// Parses a text whose line ends are `\n`. It is an error if the text has several problems, or
    /// an interactive one.
    pub fn parse(text: &'a str, path: &Path) -> Result<Self> {
        check_size(text, path)?;
        let mut blocks = blocks::parse(text, syntax_of(text, path));
        let spacing_warning = spacing::repair_double_spacing(&mut blocks);
        let sections = sections::divide(&blocks);
        let all_prose = join_text(blocks.iter().filter(|block| !block.is_code()));
        check_is_one_problem(&sections, path)?;
        check_is_not_interactive(&sections, &all_prose, path)?;

        // The description of the output helps to find where a pasted sample ends. Its text is
        // passed as written, because a sample's lines are searched for in it.
        let output_section = sections::body_of(&sections, SectionKind::Output);
        let mut samples = samples::read(&sections, &join_text(output_section));
        if let Some(warning) = spacing_warning {
            samples.warnings.push(warning);
        }
        let input_section =
            markup::rejoin_formulas(sections::body_of(&sections, SectionKind::Input));
        let prose = prose::collect(&sections, &input_section, text);
        let settings = settings::read(&all_prose, &prose.output, &samples.list);
        Ok(Self {
            text,
            path: path.into(),
            samples,
            warnings: limits::warn_of_unreadable(&all_prose, &settings, path),
            settings,
            input_section,
            prose,
        })
    }

    /// Returns the samples as examples.
    pub fn examples(&self, interface: &Interface) -> FoundExamples {
        let mut found = FoundExamples::default();
        for sample in &self.samples.list {
            let input = interface.input_from_text(Value::text(&*sample.input));
            let expected = sample.output.as_deref().map(Value::text);
            found.push(Ok(Example::new(&self.path, sample.line, input, expected)));
        }
        for error in &self.samples.errors {
            found.push(Err(error.in_file(&self.path)));
        }
        for warning in &self.samples.warnings {
            found.diagnostics.warnings.push(warning.in_file(&self.path));
        }
        found
    }

    /// Reads the input format and the constraints, so that all of the `inputs` meet both.
    ///
    /// Constraints refer to the variables of a format. That is the `stored_format` from
    /// `problem.json` if there is one, and otherwise the statement's format. If there is no format
    /// at all, no constraints are read.
    pub fn read_rules(self, stored_format: Option<&Format>, inputs: &[&str]) -> Reading {
        let mut settings = self.settings;
        let mut warnings = self.warnings;
        let mut stated_format = None;
        match format::read(&self.input_section, &self.prose, inputs) {
            Ok(Some(found)) => {
                settings.input_format = Some(found.setting);
                stated_format = Some(found.format);
            }
            Err(error) if stored_format.is_none() => warnings.push(error.in_file(&self.path)),
            // With a stored format, it does not matter that the statement's format is unusable.
            Ok(None) | Err(_) => {}
        }
        let format = stored_format.or(stated_format.as_ref());
        let reading = rules::read_program_prose(&self.prose, self.text, &self.path, format, inputs);
        settings.allowed_error = reading.settings.allowed_error;
        warnings.extend(reading.warnings);
        Reading {
            settings,
            warnings,
            ..reading
        }
    }
}

/// Returns the syntax of a statement. A file named `.md` is Markdown even if it has no heading.
fn syntax_of(text: &str, path: &Path) -> MarkupSyntax {
    let extension = path.extension().unwrap_or_default();
    match MarkupSyntax::of_program_statement(text) {
        MarkupSyntax::Text if extension.eq_ignore_ascii_case("md") => MarkupSyntax::Markdown,
        syntax => syntax,
    }
}

/// Returns an error for the page of a whole contest, because the samples of all its problems would
/// be added to one problem. Each problem on such a page has a time limit, and then a sample.
fn check_is_one_problem(sections: &[Section], path: &Path) -> Result<()> {
    let mut has_first_problem = false;
    let mut follows_time_limit = false;
    for section in sections {
        if !follows_time_limit {
            follows_time_limit = limits::time_limit_ms(&join_text(section.body)).is_some();
        } else if section.starts_sample() {
            if has_first_problem {
                let message = "this sample belongs to a second problem; give one problem at a time";
                return Err(Error::at(path, message).on_line(section.line));
            }
            has_first_problem = true;
            follows_time_limit = false;
        }
    }
    Ok(())
}

fn check_is_not_interactive(sections: &[Section], prose: &str, path: &Path) -> Result<()> {
    regex!(
        INTERACTIVE = concat!(
            r"(?i)\b(this|it) is an? \W*(interactive|reactive)\W* (problem|task)",
            r"|(problem|task) is \W*interactive|インタラクティブな問題|这是一道交互题"
        )
    );
    let has_protocol = sections
        .iter()
        .any(|section| section.kind == SectionKind::Interaction);
    if !has_protocol && !INTERACTIVE.is_match(prose) {
        return Ok(());
    }
    let message = "this problem is interactive, so its samples cannot be used as cases; write a \
                   problem.json with \"io\": \"interactive\", and add an interactor";
    Err(Error::at(path, message))
}
