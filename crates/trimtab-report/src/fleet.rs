//! The names of things, and what is in what.

use serde::Serialize;
use trimtab_model::words::plural;
use trimtab_model::{ContainerId, Dimension, ObjectId, Problem};

use crate::units::{Scale, scale};
use crate::{Change, rounded};

/// The most partitions, and the most dimensions, that are recorded for each object.
const MOST_COLUMNS: usize = 12;

/// An object that has no place is in the container past the last.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Fleet<'a> {
    objects: Things<'a>,
    /// The containers come first.
    scopes: Vec<Things<'a>>,
    partitions: Vec<Things<'a>>,
    before: Vec<u32>,
    after: Vec<u32>,
    /// The objects that are already on their way at the start.
    in_progress: Vec<usize>,
    sizes: Vec<Sizes<'a>>,
}

#[derive(Serialize)]
struct Things<'a> {
    noun: &'a str,
    plural: String,
    names: Vec<&'a str>,
    /// The containers of each scope item, or the objects of each group.
    members: Vec<Vec<u32>>,
}

#[derive(Serialize)]
struct Sizes<'a> {
    dimension: &'a str,
    /// What each object uses where it ends; of a vector, its peak.
    values: Vec<f64>,
    unit: Option<Scale>,
}

fn things<'a>(noun: &'a str, names: impl Iterator<Item = &'a str>, members: Vec<Vec<u32>>) -> Things<'a> {
    Things { noun, plural: plural(noun), names: names.collect(), members }
}

/// The dimensions in which each object has a size of its own.
pub(crate) fn sized_dimensions(problem: &Problem) -> impl Iterator<Item = (&str, &Dimension)> {
    let all = problem.dimension_names().filter_map(|name| Some((name, problem.dimension(name)?)));
    all.filter(|(_, kind)| !matches!(kind, Dimension::Count | Dimension::CapacityOnly | Dimension::Routing(_)))
}

pub(crate) fn of<'a>(change: &Change<'a>, warnings: &mut Vec<String>) -> Fleet<'a> {
    let (problem, after) = (change.problem, change.after.assignment());
    let scopes = problem.scope_names().filter_map(|name| problem.scope(name)).map(|scope| {
        let listed = if scope.is_containers() { 0 } else { scope.items.len() as u32 };
        let members = (0..listed).map(|item| scope.containers(item).iter().map(|id| id.0).collect());
        things(&scope.name, scope.items.iter(), members.collect())
    });
    let partitions = problem.partition_names().filter_map(|name| problem.partition(name)).map(|partition| {
        let members =
            (0..partition.groups.len() as u32).map(|at| partition.members(at).iter().map(|id| id.0).collect());
        things(&partition.name, partition.groups.iter(), members.collect())
    });
    let sizes = sized_dimensions(problem).map(|(dimension, kind)| {
        let peak = |(object, &at): (u32, &ContainerId)| {
            let sizes = (0..kind.width()).map(|index| kind.size(index, ObjectId(object), at));
            rounded(sizes.fold(f64::MIN, f64::max), if problem.measure(dimension).is_some() { 10 } else { 6 })
        };
        Sizes { dimension, values: (0..).zip(after).map(peak).collect(), unit: scale(problem.measure(dimension)) }
    });
    for (kind, count) in
        [("partitions", problem.partition_names().len()), ("dimensions", sized_dimensions(problem).count())]
    {
        if count > MOST_COLUMNS {
            warnings.push(format!("Objects are shown with only the first {MOST_COLUMNS} of {count} {kind}."));
        }
    }
    let (given, initial) = (problem.given(), change.graph.initial());
    Fleet {
        objects: things(problem.object_name(), problem.objects().iter(), Vec::new()),
        scopes: scopes.collect(),
        partitions: partitions.take(MOST_COLUMNS).collect(),
        before: given.iter().map(|id| id.0).collect(),
        after: after.iter().map(|id| id.0).collect(),
        in_progress: (0..given.len()).filter(|&object| given[object] != initial[object]).collect(),
        sizes: sizes.take(MOST_COLUMNS).collect(),
    }
}
