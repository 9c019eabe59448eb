//! Recognises single pieces of HTML at the start of a text: tags, entities such as `&lt;`, and the
//! elements that a browser does not show.

/// The well-known elements that stay within a line. `sub` and `sup` are not here, because dropping
/// them would turn `10<sup>4</sup>` into 104.
#[rustfmt::skip]
const INLINE_ELEMENTS: &[&str] = &[
    "a", "annotation", "b", "big", "button", "code", "del", "em", "font", "i", "img", "ins", "kbd",
    "mark", "math", "meta", "o:p", "s", "samp", "semantics", "small", "span", "strike", "strong",
    "tt", "u", "var", "wbr",
];

/// The elements that break the line.
#[rustfmt::skip]
const BLOCK_ELEMENTS: &[&str] = &[
    "article", "blockquote", "body", "br", "dd", "details", "div", "dl", "dt", "figure", "h1", "h2",
    "h3", "h4", "h5", "h6", "hr", "html", "li", "ol", "p", "pre", "section", "summary", "table",
    "tbody", "td", "th", "tr", "ul",
];

/// How each hidden element starts and ends.
const HIDDEN_ELEMENTS: [(&str, &str); 5] = [
    ("<!--", "-->"),
    ("<script", "</script>"),
    ("<style", "</style>"),
    ("<head>", "</head>"),
    ("<head ", "</head>"),
];

/// The longest name of a tag or an entity that is looked for.
const MAX_NAME_BYTES: usize = 12;

/// An opening or closing tag.
pub struct Tag<'a> {
    /// The element's name, in lower case.
    pub name: String,
    pub is_closing: bool,
    /// The text between the name and the `>`.
    pub attributes: &'a str,
    /// The length of the whole tag in bytes.
    pub length: usize,
}

impl<'a> Tag<'a> {
    /// Parses the tag that `text` starts with, whatever its name. This takes the `<int>` of
    /// `vector<int>` for a tag, so it is only for a text that is known to be HTML.
    pub fn parse_any(text: &'a str) -> Option<Self> {
        let inside = text.strip_prefix('<')?;
        let from_name = inside.strip_prefix('/').unwrap_or(inside);
        let (name, rest) = from_name.split_at(name_length(from_name, b':'));
        let is_name = name.starts_with(char::is_alphabetic);
        if !is_name || !rest.starts_with(['>', '/', ' ', '\n', '\t']) {
            return None;
        }
        // Stopping at the next `<` keeps the time linear in a text full of unclosed tags.
        let end = memchr::memchr2(b'>', b'<', rest.as_bytes())?;
        let after_tag = rest[end..].strip_prefix('>')?;
        Some(Self {
            name: name.to_ascii_lowercase(),
            is_closing: inside.starts_with('/'),
            attributes: &rest[..end],
            length: text.len() - after_tag.len(),
        })
    }

    /// Parses the tag that `text` starts with, if it belongs to a well-known element.
    pub fn parse_known(text: &'a str) -> Option<Self> {
        let tag = Self::parse_any(text)?;
        let is_known = tag.breaks_line() || INLINE_ELEMENTS.contains(&tag.name.as_str());
        // In `a<b and c>d`, the `b` is a variable, and the words after it are not attributes.
        let is_comparison = tag.name.len() == 1
            && tag.attributes.contains(char::is_alphanumeric)
            && !tag.attributes.contains('=');
        if is_known && !is_comparison {
            Some(tag)
        } else {
            None
        }
    }

    pub fn breaks_line(&self) -> bool {
        BLOCK_ELEMENTS.contains(&self.name.as_str())
    }

    /// Returns the language that the tag gives some code, as `class="language-cpp"` does.
    pub fn language(&self) -> Option<&'a str> {
        regex!(LANGUAGE = r#"(?:language-|lang[-=]"?|brush: ?)([\w+#]+)"#);
        Some(LANGUAGE.captures(self.attributes)?.get(1)?.as_str())
    }
}

/// Returns the length of the name that `text` starts with: letters, digits and `extra`.
fn name_length(text: &str, extra: u8) -> usize {
    text.bytes()
        .take(MAX_NAME_BYTES)
        .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == extra)
        .count()
}

/// Parses the entity that `text` starts with. Returns its character and its length in bytes.
pub fn parse_entity(text: &str) -> Option<(char, usize)> {
    let from_name = text.strip_prefix('&')?;
    let after_entity = from_name[name_length(from_name, b'#')..].strip_prefix(';')?;
    let length = text.len() - after_entity.len();
    let decoded = html_escape::decode_html_entities(&text[..length]);
    // An unknown entity comes back unchanged, as several characters.
    match decoded.parse::<char>().ok()? {
        // Pages use `&nbsp;` to keep a run of ordinary spaces.
        '\u{a0}' => Some((' ', length)),
        character => Some((character, length)),
    }
}

/// Returns the text that ends the comment, script, style or head that `text` starts with.
pub fn hidden_element_closer(text: &str) -> Option<&'static str> {
    let (_, closer) = HIDDEN_ELEMENTS
        .iter()
        .find(|(opener, _)| text.starts_with(opener))?;
    Some(closer)
}

/// Removes the tags that only lay out a line of Markdown: a `<br>` at its end, or a tag such as
/// `<div>` that has the line to itself.
pub fn without_layout_tags(line: &str) -> &str {
    regex!(LAYOUT = r"(?i)^</?(div|span|section|p|ul|li)( [^<>]*)?>\s*$|<br ?/?>\s*$");
    let is_indented_code = line.starts_with("    ") || line.starts_with('\t');
    if is_indented_code || !line.trim_end().ends_with('>') {
        return line;
    }
    match LAYOUT.find(line) {
        Some(tag) => &line[..tag.start()],
        None => line,
    }
}

/// Searches one text for closers such as `</script>`, from offsets that never go back.
///
/// The finder remembers its results, so that many unclosed elements take only linear time.
pub struct CloserFinder<'a> {
    text: &'a str,
    /// Each closer that was searched for, and the offset where it was last found. `None` means that
    /// the rest of the text does not have that closer.
    results: Vec<(&'static str, Option<usize>)>,
}

impl<'a> CloserFinder<'a> {
    pub fn new(text: &'a str) -> Self {
        Self {
            text,
            results: Vec::new(),
        }
    }

    /// Returns the offset just after the first `closer` that starts at `from` or later.
    pub fn end_of_next(&mut self, closer: &'static str, from: usize) -> Option<usize> {
        if let Some(index) = self.results.iter().position(|(known, _)| *known == closer) {
            // The remembered result still holds, unless that closer lies before `from`.
            let start = self.results[index].1?;
            if start >= from {
                return Some(start + closer.len());
            }
            self.results.swap_remove(index);
        }
        let start = self.text[from..].find(closer).map(|index| from + index);
        self.results.push((closer, start));
        Some(start? + closer.len())
    }
}
