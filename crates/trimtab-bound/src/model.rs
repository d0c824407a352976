//! A relaxed level: linear costs of loads, and rows that hold single cells of loads below variables that have costs.

use rustc_hash::FxHashMap;
use trimtab_ir::{Counting, Graph, Key, Load, NOWHERE, Node, NodeId, Sizes, SparseRows};

use crate::params::ROUNDING;

/// A sum that knows how much has cancelled in it.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sum {
    value: f64,
    /// What the additions have rounded away.
    lost: f64,
    magnitude: f64,
}

impl Sum {
    #[inline]
    pub fn add(&mut self, part: f64) {
        self.add_cancelled(part, part.abs());
    }

    /// Adds a part that is itself a sum of parts as large as `magnitude`.
    #[inline]
    pub fn add_cancelled(&mut self, part: f64, magnitude: f64) {
        let before = std::mem::replace(&mut self.value, 0.0);
        self.value = before + part;
        self.lost += if before.abs() >= part.abs() { before - self.value + part } else { part - self.value + before };
        self.magnitude += magnitude;
    }

    /// No more than the true sum.
    pub fn low(self) -> f64 {
        Some(self.value + self.lost - ROUNDING * self.magnitude)
            .filter(|low| low.is_finite())
            .unwrap_or(f64::NEG_INFINITY)
    }
}

/// A value from `low` to `high`, which costs `weight × value^power`. A hinge is one above a single row, a peak one
/// above many, and a limit one that is 0.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Variable {
    pub low: f64,
    pub high: f64,
    pub weight: f64,
    pub power: f64,
}

impl Variable {
    pub const LIMIT: Self = Self { low: 0.0, high: 0.0, weight: 0.0, power: 1.0 };

    pub fn above(low: f64, weight: f64) -> Self {
        Self { low, high: f64::INFINITY, weight, power: 1.0 }
    }

    /// Whether it stays at its least whatever its rows may earn, as a hinge and a limit do.
    pub fn is_flat(self) -> bool {
        self.power == 1.0 && (self.high.is_infinite() || self.high == self.low)
    }

    /// The most that the prices of its rows may add up to.
    pub fn most_price(self) -> f64 {
        if self.high.is_infinite() && self.power == 1.0 { self.weight } else { f64::INFINITY }
    }

    /// Its cheapest value when each unit earns `price`.
    pub fn cheapest(self, price: f64) -> f64 {
        match self.power {
            1.0 if price <= self.weight || self.high.is_infinite() => self.low,
            1.0 => self.high,
            power => (price / (power * self.weight)).powf(1.0 / (power - 1.0)),
        }
    }

    pub fn cost(self, value: f64) -> f64 {
        self.weight * if self.power == 1.0 { value } else { value.powf(self.power) }
    }
}

/// `scale × cell + shift ≤ variable`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Row {
    pub cell: u32,
    pub variable: u32,
    pub scale: f64,
    pub shift: f64,
}

/// The cells of a load that has rows.
pub(crate) struct Priced<'a> {
    pub node: NodeId,
    pub load: &'a Load,
    pub cells: Cells,
}

pub(crate) enum Cells {
    /// One for each of its places, from this one on. After those comes its *pool*: what objects bring to places that are
    /// not listed for them. That is priced as the cheapest of the `open` cells, or as 0 if that is less and `can_vanish`.
    ByPlace { first: u32, pool: u32, open: Vec<u32>, can_vanish: bool },
    /// Some of those of a load by group. No price is negative, so any other cell is as cheap as can be.
    Listed(FxHashMap<Key, u32>),
}

/// A charge for each place in use.
pub(crate) struct Opening {
    /// By container; [`NOWHERE`] where there is none.
    pub variable_of: Vec<u32>,
    /// By object: whether it puts a place in use.
    pub opens: Vec<bool>,
    /// If every open container has a charge of its own: the loads that only such objects are in, and that have a limit in
    /// each of those containers, with those limits in order.
    pub limited: Vec<(NodeId, Vec<f64>)>,
}

pub(crate) struct Model<'a> {
    pub graph: &'a Graph,
    /// By container: whether any object can be in it.
    pub is_open: Vec<bool>,
    pub constant: Sum,
    /// Loads without groups, each with the cost of a unit at each place.
    pub linear: Vec<(NodeId, Vec<f64>)>,
    pub variables: Vec<Variable>,
    pub rows: Vec<Row>,
    pub loads: Vec<Priced<'a>>,
    /// By cell: the most that it can hold.
    pub ceilings: Vec<f64>,
    /// Cell → its rows, those that start to cost at the lowest load first.
    pub rows_of: SparseRows<u32>,
    pub opening: Option<Opening>,
    /// Whether the constant and the linear costs are all that the level has, and not an under-estimate.
    pub is_exact: bool,
    /// Whether every object has an offer for every container.
    pub is_complete: bool,
}

pub(crate) fn load_of(graph: &Graph, node: NodeId) -> &Load {
    let Node::Load(load) = graph.node(node) else { unreachable!("only loads have cells") };
    load
}

/// Whether each object adds the same to one place, wherever it is.
pub(crate) fn is_fixed(load: &Load) -> bool {
    load.counting == Counting::After && load.groups.is_none() && !matches!(load.sizes, Sizes::ByPlace(_))
}

impl<'a> Model<'a> {
    pub fn variable(&mut self, variable: Variable) -> u32 {
        self.variables.push(variable);
        self.variables.len() as u32 - 1
    }

    pub fn new_cell(&mut self) -> u32 {
        self.ceilings.push(f64::INFINITY);
        self.ceilings.len() as u32 - 1
    }

    /// The cell of a load at a key, which is added if need be.
    pub fn cell(&mut self, node: NodeId, key: Key) -> u32 {
        let at = self.loads.iter().position(|priced| priced.node == node).unwrap_or_else(|| self.add_load(node));
        let next = self.ceilings.len() as u32;
        let cell = match &mut self.loads[at].cells {
            Cells::ByPlace { first, .. } => *first + key.0,
            Cells::Listed(cells) => *cells.entry(key).or_insert(next),
        };
        if cell == next { self.new_cell() } else { cell }
    }

    fn add_load(&mut self, node: NodeId) -> usize {
        let (load, first) = (load_of(self.graph, node), self.ceilings.len() as u32);
        let mut cells = Cells::Listed(FxHashMap::default());
        if load.groups.is_none() {
            let (pool, mut open) = (first + self.graph.keys(self.graph.shape(node)) as u32, self.open_places(load));
            let can_vanish = open.pop_if(|place| *place == NOWHERE).is_some();
            self.ceilings.resize(pool as usize + 1, f64::INFINITY);
            cells =
                Cells::ByPlace { first, pool, open: open.into_iter().map(|place| first + place).collect(), can_vanish };
        }
        self.loads.push(Priced { node, load, cells });
        self.loads.len() - 1
    }

    /// The places of the open containers, in order; last, [`NOWHERE`] if one has none.
    pub fn open_places(&self, load: &Load) -> Vec<u32> {
        let open = load.place_of.iter().zip(&self.is_open).filter(|pair| *pair.1);
        let mut places: Vec<_> = open.map(|pair| *pair.0).collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    /// Whether a load can have a row with this scale. What an object adds where it has no offer is only known to be no
    /// less than some amount, unless sizes are plain, so only then may more of it be better.
    pub fn admits(&self, node: NodeId, scale: f64) -> bool {
        let load = load_of(self.graph, node);
        let has_room = self.loads.len() < 2 * crate::params::MOST_LOADS || self.loads.iter().any(|it| it.node == node);
        has_room && (self.is_complete || (self.graph.range(node).low >= 0.0 && (scale >= 0.0 || is_fixed(load))))
    }

    /// Must follow the last row.
    pub fn index_rows(&mut self) {
        let start = |row: &Row| (self.variables[row.variable as usize].low - row.shift) / row.scale;
        let mut order: Vec<_> = self.rows.iter().zip(0..).map(|(row, at)| (row.cell, start(row), at)).collect();
        order.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        self.rows_of = SparseRows::new(self.ceilings.len(), order.iter().map(|&(cell, _, at)| (cell, at)));
    }

    /// The least that the level can be with no charge paid for any place in use.
    pub fn least(&self) -> Sum {
        let mut sum = self.least_without_rows();
        self.variables.iter().for_each(|variable| sum.add(variable.cost(variable.low)));
        sum
    }

    /// The constant, with each linear cost at the least that its load's range allows.
    pub fn least_without_rows(&self) -> Sum {
        let mut sum = self.constant;
        for (node, costs) in &self.linear {
            let range = self.graph.range(*node);
            costs.iter().for_each(|cost| sum.add((cost * range.low).min(cost * range.high)));
        }
        sum
    }
}
