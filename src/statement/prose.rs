//! A statement's prose without its markup, which is all that the grammar of rules gets to see.

/// A line of a list of rules.
#[derive(Debug, Default, Clone)]
pub struct RuleLine {
    pub text: String,
    /// How many lists the line is inside. It is 0 for a line with no bullet.
    pub depth: usize,
}

#[derive(Debug, Default)]
pub struct Prose {
    /// The description of the task, and the notes after the examples. An item holds one sentence or more.
    pub story: Vec<String>,
    /// What a contest's `Input` section says beside the format.
    pub input: Vec<String>,
    /// The list under `Constraints`.
    pub list: Vec<RuleLine>,
    /// The rules that the story lists, after a line such as "You may assume that:".
    pub promised: Vec<RuleLine>,
    /// The names of the arguments in a function's first example.
    pub arguments: Vec<String>,
    /// The lines of a function's examples, with their explanations.
    pub remarks: Vec<String>,
    /// Whether copying the statement seems to have turned `10^5` into `105`.
    pub has_lost_powers: bool,
}
