//! What compiles on the judges' libstdc++ also compiles with clang++ and libc++, which macOS has.

use serde_json::json;

use crate::languages::judge_with;
use crate::support::{Report, Sandbox, note_skip, succeeds};

fn is_missing() -> bool {
    if succeeds(
        "echo '#include <cxxabi.h>\n#include <vector>' | clang++ -stdlib=libc++ -fsyntax-only -xc++ -",
    ) {
        return false;
    }
    note_skip("there is no clang++ with libc++");
    true
}

fn judge(sandbox: &Sandbox) -> Report {
    judge_with(
        sandbox,
        &[
            ("VERDIKT_CXX", "clang++"),
            ("VERDIKT_CXX_FLAGS", "-stdlib=libc++"),
        ],
    )
}

/// Judges a solution of [`Sandbox::doubling`] as it is, and as part of a whole program.
#[track_caller]
fn assert_passes_both_ways(function: &str) {
    judge(Sandbox::doubling().solution("s.cpp", function)).expect("s.cpp", "AC AC AC");
    let opening = "#include <bits/stdc++.h>\nusing namespace std;";
    let program = format!("{opening}\n{function}\nint main() {{ cout << f(3); }}");
    judge(Sandbox::stdio(json!({}), &[("", "6")]).solution("s.cpp", &program))
        .expect("s.cpp", "AC");
}

#[test]
fn gcd_and_lg_are_there_for_every_integer_type() {
    if is_missing() {
        return;
    }
    assert_passes_both_ways(
        "int f(int n) {
            assert(__gcd(12, 18) == 6 && std::__gcd(0, 5) == 5);
            assert(__gcd(3LL << 40, 1LL << 41) == 1LL << 40);
            assert(__gcd(12u, 18u) == 6 && __gcd(size_t{4}, size_t{6}) == 2);
            assert(__lg(1) == 0 && std::__lg(1023) == 9 && __lg(1LL << 40) == 40);
            return __gcd(4 * n, 6 * n);
        }",
    );
}

#[test]
fn a_solution_may_bring_its_own_gcd() {
    if is_missing() {
        return;
    }
    assert_passes_both_ways(
        "int __gcd(int a, int b) { return b ? __gcd(b, a % b) : a; }
        int f(int n) { return __gcd(4 * n, 6 * n); }",
    );
}

#[test]
fn the_header_of_everything_has_the_rarer_headers_too() {
    if is_missing() {
        return;
    }
    assert_passes_both_ways(
        "using Rare = tuple<forward_list<int>, atomic<int>, condition_variable, shared_mutex, future<int>,
            type_index, scoped_allocator_adaptor<allocator<int>>, filesystem::path, latch, barrier<>,
            binary_semaphore, coroutine_handle<>, codecvt_utf8<wchar_t>, fenv_t, jmp_buf, sig_atomic_t>;
        int f(int n) { return 2 * n; }",
    );
}

#[test]
fn the_driver_passes_numbers_of_every_width() {
    if is_missing() {
        return;
    }
    let params = [
        "a: integer",
        "b: long",
        "c: long",
        "d: double",
        "e: character",
        "flags: boolean[]",
    ];
    let sandbox = Sandbox::new();
    sandbox.problem(&params, "long[]", json!({}));
    sandbox.cases(&[(
        json!([1, 2, 3, 4.0, "a", [true]]),
        json!([1, 2, 3, 4, 97, 1]),
    )]);
    let function =
        "vector<long> f(short a, size_t b, long long c, float d, char e, vector<bool> flags) {
        return {a, long(b), long(c), long(d), e, flags[0]};
    }";
    judge(sandbox.solution("s.cpp", function)).expect("s.cpp", "AC");
}
