//! Whether `bench --growth` tells a solution that is too slow from one that is not.

use std::time::{Duration, Instant};

use serde_json::{Value, json};

use crate::rig::Rig;

/// The parameters as `problem.json` and as Rust have them, and the constraints.
struct Problem(
    &'static [(&'static str, &'static str)],
    &'static str,
    &'static [&'static str],
);

const NUMS: &[(&str, &str)] = &[("nums", "integer[]")];
const LIST: Problem = Problem(
    NUMS,
    "mut nums: Vec<i32>",
    &["1 <= nums.length <= 3 * 10^5", "0 <= nums[i] <= 10^9"],
);
const TEXT: Problem = Problem(
    &[("s", "string")],
    "s: String",
    &["1 <= s.length <= 10^6", "s matches \"^[a-z]*$\""],
);
const SORT: &str = "nums.sort(); checksum(&nums)";
const COMMON: &str = "
fn checksum(nums: &[i32]) -> i64 { nums.iter().fold(0, |sum, &x| (sum * 31 + x as i64) % 1_000_000_007) }
fn quicksort(v: &mut [i32], pivot: fn(usize) -> usize) {
    if v.len() < 2 { return }
    v.swap(0, pivot(v.len()));
    let mut less = 0;
    for i in 1..v.len() { if v[i] < v[0] { less += 1; v.swap(less, i) } }
    v.swap(0, less);
    quicksort(&mut v[..less], pivot);
    quicksort(&mut v[less + 1..], pivot);
}";

/// What is slow about it, its problem, a body that is too slow, and one that takes under a third of the limit.
const PLANTED: [(&str, Problem, &str, &str); 20] = [
    (
        "every pair",
        LIST,
        "(0..nums.len()).map(|i| nums[..i].iter().filter(|&&x| x % 97 == nums[i] % 97).count() as i64).sum()",
        "let mut seen = [0; 97]; nums.iter().map(|&x| { seen[x as usize % 97] += 1; seen[x as usize % 97] - 1 }).sum()",
    ),
    (
        "a first pivot, on sorted input",
        Problem(
            NUMS,
            LIST.1,
            &[
                "1 <= nums.length <= 3 * 10^5",
                "0 <= nums[i] <= 10^9",
                "unique(nums)",
            ],
        ),
        "quicksort(&mut nums, |_| 0); checksum(&nums)",
        SORT,
    ),
    (
        "a scattered pivot, on all-equal input",
        LIST,
        "quicksort(&mut nums, |n| n * 2654435761 % 1000003 % n); checksum(&nums)",
        SORT,
    ),
    (
        "insertion, on reversed input",
        LIST,
        "for mut i in 1..nums.len() { while i > 0 && nums[i - 1] > nums[i] { nums.swap(i - 1, i); i -= 1 } } checksum(&nums)",
        "let mut heap = BinaryHeap::from(nums); nums = std::iter::from_fn(|| heap.pop()).collect(); nums.reverse(); checksum(&nums)",
    ),
    (
        "an early exit, on distinct input",
        LIST,
        "(0..nums.len()).any(|i| nums[..i].iter().any(|&x| black_box(x) == nums[i])) as i64",
        "(BTreeSet::from_iter(&nums).len() < nums.len()) as i64",
    ),
    (
        "rescanning a run, on all-equal input",
        LIST,
        "(0..nums.len()).map(|i| nums[i..].iter().take_while(|&&x| x == nums[i]).count()).max().unwrap() as i64",
        "nums.chunk_by(|a, b| a == b).map(|run| run.len()).max().unwrap() as i64",
    ),
    (
        "rescanning a rise, on sorted input",
        LIST,
        "(0..nums.len()).map(|i| nums[i..].windows(2).take_while(|w| w[0] < w[1]).count() + 1).max().unwrap() as i64",
        "nums.chunk_by(|a, b| a < b).map(|run| run.len()).max().unwrap() as i64",
    ),
    (
        "each window anew, with k half way",
        Problem(
            &[("nums", "integer[]"), ("k", "integer")],
            "nums: Vec<i32>, k: i32",
            &["1 <= k <= nums.length <= 5 * 10^5", "0 <= nums[i] <= 10^9"],
        ),
        "nums.windows(k as usize).map(|w| w.iter().map(|&x| x as i64).sum()).max().unwrap()",
        "let mut sums = vec![0]; for x in nums { sums.push(sums[sums.len() - 1] + x as i64) } sums.windows(k as usize + 1).map(|w| w[k as usize] - w[0]).max().unwrap()",
    ),
    (
        "a search tree with no balance, on sorted input",
        LIST,
        "let mut tree = vec![(nums[0], [0, 0])]; for x in nums { let mut at = 0; while tree[at].0 != x { let side = (x > tree[at].0) as usize; if tree[at].1[side] == 0 { tree[at].1[side] = tree.len(); tree.push((x, [0, 0])) } at = tree[at].1[side] } } tree.len() as i64",
        "HashSet::<_>::from_iter(nums).len() as i64",
    ),
    (
        "removing from the front",
        Problem(
            NUMS,
            LIST.1,
            &["1 <= nums.length <= 10^6", "0 <= nums[i] <= 10^9"],
        ),
        "let mut sum = 0; while !nums.is_empty() { sum += nums.remove(0) as i64 } sum",
        "let mut by_place = BTreeMap::new(); for (i, &x) in nums.iter().enumerate() { by_place.insert((x, i), x as i64); } by_place.values().sum()",
    ),
    // The quick one is quadratic too, until it has met every value.
    (
        "searching all earlier items",
        Problem(
            NUMS,
            LIST.1,
            &["1 <= nums.length <= 3 * 10^5", "0 <= nums[i] <= 2000"],
        ),
        "(0..nums.len()).filter(|&i| nums[..i].iter().filter(|&&x| x == nums[i]).count() == 0).count() as i64",
        "let mut seen = vec![]; for x in nums { if seen.iter().all(|&y| y != x) { seen.push(x) } } seen.len() as i64",
    ),
    (
        "matching each suffix, on repeated letters",
        TEXT,
        "let s = s.as_bytes(); (1..s.len()).map(|i| s[i..].iter().zip(s).take_while(|(a, b)| a == b).count() as i64).sum()",
        "let s = s.as_bytes(); let (mut z, mut from, mut to) = (vec![0; s.len()], 0, 0); for i in 1..s.len() { if i < to { z[i] = z[i - from].min(to - i) } while s.get(i + z[i]) == Some(&s[z[i]]) { z[i] += 1 } if i + z[i] > to { (from, to) = (i, i + z[i]) } } z.iter().sum::<usize>() as i64",
    ),
    (
        "copying a string at each step",
        TEXT,
        "let mut turned = String::new(); for c in s.chars() { turned = format!(\"{c}{turned}\") } (turned == s) as i64",
        "s.chars().eq(s.chars().rev()) as i64",
    ),
    (
        "walking to the root, on a chain",
        Problem(
            &[("up", "integer[]")],
            "up: Vec<i32>",
            &[
                "2 <= up.length <= 2 * 10^5",
                "up[0] == -1",
                "for 1 <= i < up.length: 0 <= up[i] < i",
            ],
        ),
        "let mut sum = 0; for mut at in 0..up.len() { while at > 0 { at = up[at] as usize; sum += 1 } } sum",
        "let mut depth = vec![0; up.len()]; for i in 1..up.len() { depth[i] = depth[up[i] as usize] + 1 } depth.iter().sum()",
    ),
    (
        "pairs of neighbours, on a star",
        Problem(
            &[("n", "integer"), ("edges", "integer[][]")],
            "n: i32, edges: Vec<Vec<i32>>",
            &[
                "2 <= n <= 2 * 10^5",
                "let [u, v] = edges[i]",
                "0 <= u, v < n",
                "tree(n, u, v)",
            ],
        ),
        "let mut near = vec![vec![]; n as usize]; for e in edges { near[e[0] as usize].push(e[1]); near[e[1] as usize].push(e[0]) } near.iter().map(|all| all.iter().map(|a| all.iter().filter(|&b| a < b).count() as i64).sum::<i64>()).sum()",
        "let mut degree = vec![0_i64; n as usize]; for at in edges.concat() { degree[at as usize] += 1 } degree.iter().map(|d| d * (d - 1) / 2).sum()",
    ),
    (
        "recursion with no memory",
        Problem(&[("n", "integer")], "n: i32", &["1 <= n <= 60"]),
        "if n < 3 { 1 } else { Self::f(n - 1) + Self::f(n - 2) }",
        "(1..n).fold((1, 0), |(a, b), _| (a + b, a)).0",
    ),
    (
        "every divisor, on a prime",
        Problem(&[("n", "long")], "n: i64", &["2 <= n <= 10^15"]),
        "(2..n).all(|d| n % d != 0) as i64",
        "(2..=n.isqrt()).all(|d| n % d != 0) as i64",
    ),
    (
        "every triple",
        Problem(
            NUMS,
            LIST.1,
            &["3 <= nums.length <= 5000", "0 <= nums[i] <= 10^6"],
        ),
        "let mut found = 0; for i in 0..nums.len() { for j in 0..i { for k in 0..j { found += (nums[k] + nums[j] == nums[i]) as i64 } } } found",
        "let (mut sums, mut found) = (vec![0; 2_000_001], 0); for i in 0..nums.len() { found += sums[nums[i] as usize]; for k in 0..i { sums[(nums[k] + nums[i]) as usize] += 1 } } found",
    ),
    (
        "each corner's sum anew",
        Problem(
            &[("grid", "integer[][]")],
            "mut grid: Vec<Vec<i32>>",
            &[
                "let n = grid[i].length",
                "1 <= grid.length, n <= 700",
                "0 <= grid[i][j] <= 100",
            ],
        ),
        "let mut sum = 0; for i in 0..grid.len() { for j in 0..grid[0].len() { sum += grid[..=i].iter().map(|row| row[..=j].iter().sum::<i32>() as i64).sum::<i64>() } } sum",
        "let mut sum = 0; for i in 0..grid.len() { for j in 0..grid[0].len() { sum += grid[i][j] as i64 * ((grid.len() - i) * (grid[0].len() - j)) as i64 } } sum",
    ),
    (
        "every subset",
        Problem(
            NUMS,
            LIST.1,
            &["1 <= nums.length <= 40", "0 <= nums[i] <= 10^9"],
        ),
        "(0..1_u64 << nums.len()).filter(|set| (0..nums.len()).map(|i| (set >> i & 1) * nums[i] as u64).sum::<u64>() % 7 == 0).count() as i64",
        "let remainders = |half: &[i32]| { let mut ways = [0; 7]; for set in 0..1_u64 << half.len() { ways[(0..half.len()).map(|i| (set >> i & 1) as usize * half[i] as usize).sum::<usize>() % 7] += 1 } ways }; let (a, b) = nums.split_at(nums.len() / 2); let (a, b) = (remainders(a), remainders(b)); (0..7).map(|r| a[r] * b[(7 - r) % 7]).sum()",
    ),
];

pub fn planted() {
    let rig = Rig::new();
    let (mut caught, mut accused, mut times, mut slowest_quick) = (0, 0, Vec::new(), 0);
    for (number, (what, Problem(params, in_rust, constraints), slow, quick)) in
        PLANTED.iter().enumerate()
    {
        let problem = format!("p{number}");
        let params = params
            .iter()
            .map(|(name, ty)| json!({"name": name, "type": ty}))
            .collect::<Value>();
        let file = json!({"name": "f", "params": params, "return": {"type": "long"}, "constraints": constraints});
        rig.write(&format!("cases/{problem}/problem.json"), &file.to_string());
        for (file, body) in [("slow.rs", slow), ("quick.rs", quick)] {
            let text = format!(
                "use std::hint::black_box;\nimpl Solution {{ pub fn f({in_rust}) -> i64 {{ {body} }} }}{COMMON}"
            );
            rig.write(&format!("solutions/{problem}/{file}"), &text);
        }
        let start = Instant::now();
        let output = rig
            .verdikt(&["bench", &problem, "--growth", "--format", "json"])
            .output()
            .unwrap();
        times.push(start.elapsed());
        let document: Value = serde_json::from_slice(&output.stdout).unwrap();
        assert_eq!(
            document["problems"][0]["counterexamples"],
            json!([]),
            "{what}: {}",
            document["errors"]
        );
        let rows = document["problems"][0]["solutions"].as_array().unwrap();
        let [slow, quick] = ["slow.rs", "quick.rs"]
            .map(|file| &rows.iter().find(|row| row["solution"] == file).unwrap()["growth"]);
        assert!(slow.is_object() && quick.is_object(), "{what}: {document}");
        caught += usize::from(slow["withinLimit"] == false);
        accused += usize::from(quick["withinLimit"] == false);
        slowest_quick = slowest_quick.max(quick["timeAtMaxNs"].as_u64().unwrap_or(0));
        println!(
            "  {what}: {} is within the limit: {}; {}: {}",
            slow["class"], slow["withinLimit"], quick["class"], quick["withinLimit"]
        );
    }
    times.sort_unstable();
    let all = PLANTED.len();
    println!("too slow, and called so: {caught} of {all} (target: at least 19)");
    println!(
        "at most {:.1?}, and called too slow: {accused} of {all} (target: 0)",
        Duration::from_nanos(slowest_quick)
    );
    println!(
        "a default run, with its builds: {:.1?}, and at most {:.1?} (target: about 10 s)",
        times[all / 2],
        times[all - 1]
    );
}
