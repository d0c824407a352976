//! The fullest container while a plan runs.

use std::collections::HashMap;

use serde::Serialize;
use trimtab_model::{ContainerId, Dimension, ObjectId, Plan};

use crate::Change;

/// The number of equal lengths of time into which the chart of a timed plan is divided.
pub(crate) const SPANS: usize = 200;

/// A container, its load and its capacity.
#[derive(Clone, Copy, Serialize)]
pub(crate) struct Peak(u32, f64, f64);

/// The start or the end of a move, in one of the periods for which a peak is wanted.
#[derive(Clone, Copy)]
pub(crate) struct Event {
    period: usize,
    object: u32,
    to: ContainerId,
    is_end: bool,
}

pub(crate) fn span_at(time: f64, whole: f64) -> usize {
    ((time / whole * SPANS as f64) as usize).min(SPANS - 1)
}

fn in_progress(change: &Change<'_>) -> Vec<(u32, ContainerId)> {
    let given = change.problem.given();
    (0..).zip(change.graph.initial().iter().copied()).filter(|&(at, to)| given[at as usize] != to).collect()
}

/// Each wave is a period. Moves in progress run with the first.
pub(crate) fn by_wave(change: &Change<'_>, waves: impl Iterator<Item = Vec<(u32, ContainerId)>>) -> Vec<Event> {
    let (mut events, mut running) = (Vec::new(), in_progress(change));
    for (period, wave) in waves.enumerate() {
        running.extend(wave);
        for is_end in [false, true] {
            events.extend(running.iter().map(|&(object, to)| Event { period, object, to, is_end }));
        }
        running.clear();
    }
    events
}

/// Each move at its own time, if the plan says when. Moves in progress end just before the first that waits for them.
pub(crate) fn by_time(
    change: &Change<'_>,
    plan: &Plan,
    moves: impl Iterator<Item = (u32, ContainerId)>,
) -> Option<Vec<Event>> {
    let whole = plan.timing.as_ref().map(|timing| timing.seconds).filter(|&seconds| seconds > 0.0)?;
    let waiting = plan.moves().filter(|step| step.after_in_progress).filter_map(|step| step.start);
    let mut spans = Vec::from_iter(in_progress(change).into_iter().map(|step| (step, 0.0, 0.0)));
    let (first_waiting, mut ends) = (waiting.fold(whole, f64::min), HashMap::new());
    spans.iter_mut().for_each(|span| span.2 = first_waiting);
    for (planned, step) in plan.moves().zip(moves) {
        // A file's rounding must not make a move overlap one that it waits for.
        let start =
            planned.after.iter().flatten().filter_map(|id| ends.get(id)).copied().fold(planned.start?, f64::max);
        let end = start + planned.seconds?.max(0.0);
        ends.extend(planned.id.map(|id| (id, end)));
        spans.push((step, start, end));
    }
    let mut timed = Vec::new();
    for ((object, to), start, end) in spans {
        let event = |time: f64, is_end| Event { period: span_at(time, whole), object, to, is_end };
        timed.extend([(start, true, event(start, false)), (end, end == start, event(end, true))]);
    }
    timed.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    Some(timed.into_iter().map(|entry| entry.2).collect())
}

/// The fullest container in each period. An object that moves counts at both ends. A container without capacity has no
/// share of it, and is left out.
pub(crate) fn of(
    change: &Change<'_>,
    events: &[Event],
    periods: usize,
    kind: &Dimension,
    room: &[f64],
) -> Vec<Option<Peak>> {
    let mut peaks: Vec<Option<Peak>> = vec![None; periods];
    for index in 0..kind.width() {
        let (mut loads, mut now) = (vec![0.0; room.len() + 1], change.problem.given().to_vec());
        let size = |object: u32, at: ContainerId| kind.size(index, ObjectId(object), at);
        (0..).zip(&now).for_each(|(object, &at)| loads[at.index()] += size(object, at));
        let (mut shares, mut events) = (Shares::new(loads, room), events.iter().peekable());
        for (period, peak) in peaks.iter_mut().enumerate() {
            shares.raise(peak);
            while let Some(&Event { object, to, is_end, .. }) = events.next_if(|event| event.period <= period) {
                let at = if is_end { std::mem::replace(&mut now[object as usize], to) } else { to };
                shares.add(at.index(), if is_end { -size(object, at) } else { size(object, at) });
                shares.raise(peak);
            }
        }
    }
    peaks
}

/// The containers' loads, and a tournament tree over their shares of their capacities.
struct Shares<'a> {
    loads: Vec<f64>,
    room: &'a [f64],
    winners: Vec<usize>,
}

impl<'a> Shares<'a> {
    fn new(loads: Vec<f64>, room: &'a [f64]) -> Self {
        let mut shares = Self { loads, room, winners: (0..room.len()).chain(0..room.len()).collect() };
        (1..room.len()).rev().for_each(|node| shares.play(node));
        shares
    }

    fn share(&self, at: usize) -> f64 {
        if self.room[at] > 0.0 { self.loads[at] / self.room[at] } else { f64::NEG_INFINITY }
    }

    fn play(&mut self, node: usize) {
        let (a, b) = (self.winners[2 * node], self.winners[2 * node + 1]);
        self.winners[node] = if (self.share(a), b) > (self.share(b), a) { a } else { b };
    }

    fn add(&mut self, at: usize, size: f64) {
        self.loads[at] += size;
        let mut node = if at < self.room.len() { (self.room.len() + at) / 2 } else { 0 };
        while node > 0 {
            self.play(node);
            node /= 2;
        }
    }

    fn raise(&self, peak: &mut Option<Peak>) {
        let Some(&at) = self.winners.get(1).filter(|&&at| self.room[at] > 0.0) else { return };
        if peak.is_none_or(|Peak(_, load, room)| self.share(at) > load / room) {
            *peak = Some(Peak(at as u32, crate::rounded(self.loads[at], 10), self.room[at]));
        }
    }
}
