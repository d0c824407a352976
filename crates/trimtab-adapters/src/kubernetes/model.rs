//! A cluster as a problem.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use k8s_openapi::api::core::v1::{Node, PersistentVolume};
use trimtab_io::table::{NumberOptions, Table, TableOptions};
use trimtab_model::suggest::{quoted, unknown};
use trimtab_model::words::counted;
use trimtab_model::{
    AllowedPlacesSpec, BalanceSpec, CapacitySpec, Filter, Goal, Invalid, MinimizeContainersSpec, MinimizeMovementSpec,
    Problem, ProblemBuilder, ToFreeSpec, Values,
};

use super::Snapshot;
use super::between::Index;
use super::matching::label;
use super::names::{EVEN_CPU, KEPT, NODE, PRICE, WORKLOAD};
use super::pod::{Amounts, Pod, Shape, Stay, amounts};
use super::stays::is_protected;
use crate::imported::{Imported, Warnings, grouped, refuse};

const INSTANCE_TYPE: &str = "node.kubernetes.io/instance-type";
const CONTROL_PLANE: &str = "node-role.kubernetes.io/control-plane";
/// Under `--balance`, an eviction must even out this share of what a pod requests on average.
const EVICTION_PRICE: f64 = 0.5;

/// What to ask of the cluster. By default it is only to find places for Pending pods.
#[derive(Clone, Debug, Default, PartialEq)]
#[must_use]
pub struct ImportOptions {
    consolidates: bool,
    balances: bool,
    evicts_local_data: bool,
    drain: Vec<String>,
    prices: BTreeMap<String, f64>,
}

impl ImportOptions {
    /// Frees the nodes that save the most.
    pub fn with_consolidation(self) -> Self {
        Self { consolidates: true, ..self }
    }

    /// Evens out the requests for CPU and memory.
    pub fn with_balance(self) -> Self {
        Self { balances: true, ..self }
    }

    /// Empties these nodes. Each call adds some.
    pub fn with_drain(mut self, nodes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.drain.extend(nodes.into_iter().map(Into::into));
        self
    }

    /// Lets pods be evicted that lose the data of an `emptyDir`, `hostPath` or ephemeral volume by it.
    pub fn with_local_data_evicted(self) -> Self {
        Self { evicts_local_data: true, ..self }
    }

    /// Gives prices by the name of a node or of an instance type. Without any, each node costs 1.
    pub fn with_prices(mut self, prices: impl IntoIterator<Item = (impl Into<String>, f64)>) -> Self {
        self.prices.extend(prices.into_iter().map(|(name, price)| (name.into(), price)));
        self
    }

    /// The same from a table, which has a column `price`, and `node` or `instance_type`.
    pub fn with_price_table(self, path: impl AsRef<Path>, options: &TableOptions) -> Result<Self, Invalid> {
        let (mut options, mut report) = (options.clone(), Invalid::default());
        options.columns = vec!["price".into()];
        let table = Table::open(path, &options)?;
        let prices = table.column("price")?;
        let named = ["node", "instance_type"].into_iter().find_map(|header| table.find(header).transpose());
        let others = named.transpose()?.map_or_else(|| Vec::from_iter(table.columns()), |names| vec![names]);
        let [names] = Vec::from_iter(others.into_iter().filter(|&it| it != prices))[..] else {
            return Err(prices.header_error("there must be a column \"node\" or \"instance_type\" too").into());
        };
        let (numbers, mut seen) = (prices.numbers(&NumberOptions::default(), &mut report), BTreeSet::new());
        for (row, name) in names.texts().enumerate().filter(|row| !seen.insert(row.1)) {
            report.error_with(|| names.error(row, format!("{} has an earlier row too", quoted(name))));
        }
        if report.has_errors() {
            Err(report)
        } else {
            Ok(self.with_prices(names.texts().zip(numbers.values().iter().copied())))
        }
    }
}

pub(super) struct Cluster<'a> {
    pub snapshot: &'a Snapshot,
    pub nodes: Vec<&'a Node>,
    pub node_names: Vec<&'a str>,
    pub pods: Vec<(&'a str, &'a Pod)>,
    /// By pod: its node, and why it stays there.
    pub places: Vec<Option<usize>>,
    pub stays: Vec<Option<Stay>>,
    pub index: Index<'a>,
}

impl Snapshot {
    /// The problem of placing the pods.
    pub fn import(&self, options: &ImportOptions) -> Result<Imported, Invalid> {
        if options.consolidates && options.balances {
            return Err(Invalid::new("", "consolidating packs the nodes and balancing evens them out; ask for one"));
        }
        let (mut warnings, cluster) = (Warnings::default(), Cluster::of(self, options)?);
        let pending = cluster.places.iter().filter(|place| place.is_none()).count();
        let mut account = vec![format!(
            "{} on {}; {pending} Pending.",
            counted(cluster.pods.len(), "pod"),
            counted(cluster.nodes.len(), NODE)
        )];
        let builder = cluster.resources(cluster.assignment(), &mut warnings)?;
        let builder =
            cluster.stay_rules(cluster.rules_between_pods(cluster.node_rules(builder)), &mut account, &mut warnings);
        if self.budgets.is_empty() {
            warnings.add("the files have no disruption budgets; if the cluster has some, add them, or an eviction may wait in vain");
        }
        Ok(Imported { problem: cluster.goals(builder, options)?.build()?, warnings: warnings.0, account })
    }
}

impl<'a> Cluster<'a> {
    fn of(snapshot: &'a Snapshot, options: &ImportOptions) -> Result<Self, Invalid> {
        if snapshot.nodes.is_empty() || snapshot.pods.is_empty() {
            return Err(Invalid::new("", "the files need both nodes and pods; run kubectl get nodes,pods -A -o json"));
        }
        let node_names = Vec::from_iter(snapshot.nodes.keys().map(String::as_str));
        let pods = Vec::from_iter(snapshot.pods.iter().map(|(name, pod)| (name.as_str(), pod)));
        let place = |pod: &Pod| node_names.binary_search(&pod.node.as_deref()?).ok();
        let astray = pods.iter().filter(|it| it.1.node.is_some() && place(it.1).is_none()).map(|it| it.0);
        refuse("pod", astray, "on a node that is not in the files; get all the nodes, at the same time as the pods")?;
        let (places, mut index) = (pods.iter().map(|it| place(it.1)).collect(), Index::default());
        pods.iter()
            .enumerate()
            .for_each(|(at, (_, pod))| index.add(at, &snapshot.shapes.all[pod.shape].namespace, &pod.labels));
        let nodes = snapshot.nodes.values().collect();
        let mut cluster = Self { snapshot, nodes, node_names, pods, places, stays: Vec::new(), index };
        cluster.stays = cluster.find_stays(options.evicts_local_data);
        Ok(cluster)
    }

    pub fn shape(&self, pod: usize) -> &'a Shape {
        &self.snapshot.shapes.all[self.pods[pod].1.shape]
    }

    pub fn can_move(&self, pod: usize) -> bool {
        self.stays[pod].is_none()
    }

    /// The volume of each of a pod's claims, where that is known.
    pub fn volumes(&self, pod: usize) -> impl Iterator<Item = Option<&'a PersistentVolume>> + use<'a> {
        let Snapshot { claims, volumes, .. } = self.snapshot;
        self.pods[pod].1.claims.iter().map(|claim| volumes.get(claims.get(claim)?.spec.as_ref()?.volume_name.as_ref()?))
    }

    fn assignment(&self) -> ProblemBuilder {
        let mut held = grouped(self.places.iter().copied().zip(self.pods.iter().map(|pod| pod.0)));
        let nodes =
            self.node_names.iter().enumerate().map(|(at, name)| (name, held.remove(&Some(at)).unwrap_or_default()));
        let mut builder =
            Problem::builder("pod", NODE).assignment(nodes).unassigned(held.remove(&None).unwrap_or_default());
        let unknown =
            Vec::from_iter((0..self.pods.len()).filter(|&pod| self.places[pod].is_none() && !self.can_move(pod)));
        if !unknown.is_empty() {
            let name = "not modelled";
            builder = builder.partition(name, [(name, unknown.iter().map(|&pod| self.pods[pod].0))]);
            builder = builder.constraint(AllowedPlacesSpec::new(NODE, name).only([(name, [""; 0])]).name(name));
        }
        let passing = self.pods.iter().filter(|pod| pod.1.is_passing).map(|pod| (pod.0, 0));
        builder.object_dimension(WORKLOAD, Values::all(1).with(passing))
    }

    /// A dimension and a limit for each resource that is requested, and for the volumes that a node can attach.
    fn resources(&self, mut builder: ProblemBuilder, warnings: &mut Warnings) -> Result<ProblemBuilder, Invalid> {
        let attached = |driver: &str| format!("{driver} volumes");
        let mut rooms = Vec::<Amounts>::new();
        for (node, name) in self.nodes.iter().zip(&self.node_names) {
            let stated = amounts(node.status.as_ref().and_then(|status| status.allocatable.as_ref()));
            let mut room = stated.map_err(|cause| Invalid::new("", format!("node {name}: {cause}")))?;
            let drivers = self.snapshot.csi_nodes.get(*name).into_iter().flat_map(|it| &it.spec.drivers);
            room.extend(
                drivers.filter_map(|it| Some((attached(&it.name), f64::from(it.allocatable.as_ref()?.count?)))),
            );
            rooms.push(room);
        }
        let mut sizes = BTreeMap::<String, Vec<(usize, f64)>>::new();
        for pod in 0..self.pods.len() {
            let drivers = self
                .volumes(pod)
                .filter_map(|volume| Some((attached(&volume?.spec.as_ref()?.csi.as_ref()?.driver), ())));
            let counts = grouped(drivers).into_iter().map(|(name, each)| (name, each.len() as f64));
            let requests = self.shape(pod).requests.iter().map(|(name, &size)| (name.clone(), size));
            requests.chain(counts).for_each(|(name, size)| sizes.entry(name).or_default().push((pod, size)));
        }
        if self.snapshot.csi_nodes.is_empty() && sizes.keys().any(|name| name.ends_with(" volumes")) {
            warnings.add("the files have no csinodes, so a node is taken to attach no more volumes than the most that any has now");
        }
        for (name, sizes) in sizes {
            let mut loads = vec![0.0; self.nodes.len()];
            sizes.iter().for_each(|&(pod, size)| self.places[pod].into_iter().for_each(|at| loads[at] += size));
            let unstated = match name.ends_with(" volumes") {
                true if self.snapshot.csi_nodes.is_empty() => loads.iter().copied().fold(1.0, f64::max),
                true => sizes.iter().map(|entry| entry.1).sum(),
                false => 0.0,
            };
            // A node that holds more than it has takes no more, but loses nothing for that.
            let capacities =
                rooms.iter().zip(loads).map(|(room, load)| room.get(&name).copied().unwrap_or(unstated).max(load));
            builder = builder
                .object_dimension(&name, Values::all(0).with(sizes.iter().map(|&(pod, size)| (self.pods[pod].0, size))))
                .container_dimension(&name, Values::default().with(self.node_names.iter().zip(capacities)))
                .constraint(CapacitySpec::new(NODE, &name).name(&name));
            if name == "cpu" {
                builder = builder.unit(name, "millicores");
            } else if ["memory", "ephemeral-storage"].contains(&name.as_str()) || name.starts_with("hugepages-") {
                builder = builder.unit(name, "bytes as GiB");
            }
        }
        Ok(builder)
    }

    fn goals(&self, mut builder: ProblemBuilder, options: &ImportOptions) -> Result<ProblemBuilder, Invalid> {
        if let Some(name) = options.drain.iter().find(|name| !self.snapshot.nodes.contains_key(*name)) {
            return Err(Invalid::new(
                "",
                format!("cannot drain: {}", unknown(NODE, name, self.node_names.iter().copied())),
            ));
        } else if !options.drain.is_empty() {
            builder = builder
                .constraint(ToFreeSpec::new(BTreeSet::from_iter(&options.drain)).dimension(WORKLOAD).name("drain"));
        }
        let evictions = Goal::new(
            MinimizeMovementSpec::new(NODE, WORKLOAD).do_not_normalize(true).magic_scaling(false).name("evictions"),
        );
        if options.consolidates {
            let is_kept = |node: &Node| is_protected(node) || label(node, CONTROL_PLANE).is_some();
            let kept = Vec::from_iter(self.snapshot.nodes.iter().filter(|it| is_kept(it.1)).map(|it| it.0));
            let price = |(name, node): (&'a String, &Node)| {
                let stated = options.prices.get(name).or_else(|| options.prices.get(label(node, INSTANCE_TYPE)?));
                (name, stated.copied().or((options.prices.is_empty() || is_kept(node)).then_some(1.0)))
            };
            let prices = Vec::from_iter(self.snapshot.nodes.iter().map(price));
            refuse(
                NODE,
                prices.iter().filter(|it| it.1.is_none()).map(|it| it.0),
                "no price, by name or by instance type",
            )?;
            let costs = prices.into_iter().filter_map(|(name, price)| Some((name, price.filter(|&it| it != 1.0)?)));
            let goal = MinimizeContainersSpec::new(NODE, WORKLOAD)
                .container_costs(costs)
                .filter(Filter::except(&kept))
                .name(PRICE);
            let builder = if kept.is_empty() { builder } else { builder.scope(KEPT, [(KEPT, &kept)]) };
            return Ok(builder.goal(goal).goal(evictions.tuple_pos(1)));
        }
        if !options.balances {
            return Ok(builder.goal(evictions));
        }
        for (name, dimension) in [(EVEN_CPU, "cpu"), ("even memory", "memory")] {
            let is_requested = (0..self.pods.len()).any(|pod| self.shape(pod).requests.contains_key(dimension));
            builder = if is_requested { builder.goal(BalanceSpec::new(NODE, dimension).name(name)) } else { builder };
        }
        // A balance goal is a mean share of capacity, of which one pod in a half-full cluster is this much.
        Ok(builder.goal(evictions.weight(EVICTION_PRICE / self.pods.len() as f64)))
    }
}
