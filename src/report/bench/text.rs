use super::{conclusions, interval, method, times, warning, why_untimed};
use crate::bench::{Baseline, Contest, Timed, Untimed};
use crate::report::failure::Rerun;
use crate::report::style::{self, BAD, FAINT, GOOD, indent, paint, safe};
use crate::report::table::table;
use crate::report::{summary, units};

pub fn render(contest: &Contest, baseline: Option<&Baseline>, per_case: bool, rerun: &Rerun) -> String {
    let reports = contest.untimed.iter().map(|untimed| why_untimed(contest, untimed, rerun));
    let mut text: String = reports.filter(|report| !report.is_empty()).map(|report| report + "\n").collect();
    text += &summary::problem_heading(&contest.suite.problem);
    if per_case && !contest.timed.is_empty() {
        text += &(by_case(contest) + "\n");
    }
    let rows = contest.timed.iter().enumerate().map(|(position, timed)| row(timed, position == 0));
    let headings = ["rank", "solution", "time", "first call", "memory", "ratio", "95% interval"];
    text += &table(
        &headings,
        "><>>>><",
        rows.chain(contest.untimed.iter().map(|untimed| untimed_row(contest, untimed))).collect(),
    );
    if !contest.timed.is_empty() {
        text += &format!("  {}\n\n", paint(FAINT, method(contest)));
    }
    text += &indent(&safe(conclusions(contest, baseline).join("\n")), 2);
    text +=
        &indent(&contest.warnings.iter().map(|each| style::warning(warning(each))).collect::<String>(), 2);
    text.trim_end().to_owned() + "\n\n"
}

fn row(timed: &Timed, is_reference: bool) -> Vec<String> {
    let standing = timed.standing;
    vec![
        standing.rank.to_string(),
        if standing.rank == 1 { paint(GOOD, &timed.solution.id) } else { safe(&timed.solution.id) },
        units::nanoseconds(standing.nanoseconds),
        units::nanoseconds(timed.first_call_nanoseconds),
        timed.memory_bytes.map_or_else(|| "-".to_owned(), units::bytes),
        times(standing.ratio.estimate),
        if is_reference { String::new() } else { interval(standing.ratio) },
    ]
}

fn untimed_row(contest: &Contest, untimed: &Untimed) -> Vec<String> {
    let judgement = contest.judgement_of(untimed);
    let mut row = vec!["-".to_owned(); 7];
    row[1] = safe(&judgement.entry.solution.id);
    row[6] = match untimed {
        Untimed::FailedCheck(_) => summary::standing(judgement),
        Untimed::FailedWhileTimed(.., outcome) => {
            paint(BAD, format_args!("{} while timed", outcome.verdict()))
        }
    };
    row
}

fn by_case(contest: &Contest) -> String {
    let names: Vec<_> = contest.timed.iter().map(|timed| &*timed.solution.id).collect();
    let row = |(index, case): (usize, &&crate::model::Case)| {
        let cells = contest.timed.iter().map(|timed| {
            let time = units::nanoseconds(timed.by_case[index].nanoseconds);
            if timed.by_case[index].rank == 1 { paint(GOOD, time) } else { time }
        });
        let flip = contest.flips.iter().find(|flip| flip.cases.contains(&index));
        let flip =
            flip.map(|flip| safe(format_args!("flips: {} beats {}", names[flip.winner], names[flip.loser])));
        [safe(&case.id), case.input_size().to_string()].into_iter().chain(cells).chain(flip).collect()
    };
    let alignment = format!("<>{}<", ">".repeat(names.len()));
    table(
        &[&["case", "size"], &names[..]].concat(),
        &alignment,
        contest.cases.iter().enumerate().map(row).collect(),
    )
}
