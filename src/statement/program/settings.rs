//! Reads what a whole program's statement says about its limits, its files and letter case.

use regex_lite::Regex;

use super::limits;
use super::samples::ProgramSample;
use crate::statement::settings::StatedSettings;
use crate::words::has_word;

/// Returns the limits, the names of the files, and whether letter case counts. `prose` is the whole
/// statement without its blocks of code. `output_description` is the text under `Output`.
pub fn read(prose: &str, output_description: &str, samples: &[ProgramSample]) -> StatedSettings {
    // USACO writes `INPUT FORMAT (file hay.in)`. Codeforces gives both file names after the memory
    // limit, as in `64 megabytes input input.txt output output.txt`.
    regex!(
        INPUT_FILE = concat!(
            r"(?i)input(?: format)?\W*\(file:? ([\w.-]+)\)",
            r"|bytes\W*input\W*([\w-]+\.\w+)"
        )
    );
    regex!(
        OUTPUT_FILE = concat!(
            r"(?i)output(?: format)?\W*\(file:? ([\w.-]+)\)",
            r"|bytes\W*input.{1,40}?\W+output\W*([\w-]+\.\w+)"
        )
    );
    StatedSettings {
        time_limit_ms: limits::time_limit_ms(prose),
        memory_limit_mb: limits::memory_limit_mb(prose),
        input_file: find_file_name(&INPUT_FILE, prose),
        output_file: find_file_name(&OUTPUT_FILE, prose),
        ignores_case: ignores_case(output_description, samples),
        ..StatedSettings::default()
    }
}

fn find_file_name(pattern: &Regex, prose: &str) -> Option<String> {
    let (_, [name]) = pattern.captures(prose)?.extract();
    Some(name.to_owned())
}

/// Returns whether all of the output may be in any letter case.
///
/// A statement allows any letter case only for the words that it names, such as `YES`, but the
/// setting applies to every word. So each word in the samples' outputs must appear in the
/// description. A string that follows the `YES`, for example, would not.
fn ignores_case(output_description: &str, samples: &[ProgramSample]) -> bool {
    regex!(
        ANY_CASE = concat!(
            r"(?i)\b(can|may|allowed to) (print|output|write|be (printed|output|written))\b",
            r"[^.]* in (any|arbitrary) (letter )?case\b",
            r"|\b(print|output|write) (each|every|all|the) letters? in any case\b",
            r"|\b(answers?|output|checker|judge|judging|comparison) (is|are|will be)",
            r" case[- ]insensitive",
            r"|(^|[.(] ?)case[- ]insensitive ?[.)]|\(in any (letter )?case\)"
        )
    );
    if !ANY_CASE.is_match(output_description) {
        return false;
    }
    let description = output_description.to_lowercase();
    samples
        .iter()
        .filter_map(|sample| sample.output.as_deref())
        .flat_map(|output| output.split(|character: char| !character.is_alphabetic()))
        .all(|word| word.is_empty() || has_word(&description, &word.to_lowercase()))
}
