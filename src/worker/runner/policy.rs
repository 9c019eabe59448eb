//! The few settings by which a command can change how a [`Runner`](super::Runner) calls a program.

/// How calls are isolated from each other, and when the runner gives up.
#[derive(Debug, Clone, Copy)]
pub struct RunPolicy {
    pub isolation: Isolation,
    /// After this many timeouts, the remaining inputs are skipped, because they are not worth the
    /// wait.
    pub max_timeouts: usize,
    /// Whether the worker may collect the answers of quick calls and send them together. This is
    /// faster, but does not show which call failed or printed. So the runner turns this setting off
    /// at the first failure or print.
    pub may_hold_answers: bool,
    /// Whether a stdin/stdout program may run in a runtime that has already started, such as a fork
    /// of a Python interpreter. That is much faster. But the measured time and memory then leave
    /// out work that a judge would count, such as imports. This has no effect with [`Isolation`].
    pub may_run_warm: bool,
}

/// How much of the state that earlier calls left behind is reset before each call.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Isolation {
    /// Nothing is reset. Calls share one process and its global variables.
    None,
    /// The solution's static and global variables are reset. An interpreter reloads the solution,
    /// which is quicker than starting again. Native code gets a new process.
    State,
    /// Each call gets a new process.
    Process,
}

impl RunPolicy {
    /// The policy for stored cases.
    pub const DEFAULT: Self = Self {
        isolation: Isolation::None,
        max_timeouts: 3,
        may_hold_answers: false,
        may_run_warm: false,
    };

    /// The policy that runs every input, even after many timeouts. The caller decides what a
    /// timeout means.
    pub const RUN_ALL: Self = Self {
        max_timeouts: usize::MAX,
        ..Self::DEFAULT
    };

    /// The policy for searching very many inputs, of which hardly any will fail.
    pub const SEARCH: Self = Self {
        may_hold_answers: true,
        may_run_warm: true,
        ..Self::RUN_ALL
    };

    /// The policy for a checker, a validator or a generator. One timeout shows that such a program
    /// is broken.
    pub const HELPER: Self = Self {
        max_timeouts: 1,
        may_run_warm: true,
        ..Self::DEFAULT
    };
}
