//! Proofs by counting, which need no solver and work at any size. Finding none proves nothing.

mod crowding;
mod domains;
mod floors;
mod transport;

use std::collections::BTreeSet;

use domains::Domains;
pub(crate) use domains::push_sizes;
use fixedbitset::FixedBitSet;
use trimtab_backend::Run;
use trimtab_ir::bound::{self, Bound};
use trimtab_ir::{Graph, Load, NodeId, Values};
use trimtab_model::{ObjectId, Policy};

use crate::deadline::Deadline;

/// The most steps that one kind of argument may take on one bound.
const BUDGET: usize = 10_000_000;
/// The clock is read once for this many groups or objects.
const BETWEEN_LOOKS: u32 = 1024;

/// Why some constraints cannot be met together.
#[derive(Clone, Debug)]
pub(crate) struct Argument {
    pub kind: Kind,
    /// All that it rests on, in order, and maybe more.
    pub constraints: Vec<usize>,
    /// The objects that it is about.
    pub objects: Vec<ObjectId>,
    pub needed: f64,
    pub available: f64,
}

#[derive(Clone, Debug)]
pub(crate) enum Kind {
    /// Every container is ruled out for the objects.
    Homeless,
    /// The objects do not fit in so many places. With a slot, they are counted, as each takes at least that much.
    Crowded { load: NodeId, group: u32, places: usize, slot: Option<f64> },
    /// The objects cannot fill these places.
    Starved { load: NodeId, group: u32, places: Vec<u32> },
    /// A place's floor is above its ceiling.
    Clash { load: NodeId, place: u32 },
}

/// What is asked for besides the bounds.
#[derive(Clone, Copy)]
pub(crate) enum Demand<'a> {
    Nothing,
    AllPlaced,
    /// The object is in one of these containers.
    Within(ObjectId, &'a FixedBitSet),
}

struct Counter<'v, 'a> {
    values: &'v Values<'a>,
    domains: Domains,
    /// The object that is asked about. Groups that it is not in can say nothing of it.
    focus: Option<ObjectId>,
    deadline: Deadline<'v>,
}

/// Whether counting shows that no assignment obeys the policies. It gives up when `run` has to stop.
pub fn is_infeasible(graph: &Graph, run: &Run) -> bool {
    let values = Values::new(graph, graph.initial());
    // The start obeys every other policy, and the rules of placing.
    let is_hard = |at: usize| graph.constraints()[at].policy == Policy::Hard && !graph.constraints()[at].is_built_in;
    graph.requirements().iter().any(|must| is_hard(must.constraint) && values.broken_keys(must.node) > 0.0)
        && refute(&values, &bound::of_policies(&values).iter().collect::<Vec<_>>(), Demand::Nothing, Deadline::of(run))
            .is_some()
}

/// Whether counting shows that no assignment that obeys the policies has a place for every object.
pub fn cannot_all_be_placed(graph: &Graph, run: &Run) -> bool {
    let values = Values::new(graph, graph.initial());
    refute(&values, &bound::of_policies(&values).iter().collect::<Vec<_>>(), Demand::AllPlaced, Deadline::of(run))
        .is_some()
}

/// Looks for a reason why no assignment keeps within the bounds and meets the demand.
pub(crate) fn refute(
    values: &Values<'_>,
    bounds: &[&Bound<'_>],
    demand: Demand<'_>,
    deadline: Deadline<'_>,
) -> Option<Argument> {
    let has_time = || !deadline.has_passed();
    has_time().then_some(())?;
    let mut everywhere = FixedBitSet::with_capacity(values.graph().containers());
    everywhere.insert_range(..);
    if let (Demand::AllPlaced, Some(nowhere)) = (demand, values.graph().nowhere()) {
        everywhere.remove(nowhere.index());
    }
    let confined = if let Demand::Within(object, allowed) = demand { Some((object, allowed)) } else { None };
    let (domains, focus) =
        (Domains::new(values, bounds, everywhere, confined, deadline), confined.map(|confined| confined.0));
    let counter = Counter { values, domains, focus, deadline };
    let by_room = || {
        let mut bounds = bounds.iter().take_while(|_| has_time());
        bounds.find_map(|bound| counter.crowding(bound).or_else(|| counter.starving(bound)))
    };
    counter.homeless().or_else(|| counter.clash(bounds)).or_else(by_room)
}

/// Whether `object` is in one of the load's groups with `focus`, if there are both.
fn is_beside(load: &Load, focus: Option<ObjectId>, object: ObjectId) -> bool {
    load.groups.as_ref().zip(focus).is_none_or(|(groups, focus)| {
        let [own, wanted] = [object, focus].map(|of| groups.of_object.row(of.index()));
        own.iter().any(|own| wanted.iter().any(|wanted| wanted.0 == own.0))
    })
}

impl Counter<'_, '_> {
    fn has_time(&self, group: u32) -> bool {
        !group.is_multiple_of(BETWEEN_LOOKS) || !self.deadline.has_passed()
    }

    /// The objects that fit nowhere for the same reasons as the first that does not.
    fn homeless(&self) -> Option<Argument> {
        let Domains { class_of, classes } = &self.domains;
        let is_empty: Vec<bool> = classes.iter().map(|class| class.allowed.is_clear()).collect();
        let homeless = (0..class_of.len() as u32).map(ObjectId).filter(|o| is_empty[class_of[o.index()] as usize]);
        let reasons = &self.domains.of(homeless.clone().next()?).narrowed_by;
        let objects: Vec<_> = homeless.filter(|&object| self.domains.of(object).narrowed_by == *reasons).collect();
        let needed = objects.len() as f64;
        Some(self.argument(Kind::Homeless, &[], objects, (needed, 0.0)))
    }

    fn argument(&self, kind: Kind, direct: &[usize], objects: Vec<ObjectId>, sides: (f64, f64)) -> Argument {
        let classes: BTreeSet<u32> = objects.iter().map(|object| self.domains.class_of[object.index()]).collect();
        let narrowing = classes.into_iter().flat_map(|class| &self.domains.classes[class as usize].narrowed_by);
        let constraints: BTreeSet<usize> = narrowing.chain(direct).copied().collect();
        Argument { kind, constraints: constraints.into_iter().collect(), objects, needed: sides.0, available: sides.1 }
    }
}
