//! A checked problem, and the ways to make one.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;
use std::thread;

use pyo3::prelude::*;
use pyo3::types::PyTuple;
use serde_json::{Value, json};
use trimtab::{Checked, Invalid};
use trimtab_ir::AxisKind;

use crate::assignment::{Assignment, Stated};
use crate::background::{detached, interruptible};
use crate::columns::Columns;
use crate::document::{Document, write_file};
use crate::encode::encode;
use crate::failure::{Result, fields, listed};
use crate::part::{self, Part};
use crate::roster::{Packed, Roster};

#[pyclass(frozen, module = "trimtab._native")]
#[derive(Clone)]
pub struct Problem {
    pub checked: Arc<Checked>,
    pub roster: Roster,
    /// As a JSON list.
    #[pyo3(get)]
    warnings: String,
}

impl Problem {
    /// `place` gives errors their lines in a file. Under `strict`, warnings are errors.
    pub fn check(roster: Roster, strict: bool, place: impl Fn(Invalid) -> Invalid) -> Result<Self> {
        let checked = thread::scope(|scope| {
            // Any solution needs the digest, which is kept once it is known. Another core is idle now, and not later.
            scope.spawn(|| roster.problem.digest());
            trimtab::check(&roster.problem).map_err(&place)
        })?;
        let mut found = Invalid::default();
        if !checked.warnings().is_empty() {
            *(if strict { &mut found.errors } else { &mut found.warnings }) = checked.warnings().to_vec();
            found = place(found);
        }
        if found.has_errors() {
            return Err(found.into());
        }
        Ok(Self { checked: Arc::new(checked), roster, warnings: listed(&found.warnings) })
    }

    /// By constraint, the scopes and partitions that its rows take their `item` and their `group` from.
    fn axes(&self) -> Value {
        let graph = self.checked.graph();
        let of_constraint = |constraint: &trimtab_ir::Constraint| {
            let shapes = constraint.rows.iter().map(|rows| graph.shape(rows.judged));
            let axes: Vec<_> = shapes.flat_map(|shape| shape.axes()).map(|axis| graph.axis(axis)).collect();
            let [item, group] = [AxisKind::Items, AxisKind::Groups].map(|kind| {
                axes.iter().filter(|axis| axis.kind() == kind).map(|axis| axis.name()).collect::<BTreeSet<_>>()
            });
            (constraint.name.clone(), json!({"item": item, "group": group}))
        };
        graph.constraints().iter().map(of_constraint).collect()
    }
}

/// `specs` is a JSON map with `constraintPolicy`, and `constraints` or `goals` or both.
fn respecified(problem: &trimtab::Problem, specs: &[u8]) -> Result<trimtab::Problem> {
    let specs = part::entries(specs)?;
    let read_with = |tables: &[u8]| {
        let mut document = part::entries(tables)?;
        document.extend(specs.clone());
        Part::map(document.iter().map(|(key, json)| (&**key, Part::Json(json)))).into_problem()
    };
    // Only a selector needs the tables, and reading them again takes as long as reading a file.
    let stated = match read_with(br#"{"assignment": {}}"#) {
        Ok(stated) if stated.warnings().is_empty() => stated,
        _ => read_with(&serde_json::to_vec(&problem.with_specs(Vec::new(), Vec::new())?)?)?,
    };
    let owner = |key: &str| if specs.contains_key(key) { &stated } else { problem };
    Ok(problem.with_specs(owner("constraints").constraints().to_vec(), owner("goals").goals().to_vec())?)
}

/// The problem with the `constraints` and `goals` of such a map after its own.
pub fn with_more_specs(problem: &trimtab::Problem, specs: &[u8]) -> Result<trimtab::Problem> {
    let more = respecified(problem, specs)?;
    let (constraints, goals) = ([problem.constraints(), more.constraints()], [problem.goals(), more.goals()]);
    Ok(problem.with_specs(constraints.concat(), goals.concat())?)
}

#[pymethods]
impl Problem {
    #[staticmethod]
    fn read(py: Python<'_>, document: Document, strict: bool) -> PyResult<Self> {
        interruptible(py, move || {
            let opened = document.open()?;
            let roster = Roster::new(opened.read(|source| source.problem())?, None);
            Self::check(roster, strict, |invalid| opened.place(invalid))
        })
    }

    #[staticmethod]
    fn from_columns(py: Python<'_>, #[pyo3(from_py_with = fields)] columns: Columns, strict: bool) -> PyResult<Self> {
        interruptible(py, move || Self::check(columns.roster()?, strict, |it| it))
    }

    #[staticmethod]
    fn unpack(py: Python<'_>, packed: Packed) -> PyResult<Self> {
        interruptible(py, move || Self::check(Roster::unpack(packed)?, false, |it| it))
    }

    fn pack(&self, py: Python<'_>) -> PyResult<Packed> {
        detached(py, || self.roster.pack())
    }

    fn with_specs(&self, specs: &Bound<'_, PyAny>, strict: bool) -> PyResult<Self> {
        let (this, json) = (self.clone(), encode(specs)?);
        interruptible(specs.py(), move || {
            Self::check(this.roster.with_problem(respecified(&this.roster.problem, &json)?), strict, |it| it)
        })
    }

    fn with_assignment(&self, py: Python<'_>, assignment: Stated) -> PyResult<Self> {
        let this = self.clone();
        interruptible(py, move || {
            let moved = this.roster.problem.with_assignment(&this.resolve(Some(assignment))?)?;
            Self::check(this.roster.renumbered(moved), false, |it| it)
        })
    }

    /// All that is small, as JSON.
    fn outline(&self) -> String {
        let problem = &self.roster.problem;
        let constraints = problem.constraints().iter().map(|it| [&it.name, it.spec.kind().name, it.policy.as_str()]);
        let goals = problem.goals().iter().map(|it| (&it.name, it.spec.kind().name, it.weight, it.tuple_pos));
        let outline = json!({
            "objectName": problem.object_name(),
            "containerName": problem.container_name(),
            "objects": problem.objects().len(),
            "containers": problem.containers().len(),
            "scopes": problem.scope_names().collect::<Vec<_>>(),
            "partitions": problem.partition_names().collect::<Vec<_>>(),
            "dimensions": problem.dimension_names().collect::<Vec<_>>(),
            "constraintPolicy": problem.constraint_policy().as_str(),
            "constraints": constraints.collect::<Vec<_>>(),
            "goals": goals.collect::<Vec<_>>(),
            "axes": self.axes(),
            "digest": problem.digest(),
        });
        outline.to_string()
    }

    /// The constraints and the goals, as a file has them.
    fn specs(&self, py: Python<'_>) -> PyResult<String> {
        detached(py, || Ok(serde_json::to_string(&(self.roster.problem.constraints(), self.roster.problem.goals()))?))
    }

    fn containers<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.roster.problem.containers().iter())
    }

    fn given(&self) -> Assignment {
        Assignment::new(&self.roster, self.roster.problem.given().clone())
    }

    fn initial(&self) -> Assignment {
        Assignment::new(&self.roster, self.checked.graph().initial().clone())
    }

    /// Undoes [`Assignment::pack`].
    fn unpack_assignment(&self, py: Python<'_>, packed: &[u8]) -> PyResult<Assignment> {
        detached(py, || Assignment::unpack_in(&self.roster, packed))
    }

    fn score(&self, py: Python<'_>, assignment: Option<Stated>) -> PyResult<String> {
        detached(py, || Ok(serde_json::to_string(&self.checked.score(&self.resolve(assignment)?)?)?))
    }

    fn to_json(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        detached(py, || {
            let mut json = Vec::new();
            trimtab::io::write_problem(&self.roster.problem, &mut json).map_err(serde_json::Error::io)?;
            Ok(json)
        })
    }

    fn write(&self, py: Python<'_>, path: PathBuf) -> PyResult<()> {
        detached(py, || write_file(&path, |out| trimtab::io::write_problem(&self.roster.problem, out)))
    }
}
