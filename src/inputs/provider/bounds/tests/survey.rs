//! Asks for every bound of every problem in a workspace, without running a solution.
//!
//! The workspace is this repository, or the one that `VERDIKT_SURVEY_ROOT` names. With
//! `--nocapture`, the test prints a line of JSON for each problem.

use std::path::PathBuf;
use std::time::Instant;

use serde_json::json;

use super::describe;
use crate::error::Diagnostics;
use crate::inputs::request::{InputRequest, TargetSize};
use crate::inputs::{InputProvider, ReachedSizes, UnreachedSize};
use crate::words::NO_PROGRESS;
use crate::workspace::Workspace;

const SMALL_REQUESTS: u64 = 30;

#[test]
#[ignore = "makes the largest input of each problem"]
fn the_problems_of_a_workspace_reach_their_bounds() {
    let root = std::env::var_os("VERDIKT_SURVEY_ROOT");
    let root = PathBuf::from(root.unwrap_or_else(|| env!("CARGO_MANIFEST_DIR").into()));
    let workspace = Workspace::from_root(&root).unwrap();
    let is_strict = false;
    let builder = workspace.builder(is_strict);
    let mut diagnostics = Diagnostics::default();
    let suites = workspace.open_all_problems(NO_PROGRESS, &mut diagnostics);
    assert!(!suites.is_empty(), "{:?}", diagnostics.errors);

    let mut unreached = Vec::new();
    for suite in &suites {
        if !suite.problem.interface.has_unstructured_input()
            && suite.helpers.generator.is_none()
            && let Ok(mut provider) = InputProvider::build(&builder, suite, usize::MAX)
        {
            unreached.extend(survey(&mut provider));
        }
    }
    assert_eq!(unreached, []);
}

/// Prints the line for one problem, and returns the sizes that no input reached.
fn survey(provider: &mut InputProvider) -> Vec<UnreachedSize> {
    let interface = provider.space().interface;
    let start = Instant::now();
    let mut small_inputs = 0;
    for seed in 0..SMALL_REQUESTS {
        let size = TargetSize::UpTo(seed as usize / 3);
        if provider
            .input(InputRequest::new(seed, size))
            .unwrap()
            .is_some()
        {
            small_inputs += 1;
        }
    }
    let small_time = start.elapsed();

    let mut reached = ReachedSizes::default();
    let mut times = Vec::new();
    for size in provider.space().unreached_sizes(&reached) {
        if reached.get(&size.name) >= size.bound {
            continue;
        }
        let start = Instant::now();
        let input = provider.input_at_bound(&size, 1).unwrap();
        times.push(start.elapsed().as_millis());
        if let Some(input) = input {
            assert_eq!(interface.describe_violation(&input), None);
            provider.space().record_sizes(&input, &mut reached);
        }
    }
    let space = provider.space();
    let unreached = space.unreached_sizes(&reached);
    let line = json!({
        "capped": describe(&space.capped_sizes(&reached)),
        "folder": provider.suite.folder(),
        "largeMs": times,
        "reached": reached.iter().collect::<Vec<_>>(),
        "smallAsked": SMALL_REQUESTS,
        "smallMade": small_inputs,
        "smallMs": small_time.as_millis(),
        "unbounded": space.unbounded_values(),
        "unreached": describe(&unreached),
    });
    println!("{line}");
    unreached
}
