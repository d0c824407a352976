//! Each dimension's load on the items of each scope, before and after.

use std::collections::BTreeSet;

use serde::Serialize;
use trimtab_ir::{Graph, Key, NodeId, RowNodes, Rows, Shape, TOLERANCE, Values, lower};
use trimtab_model::{Constraint, ContainerId, Dimension, Invalid, Problem, Scope};

use crate::units::{Scale, scale};
use crate::{Change, rounded};

/// The most pictures, and the most items in all but the first of them.
const MOST_CHARTS: usize = 120;
const MOST_ITEMS: usize = 500_000;

pub(crate) type Loads<'a> = Vec<Chart<'a>>;

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Chart<'a> {
    dimension: &'a str,
    unit: Option<Scale>,
    /// Its position among the problem's scopes.
    scope: usize,
    /// Whether the dimension is a vector, of which the peak is shown.
    is_peak: bool,
    before: Vec<f64>,
    after: Vec<f64>,
    capacity: Option<Vec<f64>>,
    /// Whether the items have no capacity of their own, so that it is the sum of their containers'.
    is_summed: bool,
    limits: Vec<Limit<'a>>,
    broken: Broken,
}

/// The items at which a constraint on this very load is broken.
#[derive(Serialize)]
struct Broken {
    before: BTreeSet<u32>,
    after: BTreeSet<u32>,
}

/// A constraint's limit on this very load, where it is the same for every item.
#[derive(Serialize)]
struct Limit<'a> {
    constraint: &'a str,
    /// As a share of the capacity, if there is one.
    level: f64,
}

/// The capacities of a scope's items, if the user has given any, for them or for their containers.
pub(crate) fn stated_capacities(problem: &Problem, dimension: &str, scope: &Scope) -> Option<Vec<f64>> {
    let capacities = problem.capacities(dimension, scope);
    let is_stated = match dimension == problem.count_dimension() {
        true => capacities.values.iter().any(|&capacity| capacity != 1.0),
        false => capacities.implied.len() < scope.items.len(),
    };
    is_stated.then(|| capacities.values.to_vec())
}

/// Every dimension with every scope on which it has a load. The count comes last.
fn pairs(problem: &Problem) -> impl Iterator<Item = (&str, usize, &Scope)> + Clone {
    let dimensions = problem.dimension_names().skip(1).chain([problem.count_dimension()]);
    let scopes = problem.scope_names().filter_map(|name| problem.scope(name)).enumerate();
    let all = dimensions.flat_map(move |name| scopes.clone().map(move |(at, scope)| (name, at, &**scope)));
    all.filter(|&(name, _, scope)| match problem.dimension(name) {
        None | Some(Dimension::CapacityOnly) => false,
        Some(Dimension::Routing(routed)) => routed.config.scope.name == scope.name,
        Some(_) => !scope.items.is_empty(),
    })
}

/// The values of a line, or of a single value that stands for one.
fn line(values: &Values<'_>, node: NodeId, len: usize) -> Vec<f64> {
    let is_line = values.graph().shape(node) != Shape::Scalar;
    (0..len as u32).map(|at| values.at(node, Key(if is_line { at } else { 0 }, 0))).collect()
}

/// A graph with a constraint for each pair of a dimension and a scope, which shows that load.
fn graph_of<'a>(problem: &Problem, pairs: impl Iterator<Item = (&'a str, &'a Scope)>) -> Result<Graph, Invalid> {
    // Lowered as rows, so that a load means here what it means to a constraint.
    let gauge = |(at, (dimension, scope)): (usize, (&str, &Scope))| {
        let (dimension, scope) = (dimension.to_owned(), scope.name.clone());
        Constraint::hard(lower::constraint(at.to_string(), move |cx| {
            let load = cx.dimension("", &dimension).load_on(&cx.scope("", &scope)).expr();
            Rows::new(load).showing(load, 0.0)
        }))
    };
    Ok(lower(&problem.with_specs(pairs.enumerate().map(gauge).collect(), Vec::new())?)?.graph)
}

/// One dimension on the items of a scope, as the page has it.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Gauge<'a> {
    /// The dimension.
    pub dimension: &'a str,
    /// By item; of a vector, the peak.
    pub loads: Vec<f64>,
    /// The items' own, or else the sums of their containers', if the user has given either.
    pub capacities: Option<Vec<f64>>,
}

/// Measures `dimension` on `scope`, or else every dimension that has a load there.
pub fn gauges<'a>(
    problem: &'a Problem,
    assignment: &[ContainerId],
    scope: &Scope,
    dimension: Option<&'a str>,
) -> Result<Vec<Gauge<'a>>, Invalid> {
    let loaded = pairs(problem).filter(|pair| pair.2.name == scope.name).map(|pair| pair.0);
    let dimensions: Vec<_> = dimension.map_or_else(|| loaded.collect(), |dimension| vec![dimension]);
    let graph = graph_of(problem, dimensions.iter().map(|&dimension| (dimension, scope)))?;
    let values = Values::new(&graph, assignment);
    let gauge = |(dimension, shown): (&'a str, &trimtab_ir::Constraint)| {
        let loads = line(&values, shown.rows.first()?.shown?.0, scope.items.len());
        Some(Gauge { dimension, loads, capacities: stated_capacities(problem, dimension, scope) })
    };
    Ok(dimensions.into_iter().zip(graph.constraints()).filter_map(gauge).collect())
}

pub(crate) fn of<'a>(change: &Change<'a>, warnings: &mut Vec<String>) -> Result<Loads<'a>, Invalid> {
    let (problem, mut items) = (change.problem, 0);
    let has_room = |pair: &(&str, usize, &Scope)| {
        let so_far = items;
        items += pair.2.items.len();
        so_far == 0 || items <= MOST_ITEMS
    };
    let shown: Vec<_> = pairs(problem).take(MOST_CHARTS).take_while(has_room).collect();
    if let more @ 1.. = pairs(problem).count() - shown.len() {
        warnings.push(format!("Utilization is left out for the last {more} pairs of a dimension and a scope."));
    }
    let graph = graph_of(problem, shown.iter().map(|&(dimension, _, scope)| (dimension, scope)))?;
    let states = [&problem.given()[..], change.after.assignment()].map(|assignment| Values::new(&graph, assignment));
    let chart = |((dimension, position, scope), gauge): ((&'a str, usize, &Scope), &trimtab_ir::Constraint)| {
        let node = gauge.rows.first()?.shown?.0;
        let [before, after] = states.each_ref().map(|values| line(values, node, scope.items.len()));
        let is_summed = !problem.declares_capacities(dimension, scope);
        let capacity = stated_capacities(problem, dimension, scope);
        let short = |values: Vec<f64>| values.into_iter().map(|value| rounded(value, 10)).collect::<Vec<_>>();
        let rules = rows_on(change, scope, &after);
        let limit = |(constraint, rows): &(&'a str, _)| {
            Some(Limit { constraint, level: common_level(&change.after, rows, capacity.as_deref())? })
        };
        Some(Chart {
            dimension,
            unit: scale(problem.measure(dimension)),
            scope: position,
            is_peak: problem.dimension(dimension)?.width() > 1,
            limits: rules.iter().filter_map(limit).collect(),
            broken: Broken { before: broken_items(&change.before, &rules), after: broken_items(&change.after, &rules) },
            before: short(before),
            after: short(after),
            capacity: capacity.map(short),
            is_summed,
        })
    };
    Ok(shown.into_iter().zip(graph.constraints()).filter_map(chart).collect())
}

/// The constraints' rows whose load is `loads`, item for item.
fn rows_on<'a>(change: &Change<'a>, scope: &Scope, loads: &[f64]) -> Vec<(&'a str, RowNodes)> {
    let graph = change.graph;
    let is_on = |rows: &RowNodes| match (graph.shape(rows.judged), rows.shown) {
        (Shape::Line(axis), Some((load, _))) => {
            graph.axis(axis).name() == &*scope.name && change.after.family(load).values()[..] == *loads
        }
        _ => false,
    };
    let all = graph.constraints().iter().flat_map(|rule| rule.rows.iter().map(|&rows| (rule.name.as_str(), rows)));
    all.filter(|(_, rows)| is_on(rows)).collect()
}

/// The limit of some rows, as a share of the capacity if there is one, where that is fixed and the same for all.
fn common_level(values: &Values<'_>, rows: &RowNodes, capacity: Option<&[f64]>) -> Option<f64> {
    let limit = Some(rows.shown?.1).filter(|&limit| values.graph().is_constant(limit))?;
    let limits = line(values, limit, values.family(rows.judged).values().len()).into_iter().enumerate();
    let levels = limits.map(|(item, limit)| limit / capacity.map_or(1.0, |capacity| capacity[item]));
    let mut levels = levels.filter(|level| !level.is_nan()).map(|level| rounded(level, 9));
    levels.next().filter(|&first| first.is_finite() && levels.all(|level| level == first))
}

fn broken_items(values: &Values<'_>, rules: &[(&str, RowNodes)]) -> BTreeSet<u32> {
    let cells = rules.iter().flat_map(|(_, rows)| values.family(rows.judged).iter());
    cells.filter(|&(_, excess)| excess > TOLERANCE).map(|(key, _)| key.0).collect()
}
