//! The peak of many loads by one place, such as load by hour, with all that depends on it alone.

use std::cell::RefCell;
use std::sync::Arc;

use trimtab_ir::curve::peak_of;
use trimtab_ir::{Graph, Key, Load, MapOp, NodeId, Shape};
use trimtab_model::{ContainerId, ObjectId};

use super::{Bend, Pressure};
use crate::kernel::Piece;
use crate::rows::{RowSet, Rows};
use crate::{Channel, Move};

/// Indices are kept in fours, which one instruction can add and compare.
const LANES: usize = 4;
type Chunk = [f64; LANES];

#[derive(Debug)]
pub(crate) struct VectorPlan {
    /// One of the loads.
    pub load: Load,
    pub shape: Shape,
    /// Container → key. Those that have none get the one past the last.
    key_of: Vec<u32>,
    keys: usize,
    /// The chunks of a key.
    width: usize,
    /// By object: its first chunk that is not 0, and where in `sizes` those from there to its last one start.
    bands: Vec<(u32, u32)>,
    sizes: Vec<Chunk>,
    pub pieces: Vec<(Piece, Channel)>,
    /// By key: the highest load that its limits allow.
    limits: Vec<f64>,
}

impl VectorPlan {
    /// `node` must be one that [`peak_of`] takes.
    pub fn new(graph: &Graph, node: NodeId, pieces: Vec<(Piece, Channel)>) -> Option<Self> {
        let (loads, shape) = (Vec::from_iter(peak_of(graph, node)?.into_iter().map(|part| part.1)), graph.shape(node));
        let (keys, width) = (graph.keys(shape), loads.len().div_ceil(LANES));
        let (mut bands, mut sizes, mut row) = (Vec::new(), Vec::new(), vec![Chunk::default(); width]);
        for object in (0..graph.objects() as u32).map(ObjectId) {
            let each = row.as_flattened_mut().iter_mut().zip(&loads);
            each.for_each(|(size, load)| *size = load.sizes.of(object, ContainerId(0)));
            let is_used = |chunk: &Chunk| *chunk != Chunk::default();
            let first = row.iter().position(is_used).unwrap_or(0);
            bands.push((first as u32, sizes.len() as u32));
            sizes.extend(&row[first..row.iter().rposition(is_used).map_or(0, |last| last + 1)]);
        }
        bands.push((0, sizes.len() as u32));
        let mut limits = vec![f64::INFINITY; keys + 1];
        let bends = pieces.iter().map(|(piece, channel)| Bend::new(piece, *channel, 1.0, keys));
        for bend in bends.filter(is_ceiling) {
            let each = limits.iter_mut().zip(&bend.breakpoints);
            each.for_each(|(limit, breakpoint)| *limit = limit.min(breakpoint.ceiling().unwrap_or(f64::INFINITY)));
        }
        let key_of = loads[0].place_of.iter().map(|&place| place.min(keys as u32)).collect();
        Some(Self { load: loads[0].clone(), shape, key_of, keys, width, bands, sizes, pieces, limits })
    }

    /// An object's first chunk, and its sizes from there.
    #[inline(always)]
    fn band(&self, object: ObjectId) -> (usize, &[Chunk]) {
        let [(first, start), (_, end)] = [self.bands[object.index()], self.bands[object.index() + 1]];
        (first as usize, &self.sizes[start as usize..end as usize])
    }

    /// The mean number of chunks of an object.
    pub fn chunks(&self) -> usize {
        self.sizes.len().div_ceil(self.bands.len())
    }
}

fn is_ceiling(bend: &Bend) -> bool {
    bend.is_limit()
        && bend.op == Some(MapOp::Positive)
        && bend.breakpoints.iter().all(|it| it.scale >= 0.0 && it.weight >= 0.0)
}

#[inline(always)]
fn larger(a: f64, b: f64) -> f64 {
    if a > b { a } else { b }
}

#[inline(always)]
fn highest(chunks: impl Iterator<Item = Chunk>) -> f64 {
    let most = chunks.fold(Chunk::default(), |most, chunk| std::array::from_fn(|at| larger(most[at], chunk[at])));
    larger(larger(most[0], most[1]), larger(most[2], most[3]))
}

#[inline(always)]
fn added<'a>(loads: &'a [Chunk], sizes: &'a [Chunk], sign: f64) -> impl Iterator<Item = Chunk> + 'a {
    loads.iter().zip(sizes).map(move |(load, size)| std::array::from_fn(|at| load[at] + sign * size[at]))
}

/// A vector of loads by place, and the piecewise costs and limits on each key's peak.
#[derive(Clone, Debug)]
pub struct Vector {
    pub(crate) plan: Arc<VectorPlan>,
    set: RowSet,
    /// By key and chunk.
    loads: Vec<Chunk>,
    /// By key: the peak, and the number of objects that add to it, so that it is exactly 0 when the last one leaves.
    peaks: Vec<(f64, u32)>,
    pub(super) bends: Vec<Bend>,
    /// While the limits may be passed: what a unit over costs at first, and now by key and chunk. Each index is then a
    /// row of its own, as a peak would not show that all but one of them have been mended.
    strictness: f64,
    weights: Vec<Chunk>,
    /// What [`Self::suppose`] overwrote: keys with their peaks, and their loads.
    supposed: Vec<(usize, (f64, u32))>,
    saved: Vec<Chunk>,
    /// The loads of a key, with one object more or less.
    spare: RefCell<Vec<Chunk>>,
}

impl Vector {
    pub(super) fn new(plan: Arc<VectorPlan>, position: usize, assignment: &[ContainerId]) -> Self {
        let mut vector = Self {
            set: RowSet::Vector(position as u32),
            loads: vec![Chunk::default(); (plan.keys + 1) * plan.width],
            peaks: vec![(0.0, 0); plan.keys + 1],
            bends: Vec::new(),
            strictness: 0.0,
            weights: Vec::new(),
            supposed: Vec::new(),
            saved: Vec::new(),
            spare: RefCell::default(),
            plan,
        };
        assignment.iter().zip(0..).for_each(|(&at, object)| vector.add(vector.key(at), ObjectId(object), 1.0));
        vector
    }

    /// The sum of an object's sizes.
    pub fn size(&self, object: ObjectId) -> f64 {
        self.plan.band(object).1.as_flattened().iter().sum()
    }

    /// What an object adds to a load, on average over the objects and the loads.
    pub fn mean_size(&self) -> f64 {
        self.plan.sizes.as_flattened().iter().sum::<f64>() / (self.plan.bands.len() * self.plan.width * LANES) as f64
    }

    /// The highest load that a container's limits allow.
    pub fn limit(&self, container: ContainerId) -> f64 {
        self.plan.limits[self.key(container)]
    }

    /// Whether some key has a highest load.
    pub fn has_limits(&self) -> bool {
        self.plan.limits.iter().any(|limit| limit.is_finite())
    }

    pub(super) fn weigh(&mut self, weights: &[f64]) {
        let priced = self.plan.pieces.iter().filter(|(_, to)| *to != Channel::BROKEN && weights[to.index()] != 0.0);
        self.bends = priced.map(|(piece, to)| Bend::new(piece, *to, weights[to.index()], self.plan.keys)).collect();
        self.weights.clear();
    }

    /// Lets the limits be passed, at this `price` for a typical object.
    pub(super) fn relax(&mut self, price: f64) {
        if self.has_limits() {
            self.strictness = price * self.plan.bands.len() as f64 / self.plan.sizes.as_flattened().iter().sum::<f64>();
            self.weights = vec![[self.strictness; LANES]; self.loads.len()];
            self.bends.retain(|bend| !is_ceiling(bend));
        }
    }

    /// Sets the factor on the first weight of the limit at one key and index.
    pub(super) fn set_factor(&mut self, Key(key, index): Key, factor: f64) {
        let cell = key as usize * self.plan.width * LANES + index as usize;
        self.weights.as_flattened_mut().get_mut(cell).into_iter().for_each(|weight| *weight = factor * self.strictness);
    }

    #[inline(always)]
    fn key(&self, container: ContainerId) -> usize {
        self.plan.key_of[container.index()] as usize
    }

    #[inline(always)]
    fn row(&self, key: usize) -> &[Chunk] {
        &self.loads[key * self.plan.width..][..self.plan.width]
    }

    /// What it costs to add an object to a key whose loads are `row`, with this `peak`, or to take it away.
    #[inline(always)]
    fn price(&self, key: usize, (row, peak): (&[Chunk], f64), object: ObjectId, sign: f64) -> f64 {
        let ((first, sizes), mut cost) = (self.plan.band(object), 0.0);
        let (before, band) = row.split_at(first);
        if !self.bends.is_empty() {
            let others = || highest(before.iter().chain(&band[sizes.len()..]).copied());
            let now = larger(highest(added(band, sizes, sign)), if sign > 0.0 { peak } else { others() });
            // What is left when a sum cancels is rounding, which a step would take for something.
            let now = if now <= 1e-11 * peak { 0.0 } else { now };
            cost += self.bends.iter().map(|bend| bend.price(key, peak, now - peak)).sum::<f64>();
        }
        let limit = self.plan.limits[key];
        if !self.weights.is_empty() && (sign > 0.0 || peak > limit) {
            let (weights, mut sums) = (&self.weights[key * self.plan.width + first..], Chunk::default());
            for ((now, old), weight) in added(band, sizes, sign).zip(band).zip(weights) {
                sums = std::array::from_fn(|at| {
                    sums[at] + weight[at] * (larger(now[at] - limit, 0.0) - larger(old[at] - limit, 0.0))
                });
            }
            cost += (sums[0] + sums[1]) + (sums[2] + sums[3]);
        }
        cost
    }

    #[inline(always)]
    fn price_at(&self, key: usize, object: ObjectId, sign: f64) -> f64 {
        if key == self.plan.keys { 0.0 } else { self.price(key, (self.row(key), self.peaks[key].0), object, sign) }
    }

    pub(super) fn shift(&self, object: ObjectId, from: ContainerId, to: ContainerId) -> f64 {
        let (source, target) = (self.key(from), self.key(to));
        if source == target { 0.0 } else { self.price_at(source, object, -1.0) + self.price_at(target, object, 1.0) }
    }

    /// Adds to `costs`, and gives what must be added to them all.
    pub(super) fn shifts(
        &self,
        object: ObjectId,
        from: ContainerId,
        targets: &[ContainerId],
        costs: &mut [f64],
    ) -> f64 {
        let (source, refund) = (self.key(from), self.price_at(self.key(from), object, -1.0));
        for (key, cost) in targets.iter().map(|&to| self.key(to)).zip(costs) {
            *cost += if key == source { -refund } else { self.price_at(key, object, 1.0) };
        }
        refund
    }

    pub(super) fn swaps(
        &self,
        object: ObjectId,
        [from, to]: [ContainerId; 2],
        partners: &[ObjectId],
        costs: &mut [f64],
    ) {
        let (source, target) = (self.key(from), self.key(to));
        if source == target {
            return;
        }
        let (mut row, (first, sizes)) = (self.spare.borrow_mut(), self.plan.band(object));
        for (key, sign) in [(source, -1.0), (target, 1.0)].into_iter().filter(|end| end.0 != self.plan.keys) {
            row.clear();
            row.extend(self.row(key));
            row[first..]
                .iter_mut()
                .zip(added(&self.row(key)[first..], sizes, sign))
                .for_each(|(load, now)| *load = now);
            let (own, peak) = (self.price_at(key, object, sign), highest(row.iter().copied()));
            partners
                .iter()
                .zip(&mut *costs)
                .for_each(|(&other, cost)| *cost += own + self.price(key, (&row, peak), other, -sign));
        }
    }

    pub(super) fn departures(&self, from: ContainerId, objects: &[ObjectId], costs: &mut [f64]) {
        objects.iter().zip(costs).for_each(|(&object, cost)| *cost += self.price_at(self.key(from), object, -1.0));
    }

    pub(super) fn add_pressure(&self, container: ContainerId, pressure: &mut Pressure) {
        let key = self.key(container);
        let (peak, limit) = (self.peaks[key].0, self.plan.limits[key]);
        for bend in &self.bends {
            let heights = [peak, 0.0].map(|load| bend.height(key, load));
            *pressure = *pressure + Pressure::of(bend.breakpoints[key], heights, bend.op.is_none(), bend.is_limit());
        }
        if !self.weights.is_empty() && peak > limit {
            *pressure =
                *pressure + Pressure { to_shed: self.strictness * (peak - limit), to_take: 0.0, is_broken: true };
        }
    }

    fn add(&mut self, key: usize, object: ObjectId, sign: f64) {
        let (first, sizes) = self.plan.band(object);
        if key == self.plan.keys || sizes.is_empty() {
            return;
        }
        let (row, (peak, count)) = (&mut self.loads[key * self.plan.width..][..self.plan.width], &mut self.peaks[key]);
        *count = count.wrapping_add_signed(sign as i32);
        row[first..]
            .as_flattened_mut()
            .iter_mut()
            .zip(sizes.as_flattened())
            .for_each(|(load, size)| *load += sign * size);
        if *count == 0 {
            row.fill(Chunk::default());
        }
        *peak = highest(row.iter().copied());
    }

    fn shift_saving(&mut self, object: ObjectId, from: ContainerId, to: ContainerId) {
        for (key, sign) in [(self.key(from), -1.0), (self.key(to), 1.0)] {
            if self.supposed.iter().all(|known| known.0 != key) {
                self.supposed.push((key, self.peaks[key]));
                self.saved.extend(&self.loads[key * self.plan.width..][..self.plan.width]);
            }
            self.add(key, object, sign);
        }
    }

    pub(super) fn suppose(&mut self, object: ObjectId, from: ContainerId, to: ContainerId) {
        if self.key(from) != self.key(to) {
            self.shift_saving(object, from, to);
        }
    }

    /// The cost of all that is supposed. It is worked out from the ends, as a step may pass a limit that the next restores.
    pub(super) fn supposed_cost(&self) -> f64 {
        let cost = |(&(key, (peak, _)), saved): (&(usize, (f64, u32)), &[Chunk])| {
            let (limit, width) = (self.plan.limits[key], self.plan.width);
            let weights = self.weights.get(key * width..).unwrap_or_default().as_flattened();
            let cells = self.row(key).as_flattened().iter().zip(saved.as_flattened()).zip(weights);
            let over: f64 =
                cells.map(|((now, old), weight)| weight * (larger(now - limit, 0.0) - larger(old - limit, 0.0))).sum();
            over + self
                .bends
                .iter()
                .map(|bend| {
                    bend.breakpoints[key].weight * (bend.height(key, self.peaks[key].0) - bend.height(key, peak))
                })
                .sum::<f64>()
        };
        self.supposed.iter().zip(self.saved.chunks(self.plan.width)).map(cost).sum()
    }

    #[inline]
    pub(super) fn forget(&mut self) {
        for ((key, peak), row) in self.supposed.drain(..).zip(self.saved.chunks(self.plan.width)) {
            self.peaks[key] = peak;
            self.loads[key * self.plan.width..][..row.len()].copy_from_slice(row);
        }
        self.saved.clear();
    }

    /// Tells `sink` how the moves change each channel. With `rows` to tell of the limits, it takes on the new state.
    pub(crate) fn run(
        &mut self,
        assignment: &[ContainerId],
        moves: &[Move],
        rows: Option<&mut Rows>,
        sink: &mut impl FnMut(Channel, f64),
    ) {
        moves.iter().for_each(|step| self.suppose(step.object, assignment[step.object.index()], step.to));
        for &(key, (old, _)) in self.supposed.iter().filter(|saved| saved.0 != self.plan.keys) {
            let new = self.peaks[key].0;
            for (piece, channel) in self.plan.pieces.iter().filter(|_| new != old) {
                sink(*channel, piece.change(Key(key as u32, 0), old, new, new - old));
            }
        }
        if let Some(rows) = rows {
            for (&(key, (peak, _)), saved) in self.supposed.iter().zip(self.saved.chunks(self.plan.width)) {
                if peak.max(self.peaks[key].0) > self.plan.limits[key] {
                    self.tell_rows(key, saved, rows);
                }
            }
            self.supposed.clear();
        }
        self.forget();
    }

    /// Tells `rows` of a key's limits that have been broken or mended since its loads were `before`.
    fn tell_rows(&self, key: usize, before: &[Chunk], rows: &mut Rows) {
        let (limit, cells) = (self.plan.limits[key], self.row(key).as_flattened().iter().zip(before.as_flattened()));
        for ((&now, _), index) in cells.zip(0..).filter(|((now, old), _)| (**now > limit) != (**old > limit)) {
            rows.set_excess((self.set, Key(key as u32, index)), f64::from(now > limit));
        }
    }

    pub(crate) fn list_broken(&self, rows: &mut Rows) {
        let nothing = vec![[f64::NEG_INFINITY; LANES]; self.plan.width];
        (0..self.plan.keys).for_each(|key| self.tell_rows(key, &nothing, rows));
    }
}
