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

/// Where an input comes from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    /// The input is newly generated.
    New,
    /// The input is newly generated, and then edited so that its parts are related to each other.
    Related,
    /// The input is an edited copy of a stored case.
    StoredCase,
    /// The input is the one at this index in the list of the problem's smallest inputs.
    Smallest(usize),
}

/// Everything that decides one input of a problem. The same request always gives the same input.
#[derive(Clone, Copy)]
pub struct InputRequest {
    pub seed: u64,
    pub size: TargetSize,
    pub origin: Origin,
    /// Whether an input of another size may be given if this input has come up before.
    pub is_replaceable: bool,
}

impl InputRequest {
    /// Returns a request for a new input, which is not based on a stored case.
    pub fn new(seed: u64, size: TargetSize) -> Self {
        Self {
            seed,
            size,
            origin: Origin::New,
            is_replaceable: false,
        }
    }
}
