use maud::Markup;

/// The text of a page or an XML file. maud escapes markup, but XML has no way to hold a control character.
pub fn finish(markup: Markup) -> String {
    super::style::safe(markup.into_string()).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}") + "\n"
}
