//! Tells the language of a block of code, from its label and from its text.
//!
//! Labels are often missing and sometimes wrong. So a sure sign in the code comes first, then the
//! label, and then a guess from weaker signs.
//!
//! A *label* is the language that the markup gives a block, such as the `cpp` after an opening
//! fence.

/// The result for code that is in none of the supported languages and has no label.
pub const UNKNOWN: &str = "another language";

/// Labels that are not the name of a language.
const PLAIN_LABELS: [&str; 9] = [
    "",
    "text",
    "txt",
    "plain",
    "plaintext",
    "none",
    "code",
    "markdown",
    "default",
];

/// Returns the usual file extension of the code's language, or else its label, or else [`UNKNOWN`].
/// Returns `None` for a block that does not look like code.
pub fn detect<'a>(label: &'a str, code: &str) -> Option<&'a str> {
    if let Some(extension) = from_sure_signs(code) {
        Some(extension)
    } else if PLAIN_LABELS.contains(&label) {
        guess(code)
    } else {
        Some(extension_of(label))
    }
}

fn extension_of(label: &str) -> &str {
    match label {
        "python" | "python2" | "python3" | "py3" => "py",
        "c++" | "cplusplus" => "cpp",
        "rust" => "rs",
        "golang" => "go",
        "javascript" | "node" => "js",
        "kotlin" => "kt",
        "csharp" | "c#" => "cs",
        other => other,
    }
}

fn from_sure_signs(code: &str) -> Option<&'static str> {
    regex!(PYTHON = r"(?m)^\s*def \w+ ?\(\s*self\b");
    regex!(RUST = r"(?m)^impl \w+ ?\{");
    regex!(CPP = r"(?m)^\s*(public ?:|using namespace std)");
    if PYTHON.is_match(code) {
        Some("py")
    } else if RUST.is_match(code) {
        Some("rs")
    } else if CPP.is_match(code) {
        Some("cpp")
    } else {
        None
    }
}

fn guess(code: &str) -> Option<&'static str> {
    // These are signs of Go, Kotlin, JavaScript, C#, Scala, Ruby and PHP. They are tried first,
    // because such code also has the signs of Java or C++.
    regex!(
        OTHER = concat!(
            r"(?m)^\s*((\w+ )?(func|fun|function) |(var|const) \w+ = (function|\(.*=>)",
            r"|using System|object \w+ ?\{|end$|<\?php|constructor\(",
            r"|public (static )?[\w<>\[\],]+ [A-Z]\w*\()"
        )
    );
    regex!(PYTHON = r"(?m)^\s*def \w+ ?\(.*: *(#.*)?$|^\S.*\b(input\(\)|sys\.stdin)");
    regex!(RUST = r"(?m)^\s*(pub )?fn \w+");
    regex!(JAVA = r"(?m)^\s*(public|private) \w.*[({]|^import java");
    regex!(
        CPP = concat!(
            r"(?m)^#include|vector ?<|std::|^\};",
            r"|^(int|bool|void|string|long long|\w+ ?\*) ?\w+\(.*\)\s*\{"
        )
    );
    regex!(ANY_CODE = r"(?m)^\s*class \w+|\) *\{ *$");
    let signs = [
        (&OTHER, UNKNOWN),
        (&PYTHON, "py"),
        (&RUST, "rs"),
        (&JAVA, "java"),
        (&CPP, "cpp"),
        (&ANY_CODE, UNKNOWN),
    ];
    let (_, language) = signs.into_iter().find(|(sign, _)| sign.is_match(code))?;
    Some(language)
}
