use crate::language::outline::{Syntax, braces, types};
use crate::model::Type;

pub static SYNTAX: Syntax = Syntax {
    comment: "//",
    is_like_cpp: true,
    scan: braces::scan,
    noise: &["const", "std", "struct"],
    lists: &["vector"],
    element: |words, tokens| {
        let element = types::named(words)?;
        let pointers = usize::from(matches!(element, Type::Node(_)));
        (types::count(tokens, "*") == pointers && types::count(tokens, "[") == 0).then_some(element)
    },
};
