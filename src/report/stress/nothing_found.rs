//! The report of a search that found no failure. It says how much that result covers.

use crate::model::FileRole;
use crate::report::fields::field;
use crate::report::style::{GREEN, paint};
use crate::stress::{Evidence, Search};
use crate::words::count;

pub fn render(search: &Search) -> String {
    let solutions = &search.cross_check.members;
    let mut text = paint(GREEN, headline(search)) + "\n";
    for (member, solution) in solutions.iter().enumerate() {
        let evidence = search.evidence(member);
        if evidence.compared > 0 && search.is_slow(member) && evidence.runs < search.runs {
            let inputs = describe_inputs(evidence);
            let note = format!(
                "{} was given only what it can finish: {inputs}",
                solution.id
            );
            text += &field("note", note);
        }
    }
    let lacks_second_solution = solutions.len() == 1 && search.compared_count() == 0;
    if lacks_second_solution && !search.has_reference() && !search.suite.lacks_checker() {
        let command = FileRole::Reference.scaffold_command(&search.suite.problem.name);
        text += &field("hint", format!("write a brute force with {command}"));
    }
    text
}

/// Returns a text such as "500 inputs, up to n = 8".
fn describe_inputs(evidence: &Evidence) -> String {
    let mut text = count(evidence.runs as usize, "input");
    for (index, (name, size)) in evidence.reached.iter().enumerate() {
        let start = if index == 0 { ", up to" } else { "," };
        text += &format!("{start} {name} = {size}");
    }
    text
}

/// Returns the first line of the report. If the search had no way to check answers, it says so.
fn headline(search: &Search) -> String {
    let valid_count = search.count_if_all_were_run();
    if let Some(valid_count) = valid_count
        && search.is_exhaustive()
    {
        return match valid_count {
            1 => "nothing found; the only valid input was tried".to_owned(),
            _ => format!("nothing found; all {valid_count} valid inputs were tried"),
        };
    }
    if search.compared_count() > 0 {
        return "nothing found".to_owned();
    }
    let scope = if valid_count.is_some() {
        " on any valid input"
    } else {
        ""
    };
    let reason = if search.suite.lacks_checker() {
        "several answers are right and the problem has no checker"
    } else if search.cross_check.members.len() == 1 {
        "there is no second solution to compare with"
    } else {
        "no input was answered by two solutions"
    };
    format!(
        "no crash or exceeded limit found{scope}; the answers were not checked, because {reason}"
    )
}
