//! Seeded properties of generating and shrinking, with closures in the place of solutions.

use std::path::Path;
use std::time::{Duration, Instant};

use fastrand::Rng;
use serde_json::{Value as Json, json};

use super::generate::{Generator, Scale};
use super::shrink::shrink;
use super::space::Space;
use crate::json::{Node, decode_input};
use crate::model::{Interface, Value};
use crate::workspace::parse_problem;

fn interface(params: Json) -> Option<Interface> {
    let problem = json!({"name": "f", "params": params, "return": {"type": "long"}});
    parse_problem("p", Path::new("p"), problem.to_string()).ok().map(|problem| problem.interface)
}

/// A random type and random rules for it.
fn any_type(random: &mut Rng, depth: usize) -> (String, Json) {
    let patterns = [
        "^[0-9]{4}$",
        "^[a-c]+(,[a-c]+)*$",
        "^(yes|no)?$",
        "^\\w+@\\d{1,3}$",
        "^[^a]*$",
        "^[α-ω]{2,}$",
        "x",
        "^[()]*$",
    ];
    let (low, span, least) = (
        random.i64(-20..20) << random.u32(..20),
        random.i64(..).rem_euclid(1 << random.u32(..20)),
        random.usize(..4),
    );
    let range = json!({"minimum": low, "maximum": low + span});
    let (ty, mut rules) = match random.usize(..if depth < 2 { 14 } else { 8 }) {
        0 => ("integer".to_owned(), range),
        1 => ("long".to_owned(), json!({"minimum": i64::MAX - span})),
        2 => ("long".to_owned(), json!({"minimum": i64::MIN, "maximum": i64::MAX})),
        3 => {
            ("double".to_owned(), json!({"minimum": low as f64 / 7.0, "maximum": (low + span) as f64 / 7.0}))
        }
        4 => ("boolean".to_owned(), json!({})),
        5 => ("character".to_owned(), json!({"enum": [".", "#", "锁"]})),
        6 | 7 => (
            "string".to_owned(),
            json!({"pattern": random.choice(patterns), "minLength": least, "maxLength": least + 5}),
        ),
        8 => ("NestedInteger".to_owned(), range),
        9 => ("TreeNode".to_owned(), json!({"items": range})),
        10 => ("ListNode".to_owned(), json!({"items": range})),
        _ => {
            let (element, items) = any_type(random, depth + 1);
            (format!("{element}[]"), json!({"items": items}))
        }
    };
    if rules.get("items").is_some() {
        (rules["minItems"], rules["maxItems"], rules["uniqueItems"]) =
            (json!(least), json!(least + random.usize(..5)), json!(random.bool()));
    }
    (ty, rules)
}

#[track_caller]
fn assert_valid(space: &Space, input: &[Value]) {
    let text = Value::List(input.to_vec()).to_string();
    assert_eq!(decode_input(Node::parse(&text).unwrap(), space.interface).unwrap(), input);
    assert!(space.allows(input), "{text}");
}

fn shrunk(space: &Space, input: Vec<Value>, fails: impl Fn(&[Value]) -> bool) -> Vec<Value> {
    let mut test = |candidate: &[Value]| {
        assert_valid(space, candidate);
        Ok(fails(candidate))
    };
    let (input, was_cut_short) =
        shrink(space, input, Instant::now() + Duration::from_secs(600), &mut test).unwrap();
    assert!(!was_cut_short);
    input
}

#[test]
fn generated_and_shrunk_inputs_meet_the_constraints() {
    let mut random = Rng::with_seed(5);
    let (mut drawn, mut made) = (0, 0);
    for _ in 0..300 {
        let params = ["a", "b"].map(|name| {
            let (ty, mut rules) = any_type(&mut random, 0);
            (rules["name"], rules["type"]) = (json!(name), json!(ty));
            rules
        });
        let Some(interface) = interface(json!(params)) else { continue };
        let space = Space::new(&interface, Vec::new());
        for scale in [Scale::Tiny(0), Scale::Tiny(2), Scale::UpTo(9), Scale::Longest] {
            drawn += 1;
            let Some(input) = Generator::new(&space, random.fork(), scale, usize::MAX).input() else {
                continue;
            };
            made += 1;
            assert_valid(&space, &input);
            if scale == Scale::Tiny(2) && made % 3 == 0 {
                let enough = Value::size_of_all(&input).min(3);
                assert_valid(
                    &space,
                    &shrunk(&space, input, |candidate| Value::size_of_all(candidate) >= enough),
                );
            }
        }
    }
    assert!(drawn > 1000 && made * 100 > drawn * 95, "{made} of {drawn}");
}

/// What every failing draw of 20 shrinks to.
#[track_caller]
fn assert_shrinks_to(params: Json, smallest: &[&str], fails: impl Fn(&[Value]) -> bool) {
    let interface = interface(params).unwrap();
    let space = Space::new(&interface, Vec::new());
    let inputs = (0..20_000)
        .filter_map(|seed| Generator::new(&space, Rng::with_seed(seed), Scale::UpTo(20), usize::MAX).input());
    let results: Vec<_> = inputs
        .filter(|input| fails(input))
        .take(20)
        .map(|input| Value::List(shrunk(&space, input, &fails)).to_string())
        .collect();
    assert_eq!(results.len(), 20);
    assert!(results.iter().all(|result| smallest.contains(&&**result)), "{results:#?}");
}

fn numbers(list: &Value) -> Vec<i64> {
    list.items()
        .iter()
        .filter_map(|item| if let Value::Int(number) = item { Some(*number) } else { None })
        .collect()
}

fn wide_list() -> Json {
    json!([{"name": "a", "type": "integer[]", "items": {"minimum": -1_000_000_000, "maximum": 1_000_000_000}}])
}

#[test]
fn equal_values_shrink_together() {
    assert_shrinks_to(wide_list(), &["[[1,1]]"], |input| {
        numbers(&input[0]).windows(2).any(|pair| pair[0] == pair[1] && pair[0] != 0)
    });
}

#[test]
fn a_sum_is_gathered_into_as_few_values_as_hold_it() {
    assert_shrinks_to(wide_list(), &["[[147483648,1000000000,1000000000]]"], |input| {
        numbers(&input[0]).iter().sum::<i64>() > i32::MAX.into()
    });
}

#[test]
fn neighbouring_values_move_together() {
    let is_step = |pair: &[i64]| pair[0] >= 10 && pair[1] == pair[0] + 1;
    assert_shrinks_to(wide_list(), &["[[10,11]]"], |input| numbers(&input[0]).windows(2).any(is_step));
}

#[test]
fn a_grid_loses_whole_columns() {
    let params = json!([{"name": "a", "type": "integer[][]", "minItems": 2}]);
    let is_grid = |rows: &[Value]| rows.iter().all(|row| row.items().len() == rows[0].items().len());
    assert_shrinks_to(params, &["[[[0],[5]]]"], |input| {
        is_grid(input[0].items()) && input[0].items().iter().flat_map(numbers).any(|n| n >= 5)
    });
}

#[test]
fn trees_and_strings_shrink_too() {
    assert_shrinks_to(json!([{"name": "a", "type": "TreeNode"}]), &["[[7]]"], |input| {
        numbers(&input[0]).iter().any(|&n| n >= 7)
    });
    let has_double = |input: &[Value]| input[0].as_str().as_bytes().windows(2).any(|pair| pair[0] == pair[1]);
    assert_shrinks_to(json!([{"name": "a", "type": "string"}]), &[r#"["aa"]"#], has_double);
}

#[test]
fn a_permutation_is_drawn_at_full_length() {
    let items = json!({"minimum": 1, "maximum": 3000});
    let interface = interface(
        json!([{"name": "a", "type": "integer[]", "minItems": 3000, "uniqueItems": true, "items": items}]),
    )
    .unwrap();
    let space = Space::new(&interface, Vec::new());
    assert_valid(&space, &Generator::new(&space, Rng::with_seed(1), Scale::Tiny(0), 5).input().unwrap());
}
