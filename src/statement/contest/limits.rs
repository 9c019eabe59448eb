//! A statement's time and memory limits, however their numbers are punctuated.

use regex_lite::Regex;
use serde_json::{Value as Json, json};

use crate::words::shorten;

const TIME_LABEL: &str = "time limit(?: per test)?|時間制限|时间限制|по времени на тест";
const MEMORY_LABEL: &str =
    "memory limit(?: per test)?|メモリ制限|内存限制|空间限制|по памяти на тест";
/// What follows a label, up to the unit. Of a range, the second number counts.
const NUMBER: &str = concat!(
    r"[\s:：*|$]*(?:for this problem is |is )?(?:[\d.,]+ ?\w+ ?~ ?)?",
    r"\$?(\d+(?:(?:[.,]|\{,\})\d+| \d{3}\b)*)\$? ?"
);
/// The largest values that `problem.json` takes.
const MAX_TIME_MS: f64 = 3_600_000.0;
const MAX_MEMORY_MB: f64 = 65_536.0;

regex!(TIME = &format!(r"(?i)(?:{TIME_LABEL}){NUMBER}(ms|milli|毫秒|ミリ秒|min|s|秒|сек)"));
regex!(
    MEMORY = &format!(
        r"(?i)(?:{MEMORY_LABEL}){NUMBER}([KMG](?:i?B|\b)|kilo|kibi|mega|mebi|giga|gibi|мега)"
    )
);
// A label that has a colon or a number after it states a limit, and is not a part of the story.
regex!(STATES_TIME = &format!(r"(?i)(?:{TIME_LABEL})[\s*]*[:：\d].{{0,20}}"));
regex!(STATES_MEMORY = &format!(r"(?i)(?:{MEMORY_LABEL})[\s*]*[:：\d].{{0,20}}"));

/// The keys of `problem.json` that the limits give, and a warning for each limit that cannot be read.
pub fn of(prose: &str) -> (Vec<(&'static str, Json)>, Vec<String>) {
    let limits: [(_, _, &Regex); 2] = [
        ("timeLimitMs", time_limit_ms(prose), &STATES_TIME),
        ("memoryLimitMb", memory_limit_mb(prose), &STATES_MEMORY),
    ];
    let (mut keys, mut warnings) = (Vec::new(), Vec::new());
    for (key, limit, label) in limits {
        if let Some(limit) = limit {
            keys.push((key, json!(limit)));
        } else if let Some(stated) = label.find(prose) {
            let stated = shorten(stated.as_str().trim(), 60);
            warnings.push(format!(
                "cannot read the limit in `{stated}`; set `{key}` in problem.json"
            ));
        }
    }
    (keys, warnings)
}

pub fn time_limit_ms(prose: &str) -> Option<u64> {
    let found = TIME.captures(prose)?;
    let unit_ms = match &*found[2].to_lowercase() {
        "ms" | "milli" | "毫秒" | "ミリ秒" => 1.0,
        "min" => 60_000.0,
        _ => 1000.0,
    };
    limit(&found[1], unit_ms, MAX_TIME_MS)
}

fn memory_limit_mb(prose: &str) -> Option<u64> {
    let found = MEMORY.captures(prose)?;
    let unit_mb = match found[2].chars().next()? {
        'k' | 'K' => 1.0 / 1024.0,
        'g' | 'G' => 1024.0,
        _ => 1.0,
    };
    limit(&found[1], unit_mb, MAX_MEMORY_MB)
}

/// A dot or a comma before three digits may be a decimal point or a mark between thousands. The unit decides:
/// `2,000 ms` and `1.024 MB` are thousands of a small unit, while `2,500 s` is a fraction of a large one.
fn limit(written: &str, unit: f64, max: f64) -> Option<u64> {
    regex!(GROUPED = r"^[1-9]\d{0,2}([., ]\d{3})+$");
    let written = written.replace("{,}", ",");
    let mut readings = Vec::new();
    if unit <= 1.0 && GROUPED.is_match(&written) {
        readings.push(written.replace(['.', ',', ' '], ""));
    }
    readings.push(written.replace(',', "."));
    let limits = readings
        .iter()
        .filter_map(|reading| reading.parse::<f64>().ok());
    let limit = limits
        .map(|number| (number * unit).round())
        .find(|limit| (1.0..=max).contains(limit))?;
    Some(limit as u64)
}
