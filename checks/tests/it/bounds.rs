//! Lower bounds against trying every assignment.

use std::sync::Arc;

use trimtab_bound::{Effort, Relaxation};
use trimtab_checks::claims::Truth;
use trimtab_checks::graphs::{Extent, assignment, describe, graph};
use trimtab_checks::problems::{Size, problem};
use trimtab_checks::{Draw, for_all};
use trimtab_ir::{Axis, Builder, Charge, Counting, Graph, PlaceSizes, Policy, Rows, Sizes, SparseRows, Values};

/// Gives the number of levels whose bound is above what their terms' ranges say.
fn bounds_hold(graph: &Graph) -> usize {
    let (truth, mut raised) = (Truth::of(graph), 0);
    for level in 0..graph.levels() {
        for (zeros, most_pairs) in [(vec![], 0), (vec![], usize::MAX), (Vec::from_iter(0..level), 0)] {
            let among = truth.feasible.iter().filter(|score| zeros.iter().all(|&above| score.objective[above] == 0.0));
            let Some(best) = among.min_by(|a, b| a.objective[level].total_cmp(&b.objective[level])) else { continue };
            let (least, relaxation) = (best.objective[level], Relaxation::listing(graph, level, &zeros, most_pairs));
            let effort = Effort { work: 200_000, reached: least + 1.0 + least.abs(), earlier: &[], is_over: &|| false };
            let bound = relaxation.price(&effort).bound;
            let allowed = least + 1e-9 * least.abs() + best.rounding(level);
            assert!(bound <= allowed, "level {level}, {zeros:?} at 0: {bound} is above {least}\n{}", describe(graph));
            raised += usize::from(bound > graph.least_value(level) + 1e-6);
        }
    }
    raised
}

#[test]
fn no_assignment_of_any_nodes_is_below_its_bound() {
    for_all(600, |draw| {
        let extent = Extent::tiny(draw);
        bounds_hold(&graph(draw, extent));
    });
}

#[test]
fn no_assignment_of_a_problem_is_below_its_bound() {
    for_all(300, |draw| _ = bounds_hold(&problem(draw, Size::Tiny).graph));
}

/// Random specs seldom make a bound that is tight, so these have only the kinds of term that the relaxation sees.
fn relaxable(draw: &mut Draw) -> Graph {
    let (objects, containers) = (draw.between(2, 6), draw.between(2, 3));
    let start: Arc<[_]> = assignment(draw, objects, containers).into();
    let builder = Builder::new(containers, start.clone(), start);
    let (hosts, itself) =
        (builder.axis(Axis::numbered("host", containers)), Arc::<[u32]>::from_iter(0..containers as u32));
    let unit = draw.pick(&[1.0, 0.3]);
    let mut numbers =
        |count: usize, most: usize| Vec::from_iter((0..count).map(|_| unit * draw.between(1, most) as f64));
    let sizes = [numbers(objects, 9), numbers(objects, 9)].map(|sizes| Sizes::ByObject(sizes.into()));
    let [rooms, targets, charges] = [30, 14, 9].map(|most| builder.line(hosts, numbers(containers, most)));
    let costs =
        numbers(objects, 9).into_iter().zip(0..).map(|(cost, object)| (object, (object % containers as u32, -cost)));
    let entries = SparseRows::new(objects, costs.collect::<Vec<_>>().into_iter());
    let likes = PlaceSizes { item_of: itself.clone(), class_of: None, entries, default: Sizes::Unit, floor: None };
    let load =
        |at: usize, counting| builder.load(sizes[at].clone()).by_place(hosts, itself.clone()).counting(counting).expr();
    let (cpu, memory) = (load(0, Counting::After), load(1, draw.pick(&[Counting::After, Counting::During])));
    let moves = builder.load(Sizes::Unit).counting(Counting::New).expr();
    for excess in draw.some_of(0, 2, &[cpu - rooms, memory - 12.0 * unit, targets - cpu - 6.0 * unit, moves - 2.0]) {
        builder.constraint(
            "limit",
            &[Rows::new(excess)],
            Policy::Hard,
            Charge { per_unit: 0.0, per_row: 0.0, level: 0 },
        );
    }
    let goals = [
        (cpu - targets).positive(),
        (memory - targets).abs(),
        (cpu / rooms).square(),
        (cpu.max(memory) / rooms).largest(),
        ((cpu - targets).positive().largest() - 1.0).positive(),
        cpu.step(),
        cpu.step() * charges,
        (memory / 4.0).round_up(),
        moves,
        builder.load(Sizes::ByPlace(Arc::new(likes))).expr(),
    ];
    for goal in draw.some_of(1, 3, &goals) {
        builder.goal("goal", &[goal], draw.pick(&[1.0, 0.25, 3.0]), 0);
    }
    builder.finish().unwrap()
}

#[test]
fn bounds_that_say_something_hold_too() {
    let raised = std::sync::atomic::AtomicUsize::new(0);
    for_all(600, |draw| _ = raised.fetch_add(bounds_hold(&relaxable(draw)), std::sync::atomic::Ordering::Relaxed));
    assert!(raised.into_inner() > 600, "too few of these bounds are more than the ranges give");
}

#[test]
fn patterns_give_a_true_bound_and_a_packing_that_is_the_best() {
    for_all(150, |draw| {
        let (objects, unit) = (draw.between(3, 7), draw.pick(&[1.0, 0.7]));
        let start: Arc<[_]> = assignment(draw, objects, 4).into();
        let builder = Builder::new(4, start.clone(), start);
        let hosts = builder.axis(Axis::numbered("host", 4));
        let load = |sizes| builder.load(sizes).by_place(hosts, [0, 1, 2, 3].into()).expr();
        for _ in 0..draw.between(1, 2) {
            let sizes = (0..objects).map(|_| unit * draw.between(0, 7) as f64).collect();
            let rows = Rows::new(load(Sizes::ByObject(sizes)) - 10.0 * unit);
            builder.constraint("fits", &[rows], Policy::Hard, Charge { per_unit: 0.0, per_row: 0.0, level: 0 });
        }
        builder.goal("hosts", &[load(Sizes::Unit).step()], 3.0, 0);
        let graph = builder.finish().unwrap();
        bounds_hold(&graph);

        let least = Truth::of(&graph).feasible.iter().map(|score| score.objective[0]).reduce(f64::min);
        let Some((least, mut packer)) = least.zip(Relaxation::new(&graph, 0, &[]).exact_search(&[])) else { return };
        let jitter = &mut draw.fork();
        let mut steps =
            (0..10_000).map(|_| packer.advance(least + 1.0, graph.initial(), &mut || jitter.below(100) as f64 / 100.0));
        let score = Values::new(&graph, &steps.find_map(|found| found).expect("it finds a packing")).assess();
        assert_eq!((score.feasible, score.objective[0]), (true, least));
    });
}

#[test]
fn branching_finds_the_cheapest_assignment_and_proves_no_more() {
    for_all(200, |draw| {
        let (objects, unit) = (draw.between(3, 8), draw.pick(&[1.0, 0.25]));
        let start: Arc<[_]> = assignment(draw, objects, 3).into();
        let builder = Builder::new(3, start.clone(), start);
        let mut table = |most: usize, unit: f64| {
            let cells = (0..3 * objects as u32).map(|at| (at / 3, (at % 3, unit * draw.between(0, most) as f64)));
            let entries = SparseRows::new(objects, Vec::from_iter(cells).into_iter());
            let table =
                PlaceSizes { item_of: [0, 1, 2].into(), class_of: None, entries, default: Sizes::Unit, floor: None };
            builder.load(Sizes::ByPlace(Arc::new(table)))
        };
        let load = table(9, 1.0).by_place(builder.axis(Axis::numbered("host", 3)), [0, 1, 2].into()).expr();
        let charge = Charge { per_unit: 0.0, per_row: 0.0, level: 0 };
        builder.constraint("fits", &[Rows::new(load - (objects + 2) as f64)], Policy::Hard, charge);
        builder.goal("cost", &[table(30, 1.0).expr()], unit, 0);
        let graph = builder.finish().unwrap();
        let Some(least) = Truth::of(&graph).feasible.iter().map(|score| score.objective[0]).reduce(f64::min) else {
            return;
        };

        let (relaxed, mut to_beat) = (|| Relaxation::new(&graph, 0, &[]), least + 20.0);
        let priced = relaxed().price(&Effort { work: 100_000, reached: to_beat, earlier: &[], is_over: &|| false });
        let mut search = relaxed().exact_search(&priced.by_row).expect("it has that form");
        while search.bound() < to_beat - 1e-6 {
            if let Some(found) = search.advance(to_beat, graph.initial(), &mut || 0.5) {
                let score = Values::new(&graph, &found).assess();
                assert!(score.feasible && score.objective[0] < to_beat);
                to_beat = score.objective[0];
            }
        }
        assert!(to_beat == least && search.bound() <= least, "{to_beat}, {} for {least}", search.bound());
    });
}
