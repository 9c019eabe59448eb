//! Makes, varies and shrinks the inputs of a problem.

#[cfg(test)]
mod format_properties;
pub mod generate;
mod ladder;
mod own_generator;
#[cfg(test)]
mod properties;
mod repeats;
pub mod shrink;
pub mod source;
pub mod space;
pub mod vary;

pub use generate::Shape;
pub use ladder::{Ladder, Place, Sample, SizeStep};
pub use space::{Extent, Scaling, Space};
