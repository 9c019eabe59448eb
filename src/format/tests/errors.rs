//! An invalid format, or a text that does not match its format, gives an error that names the line.

use super::parse;

/// `line` counts from 0.
#[track_caller]
fn assert_invalid_format(lines: &str, line: usize, expected_text: &str) {
    let error = parse(lines).unwrap_err();
    assert_eq!(error.line, line, "{error:?}");
    assert!(error.error.message.contains(expected_text), "{error:?}");
}

#[test]
fn an_error_in_a_format_names_its_line() {
    assert_invalid_format(
        "n / a_1 ... a_m",
        1,
        "needs `m`, which does not come before it",
    );
    assert_invalid_format("n / a_1 ... b_n", 1, "must differ in one subscript");
    assert_invalid_format("n / a_1 / ...", 2, "must differ in one subscript");
    assert_invalid_format("n / a_1 a_2 a_n", 1, "has no `...`");
    assert_invalid_format("n / a_n ... a_1", 1, "count up from a number");
    assert_invalid_format("n / a_1 ... a_n-1", 1, "`-` is not allowed here");
    assert_invalid_format("n / a_1 ... a_{n-1", 1, "a `}` is missing");
    assert_invalid_format("n / a_1 x / ... / a_n x", 1, "one subscript for each `...`");
    assert_invalid_format("n / n", 1, "already a `n`");
    assert_invalid_format(
        "n / a_1 ... a_n / b_1 ... b_a",
        2,
        "must be a single number",
    );
    assert_invalid_format("q / 1 x | 2 y", 1, "there are no queries");
    assert_invalid_format("q / e_1 / ... / e_q / 1 x | 1 y", 4, "a different word");
    assert_invalid_format("3 4", 0, "`3` is not allowed here");
    assert_invalid_format(" ", 0, "has no values");
}

#[test]
fn a_text_that_does_not_match_names_its_line_and_the_value() {
    let mut format =
        parse("n m / a_1 ... a_n / c_{1,1}...c_{1,m} / ... / c_{n,1}...c_{n,m}").unwrap();
    format.set_test_count("t").unwrap();
    for (text, expected) in [
        (
            "1\n2 1\n5\n6\n7\n",
            "line 3 of the input ends where `a_2` should come",
        ),
        (
            "1\n1 1\n5 6\nx\n",
            "line 3 of the input has `6` where the line should end",
        ),
        (
            "1\n1 1\n5.5\nx\n",
            "line 3 of the input has `5.5` for `a_1` instead of a value of type `long`",
        ),
        (
            "1\n1 1\n5\nxy\n",
            "line 4 of the input has `xy` for `c_1` instead of a string of 1 character",
        ),
        (
            "2\n1 1\n5\nx\n",
            "line 4 of the input is the last line, but `n` is still missing",
        ),
        (
            "1\n1 1\n5\nx\ny\n",
            "line 5 of the input has `y` after the last value",
        ),
        (
            "1\n-3 1\n",
            "line 2 of the input gives `a` an impossible length",
        ),
        (
            "1\n9000000000000000000 1\n",
            "line 2 of the input is the last line, but `a_1` is still missing",
        ),
        ("-1\n", "line 1 of the input has `-1` for `t`"),
    ] {
        let message = format.read(text).expect_err(text).to_string();
        assert!(message.starts_with(expected), "{message}");
    }
}
