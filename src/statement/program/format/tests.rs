//! Tests of reading the input format from a statement.

use std::path::Path;

use serde_json::{Value as Json, json};

use crate::statement::program::ProgramStatement;

/// Returns the keys of `problem.json` that a pasted `Input` section gives, or else the warning that
/// says why it gives none. In both arguments, a `/` ends a line.
fn keys(section: &str, sample: &str) -> Result<Json, String> {
    let [section, sample] = [section, sample].map(|text| text.replace('/', "\n") + "\n");
    let text = format!(
        "Input\nThe input has this form:\n{section}Output\nPrint it.\nSample Input 1\n{sample}Sample Output 1\n0\n"
    );
    let reading = ProgramStatement::parse(&text, Path::new("page"))
        .unwrap()
        .read_rules(None, &[&sample]);
    match reading.warnings.first() {
        Some(warning) => Err(warning.message.clone()),
        None => Ok(reading.settings.to_keys().into_iter().collect()),
    }
}

#[track_caller]
fn assert_gives(section: &str, sample: &str, format: &str) {
    assert_eq!(
        keys(section, sample).unwrap()["format"],
        format.split('/').collect::<Json>(),
        "{section}"
    );
}

#[test]
fn every_spelling_of_a_list_gives_the_same_format() {
    let spellings = [
        r"N/A_1 \ldots A_N",
        r"$N$/$A_{1}$ $\cdots$ $A_{N}$",
        r"N/A_{1}\ldotsA_{N}",
        "N/A1 … AN",
        "N/A[1] ... A[N]",
        "N/A₁ ... A_n",
        // As Chrome copies KaTeX.
        "N/A /1/\u{200b}/  … A /N/\u{200b}/ ",
    ];
    for section in spellings {
        assert_gives(section, "3/4 5 6", "N/A_1 ... A_N");
    }
}

#[test]
fn the_samples_decide_the_spaces_and_the_line_breaks() {
    let grid = r"H W/c_{11} ... c_{1W}/\vdots/c_{H1} ... c_{HW}";
    assert_gives(
        grid,
        "2 3/#../.##",
        "H W/c_{1,1}...c_{1,W}/.../c_{H,1}...c_{H,W}",
    );
    assert_gives(
        grid,
        "1 3/1 2 3",
        "H W/c_{1,1} ... c_{1,W}/.../c_{H,1} ... c_{H,W}",
    );
    assert_gives("N/A_1 ... A_N", "2/4/5", "N/A_1/.../A_N");
}

#[test]
fn types_come_from_the_samples() {
    let types = json!({"S": "string", "P": "double"});
    assert_eq!(
        keys("N S P", "3 abc 0.5").unwrap(),
        json!({"format": ["N S P"], "types": types})
    );
}

#[test]
fn tests_and_queries_are_put_in_their_places() {
    let tests = keys(
        "T/case_1/:/case_T/Each case has this form:/A B",
        "2/1 2/3 4",
    )
    .unwrap();
    assert_eq!(tests, json!({"multiTest": "T", "format": ["A B"]}));
    let queries = "Q/query_1/:/query_Q/Each query is one of these:";
    assert_gives(
        &format!("{queries}/1 x/2 l r"),
        "2/1 5/2 1 1",
        "Q/query_1/.../query_Q/1 x | 2 l r",
    );
    assert_gives(
        &format!("{queries}/l r"),
        "2/1 5/2 3",
        "Q/l_1 r_1/.../l_Q r_Q",
    );
}

#[test]
fn a_format_that_a_sample_does_not_fit_is_refused() {
    let warning = keys("N/A_1 ... A_N", "2/4 5 6").unwrap_err();
    assert!(
        warning.contains("has `6` after the last value") && warning.contains("write `format`"),
        "{warning}"
    );
}
