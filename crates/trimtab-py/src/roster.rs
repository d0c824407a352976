//! A problem's names, in the order in which the caller gave them.

use std::sync::Arc;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use trimtab::Problem;

use crate::failure::Result;
use crate::pack;

/// The library numbers objects container by container, and the caller's arrays have an order of their own.
#[derive(Clone)]
pub struct Roster {
    /// After unpickling an assignment, it has only the names and the start.
    pub problem: Problem,
    /// The library's number for the object in each row, unless that is the row's own.
    rows: Option<Arc<[u32]>>,
}

/// A packed problem, and its rows.
pub type Packed = (Vec<u8>, Option<Vec<u8>>);

impl Roster {
    pub fn new(problem: Problem, rows: Option<Vec<u32>>) -> Self {
        let rows = rows.filter(|rows| rows.iter().zip(0..).any(|(&object, row)| object != row));
        Self { problem, rows: rows.map(Arc::from) }
    }

    /// The same rows, of a problem with the same objects.
    pub fn with_problem(&self, problem: Problem) -> Self {
        Self { problem, rows: self.rows.clone() }
    }

    /// The same rows, of a problem that has numbered the same objects anew.
    pub fn renumbered(&self, problem: Problem) -> Self {
        let rows = self.rows().filter_map(|object| problem.objects().find(self.problem.objects().name(object as u32)));
        let rows = rows.collect();
        Self::new(problem, Some(rows))
    }

    /// The library's number for the object in each row.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = usize> {
        (0..self.problem.objects().len()).map(|row| self.rows.as_ref().map_or(row, |rows| rows[row] as usize))
    }

    pub fn has_names_of(&self, other: &Problem) -> bool {
        let pairs = [(self.problem.objects(), other.objects()), (self.problem.containers(), other.containers())];
        pairs.iter().all(|(own, other)| Arc::ptr_eq(own, other) || own == other)
    }

    pub fn objects<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.rows().map(|object| self.problem.objects().name(object as u32)))
    }

    /// Without the scopes, partitions, dimensions and specs.
    pub fn bare(&self) -> Result<Self> {
        let (problem, given) = (&self.problem, self.problem.given());
        let first_in = |container| given.partition_point(|given| given.0 < container) as u32;
        let held = |at| (first_in(at)..first_in(at + 1)).map(|object| problem.objects().name(object));
        let builder = Problem::builder(problem.object_name(), problem.container_name())
            .assignment(problem.containers().iter().zip((0..).map(held)))
            .unassigned(problem.unassigned().map(|object| problem.objects().name(object.0)));
        Ok(self.with_problem(builder.build()?))
    }

    pub fn pack(&self) -> Result<Packed> {
        Ok((pack::problem(&self.problem)?, self.rows.as_deref().map(pack::numbers).transpose()?))
    }

    pub fn unpack((problem, rows): Packed) -> Result<Self> {
        let problem = trimtab::io::parse_problem(problem)?;
        let count = problem.objects().len();
        let rows = rows.map(|rows| pack::unpack_numbers(&rows, count)).transpose()?;
        if rows.iter().flatten().any(|&object| object as usize >= count) {
            return Err(pack::damaged());
        }
        Ok(Self::new(problem, rows))
    }
}
