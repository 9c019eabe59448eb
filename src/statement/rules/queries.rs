//! Finds the words that limit a rule to some kinds of query: "in a query of type 2, `1 <= x <= N`".

/// A sentence about queries, taken apart.
pub struct QueryRule<'s> {
    /// The kinds of query that the rule is about. In the input, each query starts with the number
    /// of its kind. The list is empty if the rule is about every query.
    pub kinds: Vec<i64>,
    /// The rest of the sentence.
    pub rule: &'s str,
}

/// Words that may stand beside the kinds without limiting the queries in any other way.
#[rustfmt::skip]
const HARMLESS_WORDS: &[&str] = &[
    "an", "the", "each", "every", "all", "any", "of", "in", "and", "or", "type", "types", "kind", "kinds", "format",
    "formats", "form", "forms", "query", "queries", "operation", "operations", "st", "nd", "rd", "th",
];
const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

/// Splits a sentence into the kinds of query and the rule. Returns `None` if the sentence does not
/// speak of queries, or describes them in a way that is not understood.
pub fn split_query_rule(sentence: &str) -> Option<QueryRule<'_>> {
    const QUERIES: &str =
        r"(?:[Ii]n|[Ff]or) (?<queries>[^<=>]*\b(?:[Qq]uery|[Qq]ueries|operations?)\b[^<=>]*?)";
    regex!(QUERIES_FIRST = &format!(r"^{QUERIES}[,:] (?<rule>(?:[^,]*[<=>]|\w+ (?:is|are) ).*)$"));
    regex!(QUERIES_LAST = &format!(r"^(?<rule>.*?),? \(?{QUERIES}\)?\.?$"));
    regex!(
        JAPANESE = concat!(
            r"^(?:タイプ ?)?(?<queries>\d(?:, ?\d)*) ?(?:種類目|番目の形式|番目の種類|つ目の形式)?",
            r"のクエリ(?:について|において|では),? ?(?<rule>.*)$"
        )
    );

    let found = if sentence.contains("クエリ") {
        JAPANESE.captures(sentence)?
    } else if sentence.contains("uer") || sentence.contains("operation") {
        // "uer" is in "query", "Query" and "queries".
        QUERIES_FIRST
            .captures(sentence)
            .or_else(|| QUERIES_LAST.captures(sentence))?
    } else {
        return None;
    };
    Some(QueryRule {
        kinds: kinds_in(found.name("queries")?.as_str())?,
        rule: found.name("rule")?.as_str(),
    })
}

/// Returns 1 and 3 for "queries of the first and 3rd types".
fn kinds_in(queries: &str) -> Option<Vec<i64>> {
    let mut kinds = Vec::new();
    for word in queries.split(|character: char| !character.is_alphanumeric()) {
        let word = word.to_ascii_lowercase();
        match kind_named(&word) {
            Some(kind) if !kinds.contains(&kind) => kinds.push(kind),
            Some(_) => {}
            // This also skips "a", a one-letter name, and the empty text between two separators.
            None if word.len() <= 1 || HARMLESS_WORDS.contains(&word.as_str()) => {}
            None => return None,
        }
    }
    Some(kinds)
}

/// Returns 2 for "2", "2nd" and "second".
fn kind_named(word: &str) -> Option<i64> {
    if let Some(position) = ORDINALS.iter().position(|ordinal| *ordinal == word) {
        return Some(position as i64 + 1);
    }
    match word.split_at_checked(1)? {
        (digit, "" | "st" | "nd" | "rd" | "th") => digit.parse().ok(),
        _ => None,
    }
}
