//! What is kept of a pod: its requests as the scheduler counts them, and its rules.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{self as api, Affinity, Container, Toleration, TopologySpreadConstraint};
use k8s_openapi::apimachinery::pkg::api::resource::Quantity;
use rustc_hash::FxHashMap;
use serde::Serialize;
use trimtab_model::suggest::quoted;

use super::matching::Labels;

/// By resource: thousandths of a core, bytes, or a number of things.
pub(super) type Amounts = BTreeMap<String, f64>;

#[derive(Debug)]
pub(super) struct Pod {
    pub labels: Labels,
    pub node: Option<String>,
    /// Its position among the [`Shapes`].
    pub shape: usize,
    pub claims: Vec<String>,
    /// Whether it goes when its node does, or is going already, and so needs no eviction.
    pub is_passing: bool,
    pub is_terminating: bool,
    /// Why it must stay, if that shows in the pod itself.
    pub stays: Option<Stay>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stay {
    WithNode,
    Annotated,
    Bare,
    OtherScheduler,
    Devices,
    Volume,
    Namespaces,
    NoBudgetLeft,
    SeveralBudgets,
    SharedVolume,
    NodeKept,
    IgnoresCordons,
    LocalData,
}

/// All that decides where a pod may go, but for its labels and volumes. The replicas of a workload share one.
#[derive(Debug, Serialize)]
pub(super) struct Shape {
    pub namespace: String,
    pub requests: Amounts,
    pub node_selector: Labels,
    pub affinity: Affinity,
    pub tolerations: Vec<Toleration>,
    pub spreads: Vec<TopologySpreadConstraint>,
    /// Each as `TCP/80`, with its address unless that is any.
    pub ports: Vec<(String, Option<String>)>,
}

#[derive(Debug, Default)]
pub(super) struct Shapes {
    pub all: Vec<Shape>,
    numbers: FxHashMap<Vec<u8>, usize>,
}

impl Pod {
    /// `None` for one that has finished.
    pub fn of(pod: api::Pod, shapes: &mut Shapes) -> Result<Option<Self>, String> {
        let (spec, status) = (pod.spec.ok_or("it has no spec")?, pod.status.unwrap_or_default());
        if matches!(status.phase.as_deref(), Some("Succeeded" | "Failed")) {
            return Ok(None);
        }
        let (metadata, requests) = (pod.metadata, requests(&spec, &status)?);
        let annotation = |key: &str| metadata.annotations.as_ref().and_then(|all| all.get(key)).map(String::as_str);
        let owner = metadata.owner_references.iter().flatten().find(|owner| owner.controller == Some(true));
        let is_terminating = metadata.deletion_timestamp.is_some();
        let is_passing = is_terminating
            || annotation("kubernetes.io/config.mirror").is_some()
            || owner.is_some_and(|owner| ["DaemonSet", "Node"].contains(&owner.kind.as_str()));
        let safe_to_evict = annotation("cluster-autoscaler.kubernetes.io/safe-to-evict");
        let forbids = |key| annotation(key).is_some_and(|value| value != "false");
        let volumes = || spec.volumes.iter().flatten();
        let stays = match () {
            _ if is_passing => Some(Stay::WithNode),
            _ if safe_to_evict == Some("false")
                || forbids("karpenter.sh/do-not-disrupt")
                || forbids("karpenter.sh/do-not-evict") =>
            {
                Some(Stay::Annotated)
            }
            _ if spec.scheduler_name.as_deref().is_some_and(|name| name != "default-scheduler") => {
                Some(Stay::OtherScheduler)
            }
            _ if spec.scheduling_gates.iter().flatten().next().is_some() => Some(Stay::OtherScheduler),
            _ if spec.resource_claims.iter().flatten().next().is_some() => Some(Stay::Devices),
            _ if volumes().any(is_attached_inline) => Some(Stay::Volume),
            _ if owner.is_none() => Some(Stay::Bare),
            _ if safe_to_evict != Some("true") && volumes().any(has_local_data) => Some(Stay::LocalData),
            _ => None,
        };
        let namespace = metadata.namespace.clone().ok_or("it has no namespace")?;
        let claims = volumes()
            .filter_map(|it| Some(format!("{namespace}/{}", it.persistent_volume_claim.as_ref()?.claim_name)))
            .collect();
        let shape = Shape {
            ports: spec
                .containers
                .iter()
                .chain(spec.init_containers.iter().flatten().filter(|it| is_sidecar(it)))
                .flat_map(ports)
                .collect(),
            spreads: spec
                .topology_spread_constraints
                .into_iter()
                .flatten()
                .filter(|it| it.when_unsatisfiable == "DoNotSchedule")
                .collect(),
            node_selector: spec.node_selector.unwrap_or_default(),
            affinity: spec.affinity.unwrap_or_default(),
            tolerations: spec.tolerations.unwrap_or_default(),
            namespace,
            requests,
        };
        let number =
            *shapes.numbers.entry(serde_json::to_vec(&shape).map_err(|it| it.to_string())?).or_insert(shapes.all.len());
        shapes.all.extend((number == shapes.all.len()).then_some(shape));
        let (labels, node) = (metadata.labels.unwrap_or_default(), spec.node_name.filter(|name| !name.is_empty()));
        Ok(Some(Self { labels, node, shape: number, claims, is_passing, is_terminating, stays }))
    }
}

fn is_sidecar(container: &Container) -> bool {
    container.restart_policy.as_deref() == Some("Always")
}

fn has_local_data(volume: &api::Volume) -> bool {
    volume.host_path.is_some()
        || volume.ephemeral.is_some()
        || volume.empty_dir.as_ref().is_some_and(|it| it.medium.as_deref() != Some("Memory"))
}

/// Such a disk has rules of its own about who else may use it, and about its zone.
fn is_attached_inline(it: &api::Volume) -> bool {
    let cloud = [
        it.aws_elastic_block_store.is_some(),
        it.gce_persistent_disk.is_some(),
        it.azure_disk.is_some(),
        it.cinder.is_some(),
    ];
    cloud.contains(&true) || it.iscsi.is_some() || it.rbd.is_some() || it.fc.is_some() || it.vsphere_volume.is_some()
}

fn ports(container: &Container) -> impl Iterator<Item = (String, Option<String>)> {
    container.ports.iter().flatten().filter_map(|port| {
        let address = port.host_ip.clone().filter(|ip| !["", "0.0.0.0"].contains(&ip.as_str()));
        Some((
            format!("{}/{}", port.protocol.as_deref().unwrap_or("TCP"), port.host_port.filter(|&it| it > 0)?),
            address,
        ))
    })
}

/// The larger of what runs together and of what any init container needs beside the sidecars before it, plus the overhead.
fn requests(spec: &api::PodSpec, status: &api::PodStatus) -> Result<Amounts, String> {
    let own = |container: &Container| {
        // While a resize is under way, the node holds the larger of the two.
        let mut statuses = status.container_statuses.iter().chain(&status.init_container_statuses).flatten();
        let running = statuses.find(|it| it.name == container.name).and_then(|it| it.resources.as_ref());
        let [stated, running] =
            [container.resources.as_ref(), running].map(|it| amounts(it.and_then(|it| it.requests.as_ref())));
        Ok::<_, String>(merged(stated?, &running?, f64::max))
    };
    let (add, mut sidecars, mut at_start) = (|a, b| a + b, Amounts::new(), Amounts::new());
    for container in spec.init_containers.iter().flatten() {
        let with_sidecars = merged(own(container)?, &sidecars, add);
        at_start = merged(at_start, &with_sidecars, f64::max);
        sidecars = if is_sidecar(container) { with_sidecars } else { sidecars };
    }
    let running = spec.containers.iter().try_fold(sidecars, |sum, it| own(it).map(|own| merged(sum, &own, add)))?;
    let mut all = merged(running, &at_start, f64::max);
    all.extend(amounts(spec.resources.as_ref().and_then(|it| it.requests.as_ref()))?);
    all = merged(all, &amounts(spec.overhead.as_ref())?, add);
    all.insert("pods".into(), 1.0);
    all.iter_mut().for_each(|entry| *entry.1 = (*entry.1 - 1e-6).ceil());
    all.retain(|_, amount| *amount > 0.0);
    Ok(all)
}

fn merged(mut amounts: Amounts, other: &Amounts, combine: impl Fn(f64, f64) -> f64) -> Amounts {
    for (name, &amount) in other {
        let own = amounts.entry(name.clone()).or_default();
        *own = combine(*own, amount);
    }
    amounts
}

pub(super) fn amounts(stated: Option<&BTreeMap<String, Quantity>>) -> Result<Amounts, String> {
    let each = |(name, text): (&String, &Quantity)| {
        let amount = quantity(&text.0).ok_or_else(|| format!("{} is no quantity of {name}", quoted(&text.0)))?;
        Ok((name.clone(), if name == "cpu" { (1e9 * amount).round() / 1e6 } else { amount }))
    };
    stated.into_iter().flatten().map(each).collect()
}

fn quantity(text: &str) -> Option<f64> {
    let binary =
        ["Ki", "Mi", "Gi", "Ti", "Pi", "Ei"].into_iter().zip(1..).map(|(suffix, power)| (suffix, 1024_f64.powi(power)));
    let decimal = ["n", "u", "m", "", "k", "M", "G", "T", "P", "E"]
        .into_iter()
        .zip(-3..)
        .map(|(it, power)| (it, 1000_f64.powi(power)));
    let mut readings = binary
        .chain(decimal)
        .filter_map(|(suffix, factor)| Some(text.strip_suffix(suffix)?.parse::<f64>().ok()? * factor));
    readings.next().filter(|amount| (0.0..1e30).contains(amount))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn quantities_have_every_kind_of_suffix() {
        let read = ["2", "500m", "1.5Gi", "12e3", "1E", "1k", "1K", "inf", "-1"].map(quantity);
        assert_eq!(
            read,
            [Some(2.0), Some(0.5), Some(1610612736.0), Some(12e3), Some(1e18), Some(1e3), None, None, None]
        );
    }

    #[test]
    fn an_init_container_runs_beside_the_sidecars_before_it() {
        let container = |cpu, policy: Option<&str>| json!({"name": cpu, "restartPolicy": policy, "resources": {"requests": {"cpu": cpu}}});
        let init = [container("900m", None), container("200m", Some("Always")), container("800m", None)];
        let spec = json!({"initContainers": init, "containers": [container("300m", None)], "overhead": {"cpu": "10m"}});
        assert_eq!(requests(&serde_json::from_value(spec).unwrap(), &Default::default()).unwrap()["cpu"], 1010.0);
    }
}
