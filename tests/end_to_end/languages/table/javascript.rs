//! A JavaScript program does what it would do under plain `node`.

use serde_json::json;

use crate::bench::baselines::check_kept;
use crate::languages::JAVASCRIPT;
use crate::support::Sandbox;

const IF_MAIN: &str = "import { pathToFileURL } from 'url';
    if (import.meta.url === pathToFileURL(process.argv[1]).href) console.log('ok');";

fn printing_ok() -> Sandbox {
    Sandbox::stdio(json!({"timeLimitMs": 20_000}), &[("", "ok")])
}

#[test]
fn the_extension_and_the_syntax_decide_the_kind_of_module() {
    if JAVASCRIPT.is_missing() {
        return;
    }
    let programs = [
        (
            "plain.mjs",
            "console.log(typeof require === 'undefined' ? 'ok' : 'a script')",
            "AC",
        ),
        ("requires.mjs", "require('fs'); console.log('ok')", "RE"),
        (
            "imports.cjs",
            "import fs from 'fs'; console.log('ok')",
            "CE",
        ),
        ("meta.js", "console.log(import.meta.url && 'ok')", "AC"),
        (
            "waits.mjs",
            "console.log('ok'); await new Promise(() => {})",
            "RE",
        ),
        (
            "rejects.mjs",
            "console.log('ok'); await Promise.reject(new Error('late'))",
            "RE",
        ),
        (
            "rejects.js",
            "console.log('ok'); Promise.reject(new Error('late'))",
            "RE",
        ),
    ];
    let sandbox = printing_ok();
    for (file, text, _) in programs {
        sandbox.solution(file, text);
    }
    let report = sandbox.judge();
    for (file, _, verdict) in programs {
        report.expect(file, verdict);
    }
}

#[test]
fn an_es_module_knows_that_it_is_the_main_one() {
    if JAVASCRIPT.is_missing() {
        return;
    }
    let sandbox = printing_ok();
    sandbox.solution("s.mjs", IF_MAIN).solution("s.js", IF_MAIN);
    for manifest in ["{}", r#"{"type": "commonjs"}"#, r#"{"type": "module"}"#] {
        sandbox
            .write("package.json", manifest)
            .judge()
            .expect("s.mjs", "AC")
            .expect("s.js", "AC");
    }
}

#[test]
fn modules_of_both_kinds_are_found_from_the_solutions_folder_and_kept_with_a_baseline() {
    if JAVASCRIPT.is_missing() {
        return;
    }
    let module = printing_ok();
    module.solution(
        "s.mjs",
        "import word from '../../lib/word.mjs'; console.log(word)",
    );
    check_kept(
        module.write("lib/word.mjs", "export default 'ok'"),
        "s.mjs",
        "lib/word.mjs",
        "export default 1",
    );

    let script = printing_ok();
    script.solution("s.js", "console.log(require('../../lib'))");
    script
        .write("lib/index.js", "module.exports = require('./word')")
        .write("lib/word.json", "\"ok\"");
    check_kept(&script, "s.js", "lib/word.json", "1");
}

#[test]
fn one_large_write_to_a_pipe_is_complete() {
    if JAVASCRIPT.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    let problem = json!({"io": "interactive", "checkerStyle": "testlib", "timeLimitMs": 20_000});
    let interactor = "fn main() {
        let heard = std::io::copy(&mut std::io::stdin(), &mut std::io::sink()).unwrap();
        std::process::exit(i32::from(heard != 4_000_000)) }";
    sandbox
        .write("cases/p/problem.json", problem.to_string())
        .write("cases/p/1.in", "");
    sandbox.write("cases/p/interactor.rs", interactor);
    sandbox
        .solution(
            "s.js",
            "require('fs').writeSync(1, 'word\\n'.repeat(800000))",
        )
        .judge()
        .expect("s.js", "AC");
}
