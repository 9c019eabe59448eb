//! Turns results into text: for the terminal, and as JSON, JUnit XML or HTML.
//!
//! The functions here take results and return strings, and the commands in `cli` print them. Only
//! [`progress`] writes to the terminal itself.
//!
//! Text for the terminal is *painted*, which means that it holds ANSI escape codes for colours.
//! The output stream removes those codes when it is not a terminal, and [`style::strip_styles`]
//! removes them from text that goes into JSON or XML.
//!
//! Solutions and case files can hold escape codes too. All such text must therefore pass through
//! [`crate::words::terminal_safe`] before it is printed. [`style::paint`] and [`fields::field`] do
//! that for you.

pub mod added;
pub mod answers;
pub mod bench;
pub mod check;
mod crash;
mod diff;
pub mod failure;
pub mod fields;
pub mod growth;
pub mod input;
pub mod invocation;
pub mod json;
pub mod junit;
mod markup;
pub mod new_problem;
pub mod page;
mod plot;
pub mod progress;
pub mod run;
pub mod stress;
pub mod style;
pub mod summary;
pub mod table;
mod tree;
pub mod trials;
pub mod units;
mod untimed;
