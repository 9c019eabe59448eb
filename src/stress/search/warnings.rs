//! Says what a search did not try or compare, so that "nothing found" is not taken for more than it
//! means.
//!
//! A *size* is a length or a count in an input, such as `nums.length`. The *members* are the
//! solutions that take part.

use super::{Finding, Search};
use crate::error::Error;
use crate::inputs::{ReachedSizes, UnreachedSize};

impl Search<'_> {
    /// Returns all warnings for a search that ended with `finding`.
    pub fn warnings(&self, finding: &Finding) -> Vec<Error> {
        let mut warnings = self.general_warnings();
        match finding {
            Finding::Nothing => {
                warnings.extend(self.size_warnings());
                warnings.extend(self.provider.repeat_warning());
                warnings.extend(self.silent_reference_warnings());
            }
            Finding::Slowest(_) if self.has_missed_largest => {
                let message = format!(
                    "no input of the largest size was made, so slower inputs probably exist; raise \
                     --time, or {}",
                    self.suite.how_to_generate_largest_inputs()
                );
                warnings.push(Error::at(self.suite.folder(), message));
            }
            Finding::Slowest(_) | Finding::Counterexample { .. } => {}
        }
        warnings
    }

    /// Returns the warnings about how the inputs were made.
    pub fn input_warnings(&self) -> Vec<Error> {
        let mut warnings = Vec::new();
        warnings.extend(self.provider.line_break_warning());
        warnings.extend(self.provider.shortage_warning());
        warnings
    }

    /// Returns the warnings that hold whatever was found.
    fn general_warnings(&self) -> Vec<Error> {
        let mut warnings = self.input_warnings();
        warnings.extend(self.cross_check.warnings(self.suite));
        for &member in &self.failed_only_warm {
            let message = "this solution failed once in a runtime that had already started, but \
                           passed the same input in a new process; if the solution uses random \
                           numbers, check that it is right for all of them";
            let path = &self.cross_check.members[member].source.path;
            warnings.push(Error::at(path, message));
        }
        warnings
    }

    /// Returns a warning for each reference that finished none of the inputs.
    fn silent_reference_warnings(&self) -> Vec<Error> {
        let mut warnings = Vec::new();
        for (member, solution) in self.cross_check.members.iter().enumerate() {
            if solution.is_reference && self.evidence(member).runs == 0 {
                let message = "this reference ran out of time, memory or stack even on the \
                               smallest inputs, so it checked no answer; look for an endless loop \
                               or an endless recursion";
                warnings.push(Error::at(&solution.source.path, message));
            }
        }
        warnings
    }

    /// Returns a warning for each size that stayed below what the constraints allow.
    fn size_warnings(&self) -> Vec<Error> {
        let mut reached = ReachedSizes::default();
        for member in &self.cross_check.running {
            reached.merge(&member.evidence.reached);
        }
        let needed_inputs = self.provider.requests_until_largest();
        let has_ended_early = self.runs + self.provider.failed_request_count() < needed_inputs;
        let advice = if has_ended_early || self.provider.lists_every_input() {
            "raise --time or --runs".to_owned()
        } else {
            format!(
                "raise --time, or {}",
                self.suite.how_to_generate_largest_inputs()
            )
        };

        let space = self.space();
        // The user who gives `--max-size` knows that larger sizes are not tried.
        let is_wanted = |size: &&UnreachedSize| size.bound <= self.options.max_size;
        let unreached = space.unreached_sizes(&reached);
        let mut messages = Vec::new();
        for size in unreached.iter().filter(is_wanted) {
            messages.push(format!("{}; {advice}", describe_unreached(size)));
        }
        for size in space.capped_sizes(&reached).iter().filter(is_wanted) {
            if unreached.iter().all(|other| other.name != size.name) {
                messages.push(format!(
                    "{}; verdikt generates at most about a million values, so store a larger \
                     input as a case",
                    describe_unreached(size)
                ));
            }
        }
        let has_unknown_sizes = self.suite.problem.interface.has_unstructured_input()
            || !space.unbounded_values().is_empty();
        if messages.is_empty() && has_ended_early && has_unknown_sizes {
            messages.push(format!(
                "the search ended before the largest size was tried; reaching that size takes \
                 {needed_inputs} inputs, so {advice}"
            ));
        }
        let to_warning = |message| Error::at(self.suite.folder(), message);
        messages.into_iter().map(to_warning).collect()
    }
}

fn describe_unreached(size: &UnreachedSize) -> String {
    format!(
        "`{}` can be {}, but the search reached only {}",
        size.name, size.bound, size.reached
    )
}
