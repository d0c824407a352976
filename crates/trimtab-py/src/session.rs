//! A session, whose edits cross as lists of rows.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use pyo3::prelude::*;
use serde_json::json;
use trimtab::Name;
use trimtab::session::{self, Container, Object};

use crate::background::detached;
use crate::encode::encode;
use crate::failure::{Result, fields};
use crate::problem::Problem;
use crate::roster::Roster;
use crate::search::{Terms, Watched, Watcher};

/// A name; its container, in a list that is empty if nothing is said of it; its sizes; and its groups.
#[derive(FromPyObject)]
pub struct ObjectRow(String, Vec<Option<String>>, Vec<(String, Vec<f64>)>, Vec<(String, Vec<String>)>);

impl From<ObjectRow> for Object {
    fn from(ObjectRow(name, place, sizes, groups): ObjectRow) -> Self {
        let row = place.into_iter().fold(Self::new(name), |row, at| at.into_iter().fold(row.unassigned(), Self::at));
        let row = sizes.into_iter().fold(row, |row, (dimension, sizes)| row.sizes(dimension, sizes));
        groups
            .into_iter()
            .fold(row, |row, (partition, groups)| row.groups(partition, groups.into_iter().map(Name::from)))
    }
}

/// A name, its capacities and its scope items.
#[derive(FromPyObject)]
pub struct ContainerRow(String, Vec<(String, f64)>, Vec<(String, String)>);

impl From<ContainerRow> for Container {
    fn from(ContainerRow(name, capacities, items): ContainerRow) -> Self {
        let row = capacities.into_iter().fold(Self::new(name), |row, (dimension, size)| row.capacity(dimension, size));
        items.into_iter().fold(row, |row, (scope, item)| row.item(scope, item))
    }
}

#[pyclass(frozen, module = "trimtab._native")]
pub struct Step(session::Step);

#[pymethods]
impl Step {
    fn facts(&self) -> String {
        let session::Step { moves, status, unplaced, broken, min_gain, .. } = &self.0;
        let status = status.as_str();
        json!({"moves": moves, "status": status, "unplaced": unplaced, "broken": broken, "minGain": min_gain})
            .to_string()
    }
}

#[pyclass(frozen, module = "trimtab._native")]
pub struct Session {
    inner: Arc<Mutex<session::Session>>,
    /// The problem that it began as.
    origin: Problem,
}

fn lock(session: &Mutex<session::Session>) -> MutexGuard<'_, session::Session> {
    session.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Session {
    fn with<T: Send>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut session::Session) -> Result<T> + Send,
    ) -> PyResult<T> {
        detached(py, || work(&mut lock(&self.inner)))
    }
}

#[pymethods]
impl Session {
    #[new]
    fn new(py: Python<'_>, problem: &Problem) -> PyResult<Self> {
        let inner = detached(py, || Ok(session::Session::new(&problem.roster.problem)?))?;
        Ok(Self { inner: Arc::new(Mutex::new(inner)), origin: problem.clone() })
    }

    fn put_objects(&self, py: Python<'_>, rows: Vec<ObjectRow>, are_new: bool) -> PyResult<()> {
        let rows = rows.into_iter().map(Object::from);
        self.with(py, |it| Ok(if are_new { it.add(rows) } else { it.update(rows) }?))
    }

    fn put_containers(&self, py: Python<'_>, rows: Vec<ContainerRow>, are_new: bool) -> PyResult<()> {
        let rows = rows.into_iter().map(Container::from);
        self.with(py, |it| Ok(if are_new { it.add_containers(rows) } else { it.update_containers(rows) }?))
    }

    fn remove(&self, py: Python<'_>, objects: Vec<String>) -> PyResult<()> {
        self.with(py, |it| Ok(it.remove(objects)?))
    }

    fn drain(&self, py: Python<'_>, containers: Vec<String>) -> PyResult<()> {
        self.with(py, |it| Ok(it.drain(containers)?))
    }

    fn lose(&self, py: Python<'_>, containers: Vec<String>) -> PyResult<()> {
        self.with(py, |it| Ok(it.lose(containers)?))
    }

    /// `specs` has `constraintPolicy`, `constraints` and `goals`.
    fn add_specs(&self, specs: &Bound<'_, PyAny>) -> PyResult<()> {
        let json = encode(specs)?;
        self.with(specs.py(), |it| {
            let problem = it.problem()?;
            let all = crate::problem::with_more_specs(&problem, &json)?;
            Ok(it.add_specs(&all.constraints()[problem.constraints().len()..], &all.goals()[problem.goals().len()..])?)
        })
    }

    fn remove_spec(&self, py: Python<'_>, name: &str) -> PyResult<()> {
        self.with(py, |it| Ok(it.remove_spec(name)?))
    }

    fn solve(
        &self,
        py: Python<'_>,
        #[pyo3(from_py_with = fields)] terms: Terms,
        watcher: Watcher<'_>,
    ) -> PyResult<Watched<Step>> {
        let inner = self.inner.clone();
        watcher.run(py, (&self.origin, terms), move |_, options| Ok(Step(lock(&inner).solve(options)?)))
    }

    fn commit(&self, py: Python<'_>, step: &Step, failed: Vec<String>) -> PyResult<()> {
        self.with(py, |it| Ok(it.commit(&step.0, &failed)?))
    }

    fn place(&self, py: Python<'_>, row: ObjectRow) -> PyResult<Option<String>> {
        self.with(py, |it| Ok(it.place(row.into())?.map(|name| name.to_string())))
    }

    fn container_of(&self, py: Python<'_>, object: &str) -> PyResult<Option<String>> {
        self.with(py, |it| Ok(it.container_of(object)?.map(String::from)))
    }

    fn objects(&self, py: Python<'_>) -> PyResult<usize> {
        self.with(py, |it| Ok(it.objects()))
    }

    fn problem(&self, py: Python<'_>) -> PyResult<Problem> {
        self.with(py, |it| Problem::check(Roster::new(it.problem()?, None), false, |it| it))
    }

    fn set_trial(&self, py: Python<'_>, begins: bool) -> PyResult<()> {
        let change = if begins { session::Session::begin_trial } else { session::Session::end_trial };
        py.detach(|| change(&mut lock(&self.inner)));
        Ok(())
    }
}
