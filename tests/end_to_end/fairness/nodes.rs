//! Trees and linked lists are passed, and read back, as the case means them.

use serde_json::json;

use super::submit;
use crate::languages::Language;
use crate::support::{Sandbox, in_languages};

in_languages!(a_result_is_judged_as_it_was_when_returned: rust java cpp python);
fn a_result_is_judged_as_it_was_when_returned(language: &Language) {
    let classes = [
        "type Tree = Option<Rc<RefCell<TreeNode>>>;
        struct Counter { root: Rc<RefCell<TreeNode>> }
        impl Counter {
            fn new() -> Self { Self { root: Rc::new(RefCell::new(TreeNode::new(1))) } }
            fn bump(&mut self) { self.root.borrow_mut().val += 1 }
            fn tree(&self) -> Tree { Some(self.root.clone()) }
            fn forest(&self) -> Vec<Tree> { vec![self.tree()] }
            fn chain(&self) -> Option<Box<ListNode>> { Some(Box::new(ListNode::new(self.root.borrow().val))) }
        }",
        "class Counter {
            TreeNode root = new TreeNode(1);
            ListNode head = new ListNode(1);
            void bump() { root.val++; head.val++; }
            TreeNode tree() { return root; }
            List<TreeNode> forest() { return List.of(root); }
            ListNode chain() { return head; }
        }",
        "struct Counter {
            TreeNode* root = new TreeNode(1);
            ListNode* head = new ListNode(1);
            void bump() { root->val++; head->val++; }
            TreeNode* tree() { return root; }
            vector<TreeNode*> forest() { return {root}; }
            ListNode* chain() { return head; }
        };",
        "class Counter:
    def __init__(self): self.root, self.head = TreeNode(1), ListNode(1)
    def bump(self): self.root.val += 1; self.head.val += 1
    def tree(self): return self.root
    def forest(self): return [self.root]
    def chain(self): return self.head",
    ];
    let method = |name, returns| json!({"name": name, "params": [], "return": {"type": returns}});
    let methods = [
        method("bump", "void"),
        method("tree", "TreeNode"),
        method("forest", "list<TreeNode>"),
        method("chain", "ListNode"),
    ];
    let problem =
        json!({"classname": "Counter", "constructor": {"params": []}, "methods": methods});
    let around_a_bump = |name, before, after| {
        (
            json!([["Counter", name, "bump", name], [[], [], [], []]]),
            json!([null, before, null, after]),
        )
    };
    let sandbox = Sandbox::new();
    sandbox
        .write("cases/p/problem.json", problem.to_string())
        .cases(&[
            around_a_bump("tree", json!([1]), json!([2])),
            around_a_bump("forest", json!([[1]]), json!([[2]])),
            around_a_bump("chain", json!([1]), json!([2])),
            around_a_bump("tree", json!([2]), json!([2])),
        ]);
    let file = submit(&sandbox, language, classes);
    sandbox.judge().expect(&file, "AC AC AC WA");
}

in_languages!(a_value_names_a_node_of_the_first_tree: rust java cpp python);
fn a_value_names_a_node_of_the_first_tree(language: &Language) {
    // Each says whether `p` is the very root of `a`.
    let functions = [
        "type Tree = Option<Rc<RefCell<TreeNode>>>;
        fn f(_forest: Vec<Tree>, a: Tree, _b: Tree, p: Tree) -> bool {
            p.is_some_and(|p| Rc::ptr_eq(&a.unwrap(), &p))
        }",
        "class Solution {
            boolean f(List<TreeNode> forest, TreeNode a, TreeNode b, TreeNode p) { return p == a; }
        }",
        "bool f(vector<TreeNode*> forest, TreeNode* a, TreeNode* b, TreeNode* p) { return p == a; }",
        "def f(forest, a, b, p): return p is a",
    ];
    let inputs = [
        json!([[], [1], [2], 1]),
        json!([[], [1], [1], 1]),
        json!([[], [3], [], 3]),
        // A tree inside a list is not the first tree parameter.
        json!([[[4]], [4], [5], 4]),
    ];
    let sandbox = Sandbox::new();
    let params = [
        "forest: list<TreeNode>",
        "a: TreeNode",
        "b: TreeNode",
        "p: TreeNode",
    ];
    sandbox
        .problem(&params, "boolean", json!({}))
        .cases(&inputs.map(|input| (input, json!(true))));
    let file = submit(&sandbox, language, functions);
    sandbox.judge().expect(&file, "AC AC AC AC");
}

#[test]
fn sending_a_large_tree_back_is_not_the_calls_time() {
    if crate::languages::PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox.problem(&["root: TreeNode"], "TreeNode", json!({"timeLimitMs": 100}));
    let tree = json!((0..400_000).collect::<Vec<_>>());
    sandbox.cases(&[(json!([[1]]), json!([1])), (json!([tree]), tree)]);
    sandbox
        .solution("s.py", "def f(root): return root")
        .judge()
        .expect("s.py", "AC AC");
}
