//! A Python skeleton reads the problem's `format`.

use serde_json::json;

use super::{PYTHON_PLACEHOLDER, edit, scaffold};
use crate::support::Sandbox;

/// Each row has a format with ` / ` between its lines, an input, and the values in that input.
const FORMATS: [[&str; 3]; 17] = [
    ["n m / s_x s_y", "1 2 3 4", "[1,2,3,4]"],
    ["n / a_1 ... a_n / k", "0 7", "[0,[],7]"],
    [
        "n / a_0 ... a_{2^n-1} / b_1 ... b_{3-n/2}",
        "1 8 9 5 6 7",
        "[1,[8,9],[5,6,7]]",
    ],
    [
        "n / x_1 y_1 ... x_{2n} y_{2n}",
        "1 1 2 3 4",
        "[1,[1,3],[2,4]]",
    ],
    [
        "n / u_2 v_2 / ... / u_n v_n",
        "3 1 2 2 3",
        "[3,[1,2],[2,3]]",
    ],
    ["x_1 y_1 / x_2 y_2", "1 2 3 4", "[[1,3],[2,4]]"],
    [
        "n / a_{1,1} a_{1,2} / ... / a_{n,1} a_{n,2}",
        "2 1 2 3 4",
        "[2,[[1,2],[3,4]]]",
    ],
    [
        "n / a_{1,1} ... a_{1,n} / a_{2,1} ... a_{2,n}",
        "1 5 6",
        "[1,[[5],[6]]]",
    ],
    [
        "h w / a_{1,1} ... a_{w,1} / ... / a_{1,h} ... a_{w,h}",
        "2 3 1 2 3 4 5 6",
        "[2,3,[[1,4],[2,5],[3,6]]]",
    ],
    [
        "n / k_1 a_{1,1} ... a_{1,k_1} / ... / k_n a_{n,1} ... a_{n,k_n}",
        "2 0 2 7 8",
        "[2,[0,2],[[],[7,8]]]",
    ],
    [
        "n / d_{1,2} ... d_{1,n} / ... / d_{n-1,n}",
        "3 1 2 3",
        "[3,[[1,2],[3]]]",
    ],
    [
        "h w / c_{1,1}...c_{1,w} / ... / c_{h,1}...c_{h,w}",
        "2 2 .# 01",
        r#"[2,2,[".#","01"]]"#,
    ],
    [
        "n / c_1...c_n / s / a_1 ... a_{|s|}",
        "0 ab 1 2",
        r#"[0,"","ab",[1,2]]"#,
    ],
    ["y/m hh:mm", "-20/1 9:5", "[-20,1,9,5]"],
    // These names are keywords, built-in functions, or names that the skeleton uses.
    ["in int words / i_1 ... i_{in}", "1 2 3 4", "[1,2,3,[4]]"],
    [
        "q / query_1 / ... / query_q / 1 x | 2 l x | 3",
        "3 2 4 5 3 1 6",
        "[3,[2,3,1],[5,null,6],[4,null,null]]",
    ],
    [
        "q / e_1 / ... / e_q / e = + k b_1 ... b_k | ?",
        "2 ? + 2 5 6",
        r#"[2,["?","+"],[null,2],[null,[5,6]]]"#,
    ],
];

const PRINT_PARAMETERS: &str =
    "print(__import__('json').dumps(list(locals().values()), separators=(',', ':')))";

#[test]
fn a_solution_gets_the_values_of_each_test() {
    let sandbox = Sandbox::new();
    for (index, [format, input, values]) in FORMATS.into_iter().enumerate() {
        let lines: Vec<&str> = format.split(" / ").collect();
        let problem = json!({"io": "stdio", "multiTest": "t", "format": lines});
        let case = json!({"input": format!("2\n{input}\n{input}\n"),
                          "expected": format!("{values}\n{values}\n")});
        sandbox
            .write(&format!("cases/p{index}/problem.json"), problem.to_string())
            .write(&format!("cases/p{index}/1.json"), case.to_string())
            .run(&["scaffold", &format!("p{index}"), "solution", "-l", "py"])
            .expect(0, &[]);
        let path = format!("solutions/p{index}/solution.py");
        edit(&sandbox, &path, PYTHON_PLACEHOLDER, PRINT_PARAMETERS);
    }
    let all_passed = format!("{} passed, 0 failed", FORMATS.len());
    sandbox.run(&["test"]).expect(0, &[&all_passed]);
}

#[test]
fn a_checker_and_a_validator_get_the_values_too() {
    // The task is to print any item of the list.
    let keys = json!({"multiTest": "t", "format": ["n", "a_1 ... a_n"], "types": {"a": "double"}});
    let sandbox = Sandbox::stdio(keys, &[("2\n2\n1 2\n2\n3 4.0\n", "1\n3\n")]);
    let checker = scaffold(&sandbox, "checker", "py");
    let body = "if read_int(output) not in a: reject('not an item')";
    edit(&sandbox, &checker, PYTHON_PLACEHOLDER, body);
    let outputs = [
        ("right", "2 4", None),
        ("wrong", "2 2", Some("not an item")),
        ("short", "2", Some("ends too early")),
        ("long", "2 4 4", Some("'4' after its end")),
        ("word", "2 x", Some("'x' is not a whole number")),
    ];
    for (name, output, _) in outputs {
        sandbox.solution(&format!("{name}.py"), &format!("print('{output}')"));
    }
    let report = sandbox.judge();
    for (name, _, reason) in outputs {
        let file = format!("{name}.py");
        report.expect(&file, if reason.is_some() { "WA" } else { "AC" });
        if let Some(reason) = reason {
            assert!(report.message(&file, 0).contains(reason), "{name}");
        }
    }

    let validator = scaffold(&sandbox, "validator", "py");
    edit(
        &sandbox,
        &validator,
        PYTHON_PLACEHOLDER,
        "if sum(a) > 5: reject(f'sum {sum(a)}')",
    );
    sandbox
        .json(&["test", "right.py"])
        .expect_error(&["(sum 7.0)"]);
}

#[test]
fn a_format_that_cannot_be_read_is_named() {
    let format = [
        "n",
        "w_1",
        "a_{1,1,1} ... a_{1,w_1,1}",
        "...",
        "a_{1,1,n} ... a_{1,w_1,n}",
        "...",
        "w_n",
        "a_{n,1,1} ... a_{n,w_n,1}",
        "...",
        "a_{n,1,n} ... a_{n,w_n,n}",
    ];
    let sandbox = Sandbox::stdio(json!({"format": format}), &[]);
    sandbox
        .run(&["scaffold", "p", "solution"])
        .expect(0, &["read the input yourself"]);
    assert!(
        sandbox
            .read("solutions/p/solution.py")
            .contains("solve(words)")
    );
}
