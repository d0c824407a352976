//! Which loads an object is in, so that a move does not visit the others.

use trimtab_ir::{Graph, Interval, Load, Sizes, SparseRows};
use trimtab_model::ObjectId;

use crate::Move;

/// Up to this many loads, asking each one is quicker than looking up which to ask.
const FEW_LOADS: usize = 4;

/// For a list of loads, the positions of those that each object can add to.
#[derive(Debug)]
pub(crate) struct Reach {
    of_all: Vec<u32>,
    of_object: Option<SparseRows<u32>>,
}

impl Reach {
    pub fn new(graph: &Graph, loads: &[&Load]) -> Self {
        let (mut of_all, mut pairs) = (Vec::new(), Vec::new());
        for (load, position) in loads.iter().zip(0..) {
            match few_objects(graph, load).filter(|_| loads.len() > FEW_LOADS) {
                Some(objects) => pairs.extend(objects.into_iter().map(|object| (object.0, position))),
                None => of_all.push(position),
            }
        }
        let of_object = (!pairs.is_empty()).then(|| SparseRows::new(graph.objects(), pairs.into_iter()));
        Self { of_all, of_object }
    }

    /// Visits, once each, the loads that these moves can change. `buffer` is only room to work in.
    #[inline]
    pub fn for_each(&self, moves: &[Move], buffer: &mut Vec<u32>, mut visit: impl FnMut(usize)) {
        self.of_all.iter().for_each(|&load| visit(load as usize));
        if let Some(of_object) = &self.of_object {
            buffer.clear();
            moves.iter().for_each(|step| buffer.extend(of_object.row(step.object.index())));
            if moves.len() > 1 {
                buffer.sort_unstable();
                buffer.dedup();
            }
            buffer.iter().for_each(|&load| visit(load as usize));
        }
    }
}

/// The objects that can add to a load, if they are a small share of all.
pub(crate) fn few_objects(graph: &Graph, load: &Load) -> Option<Vec<ObjectId>> {
    if matches!((&load.sizes, &load.groups), (Sizes::Unit, None)) {
        return None;
    }
    let (mut objects, most) = (Vec::new(), graph.objects() / 8);
    load.for_each_object(graph.objects(), |object| {
        let grouped = || load.groups.as_ref().is_none_or(|groups| !groups.of_object.row(object.index()).is_empty());
        if objects.len() <= most && grouped() && load.sizes.range(object) != Interval::ZERO {
            objects.push(object);
        }
    });
    (objects.len() <= most).then_some(objects)
}
