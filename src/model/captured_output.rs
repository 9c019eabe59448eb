//! Keeps what a solution prints, in a bounded amount of memory.

/// What a solution printed during one call. If there is too much, only the start and the end are kept.
#[derive(Debug, Clone, Default)]
pub struct CapturedOutput {
    head: Vec<u8>,
    tail: Vec<u8>,
    total_bytes: u64,
    /// Whether up to `MAX_BYTES` are kept, and not only the start and the end.
    keeps_everything: bool,
}

impl CapturedOutput {
    /// A report has room for about this much of the start, and as much of the end.
    const BYTES_AT_EACH_END: usize = 1500;
    /// This limit holds even when everything should be kept. The problem's limit on a solution's
    /// output is not enough: in an interactive problem, the speaker's name is added to each line,
    /// which can make the text far longer than the output.
    const MAX_BYTES: usize = 64 << 20;

    pub fn new(keeps_everything: bool) -> Self {
        Self {
            keeps_everything,
            ..Self::default()
        }
    }

    /// Returns the output so far, and leaves `self` empty for the next call.
    pub fn take(&mut self) -> Self {
        std::mem::replace(self, Self::new(self.keeps_everything))
    }

    pub fn push(&mut self, bytes: &[u8]) {
        self.total_bytes += bytes.len() as u64;

        let head_capacity = if self.keeps_everything {
            Self::MAX_BYTES
        } else {
            Self::BYTES_AT_EACH_END
        };
        let room_in_head = head_capacity - self.head.len();
        let (for_head, rest) = bytes.split_at(room_in_head.min(bytes.len()));
        self.head.extend_from_slice(for_head);

        let for_tail = &rest[rest.len().saturating_sub(Self::BYTES_AT_EACH_END)..];
        self.tail.extend_from_slice(for_tail);
        let excess = self.tail.len().saturating_sub(Self::BYTES_AT_EACH_END);
        self.tail.drain(..excess);
    }

    /// Returns how many bytes were printed, including those that were not kept.
    pub fn total_bytes(&self) -> u64 {
        self.total_bytes
    }

    /// Returns the kept output, with a line in the middle that says how much is missing, if any is.
    pub fn text(&self) -> String {
        let omitted = self.total_bytes - (self.head.len() + self.tail.len()) as u64;
        let mut bytes = self.head.clone();
        if omitted > 0 {
            bytes.extend_from_slice(format!("\n… {omitted} bytes …\n").as_bytes());
        }
        bytes.extend_from_slice(&self.tail);
        String::from_utf8_lossy(&bytes).into_owned()
    }
}
