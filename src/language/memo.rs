//! A map that computes each of its values only once, however many threads ask for it.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

/// Values that were computed earlier in this process, by key.
pub struct Memo<T> {
    cells: Mutex<HashMap<String, Arc<OnceLock<T>>>>,
}

impl<T: Clone> Memo<T> {
    pub fn new() -> Self {
        Self {
            cells: Mutex::default(),
        }
    }

    /// Returns the value for `key`. The first caller computes the value, and other callers with
    /// the same key wait for it.
    pub fn get_or_compute(&self, key: &str, compute: impl FnOnce() -> T) -> T {
        let mut cells = self.cells.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = cells.entry(key.to_owned()).or_default().clone();
        // The map is unlocked first, so that a slow computation does not block the other keys.
        drop(cells);
        cell.get_or_init(compute).clone()
    }
}
