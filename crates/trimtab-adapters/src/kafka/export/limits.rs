//! What one file may hold: the user's limits on what is in flight, and Kafka's on a request.

use rustc_hash::{FxHashMap, FxHashSet};
use trimtab_model::{ContainerId, Invalid};
use trimtab_plan::{PlanOptions, Quotas};

use super::layout::{Layout, Replica};
use super::lists::Change;

/// The controller writes at most this many records for a request, and one for each partition that changes.
const MOST_RECORDS: usize = 10_000;
/// `--throttle` makes a request of its own, with two records for each topic.
const MOST_TOPICS: usize = MOST_RECORDS / 2;
/// The longest value of a setting. `--throttle` puts all of a topic's `partition:broker` pairs in one.
const LONGEST_VALUE: usize = 32_767;

/// Something of which a file has only so much.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Quota<'a> {
    Partitions,
    Throttle(&'a str),
    /// One of the user's.
    Stated(usize),
}

/// What one partition's entry takes of a file.
pub(super) struct Demand<'a> {
    partition: usize,
    amounts: FxHashMap<Quota<'a>, f64>,
}

pub(super) struct Limits<'a> {
    layout: &'a Layout<'a>,
    stated: Quotas,
}

impl<'a> Limits<'a> {
    pub fn new(layout: &'a Layout<'a>, options: &PlanOptions) -> Result<Self, Invalid> {
        Ok(Self { layout, stated: Quotas::new(layout.problem, None, options)? })
    }

    /// What it takes to change a partition's list. Where nothing is copied, the leadership is the one thing that moves.
    pub fn of_change(&self, partition: usize, from: &[Replica], to: &[Replica]) -> Demand<'a> {
        let lacks = |list: &[Replica], broker| list.iter().all(|replica| replica.1 != broker);
        let (host, mut leaving) =
            (|it: &Replica| self.layout.host(it.1), Vec::from_iter(from.iter().filter(|old| lacks(to, old.1))));
        let mut arriving: Vec<_> = to.iter().filter(|new| lacks(from, new.1)).collect();
        // Those that only change their directory come first in both, so that each is paired with itself.
        arriving.sort_by_key(|new| from.iter().position(|old| host(old) == host(new)).ok_or(()));
        leaving.sort_by_key(|old| to.iter().all(|new| host(new) != host(old)));
        let mut demand = match arriving.is_empty() && from.len() == to.len() && from[0].1 != to[0].1 {
            true => self.of_election(partition, from[0].1, to[0]),
            false => self.of_moves(partition, arriving, leaving.into_iter(), true),
        };
        let id = &self.layout.partitions[partition].0;
        let pair = |replica: &Replica| format!("{}:{},", id.number, self.layout.broker(replica.1)).len();
        let pairs = |list: &[Replica]| list.iter().map(pair).sum::<usize>();
        demand.amounts.insert(Quota::Throttle(&id.topic), pairs(from).max(pairs(to)) as f64);
        demand
    }

    /// The most that it takes to undo a partition's `changes`, wherever among them it has stopped or been cancelled.
    pub fn of_return(&self, changes: &[&Change]) -> Demand<'a> {
        let (partition, mut amounts) = (changes[0].partition, FxHashMap::default());
        for list in changes.iter().flat_map(|change| [change.to.clone(), change.cancelled(self.layout)]) {
            for (quota, amount) in self.of_change(partition, &list, &changes[0].from).amounts {
                let most = amounts.entry(quota).or_insert(0.0);
                *most = amount.max(*most);
            }
        }
        Demand { partition, amounts }
    }

    /// What it takes for `to` to take over as the leader.
    pub fn of_election(&self, partition: usize, from: ContainerId, to: Replica) -> Demand<'a> {
        self.of_moves(partition, vec![&to], [&(to.0, from)].into_iter(), false)
    }

    /// Each replica that arrives takes the place of one that leaves, as far as there are any.
    fn of_moves<'r>(
        &self,
        partition: usize,
        arriving: Vec<&Replica>,
        mut leaving: impl Iterator<Item = &'r Replica>,
        has_data: bool,
    ) -> Demand<'a> {
        let (mut amounts, nowhere) = (FxHashMap::from_iter([(Quota::Partitions, 1.0)]), ContainerId(u32::MAX));
        let mut moves =
            Vec::from_iter(arriving.iter().map(|new| (new.0, (leaving.next().map_or(nowhere, |old| old.1), new.1))));
        let copied = moves.len();
        moves.extend(leaving.map(|old| (old.0, (old.1, nowhere))));
        for (at, (object, ends)) in moves.into_iter().enumerate() {
            let add = |quota, amount| *amounts.entry(Quota::Stated(quota)).or_default() += amount;
            self.stated.draw(object, ends, has_data && at < copied, add);
        }
        Demand { partition, amounts }
    }

    /// Puts each item in the first file that has room for it. It is an error if one is too much for a file by itself.
    pub fn split<T>(&self, items: Vec<T>, demand: impl Fn(&T) -> Demand<'a>) -> Result<Vec<Vec<T>>, Invalid> {
        let demands: Vec<_> = items.iter().map(demand).collect();
        let quotas = demands.iter().flat_map(|demand| demand.amounts.keys());
        let topics = quotas.filter(|quota| matches!(quota, Quota::Throttle(_))).collect::<FxHashSet<_>>().len();
        let allows = |quota, amount: f64| match quota {
            Quota::Partitions => amount <= if topics > MOST_TOPICS { MOST_TOPICS } else { MOST_RECORDS } as f64,
            Quota::Throttle(_) => amount <= LONGEST_VALUE as f64,
            Quota::Stated(quota) => self.stated.allows(quota, amount),
        };
        let mut files = Vec::<Vec<T>>::new();
        // By quota and file: what is taken. By quota: the first file that it has not found full.
        let (mut taken, mut first_open) = (FxHashMap::<_, f64>::default(), FxHashMap::<_, usize>::default());
        for (item, Demand { partition, amounts }) in items.into_iter().zip(demands) {
            if let Some((&quota, &amount)) = amounts.iter().find(|&(&quota, &amount)| !allows(quota, amount)) {
                return Err(self.too_much(partition, quota, amount));
            }
            let is_full = |quota, file| !allows(quota, taken.get(&(quota, file)).unwrap_or(&0.0) + amounts[&quota]);
            let mut file = 0;
            for &quota in amounts.keys() {
                let first = first_open.entry(quota).or_default();
                while is_full(quota, *first) {
                    *first += 1;
                }
                file = file.max(*first);
            }
            while amounts.keys().any(|&quota| is_full(quota, file)) {
                file += 1;
            }
            amounts.iter().for_each(|(&quota, amount)| *taken.entry((quota, file)).or_default() += amount);
            files.resize_with(files.len().max(file + 1), Vec::new);
            files[file].push(item);
        }
        Ok(files)
    }

    fn too_much(&self, partition: usize, quota: Quota<'_>, amount: f64) -> Invalid {
        let id = &self.layout.partitions[partition].0;
        let message = match quota {
            Quota::Stated(quota) => {
                let (cause, limit) =
                    ("Kafka takes no list that names a broker that is down", self.stated.describe(quota, amount));
                let lost = self.layout.replicas(partition, self.layout.start).into_iter();
                let count = lost.filter(|replica| self.layout.is_down(replica.1)).count();
                format!("{cause}, so {count} replicas of {id} must move at once, and then {limit}")
            }
            _ => format!("{id} has too many replicas for Kafka to throttle"),
        };
        Invalid::new("", message)
    }
}
