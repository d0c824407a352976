//! Any formula within one small group, worked out afresh from where its members are.
//!
//! It keeps nothing but each group's results, where the general propagator keeps and searches a table for each node.

mod plan;

pub(crate) use plan::GroupPlan;
use plan::{MOST_MEMBERS, Step};
use trimtab_ir::{Fold, Graph, Key, MapOp, ZipOp};
use trimtab_model::ContainerId;

use crate::Channel;
use crate::trial::{Trial, VANISHED};

/// A member can count where it is, and where it was.
const MOST_CELLS: usize = 2 * MOST_MEMBERS;

#[derive(Clone, Debug)]
pub(crate) struct SmallGroups {
    /// By group, and then by output.
    results: Vec<f64>,
    /// The places of the group that was last worked out, and each step's value in each of them.
    places: Vec<u32>,
    registers: Vec<[f64; MOST_CELLS]>,
    touched: Vec<u32>,
}

impl SmallGroups {
    /// Tells `sink` what each group adds to each channel.
    pub fn new(
        plan: &GroupPlan,
        graph: &Graph,
        assignment: &[ContainerId],
        mut sink: impl FnMut(u32, Channel, f64),
    ) -> Self {
        let mut state = Self {
            results: vec![0.0; plan.members.rows() * plan.outputs.len()],
            places: Vec::new(),
            registers: vec![[0.0; MOST_CELLS]; 1 + plan.steps.len()],
            touched: Vec::new(),
        };
        let trial = Trial { graph, assignment, moves: &[] };
        (0..plan.members.rows() as u32).for_each(|group| state.update::<true>(plan, &trial, group, &mut sink));
        state
    }

    /// Tells `sink` how the trial changes what each group adds to each channel, and if `KEEP`, takes that on.
    #[inline]
    pub fn run<const KEEP: bool>(
        &mut self,
        plan: &GroupPlan,
        trial: &Trial<'_>,
        mut sink: impl FnMut(u32, Channel, f64),
    ) {
        let Some(groups) = &plan.load.groups else { return };
        self.touched.clear();
        for step in trial.moves {
            self.touched.extend(groups.of_object.row(step.object.index()).iter().map(|&(group, _)| group));
        }
        self.touched.sort_unstable();
        self.touched.dedup();
        for at in 0..self.touched.len() {
            self.update::<KEEP>(plan, trial, self.touched[at], &mut sink);
        }
    }

    fn update<const KEEP: bool>(
        &mut self,
        plan: &GroupPlan,
        trial: &Trial<'_>,
        group: u32,
        sink: &mut impl FnMut(u32, Channel, f64),
    ) {
        self.load(plan, trial, group);
        self.run_steps(plan, group);
        let results = &mut self.results[group as usize * plan.outputs.len()..];
        for (output, old) in plan.outputs.iter().zip(results) {
            let values =
                self.registers[output.register][..if output.is_by_cell { self.places.len() } else { 1 }].iter();
            let new = if output.summand.counts { values.map(|&it| MapOp::Step.apply(it)).sum() } else { values.sum() };
            if new != *old {
                sink(group, output.summand.channel, output.summand.weight * (new - *old));
                *old = if KEEP { new } else { *old };
            }
        }
    }

    /// Fills the first register with a group's cells after the trial.
    #[inline]
    fn load(&mut self, plan: &GroupPlan, trial: &Trial<'_>, group: u32) {
        let (places, loads) = (&mut self.places, &mut self.registers[0]);
        places.clear();
        loads[0] = 0.0;
        for &(member, factor) in plan.members.row(group as usize) {
            let moved = trial.moves.iter().find(|step| step.object == member);
            let at = moved.map_or(trial.assignment[member.index()], |step| step.to);
            if at != VANISHED {
                plan.load.places(trial.graph, member, at, |place, size| {
                    match places.iter().position(|&it| it == place) {
                        Some(cell) => loads[cell] += factor * size,
                        None => {
                            loads[places.len()] = factor * size;
                            places.push(place);
                        }
                    }
                });
            }
        }
        // The values by group need a cell to be in, and an empty one does no harm.
        places.extend(places.is_empty().then_some(0));
    }

    #[inline]
    fn run_steps(&mut self, plan: &GroupPlan, group: u32) {
        let (places, side) = (&self.places[..], plan.load.group_side());
        for (step, register) in plan.steps.iter().zip(1..) {
            let (earlier, later) = self.registers.split_at_mut(register);
            let out = &mut later[0][..places.len()];
            match *step {
                Step::Constant(ref lookup) => fill(out, |cell| lookup.at(Key::with(side, group, places[cell]))),
                // Naming the commonest operations lets the compiler choose them once for all cells.
                Step::Map(MapOp::Step, x) => fill(out, |cell| MapOp::Step.apply(earlier[x][cell])),
                Step::Map(op, x) => fill(out, |cell| op.apply(earlier[x][cell])),
                Step::Zip(ZipOp::Multiply, a, b) => fill(out, |cell| earlier[a][cell] * earlier[b][cell]),
                Step::Zip(op, a, b) => fill(out, |cell| op.apply(earlier[a][cell], earlier[b][cell])),
                Step::Fold(Fold::Sum, x) => out.fill(earlier[x][..places.len()].iter().sum()),
                Step::Fold(fold, x) => {
                    out.copy_from_slice(&earlier[x][..places.len()]);
                    out.sort_unstable_by(|a, b| b.total_cmp(a));
                    out.fill(fold.of_sorted(out.iter().copied(), plan.places));
                }
                Step::Gather(ref links, x) => {
                    out.fill(0.0);
                    places.iter().zip(&earlier[x]).for_each(|(&from, &value)| links.send(from, value, places, out));
                }
            }
        }
    }
}

#[inline(always)]
fn fill(cells: &mut [f64], value: impl Fn(usize) -> f64) {
    cells.iter_mut().enumerate().for_each(|(at, cell)| *cell = value(at));
}
