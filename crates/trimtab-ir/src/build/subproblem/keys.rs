//! Which containers, and which keys of each axis, a subproblem keeps.

use rustc_hash::{FxHashMap, FxHashSet};
use trimtab_model::{ContainerId, ObjectId};

use crate::{AxisId, Counting, Fold, Graph, Load, NOWHERE, Node, Origin, Route};

/// New numbers for some of the whole's, in the order in which they were added.
#[derive(Clone, Debug, Default)]
pub(super) struct Numbering {
    pub old: Vec<u32>,
    new: FxHashMap<u32, u32>,
}

impl Numbering {
    pub fn of(noun: &str, count: usize, listed: impl ExactSizeIterator<Item = u32>) -> Result<Self, String> {
        let mut numbering = Self::default();
        numbering.new.reserve(listed.len());
        for (index, position) in listed.zip(0..) {
            if index as usize >= count {
                return Err(format!("the piece lists {noun} {index}, but the problem has {count}"));
            } else if numbering.add(index) != position {
                return Err(format!("the piece lists {noun} {index} twice"));
            }
        }
        Ok(numbering)
    }

    fn add(&mut self, old: u32) -> u32 {
        *self.new.entry(old).or_insert_with(|| {
            self.old.push(old);
            self.old.len() as u32 - 1
        })
    }

    #[inline]
    pub fn get(&self, old: u32) -> Option<u32> {
        self.new.get(&old).copied()
    }
}

/// By axis: whether it can be cut down to the keys that some objects touch.
pub(super) fn separable_axes(graph: &Graph, is_used: &[bool]) -> Vec<bool> {
    let mut is_separable = vec![true; graph.axes.len()];
    let mut tie = |axis: AxisId| is_separable[axis.0 as usize] = false;
    for node in graph.nodes().filter(|node| is_used[node.index()]) {
        let (shape, inputs) = (graph.shape(node), graph.node(node).inputs());
        match graph.node(node) {
            // A value that varies is felt at every key that it is repeated along.
            Node::Map(..) | Node::Zip(..) => inputs.filter(|&input| !graph.is_constant(input)).for_each(|input| {
                shape.axes().filter(|&axis| graph.shape(input).side_of(axis).is_none()).for_each(&mut tie);
            }),
            Node::Fold(Fold::Sum, Route::All | Route::Keep(_), _) | Node::Load(_) | Node::Constant(_) => {}
            Node::Fold(_, Route::All | Route::Keep(_), input) => {
                graph.shape(*input).axes().filter(|&axis| shape.side_of(axis).is_none()).for_each(&mut tie);
            }
            Node::Fold(_, Route::Along { from_side, to_side, .. }, input) => {
                graph.shape(*input).axis(*from_side).into_iter().chain(shape.axis(*to_side)).for_each(&mut tie);
            }
            _ => inputs.flat_map(|input| graph.shape(input).axes()).chain(shape.axes()).for_each(&mut tie),
        }
    }
    is_separable
}

pub(super) struct Cut<'a> {
    pub objects: &'a [ObjectId],
    /// Those that objects may be in, and then those in which they only started.
    pub containers: Numbering,
    pub open: usize,
    /// By [`Origin`], where each object started. One more container, the last, stands for all that are *far*: where any
    /// place in the subproblem is a move away, and what is left behind is not seen.
    pub starts: [Vec<ContainerId>; 3],
    pub has_far: bool,
    /// By axis: the keys that it keeps, unless it keeps all.
    keys: Vec<Option<Numbering>>,
}

impl<'a> Cut<'a> {
    pub fn new(graph: &Graph, is_separable: &[bool], objects: &'a [ObjectId], containers: Numbering) -> Self {
        let (loads, keys) = (graph.loads_in_use(), is_separable.iter().map(|&is_cut| is_cut.then(Numbering::default)));
        let open = containers.old.len();
        let mut cut =
            Self { objects, containers, open, starts: Default::default(), has_far: false, keys: keys.collect() };
        cut.add_starts(graph, &loads);
        for load in loads {
            if let Some(places) = load.place_axis.and_then(|axis| cut.keys[axis.0 as usize].as_mut()) {
                let each = cut.containers.old.iter().map(|&container| load.place_of[container as usize]);
                each.filter(|&place| place != NOWHERE).for_each(|place| _ = places.add(place));
            }
            if let Some(groups) = &load.groups
                && let Some(kept) = &mut cut.keys[groups.axis.0 as usize]
            {
                objects
                    .iter()
                    .flat_map(|it| groups.of_object.row(it.index()))
                    .for_each(|member| _ = kept.add(member.0));
            }
        }
        // An axis without keys would be a special case everywhere.
        let kept =
            cut.keys.iter_mut().zip(&graph.axes).filter_map(|(kept, axis)| kept.as_mut().filter(|_| axis.size() > 0));
        kept.filter(|kept| kept.old.is_empty()).for_each(|kept| _ = kept.add(0));
        cut
    }

    fn add_starts(&mut self, graph: &Graph, loads: &[&Load]) {
        let regions =
            |load: &Load| FxHashSet::from_iter(self.containers.old.iter().map(|&at| load.region_of[at as usize]));
        let moving: Vec<_> =
            loads.iter().filter(|load| load.counting != Counting::After).map(|it| (it, regions(it))).collect();
        let mut starts = [Origin::Given, Origin::Initial, Origin::Home].map(|origin| {
            // A start that no load counts from would only add containers.
            let is_read = moving.iter().any(|(load, _)| load.origin == origin);
            let start = graph.start(if is_read { origin } else { Origin::Home });
            let number = |object: &ObjectId| {
                let start = start[object.index()];
                let is_near = || moving.iter().any(|(load, regions)| regions.contains(&load.region_of[start.index()]));
                self.containers
                    .get(start.0)
                    .unwrap_or_else(|| if is_near() { self.containers.add(start.0) } else { NOWHERE })
            };
            Vec::from_iter(self.objects.iter().map(number).map(ContainerId))
        });
        for start in starts.iter_mut().flatten().filter(|start| start.0 == NOWHERE) {
            (*start, self.has_far) = (ContainerId(self.containers.old.len() as u32), true);
        }
        self.starts = starts;
    }

    pub fn kept(&self, axis: AxisId) -> Option<&Numbering> {
        self.keys[axis.0 as usize].as_ref()
    }

    /// The new number of a key, if it is kept. A shape's missing axis has the one key 0.
    #[inline]
    pub fn key(&self, axis: Option<AxisId>, old: u32) -> Option<u32> {
        axis.and_then(|axis| self.kept(axis)).map_or(Some(old), |kept| kept.get(old))
    }

    /// A table by container, with `far` for the far one.
    pub fn by_container(&self, far: u32, of: impl Fn(usize) -> u32) -> std::sync::Arc<[u32]> {
        self.containers.old.iter().map(|&container| of(container as usize)).chain(self.has_far.then_some(far)).collect()
    }
}
