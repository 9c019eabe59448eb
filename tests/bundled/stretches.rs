//! Even Shares, by adding up every stretch: no running totals, and no table of remainders.

use crate::read_cases;

fn answers(input: &str) -> String {
    let numbers = |line: &str| {
        line.split(' ')
            .map(|word| word.parse::<i64>().unwrap())
            .collect::<Vec<_>>()
    };
    let lines = input.lines().skip(1).map(numbers).collect::<Vec<_>>();
    let answer = |test: &[Vec<i64>]| {
        let (partners, days) = (test[0][1], &test[1]);
        let stretches = (1..=days.len()).flat_map(|length| days.windows(length));
        format!(
            "{}\n",
            stretches
                .filter(|stretch| stretch.iter().sum::<i64>() % partners == 0)
                .count()
        )
    };
    lines.chunks(2).map(answer).collect()
}

#[test]
fn every_stored_answer_counts_the_stretches() {
    for (label, case) in read_cases(
        "even-shares",
        &["examples.json", "edges.json", "random.jsonl"],
    ) {
        assert_eq!(
            answers(case["input"].as_str().unwrap()),
            case["expected"],
            "{label}"
        );
    }
}
