//! COIN-OR's CBC.

use std::ffi::{CString, c_int};
use std::sync::{Mutex, PoisonError};

use coin_cbc::raw::{Model, Sense};

use crate::Exact;
use crate::job::{End, Finding, Job, Solver};
use crate::program::{Column, Program};

/// With preprocessing or cuts CBC gives false proofs, with an increment it overlooks small gains, and by default it
/// measures CPU time and prints.
const SETTINGS: [(&str, &str); 6] =
    [("preprocess", "off"), ("cuts", "off"), ("increment", "0"), ("timeMode", "elapsed"), ("slog", "0"), ("log", "0")];

/// CBC solves one model at a time. Queueing here rather than inside it lets the wait count against the time limit.
static TURN: Mutex<()> = Mutex::new(());

struct Cbc;

impl Exact {
    /// The backend `cbc`. Solves in one process wait for each other.
    pub fn cbc() -> Self {
        Self::new("cbc", Cbc)
    }
}

impl Solver for Cbc {
    fn solve(&self, job: &Job) -> Result<End, String> {
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        if job.must_stop() {
            return Ok(End::Stopped);
        }
        let mut model = load(&job.program);
        let mut settings = Vec::from(SETTINGS.map(|(name, value)| (name, value.to_owned())));
        // A seed of 0 would mean the time of day.
        settings.push(("randomCbcSeed", (job.seed + 1).to_string()));
        settings.extend(job.node_limit.map(|nodes| ("maxNodes", nodes.min(i32::MAX as u64).to_string())));
        // CBC overruns its limit, and all that it has found is lost if it is late.
        settings
            .extend(job.time_left().map(|left| ("seconds", format!("{:.3}", (0.9 * left.as_secs_f64()).max(0.001)))));
        for (name, value) in settings {
            let text = |text: &str| CString::new(text).map_err(|error| error.to_string());
            model.set_parameter(&text(name)?, &text(&value)?);
        }
        model.set_log_level(0);
        if let Some(start) = &job.start {
            model.set_initial_solution(start);
        }
        model.solve();

        // Without an incumbent the objective is 1e50, and the point is fractional.
        if model.obj_value() < 1e49 && !model.is_proven_infeasible() {
            // Where nothing beats the warm start, the point can be that of some relaxation.
            let unbeaten = job.start.as_ref().filter(|start| job.program.cost(start) <= model.obj_value() + 1e-8);
            job.report(Finding::Point(unbeaten.map_or(model.col_solution(), Vec::as_slice).to_vec()));
        }
        if model.is_abandoned() {
            return Err("it met numerical trouble".into());
        }
        if model.is_node_limit_reached() {
            job.node_limit.into_iter().for_each(|limit| job.report(Finding::Nodes(limit)));
        }
        // An LP that is cut short can pass for an infeasible one.
        if job.must_stop() && !model.is_seconds_limit_reached() {
            Ok(End::Stopped)
        } else if model.is_proven_optimal() {
            Ok(End::Optimal)
        } else if model.is_proven_infeasible() {
            Ok(End::Infeasible)
        } else {
            job.report(Finding::Bound(model.best_possible_value()));
            Ok(End::Stopped)
        }
    }

    #[cfg(unix)]
    fn watcher(&self) -> Box<dyn Fn()> {
        interrupt::keeper()
    }
}

fn load(program: &Program) -> Model {
    let (by_column, columns) = (program.by_column(), &program.columns);
    let mut starts = vec![0];
    starts.extend((0..columns.len()).scan(0, |end, column| {
        *end += by_column.row(column).len() as c_int;
        Some(*end)
    }));
    let (rows, weights): (Vec<c_int>, Vec<f64>) =
        by_column.entries().iter().map(|entry| (entry.0 as c_int, entry.1)).unzip();
    let of_columns = |field: fn(&Column) -> f64| columns.iter().map(field).collect::<Vec<_>>();
    let (row_lows, row_highs): (Vec<f64>, Vec<f64>) = program.rows.iter().map(|row| (row.low(), row.limit)).unzip();
    let mut model = Model::new();
    model.load_problem(
        columns.len(),
        program.rows.len(),
        &starts,
        &rows,
        &weights,
        Some(&of_columns(|column| column.low)),
        Some(&of_columns(|column| column.high)),
        Some(&of_columns(|column| column.cost)),
        Some(&row_lows),
        Some(&row_highs),
    );
    (0..columns.len()).filter(|&at| columns[at].is_integer).for_each(|at| model.set_integer(at));
    model.set_obj_sense(Sense::Minimize);
    model
}

/// CBC takes over SIGINT while it runs, and has no setting against it.
#[cfg(unix)]
#[allow(unsafe_code)]
mod interrupt {
    use std::ptr::{null, null_mut};
    use std::sync::{Mutex, PoisonError};

    /// The process's own way of handling SIGINT, as of the last moment at which CBC was not running.
    static OWN: Mutex<Option<libc::sigaction>> = Mutex::new(None);

    /// Gives a function that puts the process's own handler back.
    pub fn keeper() -> Box<dyn Fn()> {
        let mut own = OWN.lock().unwrap_or_else(PoisonError::into_inner);
        if let Ok(_idle) = super::TURN.try_lock() {
            // SAFETY: all zeros is a valid `sigaction`, and the call only writes to it.
            *own = Some(unsafe {
                let mut action = std::mem::zeroed();
                libc::sigaction(libc::SIGINT, null(), &raw mut action);
                action
            });
        }
        let own = *own;
        Box::new(move || {
            if let Some(action) = &own {
                // SAFETY: this installs only what the process itself had installed.
                unsafe { libc::sigaction(libc::SIGINT, action, null_mut()) };
            }
        })
    }
}

#[cfg(all(test, unix))]
mod tests {
    #[test]
    #[allow(unsafe_code)]
    fn a_handler_that_cbc_replaces_is_put_back() {
        let keep = super::interrupt::keeper();
        // SAFETY: ignoring a signal runs no code.
        let own = unsafe { libc::signal(libc::SIGINT, libc::SIG_IGN) };
        keep();
        // SAFETY: this is the handler that the process had.
        assert_eq!(unsafe { libc::signal(libc::SIGINT, own) }, own);
    }
}
