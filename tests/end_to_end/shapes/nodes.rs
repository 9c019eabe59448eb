use serde_json::json;

use super::{made_of, with_twin};
use crate::languages::{Language, PYTHON};
use crate::support::{Sandbox, assert_has, in_languages};

in_languages!(a_copy_may_have_no_node_of_the_input: rust java cpp python);
fn a_copy_may_have_no_node_of_the_input(language: &Language) {
    // Each leaves a node with the value 99 as it is. The twin does so with 2.
    let texts = [
        "type Link = Option<Rc<RefCell<Node>>>;
        impl Solution { pub fn twin(node: Option<Rc<RefCell<Node>>>) -> Option<Rc<RefCell<Node>>> { of(&node, &mut HashMap::new()) } }
        fn of(link: &Link, made: &mut HashMap<i32, Link>) -> Link {
            let node = link.as_ref()?.borrow();
            if node.val == 99 { return link.clone(); }
            if let Some(known) = made.get(&node.val) { return known.clone(); }
            let fresh = Rc::new(RefCell::new(Node::new(node.val)));
            made.insert(node.val, Some(fresh.clone()));
            let all = node.neighbors.iter().rev().map(|next| of(next, made)).collect();
            fresh.borrow_mut().neighbors = all;
            Some(fresh)
        }",
        "class Solution { Node[] made = new Node[9];
            public Node twin(Node node) {
                if (node == null || node.val == 99) return node;
                if (made[node.val] != null) return made[node.val];
                Node fresh = made[node.val] = new Node(node.val, new ArrayList<>());
                for (Node next : node.neighbors) fresh.neighbors.add(0, twin(next));
                return fresh; } }",
        "struct Solution { Node* made[9] = {};
            Node* twin(Node* node) {
                if (!node || node->val == 99) return node;
                if (made[node->val]) return made[node->val];
                Node* fresh = made[node->val] = new Node(node->val);
                for (Node* next : node->neighbors) fresh->neighbors.push_back(twin(next));
                return fresh; } };",
        "class Solution:
    def __init__(self): self.made = {}
    def twin(self, node: 'Node') -> 'Node':
        if not node or node.val == 99: return node
        if node not in self.made:
            self.made[node] = Node(node.val)
            self.made[node].neighbors = [self.twin(next) for next in node.neighbors[::-1]]
        return self.made[node]",
    ];
    let statement = "Return a deep copy.\nInput: [[]]\nOutput: [[]]\nInput: []\nOutput: []\n\
                     Input: [[2,3],[1,3],[1,2]]\nOutput: [[2,3],[1,3],[1,2]]";
    let (report, twin) = with_twin(language, texts, statement, ("== 99", "== 2"));
    report.expect(&twin, "AC AC WA");
    assert_has(
        report.message(&twin, 2),
        &["a graph that reuses a node of the input, so it is not a copy"],
    );
}

in_languages!(a_quad_tree_has_flags_and_only_a_leafs_value_counts: rust java cpp python);
fn a_quad_tree_has_flags_and_only_a_leafs_value_counts(language: &Language) {
    // Each puts a white leaf in the top left, and flips the root's value. Python's and C++'s have their own class.
    let texts = [
        "pub fn paint(root: Option<Rc<RefCell<Node>>>) -> Option<Rc<RefCell<Node>>> {
            { let mut it = root.as_ref()?.borrow_mut(); it.val = !it.val;
              if !it.is_leaf { it.top_left = Some(Rc::new(RefCell::new(Node::new(1 > 2, true)))); } } root }",
        "class Solution { Node paint(Node root) {
            root.val = !root.val; if (!root.isLeaf) root.topLeft = new Node(1 > 2, true); return root; } }",
        "struct Node { bool val = false, isLeaf = true; Node *topLeft{}, *topRight{}, *bottomLeft{}, *bottomRight{}; };
        Node* paint(Node* root) { root->val = !root->val; if (!root->isLeaf) root->topLeft = new Node{1 > 2}; return root; }",
        "class Node:
    def __init__(self, val, isLeaf, a, b, c, d):
        self.val, self.isLeaf, self.topLeft, self.topRight, self.bottomLeft, self.bottomRight = val, isLeaf, a, b, c, d
def paint(root: Node) -> Node:
    root.val = not root.val
    if not root.isLeaf: root.topLeft = Node(int(1 > 2), True, None, None, None, None)
    return root",
    ];
    let statement = "Input: [[1,0]]\nOutput: [[1,1]]\n\
                     Input: [[0,1],[1,1],[1,0],[1,1],[1,0]]\nOutput: [[0,1],[1,0],[1,0],[1,1],[1,0]]";
    let (report, twin) = with_twin(language, texts, statement, ("1 > 2", "1 < 2"));
    report.expect(&twin, "AC WA");
}

#[test]
fn links_beside_and_back_are_judged() {
    let rows = [
        (
            "def join(root: 'Node') -> 'Node':\n    if root.left and root.right: root.left.next = root.right\n    return root",
            "Input: root = [1,2,3]\nOutput: [1,#,2,3,#]\nInput: root = [1,null,2]\nOutput: [1,#,2,#]",
            ("root.left.next = root.right", "pass"),
            ("WA AC", "expected 3, got \"#\""),
        ),
        (
            "def lift(head: 'Node') -> 'Node':\n    head.next, head.child = head.child, None\n    head.next.prev = head\n    return head",
            "Input: head = [1,null,2,3]\nOutput: [1,2,3]",
            ("head.next.prev = head", "pass"),
            ("WA", "the `prev` of 2 is null, and not 1"),
        ),
        (
            "def tie(head: 'Node') -> 'Node':\n    head.random = head.next\n    return head",
            "Input: head = [[4,null],[4,0]]\nOutput: [[4,1],[4,0]]",
            ("= head.next", "= Node(4)"),
            ("WA", "the `random` of 4 points outside the list"),
        ),
    ];
    for (text, statement, change, (verdicts, message)) in
        rows.into_iter().filter(|_| !PYTHON.is_missing())
    {
        let (report, twin) = with_twin(&PYTHON, [text; 4], statement, change);
        assert_has(report.expect(&twin, verdicts).message(&twin, 0), &[message]);
    }
}

#[test]
fn a_node_that_cannot_be_told_is_named_by_a_flag() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s.py",
        "def first(head: Node) -> int:\n    return head.val\n",
    );
    sandbox
        .run(&["new", "p", "s.py"])
        .expect(2, &["cannot tell which type `Node` is", "--node TYPE"]);
    sandbox
        .run(&["new", "p", "s.py", "--node", "Nary"])
        .expect(2, &["NaryNode"]);
    sandbox
        .run(&["new", "p", "s.py", "--node", "circularlistnode"])
        .expect(0, &["head: CircularListNode"]);
}

#[test]
fn copy_and_original_are_only_for_nodes() {
    let sandbox = Sandbox::doubling();
    sandbox
        .problem(&["n: integer"], "integer", json!({"copy": true}))
        .rust("s.rs", crate::support::DOUBLE);
    sandbox
        .judge()
        .expect_error(&["`copy` is for a function that takes and returns nodes"]);
    sandbox.problem(
        &["a: TreeNode"],
        "TreeNode",
        json!({"copy": true, "original": true}),
    );
    sandbox.judge().expect_error(&["cannot be both"]);
}

#[test]
fn stress_finds_and_shrinks_a_wrong_copy() {
    if PYTHON.is_missing() {
        return;
    }
    let text = "def twin(head: 'Node') -> 'Node':
    made, node = {None: None}, head
    while node: made[node], node = Node(node.val), node.next
    for old, new in made.items():
        if old: new.next, new.random = made[old.next], made[old.random]
    return made[head]";
    let statement = "Make a deep copy.\nInput: head = [[1,null]]\nOutput: [[1,null]]\n\
                     Constraints:\nThe number of nodes in the list is in the range [1, 30].\n3 <= Node.val <= 50";
    let sandbox = made_of("right.py", text, &statement.replace("[[1,", "[[7,"));
    sandbox.solution(
        "selfless.py",
        &text.replace(
            "made[old.random]",
            "made[old.random] if old.random != old else old",
        ),
    );
    sandbox
        .run(&["stress", "p", "--seed", "1"])
        .expect(1, &["head = [[3,0]]", "not a copy"]);
}

in_languages!(a_plain_list_is_not_a_linked_list: java cpp python);
fn a_plain_list_is_not_a_linked_list(language: &Language) {
    let texts = [
        "",
        "class Solution { int[] f(ListNode head) { return new int[] {2, 1}; } }",
        "struct Solution { vector<int> f(ListNode* head) { return {2, 1}; } };",
        "def f(head): return [2, 1]",
    ];
    let (sandbox, file) = (Sandbox::new(), language.file("s"));
    sandbox
        .problem(&["head: ListNode"], "ListNode", json!({}))
        .cases(&[(json!([[1, 2]]), json!([2, 1]))]);
    let report = sandbox.solution(&file, language.choose(texts)).judge();
    assert_has(
        report.expect(&file, "WA").message(&file, 0),
        &["the plain list", "not a linked list"],
    );
}

#[test]
fn a_nodes_value_is_not_the_node_and_a_generator_may_return_a_plain_list() {
    if crate::languages::PYTHON.is_missing() {
        return;
    }
    let sandbox = Sandbox::new();
    sandbox
        .problem(&["root: TreeNode"], "TreeNode", json!({}))
        .cases(&[(json!([[7]]), json!([7]))]);
    sandbox.write(
        "cases/p/generator.py",
        "def generate(seed, size): return [size, None, 2]",
    );
    sandbox
        .solution("node.py", "def f(root): return root")
        .run(&["stress", "p", "--runs", "5"])
        .expect(0, &[]);

    std::fs::remove_file(sandbox.path("cases/p/generator.py")).unwrap();
    sandbox
        .problem(&["root: TreeNode", "p: TreeNode"], "TreeNode", json!({}))
        .cases(&[(json!([[7, 3], 3]), json!(3))]);
    sandbox
        .solution("node.py", "def f(root, p): return p")
        .solution("value.py", "def f(root, p): return p.val");
    let report = sandbox.judge();
    assert_has(
        report
            .expect("node.py", "AC")
            .expect("value.py", "WA")
            .message("value.py", 0),
        &["the plain number 3"],
    );
}
