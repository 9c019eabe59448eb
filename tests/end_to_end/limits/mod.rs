//! What verdikt itself may cost, and what it says of a workspace.

mod cache;
mod memory;
mod process_starts;
mod warnings;
