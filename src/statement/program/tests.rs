//! Tests of reading the samples, limits and settings in a whole program's statement.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::{ProgramStatement, is_program_statement};
use crate::statement::{StatedSettings, with_lf};

fn read(text: &str) -> ProgramStatement<'_> {
    ProgramStatement::parse(text, Path::new("page")).unwrap()
}

/// Returns each sample as `input>output`, with `/` for each line end.
fn samples(text: &str) -> Vec<String> {
    let mut shown = Vec::new();
    for sample in read(&with_lf(text)).samples.list {
        let output = sample.output.as_deref().unwrap_or("?");
        shown.push(format!("{}>{output}", sample.input).replace('\n', "/"));
    }
    shown
}

/// Returns the line of each warning about the samples.
fn warning_lines(text: &str) -> Vec<usize> {
    let warnings = read(text).samples.warnings;
    warnings.iter().map(|warning| warning.line).collect()
}

/// Returns the statement's settings as an object with the keys of `problem.json`.
fn keys(text: &str) -> Json {
    let settings = read(text).read_rules(None, &[]).settings;
    settings.to_keys().into_iter().collect()
}

#[test]
fn every_judges_paste_gives_its_samples() {
    let pastes = [
        "Input\nTwo numbers.\nSample Input 1\nCopy\n2\n4 5\nSample Output 1\nCopy\n9\n1\nThe sum is \n9.\n",
        "入力例 1 Copy\n\n2\n4 5\n\n出力例 1 Copy\n\n9\n1\n和は 9 です。\n",
        "input\nstandard input\noutput\nstandard output\nInput\nTwo.\nOutput\nOne.\nExample\nInputCopy\n2\n4 5\n\
         OutputCopy\n9\n1\nNote\n4\n",
        "Input\nTwo.\nOutput\nOne.\nExample\n\nInput:\n2\n4 5\n\nOutput:\n9\n1\n\nWarm-up Problems\nNext One\n",
        "输入格式\n两个。\n输入输出样例\n输入 #1复制\n\n2\n4 5\n输出 #1复制\n\n9\n1\n说明/提示\n4\n",
        "SAMPLE INPUT:\n2\n4 5\nSAMPLE OUTPUT:\n9\n1\nHere, the cows agree.\nProblem credits: Nobody\n",
        "SAMPLE INPUT (file a.in):\n\n2\n4 5\n\nINPUT DETAILS:\n\nTwo cows.\n\nOUTPUT FORMAT:\n\n* Line 1: All.\n\n\
         SAMPLE OUTPUT (file a.out):\n\n9\n1\n",
        "SAMPLE INPUT (file a.in)\n2\n4 5\nOUTPUT FORMAT\nOne line.\nSAMPLE OUTPUT (file a.out)\n9\n1\n\
         SAMPLE OUTPUT EXPLANATION\n4\n",
        "<div>\n\n### **入力例 1**\n\n<div>\n\n2\n4 5\n\n</div>\n\n</section>\n\n### **出力例 1**\n\n\
         <div>\n\n9\n1\n\n</div>\n\n<p>\nThe sum is 9.\n</p>\n",
        "# Sums\nExample\n\nInput:<br>\n2<br>\n4 5\n\nOutput:<br/>\n9<br />\n1<br>\n",
        "Example\nTwo beads.\nINPUT FORMAT\nLine 1: N\nSAMPLE INPUT\n2\n4 5\nSAMPLE OUTPUT\n9\n1\n",
        "### Sample Input 1\n\n2\n4 5\n\n---\n\n### Sample Output 1\n\n9\n1\n\n---\n",
        "**Examples**\n```\ninput\n2\n4 5\n\noutput\n9\n1\n```\n\n**Note**\n4\n",
        "## Example\n\nInput:  \n2  \n4 5  \n\nOutput:  \n9  \n1  \n",
        "Sample Input 1 \tSample Output 1\n\n2\n4 5\n\n\t\n\n9\n1\n",
        "Sample Input 1\tSample Output 1\n2\n4 5\nSample Output\n9\n1\n",
        "Sample Input 1 | Sample Output 1\n---|---\n\n    2\n    4 5\n\n|\n\n    9\n    1\n",
        "Sample Input 1\tSample Output 1\n2       9\n4 5     1\n",
        "Input\n2\n4 5\nOutput\n9\n1",
        "Example Input-\n2\n4 5\nOutput-\n9\n1\nlink:https://example.com/1\n",
        "## Example\n<font color=\"red\">**Input:**</font>\n```\n2\n4 5\n```\n<b>Output:</b>\n```\n9\n1\n```\n",
        "### 输入 #1\n> 2\n> 4 5\n\n### 输出 #1\n> 9\n> 1\n",
        "### **Sample Input 1**\n\n    2\n    4 5\n\n### **Sample Output 1**\n\n```text\n9\n1\n```\n\n```\n7\n```\n",
        "```input1\n2\n4 5\n```\n```output1\n9\n1\n```\n",
        "```input1|2\n2\n4 5\n```\n```output1\n9\n1\n```\n",
        "A title\n\nInput\n2\n4 5\nOutput\n9\n1",
        "It goes:\n3 10 5\nInput\n1 line has n.\nOutput\nPrint it.\nExample\nInput:\n2\n4 5\nOutput:\n9\n1\n",
    ];
    for paste in pastes {
        assert_eq!(samples(paste), ["2/4 5/>9/1/"], "{paste}");
        assert_eq!(
            samples(&paste.replace('\n', "\r\n")),
            ["2/4 5/>9/1/"],
            "{paste}"
        );
        assert!(is_program_statement(paste), "{paste}");
    }
}

#[test]
fn inputs_that_all_come_before_their_outputs_are_paired_in_order() {
    let text = "Sample Input 1\n1\nSample Input 2\n2\nSample Output 1\n3\nSample Output 2\n4\n";
    assert_eq!(samples(text), ["1/>3/", "2/>4/"]);
}

#[test]
fn every_judges_page_gives_its_samples() {
    let pages = [
        "<h3>入力例 1</h3><pre>a&lt;b\n c\n</pre><h3>出力例 1</h3><pre>\nNo\n</pre><h3>Sample Input 1 <span>Copy</span>\
         </h3><div><span>Copy</span></div><pre>a&lt;b\n c\n</pre><h3>Sample Output 1</h3><pre>No</pre><pre>x</pre>",
        "<div>Examples</div><div>Input<div>Copy</div></div><pre><div>a&lt;b</div><div> c</div></pre>\
         <div>Output</div><pre>No<br></pre>",
        "<table><tr><th>Sample Input 1</th><th>Sample Output 1</th></tr>\n<tr><td><pre>a&lt;b\n c\n</pre></td>\
         <td><pre>No\n   </pre\n></td></tr></table>",
        "<div><label>输入 #1</label><label>输出 #1</label></div><pre>a&lt;b\n c</pre><pre>No</pre>",
        "<script>'<h4>Sample Input</h4>'</script><h4>SAMPLE INPUT:</h4><pre class='in'>\na&lt;b\n&nbsp;c\n</pre>\
         <h4>SAMPLE OUTPUT:</h4> <pre class='out'>\nNo\n</pre>",
    ];
    for page in pages {
        assert_eq!(samples(page), ["a<b/ c/>No/"], "{page}");
    }
    let no_input = "<th>Sample Input 1</th><th>Sample Output 1</th><td></td><td><pre>Hi</pre></td>";
    assert_eq!(samples(no_input), [">Hi/"]);
}

#[test]
fn a_pasted_output_ends_where_its_explanation_starts() {
    let outputs = [
        ("Yes\n1 2 \nNo\nSince Person \n2 wins", "Yes/1 2 /No/"),
        ("7\n10 \n9\n +7 is large", "7/"),
        ("7\n3+4=7.", "7/"),
        ("2\n1 + 2 = 3\nThe sum is small.", "2/1 + 2 = 3/"),
        ("`1`\n`2`\nBoth are needed.", "1/2/"),
        ("1 2\n\n3 4\n\nBoth work", "1 2//3 4/"),
        (
            "Case 1: no way\n\nCase 2: 5\n",
            "Case 1: no way//Case 2: 5/",
        ),
        (
            "3\nNo such path\n4\nNo path is shorter.",
            "3/No such path/4/",
        ),
        ("#.\n~~~\n.#\n*/", "#./~~~/.#/"),
    ];
    for (pasted, output) in outputs {
        let text = format!(
            "Output\nPrint it, or No such path.\nSample Input\n1\n\n2\nSample Output\n{pasted}"
        );
        assert_eq!(samples(&text), [format!("1//2/>{output}")]);
    }
}

#[test]
fn cells_that_run_together_are_split_only_where_the_statement_says_how() {
    let paste =
        |asked: &str| format!("Output\n{asked}\nSample Input 1\tSample Output 1\n2\n4\n5\n9\n");
    let one = read(&paste("Output a single integer.")).samples;
    assert_eq!((&*one.list[0].input, one.warnings.len()), ("2\n4\n5\n", 1));
    let many = read(&paste("For each case, output a single integer.")).samples;
    assert_eq!((many.list.len(), many.errors[0].line), (0, 3));
    let counted = "Output\nFor each test case, print one line.\nSample Input 1\tSample Output 1\n2\n1 3\n4 5\n4\n9\n";
    assert_eq!(
        (samples(counted), read(counted).samples.warnings.len()),
        (vec!["2/1 3/4 5/>4/9/".to_owned()], 1)
    );
    assert!(samples(&counted.replace("one line", "one line, then the grid")).is_empty());
}

#[test]
fn an_output_that_runs_into_its_explanation_gets_a_warning() {
    let text = "Sample Input\n1\nSample Output\n2 In this example, the farmer could add two cows to make\n";
    assert_eq!(read(text).samples.warnings[0].line, 4);
}

#[test]
fn every_guess_at_where_an_output_ends_gets_a_warning() {
    let warnings =
        |output: &str| warning_lines(&format!("Sample Input\n1\nSample Output\n{output}"));
    assert_eq!(warnings("Case 1\nThe answer is 3.\nDone\n"), [5]);
    assert_eq!(warnings("Case 1\n\nThe answer is 3.\n"), [6]);
    assert_eq!(warnings("Yes\nThe answer is 3.\n"), [5]);
    assert_eq!(warnings(""), [1]);
    assert!(warnings("Yes\n1 2\n\n3\nExplanation: the answer is 3.\n").is_empty());
    assert_eq!(
        warning_lines(
            "Sample Input\n1\n\nThe first line has the number of cows.\nSample Output\n2"
        ),
        [4]
    );
}

#[test]
fn an_output_with_words_or_formulas_is_kept_whole() {
    for output in [
        "2\n1 + 2 = 3\n",
        "Success\nConflict with 6\n",
        "Success \nConflict with 6 \n",
    ] {
        let whole = format!("1/>{}", output.replace('\n', "/"));
        let open = format!("Sample Input\n1\nSample Output\n{output}");
        assert_eq!(
            (samples(&open), warning_lines(&open)),
            (vec![whole.clone()], vec![5])
        );
        let closed = format!("{open}Note\nThat is all.\n");
        assert_eq!(
            (samples(&closed), warning_lines(&closed)),
            (vec![whole], vec![])
        );
    }
}

#[test]
fn a_heading_ends_an_output_even_after_a_sentence() {
    let text = "Examples\nInput\n1\nOutput\n2\nThe game is over.\nInput\n3\nOutput\n4\nThe game goes on.\nNote\nSo.";
    assert_eq!(
        samples(text),
        ["1/>2/The game is over./", "3/>4/The game goes on./"]
    );
    let quoted =
        "Output\nPrint \"The answer is x.\"\nSample Input\n1\nSample Output\n2\nThe answer is 3.\n";
    assert_eq!(
        (samples(quoted), warning_lines(quoted)),
        (vec!["1/>2/The answer is 3./".to_owned()], vec![])
    );
}

#[test]
fn a_double_spaced_paste_loses_only_the_added_lines() {
    let text = "Sample Input\n2\n\n4 5\nSample Output\n9\nYES\n".replace('\n', "\n\n");
    assert_eq!(
        (samples(&text), warning_lines(&text)),
        (vec!["2//4 5/>9/YES/".to_owned()], vec![1])
    );
    assert!(warning_lines("Sample Input\n\n2\n\nSample Output\n\n9\n").is_empty());
}

#[test]
fn cells_are_not_split_if_an_output_may_have_several_lines() {
    for asked in [
        "If it cannot be done, print one word. Otherwise draw it.",
        "Print an integer, and the grid.",
    ] {
        assert!(
            samples(&format!(
                "Output\n{asked}\nSample Input 1\tSample Output 1\n2\n4\n5\n9\n"
            ))
            .is_empty()
        );
    }
}

#[test]
fn a_limit_is_read_however_its_number_is_punctuated() {
    let times = [
        ("2,5 sec", 2500),
        ("2,000 ms", 2000),
        ("2.000 ms", 2000),
        ("1.000 s", 1000),
        ("1 min", 60_000),
    ];
    for (written, ms) in times {
        assert_eq!(
            read(&format!("Time Limit: {written}")).settings,
            StatedSettings {
                time_limit_ms: Some(ms),
                ..StatedSettings::default()
            }
        );
    }
    let sizes = [
        ("1,024 MB", 1024),
        ("262,144 KB", 256),
        ("1 024 MiB", 1024),
        ("65536K", 64),
        ("256.000 MB", 256),
    ];
    for (written, mb) in sizes {
        assert_eq!(
            read(&format!("Memory Limit: {written}")).settings,
            StatedSettings {
                memory_limit_mb: Some(mb),
                ..StatedSettings::default()
            }
        );
    }
    for unreadable in ["Time Limit: two seconds", "Memory Limit: 900 GB"] {
        let statement = read(unreadable);
        assert_eq!(statement.settings, StatedSettings::default());
        assert!(statement.warnings[0].message.contains(unreadable));
    }
}

#[test]
fn case_is_ignored_only_if_the_statement_names_every_word_of_the_output() {
    let ignores_case = |rules: &str, output: &str| {
        let text = format!("Output\n{rules}\nSample Input\n1\nSample Output\n{output}\n");
        read(&text).settings.ignores_case
    };
    let any_case = "Print YES and the string, or NO. You can print each letter in any case.";
    assert!(ignores_case(any_case, "YES\nNO"));
    assert!(!ignores_case(any_case, "YES\naBba"));
    assert!(!ignores_case(
        "Print the count. It is positive in any case.",
        "1"
    ));
    assert!(!ignores_case(
        "Print the count of matches, where a match is case-insensitive.",
        "1"
    ));
}

#[test]
fn any_spelling_of_one_answer_is_not_several_answers() {
    let are_several = |rules: &str| {
        read(&format!("Output\n{rules}"))
            .read_rules(None, &[])
            .answers
            .are_several
    };
    assert!(are_several("If there are several, print any of them."));
    assert!(!are_several(
        "You can print YES in any case (so yEs is accepted)."
    ));
}

#[test]
fn a_tag_that_may_be_data_is_kept() {
    let text = "Sample Input\na<br>\nSample Output\n1\n";
    assert_eq!(
        (samples(text), read(text).samples.warnings.len()),
        (vec!["a<br>/>1/".to_owned()], 1)
    );
    assert_eq!(
        ProgramStatement::parse(text, Path::new("page.md"))
            .unwrap()
            .samples
            .list[0]
            .input,
        "a\n"
    );
    for block in ["```\na<br>\n```", "    a<br>"] {
        assert_eq!(
            samples(&format!("## Sample Input\n{block}\n## Sample Output\n1\n")),
            ["a<br>/>1/"]
        );
    }
}

#[test]
fn limits_and_ways_of_judging_become_keys() {
    let limits = |ms: u64, mb: u64| json!({"timeLimitMs": ms, "memoryLimitMb": mb});
    let statements = [
        (
            "Time Limit: 2.5 sec / Memory Limit: 1024 MiB",
            limits(2500, 1024),
        ),
        (
            "実行時間制限: 2 sec / メモリ制限: 256 MB",
            limits(2000, 256),
        ),
        (
            "time limit per test1 second\nmemory limit per test\n64 megabytes\ninput\nstandard input",
            limits(1000, 64),
        ),
        (
            "* **Time limit:** 1.00 s\n* **Memory limit:** 512 MB",
            limits(1000, 512),
        ),
        (
            "时间限制\n500ms ~ 3.00s\n内存限制\n1.00GB",
            limits(3000, 1024),
        ),
        (
            "The time limit for this problem is 4s, twice the default.",
            json!({"timeLimitMs": 4000}),
        ),
        (
            "INPUT FORMAT (file hay.in):\nOne.\nOUTPUT FORMAT (file hay.out):",
            json!({"inputFile": "hay.in", "outputFile": "hay.out"}),
        ),
        (
            "memory limit per test64 megabytes\ninputinput.txt\noutputoutput.txt",
            json!({"memoryLimitMb": 64, "inputFile": "input.txt", "outputFile": "output.txt"}),
        ),
        (
            "Output\nAn absolute error of $10^{-6}$ is fine.",
            json!({"absoluteTolerance": 1e-6}),
        ),
        (
            "Output\nIt is over 0.01. A relative error of 0.5 * 10^-6 is fine.",
            json!({"relativeTolerance": 5e-7}),
        ),
        (
            "Output\nAn absolute or relative error up to 10 \n−9\n  is fine.",
            json!({"tolerance": 1e-9}),
        ),
        (
            "Output\nYou can write YES in any case (upper or lower).",
            json!({"caseSensitive": false}),
        ),
        (
            "Output\nIn any case, print the absolute difference.",
            json!({}),
        ),
    ];
    for (text, expected) in statements {
        assert_eq!(keys(text), expected, "{text}");
    }
}

#[test]
fn interactive_problems_contests_and_functions_are_refused() {
    let one = "Time Limit: 2 sec\nInput\nN\nSample Input 1\n1\nSample Output 1\n2\n";
    let error = |text: &str| {
        ProgramStatement::parse(text, Path::new("page"))
            .err()
            .unwrap()
            .to_string()
    };
    assert!(error(&one.repeat(2)).starts_with("page:9: this sample belongs to a second problem"));
    assert!(error(&format!("This is an interactive problem.\n{one}")).contains("interactive"));
    assert!(!is_program_statement(
        "Example 1:\nInput\n[\"Cache\", \"get\"]\n[[], [1]]\nOutput\n[null, 1]"
    ));
    assert!(!is_program_statement(
        "Example 1:\n```\nInput\n[\"Cache\", \"get\"]\n[[], [1]]\nOutput\n[null, 1]\n```"
    ));
    assert!(!is_program_statement(
        "Example 1:\n```\nInput:\nn = 1\nOutput:\n2\n```"
    ));
    assert!(!is_program_statement("Example 1:\nInput: n = 1\nOutput: 2"));
}
