//! Takes apart the mathematical notation that is written as one word, such as `A_{i,j}`, `HW` or
//! `n2`.
//!
//! Only the problem's names can tell what such a word means. `HW` is `H * W` if there are values
//! `H` and `W`, and `s_x` is one name if there is a value of that name, or else the item `x` of
//! `s`.
//!
//! A *format* describes a whole program's input, with lines such as `N` and `A_1 ... A_N`.
//!
//! A *stem* is the part of a word before its subscript, and a *script* is the text of that
//! subscript: `A` and `{i,j}` in `A_{i,j}`.

use crate::model::Type;
use crate::statement::rules::names::{INDEX_LETTERS, NameRole, Names};
use crate::statement::rules::tree;

/// What a word stands for, if it is not a name itself.
pub enum Abbreviation {
    /// `n2`, which is `n^2` in text from which copying has dropped the `^`.
    Square(String),
    /// One value with subscripts, or several values that are multiplied.
    Product(Vec<Subscripted>),
}

/// A known name, with the text of each of its subscripts.
pub struct Subscripted {
    pub name: String,
    pub subscripts: Vec<String>,
}

/// Returns whether the word is a known name, or abbreviates a formula of known names.
pub fn is_value(word: &str, names: &Names) -> bool {
    names.knows(word) || expand(word, names).is_some()
}

/// Returns what the word abbreviates, or `None` if it is a name itself or means nothing.
pub fn expand(word: &str, names: &Names) -> Option<Abbreviation> {
    if names.knows(word) {
        return None;
    }
    if let Some(side @ ("m" | "n")) = word.strip_suffix('2')
        && names.type_of_name(side).is_some()
        && !names.are_for_whole_program
    {
        return Some(Abbreviation::Square(side.to_owned()));
    }
    if let Some(field) = field_of_other_row(word, names) {
        return Some(Abbreviation::Product(vec![field]));
    }
    if word.contains('_') {
        return subscripted_factors(word, names).map(Abbreviation::Product);
    }
    if let Some(letters) = product_of_letters(word, names) {
        return Some(Abbreviation::Product(letters));
    }
    let item = flattened_item(word, names)?;
    Some(Abbreviation::Product(vec![item]))
}

/// Reads `x_j` as `points[j][0]`, after `points[i] = [x_i, y_i]`.
pub fn field_of_other_row(word: &str, names: &Names) -> Option<Subscripted> {
    let (wanted, index) = split_index(word)?;
    for meaning in names.iter() {
        if let NameRole::Field {
            row,
            position,
            stem,
        } = &meaning.role
            && stem == wanted
            && row.as_item().is_some()
        {
            return Some(Subscripted {
                name: row.root()?.to_owned(),
                subscripts: vec![index.to_owned(), position.to_string()],
            });
        }
    }
    None
}

/// Splits `u_i`, `ui` or `u_{i+1}` into the stem `u` and the index `i` or `i+1`.
pub fn split_index(word: &str) -> Option<(&str, &str)> {
    let word = word.strip_suffix('}').unwrap_or(word);
    let unshifted = match word.as_bytes() {
        [.., b'+' | b'-', b'0'..=b'9'] => &word[..word.len() - 2],
        _ => word,
    };
    let stem = unshifted.strip_suffix(['i', 'j', 'k'])?;
    let index = &word[stem.len()..];
    let stem = stem.strip_suffix('{').unwrap_or(stem);
    let stem = stem.strip_suffix('_').unwrap_or(stem);
    let is_word = stem
        .bytes()
        .all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    if is_word && !stem.is_empty() {
        Some((stem, index))
    } else {
        None
    }
}

/// Reads `A_i`, `A_{i,j}`, `max_load_i` or the product `A_iB_i`.
fn subscripted_factors(word: &str, names: &Names) -> Option<Vec<Subscripted>> {
    // The name may have underscores of its own, so each underscore before a bracket is tried.
    let head = &word[..word.find(['{', '(', '[']).unwrap_or(word.len())];
    for (underscore, _) in head.match_indices('_') {
        let (script, rest) = split_script(&word[underscore + 1..]);
        let Some(first) = with_script(&word[..underscore], script, names) else {
            continue;
        };
        let mut factors = vec![first];
        if rest.is_empty() {
            return Some(factors);
        }
        if let Some(others) = subscripted_factors(rest, names) {
            factors.extend(others);
            return Some(factors);
        }
    }
    None
}

/// Splits the text after an underscore into the subscript and the rest.
fn split_script(text: &str) -> (&str, &str) {
    if let Some(closer) = find_closing_bracket(text) {
        return text.split_at(closer + 1);
    }
    match text.find('_') {
        // In `A_iB_i`, the first subscript is one letter.
        Some(2..) => text.split_at(1),
        _ => (text, ""),
    }
}

/// Reads a stem and its script as one value, or returns `None` if they name no known value.
fn with_script(stem: &str, script: &str, names: &Names) -> Option<Subscripted> {
    let mut subscripts = split_subscripts(script, 1);
    // A subscript may be a label that belongs to the name, as in `s_{x}`.
    for (position, label) in subscripts.iter().enumerate() {
        let name = format!("{stem}_{label}");
        if names.knows_exactly(&name) {
            subscripts.remove(position);
            return subscripted(&name, subscripts, names);
        }
    }
    let has_items = names.has_length(&tree::name(stem));
    // In the statement of a function problem, `tree_r` and `nums_max` are names of their own and
    // not items, because such statements use only `i` to `l` as indices.
    let is_other_name = !names.are_for_whole_program
        && script.bytes().all(|byte| byte.is_ascii_alphabetic())
        && script.contains(|letter| !matches!(letter, 'i'..='l'))
        && !names.knows_exactly(script);
    if !has_items || is_other_name || subscripts.is_empty() {
        return None;
    }
    subscripted(stem, subscripts, names)
}

/// Gives a known name its subscripts. If the value is a list of lists or of strings, `ij` is taken
/// for two subscripts.
fn subscripted(name: &str, mut subscripts: Vec<String>, names: &Names) -> Option<Subscripted> {
    let item_type = names.type_of_name(name)?.item_type(0);
    if matches!(item_type, Some(Type::List(_) | Type::String)) {
        subscripts = split_subscripts(&subscripts.join(","), 2);
    }
    Some(Subscripted {
        name: name.to_owned(),
        subscripts,
    })
}

/// Reads `HW` as `H * W`.
fn product_of_letters(word: &str, names: &Names) -> Option<Vec<Subscripted>> {
    const ENGLISH_WORDS: [&str; 13] = [
        "an", "as", "at", "be", "by", "if", "in", "is", "it", "no", "of", "or", "to",
    ];
    if ENGLISH_WORDS.contains(&word) {
        return None;
    }
    let mut factors = Vec::new();
    for letter in word.split_inclusive(|_| true) {
        if !names.knows_exactly(letter) || names.has_length(&tree::name(letter)) {
            return None;
        }
        factors.push(Subscripted {
            name: letter.to_owned(),
            subscripts: Vec::new(),
        });
    }
    Some(factors)
}

/// Reads `Ai`, which is what a copy from a browser leaves of `A_i`.
fn flattened_item(word: &str, names: &Names) -> Option<Subscripted> {
    // In a function problem with a string `s`, the words `si` and `s1` are more often names of
    // their own than items of `s`.
    if !names.are_for_whole_program && !word.starts_with(|first: char| first.is_ascii_uppercase()) {
        return None;
    }
    for script_length in [2, 1] {
        let Some((name, script)) = word.split_at_checked(word.len().saturating_sub(script_length))
        else {
            continue;
        };
        let are_indices = script
            .split_inclusive(|_| true)
            .all(|letter| INDEX_LETTERS[..3].contains(&letter));
        let is_position =
            names.are_for_whole_program && matches!(script.as_bytes(), [b'0'..=b'9' | b'A'..=b'Z']);
        if (are_indices || is_position)
            && names.knows_exactly(name)
            && names.has_length(&tree::name(name))
        {
            return subscripted(name, vec![script.to_owned()], names);
        }
    }
    None
}

/// Returns the offset of the bracket that closes the one at the start of `text`, or `None` if there
/// is no such pair.
pub fn find_closing_bracket(text: &str) -> Option<usize> {
    if !text.starts_with(['{', '(', '[']) {
        return None;
    }
    let mut depth = 0;
    for (offset, character) in text.char_indices() {
        depth += change_in_depth(character);
        if depth == 0 {
            return Some(offset);
        }
    }
    None
}

fn change_in_depth(character: char) -> i32 {
    match character {
        '{' | '(' | '[' => 1,
        '}' | ')' | ']' => -1,
        _ => 0,
    }
}

/// Splits `{i, j}` or `(i,j)` into its subscripts. If two are `expected`, `ij` and `N-1N` are split
/// too.
pub fn split_subscripts(script: &str, expected: usize) -> Vec<String> {
    regex!(TWO_WITHOUT_COMMA = r"^(\d|[A-Za-z](?:[-+]\d)?)([A-Za-z\d].*)$");

    let without_spaces = script.replace(' ', "");
    let mut script = without_spaces.as_str();
    while find_closing_bracket(script).is_some_and(|closer| closer + 1 == script.len()) {
        script = &script[1..script.len() - 1];
    }
    let mut subscripts = vec![String::new()];
    let mut depth = 0;
    for character in script.chars() {
        depth += change_in_depth(character);
        if character == ',' && depth == 0 {
            subscripts.push(String::new());
        } else if let Some(last) = subscripts.last_mut() {
            last.push(character);
        }
    }
    subscripts.retain(|subscript| !subscript.is_empty());

    if subscripts.len() == 1
        && expected > 1
        && script.len() > 1
        && let Some(pair) = TWO_WITHOUT_COMMA.captures(script)
    {
        return vec![pair[1].to_owned(), pair[2].to_owned()];
    }
    subscripts
}
