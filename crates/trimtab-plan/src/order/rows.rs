//! The rows that some order of the bundles could break, and what keeps them whole.
//!
//! Each cell of a load stays within a range, whatever the order. A row that holds throughout those ranges needs nothing.
//! Most others hold if a few cells stay within what they reach in the given sequence, which pools ensure. For the rest,
//! the bundles that matter to the row keep their sequence.

use trimtab_ir::{Interval, Key, Node, NodeId, TOLERANCE, Values};

use super::pool::{Chain, Pool, Subject, Use};
use crate::bundles::Bundles;
use crate::ranges::{Evaluator, Given, Ranges};
use crate::rules::Rules;
use crate::ties::nodes_under;

/// Each entry is traced about this often before the rows that are left are taken as one.
const TRACES: usize = 20;
/// The share of a cell's values that is only rounding.
const ROUNDING: f64 = 1e-12;

/// A cell of a load that some bundles change.
struct Cell {
    node: NodeId,
    key: Key,
    start: f64,
    /// Each bundle's change, in their order.
    changes: Vec<(u32, f64)>,
}

impl Cell {
    fn rounding(&self) -> f64 {
        ROUNDING * (self.start.abs() + self.changes.iter().map(|change| change.1.abs()).sum::<f64>())
    }

    /// From so much below the start to so much above.
    fn range(&self, [below, above]: [f64; 2]) -> Given {
        let tidy = |value: f64| if value.abs() <= 4.0 * self.rounding() { 0.0 } else { value };
        (self.node, self.key, Interval::new(tidy(self.start - below), tidy(self.start + above)))
    }

    /// How far it can go in a direction in any order.
    fn reach(&self, sign: f64) -> f64 {
        self.changes.iter().map(|change| (sign * change.1).max(0.0)).sum()
    }

    /// How far it goes in the given sequence.
    fn seen(&self, sign: f64) -> f64 {
        self.changes.iter().fold((0.0, 0.0_f64), |(now, most), it| (now + sign * it.1, most.max(now + sign * it.1))).1
    }

    /// The pool that keeps it to that.
    fn pool(&self, sign: f64, subject: Subject) -> Pool {
        let used = |&(bundle, change): &(u32, f64)| Use {
            bundle,
            takes: (sign * change).max(0.0),
            gives: (-sign * change).max(0.0),
        };
        Pool {
            subject,
            free: self.seen(sign),
            rounding: self.rounding(),
            uses: self.changes.iter().map(used).collect(),
        }
    }
}

/// Rows that the ranges of the cells do not prove, and the cells that they depend on.
struct Suspect {
    constraint: usize,
    /// `None` if they are many, or not known one by one.
    row: Option<(NodeId, Key)>,
    cells: Vec<usize>,
}

const SIGNS: [f64; 2] = [-1.0, 1.0];

pub(super) struct Rows<'a> {
    evaluator: Evaluator<'a>,
    /// The loads that the room in flight keeps below their limits.
    ceilings: Vec<(NodeId, &'a [f64])>,
    cells: Vec<Cell>,
    suspects: Vec<Suspect>,
}

impl<'a> Rows<'a> {
    pub fn new(rules: &'a Rules, start: &'a Values<'a>, bundles: &Bundles) -> Self {
        let nodes = nodes_under(&rules.graph, rules.graph.requirements().iter().map(|must| must.node));
        let mut rows = Self {
            cells: nodes.iter().flat_map(|&node| cells_of(start, node, bundles)).collect(),
            evaluator: Evaluator::new(start, nodes),
            ceilings: rules.ceilings.iter().map(|ceiling| (ceiling.load, &ceiling.most[..])).collect(),
            suspects: Vec::new(),
        };
        let given: Vec<_> = rows.cells.iter().map(|cell| cell.range(SIGNS.map(|sign| cell.reach(sign)))).collect();
        rows.find_suspects(&rows.evaluator.evaluate(&given, &rows.ceilings));
        rows
    }

    fn find_suspects(&mut self, ranges: &Ranges) {
        let (graph, mut seen_by) = (self.evaluator.base.graph(), vec![usize::MAX; ranges.entries.len()]);
        for must in graph.requirements() {
            let Some(entries) = ranges.of(must.node) else {
                let loads = nodes_under(graph, [must.node].into_iter());
                let cells = (0..self.cells.len()).filter(|&at| loads.binary_search(&self.cells[at].node).is_ok());
                self.suspects.push(Suspect { constraint: must.constraint, row: None, cells: cells.collect() });
                continue;
            };
            let (mut visits, mut is_lumped) = (0, false);
            for entry in entries.filter(|&at| ranges.entries[at].range.high > TOLERANCE) {
                if !is_lumped {
                    is_lumped = visits > TRACES * ranges.entries.len();
                    let row = (!is_lumped).then_some((must.node, ranges.entries[entry].key));
                    self.suspects.push(Suspect { constraint: must.constraint, row, cells: Vec::new() });
                }
                let number = self.suspects.len() - 1;
                let is_new = |at: usize| {
                    visits += 1;
                    std::mem::replace(&mut seen_by[at], number) != number
                };
                ranges.trace(entry, is_new, &mut self.suspects[number].cells);
            }
        }
    }

    /// Leaves as suspects those that do not hold while each cell goes as far as `reach(cell, sign)`, and gives the others.
    fn clear(&mut self, mut reach: impl FnMut(&Cell, f64) -> f64) -> Vec<Suspect> {
        let mut cells: Vec<_> = self.suspects.iter().filter(|it| it.row.is_some()).flat_map(|it| &it.cells).collect();
        cells.sort_unstable();
        cells.dedup();
        let range = |&at: &usize| self.cells[at].range(SIGNS.map(|sign| reach(&self.cells[at], sign)));
        let ranges = self.evaluator.evaluate(&Vec::from_iter(cells.into_iter().map(range)), &self.ceilings);
        let holds =
            |(node, key)| ranges.of(node).is_some() && ranges.at(node, key).is_none_or(|it| it.high <= TOLERANCE);
        self.suspects.extract_if(.., |suspect| suspect.row.is_some_and(holds)).collect()
    }

    /// Adds what keeps every row whole.
    pub fn keep(mut self, pools: &mut Vec<Pool>, chains: &mut Vec<Chain>) {
        let mut is_kept = vec![[false; 2]; self.cells.len()];
        // Holding a cell on a side that no row minds would only make moves wait.
        for sides in [[false, true], [true, false], [true, true]] {
            let reach =
                |cell: &Cell, sign| if sides[usize::from(sign > 0.0)] { cell.seen(sign) } else { cell.reach(sign) };
            for suspect in if self.suspects.is_empty() { Vec::new() } else { self.clear(reach) } {
                for (&at, side) in suspect.cells.iter().flat_map(|at| [(at, 0), (at, 1)]).filter(|it| sides[it.1]) {
                    let is_new = !std::mem::replace(&mut is_kept[at][side], true);
                    pools.extend(is_new.then(|| self.cells[at].pool(SIGNS[side], suspect.subject())));
                }
            }
        }
        chains.extend(self.chains());
    }

    /// The chains that are needed if `needed(pool)` is the most that any order takes of a pool.
    pub fn chains_given(mut self, mut needed: impl FnMut(&Pool) -> f64) -> Vec<Chain> {
        let subject = Subject::Row(0, None);
        self.clear(|cell, sign| (needed(&cell.pool(sign, subject)) - 2.0 * cell.rounding()).max(0.0));
        self.chains()
    }

    fn chains(&self) -> Vec<Chain> {
        let chain = |suspect: &Suspect| {
            let changes = suspect.cells.iter().flat_map(|&at| &self.cells[at].changes);
            let mut bundles: Vec<_> = changes.map(|change| change.0).collect();
            bundles.sort_unstable();
            bundles.dedup();
            Chain { subject: suspect.subject(), bundles }
        };
        self.suspects.iter().map(chain).collect()
    }
}

impl Suspect {
    fn subject(&self) -> Subject {
        Subject::Row(self.constraint, self.row)
    }
}

/// Sorted by key. There are none unless the node is a load.
fn cells_of(start: &Values<'_>, node: NodeId, bundles: &Bundles) -> Vec<Cell> {
    let Node::Load(load) = start.graph().node(node) else { return Vec::new() };
    let mut changes = Vec::new();
    for (bundle, step) in bundles.planned().flat_map(|(bundle, steps)| steps.iter().map(move |step| (bundle, step))) {
        load.cells(start.graph(), step.object, step.from, |key, size| changes.push((key, bundle, -size)));
        load.cells(start.graph(), step.object, step.to, |key, size| changes.push((key, bundle, size)));
    }
    changes.sort_by_key(|change| change.0);
    let cell = |run: &[(Key, u32, f64)]| {
        let by_bundle = run.chunk_by(|a, b| a.1 == b.1).map(|run| (run[0].1, run.iter().map(|it| it.2).sum::<f64>()));
        let (key, changes) = (run[0].0, Vec::from_iter(by_bundle.filter(|change| change.1 != 0.0)));
        (!changes.is_empty()).then(|| Cell { node, key, start: start.at(node, key), changes })
    };
    changes.chunk_by(|a, b| a.0 == b.0).filter_map(cell).collect()
}
