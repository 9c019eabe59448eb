//! Just enough HTML to read a page as a browser shows it.

const INLINE: &[&str] = &[
    "a", "b", "big", "code", "del", "em", "font", "i", "img", "ins", "kbd", "mark", "meta", "o:p",
    "s", "samp", "small", "span", "strike", "strong", "tt", "u", "var", "wbr",
];
const BLOCK: &[&str] = &[
    "article",
    "blockquote",
    "body",
    "br",
    "dd",
    "details",
    "div",
    "dl",
    "dt",
    "figure",
    "h1",
    "h2",
    "h3",
    "h4",
    "h5",
    "h6",
    "hr",
    "html",
    "li",
    "ol",
    "p",
    "pre",
    "section",
    "summary",
    "table",
    "tbody",
    "td",
    "th",
    "tr",
    "ul",
];

pub struct Tag<'a> {
    pub name: &'a str,
    pub is_closing: bool,
    pub breaks_line: bool,
    pub length: usize,
}

/// The tag that `text` starts with. `<sup>` is none, so that 10<sup>4</sup> is never read as 104.
pub fn tag(text: &str) -> Option<Tag<'_>> {
    any_tag(text).filter(|tag| tag.breaks_line || is_among(INLINE, tag.name))
}

/// For a text that is known to be HTML, where `<vector>` is no type.
pub fn any_tag(text: &str) -> Option<Tag<'_>> {
    let inside = text.strip_prefix('<')?;
    let named = inside.strip_prefix('/').unwrap_or(inside);
    let length = named
        .bytes()
        .take(12)
        .take_while(|b| b.is_ascii_alphanumeric() || *b == b':')
        .count();
    let (name, attributes) = named.split_at(length);
    if !name.starts_with(char::is_alphabetic)
        || !attributes.starts_with(['>', '/', ' ', '\n', '\t'])
    {
        return None;
    }
    // Stopping at the next `<` keeps a text full of unclosed tags linear.
    let end = memchr::memchr2(b'>', b'<', attributes.as_bytes())?;
    let after = attributes[end..].strip_prefix('>')?;
    let length = text.len() - after.len();
    Some(Tag {
        name,
        is_closing: named.len() < inside.len(),
        breaks_line: is_among(BLOCK, name),
        length,
    })
}

fn is_among(names: &[&str], name: &str) -> bool {
    names.iter().any(|known| known.eq_ignore_ascii_case(name))
}

/// The character that the entity at the start of `text` stands for, and the entity's length.
pub fn entity(text: &str) -> Option<(char, usize)> {
    const LONGEST: usize = 12;
    let body = text.strip_prefix('&')?;
    let name = body
        .bytes()
        .take(LONGEST)
        .take_while(|b| b.is_ascii_alphanumeric() || *b == b'#')
        .count();
    let entity = text
        .get(..name + 2)
        .filter(|entity| entity.ends_with(';'))?;
    let decoded = html_escape::decode_html_entities(entity);
    let mut characters = decoded.chars();
    match (characters.next()?, characters.next()) {
        // It is how a page keeps a run of spaces.
        ('\u{a0}', None) => Some((' ', entity.len())),
        (character, None) => Some((character, entity.len())),
        _ => None,
    }
}

/// Finds the ends of what a browser does not show.
#[derive(Default)]
pub struct Hidden {
    /// The closers that the rest of the text is known to lack.
    absent: Vec<&'static str>,
}

impl Hidden {
    /// The length of the comment, script or head that `text` starts with.
    pub fn length(&mut self, text: &str) -> Option<usize> {
        const PARTS: [(&str, &str); 5] = [
            ("<!--", "-->"),
            ("<script", "</script>"),
            ("<style", "</style>"),
            ("<head>", "</head>"),
            ("<head ", "</head>"),
        ];
        let (_, closer) = PARTS
            .into_iter()
            .find(|(opener, _)| text.starts_with(opener))?;
        self.distance_past(closer, text)
    }

    /// The length of `text` up to the end of its first `closer`, if it has one.
    pub fn distance_past(&mut self, closer: &'static str, text: &str) -> Option<usize> {
        if self.absent.contains(&closer) {
            return None;
        }
        let found = text.find(closer).map(|at| at + closer.len());
        if found.is_none() {
            self.absent.push(closer);
        }
        found
    }
}
