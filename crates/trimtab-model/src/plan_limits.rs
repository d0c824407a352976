//! Limits on what a plan has in flight, as they are written in a file or a flag.

use std::sync::Arc;

use serde::Serialize;

use crate::measure::parse_amount;
use crate::suggest::{quoted, unknown};
use crate::value::{Input, read_fields, read_list, read_new};
use crate::{Dimension, Invalid, Name, Partition, Problem, Scope};

/// Limits on the moves that are in flight at once, and the rates at which they copy. All of them apply.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PlanLimits {
    /// What may arrive at one container or scope item: `4`, `disk=200GB`, `rack=20` or `rack:disk=1TB`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub max_in: Vec<Name>,
    /// What may leave one, in the same forms.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub max_out: Vec<Name>,
    /// What may move in the whole fleet: `50` or `disk=5TB`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub max_in_flight: Vec<Name>,
    /// How many objects of a group may move: `job=1` or `job=25%` for each, and `job:web=3` for one in place of that.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub max_per_group: Vec<Name>,
    /// What a container or scope item can send, and what it can receive, each second: `disk=100MB` or `rack:disk=1GB`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rate: Vec<Name>,
}

/// What an [`AmountLimit`] is on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LimitKind {
    /// Arrivals.
    In,
    /// Departures.
    Out,
    /// All moves.
    InFlight,
    /// Arrivals, and departures, in each second.
    Rate,
}

/// A limit on an amount, with its names looked up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct AmountLimit {
    /// What it is on.
    pub kind: LimitKind,
    /// Such as `maxIn disk=200GB`.
    pub name: Name,
    /// The scope whose items each have the limit.
    pub scope: Arc<Scope>,
    /// The name of the dimension that it counts.
    pub dimension: Name,
    /// In the dimension's unit. It is above 0.
    pub most: f64,
}

/// The limits on the groups of one partition.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct GroupLimits {
    /// The partition.
    pub partition: Arc<Partition>,
    /// By group, if it has a limit.
    pub most: Vec<Option<u32>>,
}

const KEYS: &[&str] = &["maxIn", "maxOut", "maxInFlight", "rate", "maxPerGroup"];

impl PlanLimits {
    /// Whether there is no limit and no rate.
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn lists(&mut self) -> [&mut Vec<Name>; 5] {
        [&mut self.max_in, &mut self.max_out, &mut self.max_in_flight, &mut self.rate, &mut self.max_per_group]
    }

    /// These, with each of the `earlier` ones that is about something else.
    #[must_use]
    pub fn or(mut self, mut earlier: Self) -> Self {
        let subject = |text: &Name| Name::from(text.rsplit_once('=').map_or("", |parts| parts.0));
        for (own, earlier) in self.lists().into_iter().zip(earlier.lists()) {
            let taken: std::collections::HashSet<_> = own.iter().map(subject).collect();
            own.extend(earlier.drain(..).filter(|text| !taken.contains(&subject(text))));
        }
        self
    }

    pub(crate) fn read(input: Input<'_>, report: &mut Invalid) -> Self {
        let mut limits = Self::default();
        read_fields(input, report, KEYS, &mut |index, input, report| {
            *limits.lists()[index] = match input {
                Input::List(_) => read_list(input, report, read_new),
                one => vec![read_new(one, report)],
            };
        });
        limits
    }

    /// Looks up the names and converts the amounts. An error is at `path`, or has no path if that is empty.
    pub fn resolve(&self, problem: &Problem, path: &str) -> Result<(Vec<AmountLimit>, Vec<GroupLimits>), Invalid> {
        let (mut amounts, mut groups, mut report) = (Vec::new(), Vec::new(), Invalid::default());
        let mut note = |key: usize, at: usize, text: &str, cause: String| match path {
            "" => report.error("", format!("the limit {}: {cause}", quoted(text))),
            _ => report.error(format!("{path}/{}/{at}", KEYS[key]), cause),
        };
        let kinds = [LimitKind::In, LimitKind::Out, LimitKind::InFlight, LimitKind::Rate];
        for (key, list) in [&self.max_in, &self.max_out, &self.max_in_flight, &self.rate].into_iter().enumerate() {
            for (at, text) in list.iter().enumerate() {
                match amount_limit(problem, kinds[key], KEYS[key], text) {
                    Ok(limit) => amounts.push(limit),
                    Err(cause) => note(key, at, text, cause),
                }
            }
        }
        // By partition: the limits for all its groups, and those for single ones.
        let mut tables = Vec::<(&Arc<Partition>, [Vec<Option<u32>>; 2])>::new();
        for (at, text) in self.max_per_group.iter().enumerate() {
            let (partition, group, most) = match group_limit(problem, text) {
                Ok(limit) => limit,
                Err(cause) => {
                    note(4, at, text, cause);
                    continue;
                }
            };
            let (count, known) = (partition.groups.len(), tables.iter().position(|it| it.0.name == partition.name));
            let position = known.unwrap_or(tables.len());
            tables.extend(known.is_none().then(|| (partition, [vec![None; count], vec![None; count]])));
            let table = &mut tables[position].1[usize::from(group.is_some())];
            for group in group.map_or(0..count as u32, |group| group..group + 1) {
                let (slot, most) = (&mut table[group as usize], most.of(partition.members(group).len()));
                *slot = Some(slot.map_or(most, |other| other.min(most)));
            }
        }
        for (partition, [general, own]) in tables {
            let most = own.into_iter().zip(general).map(|(own, general)| own.or(general)).collect();
            groups.push(GroupLimits { partition: partition.clone(), most });
        }
        if report.has_errors() { Err(report) } else { Ok((amounts, groups)) }
    }
}

/// The first way to split `text` at a colon whose first part `find` knows.
fn split_at_colon<T>(text: &str, find: impl Fn(&str) -> Option<T>) -> Option<(T, &str)> {
    text.match_indices(':').find_map(|(at, _)| Some((find(&text[..at])?, &text[at + 1..])))
}

fn amount_limit(problem: &Problem, kind: LimitKind, key: &str, text: &str) -> Result<AmountLimit, String> {
    let (subject, amount) = text.rsplit_once('=').unwrap_or(("", text));
    let (subject, containers) = (subject.trim(), problem.container_scope());
    let (scope, dimension) = match (problem.dimension(subject), problem.scope(subject)) {
        (Some(_), _) => (containers, subject),
        (None, Some(scope)) => (scope, ""),
        (None, None) => match (split_at_colon(subject, |name| problem.scope(name)), subject.split_once(':')) {
            (Some(parts), _) => parts,
            (None, Some((scope, _))) => return Err(unknown("scope", scope, problem.scope_names())),
            (None, None) => (containers, subject),
        },
    };
    let dimension = if dimension.is_empty() { problem.count_dimension() } else { dimension };
    let most = match problem.dimension(dimension) {
        None => return Err(unknown("dimension", dimension, problem.dimension_names())),
        Some(Dimension::CapacityOnly | Dimension::Routing(_)) => {
            return Err(format!("no {} has a size of its own in {}", problem.object_name(), quoted(dimension)));
        }
        Some(Dimension::Count) if kind != LimitKind::Rate => {
            count(amount).filter(|&most| most > 0).ok_or_else(|| {
                format!(
                    "a number of moves must be whole and at least 1; an amount needs its dimension, as in disk={amount}"
                )
            })? as f64
        }
        Some(_) => parse_amount(amount, dimension, problem.measure(dimension))?,
    };
    if most <= 0.0 {
        return Err("it must be above 0".into());
    } else if kind == LimitKind::InFlight && !scope.is_containers() {
        return Err("it is for the whole fleet, so it takes no scope".into());
    }
    Ok(AmountLimit {
        kind,
        name: format!("{key} {text}").into(),
        scope: scope.clone(),
        dimension: dimension.into(),
        most,
    })
}

fn count(text: &str) -> Option<u32> {
    text.trim().parse().ok()
}

#[derive(Clone, Copy)]
enum Most {
    Count(u32),
    Percent(f64),
}

impl Most {
    /// A share is rounded down, but lets one object move.
    fn of(self, members: usize) -> u32 {
        match self {
            Self::Count(count) => count,
            Self::Percent(points) => ((points * members as f64 / 100.0 + 1e-9) as u32).max(u32::from(points > 0.0)),
        }
    }
}

fn group_limit<'a>(problem: &'a Problem, text: &str) -> Result<(&'a Arc<Partition>, Option<u32>, Most), String> {
    let (subject, most) = text.rsplit_once('=').ok_or("expected a partition and a number, such as table=1")?;
    let (partition, group) = match problem.partition(subject) {
        Some(partition) => (partition, None),
        None => {
            let missing = || unknown("partition", subject.split(':').next().unwrap_or(""), problem.partition_names());
            let (partition, group) = split_at_colon(subject, |name| problem.partition(name)).ok_or_else(missing)?;
            let found = partition.groups.find(group);
            (partition, Some(found.ok_or_else(|| unknown(&partition.name, group, partition.groups.iter()))?))
        }
    };
    let percent = most.trim().strip_suffix('%').and_then(|points| points.trim().parse().ok());
    let most =
        percent.filter(|points| (0.0..=100.0).contains(points)).map(Most::Percent).or(count(most).map(Most::Count));
    match most.ok_or("expected a whole number, or a share such as 25%")? {
        most if group.is_none() && most.of(1) == 0 => Err("a limit for every group must be at least 1".into()),
        most => Ok((partition, group, most)),
    }
}
