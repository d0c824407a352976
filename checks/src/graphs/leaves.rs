//! Random axes, constants and loads. Every number is a multiple of a half, so sums of them are exact.

use std::sync::Arc;

use trimtab_ir::{
    Axis, AxisId, Builder, Counting, Expr, Groups, NOWHERE, Origin, PlaceSizes, Shape, Sizes, SparseRows,
};
use trimtab_model::ObjectId;

use super::Extent;
use crate::Draw;

pub(super) fn number(draw: &mut Draw) -> f64 {
    draw.pick(&[1.0, 2.0, 0.0, 0.5, 3.0, -1.0, 1.0, -2.5])
}

/// Scopes and partitions to make loads over.
pub(super) struct Fleet<'g> {
    pub builder: &'g Builder,
    pub axes: Vec<AxisId>,
    extent: Extent,
    scopes: [(AxisId, Arc<[u32]>); 2],
    partitions: [Groups; 2],
}

impl<'g> Fleet<'g> {
    pub fn new(builder: &'g Builder, extent: Extent, draw: &mut Draw) -> Self {
        let axis = |name: &str, size| builder.axis(Axis::numbered(name, size));
        let (table, racks) = (&mut draw.fork(), extent.containers.div_ceil(2));
        // One partition is numbered before the scopes and one after, so that groups come on both sides of a key.
        let (jobs, hosts) = (axis("job", extent.groups), axis("host", extent.containers));
        let (rack, tags) = (axis("rack", racks), axis("tag", extent.groups));
        let entries = axis("entry", draw.pick(&[3, 1, 6, 0]));
        let scopes = [(hosts, (0..extent.containers as u32).collect()), (rack, keys(table, extent.containers, racks))];
        let job_of = keys(table, extent.objects, extent.groups);
        let in_jobs = (0..).zip(job_of.iter()).filter(|pair| *pair.1 != NOWHERE).map(|(at, &job)| (at, (job, 1.0)));
        let mut in_tags = Vec::new();
        for object in 0..extent.objects as u32 {
            for _ in 0..table.below(4) {
                let among = table.pick(&[extent.groups, extent.groups.min(2)]);
                in_tags.push((object, (table.below(among) as u32, number(table))));
            }
        }
        let partitions = [
            Groups { axis: jobs, of_object: Arc::new(SparseRows::new(extent.objects, in_jobs)) },
            Groups { axis: tags, of_object: Arc::new(SparseRows::summed(extent.objects, in_tags.into_iter())) },
        ];
        Self { builder, axes: vec![hosts, jobs, rack, tags, entries], extent, scopes, partitions }
    }

    pub fn load(&self, draw: &mut Draw) -> Expr<'g> {
        let (sizes, counting) = (self.sizes(draw), [Counting::During, Counting::New, Counting::Old, Counting::Stayed]);
        let load = self.builder.load(sizes);
        let mut load = match draw.below(6) {
            choice @ 0..4 => load.by_place(self.scopes[choice / 2].0, self.scopes[choice / 2].1.clone()),
            4 => load.within(keys(&mut draw.fork(), self.extent.containers, 1)),
            _ => load,
        };
        if draw.one_in(2) {
            load = load.by_group(draw.pick(&self.partitions));
        }
        if draw.one_in(2) {
            load = load.counting(draw.pick(&counting)).since(draw.pick(&[Origin::Given, Origin::Initial]));
            load = load.moving_between(draw.pick(&self.scopes).1);
        }
        load.expr()
    }

    /// More loads than a move should visit, each of a few objects, both for kernels and for the general propagator.
    pub fn many_loads(&self, draw: &mut Draw) {
        let (table, (hosts, host_of)) = (&mut draw.fork(), &self.scopes[0]);
        for index in 0..6 {
            let load = self.builder.load(self.listed(table, 3)).by_place(*hosts, host_of.clone()).expr();
            self.builder.goal(format!("few{index}"), &[load.square(), load.largest()], 1.0, 0);
        }
    }

    fn listed(&self, table: &mut Draw, most: usize) -> Sizes {
        let mut objects = table.several(1, most, |table| ObjectId(table.below(self.extent.objects) as u32));
        objects.sort_unstable();
        objects.dedup();
        Sizes::Listed(objects.into_iter().map(|object| (object, number(table))).collect())
    }

    fn sizes(&self, draw: &mut Draw) -> Sizes {
        let (objects, table) = (self.extent.objects, &mut draw.fork());
        let numbers = |table: &mut Draw| (0..objects).map(|_| number(table)).collect::<Arc<[f64]>>();
        match draw.below(5) {
            0 => Sizes::Unit,
            1 => Sizes::ByObject(numbers(table).iter().map(|size| size.abs()).collect()),
            2 => Sizes::ByObject(numbers(table)),
            3 => self.listed(table, objects),
            _ => {
                // Columns that are far apart make the table too wide to be held in full.
                let (scope, apart) = (draw.pick(&self.scopes), draw.pick(&[1, 1, 1 << 16]));
                let (items, classes) = (self.builder.size_of(scope.0), draw.pick(&[objects, 2]));
                let cell = |table: &mut Draw| {
                    (table.below(classes) as u32, (table.below(items) as u32 * apart, number(table)))
                };
                Sizes::ByPlace(Arc::new(PlaceSizes {
                    item_of: scope.1.iter().map(|item| item.saturating_mul(apart)).collect(),
                    entries: SparseRows::summed(classes, table.several(0, 3 * objects, cell).into_iter()),
                    class_of: (classes != objects).then(|| keys(table, objects, classes)),
                    default: if draw.one_in(2) { Sizes::Unit } else { self.listed(table, 2) },
                    floor: draw.one_in(3).then(|| numbers(table)),
                }))
            }
        }
    }

    /// A constant whose axes are among those of `shape`.
    pub fn constant(&self, draw: &mut Draw, shape: Shape, number: fn(&mut Draw) -> f64) -> Expr<'g> {
        let axes = draw.some_of(0, 2, &shape.axes().collect::<Vec<_>>());
        match axes[..] {
            [] => self.builder.scalar(number(draw)),
            [axis] => {
                let table = &mut draw.fork();
                self.builder.line(axis, (0..self.builder.size_of(axis)).map(|_| number(table)).collect::<Vec<_>>())
            }
            [rows, columns, ..] => self.builder.grid(rows, columns, self.links(draw, rows, columns, number)),
        }
    }

    /// Some weighted pairs of keys, none of them twice.
    pub fn links(&self, draw: &mut Draw, a: AxisId, b: AxisId, weight: fn(&mut Draw) -> f64) -> Vec<(u32, u32, f64)> {
        let (table, count) = (&mut draw.fork(), self.builder.size_of(a) + self.builder.size_of(b));
        let mut pairs = self.pairs(table, a, b, count).unwrap_or_default();
        pairs.sort_unstable();
        pairs.dedup();
        pairs.into_iter().map(|(a, b)| (a, b, weight(table))).collect()
    }

    /// `count` pairs of keys, unless an axis has none.
    pub fn pairs(&self, table: &mut Draw, a: AxisId, b: AxisId, count: usize) -> Option<Vec<(u32, u32)>> {
        let sizes = [a, b].map(|axis| self.builder.size_of(axis));
        let mut key = |size: usize| {
            let among = table.pick(&[size, size.min(4)]);
            table.below(among) as u32
        };
        (!sizes.contains(&0)).then(|| (0..count).map(|_| (key(sizes[0]), key(sizes[1]))).collect())
    }
}

/// For each of `count` things, one of `keys` keys, or at times none.
fn keys(table: &mut Draw, count: usize, keys: usize) -> Arc<[u32]> {
    (0..count).map(|_| if table.one_in(5) { NOWHERE } else { table.below(keys) as u32 }).collect()
}
