//! What an object adds to a lane by being in a container, rather than far away.

use std::sync::Arc;

use trimtab_ir::{Counting, Graph, Load, NOWHERE, PlaceSizes, Sizes};
use trimtab_model::{ContainerId, ObjectId};

/// A table with a size for every object in every place is kept up to this many entries for each that was listed.
const DENSE_FACTOR: usize = 4;

#[derive(Debug)]
enum Table {
    Unit,
    Fixed(Arc<[f64]>),
    /// One row for each column of the source, and a last one for the containers outside it.
    Dense {
        row_of: Vec<u32>,
        sizes: Vec<f64>,
        objects: usize,
    },
    Sparse(SparseTable),
    ByClass(ClassTable),
}

/// A table whose rows are shared by many objects, written out in full.
#[derive(Debug)]
struct ClassTable {
    table: Arc<PlaceSizes>,
    column_of: Vec<u32>,
    /// For each object: where its row starts, and its size wherever that has none.
    rows: Vec<(usize, f64)>,
    /// Not a number where nothing is listed.
    cells: Vec<f64>,
}

impl ClassTable {
    /// `column_of` is below `columns`.
    fn new(table: &Arc<PlaceSizes>, class_of: &[u32], column_of: Vec<u32>, columns: usize) -> Self {
        let classes = table.entries.rows();
        let mut cells = vec![f64::NAN; (classes + 1) * columns];
        for (class, (column, size)) in table.entries.iter().filter(|entry| (entry.1.0 as usize) < columns - 1) {
            cells[class as usize * columns + column as usize] = size;
        }
        let row = |(&class, object): (&u32, u32)| {
            ((class as usize).min(classes) * columns, table.default.of(ObjectId(object), ContainerId(0)))
        };
        Self { table: table.clone(), column_of, rows: class_of.iter().zip(0..).map(row).collect(), cells }
    }

    #[inline(always)]
    fn size(&self, object: ObjectId, at: ContainerId) -> f64 {
        let (row, elsewhere) = self.rows[object.index()];
        let listed = self.cells[row + self.column_of[at.index()] as usize];
        self.table.floored(object, if listed.is_nan() { elsewhere } else { listed })
    }
}

/// A table that lists few places for each object, and tells at a glance that most are not among them.
#[derive(Debug)]
struct SparseTable {
    table: Arc<PlaceSizes>,
    /// For each object: a bit for each listed column, modulo 64, and its size everywhere else.
    glance: Vec<(u64, f64)>,
}

impl SparseTable {
    fn new(table: &Arc<PlaceSizes>, objects: usize) -> Self {
        let glance = |object| {
            let listed = table.listed(object).iter().fold(0, |bits, entry| bits | 1 << (entry.0 % 64));
            (listed, table.floored(object, table.default.of(object, ContainerId(0))))
        };
        Self { table: table.clone(), glance: (0..objects as u32).map(ObjectId).map(glance).collect() }
    }

    #[inline(always)]
    fn size(&self, object: ObjectId, at: ContainerId) -> f64 {
        let (column, (listed, elsewhere)) = (self.table.item_of[at.index()], self.glance[object.index()]);
        if listed >> (column % 64) & 1 == 0 {
            return elsewhere;
        }
        let entries = self.table.listed(object);
        // Counting a short list has no branch to mispredict.
        let position = match entries.len() {
            ..=16 => entries.iter().filter(|entry| entry.0 < column).count(),
            _ => entries.partition_point(|entry| entry.0 < column),
        };
        let found = entries.get(position).filter(|entry| entry.0 == column);
        found.map_or(elsewhere, |entry| self.table.floored(object, entry.1))
    }
}

#[derive(Debug)]
pub(super) struct Presence {
    table: Table,
    counting: Counting,
    start: Arc<[ContainerId]>,
    region_of: Arc<[u32]>,
    /// For each object, the region of its start; empty if that does not matter.
    home: Vec<u32>,
}

/// Whether a move changes only the cells of the places that it leaves and enters.
pub(crate) fn is_local(load: &Load) -> bool {
    if !matches!(load.counting, Counting::During | Counting::Old) {
        return true;
    }
    // An object that leaves its region adds to the place of its start, which must be the place that it left.
    let mut place_of_region = rustc_hash::FxHashMap::default();
    let mut pairs = load.region_of.iter().zip(load.place_of.iter());
    pairs.all(|(region, place)| *place_of_region.entry(region).or_insert(place) == place)
}

impl Presence {
    pub fn new(graph: &Graph, load: &Load) -> Self {
        let (start, objects) = (graph.start(load.origin).clone(), graph.objects());
        let all = || (0..objects as u32).map(ObjectId);
        let table = match &load.sizes {
            Sizes::Unit => Table::Unit,
            Sizes::ByObject(sizes) => Table::Fixed(sizes.clone()),
            Sizes::Listed(_) => Table::Fixed(all().map(|object| load.sizes.of(object, ContainerId(0))).collect()),
            Sizes::ByPlace(table) => {
                let outside = table.item_of.iter().filter(|&&item| item != NOWHERE).max().map_or(0, |last| last + 1);
                let row_of: Vec<u32> = table.item_of.iter().map(|&item| item.min(outside)).collect();
                let columns = outside as usize + 1;
                let is_small = |rows: usize| columns * rows <= DENSE_FACTOR * table.entries.entries().len() + (1 << 16);
                if let Some(class_of) = table.class_of.as_ref().filter(|_| is_small(table.entries.rows())) {
                    Table::ByClass(ClassTable::new(table, class_of, row_of, columns))
                } else if !is_small(objects) {
                    Table::Sparse(SparseTable::new(table, objects))
                } else {
                    let mut sample = vec![ContainerId(0); columns];
                    row_of.iter().zip(0..).for_each(|(&row, container)| sample[row as usize] = ContainerId(container));
                    let sizes = sample.iter().flat_map(|&at| all().map(move |object| load.sizes.of(object, at)));
                    Table::Dense { row_of, sizes: sizes.collect(), objects }
                }
            }
            _ => unreachable!("the screen knows every kind of size"),
        };
        let homes = start.iter().filter(|_| load.counting != Counting::After);
        let home = homes.map(|container| load.region_of[container.index()]).collect();
        Self { table, counting: load.counting, start, region_of: load.region_of.clone(), home }
    }

    /// Something that depends on all that is read first for an object.
    #[inline]
    pub fn probe(&self, object: ObjectId) -> u64 {
        self.size(object, ContainerId(0)).to_bits() ^ u64::from(self.home.get(object.index()).copied().unwrap_or(0))
    }

    /// Whether it is the same in every container.
    #[inline]
    pub fn is_fixed(&self) -> bool {
        self.counting == Counting::After && matches!(self.table, Table::Unit | Table::Fixed(_))
    }

    #[inline(always)]
    fn size(&self, object: ObjectId, at: ContainerId) -> f64 {
        match &self.table {
            Table::Unit => 1.0,
            Table::Fixed(sizes) => sizes[object.index()],
            Table::Dense { row_of, sizes, objects } => sizes[row_of[at.index()] as usize * objects + object.index()],
            Table::Sparse(table) => table.size(object, at),
            Table::ByClass(table) => table.size(object, at),
        }
    }

    #[inline(always)]
    pub fn of(&self, object: ObjectId, at: ContainerId) -> f64 {
        let size = self.size(object, at);
        if self.counting == Counting::After { size } else { self.counted(object, at, size) }
    }

    #[inline(always)]
    fn counted(&self, object: ObjectId, at: ContainerId, size: f64) -> f64 {
        let is_home = self.home[object.index()] == self.region_of[at.index()];
        let left_behind = || self.size(object, self.start[object.index()]);
        match (self.counting, is_home) {
            (Counting::After, _) | (Counting::During | Counting::New, false) | (Counting::Stayed, true) => size,
            (Counting::During, true) => size - left_behind(),
            (Counting::Old, true) => -left_behind(),
            _ => 0.0,
        }
    }

    /// [`Self::of`] in each of `containers`.
    #[inline(always)]
    pub fn at_each(&self, object: ObjectId, containers: &[ContainerId], out: &mut [f64]) {
        let pairs = out.iter_mut().zip(containers);
        if self.counting == Counting::After || !matches!(self.table, Table::Unit | Table::Fixed(_)) {
            return pairs.for_each(|(out, &at)| *out = self.of(object, at));
        }
        let (home, start) = (self.home[object.index()], self.start[object.index()]);
        let at_home = self.of(object, start);
        let away =
            if matches!(self.counting, Counting::During | Counting::New) { self.size(object, start) } else { 0.0 };
        pairs.for_each(|(out, at)| *out = if self.region_of[at.index()] == home { at_home } else { away });
    }

    /// [`Self::of`] for each of `objects`.
    #[inline(always)]
    pub fn of_each(&self, objects: &[ObjectId], at: ContainerId, out: &mut [f64]) {
        let gather = |sizes: &[f64], out: &mut [f64]| {
            out.iter_mut().zip(objects).for_each(|(out, object)| *out = sizes[object.index()]);
        };
        match &self.table {
            Table::Unit => out.fill(1.0),
            Table::Fixed(sizes) => gather(sizes, out),
            Table::Dense { row_of, sizes, objects } => gather(&sizes[row_of[at.index()] as usize * objects..], out),
            Table::Sparse(table) => out.iter_mut().zip(objects).for_each(|(out, &one)| *out = table.size(one, at)),
            Table::ByClass(table) => out.iter_mut().zip(objects).for_each(|(out, &one)| *out = table.size(one, at)),
        }
        let pairs = out.iter_mut().zip(objects);
        match (self.counting, &self.table) {
            (Counting::After, _) => {}
            (Counting::New, _) | (Counting::During, Table::Unit | Table::Fixed(_)) => {
                let region = self.region_of[at.index()];
                pairs.for_each(|(out, object)| *out *= f64::from(u8::from(self.home[object.index()] != region)));
            }
            _ => pairs.for_each(|(out, &object)| *out = self.counted(object, at, *out)),
        }
    }
}
