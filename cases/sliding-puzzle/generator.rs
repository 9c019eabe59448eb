// Scrambles the solved board with up to `size` random moves, so small sizes stay close to solved.
// Moves never make a board unsolvable, so one time in four two tiles then trade places, which does.

const NEIGHBOURS: [&[usize]; 6] = [&[1, 3], &[0, 2, 4], &[1, 5], &[0, 4], &[1, 3, 5], &[2, 4]];

pub fn generate(seed: u64, size: usize) -> Vec<Vec<i32>> {
    let mut random = SplitMix64(seed);
    let mut tiles = [1, 2, 3, 4, 5, 0];

    let (mut gap, mut previous) = (5, 5);
    for _ in 0..random.below(size + 1) {
        // Undoing the last move would keep the walk near its start.
        let mut onward = NEIGHBOURS[gap].to_vec();
        onward.retain(|&cell| cell != previous);
        let cell = onward[random.below(onward.len())];
        tiles.swap(gap, cell);
        (previous, gap) = (gap, cell);
    }
    if random.below(4) == 0 {
        tiles.swap((gap + 1) % 6, (gap + 2) % 6);
    }
    tiles.chunks(3).map(<[i32]>::to_vec).collect()
}

/// Mixes well enough that consecutive seeds give unrelated boards.
struct SplitMix64(u64);

impl SplitMix64 {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_add(0x9E37_79B9_7F4A_7C15);
        let mut bits = self.0;
        bits = (bits ^ (bits >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        bits = (bits ^ (bits >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        ((bits ^ (bits >> 31)) % bound as u64) as usize
    }
}
