//! One HTML page with no script and nothing to fetch.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::markup;
use crate::bench::Untimed;
use crate::error::Error;
use crate::model::Verdict;
use crate::problem::Problem;

pub fn page(sections: &[Markup], errors: &[Error]) -> String {
    markup::finish(html! {
        (DOCTYPE)
        html lang="en" {
            meta charset="utf-8";
            meta name="viewport" content="width=device-width, initial-scale=1";
            title { "verdikt bench" }
            style { (PreEscaped(include_str!("page.css"))) }
            @for error in errors { p.warning { "Error: " (error) } }
            @for section in sections { (section) }
        }
    })
}

pub fn heading(problem: &Problem) -> Markup {
    html! { h2 { (problem.name) " " small { (problem.title.as_deref().unwrap_or_default()) } } }
}

/// A solution's name, and its verdict in the place of so many figures.
pub fn not_timed(untimed: &Untimed, figures: usize) -> Markup {
    html! {
        td.name { (untimed.judgement.entry.solution.id) }
        td.name.warning colspan=(figures) { (untimed.verdict().map_or("error", Verdict::code)) ", so not ranked" }
    }
}
