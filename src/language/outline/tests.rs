use crate::language::{self, Declaration};
use crate::model::Type;

fn declarations(file: &str, text: &str) -> Vec<Declaration> {
    language::of(file.as_ref())
        .unwrap()
        .declarations(text)
        .unwrap()
}

/// Each function as `Owner.name(param: type) -> type`, with `?` before a type that is not ours.
fn read(file: &str, text: &str) -> Vec<String> {
    let show = |ty: &Result<Type, String>| {
        ty.as_ref()
            .map_or_else(|what| format!("?{what}"), Type::to_string)
    };
    let describe = |found: Declaration| {
        let params: Vec<_> = found
            .params
            .iter()
            .map(|param| format!("{}: {}", param.name, show(&param.ty)))
            .collect();
        let returns = if found.is_constructor {
            "new".to_owned()
        } else {
            show(&found.returns)
        };
        let access = if found.is_public { "" } else { "-" };
        format!(
            "{access}{}.{}({}) -> {returns}",
            found.owner.unwrap_or_default(),
            found.name,
            params.join(", ")
        )
    };
    declarations(file, text).into_iter().map(describe).collect()
}

const JAVA: &str = r#"
package a.b;
/** class Decoy { int no(int x) {} } */
@SuppressWarnings({"a", "b"})
public class Solution implements Comparable<Solution> {
    static final String TEXT = """
        } int no() { " """;
    int[] table = {1, 2}, other = make(3);
    static { setUp(); }
    record Point(int x, int y) {}
    public Solution(final int é) {}
    @Override public List<List<Integer>> f(int grid[][], Map<String, Integer> map, char... rest) {
    }
    private static <T> void g(java.util.List<TreeNode> roots) throws Exception { char c = '}'; }
}"#;

const CPP: &str = r#"
#define OPEN { \
    int no(
const long long BIG = 1'000'000; auto raw = R"x(" } )x";
vector<int> global(5);
static const auto quick = [] { return 0; }();
namespace inner { template <class T = int> struct ListNode* free_one(struct ListNode *head, int) { } }
class Cache {
    int hidden(pair<int, int> both) { return a < b; }
public:
    Cache(int size) : size{size}, used(0), keys{} {}
    ~Cache() {}
    bool operator()(int a) const { return true; }
    [[nodiscard]] auto get(const std::vector<vector<long long>>& keys, int depth = 1 << 2) -> string {}
    void later(void);
};
void Cache::later() {}"#;

const PYTHON: &str = r#"
'''
def no(): pass
'''
class Solution(object):
    def f(self, root: 'Optional[TreeNode]',
  words: list[List[str]], head: ListNode | None, memo={1: 2}) -> None:

    @staticmethod
    def _g(n, *, key=None) -> Dict[int, int]:
        def nested(x: int) -> int: return x  # def no(
    def __init__(self, é: float): pass
def check(flag: bool) -> int:"#;

#[test]
fn java_members_are_found_among_what_only_looks_like_them() {
    let expected = [
        "Solution.Solution(é: integer) -> new",
        "Solution.f(grid: integer[][], map: ?Map<String, Integer>, rest: character[]) -> integer[][]",
        "-Solution.g(roots: TreeNode[]) -> ?<T> void",
    ];
    assert_eq!(read("s.java", JAVA), expected);
}

#[test]
fn cpp_members_are_found_among_what_only_looks_like_them() {
    let expected = [
        ".free_one(head: ListNode, arg1: integer) -> ListNode",
        "-Cache.hidden(both: ?pair<int, int>) -> integer",
        "Cache.Cache(size: integer) -> new",
        "Cache.get(keys: long[][]) -> string",
        "Cache.later() -> void",
    ];
    assert_eq!(read("s.cpp", CPP), expected);
}

#[test]
fn python_hints_are_read_from_stubs_without_bodies() {
    let expected = [
        "Solution.f(root: TreeNode, words: string[][], head: ListNode) -> void",
        "-Solution._g(n: ?no type hint) -> ?Dict[int, int]",
        "Solution.__init__(é: double) -> new",
        ".check(flag: boolean) -> long",
    ];
    assert_eq!(read("s.py", PYTHON), expected);
}

#[test]
fn no_damage_to_a_file_makes_it_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for (file, text) in [("s.java", JAVA), ("s.cpp", CPP), ("s.py", PYTHON)] {
        let whole: Vec<char> = text.chars().collect();
        for _ in 0..1500 {
            let mut damaged = whole[..random.usize(1..=whole.len())].to_vec();
            for _ in 0..random.usize(..30) {
                let position = random.usize(..damaged.len());
                damaged[position] = whole[random.usize(..whole.len())];
            }
            let damaged: String = damaged.into_iter().collect();
            assert!(
                declarations(file, &damaged)
                    .iter()
                    .all(|found| damaged.contains(&found.name))
            );
        }
    }
}
