//! The goals: a band around each broker's share, and a price on what moves.
//!
//! They are one sum, in gigabytes copied. If balance came strictly first, a band that the sizes cannot meet would be
//! chased at any cost.

use std::collections::BTreeMap;

use trimtab_model::words::percent;
use trimtab_model::{Bound, CapacitySpec, Filter, Goal, GroupCountSpec, MinimizeMovementSpec, ProblemBuilder, Values};

use super::Model;
use crate::kafka::cluster::Partition;
use crate::kafka::names::{BROKER, DISK, GB, MB, TOPIC, TRAFFIC};
use crate::replicas::{Band, all_at_once, byte_band, count_band, priced, usual_and_others};

/// How many bytes it is worth copying to bring one byte into its band. Without sizes, the same for replicas.
const BALANCE_PRICE: f64 = 10.0;
/// How many replicas of the mean size it is worth copying to bring a count one nearer to its band.
const COUNT_PRICE: f64 = 2.0;
/// What a topic's crowding on a broker costs, as a multiple of copying it away. Below 1, it only picks what to move.
const CROWDING_PRICES: [f64; 2] = [0.25, 2.0];
/// How far a topic may pass its share for nothing. Unless spreading is asked for, the last few percent are not worth the wait.
const CROWDING_TOLERANCES: [f64; 2] = [0.5, 0.0];
/// The least tolerance for traffic, which varies by the hour, and for a directory among those of its broker.
const LOOSE: f64 = 0.1;

/// The share of each broker that is kept.
pub(super) struct Targets {
    pub bytes: Vec<f64>,
    replicas: Vec<f64>,
    traffic: Option<Vec<f64>>,
}

impl Model<'_> {
    pub(super) fn targets(&mut self) -> Targets {
        let (partitions, fixed) = (&self.cluster.partitions, self.other_bytes());
        let sizes = partitions.iter().map(|partition| (partition.bytes, partition.factor)).collect();
        let oversize = self.basin.oversize(sizes, fixed.iter().sum());
        let oversized = partitions.iter().filter(|partition| partition.bytes > oversize).map(|partition| &partition.id);
        let effect = "larger than a broker's share, so the disks cannot be even; the other brokers share the rest";
        self.warnings.about("partition", oversized, effect);

        let bytes = self.shares(fixed, |partition| partition.bytes.min(oversize));
        let replicas = self.shares(vec![0.0; self.kept.len()], |_| 1.0);
        let levels = if self.cluster.bytes() > 0.0 { &bytes } else { &replicas };
        let levels = || levels.iter().zip(&self.basin.room).map(|(share, room)| share / room);
        let (low, high) = (levels().fold(f64::INFINITY, f64::min), levels().fold(0.0, f64::max));
        if high > low * (1.0 + self.options.tolerance.max(1e-6)) {
            let fullest =
                self.kept.iter().zip(levels()).filter(|pair| pair.1 > high * (1.0 - 1e-6)).map(|pair| pair.0.id);
            let (cause, gap) =
                ("the racks, the disks or data that stays allow no even load", percent(1.0 - low / high));
            self.warnings.about(
                "broker",
                fullest,
                &format!("fullest, as {cause}; the emptiest will be {gap} less full"),
            );
        }
        let is_written = partitions.iter().any(|partition| partition.rates[0] > 0.0);
        let traffic = is_written.then(|| {
            let rates = partitions.iter().map(|partition| (partition.rates[0], partition.factor)).collect();
            let most = self.basin.oversize(rates, 0.0);
            self.shares(vec![0.0; self.kept.len()], |partition| partition.rates[0].min(most))
        });
        Targets { bytes, replicas, traffic }
    }

    fn other_bytes(&self) -> Vec<f64> {
        self.kept.iter().map(|broker| broker.dirs.iter().map(|dir| dir.other_bytes).sum()).collect()
    }

    fn shares(&self, fixed: Vec<f64>, size: impl Fn(&Partition) -> f64) -> Vec<f64> {
        let mut copies = BTreeMap::<_, f64>::new();
        self.cluster.partitions.iter().for_each(|one| *copies.entry(self.spread(one)).or_default() += size(one));
        let classes: Vec<_> = copies.into_iter().map(|(spread, copy)| (spread.clone(), copy)).collect();
        self.basin.shares(fixed, &classes)
    }

    /// Adds what each broker that is kept holds now to `loads`.
    fn held(&self, mut loads: Vec<f64>, size: impl Fn(&Partition) -> f64) -> Vec<f64> {
        for partition in &self.cluster.partitions {
            let kept = partition.replicas.iter().flat_map(|id| self.kept.binary_search_by_key(id, |broker| broker.id));
            kept.for_each(|at| loads[at] += size(partition));
        }
        loads
    }

    pub(super) fn goals(&mut self, mut builder: ProblemBuilder, targets: &Targets) -> ProblemBuilder {
        let (tolerance, mean_size) =
            (self.options.tolerance, self.cluster.bytes() / GB / self.cluster.replicas() as f64);
        let is_sized = mean_size > 0.0;
        let is_within = |loads: Vec<f64>, shares: &[f64], band: &dyn Fn(f64) -> Band| {
            loads.into_iter().zip(shares).all(|(load, &share)| (band(share).0..=band(share).1).contains(&load))
        };
        // No bytes are copied for one replica more or less.
        let spare = if is_sized { 1.0 } else { 0.0 };
        let (bytes, counts) =
            (self.held(self.other_bytes(), |one| one.bytes), self.held(vec![0.0; self.kept.len()], |_| 1.0));
        let is_even = counts.iter().sum::<f64>() == self.cluster.replicas() as f64
            && (!is_sized || is_within(bytes, &targets.bytes, &|share| byte_band(share, tolerance)))
            && is_within(counts, &targets.replicas, &|share| count_band(share, tolerance, spare))
            && targets.traffic.as_ref().is_none_or(|shares| {
                let rates = self.held(vec![0.0; self.kept.len()], |one| one.rates[0]);
                is_within(rates, shares, &|share| byte_band(share, tolerance.max(LOOSE)))
            });
        // Aiming inside the tolerance leaves room to grow before the next import finds something to do.
        let part = if is_even { 1.0 } else { 0.5 };
        let aim = part * tolerance;
        let shown = trimtab_model::words::number(100.0 * aim);
        self.account.push(match is_even {
            true => format!("Each broker is within {shown}% of its share already."),
            false => format!("Each broker is to come within {shown}% of its share."),
        });

        if is_sized {
            let bands = targets.bytes.iter().map(|share| byte_band(share / GB, aim));
            // The spec divides an excess by the mean capacity.
            let unit =
                if self.has_disks() { self.basin.room.iter().sum::<f64>() / GB / self.kept.len() as f64 } else { 1.0 };
            builder = self.band(builder, ("disk", DISK), bands.collect(), BALANCE_PRICE * unit);
            builder = self.directories(builder, targets);
        }
        // What it takes, in the mean, to move one unit of traffic.
        let copied = if is_sized { self.cluster.bytes() / GB } else { self.cluster.replicas() as f64 };
        let written: f64 = self.cluster.partitions.iter().map(|one| one.rates[0] * one.factor as f64 / MB).sum();
        let per_traffic = targets.traffic.is_some().then(|| copied / written);
        if let Some((shares, cost)) = targets.traffic.as_ref().zip(per_traffic) {
            let bands = shares.iter().map(|share| byte_band(share / MB, part * tolerance.max(LOOSE)));
            builder = self.band(builder, ("traffic", TRAFFIC), bands.collect(), BALANCE_PRICE * cost);
        }
        let (mut counted, others) = ("replica_count", self.other_data());
        if !others.is_empty() {
            counted = "replicas";
            builder = builder.object_dimension(counted, Values::all(1).with(others.iter().map(|other| (&other.0, 0))));
        }
        let price = if is_sized { COUNT_PRICE * mean_size } else { BALANCE_PRICE };
        let bands = targets.replicas.iter().map(|&share| count_band(share, aim, spare));
        builder = self.band(builder, ("replicas", counted), bands.collect(), price);
        builder = self.forced_leaders(builder, price);
        if self.options.spreads_topics || !is_even {
            let price = CROWDING_PRICES[usize::from(self.options.spreads_topics)];
            builder = builder.plan_limits(all_at_once(TOPIC)).goal(match per_traffic {
                Some(cost) => self.crowding(targets, (TRAFFIC, |one| one.rates[0] / MB), price * cost),
                None if is_sized => self.crowding(targets, (DISK, |one| one.bytes / GB), price),
                None => self.crowding(targets, (counted, |_| 1.0), price),
            });
        }

        let (name, dimension) = if is_sized { ("GB copied", DISK) } else { ("replicas copied", counted) };
        let name = if self.cluster.drops() { format!("{name} or dropped") } else { name.into() };
        builder.goal(MinimizeMovementSpec::new(self.container_kind(), dimension).do_not_normalize(true).name(name))
    }

    /// Keeps each directory near its part of its broker's share.
    fn directories(&self, builder: ProblemBuilder, targets: &Targets) -> ProblemBuilder {
        let (mut limits, mut room) = (Vec::new(), 0.0);
        for ((broker, share), whole) in self.kept.iter().zip(&targets.bytes).zip(&self.basin.room) {
            for (name, disk) in
                broker.containers().filter(|_| broker.is_split()).filter_map(|it| Some((it.0, it.1.disk?)))
            {
                limits.push((name, byte_band(share * disk / whole / GB, self.options.tolerance.max(LOOSE)).1));
                room += disk / GB;
            }
        }
        if limits.is_empty() {
            return builder;
        }
        let (unit, names) = (room / limits.len() as f64, Filter::only(limits.iter().map(|limit| &limit.0)));
        let (usual, others) = usual_and_others(limits.into_iter());
        let spec = CapacitySpec::new(self.container_kind(), DISK).filter(names).limit(usual.scope_item_limits(others));
        builder.goal(priced(spec.name("directory over share"), COUNT_PRICE * unit))
    }

    fn band(
        &self,
        builder: ProblemBuilder,
        (noun, dimension): (&str, &str),
        bands: Vec<Band>,
        price: f64,
    ) -> ProblemBuilder {
        let (least, most) = bands.into_iter().unzip();
        let over = self.limited(dimension, most).name(format!("{noun} over share"));
        let under = self.limited(dimension, least).bound(Bound::Min).name(format!("{noun} under share"));
        [over, under].into_iter().fold(builder, |builder, spec| builder.goal(priced(spec, price)))
    }

    /// Charges for what a broker has of a topic past the largest share, rounded up to whole replicas.
    fn crowding(&self, targets: &Targets, (dimension, weight): (&str, fn(&Partition) -> f64), price: f64) -> Goal {
        let share = targets.replicas.iter().copied().fold(0.0, f64::max) / self.cluster.replicas() as f64;
        let most = |topic: &[Partition]| {
            let count = topic.iter().map(|one| one.factor).sum::<usize>() as f64;
            let mean = topic.iter().map(|one| weight(one) * one.factor as f64).sum::<f64>() / count;
            let tolerance = CROWDING_TOLERANCES[usize::from(self.options.spreads_topics)];
            byte_band(topic.iter().map(weight).fold((share * count - 1e-6).ceil() * mean, f64::max), tolerance).1
        };
        let topics = self.cluster.partitions.chunk_by(|a, b| a.id.topic == b.id.topic);
        let (usual, others) = usual_and_others(topics.map(|topic| (topic[0].id.topic.clone(), most(topic))));
        let spec = GroupCountSpec::new(BROKER, TOPIC).dimension(dimension).limit(usual.group_limits(others));
        priced(spec.name("topic over share"), price)
    }

    /// A partition with one replica has no choice of leader, so too many on one broker would keep the leaders uneven.
    fn forced_leaders(&self, builder: ProblemBuilder, price: f64) -> ProblemBuilder {
        let (partitions, dimension) = (&self.cluster.partitions, "sole_replicas");
        let sole: Vec<_> = partitions.iter().filter(|partition| partition.factor == 1).collect();
        let most = partitions.len().div_ceil(self.kept.len());
        if sole.len() <= most || sole.len() == partitions.len() {
            return builder;
        }
        let spec = self.limited(dimension, vec![most as f64; self.kept.len()]).name("leaders that cannot change");
        let replicas = sole.iter().flat_map(|one| (0..one.objects()).map(|position| (one.id.replica(position), 1)));
        let sizes = Values::all(0).with(replicas);
        builder.object_dimension(dimension, sizes).goal(priced(spec, price))
    }

    fn limited(&self, dimension: &str, limits: Vec<f64>) -> CapacitySpec {
        let names = self.kept.iter().map(|broker| broker.id.to_string());
        let (usual, others) = usual_and_others(names.zip(limits));
        let drained = self.cluster.brokers.iter().filter(|broker| broker.is_drained).map(|it| it.id.to_string());
        let (spec, drained) = (CapacitySpec::new(BROKER, dimension), drained.collect::<Vec<_>>());
        let spec = if drained.is_empty() { spec } else { spec.filter(Filter::except(drained)) };
        spec.limit(usual.scope_item_limits(others))
    }
}
