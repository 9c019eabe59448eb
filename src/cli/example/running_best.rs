// Kadane's algorithm. The best subarray that ends at a number is either that number alone, or
// that number added to the best subarray that ends just before it.
// O(n) time, O(1) space.

impl Solution {
    pub fn max_sub_array(nums: Vec<i32>) -> i32 {
        let mut best = i32::MIN;
        let mut ending_here = 0;
        for number in nums {
            ending_here = number + ending_here.max(0);
            best = best.max(ending_here);
        }
        best
    }
}
