use super::{FIGURES, conclusions, figures, method, reports_of_untimed, warning};
use crate::bench::{Benchmark, Timed, Untimed};
use crate::report::failure::Rerun;
use crate::report::style::{self, BAD, FAINT, GOOD, indent, paint, safe};
use crate::report::table::table;
use crate::report::{summary, units};

pub fn render(benchmark: &Benchmark, per_case: bool, rerun: &Rerun) -> String {
    let mut text = reports_of_untimed(&benchmark.untimed, rerun);
    text += &summary::problem_heading(&benchmark.suite.problem);
    if per_case && !benchmark.timed.is_empty() {
        text += &(by_case(benchmark) + "\n");
    }
    let mut rows: Vec<_> = benchmark.timed.iter().enumerate().map(row).collect();
    rows.extend(benchmark.untimed.iter().map(untimed_row));
    text += &table(
        &[&["rank", "solution"], &FIGURES[..]].concat(),
        "><>>>><",
        rows,
    );
    if !benchmark.timed.is_empty() {
        text += &format!("  {}\n\n", paint(FAINT, method(benchmark)));
    }
    text += &indent(&safe(conclusions(benchmark).join("\n")), 2);
    text.extend(
        benchmark
            .warnings
            .iter()
            .map(|each| indent(&style::warning(warning(each)), 2)),
    );
    text.trim_end().to_owned() + "\n\n"
}

fn marked_if_best(rank: usize, text: &str) -> String {
    if rank == 1 {
        paint(GOOD, text)
    } else {
        safe(text)
    }
}

fn row((position, timed): (usize, &Timed)) -> Vec<String> {
    let rank = timed.standing.rank;
    let mut row = vec![rank.to_string(), marked_if_best(rank, &timed.solution.id)];
    row.extend(figures(timed, position == 0));
    row
}

fn untimed_row(untimed: &Untimed) -> Vec<String> {
    let mut row = vec!["-".to_owned(); 7];
    row[1] = safe(&untimed.judgement.entry.solution.id);
    row[6] = match &untimed.while_timed {
        None => summary::standing(&untimed.judgement),
        Some((_, outcome)) => paint(BAD, format_args!("{} while timed", outcome.verdict())),
    };
    row
}

fn by_case(benchmark: &Benchmark) -> String {
    let names: Vec<_> = benchmark
        .timed
        .iter()
        .map(|timed| &*timed.solution.id)
        .collect();
    let mut rows = Vec::new();
    for (index, timed_case) in benchmark.cases.iter().enumerate() {
        let mut row = vec![safe(&timed_case.case.id), timed_case.input_size.to_string()];
        for standing in benchmark.timed.iter().map(|timed| timed.by_case[index]) {
            row.push(marked_if_best(
                standing.rank,
                &units::nanoseconds(standing.nanoseconds),
            ));
        }
        if let Some(flip) = benchmark
            .flips
            .iter()
            .find(|flip| flip.cases.contains(&index))
        {
            row.push(safe(format_args!(
                "flips: {} beats {}",
                names[flip.winner], names[flip.loser]
            )));
        }
        rows.push(row);
    }
    table(
        &[&["case", "size"], &names[..]].concat(),
        &format!("<>{}<", ">".repeat(names.len())),
        rows,
    )
}
