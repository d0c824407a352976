//! The pace of one thread, and what a second adds.

use std::path::Path;

use anyhow::{Result, bail};

use crate::bench::{Bench, Run, Stats};
use crate::page::table;

/// One thread sets the quality with this many evaluations. A count, unlike a time, gives the same answer in each run.
const EVALUATIONS: u64 = 100_000_000;
/// Two threads get this many more at a time, until they end as well.
const MORE: usize = 2_000_000;
/// The machine's speed varies, so the runs take turns, and the median of this many trials is given.
const TRIALS: usize = 9;

fn solve(bench: &Bench, problem: &Path, threads: u32, evaluations: u64) -> Result<Run> {
    bench.solve_with(problem, &["--threads", &threads.to_string(), "--iterations", &evaluations.to_string()])
}

/// The evaluations with which two threads end as well as one.
fn needed_by_two(bench: &Bench, problem: &Path) -> Result<u64> {
    let quality = solve(bench, problem, 1, EVALUATIONS)?.objective();
    for evaluations in (EVALUATIONS..=2 * EVALUATIONS).step_by(MORE) {
        if solve(bench, problem, 2, evaluations)?.objective() <= quality {
            return Ok(evaluations);
        }
    }
    bail!("{}: two threads do not reach {quality} with twice the evaluations", problem.display())
}

fn row(bench: &Bench, family: &str) -> Result<[String; 5]> {
    let (smaller, larger) = (bench.problem(family, 100_000)?, bench.problem(family, 1_000_000)?);
    let needed = needed_by_two(bench, &larger)?;
    let stats =
        |problem, threads, evaluations| solve(bench, problem, threads, evaluations).map(|run| run.solution.stats);
    let rate = |stats: &Stats| stats.evaluations / stats.search_seconds / 1e6;
    let mut trials = Vec::new();
    for _ in 0..TRIALS {
        let (small, alone) = (stats(&smaller, 1, EVALUATIONS)?, stats(&larger, 1, EVALUATIONS)?);
        trials.push([rate(&small), rate(&alone), alone.search_seconds / stats(&larger, 2, needed)?.search_seconds]);
    }
    let [small, alone, gain] = [(0, 1), (1, 1), (2, 2)].map(|(at, digits)| {
        trials.sort_by(|a, b| a[at].total_cmp(&b[at]));
        let [least, median, most] = [0, TRIALS / 2, TRIALS - 1].map(|rank| trials[rank][at]);
        format!("{median:.digits$} ({least:.digits$} to {most:.digits$})")
    });
    Ok([format!("`{family}`"), small, alone, (needed / 1_000_000).to_string(), gain])
}

pub fn threads(bench: &Bench) -> Result<String> {
    let headings = [
        "Problem",
        "Millions a second, at 100,000",
        "At 1,000,000",
        "Millions that two threads need",
        "Their speed-up",
    ];
    Ok(table(headings, &[row(bench, "tasks")?, row(bench, "shards")?]))
}
