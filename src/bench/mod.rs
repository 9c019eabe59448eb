//! Times solutions against each other, once they are known to be right.

mod baseline;
mod findings;
mod rounds;
mod statistics;
mod track;

use std::collections::HashSet;
use std::time::Duration;

pub use baseline::Baseline;
pub use findings::{Flip, Timed, Untimed, Warning};
pub use statistics::Ratio;

use self::findings::Finisher;
use self::rounds::{FEWEST_ROUNDS, Rounds};
use self::track::{Dropout, Track};
use crate::error::{Error, Result};
use crate::judge::{Judge, Judged, Judgement, Options, Rules};
use crate::language::{Builder, Job, Purpose};
use crate::model::{Case, Source, Verdict};
use crate::parallel;
use crate::worker::Program;
use crate::workspace::Suite;

/// What a call costs beyond itself: the round trip, copying the input, checking the answer.
const OVERHEAD_A_CALL: Duration = Duration::from_micros(100);
const BUSY_SHARE: f64 = 0.1;

/// One problem's result.
pub struct Contest<'a> {
    pub suite: &'a Suite,
    /// The check that came first, on every case.
    pub judgements: Vec<Judgement<'a>>,
    pub cases: Vec<&'a Case>,
    pub timed: Vec<Timed<'a>>,
    pub untimed: Vec<Untimed<'a>>,
    pub flips: Vec<Flip>,
    pub warnings: Vec<Warning<'a>>,
    pub errors: Vec<Error>,
}

impl<'a> Contest<'a> {
    /// Checks every entry on every case, and times those that pass on the cases that are `wanted`.
    pub fn hold(
        builder: &'a Builder,
        suite: &'a Suite,
        wanted: &dyn Fn(&Case) -> bool,
        budget: Duration,
        say: &dyn Fn(String),
    ) -> Self {
        let name = &suite.problem.name;
        say(format!("{name}: checking answers"));
        let judgements = Judge::new(builder, std::slice::from_ref(suite), Options::default()).run();
        let errors = Judgement::distinct_errors(&judgements);
        let (passed, failed): (Vec<_>, _) =
            (0..judgements.len()).partition(|&index| has_passed(&judgements[index]));
        let untimed = failed.into_iter().map(Untimed::FailedCheck).collect();
        let mut contest = Self {
            suite,
            judgements,
            cases: Vec::new(),
            timed: Vec::new(),
            untimed,
            flips: Vec::new(),
            warnings: Vec::new(),
            errors,
        };
        if !passed.is_empty() {
            contest.choose_cases(&passed, wanted, budget);
            say(format!("{name}: building for timing"));
            if let Err(error) = contest
                .race(builder, &passed, budget, &|round| say(format!("{name}: timing, round {}", round + 1)))
            {
                contest.errors.push(error);
            }
        }
        contest
    }

    /// All the wanted cases; or an even spread of them, if all would take far more than the budget.
    fn choose_cases(&mut self, passed: &[usize], wanted: &dyn Fn(&Case) -> bool, budget: Duration) {
        let mut costs = vec![Duration::ZERO; self.suite.cases.len()];
        let mut judged = vec![0; costs.len()];
        for &index in passed {
            let Judged::Ran(results) = &self.judgements[index].judged else { continue };
            for (case, outcome) in
                results.iter().enumerate().filter_map(|(case, result)| Some((case, result.as_ref().ok()?)))
            {
                costs[case] += outcome.time.unwrap_or_default() + OVERHEAD_A_CALL;
                judged[case] += 1;
            }
        }
        let selected: Vec<_> = (0..costs.len())
            .filter(|&case| judged[case] == passed.len() && wanted(&self.suite.cases[case]))
            .collect();
        let least_needed = selected.iter().map(|&case| costs[case]).sum::<Duration>() * FEWEST_ROUNDS as u32;
        let step =
            least_needed.div_duration_f64(4 * budget.max(Duration::from_secs(1))).ceil().max(1.0) as usize;
        // The spread passes through the heaviest case, which says the most.
        let heaviest = (0..selected.len()).max_by_key(|&position| costs[selected[position]]).unwrap_or(0);
        self.cases = selected
            .iter()
            .skip(heaviest % step)
            .step_by(step)
            .map(|&case| &self.suite.cases[case])
            .collect();
        if self.cases.len() < selected.len() {
            self.warnings.push(Warning::CasesLeftOut { timed: self.cases.len(), selected: selected.len() });
        }
    }

    fn race(
        &mut self,
        builder: &Builder,
        passed: &[usize],
        budget: Duration,
        on_round: &dyn Fn(usize),
    ) -> Result<()> {
        let (suite, cases) = (self.suite, self.cases.clone());
        if cases.is_empty() {
            return Ok(());
        }
        let solution = |index: usize| &suite.entries[index].solution;
        let programs = parallel::map(passed, parallel::cores(), |&index| {
            build_for_timing(builder, suite, &solution(index).source)
        });
        let programs = programs.into_iter().collect::<Result<Vec<_>>>()?;
        let rules = Rules::build(builder, suite)?;
        let mut track = Track::new(&programs, &cases, rules.referee(&suite.problem));
        let records =
            Rounds::new(&mut track, fastrand::Rng::new(), programs.len(), cases.len()).run(budget, on_round);

        let share_held_up = track.share_held_up();
        self.warnings.extend((share_held_up > BUSY_SHARE).then_some(Warning::Busy { share_held_up }));

        let timed_ids: HashSet<_> = cases.iter().map(|case| &case.id).collect();
        let mut finishers = Vec::new();
        for (((&index, program), record), dropout) in
            passed.iter().zip(&programs).zip(records).zip(track.dropouts)
        {
            let outcomes = self.judgements[index].outcomes().filter(|(case, _)| timed_ids.contains(&case.id));
            finishers.extend(record.map(|record| Finisher {
                solution: solution(index),
                memory_bytes: outcomes.filter_map(|(_, outcome)| outcome.memory_bytes).max(),
                compiles_while_running: program.runtime.compiles_while_running,
                record,
            }));
            match dropout {
                Some(Dropout::Failed(case, outcome)) => {
                    self.untimed.push(Untimed::FailedWhileTimed(index, self.cases[case], outcome))
                }
                Some(Dropout::Error(error)) => self.errors.push(error),
                None => {}
            }
        }
        self.timed = findings::rank(finishers);
        self.flips = findings::flips(&self.timed);
        self.warnings.extend(findings::warnings(&self.timed));
        Ok(())
    }

    /// Each solution that was timed beside its earlier self, and how many times slower it is now.
    pub fn changes_since(&self, baseline: &Baseline) -> Vec<(&Timed<'a>, Ratio)> {
        let earlier =
            |now: &Timed| self.timed.iter().find(|then| then.solution.id == baseline.id_of(&now.solution.id));
        self.timed.iter().filter_map(|now| Some((now, now.against(earlier(now)?)))).collect()
    }

    pub fn judgement_of(&self, untimed: &Untimed) -> &Judgement<'a> {
        let (Untimed::FailedCheck(index) | Untimed::FailedWhileTimed(index, ..)) = untimed;
        &self.judgements[*index]
    }

    /// Nothing if an error kept it from having one.
    pub fn verdict_of(&self, untimed: &Untimed) -> Option<Verdict> {
        let judgement = self.judgement_of(untimed);
        match untimed {
            Untimed::FailedWhileTimed(.., outcome) => Some(outcome.verdict()),
            _ if judgement.compile_error().is_some() => Some(Verdict::CompileError),
            _ if judgement.reason_skipped().is_some() => Some(Verdict::Skipped),
            _ => judgement.failures().next().map(|(_, outcome)| outcome.verdict()),
        }
    }
}

fn has_passed(judgement: &Judgement) -> bool {
    !judgement.has_failed() && judgement.outcomes().next().is_some()
}

/// Under one name for all, so that equal sources are the very same binary.
fn build_for_timing(builder: &Builder, suite: &Suite, source: &Source) -> Result<Program> {
    let path =
        source.path.with_file_name("timed").with_extension(source.path.extension().unwrap_or_default());
    let nameless = Source { path, ..source.clone() };
    let job = Job { purpose: Purpose::Timing, ..Job::judging(&nameless, &suite.problem) };
    Ok(builder.build(&job)?)
}
