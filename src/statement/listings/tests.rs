//! Tests of finding the source code in an article.

use super::{find_listings, language};

const PYTHON: &str = "import math\n\nclass Solution:\n    def f(self, n: int) -> int:\n# halve it\n        return (n // 2)\n";
const JAVA: &str = "class Solution\n{\n    public boolean f(List<Integer> a) {\n        return a.get(0) < '}' && \"{\" != null; // }\n    }\n}\n";
const CPP: &str =
    "#include <vector>\nclass Solution {\npublic:\n    int f(vector<int>& a) { return 1; }\n};\n";
const RUST: &str = "#[derive(Clone)]\nstruct Word<'a> {\n    text: &'a str,\n}\nimpl Solution {\n    pub fn f(n: i32) -> i32 { n }\n}\n";

/// Returns the language and the code of each listing.
fn found(text: &str) -> Vec<(String, String)> {
    find_listings(text)
        .into_iter()
        .map(|listing| (listing.language, listing.code))
        .collect()
}

fn languages(text: &str) -> Vec<String> {
    let listings = find_listings(text).into_iter();
    listings.map(|listing| listing.language).collect()
}

fn codes(text: &str) -> Vec<String> {
    let listings = find_listings(text).into_iter();
    listings.map(|listing| listing.code).collect()
}

fn with_margin(margin: &str, text: &str) -> String {
    text.lines()
        .map(|line| format!("{margin}{line}\n"))
        .collect()
}

#[test]
fn every_layout_of_code_gives_the_same_file() {
    for (language, code) in [("py", PYTHON), ("java", JAVA), ("cpp", CPP), ("rs", RUST)] {
        let escaped = html_escape::encode_text(code);
        let highlighted: String = escaped
            .replace(' ', "&nbsp;")
            .lines()
            .map(|line| format!("<span class=\"line\">{line}</span><br>"))
            .collect();
        let numbered: String = (1..)
            .zip(code.lines())
            .map(|(number, line)| format!("{number:2} {line}\n"))
            .collect();
        for layout in [
            format!("```{language}\n{code}```"),
            format!("~~~\n{code}~~~"),
            format!("```{language}\n(版本二) 双指针\n\n{code}```"),
            format!("<details>\n````{language} title=\"mine\"\n\n{code}````\n</details>"),
            format!("```text\n{numbered}```"),
            format!("```{language}\n{code}```").replace('\n', "\r\n"),
            with_margin("> ", &format!("```\n{code}```")),
            with_margin("    ", &format!("```\n{code}```")),
            format!(
                "<pre class=\"x\"><code class=\"language-{language}\">{escaped}</code><button>Copy</button></pre>"
            ),
            format!("<td><pre>1<br>2</pre></td><td><pre>{highlighted}</pre>"),
            with_margin("    ", code),
            code.replace("    ", "\u{a0}\u{a0}\u{a0}\u{a0}"),
        ] {
            let text = format!(
                "It's done so:\n\n{layout}\nThe class takes O(n) time.\n<script>\nf(function() {{\n}});</script>"
            );
            assert_eq!(
                found(&text),
                [(language.to_owned(), code.to_owned())],
                "{text}"
            );
        }
    }
}

#[test]
fn code_in_several_languages_is_split_even_without_prose_between() {
    let text = [PYTHON, JAVA, PYTHON, RUST].concat();
    assert_eq!(languages(&text), ["py", "java", "py", "rs"]);
}

#[test]
fn each_version_of_a_class_gets_a_file_with_its_own_helpers() {
    let class = |name: &str, body: &str| format!("class {name} {{\npublic:\n    {body}\n}};\n");
    let [first, second] =
        ["int f() { return 1; }", "int f() { return 2; }"].map(|body| class("Solution", body));
    let [small, large] = ["int size;", "long size;"].map(|body| class("Sets", body));
    let top = "#include <map>\n";
    for name in ["Solution", "Solution2"] {
        let renamed = second.replace("Solution", name);
        let text = format!("```cpp\n{top}// slow\n{small}{first}// fast\n{large}{renamed}```");
        let expected = [
            format!("{top}// slow\n{small}{first}"),
            format!("{top}// fast\n{large}{second}"),
        ];
        assert_eq!(found(&text), expected.map(|code| ("cpp".to_owned(), code)));
        assert_eq!(find_listings(&text)[1].line, 17);
    }
    for (language, one) in [
        ("py", "@cache\ndef f(n: int) -> int:\n    return n\n"),
        ("rs", RUST),
    ] {
        assert_eq!(codes(&format!("```{language}\n{one}{one}```")), [one, one]);
    }
}

#[test]
fn what_a_file_may_have_twice_is_not_split() {
    for code in [
        "impl Solution {\n    pub fn f() {}\n}\nimpl Solution {\n    fn g() {}\n}\n",
        "struct A;\nint f(int a) { return 1; }\nint f(long a) { return 2; }\nstruct A { int a; };\n",
        "class Solution2 { }\nclass Solution { Solution2 other; }\n",
    ] {
        assert_eq!(codes(&format!("```cpp\n{code}```")), [code]);
    }
}

#[test]
fn a_method_gets_the_class_that_it_lacks() {
    let text = "```\nimport re\ndef f(self, n):\n    return n\n```\n```\npublic int f(int n) { return n; }\n```";
    let python = "import re\nclass Solution:\n    def f(self, n):\n        return n\n";
    assert_eq!(
        codes(text),
        [
            python,
            "class Solution {\n    public int f(int n) { return n; }\n}\n"
        ]
    );
    let unindented = "class Solution:\ndef f(self, n):\nreturn n\n";
    assert_eq!(found(&format!("```\n{unindented}```"))[0].1, unindented);
}

#[test]
fn other_languages_are_told_from_ours_and_examples_from_code() {
    let csharp = JAVA.replace(" f(", " Find(");
    let text = format!(
        "```\n{csharp}```\n```Golang\nx := 1\n```\n```c\n{CPP}```\n```js\nInput: n = 1\n```\n```\n1 -> 2\n```"
    );
    assert_eq!(languages(&text), [language::UNKNOWN, "go", "cpp"]);
}

#[test]
fn no_damage_to_an_article_makes_it_panic() {
    let whole = format!(
        "é\n> ```\n> {JAVA}```\n<pre>{CPP}&lt;</pre>\n{PYTHON}{PYTHON}/* 锁\n*/{RUST}{RUST}"
    );
    let whole: Vec<char> = whole.chars().collect();
    let mut random = fastrand::Rng::with_seed(1);
    let mut total = 0;
    for _ in 0..300 {
        let mut damaged = whole[..random.usize(1..=whole.len())].to_vec();
        for _ in 0..random.usize(..30) {
            let position = random.usize(..damaged.len());
            damaged[position] = whole[random.usize(..whole.len())];
        }
        let text: String = damaged.into_iter().collect();
        let listings = find_listings(&text);
        assert!(
            listings
                .iter()
                .all(|listing| listing.line <= text.lines().count()),
            "{text}"
        );
        total += listings.len();
    }
    assert!(total > 300, "{total}");
}
