//! The places that each object chooses among, with what each costs and what it adds to the cells that have prices.
//!
//! An object has an offer for its start and for each place that is listed for it. One more stands for all the others: it
//! has the least that any of them can cost, and adds to the pools. So the offers do not grow with objects × containers.

use std::ops::Range;

use trimtab_ir::{Counting, Graph, Interval, Load, NOWHERE, Origin, Sizes, SparseRows};
use trimtab_model::{ContainerId, ObjectId};

use crate::model::{Cells, Model, Sum, load_of};
use crate::params::MOST_PREFERENCES;

/// In place of a container: any that the object has no other offer for.
pub(crate) const ELSEWHERE: ContainerId = ContainerId(u32::MAX);

#[derive(Default)]
pub(crate) struct Offers {
    /// The objects that have a choice, and the first offer of each, with one more for the end.
    pub objects: Vec<ObjectId>,
    starts: Vec<u32>,
    /// By offer: its container, its cost, and the end of its entries.
    pub containers: Vec<ContainerId>,
    pub costs: Vec<f64>,
    ends: Vec<u32>,
    /// By entry.
    cells: Vec<u32>,
    sizes: Vec<f64>,
    /// The other objects, each with its one container, if any places are listed.
    pub sole: Vec<(ObjectId, ContainerId)>,
    /// What the other objects cost, with the model's constant, and what they add to each cell.
    pub constant: Sum,
    pub fixed: Vec<f64>,
    /// Whether any places are listed.
    pub has_lists: bool,
}

/// A load that costs something, or has prices, or both.
struct Source<'m> {
    load: &'m Load,
    /// The cost of a unit by place, and its range over the open containers.
    costs: Option<(&'m [f64], Interval)>,
    cells: Option<&'m Cells>,
    /// If its sizes are listed by place, and each place is one container at most: that container.
    listed: Option<Vec<ContainerId>>,
    moves_by_container: bool,
}

impl Offers {
    /// `None` if some object fits nowhere, or `is_over`.
    pub fn new(model: &Model<'_>, is_over: &dyn Fn() -> bool) -> Option<Self> {
        let (graph, sources) = (model.graph, sources(model));
        let open: Vec<_> =
            (0..graph.containers() as u32).map(ContainerId).filter(|at| model.is_open[at.index()]).collect();
        let mut offers = Self { starts: vec![0], ends: vec![0], constant: model.constant, ..Self::default() };
        offers.fixed = vec![0.0; model.ceilings.len()];
        offers.has_lists = sources.iter().any(|source| matches!(source.load.sizes, Sizes::ByPlace(_)));
        let mut origins: Vec<_> =
            sources.iter().filter(|it| it.load.counting != Counting::After).map(|it| it.load.origin).collect();
        origins.dedup();
        let mut listed = Vec::new();
        for object in (0..graph.objects() as u32).map(ObjectId) {
            if object.0 % 4096 == 0 && is_over() {
                return None;
            }
            listed.clear();
            list_places(graph, &sources, &origins, object, &mut listed);
            listed.retain(|at| model.is_open[at.index()]);
            let is_complete = model.is_complete || 2 * listed.len() > open.len();
            for &at in if is_complete { &open } else { &listed } {
                offers.add(model, &sources, object, at);
            }
            if !is_complete {
                offers.add_elsewhere(graph, &sources, object);
            }
            offers.close(object)?;
        }
        Some(offers)
    }

    fn push_entry(&mut self, cell: u32, size: f64) {
        self.cells.push(cell);
        self.sizes.push(size);
    }

    fn push(&mut self, at: ContainerId, cost: f64) {
        self.containers.push(at);
        self.costs.push(cost);
        self.ends.push(self.cells.len() as u32);
    }

    fn add(&mut self, model: &Model<'_>, sources: &[Source<'_>], object: ObjectId, at: ContainerId) {
        let (entries, mut cost, mut fits) = (self.cells.len(), 0.0, true);
        for source in sources {
            source.load.cells(model.graph, object, at, |key, size| {
                cost += source.costs.map_or(0.0, |(costs, _)| costs[key.0 as usize] * size);
                let cell = match source.cells {
                    Some(Cells::ByPlace { first, .. }) => first + key.0,
                    Some(Cells::Listed(cells)) if cells.contains_key(&key) => cells[&key],
                    _ => return,
                };
                fits &= size <= model.ceilings[cell as usize];
                self.push_entry(cell, size);
            });
        }
        if fits {
            self.push(at, cost);
        } else {
            self.cells.truncate(entries);
            self.sizes.truncate(entries);
        }
    }

    fn add_elsewhere(&mut self, graph: &Graph, sources: &[Source<'_>], object: ObjectId) {
        let mut cost = 0.0;
        for source in sources.iter().filter(|source| source.load.groups.is_none()) {
            let (there, place, behind) = source.elsewhere(graph, object);
            if let Some((costs, range)) = source.costs {
                cost += (range * there).low
                    + costs.get(place as usize).map_or(0.0, |&it| (Interval::point(it) * behind).low);
            }
            if let Some(Cells::ByPlace { first, pool, open, can_vanish }) = source.cells {
                if there.low > 0.0 {
                    self.push_entry(
                        if let ([only], false) = (&open[..], can_vanish) { *only } else { *pool },
                        there.low,
                    );
                }
                if behind.low > 0.0 && place != NOWHERE {
                    self.push_entry(first + place, behind.low);
                }
            }
        }
        self.push(ELSEWHERE, cost);
    }

    /// Ends an object's offers. If it has only one, that becomes part of the constant.
    fn close(&mut self, object: ObjectId) -> Option<()> {
        let first = self.starts[self.starts.len() - 1] as usize;
        if self.costs.len().checked_sub(first + 1)? > 0 {
            self.objects.push(object);
            self.starts.push(self.costs.len() as u32);
            return Some(());
        }
        self.constant.add(self.costs.pop()?);
        self.sole.extend(self.containers.pop().filter(|_| self.has_lists).map(|at| (object, at)));
        self.ends.pop();
        let entries = self.ends[first] as usize;
        self.cells
            .drain(entries..)
            .zip(self.sizes.drain(entries..))
            .for_each(|(cell, size)| self.fixed[cell as usize] += size);
        Some(())
    }

    /// Those of one object in `spacing`, each standing for that many.
    pub fn sample(&self, spacing: usize) -> Self {
        let (starts, ends, fixed) = (vec![0], vec![0], self.fixed.clone());
        let mut sample = Self { starts, ends, fixed, constant: self.constant, ..Self::default() };
        // Objects are often listed in a pattern that repeats, which a fixed stride could follow.
        let pick = |run: usize| run * spacing + (run.wrapping_mul(0x9e37_79b9) >> 16) % spacing;
        for chooser in (0..self.choosers() / spacing).map(pick) {
            for offer in self.of(chooser) {
                self.entries(offer).for_each(|(cell, size)| sample.push_entry(cell as u32, size * spacing as f64));
                sample.push(self.containers[offer], self.costs[offer] * spacing as f64);
            }
            sample.close(self.objects[chooser]);
        }
        sample
    }

    /// Has some offers add 1 to a cell each. `more` is `(offer, cell)`, sorted, and there are now this many `cells`.
    pub fn add_counts(&mut self, more: &[(u32, u32)], cells: usize) {
        let (mut read, mut left) = (self.cells.len(), more);
        self.cells.resize(read + more.len(), 0);
        self.sizes.resize(read + more.len(), 1.0);
        // From the last on, so that nothing is overwritten before it has been moved.
        for offer in (0..self.costs.len()).rev() {
            self.ends[offer + 1] += left.len() as u32;
            while let Some((&(_, cell), earlier)) = left.split_last().filter(|(last, _)| last.0 as usize == offer) {
                (self.cells[read + earlier.len()], self.sizes[read + earlier.len()], left) = (cell, 1.0, earlier);
            }
            for at in (self.ends[offer] as usize..std::mem::replace(&mut read, self.ends[offer] as usize)).rev() {
                (self.cells[at + left.len()], self.sizes[at + left.len()]) = (self.cells[at], self.sizes[at]);
            }
        }
        self.fixed.resize(cells, 0.0);
    }

    /// The number of objects that have a choice.
    pub fn choosers(&self) -> usize {
        self.objects.len()
    }

    #[inline]
    pub fn of(&self, chooser: usize) -> Range<usize> {
        self.starts[chooser] as usize..self.starts[chooser + 1] as usize
    }

    /// `(cell, size)`.
    #[inline]
    pub fn entries(&self, offer: usize) -> impl Iterator<Item = (usize, f64)> + Clone {
        let entries = self.ends[offer] as usize..self.ends[offer + 1] as usize;
        self.cells[entries.clone()].iter().map(|&cell| cell as usize).zip(self.sizes[entries].iter().copied())
    }

    /// An offer's cost at these prices by cell.
    #[inline]
    pub fn priced(&self, offer: usize, prices: &[f64]) -> f64 {
        self.entries(offer).fold(self.costs[offer], |cost, (cell, size)| cost + prices[cell] * size)
    }

    /// The work of one pass over them all.
    pub fn pass(&self) -> u64 {
        2 * (self.costs.len() + self.cells.len()) as u64
    }

    /// The work of having found them.
    pub fn work(&self) -> u64 {
        4 * self.pass()
    }

    pub fn preferences(&self, objects: usize, prices: &[f64]) -> SparseRows<ContainerId> {
        let (mut pairs, mut priced) = (Vec::new(), Vec::new());
        for (chooser, object) in self.objects.iter().enumerate().filter(|_| self.has_lists) {
            let listed = self.of(chooser).filter(|&offer| self.containers[offer] != ELSEWHERE);
            priced.splice(.., listed.map(|offer| (self.priced(offer, prices), self.containers[offer])));
            priced.sort_by(|a, b| a.0.total_cmp(&b.0));
            pairs.extend(priced.iter().take(MOST_PREFERENCES).map(|offer| (object.0, offer.1)));
        }
        SparseRows::new(objects, pairs.iter().copied())
    }
}

fn sources<'m>(model: &'m Model<'_>) -> Vec<Source<'m>> {
    let source = |load: &'m Load, costs, cells| Source {
        load,
        costs,
        cells,
        listed: sole_containers(load),
        moves_by_container: load.moves_by_container(),
    };
    let costly = model.linear.iter().map(|(node, costs)| {
        let load = load_of(model.graph, *node);
        let open = model.open_places(load).into_iter().map(|place| costs.get(place as usize).copied().unwrap_or(0.0));
        source(load, Some((&costs[..], Interval::around(open))), None)
    });
    costly.chain(model.loads.iter().map(|priced| source(priced.load, None, Some(&priced.cells)))).collect()
}

fn sole_containers(load: &Load) -> Option<Vec<ContainerId>> {
    let Sizes::ByPlace(table) = &load.sizes else { return None };
    let mut sole = Vec::new();
    for (&item, container) in table.item_of.iter().zip(0..).filter(|pair| *pair.0 != NOWHERE) {
        sole.resize(sole.len().max(item as usize + 1), ELSEWHERE);
        if std::mem::replace(&mut sole[item as usize], ContainerId(container)) != ELSEWHERE {
            return None;
        }
    }
    table.class_of.is_none().then_some(sole)
}

/// The containers in which an object differs from how it is elsewhere.
fn list_places(
    graph: &Graph,
    sources: &[Source<'_>],
    origins: &[Origin],
    object: ObjectId,
    listed: &mut Vec<ContainerId>,
) {
    listed.extend(origins.iter().map(|&origin| graph.start(origin)[object.index()]));
    for source in sources {
        if let (Sizes::ByPlace(table), Some(sole)) = (&source.load.sizes, &source.listed) {
            let places = table.listed(object).iter().filter_map(|entry| sole.get(entry.0 as usize));
            listed.extend(places.filter(|&&container| container != ELSEWHERE));
        }
    }
    listed.sort_unstable();
    listed.dedup();
}

impl Source<'_> {
    /// For any container that is not listed for an object: what it adds there, the place of its start, and what it adds to that.
    #[inline]
    fn elsewhere(&self, graph: &Graph, object: ObjectId) -> (Interval, u32, Interval) {
        let load = self.load;
        let size = match &load.sizes {
            Sizes::ByPlace(table) if self.listed.is_some() => {
                Interval::point(table.floored(object, table.default.of(object, ContainerId(0))))
            }
            sizes => sizes.range(object),
        };
        if load.counting == Counting::After {
            return (size, NOWHERE, Interval::ZERO);
        }
        let start = graph.start(load.origin)[object.index()];
        let if_moved = |size: Interval| if self.moves_by_container { size } else { size.hull(Interval::ZERO) };
        let behind = || if_moved(Interval::point(load.sizes.of(object, start)));
        let (there, behind) = match load.counting {
            Counting::During => (size, behind()),
            Counting::Old => (Interval::ZERO, behind()),
            Counting::New => (if_moved(size), Interval::ZERO),
            Counting::Stayed if self.moves_by_container => (Interval::ZERO, Interval::ZERO),
            _ => (size.hull(Interval::ZERO), Interval::ZERO),
        };
        (there, load.place_of[start.index()], behind)
    }
}
