//! Shortest paths by relaxation to a fixed point (Bellman-Ford): no queue, frontier or visited set.

const UNREACHED: i32 = i32::MAX;

/// The fewest moves from `source` to each state, or -1. No path touches a `blocked` state.
pub fn distances(neighbours: &[Vec<usize>], source: usize, blocked: &[usize]) -> Vec<i32> {
    let mut open = vec![true; neighbours.len()];
    for &state in blocked {
        open[state] = false;
    }
    let mut distance = vec![UNREACHED; neighbours.len()];
    if open[source] {
        distance[source] = 0;
    }

    // Relaxing a state again can only matter if its own distance has dropped since.
    let mut dropped = vec![false; neighbours.len()];
    dropped[source] = open[source];
    let mut sweep: Vec<usize> = (0..neighbours.len()).collect();
    while dropped.contains(&true) {
        for &from in &sweep {
            if !dropped[from] {
                continue;
            }
            dropped[from] = false;
            for &to in &neighbours[from] {
                if open[to] && distance[from] + 1 < distance[to] {
                    distance[to] = distance[from] + 1;
                    dropped[to] = true;
                }
            }
        }
        // Alternating directions reaches the fixed point in fewer sweeps.
        sweep.reverse();
    }
    distance
        .into_iter()
        .map(|moves| if moves == UNREACHED { -1 } else { moves })
        .collect()
}
