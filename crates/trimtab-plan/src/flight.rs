//! The loads under the ceilings while a wave is put together.

use std::ops::Range;

use trimtab_ir::lower::{Cargo, Ceiling, Traffic};
use trimtab_ir::{NOWHERE, Values};
use trimtab_model::{ContainerId, ObjectId};

use crate::rules::{Rules, Step};

/// One place under one ceiling.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Gauge {
    pub most: f64,
    /// The load while the wave runs.
    pub peak: f64,
    /// The load once it has.
    pub settled: f64,
}

/// What a move does to a gauge.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Effect {
    pub gauge: usize,
    /// What it adds to the peak, if anything arrives. Only then must the peak be within the limit.
    pub arriving: Option<f64>,
    pub settled: f64,
}

pub(crate) struct Flight<'r> {
    rules: &'r Rules,
    /// By ceiling: its gauges.
    spans: Vec<Range<usize>>,
    pub gauges: Vec<Gauge>,
    /// Where each object was before the wave.
    before: Vec<ContainerId>,
    /// The gauges whose peak may differ from their settled load.
    stirred: Vec<usize>,
    saved: Vec<f64>,
}

impl<'r> Flight<'r> {
    /// At the assignment of `values`, which are of the rules' graph.
    pub fn new(rules: &'r Rules, values: &Values<'_>) -> Self {
        let (mut gauges, mut spans) = (Vec::new(), Vec::new());
        for ceiling in &rules.ceilings {
            let (first, loads) = (gauges.len(), values.family(ceiling.load).values());
            gauges.extend(ceiling.most.iter().zip(&**loads).map(|(&most, &peak)| Gauge { most, peak, settled: peak }));
            spans.push(first..gauges.len());
        }
        Self { rules, spans, gauges, before: values.assignment().to_vec(), stirred: Vec::new(), saved: Vec::new() }
    }

    /// The same at the start, where the moves in progress still count where they come from.
    pub fn with_moves_in_progress(mut self) -> Self {
        for (ceiling, span) in self.rules.ceilings.iter().zip(&self.spans) {
            self.rules.unfinished(ceiling, |place, load| {
                self.gauges[span.start + place as usize].peak += load;
                self.stirred.push(span.start + place as usize);
            });
        }
        self
    }

    /// The position of the ceiling that a gauge is of, and its place.
    pub fn locate(&self, gauge: usize) -> (usize, u32) {
        let at = self.spans.partition_point(|span| span.end <= gauge);
        (at, (gauge - self.spans[at].start) as u32)
    }

    /// The gauges that a container is under.
    pub fn over(&self, container: ContainerId) -> impl Iterator<Item = usize> {
        let places = self.rules.ceilings.iter().map(move |ceiling| ceiling.place_of[container.index()]);
        places.zip(&self.spans).filter(|at| at.0 != NOWHERE).map(|(place, span)| span.start + place as usize)
    }

    /// Lists what `steps` would do, when the moves that are already in the wave lead to `now`.
    pub fn effects(&self, steps: &[Step], now: &[ContainerId], effects: &mut Vec<Effect>) {
        effects.clear();
        for (ceiling, span) in self.rules.ceilings.iter().zip(&self.spans) {
            let mut note = |place: u32, arriving, settled| {
                if place != NOWHERE {
                    effects.push(Effect { gauge: span.start + place as usize, arriving, settled });
                }
            };
            match &ceiling.cargo {
                Cargo::Sizes(sizes) => steps.iter().for_each(|&Step { object, from, to }| {
                    let (size, origin) = (sizes.of(object, to), ceiling.place_of[from.index()]);
                    note(ceiling.place_of[to.index()], ceiling.is_crossed(from, to).then_some(size), size);
                    if origin != NOWHERE {
                        note(origin, None, -sizes.of(object, from));
                    }
                }),
                Cargo::Traffic(traffic) => self.reroute(ceiling, traffic, steps, now, note),
            }
        }
    }

    fn reroute(
        &self,
        ceiling: &Ceiling,
        traffic: &Traffic,
        steps: &[Step],
        now: &[ContainerId],
        mut note: impl FnMut(u32, Option<f64>, f64),
    ) {
        let crossing = steps.iter().filter(|step| ceiling.is_crossed(step.from, step.to));
        let mut by_group: Vec<_> =
            crossing.flat_map(|step| traffic.groups_of(step.object).map(move |group| (group, step))).collect();
        by_group.sort_by_key(|entry| entry.0);
        for run in by_group.chunk_by(|a, b| a.0 == b.0) {
            let (group, at) = (run[0].0, |object: ObjectId| now[object.index()]);
            let has_crossed = |&object: &ObjectId| ceiling.is_crossed(self.before[object.index()], at(object));
            // A group counts once in the peak, with the traffic that it has after the whole wave.
            let is_counted = traffic.members(group).iter().any(has_crossed);
            traffic.spread(group, at, |place, load| note(place, is_counted.then_some(-load), -load));
            let then =
                |object| run.iter().find(|entry| entry.1.object == object).map_or(at(object), |entry| entry.1.to);
            traffic.spread(group, then, |place, load| note(place, Some(load), load));
        }
    }

    /// A gauge that these effects would overflow, and its peak.
    pub fn overflow(&mut self, effects: &[Effect]) -> Option<(usize, f64)> {
        let arrivals = || effects.iter().filter_map(|effect| Some((effect.gauge, effect.arriving?)));
        self.saved.clear();
        for (gauge, size) in arrivals() {
            self.saved.push(self.gauges[gauge].peak);
            self.gauges[gauge].peak += size;
        }
        let mut peaks = arrivals().map(|(gauge, _)| (gauge, self.gauges[gauge].peak));
        let found = peaks.find(|&(gauge, peak)| !Ceiling::allows(self.gauges[gauge].most, peak));
        // Subtracting again would leave rounding behind.
        arrivals().rev().zip(self.saved.iter().rev()).for_each(|((gauge, _), &peak)| self.gauges[gauge].peak = peak);
        found
    }

    pub fn add(&mut self, effects: &[Effect]) {
        for effect in effects {
            self.gauges[effect.gauge].peak += effect.arriving.unwrap_or(0.0);
            self.gauges[effect.gauge].settled += effect.settled;
            self.stirred.push(effect.gauge);
        }
    }

    /// Ends the wave, which was made of `steps`.
    pub fn land(&mut self, steps: &[Step]) {
        steps.iter().for_each(|step| self.before[step.object.index()] = step.to);
        self.stirred.drain(..).for_each(|gauge| self.gauges[gauge].peak = self.gauges[gauge].settled);
    }
}
