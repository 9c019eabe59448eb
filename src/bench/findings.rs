//! What the records of one problem come to.

use itertools::Itertools;

use super::rounds::Record;
use super::statistics::{Ratio, Standing, median, standings};
use crate::worker::Runtime;
use crate::workspace::Solution;

/// Of many cases some differ by chance, so a flip must be larger than a difference need be.
const CLEAR_FLIP: f64 = 1.1;

pub struct Timed<'a> {
    pub solution: &'a Solution,
    pub standing: Standing,
    pub memory_bytes: Option<u64>,
    pub by_case: Vec<Standing>,
    runtime: Runtime,
    pub record: Record,
}

/// On these cases, a solution that ranks lower overall is clearly the faster.
pub struct Flip {
    pub winner: usize,
    pub loser: usize,
    pub cases: Vec<usize>,
}

pub enum Warning<'a> {
    MuchFasterWhenWarm {
        solution: &'a str,
        factor: f64,
    },
    NotWarm {
        solution: &'a str,
    },
    Noisy {
        solution: &'a str,
        uncertainty: f64,
    },
    Busy {
        share_held_up: f64,
    },
    CasesLeftOut {
        timed: usize,
        selected: usize,
    },
    TinyCases {
        size: String,
        reached: u64,
        largest: u64,
    },
}

/// Gives each its standings, and puts the fastest first.
pub fn rank(timed: &mut [Timed]) {
    let on = |case| {
        standings(
            &timed
                .iter()
                .map(|each| series(&each.record, case))
                .collect_vec(),
        )
    };
    let cases = timed.first().map_or(0, |first| first.record.warm[0].len());
    let overall = on(None);
    let by_case = (0..cases).map(Some).map(on).collect_vec();
    for (index, each) in timed.iter_mut().enumerate() {
        each.standing = overall[index];
        each.by_case = by_case.iter().map(|standings| standings[index]).collect();
    }
    timed.sort_by(|a, b| a.standing.nanoseconds.total_cmp(&b.standing.nanoseconds));
}

/// Each round's time on one case, or on all.
fn series(record: &Record, case: Option<usize>) -> Vec<f64> {
    record
        .warm
        .iter()
        .map(|round| case.map_or_else(|| round.iter().sum(), |case| round[case]))
        .collect()
}

impl<'a> Timed<'a> {
    pub fn unranked(
        solution: &'a Solution,
        record: Record,
        runtime: Runtime,
        memory_bytes: Option<u64>,
    ) -> Self {
        Self {
            solution,
            standing: Standing::default(),
            memory_bytes,
            by_case: Vec::new(),
            runtime,
            record,
        }
    }

    pub fn first_call_nanoseconds(&self) -> f64 {
        median(&self.record.first_passes)
    }

    pub fn against(&self, other: &Timed) -> Ratio {
        Ratio::of(&series(&self.record, None), &series(&other.record, None))
    }

    /// Cold code and a cold heap explain some of a slow first call, but not this much.
    fn suspicious_speedup(&self) -> Option<f64> {
        // A runtime that compiles is meant to be much slower at first.
        let (factor, slack_nanoseconds) = if self.runtime.compiles_while_running {
            (300.0, 50e6)
        } else {
            (10.0, 100e3)
        };
        let slack_nanoseconds = slack_nanoseconds + 2e3 * self.by_case.len() as f64;
        let first = self.record.first_passes.iter().copied().reduce(f64::min)?;
        let warm = self.standing.nanoseconds;
        (first > factor * warm + slack_nanoseconds).then_some(self.first_call_nanoseconds() / warm)
    }
}

pub fn flips(timed: &[Timed]) -> Vec<Flip> {
    let mut flips = Vec::new();
    for [loser, winner] in (0..timed.len()).array_combinations() {
        let on = |who: usize, case| series(&timed[who].record, Some(case));
        let is_flipped =
            |&case: &usize| Ratio::of(&on(loser, case), &on(winner, case)).low > CLEAR_FLIP;
        let cases: Vec<_> = (0..timed[loser].by_case.len()).filter(is_flipped).collect();
        flips.extend((!cases.is_empty()).then_some(Flip {
            winner,
            loser,
            cases,
        }));
    }
    flips
}

pub fn warnings<'a>(timed: &[Timed<'a>]) -> Vec<Warning<'a>> {
    let mut warnings = Vec::new();
    let mut doubts = Vec::new();
    for (position, each) in timed.iter().enumerate() {
        let solution = &*each.solution.id;
        if let Some(factor) = each.suspicious_speedup() {
            warnings.push(Warning::MuchFasterWhenWarm { solution, factor });
        }
        if 2 * each.record.short_warm_ups > each.record.warm.len() {
            warnings.push(Warning::NotWarm { solution });
        }
        let ratio = each.against(&timed[position.saturating_sub(1)]);
        // A wide interval matters most where it makes a tie.
        let tolerated = if ratio.is_slower() { 0.25 } else { 0.05 };
        if ratio.uncertainty() > tolerated {
            doubts.push((solution, ratio.uncertainty()));
        }
    }
    let worst = doubts.into_iter().max_by(|a, b| a.1.total_cmp(&b.1));
    warnings.extend(worst.map(|(solution, uncertainty)| Warning::Noisy {
        solution,
        uncertainty,
    }));
    warnings
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::language::{Source, rust::Rust};

    fn solution(id: &str) -> Solution {
        let source = Source {
            path: id.into(),
            language: &Rust,
            text: String::new(),
        };
        Solution {
            id: id.to_owned(),
            source,
            expects: None,
            claim: None,
        }
    }

    fn finisher(solution: &Solution, first: f64, round: impl Fn(usize) -> Vec<f64>) -> Timed<'_> {
        let mut record = Record::default();
        (record.warm, record.first_passes) = ((0..10).map(round).collect(), vec![first]);
        Timed::unranked(solution, record, Runtime::default(), None)
    }

    #[test]
    fn a_flip_names_the_cases_where_the_slower_solution_wins() {
        let (simple, clever) = (solution("simple"), solution("clever"));
        let mut timed = [
            finisher(&simple, 1e3, |_| vec![1.0, 50.0, 900.0]),
            finisher(&clever, 1e3, |_| vec![20.0, 52.0, 90.0]),
        ];
        rank(&mut timed);
        let [Flip { winner, cases, .. }] = &flips(&timed)[..] else {
            panic!()
        };
        assert_eq!(
            (&*timed[*winner].solution.id, &cases[..]),
            ("simple", &[0][..])
        );
        assert!(warnings(&timed).is_empty());
    }

    #[test]
    fn a_memo_and_a_noisy_tie_each_draw_a_warning() {
        let (memo, jittery) = (solution("memo"), solution("jittery"));
        let jitter = |round| vec![if round % 2 == 0 { 80.0 } else { 130.0 }];
        let mut timed = [
            finisher(&memo, 4e6, |_| vec![100.0]),
            finisher(&jittery, 500.0, jitter),
        ];
        rank(&mut timed);
        let warnings = warnings(&timed);
        assert!(matches!(
            warnings[..],
            [
                Warning::MuchFasterWhenWarm {
                    solution: "memo",
                    ..
                },
                Warning::Noisy {
                    solution: "jittery",
                    ..
                }
            ]
        ));
    }
}
