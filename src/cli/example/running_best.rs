// Kadane's method: the best run that ends here either extends the last one or starts afresh.
// O(n) time, O(1) space.

impl Solution {
    pub fn max_sub_array(nums: Vec<i32>) -> i32 {
        let (mut best, mut ending_here) = (i32::MIN, 0);
        for number in nums {
            ending_here = number + ending_here.max(0);
            best = best.max(ending_here);
        }
        best
    }
}
