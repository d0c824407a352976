//! Candidate moves a second on one core. Times are the process's CPU time, so other work on the machine matters little.

use std::hint::black_box;
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use cpu_time::ProcessTime;
use criterion::{Bencher, Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use trimtab_backend::{Run, Verified, run_backend};
use trimtab_benches::candidates::{self, Candidate};
use trimtab_benches::families::{Wording, shards, tasks};
use trimtab_eval::{BATCH, Channel, Engine, Program};
use trimtab_ir::Graph;
use trimtab_local::Local;
use trimtab_model::{ContainerId, ObjectId, Problem};

/// The budget of a timed search.
const SEARCH: u64 = 5_000_000;
/// The budget, for each object, of the search that finds the state at which single moves are timed.
const SETTLING: u64 = 200;

fn lower(problem: &Problem) -> Graph {
    trimtab_ir::lower(problem).expect("the generator makes valid specs").graph
}

fn search(graph: &Graph, evaluations: u64) -> Verified {
    let run = Run::default().with_threads(1).with_iterations(evaluations);
    run_backend(&Local::new(), graph, &run).expect("local search takes any problem")
}

/// An engine that refuses to break a constraint for any gain in the objective.
fn engine(graph: &Graph, assignment: &[ContainerId]) -> Engine {
    let mut engine = Engine::new(Arc::new(Program::new(graph, &[])), assignment);
    assert!(engine.is_feasible(), "moves are timed at a feasible state");
    let mut weights = vec![0.0; Channel::count(graph.levels())];
    (weights[Channel::EXCESS.index()], weights[Channel::level(0).index()]) = (1e9, 1.0);
    engine.weigh(&weights);
    engine
}

fn time<T>(bencher: &mut Bencher<'_>, mut work: impl FnMut() -> T) {
    bencher.iter_custom(|iterations| {
        let began = ProcessTime::now();
        (0..iterations).for_each(|_| _ = black_box(work()));
        began.elapsed()
    });
}

/// Whether a candidate gains. Only one that gains on the screen is shown to the rest.
fn is_gain(engine: &mut Engine, candidate: Candidate) -> bool {
    let (screen, placement, mut cost) = (engine.screen(), engine.placement(), [0.0]);
    match candidate {
        Candidate::Shift(object, to) => cost[0] = screen.shift(object, placement.place(object), to),
        Candidate::Swap(a, b) => screen.swaps(a, [placement.place(a), placement.place(b)], &[b], &mut cost),
    }
    cost[0] < 0.0 && cost[0] + candidate.with_moves(engine, Engine::rest_cost) < 0.0
}

fn family(criterion: &mut Criterion, name: &str, generate: fn(usize, Wording) -> Problem, count: usize) {
    // Lazily, so that a filter skips the setting up too.
    let graph = LazyLock::new(|| lower(&generate(count, Wording::BuiltIn)));
    let formulas = LazyLock::new(|| lower(&generate(count, Wording::Formulas)));
    let settled = LazyLock::new(|| search(&graph, SETTLING * count as u64).assignment);
    let drawn = LazyLock::new(|| candidates::draw(&graph));
    let mut group = criterion.benchmark_group(format!("{name}/{count}"));
    group.sampling_mode(SamplingMode::Flat).throughput(Throughput::Elements(1));

    let graphs: [(&str, &dyn Fn() -> Engine); 2] =
        [("", &|| engine(&graph, &settled)), (", formulas", &|| engine(&formulas, &settled))];
    for (suffix, make) in graphs {
        let (mut state, mut next) = (None, 0);
        let mut candidate = || {
            next = if next + 1 < drawn.len() { next + 1 } else { 0 };
            drawn[next]
        };
        group.bench_function(format!("screened{suffix}"), |bencher| {
            let engine = state.get_or_insert_with(make);
            candidate();
            time(bencher, || is_gain(engine, candidate()));
        });
        group.bench_function(format!("in full{suffix}"), |bencher| {
            let (engine, mut changes) = (state.get_or_insert_with(make), vec![0.0; Channel::count(graph.levels())]);
            candidate();
            time(bencher, || {
                candidate().with_moves(engine, |engine, moves| engine.preview(moves, black_box(&mut changes)))
            });
        });
    }

    let batched = LazyLock::new(|| {
        let targets = drawn.iter().filter_map(|&drawn| match drawn {
            Candidate::Shift(object, to) => Some((object, to)),
            Candidate::Swap(..) => None,
        });
        let (objects, targets): (Vec<ObjectId>, Vec<ContainerId>) = targets.unzip();
        (engine(&graph, &settled), objects, targets)
    });
    group.throughput(Throughput::Elements(BATCH as u64));
    group.bench_function("batches of shifts", |bencher| {
        let ((engine, objects, targets), mut costs) = (&*batched, [0.0; BATCH]);
        let mut batches = objects.iter().cycle().zip(targets.chunks_exact(BATCH).cycle());
        time(bencher, || {
            let (&object, targets) = batches.next()?;
            Some(engine.screen().shifts(object, engine.placement().place(object), targets, black_box(&mut costs)))
        });
    });
    // A host has fewer residents than a whole batch, so these take a quarter of one.
    const PARTNERS: usize = BATCH / 4;
    group.throughput(Throughput::Elements(PARTNERS as u64));
    group.bench_function("batches of swaps", |bencher| {
        let ((engine, objects, targets), mut costs) = (&*batched, [0.0; PARTNERS]);
        let (placement, pairs) = (engine.placement(), objects.iter().zip(targets).cycle());
        let mut batches =
            pairs.filter_map(|(&object, &to)| Some((object, to, placement.residents(to).get(..PARTNERS)?)));
        time(bencher, || {
            let (object, to, partners) = batches.next()?;
            engine.screen().swaps(object, [placement.place(object), to], partners, black_box(&mut costs));
            Some(())
        });
    });

    group.throughput(Throughput::Elements(SEARCH));
    group.bench_function("search", |bencher| {
        let graph = &*graph;
        time(bencher, || assert!(search(graph, SEARCH).evaluations >= SEARCH, "the search must spend its budget"));
    });
}

fn moves(criterion: &mut Criterion) {
    for count in [10_000, 100_000] {
        family(criterion, "tasks", tasks, count);
        family(criterion, "shards", shards, count);
    }
}

criterion_group! {
    name = benches;
    config = Criterion::default()
        .sample_size(10)
        .warm_up_time(Duration::from_millis(300))
        .measurement_time(Duration::from_secs(1));
    targets = moves
}
criterion_main!(benches);
