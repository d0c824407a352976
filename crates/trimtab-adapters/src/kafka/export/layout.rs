//! Finding Kafka's brokers and partitions in a problem, which its user may have edited.

use rustc_hash::FxHashMap;
use trimtab_model::suggest::quoted;
use trimtab_model::{ContainerId, Invalid, ObjectId, Problem};

use crate::kafka::names::{
    BrokerId, DOWN, DROPPED, OFFLINE, OUT_OF_SYNC, PARTITION, PartitionId, RACK, in_container, position_of,
};

pub(super) struct Layout<'a> {
    pub problem: &'a Problem,
    /// By container: its broker, and its directory unless the broker picks one.
    pub places: Vec<(BrokerId, Option<&'a str>)>,
    /// By container: the first one of the same broker.
    hosts: Vec<ContainerId>,
    /// The container of the replicas that are dropped.
    pub dropped: Option<ContainerId>,
    /// In order of topic and number, each with its replicas in the order of its list.
    pub partitions: Vec<(PartitionId, Vec<ObjectId>)>,
    /// By object: its position in `partitions`, if it is a replica.
    pub partition_of: Vec<Option<usize>>,
    /// By object: where the first wave finds it.
    pub start: &'a [ContainerId],
    /// By object, at the start.
    states: Vec<State>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    InSync,
    Behind,
    /// It is on a broker that is down or in a directory that has failed, or is still to be added.
    Lost,
}

/// A replica, and the container that holds it.
pub(super) type Replica = (ObjectId, ContainerId);

impl<'a> Layout<'a> {
    pub fn of(problem: &'a Problem, start: &'a [ContainerId]) -> Result<Self, Invalid> {
        let foreign = |cause: String| Invalid::new("", format!("the problem is not one of `import kafka`: {cause}"));
        let groups = problem.partition(PARTITION).filter(|groups| !groups.overlaps());
        let groups = groups.ok_or_else(|| foreign(format!("it needs a partition {PARTITION:?}, without overlaps")))?;
        let place = |name: &'a str| {
            let place = if name == DROPPED { Some((BrokerId::MAX, None)) } else { in_container(name) };
            place.ok_or_else(|| foreign(format!("the container {} is not the id of a broker", quoted(name))))
        };
        let places: Vec<_> = problem.containers().iter().map(place).collect::<Result<_, _>>()?;
        let (mut firsts, dropped) = (FxHashMap::default(), problem.containers().find(DROPPED).map(ContainerId));
        let hosts =
            places.iter().zip(0..).map(|(place, at)| *firsts.entry(place.0).or_insert(ContainerId(at))).collect();
        let mut partitions = Vec::new();
        for (name, group) in groups.groups.iter().zip(0..) {
            let id = PartitionId::parse(name).filter(|id| id.to_string() == name);
            let id = id.ok_or_else(|| foreign(format!("the group {} is not a topic and a number", quoted(name))))?;
            let mut replicas = groups.members(group).to_vec();
            replicas.sort_by_cached_key(|object| position_of(problem.objects().name(object.0)).unwrap_or(u32::MAX));
            if replicas.iter().all(|it| [problem.nowhere(), dropped].contains(&Some(problem.given()[it.index()]))) {
                return Err(foreign(format!("{id} starts with no replica on any broker")));
            }
            partitions.push((id, replicas));
        }
        partitions.sort_unstable();
        let mut partition_of = vec![None; problem.objects().len()];
        for (at, (_, replicas)) in partitions.iter().enumerate() {
            replicas.iter().for_each(|object| partition_of[object.index()] = Some(at));
        }
        let mut states = vec![State::InSync; start.len()];
        for (name, state) in [(OUT_OF_SYNC, State::Behind), (OFFLINE, State::Lost)] {
            let members = problem.partition(name).and_then(|all| Some(all.members(all.groups.find(name)?)));
            members.into_iter().flatten().for_each(|object| states[object.index()] = state);
        }
        let mut layout = Self { problem, places, hosts, dropped, partitions, partition_of, start, states };
        for (object, &place) in start.iter().enumerate() {
            if Some(place) == problem.nowhere() || layout.is_down(place) {
                layout.states[object] = State::Lost;
            }
        }
        Ok(layout)
    }

    /// The position in `partitions` of an object that is known to be a replica.
    pub fn partition(&self, replica: ObjectId) -> usize {
        self.partition_of[replica.index()].expect("only replicas move")
    }

    /// What stands for the broker of a container, whichever directory that is.
    pub fn host(&self, container: ContainerId) -> ContainerId {
        self.hosts.get(container.index()).copied().unwrap_or(container)
    }

    pub fn broker(&self, container: ContainerId) -> BrokerId {
        self.places[container.index()].0
    }

    pub fn is_down(&self, broker: ContainerId) -> bool {
        Some(broker) != self.problem.nowhere() && self.problem.scope(DOWN).is_some_and(|all| all.item(broker).is_some())
    }

    /// Whether this holds no data that Kafka can use, as it was lost and has not moved since.
    pub fn is_lost(&self, (object, broker): Replica) -> bool {
        self.states[object.index()] == State::Lost && self.start[object.index()] == broker
    }

    pub fn has_losses(&self) -> bool {
        self.states.contains(&State::Lost)
    }

    /// One that has changed its broker is in sync, as a reassignment is only complete then.
    pub fn is_in_sync(&self, (object, broker): Replica) -> bool {
        self.states[object.index()] == State::InSync || self.host(self.start[object.index()]) != self.host(broker)
    }

    /// A partition's replicas in the order of the start, without those that are dropped or still to be added.
    pub fn replicas(&self, partition: usize, assignment: &[ContainerId]) -> Vec<Replica> {
        let all = self.partitions[partition].1.iter().map(|&object| (object, assignment[object.index()]));
        all.filter(|replica| ![self.problem.nowhere(), self.dropped].contains(&Some(replica.1))).collect()
    }

    pub fn ids(&self, replicas: &[Replica]) -> Vec<BrokerId> {
        replicas.iter().map(|replica| self.broker(replica.1)).collect()
    }

    /// `target` with the replicas of each partition renamed so that fewest move: a broker that has a replica at both
    /// ends keeps the one that it has. The others stay in their racks if they can, which keeps the spread in every wave.
    pub fn without_exchanges(&self, target: &[ContainerId]) -> Vec<ContainerId> {
        let (start, racks) = (self.start, self.problem.scope(RACK));
        let rack = |broker: ContainerId| racks.filter(|_| Some(broker) != self.problem.nowhere())?.item(broker);
        let matches: [&dyn Fn(ContainerId, ContainerId, ContainerId) -> bool; 5] = [
            &|from, _, to| from == to,
            &|from, _, to| self.host(from) == self.host(to),
            &|from, _, to| rack(from).is_some() && rack(from) == rack(to),
            &|_, stated, to| stated == to,
            &|_, _, _| true,
        ];
        let mut renamed = target.to_vec();
        for (_, replicas) in &self.partitions {
            let mut waiting: Vec<_> = replicas.iter().map(|object| object.index()).collect();
            // A lost replica moves first, so it must get a rack that no other has yet to leave.
            waiting.sort_by_key(|&object| self.states[object] == State::Lost);
            let mut ends: Vec<_> = waiting.iter().map(|&object| target[object]).collect();
            for is_match in matches {
                waiting.retain(|&object| {
                    let found = ends.iter().position(|&to| is_match(start[object], target[object], to));
                    found.map(|at| renamed[object] = ends.remove(at)).is_none()
                });
            }
        }
        renamed
    }
}
