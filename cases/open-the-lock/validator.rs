// The target is not a dead end.
// The constraints in problem.json cannot say so, as each sees only one parameter.

pub fn validate(deadends: &[String], target: &str) -> bool {
    deadends.iter().all(|code| code != target)
}
