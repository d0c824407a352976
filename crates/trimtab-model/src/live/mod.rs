//! A problem that can be edited, at a cost that follows the size of the edit.
//!
//! Objects and containers are known here by *slots*: numbers that they keep while they are there.

mod edit;
mod grouping;
mod rows;
mod site;
mod slots;
mod window;

use std::ops::Range;
use std::sync::Arc;

use grouping::Grouping;
pub use rows::{Container, Object};
use rustc_hash::FxHashSet;
use site::Site;
use slots::Slots;
pub use window::Window;

use crate::limits::MAX_CELLS;
use crate::{Constraint, ContainerId, Dimension, Goal, Invalid, Name, ObjectId, Problem};

/// The place of an unassigned object.
pub const NOWHERE: u32 = u32::MAX;

/// A partition's position among those of the problem, and the name of one of its groups.
pub type Group = (usize, Name);

/// The tables and specs of a problem, in a form that takes edits and can undo them.
#[derive(Clone, Debug)]
pub struct Fleet {
    /// The problem that it began as, for all that no edit changes.
    origin: Problem,
    site: Arc<Site>,
    specs: Arc<Specs>,
    objects: Slots,
    places: Vec<u32>,
    /// By container, its objects; and the unassigned ones.
    held: Vec<Vec<u32>>,
    waiting: Vec<u32>,
    /// The dimensions in which objects have sizes of their own, each with its columns.
    dimensions: Vec<(Name, Range<usize>)>,
    columns: Vec<Vec<f64>>,
    /// By column and container. They are summed afresh, so that they do not drift.
    sums: Vec<Vec<f64>>,
    outdated: FxHashSet<u32>,
    groupings: Vec<Grouping>,
    /// What each edited object was before, for [`Self::restore`].
    undo: Vec<(Name, Option<edit::Stored>)>,
}

/// Constraints and goals, with every word in them that might name something.
#[derive(Clone, Debug, Default)]
pub struct Specs {
    /// The constraints.
    pub constraints: Arc<[Constraint]>,
    /// The goals.
    pub goals: Arc<[Goal]>,
    /// An object or a group that has one of these names is in every window.
    pub named: FxHashSet<Name>,
}

/// A state of a [`Fleet`] to go back to.
#[derive(Clone, Debug)]
pub struct Mark {
    site: Arc<Site>,
    specs: Arc<Specs>,
    edits: usize,
}

impl Fleet {
    /// It has no specs until [`Self::set_specs`].
    pub fn new(problem: &Problem) -> Result<Self, Invalid> {
        let (site, count) = (Site::of(problem)?, problem.objects().len());
        let has_sizes =
            |kind: &&Dimension| matches!(kind, Dimension::Plain(_) | Dimension::Sparse(_) | Dimension::Vector(_));
        let cells = count * problem.tables.dimensions.values().filter(has_sizes).map(Dimension::width).sum::<usize>();
        if cells > MAX_CELLS {
            return Err(Invalid::new(
                "",
                format!("the tables would hold {cells} values, and the limit is {MAX_CELLS}"),
            ));
        }
        let (mut dimensions, mut columns) = (Vec::new(), Vec::new());
        for (name, kind) in problem.tables.dimensions.iter().filter(|entry| has_sizes(&entry.1)) {
            dimensions.push((name.clone(), columns.len()..columns.len() + kind.width()));
            let column = |index| (0..count as u32).map(|at| kind.size(index, ObjectId(at), ContainerId(0))).collect();
            columns.extend((0..kind.width()).map(column));
        }
        let mut held = vec![Vec::new(); site.slots.end() + 1];
        problem.given().iter().zip(0..).for_each(|(at, object)| held[at.index()].push(object));
        let place = |at: &ContainerId| if Some(*at) == problem.nowhere() { NOWHERE } else { at.0 };
        Ok(Self {
            origin: problem.clone(),
            specs: Arc::default(),
            objects: Slots::of(problem.objects().iter()),
            places: problem.given().iter().map(place).collect(),
            waiting: held.pop().unwrap_or_default(),
            sums: vec![vec![0.0; held.len()]; columns.len()],
            outdated: (0..held.len() as u32).collect(),
            groupings: problem.tables.partitions.values().map(|partition| Grouping::of(partition)).collect(),
            undo: Vec::new(),
            site: Arc::new(site),
            held,
            dimensions,
            columns,
        })
    }

    /// The problem that it began as. Its nouns, and the names of its scopes, partitions and dimensions, still hold.
    pub fn origin(&self) -> &Problem {
        &self.origin
    }

    /// A problem that has its containers, scopes and capacities, and nothing else.
    pub fn containers(&self) -> &Problem {
        &self.site.problem
    }

    /// Its specs.
    pub fn specs(&self) -> &Arc<Specs> {
        &self.specs
    }

    /// Replaces them.
    pub fn set_specs(&mut self, specs: Specs) {
        self.specs = Arc::new(specs);
    }

    /// The number of objects.
    pub fn count(&self) -> usize {
        self.objects.len()
    }

    /// The slot of an object.
    pub fn find(&self, object: &str) -> Option<u32> {
        self.objects.find(object)
    }

    /// The name of the object in a slot.
    pub fn name(&self, object: u32) -> &Name {
        self.objects.name(object)
    }

    /// The container of an object, as [`Self::containers`] numbers them.
    pub fn place(&self, object: u32) -> Option<ContainerId> {
        self.site.id_of.get(self.places[object as usize] as usize).map(|&id| ContainerId(id))
    }

    /// The objects in a container.
    pub fn held(&self, container: ContainerId) -> &[u32] {
        &self.held[self.site.slot_of[container.index()] as usize]
    }

    /// The unassigned objects.
    pub fn waiting(&self) -> &[u32] {
        &self.waiting
    }

    /// The groups of an object, in the partitions that matter to a search.
    pub fn groups_of(&self, object: u32) -> impl Iterator<Item = Group> {
        let of =
            move |(at, grouping): (usize, &Grouping)| grouping.names_of(object).into_iter().map(move |it| (at, it));
        self.groupings.iter().enumerate().filter(|entry| self.matters(&entry.1.name)).flat_map(of)
    }

    /// The objects of a group. It has none if it has gone.
    pub fn members(&self, (partition, name): &Group) -> &[u32] {
        let grouping = &self.groupings[*partition];
        grouping.groups.find(name).map_or(&[], |group| &grouping.members[group as usize])
    }

    fn matters(&self, partition: &Name) -> bool {
        self.specs.named.contains(partition) || self.origin.placement().together.as_ref() == Some(partition)
    }

    /// Whether some sizes depend on where objects are, or on routed traffic. There are then no windows.
    pub fn has_dynamic_sizes(&self) -> bool {
        let is_dynamic = |kind: &Dimension| matches!(kind, Dimension::Dynamic(_));
        !self.origin.tables.routings.is_empty() || self.origin.tables.dimensions.values().any(is_dynamic)
    }

    /// By container: the greatest share that it uses of any capacity, or else how many objects it holds.
    pub fn fullness(&mut self) -> Vec<f64> {
        self.sum_up();
        let (site, scope) = (&self.site, self.site.problem.container_scope());
        let stated: Vec<_> =
            self.dimensions.iter().filter(|it| site.problem.declares_capacities(&it.0, scope)).collect();
        let count = |&slot: &u32| if stated.is_empty() { self.held[slot as usize].len() as f64 } else { 0.0 };
        let mut shares: Vec<f64> = site.slot_of.iter().map(count).collect();
        for (name, columns) in stated {
            let capacities = site.problem.capacities(name, scope).values;
            for sums in &self.sums[columns.clone()] {
                for ((share, &slot), capacity) in shares.iter_mut().zip(&site.slot_of).zip(&*capacities) {
                    *share = share.max(sums[slot as usize] / capacity);
                }
            }
        }
        shares
    }

    fn sum_up(&mut self) {
        for slot in std::mem::take(&mut self.outdated) {
            for (sums, sizes) in self.sums.iter_mut().zip(&self.columns) {
                sums[slot as usize] = self.held[slot as usize].iter().fold(0.0, |sum, &it| sum + sizes[it as usize]);
            }
        }
    }
}
