// Brute force. For each start, adds one number at a time, and keeps the largest sum.
// O(n²) time, O(1) space.

impl Solution {
    pub fn max_sub_array(nums: Vec<i32>) -> i32 {
        let mut best = i32::MIN;
        for start in 0..nums.len() {
            let mut sum = 0;
            for number in &nums[start..] {
                sum += number;
                best = best.max(sum);
            }
        }
        best
    }
}
