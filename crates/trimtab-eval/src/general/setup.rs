//! The state of the general propagator, from the values of an assignment.

use trimtab_ir::{Fold, Interval, Key, Node, Route, Values};

use super::plan::{GeneralPlan, Output, Stage, StorePlan};
use super::ranked::Rankings;
use super::reader::{Desk, Register};
use super::store::Store;
use super::tide::Tide;
use super::{General, StageState};
use crate::kernel::Tally;

impl General {
    pub fn new(plan: &GeneralPlan, values: &Values<'_>) -> Self {
        let mut stores: Vec<_> = plan.stores.iter().map(|store| with_values(store, values)).collect();
        let states = plan.stages.iter().map(|stage| start(stage, &mut stores, values)).collect();
        let registers = plan.stages.iter().map(|stage| match stage {
            Stage::Pointwise(reader, _) => reader.formula.registers(),
            Stage::Tide { level, threshold, .. } => level.formula.registers().max(threshold.formula.registers()),
            Stage::Join(..) => 0,
        });
        let mut desk = Desk::default();
        desk.registers.resize(registers.max().unwrap_or(0), Register::default());
        Self { stores, states, due: vec![0; plan.stages.len().div_ceil(64)], desk, ..Self::default() }
    }
}

/// A store with its values. Those of a fold or a join get their counts from its stage.
fn with_values(plan: &StorePlan, values: &Values<'_>) -> Store {
    let (graph, node) = (values.graph(), plan.node);
    let shape = graph.shape(node);
    let is_single = graph.is_constant(node) || graph.node(node).is_pointwise();
    let mut store =
        Store::new(graph.sizes(shape), shape.is_grid(), plan.listed, &values.nonzero(node), is_single.into());
    if let Node::Load(load) = graph.node(node) {
        load.for_each_object(graph.objects(), |object| {
            load.cells(graph, object, values.assignment()[object.index()], |key, _| store.seed(key, 1));
        });
    }
    store
}

fn start(stage: &Stage, stores: &mut [Store], values: &Values<'_>) -> StageState {
    let graph = values.graph();
    let never_empty = |store: &mut Store, keys: usize| {
        (0..keys as u32).for_each(|key| store.seed(Key(key, 0), Tally::UNCOUNTED));
    };
    match stage {
        Stage::Pointwise(reader, Output::Fold(Fold::Sum, route, store)) => {
            let has_background = graph.shape(reader.node).is_grid() && graph.background(reader.node) != Interval::ZERO;
            match route {
                // Counting these would take more than a pass over the input.
                Route::Prefix(ends) => never_empty(&mut stores[*store], ends.len()),
                Route::All if has_background => never_empty(&mut stores[*store], 1),
                Route::Keep(side) if has_background => never_empty(&mut stores[*store], reader.sizes[*side]),
                _ => values.nonzero(reader.node).into_iter().for_each(|(key, _)| {
                    route.targets(key, |target, _| stores[*store].seed(target, 1));
                }),
            }
        }
        Stage::Pointwise(reader, Output::Fold(_, route, store)) => {
            let mut arrivals = Vec::new();
            for (key, value) in values.nonzero(reader.node) {
                route.targets(key, |target, weight| arrivals.push((target, weight * value)));
            }
            return StageState::Ranked(Rankings::new(&mut stores[*store], arrivals.into_iter()));
        }
        Stage::Pointwise(..) => {}
        Stage::Tide { pattern, weights, output, .. } => {
            if let Output::Fold(.., store) = output {
                never_empty(&mut stores[*store], 1);
            }
            let (levels, threshold) = (values.family(pattern.level).values(), values.total(pattern.threshold));
            let tide = |&direction: &f64| Tide::new(direction, pattern.squares, levels, weights, threshold);
            return StageState::Tides {
                tides: pattern.directions.iter().map(tide).collect(),
                threshold,
                levels: Vec::new(),
            };
        }
        &Stage::Join(sides, left_side, store) => {
            let mut products = Vec::new();
            for entry in 0..stores[sides[0].0].size(sides[0].1) as u32 {
                super::for_each_product(stores, sides, left_side, entry, |key, _| products.push(key));
            }
            products.into_iter().for_each(|key| stores[store].seed(key, 1));
        }
    }
    StageState::None
}
