//! A charge for using a container at all, and the room that each container brings for it.

use trimtab_eval::{Bend, Lane};
use trimtab_ir::MapOp;
use trimtab_model::ContainerId;

use crate::state::{SearchState, is_charge_on, is_hinge};

pub(crate) struct Openings {
    /// The lane and the bend of the charge.
    lane: usize,
    bend: usize,
    /// By container.
    pub costs: Vec<f64>,
    /// Whether no two containers share a charge.
    is_by_container: bool,
}

impl Openings {
    /// Those of the focus that the state is turned to, if it has any.
    pub fn of(state: &SearchState) -> Option<Self> {
        let is_opening = |lane: &Lane, step: &Bend| {
            let is_sloped = |bend: &&Bend| bend.op.is_none() || is_hinge(bend);
            step.channel == Some(state.focus.channel())
                && step.op == Some(MapOp::Step)
                && !lane.bends().iter().filter(is_sloped).any(|bend| is_charge_on(step, bend))
        };
        let lanes = state.engine.screen().lanes();
        let found = |(at, lane): (usize, &Lane)| Some((at, lane.bends().iter().position(|it| is_opening(lane, it))?));
        let (lane, bend) = lanes.iter().enumerate().find_map(found)?;
        let keys = (0..state.engine.program().graph().containers() as u32).map(|at| lanes[lane].key(ContainerId(at)));
        let costs = keys.clone().map(|key| lanes[lane].bends()[bend].breakpoints[key].weight).collect();
        Some(Self {
            lane,
            bend,
            costs,
            is_by_container: keys.filter(|&key| key < lanes[lane].keys()).count() <= lanes[lane].keys(),
        })
    }

    /// Whether the charges differ.
    pub fn are_unequal(&self) -> bool {
        let mut charged = self.costs.iter().filter(|&&cost| cost > 0.0);
        charged.next().is_some_and(|first| charged.any(|cost| cost != first))
    }

    pub fn is_by_container(&self) -> bool {
        self.is_by_container
    }

    /// Prices a container's charge at this share of what it is. Totals are not affected.
    pub fn discount(&self, state: &mut SearchState, container: ContainerId, share: f64) {
        let key = state.engine.screen().lanes()[self.lane].key(container);
        state.engine.screen_mut().set_weight(self.lane, self.bend, key, share * self.costs[container.index()]);
    }
}

/// What one limited load leaves room for.
pub(super) struct Room {
    /// By container: its limit, in objects of the mean size.
    pub of: Vec<f64>,
    /// The lane of the load, if it is not a vector.
    pub lane: Option<usize>,
    pub mean_size: f64,
}

/// The room in each load that has limits, and whose sizes are the same everywhere.
pub(super) fn rooms(state: &SearchState) -> Vec<Room> {
    let (graph, screen) = (state.engine.program().graph(), state.engine.screen());
    let (containers, mut rooms) = ((0..graph.containers() as u32).map(ContainerId), Vec::new());
    for (at, lane) in screen.lanes().iter().enumerate().filter(|(_, lane)| lane.has_fixed_sizes()) {
        let mean_size = (0..lane.keys()).map(|key| lane.value(key)).sum::<f64>() / graph.objects() as f64;
        for limit in lane.bends().iter().filter(|bend| bend.is_limit() && is_hinge(bend) && mean_size > 0.0) {
            let room =
                |container| limit.breakpoints[lane.key(container)].ceiling().unwrap_or(f64::INFINITY) / mean_size;
            rooms.push(Room { of: containers.clone().map(room).collect(), lane: Some(at), mean_size });
        }
    }
    for vector in screen.vectors().iter().filter(|vector| vector.has_limits()) {
        let mean_size = vector.mean_size();
        rooms.push(Room {
            of: containers.clone().map(|at| vector.limit(at) / mean_size).collect(),
            lane: None,
            mean_size,
        });
    }
    rooms
}
