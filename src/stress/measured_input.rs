//! A generated input on its way through a search, with what is known about it.
//!
//! The *members* are the solutions that take part, and are identified by their index.

use super::cost::Features;
use super::evidence::Stage;
use crate::inputs::{InputSpace, ReachedSizes};
use crate::model::Value;
use crate::problem::Interface;

pub struct MeasuredInput {
    pub input: Vec<Value>,
    /// The numbers from which a member's time on this input is predicted.
    pub features: Features,
    /// The lengths and counts that a report shows.
    pub sizes: ReachedSizes,
    /// How far each member has got with this input.
    pub stages: Vec<Stage>,
    /// Whether the search has counted this input as tried.
    pub is_counted: bool,
    /// Whether the input is run however long it takes, because it is one of the first large inputs or
    /// needs a second look.
    pub is_required: bool,
    /// Whether the input must run again even for the members that have answered it.
    pub needs_second_look: bool,
}

impl MeasuredInput {
    pub fn new(
        input: Vec<Value>,
        interface: &Interface,
        space: &InputSpace,
        member_count: usize,
    ) -> Self {
        let mut sizes = ReachedSizes::default();
        space.record_sizes(&input, &mut sizes);
        Self {
            features: Features::measure(interface, &input),
            input,
            sizes,
            stages: vec![Stage::NotAnswered; member_count],
            is_counted: false,
            is_required: false,
            needs_second_look: false,
        }
    }

    /// Prepares an input on which something failed for being run again.
    pub fn ask_for_second_look(&mut self) {
        self.is_required = true;
        self.needs_second_look = true;
        for stage in &mut self.stages {
            if *stage == Stage::Failed {
                *stage = Stage::NotAnswered;
            }
        }
    }
}
