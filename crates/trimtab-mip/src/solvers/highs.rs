//! HiGHS.

use std::cell::Cell;
use std::ffi::{c_char, c_int, c_void};

use highs::{HighsModelStatus, HighsOptionValue, HighsSolutionStatus, Model, RowProblem, Sense};
use highs_sys::{Highs_setCallback, Highs_startCallback, HighsCallbackDataIn, HighsCallbackDataOut};

use crate::Exact;
use crate::job::{End, Finding, Job, Solver};

const SIMPLEX_INTERRUPT: c_int = 1;
const INTERIOR_POINT_INTERRUPT: c_int = 2;
const IMPROVING_SOLUTION: c_int = 4;
const MIP_INTERRUPT: c_int = 6;

struct Highs;

impl Exact {
    /// The backend `highs`, the strongest of those that can be built in.
    pub fn highs() -> Self {
        Self::new("highs", Highs)
    }
}

/// What the callback is handed.
struct Listener<'a> {
    job: &'a Job,
    /// The last bound and node count that were reported.
    reported: Cell<(f64, i64)>,
}

impl Solver for Highs {
    fn solve(&self, job: &Job) -> Result<End, String> {
        Self::solve_from(job, job.start.as_deref())
    }
}

impl Highs {
    fn solve_from(job: &Job, start: Option<&[f64]>) -> Result<End, String> {
        // Declared before the model, which keeps a pointer to it.
        let listener = Listener { job, reported: Cell::new((f64::NEG_INFINITY, 0)) };
        let mut model = load(job, start)?;
        listen(&mut model, &listener);
        let solved = model.try_solve().map_err(|status| format!("solving ended with {status:?}"))?;
        // Without an incumbent, the solution is all zeros.
        if solved.primal_solution_status() == HighsSolutionStatus::Feasible {
            let point = solved.get_solution().columns().to_vec();
            let (cost, claim) = (job.program.cost(&point), solved.objective_value());
            job.report(Finding::Point(point));
            // Where presolving improves the warm start, HiGHS 1.16 gives the new value with the old point.
            if cost > claim + 1e-7 + 1e-12 * claim.abs() && solved.status() == HighsModelStatus::Optimal {
                job.report(Finding::Bound(claim));
                if start.is_some() {
                    return Self::solve_from(job, None);
                }
            }
        }
        match solved.status() {
            HighsModelStatus::Optimal => Ok(End::Optimal),
            // Every column is bounded.
            HighsModelStatus::Infeasible | HighsModelStatus::UnboundedOrInfeasible => Ok(End::Infeasible),
            HighsModelStatus::ReachedSolutionLimit => {
                job.node_limit.into_iter().for_each(|limit| job.report(Finding::Nodes(limit)));
                Ok(End::Stopped)
            }
            HighsModelStatus::ReachedTimeLimit | HighsModelStatus::ReachedInterrupt => Ok(End::Stopped),
            status => Err(format!("solving ended with {status:?}")),
        }
    }
}

fn load(job: &Job, start: Option<&[f64]>) -> Result<Model, String> {
    let mut problem = RowProblem::default();
    let columns = job.program.columns.iter();
    let columns: Vec<_> =
        columns.map(|c| problem.add_column_with_integrality(c.cost, c.low..=c.high, c.is_integer)).collect();
    for (row, terms) in job.program.rows() {
        problem
            .add_row(row.low()..=row.limit, terms.iter().map(|&(column, weight)| (columns[column as usize], weight)));
    }
    let mut model = problem.try_optimise(Sense::Minimise).map_err(|status| format!("loading ended with {status:?}"))?;
    // The default gap is relative, and a charge for a broken row would hide everything else in it.
    set(&mut model, "mip_rel_gap", 0.0)?;
    set(&mut model, "mip_abs_gap", 1e-8)?;
    set(&mut model, "mip_feasibility_tolerance", 1e-7)?;
    set(&mut model, "threads", 1)?;
    set(&mut model, "random_seed", job.seed)?;
    if let Some(nodes) = job.node_limit {
        set(&mut model, "mip_max_nodes", i32::try_from(nodes).unwrap_or(i32::MAX))?;
    }
    if let Some(left) = job.time_left() {
        set(&mut model, "time_limit", left.as_secs_f64())?;
    }
    if let Some(start) = start {
        model
            .try_set_solution(Some(start), None, None, None)
            .map_err(|status| format!("starting ended with {status:?}"))?;
    }
    Ok(model)
}

fn set(model: &mut Model, option: &str, value: impl HighsOptionValue) -> Result<(), String> {
    model.try_set_option(option, value).map_err(|_| format!("it has no option {option}"))
}

/// The safe interface has no callbacks, and without them HiGHS can neither be cancelled nor hand over an incumbent.
#[allow(unsafe_code)]
fn listen(model: &mut Model, listener: &Listener<'_>) {
    // SAFETY: the pointer is that of a live model, and the caller keeps `listener` in place until the model is gone.
    unsafe {
        Highs_setCallback(model.as_mut_ptr(), Some(on_event), std::ptr::from_ref(listener).cast_mut().cast());
        for event in [SIMPLEX_INTERRUPT, INTERIOR_POINT_INTERRUPT, IMPROVING_SOLUTION, MIP_INTERRUPT] {
            Highs_startCallback(model.as_mut_ptr(), event);
        }
    }
}

#[allow(unsafe_code)]
unsafe extern "C" fn on_event(
    event: c_int,
    _message: *const c_char,
    state: *const HighsCallbackDataOut,
    reply: *mut HighsCallbackDataIn,
    listener: *mut c_void,
) {
    // SAFETY: `listener` is the one given to `listen`, and HiGHS has one thread. Its own pointers are null or valid.
    let (Listener { job, reported }, state, reply) =
        unsafe { (&*listener.cast::<Listener<'_>>(), state.as_ref(), reply.as_mut()) };
    let Some(state) = state else { return };
    if event == IMPROVING_SOLUTION {
        let columns = job.program.columns.len();
        if !state.mip_solution.is_null() && usize::try_from(state.mip_solution_size) == Ok(columns) {
            // SAFETY: HiGHS has just said that it holds this many values.
            job.report(Finding::Point(unsafe { std::slice::from_raw_parts(state.mip_solution, columns) }.to_vec()));
        }
        return;
    }
    let now = (state.mip_dual_bound, state.mip_node_count);
    if event == MIP_INTERRUPT && reported.replace(now) != now {
        job.report(Finding::Bound(now.0));
        job.report(Finding::Nodes(now.1.max(0) as u64));
    }
    if let Some(reply) = reply {
        reply.user_interrupt = job.must_stop().into();
    }
}
