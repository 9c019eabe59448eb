//! `verdikt bench`. Differences here are sleeps, hundreds of times larger than any noise.

pub mod baselines;

use serde_json::{Value, json};

use crate::languages::PYTHON;
use crate::support::{DOUBLE, Report, Sandbox, WRONG_FOR_TWO, assert_has};

fn sleeping(condition: &str, milliseconds: u32) -> String {
    format!(
        "(n: i32) -> i32 {{ if {condition} {{ std::thread::sleep(std::time::Duration::from_millis({milliseconds})) }} n * 2 }}"
    )
}

fn bench(sandbox: &Sandbox, flags: &[&str]) -> Report {
    sandbox.json(&[&["bench", "p", "--time", "0.1"], flags].concat())
}

fn row<'a>(report: &'a Report, solution: &str) -> &'a Value {
    let rows = report.document["problems"][0]["solutions"]
        .as_array()
        .unwrap();
    rows.iter()
        .find(|row| row["solution"] == solution)
        .unwrap_or(&Value::Null)
}

#[test]
fn right_solutions_are_ranked_and_the_others_get_their_verdicts() {
    let sandbox = Sandbox::doubling();
    sandbox
        .rust("quick.rs", DOUBLE)
        .rust("slow.rs", &sleeping("true", 2))
        .rust("wrong.rs", WRONG_FOR_TWO)
        .rust("broken.rs", "(");
    // Right on its first hundred calls, and so in the check.
    sandbox.rust("tires.rs", "(n: i32) -> i32 { static mut CALLS: i32 = 0; unsafe { CALLS += 1; n * 2 + i32::from(CALLS == 100) } }");
    let report = bench(
        sandbox.solution("meant.rs", "// verdikt: expect CE"),
        &["--case", "c/1"],
    );
    let (quick, slow) = (row(&report, "quick.rs"), row(&report, "slow.rs"));
    assert_eq!(
        (
            report.status,
            &quick["rank"],
            &quick["ratio"],
            &slow["rank"]
        ),
        (1, &json!(1), &json!(1.0), &json!(2))
    );
    let ratios = ["ratioLow", "ratio", "ratioHigh"].map(|key| slow[key].as_f64().unwrap());
    assert!(
        ratios.is_sorted()
            && ratios[0] > 1.0
            && slow["timeNs"].is_u64()
            && slow["firstCallNs"].is_u64(),
        "{slow}"
    );
    for (solution, verdict) in [("wrong.rs", "WA"), ("broken.rs", "CE"), ("tires.rs", "WA")] {
        assert_eq!(
            (
                &row(&report, solution)["verdict"],
                &row(&report, solution)["rank"]
            ),
            (&json!(verdict), &Value::Null),
            "{solution}"
        );
    }
    assert!(row(&report, "meant.rs").is_null());
}

#[test]
fn a_remembered_answer_draws_a_warning_and_a_flip_is_shown() {
    let sandbox = Sandbox::doubling();
    let once = "{ static mut IS_FIRST: bool = true; unsafe { std::ptr::replace(&raw mut IS_FIRST, false) } }";
    sandbox
        .rust("memo.rs", &sleeping(once, 20))
        .run(&["bench", "-t", "0.1"])
        .expect(0, &["warning: memo.rs is", "first-call"]);
    sandbox
        .rust("a.rs", &sleeping("n == 1", 2))
        .rust("b.rs", &sleeping("n == 3", 40));
    sandbox
        .run(&[
            "bench",
            "p",
            "-t",
            "0.1",
            "-s",
            "a.rs",
            "-s",
            "b.rs",
            "--per-case",
        ])
        .expect(
            0,
            &[
                "a.rs is the fastest",
                "flips: b.rs beats a.rs",
                "where b.rs beats a.rs: c/1",
            ],
        );
}

#[test]
fn a_baseline_runs_beside_the_edited_solution() {
    let sandbox = Sandbox::doubling();
    bench(
        sandbox.rust("s.rs", &sleeping("true", 2)),
        &["--baseline", "before"],
    )
    .expect_error(&["--save-baseline"]);
    assert_eq!(bench(&sandbox, &["--save-baseline", "before"]).status, 0);
    let report = bench(sandbox.rust("s.rs", DOUBLE), &["--baseline", "before"]);
    assert_eq!(row(&report, "s.rs@before")["rank"], 2);
    assert!(
        row(&report, "s.rs")["baseline"]["ratioHigh"]
            .as_f64()
            .unwrap()
            < 1.0
    );
    bench(&sandbox, &["--baseline", "befor"]).expect_error(&["did you mean `before`?"]);
    bench(&sandbox, &["--save-baseline", "../out"]).expect_error(&["start with a letter"]);
}

#[test]
fn many_quick_cases_are_thinned_to_fit_the_budget() {
    if PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::doubling();
    sandbox.cases(
        &(0..10_000)
            .map(|n| (json!([n]), json!(2 * n)))
            .collect::<Vec<_>>(),
    );
    let report = sandbox
        .solution("s.py", "def f(n): return 2 * n")
        .json(&["bench", "p", "--time", "1"]);
    let problem = &report.document["problems"][0];
    // Five rounds on half of the cases are 50,000 round trips to Python, which take more than a second.
    assert!(
        (10..5000).contains(&problem["timedCases"].as_u64().unwrap()),
        "{problem}"
    );
    assert_has(
        &problem["warnings"].to_string(),
        &["of 10000 cases fit the time budget"],
    );
}

#[test]
fn the_page_is_self_contained_and_keeps_text_as_text() {
    let sandbox = Sandbox::new();
    let hostile = "<script>alert('&')</script>";
    sandbox
        .problem(&["s: string"], "integer", json!({"title": hostile}))
        .rust("<b>.rs", "(s: String) -> i32 { 1 }");
    sandbox.write(
        "cases/p/c.json",
        json!([{"name": hostile, "input": [hostile], "expected": 1}]).to_string(),
    );
    assert_eq!(bench(&sandbox, &["--html", "page.html"]).status, 0);
    let page = sandbox.read("page.html");
    assert_has(
        &page,
        &[
            "&lt;script&gt;alert('&amp;')",
            "&lt;b&gt;.rs",
            "<svg class=\"plot\"",
        ],
    );
    assert!(
        ["<script", "<b>", "http", "src=", "NaN"]
            .iter()
            .all(|piece| !page.contains(piece))
    );
}

#[test]
fn a_filter_that_matches_nothing_is_an_error() {
    let sandbox = Sandbox::doubling();
    sandbox.rust("s.rs", DOUBLE);
    bench(&sandbox, &["--case", "nonesuch"]).expect_error(&["nothing to time"]);
    bench(&sandbox, &["-s", "s.rs", "-s", "nonesuch"]).expect_error(&["`nonesuch`"]);
    sandbox
        .json(&["bench", "q"])
        .expect_error(&["no problem `q`"]);
}

/// Each solution notes where its code is, as an offset within a cache line.
#[test]
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
fn native_code_is_timed_at_every_place_in_a_cache_line() {
    const RUST: &str = r#"(n: i32) -> i32 {
        std::fs::write(format!("NOTES/rs-{}", Self::f as *const () as usize % 64), "").unwrap();
        n * 2
    }"#;
    const CPP: &str = r#"int f(int n) {
        ofstream("NOTES/cpp-" + to_string(reinterpret_cast<size_t>(&f) % 64));
        return n * 2;
    }"#;
    let sandbox = Sandbox::doubling();
    let notes = crate::support::shortcuts::folder_at_usual_path();
    sandbox.write(
        "verdikt.toml",
        format!("[sandbox]\nwrite = [{:?}]", notes.path()),
    );
    let noting = |text: &str| text.replace("NOTES", notes.path().to_str().unwrap());
    let report = bench(
        sandbox
            .rust("s.rs", &noting(RUST))
            .solution("s.cpp", &noting(CPP)),
        &[],
    );
    assert_eq!(report.status, 0, "{}", report.document);
    for extension in ["rs", "cpp"] {
        let is_skipped = row(&report, &format!("s.{extension}"))["verdict"] == "SKIP";
        let places = [0, 16, 32, 48]
            .map(|offset| notes.path().join(format!("{extension}-{offset}")).exists());
        assert!(is_skipped || places == [true; 4], "{extension}: {places:?}");
    }
}
