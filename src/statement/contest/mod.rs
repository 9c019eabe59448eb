//! Reads a contest problem's statement, pasted or saved: its samples, its limits and its input.
//!
//! A text becomes `lines`, and a table of headings divides those into `sections`. Nothing asks which judge it is from.

mod cells;
mod drawn;
mod format;
mod limits;
mod lines;
mod pasted_output;
mod samples;
mod sections;
mod settings;
mod spacing;
#[cfg(test)]
mod tests;
mod tex;

use std::path::Path;
use std::sync::Arc;

use itertools::Itertools;
use serde_json::Value as Json;

use super::example::{Example, Findings};
use super::prose::{Prose, RuleLine};
use super::rules::contest as rules;
use super::rules::{Answers, Reading, may_have_lost_powers};
use crate::error::{Error, Result};
use crate::format::Format;
use crate::model::Value;
use crate::problem::Interface;
use lines::Line;
use samples::Samples;
use sections::{Part, Section};

pub struct Statement {
    path: Arc<Path>,
    text: String,
    samples: Samples,
    /// The keys of `problem.json` that it gives.
    settings: Vec<(&'static str, Json)>,
    /// The limits that it states in a way that we cannot read.
    warnings: Vec<Error>,
    /// What it says under `Output`.
    output_rules: String,
    /// What it has under `Input`.
    input: Vec<Line>,
    prose: Prose,
}

/// Whether it has a sample, and more that tells it from a function's statement.
pub fn is_statement(text: &str) -> bool {
    let lines = lines::of(&super::with_lf(text), false);
    let sections = sections::of(&lines);
    let has = |parts: &[Part]| sections.iter().any(|section| parts.contains(&section.part));
    let is_call = |section: &Section| {
        regex!(ARGUMENTS = r#"^\W*(\w+ ?= ?|\[\s*")"#);
        section.part == Part::SampleInput && ARGUMENTS.is_match(&text_of(section.body))
    };
    has(&[Part::SampleInput, Part::SamplePair, Part::Interaction])
        && (has(&[Part::Input]) || !sections.iter().any(is_call))
}

impl Statement {
    pub fn read(text: &str, path: &Path) -> Result<Self> {
        super::check_statement_size(text, path, true)?;
        let text = super::with_lf(text);
        let mut lines = lines::of(
            &text,
            path.extension()
                .is_some_and(|it| it.eq_ignore_ascii_case("md")),
        );
        let double_spaced_at = spacing::double_spaced_sample(&lines);
        if double_spaced_at.is_some() {
            lines = spacing::single_spaced(&lines);
        }
        let sections = sections::of(&lines);
        refuse_several(&sections, path)?;
        let prose = lines
            .iter()
            .filter(|line| !line.is_block)
            .map(|line| line.text.trim())
            .join(" ");
        if settings::is_interactive(&prose)
            || sections.iter().any(|it| it.part == Part::Interaction)
        {
            let message = "this problem is interactive, so its samples are dialogues and no tests; \
                           write its problem.json with \"io\": \"interactive\", and give it an interactor";
            return Err(Error::at(path, message));
        }
        let output_rules = text_of(body_of(&sections, Part::Output));
        let input = drawn::rejoined(body_of(&sections, Part::Input));
        let mut samples = samples::of(&sections, &output_rules);
        samples
            .doubts
            .extend(double_spaced_at.map(|line| (line, spacing::DOUBLE_SPACED.to_owned())));
        let (mut settings, unread_limits) = limits::of(&prose);
        settings.extend(settings::of(&prose, &output_rules, &samples.found));
        Ok(Self {
            prose: prose_of(&sections, &input, &text),
            warnings: unread_limits
                .into_iter()
                .map(|message| Error::at(path, message))
                .collect(),
            path: path.into(),
            text,
            input,
            samples,
            settings,
            output_rules,
        })
    }

    /// The constraints are on the format that the problem `has`, or else on the statement's. All `inputs` fit them.
    pub fn reading(mut self, has: Option<&Format>, inputs: &[&str]) -> Reading {
        let answers = Answers::of_program(&self.output_rules);
        let mut shown = None;
        let list = self
            .prose
            .list
            .iter()
            .map(|line| line.text.clone())
            .collect_vec();
        match format::read(&self.input, &self.prose.story, &list, inputs) {
            Some(Ok(found)) => {
                self.settings.extend(found.keys);
                shown = Some(found.format);
            }
            Some(Err((line, reason))) if has.is_none() => {
                let remedy = "for `stress`, write `format` and `constraints` in problem.json, or a generator";
                let message = format!(
                    "this format is left unread, and so are the constraints: {reason}; {remedy}"
                );
                self.warnings
                    .push(Error::at(&self.path, message).on_line(line));
            }
            _ => {}
        }
        let mut rules = match has.or(shown.as_ref()) {
            Some(format) => rules::read(&self.prose, &self.text, &self.path, format, inputs),
            None => Reading::default(),
        };
        self.warnings.append(&mut rules.warnings);
        Reading {
            settings: self.settings,
            answers,
            warnings: self.warnings,
            ..rules
        }
    }

    pub fn examples(&self, interface: &Interface) -> Findings {
        let remark =
            |(line, message): &(usize, String)| Error::at(&self.path, message).on_line(*line);
        let mut findings = Findings::default();
        for sample in &self.samples.found {
            let input = interface.input_from(Value::text(&*sample.input));
            findings.push(Ok(Example::new(
                &self.path,
                sample.line,
                input,
                sample.output.as_deref().map(Value::text),
            )));
        }
        findings
            .diagnostics
            .errors
            .extend(self.samples.faults.iter().map(remark));
        findings
            .diagnostics
            .warnings
            .extend(self.samples.doubts.iter().map(remark));
        findings
    }
}

fn prose_of(sections: &[Section], input: &[Line], text: &str) -> Prose {
    let plain = |lines: &[Line]| {
        let lines = lines
            .iter()
            .filter(|line| !line.is_block)
            .map(|line| tex::plain(&line.text));
        Vec::from_iter(lines.filter(|line| line.contains(char::is_alphanumeric)))
    };
    let [story, list] = [Part::Story, Part::Constraints]
        .map(|part| plain(&drawn::rejoined(body_of(sections, part))));
    let input = Vec::from_iter(
        plain(input)
            .into_iter()
            .filter(|line| format::is_prose(line)),
    );
    // A copy that has kept its subscripts has kept its powers too.
    let is_marked_up = text.contains(['$', '\\']) || text.contains("</");
    let has_subscripts = story.iter().chain(&list).any(|line| line.contains('_'));
    let has_lost_powers = !is_marked_up
        && !has_subscripts
        && may_have_lost_powers(list.iter().chain(&input).map(String::as_str));
    Prose {
        story,
        input,
        list: list
            .into_iter()
            .map(|text| RuleLine { text, depth: 0 })
            .collect(),
        has_lost_powers,
        ..Prose::default()
    }
}

/// A whole contest's page would give one problem the samples of all.
fn refuse_several(sections: &[Section], path: &Path) -> Result<()> {
    let is_sample =
        |section: &&Section| matches!(section.part, Part::SampleInput | Part::SamplePair);
    let has_limit = |section: &&Section| limits::time_limit_ms(&text_of(section.body)).is_some();
    let mut sections = sections.iter();
    let mut next_problem = || {
        sections
            .find(has_limit)
            .and_then(|_| sections.find(is_sample))
    };
    let Some(sample) = next_problem().and_then(|_| next_problem()) else {
        return Ok(());
    };
    Err(Error::at(
        path,
        "this sample is of a second problem; give one problem at a time",
    )
    .on_line(sample.heading.number))
}

/// The last, as a page in two languages has English after Japanese, and a header may name a stream `input`.
fn body_of<'a>(sections: &[Section<'a>], part: Part) -> &'a [Line] {
    sections
        .iter()
        .rfind(|section| section.part == part)
        .map_or(&[], |section| section.body)
}

fn text_of(lines: &[Line]) -> String {
    lines.iter().map(|line| line.text.trim()).join(" ")
}
