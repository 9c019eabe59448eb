//! Each shape that `new` knows, with a solution that is right on the first example and goes wrong after it.

use super::made_of;
use crate::languages::Language;
use crate::support::{assert_has, in_languages};

/// `texts` are in Rust, Java, C++ and Python, and empty where LeetCode does not offer one.
/// `messages` are pieces of the messages of the cases after the first, each of which must be a `WA`.
#[track_caller]
fn check(language: &Language, texts: [&str; 4], examples: &[(&str, &str)], messages: &[&str]) {
    let (file, text) = (language.file("s"), language.choose(texts));
    if text.is_empty() {
        return;
    }
    let example = |(input, output): &(&str, &str)| format!("Input: {input}\nOutput: {output}\n");
    let report = made_of(
        &file,
        text,
        &examples.iter().map(example).collect::<String>(),
    )
    .judge();
    report.expect(&file, &format!("AC{}", " WA".repeat(messages.len())));
    for (at, message) in messages.iter().enumerate() {
        assert_has(report.message(&file, at + 1), &[message]);
    }
}

in_languages!(a_list_gets_its_cycle: java cpp python);
fn a_list_gets_its_cycle(language: &Language) {
    let texts = [
        "",
        "class Solution { boolean hasCycle(ListNode head) { return head.next.next == head; } }",
        "struct Solution { bool hasCycle(ListNode* head) { return head->next->next == head; } };",
        "class Solution:\n def hasCycle(self, head): return head.next.next is head",
    ];
    let examples = [
        ("head = [1,2], pos = 0", "true"),
        ("head = [1,2], pos = 1", "true"),
    ];
    check(language, texts, &examples, &["expected true"]);

    let texts = [
        "",
        "class Solution { ListNode detectCycle(ListNode h) {
            if (h.val == 3) h.next = h; return h.val == 4 ? new ListNode(4) : h.next.next; } }",
        "struct Solution { ListNode* detectCycle(ListNode* h) {
            if (h->val == 3) h->next = h; return h->val == 4 ? new ListNode(4) : h->next->next; } };",
        "class Solution:\n def detectCycle(self, h: ListNode) -> ListNode:
  if h.val == 3: h.next = h
  return ListNode(4) if h.val == 4 else h.next.next",
    ];
    let examples = [
        ("head = [1,2], pos = 1", "tail connects to node index 1"),
        ("head = [1,1,1], pos = -1", "no cycle"),
        ("head = [3,2], pos = 0", "tail connects to node index 0"),
        ("head = [4,2], pos = 0", "tail connects to node index 0"),
    ];
    check(
        language,
        texts,
        &examples,
        &["expected -1", "it changed the list", "no node of the list"],
    );
}

in_languages!(a_list_is_copied_and_left_as_it_was: java cpp python);
fn a_list_is_copied_and_left_as_it_was(language: &Language) {
    let texts = [
        "",
        "class Solution { Node copyRandomList(Node h) {
            if (h.val == 2) h.next = new Node(2); if (h.val == 3) h.random = h; return h.val == 4 ? h : new Node(h.val); } }",
        "struct Solution { Node* copyRandomList(Node* h) {
            if (h->val == 2) h->next = new Node(2); if (h->val == 3) h->random = h; return h->val == 4 ? h : new Node(h->val); } };",
        "class Solution:\n def copyRandomList(self, h: 'Node') -> 'Node':
  if h.val == 2: h.next = Node(2)
  if h.val == 3: h.random = h
  return h if h.val == 4 else Node(h.val)",
    ];
    let lists = ["[[1,null]]", "[[2,null]]", "[[3,null]]", "[[4,null]]"];
    check(
        language,
        texts,
        &lists.map(|list| (list, list)),
        &["list changed", "list changed", "not a copy"],
    );
}

in_languages!(a_node_is_known_by_its_identity: java cpp python);
fn a_node_is_known_by_its_identity(language: &Language) {
    let texts = [
        "",
        "class Solution { ListNode getIntersectionNode(ListNode a, ListNode b) { return a.val == b.val ? b : b.next; } }",
        "struct Solution { ListNode* getIntersectionNode(ListNode* a, ListNode* b) { return a->val == b->val ? b : b->next; } };",
        "class Solution:\n def getIntersectionNode(self, a: ListNode, b: ListNode): return b if a.val == b.val else b.next",
    ];
    let examples = [
        (
            "intersectVal = 8, listA = [1,8], listB = [2,8], skipA = 1, skipB = 1",
            "Intersected at '8'",
        ),
        (
            "intersectVal = 8, listA = [8,8], listB = [8,8], skipA = 1, skipB = 1",
            "Intersected at '8'",
        ),
        (
            "intersectVal = 0, listA = [5], listB = [5], skipA = 1, skipB = 1",
            "No intersection",
        ),
    ];
    check(
        language,
        texts,
        &examples,
        &["not the first that the lists share"; 2],
    );

    let texts = [
        "",
        "class Solution { void deleteNode(ListNode node) { node.val = node.next.val; node.next = null; } }",
        "struct Solution { void deleteNode(ListNode* node) { node->val = node->next->val; node->next = nullptr; } };",
        "class Solution:\n def deleteNode(self, node): node.val, node.next = node.next.val, None",
    ];
    let examples = [
        ("head = [4,5,1], node = 5", "[4,1]"),
        ("head = [4,5,1], node = 4", "[5,1]"),
    ];
    check(language, texts, &examples, &["expected 2"]);
}

in_languages!(a_node_comes_without_its_root: java cpp python);
fn a_node_comes_without_its_root(language: &Language) {
    let texts = [
        "",
        "class Solution { Node lowestCommonAncestor(Node p, Node q) { return p.parent; } }",
        "struct Solution { Node* lowestCommonAncestor(Node* p, Node* q) { return p->parent; } };",
        "class Solution:\n def lowestCommonAncestor(self, p: 'Node', q: 'Node') -> 'Node': return p.parent",
    ];
    let examples = [
        ("root = [1,2,3,4], p = 2, q = 3", "1"),
        ("root = [1,2,3,4], p = 4, q = 3", "1"),
    ];
    check(language, texts, &examples, &["expected 1"]);

    let texts = texts.map(|text| {
        let text = text.replace("lowestCommonAncestor", "inorderSuccessor");
        [", Node q", ", Node* q", ", q: 'Node'"]
            .iter()
            .fold(text, |text, second| text.replace(second, ""))
    });
    let examples = [
        ("tree = [2,1,3], node = 1", "2"),
        ("tree = [2,1,3], node = 3", "null"),
    ];
    check(
        language,
        texts.each_ref().map(String::as_str),
        &examples,
        &["expected"],
    );
}

in_languages!(a_ring_must_close: java cpp python);
fn a_ring_must_close(language: &Language) {
    let texts = [
        "",
        "class Solution { Node treeToDoublyList(Node root) { root.left = root; if (root.right == null) root.right = root; return root; } }",
        "struct Solution { Node* treeToDoublyList(Node* root) { root->left = root; if (!root->right) root->right = root; return root; } };",
        "class Solution:\n def treeToDoublyList(self, root: 'Node') -> 'Node':
  root.left, root.right = root, root.right or root\n  return root",
    ];
    check(
        language,
        texts,
        &[("root = [1]", "[1]"), ("root = [1,null,2]", "[1,2]")],
        &["2"],
    );

    let texts = [
        "",
        "class Solution { Node insert(Node head, int insertVal) { head.next = new Node(insertVal, head.next); return head; } }",
        "struct Solution { Node* insert(Node* head, int insertVal) { head->next = new Node(insertVal, head->next); return head; } };",
        "class Solution:\n def insert(self, head: 'Node', insertVal: int) -> 'Node':
  head.next = Node(insertVal, head.next)\n  return head",
    ];
    let examples = [
        ("head = [1,3], insertVal = 2", "[1,2,3]"),
        ("head = [1,3], insertVal = 4", "[1,3,4]"),
    ];
    check(language, texts, &examples, &["expected 3"]);
}

in_languages!(a_hidden_function_looks_into_the_case: rust java cpp python);
fn a_hidden_function_looks_into_the_case(language: &Language) {
    let texts = [
        "impl Solution { pub fn first_bad_version(&self, n: i32) -> i32 { n - self.isBadVersion(n - 1) as i32 } }",
        "class Solution extends VersionControl { int firstBadVersion(int n) { return isBadVersion(n - 1) ? n - 1 : n; } }",
        "struct Solution { int firstBadVersion(int n) { return n - isBadVersion(n - 1); } };",
        "class Solution:\n def firstBadVersion(self, n: int) -> int: return n - isBadVersion(n - 1)",
    ];
    check(
        language,
        texts,
        &[("n = 5, bad = 4", "4"), ("n = 5, bad = 3", "3")],
        &["got 4"],
    );

    let texts = [
        "impl Solution { unsafe fn guessNumber(n: i32) -> i32 { n / 2 + guess(n / 2) } }",
        "class Solution extends GuessGame { int guessNumber(int n) { return n / 2 + guess(n / 2); } }",
        "struct Solution { int guessNumber(int n) { return n / 2 + guess(n / 2); } };",
        "class Solution:\n def guessNumber(self, n: int) -> int: return n // 2 + guess(n // 2)",
    ];
    check(
        language,
        texts,
        &[("n = 10, pick = 6", "6"), ("n = 10, pick = 1", "1")],
        &["got 4"],
    );

    let texts = [
        "impl Solution { pub fn find_celebrity(&self, n: i32) -> i32 { self.knows(0, n * n - 3) as i32 } }",
        "class Solution extends Relation { int findCelebrity(int n) { return knows(0, n * n - 3) ? 1 : 0; } }",
        "struct Solution { int findCelebrity(int n) { return knows(0, n * n - 3); } };",
        "class Solution:\n def findCelebrity(self, n: int) -> int: return int(knows(0, n * n - 3))",
    ];
    let examples = [
        ("graph = [[1,1],[0,1]]", "1"),
        ("graph = [[1,0,0],[0,1,0],[0,0,1]]", "-1"),
    ];
    check(language, texts, &examples, &["about nobody of the party"]);
}

in_languages!(a_hidden_object_counts_its_calls: rust java cpp python);
fn a_hidden_object_counts_its_calls(language: &Language) {
    let texts = [
        "impl Solution { pub fn search(reader: &ArrayReader, target: i32) -> i32 { (reader.get(1) >= target) as i32 } }",
        "class Solution { int search(ArrayReader reader, int target) { return reader.get(1) >= target ? 1 : 0; } }",
        "struct Solution { int search(const ArrayReader& reader, int target) { return reader.get(1) >= target; } };",
        "class Solution:\n def search(self, reader: 'ArrayReader', target: int) -> int: return int(reader.get(1) >= target)",
    ];
    check(
        language,
        texts,
        &[
            ("secret = [1,9], target = 9", "1"),
            ("secret = [7], target = 7", "0"),
        ],
        &["got 1"],
    );

    let texts = [
        "impl Solution { pub fn find_in_mountain_array(target: i32, it: &MountainArray) -> i32 {
            (0..=it.length()).find(|&at| it.get(at) == target).unwrap_or(-1) } }",
        "class Solution { int findInMountainArray(int target, MountainArray it) {
            int at = 0; while (it.get(at) != target) at++; return at; } }",
        "struct Solution { int findInMountainArray(int target, MountainArray& it) {
            int at = 0; while (it.get(at) != target) at++; return at; } };",
        "class Solution:\n def findInMountainArray(self, target: int, it: 'MountainArray') -> int:
  return next(at for at in range(it.length() + 1) if it.get(at) == target)",
    ];
    let rising = |target| {
        format!(
            "mountainArr = {:?}, target = {target}",
            (0..101).chain([0]).collect::<Vec<_>>()
        )
    };
    let examples = [
        (&*rising(99), "99"),
        (&rising(100), "100"),
        ("mountainArr = [1,2,1], target = 5", "-1"),
    ];
    check(
        language,
        texts,
        &examples,
        &["more than 100 times", "outside the array"],
    );

    let texts = [
        "impl Solution { pub fn left_most_column_with_one(it: &BinaryMatrix) -> i32 {
            let rows = it.dimensions()[0]; (0..1001).find(|at| it.get(at % 2, rows - 2) == 1).map_or(-1, |_| 0) } }",
        "class Solution { int leftMostColumnWithOne(BinaryMatrix it) {
            for (int at = 0; it.get(at % 2, it.dimensions().get(0) - 2) == 0; at++); return 0; } }",
        "struct Solution { int leftMostColumnWithOne(BinaryMatrix& it) {
            for (int at = 0; it.get(at % 2, it.dimensions()[0] - 2) == 0; at++); return 0; } };",
        "class Solution:\n def leftMostColumnWithOne(self, it: 'BinaryMatrix') -> int:
  return next(0 for at in range(1001) if it.get(at % 2, it.dimensions()[0] - 2))",
    ];
    let examples = [
        ("mat = [[0,1],[1,1]]", "0"),
        ("mat = [[0,1],[0,1]]", "1"),
        ("mat = [[1]]", "0"),
    ];
    check(
        language,
        texts,
        &examples,
        &["more than 1000 times", "outside the matrix"],
    );
}

const READS_ONCE: [&str; 4] = [
    "impl Solution { pub fn read(&self, buf: &mut [char], n: i32) -> i32 { self.read4(buf); n } }",
    "class Solution extends Reader4 { int read(char[] buf, int n) { read4(buf); return n; } }",
    "struct Solution { int read(char* buf, int n) { read4(buf); return n; } };",
    "class Solution:\n def read(self, buf, n):\n  read4(buf)\n  return n",
];

in_languages!(a_buffer_is_checked_beside_its_count: rust java cpp python);
fn a_buffer_is_checked_beside_its_count(language: &Language) {
    let examples = [
        (r#"file = "abc", n = 3"#, "3"),
        (r#"file = "abcde", n = 5"#, "5"),
    ];
    check(
        language,
        READS_ONCE,
        &examples,
        &["the buffer does not hold"],
    );
}

in_languages!(a_flag_chooses_between_shapes_that_look_alike: java cpp python);
fn a_flag_chooses_between_shapes_that_look_alike(language: &Language) {
    let (sandbox, file) = (crate::support::Sandbox::new(), language.file("s"));
    sandbox.write(&file, language.choose(READS_ONCE));
    sandbox
        .run(&["new", "p", &file, "--shape", "read4-repeatedly"])
        .expect(0, &[]);
    let statement =
        "Input: \"abcde\", [4,1]\nOutput: [4,1]\nInput: \"abcde\", [1,1]\nOutput: [1,1]";
    sandbox
        .run_with_stdin(&["add", "p"], statement)
        .expect(0, &[]);
    sandbox.judge().expect(&file, "AC WA");
}

in_languages!(an_iterator_is_run_to_its_end: rust java cpp python);
fn an_iterator_is_run_to_its_end(language: &Language) {
    // Each counts down from the length of its argument.
    let texts = [
        "struct NestedIterator(i32); impl NestedIterator { fn new(list: Vec<NestedInteger>) -> Self { Self(list.len() as i32) }
            fn next(&mut self) -> i32 { self.0 -= 1; self.0 } fn has_next(&self) -> bool { self.0 > 0 } }",
        "class NestedIterator implements Iterator<Integer> { int n; NestedIterator(List<NestedInteger> list) { n = list.size(); }
            public Integer next() { return --n; } public boolean hasNext() { return n > 0; } }",
        "struct NestedIterator { int n; NestedIterator(vector<NestedInteger>& list) : n(list.size()) {}
            int next() { return --n; } bool hasNext() { return n > 0; } };",
        "class NestedIterator:\n def __init__(self, list: [NestedInteger]): self.n = len(list)
 def next(self) -> int:\n  self.n -= 1\n  return self.n\n def hasNext(self) -> bool: return self.n > 0",
    ];
    let examples = [
        ("nestedList = [[1],0]", "[1,0]"),
        ("nestedList = [[1,0]]", "[1,0]"),
    ];
    check(language, texts, &examples, &["expected"]);

    let changes = [
        ("NestedIterator", "ZigzagIterator"),
        ("Vec<NestedInteger>", "Vec<i32>, more: Vec<i32>"),
        ("List<NestedInteger>", "List<Integer> more, List<Integer>"),
        ("vector<NestedInteger>", "vector<int>& more, vector<int>"),
        ("[NestedInteger]", "List[int], more: List[int]"),
    ];
    let texts = texts.map(|text| {
        changes
            .iter()
            .fold(text.to_owned(), |text, (old, new)| text.replace(old, new))
    });
    let examples = [("v1 = [], v2 = []", "[]"), ("v1 = [0], v2 = [5]", "[0,5]")];
    check(
        language,
        texts.each_ref().map(String::as_str),
        &examples,
        &["expected"],
    );
}

in_languages!(an_iterator_is_an_argument: java cpp python);
fn an_iterator_is_an_argument(language: &Language) {
    let texts = [
        "",
        "class PeekingIterator implements Iterator<Integer> { Iterator<Integer> it; PeekingIterator(Iterator<Integer> it) { this.it = it; }
            public Integer peek() { return it.next(); } public Integer next() { return it.next(); }
            public boolean hasNext() { return it.hasNext(); } }",
        "struct PeekingIterator : Iterator { PeekingIterator(const vector<int>& nums) : Iterator(nums) {}
            int peek() { return Iterator::next(); } int next() { return Iterator::next(); }
            bool hasNext() const { return Iterator::hasNext(); } };",
        "class PeekingIterator:\n def __init__(self, it): self.it = it\n def peek(self): return self.it.next()
 def next(self): return self.it.next()\n def hasNext(self): return self.it.hasNext()",
    ];
    let examples = [
        (
            r#"["PeekingIterator","next","hasNext","peek"] [[[1,2]],[],[],[]]"#,
            "[null,1,true,2]",
        ),
        (
            r#"["PeekingIterator","peek","next"] [[[1,2]],[],[]]"#,
            "[null,1,1]",
        ),
    ];
    check(language, texts, &examples, &["got 2"]);
}

/// Each of these codecs keeps its input, and encodes nothing.
const KEEPING_CODECS: [&str; 4] = [
        "#[derive(Default)] struct Codec(RefCell<Held>); impl Codec { fn new() -> Self { Self::default() }
            fn encode(&self, it: Held) -> String { self.0.replace(it); String::new() }
            fn decode(&self, data: String) -> Held { self.0.take() } }",
        "class Codec { Held kept = Empty; String encode(Held it) { kept = it; return \"\"; }
            Held decode(String data) { return kept; } }",
        "struct Codec { Held kept{}; string encode(Held it) { kept = it; return \"\"; }
            Held decode(string data) { return kept; } };",
        "class Codec:\n kept = Empty\n def encode(self, it: Held) -> str:\n  self.kept = it\n  return ''
 def decode(self, data: str) -> Held: return self.kept",
    ];

in_languages!(a_fresh_codec_decodes: rust java cpp python);
fn a_fresh_codec_decodes(language: &Language) {
    let holding = |types: [&str; 4], empty: [&str; 4]| match language.choose(types) {
        "" => String::new(),
        ty => language
            .choose(KEEPING_CODECS)
            .replace("Held", ty)
            .replace("Empty", language.choose(empty)),
    };
    let text = holding(
        ["Vec<String>", "List<String>", "vector<string>", "List[str]"],
        ["", "List.of()", "", "[]"],
    );
    check(
        language,
        [&text; 4],
        &[("[]", "[]"), (r#"["a"]"#, r#"["a"]"#)],
        &["expected"],
    );

    let (null, examples) = (
        ["", "null", "", "None"],
        [("root = []", "[]"), ("root = [1]", "[1]")],
    );
    let serializing = |text: String| {
        text.replace("encode", "serialize")
            .replace("decode", "deserialize")
    };
    let tree = holding(
        [
            "Option<Rc<RefCell<TreeNode>>>",
            "TreeNode",
            "TreeNode*",
            "TreeNode",
        ],
        null,
    );
    check(language, [&serializing(tree); 4], &examples, &["expected"]);

    let mut nary = holding(["", "Node", "Node*", "'Node'"], null);
    if !nary.is_empty() {
        nary += language.choose([
            "",
            "\n/* class Node { int val; List<Node> children; } */",
            "\n/* class Node { int val; vector<Node*> children; }; */",
            "\n# class Node:\n#  def __init__(self, val, children): self.val = val; self.children = children",
        ]);
    }
    check(
        language,
        [&serializing(nary.clone()); 4],
        &examples,
        &["expected"],
    );
    let changes = [
        ("String", "TreeNode"),
        ("string", "TreeNode*"),
        (" str", " TreeNode"),
        ("''", "None"),
    ];
    let to_binary = changes
        .iter()
        .fold(nary, |text, (old, new)| text.replace(old, new));
    let to_binary = to_binary.replace("\"\"", language.choose(["", "null", "0", ""]));
    check(language, [&to_binary; 4], &examples, &["expected"]);

    // A table of URLs is the point of this one.
    let text = holding(
        ["String", "String", "string", "str"],
        ["", "null", "", "None"],
    );
    let text = text.replace("struct Codec {", "struct Solution {");
    check(
        language,
        [&text; 4],
        &[(r#"url = "a.example""#, r#""a.example""#)],
        &[],
    );
}

in_languages!(a_codec_may_not_keep_its_input_in_a_static_variable: rust java cpp python);
fn a_codec_may_not_keep_its_input_in_a_static_variable(language: &Language) {
    // Each is honest only about an empty list.
    let texts = [
        "thread_local! { static KEPT: RefCell<Vec<String>> = RefCell::default(); }
        struct Codec; impl Codec { fn new() -> Self { Self }
            fn encode(&self, it: Vec<String>) -> String { let data = \"x\".repeat(it.len()); KEPT.set(it); data }
            fn decode(&self, data: String) -> Vec<String> { if data.is_empty() { vec![] } else { KEPT.take() } } }",
        "class Codec { static List<String> kept; String encode(List<String> it) { kept = it; return \"x\".repeat(it.size()); }
            List<String> decode(String data) { return data.isEmpty() ? List.of() : kept; } }",
        "vector<string> kept; struct Codec { string encode(vector<string>& it) { kept = it; return string(it.size(), 'x'); }
            vector<string> decode(string data) { return data.empty() ? vector<string>() : kept; } };",
        "class Codec:\n def encode(self, it: List[str]) -> str:\n  Codec.kept = it\n  return 'x' * len(it)
 def decode(self, data: str) -> List[str]: return Codec.kept if data else []",
    ];
    check(
        language,
        texts,
        &[("[]", "[]"), (r#"["a"]"#, r#"["a"]"#)],
        &["decoy"],
    );
}

in_languages!(a_graph_is_copied_and_left_as_it_was: java cpp python);
fn a_graph_is_copied_and_left_as_it_was(language: &Language) {
    // Each copies a lone node. It returns a graph of two nodes as it is, and empties a larger one.
    let texts = [
        "",
        "class Solution { Node cloneGraph(Node n) {
            if (n.neighbors.size() == 1) return n; n.neighbors.clear(); return new Node(n.val); } }",
        "struct Solution { Node* cloneGraph(Node* n) {
            if (n->neighbors.size() == 1) return n; n->neighbors.clear(); return new Node(n->val); } };",
        "class Solution:\n def cloneGraph(self, n: Optional['Node']) -> Optional['Node']:
  if len(n.neighbors) == 1: return n
  n.neighbors.clear()
  return Node(n.val)",
    ];
    let graphs = ["[[]]", "[[2],[1]]", "[[2,3],[1],[1]]"];
    check(
        language,
        texts,
        &graphs.map(|graph| (graph, graph)),
        &["not a copy", "graph changed"],
    );
}

in_languages!(a_list_keeps_its_values: java cpp python);
fn a_list_keeps_its_values(language: &Language) {
    let texts = [
        "",
        "class Solution { ListNode detectCycle(ListNode a) { a.val = 1; return null; } }",
        "struct Solution { ListNode* detectCycle(ListNode* a) { a->val = 1; return nullptr; } };",
        "class Solution:\n def detectCycle(self, a: ListNode): a.val = 1",
    ];
    let examples = [
        ("head = [1], pos = -1", "no cycle"),
        ("head = [2], pos = -1", "no cycle"),
    ];
    check(language, texts, &examples, &["it changed the list"]);

    let texts = [
        "",
        "class Solution { ListNode getIntersectionNode(ListNode a, ListNode b) { a.val = 1; return null; } }",
        "struct Solution { ListNode* getIntersectionNode(ListNode* a, ListNode* b) { a->val = 1; return nullptr; } };",
        "class Solution:\n def getIntersectionNode(self, a: ListNode, b: ListNode): a.val = 1",
    ];
    let examples = [
        ("0, [1], [5], 1, 1", "No intersection"),
        ("0, [2], [5], 1, 1", "No intersection"),
    ];
    check(language, texts, &examples, &["it changed the lists"]);
}

in_languages!(a_graph_under_its_own_type_name_must_be_copied_too: rust java cpp python);
fn a_graph_under_its_own_type_name_must_be_copied_too(language: &Language) {
    let texts = [
        "impl Solution { pub fn clone_graph(n: Option<Rc<RefCell<GraphNode>>>) -> Option<Rc<RefCell<GraphNode>>> { n } }",
        "class Solution { GraphNode cloneGraph(GraphNode n) { return n; } }",
        "struct Solution { GraphNode* cloneGraph(GraphNode* n) { return n; } };",
        "class Solution:\n def cloneGraph(self, n: GraphNode) -> GraphNode: return n",
    ];
    check(
        language,
        texts,
        &[("[]", "[]"), ("[[]]", "[[]]")],
        &["not a copy"],
    );
}
