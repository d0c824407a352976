//! Random graphs, made of any nodes in any order, rather than only in the ways that specs use them.

mod formulas;
mod leaves;

use formulas::Pool;
use leaves::Fleet;
use trimtab_ir::{Builder, Charge, Graph, Policy, RowOf, Rows};
use trimtab_model::ContainerId;

use crate::Draw;

/// How much a random graph holds.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    objects: usize,
    containers: usize,
    groups: usize,
}

impl Extent {
    /// Few enough assignments to try them all.
    pub fn tiny(draw: &mut Draw) -> Self {
        Self { objects: draw.between(1, 5), containers: draw.between(2, 4), groups: draw.between(1, 3) }
    }

    /// Mostly small, but at times past each size at which evaluation changes its way of storing cells.
    pub fn any(draw: &mut Draw) -> Self {
        match draw.below(8) {
            0..=2 => Self::tiny(draw),
            3 | 4 => Self { objects: 24, containers: 6, groups: 5 },
            5 => Self { objects: 48, containers: 40, groups: 30 },
            _ => Self { objects: draw.pick(&[120, 400]), containers: 72, groups: 60 },
        }
    }
}

/// A graph with a few goals and constraints.
pub fn graph(draw: &mut Draw, extent: Extent) -> Graph {
    let mut table = draw.fork();
    let given = assignment(&mut table, extent.objects, extent.containers);
    let mut initial = given.clone();
    for _ in 0..draw.pick(&[0, 0, 2]) {
        initial[table.below(extent.objects)] = ContainerId(table.below(extent.containers) as u32);
    }
    let builder = Builder::new(extent.containers, given.into(), initial.into());
    let mut pool = Pool::new(Fleet::new(&builder, extent, draw), draw);
    for index in 0..draw.between(1, 4) {
        (0..draw.below(8)).for_each(|_| pool.grow(draw));
        let (last, level) = (pool.last(), draw.below(2));
        if last.is_exact() && draw.one_in(2) {
            let excess = last.expr - draw.pick(&[0.0, 1.0, 2.5]);
            let rows = if draw.one_in(3) { Rows::scaled(excess, 4.0, 2.0) } else { Rows::new(excess) };
            let along = excess.shape().axes().map(RowOf::PartsAlong);
            let row_of = draw.pick(&[RowOf::EachPart, RowOf::AllParts].into_iter().chain(along).collect::<Vec<_>>());
            let policy = draw.pick(&[Policy::Hard, Policy::Default, Policy::Soft]);
            let charge = Charge { per_unit: 2.0, per_row: 8.0, level };
            builder.constraint(format!("constraint{index}"), &[rows.in_rows(row_of)], policy, charge);
        } else {
            builder.goal(format!("goal{index}"), &[last.expr], draw.pick(&[1.0, 0.5, -2.0]), level);
        }
    }
    if draw.one_in(8) {
        pool.fleet().many_loads(draw);
    }
    drop(pool);
    builder.finish().expect("the generator writes only expressions that fit")
}

/// Any assignment. Half of them crowd a few containers, so that objects meet even where there is much room.
pub fn assignment(draw: &mut Draw, objects: usize, containers: usize) -> Vec<ContainerId> {
    let used = draw.pick(&[containers, containers.min(4)]);
    (0..objects).map(|_| ContainerId(draw.below(used) as u32)).collect()
}

/// A graph's nodes, terms and requirements, one to a line, for reading a failure.
pub fn describe(graph: &Graph) -> String {
    let node = |node| {
        let text: String = format!("{:?}", graph.node(node)).chars().take(400).collect();
        format!("{node:?} {:?} {:?} = {text}\n", graph.shape(node), graph.sizes(graph.shape(node)))
    };
    let nodes: String = graph.nodes().map(node).collect();
    format!("{nodes}{:?}\n{:?}", graph.terms(), graph.requirements())
}
