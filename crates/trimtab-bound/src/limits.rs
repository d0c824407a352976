//! What the requirements allow of single loads, as rows.

use trimtab_ir::bound::{self, Bound};
use trimtab_ir::{Graph, Interval, Key, NOWHERE, NodeId, Values};
use trimtab_model::{ContainerId, ObjectId};

use crate::model::{Model, Row, Variable, is_fixed};
use crate::params::{MOST_LOADS, SMALL_GRID};

/// The limits of the requirements, and of the terms of levels that are to be 0.
pub(crate) fn all<'a>(start: &Values<'a>, zeros: &[usize]) -> Vec<Bound<'a>> {
    let graph = start.graph();
    let of_level = |level: usize| graph.terms().iter().filter(move |term| term.level == level);
    let can_only_add =
        |&level: &usize| of_level(level).all(|term| term.weight > 0.0 && graph.range(term.node).low >= 0.0);
    let terms = zeros.iter().copied().filter(can_only_add).flat_map(of_level).map(|term| term.node);
    let mut roots: Vec<_> = graph.requirements().iter().map(|must| must.node).chain(terms).collect();
    roots.sort_unstable();
    roots.dedup();
    bound::below(start, roots.into_iter().map(|root| (0, root)))
}

/// By container: whether its limits let any object in.
pub(crate) fn open_containers(graph: &Graph, limits: &[Bound<'_>]) -> Vec<bool> {
    let mut is_open = vec![true; graph.containers()];
    for limit in limits.iter().filter(|limit| is_fixed(limit.load) && limit.least >= 0.0) {
        let Some(by_place) = &limit.by_place else { continue };
        let mut sizes = (0..graph.objects() as u32).map(|object| limit.load.sizes.of(ObjectId(object), ContainerId(0)));
        let smallest = sizes.try_fold(f64::INFINITY, |least, size| (size > 0.0).then_some(size.min(least)));
        for (is_open, &place) in is_open.iter_mut().zip(limit.load.place_of.iter()) {
            *is_open &= place == NOWHERE || smallest.is_none_or(|size| size <= by_place[place as usize].high);
        }
    }
    is_open
}

/// The cells of a load that get rows: all, or of a large grid those that the start has anything in.
pub(crate) fn keys(start: &Values<'_>, node: NodeId) -> Vec<Key> {
    let (graph, shape) = (start.graph(), start.graph().shape(node));
    if shape.is_grid() && graph.keys(shape) > SMALL_GRID {
        return start.family(node).iter().map(|cell| cell.0).collect();
    }
    let [rows, columns] = graph.sizes(shape).map(|size| size as u32);
    (0..rows).flat_map(|row| (0..columns).map(move |column| Key(row, column))).collect()
}

/// Whether a row at one of [`keys`] is worth having, if the start has this excess there.
pub(crate) fn is_worth_a_row(graph: &Graph, node: NodeId, excess: f64) -> bool {
    excess > 0.0 || !graph.shape(node).is_grid() || graph.keys(graph.shape(node)) <= SMALL_GRID
}

/// Adds the rows of the tightest loads.
pub(crate) fn add_rows(model: &mut Model<'_>, start: &Values<'_>, limits: &[Bound<'_>]) {
    let mut ranked: Vec<_> = limits.iter().map(|limit| (tightness(model, limit), limit)).collect();
    ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
    let mut nodes: Vec<NodeId> = Vec::new();
    for (_, limit) in ranked.iter().filter(|ranked| ranked.0 > 0.0) {
        if !nodes.contains(&limit.node) && nodes.len() < MOST_LOADS {
            nodes.push(limit.node);
        }
    }
    for node in nodes {
        let (own, range): (Vec<_>, _) = (limits.iter().filter(|it| it.node == node).collect(), model.graph.range(node));
        let (keys, at_start) = (keys(start, node), start.family(node));
        let is_sparse = at_start.cells().is_some_and(|cells| cells.len() == keys.len());
        for (at, key) in keys.into_iter().enumerate() {
            let each = own.iter().map(|limit| limit.allowed(start, key));
            let allowed = each.fold(Interval::ANY, |a, b| Interval::new(a.low.max(b.low), a.high.min(b.high)));
            let now = if is_sparse { at_start.values()[at] } else { at_start.get(key).unwrap_or(0.0) };
            for (scale, most, can_pass) in [(1.0, allowed.high, range.high), (-1.0, -allowed.low, -range.low)] {
                if most < can_pass && is_worth_a_row(model.graph, node, scale * now - most) && model.admits(node, scale)
                {
                    let (cell, variable) = (model.cell(node, key), model.variable(Variable::LIMIT));
                    model.rows.push(Row { cell, variable, scale, shift: -most });
                    if scale > 0.0 && range.low >= 0.0 {
                        model.ceilings[cell as usize] = most;
                    }
                }
            }
        }
    }
}

/// The share of its room that a load takes in all. One that is not simply a ceiling everywhere comes first, and one that
/// only closes containers is 0.
fn tightness(model: &Model<'_>, limit: &Bound<'_>) -> f64 {
    let Some(by_place) = limit.by_place.as_ref().filter(|_| is_fixed(limit.load)) else { return f64::INFINITY };
    let (places, range) = (model.open_places(limit.load), model.graph.range(limit.node));
    let allowed = || places.iter().map(|&place| by_place.get(place as usize).copied().unwrap_or(Interval::ANY));
    let room: f64 = allowed().map(|allowed| allowed.high).sum();
    match allowed().any(|allowed| allowed.low > range.low || allowed.high < range.high) {
        false => 0.0,
        true if room.is_finite() && room > 0.0 => range.high / room,
        true => f64::INFINITY,
    }
}
