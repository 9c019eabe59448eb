//! The last step in writing an HTML page or an XML file.

use maud::Markup;

use crate::words::terminal_safe;

/// Returns the markup as the text of a file.
///
/// maud has already escaped `<`, `&` and the like. But XML cannot hold control characters, U+FFFE
/// or U+FFFF in any form, so this function replaces them.
pub fn to_file_text(markup: Markup) -> String {
    terminal_safe(markup.into_string()).replace(['\u{fffe}', '\u{ffff}'], "\u{fffd}") + "\n"
}
