//! Reads a statement's time and memory limits, such as `2 sec`, `2,000 ms` or `1.5 s`.

use std::path::Path;

use regex_lite::Regex;

use crate::error::Error;
use crate::statement::settings::StatedSettings;
use crate::words::shorten;

/// The largest limits that `problem.json` accepts.
const MAX_TIME_MS: f64 = 3_600_000.0;
const MAX_MEMORY_MB: f64 = 65_536.0;

const TIME_LABEL: &str = "time limit(?: per test)?|時間制限|时间限制|по времени на тест";
const MEMORY_LABEL: &str =
    "memory limit(?: per test)?|メモリ制限|内存限制|空间限制|по памяти на тест";

/// A pattern for the text between a label and a unit. It captures the number.
const NUMBER: &str = concat!(
    r"[\s:：*|$]*(?:for this problem is |is )?",
    // Of a range such as `500ms ~ 3.00s`, the second number counts.
    r"(?:[\d.,]+ ?\w+ ?~ ?)?",
    r"\$?(\d+(?:(?:[.,]|\{,\})\d+| \d{3}\b)*)\$? ?"
);

/// Returns the time limit that the text states, if it can be read.
pub fn time_limit_ms(prose: &str) -> Option<u64> {
    const UNIT: &str = "ms|milli|毫秒|ミリ秒|min|s|秒|сек";
    regex!(TIME_LIMIT = &format!("(?i)(?:{TIME_LABEL}){NUMBER}({UNIT})"));
    let (_, [number, unit]) = TIME_LIMIT.captures(prose)?.extract();
    let unit_ms = match unit.to_lowercase().as_str() {
        "ms" | "milli" | "毫秒" | "ミリ秒" => 1.0,
        "min" => 60_000.0,
        _ => 1000.0,
    };
    parse_limit(number, unit_ms, MAX_TIME_MS)
}

/// Returns the memory limit that the text states, if it can be read.
pub fn memory_limit_mb(prose: &str) -> Option<u64> {
    const UNIT: &str = r"[KMG](?:i?B|\b)|kilo|kibi|mega|mebi|giga|gibi|мега";
    regex!(MEMORY_LIMIT = &format!("(?i)(?:{MEMORY_LABEL}){NUMBER}({UNIT})"));
    let (_, [number, unit]) = MEMORY_LIMIT.captures(prose)?.extract();
    let unit_mb = match unit.chars().next()? {
        'k' | 'K' => 1.0 / 1024.0,
        'g' | 'G' => 1024.0,
        _ => 1.0,
    };
    parse_limit(number, unit_mb, MAX_MEMORY_MB)
}

/// Returns a warning for each limit that the text states, but that is missing from `settings`.
pub fn warn_of_unreadable(prose: &str, settings: &StatedSettings, path: &Path) -> Vec<Error> {
    // A label with a colon or a number after it states a limit, and is not just a phrase in the
    // description of the task.
    regex!(STATED_TIME = &format!(r"(?i)(?:{TIME_LABEL})[\s*]*[:：\d].{{0,20}}"));
    regex!(STATED_MEMORY = &format!(r"(?i)(?:{MEMORY_LABEL})[\s*]*[:：\d].{{0,20}}"));

    let mut warnings = Vec::new();
    let mut warn_if_stated = |stated_limit: &Regex, key: &str| {
        if let Some(stated) = stated_limit.find(prose) {
            let stated = shorten(stated.as_str().trim(), 60);
            let message =
                format!("cannot read the limit in `{stated}`; set `{key}` in problem.json");
            warnings.push(Error::at(path, message));
        }
    };
    if settings.time_limit_ms.is_none() {
        warn_if_stated(&STATED_TIME, "timeLimitMs");
    }
    if settings.memory_limit_mb.is_none() {
        warn_if_stated(&STATED_MEMORY, "memoryLimitMb");
    }
    warnings
}

/// Parses a number and multiplies it by `unit`. Returns `None` unless the result is from 1 to
/// `max`.
///
/// `unit` is the size of the written unit, in milliseconds or megabytes. A dot or a comma before
/// three digits may be a decimal point, or may separate thousands. The unit decides: `2,000 ms` is
/// 2000 ms, but `2,500 s` is 2.5 s.
fn parse_limit(written: &str, unit: f64, max: f64) -> Option<u64> {
    regex!(THOUSANDS = r"^[1-9]\d{0,2}([., ]\d{3})+$");
    // TeX writes a comma inside a number as `{,}`.
    let written = written.replace("{,}", ",");
    let mut spellings = Vec::new();
    if unit <= 1.0 && THOUSANDS.is_match(&written) {
        spellings.push(written.replace(['.', ',', ' '], ""));
    }
    spellings.push(written.replace(',', "."));

    for spelling in spellings {
        let Ok(number) = spelling.parse::<f64>() else {
            continue;
        };
        let limit = (number * unit).round();
        if (1.0..=max).contains(&limit) {
            return Some(limit as u64);
        }
    }
    None
}
