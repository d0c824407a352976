//! microlp, a solver in pure Rust.

use std::time::Duration;

use microlp::{ComparisonOp, Error, OptimizationDirection, Problem, ResumeOptions, SolveOptions};

use crate::Exact;
use crate::job::{End, Finding, Job, Solver};

/// microlp cannot be interrupted, so it runs in slices. The first is long, as the warm start is lost if it ends early.
const FIRST_SLICE: Duration = Duration::from_secs(1);
const SLICE: Duration = Duration::from_millis(40);
/// Under a node limit the clock must not steer the search.
const SLICE_NODES: u64 = 200;

struct Microlp;

impl Exact {
    /// The backend `microlp`, which needs no system library and proves small problems.
    pub fn microlp() -> Self {
        Self::new("microlp", Microlp)
    }
}

impl Solver for Microlp {
    fn solve(&self, job: &Job) -> Result<End, String> {
        let mut problem = Problem::new(OptimizationDirection::Minimize);
        let add = |column: &crate::program::Column| match column.is_integer {
            true => problem.add_integer_var(column.cost, (column.low, column.high)),
            false => problem.add_var(column.cost, (column.low, column.high)),
        };
        let vars: Vec<_> = job.program.columns.iter().map(add).collect();
        for (row, terms) in job.program.rows() {
            let terms: Vec<_> = terms.iter().map(|&(column, weight)| (vars[column as usize], weight)).collect();
            problem.add_constraint(terms, if row.is_equation { ComparisonOp::Eq } else { ComparisonOp::Le }, row.limit);
        }
        let slice = |longest: Duration, nodes_done: u64| match job.node_limit {
            Some(limit) => (job.time_left(), Some(SLICE_NODES.min(limit - nodes_done))),
            None => (Some(job.time_left().map_or(longest, |left| left.min(longest))), None),
        };
        let mut options = SolveOptions::default();
        (options.time_limit, options.node_limit) = slice(FIRST_SLICE, 0);
        options.warm_start = job.start.as_ref().map(|start| vars.iter().copied().zip(start.iter().copied()).collect());

        let (mut result, mut reported) = (problem.solve_with(options), f64::INFINITY);
        loop {
            let outcome = match result {
                Err(Error::Infeasible) => return Ok(End::Infeasible),
                other => other.map_err(|error| error.to_string())?,
            };
            if let Some(solution) = outcome.solution().filter(|solution| solution.objective() < reported) {
                reported = solution.objective();
                job.report(Finding::Point(vars.iter().map(|&var| solution.var_value(var)).collect()));
            }
            let stats = outcome.stats();
            job.report(Finding::Nodes(stats.nodes_solved));
            if outcome.is_optimal() {
                return Ok(End::Optimal);
            }
            stats.best_bound.into_iter().for_each(|bound| job.report(Finding::Bound(bound)));
            if job.must_stop() || job.node_limit.is_some_and(|limit| stats.nodes_solved >= limit) {
                return Ok(End::Stopped);
            }
            let mut options = ResumeOptions::default();
            (options.time_limit, options.node_limit) = slice(SLICE, stats.nodes_solved);
            result = outcome.resume_with(options);
        }
    }
}
