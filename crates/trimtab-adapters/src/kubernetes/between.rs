//! The rules between pods: affinity, anti-affinity, host ports and topology spread. Each is judged as a pod arrives.

use std::collections::{BTreeMap, BTreeSet};

use k8s_openapi::api::core::v1::{PodAffinityTerm, TopologySpreadConstraint};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;
use rustc_hash::FxHashMap;
use serde_json::json;
use trimtab_model::{GroupCountSpec, GroupNeighborsSpec, GroupSkewSpec, ProblemBuilder};

use super::matching::{Labels, label, selects};
use super::model::Cluster;
use super::names::NODE;
use super::pod::Shape;
use crate::imported::grouped;

const NAMESPACE_LABEL: &str = "kubernetes.io/metadata.name";

/// The pods that a rule binds, and those that it looks at. Both are sorted.
struct Pair {
    bound: Vec<usize>,
    seen: Vec<usize>,
}

/// The pods by namespace, and by each of their labels.
#[derive(Default)]
pub(super) struct Index<'a> {
    by_namespace: BTreeMap<&'a str, Vec<usize>>,
    by_label: FxHashMap<(&'a str, &'a str, &'a str), Vec<usize>>,
}

impl<'a> Index<'a> {
    pub fn add(&mut self, pod: usize, namespace: &'a str, labels: &'a Labels) {
        self.by_namespace.entry(namespace).or_default().push(pod);
        labels.iter().for_each(|(key, value)| self.by_label.entry((namespace, key, value)).or_default().push(pod));
    }
}

impl Shape {
    fn affinities(&self) -> &[PodAffinityTerm] {
        self.affinity
            .pod_affinity
            .as_ref()
            .and_then(|it| it.required_during_scheduling_ignored_during_execution.as_deref())
            .unwrap_or_default()
    }

    fn anti_affinities(&self) -> &[PodAffinityTerm] {
        let terms = self.affinity.pod_anti_affinity.as_ref();
        terms.and_then(|it| it.required_during_scheduling_ignored_during_execution.as_deref()).unwrap_or_default()
    }
}

impl<'a> Cluster<'a> {
    /// The pods of a namespace that a selector picks, in order. Without a selector there are none.
    pub fn selected(&self, namespace: &str, selector: Option<&LabelSelector>) -> Vec<usize> {
        let Some(selector) = selector else { return Vec::new() };
        let with =
            |key: &str, value: &str| self.index.by_label.get(&(namespace, key, value)).cloned().unwrap_or_default();
        let mut listed = selector.match_expressions.iter().flatten().filter(|it| it.operator == "In");
        let mut pods = match (
            selector.match_labels.iter().flatten().map(|(key, value)| with(key, value)).min_by_key(Vec::len),
            listed.next(),
        ) {
            (Some(fewest), _) => fewest,
            (None, Some(it)) => {
                Vec::from_iter(BTreeSet::from_iter(it.values.iter().flatten().flat_map(|value| with(&it.key, value))))
            }
            (None, None) => self.index.by_namespace.get(namespace).cloned().unwrap_or_default(),
        };
        pods.retain(|&pod| selects(selector, &self.pods[pod].1.labels));
        pods
    }

    /// Whether a term picks namespaces by labels that the files do not have.
    fn lacks_namespaces_for(&self, term: &PodAffinityTerm) -> bool {
        let of_labels = term.namespace_selector.iter().flat_map(|it| it.match_labels.iter().flat_map(Labels::keys));
        let of_expressions =
            term.namespace_selector.iter().flat_map(|it| it.match_expressions.iter().flatten().map(|it| &it.key));
        self.snapshot.namespaces.is_empty() && of_labels.chain(of_expressions).any(|key| key != NAMESPACE_LABEL)
    }

    pub fn lacks_namespaces(&self, shape: &Shape) -> bool {
        shape.affinities().iter().chain(shape.anti_affinities()).any(|term| self.lacks_namespaces_for(term))
    }

    /// The pods that a term of a pod in the namespace `own` is about. A namespace that cannot be judged counts.
    fn matched(&self, own: &str, term: &PodAffinityTerm) -> BTreeSet<usize> {
        let listed = term.namespaces.as_deref().unwrap_or_default();
        let is_picked = |name: &str| match &term.namespace_selector {
            _ if listed.iter().any(|it| it == name) => true,
            None => listed.is_empty() && name == own,
            Some(_) if self.lacks_namespaces_for(term) => true,
            Some(it) => selects(
                it,
                self.snapshot.namespaces.get(name).unwrap_or(&[(NAMESPACE_LABEL.into(), name.into())].into()),
            ),
        };
        let namespaces = self.index.by_namespace.keys().filter(|name| is_picked(name));
        namespaces.flat_map(|name| self.selected(name, term.label_selector.as_ref())).collect()
    }

    pub fn rules_between_pods(&self, mut builder: ProblemBuilder) -> ProblemBuilder {
        let shapes = grouped((0..self.pods.len()).map(|pod| (self.pods[pod].1.shape, pod)));
        let (mut apart, mut together, mut ports) = (BTreeMap::new(), BTreeMap::new(), Vec::new());
        for (shape, pods) in shapes.values().map(|pods| (self.shape(pods[0]), pods)) {
            for term in shape.anti_affinities() {
                let new =
                    || Pair { bound: Vec::new(), seen: self.matched(&shape.namespace, term).into_iter().collect() };
                apart
                    .entry((&*term.topology_key, json!((&shape.namespace, term)).to_string()))
                    .or_insert_with(new)
                    .bound
                    .extend(pods);
            }
            // A pod must be beside one that all its terms pick.
            for term in shape.affinities() {
                let all =
                    || shape.affinities().iter().map(|it| self.matched(&shape.namespace, it)).reduce(|a, b| &a & &b);
                let new = || Pair { bound: Vec::new(), seen: all().into_iter().flatten().collect() };
                let key = (&*term.topology_key, json!((&shape.namespace, shape.affinities())).to_string());
                together.entry(key).or_insert_with(new).bound.extend(pods);
            }
            ports.extend(shape.ports.iter().map(|(port, address)| (port, (address, pods))));
        }
        // The first of a set of pods that attract each other may go anywhere.
        for Pair { bound, seen } in together.values_mut() {
            let running = Vec::from_iter(seen.iter().copied().filter(|&pod| self.places[pod].is_some()).take(2));
            bound.retain(|pod| seen.binary_search(pod).is_err() || running.iter().any(|other| other != pod));
        }
        let mut keys = BTreeSet::new();
        for (kind, rules, is_together) in [("anti-affinity", apart, false), ("affinity", together, true)] {
            for (key, pairs) in grouped(rules.into_iter().map(|((key, _), pair)| (key, pair))) {
                let (scope, nodes) = (format!("by {key}"), vec![true; self.nodes.len()]);
                builder = if keys.insert(key) { builder.scope(&scope, self.domains(key, &nodes)) } else { builder };
                builder = self.neighbors(builder, (&format!("{kind} {scope}"), &scope), pairs, is_together);
            }
        }
        let mut pairs = Vec::new();
        for users in grouped(ports.into_iter()).into_values() {
            let seen = Vec::from_iter(BTreeSet::from_iter(users.iter().flat_map(|it| it.1).copied()));
            for (address, pods) in grouped(users.into_iter()) {
                let bound = Vec::from_iter(BTreeSet::from_iter(pods.into_iter().flatten().copied()));
                pairs.push(Pair { seen: if address.is_some() { bound.clone() } else { seen.clone() }, bound });
            }
        }
        self.spreads(self.neighbors(builder, ("host ports", NODE), pairs, false), &shapes)
    }

    /// The nodes that are `eligible`, by their value of a label.
    fn domains(&self, key: &str, eligible: &[bool]) -> BTreeMap<String, Vec<&'a str>> {
        let nodes = (0..self.nodes.len()).filter(|&at| eligible[at]);
        let named = |value: &str| if value.is_empty() { "(empty)".into() } else { value.to_owned() };
        grouped(nodes.filter_map(|at| Some((named(label(self.nodes[at], key)?), self.node_names[at]))))
    }

    fn groups(&self, pairs: &[Pair], side: fn(&Pair) -> &[usize]) -> std::vec::IntoIter<(String, Vec<&'a str>)> {
        let group = move |(pair, at): (&Pair, usize)| {
            (
                format!("{at}: like {}", self.pods[pair.bound[0]].0),
                side(pair).iter().map(|&pod| self.pods[pod].0).collect(),
            )
        };
        pairs.iter().zip(1..).map(group).collect::<Vec<_>>().into_iter()
    }

    fn neighbors(
        &self,
        mut builder: ProblemBuilder,
        (name, scope): (&str, &str),
        mut pairs: Vec<Pair>,
        is_together: bool,
    ) -> ProblemBuilder {
        pairs.iter_mut().for_each(|pair| pair.bound = Vec::from_iter(BTreeSet::from_iter(pair.bound.iter().copied())));
        pairs.retain(|pair| {
            !pair.bound.is_empty() && pair.bound.iter().chain(&pair.seen).any(|&pod| self.can_move(pod))
        });
        // Replicas that repel only each other, and are apart now, have a spec that is quicker to search under.
        let key = scope.strip_prefix("by ");
        let are_apart = |pods: &[usize]| {
            let domain = |at: usize| key.map_or(Some(self.node_names[at]), |key| label(self.nodes[at], key));
            let mut seen = BTreeSet::new();
            pods.iter().filter_map(|&pod| domain(self.places[pod]?)).all(|domain| seen.insert(domain))
        };
        let (own, others): (Vec<_>, Vec<_>) =
            pairs.into_iter().partition(|it| !is_together && it.bound == it.seen && are_apart(&it.bound));
        if !own.is_empty() {
            let name = format!("own {name}");
            builder = builder
                .partition(&name, self.groups(&own, |it| &it.bound))
                .constraint(GroupCountSpec::new(scope, &name).name(&name));
        }
        if !others.is_empty() {
            let seen = format!("{name}: others");
            builder = builder
                .partition(name, self.groups(&others, |it| &it.bound))
                .partition(&seen, self.groups(&others, |it| &it.seen));
            builder = builder.constraint(
                GroupNeighborsSpec::new(scope, name, seen).together(is_together).arrivals_only(true).name(name),
            );
        }
        builder
    }

    fn spreads(&self, mut builder: ProblemBuilder, shapes: &BTreeMap<usize, Vec<usize>>) -> ProblemBuilder {
        // By label, by the nodes that count, and by whether there are too few domains, so that the least count is 0.
        let mut rules = BTreeMap::<(&str, usize, bool), BTreeMap<String, (Pair, f64)>>::new();
        let (mut known, mut node_sets) = (FxHashMap::default(), Vec::<Vec<bool>>::new());
        for (shape, pods) in shapes.values().map(|pods| (self.shape(pods[0]), pods)) {
            for spread in &shape.spreads {
                let (set, domains) = *known.entry(eligibility(shape, spread)).or_insert_with(|| {
                    let eligible = self.eligible(shape, spread);
                    let domains = self.domains(&spread.topology_key, &eligible).len();
                    let set = node_sets.iter().position(|it| *it == eligible).unwrap_or(node_sets.len());
                    node_sets.extend((set == node_sets.len()).then_some(eligible));
                    (set, domains)
                });
                let rules = rules
                    .entry((&spread.topology_key, set, domains < spread.min_domains.unwrap_or(1) as usize))
                    .or_default();
                let values = |pod: usize| {
                    Vec::from_iter(
                        spread
                            .match_label_keys
                            .iter()
                            .flatten()
                            .filter_map(|key| self.pods[pod].1.labels.get_key_value(key)),
                    )
                };
                for (labels, pods) in
                    grouped(pods.iter().filter(|&&pod| self.can_move(pod)).map(|&pod| (values(pod), pod)))
                {
                    let mut selector = spread.label_selector.clone();
                    selector.iter_mut().for_each(|it| {
                        it.match_labels
                            .get_or_insert_default()
                            .extend(labels.iter().map(|it| (it.0.clone(), it.1.clone())))
                    });
                    // To the scheduler, a selector that asks for nothing counts nothing.
                    selector.take_if(|it| {
                        it.match_labels.iter().all(Labels::is_empty) && it.match_expressions.iter().all(Vec::is_empty)
                    });
                    let new = || {
                        let mut seen = self.selected(&shape.namespace, selector.as_ref());
                        seen.retain(|&pod| !self.pods[pod].1.is_terminating);
                        (Pair { bound: Vec::new(), seen }, f64::from(spread.max_skew))
                    };
                    rules
                        .entry(json!((&shape.namespace, &selector, spread.max_skew)).to_string())
                        .or_insert_with(new)
                        .0
                        .bound
                        .extend(pods);
                }
            }
        }
        for (((key, set, lacks_domains), rules), at) in rules.into_iter().filter(|entry| !entry.1.is_empty()).zip(1..) {
            let (name, mut domains) = (format!("spread {at} by {key}"), self.domains(key, &node_sets[set]));
            domains.extend(lacks_domains.then(|| ("(missing)".into(), Vec::new())));
            let (pairs, skews): (Vec<_>, Vec<_>) = rules.into_values().unzip();
            let (bound, counted) = (format!("{name}: bound"), format!("{name}: counted"));
            let skews = self.groups(&pairs, |_| &[]).map(|group| group.0).zip(skews).filter(|entry| entry.1 != 1.0);
            let spec =
                GroupSkewSpec::new(&name, &counted).group_max_skews(skews).arriving_partition_name(&bound).name(&name);
            builder = builder.scope(&name, domains).constraint(spec);
            builder = builder
                .partition(bound, self.groups(&pairs, |it| &it.bound))
                .partition(counted, self.groups(&pairs, |it| &it.seen));
        }
        builder
    }

    /// By node: whether its pods count towards a spread.
    fn eligible(&self, shape: &Shape, spread: &TopologySpreadConstraint) -> Vec<bool> {
        let (heeds_affinity, heeds_taints) = policies(spread);
        let counts = |node| {
            shape.spreads.iter().all(|it| label(node, &it.topology_key).is_some())
                && (!heeds_affinity || shape.selects(node))
                && (!heeds_taints || shape.tolerates_taints(node))
        };
        self.nodes.iter().map(|node| counts(node)).collect()
    }
}

fn policies(spread: &TopologySpreadConstraint) -> (bool, bool) {
    (spread.node_affinity_policy.as_deref() != Some("Ignore"), spread.node_taints_policy.as_deref() == Some("Honor"))
}

/// All that decides which nodes count towards a spread.
fn eligibility(shape: &Shape, spread: &TopologySpreadConstraint) -> String {
    let ((heeds_affinity, heeds_taints), keys) =
        (policies(spread), Vec::from_iter(shape.spreads.iter().map(|it| &it.topology_key)));
    let wishes = heeds_affinity.then_some((&shape.node_selector, &shape.affinity.node_affinity));
    json!((&spread.topology_key, keys, wishes, heeds_taints.then_some(&shape.tolerations))).to_string()
}
