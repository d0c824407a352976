//! The places that each object would rather be in.

use trimtab_eval::{Channel, Lane};
use trimtab_ir::{Graph, NOWHERE, Sizes, SparseRows};
use trimtab_model::{ContainerId, ObjectId};

use crate::params::preferences::MOST_PREFERENCES;
use crate::random::Random;

/// From one table of costs by object and place, each object's cheapest places.
#[derive(Debug)]
pub(crate) struct Preferences {
    /// Object → items, cheapest first.
    items: SparseRows<u32>,
    containers: SparseRows<ContainerId>,
}

impl Preferences {
    /// The preferences that a lane expresses, if it is such a table.
    pub fn of(graph: &Graph, lane: &Lane) -> Option<Self> {
        let Sizes::ByPlace(table) = &lane.load().sizes else { return None };
        let slope = (0..graph.levels()).find_map(|level| lane.first_slope(Channel::level(level)));
        let slope = slope.filter(|_| lane.keys() == 1 && !lane.load().tabulates_moves())?;
        let placed = table.item_of.iter().copied().zip((0..).map(ContainerId)).filter(|pair| pair.0 != NOWHERE);
        let containers = SparseRows::new(placed.clone().map(|pair| pair.0 as usize + 1).max()?, placed);
        let (mut pairs, mut listed) = (Vec::with_capacity(table.entries.entries().len()), Vec::new());
        let is_real: Vec<_> = (0..containers.rows()).map(|item| !containers.row(item).is_empty()).collect();
        for object in (0..graph.objects() as u32).map(ObjectId) {
            let (entries, default) = (table.listed(object), table.default.of(object, ContainerId(0)));
            // Where most places are listed, the default is that of the few odd ones, and no measure of the others.
            let is_good = |cost: f64| 2 * entries.len() > containers.rows() || slope * cost < slope * default;
            listed.clear();
            let good =
                entries.iter().filter(|&&(item, cost)| is_real.get(item as usize) == Some(&true) && is_good(cost));
            listed.extend(good.map(|&(item, cost)| (item, slope * cost)));
            listed.sort_by(|a, b| a.1.total_cmp(&b.1));
            pairs.extend(listed.iter().take(MOST_PREFERENCES).map(|entry| (object.0, entry.0)));
        }
        (!pairs.is_empty()).then(|| Self { items: SparseRows::new(graph.objects(), pairs.into_iter()), containers })
    }

    /// Whether no place has more than one container.
    pub fn is_by_container(&self) -> bool {
        self.containers.entries().len() <= self.containers.rows()
    }

    /// A container in one of the object's preferences, more often a strong one.
    #[inline]
    pub fn pick(&self, object: ObjectId, random: &mut Random) -> Option<ContainerId> {
        let items = self.items.row(object.index());
        let item = items.get(random.below(items.len()).min(random.below(items.len())))?;
        self.container_in(*item, random)
    }

    /// A container in each of the object's preferences.
    #[inline]
    pub fn each(&self, object: ObjectId, random: &mut Random, mut visit: impl FnMut(ContainerId)) {
        self.items.row(object.index()).iter().filter_map(|&item| self.container_in(item, random)).for_each(&mut visit);
    }

    #[inline]
    fn container_in(&self, item: u32, random: &mut Random) -> Option<ContainerId> {
        match self.containers.row(item as usize) {
            &[only] => Some(only),
            containers => random.pick(containers),
        }
    }
}
