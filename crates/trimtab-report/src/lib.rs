//! One self-contained HTML page about an assignment.
//!
//! This crate works out every figure, and packs them beside the script and styles in `page/`, which only draw them.

mod fleet;
mod loads;
mod nodes;
mod options;
mod page;
mod peaks;
mod scores;
mod search;
mod units;
mod waves;
mod why;

use std::fmt;

pub use loads::{Gauge, gauges};
pub use options::{Finding, ReportOptions};
use serde::Serialize;
use trimtab_backend::check_shape;
use trimtab_ir::{Graph, Values};
use trimtab_model::{ContainerId, Invalid, Problem};
pub use waves::end_of;

/// A page of HTML that needs no other file and no network. Its layout may change between releases.
#[derive(Clone)]
pub struct Report {
    html: String,
    warnings: Vec<String>,
}

/// What the page shows on opening. The explanations are packed apart, and unpacked when one is asked for.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Front<'a> {
    title: Option<&'a str>,
    version: &'static str,
    digest: String,
    warnings: Vec<String>,
    findings: &'a [Finding],
    fleet: fleet::Fleet<'a>,
    scores: scores::Scores<'a>,
    loads: loads::Loads<'a>,
    search: Option<search::Search<'a>>,
    plan: Option<waves::Waves<'a>>,
    graph: nodes::Nodes<'a>,
    whole: &'a why::Whole,
    examined: why::Examined,
}

/// The two assignments that are compared.
struct Change<'a> {
    problem: &'a Problem,
    graph: &'a Graph,
    before: Values<'a>,
    after: Values<'a>,
}

impl Report {
    /// Compares `assignment` with the start, or if `options` has a plan, where that ends. `graph` is the lowering of
    /// `problem`.
    pub fn new(
        problem: &Problem,
        graph: &Graph,
        assignment: &[ContainerId],
        options: &ReportOptions,
    ) -> Result<Self, Invalid> {
        check_shape(graph, assignment).map_err(|fault| Invalid::new("", format!("the assignment {fault}")))?;
        // A target that the plan does not reach is not what the fleet will look like.
        let (target, end) = (assignment, options.plan.as_ref().map(|plan| end_of(plan, problem, graph)));
        let assignment = end.as_deref().unwrap_or(target);
        let (before, after) = (Values::new(graph, graph.initial()), Values::new(graph, assignment));
        let change = Change { problem, graph, before, after };
        let mut warnings = options.warnings.clone();
        let plan = options.plan.as_ref().map(|plan| waves::of(&change, plan, target, &mut warnings)).transpose()?;
        let scores = scores::of(&change);
        let claims = options.provenance.as_ref().filter(|_| assignment == target);
        let search = claims.and_then(|claims| search::of(problem, claims, &scores, &mut warnings));
        let why = why::of(problem, graph, assignment, options)?;
        let front = Front {
            title: options.title.as_deref(),
            version: env!("CARGO_PKG_VERSION"),
            digest: problem.digest(),
            findings: &options.findings,
            fleet: fleet::of(&change, &mut warnings),
            loads: loads::of(&change, &mut warnings)?,
            graph: nodes::of(&change),
            examined: why.examined(options.time_limit),
            whole: &why.whole,
            warnings,
            scores,
            search,
            plan,
        };
        let html = page::assemble(&front, &why);
        Ok(Self {
            html,
            warnings: front.plan.into_iter().flat_map(|plan| plan.warnings).chain(front.warnings).collect(),
        })
    }

    /// The page.
    pub fn html(&self) -> &str {
        &self.html
    }

    /// The warnings at the top of the page: a plan that is unsafe or leaves something undone, files that do not fit each
    /// other, and what there was no room for.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }
}

impl fmt::Debug for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Report({} bytes)", self.html.len())
    }
}

/// `value` to so many significant digits. The rest would be most of the page's size.
fn rounded(value: f64, digits: usize) -> f64 {
    if value.fract() == 0.0 { value } else { format!("{value:.*e}", digits - 1).parse().unwrap_or(value) }
}
