//! Explains the *gaps* of `verdikt check`, which are the things that it could not test.
//!
//! Each message says what is missing, and then gives the command or the edit that closes the gap.

use crate::check::Gap;
use crate::inputs::UnreachedSize;
use crate::model::FileRole;
use crate::report::invocation::Invocation;
use crate::report::stress::list_unread_rules;
use crate::words::quoted_list;
use crate::workspace::{PROBLEM_FILE, Suite};

pub fn describe(gap: &Gap, suite: &Suite, invocation: &Invocation) -> String {
    let problem = &suite.problem.name;
    let problem_file = suite.folder().join(PROBLEM_FILE);
    let problem_file = problem_file.display();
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
            "the generated inputs may break the rules below; in {problem_file}, replace each of \
             them under `unread` by a line under `constraints`, or else remove it and {}:\n{}",
            validator_advice(suite),
            list_unread_rules(suite)
        ),
        Gap::NoChecker => format!(
            "the answers were not checked, because several answers are right; {}",
            suite.how_to_add(FileRole::Checker)
        ),
        Gap::NoReference => format!(
            "there is no other solution to compare the answers with; {}",
            suite.how_to_add(FileRole::Reference)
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
        Gap::Unconfirmed => "one run failed, but that was not seen again in a new process; check \
             whether the solution is near a limit, uses random numbers or keeps state between calls"
            .to_owned(),
        Gap::InteractorInDoubt(reason) => reason.clone(),
        Gap::TooFewInputs(compared) => format!(
            "the answers were compared on too few different inputs ({compared}); {}",
            match &suite.helpers.generator {
                Some(_) => "raise --time, or check that the generator uses its seed",
                None => "raise --time, or write a faster reference",
            }
        ),
        Gap::TooFewLargeInputs(timed) => {
            format!("too few large inputs ({timed}) were timed; raise --time")
        }
        Gap::SizesNotReached(sizes) => format!(
            "the largest inputs were not tried ({}); raise --time, or {}",
            list_unreached(sizes),
            suite.how_to_generate_largest_inputs()
        ),
        Gap::SlowBelowLargestSize => {
            "one input took much of the time limit although it is far from \
             the largest size, and no larger input of that kind was tried; raise --time"
                .to_owned()
        }
        Gap::SizesTooLarge(sizes) => format!(
            "the largest inputs were not tried ({}), because verdikt generates at most about a \
             million values; {}",
            list_unreached(sizes),
            suite.how_to_generate_largest_inputs()
        ),
    }
}

fn validator_advice(suite: &Suite) -> String {
    match &suite.helpers.validator {
        Some(validator) => format!("check it in {}", validator.path.display()),
        None => suite.how_to_add(FileRole::Validator),
    }
}

fn list_unreached(sizes: &[UnreachedSize]) -> String {
    let describe =
        |size: &UnreachedSize| format!("{} reached {} of {}", size.name, size.reached, size.bound);
    sizes.iter().map(describe).collect::<Vec<_>>().join(", ")
}
