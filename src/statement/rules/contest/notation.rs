//! Between a contest's notation, `|S_{i+1}| <= HW`, and the one that the grammar reads, `S[i + 1].length <= H * W`.

use itertools::Itertools;

use crate::constraints::with_subscripts;
use crate::model::Type;
use crate::statement::rules::names::Names;

const INDICES: [&str; 4] = ["i", "j", "k", "l"];

/// The offset of the bracket that closes the one that `text` starts with.
pub fn closer_of(text: &str) -> Option<usize> {
    text.starts_with(['{', '(', '[']).then_some(())?;
    let mut depth = 0;
    text.find(|c| {
        depth += i32::from("{([".contains(c)) - i32::from("})]".contains(c));
        depth == 0
    })
}

/// Those in `{i, j}` or `(i,j)`. If two are `wanted`, so are those in `ij` and `N-1N`.
pub fn subscripts_in(script: &str, wanted: usize) -> Vec<String> {
    let script = script.replace(' ', "");
    let mut script = &*script;
    while closer_of(script).is_some_and(|closer| closer + 1 == script.len()) {
        script = &script[1..script.len() - 1];
    }
    let mut depth = 0;
    let parts = script.split(|c| {
        depth += i32::from("{([".contains(c)) - i32::from("})]".contains(c));
        c == ',' && depth == 0
    });
    let parts = parts
        .filter(|part| !part.is_empty())
        .map(String::from)
        .collect_vec();
    regex!(PAIR = r"^(\d|[A-Za-z](?:[-+]\d)?)([A-Za-z\d].*)$");
    match PAIR
        .captures(script)
        .filter(|_| parts.len() == 1 && wanted > 1)
    {
        Some(pair) => vec![pair[1].to_owned(), pair[2].to_owned()],
        None => parts,
    }
}

/// Each of the format's names is marked as code, and a list's bare name gets its indices.
pub fn for_grammar(sentence: &str, names: &Names) -> String {
    bracketed(sentence, names, "`")
}

fn bracketed(sentence: &str, names: &Names, mark: &str) -> String {
    regex!(PIECE = r#"^(?:'[^']*'|"'"|[A-Za-z][A-Za-z\d]*|\d+(?:\.\d+)?(?:e\d+)?|.)"#);
    regex!(ARTICLE = r"^[aA] [a-z]{3}");
    let (mut text, mut rest, mut follows_factor) = (String::new(), sentence, false);
    while let Some(piece) = PIECE.find(rest).map(|piece| piece.as_str()) {
        let is_article = ARTICLE.is_match(rest)
            && !rest[2..].starts_with("and ")
            && !rest[2..].starts_with("are ")
            && !rest[2..].starts_with("con");
        rest = &rest[piece.len()..];
        let value = (!is_article)
            .then(|| value(piece, &mut rest, names))
            .flatten();
        if follows_factor && (value.is_some() || piece == "(") {
            text += " * ";
        }
        follows_factor =
            value.is_some() || piece == ")" || piece.starts_with(|c: char| c.is_ascii_digit());
        text += &value.map_or(piece.to_owned(), |value| format!("{mark}{value}{mark}"));
    }
    // `10^{9}` is shorter without its braces.
    regex!(POWER = r"\^ ?\{ ?(`?\w+`?) ?\}");
    POWER.replace_all(&text, "^$1").into_owned()
}

/// A word and the subscript after it, if they are a value or a product of values.
fn value(word: &str, rest: &mut &str, names: &Names) -> Option<String> {
    let is_exact = |name: &str| names.all.iter().any(|known| known.written == name);
    let is_known = |name: &str| {
        is_exact(name)
            || names.type_of(name).is_some()
                && !INDICES.contains(&name)
                && (name.len() > 1 || name != "a")
    };
    let script = rest.strip_prefix('_').map_or("", |script| {
        let word = script
            .find(|c: char| !c.is_ascii_alphanumeric())
            .unwrap_or(script.len());
        // In `A_iB_i`, the subscript is one letter.
        let is_product = word > 1 && script[word..].starts_with('_');
        &script[..closer_of(script).map_or(if is_product { 1 } else { word }, |closer| closer + 1)]
    });
    let after = &rest[script.len() + usize::from(!script.is_empty())..];
    let mut subscripts = subscripts_in(script, 1);
    let mut name = word.to_owned();
    if let Some(at) = subscripts
        .iter()
        .position(|label| is_exact(&format!("{word}_{label}")))
    {
        name = format!("{word}_{}", subscripts.remove(at));
    } else if !is_known(word) {
        let is_single = |letter: &String| is_exact(letter) && !names.has_length(letter);
        let letters = word.chars().map(String::from).collect_vec();
        if script.is_empty() && letters.iter().all(is_single) && !["an", "as", "at"].contains(&word)
        {
            return Some(letters.join(" * "));
        }
        // A copy may have flattened `A_i` to `Ai`.
        regex!(FLAT = r"^(\w+?)([ijk]{1,2}|\d|[A-Z])$");
        let flat = FLAT
            .captures(word)
            .filter(|flat| is_exact(&flat[1]) && names.has_length(&flat[1]))?;
        (name, subscripts) = (flat[1].to_owned(), vec![flat[2].to_owned()]);
    }
    let (mut ty, mut lists) = (names.type_of(&name)?, 0);
    while let Type::List(item) = ty {
        (ty, lists) = (item, lists + 1);
    }
    if lists + usize::from(*ty == Type::String) > 1 {
        subscripts = subscripts_in(&subscripts.join(","), 2);
    }
    if subscripts.is_empty() {
        subscripts.extend(INDICES.iter().take(lists).map(|index| (*index).to_owned()));
    }
    *rest = after;
    let position = |subscript: &String| format!("[{}]", bracketed(subscript, names, ""));
    Some(name + &String::from_iter(subscripts.iter().map(position)))
}

/// A line of the constraints language, with subscripts and bars as a contest has them.
pub fn for_contest(line: &str) -> String {
    regex!(PIECE = r#"^(?:'[^']*'|"(?:\\.|[^"\\])*"|\w+|.)"#);
    let (mut text, mut rest) = (String::new(), line);
    while let Some(piece) = PIECE.find(rest).map(|piece| piece.as_str()) {
        rest = &rest[piece.len()..];
        let mut subscripts = Vec::new();
        while let Some(closer) = closer_of(rest)
            .filter(|_| piece.starts_with(char::is_alphabetic) && rest.starts_with('['))
        {
            subscripts.push(for_contest(&rest[1..closer]).replace(' ', ""));
            rest = &rest[closer + 1..];
        }
        let value = with_subscripts(piece, &subscripts);
        match rest.strip_prefix(".length") {
            Some(after) => (text, rest) = (format!("{text}|{value}|"), after),
            None => text += &value,
        }
    }
    text
}
