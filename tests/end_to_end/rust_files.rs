//! Rust files as personal repositories have them go from `new` to AC unchanged.

use serde_json::json;

use crate::support::{DOUBLE, Sandbox};

#[track_caller]
fn check(solution: &str, input: &str, output: &str) {
    let sandbox = Sandbox::new();
    sandbox
        .write("s.rs", solution)
        .run(&["new", "p", "s.rs"])
        .expect(0, &[]);
    sandbox
        .run_with_stdin(&["add", "p"], format!("Input: {input}\nOutput: {output}"))
        .expect(0, &[]);
    sandbox.judge().expect("s.rs", "AC");
}

#[test]
fn its_own_types_attributes_main_and_tests() {
    let solution = "//! Sums a list.
        #![allow(dead_code)]
        #![deny(warnings)]
        #![feature(test)]
        extern crate test;
        use std::collections::HashMap;
        pub struct ListNode { val: i32, next: Option<Box<ListNode>> }
        struct Solution {}
        fn rest(node: &ListNode) -> i32 { node.next.as_deref().map_or(0, |next| next.val + rest(next)) }
        impl Solution {
            fn whole(node: &ListNode) -> i32 { node.val + rest(node) }
            pub fn total(head: Option<Box<ListNode>>) -> i32 { head.map_or(0, |node| Self::whole(&node)) }
        }
        fn main() { println!(\"{}\", Solution::total(list![1])); }
        #[cfg(test)]
        mod tests { use super::*; #[test] fn empty() { assert_eq!(Solution::total(None), 0); } }";
    check(solution, "head = [1,2,3]", "6");
}

#[test]
fn imports_from_the_rest_of_its_repository() {
    let solution = "mod other;
        use super::Solution;
        use crate::util::tree::{TreeNode, to_tree};
        use std::{cell::RefCell, rc::Rc};
        impl Solution {
            pub fn left(root: Option<Rc<RefCell<TreeNode>>>) -> Option<Rc<RefCell<TreeNode>>> {
                root?.borrow().left.clone()
            }
        }";
    check(solution, "root = [1,2,3,null,4]", "[2,null,4]");
}

#[test]
fn code_of_edition_2021() {
    let solution = "impl Solution { pub fn keep(nums: &mut Vec<i32>) -> i32 { let gen = 1; nums.reverse(); gen } }";
    check(solution, "nums = [1,2]", "1, nums = [2,_]");
}

#[test]
fn code_that_iterates_over_an_array_as_edition_2018_did() {
    check(
        "pub fn has(n: i32) -> bool { [1, 2].into_iter().any(|&m| m == n) }",
        "n = 2",
        "true",
    );
}

#[test]
fn a_class_that_ends_with_the_comment_from_its_stub() {
    let solution = "struct Tally { sum: i32 }
        /** `&self` means that the method takes an immutable reference. */
        impl Tally {
            fn new(start: i32) -> Self { Self { sum: start } }
            fn sum_of(&mut self) -> &i32 { &self.sum }
            fn add(&mut self, n: i32) -> i32 { self.sum += n; *self.sum_of() }
        }
        /**
         * let obj = Tally::new(start); // é
         * let ret_1: i32 = obj.add(n);
         */";
    check(
        solution,
        "\n[\"Tally\",\"add\",\"add\"]\n[[1],[2],[3]]",
        "[null,3,6]",
    );
}

#[test]
#[ignore = "downloads crates"]
fn the_crates_that_leetcode_offers() {
    let solution = "use itertools::Itertools;
        use rand::Rng;
        impl Solution {
            pub fn digits(s: String) -> String {
                assert!(rand::thread_rng().gen::<f64>() < 1.0);
                regex::Regex::new(\"[0-9]\").unwrap().find_iter(&s).map(|found| found.as_str()).join(\"-\")
            }
        }";
    check(solution, "s = \"a1b2\"", "\"1-2\"");
}

#[test]
fn a_syntax_error_brings_no_complaint_about_supplied_names() {
    let sandbox = Sandbox::doubling();
    let report = sandbox
        .rust(
            "s.rs",
            "(n: i32) -> i32 { let seen: HashSet<i32> = HashSet::new(); n + }",
        )
        .judge();
    let message = report.expect("s.rs", "CE").message("s.rs", 0);
    assert!(
        message.contains("expected expression") && !message.contains("cannot find"),
        "{message}"
    );
}

#[test]
fn modules_and_included_files_are_found_from_the_solutions_folder() {
    let uses = "#[path = \"../../lib/mod.rs\"]\nmod lib;\n/// Beside it.\npub mod _near;\ninclude!(\"_one.rs\");
        fn twice(n: i32) -> i32 { n * lib::inner::K * _near::ONE * ONE * include_str!(\"../../lib/x\").len() as i32 }";
    let function = (
        Sandbox::doubling(),
        "pub fn f(n: i32) -> i32 { twice(n) }",
        "AC AC AC",
    );
    let program = (
        Sandbox::stdio(json!({}), &[("", "4")]),
        "fn main() { print!(\"{}\", twice(2)) }",
        "AC",
    );
    for (sandbox, entry, verdicts) in [function, program] {
        sandbox
            .write("lib/mod.rs", "pub mod inner;")
            .write("lib/inner.rs", "pub const K: i32 = 2;");
        sandbox
            .solution("_near.rs", "pub const ONE: i32 = 1;")
            .solution("_one.rs", "const ONE: i32 = 1;");
        let report = sandbox
            .write("lib/x", "x")
            .solution("s.rs", &format!("{uses}\n{entry}"))
            .judge();
        assert_eq!(report.expect("s.rs", verdicts).status, 0);
        sandbox
            .write("lib/inner.rs", "pub const K: i32 = 3;")
            .judge()
            .expect("s.rs", &verdicts.replace("AC", "WA"));
        sandbox
            .write("lib/inner.rs", "\npub const K: i32 = \"\";")
            .run(&["test"])
            .expect(1, &["lib/inner.rs:2"]);
        std::fs::remove_dir_all(sandbox.path("lib")).unwrap();
        sandbox.run(&["test"]).expect(
            1,
            &[
                "CE",
                "cannot find `../../lib/mod.rs` relative to solutions/p",
            ],
        );
    }
}

#[test]
fn a_module_may_define_a_node_type_or_use_the_supplied_one() {
    let list = "pub struct ListNode { pub val: i32, pub next: Option<Box<ListNode>> }";
    for module in [list, "use crate::ListNode; pub type Link = Box<ListNode>;"] {
        let sandbox = Sandbox::new();
        sandbox
            .problem(&["head: ListNode"], "integer", json!({}))
            .cases(&[(json!([[7]]), json!(7))]);
        let solution = "#[path = \"../../list.rs\"] mod list;\nuse list::*;
            pub fn f(head: Option<Box<ListNode>>) -> i32 { head.unwrap().val }";
        sandbox
            .write("list.rs", module)
            .solution("s.rs", solution)
            .judge()
            .expect("s.rs", "AC");
    }
}

#[test]
fn an_underscore_leaves_out_no_file_that_nothing_names() {
    Sandbox::doubling()
        .rust("_old.rs", DOUBLE)
        .judge()
        .expect("_old.rs", "AC AC AC");
}

#[test]
fn a_missing_module_of_the_users_own_is_a_compile_error() {
    let function = Sandbox::doubling();
    function.solution("s.rs", "mod _fast;\npub fn f(n: i32) -> i32 { 2 * n }");
    function
        .run(&["test"])
        .expect(1, &["CE", "cannot find `_fast.rs` relative to solutions/p"]);
    // The harness has a file of this name beside its copy of the source.
    let program = Sandbox::stdio(json!({}), &[("", "")]);
    program.solution("s.rs", "mod glue;\nfn main() {}");
    program
        .run(&["test"])
        .expect(1, &["CE", "cannot find `glue.rs` relative to solutions/p"]);
}

#[test]
fn an_argument_beyond_the_range_of_f32_is_refused() {
    let sandbox = Sandbox::new();
    sandbox.problem(&["x: double"], "boolean", json!({}));
    sandbox.cases(&[0.1, 1e300, 1e-300].map(|x| (json!([x]), json!(true))));
    let report = sandbox
        .rust("s.rs", "(x: f32) -> bool { x >= 0.0 }")
        .judge();
    assert!(
        report
            .expect("s.rs", "AC RE RE")
            .message("s.rs", 1)
            .contains("1e300 does not fit")
    );
}
