//! Macros that several modules share.

/// Declares a regular expression that is compiled on its first use: `regex!(NUMBER = r"\d+");`.
macro_rules! regex {
    ($name:ident = $pattern:expr) => {
        static $name: std::sync::LazyLock<regex_lite::Regex> = std::sync::LazyLock::new(|| {
            regex_lite::Regex::new($pattern).expect("the pattern is valid")
        });
    };
}
