//! What a statement says about how a solution is run and judged.

use crate::model::Type;

/// The settings that a statement gives. A field has its default if the statement does not say.
#[derive(Debug, Default, Clone, PartialEq)]
pub struct StatedSettings {
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mb: Option<u64>,
    /// The file that a program reads instead of standard input.
    pub input_file: Option<String>,
    /// The file that a program writes instead of standard output.
    pub output_file: Option<String>,
    pub allowed_error: Option<AllowedError>,
    /// Whether the output may be in any letter case, so that `yes` is as good as `YES`.
    pub ignores_case: bool,
    pub input_format: Option<InputFormat>,
}

/// How far a real number in an answer may be from the expected one.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum AllowedError {
    Absolute(f64),
    Relative(f64),
    AbsoluteOrRelative(f64),
}

/// The layout of a whole program's input.
#[derive(Debug, Clone, PartialEq)]
pub struct InputFormat {
    /// The name of the first number in the input, if that number counts the tests that follow.
    pub test_count: Option<String>,
    /// The lines of one test, such as `N` and `A_1 ... A_N`. Without a `test_count`, the whole
    /// input is one test.
    pub lines: Vec<String>,
    /// The name and the type of each value that is not an integer.
    pub types: Vec<(String, Type)>,
}
