//! Adds keys to an object in a file, and leaves every other byte as it was.

use super::{Document, Fields, Layout};

/// What to insert where, in order, so that `entries` are the object's last, laid out like the one before
/// them. `document` was made from `original`.
pub fn insertions(
    original: &str,
    document: &Document,
    fields: &Fields,
    entries: &[(&str, Layout)],
) -> Vec<(usize, String)> {
    let Some(last) = fields.entries.last() else {
        return Vec::new();
    };
    let span = |piece: &str| {
        (
            document.offset_of(piece),
            document.offset_of(piece) + piece.len(),
        )
    };
    let (open, close) = span(fields.object.text());
    let (key_start, key_end) = span(last.key.text());
    let (value_start, value_end) = span(last.value.text());
    let is_tight = value_start == key_end + 1;
    let space = if is_tight { "" } else { " " };

    let lead = &original[open..key_start];
    let own_line = lead.rfind(['\n', '\r']).map(|at| lead.split_at(at + 1));
    let Some((above, indent)) = own_line.filter(|(_, indent)| indent.trim().is_empty()) else {
        let value = |layout: &Layout| {
            if is_tight {
                layout.tight()
            } else {
                layout.one_line()
            }
        };
        let entries = entries
            .iter()
            .map(|(key, layout)| format!(",{space}\"{key}\":{space}{}", value(layout)));
        return vec![(value_end, entries.collect())];
    };
    let line_end = if above.ends_with("\r\n") {
        "\r\n"
    } else {
        &above[above.len() - 1..]
    };
    let wrapped = Layout::object(entries.iter().cloned()).to_file();
    let lines = wrapped.lines().filter_map(|line| line.strip_prefix("  "));
    let entry: String = lines.flat_map(|line| [line_end, indent, line]).collect();

    // A comment after the last value stays on that value's line.
    let tail = &original[value_end..close - 1];
    let rest_of_line = tail.find(['\n', '\r']).map_or("", |end| &tail[..end]);
    let (comma, comment) = rest_of_line
        .trim_start()
        .strip_prefix(',')
        .map_or(("", rest_of_line), |rest| (",", rest));
    let comment = comment.trim();
    let is_closed =
        comment.starts_with("//") || (comment.starts_with("/*") && comment.ends_with("*/"));
    let may_have_comma = tail[rest_of_line.len()..].contains(',')
        || (comment.starts_with("/*") && comment.contains(','));
    if !is_closed || (comma.is_empty() && may_have_comma) {
        return vec![(value_end, format!(",{entry}"))];
    }
    let separator = if comma.is_empty() { "," } else { "" };
    vec![
        (value_end, separator.to_owned()),
        (value_end + rest_of_line.len(), entry + comma),
    ]
}
