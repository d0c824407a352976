//! What stands in the way of each move that is left over.

use trimtab_ir::{Graph, Interval, Node, NodeId, Values};
use trimtab_model::{Blocked, ContainerId, Violation};

use crate::flight::Flight;
use crate::ranges::{Evaluator, Given};
use crate::rules::{Rules, Step, steps_between};
use crate::twins::Departures;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Cause {
    /// The move passes a limit on what is in flight all by itself.
    Limit,
    /// There is no room for it while it counts at both ends, or a twin has yet to leave.
    Room,
    /// It breaks a row.
    Row,
    /// There was no time to look for a way.
    Time,
}

pub(crate) struct Obstacle {
    pub step: Step,
    pub cause: Cause,
    pub row: Violation,
}

/// What stops each move from `end` to `target`. If the search for an order was `cut_short`, that is all.
pub(crate) fn obstacles(rules: &Rules, end: &[ContainerId], target: &[ContainerId], cut_short: bool) -> Vec<Obstacle> {
    let out_of_time = |step| Obstacle { step, cause: Cause::Time, row: Violation::new(Blocked::TIME_LIMIT, 0.0, 0.0) };
    if end == target || cut_short {
        return steps_between(end, target).map(out_of_time).collect();
    }
    let (start, base) = (Values::new(&rules.graph, rules.start()), Values::new(&rules.graph, end));
    let (mut flight, evaluator) = (Flight::new(rules, &base), Evaluator::new(&base, nodes_of_rows(&rules.graph)));
    let (departures, mut effects, mut demand) =
        (Departures::new(&rules.copies, steps_between(end, target)), Vec::new(), Vec::new());
    let mut find = |step: Step| {
        if let Some((quota, amount)) = rules.quotas.passed_by(&[step], &mut demand) {
            return (Cause::Limit, rules.quotas.row(quota, amount));
        }
        flight.effects(&[step], end, &mut effects);
        if let Some((gauge, peak)) = flight.overflow(&effects) {
            return (Cause::Room, rules.overflow(flight.locate(gauge), peak));
        }
        match (broken_row(rules, &start, &evaluator, step), departures.ahead_of(step)) {
            (None, Some(set)) => (Cause::Room, beside_twin(rules, set, step.to)),
            (row, _) => (Cause::Row, row.unwrap_or_default()),
        }
    };
    steps_between(end, target)
        .map(|step| (step, find(step)))
        .map(|(step, (cause, row))| Obstacle { step, cause, row })
        .collect()
}

fn broken_row(rules: &Rules, start: &Values<'_>, evaluator: &Evaluator<'_>, step: Step) -> Option<Violation> {
    let (base, ranges) = (evaluator.base, evaluator.evaluate(&cells_after(evaluator, step), &[]));
    if evaluator.nodes.iter().any(|&node| ranges.of(node).is_none()) {
        let mut after = base.assignment().to_vec();
        after[step.object.index()] = step.to;
        return rules.worsened(start, &Values::new(&rules.graph, &after));
    }
    let changes = |node| ranges.entries[ranges.of(node).unwrap_or_default()].iter().map(|it| (it.key, it.range.high));
    let value = |node, key| ranges.at(node, key).map_or_else(|| base.at(node, key), |range| range.high);
    rules.first_row(start, |node| changes(node).collect(), value)
}

/// The cells that a move changes, with their values after it.
fn cells_after(evaluator: &Evaluator<'_>, step: Step) -> Vec<Given> {
    let (graph, mut changes) = (evaluator.base.graph(), Vec::new());
    for &node in &evaluator.nodes {
        let Node::Load(load) = graph.node(node) else { continue };
        load.cells(graph, step.object, step.from, |key, size| changes.push(((node, key), -size)));
        load.cells(graph, step.object, step.to, |key, size| changes.push(((node, key), size)));
    }
    changes.sort_by_key(|change| change.0);
    let sums = changes.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|it| it.1).sum::<f64>()));
    sums.map(|((node, key), change)| (node, key, Interval::point(evaluator.base.at(node, key) + change))).collect()
}

/// Two copies in one container, as a row of the spec that keeps them apart.
fn beside_twin(rules: &Rules, set: u32, container: ContainerId) -> Violation {
    let mut row = Violation::new(rules.copies.spec(set), 2.0, 1.0);
    row.item = rules.problem.name_of(container).map(Into::into);
    row.group = Some(rules.copies.group(set).1.into());
    row
}

/// The nodes that the constraints' rows and requirements are made of, inputs first.
fn nodes_of_rows(graph: &Graph) -> Vec<NodeId> {
    let rows = graph.constraints().iter().flat_map(|constraint| &constraint.rows);
    let shown = |rows: &trimtab_ir::RowNodes| rows.shown.into_iter().flat_map(|(load, limit)| [load, limit]);
    crate::ties::nodes_under(graph, rows.flat_map(|rows| shown(rows).chain([rows.judged, rows.amount])))
}
