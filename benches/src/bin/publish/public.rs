//! Other people's instances, against their best published results.

use anyhow::{Context, Result};

use crate::bench::Bench;
use crate::page::{number, table};

/// One line of `gaps.py`.
struct Gap {
    instance: String,
    best: f64,
    ours: f64,
    percent: f64,
}

fn gaps(bench: &Bench, family: &str, seconds: &str) -> Result<Vec<Gap>> {
    let printed = bench.script("gaps.py", &[&bench.binary, &family, &"--seconds", &seconds])?;
    eprint!("{printed}");
    let gap = |line: &str| match line.trim_end_matches('%').split_whitespace().collect::<Vec<_>>()[..] {
        [instance, "best", best, "ours", ours, "gap", percent] => Some(Gap {
            instance: instance.into(),
            best: best.parse().ok()?,
            ours: ours.parse().ok()?,
            percent: percent.parse().ok()?,
        }),
        _ => None,
    };
    let lines = printed.lines().filter(|line| !line.starts_with('{'));
    lines.map(|line| gap(line).with_context(|| format!("cannot read {line:?}"))).collect()
}

fn mean<'a>(gaps: impl Iterator<Item = &'a Gap> + Clone) -> String {
    format!("{:.2}%", gaps.clone().map(|gap| gap.percent).sum::<f64>() / gaps.count() as f64)
}

fn summary(bench: &Bench, families: &[&str]) -> Result<String> {
    let mut rows = Vec::new();
    for family in families {
        let gaps = gaps(bench, family, "10")?;
        let worst = |of: fn(&Gap) -> f64| gaps.iter().map(of).fold(f64::NEG_INFINITY, f64::max);
        rows.push([
            format!("`{family}`"),
            gaps.len().to_string(),
            gaps.iter().filter(|gap| gap.ours <= gap.best).count().to_string(),
            mean(gaps.iter()),
            format!("{:.2}%", worst(|gap| gap.percent)),
            number(worst(|gap| gap.ours - gap.best)),
        ]);
    }
    Ok(table(["Set", "Instances", "Record met", "Mean gap", "Worst gap", "Most over the record"], &rows))
}

pub fn assignment(bench: &Bench) -> Result<String> {
    summary(bench, &["gap"])
}

pub fn packing(bench: &Bench) -> Result<String> {
    summary(bench, &["falkenauer", "scholl", "hard28"])
}

pub fn vectors(bench: &Bench) -> Result<String> {
    summary(bench, &["vector", "vm"])
}

pub fn reassignment(bench: &Bench) -> Result<String> {
    let gaps = gaps(bench, "roadef", "60")?;
    let row = |gap: &Gap| [gap.instance.clone(), number(gap.best), number(gap.ours), format!("{:.3}%", gap.percent)];
    let table = table(["Instance", "Best published", "trimtab", "Gap"], &gaps.iter().map(row).collect::<Vec<_>>());
    let [a, b] = ['a', 'b'].map(|set| mean(gaps.iter().filter(move |gap| gap.instance.starts_with(set))));
    Ok(format!("{table}\nThe mean gap is {a} on set A and {b} on set B."))
}

pub fn cluster(bench: &Bench) -> Result<String> {
    let source = bench.scripts.join("public/cluster/openb_pod_list_gpushare100.csv.gz");
    let run = bench.solve(&bench.kept("gpushare100.json", "public/convert.py", &[&source])?, 10.0)?;
    let [unplaced, nodes] = run.solution.score.objective[..].try_into().context("it should have two levels")?;
    Ok(table(["Pods", "Left unplaced", "Nodes used"], &[["`gpushare100`".into(), number(unplaced), number(nodes)]]))
}
