//! Makes, varies and shrinks the inputs of a problem.
//!
//! This module never runs a solution. The commands that do so get their inputs from these types:
//!
//! - [`InputProvider`] gives valid inputs for a search or for new cases, and shrinks a failing one.
//! - [`LargeInputs`] gives the inputs of a search for the slowest input.
//! - [`GrowthInputs`] gives inputs of rising size, to measure how a solution's time grows.
//! - [`InputSpace`] and [`Scaling`] say how large the inputs of a problem can be.
//!
//! An *input* is the list of values that a solution receives. It holds one or more *tests* (several
//! if the problem is `multiTest`, where the input starts with their number `t`), and the
//! constraints are about one test at a time. If the solution is a function or a class, the input
//! and its only test are the same list of values. For a stdin/stdout problem, the input is one
//! text, and the problem's `format` converts between that text and the values of its tests.
//!
//! Each of these parts uses only the parts above it:
//!
//! | Part           | Job                                                                         |
//! |----------------|-----------------------------------------------------------------------------|
//! | `space/`       | Analyses the constraints once: what is allowed where, and how large         |
//! | `shape/`       | Describes large inputs: their proportions, and shapes such as "sorted"      |
//! | `constants.rs` | Collects the numbers and the strings in the solutions' source               |
//! | `generate/`    | Makes one valid input from a source of values, or repairs an edited one     |
//! | `vary.rs`      | Makes small random edits to an input                                        |
//! | `relate/`      | Edits an input so that its parts match, mirror or add up to each other      |
//! | `shrink/`      | Makes a failing input smaller                                               |
//! | `provider/`    | Chooses sizes and seeds, and runs the problem's own generator and validator |
//! | `growth/`      | Chooses rising sizes, and worst-case shapes at each size                    |

mod constants;
mod generate;
mod growth;
mod path;
mod primes;
mod provider;
mod random;
mod relate;
mod repeats;
mod request;
mod shape;
mod shrink;
mod space;
#[cfg(test)]
mod tests;
mod vary;

pub use self::growth::{GrowthInput, GrowthInputs, InputLabel, SizeStep};
pub use self::provider::{InputProvider, LargeInputs, MAX_GENERATOR_SIZE, SolutionTime};
pub use self::shape::{InputShape, Scaling};
pub use self::shrink::ShrunkInput;
pub use self::space::{InputSpace, MeasuredLength, ReachedSizes, UnreachedSize};
