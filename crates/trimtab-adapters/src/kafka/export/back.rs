//! The ways back: wave by wave, or straight to the lists of the start.
//!
//! Both end where the last repair left the cluster. To undo a repair would drop a good replica, for none or for one on a
//! broker that Kafka refuses, and what moved before a repair may have made the room for it.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use trimtab_ir::Values;
use trimtab_ir::lower::{Ceiling, safety};
use trimtab_model::{ContainerId, Invalid};

use super::layout::Layout;
use super::limits::Limits;
use super::lists::Change;

/// The files that undo one wave. A limit on arrivals is one on departures here, so there may be several.
pub(super) fn undo(wave: &[Change], limits: &Limits<'_>) -> Result<Vec<Vec<Change>>, Invalid> {
    back(wave.iter().map(|change| vec![change]).collect(), limits)
}

/// The files that give each partition of `waves` the list that it had after `repairs`, however far the waves have got.
/// There are none if that could pass a limit or a capacity.
pub(super) fn rollback(
    layout: &Layout<'_>,
    repairs: &[Vec<Change>],
    waves: &[Vec<Change>],
    limits: &Limits<'_>,
) -> Result<Vec<Vec<Change>>, Invalid> {
    let mut base = layout.start.to_vec();
    repairs.iter().for_each(|wave| apply(layout, wave, &mut base));
    if !has_room(layout, &base, waves)? {
        return Ok(Vec::new());
    }
    let mut histories = BTreeMap::<_, Vec<_>>::new();
    waves.iter().flatten().for_each(|change| histories.entry(change.partition).or_default().push(change));
    Ok(back(histories.into_values().collect(), limits).unwrap_or_default())
}

/// `histories` holds each partition's changes, in order.
fn back(histories: Vec<Vec<&Change>>, limits: &Limits<'_>) -> Result<Vec<Vec<Change>>, Invalid> {
    let reversed = |changes: Vec<&Change>| {
        let (first, last) = (changes[0], changes[changes.len() - 1]);
        Change { partition: first.partition, from: last.to.clone(), to: first.from.clone() }
    };
    let files = limits.split(histories, |changes| limits.of_return(changes))?;
    Ok(files.into_iter().map(|file| file.into_iter().map(reversed).collect()).collect())
}

fn apply(layout: &Layout<'_>, wave: &[Change], assignment: &mut [ContainerId]) {
    wave.iter().flat_map(|change| change.moves(layout)).for_each(|(object, to)| assignment[object.index()] = to);
}

/// Whether each place that gets something back has room for that beside all that the waves bring to it.
fn has_room(layout: &Layout<'_>, base: &[ContainerId], waves: &[Vec<Change>]) -> Result<bool, Invalid> {
    let rules = safety(layout.problem)?;
    let values = Values::new(&rules.graph, base);
    let fits = |ceiling: &Ceiling| {
        let (mut peaks, mut now) = (values.family(ceiling.load).values().to_vec(), base.to_vec());
        let mut refilled = FxHashSet::default();
        for wave in waves {
            apply(layout, wave, &mut now);
            let moved = wave.iter().flat_map(|change| change.moves(layout)).map(|one| one.0);
            let away: Vec<_> = moved.filter(|one| ceiling.is_crossed(base[one.index()], now[one.index()])).collect();
            ceiling.brought_by(away.iter().copied(), &now, |place, load| peaks[place as usize] += load);
            ceiling.brought_by(away.into_iter(), base, |place, _| refilled.extend([place as usize]));
        }
        refilled.into_iter().all(|place| Ceiling::allows(ceiling.most[place], peaks[place]))
    };
    Ok(rules.ceilings.iter().all(fits))
}
