//! Walks through a text once, and divides it into blocks as a browser or a Markdown viewer would.
//!
//! Plain text and Markdown are read a line at a time. Text that may have HTML is read a piece at a
//! time, where a piece is a tag, an entity, a line end, a quoted string or a run of other text.
//! Visible text is added to the current block, and a line end or a tag such as `<p>` ends that
//! block. The parser builds no tree. It only remembers the list, heading or `<pre>` that it is in.

use super::block::{Block, BlockKind, MarkupDocument};
use super::builder::BlockBuilder;
use super::fence::Fence;
use super::html::{self, CloserFinder, Tag};
use super::syntax::{Fences, MarkupSyntax};

/// The characters at which a run of ordinary text ends.
const PIECE_STARTS: [char; 7] = ['\n', '<', '&', '"', '\'', '“', '‘'];

/// Parses a text whose line ends are all `\n`.
pub fn parse(text: &str, syntax: MarkupSyntax, fences: Fences) -> MarkupDocument {
    let mut parser = MarkupParser::new(text, syntax);
    while !parser.rest().is_empty() {
        if fences == Fences::MakeBlocks && parser.read_fenced_block() {
            continue;
        }
        match syntax {
            MarkupSyntax::Text | MarkupSyntax::Markdown => parser.read_line(),
            MarkupSyntax::Mixed | MarkupSyntax::Html => parser.read_piece(),
        }
    }
    parser.end_preformatted(text.len());
    parser.end_block_unless_empty();
    parser.document
}

struct MarkupParser<'a> {
    text: &'a str,
    syntax: MarkupSyntax,
    /// How many bytes of the text have been read.
    offset: usize,
    /// The number of the line that `offset` is on.
    line_number: usize,
    line: LineState,
    elements: OpenElements<'a>,
    closers: CloserFinder<'a>,
    /// The block that text is being added to.
    block: BlockBuilder,
    document: MarkupDocument,
}

/// What the parser has seen on the current line of the original text.
#[derive(Default)]
struct LineState {
    /// Whether the line is known to be HTML. If it is, even a tag inside quotes is markup.
    is_html: bool,
    has_words: bool,
    /// Whether the last piece, apart from white space, was an opening tag.
    ends_with_opening_tag: bool,
    /// Whether the line has an odd number of double quotes so far.
    is_in_quotes: bool,
    /// Whether a string was not closed on this line. The parser then looks for no more strings on
    /// the line, which keeps the time linear.
    has_unclosed_string: bool,
}

/// The HTML elements that the parser is inside.
#[derive(Default)]
struct OpenElements<'a> {
    /// The kind of block that the enclosing list item or heading gives to its text.
    kind: Option<BlockKind>,
    list_depth: usize,
    preformatted: Option<OpenPreformatted<'a>>,
    /// How many `<span>`s are open within KaTeX's drawing of a formula. The drawing is dropped,
    /// because the page has the formula's TeX too.
    katex_spans: usize,
}

struct OpenPreformatted<'a> {
    start_offset: usize,
    label: &'a str,
}

impl OpenElements<'_> {
    fn is_in_list_item(&self) -> bool {
        matches!(
            self.kind,
            Some(BlockKind::ListItem { .. } | BlockKind::ItemContinuation)
        )
    }
}

impl<'a> MarkupParser<'a> {
    fn new(text: &'a str, syntax: MarkupSyntax) -> Self {
        Self {
            text,
            syntax,
            offset: 0,
            line_number: 1,
            line: LineState::default(),
            elements: OpenElements::default(),
            closers: CloserFinder::new(text),
            block: BlockBuilder::new(1),
            document: MarkupDocument::default(),
        }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.offset..]
    }

    fn advance(&mut self, length: usize) {
        let skipped = &self.rest().as_bytes()[..length];
        self.line_number += memchr::memchr_iter(b'\n', skipped).count();
        self.offset += length;
    }

    fn is_in_preformatted(&self) -> bool {
        self.elements.preformatted.is_some()
    }

    /// Returns whether the current place is known to be HTML. Elsewhere, it may be plain text.
    fn is_in_html(&self) -> bool {
        self.syntax == MarkupSyntax::Html
            || self.line.is_html
            || self.elements.kind.is_some()
            || self.is_in_preformatted()
    }

    /// Reads a fenced block of code. Returns `false` if none starts here.
    fn read_fenced_block(&mut self) -> bool {
        let is_line_start = self.offset == 0 || self.text[..self.offset].ends_with('\n');
        if !is_line_start || self.is_in_preformatted() {
            return false;
        }
        let Some(fence) = Fence::parse(self.rest()) else {
            return false;
        };
        // A whole program's statement never has the `Mixed` syntax. Its samples may draw a grid
        // with rows such as `~~~`, which look like fences.
        let may_have_samples = self.syntax != MarkupSyntax::Mixed;
        if may_have_samples && fence.may_be_grid_row(self.document.blocks.last()) {
            return false;
        }
        self.end_block_unless_empty();
        let (block, length) = fence.read_block(self.rest(), self.line_number);
        self.document.blocks.push(block);
        let range = self.offset..self.offset + length;
        self.document.code_and_hidden.push(range);
        self.advance(length);
        self.block = BlockBuilder::new(self.line_number);
        true
    }

    /// Reads one line of plain text or Markdown as a block.
    fn read_line(&mut self) {
        let written = self.rest().split_inclusive('\n').next().unwrap_or_default();
        let mut line = written.trim_end_matches('\n');
        if self.syntax == MarkupSyntax::Markdown {
            // Two spaces are Markdown's way to end a line.
            if line.ends_with("  ") {
                line = line.trim_end();
            }
            line = html::without_layout_tags(line);
        }
        let block = Block::from_line(self.line_number, line);
        self.document.blocks.push(block);
        self.advance(written.len());
    }

    fn read_piece(&mut self) {
        if self.skip_hidden_element() {
            return;
        }
        let rest = self.rest();
        if rest.starts_with('\n') {
            self.read_line_end();
        } else if let Some(tag) = self.next_tag() {
            self.read_tag(&tag);
        } else if let Some((character, length)) = html::parse_entity(rest) {
            self.line.is_html = true;
            self.add_text(character.encode_utf8(&mut [0; 4]));
            self.advance(length);
        } else {
            let length = match self.string_length() {
                Some(length) => length,
                None => run_length(rest),
            };
            self.add_text(&rest[..length]);
            self.advance(length);
        }
    }

    fn read_line_end(&mut self) {
        self.advance(1);
        self.line = LineState {
            // After a line that ends with an opening tag, the next line is inside that element.
            is_html: self.line.ends_with_opening_tag,
            ..LineState::default()
        };
        if self.is_in_preformatted() {
            self.add_text("\n");
        } else if self.line_end_ends_block() {
            self.end_block();
        } else if self.block.line_has_text() {
            self.add_text("\n");
        }
    }

    /// Returns whether the line end that was just read ends a block, or only wraps a line within
    /// one.
    fn line_end_ends_block(&self) -> bool {
        if self.syntax != MarkupSyntax::Html {
            return !self.elements.is_in_list_item();
        }
        // The page may be Markdown with HTML in it, which has paragraphs and headings of its own.
        let next_line = self.rest();
        next_line.starts_with(['\n', '#'])
            || next_line.starts_with("- ")
            || self.block.text().starts_with('#')
    }

    /// Returns the length of the quoted string that starts here, if it must be kept as written.
    fn string_length(&mut self) -> Option<usize> {
        if self.is_in_html() || self.line.has_unclosed_string {
            return None;
        }
        let follows_word = self.text[..self.offset].ends_with(char::is_alphanumeric);
        let closer = match self.rest().chars().next()? {
            '"' => '"',
            '\'' if !follows_word => '\'',
            '“' => '”',
            '‘' => '’',
            _ => return None,
        };
        let length = quoted_length(self.rest(), closer);
        self.line.has_unclosed_string = length.is_none();
        length
    }

    /// Skips a comment, a script or the like. Returns `false` if none starts here.
    fn skip_hidden_element(&mut self) -> bool {
        let Some(closer) = html::hidden_element_closer(self.rest()) else {
            return false;
        };
        if self.syntax == MarkupSyntax::Mixed && self.is_in_preformatted() {
            return false;
        }
        let Some(end) = self.closers.end_of_next(closer, self.offset) else {
            return false;
        };
        // A statement about HTML may mention `<script>` in one sentence and `</script>` much later.
        // The text between the two must not be hidden.
        let is_in_sentence = self.line.has_words && !self.is_in_html();
        let line_end = self.closers.end_of_next("\n", self.offset);
        if is_in_sentence && line_end.is_some_and(|line_end| line_end < end) {
            return false;
        }
        if !self.is_in_preformatted() {
            self.document.code_and_hidden.push(self.offset..end);
        }
        self.advance(end - self.offset);
        true
    }

    fn next_tag(&self) -> Option<Tag<'a>> {
        if self.syntax != MarkupSyntax::Html {
            return Tag::parse_known(self.rest());
        }
        let tag = Tag::parse_any(self.rest())?;
        // Subscripts and powers stay in the text, and get their plain spelling later.
        if tag.name == "sub" || tag.name == "sup" {
            return None;
        }
        Some(tag)
    }

    fn read_tag(&mut self, tag: &Tag<'a>) {
        let start_offset = self.offset;
        self.advance(tag.length);
        self.line.is_html = true;
        self.line.ends_with_opening_tag = !tag.is_closing;
        self.document.has_html |= tag.breaks_line();

        // KaTeX draws a formula with nested `<span>`s. They are counted to find where the drawing
        // ends.
        let is_in_drawing = self.elements.katex_spans > 0;
        // In these patterns, `false` is an opening tag and `true` is a closing tag.
        match (tag.name.as_str(), tag.is_closing) {
            ("span", false) if is_in_drawing || tag.attributes.contains("katex-html") => {
                self.elements.katex_spans += 1;
            }
            ("span", true) if is_in_drawing => self.elements.katex_spans -= 1,
            ("math", false) => self.skip_to_tex_annotation(),
            ("pre", false) => self.start_preformatted(tag, start_offset),
            ("pre", true) if self.is_in_preformatted() => self.end_preformatted(self.offset),
            _ if self.is_in_preformatted() => self.read_tag_in_preformatted(tag),
            // `<code>` and `</code>` become backticks, except inside quotes, where a backtick would
            // become a part of the string.
            ("code", _) if !self.line.is_in_quotes => self.block.push("`", self.line_number),
            _ if tag.breaks_line() => self.read_block_tag(tag),
            _ => {}
        }
    }

    /// Skips the MathML of a formula, up to the `<annotation>` that holds the same formula as TeX.
    fn skip_to_tex_annotation(&mut self) {
        let formula_end = self.closers.end_of_next("</math>", self.offset);
        let annotation = self.closers.end_of_next("<annotation", self.offset);
        if let (Some(formula_end), Some(annotation)) = (formula_end, annotation)
            && annotation < formula_end
        {
            // `annotation` is the offset after the tag's name, and the parser must stop before its
            // `<`.
            self.advance(annotation - "<annotation".len() - self.offset);
        }
    }

    /// Reads a tag that breaks the line, outside any `<pre>`.
    fn read_block_tag(&mut self, tag: &Tag) {
        self.end_block();
        let elements = &mut self.elements;
        match (tag.name.as_str(), tag.is_closing) {
            ("ul" | "ol", false) => elements.list_depth += 1,
            ("ul" | "ol", true) => {
                elements.list_depth = elements.list_depth.saturating_sub(1);
                elements.kind = None;
            }
            ("li", false) => {
                let depth = elements.list_depth.max(1);
                elements.kind = Some(BlockKind::ListItem { depth });
            }
            ("li", true) => elements.kind = None,
            // A line end right after `<br>` is the same break, and not an empty line.
            ("br", _) if self.text[self.offset..].starts_with('\n') => {
                self.read_line_end_after_br()
            }
            // A tag such as `<p>` inside a list item does not end that item.
            _ if elements.is_in_list_item() => {}
            ("h1" | "h2" | "h3" | "h4" | "h5" | "h6", false) => {
                elements.kind = Some(BlockKind::Heading);
            }
            _ => elements.kind = None,
        }
    }

    fn read_line_end_after_br(&mut self) {
        self.advance(1);
        self.line = LineState {
            is_html: true,
            ..LineState::default()
        };
    }

    fn start_preformatted(&mut self, tag: &Tag<'a>, start_offset: usize) {
        self.end_preformatted(start_offset);
        self.end_block();
        let is_closed = self.closers.end_of_next("</pre", self.offset).is_some()
            || self.closers.end_of_next("</PRE", self.offset).is_some();
        // Outside a web page, a `<pre>` that is never closed is only a word in a sentence.
        if !is_closed && self.syntax != MarkupSyntax::Html {
            return;
        }
        // The language is given either by the `<pre>` or by a `<code>` right inside it.
        let mut label = tag.language();
        if label.is_none() {
            label = Tag::parse_any(self.rest()).and_then(|inner| inner.language());
        }
        self.elements.preformatted = Some(OpenPreformatted {
            start_offset,
            label: label.unwrap_or_default(),
        });
        // A browser ignores a line end right after the tag.
        if self.rest().starts_with('\n') {
            self.advance(1);
        }
    }

    fn read_tag_in_preformatted(&mut self, tag: &Tag) {
        if tag.name == "button" && !tag.is_closing {
            // The label of a "Copy" button is not a part of the code.
            let button_end = self.closers.end_of_next("</button>", self.offset);
            let block_end = self.closers.end_of_next("</pre", self.offset);
            if let Some(end) = button_end
                && button_end < block_end
            {
                self.advance(end - self.offset);
            }
            return;
        }
        // Highlighters give each line an element of its own, with or without a line end after it.
        let ends_line =
            tag.breaks_line() && !self.block.is_at_line_start() && !self.rest().starts_with('\n');
        if ends_line || tag.name == "br" {
            self.add_text("\n");
        }
    }

    /// Ends the `<pre>` that the parser is in, if it is in one, at `end_offset`.
    fn end_preformatted(&mut self, end_offset: usize) {
        let Some(open) = self.elements.preformatted.take() else {
            return;
        };
        let block = self.take_block();
        let block = block.finish_code(BlockKind::Preformatted, open.label);
        self.document.blocks.push(block);
        let range = open.start_offset..end_offset;
        self.document.code_and_hidden.push(range);
    }

    /// Adds one line end, or a piece of text without any, to the current block.
    fn add_text(&mut self, piece: &str) {
        if self.elements.katex_spans > 0 {
            return;
        }
        if piece == "\n" {
            self.line.is_in_quotes = false;
            self.block.break_line(self.line_number);
            return;
        }
        self.block.push(piece, self.line_number);
        self.line.has_words |= piece.contains(char::is_alphanumeric);
        self.line.is_in_quotes ^= piece.matches('"').count() % 2 == 1;
        self.line.ends_with_opening_tag &= piece.trim().is_empty();
    }

    fn take_block(&mut self) -> BlockBuilder {
        self.line.is_in_quotes = false;
        std::mem::replace(&mut self.block, BlockBuilder::new(self.line_number))
    }

    fn end_block_unless_empty(&mut self) {
        if !self.block.text().is_empty() {
            self.end_block();
        }
    }

    /// Ends the current block of prose. If it has no text, it counts as an empty line.
    fn end_block(&mut self) {
        let block = self.take_block();
        let is_in_list_item = self.elements.is_in_list_item();
        if block.text().trim().is_empty() {
            // A list item has no empty lines within it.
            if !is_in_list_item {
                self.document.blocks.push(block.finish_prose(None));
            }
            return;
        }
        let block = block.finish_prose(self.elements.kind);
        self.document.blocks.push(block);
        if is_in_list_item {
            self.elements.kind = Some(BlockKind::ItemContinuation);
        }
    }
}

/// Returns the length of the first character of `text` and of the ordinary text that follows it.
fn run_length(text: &str) -> usize {
    let first = text.ceil_char_boundary(1);
    match text[first..].find(PIECE_STARTS) {
        Some(length) => first + length,
        None => text.len(),
    }
}

/// Returns the length of the quoted string that `text` starts with, or `None` if the line ends
/// before the `closer`.
fn quoted_length(text: &str, closer: char) -> Option<usize> {
    let mut is_escaped = false;
    for (offset, character) in text.char_indices().skip(1) {
        if character == '\n' {
            return None;
        }
        if character == closer && !is_escaped {
            return Some(offset + closer.len_utf8());
        }
        is_escaped = character == '\\' && !is_escaped;
    }
    None
}
