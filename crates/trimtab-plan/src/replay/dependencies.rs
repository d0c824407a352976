//! Reading what a plan's moves wait for, and saying where that is not enough.

use rustc_hash::FxHashMap;
use trimtab_ir::Values;
use trimtab_model::suggest::quoted;
use trimtab_model::{Invalid, Plan};

use crate::bundles::{Bundles, IN_PROGRESS};
use crate::order::{self, Dependencies, Hazard, Subject};
use crate::quotas::Quotas;
use crate::rules::{Rules, Step};

/// A move's wave, and its position there.
type Place = (usize, usize);
/// The moves of each bundle.
type Members = Vec<Vec<Place>>;

fn fault((wave, at): Place, key: &str, message: impl Into<String>) -> Invalid {
    Invalid::new(format!("/waves/{wave}/moves/{at}{key}"), message)
}

/// Does nothing for a plan that has only waves. `waves` are its moves, which are safe in that order.
pub(super) fn check(
    (rules, quotas): (&Rules, &Quotas),
    start: &Values<'_>,
    plan: &Plan,
    waves: &[Vec<Step>],
) -> Result<(), Invalid> {
    if plan.moves().all(|step| step.after.is_none()) {
        return Ok(());
    }
    let (members, bundle_of) = members(plan)?;
    let (mut bundles, mut after) = (Bundles::new(&rules.in_progress), vec![Vec::new()]);
    for places in &members[1..] {
        bundles.push(&Vec::from_iter(places.iter().map(|&(wave, at)| waves[wave][at])));
        let (mut named, mut own) = (Vec::new(), Vec::new());
        for (&place, step) in places.iter().map(|place| (place, &plan.waves[place.0].moves[place.1])) {
            for id in step.after.iter().flatten() {
                match bundle_of.get(id) {
                    Some(&other) if members[other as usize][0].0 < place.0 => named.push((other, *id)),
                    Some(_) => return Err(fault(place, "/after", format!("move {id} is not in an earlier wave"))),
                    None => return Err(fault(place, "/after", format!("no move has the id {id}"))),
                }
            }
            own.extend(step.after_in_progress.then_some(IN_PROGRESS));
        }
        named.sort_unstable();
        named.dedup();
        // Until all the moves of a bundle have finished, it has freed nothing for certain.
        let whole = named.chunk_by(|a, b| a.0 == b.0).filter(|run| run.len() == members[run[0].0 as usize].len());
        own.extend(whole.map(|run| run[0].0));
        own.dedup();
        after.push(own);
    }
    order::check((rules, quotas), start, &bundles, &Dependencies(after)).map_err(|Hazard { bundle, subject }| {
        let message =
            format!("the waves are safe, but this move waits for too few others: {}", risk(rules, quotas, subject));
        fault(members[bundle as usize][0], "/after", message)
    })
}

/// The moves of each bundle, after an empty one for those in progress; and the bundle of each id.
fn members(plan: &Plan) -> Result<(Members, FxHashMap<u32, u32>), Invalid> {
    let (mut members, mut bundle_of, mut of_step) =
        (vec![Vec::<Place>::new()], FxHashMap::default(), FxHashMap::default());
    let places = plan.waves.iter().enumerate().flat_map(|(wave, it)| (0..it.moves.len()).map(move |at| (wave, at)));
    for (place, step) in places.zip(plan.moves()) {
        let (Some(id), Some(_)) = (step.id, &step.after) else {
            return Err(fault(place, "", "other moves say what they wait for, so this one needs `id` and `after` too"));
        };
        let next = members.len() as u32;
        let bundle = step.step.map_or(next, |step| *of_step.entry(step).or_insert(next));
        members.resize(members.len().max(bundle as usize + 1), Vec::new());
        members[bundle as usize].push(place);
        if members[bundle as usize][0].0 != place.0 {
            return Err(fault(place, "/step", "the moves of a step must be in one wave"));
        } else if bundle_of.insert(id, bundle).is_some() {
            return Err(fault(place, "/id", format!("another move has the id {id}")));
        }
    }
    Ok((members, bundle_of))
}

fn risk(rules: &Rules, quotas: &Quotas, subject: Subject) -> String {
    let graph = &rules.graph;
    let row = match subject {
        Subject::Object(object) => {
            return format!("{} may not have arrived yet", quoted(rules.problem.objects().name(object.0)));
        }
        Subject::Copies(set) => return format!("two copies of {} may meet", quoted(rules.copies.group(set).1)),
        Subject::Room(ceiling, place) => rules.overflow((ceiling, place), 0.0),
        Subject::Quota(quota) => quotas.row(quota, 0.0),
        Subject::Row(at, Some((node, key))) => graph.row(at, graph.shape(node), key, (0.0, 0.0)),
        Subject::Row(at, None) => return format!("{} may be broken", quoted(&graph.constraints()[at].name)),
    };
    let names: Vec<_> = [&row.group, &row.item].into_iter().flatten().map(|name| quoted(name)).collect();
    let place = if names.is_empty() { String::new() } else { format!(" for {}", names.join(" on ")) };
    format!("{} may be broken{place}", quoted(&row.constraint))
}
