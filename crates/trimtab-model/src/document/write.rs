//! Problems and solutions, streamed to a serializer.

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::FORMAT;
use crate::{
    Constraint, Dimension, DynamicDimension, Goal, Map, Name, Names, Partition, Placement, Policy, Problem,
    RoutingDimension, Scope, Solution, Spec,
    tables::CapacityTable,
    value::{Shown, unwritable},
};

/// A list that is made while it is written.
struct List<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for List<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.0.clone())
    }
}

/// A map that is made while it is written.
struct Entries<I>(I);

impl<K: Serialize, V: Serialize, I: Iterator<Item = (K, V)> + Clone> Serialize for Entries<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.clone())
    }
}

/// The entry of a dimension.
#[derive(Serialize)]
struct Table<'a, V> {
    #[serde(skip_serializing_if = "Option::is_none")]
    scope: Option<&'a Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    partition: Option<&'a Name>,
    #[serde(skip_serializing_if = "Option::is_none")]
    default: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    values: Option<V>,
}

fn table<'a, V: Iterator + Clone>(default: Option<f64>, values: V) -> Table<'a, Entries<V>> {
    Table { scope: None, partition: None, default, values: values.clone().next().map(|_| Entries(values)) }
}

fn section<M: SerializeMap, K: Serialize, V: Serialize>(
    document: &mut M,
    key: &str,
    entries: impl Iterator<Item = (K, V)> + Clone,
) -> Result<(), M::Error> {
    if entries.clone().next().is_none() { Ok(()) } else { document.serialize_entry(key, &Entries(entries)) }
}

/// An object dimension.
struct Sizes<'a>(&'a Dimension, &'a Names);

impl Serialize for Sizes<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(dimension, objects) = *self;
        match dimension {
            Dimension::Plain(sizes) => {
                let default = majority(sizes).unwrap_or(0.0);
                let others = objects.iter().zip(sizes.iter()).filter(move |(_, size)| **size != default);
                table(Some(default), others).serialize(serializer)
            }
            Dimension::Sparse(sizes) => {
                table(Some(0.0), sizes.iter().map(|(object, size)| (objects.name(object.0), size)))
                    .serialize(serializer)
            }
            Dimension::Vector(columns) => {
                let vectors = (0..objects.len()).map(|at| List(columns.iter().map(move |column| column[at])));
                table(None, objects.iter().zip(vectors)).serialize(serializer)
            }
            _ => unreachable!("other dimensions have their own sections"),
        }
    }
}

/// The number that more than half are, by the Boyer-Moore vote.
fn majority(numbers: &[f64]) -> Option<f64> {
    let (candidate, _) = numbers.iter().fold((0.0, 0usize), |(candidate, lead), &number| match lead {
        0 => (number, 1),
        _ if number == candidate => (candidate, lead + 1),
        _ => (candidate, lead - 1),
    });
    (numbers.iter().filter(|&&number| number == candidate).count() * 2 > numbers.len()).then_some(candidate)
}

fn items<'a>(scope: &'a Scope, containers: &'a Names) -> impl Serialize {
    let members = move |item| List(scope.containers(item).iter().map(move |id| containers.name(id.0)));
    Entries(scope.items.iter().zip((0..).map(members)))
}

fn groups<'a>(partition: &'a Partition, objects: &'a Names) -> impl Serialize {
    let members = move |group| List(partition.members(group).iter().map(move |id| objects.name(id.0)));
    Entries(partition.groups.iter().zip((0..).map(members)))
}

fn capacities<'a>(
    tables: &'a Map<CapacityTable>,
    items: &'a Names,
) -> impl Iterator<Item = (&'a Name, impl Serialize)> + Clone {
    tables.iter().map(move |(name, written)| {
        (name, table(written.default, written.listed.iter().map(move |&(item, value)| (items.name(item), value))))
    })
}

fn dynamic<'a>(dimension: &'a DynamicDimension, objects: &'a Names) -> impl Serialize {
    let keys = dimension.partition.as_ref().map_or(objects, |partition| &partition.groups);
    let rows = dimension.entries.chunk_by(|a, b| a.0 == b.0).map(move |row| {
        (dimension.scope.items.name(row[0].0), Entries(row.iter().map(move |&(_, key, size)| (keys.name(key), size))))
    });
    let partition = dimension.partition.as_ref().map(|partition| &partition.name);
    Table { scope: Some(&dimension.scope.name), partition, ..table(Some(dimension.default), rows) }
}

struct Routed<'a>(&'a RoutingDimension);

impl Serialize for Routed<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Shown::new(&self.0.stated()).serialize(serializer)
    }
}

/// As an entry of `constraints`, without the options that were left out.
impl Serialize for Constraint {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entry = serializer.serialize_map(None)?;
        entry.serialize_entry(self.spec.kind().name, &Shown::new(self.spec.body()))?;
        if self.policy != Policy::Default {
            entry.serialize_entry("policy", self.policy.as_str())?;
        }
        if self.has_charges() {
            entry.serialize_entry("invalidCost", &self.invalid_cost)?;
            entry.serialize_entry("invalidState", &self.invalid_state)?;
        }
        if self.tuple_pos_if_broken != 0 {
            entry.serialize_entry("tuplePosIfBroken", &self.tuple_pos_if_broken)?;
        }
        entry.end()
    }
}

/// As an entry of `goals`, without the options that are at their defaults.
impl Serialize for Goal {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut entry = serializer.serialize_map(None)?;
        entry.serialize_entry(self.spec.kind().name, &Shown::new(self.spec.body()))?;
        if self.weight != 1.0 {
            entry.serialize_entry("weight", &self.weight)?;
        }
        if self.tuple_pos != 0 {
            entry.serialize_entry("tuplePos", &self.tuple_pos)?;
        }
        entry.end()
    }
}

/// As a problem file, which reads back with the same digest.
impl Serialize for Problem {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Refused before anything is written, so that a stream is not left with half a problem.
        let constraints = self.constraints().iter().map(|entry| (&entry.spec, &entry.name));
        let mut specs = constraints.chain(self.goals().iter().map(|entry| (&entry.spec, &entry.name)));
        if let Some((_, name)) = specs.find(|(spec, _)| matches!(spec, Spec::Custom(_))) {
            return Err(unwritable(name));
        }
        let tables = &*self.tables;
        let (objects, containers) = (&*tables.objects, &*tables.containers);
        let mut document = serializer.serialize_map(None)?;
        document.serialize_entry("format", &FORMAT)?;
        document.serialize_entry("objectName", &tables.object_name)?;
        document.serialize_entry("containerName", &tables.container_name)?;

        // Objects are numbered container by container.
        let first_in = |container| tables.given.partition_point(|given| given.0 < container) as u32;
        let held = (0..).map(|at| List((first_in(at)..first_in(at + 1)).map(|object| objects.name(object))));
        document.serialize_entry("assignment", &Entries(containers.iter().zip(held)))?;
        if self.nowhere().is_some() {
            document.serialize_entry("unassigned", &List(self.unassigned().map(|object| objects.name(object.0))))?;
        }
        if tables.placement != Placement::default() {
            document.serialize_entry("placement", &Shown::new(&tables.placement))?;
        }
        section(
            &mut document,
            "scopes",
            tables.scopes.iter().skip(1).map(|(name, scope)| (name, items(scope, containers))),
        )?;
        section(&mut document, "partitions", tables.partitions.iter().map(|(name, of)| (name, groups(of, objects))))?;

        let dimensions = tables.dimensions.iter();
        let is_plain =
            |kind: &Dimension| matches!(kind, Dimension::Plain(_) | Dimension::Sparse(_) | Dimension::Vector(_));
        let plain = dimensions.clone().filter(|(_, kind)| is_plain(kind));
        section(&mut document, "objectDimensions", plain.map(|(name, kind)| (name, Sizes(kind, objects))))?;
        section(
            &mut document,
            "containerDimensions",
            capacities(&tables.capacities[&tables.container_name], containers),
        )?;
        let of_scopes = tables.capacities.iter().filter(|(scope, _)| **scope != tables.container_name);
        let of_scopes = of_scopes.map(|(scope, of)| (scope, Entries(capacities(of, &tables.scopes[scope].items))));
        section(&mut document, "scopeDimensions", of_scopes)?;
        let dynamic = dimensions.clone().filter_map(|(name, kind)| match kind {
            Dimension::Dynamic(dimension) => Some((name, dynamic(dimension, objects))),
            _ => None,
        });
        section(&mut document, "dynamicDimensions", dynamic)?;
        section(
            &mut document,
            "routingConfigs",
            tables.routings.iter().map(|(name, of)| (name, Shown::new(&of.written))),
        )?;
        let routed = dimensions.filter_map(|(name, kind)| match kind {
            Dimension::Routing(dimension) => Some((name, Routed(dimension))),
            _ => None,
        });
        section(&mut document, "routingDimensions", routed)?;
        section(&mut document, "units", tables.units.iter())?;
        if !tables.plan_limits.is_empty() {
            document.serialize_entry("plan", &tables.plan_limits)?;
        }
        document.serialize_entry("constraints", self.constraints())?;
        document.serialize_entry("goals", self.goals())?;
        document.end()
    }
}

/// As a solution file.
impl Serialize for Solution {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut document = serializer.serialize_map(None)?;
        document.serialize_entry("format", &FORMAT)?;
        document.serialize_entry("status", self.status.as_str())?;
        document.serialize_entry("stopReason", self.stop_reason.as_str())?;
        document.serialize_entry("backend", &self.backend)?;
        document.serialize_entry("problemDigest", &self.problem_digest)?;
        document.serialize_entry("assignment", &Entries(self.placements()))?;
        document.serialize_entry("moves", &self.moves())?;
        document.serialize_entry("initial", &self.initial_score)?;
        document.serialize_entry("final", &self.final_score)?;
        if !self.bound.is_empty() {
            document.serialize_entry("bound", &self.bound)?;
        }
        if let Some(gain) = self.min_gain {
            document.serialize_entry("minGain", &gain)?;
        }
        if let Some(most) = self.max_moves {
            document.serialize_entry("maxMoves", &most)?;
        }
        if let Some(kept) = &self.previous {
            document.serialize_entry("previous", kept)?;
        }
        document.serialize_entry("stats", &self.stats)?;
        document.end()
    }
}
