//! A charge for each place in use: a place is taken to be in use by the share of its limits that it holds.

use trimtab_ir::bound::Bound;
use trimtab_ir::{Key, Load, NOWHERE, NodeId, TOLERANCE};
use trimtab_model::{ContainerId, ObjectId};

use crate::model::{Cells, Model, Opening, Row, Variable, is_fixed, load_of};
use crate::piece::Piece;

/// Adds the steps of the highest of some `loads`, if they are such charges and are the level's first.
pub(crate) fn add(model: &mut Model<'_>, loads: &[NodeId], steps: &[Piece], limits: &[Bound<'_>]) -> bool {
    let (graph, used) = (model.graph, load_of(model.graph, loads[0]));
    let is_charge = |step: &Piece| step.gain > 0.0 && step.scale > 0.0 && step.shift == 0.0 && step.floor <= 0.0;
    let suits = model.opening.is_none()
        && loads.iter().all(|&node| is_fixed(load_of(graph, node)) && graph.range(node).low >= 0.0)
        && steps.iter().all(|step| is_charge(step) || step.gain == 0.0);
    let Some(scale) = steps.iter().filter(|it| suits && is_charge(it)).map(|step| step.scale).reduce(f64::min) else {
        return false;
    };
    let size = |load: &Load, object: usize| load.sizes.of(ObjectId(object as u32), ContainerId(0));
    let opens = |object| loads.iter().any(|&node| scale * size(load_of(graph, node), object) > 2.0 * TOLERANCE);
    let opens: Vec<_> = (0..graph.objects()).map(opens).collect();
    let needs_opening = |node: NodeId| {
        let load = load_of(graph, node);
        is_fixed(load) && graph.range(node).low >= 0.0 && (0..opens.len()).all(|it| opens[it] || size(load, it) == 0.0)
    };

    let charge = |step: &Piece| match is_charge(step) {
        true => model.variable(Variable { low: 0.0, high: 1.0, weight: step.gain, power: 1.0 }),
        false => NOWHERE,
    };
    let variables: Vec<_> = steps.iter().map(charge).collect();
    let variable_of = used.place_of.iter().map(|&place| variables.get(place as usize).copied().unwrap_or(NOWHERE));
    let variable_of: Vec<_> = variable_of.collect();

    if !share_limits(model, &variable_of, needs_opening) && needs_opening(loads[0]) && model.admits(loads[0], 1.0) {
        for (&variable, key) in variables.iter().zip(0..).filter(|pair| *pair.0 != NOWHERE) {
            let cell = model.cell(loads[0], Key(key, 0));
            model.rows.push(Row { cell, variable, scale: 1.0 / graph.range(loads[0]).high, shift: 0.0 });
        }
    }
    let open = || (0..graph.containers()).filter(|&container| model.is_open[container]);
    let mut own: Vec<_> = open().map(|container| variable_of[container]).collect();
    own.sort_unstable();
    let are_own = own.last() != Some(&NOWHERE) && own.is_sorted_by(|a, b| a < b);
    let rooms = |limit: &Bound<'_>| {
        let of = |container: usize| limit.by_place.as_ref()?.get(limit.load.place_of[container] as usize);
        open().map(|container| Some(of(container)?.high).filter(|room| room.is_finite())).collect::<Option<Vec<_>>>()
    };
    let limited = limits.iter().filter(|limit| are_own && needs_opening(limit.node));
    let limited = limited.filter_map(|limit| Some((limit.node, rooms(limit)?))).collect();
    model.opening = Some(Opening { variable_of, opens, limited });
    true
}

/// Turns each limit whose containers share a charge into a share of that. True if there is any.
fn share_limits(model: &mut Model<'_>, variable_of: &[u32], needs_opening: impl Fn(NodeId) -> bool) -> bool {
    let mut charge_of = vec![None; model.ceilings.len()];
    for priced in model.loads.iter().filter(|priced| needs_opening(priced.node)) {
        let Cells::ByPlace { first, .. } = priced.cells else { continue };
        let containers = priced.load.place_of.iter().zip(variable_of).zip(&model.is_open);
        for ((&place, &variable), _) in containers.filter(|((place, _), is_open)| **is_open && **place != NOWHERE) {
            let known = charge_of[(first + place) as usize].get_or_insert(variable);
            *known = if *known == variable { variable } else { NOWHERE };
        }
    }
    let mut is_shared = false;
    for row in &mut model.rows {
        let is_ceiling = model.variables[row.variable as usize].high == 0.0 && row.scale > 0.0 && row.shift < -1e-6;
        if let Some(variable) = charge_of[row.cell as usize].filter(|&variable| is_ceiling && variable != NOWHERE) {
            (*row, is_shared) = (Row { variable, scale: row.scale / -row.shift, shift: 0.0, ..*row }, true);
        }
    }
    is_shared
}
