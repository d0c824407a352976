//! Dividing what is left of a limit among the subproblems that can use it.

use super::keys::Cut;
use crate::build::{Expr, Rows};
use crate::{AxisId, Interval, NOWHERE, NodeId, Values, bound};

/// A limited load, some of whose places have several containers.
pub(super) struct SharedLimit {
    pub node: NodeId,
    axis: Option<AxisId>,
    place_of: std::sync::Arc<[u32]>,
    /// By place: its load, what that may be, and its number of containers.
    places: Vec<(f64, Interval, f64)>,
}

pub(super) fn all(values: &Values<'_>) -> Vec<SharedLimit> {
    let shared = |limit: bound::Bound<'_>| {
        let (load, allowed) = (limit.load, limit.by_place.filter(|_| limit.load.groups.is_none())?);
        let now = values.family(limit.node).values().iter();
        let mut places: Vec<_> = now.zip(allowed).map(|(&now, allowed)| (now, allowed, 0.0)).collect();
        load.place_of.iter().filter(|&&place| place != NOWHERE).for_each(|&place| places[place as usize].2 += 1.0);
        let is_shared = places.iter().any(|place| place.2 > 1.0);
        is_shared.then(|| SharedLimit {
            node: limit.node,
            axis: load.place_axis,
            place_of: load.place_of.clone(),
            places,
        })
    };
    bound::of_policies(values).into_iter().filter_map(shared).collect()
}

impl SharedLimit {
    /// Requires `load`, a subproblem's copy, to change by no more than its share of what the limit allows.
    pub fn divide(&self, cut: &Cut<'_>, load: Expr<'_>) {
        let (builder, range) = (load.builder(), load.range());
        let mut own = vec![(0, 0.0); load.keys()];
        for place in cut.containers.old[..cut.open].iter().map(|&container| self.place_of[container as usize]) {
            if let Some(key) = cut.key(self.axis, place).filter(|_| place != NOWHERE) {
                own[key as usize] = (place as usize, own[key as usize].1 + 1.0);
            }
        }
        for (sign, unlimited) in [(1.0, range.high), (-1.0, -range.low)] {
            let most = |&(place, containers): &(usize, f64)| {
                let (now, allowed, all) = self.places[place];
                let left = sign * (if sign > 0.0 { allowed.high } else { allowed.low } - now);
                let is_shared = containers > 0.0 && containers < all && left >= 0.0;
                // A little less, as the parts must not add up to more than the tolerance.
                if is_shared { (sign * now + (1.0 - 1e-9) * left * containers / all).min(unlimited) } else { unlimited }
            };
            let most: Vec<_> = own.iter().map(most).collect();
            if most.iter().any(|&most| most < unlimited) {
                let most = self.axis.map_or(builder.scalar(most[0]), |axis| builder.line(axis, most));
                builder.built_in("share", Rows::new(load * sign - most));
            }
        }
    }
}
