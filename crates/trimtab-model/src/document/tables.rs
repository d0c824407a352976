//! Joining what a problem's tables hold to what its file states.

use super::{LoadTables, ScopeUse, scope_uses};
use crate::{
    Invalid, Map, Names,
    draft::{Draft, Lists, Parts},
    pointer,
    suggest::quoted,
    validate::resolve,
};

/// What the problem file says beside its `tables`.
#[derive(Debug)]
#[non_exhaustive]
pub struct Beside<'a> {
    /// What an object is called.
    pub object_name: &'a str,
    /// What a container is called.
    pub container_name: &'a str,
    /// The containers of its `assignment`, if it has one.
    pub containers: Option<Names>,
    /// The dimensions of which it gives sizes or capacities itself.
    pub dimensions: Vec<&'a str>,
    /// The scopes that its constraints use.
    pub scope_uses: Map<ScopeUse>,
}

/// Adds the tables' data to the draft, unless they cannot be read at all.
pub(super) fn expand(draft: &mut Draft, load: &mut LoadTables<'_>, report: &mut Invalid) -> Option<()> {
    report.errors.iter().all(|error| error.path.split('/').nth(1) != Some("tables")).then_some(())?;
    let (files, keys) = (draft.shorthands.tables.clone(), &draft.assignment.keys);
    files.iter().next()?;
    let has_assignment = draft.shorthands.has_assignment;
    if files.objects.is_some() {
        let both_ways = "is given here and by /tables/objects; keep one";
        if files.containers.is_some() && has_assignment {
            report.error("/assignment", format!("the assignment {both_ways}"));
        } else if draft.assignment.members.len() > 0 {
            report.error("/assignment", format!("where objects start {both_ways}, or list only empty containers here"));
        }
        if draft.unassigned.len() > 0 {
            report.error("/unassigned", format!("which objects are unassigned {both_ways}"));
        }
    }
    let of_scopes = draft.scope_dimensions.iter().flat_map(|(_, parts)| parts);
    let stated = draft.object_dimensions.iter().chain(&draft.container_dimensions).chain(of_scopes).map(|it| &*it.0);
    let beside = Beside {
        object_name: &draft.object_name,
        container_name: &draft.container_name,
        containers: has_assignment.then(|| (0..keys.len()).map(|at| keys.get(at)).collect()),
        dimensions: stated.chain(draft.dynamic_dimensions.iter().map(|it| &*it.0)).collect(),
        scope_uses: scope_uses::find(draft),
    };
    let loaded = load(&files, &beside, report)?.0;
    match files.objects {
        Some(_) => (draft.assignment, draft.unassigned) = (loaded.assignment, loaded.unassigned),
        None => add_containers(&mut draft.assignment, &loaded.assignment, &draft.container_name, report),
    }
    let mut given_twice = |section: &str, name: &str| {
        let path = pointer(section, name);
        let described = files.parts().find(|part| part.0 == path).map_or("/tables", |part| part.1);
        report.error(path, format!("{} is given here and by {described}; keep one", quoted(name)));
    };
    join(&mut draft.scopes, loaded.scopes, |name| given_twice("/scopes", name));
    join(&mut draft.partitions, loaded.partitions, |name| given_twice("/partitions", name));
    join(&mut draft.object_dimensions, loaded.object_dimensions, |name| given_twice("/objectDimensions", name));
    join(&mut draft.container_dimensions, loaded.container_dimensions, |name| {
        given_twice("/containerDimensions", name)
    });
    join(&mut draft.units, loaded.units, |name| given_twice("/units", name));
    Some(())
}

fn join<T>(stated: &mut Parts<T>, mut loaded: Parts<T>, mut given_twice: impl FnMut(&str)) {
    let names: Names = loaded.iter().map(|part| &part.0).collect();
    for (name, part) in stated.drain(..) {
        if names.find(&name).is_some() { given_twice(&name) } else { loaded.push((name, part)) }
    }
    *stated = loaded;
}

/// The table declares the containers, and the assignment fills some of them.
fn add_containers(assignment: &mut Lists, table: &Lists, what: &str, report: &mut Invalid) {
    let names = |lists: &Lists| (0..lists.keys.len()).map(|at| lists.keys.get(at)).collect::<Names>();
    let (declared, filled) = (names(table), names(assignment));
    resolve(&assignment.keys, &declared, what, &|at| pointer("/assignment", assignment.keys.get(at)), report);
    declared.iter().filter(|name| filled.find(name).is_none()).for_each(|name| assignment.close(name));
}
