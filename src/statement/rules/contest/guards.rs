//! Takes from a rule the words that say where it holds: `(1 <= i < N)`, "if i != j", "in a query of type 2".

use itertools::Itertools;

#[derive(Debug, PartialEq)]
pub enum Guard {
    Always,
    /// A condition, in the statement's notation.
    When(String),
    /// The words that start the queries that it is about.
    Kinds(Vec<String>),
}

const ORDINALS: [&str; 5] = ["first", "second", "third", "fourth", "fifth"];

/// The guard, and the rule without it.
pub fn split(sentence: &str) -> (Guard, String) {
    if let Some((kinds, rule)) = of_queries(sentence) {
        return (Guard::Kinds(kinds), rule);
    }
    regex!(
        BEHIND = r"^(.*?[^ <=>+\-*/(,])(,? (?:if|for all|for each|for every|for any|for|when) | ?\((?:if |for )?)([^()]*?)\)?$"
    );
    regex!(
        BEFORE = r"^(?:[Ii]f|[Ww]hen|[Ff]or (?:all|each|every|any)|[Ff]or) ([^()]*?[<=>][^(),]*), (?:then )?(.*)$"
    );
    regex!(INSIDE = r"^([^ (]+) ?\(([^()]*)\)( (?:is|are|consists) .*)$");
    let found = (INSIDE
        .captures(sentence)
        .map(|it| (it[2].to_owned(), format!("{}{}", &it[1], &it[3]))))
    .into_iter()
    .chain(
        BEFORE
            .captures(sentence)
            .map(|it| (it[1].to_owned(), it[2].to_owned())),
    )
    .chain(
        BEHIND
            .captures(sentence)
            .map(|it| (it[3].to_owned(), it[1].trim_end_matches(',').to_owned())),
    );
    regex!(COUNTED = r"^([a-z]) ?= ?(\d), ?(?:\d, ?)*\.\.\. ?,? ?(.+)$");
    regex!(ON_INDEX = r"^[^_]*\b[i-l]\b[^_]*[<=>]|^[^_]*[<=>][^_]*\b[i-l]\b|^\d ?<=? ?[a-z] ?<");
    let mut found =
        found.map(|(guard, rule)| (COUNTED.replace(&guard, "$2 <= $1 <= $3").into_owned(), rule));
    match found.find(|(guard, _)| ON_INDEX.is_match(guard)) {
        Some((guard, rule)) => (Guard::When(guard), rule),
        None => (Guard::Always, sentence.to_owned()),
    }
}

fn of_queries(sentence: &str) -> Option<(Vec<String>, String)> {
    const QUERIES: &str =
        r"(?:[Ii]n|[Ff]or) ([^<=>]*\b(?:[Qq]uery|[Qq]ueries|operations?)\b[^<=>]*?)";
    regex!(BEFORE = &format!(r"^{QUERIES}[,:] ((?:[^,]*[<=>]|\w+ (?:is|are) ).*)$"));
    regex!(BEHIND = &format!(r"^(.*?),? \(?{QUERIES}\)?$"));
    let (queries, rule) = (BEFORE
        .captures(sentence)
        .map(|it| (it[1].to_owned(), it[2].to_owned())))
    .or_else(|| {
        BEHIND
            .captures(sentence)
            .map(|it| (it[2].to_owned(), it[1].to_owned()))
    })?;
    let mut kinds = Vec::new();
    for word in queries
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
    {
        regex!(NUMBER = r"^(\d)(st|nd|rd|th)?$");
        regex!(
            PLAIN = r"^(?i:[a-z]|an|the|each|every|all|any|of|in|and|or|types?|kinds?|formats?|forms?|query|queries|operations?|st|nd|rd|th)$"
        );
        match (
            ORDINALS.iter().position(|ordinal| *ordinal == word),
            NUMBER.captures(word),
        ) {
            (Some(at), _) => kinds.push((at + 1).to_string()),
            (_, Some(number)) => kinds.push(number[1].to_owned()),
            _ => PLAIN.is_match(word).then_some(())?,
        }
    }
    Some((kinds.into_iter().unique().collect(), rule))
}
