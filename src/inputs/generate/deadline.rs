//! Ends the making of an input that would overrun a command's time.

use std::time::Instant;

use super::Generator;

/// The clock is read once in so many steps. So it costs next to nothing, and a small input is always finished.
const STEPS_PER_CHECK: u64 = 1024;

#[derive(Default)]
pub struct Deadline {
    end: Option<Instant>,
    steps: u64,
    has_passed: bool,
}

impl Deadline {
    pub fn has_passed(&self) -> bool {
        self.has_passed
    }
}

impl Generator<'_> {
    /// Past `end` it makes no input, rather than a shorter one, so that a seed never gives two different inputs.
    pub fn until(mut self, end: Option<Instant>) -> Self {
        self.deadline = Deadline {
            end,
            ..Deadline::default()
        };
        self
    }

    /// Counts one step of work, and says whether to give up.
    pub(super) fn is_out_of_time(&mut self) -> bool {
        let deadline = &mut self.deadline;
        deadline.steps += 1;
        if deadline.steps.is_multiple_of(STEPS_PER_CHECK) {
            deadline.has_passed = deadline.end.is_some_and(|end| Instant::now() >= end);
        }
        if deadline.has_passed {
            // This ends every loop that would try again.
            self.refusals_left = 0;
        }
        deadline.has_passed
    }
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use fastrand::Rng;

    use super::*;
    use crate::constraints::tests::interface;
    use crate::inputs::generate::Scale;
    use crate::inputs::space::Space;

    #[test]
    fn a_deadline_ends_a_large_draw_and_changes_no_other() {
        let interface = interface(
            "a: integer[]",
            "a.length <= 5000 ; 0 <= a[i] <= 10^6 ; unique(a)",
        )
        .unwrap();
        let space = Space::new(&interface, Vec::new());
        let draw = |scale, end| {
            Generator::new(&space, Rng::with_seed(1), scale, usize::MAX)
                .until(end)
                .input()
        };
        let (now, far_off) = (Instant::now(), Instant::now() + Duration::from_secs(3600));
        assert_eq!(draw(Scale::Full, Some(now)), None);
        for (scale, end) in [(Scale::Full, far_off), (Scale::UpTo(20), now)] {
            assert_eq!(draw(scale, Some(end)), Some(draw(scale, None).unwrap()));
        }
    }
}
