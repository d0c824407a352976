//! Holding the linear model against the graph, for tests and fuzzing.

use std::sync::Arc;

use trimtab_backend::{BackendError, Run};
use trimtab_ir::{Graph, Values};
use trimtab_model::ContainerId;

use crate::job::{End, Finding, supervise};
use crate::limits::{Halt, Limits};
use crate::model::Model;
use crate::program::Program;
use crate::{Exact, Piece};

/// Checks that the model of `piece` around `base` gives each assignment the graph's feasibility and objective.
///
/// Without a solver, each helper variable takes its defined value, which shows that the rows cut off nothing. With one,
/// it minimizes over them, which also shows that the rows leave no way to cheat. That holds only for data with a grain.
/// The assignments may differ from `base` only as the piece allows.
///
/// A difference is [`BackendError::Failed`], and a refusal is [`BackendError::Unsupported`].
pub fn audit(
    graph: &Graph,
    base: &[ContainerId],
    piece: Piece,
    assignments: &[Vec<ContainerId>],
    solver: Option<&Exact>,
) -> Result<(), BackendError> {
    let run = Run::default();
    let (limits, refusal) = (Limits::new(&run, None), |halt: Halt| halt.into_error("a linear model", graph));
    let mut model = Model::new(graph, (base, &Values::new(graph, base)), piece, &limits).map_err(refusal)?;
    for level in 0..graph.levels() {
        let program = model.circuit.program(&model.levels[level], &limits).map_err(refusal)?;
        for assignment in assignments {
            let (truth, point) = (Values::new(graph, assignment).assess(), model.point(&program, assignment));
            let wanted = truth.feasible.then_some(truth.objective[level]);
            let mut found = vec![("defined", program.admits(&point).then(|| program.cost(&point)))];
            if let Some(exact) = solver {
                found.push(("least", least_cost(exact, &program, &point[..model.circuit.counts()])?));
            }
            for (kind, cost) in found {
                let value = cost.map(|cost| program.value(cost));
                let is_close = |(a, b): (f64, f64)| (a - b).abs() <= 1e-6 * (b.abs() + program.unit);
                if !value.zip(wanted).map_or(value == wanted, is_close) {
                    return Err(BackendError::Failed(format!(
                        "at {assignment:?}, level {level} is {wanted:?}, but the model's {kind} value is {value:?}"
                    )));
                }
            }
        }
    }
    Ok(())
}

fn least_cost(exact: &Exact, program: &Program, counts: &[f64]) -> Result<Option<f64>, BackendError> {
    let mut fixed = program.clone();
    for (column, &count) in fixed.columns.iter_mut().zip(counts) {
        fixed.is_contradictory |= !(column.low..=column.high).contains(&count);
        (column.low, column.high) = (count, count);
    }
    let mut cost = None;
    let end = supervise(&exact.solver, &Arc::new(fixed), None, &Run::default(), |finding| {
        if let Finding::Point(point) = finding {
            cost = Some(program.cost(&point));
        }
    });
    end.map(|end| cost.filter(|_| end == End::Optimal)).map_err(BackendError::Failed)
}
