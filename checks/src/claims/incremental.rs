//! Incremental evaluation against evaluation from scratch.

use std::sync::Arc;

use trimtab_eval::{Channel, Engine, Guide, Move, Program};
use trimtab_ir::{Graph, Values};
use trimtab_model::{ContainerId, ObjectId};

use super::is_close;
use crate::Draw;
use crate::graphs::{assignment, describe};

/// How many moves are tried on one graph.
const STEPS: usize = 24;

fn channels(graph: &Graph) -> Vec<Channel> {
    let levels = (0..graph.levels()).flat_map(|level| [Channel::level(level), Channel::guide(level)]);
    [Channel::BROKEN, Channel::EXCESS, Channel::EXCESS_GUIDE].into_iter().chain(levels).collect()
}

/// Each channel's total, worked out from scratch, and the largest that any sum in it could be without cancelling.
fn totals(graph: &Graph, guides: &[Guide], assignment: &[ContainerId]) -> (Vec<f64>, f64) {
    let values = Values::new(graph, assignment);
    let mut totals = vec![0.0; Channel::count(graph.levels())];
    for requirement in graph.requirements() {
        totals[Channel::BROKEN.index()] += values.broken_keys(requirement.node);
        totals[Channel::EXCESS.index()] += values.total(requirement.node);
    }
    let mut scale = totals[Channel::EXCESS.index()];
    let terms = graph.terms().iter().map(|term| (term.node, term.weight, Channel::level(term.level)));
    for (node, weight, channel) in terms.chain(guides.iter().map(|guide| (guide.node, guide.weight, guide.channel))) {
        totals[channel.index()] += weight * values.total(node);
        scale = scale.max(weight.abs() * values.total_of(node, f64::abs));
    }
    (totals, scale)
}

fn start(graph: &Graph, draw: &mut Draw) -> Vec<ContainerId> {
    if draw.one_in(2) { assignment(draw, graph.objects(), graph.containers()) } else { graph.initial().to_vec() }
}

/// A shift or a compound move. Its objects often go home, join one another, or stay where they are.
fn any_move(graph: &Graph, assignment: &[ContainerId], draw: &mut Draw) -> Vec<Move> {
    let among = draw.pick(&[graph.objects(), graph.objects().min(6)]);
    let (count, objects) = (draw.pick(&[1, 1, 1, 2, 2, 3, 12]), (0..among as u32).map(ObjectId).collect::<Vec<_>>());
    let objects = draw.some_of(count, count, &objects);
    let step = |object: ObjectId| {
        let anywhere = ContainerId(draw.below(graph.containers()) as u32);
        let beside = assignment[draw.below(among)];
        Move { object, to: draw.pick(&[anywhere, anywhere, beside, graph.initial()[object.index()]]) }
    };
    objects.into_iter().map(step).collect()
}

/// After any moves, previewed, dropped or applied, each channel is what it is from scratch, fused or not.
pub fn engine_follows_scratch(graph: &Graph, draw: &mut Draw) {
    let draw = &mut draw.fork();
    let guide_on = |term: &trimtab_ir::Term| Guide { node: term.node, weight: 0.5, channel: Channel::guide(0) };
    let guides: Vec<_> = draw.some_of(0, 1, graph.terms()).iter().map(guide_on).collect();
    let mut assignment = start(graph, draw);
    let programs = [("fused", Program::new(graph, &guides)), ("unfused", Program::unfused(graph, &guides))];
    let mut engines = programs.map(|(name, program)| (name, Engine::new(Arc::new(program), &assignment)));
    let (mut before, mut scale) = totals(graph, &guides, &assignment);
    for step in 0..STEPS {
        let (moves, mut next) = (any_move(graph, &assignment, draw), assignment.clone());
        moves.iter().for_each(|step| next[step.object.index()] = step.to);
        let (after, next_scale) = totals(graph, &guides, &next);
        scale = scale.max(next_scale);
        let (previews, applies) = draw.pick(&[(true, true), (true, false), (false, true)]);
        let (distracts, marks) = (draw.one_in(4), draw.one_in(4));
        for (name, engine) in &mut engines {
            let check = |what: &str, channel: Channel, found: f64, expected: f64| {
                let context = || format!("{moves:?} from {assignment:?}\n{}", describe(graph));
                let is_right = is_close(found, expected, scale);
                assert!(is_right, "{name} {what} {channel:?} at step {step}: {found}, not {expected}\n{}", context());
            };
            if previews {
                let mut changes = vec![f64::NAN; before.len()];
                engine.preview(&moves, &mut changes);
                for (at, channel) in channels(graph).into_iter().enumerate() {
                    check("preview of", channel, changes[at], after[at] - before[at]);
                }
            }
            if let Some(first) = moves.first().filter(|_| distracts) {
                engine.rest_cost_without(first.object);
            }
            if marks {
                engine.mark();
            }
            if applies {
                engine.apply(&moves);
            }
            let expected = if applies { &after } else { &before };
            for channel in channels(graph) {
                check("total of", channel, engine.total(channel), expected[channel.index()]);
            }
        }
        if applies {
            (assignment, before) = (next, after);
        }
    }
    placement_lists_everyone(&engines[0].1, &assignment);
}

fn placement_lists_everyone(engine: &Engine, assignment: &[ContainerId]) {
    let (placement, graph) = (engine.placement(), engine.program().graph());
    let sorted = |objects: &[ObjectId]| {
        let mut objects = objects.to_vec();
        objects.sort_unstable();
        objects
    };
    let those = |holds: &dyn Fn(usize) -> bool| -> Vec<_> {
        (0..assignment.len()).filter(|&object| holds(object)).map(|object| ObjectId(object as u32)).collect()
    };
    let is_away = |object: usize| assignment[object] != graph.initial()[object];
    assert_eq!(placement.assignment(), assignment);
    assert_eq!(sorted(placement.away()), those(&is_away));
    for container in (0..graph.containers() as u32).map(ContainerId) {
        assert_eq!(sorted(placement.residents(container)), those(&|object| assignment[object] == container));
        assert_eq!(sorted(placement.guests(container)), those(&|at| assignment[at] == container && is_away(at)));
    }
}

/// Whatever the screen prices, its cost and that of the rest add up to the weighted preview.
pub fn screen_prices_as_preview(graph: &Graph, draw: &mut Draw) {
    let draw = &mut draw.fork();
    let mut engine = Engine::new(Arc::new(Program::new(graph, &[])), &start(graph, draw));
    // Lanes price a limit by how far it is passed, and never by whether it is.
    let weight = |channel| if channel == Channel::BROKEN { 0.0 } else { draw.pick(&[1.0, 4.0, 0.25, 0.0]) };
    let weights: Vec<f64> = channels(graph).into_iter().map(weight).collect();
    engine.weigh(&weights);
    for _ in 0..STEPS / 4 {
        let assignment = engine.placement().assignment().to_vec();
        let compound = any_move(graph, &assignment, draw);
        let Some(&Move { object, to }) = compound.first() else { return };
        let (from, scale) = (assignment[object.index()], totals(graph, &[], &assignment).1);
        for (way, moves, screened) in candidates(&mut engine, &compound, [from, to], draw) {
            let mut changes = vec![0.0; weights.len()];
            let found = screened + engine.rest_cost(&moves);
            engine.preview(&moves, &mut changes);
            let expected: f64 = changes.iter().zip(&weights).map(|(change, weight)| change * weight).sum();
            let is_right = is_close(found, expected, scale.max(screened.abs()));
            assert!(is_right, "{way}: {found}, not {expected}, for {moves:?} from {assignment:?}\n{}", describe(graph));
        }
        engine.apply(&compound);
    }
}

/// Moves around the first object of `compound`, priced in each way that the screen has.
fn candidates(
    engine: &mut Engine,
    compound: &[Move],
    [from, to]: [ContainerId; 2],
    draw: &mut Draw,
) -> Vec<(&'static str, Vec<Move>, f64)> {
    let (object, containers) = (compound[0].object, engine.program().graph().containers());
    let mut found = vec![("shift", vec![Move { object, to }], engine.screen().shift(object, from, to))];

    let targets = draw.several(1, 5, |draw| ContainerId(draw.below(containers) as u32));
    let mut costs = vec![f64::NAN; targets.len()];
    let common = engine.screen().shifts(object, from, &targets, &mut costs);
    found.extend(targets.iter().zip(costs).map(|(&to, cost)| ("shifts", vec![Move { object, to }], common + cost)));

    if from != to {
        let partners = draw.some_of(1, 5, engine.placement().residents(to));
        let mut costs = vec![f64::NAN; partners.len()];
        engine.screen().swaps(object, [from, to], &partners, &mut costs);
        let swap = |partner| vec![Move { object, to }, Move { object: partner, to: from }];
        found.extend(partners.iter().zip(costs).map(|(&partner, cost)| ("swaps", swap(partner), cost)));
    }

    let mut one_by_one = 0.0;
    for step in compound {
        let from = engine.placement().place(step.object);
        one_by_one += engine.screen().shift(step.object, from, step.to);
        engine.screen_mut().suppose(step.object, from, step.to);
    }
    found.push(("supposed shifts", compound.to_vec(), one_by_one));
    found.push(("supposed cost", compound.to_vec(), engine.screen().supposed_cost()));
    engine.screen_mut().forget();
    found
}
