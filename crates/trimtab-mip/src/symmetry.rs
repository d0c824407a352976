//! Containers that no node tells apart, put in an order so that a solver need not try their permutations.
//!
//! Any assignment can be renamed so that like containers are first used in their order, as the objects are gone through
//! from the largest. The n-th object is then in one of the first n of them.

use std::collections::{BTreeMap, BTreeSet};

use trimtab_ir::{AxisId, Counting, Graph, Load, NOWHERE, Node, NodeId, Route, Sizes};
use trimtab_model::{ContainerId, ObjectId};

use crate::classes::Classes;
use crate::source::needed;

pub(crate) struct Symmetry {
    /// Each has two containers or more, in order.
    sets: Vec<Vec<ContainerId>>,
    /// The classes of objects, the largest first, and all their members in that order.
    classes: Vec<usize>,
    objects: Vec<ObjectId>,
}

impl Symmetry {
    /// `classes` must be of the whole graph.
    pub fn of(graph: &Graph, classes: &Classes) -> Option<Self> {
        let roots = graph.terms().iter().map(|term| term.node).chain(graph.requirements().iter().map(|rule| rule.node));
        let nodes = Vec::from_iter(needed(graph, roots));
        let loads = nodes.iter().filter_map(|&node| match graph.node(node) {
            Node::Load(load) => Some((node, load)),
            _ => None,
        });
        let loads: Vec<_> = loads.collect();
        // Where moves count, each container is the start of its own objects.
        loads.iter().all(|(_, load)| load.counting == Counting::After).then_some(())?;
        let sets = like_containers(graph, &nodes, &loads);
        let size = |class: usize| {
            let object = classes.list[class].members[0];
            let each =
                loads.iter().map(|&(node, load)| load.sizes.range(object).magnitude() / graph.range(node).magnitude());
            each.filter(|share| share.is_finite()).sum::<f64>()
        };
        let mut order: Vec<_> =
            (0..if sets.is_empty() { 0 } else { classes.list.len() }).map(|it| (size(it), it)).collect();
        order.sort_by(|a, b| b.0.total_cmp(&a.0));
        let objects = order.iter().flat_map(|&(_, class)| &classes.list[class].members).copied().collect();
        (!order.is_empty()).then(|| Self { sets, classes: order.into_iter().map(|it| it.1).collect(), objects })
    }

    /// The `(class, container)` pairs that no renamed assignment has.
    pub fn unused<'a>(&'a self, classes: &'a Classes) -> impl Iterator<Item = (usize, ContainerId)> + 'a {
        let so_far = self.classes.iter().scan(0, |objects, &class| {
            *objects += classes.list[class].members.len();
            Some((class, *objects))
        });
        so_far.flat_map(|(class, objects)| {
            self.sets.iter().flat_map(move |set| set.iter().skip(objects).map(move |&at| (class, at)))
        })
    }

    /// The same assignment, with like containers first used in their order.
    pub fn ordered(&self, assignment: &[ContainerId]) -> Vec<ContainerId> {
        self.renamed(assignment, self.objects.iter().map(|object| (assignment[object.index()], None)))
    }

    /// The same assignment, with like containers renamed so that many objects are at `home`.
    pub fn nearest(&self, assignment: &[ContainerId], home: &[ContainerId]) -> Vec<ContainerId> {
        let mut shared = BTreeMap::<_, usize>::new();
        assignment.iter().zip(home).for_each(|(&at, &home)| *shared.entry((at, home)).or_default() += 1);
        let mut pairs = Vec::from_iter(shared);
        pairs.sort_by_key(|pair| std::cmp::Reverse(pair.1));
        let wishes = pairs.iter().map(|&((at, home), _)| (at, Some(home)));
        self.renamed(assignment, wishes.chain(assignment.iter().map(|&at| (at, None))))
    }

    /// Gives each container in turn the name that it wishes for if that is free, or with no wish, the first that is.
    fn renamed(
        &self,
        assignment: &[ContainerId],
        wishes: impl Iterator<Item = (ContainerId, Option<ContainerId>)>,
    ) -> Vec<ContainerId> {
        let set_of: BTreeMap<_, _> =
            self.sets.iter().zip(0..).flat_map(|(set, at)| set.iter().map(move |&it| (it, at))).collect();
        let mut free: Vec<BTreeSet<_>> = self.sets.iter().map(|set| set.iter().copied().collect()).collect();
        let mut names = BTreeMap::new();
        for (container, wish) in wishes {
            if let Some(&set) = set_of.get(&container).filter(|_| !names.contains_key(&container)) {
                let free: &mut BTreeSet<_> = &mut free[set];
                names.extend(
                    wish.map_or(free.first().copied(), Some)
                        .filter(|name| free.remove(name))
                        .map(|name| (container, name)),
                );
            }
        }
        assignment.iter().map(|at| names.get(at).copied().unwrap_or(*at)).collect()
    }
}

fn like_containers(graph: &Graph, nodes: &[NodeId], loads: &[(NodeId, &Load)]) -> Vec<Vec<ContainerId>> {
    let (mut words, mut seen) = (vec![Vec::<u64>::new(); graph.containers()], Vec::new());
    for (_, load) in loads {
        if let Sizes::ByPlace(table) = &load.sizes {
            words.iter_mut().zip(table.item_of.iter()).for_each(|(words, &item)| words.push(item.into()));
        }
        if seen.contains(&(load.place_axis, &load.place_of)) {
            continue;
        }
        seen.push((load.place_axis, &load.place_of));
        let of_keys = load.place_axis.and_then(|axis| describe_keys(graph, nodes, load, axis));
        let mut containers = BTreeMap::<u32, usize>::new();
        load.place_of.iter().for_each(|&place| *containers.entry(place).or_default() += 1);
        for (words, &place) in words.iter_mut().zip(load.place_of.iter()) {
            // A container that has a place to itself takes it along. Any other is like only those in the same place.
            match of_keys.as_ref().filter(|_| place != NOWHERE && containers[&place] == 1) {
                Some(of_keys) => words
                    .extend([u64::MAX, of_keys[place as usize].len() as u64].iter().chain(&of_keys[place as usize])),
                None => words.push(place.into()),
            }
        }
    }
    let mut sets = BTreeMap::<_, Vec<_>>::new();
    words
        .into_iter()
        .zip(0..)
        .for_each(|(words, container)| sets.entry(words).or_default().push(ContainerId(container)));
    sets.into_values().filter(|set| set.len() > 1).collect()
}

/// All that the constants say of each of a load's places, unless something else knows those by their numbers.
fn describe_keys(graph: &Graph, nodes: &[NodeId], load: &Load, axis: AxisId) -> Option<Vec<Vec<u64>>> {
    let mut words = vec![Vec::new(); graph.axis(axis).size()];
    for &node in nodes {
        let side = graph.shape(node).side_of(axis);
        match (graph.node(node), side) {
            (Node::Constant(family), Some(side)) => family.iter().for_each(|(key, value)| {
                words[key.on(side) as usize].extend([node.index() as u64, key.on(1 - side).into(), value.to_bits()]);
            }),
            (Node::Load(other), Some(_)) if other.place_axis != Some(axis) || other.place_of != load.place_of => {
                return None;
            }
            (Node::Fold(_, route, input), _) if !matches!(route, Route::All | Route::Keep(_)) => {
                (side.is_none() && graph.shape(*input).side_of(axis).is_none()).then_some(())?;
            }
            _ => {}
        }
    }
    Some(words)
}
