//! The HTML page that `verdikt bench --html` writes.
//!
//! The page has no script and loads no other file, so it can be opened offline or sent to someone.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::markup;
use crate::error::Error;
use crate::problem::Problem;

/// Renders the whole page: the errors, and then the sections, one for each problem.
pub fn render(sections: &[Markup], errors: &[Error]) -> String {
    markup::to_file_text(html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "verdikt bench" }
            style { (PreEscaped(include_str!("page.css"))) }
            @for error in errors {
                p.warning { "Error: " (error) }
            }
            @for section in sections {
                (section)
            }
        }
    })
}

/// Renders the heading of a problem's section.
pub fn heading(problem: &Problem) -> Markup {
    let title = problem.title.as_deref().unwrap_or_default();
    html! { h2 { (problem.name) " " small { (title) } } }
}
