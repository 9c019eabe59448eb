//! Test runners and CI services tell tests apart by name, so no two may share one.

use std::collections::HashSet;

use crate::support::{DOUBLE, Sandbox};

/// Three errors on one line, of which two read the same.
fn with_errors_in_one_place() -> Sandbox {
    let sandbox = Sandbox::doubling();
    let line =
        r#"[{"input": ["a"], "expected": 1}, {"input": ["a"], "expected": 1}, {"expected": 1}]"#;
    sandbox.rust("s.rs", DOUBLE).write("cases/p/bad.json", line);
    sandbox
}

#[track_caller]
fn assert_distinct(names: &[&str]) {
    assert!(names.len() > 4, "{names:#?}");
    assert_eq!(
        names.iter().collect::<HashSet<_>>().len(),
        names.len(),
        "{names:#?}"
    );
}

#[test]
fn each_junit_test_case_has_its_own_name() {
    let sandbox = with_errors_in_one_place();
    sandbox
        .run(&["test", "--junit", "report.xml"])
        .expect(2, &[]);
    let xml = sandbox.read("report.xml");
    let document = roxmltree::Document::parse(&xml).unwrap();
    let cases = document
        .descendants()
        .filter(|node| node.has_tag_name("testcase"));
    let names: Vec<_> = cases.map(|case| case.attribute("name").unwrap()).collect();
    assert_distinct(&names);
}

// nextest writes its own JUnit XML from these names.
#[test]
fn each_listed_trial_has_its_own_name() {
    let listing = with_errors_in_one_place().run(&["libtest", "--", "--list"]);
    let names: Vec<_> = listing
        .stdout
        .lines()
        .filter_map(|line| line.strip_suffix(": test"))
        .collect();
    assert_distinct(&names);
}
