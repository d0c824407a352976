//! Keeping a search to assignments that a plan is likely to reach, by what has blocked it so far.

use std::sync::Arc;

use trimtab_ir::lower::Cargo;
use trimtab_ir::{
    Axis, Builder, Charge, Counting, Graph, Groups, NOWHERE, Node, PlaceSizes, Policy, Rows, Sizes, SparseRows, Values,
};
use trimtab_model::ContainerId;

use crate::blocked::{Cause, Obstacle};
use crate::rules::Rules;
use crate::ties::nodes_under;

const FREE: Charge = Charge { per_unit: 0.0, per_row: 0.0, level: 0 };

#[derive(Clone, Default)]
pub(crate) struct Narrowing {
    /// Whether the objects that pass a limit by themselves stay where they are.
    pins: bool,
    /// Tables of container → place. No more of a group change their place than may be in flight, so that those moves
    /// can run together.
    crossings: Vec<Arc<[u32]>>,
    /// Whether all that arrives at a place must fit beside what is there.
    rooms: bool,
    /// Whether no more of a group move at all than may be in flight. That leaves little to choose.
    has_all_groups: bool,
}

/// How much of the way so far is still of use after a search has been narrowed.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lesson {
    /// The target was far from what can be reached, so the moves towards it are likely to be wasted.
    StartAgain,
    GoOn,
}

impl Narrowing {
    pub fn is_empty(&self) -> bool {
        !self.pins && !self.rooms && self.crossings.is_empty()
    }

    /// Narrows by what has blocked some moves, if that is anything new.
    pub fn learn(&mut self, rules: &Rules, obstacles: &[Obstacle]) -> Option<Lesson> {
        let (graph, before) = (&rules.graph, (self.pins, self.crossings.len()));
        self.pins |= obstacles.iter().any(|obstacle| obstacle.cause == Cause::Limit);
        let blocks = |name: &str| obstacles.iter().any(|it| it.cause == Cause::Row && it.row.constraint == name);
        let blocking = graph.requirements().iter().filter(|must| blocks(&graph.constraints()[must.constraint].name));
        for node in nodes_under(graph, blocking.map(|must| must.node)).into_iter().filter(|_| rules.quotas.has_groups())
        {
            let Node::Load(load) = graph.node(node) else { continue };
            // Between single containers, parking mostly finds a way.
            let is_coarse = load.place_axis.is_some_and(|it| graph.axis(it).size() < rules.problem.containers().len());
            if load.groups.is_some() && is_coarse && !self.crossings.contains(&load.place_of) {
                self.crossings.push(load.place_of.clone());
            }
        }
        if (self.pins, self.crossings.len()) != before {
            return Some(Lesson::StartAgain);
        }
        (!obstacles.is_empty() && !std::mem::replace(&mut self.rooms, true)).then_some(Lesson::GoOn)
    }

    /// Narrows as far as it can. False if it has done so already.
    pub fn tighten(&mut self, rules: &Rules) -> bool {
        let is_new = rules.quotas.has_groups() && !std::mem::replace(&mut self.has_all_groups, true);
        self.crossings.extend(is_new.then(|| (0..rules.graph.containers() as u32).collect()));
        is_new
    }

    /// `graph`, for a search that goes on from `now`. Its answer still has to be planned.
    pub fn apply(&self, rules: &Rules, graph: &Graph, now: &[ContainerId]) -> Option<Graph> {
        let (builder, everywhere) =
            (Builder::extending(graph.clone()), Arc::<[u32]>::from(vec![0; graph.containers()]));
        let require = |name, rows| builder.constraint(name, &[rows], Policy::Hard, FREE);
        for (regions, objects) in self.pins.then(|| rules.quotas.stuck_objects(rules.start())).into_iter().flatten() {
            let stuck = Sizes::Listed(objects.into_iter().map(|object| (object, 1.0)).collect());
            let moved = match regions {
                Some(regions) => builder.load(away(now, &regions, stuck)).within(everywhere.clone()),
                None => builder.load(stuck).counting(Counting::New).since(trimtab_ir::Origin::Initial),
            };
            require("too much in flight", Rows::new(moved.expr()));
        }
        if let Some((most, of_object)) = rules.quotas.by_group(now.len()).filter(|_| !self.crossings.is_empty()) {
            let groups =
                Groups { axis: builder.axis(Axis::numbered("group", most.len())), of_object: Arc::new(of_object) };
            let most = builder.line(groups.axis, most.iter().copied());
            for place_of in &self.crossings {
                let crossing = builder.load(away(now, place_of, Sizes::Unit)).within(everywhere.clone());
                require("groups in flight", Rows::new(crossing.by_group(groups.clone()).expr() - most));
            }
        }
        let held = Values::new(&rules.graph, now);
        for ceiling in rules.ceilings.iter().filter(|_| self.rooms) {
            // Sizes that depend on the place or on traffic are left out.
            let Cargo::Sizes(sizes @ (Sizes::Unit | Sizes::ByObject(_) | Sizes::Listed(_))) = &ceiling.cargo else {
                continue;
            };
            let axis = builder.axis(Axis::numbered("place", ceiling.most.len()));
            let rooms = ceiling.most.iter().zip(&**held.family(ceiling.load).values()).map(|(most, held)| most - held);
            let bounded = builder.line(axis, rooms.clone().map(|room| f64::from(room.is_finite())));
            let room = builder.line(axis, rooms.map(|room| if room.is_finite() { room.max(0.0) } else { 0.0 }));
            let finite = ceiling.most.iter().filter(|most| most.is_finite());
            let unit = finite.fold(1.0, |unit: f64, most| unit.max(most.abs()));
            let arriving =
                builder.load(away(now, &ceiling.place_of, sizes.clone())).by_place(axis, ceiling.place_of.clone());
            require("room in flight", Rows::scaled((arriving.expr() - room) * bounded, unit, room));
        }
        builder.finish().ok()
    }
}

/// `sizes`, but 0 in the place that `now` has each object in.
fn away(now: &[ContainerId], place_of: &Arc<[u32]>, sizes: Sizes) -> Sizes {
    // Containers that are in no place count as one more.
    let outside = place_of.iter().filter(|&&place| place != NOWHERE).max().map_or(0, |last| last + 1);
    let item_of: Arc<[u32]> = place_of.iter().map(|&place| place.min(outside)).collect();
    let entries = SparseRows::new(now.len(), now.iter().zip(0..).map(|(at, it)| (it, (item_of[at.index()], 0.0))));
    Sizes::ByPlace(Arc::new(PlaceSizes { item_of, class_of: None, entries, default: sizes, floor: None }))
}
