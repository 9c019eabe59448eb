// Supplies `knows`, which looks up its answer in `graph`.

thread_local!(static GRAPH: RefCell<Vec<Vec<i32>>> = RefCell::default());

impl Solution {
    pub fn knows(&self, a: i32, b: i32) -> bool {
        let cell = GRAPH.with_borrow(|graph| graph.get(a as usize)?.get(b as usize).copied());
        cell.unwrap_or_else(|| reject("it asked `knows` about nobody of the party")) == 1
    }
}

pub struct Adapter;

impl Adapter {
    pub fn find_celebrity(graph: Vec<Vec<i32>>) -> i32 {
        let n = graph.len() as i32;
        GRAPH.set(graph);
        Solution {}.find_celebrity(n)
    }
}
