// Supplies `guess`: -1 for a number above `pick`, 1 for one below it, and 0 for `pick`.

use std::cell::Cell;

thread_local!(static PICK: Cell<i32> = const { Cell::new(0) });

pub fn guess(num: i32) -> i32 {
    PICK.get().cmp(&num) as i32
}

pub struct Adapter;

impl Adapter {
    pub fn guess_number(n: i32, pick: i32) -> i32 {
        PICK.set(pick);
        // LeetCode declares it `unsafe`.
        unsafe { Solution::guessNumber(n) }
    }
}
