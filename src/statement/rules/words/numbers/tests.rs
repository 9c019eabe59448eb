//! Tests of numbers that have two readings, and of the warnings about them.

use crate::statement::rules::tests::{function, reading};

/// Checks the one constraint that the statement gives, and the start of each warning after its reason.
#[track_caller]
fn assert_reads(params: &str, statement: &str, constraint: &str, warned: &[&str]) {
    let reading = reading(&function(params, "integer"), statement);
    assert_eq!(reading.constraints, [constraint], "{statement}");
    assert_eq!(
        reading.warnings.len(),
        warned.len(),
        "{:#?}",
        reading.warnings
    );
    for (warning, words) in reading.warnings.iter().zip(warned) {
        assert!(warning.message.contains(words), "{warning}");
    }
}

#[track_caller]
fn assert_bound(written: &str, read: &str, warned: &[&str]) {
    assert_reads("n: long", &format!("Constraints:\n{written}"), read, warned);
}

#[test]
fn a_power_in_the_story_does_not_vouch_for_the_list() {
    let statement = "Return the count modulo 10^9 + 7.\nConstraints:\n1 <= s.length <= 105";
    assert_reads(
        "s: string",
        statement,
        "1 <= s.length <= 10^5",
        &["`105` was read as 10^5"],
    );
    assert_eq!(
        reading(&function("s: string", "integer"), statement).warnings[0].line,
        Some(3)
    );
}

#[test]
fn each_number_that_is_taken_for_a_lost_power_is_named() {
    assert_bound("n <= 220", "n <= 2^20", &["if 220 is meant"]);
    assert_bound(
        "-104 <= n <= 2 * 109",
        "-10^4 <= n <= 2 * 10^9",
        &["`104`", "`109`"],
    );
    assert_bound(
        "-27 <= n <= 27 - 1",
        "-2^7 <= n <= 2^7 - 1",
        &["`27` was read as 2^7"],
    );
    assert_bound("n is in the range [1,105].", "1 <= n <= 10^5", &["`105`"]);
    assert_reads(
        "x: double",
        "Constraints:\n10-5 <= x",
        "10^-5 <= x",
        &["`10-5`"],
    );
}

#[test]
fn a_number_that_may_be_a_lost_power_and_is_kept_is_named_too() {
    assert_bound("n <= 27", "n <= 27", &["if 2^7 is meant"]);
    assert_bound("n <= 10100", "n <= 10100", &["if 10^100 is meant"]);
    assert_bound(
        "-10^4 <= n <= 105",
        "-10^4 <= n <= 105",
        &["if 10^5 is meant"],
    );
}

#[test]
fn an_ordinary_number_earns_no_warning() {
    for bound in [
        "1 <= n <= 26",
        "n <= 100",
        "n <= 200",
        "n <= 255",
        "n <= 1000",
        "n <= 2000",
        "n <= 10^5",
    ] {
        assert_bound(bound, bound, &[]);
    }
    assert_reads(
        "n: long",
        "Return it modulo 109 + 7.\nConstraints:\nn <= 50",
        "n <= 50",
        &[],
    );
    assert_reads(
        "s: string",
        "Constraints:\ns != \"105\"",
        "s != \"105\"",
        &[],
    );
}

#[test]
fn dots_commas_and_k_give_the_number_that_is_meant() {
    assert_bound("n <= 2.10^5", "n <= 2 * 10^5", &["a times sign"]);
    assert_bound("n <= 2.105", "n <= 2 * 10^5", &["`2.105`"]);
    assert_bound("n <= 2.5 * 10^5", "n <= 2.5 * 10^5", &[]);
    assert_bound("n <= 100.000", "n <= 100000", &["`100.000`"]);
    assert_bound("n <= 10k", "n <= 10000", &["`10k`"]);
    assert_bound("-1,500 <= n", "-1500 <= n", &[]);
    for grouped in ["262,144", "262'144"] {
        assert_bound(&format!("n <= {grouped}"), "n <= 262144", &[]);
    }
    assert_reads(
        "x: double",
        "Constraints:\nx <= 2,5",
        "x <= 2.5",
        &["a comma"],
    );
}

#[test]
fn where_the_other_reading_is_as_likely_the_warning_names_it() {
    assert_reads(
        "x: double",
        "Constraints:\nx <= 100.000",
        "x <= 100.0",
        &["if 100000 is meant"],
    );
    assert_reads(
        "n: long, k: long",
        "Constraints:\nn <= 10k",
        "n <= 10 * k",
        &["if 10000 is meant"],
    );
}
