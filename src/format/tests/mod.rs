//! Tests of formats, and helpers that the tests of the input generator use too.
//!
//! In these tests, a format is one string with ` / ` between its lines.

mod constraints;
mod errors;
mod round_trips;

use serde_json::json;

use super::{Format, FormatSyntaxError};
use crate::constraints::tests::interface_from_json;
use crate::problem::Interface;

pub const LIST: &str = "n / a_1 ... a_n";
pub const TESTS: &str = "t / n / a_1 ... a_n";
pub const EDGES: &str = "n m / u_1 v_1 / ... / u_m v_m";
pub const TREE: &str = "n / u_1 v_1 / ... / u_{n-1} v_{n-1}";
pub const MATRIX: &str = "h w / a_{1,1} ... a_{1,w} / ... / a_{h,1} ... a_{h,w}";
pub const GRID: &str = "h w / c_{1,1}...c_{1,w} / ... / c_{h,1}...c_{h,w}";
pub const ROWS: &str = "n / k_1 a_{1,1} ... a_{1,k_1} / ... / k_n a_{n,1} ... a_{n,k_n}";
pub const TRIANGLE: &str = "n / d_{1,2} ... d_{1,n} / ... / d_{n-1,n}";
pub const QUERIES: &str = "n q / query_1 / ... / query_q / 1 x | 2 l r";

fn parse(lines: &str) -> Result<Format, FormatSyntaxError> {
    let lines: Vec<&str> = lines.split(" / ").collect();
    Format::parse(&lines)
}

/// Builds the interface of a whole program, or returns the error message. `lines` has ` ; ` between two constraints.
///
/// In the format, `s` is a string and `f` is a double. A first line `t` is the number of tests.
pub fn interface(format: &str, lines: &str) -> Result<Interface, String> {
    let mut problem = json!({"io": "stdio", "types": {}});
    let mut format_of_one_test = format;
    if let Some(rest) = format.strip_prefix("t / ") {
        problem["multiTest"] = json!("t");
        format_of_one_test = rest;
    }
    problem["format"] = format_of_one_test.split(" / ").collect();
    problem["constraints"] = lines.split(" ; ").collect();

    let parsed = parse(format_of_one_test).map_err(|error| error.error.message)?;
    for variable in parsed.variables {
        match variable.name.as_str() {
            "s" => problem["types"]["s"] = json!("string"),
            "f" => problem["types"]["f"] = json!("double"),
            _ => {}
        }
    }
    interface_from_json(&problem)
}
