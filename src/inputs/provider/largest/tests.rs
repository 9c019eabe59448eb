//! Tests the search for slow inputs. Closures that count their steps stand in for solutions, so no
//! result depends on a clock.

use std::time::Duration;

use fastrand::Rng;

use super::planner::{Planner, Request};
use super::recipe::{Recipe, RecipeBook};
use super::sizes::SizeResolver;
use super::{RecipeMaker, SolutionTime};
use crate::constraints::tests::interface;
use crate::inputs::shape::InputParts;
use crate::inputs::space::InputSpace;
use crate::model::Value;

/// Returns the number of steps that a solution takes on an input.
type Solution<'f> = &'f dyn Fn(&[Value]) -> u64;

/// One problem, with what it takes to make the inputs of its recipes.
struct TestProblem<'s> {
    space: &'s InputSpace<'s>,
    parts: InputParts,
    sizes: SizeResolver,
    max_length: usize,
}

impl<'s> TestProblem<'s> {
    fn new(space: &'s InputSpace, max_length: usize) -> Self {
        Self {
            space,
            parts: InputParts::find(space),
            sizes: SizeResolver::new(space, max_length),
            max_length,
        }
    }

    fn book(&self) -> RecipeBook {
        RecipeBook::new(&self.parts, self.sizes.count())
    }

    fn make(&mut self, recipe: &Recipe, scale: f64) -> Option<Vec<Value>> {
        let maker = RecipeMaker {
            space: self.space,
            parts: &self.parts,
            max_length: self.max_length,
            deadline: None,
        };
        maker.make(recipe, scale, &mut self.sizes)
    }
}

/// Returns the largest input of each standard recipe.
fn standard_inputs(signature: &str, constraints: &str, max_length: usize) -> Vec<Vec<Value>> {
    let interface = interface(signature, constraints).unwrap();
    let space = InputSpace::new(&interface, Vec::new());
    let mut problem = TestProblem::new(&space, max_length);
    let book = problem.book();
    let recipes = [book.basic_recipes(1), book.further_recipes(1)].concat();
    let inputs = recipes
        .iter()
        .filter_map(|recipe| problem.make(recipe, 1.0));
    inputs.collect()
}

#[track_caller]
fn assert_has_inputs(signature: &str, constraints: &str, expected: &[&str]) {
    let inputs = standard_inputs(signature, constraints, usize::MAX).into_iter();
    let texts: Vec<String> = inputs.map(|input| Value::List(input).to_string()).collect();
    for &expected in expected {
        assert!(
            texts.iter().any(|text| text == expected),
            "{expected} in {texts:#?}"
        );
    }
}

#[test]
fn the_standard_recipes_have_every_mix_of_extreme_parameters() {
    assert_has_inputs(
        "a: integer, b: integer",
        "1 <= a <= 100 ; 2 <= b <= 1000",
        &[
            "[1,2]",
            "[1,1000]",
            "[100,2]",
            "[100,1000]",
            "[97,997]",
            "[60,840]",
            "[49,961]",
        ],
    );
}

#[test]
fn a_pair_of_fields_is_tried_as_ranges_and_as_edges() {
    assert_has_inputs(
        "q: integer[][]",
        "q.length <= 3 ; let [l, r] = q[i] ; 1 <= l < r <= 9",
        &[
            "[[[1,9],[1,9],[1,9]]]",
            "[[[1,9],[2,8],[3,7]]]",
            "[[[1,2],[2,3],[3,4]]]",
            "[[[1,2],[1,3],[1,4]]]",
        ],
    );
}

#[test]
fn trees_are_tried_as_caterpillars_and_brooms() {
    assert_has_inputs(
        "n: integer, e: integer[][]",
        "2 <= n <= 5 ; let [u, v] = e[i] ; 0 <= u, v < n ; tree(n, u, v)",
        &[
            "[5,[[0,1],[0,2],[2,3],[2,4]]]",
            "[5,[[0,1],[1,2],[2,3],[2,4]]]",
        ],
    );
    assert_has_inputs(
        "up: integer[]",
        "2 <= up.length <= 6 ; 0 <= up[i] <= i",
        &["[[0,0,2,2,4,4]]", "[[0,1,2,3,3,3]]"],
    );
}

#[test]
fn a_grid_is_tried_as_a_square_as_one_row_and_as_one_column() {
    assert_has_inputs(
        "g: integer[][]",
        "let n = g[i].length ; 1 <= g.length, n <= 4 ; g.length * n <= 4 ; g[i][j] == 0",
        &["[[[0,0],[0,0]]]", "[[[0,0,0,0]]]", "[[[0],[0],[0],[0]]]"],
    );
}

#[test]
fn no_recipe_exceeds_the_users_limit_or_the_default_length() {
    let longest = |constraints, max_length| {
        let inputs = standard_inputs("a: integer[], k: integer", constraints, max_length);
        inputs.iter().map(|input| input[0].length()).max()
    };
    assert_eq!(longest("1 <= k <= a.length <= 10^5", 40), Some(40));
    assert_eq!(longest("a.length <= 10^5", 0), Some(0));
    assert_eq!(longest("60 <= a.length <= 10^5", 40), Some(60));
    assert_eq!(longest("1 <= k <= 5", usize::MAX), Some(50));
}

#[test]
fn a_probe_has_its_share_of_the_values_whatever_its_proportions() {
    let constraints = "let n = g[i].length ; 1 <= g.length, n <= 1600 ; g.length * n <= 1600";
    let interface = interface("g: integer[][]", constraints).unwrap();
    let space = InputSpace::new(&interface, Vec::new());
    let mut problem = TestProblem::new(&space, usize::MAX);
    for recipe in problem.book().further_recipes(1) {
        let probe = problem.make(&recipe, 1.0 / 16.0).unwrap();
        let cells: usize = probe[0].items().iter().map(Value::length).sum();
        assert!((60..=110).contains(&cells), "{cells} {recipe:?}");
    }
}

/// The result of one round of a search.
struct Round {
    /// The most steps that each solution took on an input of the largest size.
    max_steps: Vec<u64>,
    full_input_count: usize,
}

/// Runs one round. An input costs 80 ms at the largest size, and a smaller one costs its share.
fn search(signature: &str, constraints: &str, solutions: &[Solution]) -> Round {
    let interface = interface(signature, constraints).unwrap();
    let space = InputSpace::new(&interface, Vec::new());
    let mut problem = TestProblem::new(&space, usize::MAX);
    let mut planner = Planner::new(problem.book(), 0, Rng::with_seed(1));
    planner.stop_reaching_bounds();
    let mut round = Round {
        max_steps: vec![0; solutions.len()],
        full_input_count: 0,
    };
    while !planner.has_finished_round() {
        let request = planner.next();
        let (input, scale) = match request {
            Request::Full(recipe) => (problem.make(planner.recipe(recipe), 1.0), 1.0),
            Request::Probe { recipe, scale } => {
                (problem.make(planner.recipe(recipe), scale), scale)
            }
            _ => (None, 0.0),
        };
        let Some(input) = input else {
            planner.record_no_input(request, Duration::ZERO);
            continue;
        };
        assert!(space.allows(&input));
        let mut times = Vec::new();
        for (solution, count_steps) in solutions.iter().enumerate() {
            let steps = count_steps(&input);
            let time = Duration::from_nanos(steps);
            times.push(SolutionTime { solution, time });
            if scale == 1.0 {
                round.max_steps[solution] = round.max_steps[solution].max(steps);
            }
        }
        if scale == 1.0 {
            round.full_input_count += 1;
        }
        let cost = Duration::from_millis(80).mul_f64(scale);
        planner.record(request, &times, cost, usize::MAX);
    }
    round
}

/// Counts the steps of removing equal neighbours in passes, until none are left.
fn steps_of_removing_pairs(input: &[Value]) -> u64 {
    let mut text = input[0].as_bytes().to_vec();
    let mut steps = 0;
    loop {
        steps += text.len() as u64;
        let runs = text.chunk_by(|left, right| left == right);
        let rest: Vec<u8> = runs
            .filter(|run| run.len() % 2 == 1)
            .map(|run| run[0])
            .collect();
        if rest.len() == text.len() {
            return steps;
        }
        text = rest;
    }
}

/// Counts the steps of measuring, for each letter, the run of equal letters around it.
fn steps_of_rescanning_runs(input: &[Value]) -> u64 {
    let text = input[0].as_bytes();
    let runs = text.chunk_by(|left, right| left == right);
    runs.map(|run| (run.len() as u64).pow(2)).sum()
}

#[test]
fn each_solution_gets_its_own_worst_case_from_a_few_large_inputs() {
    let solutions: [Solution; 2] = [&steps_of_rescanning_runs, &steps_of_removing_pairs];
    let round = search("s: string", "s.length <= 400", &solutions);
    // The first solution is always the slower one, so it must not decide the search alone.
    assert_eq!(round.max_steps[0], 400 * 400);
    assert!(round.max_steps[1] >= 400 * 400 / 4, "{:?}", round.max_steps);
    assert!(round.full_input_count < 20, "{}", round.full_input_count);
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn changes_of_recipes_combine_what_no_standard_recipe_has() {
    // The steps multiply: `a` should fall, `b` should be all equal to its maximum, and `k` be 1.
    let count_steps = |input: &[Value]| {
        let falls = input[0].items().windows(2).filter(|pair| pair[0] > pair[1]);
        let maximums = input[1]
            .items()
            .iter()
            .filter(|item| **item == Value::Int(999));
        let factor = if input[2] == Value::Int(1) { 4 } else { 1 };
        (factor * (1 + falls.count()) * (1 + maximums.count())) as u64
    };
    let round = search(
        "a: integer[], b: integer[], k: integer",
        "a.length <= 200 ; b.length <= 200 ; 1 <= a[i] <= 500 ; 0 <= b[i] <= 999 ; 1 <= k <= 99",
        &[&count_steps],
    );
    assert!(round.max_steps[0] >= 2 * 200 * 200, "{:?}", round.max_steps);
}

#[test]
#[cfg_attr(not(feature = "full-tests"), ignore = "slow")]
fn any_recipe_gives_a_valid_input_or_none() {
    let mut rng = Rng::with_seed(3);
    let (mut tried, mut made) = (0, 0);
    for (signature, constraints) in crate::inputs::tests::problems::FUNCTIONS_AND_CLASSES {
        let interface = interface(signature, constraints).unwrap();
        let space = InputSpace::new(&interface, Vec::new());
        let mut problem = TestProblem::new(&space, 30);
        let book = problem.book();
        let mut recipe = book.random_recipe(&mut rng);
        for scale in [1.0, 0.25, 1.0, 0.75] {
            recipe = book.mutated(&recipe, &book.random_recipe(&mut rng), &mut rng);
            tried += 1;
            if let Some(input) = problem.make(&recipe, scale) {
                assert!(space.allows(&input), "{constraints} {recipe:?}");
                made += 1;
            }
        }
    }
    assert!(made > tried * 3 / 4, "{made} of {tried}");
}
