//! A cluster as a problem.

use std::collections::{BTreeMap, BTreeSet};

use trimtab_model::suggest::{quoted, unknown};
use trimtab_model::words::counted;
use trimtab_model::{
    AvoidMovingSpec, Bound, CapacitySpec, Constraint, Filter, GroupCountSpec, Invalid, Limit, MinimizeMovementSpec,
    MoveInProgress, MovesInProgressSpec, NonAcceptingSpec, Problem, ProblemBuilder, ToFreeSpec, Values,
};

use super::Snapshot;
use super::cluster::{Cluster, Copy, Shard};
use super::names::{EXCLUDED, NODE, REBALANCE, SETTINGS, SHARD};
use super::{UNIT, size};
use crate::imported::{Imported, Warnings, grouped};
use crate::places::Places;
use crate::replicas::{Basin, Spread, all_at_once, byte_band, copy_name, priced, usual_and_others};

const DISK: &str = "disk";
const INDEX: &str = "index";
/// How near to its share a node's data is to come.
const TOLERANCE: f64 = 0.02;
/// How many bytes it is worth copying to bring one byte into its band.
const BALANCE_PRICE: f64 = 10.0;
/// How many shards of the mean size it is worth copying so that a node has one fewer of an index that crowds it.
const CROWDING_PRICE: f64 = 2.0;

/// What to ask of the cluster. By default it is to even out the disks, and each index.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use]
pub struct ImportOptions {
    drain: Vec<String>,
}

impl ImportOptions {
    /// Empties these nodes. Each call adds some.
    pub fn with_drain(mut self, nodes: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.drain.extend(nodes.into_iter().map(Into::into));
        self
    }
}

struct Model<'a> {
    cluster: &'a Cluster<'a>,
    nodes: Vec<&'a str>,
    is_drained: Vec<bool>,
    /// Each copy with its name and its shard.
    copies: Vec<(String, &'a Shard, &'a Copy)>,
    /// By index: the nodes that it may be on, or why it stays where it is.
    allowed: BTreeMap<&'a str, Result<Vec<bool>, String>>,
}

impl Snapshot {
    /// The problem of placing the copies of the shards.
    pub fn import(&self, options: &ImportOptions) -> Result<Imported, Invalid> {
        let mut warnings = Warnings::default();
        let cluster = Cluster::of(self, &mut warnings)?;
        let model = Model::new(&cluster, options, &mut warnings)?;
        let builder = model.stays(model.disks(model.spreads(model.tables(), &mut warnings)?)?, &mut warnings);
        let (copies, bytes) = (model.copies.len(), model.copies.iter().map(|copy| copy.1.bytes).sum());
        let (shards, indices) = (counted(cluster.shards.len(), SHARD), model.allowed.len());
        let account = vec![format!(
            "{shards} of {indices} indices, with {copies} copies and {}, on {}.",
            size(bytes),
            counted(model.nodes.len(), NODE)
        )];
        Ok(Imported { problem: model.goals(builder).build()?, warnings: warnings.0, account })
    }
}

impl Shard {
    fn name(&self) -> String {
        format!("{}/{}", self.index, self.number)
    }
}

impl<'a> Model<'a> {
    fn new(cluster: &'a Cluster<'a>, options: &ImportOptions, warnings: &mut Warnings) -> Result<Self, Invalid> {
        let nodes = Vec::from_iter(cluster.nodes.iter().map(|node| node.name.as_str()));
        if let Some(name) = options.drain.iter().find(|name| !nodes.contains(&name.as_str())) {
            return Err(Invalid::new("", format!("cannot drain: {}", unknown(NODE, name, nodes.iter().copied()))));
        }
        let is_drained = Vec::from_iter(nodes.iter().map(|node| options.drain.iter().any(|it| it == node)));
        let (mut copies, mut dropped, staying) =
            (Vec::new(), BTreeSet::new(), is_drained.iter().filter(|&&it| !it).count());
        for shard in &cluster.shards {
            let expands = cluster.snapshot.index_settings[&shard.index]
                .get("index.auto_expand_replicas")
                .is_some_and(|it| it != "false");
            let is_spare =
                |copy: &Copy| expands && shard.copies.len() > staying && copy.node.is_some_and(|at| is_drained[at]);
            dropped.extend(shard.copies.iter().any(is_spare).then_some(&shard.index));
            let own = shard.copies.iter().enumerate().filter(|copy| !is_spare(copy.1));
            copies.extend(own.map(|(at, copy)| (copy_name(shard.name(), at), shard, copy)));
        }
        warnings.about(
            INDEX,
            dropped,
            "on every node by auto_expand_replicas; the cluster drops the copy when the node is excluded",
        );
        let (indices, unmodelled) =
            (BTreeSet::from_iter(cluster.shards.iter().map(|it| &*it.index)), cluster.unmodelled());
        let allowed = indices
            .into_iter()
            .map(|index| (index, unmodelled.clone().map_or_else(|| cluster.allowed(index), Err)))
            .collect();
        Ok(Self { cluster, nodes, is_drained, copies, allowed })
    }

    fn tables(&self) -> ProblemBuilder {
        let mut held = grouped(self.copies.iter().map(|(name, _, copy)| (copy.node, name)));
        let nodes = self.nodes.iter().enumerate().map(|(at, name)| (name, held.remove(&Some(at)).unwrap_or_default()));
        let stated = |layer: &str, key: &str| {
            Some(format!("{layer} {key}={}", self.cluster.snapshot.cluster_settings.get(layer)?.get(key)?))
        };
        let settings = ["defaults", "persistent", "transient"]
            .into_iter()
            .flat_map(|it| [REBALANCE, EXCLUDED].map(|key| stated(it, key)));
        let mut limits = all_at_once(INDEX);
        for (list, way) in [(&mut limits.max_in, "incoming"), (&mut limits.max_out, "outgoing")] {
            let most = self.cluster.setting(&format!("cluster.routing.allocation.node_concurrent_{way}_recoveries"));
            list.push(most.and_then(|it| it.parse::<u32>().ok()).unwrap_or(2).max(1).to_string().into());
        }
        Problem::builder("copy", NODE)
            .assignment(nodes)
            .unassigned(held.remove(&None).unwrap_or_default())
            .partition(SHARD, grouped(self.copies.iter().map(|(name, shard, _)| (shard.name(), name))))
            .partition(INDEX, grouped(self.copies.iter().map(|(name, shard, _)| (&shard.index, name))))
            .object_dimension(DISK, Values::all(0).with(self.copies.iter().map(|(name, shard, _)| (name, shard.bytes))))
            .unit(DISK, UNIT)
            .scope(SETTINGS, settings.flatten().map(|setting| (setting, [""; 0])))
            .plan_limits(limits)
    }

    /// The nodes by their value of an attribute, with the values that are forced though no node has them.
    fn zones(&self, attribute: &str) -> BTreeMap<&'a str, Vec<usize>> {
        let nodes = self.cluster.nodes.iter().enumerate();
        let mut zones = grouped(nodes.filter_map(|(at, node)| Some((node.attributes.get(attribute)?.as_str(), at))));
        let forced = self.cluster.setting(&format!("cluster.routing.allocation.awareness.force.{attribute}.values"));
        forced.into_iter().flat_map(|it| it.split(',')).for_each(|zone| _ = zones.entry(zone.trim()).or_default());
        zones
    }

    fn spreads(&self, mut builder: ProblemBuilder, warnings: &mut Warnings) -> Result<ProblemBuilder, Invalid> {
        builder = builder.constraint(Constraint::hard(GroupCountSpec::new(NODE, SHARD).name("copies apart")));
        let named = |zones: BTreeMap<&'a str, Vec<usize>>| {
            zones.into_iter().map(|(zone, at)| (zone, at.into_iter().map(|at| self.nodes[at])))
        };
        if self.cluster.setting("cluster.routing.allocation.same_shard.host") == Some("true") {
            builder = builder
                .scope("host", named(self.zones("_host")))
                .constraint(GroupCountSpec::new("host", SHARD).name("hosts apart"));
        }
        for attribute in self.cluster.awareness() {
            if self.cluster.snapshot.tables[2].is_none() {
                return Err(Invalid::new(
                    "",
                    format!("shards are spread by {}, so add the answer of _cat/nodeattrs", quoted(attribute)),
                ));
            }
            let (zones, scope) = (self.zones(attribute), format!("by {attribute}"));
            let most =
                self.cluster.shards.iter().map(|it| (it.name(), it.copies.len().div_ceil(zones.len().max(1)) as f64));
            let (usual, others) = usual_and_others(most);
            let spec = GroupCountSpec::new(&scope, SHARD)
                .limit(usual.group_limits(others))
                .name(format!("awareness of {attribute}"));
            builder = builder.scope(&scope, named(zones)).constraint(spec);
        }
        let limit = |text: Option<&str>| text?.parse::<f64>().ok().filter(|&most| most > 0.0);
        let of_index = |index: &str| {
            self.cluster.snapshot.index_settings[index].get("index.routing.allocation.total_shards_per_node")
        };
        let limits = Vec::from_iter(
            self.allowed.keys().filter_map(|&index| Some((index, limit(of_index(index).map(|it| &**it))?))),
        );
        if !limits.is_empty() {
            let spec = GroupCountSpec::new(NODE, INDEX).limit(Limit::unbounded().group_limits(limits));
            builder = builder.constraint(spec.name("shards of an index per node"));
        }
        if let Some(most) = limit(self.cluster.setting("cluster.routing.allocation.total_shards_per_node")) {
            builder = builder
                .constraint(CapacitySpec::new(NODE, "copy_count").limit(Limit::absolute(most)).name("shards per node"));
        }
        let mut places = Places::new(false);
        for (index, copies) in grouped(self.copies.iter().map(|(name, shard, _)| (&*shard.index, name.as_str()))) {
            match &self.allowed[index] {
                Ok(allowed) => places.add(allowed.clone(), copies),
                Err(_) => {
                    let waiting = self.copies.iter().filter(|it| it.1.index == index && it.2.node.is_none());
                    places.add(vec![false; self.nodes.len()], waiting.map(|it| it.0.as_str()));
                }
            }
        }
        let unassigned = self.copies.iter().filter(|copy| copy.2.node.is_none()).map(|copy| &copy.0);
        warnings.about("copy", unassigned, "unassigned; each gets a node if the rules allow one");
        Ok(places.state(builder, "allocation filters", (NODE, &self.nodes)))
    }

    /// By node: what it uses besides the copies in the problem.
    fn other_bytes(&self) -> Vec<f64> {
        let mut others = Vec::from_iter(self.cluster.nodes.iter().map(|node| node.used));
        self.copies.iter().for_each(|(_, _, copy)| copy.node.into_iter().for_each(|at| others[at] -= copy.bytes));
        others.into_iter().map(|bytes| bytes.max(0.0)).collect()
    }

    /// A node takes nothing past its low watermark, and sheds only what is past its high one.
    fn disks(&self, mut builder: ProblemBuilder) -> Result<ProblemBuilder, Invalid> {
        let (mut held, mut rooms, mut full) = (vec![0.0; self.nodes.len()], Vec::new(), Vec::new());
        self.copies.iter().for_each(|(_, shard, copy)| copy.node.into_iter().for_each(|at| held[at] += shard.bytes));
        let is_watched = self.cluster.setting("cluster.routing.allocation.disk.threshold_enabled") != Some("false");
        for ((node, other), held) in self.cluster.nodes.iter().zip(self.other_bytes()).zip(held) {
            let mark = |level| if is_watched { self.cluster.watermark(level, node) } else { Ok(node.total) };
            let (low, high) = (mark("low")? - other, mark("high")? - other);
            full.extend((held > low).then_some(&node.name));
            rooms.push((&node.name, low.max(held.min(high)).max(0.0).round()));
        }
        builder = builder
            .container_dimension(DISK, Values::default().with(rooms))
            .constraint(CapacitySpec::new(NODE, DISK).name("disk watermarks"));
        Ok(if full.is_empty() {
            builder
        } else {
            builder.constraint(NonAcceptingSpec::new(NODE, full).name("over the low watermark"))
        })
    }

    fn stays(&self, mut builder: ProblemBuilder, warnings: &mut Warnings) -> ProblemBuilder {
        let reasons = self.allowed.iter().filter_map(|(index, allowed)| Some((allowed.as_ref().err()?, index)));
        grouped(reasons)
            .into_iter()
            .for_each(|(reason, indices)| warnings.about(INDEX, indices, &format!("not moved: {reason}")));
        let at_rest = || self.copies.iter().filter(|it| it.2.node.is_some() && it.2.target.is_none());
        let unmodelled = Vec::from_iter(at_rest().filter(|it| self.allowed[&*it.1.index].is_err()).map(|it| &it.0));
        let starting = Vec::from_iter(at_rest().filter(|it| !it.2.is_started).map(|it| &it.0));
        for (name, copies) in
            [("not modelled", unmodelled), ("still initializing", starting)].into_iter().filter(|it| !it.1.is_empty())
        {
            builder = builder.constraint(Constraint::hard(AvoidMovingSpec::new(copies).name(name)));
        }
        let moving = Vec::from_iter(
            self.copies.iter().filter_map(|it| Some(MoveInProgress::new(&it.0, self.nodes[it.2.target?]))),
        );
        let arriving = self.copies.iter().filter(|it| it.2.target.is_some_and(|at| self.is_drained[at]));
        let advice = "relocating to a drained node, where it will stay; describe the cluster again once it has arrived";
        warnings.about("copy", arriving.map(|it| &it.0), advice);
        let drained = self.drained();
        builder = if moving.is_empty() {
            builder
        } else {
            builder.constraint(MovesInProgressSpec::new(moving).name("relocating"))
        };
        if drained.is_empty() { builder } else { builder.constraint(ToFreeSpec::new(drained).name("drain")) }
    }

    fn drained(&self) -> Vec<&'a str> {
        self.nodes.iter().zip(&self.is_drained).filter(|it| *it.1).map(|it| *it.0).collect()
    }

    /// The nodes that stay and are open to an index.
    fn open_to(&self, index: &str) -> Vec<usize> {
        let allowed = self.allowed[index].iter().flatten().zip(&self.is_drained).enumerate();
        allowed.filter(|(_, (is_allowed, is_drained))| **is_allowed && !**is_drained).map(|entry| entry.0).collect()
    }

    /// By node: the bytes that it would hold if the disks were as even as the rules allow. Tiers do not share their data.
    fn shares(&self) -> Vec<f64> {
        let (others, attribute) = (self.other_bytes(), self.cluster.awareness().first().copied());
        let (mut loads, open) =
            (others.clone(), BTreeMap::from_iter(self.allowed.keys().map(|&index| (index, self.open_to(index)))));
        let mut pools = Vec::from_iter(grouped(self.cluster.shards.iter().map(|shard| (&open[&*shard.index], shard))));
        pools.sort_by_key(|pool| pool.0.len());
        for (nodes, shards) in pools {
            let zone = |at: usize| attribute.and_then(|it| self.cluster.nodes[at].attributes.get(it));
            let racks =
                Vec::from_iter(grouped(nodes.iter().enumerate().map(|(own, &at)| (zone(at), own))).into_values());
            let (sizes, mut classes) = (Vec::from_iter(racks.iter().map(Vec::len)), BTreeMap::<_, f64>::new());
            for shard in shards {
                match nodes.is_empty() {
                    true => shard.copies.iter().filter_map(|copy| copy.node).for_each(|at| loads[at] += shard.bytes),
                    false => {
                        *classes.entry(Spread::new(shard.copies.len().min(nodes.len()), &sizes)).or_default() +=
                            shard.bytes
                    }
                }
            }
            let basin = Basin { room: nodes.iter().map(|&at| self.cluster.nodes[at].total).collect(), racks };
            let shares = basin.shares(nodes.iter().map(|&at| loads[at]).collect(), &Vec::from_iter(classes));
            nodes.iter().zip(shares).for_each(|(&at, share)| loads[at] = share);
        }
        loads.iter().zip(others).map(|(load, other)| (load - other).max(0.0)).collect()
    }

    /// The goals are one sum, in shards of the mean size copied.
    fn goals(&self, mut builder: ProblemBuilder) -> ProblemBuilder {
        let mean_size =
            (self.copies.iter().map(|it| it.1.bytes).sum::<f64>() / self.copies.len().max(1) as f64).max(1.0);
        let room = |node| self.cluster.watermark("low", node).unwrap_or(node.total);
        // The spec divides an excess by the mean capacity.
        let unit = self
            .cluster
            .nodes
            .iter()
            .zip(self.other_bytes())
            .map(|(node, other)| (room(node) - other).max(0.0))
            .sum::<f64>()
            / self.nodes.len().max(1) as f64;
        let (least, most): (Vec<_>, Vec<_>) =
            self.shares().into_iter().map(|share| byte_band(share, TOLERANCE)).unzip();
        let drained = self.drained();
        for (name, bound, limits) in [("disk over share", Bound::Max, most), ("disk under share", Bound::Min, least)] {
            let (usual, others) = usual_and_others(self.nodes.iter().map(|it| it.to_string()).zip(limits));
            let spec = CapacitySpec::new(NODE, DISK)
                .bound(bound)
                .filter(Filter::except(&drained))
                .limit(usual.scope_item_limits(others));
            builder = builder.goal(priced(spec.name(name), BALANCE_PRICE * unit.max(1.0) / mean_size));
        }
        let mut limits = Vec::new();
        for (index, copies) in grouped(self.copies.iter().map(|it| (&*it.1.index, ()))) {
            // The largest node sets the limit, so that no node is asked to hold less than its share.
            let totals = Vec::from_iter(self.open_to(index).into_iter().map(|at| self.cluster.nodes[at].total));
            let share = totals.iter().copied().fold(0.0, f64::max) / totals.iter().sum::<f64>();
            limits.push((index.to_owned(), (copies.len() as f64 * share.min(1.0) - 1e-9).ceil()));
        }
        let (usual, others) = usual_and_others(limits.into_iter());
        let crowding = GroupCountSpec::new(NODE, INDEX).limit(usual.group_limits(others)).name("index over share");
        let copied =
            MinimizeMovementSpec::new(NODE, DISK).do_not_normalize(true).magic_scaling(false).name("bytes copied");
        builder.goal(priced(crowding, CROWDING_PRICE)).goal(priced(copied, 1.0 / mean_size))
    }
}
