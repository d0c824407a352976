//! The containers that each object is allowed in, where bans leave it few.

use rustc_hash::FxHashMap;
use trimtab_ir::bound::{self, Bound};
use trimtab_ir::{Counting, Graph, NOWHERE, Sizes, Values};
use trimtab_model::{ContainerId, ObjectId};

use crate::params::allowed::{LARGEST_SHARE, MOST_CHECKS, NO_ROOM, SAMPLES};

/// Classes of objects that have the same bans, the largest first.
#[derive(Debug, Default)]
pub(crate) struct Allowed {
    /// By object; [`NOWHERE`] for one that is in no class. Empty if all are.
    class_of: Vec<u32>,
    /// By class, in order.
    pub containers: Vec<Vec<ContainerId>>,
}

impl Allowed {
    pub fn new(graph: &Graph) -> Self {
        let values = Values::new(graph, graph.initial());
        let bans: Vec<_> = bound::of_policies(&values).into_iter().filter_map(Ban::of).collect();
        let (mut allowed, all) = (Self::default(), || (0..graph.containers() as u32).map(ContainerId));
        let mut checks = 0;
        for members in classes(graph, &bans) {
            let is_open = |at: &ContainerId| !bans.iter().any(|ban| ban.applies(members[0], *at));
            let sample = all().step_by(graph.containers().div_ceil(SAMPLES));
            let is_few = |open: usize, of: usize| open as f64 <= LARGEST_SHARE * of as f64;
            let is_likely = is_few(sample.clone().filter(is_open).count(), sample.count());
            checks += bans.len() * if is_likely { graph.containers() } else { SAMPLES };
            if checks > MOST_CHECKS {
                break;
            }
            let open: Vec<_> = all().filter(|_| is_likely).filter(is_open).collect();
            if !open.is_empty() && is_few(open.len(), graph.containers()) {
                allowed.class_of.resize(graph.objects(), NOWHERE);
                members.iter().for_each(|member| allowed.class_of[member.index()] = allowed.containers.len() as u32);
                allowed.containers.push(open);
            }
        }
        allowed
    }

    #[inline]
    pub fn class(&self, object: ObjectId) -> Option<usize> {
        self.class_of.get(object.index()).filter(|&&class| class != NOWHERE).map(|&class| class as usize)
    }

    /// The containers that an object is allowed in, if they are few.
    #[inline]
    pub fn of(&self, object: ObjectId) -> Option<&[ContainerId]> {
        self.class(object).map(|class| &self.containers[class][..])
    }
}

/// A load that must stay 0 in some containers.
struct Ban<'a> {
    sizes: &'a Sizes,
    is_closed: Vec<bool>,
}

impl<'a> Ban<'a> {
    fn of(bound: Bound<'a>) -> Option<Self> {
        let load = Some(bound.load).filter(|load| load.groups.is_none() && load.counting == Counting::After)?;
        let by_place = bound.by_place.filter(|_| bound.least >= 0.0)?;
        let is_closed = |&place: &u32| by_place.get(place as usize).is_some_and(|allowed| allowed.high < NO_ROOM);
        let is_closed: Vec<_> = load.place_of.iter().map(is_closed).collect();
        // A few hosts that are to be emptied leave every object enough others.
        let closed = is_closed.iter().filter(|&&is_closed| is_closed).count() as f64;
        (closed >= (1.0 - LARGEST_SHARE) * is_closed.len() as f64).then_some(Self { sizes: &load.sizes, is_closed })
    }

    fn applies(&self, object: ObjectId, container: ContainerId) -> bool {
        self.is_closed[container.index()] && self.sizes.of(object, container) > NO_ROOM
    }

    /// Equal for two objects to which it applies in the same containers.
    fn signature(&self, object: ObjectId) -> impl Iterator<Item = (u32, bool)> {
        let (listed, default) = match self.sizes {
            Sizes::ByPlace(table) => (table.listed(object), &table.default),
            fixed => (&[][..], fixed),
        };
        let elsewhere = (NOWHERE, default.of(object, ContainerId(0)));
        listed.iter().copied().chain([elsewhere]).map(|(column, size)| (column, size > NO_ROOM))
    }
}

/// The objects by their bans, the largest class first.
fn classes(graph: &Graph, bans: &[Ban<'_>]) -> Vec<Vec<ObjectId>> {
    let mut classes = FxHashMap::<Vec<_>, Vec<_>>::default();
    for object in (0..if bans.is_empty() { 0 } else { graph.objects() as u32 }).map(ObjectId) {
        classes.entry(bans.iter().flat_map(|ban| ban.signature(object)).collect()).or_default().push(object);
    }
    let mut classes: Vec<_> = classes.into_values().collect();
    classes.sort_by_key(|members| (std::cmp::Reverse(members.len()), members[0]));
    classes
}
