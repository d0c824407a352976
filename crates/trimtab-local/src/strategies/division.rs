//! A focus as a graph to be divided: its pairs are ties, with what else the search knows that adds up object by object.

use trimtab_eval::{Bend, Channel, Lane, Pairs};
use trimtab_ir::{NOWHERE, SparseRows};
use trimtab_model::{ContainerId, ObjectId};

use super::openings::{Room, rooms};
use crate::multilevel::{Links, Rooms, Ties};
use crate::params::division::{IMBALANCE, LIMIT_IN_TIES, MOST_CLASSES, USABLE_SLACK};
use crate::state::SearchState;
use crate::structure::Places;

pub(super) fn division(state: &SearchState, pairs: &Pairs, places: &Places) -> (Ties, Rooms) {
    let (edges, dimensions) = (edges(state, pairs), dimensions(state, places));
    let interleaved = |count: usize, of: fn(&Dimension) -> &[f64]| {
        (0..count).flat_map(|at| dimensions.iter().map(move |it| of(it)[at] / it.unit)).collect()
    };
    let (anchors, sizes) = (anchors(state, &edges, places), interleaved(edges.rows(), |it| &it.sizes));
    let rooms = Rooms { of: interleaved(places.count(), |it| &it.rooms), places: places.count() };
    (Ties { edges, anchors, sizes, dimensions: dimensions.len() }, rooms)
}

fn objects(state: &SearchState) -> impl ExactSizeIterator<Item = ObjectId> + Clone + use<> {
    (0..state.engine.placement().assignment().len() as u32).map(ObjectId)
}

/// The ties of the focus, and as strong ones, the limits on pairs in the same places.
fn edges(state: &SearchState, pairs: &Pairs) -> Links {
    let of = |pairs: &Pairs, channel| {
        let links = objects(state).flat_map(|own| pairs.partners(own, channel).map(move |it| (own.0, (it.0.0, it.1))));
        links.filter(|link| link.1.1 != 0.0).collect::<Vec<_>>()
    };
    let mut edges = of(pairs, state.focus.channel());
    let mean = edges.iter().map(|edge| edge.1.1.abs()).sum::<f64>() / edges.len().max(1) as f64;
    for limits in state.engine.screen().pairs().iter().filter(|it| it.load().place_of == pairs.load().place_of) {
        let strong = |(own, (other, gain)): (u32, (u32, f64))| (own, (other, gain.signum() * LIMIT_IN_TIES * mean));
        edges.extend(of(limits, Channel::EXCESS).into_iter().map(strong));
    }
    SparseRows::new(objects(state).len(), edges.iter().copied())
}

/// What objects gain by being in a place that they like, or are pinned to.
fn anchors(state: &SearchState, edges: &Links, places: &Places) -> Links {
    let (screen, placement, channel) = (state.engine.screen(), state.engine.placement(), state.focus.channel());
    let is_sloped =
        |(lane, bend): &(&Lane, &Bend)| bend.op.is_none() && bend.channel == Some(channel) && !lane.has_fixed_sizes();
    let sloped: Vec<_> = screen.bends().filter(is_sloped).collect();
    let cost = |object, at: ContainerId| {
        let each = sloped.iter().map(|(lane, bend)| (bend.breakpoints[lane.key(at)], lane.presence(object, at)));
        each.map(|(breakpoint, size)| breakpoint.weight * breakpoint.scale * size).sum::<f64>()
    };
    let (mut anchors, mut liked, mut random) = (Vec::new(), Vec::new(), state.random.clone());
    for object in objects(state).filter(|_| !sloped.is_empty()) {
        liked.splice(.., [placement.home(object)]);
        state.structure.preferences.iter().for_each(|table| table.each(object, &mut random, |at| liked.push(at)));
        let others = (0..3).filter_map(|_| random.pick(state.hotspots.own.members()));
        let elsewhere = others.map(|at| cost(object, at)).fold(f64::MIN, f64::max);
        liked.sort_by_key(|&at| places.of(at));
        liked.dedup_by_key(|at| places.of(*at));
        let gains = liked.iter().map(|&at| (places.of(at), elsewhere - cost(object, at)));
        anchors.extend(gains.filter(|&(place, gain)| place != NOWHERE && gain > 0.0).map(|link| (object.0, link)));
    }
    let pinned = objects(state).filter(|object| state.structure.movable.binary_search(object).is_err());
    for object in pinned.filter(|&object| places.of(placement.place(object)) != NOWHERE) {
        // It gains more by staying than all its ties could give.
        let ties: f64 = edges.row(object.index()).iter().map(|edge| edge.1.abs()).sum();
        anchors.push((object.0, (places.of(placement.place(object)), 2.0 * ties)));
    }
    SparseRows::new(edges.rows(), anchors.into_iter())
}

struct Dimension {
    /// By object, and by place.
    sizes: Vec<f64>,
    rooms: Vec<f64>,
    /// The room of a mean place.
    unit: f64,
}

impl Dimension {
    fn new(sizes: Vec<f64>, rooms: Vec<f64>) -> Self {
        Self { unit: rooms.iter().sum::<f64>() / rooms.len() as f64, sizes, rooms }
    }
}

/// One for each limited load. Objects that are allowed in few containers have one more, with the room of those alone.
fn dimensions(state: &SearchState, places: &Places) -> Vec<Dimension> {
    let (lanes, count) = (state.engine.screen().lanes(), objects(state).len());
    let room_in = |room: &Room, lane: &Lane, is_open: &dyn Fn(&ContainerId) -> bool| {
        let of_place = |place| {
            // Containers that share a limit bring its room once.
            let mut containers: Vec<_> = places.containers(place).iter().copied().filter(is_open).collect();
            containers.sort_by_key(|&at| lane.key(at));
            containers.dedup_by_key(|at| lane.key(*at));
            containers.iter().map(|at| room.of[at.index()]).sum::<f64>()
        };
        (0..places.count() as u32).map(of_place).collect::<Vec<_>>()
    };
    let mut dimensions = Vec::new();
    for room in rooms(state) {
        let Some(lane) = room.lane.map(|lane| &lanes[lane]) else { continue };
        let limits = room_in(&room, lane, &|_| true);
        let Some(fullness) = Some(count as f64 / limits.iter().sum::<f64>()).filter(|&it| it > 0.0) else { continue };
        let usable = if lane.keys() > places.count() { fullness + USABLE_SLACK * (1.0 - fullness) } else { 1.0 };
        let usable = |limits: Vec<f64>| limits.into_iter().map(|limit| usable * limit).collect();
        let size = |object| lane.presence(object, ContainerId(0)) / room.mean_size;
        let (all, allowed) =
            (Dimension::new(objects(state).map(size).collect(), usable(limits)), &state.structure.allowed);
        let (unit, classes) = (all.unit, if dimensions.is_empty() { MOST_CLASSES } else { 0 });
        dimensions.push(all);
        for (class, open) in allowed.containers.iter().enumerate().take(classes) {
            let sizes =
                objects(state).map(|object| if allowed.class(object) == Some(class) { size(object) } else { 0.0 });
            let rooms = usable(room_in(&room, lane, &|at| open.binary_search(at).is_ok()));
            dimensions.push(Dimension { sizes: sizes.collect(), rooms, unit });
        }
    }
    if dimensions.is_empty() {
        let share = IMBALANCE * count as f64 / places.count() as f64;
        dimensions.push(Dimension::new(vec![1.0; count], vec![share.ceil(); places.count()]));
    }
    dimensions
}
