//! A piece of a problem as a graph of its own.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use trimtab_model::{ContainerId, ObjectId};

use super::Builder;
use crate::{
    Axis, AxisId, Counting, Family, Fold, Graph, Groups, Key, Load, NOWHERE, Node, NodeId, Origin, PlaceSizes, Route,
    Shape, Sizes, SparseRows, Term, ZipOp,
};

impl Graph {
    /// The problem of placing `objects` on `containers`, while all other objects stay where `base` has them.
    ///
    /// The new graph numbers objects and containers by their positions in the two lists, and starts from `base`. It
    /// gives each assignment the score that the whole would give, up to rounding. Its axes are those of the whole.
    ///
    /// It is an error if an object or a container is unknown or listed twice, or if an object is in none of `containers`.
    pub fn restrict(
        &self,
        base: &[ContainerId],
        objects: &[ObjectId],
        containers: &[ContainerId],
    ) -> Result<Self, String> {
        if base.len() != self.objects() || base.iter().any(|at| at.index() >= self.containers) {
            return Err("the base is not an assignment of this problem".into());
        }
        let object_at = positions("object", self.objects(), objects.iter().map(|object| object.index()))?;
        let container_at = positions("container", self.containers, containers.iter().map(|at| at.index()))?;
        let start = objects.iter().map(|object| match container_at[base[object.index()].index()] {
            NOWHERE => Err(format!("object {} is in none of the piece's containers", object.0)),
            position => Ok(ContainerId(position)),
        });
        let start: Arc<[ContainerId]> = start.collect::<Result<_, _>>()?;
        let builder = Builder::new(containers.len(), start.clone(), start);
        builder.rebuild(self, |builder, load, shape| {
            Restriction { whole: self, base, objects, containers, object_at: &object_at, builder }.load_of(load, shape)
        })
    }

    /// The problem of coming closest to feasible: nothing is required, and the objective is how far the requirements
    /// are missed in all. A piece of it can make progress even while a row outside the piece is broken.
    #[must_use]
    pub fn shortfall(&self) -> Self {
        let terms = self.requirements.iter().map(|rule| Term { node: rule.node, weight: 1.0, level: 0 }).collect();
        Self { levels: 1, has_mending_level: false, terms, requirements: Vec::new(), ..self.clone() }
    }
}

/// For each of `count` indices, its position in `listed`, or [`NOWHERE`].
fn positions(noun: &str, count: usize, listed: impl Iterator<Item = usize>) -> Result<Vec<u32>, String> {
    let mut positions = vec![NOWHERE; count];
    for (index, position) in listed.zip(0..) {
        match positions.get_mut(index) {
            Some(slot) if *slot == NOWHERE => *slot = position,
            Some(_) => return Err(format!("the piece lists {noun} {index} twice")),
            None => return Err(format!("the piece lists {noun} {index}, but the problem has {count}")),
        }
    }
    Ok(positions)
}

struct Restriction<'a> {
    whole: &'a Graph,
    base: &'a [ContainerId],
    objects: &'a [ObjectId],
    containers: &'a [ContainerId],
    object_at: &'a [u32],
    builder: &'a Builder,
}

impl Restriction<'_> {
    fn add(&self, shape: Shape, node: Node) -> NodeId {
        self.builder.draft.borrow_mut().add(shape, node)
    }

    fn load_of(&self, load: &Load, shape: Shape) -> NodeId {
        let fixed = self.add(shape, Node::Constant(self.fixed_part(load, shape)));
        let parts = self.free_parts(load, shape).into_iter().flatten();
        parts.fold(fixed, |sum, part| self.add(shape, Node::Zip(ZipOp::Add, part, sum)))
    }

    /// Summed afresh: taking the free objects from the whole would leave rounding where there should be nothing.
    fn fixed_part(&self, load: &Load, shape: Shape) -> Family {
        let mut cells = Vec::new();
        let mut line = vec![0.0; if shape.is_grid() { 0 } else { self.whole.keys(shape) }];
        load.for_each_object(self.whole.objects(), |object| {
            if self.object_at[object.index()] == NOWHERE {
                load.cells(self.whole, object, self.base[object.index()], |key, size| match shape {
                    Shape::Grid(..) => cells.push((key, size)),
                    _ => line[key.0 as usize] += size,
                });
            }
        });
        if shape.is_grid() { Family::summing(cells, self.whole.sizes(shape)) } else { Family::dense(line) }
    }

    /// What the free objects add where they are, and what they add at the place that they came from.
    ///
    /// That place may lie outside the piece, so both are tabulated, and no load of the piece looks at an origin.
    fn free_parts(&self, load: &Load, shape: Shape) -> [Option<NodeId>; 2] {
        let place_of: Arc<[u32]> = match load.place_axis {
            Some(_) => self.containers.iter().map(|at| load.place_of[at.index()]).collect(),
            None => self.builder.everywhere.clone(),
        };
        let mut here = vec![vec![0.0; self.containers.len()]; self.objects.len()];
        let (mut behind, mut came_from) = (here.clone(), vec![NOWHERE; self.objects.len()]);
        for (row, &object) in self.objects.iter().enumerate() {
            for (column, &container) in self.containers.iter().enumerate() {
                load.places(self.whole, object, container, |place, size| {
                    if place == place_of[column] {
                        here[row][column] += size;
                    } else {
                        (behind[row][column], came_from[row]) = (size, place);
                    }
                });
            }
        }
        let groups = load.groups.as_ref().map(|groups| {
            let rows = self.objects.iter().map(|object| groups.of_object.row(object.index())).zip(0..);
            self.groups(groups.axis, rows.flat_map(|(row, at)| row.iter().map(move |&entry| (at, entry))))
        });
        let behind = self.sizes(&behind).map(|sizes| self.left_behind(load, shape, sizes, &came_from));
        [self.sizes(&here).map(|sizes| self.load(shape, sizes, (load.place_axis, place_of), groups)), behind]
    }

    /// An object's cells at the place that it came from do not depend on where it is now, so they serve as its groups.
    fn left_behind(&self, load: &Load, shape: Shape, sizes: Sizes, came_from: &[u32]) -> NodeId {
        let origins = came_from.iter().zip(0..).filter(|origin| *origin.0 != NOWHERE);
        let by_group = |axis: AxisId, members: Vec<(u32, (u32, f64))>| {
            let groups = self.groups(axis, members.into_iter());
            self.load(Shape::Line(axis), sizes, (None, self.builder.everywhere.clone()), Some(groups))
        };
        if let Shape::Line(axis) = shape {
            return by_group(axis, origins.map(|(&place, row)| (row, (place, 1.0))).collect());
        }
        let (mut cells, mut index_of, mut members) = (Vec::new(), FxHashMap::default(), Vec::new());
        for (&place, row) in origins {
            let object = self.objects[row as usize];
            for &(group, factor) in load.groups.iter().flat_map(|groups| groups.of_object.row(object.index())) {
                let index = *index_of.entry((group, place)).or_insert_with(|| {
                    cells.push(Key::with(load.group_side(), group, place));
                    cells.len() as u32 - 1
                });
                members.push((row, (index, factor)));
            }
        }
        let line = by_group(self.builder.axis(Axis::numbered("origin", cells.len())), members);
        self.add(shape, Node::Fold(Fold::Sum, Route::Scatter(cells.into()), line))
    }

    fn groups(&self, axis: AxisId, members: impl Iterator<Item = (u32, (u32, f64))> + Clone) -> Groups {
        Groups { axis, of_object: Arc::new(SparseRows::new(self.objects.len(), members)) }
    }

    /// The sizes in a table of object × container, unless all are 0.
    fn sizes(&self, table: &[Vec<f64>]) -> Option<Sizes> {
        table.iter().flatten().find(|&&size| size != 0.0)?;
        if table.iter().all(|row| row.iter().all(|&size| size == row[0])) {
            return Some(Sizes::ByObject(table.iter().map(|row| row[0]).collect()));
        }
        let entries = table.iter().zip(0..).flat_map(|(row, object)| {
            row.iter().zip(0..).filter(|cell| *cell.0 != 0.0).map(move |(&size, at)| (object, (at, size)))
        });
        Some(Sizes::ByPlace(Arc::new(PlaceSizes {
            item_of: self.builder.itself.clone(),
            class_of: None,
            entries: SparseRows::new(table.len(), entries),
            default: Sizes::Listed([].into()),
            floor: None,
        })))
    }

    fn load(&self, shape: Shape, sizes: Sizes, places: (Option<AxisId>, Arc<[u32]>), groups: Option<Groups>) -> NodeId {
        let ((place_axis, place_of), region_of) = (places, self.builder.itself.clone());
        let (counting, origin) = (Counting::After, Origin::Initial);
        self.add(shape, Node::Load(Load { sizes, place_axis, place_of, groups, counting, origin, region_of }))
    }
}
