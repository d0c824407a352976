//! What the search derives from the graph once, and all its threads share.

mod allowed;
mod axes;
mod guide;
mod preferences;
mod prices;
mod together;

use std::sync::Arc;

use allowed::Allowed;
use axes::Axes;
pub(crate) use axes::{Grouping, Members, Places};
use preferences::Preferences;
pub(crate) use prices::Prices;
pub(crate) use together::merged;
use trimtab_eval::{Engine, Program};
use trimtab_ir::{Counting, Graph, Load, NOWHERE, Node, Sizes};
use trimtab_model::{ContainerId, ObjectId};

use crate::random::Random;

/// Compiles a graph together with its guides, which are scaled to `start`.
pub(crate) fn compile(graph: &Graph, start: &[ContainerId]) -> Arc<Program> {
    Arc::new(match guide::guided(graph, start) {
        Some((guided, guides)) => Program::new(&guided, &guides),
        None => Program::new(graph, &[]),
    })
}

#[derive(Debug)]
pub(crate) struct Structure {
    /// The objects that a feasible assignment may have anywhere but at their start.
    pub movable: Vec<ObjectId>,
    /// For each object, how much of the limited loads it takes, where an average object takes 1 of each.
    pub sizes: Vec<f32>,
    mean_size: f64,
    pub preferences: Vec<Preferences>,
    pub allowed: Allowed,
    pub axes: Axes,
}

impl Structure {
    /// It leaves the engine with other weights.
    pub fn new(engine: &mut Engine, random: &mut Random) -> Self {
        let axes = Axes::new(engine, random);
        let graph = engine.program().graph();
        let (lanes, sizes) = (engine.screen().lanes(), sizes(engine));
        Self {
            movable: movable(graph, engine.placement().assignment()),
            mean_size: sizes.iter().copied().map(f64::from).sum::<f64>() / sizes.len().max(1) as f64,
            sizes,
            preferences: lanes.iter().filter_map(|lane| Preferences::of(graph, lane)).collect(),
            allowed: Allowed::new(graph),
            axes,
        }
    }

    #[inline]
    pub fn is_movable(&self, object: ObjectId) -> bool {
        self.movable.len() == self.sizes.len() || self.movable.binary_search(&object).is_ok()
    }

    /// An object's size, where the average is 1.
    #[inline]
    pub fn relative_size(&self, object: ObjectId) -> f64 {
        if self.mean_size > 0.0 { f64::from(self.sizes[object.index()]) / self.mean_size } else { 1.0 }
    }
}

/// All but the objects that are at their start, and that a requirement forbids to count as moved.
fn movable(graph: &Graph, assignment: &[ContainerId]) -> Vec<ObjectId> {
    let mut is_pinned = vec![false; graph.objects()];
    for requirement in graph.requirements() {
        let Node::Load(load) = graph.node(requirement.node) else { continue };
        if counts_every_move(load, graph) {
            load.for_each_object(graph.objects(), |object| {
                let start = graph.start(load.origin)[object.index()];
                is_pinned[object.index()] |= load.sizes.of(object, start) >= 1.0 && assignment[object.index()] == start;
            });
        }
    }
    (0..graph.objects() as u32).map(ObjectId).filter(|object| !is_pinned[object.index()]).collect()
}

fn counts_every_move(load: &Load, graph: &Graph) -> bool {
    // Another requirement keeps placed objects out of `nowhere`.
    let real = graph.nowhere().map_or(graph.containers(), ContainerId::index);
    load.counting == Counting::New
        && load.groups.is_none()
        && !matches!(load.sizes, Sizes::ByPlace(_))
        && !load.place_of[..real].contains(&NOWHERE)
        && load.moves_by_container()
}

fn sizes(engine: &Engine) -> Vec<f32> {
    let mut sizes = vec![0.0; engine.program().graph().objects()];
    let mut add = |size_of: &dyn Fn(usize) -> f64| {
        let mean = (0..sizes.len()).map(size_of).sum::<f64>() / sizes.len() as f64;
        let per_unit = if mean > 0.0 { 1.0 / mean } else { 0.0 };
        sizes.iter_mut().enumerate().for_each(|(object, sum)| *sum += (size_of(object) * per_unit) as f32);
    };
    for lane in engine.screen().lanes().iter().filter(|lane| lane.has_limits()) {
        if let Sizes::ByObject(own) = &lane.load().sizes {
            add(&|object| own[object].abs());
        }
    }
    for vector in engine.screen().vectors().iter().filter(|vector| vector.has_limits()) {
        add(&|object| vector.size(ObjectId(object as u32)));
    }
    sizes
}
