//! Macros that several modules share.

/// A regular expression that is compiled once.
macro_rules! regex {
    ($name:ident = $pattern:expr) => {
        static $name: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($pattern).expect("the pattern is valid")
        });
    };
}
