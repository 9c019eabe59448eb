//! JSON Schema keywords keep their meaning when they are translated to lines.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::{InputChecker, interface_from_json};
use crate::workspace::parse_problem;

#[track_caller]
fn with_params(params: Json) -> InputChecker {
    let problem = json!({"name": "f", "params": params, "return": {"type": "long"}});
    InputChecker(interface_from_json(&problem).unwrap())
}

/// Builds a function with one parameter `a`, of the given type and with the given keywords.
#[track_caller]
fn with_keywords(ty: &str, mut keywords: Json) -> InputChecker {
    keywords["name"] = json!("a");
    keywords["type"] = json!(ty);
    with_params(json!([keywords]))
}

#[test]
fn a_violation_quotes_the_keyword() {
    with_keywords("integer", json!({"maximum": 5}))
        .allows("[5]")
        .rejects(
            "[6]",
            r#"`a` is 6, which breaks the constraint `"maximum": 5`"#,
        );
}

#[test]
fn bounds_are_exact() {
    with_keywords("double", json!({"minimum": -0.1, "maximum": 1e300}))
        .allows("[-0.1]")
        .allows("[1e300]")
        .rejects("[-0.10000000000000002]", "minimum");
    with_keywords("long", json!({"maximum": i64::MAX - 1}))
        .allows("[9223372036854775806]")
        .rejects("[9223372036854775807]", "maximum");
}

#[test]
fn items_apply_at_their_depth() {
    with_keywords(
        "string[][]",
        json!({"items": {"uniqueItems": true, "items": {"maxLength": 1}}}),
    )
    .allows(r#"[[["a"], ["a", "b"]]]"#)
    .rejects(r#"[[["a"], ["b", "b"]]]"#, r#"`a[1]` holds "b" twice"#)
    .rejects(r#"[[["a", "bc"]]]"#, "`a[0][1]` has 2 characters");
    with_keywords(
        "TreeNode[]",
        json!({"items": {"maxItems": 2, "items": {"minimum": 1}}}),
    )
    .allows("[[[1, null, 2]]]")
    .rejects("[[[1, 2, 3]]]", "`a[0]` has 3 items")
    .rejects("[[[1, null, 0]]]", "`a[0][2]` is 0");
}

#[test]
fn strings_need_no_escaping() {
    with_keywords("string", json!({"pattern": r#"^['"\\]\'\d$"#}))
        .allows(r#"["\\'1"]"#)
        .rejects(r#"["a'1"]"#, "pattern");
    with_keywords("string", json!({"enum": ["\\", "'\""]}))
        .allows(r#"["\\"]"#)
        .allows(r#"["'\""]"#)
        .rejects(r#"["\\\\"]"#, "enum");
}

#[test]
fn an_enum_can_have_values_of_any_type() {
    with_keywords("double[]", json!({"enum": [[], [1, -2.5]]}))
        .allows("[[]]")
        .allows("[[1, -2.5]]")
        .rejects("[[1]]", "enum");
    with_keywords("character[]", json!({"enum": [["x"]]}))
        .allows(r#"[["x"]]"#)
        .rejects(r#"[["y"]]"#, "enum");
    with_keywords("TreeNode", json!({"enum": [[1, null, 2]]}))
        .allows("[[1, null, 2]]")
        .rejects("[[1, 2]]", "enum");
    with_keywords("boolean", json!({"enum": [true]}))
        .allows("[true]")
        .rejects("[false]", "enum");

    let longer_than_a_line: Json = (0..5000).collect();
    with_keywords("integer", json!({"enum": longer_than_a_line}))
        .allows("[4999]")
        .rejects("[5000]", "enum");
}

#[test]
fn unique_items_compares_nested_integers_as_whole_items() {
    with_keywords("NestedInteger[]", json!({"uniqueItems": true}))
        .allows("[[1, [1], [[1]]]]")
        .rejects("[[[1], [1]]]", "twice");
    with_keywords("NestedInteger", json!({"uniqueItems": true}))
        .allows("[[1, [1, 2]]]")
        .rejects("[[1, [2, 2]]]", "holds 2 twice");
}

#[test]
fn a_parameter_may_be_named_like_an_index_or_a_word_of_the_language() {
    with_params(json!([
        {"name": "i", "type": "integer"},
        {"name": "let", "type": "integer[]", "items": {"minimum": 1}},
    ]))
    .allows("[0, [1, 1]]")
    .rejects("[0, [1, 0]]", "`let[1]` is 0");
}

#[test]
fn a_constructors_parameter_may_be_named_like_a_method() {
    let length = json!({"name": "length", "type": "integer", "maximum": 5});
    let problem = json!({
        "classname": "C",
        "constructor": {"params": [{"name": "a", "type": "integer[]", "maxItems": 1}]},
        "methods": [{"name": "a", "params": [length], "return": {"type": "void"}}],
    });
    InputChecker(interface_from_json(&problem).unwrap())
        .allows(r#"[["C", "a"], [[[1]], [5]]]"#)
        .rejects(r#"[["C", "a"], [[[1, 2]], [5]]]"#, "`a` has 2 items")
        .rejects(
            r#"[["C", "a"], [[[1]], [6]]]"#,
            "in operation 2 (`a`), `length` is 6",
        );
}

#[test]
fn keywords_do_not_make_the_constraints_complete() {
    let InputChecker(interface) = with_keywords("integer", json!({"minimum": 1}));
    assert!(interface.constraints.lines.is_empty());
    assert!(!interface.constraints.are_complete());
}

#[test]
fn an_error_names_the_line_of_the_keyword() {
    let text = r#"{"name": "f", "return": {"type": "long"}, "params": [{
        "name": "a", "type": "integer",
        "minimum": 2,
        "maximum": 1
    }]}"#;
    let error = parse_problem("p", Path::new("p"), text.to_owned())
        .unwrap_err()
        .to_string();
    assert!(error.starts_with("p:4: "), "{error}");
    assert!(
        error.contains(r#"`"minimum": 2` needs more than `"maximum": 1` allows"#),
        "{error}"
    );
}
