// The answer is the list of all the values that the iterator returns.

pub struct Adapter;

impl Adapter {
    pub fn all_items(v1: Vec<i32>, v2: Vec<i32>) -> Vec<i32> {
        let iterator = &mut ZigzagIterator::new(v1, v2);
        let mut items = Vec::new();
        while iterator.has_next() {
            items.push(ZigzagIterator::next(iterator));
        }
        items
    }
}
