use std::path::Path;

use itertools::Itertools;
use serde_json::json;

use super::{Flaw, Format};
use crate::model::Value;
use crate::problem::Interface;
use crate::workspace::parse_problem;

/// With ` / ` between its lines.
fn parsed(lines: &str) -> Result<Format, Flaw> {
    Format::parse(&lines.split(" / ").collect_vec())
}

/// A format, a text in it, and its values.
const EXAMPLES: [(&str, &str, &str); 22] = [
    (
        "n m / s_x s_{y} A_{max}",
        "1 2\n3 4 5\n",
        "n=1 m=2 s_x=3 s_y=4 A_max=5",
    ),
    ("n / a_1 a_2 … a_{n-1} a_n", "3\n4 5 6\n", "n=3 a=[4,5,6]"),
    ("n / a_1 ... a_n / k", "0\n\n7\n", "n=0 a=[] k=7"),
    ("n / a_0 ... a_{2^n-1}", "1\n8 9\n", "n=1 a=[8,9]"),
    (
        "n / x_1 y_1 ... x_{2n} y_{2n}",
        "1\n1 2 3 4\n",
        "n=1 x=[1,3] y=[2,4]",
    ),
    (
        "n / p_2 / p_3 / : / : / p_i / ⋮ / p_n",
        "3\n1\n2\n",
        "n=3 p=[1,2]",
    ),
    (
        "n / u_1 v_1 / ... / u_{n-1} v_{n-1}",
        "3\n1 2\n2 3\n",
        "n=3 u=[1,2] v=[2,3]",
    ),
    (
        "x_1 y_1 / x_2 y_2 / s_0",
        "1 2\n3 4\n5\n",
        "x=[1,3] y=[2,4] s_0=5",
    ),
    (
        "n_1 n_2 / a_1 ... a_{n_1+n_2}",
        "1 1\n5 6\n",
        "n_1=1 n_2=1 a=[5,6]",
    ),
    (
        "h w / a_{1,1} ... a_{1,w} / ... / a_{h,1} ... a_{h,w}",
        "2 1\n5\n6\n",
        "h=2 w=1 a=[[5],[6]]",
    ),
    (
        "h w / a_{1,1} ... a_{w,1} / ... / a_{1,h} ... a_{w,h}",
        "2 1\n5\n6\n",
        "h=2 w=1 a=[[5,6]]",
    ),
    (
        "n / a_{1,1} ... a_{1,n} / a_{2,1} ... a_{2,n}",
        "1\n5\n6\n",
        "n=1 a=[[5],[6]]",
    ),
    (
        "n / k_1 a_{1,1} ... a_{1,k_1} / ... / k_n a_{n,1} ... a_{n,k_n}",
        "2\n0\n2 7 8\n",
        "n=2 k=[0,2] a=[[],[7,8]]",
    ),
    (
        "n / k_1 / x_{1,1} / ... / x_{1,k_1} / ... / k_n / x_{n,1} / ... / x_{n,k_n}",
        "2\n1\n7\n2\n8\n9\n",
        "n=2 k=[1,2] x=[[7],[8,9]]",
    ),
    (
        "n / a_{1,1} / a_{2,1} a_{2,2} / ... / a_{n,1} ... a_{n,n}",
        "2\n1\n2 3\n",
        "n=2 a=[[1],[2,3]]",
    ),
    (
        "n / d_{1,2} ... d_{1,n} / ... / d_{n-1,n}",
        "3\n1 2\n3\n",
        "n=3 d=[[1,2],[3]]",
    ),
    (
        "h w / c_{1,1}c_{1,2} ... c_{1,w} / ... / c_{h,1}c_{h,2} ... c_{h,w}",
        "2 2\n.#\n01\n",
        r#"h=2 w=2 c=[".#","01"]"#,
    ),
    (
        "n / s_1...s_n / t_1t_2t_3",
        "2\n10\nabc\n",
        r#"n=2 s="10" t="abc""#,
    ),
    ("s / a_1 ... a_{|s|}", "10\n1 2\n", r#"s="10" a=[1,2]"#),
    (
        "y/m hh:mm p",
        "2020/1 9:05 0.5\n",
        r#"y=2020 m=1 hh=9 mm="05" p=0.5"#,
    ),
    (
        "q / query_1 / ... / query_q / 1 x | 2 l x | 3",
        "3\n2 4 5\n3\n1 6\n",
        "q=3 query=[2,3,1] x=[5,null,6] l=[4,null,null]",
    ),
    (
        "q / e_1 / ... / e_q / e = + k b_1 ... b_k | ?",
        "2\n?\n+ 2 5 6\n",
        r#"q=2 e=["?","+"] k=[null,2] b=[null,[5,6]]"#,
    ),
];

#[test]
fn a_text_becomes_values_and_the_same_text_again() {
    for (lines, text, expected) in EXAMPLES {
        let mut format = parsed(lines).unwrap_or_else(|flaw| panic!("{lines}: {flaw:?}"));
        format
            .infer_types(&[text])
            .unwrap_or_else(|misfit| panic!("{lines}: {misfit}"));
        let values = format.read(text).unwrap().remove(0).values;
        let mut named = format
            .variables
            .iter()
            .zip(&values)
            .map(|(variable, value)| format!("{}={value}", variable.name));
        assert_eq!(named.join(" "), expected);
        assert_eq!(format.write(&[&values]).as_deref(), Some(text));
        let untidy = format!("\r\n {}\n", text.replace('\n', " \r\n\r\n"));
        assert_eq!(format.read(&untidy).unwrap()[0].values, values);
        assert!(format.misfit_of_lines(&untidy).is_none(), "{lines}");
    }
}

#[test]
fn each_type_is_the_narrowest_that_fits_every_sample() {
    let samples = ["1 1 1 1 1 1", "-2 2.5 007 99999999999999999999 x inf"];
    let types = parsed("a b c d e f")
        .unwrap()
        .infer_types(&samples)
        .unwrap();
    let mut types = types.iter().map(|(name, ty)| format!("{name}:{ty}"));
    assert_eq!(
        types.join(" "),
        "b:double c:string d:string e:string f:string"
    );
}

#[test]
fn a_mistake_in_a_format_has_its_line_and_a_remedy() {
    for (lines, line, expected) in [
        (
            "n / a_1 ... a_m",
            1,
            "needs `m`, which is not read before it",
        ),
        ("n / a_1 ... b_n", 1, "must differ in one subscript"),
        ("n / a_1 / ...", 2, "must differ in one subscript"),
        ("n / a_1 a_2 a_n", 1, "has no `...`"),
        ("n / a_n ... a_1", 1, "count up from a number"),
        ("n / a_1 ... a_n-1", 1, "`-` means nothing here"),
        ("n / a_1 ... a_{n-1", 1, "a `}` is missing"),
        ("n / a_1 x / ... / a_n x", 1, "one subscript for each `...`"),
        ("n / n", 1, "already a `n`"),
        ("n / a_1 ... a_n / b_1 ... b_a", 2, "needs one value"),
        ("q / 1 x | 2 y", 1, "there are no queries"),
        ("q / e_1 / ... / e_q / 1 x | 1 y", 4, "a word of its own"),
        ("3 4", 0, "`3` means nothing here"),
        (" ", 0, "names no value"),
    ] {
        let flaw = parsed(lines).expect_err(lines);
        assert!(
            flaw.line == line && flaw.mistake.message.contains(expected),
            "{lines}: {flaw:?}"
        );
    }
}

#[test]
fn a_text_that_does_not_fit_names_its_line_and_the_value() {
    let mut format =
        parsed("n m / a_1 ... a_n / c_{1,1}...c_{1,m} / ... / c_{n,1}...c_{n,m}").unwrap();
    format.set_test_count("t").unwrap();
    for (text, expected) in [
        (
            "1\n2 1\n5\n6\n7\n",
            "line 3 of the input ends where `a_2` should come",
        ),
        (
            "1\n1 1\n5 6\nx\n",
            "line 3 of the input has `6` where it should end",
        ),
        (
            "1\n1 1\n5.5\nx\n",
            "line 3 of the input has `5.5` for `a_1`, which is of type `long`",
        ),
        (
            "1\n1 1\n5\nxy\n",
            "line 4 of the input has `xy` for `c_1`, which is 1 character long",
        ),
        (
            "2\n1 1\n5\nx\n",
            "line 4 of the input is its last, but next `n` should come",
        ),
        (
            "1\n1 1\n5\nx\ny\n",
            "line 5 of the input has `y` after the last value",
        ),
        (
            "1\n-3 1\n",
            "line 2 of the input leaves `a` no possible length",
        ),
        (
            "1\n9000000000000000000 1\n",
            "line 2 of the input is its last, but next `a_1` should come",
        ),
        ("-1\n", "line 1 of the input has `-1` for `t`"),
    ] {
        let misfit = format.read(text).expect_err(text).to_string();
        assert!(misfit.starts_with(expected), "{misfit}");
    }
}

#[test]
fn no_edit_of_a_format_or_its_text_causes_a_panic() {
    let pieces = [
        "_",
        "{",
        "}",
        "...",
        " / ",
        "|",
        "=",
        "n",
        "1",
        "-",
        ",",
        " ",
        "é",
        "9999999999999999999",
        "^",
    ];
    let mut random = fastrand::Rng::with_seed(1);
    let mut edited = |text: &str| {
        let start = text.floor_char_boundary(random.usize(..=text.len()));
        let end = text.ceil_char_boundary((start + random.usize(..3)).min(text.len()));
        [
            &text[..start],
            pieces[random.usize(..pieces.len())],
            &text[end..],
        ]
        .concat()
    };
    let mut read = 0;
    for (lines, text, _) in EXAMPLES.iter().cycle().take(10_000) {
        let Ok(mut format) = parsed(&edited(lines)).or_else(|_| parsed(lines)) else {
            continue;
        };
        let text = edited(text);
        if format.infer_types(&[&text]).is_ok() {
            let values = format.read(&text).unwrap().remove(0).values;
            assert_eq!(
                format.read(&format.write(&[&values]).unwrap()).unwrap()[0].values,
                values
            );
            read += 1;
        }
    }
    assert!(read > 500, "{read}");
}

/// `format` has ` / ` between its lines, and `lines` has ` ; `. `s` is a string, `f` a double, and a first line
/// `t` is the number of tests.
pub fn interface(format: &str, lines: &str) -> Result<Interface, String> {
    let one_test = format.strip_prefix("t / ");
    let mut problem = json!({"io": "stdio", "types": {}});
    if one_test.is_some() {
        problem["multiTest"] = json!("t");
    }
    problem["format"] = one_test.unwrap_or(format).split(" / ").collect();
    problem["constraints"] = lines.split(" ; ").collect();
    for variable in parsed(one_test.unwrap_or(format))
        .map_err(|flaw| flaw.mistake.message)?
        .variables
    {
        if let Some((_, ty)) = [("s", "string"), ("f", "double")]
            .iter()
            .find(|(name, _)| *name == variable.name)
        {
            problem["types"][&variable.name] = json!(ty);
        }
    }
    let problem = parse_problem("p", Path::new("p"), problem.to_string());
    problem
        .map(|problem| problem.interface)
        .map_err(|error| error.message)
}

pub const LIST: &str = "n / a_1 ... a_n";
pub const TESTS: &str = "t / n / a_1 ... a_n";
pub const EDGES: &str = "n m / u_1 v_1 / ... / u_m v_m";
pub const TREE: &str = "n / u_1 v_1 / ... / u_{n-1} v_{n-1}";
pub const MATRIX: &str = "h w / a_{1,1} ... a_{1,w} / ... / a_{h,1} ... a_{h,w}";
pub const GRID: &str = "h w / c_{1,1}...c_{1,w} / ... / c_{h,1}...c_{h,w}";
pub const ROWS: &str = "n / k_1 a_{1,1} ... a_{1,k_1} / ... / k_n a_{n,1} ... a_{n,k_n}";
pub const TRIANGLE: &str = "n / d_{1,2} ... d_{1,n} / ... / d_{n-1,n}";
pub const QUERIES: &str = "n q / query_1 / ... / query_q / 1 x | 2 l r";

#[test]
fn constraints_count_as_the_format_does() {
    for (format, lines, allowed, refused, words) in [
        (
            LIST,
            "0 <= a_i <= 2n",
            "1 2",
            "2 0 5",
            "`a_2` is 5 and `n` is 2, against `0 <= a_i <= 2n`",
        ),
        (LIST, "a_i != i", "2 2 1", "2 2 2", "`a_2` is 2"),
        (
            LIST,
            "a_1 < a_n",
            "3 1 0 2",
            "3 1 2 1",
            "`a_1` is 1 and `a_3` is 1",
        ),
        (
            LIST,
            "a_{i} < a_{i+1}",
            "2 1 2",
            "3 1 2 2",
            "`a_2` is 2 and `a_3` is 2",
        ),
        (
            LIST,
            "for 2 <= i: |a_i| <= 10^{1}",
            "2 99 -10",
            "2 0 -11",
            "`a_2` is -11",
        ),
        (LIST, "a_i != a_j", "2 1 2", "2 1 1", "`a` holds 1 twice"),
        (LIST, "a_{a_i} == i", "2 2 1", "2 2 2", "`a_2` is 2"),
        (
            "n / a_0 ... a_{n-1}",
            "a_i <= i",
            "2 0 1",
            "2 1 1",
            "`a_0` is 1",
        ),
        (
            "n / p_2 ... p_n / a_1 ... a_n",
            "1 <= p_i < i ; p_i != a_i",
            "2 1 1 2",
            "2 1 2 1",
            "`p_2` is 1 and `a_2` is 1",
        ),
        (
            "x_1 x_2 m_a",
            "x_i <= m_{a}",
            "1 2 2",
            "1 3 2",
            "`x_2` is 3 and `m_a` is 2",
        ),
        ("s", "|s| <= 2 ; s_1 == 'a'", "ab", "ba", r#"`s_1` is "b""#),
        (
            EDGES,
            "1 <= u < v <= n",
            "2 1 1 2",
            "2 1 2 2",
            "`u_1` is 2 and `v_1` is 2",
        ),
        (
            EDGES,
            "simple(u_i, v_i)",
            "3 2 1 2 2 3",
            "3 2 1 2 2 1",
            "against `simple",
        ),
        (
            TREE,
            "1 <= u_i, v_i <= n ; tree(n, u, v)",
            "3 1 2 3 2",
            "3 1 2 2 1",
            "against `tree",
        ),
        (
            MATRIX,
            "a_{i,j} <= i * j",
            "1 2 1 2",
            "2 1 1 3",
            "`a_{2,1}` is 3",
        ),
        (
            GRID,
            "c_{i,j} in ['.', '#'] ; c_{h,w} == '.'",
            "1 2 #.",
            "1 2 .#",
            "`c_{1,2}` is",
        ),
        (
            ROWS,
            "sum(k) <= 2 ; a_{i,j} <= k_i",
            "1 2 2 2",
            "2 1 1 1 2",
            "`a_{2,1}` is 2 and `k_2` is 1",
        ),
        (
            TRIANGLE,
            "d_{i,j} == 10i + j",
            "3 12 13 23",
            "3 12 13 22",
            "`d_{2,3}` is 22",
        ),
        (
            QUERIES,
            "1 <= l <= r <= n ; x > 5",
            "2 2 1 6 2 1 2",
            "2 2 1 6 2 2 1",
            "`l_2` is 2 and `r_2` is 1",
        ),
        (
            TESTS,
            "a_i <= n",
            "1 1 1",
            "2 1 1 1 2",
            "in test 2, `a_1` is 2",
        ),
        (
            TESTS,
            "1 <= t, n <= 2",
            "2 1 0 1 0",
            "3 1 0 1 0 1 0",
            "`t` is 3",
        ),
        (TESTS, "1 <= t", "1 0", "0", "`t` is 0"),
        (
            TESTS,
            "sum(n) <= 3 ; sum(a) <= 1",
            "2 2 0 1 1 1",
            "2 2 0 0 2 0 0",
            "the sum over the tests is 4",
        ),
        (
            "t / s",
            "sum(|s|^2) <= 5",
            "2 ab c",
            "2 ab cd",
            "the sum over the tests is 8",
        ),
    ] {
        let interface = interface(format, lines).unwrap();
        assert_eq!(
            interface.violation(&[Value::text(allowed)]),
            None,
            "{lines}"
        );
        let violation = interface.violation(&[Value::text(refused)]).expect(lines);
        assert!(violation.contains(words), "{violation}");
    }
}
