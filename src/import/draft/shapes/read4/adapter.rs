// Supplies `read4`, and checks the buffer. The buffer has extra room, so the last chunk may go past `n`.

thread_local!(static UNREAD: RefCell<VecDeque<char>> = RefCell::default());

impl Solution {
    pub fn read4(&self, buf4: &mut [char]) -> i32 {
        UNREAD.with_borrow_mut(|unread| {
            let count = unread.len().min(4);
            unread
                .drain(..count)
                .enumerate()
                .for_each(|(at, next)| buf4[at] = next);
            count as i32
        })
    }
}

pub struct Adapter;

impl Adapter {
    pub fn read(file: String, n: i32) -> i32 {
        UNREAD.set(file.chars().collect());
        let mut buf = vec![' '; n as usize + 4];
        let count = Solution {}.read(&mut buf, n);
        if file
            .chars()
            .take(n as usize)
            .zip(buf)
            .any(|(wanted, held)| wanted != held)
        {
            reject("the buffer does not hold the characters that it should have read");
        }
        count
    }
}
