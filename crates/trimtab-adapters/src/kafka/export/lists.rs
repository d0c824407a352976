//! The lists of replicas that each wave gives, with the preferred leader first.

use rustc_hash::FxHashSet;
use trimtab_model::{ContainerId, Invalid};

use super::layout::{Layout, Replica};
use super::leaders::{self, Choice};
use super::limits::Limits;
use super::order::Round;
use super::weighted;
use crate::kafka::names::LEADING;
use crate::words::listed;

/// A partition's list of replicas, before and after.
#[derive(Clone)]
pub(super) struct Change {
    pub partition: usize,
    pub from: Vec<Replica>,
    pub to: Vec<Replica>,
}

impl Change {
    /// The replicas that are copied.
    pub fn copies(&self) -> impl Iterator<Item = Replica> {
        self.to.iter().copied().filter(|new| self.from.iter().all(|old| old.1 != new.1))
    }

    /// The objects that change their container, each with the new one.
    pub fn moves(&self, layout: &Layout<'_>) -> impl Iterator<Item = Replica> {
        let gone = self.from.iter().filter(|old| self.to.iter().all(|new| new.0 != old.0));
        let dropped = layout.dropped;
        let moved = self.to.iter().copied().filter(|new| !self.from.contains(new));
        moved.chain(gone.filter_map(move |old| Some((old.0, dropped?))))
    }

    /// The list that `--cancel` leaves: the brokers of before, but in the new order, and those that were to go last.
    pub fn cancelled(&self, layout: &Layout<'_>) -> Vec<Replica> {
        let (mut list, broker) = (self.from.clone(), |replica: &Replica| layout.broker(replica.1));
        list.sort_by_key(|old| self.to.iter().position(|new| broker(new) == broker(old)).ok_or(broker(old)));
        list
    }

    /// Whether it replaces a lost replica, or adds a missing one.
    pub fn is_repair(&self, layout: &Layout<'_>) -> bool {
        self.to.len() > self.from.len() || self.from.iter().any(|old| layout.is_lost(*old) && !self.to.contains(old))
    }
}

/// The lists of all partitions, as the waves so far leave them.
pub(super) struct Lists<'a> {
    layout: &'a Layout<'a>,
    keeps_leaders: bool,
    /// By partition: the host of the preferred leader at the end.
    leaders: Vec<ContainerId>,
    now: Vec<ContainerId>,
    pub lists: Vec<Vec<Replica>>,
}

impl<'a> Lists<'a> {
    pub fn new(layout: &'a Layout<'a>, end: &[ContainerId], keeps_leaders: bool) -> Self {
        let lists = (0..layout.partitions.len()).map(|partition| layout.replicas(partition, layout.start)).collect();
        let leaders = choose_leaders(layout, end, keeps_leaders);
        Self { layout, keeps_leaders, leaders, now: layout.start.to_vec(), lists }
    }

    /// The waves that carry out `rounds`, and then those that only change preferred leaders.
    pub fn waves(&mut self, rounds: &[Round], limits: &Limits<'_>) -> Result<Vec<Vec<Change>>, Invalid> {
        let split = |changes| limits.split(changes, |one: &Change| limits.of_change(one.partition, &one.from, &one.to));
        let mut waves = Vec::new();
        for round in rounds {
            round.iter().for_each(|&(object, to)| self.now[object.index()] = to);
            let mut partitions: Vec<_> = round.iter().map(|one| self.layout.partition(one.0)).collect();
            let mut seen = FxHashSet::default();
            partitions.retain(|&partition| seen.insert(partition));
            let changes = partitions.into_iter().filter_map(|partition| self.change(partition).transpose());
            waves.extend(split(changes.collect::<Result<_, _>>()?)?);
        }
        let mut changes = Vec::new();
        for partition in 0..self.lists.len() {
            if self.layout.host(self.lists[partition][0].1) != self.leaders[partition] {
                changes.extend(self.change(partition)?);
            }
        }
        waves.extend(split(changes)?);
        Ok(waves)
    }

    /// Brings a partition's list up to date, unless it is so already.
    fn change(&mut self, partition: usize) -> Result<Option<Change>, Invalid> {
        let (layout, from) = (self.layout, self.lists[partition].clone());
        let mut change = Change { partition, from, to: layout.replicas(partition, &self.now) };
        let is_repair = change.is_repair(layout);
        let Change { from, to, .. } = &mut change;
        let find = |is_it: &dyn Fn(Replica) -> bool| to.iter().position(|&replica| is_it(replica));
        let present =
            find(&|one| layout.host(one.1) == layout.host(from[0].1) && (self.keeps_leaders || layout.is_in_sync(one)));
        let chosen = find(&|one| {
            layout.host(one.1) == self.leaders[partition] && (self.keeps_leaders || layout.is_in_sync(one))
        });
        // A repair is never undone, so it leaves the change of leader to a wave that can be.
        let first = if is_repair { present.or(chosen) } else { chosen.or(present) };
        if let Some(at) = first.or_else(|| find(&|one| layout.is_in_sync(one))) {
            to[..=at].rotate_right(1);
        }
        if to == from {
            return Ok(None);
        }
        let (id, brokers) = (&layout.partitions[partition].0, layout.ids(to));
        if brokers.is_empty() || (1..brokers.len()).any(|at| brokers[..at].contains(&brokers[at])) {
            return Err(Invalid::new("", format!("{id} would be on the brokers {brokers:?}, which Kafka refuses")));
        }
        let down: Vec<_> = to.iter().copied().filter(|one| layout.is_down(one.1)).collect();
        if !down.is_empty() {
            let down = listed("broker", layout.ids(&down));
            return Err(Invalid::new("", format!("{id} would change, but be on {down}, which Kafka refuses as down")));
        }
        self.lists[partition].clone_from(to);
        Ok(Some(change))
    }
}

/// By partition: its preferred leader at the `end`. Only a replica that is in sync becomes one.
fn choose_leaders(layout: &Layout<'_>, end: &[ContainerId], keeps_leaders: bool) -> Vec<ContainerId> {
    let choice = |partition: usize| {
        let (before, after) = (layout.replicas(partition, layout.start), layout.replicas(partition, end));
        let present = layout.host(before[0].1);
        let mut brokers: Vec<_> =
            after.iter().filter(|&&one| layout.is_in_sync(one)).map(|one| layout.host(one.1)).collect();
        let is_frozen = brokers.is_empty() || after.iter().any(|one| layout.is_down(one.1));
        if keeps_leaders || is_frozen {
            let stays = after.iter().any(|one| layout.host(one.1) == present);
            brokers = vec![if stays { present } else { brokers.first().copied().unwrap_or(layout.host(after[0].1)) }];
        } else if before == after && !brokers.contains(&present) {
            // A list is not rewritten only because its first replica lags: Kafka waits for that one by itself.
            brokers.push(present);
        }
        Choice { brokers: brokers.into_iter().map(ContainerId::index).collect(), present: Some(present.index()) }
    };
    let choices: Vec<_> = (0..layout.partitions.len()).map(choice).collect();
    let (problem, count) = (layout.problem, layout.places.len());
    let chosen = match problem.dimension(LEADING) {
        Some(weights) => {
            let topics = layout.partitions.chunk_by(|a, b| a.0.topic == b.0.topic).enumerate();
            let firsts = topics.flat_map(|(topic, all)| all.iter().map(move |partition| (topic, partition.1[0])));
            let weighed: Vec<_> =
                firsts.map(|(topic, first)| (topic, weights.size(0, first, end[first.index()]))).collect();
            weighted::choose(&choices, &weighed, count)
        }
        None => leaders::choose(&choices, count),
    };
    chosen.into_iter().map(|host| ContainerId(host as u32)).collect()
}
