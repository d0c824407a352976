//! Generated problems, without the peer.

use anyhow::Result;

use crate::bench::{Bench, Run, cargo, printed};
use crate::page::{number, table};
use crate::races::FAMILIES;

/// Two threads are tried with this many times less time than one, until they end worse.
const HASTE: [f64; 7] = [1.0, 1.3, 1.5, 1.7, 2.0, 2.3, 2.6];
/// The machine's speed varies more than the answers do, so the median of this many trials is given.
const TRIALS: usize = 3;

pub fn ten_seconds(bench: &Bench) -> Result<String> {
    runs(bench, &FAMILIES.map(|(family, _)| (family, 100_000, 10.0)))
}

pub fn millions(bench: &Bench) -> Result<String> {
    runs(bench, &[("tasks", 1_000_000, 10.0), ("shards", 1_000_000, 10.0), ("shards", 10_000_000, 120.0)])
}

fn runs(bench: &Bench, cases: &[(&str, u32, f64)]) -> Result<String> {
    let mut rows = Vec::new();
    for &(family, objects, seconds) in cases {
        let bound = bench.bound(family, objects)?;
        let run = bench.solve(&bench.problem(family, objects)?, seconds, &[])?;
        let above = |bound: Option<f64>| {
            let share = bound.filter(|&bound| bound > 0.0).map(|bound| run.objective() / bound - 1.0);
            share.map(|share| format!("{:.1}%", 100.0 * share)).unwrap_or_default()
        };
        rows.push([
            format!("`{family}`"),
            number(objects.into()),
            format!("{:.2} of {seconds}", run.seconds),
            number(run.objective()),
            above(bound),
            above(run.solution.bound.first().copied()),
            if run.solution.score.violations.is_empty() { "none" } else { "some" }.into(),
            number(run.peak_mib.round()),
        ]);
    }
    let headings = [
        "Problem",
        "Objects",
        "Seconds",
        "Objective",
        "Above `bounds.py`",
        "Above its own bound",
        "Broken rows",
        "MiB",
    ];
    Ok(table(headings, &rows))
}

/// The rates on one thread at the two sizes, and the speed-up of two threads, which is 0 if they never end as well.
fn trial_of_threads(bench: &Bench, family: &str) -> Result<[f64; 3]> {
    let rate = |run: &Run| run.solution.stats.evaluations / run.solution.stats.search_seconds / 1e6;
    let smaller = bench.solve(&bench.problem(family, 100_000)?, 5.0, &["--threads", "1"])?;
    let problem = bench.problem(family, 1_000_000)?;
    let alone = bench.solve(&problem, 10.0, &["--threads", "1"])?;
    let (search, mut gain) = (alone.solution.stats.search_seconds, 0.0);
    for haste in HASTE {
        let shared = bench.solve(&problem, 10.0 - search + search / haste, &["--threads", "2"])?;
        if shared.objective() > alone.objective() {
            break;
        }
        gain = search / shared.solution.stats.search_seconds;
    }
    Ok([rate(&smaller), rate(&alone), gain])
}

pub fn threads(bench: &Bench) -> Result<String> {
    let mut rows = Vec::new();
    for family in ["tasks", "shards"] {
        let mut trials = (0..TRIALS).map(|_| trial_of_threads(bench, family)).collect::<Result<Vec<_>>>()?;
        let [smaller, larger, gain] = [0, 1, 2].map(|at| {
            trials.sort_by(|a, b| a[at].total_cmp(&b[at]));
            format!("{:.1} ({:.1} to {:.1})", trials[TRIALS / 2][at], trials[0][at], trials[TRIALS - 1][at])
        });
        rows.push([format!("`{family}`"), smaller, larger, gain]);
    }
    let headings = ["Problem", "Millions a second, at 100,000", "At 1,000,000", "Speed-up of two threads"];
    Ok(table(headings, &rows))
}

pub fn specs(bench: &Bench) -> Result<String> {
    printed(cargo(&bench.root).args(["run", "--release", "-p", "trimtab-benches", "--bin", "specs"]))
}
