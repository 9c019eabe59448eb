//! A request for one input: its seed and how large it should be.

/// How large an input should be. The constraints take priority: no length is below its minimum or
/// above its maximum, whatever the target is.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TargetSize {
    /// Each length is at most this much above its minimum, and numbers stay near zero.
    Tiny(usize),
    /// Each length is at most this much above its minimum.
    UpTo(usize),
    /// The lengths at every depth are near this number.
    About(usize),
    /// Most lengths are at their maximum.
    MostlyMax,
    /// All lengths are at their maximum, and so is every parameter that is a whole number.
    Max,
}

/// Everything that decides one input of a problem. The same request always gives the same input.
#[derive(Clone, Copy)]
pub struct InputRequest {
    pub seed: u64,
    pub size: TargetSize,
    /// Whether the input is an edited copy of a stored case, and not a new input.
    pub is_variation: bool,
}

impl InputRequest {
    /// Returns a request for a new input, which is not based on a stored case.
    pub fn new(seed: u64, size: TargetSize) -> Self {
        Self {
            seed,
            size,
            is_variation: false,
        }
    }
}
