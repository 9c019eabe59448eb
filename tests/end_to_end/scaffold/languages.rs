//! In every language, each skeleton compiles, and works once it is filled in as its comment says.
//!
//! A test puts its code *before* a skeleton's placeholder, and leaves the placeholder in. So one build
//! shows both that the skeleton compiles and that the finished file works.

use serde_json::json;

use super::{edit, scaffold};
use crate::languages::{self, Language};
use crate::support::{Sandbox, in_languages};

in_languages!(functions_work: rust java cpp python);
in_languages!(a_class_with_every_type_compiles: rust java cpp python);

fn placeholder(extension: &str) -> &'static str {
    match extension {
        "rs" => "todo!()",
        "java" => "throw new UnsupportedOperationException();",
        "cpp" => "throw logic_error(\"not implemented\");",
        "py" => "raise NotImplementedError",
        "c" => "abort();",
        "go" => "panic(\"not implemented\")",
        "js" => "throw new Error(\"not implemented\");",
        _ => "TODO()",
    }
}

fn extension_of(language: &Language) -> String {
    language.file("").replace('.', "")
}

/// Scaffolds a file, and puts `code`, which must return, before its placeholder. Returns the file's
/// name.
fn fill_in(sandbox: &Sandbox, language: &Language, kind: &str, code: &str) -> String {
    let extension = extension_of(language);
    let path = scaffold(sandbox, kind, &extension);
    let placeholder = placeholder(&extension);
    let code = match &*extension {
        // Java refuses a statement that cannot be reached.
        "java" => format!("if (true) {{ {code} }} {placeholder}"),
        _ => format!("{code}; {placeholder}"),
    };
    edit(sandbox, &path, placeholder, &code);
    language.file(kind)
}

/// The task is to put `head.val` at any place in the list `expected`. The parameter has that name so
/// that it meets the checker's own `expected`.
fn functions_work(language: &Language) {
    let sandbox = Sandbox::new();
    sandbox
        .problem(
            &["expected: integer[]", "head: ListNode"],
            "void",
            json!({}),
        )
        .cases(&[(json!([[1, 1], [7]]), json!([1, 7]))]);
    let solution = language.choose([
        "expected[0] = head.unwrap().val; return",
        "expected[0] = head.val; return;",
        "expected[0] = head->val; return",
        "expected[0] = head.val; return",
    ]);
    let checker = language.choose([
        "return actual.contains(&head.unwrap().val) && expected_.len() == expected.len()",
        "return Arrays.stream(actual).anyMatch(item -> item == head.val);",
        "return ranges::count(actual, head->val) > 0",
        "return head.val in actual",
    ]);
    let validator = language.choose([
        "return head.unwrap().val > 0",
        "return head.val > 0;",
        "return head->val > 0",
        "return head.val > 0",
    ]);
    let generator = language.choose([
        "return (vec![seed as i32], Some(Box::new(ListNode::new(size + 1))))",
        "return new Object[] {new int[] {(int) seed}, new ListNode(size + 1)};",
        "return {vector<int>{int(seed)}, new ListNode(size + 1)}",
        "return [seed], ListNode(size + 1)",
    ]);
    let file = fill_in(&sandbox, language, "solution", solution);
    fill_in(&sandbox, language, "checker", checker);
    fill_in(&sandbox, language, "validator", validator);
    fill_in(&sandbox, language, "generator", generator);
    sandbox.solution("wrong.py", "def f(expected, head): pass");
    sandbox.judge().expect(&file, "AC").expect("wrong.py", "WA");
    let report = sandbox.json(&["stress", "p", "-s", &file, "--runs", "3", "--seed", "1"]);
    assert_eq!(
        (report.status, &report.document["runs"]),
        (0, &json!(3)),
        "{report:?}"
    );
}

fn a_class_with_every_type_compiles(language: &Language) {
    let method = |name: &str, ty: &str| {
        json!({"name": name, "params": [{"name": "in", "type": ty}, {"name": "new", "type": ty}],
               "return": {"type": ty}})
    };
    let problem = json!({
        "classname": "Store",
        "constructor": {"params": [{"name": "self", "type": "long"}]},
        "methods": [
            method("delete", "double"), method("match", "boolean"), method("list", "string[][]"),
            method("import", "character"), method("addTree", "TreeNode[]"),
            method("addNary", "NaryNode"), method("addNested", "NestedInteger[]"),
        ],
    });
    let sandbox = Sandbox::new();
    sandbox
        .write("cases/p/problem.json", problem.to_string())
        .cases(&[(json!([["Store"], [[1]]]), json!([null]))]);
    let path = scaffold(&sandbox, "solution", &extension_of(language));
    sandbox.run(&["test"]).expect(2, &["this file is a stub"]);
    // Without the comment, the skeleton is judged as it is, and fails at its placeholder.
    edit(&sandbox, &path, "verdikt: stub", "");
    sandbox.judge().expect(&language.file("solution"), "RE");
}

/// The code for a problem whose input is `n`, and whose answer is any number above `n`.
struct ProgramCode {
    solution: &'static str,
    checker: &'static str,
    /// It rejects the input 0.
    validator: &'static str,
    generator: &'static str,
}

/// `keys` are further keys of `problem.json`. They choose the streams and the checker's style.
fn programs_work(language: &Language, keys: serde_json::Value, code: &ProgramCode) {
    if language.is_missing() {
        return;
    }
    let sandbox = Sandbox::stdio(keys.clone(), &[("1\n", "9\n")]);
    let file = fill_in(&sandbox, language, "solution", code.solution);
    fill_in(&sandbox, language, "checker", code.checker);
    fill_in(&sandbox, language, "validator", code.validator);
    fill_in(&sandbox, language, "generator", code.generator);
    sandbox.solution("wrong.py", "print(0)\nprint(0, file=open('b.out', 'w'))");
    let report = sandbox.judge();
    report.expect(&file, "AC").expect("wrong.py", "WA");
    assert!(
        report.message("wrong.py", 0).contains("too small"),
        "{keys}"
    );

    let report = sandbox.json(&["stress", "p", "-s", &file, "--runs", "2", "--seed", "1"]);
    assert_eq!(
        (report.status, &report.document["runs"]),
        (0, &json!(2)),
        "{report:?}"
    );
    sandbox.cases(&[(json!("0\n"), json!("9\n"))]);
    sandbox
        .json(&["test", &file])
        .expect_error(&["refuses this input (zero)"]);
}

fn named_files() -> serde_json::Value {
    json!({"inputFile": "a.in", "outputFile": "b.out"})
}

fn kattis() -> serde_json::Value {
    json!({"judge": "kattis"})
}

#[test]
fn python_programs_work() {
    let code = ProgramCode {
        solution: "print(int(words[0]) + 1); return",
        checker: "read_int(output) > int(words[0]) or reject('too small'); return",
        validator: "words[0] != '0' or reject('zero'); return",
        generator: "print(random.randint(1, size + 1)); return",
    };
    programs_work(&languages::PYTHON, named_files(), &code);
    programs_work(&languages::PYTHON, kattis(), &code);
}

#[test]
fn rust_programs_work() {
    let code = ProgramCode {
        solution: r#"let n: i32 = words.next().unwrap().parse().unwrap();
            return writeln!(output, "{}", n + 1).unwrap()"#,
        checker: r#"let number = |text: &str| text.trim().parse::<i32>().unwrap_or(0);
            if number(output) <= number(input) { reject("too small") } return"#,
        validator: r#"if input.trim() == "0" { reject("zero") } return"#,
        generator: r#"return println!("{}", random(1, size + 1))"#,
    };
    programs_work(&languages::RUST, named_files(), &code);
}

#[test]
fn cpp_programs_work() {
    let code = ProgramCode {
        solution: "int n; cin >> n; cout << n + 1; return 0",
        checker: r#"int n, m = 0; input >> n; output >> m; if (m <= n) reject("too small"); return"#,
        validator: r#"int n; input >> n; if (n == 0) reject("zero"); return"#,
        generator: "cout << random() % (size + 1) + 1; return",
    };
    programs_work(&languages::CPP, named_files(), &code);
}

#[test]
fn java_programs_work() {
    let code = ProgramCode {
        solution: "output.println(Integer.parseInt(input.readLine()) + 1); return;",
        checker: r#"if (output.nextInt() <= input.nextInt()) reject("too small"); return;"#,
        validator: r#"if (input.nextInt() == 0) reject("zero"); return;"#,
        generator: "System.out.println(random.nextInt(size + 1) + 1); return;",
    };
    programs_work(&languages::JAVA, kattis(), &code);
}

#[test]
fn c_programs_work() {
    let code = ProgramCode {
        solution: r#"int n; scanf("%d", &n); printf("%d", n + 1); return 0"#,
        checker: r#"int n, m = 0; fscanf(input, "%d", &n); fscanf(output, "%d", &m);
            if (m <= n) reject("too small"); return"#,
        validator: r#"if (fgetc(input) == '0') reject("zero"); return"#,
        generator: r#"printf("%d", rand() % (size + 1) + 1); return"#,
    };
    programs_work(&languages::C, named_files(), &code);
}

#[test]
fn go_programs_work() {
    let code = ProgramCode {
        solution: r#"output.WriteString("999"); return"#,
        checker: r#"var n, m int; fmt.Fscan(input, &n); fmt.Fscan(output, &m)
            if m <= n { reject("too small") }; return"#,
        validator: r#"var n int; fmt.Fscan(input, &n); if n == 0 { reject("zero") }; return"#,
        generator: "os.Stdout.WriteString(strconv.Itoa(random.Intn(size+1) + 1)); return",
    };
    programs_work(&languages::GO, named_files(), &code);
}

#[test]
fn javascript_programs_work() {
    let code = ProgramCode {
        solution: "return Number(input) + 1",
        checker: "if (!(Number(output) > Number(input))) reject('too small'); return",
        validator: "if (Number(input) === 0) reject('zero'); return",
        generator: "console.log(random(1, size + 1)); return",
    };
    programs_work(&languages::JAVASCRIPT, named_files(), &code);
}

#[test]
fn kotlin_programs_work() {
    let code = ProgramCode {
        solution: "output.println(input.readLine().toInt() + 1); return",
        checker: r#"if (output.trim().toInt() <= input.trim().toInt()) reject("too small"); return"#,
        validator: r#"if (input.trim() == "0") reject("zero"); return"#,
        generator: "println(random.nextInt(size + 1) + 1); return",
    };
    programs_work(&languages::KOTLIN, named_files(), &code);
}
