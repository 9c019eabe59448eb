//! Lets the parts of one input follow different shapes, such as "sorted" and "all equal".
//!
//! A *part* is a parameter, the items of a list, or one field of a list of records. The source's
//! own shape decides what is in no part: the edges of a graph, the links of a tree, and the order
//! of a class's method calls.

use super::{Strategy, ValueSource};
use crate::inputs::shape::PartShapes;

impl ValueSource {
    /// Gives each part a shape of its own. The source must follow a shape already.
    pub fn with_part_shapes(mut self, part_shapes: PartShapes) -> Self {
        self.part_shapes = part_shapes;
        self
    }

    /// Sets the user's limit on lengths (`--max-size`).
    pub fn with_max_length(mut self, max_length: usize) -> Self {
        self.max_length = max_length;
        self
    }

    /// Switches to the shape of the value at `path`, if that value has a shape of its own. Returns
    /// the previous strategy, which the caller restores when the value is made.
    #[inline]
    pub fn enter_part(&mut self, path: &[usize]) -> Strategy {
        let previous = self.strategy;
        if let Some(shape) = self.part_shapes.at(path) {
            self.strategy = Strategy::Shaped(shape);
        }
        previous
    }
}
