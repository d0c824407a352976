//! Taking back the moves that gain nothing.

use trimtab_eval::{BATCH, Channel, Move, Placement};
use trimtab_model::{ContainerId, ObjectId};

use crate::params::tidy::{MANY_MOVES, MOST_STRANGERS, OF_THE_FINEST_TERM, OF_THE_TOTAL};
use crate::state::{Focus, SearchState};

/// Where an object is, and its home.
type Route = (ContainerId, ContainerId);

fn route(placement: &Placement, object: ObjectId) -> Route {
    (placement.place(object), placement.home(object))
}

/// Sends objects home while that costs nothing: alone, in trade for one that goes home too, or for one of so many other
/// guests there. Stops early if `is_over`.
pub(crate) fn tidy(state: &mut SearchState, others: usize, is_over: impl Fn() -> bool) {
    if is_over() {
        return state.keep();
    }
    let top = state.scales.levels.first().map_or(Focus::Repair, |&level| Focus::Level(level));
    let focus = if state.engine.is_feasible() { top } else { Focus::Repair };
    state.turn_to(focus, 0.0);
    let mut changes = vec![0.0; Channel::count(state.engine.program().graph().levels())];
    let mut has_changed = vec![true; state.engine.program().graph().containers()];
    loop {
        let placement = state.engine.placement();
        // Among very many moves, a further pass is worth its time only where the last has changed something.
        let is_few = placement.away().len() <= MANY_MOVES;
        let is_open =
            |((from, home), _): &(Route, ObjectId)| is_few || has_changed[from.index()] || has_changed[home.index()];
        let away = placement.away().iter().map(|&object| (route(placement, object), object));
        let (mut away, before): (Vec<_>, _) = (away.filter(is_open).collect(), placement.away().len());
        if is_over() {
            return state.keep();
        }
        away.sort_unstable_by_key(|&((from, home), object)| (u64::from(from.0) << 32 | u64::from(home.0), object));
        for objects in away.chunks(64).take_while(|_| !is_over()) {
            objects.iter().for_each(|&(_, object)| send_home(state, object, &away, others, &mut changes));
        }
        if state.engine.placement().away().len() == before {
            return state.keep();
        }
        has_changed.fill(false);
        for &((from, _), object) in &away {
            let now = state.engine.placement().place(object);
            [from, now].into_iter().for_each(|at| has_changed[at.index()] |= now != from);
        }
    }
}

/// `away` is sorted. An object that has moved since is looked at in the next pass.
fn send_home(
    state: &mut SearchState,
    object: ObjectId,
    away: &[(Route, ObjectId)],
    others: usize,
    changes: &mut [f64],
) {
    let (from, home) = route(state.engine.placement(), object);
    // The screen rules a move out only if the rest cannot make up for it; what ranks below the focus cannot.
    let tie = 1e-2 * state.scales.of(state.focus.channel()).small;
    let is_rest_at_stake = state.rest_matters() && state.engine.total(state.focus.channel()) != 0.0;
    let could_be_free = |state: &mut SearchState, moves: &[Move], screened: f64| {
        if is_rest_at_stake { screened + state.engine.rest_cost(moves) <= tie } else { screened <= tie }
    };
    let back = Move { object, to: home };
    let alone = state.engine.screen().shift(object, from, home);
    if from == home || (could_be_free(state, &[back], alone) && make_if_free(state, &[back], changes)) {
        return;
    }
    // Two objects that have traded places get every chance; any other guest only an obvious one.
    let opposite = &away[away.partition_point(|entry| entry.0 < (home, from))..];
    let opposite = opposite.iter().take_while(|entry| entry.0 == (home, from)).map(|entry| entry.1);
    let placement = state.engine.placement();
    let mut guests: Vec<_> = opposite.filter(|&guest| placement.place(guest) == home).collect();
    let traders = guests.len();
    guests.extend(placement.guests(home).iter().take(others));
    let (mut costs, mut strangers) = ([0.0; BATCH], 0);
    for (batch, guests) in guests.chunks(BATCH).enumerate() {
        state.engine.screen().swaps(object, [from, home], guests, &mut costs[..guests.len()]);
        for (at, (&guest, &cost)) in guests.iter().zip(&costs).enumerate() {
            let is_stranger = batch * BATCH + at >= traders;
            if is_stranger && (cost > tie || strangers == MOST_STRANGERS) {
                continue;
            }
            strangers += usize::from(is_stranger);
            let moves = [back, Move { object: guest, to: from }];
            if could_be_free(state, &moves, cost) && make_if_free(state, &moves, changes) {
                return;
            }
        }
    }
}

fn make_if_free(state: &mut SearchState, moves: &[Move], changes: &mut [f64]) -> bool {
    state.engine.preview(moves, changes);
    let feasible = state.engine.is_feasible();
    let graph = state.engine.program().graph();
    let levels = state.scales.levels.iter().map(|&level| (Channel::level(level), Some(level)));
    let mut channels = (!feasible).then_some((Channel::EXCESS, None)).into_iter().chain(levels);
    // The search's own noise follows the largest move, which may be a charge that nobody pays.
    let first = channels.find(|&(channel, level)| {
        let (change, total) = (changes[channel.index()].abs(), state.engine.total(channel).abs());
        let finest = || level.and_then(|level| graph.finest_term(level)).unwrap_or(1.0);
        change > state.scales.of(channel).noise()
            || (change > 0.0 && change > OF_THE_TOTAL * total + OF_THE_FINEST_TERM * finest())
    });
    let is_free = !(feasible && changes[Channel::BROKEN.index()] > 0.5)
        && first.is_none_or(|(channel, _)| changes[channel.index()] < 0.0);
    if is_free {
        state.force(moves);
    }
    is_free
}
