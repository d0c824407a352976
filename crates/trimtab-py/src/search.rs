//! Calls that search. They can be watched and stopped.

use std::fmt::Display;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use pyo3::exceptions::PyBaseException;
use pyo3::intern;
use pyo3::prelude::*;
use serde::Serialize;
use trimtab::{Cancel, Options, Progress};

use crate::assignment::{Assignment, Stated};
use crate::background::Job;
use crate::document::Document;
use crate::failure::{Result, fields};
use crate::problem::Problem;
use crate::review::{Limits, Told, told_plan};
use crate::solution::facts;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Terms {
    backend: String,
    time_limit: Option<f64>,
    iterations: Option<u64>,
    seed: u64,
    threads: Option<usize>,
    max_moves: Option<usize>,
    min_gain: Option<f64>,
    until_converged: bool,
    start: Option<Stated>,
    previous: Option<Stated>,
}

impl Terms {
    /// The time limit runs from when the call `began`.
    fn options(self, problem: &Problem, began: Instant) -> Result<Options> {
        let mut options = Options::default().with_backend(self.backend).with_seed(self.seed);
        if let Some(start) = self.start {
            options = options.with_start(&problem.resolve(Some(start))?);
        }
        if let Some(previous) = self.previous {
            options = options.with_previous(problem.previous(previous)?);
        }
        if let Some(seconds) = self.time_limit {
            let limit = Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX);
            options = options.with_time_limit(limit.saturating_sub(began.elapsed()));
        }
        options = self.iterations.into_iter().fold(options, Options::with_iterations);
        options = self.threads.into_iter().fold(options, Options::with_threads);
        options = self.max_moves.into_iter().fold(options, Options::with_max_moves);
        options = self.min_gain.into_iter().fold(options, Options::with_min_gain);
        Ok(if self.until_converged { options.with_until_converged() } else { options })
    }
}

/// The caller's side of a search.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Watcher<'py> {
    /// It takes the fields of a report, and says whether to stop.
    listener: Option<Bound<'py, PyAny>>,
    /// A `threading.Event`.
    cancel: Option<Bound<'py, PyAny>>,
}

/// The last report that has not been heard, and its time. The search never waits for Python.
type Latest = Mutex<Option<(f64, Progress)>>;

/// A result, and the exception that cut its search short. Python raises that once it has wrapped the result.
pub type Watched<T> = (T, Option<Py<PyBaseException>>);

impl Watcher<'_> {
    fn is_cancelled(&self) -> PyResult<bool> {
        self.cancel.as_ref().map_or(Ok(false), |event| event.call_method0(intern!(event.py(), "is_set"))?.is_truthy())
    }

    /// Passes on any news, and says whether the listener has had enough.
    fn tell(&self, latest: &Latest) -> PyResult<bool> {
        let news = latest.lock().unwrap_or_else(PoisonError::into_inner).take();
        let Some((listener, (seconds, news))) = self.listener.as_ref().zip(news) else { return Ok(false) };
        let fields = (seconds, news.evaluations, news.feasible, news.unplaced, news.objective, news.bound);
        Ok(listener.call1(fields)?.extract().unwrap_or(false))
    }

    pub fn run<T: Send + 'static>(
        &self,
        py: Python<'_>,
        (problem, terms): (&Problem, Terms),
        search: impl FnOnce(&Problem, &Options) -> Result<T> + Send + 'static,
    ) -> PyResult<Watched<T>> {
        let (began, cancel, latest) = (Instant::now(), Cancel::new(), Arc::<Latest>::default());
        if self.is_cancelled()? {
            cancel.cancel();
        }
        let (problem, flag, slot) = (problem.clone(), cancel.clone(), latest.clone());
        let mut job = Job::start(move || {
            let options = terms.options(&problem, began)?.with_cancel(flag).with_progress(move |progress| {
                let news = (began.elapsed().as_secs_f64(), progress.clone());
                *slot.lock().unwrap_or_else(PoisonError::into_inner) = Some(news);
            });
            search(&problem, &options)
        })?;
        let raised = loop {
            let result = job.poll(py)?;
            let stops = py.check_signals().and_then(|()| Ok(self.tell(&latest)? || self.is_cancelled()?));
            match (result, stops) {
                (Some(result), stops) => return Ok((result, stops.err().map(|error| error.into_value(py)))),
                (None, Ok(false)) => {}
                (None, stops) => break stops.err().map(|error| error.into_value(py)),
            }
        };
        cancel.cancel();
        Ok((job.finish(py)?, raised))
    }
}

/// With `limits`, it also plans.
#[pyfunction]
pub fn solve(
    py: Python<'_>,
    problem: &Problem,
    #[pyo3(from_py_with = fields)] terms: Terms,
    watcher: Watcher<'_>,
    limits: Option<Limits>,
) -> PyResult<Watched<(Assignment, String, Option<Told>)>> {
    watcher.run(py, (problem, terms), |problem, options| {
        let (solution, plan) = match limits {
            Some(limits) => {
                problem.checked.solve_and_plan(options, &limits.into()).map(|both| (both.0, Some(both.1)))?
            }
            None => (problem.checked.solve(options)?, None),
        };
        let (facts, plan) = (facts(&solution)?, plan.as_ref().map(told_plan).transpose()?);
        Ok((Assignment::new(&problem.roster, solution.assignment), facts, plan))
    })
}

/// The rest of `plan`, for a problem that has the fleet as it is now.
#[pyfunction]
pub fn resume(
    problem: &Problem,
    plan: Document,
    rule_out: Vec<String>,
    limits: Limits,
    #[pyo3(from_py_with = fields)] terms: Terms,
    watcher: Watcher<'_>,
    py: Python<'_>,
) -> PyResult<Watched<Told>> {
    watcher.run(py, (problem, terms), move |problem, options| {
        let plan = plan.open()?.read(|source| source.plan())?;
        told_plan(&problem.checked.resume(&plan, &rule_out, &limits.into(), options)?)
    })
}

pub fn told(answer: impl Serialize + Display) -> Result<Told> {
    Ok((serde_json::to_string(&answer)?, answer.to_string()))
}

/// `about` is an object, and perhaps a container that it is not in.
#[pyfunction]
pub fn explain(
    py: Python<'_>,
    problem: &Problem,
    assignment: Option<Stated>,
    about: Option<(String, Option<String>)>,
    #[pyo3(from_py_with = fields)] terms: Terms,
    watcher: Watcher<'_>,
) -> PyResult<Watched<Told>> {
    watcher.run(py, (problem, terms), |problem, options| {
        let places = problem.resolve(assignment)?;
        match about {
            Some((object, to)) => told(problem.checked.explain_object(&places, &object, to.as_deref(), options)?),
            None => told(problem.checked.explain(&places, options)?),
        }
    })
}
