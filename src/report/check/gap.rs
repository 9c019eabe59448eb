//! Explains the *gaps* of `verdikt check`, which are the things that it could not test.
//!
//! Each message says what is missing, and then gives the command or the edit that closes the gap.

use crate::check::Gap;
use crate::inputs::UnreachedSize;
use crate::report::invocation::Invocation;
use crate::report::stress::list_unread_rules;
use crate::words::{count, quoted_list};
use crate::workspace::{PROBLEM_FILE, Suite};

pub fn describe(gap: &Gap, suite: &Suite, invocation: &Invocation) -> String {
    let problem = &suite.problem.name;
    let problem_file = suite.folder().join(PROBLEM_FILE);
    let problem_file = problem_file.display();
    let scaffold = |kind: &str| invocation.command("scaffold", &[problem, kind]);
    let add = invocation.command("add", &[problem]);
    match gap {
        Gap::NotRun(reason) => format!("the solution was not run: {reason}"),
        Gap::NotSanitized(reason) => format!("the run-time checks were left out: {reason}"),
        Gap::Error => "the check is incomplete because of an error; correct the error".to_owned(),
        Gap::NoFormat => format!(
            "only the stored cases were run, because nothing describes the input; paste the \
             statement into `{add}`, or write `format` and `constraints` in {problem_file}"
        ),
        Gap::NoConstraints => format!(
            "nothing says which inputs are valid; paste the statement into `{add}`, or write \
             `constraints` in {problem_file}"
        ),
        Gap::Unbounded(names) => format!(
            "no constraint gives the range of {}; add that to `constraints` in {problem_file}",
            quoted_list(names)
        ),
        Gap::Unread => format!(
            "the generated inputs may break these rules; write each as a constraint, or check it \
             in a validator (`{}`), and then remove it from `unread` in {problem_file}:\n{}",
            scaffold("validator"),
            list_unread_rules(suite)
        ),
        Gap::NoChecker => format!(
            "the answers were not checked, because several answers are right; run `{}`, and fill \
             in the checker",
            scaffold("checker")
        ),
        Gap::NoReference => format!(
            "there is no other solution to compare the answers with; run `{}`, and fill in a brute \
             force",
            scaffold("reference")
        ),
        Gap::OthersFailed => {
            "no other solution is left to compare the answers with; correct the other solutions"
                .to_owned()
        }
        Gap::ReferenceFailed => format!(
            "the reference fails on that input too; correct the reference, or forbid the input \
             under `constraints` in {problem_file}"
        ),
        Gap::Disputed(other) => format!(
            "{other} gives another answer on some input, and nothing says which is right; add the \
             comment `verdikt: reference` to the solution that you trust"
        ),
        Gap::TooFewInputs(compared) => format!(
            "the answers were compared on only {}; raise --time, or write a faster reference",
            count(*compared as usize, "input")
        ),
        Gap::SizesNotReached(sizes) => format!(
            "the largest inputs were not tried: {}; raise --time, or run `{}` and make them there",
            list_unreached(sizes),
            scaffold("generator")
        ),
        Gap::SizesTooLarge(sizes) => format!(
            "the largest inputs have over a million values, and were not tried: {}; run `{}` and \
             make them there",
            list_unreached(sizes),
            scaffold("generator")
        ),
    }
}

fn list_unreached(sizes: &[UnreachedSize]) -> String {
    let describe =
        |size: &UnreachedSize| format!("{} reached {} of {}", size.name, size.reached, size.bound);
    sizes.iter().map(describe).collect::<Vec<_>>().join(", ")
}
