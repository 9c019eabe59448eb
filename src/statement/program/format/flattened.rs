//! Restores the subscripts that copying has flattened, so that `A1 A2 ... AN` becomes
//! `A_{1} A_{2} ... A_{N}`.
//!
//! A *cell* is one item of a list, such as `A1`. A list is recognised by its first cell, which is a
//! name followed by 0, 1 or 2. Every other word that starts with the same name is then taken for a
//! cell of that list.

use std::cmp::Reverse;

regex!(WORD = r"[A-Za-z][\w,+\-|^{}]*");

/// The words of a format, and the names of its lists.
struct FlatNames<'a> {
    words: Vec<&'a str>,
    /// The longest names come first, so that `AB1` is not taken for a cell of `A`.
    lists: Vec<&'a str>,
}

/// Returns the lines of a format with their subscripts restored.
pub fn restore_subscripts(lines: &[String]) -> Vec<String> {
    let names = FlatNames::new(lines);
    let restore = |word: &regex_lite::Captures| {
        let restored = names.restore_word(&word[0]);
        restored.unwrap_or_else(|| word[0].to_owned())
    };
    lines
        .iter()
        .map(|line| WORD.replace_all(line, restore).into_owned())
        .collect()
}

impl<'a> FlatNames<'a> {
    fn new(lines: &'a [String]) -> Self {
        regex!(FIRST_CELL = r"^([A-Za-z]+)[012][^_]*$");
        let words: Vec<&str> = lines
            .iter()
            .flat_map(|line| WORD.find_iter(line))
            .map(|word| word.as_str())
            .collect();
        let mut lists = Vec::new();
        for first_cell in words.iter().filter_map(|word| FIRST_CELL.captures(word)) {
            let (_, [name]) = first_cell.extract();
            if !lists.contains(&name) {
                lists.push(name);
            }
        }
        lists.sort_by_key(|name| Reverse(name.len()));
        Self { words, lists }
    }

    /// Returns the word with its subscripts, or `None` if it is not a cell of any list.
    fn restore_word(&self, word: &str) -> Option<String> {
        let list = self
            .lists
            .iter()
            .find(|list| word.len() > list.len() && word.starts_with(**list))?;
        let subscripts = &word[list.len()..];
        if !self.may_be_subscript(subscripts) {
            return None;
        }
        // In a row without spaces, such as `c11c12`, one word holds several cells.
        let mut cells = String::new();
        for subscript in subscripts.split(list).filter(|part| !part.is_empty()) {
            cells += &format!("{list}_{{{}}}", self.restore_row_length(subscript));
        }
        if cells.is_empty() { None } else { Some(cells) }
    }

    /// Returns whether the text after a list's name may be a flattened subscript. The letters that
    /// it starts with must be few, as the `HW` of `AHW` is, or else be a name in the format.
    fn may_be_subscript(&self, text: &str) -> bool {
        const MAX_INDEX_LETTERS: usize = 2;
        let letters = text.split(|c: char| !c.is_alphabetic()).next();
        let letters = letters.unwrap_or_default();
        let is_name = self.words.contains(&letters) || self.lists.contains(&letters);
        !text.starts_with('_') && (letters.len() <= MAX_INDEX_LETTERS || is_name)
    }

    /// Restores a subscript within a subscript. If the list `L` gives each row its length, `N,LN`
    /// becomes `N,L_{N}`.
    fn restore_row_length(&self, subscript: &str) -> String {
        if let Some((row, last)) = subscript.rsplit_once(',')
            && let Some(list) = last.strip_suffix(row)
            && self.lists.contains(&list)
        {
            return format!("{row},{list}_{{{row}}}");
        }
        subscript.to_owned()
    }
}
