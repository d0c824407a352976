//! How many containers must be in use: objects over half a container need one each, and so on for other shares.
//!
//! Each rounding is a *dual feasible function* (Fekete and Schepers): what fits a container still does once rounded.

use trimtab_model::{ContainerId, ObjectId};

use crate::model::{Model, load_of};
use crate::params::{MOST_PARTS, MOST_ROUNDINGS, THRESHOLDS};

pub(crate) fn bound(model: &Model<'_>) -> f64 {
    let Some(opening) = &model.opening else { return f64::NEG_INFINITY };
    let highest = opening.limited.iter().map(|(node, rooms)| (*node, rooms.iter().copied().fold(0.0, f64::max)));
    let (graph, mut limited) = (model.graph, highest.collect::<Vec<_>>());
    limited.sort_by(|a, b| (graph.range(b.0).high / b.1).total_cmp(&(graph.range(a.0).high / a.1)));
    let (mut needed, mut roundings) = (0.0_f64, 0);
    for (node, room) in limited {
        if roundings > MOST_ROUNDINGS {
            break;
        }
        let sizes = (0..graph.objects() as u32).map(|it| load_of(graph, node).sizes.of(ObjectId(it), ContainerId(0)));
        let mut sizes: Vec<_> = sizes.filter(|&size| size > 0.0).collect();
        sizes.sort_unstable_by(f64::total_cmp);
        let kinds: Vec<_> = sizes.chunk_by(|a, b| a == b).map(|same| (same[0], same.len() as f64)).collect();
        let each = kinds.len() * (1 + MOST_PARTS as usize);
        let thresholds = THRESHOLDS.min(MOST_ROUNDINGS / (4 * each + 1));
        needed = needed.max(containers_for(&kinds, room, thresholds));
        roundings += sizes.len() * 8 + each * (1 + thresholds);
    }
    let open = opening.variable_of.iter().zip(&model.is_open).filter(|pair| *pair.1);
    let mut charges: Vec<_> = open.filter_map(|(&it, _)| Some(model.variables.get(it as usize)?.weight)).collect();
    charges.sort_unstable_by(f64::total_cmp);
    let mut sum = model.least();
    charges.into_iter().take(needed as usize).for_each(|charge| sum.add(charge));
    sum.low()
}

/// `kinds` are `(size, number of objects)`, the smallest first.
fn containers_for(kinds: &[(f64, f64)], room: f64, thresholds: usize) -> f64 {
    // Whole numbers can fill a share exactly, which is decided without rounding.
    let is_whole = room < 1e12 && kinds.iter().all(|kind| kind.0.fract() == 0.0);
    let room = if is_whole { room.floor() } else { room * (1.0 + 1e-12) };
    let small = &kinds[..kinds.partition_point(|kind| 2.0 * kind.0 <= room)];
    let some = small.iter().step_by(small.len().div_ceil(thresholds.max(1)).max(1)).take(thresholds);
    let mut most: f64 = 0.0;
    for least in some.map(|kind| kind.0).chain([0.0]).filter(|_| room > 0.0) {
        // Beside an object that leaves less than `least`, only smaller ones fit, and those do not count.
        let clipped = |size: f64| if size > room - least { room } else { size * f64::from(u8::from(size >= least)) };
        for parts in (0..=MOST_PARTS).map(f64::from) {
            let share = |size: f64| match (parts + 1.0) * size {
                scaled if parts == 0.0 || size == room || (is_whole && scaled % room == 0.0) => size / room,
                scaled => (scaled / room * (1.0 - 1e-14)).floor() / parts,
            };
            most = most.max(kinds.iter().map(|&(size, count)| count * share(clipped(size))).sum());
        }
    }
    (most * (1.0 - 1e-11)).ceil()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn large_objects_need_more_containers_than_their_sum() {
        // No two of 6 share a container of 10, and no three of 4; a 3 fits beside no 8.
        assert_eq!(containers_for(&[(6.0, 20.0)], 10.0, 8), 20.0);
        assert_eq!(containers_for(&[(4.0, 20.0)], 10.0, 8), 10.0);
        assert_eq!(containers_for(&[(3.0, 9.0), (8.0, 5.0)], 10.0, 8), 8.0);
        assert_eq!(containers_for(&[(5.0, 20.0)], 10.0, 8), 10.0);
    }
}
