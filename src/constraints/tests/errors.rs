//! An invalid line gives an error that says what is wrong, and that points at the place in the line.

use super::{FUZZ_SIGNATURES, LIST, STACK, damaged_lines, interface};

struct RenderedError {
    message: String,
    /// The rest of the line, from the `^` on.
    marked_text: String,
}

#[track_caller]
fn error_in(signature: &str, lines: &str) -> RenderedError {
    let rendered = interface(signature, lines).unwrap_err();
    let rendered_lines: Vec<&str> = rendered.lines().collect();
    let [message, line, marker] = rendered_lines[..] else {
        panic!("expected three lines: {rendered}");
    };
    RenderedError {
        message: message.to_owned(),
        marked_text: line.chars().skip(marker.len() - 1).collect(),
    }
}

impl RenderedError {
    #[track_caller]
    fn says(self, expected: &str) -> Self {
        assert!(self.message.contains(expected), "{}", self.message);
        self
    }

    #[track_caller]
    fn points_at(self, expected: &str) {
        assert!(
            self.marked_text.starts_with(expected),
            "{}",
            self.marked_text
        );
    }
}

#[test]
fn unknown_or_repeated_names() {
    error_in("nums: integer[], k: integer", "1 <= k <= num.length")
        .says("did you mean `nums`?")
        .points_at("num.length");
    error_in(LIST, "k <= a.lenght")
        .says("did you mean `length`?")
        .points_at("lenght");
    error_in(LIST, "a[idx] > 0")
        .says("there is no `idx`")
        .points_at("idx]");
    error_in(LIST, "srted(a)")
        .says("did you mean `sorted`?")
        .points_at("srted");
    error_in(LIST, "a[n - 1] == 0")
        .says("`let n = ")
        .points_at("n - 1");
    error_in(LIST, "len(a) < 5")
        .says("`.length`")
        .points_at("len");
    error_in(LIST, "let k = a.length")
        .says("already a `k`")
        .points_at("k =");
    error_in(STACK, "val > 0")
        .says("did you mean `push.val`?")
        .points_at("val");
    error_in(STACK, "before psh: calls > 0")
        .says("did you mean `push`?")
        .points_at("psh");
}

#[test]
fn type_errors() {
    error_in(LIST, "a <= 5")
        .says("use `.length`")
        .points_at("<= 5");
    error_in(LIST, "k matches 'x'")
        .says("`matches` needs a string")
        .points_at("k matches");
    error_in(LIST, "k.length > 0")
        .says("has no `length`")
        .points_at("length");
    error_in(LIST, "a[-1] == 0")
        .says("a[a.length - 1]")
        .points_at("-1");
    error_in(LIST, "k + 1")
        .says("not a rule")
        .points_at("k + 1");
    error_in("s: string", "s[i] in [0, 1]")
        .says("put the character in quotes")
        .points_at("0, 1");
}

#[test]
fn syntax_errors() {
    error_in(LIST, "k = 5")
        .says("compare with `==`")
        .points_at("= 5");
    error_in(LIST, "1 <= k <= 5, 1 <= a[i]")
        .says("with `and`")
        .points_at("5, 1");
    error_in(LIST, "0 <= k <= 100,000")
        .says("write a number without commas")
        .points_at("100,000");
    error_in(LIST, "k < 10**5")
        .says("with `^`")
        .points_at("**5");
    error_in(LIST, "a.size() < 5")
        .says("`.length`")
        .points_at("size");
    error_in(LIST, "(k > 0")
        .says("`)` is missing")
        .points_at("");
    let deep = format!("{}k{} > 0", "(".repeat(100), ")".repeat(100));
    error_in(LIST, &deep).says("at most 64 deep").points_at("(");
}

#[test]
fn contradictions() {
    error_in(STACK, "calls < 0")
        .says("can meet its constraints")
        .points_at("< 0");
    error_in(LIST, "5 <= k ; k <= 3")
        .says("`5 <= k` needs more than `k <= 3` allows")
        .points_at("<= 3");
    error_in(LIST, "a.length <= 3 ; 4 <= k ; k <= a.length")
        .says("can meet its constraints")
        .points_at("<= a.length");
    error_in(LIST, "1 <= a[i] <= 2 ; unique(a) ; a.length >= 3")
        .says("more than the 2 values")
        .points_at(">= 3");
    error_in(LIST, "k > 2^31")
        .says("can meet its constraints")
        .points_at("> 2^31");
    error_in(LIST, "k < a.length ; a.length < k")
        .says("can meet its constraints")
        .points_at("< k");
    error_in(LIST, "k % 2 == 3")
        .says("can meet its constraints")
        .points_at("== 3");
    error_in(LIST, "1 > 2").says("never true").points_at("> 2");
    error_in(
        "s: string",
        "s in ['a', 'bb'] ; s matches 'b' ; s.length < 2",
    )
    .says("leaves no allowed value")
    .points_at("< 2");
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn no_line_makes_the_parser_panic() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut accepted = 0;
    for signature in FUZZ_SIGNATURES.iter().cycle().take(3000) {
        if interface(signature, &damaged_lines(&mut random)).is_ok() {
            accepted += 1;
        }
    }
    assert!((300..2700).contains(&accepted), "{accepted} accepted");
}
