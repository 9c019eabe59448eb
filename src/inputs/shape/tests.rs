//! Tests the values and the edges that shapes such as "mirrored" and "caterpillar" give.

use std::collections::HashSet;

use fastrand::Rng;

use super::{GraphShape, InputShape, ItemPosition, Motif, SpecialNumber};

fn list(shape: InputShape, length: usize, low: i64, high: i64) -> Vec<i64> {
    let mut rng = Rng::with_seed(1);
    let position = |index| ItemPosition::ARGUMENT.item(index, length);
    (0..length)
        .map(|index| shape.pick(position(index), low, high, &mut rng))
        .collect()
}

/// Returns the first of `motifs` that has this name.
fn named(motifs: &[Motif], name: &str) -> InputShape {
    let mut shapes = motifs.iter().copied().map(InputShape::Motif);
    shapes.find(|shape| shape.to_string() == name).unwrap()
}

#[test]
fn each_motif_looks_like_its_name() {
    let values = |name| list(named(&Motif::FOR_LISTS, name), 8, 1, 100);
    assert_eq!(values("mirrored"), [1, 2, 1, 2, 2, 1, 2, 1]);
    let odd_length = list(named(&Motif::FOR_LISTS, "mirrored"), 7, 1, 100);
    assert_eq!(odd_length, [1, 2, 1, 1, 2, 1, 1]);
    assert_eq!(values("peak"), [1, 3, 5, 7, 8, 6, 4, 2]);
    assert_eq!(values("valley"), [8, 6, 4, 2, 1, 3, 5, 7]);
    assert_eq!(values("periodic"), [1, 2, 3, 1, 2, 3, 1, 2]);
    assert_eq!(values("one odd item"), [1, 1, 1, 1, 1, 1, 1, 2]);
    assert_eq!(values("long runs"), [2, 2, 2, 2, 1, 1, 1, 1]);
    assert_eq!(values("zigzag"), [1, 8, 2, 7, 3, 6, 4, 5]);
    assert_eq!(list(InputShape::Nested, 6, 0, 5), [0, 0, 0, 1, 1, 1]);
}

#[test]
fn the_motifs_with_different_values_are_permutations() {
    for name in ["peak", "valley", "zigzag", "all different"] {
        for length in 1..40 {
            let mut values = list(named(&Motif::FOR_LISTS, name), length, 1, length as i64);
            values.sort_unstable();
            assert!(values.into_iter().eq(1..=length as i64), "{name} {length}");
        }
    }
}

#[test]
fn a_maze_is_one_winding_corridor() {
    let maze = named(&Motif::FOR_GRIDS, "maze");
    let row = |row| -> String {
        let cell = |column| ItemPosition::ARGUMENT.item(row, 5).item(column, 4);
        let pick = |column| maze.pick(cell(column), 0, 1, &mut Rng::with_seed(1));
        (0..4).map(|column| pick(column).to_string()).collect()
    };
    let rows: Vec<String> = (0..5).map(row).collect();
    assert_eq!(rows, ["0000", "1110", "0000", "0111", "0000"]);
}

#[test]
fn any_motif_stays_within_any_bounds() {
    let mut rng = Rng::with_seed(7);
    let ends = [i64::MIN, -5, 0, 1, 2, 1000, i64::MAX];
    for _ in 0..3000 {
        let shape = match rng.usize(..5) {
            0 => InputShape::Magnitude(rng.u8(..=100)),
            _ => InputShape::Motif(Motif::random(&mut rng)),
        };
        let first = rng.usize(..ends.len());
        let (low, high) = (ends[first], ends[rng.usize(first..ends.len())]);
        let values = list(shape, rng.usize(1..20), low, high);
        let is_within_bounds = |value| (low..=high).contains(value);
        assert!(values.iter().all(is_within_bounds), "{shape:?} {values:?}");
    }
}

#[test]
fn special_numbers_are_the_largest_of_their_kind() {
    let largest = |max| SpecialNumber::ALL.map(|kind| kind.largest_between(1, max));
    assert_eq!(largest(1000), [997, 840, 961, 511].map(Some));
    assert_eq!(largest(1), [None, Some(1), None, Some(1)]);
    assert_eq!(largest(1_000_000_000)[1], Some(735_134_400));
    assert_eq!(largest(i64::MAX)[3], Some(i64::MAX));
    assert_eq!(SpecialNumber::Prime.largest_between(24, 28), None);
}

fn edges(shape: GraphShape, node_count: i64, edge_count: i64) -> Vec<(i64, i64)> {
    (0..edge_count)
        .map_while(|index| shape.edge(index, node_count, edge_count))
        .collect()
}

#[test]
fn each_graph_looks_like_its_name() {
    use GraphShape::{Broom, Caterpillar, Dense, Layered, ReversedChain};
    assert_eq!(edges(ReversedChain, 4, 3), [(2, 3), (1, 2), (0, 1)]);
    assert_eq!(edges(Caterpillar, 5, 4), [(0, 1), (0, 2), (2, 3), (2, 4)]);
    assert_eq!(edges(Broom, 5, 4), [(0, 1), (1, 2), (2, 3), (2, 4)]);
    assert_eq!(edges(Dense, 9, 4), [(0, 1), (0, 2), (1, 2), (0, 3)]);
    assert_eq!(
        edges(Layered, 6, 5),
        [(0, 2), (0, 3), (1, 2), (1, 3), (2, 4)]
    );
}

#[test]
fn no_graph_has_a_repeated_edge_or_an_edge_that_leads_back() {
    for shape in GraphShape::ALL {
        for node_count in 0..12 {
            for edge_count in 0..40 {
                let mut known = HashSet::new();
                for (from, to) in edges(shape, node_count, edge_count) {
                    assert!(0 <= from && from < to && to < node_count, "{shape:?}");
                    assert!(known.insert((from, to)), "{shape:?}");
                }
            }
        }
    }
}
