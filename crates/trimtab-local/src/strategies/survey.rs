//! What a focus is like, for choosing the styles that suit it.

use trimtab_bound::{ExactSearch, Relaxation};
use trimtab_eval::{Bend, Channel, Lane};
use trimtab_ir::Sizes;

use super::openings::Openings;
use crate::params::survey::{CHOOSING_WORK, FAR_FROM_BOUND, LARGE_OBJECT, MELTING_WORK, NEAR_BOUND};
use crate::state::{Focus, SearchState, is_charge_on, is_hinge};

pub(crate) struct Survey {
    /// Whether the focus is a level, and not feasibility.
    pub is_level: bool,
    pub objects: usize,
    /// The work of the next round, for each object.
    pub work: f64,
    /// Whether the lanes have limits that can be relaxed, and whether there are limits at all.
    pub has_lane_limits: bool,
    pub has_limits: bool,
    pub has_prices_on_limits: bool,
    /// Hinges that are the focus's own cost, and that nothing says must hold.
    pub has_hinges: bool,
    /// Whether it is the highest of some loads.
    pub has_peak: bool,
    /// Whether it charges for pairs of objects that are apart.
    pub has_ties: bool,
    /// Whether it charges for using a container at all; whether it matters which are used; and whether it has nothing else.
    pub has_openings: bool,
    pub has_choice_of_openings: bool,
    pub has_only_openings: bool,
    /// Whether there is an [`exact_search`]. It starts afresh and so moves many objects, so it waits for the long rounds.
    pub has_exact_search: bool,
    /// Whether the round is long enough to start afresh, and some object so large that room for it does not come
    /// about by chance.
    pub may_melt: bool,
    /// Whether the prices see all the costs and limits, and promise much more than the assignment has.
    pub is_far_from_prices: bool,
    /// Whether the prices tell the whole story, or most of it. They know nothing of the rest.
    are_prices_apt: bool,
}

impl Survey {
    /// The state must be turned to the focus, without its guide.
    pub fn of(state: &SearchState, work: u64) -> Self {
        let (screen, channel, objects) = (state.engine.screen(), state.focus.channel(), state.structure.movable.len());
        let mut own = screen.bends().filter(|(_, bend)| bend.channel == Some(channel));
        let has_hinges = own.any(|(lane, bend)| is_hinge(bend) && !is_charged(lane, bend));
        let (openings, work) = (Openings::of(state), work as f64 / objects.max(1) as f64);
        let has_likes = state.structure.preferences.iter().any(|it| it.is_by_container());
        let gap = state.prices.as_ref().map(|prices| state.engine.total(channel) - prices.bound);
        let is_near_bound = gap.is_some_and(|gap| gap < NEAR_BOUND * state.engine.total(channel).abs());
        let program = state.engine.program();
        let has_lane_limits = screen.bends().any(|(_, bend)| bend.is_limit() && is_hinge(bend));
        Self {
            is_level: state.focus != Focus::Repair,
            objects,
            work,
            has_lane_limits,
            has_limits: has_lane_limits || program.is_off_lanes(Channel::EXCESS),
            has_prices_on_limits: has_prices_on_limits(state),
            has_hinges,
            has_peak: screen.lanes().iter().any(|lane| lane.has_hinge(state.focus.guide())),
            has_ties: screen.pairs().iter().any(|pairs| pairs.has_ties(channel)),
            has_openings: openings.is_some(),
            has_choice_of_openings: openings
                .as_ref()
                .is_some_and(|it| it.is_by_container() && (it.are_unequal() || has_likes)),
            has_only_openings: openings.is_some() && state.is_one_term(),
            has_exact_search: (has_likes || openings.is_some())
                && work >= MELTING_WORK
                && exact_search(state).is_some(),
            may_melt: has_hinges && work >= MELTING_WORK && has_large_objects(state),
            is_far_from_prices: has_likes
                && openings.is_none()
                && !program.is_off_lanes(channel)
                && !program.is_off_lanes(Channel::EXCESS)
                && has_prices_on_limits(state)
                && gap.is_some_and(|gap| gap > FAR_FROM_BOUND * state.engine.total(channel).abs()),
            are_prices_apt: !state.rest_matters() && (!program.is_off_lanes(Channel::EXCESS) || is_near_bound),
        }
    }

    /// Whether the round is long enough for annealing to choose among containers at different prices.
    pub fn favours_loose_limits(&self) -> bool {
        self.has_lane_limits && self.has_choice_of_openings && self.has_only_openings && self.work >= CHOOSING_WORK
    }

    /// Whether softening the hinges promises more than heat.
    pub fn favours_softening(&self) -> bool {
        self.is_level && (self.has_hinges || self.has_peak || (self.has_prices_on_limits && self.are_prices_apt))
    }
}

/// The relaxation's search for the best assignment, if it has one and the lanes have all the limits.
pub(super) fn exact_search(state: &SearchState) -> Option<Box<dyn ExactSearch>> {
    let (Focus::Level(level), program) = (state.focus, state.engine.program()) else { return None };
    let suits = (state.is_one_term() || Openings::of(state).is_none()) && !program.is_off_lanes(Channel::EXCESS);
    let prices = state.prices.as_ref().map_or(&[][..], |prices| &prices.by_row);
    suits.then(|| Relaxation::new(program.graph(), level, &state.zeros_above(level)).exact_search(prices))?
}

fn has_large_objects(state: &SearchState) -> bool {
    let mut limits = state.engine.screen().bends().filter(|(_, bend)| bend.is_limit() && is_hinge(bend));
    limits.any(|(lane, limit)| {
        let Sizes::ByObject(sizes) = &lane.load().sizes else { return false };
        let rooms = || limit.breakpoints.iter().filter_map(|it| it.ceiling());
        let room = rooms().sum::<f64>() / rooms().count() as f64;
        state.structure.movable.iter().any(|object| sizes[object.index()] > LARGE_OBJECT * room)
    })
}

/// Whether passing a hinge has a charge of its own, as the rows of a broken constraint have.
fn is_charged(lane: &Lane, hinge: &Bend) -> bool {
    lane.bends().iter().any(|step| is_charge_on(step, hinge))
}

pub(super) fn has_prices_on_limits(state: &SearchState) -> bool {
    let Some(prices) = &state.prices else { return false };
    state.engine.screen().lanes().iter().enumerate().any(|(at, lane)| {
        let mut binding = lane.bends().iter().enumerate().filter(|(_, it)| it.is_limit() || is_charged(lane, it));
        binding.any(|(bend, _)| (0..lane.keys()).any(|key| prices.of(at, bend, key) > 0.0))
    })
}
