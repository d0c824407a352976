//! What is asked of an assignment before acting on it: its loads, its plan and its report.

use std::time::Duration;

use pyo3::prelude::*;
use trimtab::{ObjectId, Plan, PlanLimits, PlanOptions, PlanSummary, ReportOptions};
use trimtab_model::suggest::unknown;

use crate::assignment::{Assignment, Stated};
use crate::background::interruptible;
use crate::document::Document;
use crate::failure::{Failure, Result, fields};
use crate::problem::Problem;

/// A result as JSON, and as text for a person.
pub type Told = (String, String);

/// `max_in`, `max_out`, `max_in_flight`, `max_per_group` and `rate`, as flags have them, and a time limit.
#[derive(FromPyObject)]
pub struct Limits([Vec<String>; 5], Option<f64>);

impl From<Limits> for PlanOptions {
    fn from(Limits(lists, seconds): Limits) -> Self {
        let mut limits = PlanLimits::default();
        [limits.max_in, limits.max_out, limits.max_in_flight, limits.max_per_group, limits.rate] =
            lists.map(|list| list.iter().map(Into::into).collect());
        let time_limit = seconds.and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
        time_limit.into_iter().fold(Self::default().with_limits(limits), Self::with_time_limit)
    }
}

pub fn told_plan(plan: &Plan) -> Result<Told> {
    let mut json = Vec::new();
    trimtab::io::write_plan(plan, &mut json).map_err(serde_json::Error::io)?;
    Ok((String::from_utf8_lossy(&json).into(), PlanSummary::new(plan).to_string()))
}

/// A plan's JSON as CSV.
#[pyfunction]
pub fn plan_csv(py: Python<'_>, json: String) -> PyResult<String> {
    interruptible(py, move || {
        let mut csv = Vec::new();
        trimtab::io::write_plan_csv(&trimtab::io::parse_plan(json)?, &mut csv).map_err(serde_json::Error::io)?;
        Ok(String::from_utf8_lossy(&csv).into())
    })
}

#[pyfunction]
pub fn plan(py: Python<'_>, problem: &Problem, target: Stated, limits: Limits) -> PyResult<Told> {
    let problem = problem.clone();
    interruptible(py, move || told_plan(&problem.checked.plan(&problem.resolve(Some(target))?, &limits.into())?))
}

/// Where a plan ends, and the plan with its ending worked out afresh.
#[pyfunction]
pub fn replay(py: Python<'_>, problem: &Problem, plan: Document, limits: Limits) -> PyResult<(Assignment, Told)> {
    let problem = problem.clone();
    interruptible(py, move || {
        let opened = plan.open()?;
        let plan = problem.checked.recheck(opened.read(|source| source.plan())?, &limits.into());
        let plan = plan.map_err(|invalid| opened.place(invalid))?;
        Ok((Assignment::new(&problem.roster, trimtab::command::end_of(&plan, &problem.checked)), told_plan(&plan)?))
    })
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Page {
    title: Option<String>,
    /// The facts of a solution, or its file.
    search: Option<Document>,
    plan: Option<Document>,
    objects: Vec<String>,
    explain_for: Option<f64>,
}

/// The page, and its warnings.
#[pyfunction]
pub fn report(
    py: Python<'_>,
    problem: &Problem,
    assignment: Option<Stated>,
    #[pyo3(from_py_with = fields)] page: Page,
) -> PyResult<(String, Vec<String>)> {
    let problem = problem.clone();
    interruptible(py, move || {
        let plan = page.plan.map(|plan| plan.open()?.read(|source| source.plan())).transpose()?;
        let places = match (assignment, &plan) {
            (None, Some(plan)) => trimtab::command::end_of(plan, &problem.checked),
            (assignment, _) => problem.resolve(assignment)?,
        };
        let (noun, names) = (problem.roster.problem.object_name(), problem.roster.problem.objects());
        let find = |name: &String| {
            names.find(name).map(ObjectId).ok_or_else(|| Failure::invalid("", unknown(noun, name, names.iter())))
        };
        let mut options =
            ReportOptions::default().with_objects(page.objects.iter().map(find).collect::<Result<Vec<_>>>()?);
        options = page.title.into_iter().fold(options, ReportOptions::with_title);
        if let Some(seconds) = page.explain_for {
            options = options.with_time_limit(Duration::from_secs_f64(seconds.min(u32::MAX.into())));
        }
        options = plan.into_iter().fold(options, ReportOptions::with_plan);
        if let Some(search) = page.search {
            options = match search.open()?.read(|source| Ok(source.provenance()))? {
                Ok(provenance) => options.with_search(provenance),
                Err(invalid) => options.with_warning(format!("The solution's search is not shown: {invalid}")),
            };
        }
        let report = problem.checked.report(&places, &options)?;
        Ok((report.html().into(), report.warnings().to_vec()))
    })
}

/// A dimension, with the load of each item and any capacities.
type Gauge = (String, Vec<f64>, Option<Vec<f64>>);

/// The scope's items, and a gauge for `dimension`, or else for each that has a load there.
#[pyfunction]
pub fn utilization(
    py: Python<'_>,
    problem: &Problem,
    assignment: Option<Stated>,
    scope: String,
    dimension: Option<String>,
) -> PyResult<(Vec<String>, Vec<Gauge>)> {
    let this = problem.clone();
    interruptible(py, move || {
        let (problem, places) = (&this.roster.problem, this.resolve(assignment)?);
        let refuse = |message| Failure::invalid("", message);
        let scope = problem.scope(&scope).ok_or_else(|| refuse(unknown("scope", &scope, problem.scope_names())))?;
        if let Some(name) = dimension.as_ref().filter(|name| problem.dimension(name).is_none()) {
            return Err(refuse(unknown("dimension", name, problem.dimension_names())));
        }
        let gauges = trimtab_report::gauges(problem, &places, scope, dimension.as_deref())?;
        let gauges = gauges.into_iter().map(|gauge| (gauge.dimension.into(), gauge.loads, gauge.capacities));
        Ok((scope.items.iter().map(String::from).collect(), gauges.collect()))
    })
}
