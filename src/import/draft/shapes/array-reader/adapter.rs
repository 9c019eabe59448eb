// Supplies `ArrayReader`, whose `get` returns 2^31 - 1 for an index outside `secret`.

pub struct ArrayReader(Vec<i32>);

impl ArrayReader {
    pub fn get(&self, index: i32) -> i32 {
        self.0.get(index as usize).copied().unwrap_or(i32::MAX)
    }
}

pub struct Adapter;

impl Adapter {
    pub fn search(secret: Vec<i32>, target: i32) -> i32 {
        Solution::search(&ArrayReader(secret), target)
    }
}
