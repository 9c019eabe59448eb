//! Tests that the functions in Java, C++ and Python files are found, also in unusual or broken
//! code.

use crate::language::{self, Declaration};
use crate::model::Type;

fn declarations(file_name: &str, text: &str) -> Vec<Declaration> {
    let language = language::find_built_in(file_name.as_ref()).unwrap();
    language.declarations(text).unwrap()
}

fn describe_functions(file_name: &str, text: &str) -> Vec<String> {
    declarations(file_name, text)
        .iter()
        .map(describe_function)
        .collect()
}

/// Writes a function as `Class.name(param: type) -> type`, with a `-` in front if it is not public.
fn describe_function(function: &Declaration) -> String {
    let access = if function.is_public { "" } else { "-" };
    let class = function.owner.as_deref().unwrap_or_default();
    let params: Vec<String> = function
        .params
        .iter()
        .map(|param| format!("{}: {}", param.name, describe_type(&param.ty)))
        .collect();
    let returns = if function.is_constructor {
        "new".to_owned()
    } else {
        describe_type(&function.returns)
    };
    format!(
        "{access}{class}.{}({}) -> {returns}",
        function.name,
        params.join(", ")
    )
}

/// Writes a type, with a `?` in front if verdikt does not have that type.
fn describe_type(ty: &Result<Type, String>) -> String {
    match ty {
        Ok(ty) => ty.to_string(),
        Err(source_text) => format!("?{source_text}"),
    }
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
fn finds_java_members_and_ignores_code_that_only_looks_like_one() {
    let expected = [
        "Solution.Solution(é: integer) -> new",
        "Solution.f(grid: integer[][], map: ?Map<String, Integer>, rest: character[]) -> integer[][]",
        "-Solution.g(roots: TreeNode[]) -> ?<T> void",
    ];
    assert_eq!(describe_functions("s.java", JAVA), expected);
}

#[test]
fn finds_cpp_functions_and_ignores_code_that_only_looks_like_one() {
    let expected = [
        ".free_one(head: ListNode, arg1: integer) -> ListNode",
        "-Cache.hidden(both: ?pair<int, int>) -> integer",
        "Cache.Cache(size: integer) -> new",
        "Cache.get(keys: long[][]) -> string",
        "Cache.later() -> void",
    ];
    assert_eq!(describe_functions("s.cpp", CPP), expected);
}

#[test]
fn reads_python_type_hints_from_functions_without_bodies() {
    let expected = [
        "Solution.f(root: TreeNode, words: string[][], head: ListNode) -> void",
        "-Solution._g(n: ?no type hint) -> ?Dict[int, int]",
        "Solution.__init__(é: double) -> new",
        ".check(flag: boolean) -> long",
    ];
    assert_eq!(describe_functions("s.py", PYTHON), expected);
}

/// Cuts a text short, and replaces some of its characters by other characters from the text.
fn damage(text: &str, random: &mut fastrand::Rng) -> String {
    let original: Vec<char> = text.chars().collect();
    let mut damaged = original[..random.usize(1..=original.len())].to_vec();
    for _ in 0..random.usize(..30) {
        let index = random.usize(..damaged.len());
        damaged[index] = original[random.usize(..original.len())];
    }
    damaged.into_iter().collect()
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn a_damaged_file_causes_no_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    for (file_name, text) in [("s.java", JAVA), ("s.cpp", CPP), ("s.py", PYTHON)] {
        for _ in 0..1500 {
            let damaged = damage(text, &mut random);
            for function in declarations(file_name, &damaged) {
                assert!(damaged.contains(&function.name));
            }
        }
    }
}
