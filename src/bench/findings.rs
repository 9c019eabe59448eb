//! What the records of one problem come to.

use super::rounds::Record;
use super::statistics::{Ratio, Standing, median, standings};
use crate::model::{Case, Outcome, Solution};

/// Of many cases some differ by chance, so a flip must be larger than a difference need be.
const CLEAR_FLIP: f64 = 1.1;

pub struct Timed<'a> {
    pub solution: &'a Solution,
    pub standing: Standing,
    pub first_call_nanoseconds: f64,
    pub memory_bytes: Option<u64>,
    pub by_case: Vec<Standing>,
    /// Its runtime is meant to be much slower at first.
    compiles_while_running: bool,
    record: Record,
}

/// A solution that has no rank, and why.
pub enum Untimed<'a> {
    /// By its position among the judgements of the check.
    FailedCheck(usize),
    FailedWhileTimed(usize, &'a Case, Outcome),
}

/// On these cases, a solution that ranks lower overall is clearly the faster.
pub struct Flip {
    pub winner: usize,
    pub loser: usize,
    pub cases: Vec<usize>,
}

pub enum Warning<'a> {
    MuchFasterWhenWarm { solution: &'a str, factor: f64 },
    Noisy { solution: &'a str, uncertainty: f64 },
    Busy { share_held_up: f64 },
    CasesLeftOut { timed: usize, selected: usize },
}

pub struct Finisher<'a> {
    pub solution: &'a Solution,
    pub memory_bytes: Option<u64>,
    pub compiles_while_running: bool,
    pub record: Record,
}

/// Fastest first.
pub fn rank(finishers: Vec<Finisher>) -> Vec<Timed> {
    let on = |case: Option<usize>| {
        standings(&finishers.iter().map(|finisher| series(&finisher.record, case)).collect::<Vec<_>>())
    };
    let cases = finishers.first().map_or(0, |finisher| finisher.record.warm[0].len());
    let (overall, by_case) = (on(None), (0..cases).map(|case| on(Some(case))).collect::<Vec<_>>());
    let timed = finishers.into_iter().enumerate().map(|(index, finisher)| Timed {
        solution: finisher.solution,
        standing: overall[index],
        first_call_nanoseconds: median(&finisher.record.first_passes),
        memory_bytes: finisher.memory_bytes,
        by_case: by_case.iter().map(|standings| standings[index]).collect(),
        compiles_while_running: finisher.compiles_while_running,
        record: finisher.record,
    });
    let mut timed: Vec<_> = timed.collect();
    timed.sort_by(|a, b| a.standing.nanoseconds.total_cmp(&b.standing.nanoseconds));
    timed
}

/// Each round's time on one case, or on all.
fn series(record: &Record, case: Option<usize>) -> Vec<f64> {
    record.warm.iter().map(|round| case.map_or_else(|| round.iter().sum(), |case| round[case])).collect()
}

impl Timed<'_> {
    pub fn rounds(&self) -> usize {
        self.record.warm.len()
    }

    pub fn against(&self, other: &Self) -> Ratio {
        Ratio::of(&series(&self.record, None), &series(&other.record, None))
    }

    /// Cold code and a cold heap explain some of a slow first call, but not this much.
    fn suspicious_speedup(&self) -> Option<f64> {
        let (factor, slack_nanoseconds) =
            if self.compiles_while_running { (300.0, 50e6) } else { (10.0, 100e3) };
        let slack_nanoseconds = slack_nanoseconds + 2e3 * self.by_case.len() as f64;
        let (first, warm) =
            (self.record.first_passes.iter().copied().reduce(f64::min)?, self.standing.nanoseconds);
        (first > factor * warm + slack_nanoseconds).then_some(self.first_call_nanoseconds / warm)
    }
}

pub fn flips(timed: &[Timed]) -> Vec<Flip> {
    let pairs =
        (0..timed.len()).flat_map(|loser| (loser + 1..timed.len()).map(move |winner| (winner, loser)));
    let flip = |(winner, loser): (usize, usize)| {
        let is_flipped = |&case: &usize| {
            let ratio = Ratio::of(
                &series(&timed[loser].record, Some(case)),
                &series(&timed[winner].record, Some(case)),
            );
            ratio.low > CLEAR_FLIP
        };
        Flip { winner, loser, cases: (0..timed[loser].by_case.len()).filter(is_flipped).collect() }
    };
    pairs.map(flip).filter(|flip| !flip.cases.is_empty()).collect()
}

pub fn warnings<'a>(timed: &[Timed<'a>]) -> Vec<Warning<'a>> {
    let warm = timed.iter().filter_map(|timed| {
        Some(Warning::MuchFasterWhenWarm {
            solution: &timed.solution.id,
            factor: timed.suspicious_speedup()?,
        })
    });
    // A wide interval matters most where it makes a tie.
    let doubts = timed.windows(2).map(|pair| (&pair[1], pair[1].against(&pair[0])));
    let doubts =
        doubts.filter(|(_, ratio)| ratio.uncertainty() > if ratio.is_slower() { 0.25 } else { 0.05 });
    let worst = doubts.max_by(|a, b| a.1.uncertainty().total_cmp(&b.1.uncertainty()));
    warm.chain(worst.map(|(timed, ratio)| Warning::Noisy {
        solution: &timed.solution.id,
        uncertainty: ratio.uncertainty(),
    }))
    .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Language, Source};

    fn solution(id: &str) -> Solution {
        let source = Source { path: id.into(), language: Language::Rust, text: String::new() };
        Solution { id: id.to_owned(), source, expects: None }
    }

    fn finisher(solution: &Solution, first: f64, round: impl Fn(usize) -> Vec<f64>) -> Finisher<'_> {
        let mut record = Record::default();
        (record.warm, record.first_passes) = ((0..10).map(round).collect(), vec![first]);
        Finisher { solution, memory_bytes: None, compiles_while_running: false, record }
    }

    #[test]
    fn a_flip_names_the_cases_where_the_slower_solution_wins() {
        let (simple, clever) = (solution("simple"), solution("clever"));
        let timed = rank(vec![
            finisher(&simple, 1e3, |_| vec![1.0, 50.0, 900.0]),
            finisher(&clever, 1e3, |_| vec![20.0, 52.0, 90.0]),
        ]);
        let [Flip { winner, cases, .. }] = &flips(&timed)[..] else { panic!() };
        assert_eq!((&*timed[*winner].solution.id, &cases[..]), ("simple", &[0][..]));
        assert!(warnings(&timed).is_empty());
    }

    #[test]
    fn a_memo_and_a_noisy_tie_each_draw_a_warning() {
        let (memo, jittery) = (solution("memo"), solution("jittery"));
        let jitter = |round| vec![if round % 2 == 0 { 80.0 } else { 130.0 }];
        let timed = rank(vec![finisher(&memo, 4e6, |_| vec![100.0]), finisher(&jittery, 500.0, jitter)]);
        let warnings = warnings(&timed);
        assert!(matches!(
            warnings[..],
            [
                Warning::MuchFasterWhenWarm { solution: "memo", .. },
                Warning::Noisy { solution: "jittery", .. }
            ]
        ));
    }
}
