//! One assignment, and everything that follows from it.

use std::sync::Arc;

use trimtab_ir::{Key, Values};
use trimtab_model::{ContainerId, ObjectId};

use crate::general::General;
use crate::kernel::{Kernel, Ledger, Workspace};
use crate::rows::{RowSet, Rows, Subject};
use crate::small_groups::SmallGroups;
use crate::trial::{Move, Trial, VANISHED};
use crate::{Channel, Placement, Program, Screen};

/// What this many moves read is fetched together, and is still in the cache when it is needed.
const FOLLOWED_AT_ONCE: usize = 128;

/// A sum with more broken rows than this is not listed row by row.
const MOST_LISTED_ROWS: f64 = 4e6;

/// Prices moves and applies them, in time that follows what they touch.
#[derive(Clone, Debug)]
pub struct Engine {
    program: Arc<Program>,
    placement: Placement,
    screen: Screen,
    rest: Rest,
    rows: Rows,
    weights: Vec<f64>,
    /// Each channel's total at the last [`Self::mark`], and its change since.
    marked: Vec<f64>,
    /// What rounding has left out of `marked`: a total that starts at 10⁸ would lose a million gains of 10⁻⁸.
    carried: Vec<f64>,
    changes: Vec<f64>,
}

#[derive(Clone, Debug)]
struct Rest {
    kernels: Vec<Kernel>,
    groups: Vec<SmallGroups>,
    general: General,
    space: Workspace,
    reached: Vec<u32>,
}

impl Rest {
    #[inline]
    fn run<const KEEP: bool>(&mut self, program: &Program, trial: &Trial<'_>, sink: &mut impl FnMut(Channel, f64)) {
        self.space.excesses.clear();
        program.kernel_reach.for_each(trial.moves, &mut self.reached, |at| {
            self.space.kernel = at;
            self.kernels[at].run::<KEEP>(&program.kernels[at], trial, &mut self.space, sink);
        });
        program.group_reach.for_each(trial.moves, &mut self.reached, |at| {
            self.groups[at].run::<KEEP>(&program.groups[at], trial, |group, channel, change| {
                if channel == Channel::EXCESS {
                    self.space.excesses.push(((RowSet::Groups(at as u32), Key(group, 0)), change));
                }
                sink(channel, change);
            });
        });
        if program.general.stages() > 0 {
            self.general.run(&program.general, trial, KEEP).iter().for_each(|&(channel, change)| sink(channel, change));
            self.space.excesses.extend(&self.general.excesses);
        }
    }
}

impl Engine {
    /// An engine at `assignment`, with every weight 0.
    pub fn new(program: Arc<Program>, assignment: &[ContainerId]) -> Self {
        let graph = &program.graph;
        let values = Values::new(graph, assignment);
        let zeros = vec![0.0; Channel::count(graph.levels())];
        let mut marked = zeros.clone();
        for summand in &program.summands {
            let total = if summand.counts { values.broken_keys(summand.node) } else { values.total(summand.node) };
            marked[summand.channel.index()] += summand.weight * total;
        }
        let mut rows = Rows::default();
        let groups = program.groups.iter().zip(0..).map(|(plan, at)| {
            SmallGroups::new(plan, graph, assignment, |group, channel, value| {
                if channel == Channel::EXCESS {
                    rows.add_excess((RowSet::Groups(at), Key(group, 0)), value);
                }
            })
        });
        let rest = Rest {
            groups: groups.collect(),
            kernels: program.kernels.iter().map(|plan| Kernel::new(plan, &values)).collect(),
            general: General::new(&program.general, &values),
            space: Workspace::default(),
            reached: Vec::new(),
        };
        let screen = Screen::new(&program.lanes, &program.bundles, &program.vectors, &program.pairs, &values);
        let placement = Placement::new(graph.containers(), graph.initial().clone(), assignment);
        if marked[Channel::BROKEN.index()] > 0.0 {
            screen.vectors.iter().for_each(|vector| vector.list_broken(&mut rows));
            screen.pairs.iter().for_each(|pairs| pairs.list_broken(&mut rows));
            for ((kernel, plan), at) in rest.kernels.iter().zip(&program.kernels).zip(0..) {
                kernel.for_each_excess(plan, at, &values, |row, excess| rows.set_excess(row, excess));
            }
            for limit in program.general.limits().filter(|limit| values.broken_keys(limit.node) <= MOST_LISTED_ROWS) {
                let broken = values.nonzero(limit.node).into_iter();
                broken
                    .for_each(|(key, excess)| rows.set_excess((RowSet::Node(limit.node), key), limit.weight * excess));
            }
        }
        drop(values);
        Self {
            program,
            placement,
            screen,
            rest,
            rows,
            weights: zeros.clone(),
            marked,
            carried: zeros.clone(),
            changes: zeros,
        }
    }

    /// What the engine runs.
    pub fn program(&self) -> &Arc<Program> {
        &self.program
    }

    /// The assignment.
    #[inline]
    pub fn placement(&self) -> &Placement {
        &self.placement
    }

    /// The lanes, which price candidates in bulk.
    #[inline]
    pub fn screen(&self) -> &Screen {
        &self.screen
    }

    /// The lanes, for supposing moves and weighing single limits.
    #[inline]
    pub fn screen_mut(&mut self) -> &mut Screen {
        &mut self.screen
    }

    /// Sets what each channel counts for in a cost, by [`Channel::index`]. Single limits lose their own weights.
    pub fn weigh(&mut self, weights: &[f64]) {
        self.weights.copy_from_slice(weights);
        self.screen.weigh(weights);
        self.rows.make_strict();
    }

    /// Lets the limits that are not on lanes be passed, until the engine is weighed again. Each row has a weight of its
    /// own, at which a typical breach first costs `price`. What is typical is known from the moves that were previewed.
    pub fn relax_rows(&mut self, price: f64) {
        (self.weights[Channel::BROKEN.index()], self.weights[Channel::EXCESS.index()]) = (0.0, 0.0);
        self.rows.price = Some(price);
        self.screen.relax(price);
    }

    /// The number of broken rows that are not on lanes.
    #[inline]
    pub fn broken_rows(&self) -> usize {
        self.rows.broken()
    }

    /// What one of the [`Self::broken_rows`] is about.
    pub fn broken_row(&self, at: usize) -> Option<Subject> {
        let ((set, key), program) = (self.rows.broken_at(at)?, &self.program);
        Some(match set {
            RowSet::Pairs(_) => Subject::Pair([key.0, key.1].map(ObjectId)),
            RowSet::Vector(at) => Subject::At(program.vectors[at as usize].shape, Key(key.0, 0)),
            RowSet::Cells(at) => Subject::At(program.kernels[at as usize].shape, key),
            RowSet::Sums(at, sum) => {
                Subject::At(program.graph.shape(program.kernels[at as usize].rollups[sum as usize].sum), key)
            }
            RowSet::Groups(at) => Subject::At(program.groups[at as usize].shape, key),
            RowSet::Node(node) => Subject::At(program.graph.shape(node), key),
        })
    }

    /// Multiplies the weight of one of the [`Self::broken_rows`].
    pub fn raise_row(&mut self, at: usize, factor: f64) {
        self.rows.raise(at, factor, |row, factor| self.screen.set_factor(row, factor));
    }

    /// Multiplies the weights of the rows that hold, down to their first. A `factor` of 0 takes every row back to that.
    pub fn lower_rows(&mut self, factor: f64) {
        self.rows.lower(factor, |row, factor| self.screen.set_factor(row, factor));
    }

    /// The number of rows whose weights are above their first.
    pub fn raised_rows(&self) -> usize {
        self.rows.raised()
    }

    /// Sets what a channel counts for in [`Self::rest_cost`], and leaves the screen as it is.
    pub fn weigh_rest(&mut self, channel: Channel, weight: f64) {
        self.weights[channel.index()] = weight;
    }

    /// Sets one channel's weight to 0, and leaves all else as it is.
    pub fn mute(&mut self, channel: Channel) {
        self.weights[channel.index()] = 0.0;
        self.screen.mute(channel);
    }

    /// A channel's total. Rounding adds up in it, so only an engine that is new has it exactly.
    #[inline]
    pub fn total(&self, channel: Channel) -> f64 {
        self.marked[channel.index()] + (self.carried[channel.index()] + self.change(channel))
    }

    /// A channel's total at the last [`Self::mark`].
    pub fn total_at_mark(&self, channel: Channel) -> f64 {
        self.marked[channel.index()] + self.carried[channel.index()]
    }

    /// The total of each channel, by [`Channel::index`].
    pub fn totals(&self) -> Vec<f64> {
        (0..self.marked.len()).map(|at| self.marked[at] + (self.carried[at] + self.changes[at])).collect()
    }

    /// How much a channel has changed since the last [`Self::mark`].
    #[inline]
    pub fn change(&self, channel: Channel) -> f64 {
        self.changes[channel.index()]
    }

    /// Measures changes from here on.
    pub fn mark(&mut self) {
        for ((marked, carried), change) in self.marked.iter_mut().zip(&mut self.carried).zip(&mut self.changes) {
            let (before, added) = (*marked, std::mem::take(change));
            *marked = before + added;
            *carried +=
                if before.abs() >= added.abs() { (before - *marked) + added } else { (added - *marked) + before };
        }
    }

    /// Whether every requirement is met.
    #[inline]
    pub fn is_feasible(&self) -> bool {
        self.total(Channel::BROKEN) < 0.5
    }

    /// The part of a move's cost that the screen does not see.
    #[inline]
    pub fn rest_cost(&mut self, moves: &[Move]) -> f64 {
        let trial = Trial { graph: &self.program.graph, assignment: self.placement.assignment(), moves };
        let (weights, mut cost) = (&self.weights, 0.0);
        self.rest.run::<false>(&self.program, &trial, &mut |channel, change| cost += weights[channel.index()] * change);
        if self.rows.price.is_some() {
            cost += self.rest.space.excesses.iter().map(|&(row, change)| self.rows.cost(row, change)).sum::<f64>();
        }
        cost
    }

    /// [`Self::rest_cost`] of making an object vanish. Below 0, the object is to blame for something.
    pub fn rest_cost_without(&mut self, object: ObjectId) -> f64 {
        self.rest_cost(&[Move { object, to: VANISHED }])
    }

    /// Sets `changes`, by [`Channel::index`], to what a move would do to each channel.
    pub fn preview(&mut self, moves: &[Move], changes: &mut [f64]) {
        changes.fill(0.0);
        self.run::<false>(moves, changes);
        self.rest.space.excesses.iter().for_each(|&(row, change)| self.rows.observe(row, change));
    }

    /// Makes a move.
    pub fn apply(&mut self, moves: &[Move]) {
        let mut changes = std::mem::take(&mut self.changes);
        self.run::<true>(moves, &mut changes);
        self.changes = changes;
        self.rest.space.excesses.iter().for_each(|&(row, change)| self.rows.add_excess(row, change));
        self.relocate(moves);
    }

    /// Makes moves that another engine has priced: `changes` says, by [`Channel::index`], what they did there, and
    /// `ledger` what they did to its sums.
    ///
    /// It is several times as quick as [`Self::apply`], but needs [`Program::adds_up_over`], and does not follow
    /// the [`Self::broken_rows`] of kernels.
    pub fn carry_over(&mut self, moves: &[Move], changes: &[f64], ledger: &Ledger) {
        self.screen.forget();
        for moves in moves.chunks(FOLLOWED_AT_ONCE) {
            std::hint::black_box(self.placement.probe(moves));
            let trial = Trial { graph: &self.program.graph, assignment: self.placement.assignment(), moves };
            self.screen.lanes.iter_mut().for_each(|lane| lane.kernel.follow(&lane.plan.kernel, &trial));
            let (screen, rows) = (&mut self.screen, &mut self.rows);
            screen.vectors.iter_mut().for_each(|it| it.run(trial.assignment, moves, Some(rows), &mut |_, _| {}));
            screen.pairs.iter_mut().for_each(|pairs| pairs.run(moves, Some(rows), &mut |_, _| {}));
            let kernels = self.rest.kernels.iter_mut().zip(&self.program.kernels);
            kernels.for_each(|(kernel, plan)| kernel.follow(plan, &trial));
            self.relocate(moves);
        }
        self.changes.iter_mut().zip(changes).for_each(|(total, change)| *total += change);
        for &posting in &ledger.0 {
            let mut sink = |channel: Channel, change| self.changes[channel.index()] += change;
            self.rest.kernels[posting.kernel].post(&self.program.kernels[posting.kernel], posting, &mut sink);
        }
    }

    /// Begins a ledger of the moves that are applied.
    pub fn open_ledger(&mut self) {
        self.rest.space.ledger = Some(Ledger::default());
    }

    /// Ends that ledger.
    pub fn close_ledger(&mut self) -> Ledger {
        self.rest.space.ledger.take().unwrap_or_default()
    }

    #[inline]
    fn relocate(&mut self, moves: &[Move]) {
        for step in moves {
            self.screen.copy_loads(self.placement.place(step.object));
            self.screen.copy_loads(step.to);
            self.placement.relocate(step.object, step.to);
        }
    }

    /// Brings what is known of some objects into the cache, so that the waits for it overlap.
    #[inline]
    pub fn warm_up(&self, objects: &[ObjectId]) {
        let homes =
            objects.iter().fold(0, |all, &object| all ^ self.placement.home(object).0 ^ self.placement.place(object).0);
        std::hint::black_box((homes, self.screen.probe(objects)));
    }

    fn run<const KEEP: bool>(&mut self, moves: &[Move], changes: &mut [f64]) {
        self.screen.forget();
        let trial = Trial { graph: &self.program.graph, assignment: self.placement.assignment(), moves };
        let mut sink = |channel: Channel, change| changes[channel.index()] += change;
        for lane in &mut self.screen.lanes {
            lane.kernel.run::<KEEP>(&lane.plan.kernel, &trial, &mut self.rest.space, &mut sink);
        }
        for vector in &mut self.screen.vectors {
            vector.run(trial.assignment, moves, KEEP.then_some(&mut self.rows), &mut sink);
        }
        self.screen.pairs.iter_mut().for_each(|pairs| pairs.run(moves, KEEP.then_some(&mut self.rows), &mut sink));
        self.rest.run::<KEEP>(&self.program, &trial, &mut sink);
    }
}
