//! The names of trials. A trial is one solution run on one case, and is named `problem::solution::case`.

/// Joins the three parts of a trial's name. An empty `case` gives the prefix that all of a solution's trials share.
pub fn trial_name(problem: &str, solution: &str, case: &str) -> String {
    [problem, solution, case].join("::")
}

/// Returns why a problem, a solution or a case cannot have this name, or `None` if the name is valid.
/// The reason completes "the name ...".
pub fn invalid_name_reason(name: &str) -> Option<&'static str> {
    if name.trim().is_empty() {
        Some("is empty")
    } else if name.contains("::") {
        Some("contains `::`, which verdikt uses as the separator in problem::solution::case")
    } else if name.chars().any(char::is_control) {
        Some("contains a control character")
    } else {
        None
    }
}
