//! Weak backends, and problems that they cannot solve.

use std::sync::Arc;

use trimtab_backend::{Backend, BackendError, Outcome, Run, StopReason};
use trimtab_ir::{Axis, Builder, Charge, Graph, Policy, Rows, Sizes, Values};
use trimtab_model::ContainerId;

/// Answers with the start.
pub struct Idle;

impl Backend for Idle {
    fn name(&self) -> &str {
        "idle"
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        Ok(Outcome::new(run.start(graph).to_vec(), StopReason::Converged))
    }
}

/// Takes no problem.
pub struct Refusing;

impl Backend for Refusing {
    fn name(&self) -> &str {
        "refusing"
    }

    fn solve(&self, _: &Graph, _: &Run) -> Result<Outcome, BackendError> {
        Err(BackendError::Unsupported("nothing is linear".into()))
    }
}

/// Makes shifts and swaps for as long as one of them gains.
pub struct Descent;

impl Backend for Descent {
    fn name(&self) -> &str {
        "descent"
    }

    fn solve(&self, graph: &Graph, run: &Run) -> Result<Outcome, BackendError> {
        let mut best = run.start(graph).to_vec();
        while let Some(better) = better_neighbour(graph, &best) {
            best = better;
        }
        Ok(Outcome::new(best, StopReason::Converged))
    }
}

fn better_neighbour(graph: &Graph, from: &[ContainerId]) -> Option<Vec<ContainerId>> {
    let with = |moves: &[(usize, ContainerId)]| {
        let mut assignment = from.to_vec();
        moves.iter().for_each(|&(object, to)| assignment[object] = to);
        assignment
    };
    let shifts =
        (0..from.len()).flat_map(|a| (0..graph.containers() as u32).map(move |to| with(&[(a, ContainerId(to))])));
    let swaps = (0..from.len()).flat_map(|a| (0..a).map(move |b| with(&[(a, from[b]), (b, from[a])])));
    let now = Values::new(graph, from).assess();
    shifts.chain(swaps).find(|next| Values::new(graph, next).assess().compare(&now).is_lt())
}

/// Hosts that must hold at most 6, and objects given as `(size, host)`. `goals` adds to that.
fn fleet(hosts: u32, objects: &[(f64, u32)], goals: impl FnOnce(&Builder, trimtab_ir::AxisId)) -> Graph {
    let start: Arc<[ContainerId]> = objects.iter().map(|object| ContainerId(object.1)).collect();
    let builder = Builder::new(hosts as usize, start.clone(), start);
    let axis = builder.axis(Axis::numbered("host", hosts as usize));
    let sizes = Sizes::ByObject(objects.iter().map(|object| object.0).collect());
    let load = builder.load(sizes).by_place(axis, (0..hosts).collect()).expr();
    let charge = Charge { per_unit: 0.0, per_row: 0.0, level: 0 };
    builder.constraint("fits", &[Rows::new(load - 6.0)], Policy::Hard, charge);
    goals(&builder, axis);
    builder.finish().unwrap()
}

/// Host 0 is full with 3 + 3, and host 1 with 2 + 2 + 2. Each of the five costs 1 where it is, and no fewer than all
/// can change sides. `others` more hosts are full with one object each, which costs 9 on either of the first two.
pub fn exchange(others: u32) -> Graph {
    let mut objects = vec![(3.0, 0), (3.0, 0), (2.0, 1), (2.0, 1), (2.0, 1)];
    objects.extend((0..others).map(|other| (6.0, 2 + other)));
    fleet(2 + others, &objects, |builder, axis| {
        let cost_on = |host: u32| {
            let costs = objects.iter().map(|&(_, start)| if start > 1 { 9.0 } else { f64::from(start == host) });
            let place_of = (0..2 + others).map(|each| if each == host { each } else { trimtab_ir::NOWHERE });
            builder.load(Sizes::ByObject(costs.collect())).by_place(axis, place_of.collect()).expr()
        };
        builder.goal("cost", &[cost_on(0), cost_on(1)], 1.0, 0);
    })
}

/// `pairs` hosts hold 4 + 4, and as many are empty.
pub fn overfull_pairs(pairs: u32) -> Graph {
    fleet(2 * pairs, &Vec::from_iter((0..2 * pairs).map(|object| (4.0, object / 2))), |_, _| {})
}
