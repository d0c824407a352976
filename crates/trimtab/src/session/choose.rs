//! Which objects and containers a search in a window works on.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{Rng, RngExt};
use trimtab_ir::{AxisKind, Graph, Node, NodeId, Policy, Shape, TOLERANCE, Values};
use trimtab_model::live::{Fleet, Group};
use trimtab_model::{ContainerId, Problem};

/// How many of a container's objects are offered for moves and swaps.
const FROM_EACH: usize = 5;

/// Whether each group's rows can be judged by its own objects, and a group that is absent has none broken.
pub(super) fn fits_windows(graph: &Graph) -> bool {
    let mut judged = graph.constraints().iter().flat_map(|it| &it.rows).map(|rows| rows.judged);
    !graph.ties_groups() && judged.all(|node| !graph.shape(node).is_grid() || graph.background(node).high <= 0.0)
}

/// The groups that have a broken row.
pub(super) fn broken_groups(problem: &Problem, values: &Values<'_>) -> BTreeSet<Group> {
    let (graph, mut groups) = (values.graph(), BTreeSet::new());
    for node in graph.constraints().iter().flat_map(|it| &it.rows).map(|rows| rows.judged) {
        for (side, axis) in graph.shape(node).axes().map(|axis| graph.axis(axis)).enumerate() {
            let partition = problem.partition_names().position(|name| name == axis.name());
            let Some(partition) = partition.filter(|_| axis.kind() == AxisKind::Groups) else { continue };
            let broken = values.family(node).iter().filter(|cell| cell.1 > TOLERANCE);
            groups.extend(broken.map(|(key, _)| (partition, axis.label(key.on(side)).into())));
        }
    }
    groups
}

/// By container: whether it is in a broken row, and its part of what the goals cost.
pub(super) struct Blame {
    is_broken: Vec<bool>,
    costs: Vec<f64>,
}

impl Blame {
    pub fn of(values: &Values<'_>, containers: usize) -> Self {
        let (graph, mut blame) =
            (values.graph(), Self { is_broken: vec![false; containers], costs: vec![0.0; containers] });
        for constraint in graph.constraints().iter().filter(|it| it.policy != Policy::Soft && !it.is_built_in) {
            for rows in constraint.rows.iter().filter(|rows| values.broken_keys(rows.judged) > 0.0) {
                by_container(values, rows.judged, containers, &mut |at, excess| {
                    blame.is_broken[at] |= excess > TOLERANCE
                });
            }
        }
        for term in graph.terms().iter().filter(|term| term.level >= graph.placing_levels()) {
            by_container(values, term.node, containers, &mut |at, value| blame.costs[at] += term.weight * value);
        }
        blame
    }

    /// The objects of the containers that are in broken rows.
    pub fn suspects(&self, fleet: &Fleet) -> Vec<u32> {
        let broken = (0..).map(ContainerId).zip(&self.is_broken).filter(|entry| *entry.1);
        broken.flat_map(|(at, _)| fleet.held(at)).copied().collect()
    }

    /// About so many objects: from the costliest containers, from the emptiest, and from anywhere.
    pub fn sample(&self, (fleet, fullness): (&Fleet, &[f64]), count: usize, random: &mut impl Rng) -> Vec<u32> {
        let containers = count.div_ceil(FROM_EACH);
        // The noise keeps a container that nothing can help from being chosen every time.
        let mut chosen = first_by(fullness.len(), containers / 2, |at| {
            -self.costs[at] * random.random_range(0.5..1.0) - 1e-12 * fullness[at]
        });
        chosen.extend(emptiest(fullness, containers / 3, random));
        chosen.extend(any(fullness.len(), containers / 12, random));
        let mut objects: Vec<u32> = Vec::new();
        chosen.into_iter().for_each(|at| objects.extend(fleet.held(at).sample(random, FROM_EACH)));
        // A container can be emptied only if all its objects may move.
        let is_used = |at: usize| !fleet.held(ContainerId(at as u32)).is_empty();
        let light = first_by(fullness.len(), 2, |at| {
            if is_used(at) { fullness[at] * random.random_range(0.8..1.0) } else { f64::INFINITY }
        });
        objects.extend(light.into_iter().map(|at| fleet.held(at)).filter(|held| held.len() <= count / 2).flatten());
        objects
    }
}

/// So many containers, half of them among the emptiest.
pub(super) fn destinations(fullness: &[f64], count: usize, random: &mut impl Rng) -> Vec<ContainerId> {
    match count >= fullness.len() {
        true => (0..fullness.len() as u32).map(ContainerId).collect(),
        false => [emptiest(fullness, count / 2, random), any(fullness.len(), count / 2, random)].concat(),
    }
}

fn emptiest(fullness: &[f64], count: usize, random: &mut impl Rng) -> Vec<ContainerId> {
    let mut twice = first_by(fullness.len(), 2 * count, |at| fullness[at]);
    twice = twice.sample(random, count).copied().collect();
    twice
}

fn any(containers: usize, count: usize, random: &mut impl Rng) -> Vec<ContainerId> {
    (0..count.min(containers)).map(|_| ContainerId(random.random_range(0..containers as u32))).collect()
}

/// The `count` containers with the lowest keys.
fn first_by(containers: usize, count: usize, mut key: impl FnMut(usize) -> f64) -> Vec<ContainerId> {
    let mut keyed: Vec<_> = (0..containers).map(|at| (key(at), ContainerId(at as u32))).collect();
    if count < containers {
        keyed.select_nth_unstable_by(count, |a, b| a.0.total_cmp(&b.0));
    }
    keyed.into_iter().take(count).map(|entry| entry.1).collect()
}

/// Visits each container with the value that its place has in `node`, or else in the nearest lines below that.
fn by_container(values: &Values<'_>, node: NodeId, containers: usize, visit: &mut dyn FnMut(usize, f64)) {
    let graph = values.graph();
    let places = |axis| {
        graph.nodes().find_map(|node| match graph.node(node) {
            Node::Load(load) if load.place_axis == Some(axis) => Some(&load.place_of[..containers]),
            _ => None,
        })
    };
    let (mut open, mut seen) = (vec![node], BTreeSet::new());
    while let Some(node) = open.pop() {
        match graph.shape(node) {
            _ if graph.is_constant(node) || !seen.insert(node) => {}
            Shape::Scalar => open.extend(graph.node(node).inputs()),
            Shape::Line(axis) => {
                let (line, places) = (values.family(node).values(), places(axis).unwrap_or_default());
                places
                    .iter()
                    .enumerate()
                    .for_each(|(at, &place)| visit(at, line.get(place as usize).copied().unwrap_or(0.0)));
            }
            _ => {}
        }
    }
}
