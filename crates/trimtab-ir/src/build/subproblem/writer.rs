//! Writing each node of the whole over the keys that a subproblem keeps.

use std::cell::OnceCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use trimtab_model::ContainerId;

use super::keys::Cut;
use crate::build::{Builder, Rows};
use crate::{
    Axis, AxisId, Family, Fold, Graph, Groups, Key, Load, Memberships, NOWHERE, Node, NodeId, PlaceSizes, Route, Sizes,
    SparseRows, Values, ZipOp,
};

/// A difference of less than this share of its parts is only rounding, which a step would take for something.
const CANCELLED: f64 = 1e-12;

pub(super) struct Writer<'a> {
    whole: &'a Graph,
    families: &'a [Option<Family>],
    cut: &'a Cut<'a>,
    start: &'a [ContainerId],
    pub builder: Builder,
}

/// What has been cut down so far, by the addresses of its sources, so that loads that shared a table still do.
#[derive(Default)]
struct Tables {
    sizes: FxHashMap<usize, Sizes>,
    by_container: FxHashMap<(usize, Option<AxisId>), Arc<[u32]>>,
    groups: FxHashMap<(usize, AxisId), Arc<Memberships>>,
}

impl<'a> Writer<'a> {
    pub fn new(whole: &'a Graph, families: &'a [Option<Family>], cut: &'a Cut<'a>, start: &'a [ContainerId]) -> Self {
        let [given, initial, home] = cut.starts.each_ref().map(|start| Arc::from(&start[..]));
        let builder = Builder::new(cut.containers.old.len() + usize::from(cut.has_far), given, initial);
        builder.edit(|graph| graph.home = home);
        for (axis, id) in whole.axes.iter().cloned().zip((0..).map(AxisId)) {
            builder.axis(match cut.kept(id).map(|kept| kept.old.clone()) {
                Some(old) => {
                    Axis::new(axis.name().to_owned(), axis.kind(), old.len(), move |key| axis.label(old[key as usize]))
                }
                None => axis,
            });
        }
        Self { whole, families, cut, start, builder }
    }

    /// Gives the copy of each node.
    pub fn copy_all(&mut self) -> Vec<NodeId> {
        let (mut tables, mut at_start) = (Tables::default(), Vec::new());
        self.builder.rebuild(self.whole, |node, copy| {
            let (shape, add) =
                (self.whole.shape(node), |node_copy| self.builder.add(self.whole.shape(node), node_copy).node);
            match copy {
                Node::Constant(_) => add(Node::Constant(self.cut_down(node))),
                Node::Load(load) => self.with_rest(node, add(Node::Load(self.load(&load, &mut tables))), &mut at_start),
                Node::Fold(Fold::Sum, Route::All | Route::Keep(_), _) => self.with_rest(node, add(copy), &mut at_start),
                other => self.builder.add(shape, other).node,
            }
        })
    }

    pub fn finish(self) -> Result<Graph, String> {
        let (open, all) = (self.cut.open as u32, self.builder.inspect(Graph::containers) as u32);
        if all > open {
            let axis = self.builder.axis(Axis::numbered("outside", (all - open) as usize));
            let places = (0..all).map(|at| at.checked_sub(open).unwrap_or(NOWHERE)).collect();
            self.builder.built_in("inside", Rows::new(self.builder.load(Sizes::Unit).by_place(axis, places).expr()));
        }
        let mut graph = self.builder.finish()?;
        // It has no container that stands for none, so its levels are plain ones if the whole has.
        let can_mend = self.whole.placing_levels == 0;
        graph.has_mending_level = self.whole.has_mending_level && can_mend;
        graph.terms.retain(|term| !graph.entries[term.node.index()].is_constant);
        let has_charges = graph.terms.iter().any(|term| Some(term.level) == self.whole.level_of_first_charges());
        graph.constraints.iter_mut().for_each(|constraint| constraint.comes_first &= can_mend && has_charges);
        graph.drop_zeros();
        Ok(graph)
    }

    /// The whole's values of a node, at the keys that are kept.
    fn cut_down(&self, node: NodeId) -> Family {
        let (shape, cut) = (self.whole.shape(node), self.cut);
        let Some(family) = &self.families[node.index()] else { unreachable!("the whole keeps all that is read") };
        let rows = shape.axis(0).and_then(|axis| cut.kept(axis));
        let Some(cells) = family.cells() else {
            let values = |old: &[u32]| Vec::from_iter(old.iter().map(|&key| family.values()[key as usize]));
            return rows.map_or(family.clone(), |rows| Family::dense(values(&rows.old)));
        };
        let run = |&row: &u32| cells.partition_point(|key| key.0 < row)..cells.partition_point(|key| key.0 <= row);
        let runs: Vec<_> = match rows {
            Some(rows) => rows.old.iter().map(run).collect(),
            None => std::iter::once(0..cells.len()).collect(),
        };
        let kept = runs.into_iter().flatten().filter_map(|at| {
            Some((Key(cut.key(shape.axis(0), cells[at].0)?, cut.key(shape.axis(1), cells[at].1)?), family.values()[at]))
        });
        Family::summing(kept.collect(), self.builder.inspect(|graph| graph.sizes(shape)))
    }

    /// A sum over the subproblem, plus what the rest of the whole adds to it.
    fn with_rest(&self, node: NodeId, own: NodeId, at_start: &mut Vec<OnceCell<Family>>) -> NodeId {
        let (shape, all) = (self.whole.shape(node), self.cut_down(node));
        let rest = self.builder.inspect(|graph| {
            let values = Values::resume(graph, self.start, std::mem::take(at_start));
            let rest = difference(&all, values.family(own), graph.sizes(shape));
            *at_start = values.into_families();
            rest
        });
        let rest = self.builder.add(shape, Node::Constant(rest)).node;
        self.builder.add(shape, Node::Zip(ZipOp::Add, own, rest)).node
    }

    fn load(&self, load: &Load, tables: &mut Tables) -> Load {
        let cut = self.cut;
        let mut by_container = |table: &Arc<[u32]>, axis: Option<AxisId>| {
            let of =
                |container: usize| Some(table[container]).filter(|&it| it != NOWHERE).and_then(|it| cut.key(axis, it));
            let new = || cut.by_container(NOWHERE, |container| of(container).unwrap_or(NOWHERE));
            tables.by_container.entry((table.as_ptr().addr(), axis)).or_insert_with(new).clone()
        };
        let place_of = by_container(&load.place_of, load.place_axis);
        let regions = || cut.containers.old.iter().map(|&at| load.region_of[at as usize]);
        let region_of = if regions().eq(cut.containers.old.iter().copied()) {
            self.builder.itself.clone()
        } else if cut.has_far && regions().any(|region| region == NOWHERE) {
            // The containers outside a scope are a region too, and the far one must not be in it.
            let unused = regions().filter(|&region| region != NOWHERE).max().map_or(0, |last| last + 1);
            cut.by_container(unused, |container| load.region_of[container])
        } else {
            by_container(&load.region_of, None)
        };
        let groups = load.groups.as_ref().map(|Groups { axis, of_object }| {
            let new = || {
                let rows = cut.objects.iter().map(|object| of_object.row(object.index())).zip(0..);
                let each = rows.flat_map(|(row, at)| {
                    row.iter().filter_map(move |it| Some((at, (cut.key(Some(*axis), it.0)?, it.1))))
                });
                Arc::new(SparseRows::new(cut.objects.len(), Vec::from_iter(each).into_iter()))
            };
            let known = tables.groups.entry((Arc::as_ptr(of_object).addr(), *axis));
            Groups { axis: *axis, of_object: known.or_insert_with(new).clone() }
        });
        let sizes = tables.sizes.entry(load.sizes.identity()).or_insert_with(|| self.sizes(&load.sizes)).clone();
        Load { sizes, place_of, region_of, groups, ..load.clone() }
    }

    fn sizes(&self, sizes: &Sizes) -> Sizes {
        let objects = self.cut.objects;
        let table = match sizes {
            Sizes::Unit => return Sizes::Unit,
            Sizes::ByPlace(table) => table,
            _ if objects.iter().all(|&object| sizes.of(object, ContainerId(0)) == 1.0) => return Sizes::Unit,
            _ => return Sizes::ByObject(objects.iter().map(|&object| sizes.of(object, ContainerId(0))).collect()),
        };
        let item_of = self.cut.by_container(NOWHERE, |container| table.item_of[container]);
        let mut items = item_of.to_vec();
        items.sort_unstable();
        items.dedup();
        let column = |item: u32| items.binary_search(&item).ok().filter(|_| item != NOWHERE).map(|at| at as u32);
        let rows = objects.iter().map(|&object| table.listed(object)).zip(0..);
        let entries =
            rows.flat_map(|(row, at)| row.iter().filter_map(move |entry| Some((at, (column(entry.0)?, entry.1)))));
        Sizes::ByPlace(Arc::new(PlaceSizes {
            item_of: item_of.iter().map(|&item| column(item).unwrap_or(NOWHERE)).collect(),
            class_of: None,
            entries: SparseRows::new(objects.len(), Vec::from_iter(entries).into_iter()),
            default: self.sizes(&table.default),
            floor: table.floor.as_ref().map(|floor| objects.iter().map(|object| floor[object.index()]).collect()),
        }))
    }
}

fn difference(all: &Family, own: &Family, sizes: [usize; 2]) -> Family {
    let less = |all: f64, own: f64| if (all - own).abs() <= CANCELLED * own.abs() { 0.0 } else { all - own };
    if all.cells().is_none() {
        return Family::dense(Vec::from_iter(all.iter().zip(own.iter()).map(|(all, own)| less(all.1, own.1))));
    } else if all == own {
        return Family::summing(Vec::new(), sizes);
    }
    let only_own = own.iter().filter(|cell| all.get(cell.0).is_none()).map(|(key, value)| (key, -value));
    let cells = all.iter().map(|(key, value)| (key, less(value, own.get(key).unwrap_or(0.0)))).chain(only_own);
    Family::summing(cells.filter(|cell| cell.1 != 0.0).collect(), sizes)
}
