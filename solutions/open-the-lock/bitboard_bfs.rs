// Breadth-first search that handles a whole level of states at once. The current level, called the
// frontier, is a bit set with one bit for each code. Turning a wheel in all of those codes then
// takes only a few shifts and masks.
//
// Cost: a level takes 25 steps on 256 bits each, no matter how many states it has. The code uses
// AVX2 instructions if the processor has them. With AVX2, the whole search takes less time than
// freeing the strings of 500 dead ends.

/// A set of codes `abcd` whose digit sums have the same parity.
///
/// Every move changes the digit sum from even to odd, or from odd to even. So one level of the
/// search needs only 5,000 of the 10,000 bits.
///
/// A digit is determined by its remainders by 5 and by 2, and turning a wheel changes each
/// remainder by one. In this layout, a turn from 9 to 0 therefore costs no more than other turns:
///
/// ```text
/// block  [a % 5][b % 5]
/// word   2 * (a % 2) + b % 2
/// bit    5 * c + d % 5          (d % 2 follows from the set's parity)
/// ```
type Set = [[Block; 5]; 5];
type Block = [u64; 4];

/// The 50 bits of a word that stand for codes.
const USED: u64 = (1 << 50) - 1;
/// `FIRST` has the bits where `d % 5` is 0, and `LAST` has the bits where it is 4.
const FIRST: u64 = USED / 0b11111;
const LAST: u64 = FIRST << 4;

impl Solution {
    pub fn open_lock(deadends: Vec<String>, target: String) -> i32 {
        #[cfg(target_arch = "x86_64")]
        if is_x86_feature_detected!("avx2") {
            // SAFETY: the processor has AVX2, which is all that `advance_avx2` requires.
            return search(deadends, &target, |frontier, unseen, next| unsafe {
                advance_avx2(frontier, unseen, next)
            });
        }
        search(deadends, &target, advance_portable)
    }
}

/// Where a code's bit is, in a pair of sets indexed by parity.
#[derive(Clone, Copy)]
struct Place {
    parity: usize,
    word: usize,
    mask: u64,
}

impl Place {
    // Without this attribute, the compiler makes a function call for each dead end.
    #[inline(always)]
    fn of(code: &str) -> Self {
        // These tables are indexed by two digits. They avoid divisions for each dead end.
        const WORD: [u8; 100] = {
            let mut table = [0; 100];
            let mut ab = 0;
            while ab < 100 {
                let (a, b) = (ab / 10, ab % 10);
                table[ab as usize] = 4 * (5 * (a % 5) + b % 5) + 2 * (a % 2) + b % 2;
                ab += 1;
            }
            table
        };
        const MASK: [u64; 100] = {
            let mut table = [0; 100];
            let mut cd = 0;
            while cd < 100 {
                table[cd] = 1 << (5 * (cd / 10) + cd % 5);
                cd += 1;
            }
            table
        };

        let digits: [u8; 4] = code.as_bytes().try_into().expect("a code has four digits");
        let [a, b, c, d] = digits.map(|digit| usize::from(digit & 0xF));
        Self {
            parity: (a + b + c + d) % 2,
            word: usize::from(WORD[10 * a + b]),
            mask: MASK[10 * c + d],
        }
    }

    fn is_in(self, set: &Set) -> bool {
        set.as_flattened().as_flattened()[self.word] & self.mask != 0
    }

    fn remove_from(self, set: &mut Set) {
        set.as_flattened_mut().as_flattened_mut()[self.word] &= !self.mask;
    }
}

fn search(
    deadends: Vec<String>,
    target: &str,
    advance: impl Fn(&Set, &mut Set, &mut Set) -> bool,
) -> i32 {
    let mut unseen: [Set; 2] = [[[[USED; 4]; 5]; 5]; 2];
    for code in deadends {
        let dead = Place::of(&code);
        dead.remove_from(&mut unseen[dead.parity]);
    }
    let (start, target) = (Place::of("0000"), Place::of(target));
    if !start.is_in(&unseen[0]) {
        return -1;
    }
    start.remove_from(&mut unseen[0]);

    let (mut frontier, mut next) = (&mut Set::default(), &mut Set::default());
    frontier[0][0][0] = start.mask;
    let mut moves = 0;
    while moves % 2 != target.parity || !target.is_in(frontier) {
        moves += 1;
        if !advance(frontier, &mut unseen[moves % 2], next) {
            return -1;
        }
        (frontier, next) = (next, frontier);
    }
    moves as i32
}

/// Moves the neighbours of `frontier` from `unseen` to `next`, and says whether there were any.
fn advance_portable(frontier: &Set, unseen: &mut Set, next: &mut Set) -> bool {
    let mut any = 0;
    for a in 0..5 {
        let (a_down, a_up) = around(a);
        for b in 0..5 {
            let (b_down, b_up) = around(b);
            for word in 0..4 {
                let here = frontier[a][b][word];
                let by_a = frontier[a_down][b][word ^ 2] | frontier[a_up][b][word ^ 2];
                let by_b = frontier[a][b_down][word ^ 1] | frontier[a][b_up][word ^ 1];
                // Bits that are shifted past bit 49 need no mask, because `unseen` never has them.
                let by_c = (here << 5) | (here >> 45) | (here >> 5) | (here << 45);
                let (first, last) = (here & FIRST, here & LAST);
                let by_d =
                    ((here ^ last) << 1) | (last >> 4) | ((here ^ first) >> 1) | (first << 4);

                let reached = (by_a | by_b | by_c | by_d) & unseen[a][b][word];
                unseen[a][b][word] ^= reached;
                next[a][b][word] = reached;
                any |= reached;
            }
        }
    }
    any != 0
}

/// Returns the previous and the next remainder by 5. The remainder after 4 is 0.
fn around(remainder: usize) -> (usize, usize) {
    let down = if remainder == 0 { 4 } else { remainder - 1 };
    let up = if remainder == 4 { 0 } else { remainder + 1 };
    (down, up)
}

/// Does the same as [`advance_portable`], but on the four words of a block at once.
#[cfg(target_arch = "x86_64")]
#[target_feature(enable = "avx2")]
fn advance_avx2(frontier: &Set, unseen: &mut Set, next: &mut Set) -> bool {
    use std::arch::x86_64::{
        __m256i, _mm256_and_si256 as and, _mm256_or_si256 as or,
        _mm256_permute4x64_epi64 as permute, _mm256_set1_epi64x as splat, _mm256_slli_epi64 as shl,
        _mm256_srli_epi64 as shr, _mm256_testz_si256 as disjoint, _mm256_xor_si256 as xor,
    };
    use std::mem::transmute;

    // SAFETY: both types are 32 bytes, and any bits are a valid value of either.
    let vector = |block| unsafe { transmute::<Block, __m256i>(block) };
    // SAFETY: as above.
    let block = |vector| unsafe { transmute::<__m256i, Block>(vector) };

    let mut any = splat(0);
    for a in 0..5 {
        let (a_down, a_up) = around(a);
        for b in 0..5 {
            let (b_down, b_up) = around(b);
            let here = vector(frontier[a][b]);
            let by_a = or(vector(frontier[a_down][b]), vector(frontier[a_up][b]));
            let by_a = permute::<0b01_00_11_10>(by_a); // word ^ 2
            let by_b = or(vector(frontier[a][b_down]), vector(frontier[a][b_up]));
            let by_b = permute::<0b10_11_00_01>(by_b); // word ^ 1
            let c_up = or(shl::<5>(here), shr::<45>(here));
            let c_down = or(shr::<5>(here), shl::<45>(here));
            let first = and(here, splat(FIRST as i64));
            let last = and(here, splat(LAST as i64));
            let d_up = or(shl::<1>(xor(here, last)), shr::<4>(last));
            let d_down = or(shr::<1>(xor(here, first)), shl::<4>(first));
            let neighbours = or(or(by_a, by_b), or(or(c_up, c_down), or(d_up, d_down)));

            let open = vector(unseen[a][b]);
            let reached = and(neighbours, open);
            unseen[a][b] = block(xor(open, reached));
            next[a][b] = block(reached);
            any = or(any, reached);
        }
    }
    disjoint(any, any) == 0
}
