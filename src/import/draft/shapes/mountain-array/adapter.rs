// Supplies `MountainArray`, which allows 100 calls of `get`.

use std::cell::Cell;

pub struct MountainArray {
    items: Vec<i32>,
    calls: Cell<u32>,
}

impl MountainArray {
    pub fn get(&self, index: i32) -> i32 {
        if self.calls.replace(self.calls.get() + 1) == 100 {
            reject("it called `get` more than 100 times");
        }
        *self
            .items
            .get(index as usize)
            .unwrap_or_else(|| reject("it called `get` outside the array"))
    }

    pub fn length(&self) -> i32 {
        self.items.len() as i32
    }
}

pub struct Adapter;

impl Adapter {
    pub fn find_in_mountain_array(mountain_arr: Vec<i32>, target: i32) -> i32 {
        Solution::find_in_mountain_array(
            target,
            &MountainArray {
                items: mountain_arr,
                calls: Cell::new(0),
            },
        )
    }
}
