//! Generated problems, without the peer.

use anyhow::Result;

use crate::bench::{Bench, cargo, printed};
use crate::page::{number, table};
use crate::races::FAMILIES;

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
        let run = bench.solve(&bench.problem(family, objects)?, seconds)?;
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

pub fn specs(bench: &Bench) -> Result<String> {
    printed(cargo(&bench.root).args(["run", "--release", "-p", "trimtab-benches", "--bin", "specs"]))
}
