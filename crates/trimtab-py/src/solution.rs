//! A solution crosses the border in two parts: its assignment, and the rest of its file as JSON, here called its facts.

use std::path::PathBuf;

use indexmap::IndexMap;
use pyo3::prelude::*;
use serde::{Deserialize, Serialize};
use trimtab::{Kept, Name, Score, Solution, Stats, Summary, Violation};
use trimtab_io::Source;

use crate::assignment::Assignment;
use crate::background::detached;
use crate::document::write_file;
use crate::failure::{Failure, Result};

pub fn facts(solution: &Solution) -> Result<String> {
    #[derive(Serialize)]
    #[serde(rename_all = "camelCase")]
    struct Facts<'a> {
        status: &'a str,
        stop_reason: &'a str,
        backend: &'a str,
        problem_digest: &'a str,
        initial: &'a Score,
        r#final: &'a Score,
        bound: &'a [f64],
        #[serde(skip_serializing_if = "Option::is_none")]
        max_moves: Option<usize>,
        #[serde(skip_serializing_if = "Option::is_none")]
        min_gain: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        previous: Option<Kept>,
        stats: &'a Stats,
    }
    Ok(serde_json::to_string(&Facts {
        status: solution.status.as_str(),
        stop_reason: solution.stop_reason.as_str(),
        backend: &solution.backend,
        problem_digest: &solution.problem_digest,
        initial: &solution.initial_score,
        r#final: &solution.final_score,
        bound: &solution.bound,
        max_moves: solution.max_moves,
        min_gain: solution.min_gain,
        previous: solution.previous,
        stats: &solution.stats,
    })?)
}

/// The facts that the library does not read from files.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Unread {
    initial: ScoreFacts,
    r#final: ScoreFacts,
    max_moves: Option<usize>,
    min_gain: Option<f64>,
    previous: Option<KeptFacts>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ScoreFacts {
    feasible: bool,
    unplaced: f64,
    #[serde(default)]
    unmended: f64,
    objective: Vec<f64>,
    goals: IndexMap<String, f64>,
    constraints: IndexMap<String, f64>,
    violations: Vec<ViolationFacts>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct ViolationFacts {
    constraint: String,
    item: Option<String>,
    group: Option<String>,
    object: Option<String>,
    load: f64,
    limit: f64,
    unit: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
struct KeptFacts {
    objects: usize,
    changed: usize,
    moves: usize,
    moves_kept: usize,
}

impl From<ScoreFacts> for Score {
    fn from(facts: ScoreFacts) -> Self {
        let mut score = Self::default();
        (score.feasible, score.unplaced, score.objective) = (facts.feasible, facts.unplaced, facts.objective);
        score.unmended = facts.unmended;
        [score.goals, score.constraints] = [facts.goals, facts.constraints].map(|map| map.into_iter().collect());
        score.violations = facts.violations.into_iter().map(Violation::from).collect();
        score
    }
}

impl From<ViolationFacts> for Violation {
    fn from(facts: ViolationFacts) -> Self {
        let mut row = Self::new(facts.constraint, facts.load, facts.limit);
        [row.item, row.group, row.object] = [facts.item, facts.group, facts.object].map(|name| name.map(Name::from));
        row.unit = facts.unit.and_then(|unit| unit.parse().ok());
        row
    }
}

impl From<KeptFacts> for Kept {
    fn from(facts: KeptFacts) -> Self {
        let mut kept = Self::default();
        (kept.objects, kept.changed) = (facts.objects, facts.changed);
        (kept.moves, kept.moves_kept) = (facts.moves, facts.moves_kept);
        kept
    }
}

fn joined(assignment: &Assignment, facts: &str) -> Result<Solution> {
    let (read, unread) = (Source::from_bytes(facts)?.provenance()?, serde_json::from_str::<Unread>(facts)?);
    let unknown = |key| Failure::invalid(key, "this release does not know this word");
    let mut solution = assignment.blank_solution();
    solution.status = read.status.ok_or_else(|| unknown("/status"))?;
    solution.stop_reason = read.stop_reason.ok_or_else(|| unknown("/stopReason"))?;
    (solution.backend, solution.problem_digest) =
        (read.backend.unwrap_or_default(), read.problem_digest.unwrap_or_default());
    (solution.bound, solution.stats) = (read.bound, read.stats.unwrap_or_default());
    (solution.initial_score, solution.final_score) = (unread.initial.into(), unread.r#final.into());
    solution.min_gain = unread.min_gain;
    (solution.max_moves, solution.previous) = (unread.max_moves, unread.previous.map(Kept::from));
    Ok(solution)
}

/// Writes the solution's file, or else gives its text.
#[pyfunction]
pub fn write_solution(
    py: Python<'_>,
    assignment: &Assignment,
    facts: &str,
    path: Option<PathBuf>,
) -> PyResult<Vec<u8>> {
    detached(py, || {
        let solution = joined(assignment, facts)?;
        match path {
            Some(path) => write_file(&path, |out| trimtab::io::write_solution(&solution, out)).map(|()| Vec::new()),
            None => Ok(serde_json::to_vec(&solution)?),
        }
    })
}

/// The assignment must still have its whole problem.
#[pyfunction]
pub fn summarize(py: Python<'_>, assignment: &Assignment, facts: &str) -> PyResult<String> {
    detached(py, || Ok(Summary::new(&assignment.roster.problem, &joined(assignment, facts)?).to_string()))
}
