//! A container by chance.

use trimtab_model::ContainerId;

use super::destination::{Destination, scan_proposals};
use super::scan::Scan;
use crate::params::destinations_random::{OCCUPIED_BATCH, ROOMY_ODDS};
use crate::select::Pick;
use crate::state::{Among, SearchState};

pub(crate) struct AnyOther;

impl Destination for AnyOther {
    fn propose(&self, state: &mut SearchState, pick: Pick) -> Option<ContainerId> {
        if let Some(allowed) = state.structure.allowed.of(pick.object) {
            return state.random.pick(allowed);
        }
        if !state.hotspots.cold.members().is_empty() && state.random.one_in(ROOMY_ODDS) {
            return state.random.pick(state.hotspots.cold.members());
        }
        // Where an object is, so that no time goes to empty containers.
        let other = state.draw(Among::Movable)?;
        Some(state.engine.placement().place(other))
    }

    fn scan(&self, state: &mut SearchState, pick: Pick) -> Scan {
        scan_proposals::<OCCUPIED_BATCH>(self, state, pick)
    }
}
