//! Tells a block's language, from its label and from what it says. Labels are often missing, and sometimes wrong.

/// For code that shows only that it is in none of our languages.
pub const UNKNOWN: &str = "another language";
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
const ALIASES: [(&str, &[&str]); 7] = [
    ("py", &["python", "python2", "python3", "py3"]),
    ("cpp", &["c++", "cplusplus"]),
    ("rs", &["rust"]),
    ("go", &["golang"]),
    ("js", &["javascript", "node"]),
    ("kt", &["kotlin"]),
    ("cs", &["csharp", "c#"]),
];

/// The language's usual extension, or else its label. Nothing for a block that is no code.
pub fn language_of<'a>(label: &'a str, code: &str) -> Option<&'a str> {
    let alias = ALIASES.iter().find(|(_, labels)| labels.contains(&label));
    let labelled = alias.map_or(label, |(extension, _)| extension);
    surely(code).or(if PLAIN_LABELS.contains(&label) {
        probably(code)
    } else {
        Some(labelled)
    })
}

fn surely(code: &str) -> Option<&'static str> {
    regex!(PYTHON = r"(?m)^\s*def \w+ ?\(\s*self\b");
    regex!(RUST = r"(?m)^impl \w+ ?\{");
    regex!(CPP = r"(?m)^\s*(public ?:|using namespace std)");
    [(&PYTHON, "py"), (&RUST, "rs"), (&CPP, "cpp")]
        .into_iter()
        .find(|(sign, _)| sign.is_match(code))
        .map(|it| it.1)
}

fn probably(code: &str) -> Option<&'static str> {
    regex!(
        OTHER = concat!(
            r"(?m)^\s*((\w+ )?(func|fun|function) |(var|const) \w+ = (function|\(.*=>)|using System|object \w+ ?\{",
            r"|end$|<\?php|constructor\(|public (static )?[\w<>\[\],]+ [A-Z]\w*\()"
        )
    );
    regex!(PYTHON = r"(?m)^\s*def \w+ ?\(.*: *(#.*)?$|^\S.*\b(input\(\)|sys\.stdin)");
    regex!(RUST = r"(?m)^\s*(pub )?fn \w+");
    regex!(JAVA = r"(?m)^\s*(public|private) \w.*[({]|^import java");
    regex!(
        CPP = r"(?m)^#include|vector ?<|std::|^\};|^(int|bool|void|string|long long|\w+ ?\*) ?\w+\(.*\)\s*\{"
    );
    regex!(ANY = r"(?m)^\s*class \w+|\) *\{ *$");
    let signs = [
        (&OTHER, UNKNOWN),
        (&PYTHON, "py"),
        (&RUST, "rs"),
        (&JAVA, "java"),
        (&CPP, "cpp"),
        (&ANY, UNKNOWN),
    ];
    signs
        .into_iter()
        .find(|(sign, _)| sign.is_match(code))
        .map(|(_, extension)| extension)
}
