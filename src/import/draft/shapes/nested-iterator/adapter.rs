// The answer is the list of all the values that the iterator returns.

pub struct Adapter;

impl Adapter {
    pub fn all_items(nested_list: Vec<NestedInteger>) -> Vec<i32> {
        let iterator = &mut NestedIterator::new(nested_list);
        let mut items = Vec::new();
        while iterator.has_next() {
            items.push(NestedIterator::next(iterator));
        }
        items
    }
}
