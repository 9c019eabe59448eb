//! Tests of parsing markup into blocks, and of the plain spelling.

use super::BlockKind::{Fenced, Heading, ItemContinuation, ListItem, Paragraph, Preformatted};
use super::{BlockKind, Fences, FormulaMarks, MarkupSyntax, parse, plain_spelling};

/// Returns the line, the kind and the plain text of each block that is not blank.
fn blocks(text: &str, syntax: MarkupSyntax) -> Vec<(usize, BlockKind, String)> {
    parse(text, syntax, Fences::MakeBlocks)
        .blocks
        .iter()
        .filter(|block| !block.is_blank())
        .map(|block| {
            (
                block.line,
                block.kind,
                block.plain_text(FormulaMarks::Dropped),
            )
        })
        .collect()
}

/// Returns the lines of all the blocks that are not blank, as they are, each after its number.
fn numbered_lines(text: &str, syntax: MarkupSyntax) -> Vec<String> {
    parse(text, syntax, Fences::MakeBlocks)
        .blocks
        .iter()
        .filter(|block| !block.is_blank())
        .flat_map(|block| block.lines())
        .map(|(number, line)| format!("{number} {line}"))
        .collect()
}

#[test]
fn markdown_and_html_give_the_same_blocks() {
    let markdown = "## Limits\nRead **all** of it.\n- `n` is small\n  - really\n```\n1 2\n```\n";
    let html = "<h2>Limits</h2>\n<p>Read <b>all</b> of it.</p>\n<ul><li><code>n</code> is small\n\
                <ul><li>really</li></ul></li></ul>\n<pre>1 2</pre>";
    let expected = |code_kind| {
        vec![
            (1, Heading, "Limits".to_owned()),
            (2, Paragraph, "Read all of it.".to_owned()),
            (3, ListItem { depth: 1 }, "`n` is small".to_owned()),
            (4, ListItem { depth: 2 }, "really".to_owned()),
            (5, code_kind, "1 2".to_owned()),
        ]
    };
    for syntax in [
        MarkupSyntax::Text,
        MarkupSyntax::Markdown,
        MarkupSyntax::Mixed,
    ] {
        assert_eq!(blocks(markdown, syntax), expected(Fenced), "{syntax:?}");
    }
    for syntax in [MarkupSyntax::Mixed, MarkupSyntax::Html] {
        assert_eq!(blocks(html, syntax), expected(Preformatted), "{syntax:?}");
    }
}

#[test]
fn a_list_item_goes_on_after_a_break_and_keeps_a_leading_minus() {
    assert_eq!(
        blocks("<li>- 5 &lt; x<br>or so</li>", MarkupSyntax::Mixed),
        [
            (1, ListItem { depth: 1 }, "- 5 < x".to_owned()),
            (1, ItemContinuation, "or so".to_owned())
        ]
    );
}

#[test]
fn a_nested_list_may_start_on_the_line_of_its_parent() {
    assert_eq!(
        blocks("-   - x > 0\n- - 5 < x", MarkupSyntax::Markdown),
        [
            (1, ListItem { depth: 2 }, "x > 0".to_owned()),
            (2, ListItem { depth: 1 }, "- 5 < x".to_owned())
        ]
    );
}

#[test]
fn every_line_knows_its_number_in_the_original() {
    let page = "<!--\n-->\n<pre\nclass=x>\na<br>b\n<span\n>c</span></pre>\n<p>\nd\ne</p>";
    assert_eq!(
        numbered_lines(page, MarkupSyntax::Html),
        ["5 a", "5 b", "7 c", "9 d", "10 e"]
    );
}

#[test]
fn text_that_only_looks_like_markup_is_kept() {
    for line in [
        "vector<int> v",
        "if a<b and c>d",
        r#"s = "<b>&amp;</b>", t = '<br>', u = "\"<p>""#,
        "10<sup>4</sup>",
    ] {
        assert_eq!(
            numbered_lines(line, MarkupSyntax::Mixed),
            [format!("1 {line}")]
        );
    }
    assert_eq!(numbered_lines("<b>&lt;", MarkupSyntax::Text), ["1 <b>&lt;"]);
    assert_eq!(
        numbered_lines(r#"<p>s = "<code>a</code>  &lt;"</p>"#, MarkupSyntax::Mixed),
        [r#"1 s = "a  <""#]
    );
}

#[test]
fn a_formula_that_katex_drew_is_read_from_its_tex() {
    let page = "<span><math><mi>N</mi><mo>≤</mo><mn>9</mn><annotation>N \\le 9</annotation></math>\
                <span class=\"katex-html\"><span>N</span>≤9</span></span>.";
    assert_eq!(
        blocks(page, MarkupSyntax::Html),
        [(1, Paragraph, "N <= 9.".to_owned())]
    );
}

#[test]
fn any_mixture_of_markup_gives_ordered_ranges_and_real_line_numbers() {
    const PIECES: &str = "<pre>|</pre>|<li>|</ul>|<br>|<h2>|<!--|-->|<math>|<annotation>|</math>|\
        <button>|</button>|<code>|<sup>|&#10;|&|```|~~~|> |- |\n|\n|\"|“|$|\\|_{|}|é²| ";
    let pieces: Vec<&str> = PIECES.split('|').collect();
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..2000 {
        let text: String = (0..random.usize(..25))
            .map(|_| pieces[random.usize(..pieces.len())])
            .collect();
        let line_count = text.split('\n').count();
        for syntax in [
            MarkupSyntax::Markdown,
            MarkupSyntax::Mixed,
            MarkupSyntax::Html,
        ] {
            let document = parse(&text, syntax, Fences::MakeBlocks);
            let mut ranges = document.code_and_hidden.windows(2);
            assert!(ranges.all(|pair| pair[0].end <= pair[1].start), "{text}");
            for block in &document.blocks {
                block.plain_text(FormulaMarks::Backticks);
                let mut numbers = block.lines().into_iter().map(|(number, _)| number);
                assert!(numbers.all(|number| number <= line_count), "{text}");
            }
        }
    }
}

#[test]
fn every_spelling_of_a_sign_becomes_the_same_for_both_kinds_of_problem() {
    let table: &[(&str, &[&str])] = &[
        (
            "1 <= N",
            &[
                r"1 \leqq N",
                r"1 \le \mathrm{N}",
                "1 ≦ N",
                "１ ＜＝ Ｎ",
                "1 &le; N",
            ],
        ),
        (
            "N >= 1",
            &[r"N \geqslant 1", r"{\rm N} \ge 1", "N ≧ 1", "N ⩾ 1"],
        ),
        (
            "N != 1",
            &[r"N \neq 1", r"N \not= 1", "N ≠ 1", "N =\u{338} 1"],
        ),
        (
            "2*10^5",
            &[r"2\cdot10^5", r"2\times10^{5}", "2×10⁵", "2·10<sup>5</sup>"],
        ),
        ("10^-6", &["10^{-6}", "10⁻⁶", "10<sup>−6</sup>"]),
        ("100000", &["100{,}000", r"100\,000", "100 000"]),
        (
            "| S |",
            &[r"\lvert S \rvert", r"\left| S \right|", "∣ S ∣", "｜ S ｜"],
        ),
        (
            "A_i",
            &["A_{i}", r"A\_i", "Aᵢ", "A<sub>i</sub>", r"\mathit{A}_i"],
        ),
        ("A_{i+1}", &["Aᵢ₊₁", "A<sub>i+1</sub>"]),
        ("(N-1)/2", &[r"\frac{N-1}{2}", "(N−1)/2"]),
        ("1, ..., N", &[r"1, \ldots, N", "1, …, N"]),
    ];
    for (plain, spellings) in table {
        for spelling in *spellings {
            let in_formula = format!("${spelling}$");
            for marks in [FormulaMarks::Backticks, FormulaMarks::Dropped] {
                assert_eq!(plain_spelling(spelling, marks), *plain, "{spelling}");
                let unmarked = plain_spelling(&in_formula, marks).replace('`', "");
                assert_eq!(unmarked.trim(), *plain, "{in_formula}");
            }
        }
    }
}

#[test]
fn respelling_keeps_quoted_characters_and_needed_braces() {
    for line in [
        r"'×', '$', '\' or '\\'",
        "A_{2N} and A_{i}B_{i,j}",
        "2**31 - n * m",
        r"\sqrt{N}",
        "只含字母，长度不超过 5。",
    ] {
        for marks in [FormulaMarks::Backticks, FormulaMarks::Dropped] {
            assert_eq!(plain_spelling(line, marks), line);
        }
    }
}
