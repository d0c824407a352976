//! The imports and exports of real systems.

use std::collections::BTreeMap;
use std::path::PathBuf;

use pyo3::prelude::*;
use trimtab::kubernetes::{Exported, Imported};
use trimtab::{Invalid, kafka, kubernetes, opensearch};

use crate::assignment::Stated;
use crate::background::interruptible;
use crate::document::Document;
use crate::failure::{Result, fields, listed};
use crate::problem::Problem;
use crate::review::Limits;
use crate::roster::Roster;

/// The problem, the warnings as a JSON list, and the account.
type Import = (Problem, String, String);
/// The files, whether they leave nothing undone, and the account.
type Export = (Vec<(String, String)>, bool, String);

/// Adds each dump to an empty snapshot, by the way that it has for a path or the one for contents.
fn snapshot<S: Default>(
    dumps: Vec<Document>,
    read: impl Fn(S, PathBuf) -> std::result::Result<S, Invalid>,
    parse: impl Fn(S, &str, Vec<u8>) -> std::result::Result<S, Invalid>,
) -> Result<S> {
    Ok(dumps.into_iter().zip(1..).try_fold(S::default(), |snapshot, (dump, number)| match dump {
        Document::Path(path) => read(snapshot, path),
        Document::Text(bytes) | Document::Data(bytes) => parse(snapshot, &format!("dump {number}"), bytes),
    })?)
}

fn imported(imported: Imported) -> Result<Import> {
    let (warnings, account) = (listed(&imported.warnings), imported.to_string());
    Ok((Problem::check(Roster::new(imported.problem, None), false, |it| it)?, warnings, account))
}

fn exported(exported: Exported) -> Export {
    let account = exported.to_string();
    (exported.files, !exported.is_partial, account)
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct KafkaAsk {
    drain: Vec<u32>,
    drain_racks: Vec<String>,
    partial_drain: bool,
    tolerance: Option<f64>,
    max_fill: Option<f64>,
    replication_factors: BTreeMap<String, usize>,
    spread_topics: bool,
}

#[pyfunction]
pub fn import_kafka(
    py: Python<'_>,
    dumps: Vec<Document>,
    #[pyo3(from_py_with = fields)] ask: KafkaAsk,
) -> PyResult<Import> {
    use kafka::{ImportOptions, Snapshot};
    let options = ImportOptions::default().with_drain(ask.drain);
    let options = ask.drain_racks.iter().fold(options, ImportOptions::with_drain_rack);
    let options = if ask.partial_drain { options.with_partial_drain() } else { options };
    let options = ask.tolerance.into_iter().fold(options, ImportOptions::with_tolerance);
    let options = ask.max_fill.into_iter().fold(options, ImportOptions::with_max_fill);
    let options = ask.replication_factors.iter().fold(options, |it, (topic, &n)| it.with_replication_factor(topic, n));
    let options = if ask.spread_topics { options.with_topics_spread() } else { options };
    interruptible(py, move || imported(snapshot(dumps, Snapshot::read, Snapshot::parse)?.import(&options)?))
}

#[pyfunction]
pub fn export_kafka(
    py: Python<'_>,
    problem: &Problem,
    target: Option<Stated>,
    limits: Limits,
    keep_leaders: bool,
) -> PyResult<Export> {
    let (problem, options) = (problem.clone(), kafka::ExportOptions::default().with_limits(limits.into()));
    let options = if keep_leaders { options.with_leaders_kept() } else { options };
    interruptible(py, move || {
        let reassignment = problem.checked.export_kafka(&problem.resolve(target)?, &options)?;
        let files = reassignment.files().into_iter().map(|(path, text)| (path.display().to_string(), text));
        Ok((files.collect(), true, reassignment.to_string()))
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct KubernetesAsk {
    consolidate: bool,
    drain: Vec<String>,
    balance: bool,
    prices: BTreeMap<String, f64>,
    evict_local_data: bool,
}

#[pyfunction]
pub fn import_kubernetes(
    py: Python<'_>,
    dumps: Vec<Document>,
    #[pyo3(from_py_with = fields)] ask: KubernetesAsk,
) -> PyResult<Import> {
    use kubernetes::{ImportOptions, Snapshot};
    let options = ImportOptions::default().with_drain(ask.drain).with_prices(ask.prices);
    let options = if ask.consolidate { options.with_consolidation() } else { options };
    let options = if ask.balance { options.with_balance() } else { options };
    let options = if ask.evict_local_data { options.with_local_data_evicted() } else { options };
    interruptible(py, move || imported(snapshot(dumps, Snapshot::read, Snapshot::parse)?.import(&options)?))
}

#[pyfunction]
pub fn export_kubernetes(py: Python<'_>, problem: &Problem, target: Stated) -> PyResult<Export> {
    let problem = problem.clone();
    interruptible(py, move || Ok(exported(problem.checked.export_kubernetes(&problem.resolve(Some(target))?)?)))
}

#[pyfunction]
pub fn import_opensearch(py: Python<'_>, dumps: Vec<Document>, drain: Vec<String>) -> PyResult<Import> {
    use opensearch::{ImportOptions, Snapshot};
    let options = ImportOptions::default().with_drain(drain);
    interruptible(py, move || imported(snapshot(dumps, Snapshot::read, Snapshot::parse)?.import(&options)?))
}

#[pyfunction]
pub fn export_opensearch(py: Python<'_>, problem: &Problem, target: Stated, limits: Limits) -> PyResult<Export> {
    let problem = problem.clone();
    interruptible(py, move || {
        Ok(exported(problem.checked.export_opensearch(&problem.resolve(Some(target))?, &limits.into())?))
    })
}
