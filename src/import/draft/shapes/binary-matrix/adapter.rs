// Supplies `BinaryMatrix`, which allows 1000 calls of `get`.

use std::cell::Cell;

pub struct BinaryMatrix {
    rows: Vec<Vec<i32>>,
    calls: Cell<u32>,
}

impl BinaryMatrix {
    pub fn get(&self, row: i32, col: i32) -> i32 {
        if self.calls.replace(self.calls.get() + 1) == 1000 {
            reject("it called `get` more than 1000 times");
        }
        let cell = self
            .rows
            .get(row as usize)
            .and_then(|row| row.get(col as usize));
        *cell.unwrap_or_else(|| reject("it called `get` outside the matrix"))
    }

    pub fn dimensions(&self) -> Vec<i32> {
        vec![self.rows.len() as i32, self.rows[0].len() as i32]
    }
}

pub struct Adapter;

impl Adapter {
    pub fn left_most_column_with_one(mat: Vec<Vec<i32>>) -> i32 {
        Solution::left_most_column_with_one(&BinaryMatrix {
            rows: mat,
            calls: Cell::new(0),
        })
    }
}
