//! The options and the help text of `verdikt bench`.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use crate::bench::Baseline;
use crate::cli::options::parse_duration;

const AFTER_HELP: &str = "\
Each solution is first judged on all the stored cases, and is timed only if it passes.
A FILTER is a part of a name, or a path. You can repeat --solution and --case.

Examples:
  verdikt bench two-sum                           rank the solutions by speed
  verdikt bench two-sum -s map -s sort            time only two of the solutions
  verdikt bench two-sum -c large --html out.html  time some of the cases, and write a page
  verdikt bench two-sum --growth                  see whether a solution will be too slow
  verdikt bench two-sum --save-baseline before    save the solutions before you edit them
  verdikt bench two-sum --baseline before         compare them with the saved versions";

#[derive(Args)]
#[command(after_help = AFTER_HELP)]
pub struct BenchArguments {
    /// The problem whose solutions to time [default: every problem]
    pub problem: Option<String>,
    /// Time only the solutions that match this filter
    #[arg(short, long, value_name = "FILTER")]
    pub solution: Vec<String>,
    /// Time only the cases that match this filter
    #[arg(short, long, value_name = "FILTER")]
    pub case: Vec<String>,
    /// How long to spend on timing each problem [default: 5, or 10 with --growth]
    #[arg(short, long, value_name = "SECONDS", value_parser = parse_duration)]
    pub time: Option<Duration>,
    /// Time the solutions on generated inputs that grow to the largest size allowed
    #[arg(long, conflicts_with_all = ["case", "per_case", "save_baseline", "baseline"])]
    pub growth: bool,
    /// With --growth, let only this size grow, such as nums.length or k [default: all sizes]
    #[arg(long, value_name = "NAME", requires = "growth")]
    pub size: Option<String>,
    /// Show the times for each case
    #[arg(long)]
    pub per_case: bool,
    /// Also write the results to this file, as an HTML page with plots
    #[arg(long, value_name = "FILE")]
    pub html: Option<PathBuf>,
    /// Save a copy of the solutions under this name, to compare with later
    #[arg(long, value_name = "NAME")]
    pub save_baseline: Option<Baseline>,
    /// Compare each solution with the copy that --save-baseline saved under this name
    #[arg(long, value_name = "NAME")]
    pub baseline: Option<Baseline>,
}
