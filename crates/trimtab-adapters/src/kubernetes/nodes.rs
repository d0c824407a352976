//! The rules that keep a pod off a node whatever else runs there.

use k8s_openapi::api::core::v1::{Node, PersistentVolume, Taint};
use rustc_hash::FxHashMap;
use trimtab_model::ProblemBuilder;

use super::matching::{label, selects_node, tolerates};
use super::model::Cluster;
use super::names::NODE;
use super::pod::Shape;
use crate::imported::grouped;
use crate::places::Places;

/// Labels by which a volume names its zones or its region, each with the older label that a node may have instead.
const ZONE_LABELS: [[&str; 2]; 2] = [
    ["topology.kubernetes.io/zone", "failure-domain.beta.kubernetes.io/zone"],
    ["topology.kubernetes.io/region", "failure-domain.beta.kubernetes.io/region"],
];

pub(super) fn is_cordoned(node: &Node) -> bool {
    node.spec.as_ref().is_some_and(|spec| spec.unschedulable == Some(true))
}

impl Shape {
    pub fn tolerates_taints(&self, node: &Node) -> bool {
        node.spec.iter().flat_map(|spec| &spec.taints).flatten().all(|taint| tolerates(&self.tolerations, taint))
    }

    pub fn tolerates_cordons(&self) -> bool {
        let taint =
            Taint { key: "node.kubernetes.io/unschedulable".into(), effect: "NoSchedule".into(), ..Taint::default() };
        tolerates(&self.tolerations, &taint)
    }

    pub fn selects(&self, node: &Node) -> bool {
        let required = self
            .affinity
            .node_affinity
            .as_ref()
            .and_then(|it| it.required_during_scheduling_ignored_during_execution.as_ref());
        self.node_selector.iter().all(|(key, value)| label(node, key) == Some(value))
            && required.is_none_or(|it| selects_node(it, node))
    }

    /// The labels that a node must have for the pod's affinity and spread to be judged there.
    fn topology_keys(&self) -> Vec<&str> {
        let terms = self
            .affinity
            .pod_affinity
            .iter()
            .flat_map(|it| &it.required_during_scheduling_ignored_during_execution)
            .flatten();
        terms.map(|it| &*it.topology_key).chain(self.spreads.iter().map(|it| &*it.topology_key)).collect()
    }
}

fn reaches(volume: &PersistentVolume, node: &Node) -> bool {
    let required = volume.spec.as_ref().and_then(|spec| spec.node_affinity.as_ref()?.required.as_ref());
    let is_in_zone = |keys: &[&str; 2]| {
        let listed = keys.iter().find_map(|key| volume.metadata.labels.as_ref()?.get(*key));
        listed.is_none_or(|listed| {
            keys.iter().find_map(|key| label(node, key)).is_some_and(|own| listed.split("__").any(|it| it == own))
        })
    };
    let has_no_zone = ZONE_LABELS.iter().flatten().all(|key| label(node, key).is_none());
    required.is_none_or(|it| selects_node(it, node)) && (has_no_zone || ZONE_LABELS.iter().all(is_in_zone))
}

impl<'a> Cluster<'a> {
    pub fn node_rules(&self, mut builder: ProblemBuilder) -> ProblemBuilder {
        let shape = |pod: usize| self.shape(pod);
        let is_open = |pod, node: &Node| !is_cordoned(node) || shape(pod).tolerates_cordons();
        builder = self.rule(builder, "cordons", |pod| shape(pod).tolerates_cordons(), is_open);
        let tolerations = |pod| serde_json::json!(shape(pod).tolerations).to_string();
        builder =
            self.rule(builder, "taints", self.by_shape(tolerations), |pod, node| shape(pod).tolerates_taints(node));
        let wishes =
            |pod| serde_json::json!((&shape(pod).node_selector, &shape(pod).affinity.node_affinity)).to_string();
        builder = self.rule(builder, "node affinity", self.by_shape(wishes), |pod, node| shape(pod).selects(node));
        let has_labels = |pod, node: &Node| shape(pod).topology_keys().iter().all(|key| label(node, key).is_some());
        builder = self.rule(builder, "topology labels", |pod| shape(pod).topology_keys(), has_labels);
        let reach = |volume: &PersistentVolume| {
            let labels = Vec::from_iter(
                ZONE_LABELS.iter().flatten().map(|key| volume.metadata.labels.as_ref().and_then(|it| it.get(*key))),
            );
            serde_json::json!((volume.spec.as_ref().map(|it| &it.node_affinity), labels)).to_string()
        };
        let reaches_all = |pod, node: &Node| self.volumes(pod).flatten().all(|volume| reaches(volume, node));
        self.rule(builder, "volumes", |pod| Vec::from_iter(self.volumes(pod).flatten().map(reach)), reaches_all)
    }

    /// Numbers the values of `key`, which is the same for all pods of one shape.
    fn by_shape(&self, key: impl Fn(usize) -> String) -> impl FnMut(usize) -> usize {
        let (mut of_shape, mut numbers) = (FxHashMap::default(), FxHashMap::default());
        move |pod| {
            let next = numbers.len();
            *of_shape.entry(self.pods[pod].1.shape).or_insert_with(|| *numbers.entry(key(pod)).or_insert(next))
        }
    }

    /// `allows` must be the same for pods that have one `key`. No rule evicts a pod from where it is.
    fn rule<K: Ord>(
        &self,
        builder: ProblemBuilder,
        name: &str,
        mut key: impl FnMut(usize) -> K,
        allows: impl Fn(usize, &Node) -> bool,
    ) -> ProblemBuilder {
        let (mut places, movable) = (Places::new(true), (0..self.pods.len()).filter(|&pod| self.can_move(pod)));
        for pods in grouped(movable.map(|pod| (key(pod), pod))).into_values() {
            let allowed = Vec::from_iter(self.nodes.iter().map(|node| allows(pods[0], node)));
            places.add(allowed, pods.into_iter().map(|pod| self.pods[pod].0));
        }
        places.state(builder, name, (NODE, &self.node_names))
    }
}
