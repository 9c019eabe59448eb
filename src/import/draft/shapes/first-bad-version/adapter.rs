// Supplies `isBadVersion`, which is true for version `bad` and all later versions.

use std::cell::Cell;

thread_local!(static BAD: Cell<i32> = const { Cell::new(0) });

impl Solution {
    #[allow(non_snake_case)]
    pub fn isBadVersion(&self, version: i32) -> bool {
        version >= BAD.get()
    }
}

pub struct Adapter;

impl Adapter {
    pub fn first_bad_version(n: i32, bad: i32) -> i32 {
        BAD.set(bad);
        Solution {}.first_bad_version(n)
    }
}
