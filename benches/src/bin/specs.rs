//! Prints a Markdown table of what each spec costs. Arguments keep only the rows whose names contain one of them.

use std::hint::black_box;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use cpu_time::ThreadTime;
use peak_alloc::PeakAlloc;
use trimtab_benches::candidates;
use trimtab_benches::catalogue::{self, Base};
use trimtab_eval::{Channel, Engine, Program};
use trimtab_model::Problem;

#[global_allocator]
static HEAP: PeakAlloc = PeakAlloc;

const TASKS: usize = 100_000;
const HOSTS: usize = 1000;
/// One candidate in this many is applied, whatever it costs.
const APPLY_EVERY: usize = 20;
/// Reading the clock is a system call, so it is done once for this many candidates.
const ROUND: usize = 50 * APPLY_EVERY;
const MEASURING: Duration = Duration::from_millis(600);

fn main() -> ExitCode {
    let filters: Vec<_> = std::env::args().skip(1).collect();
    let mut rows = catalogue::rows();
    rows.retain(|row| filters.is_empty() || filters.iter().any(|filter| row.name.contains(filter)));
    if rows.is_empty() {
        eprintln!("error: no row's name contains any of {filters:?}");
        return ExitCode::from(2);
    }
    let base = Base::new(TASKS, HOSTS);
    println!("| Spec | Form | Lowering, ms | Engine, ms | Memory, MiB | Moves a second |\n|---|---|--:|--:|--:|--:|");
    for row in rows {
        println!("| {} | {} | {} |", row.name, row.form, measure(&row.problem(&base)));
    }
    ExitCode::SUCCESS
}

/// The figures of one row. Times are this thread's CPU time.
fn measure(problem: &Problem) -> String {
    HEAP.reset_peak_usage();
    let (held, began) = (HEAP.current_usage(), ThreadTime::now());
    let graph = trimtab_ir::lower(problem).expect("every row has valid specs").graph;
    let lowering = began.elapsed();
    let mut engine = Engine::new(Arc::new(Program::new(&graph, &[])), graph.initial());
    let setting_up = began.elapsed() - lowering;
    let mebibytes = (HEAP.peak_usage() - held) as f64 / f64::from(1 << 20);

    let (drawn, mut changes) = (candidates::draw(&graph), vec![0.0; Channel::count(graph.levels())]);
    let (began, mut evaluated) = (ThreadTime::now(), 0);
    for round in drawn.chunks_exact(ROUND).cycle().take_while(|_| began.elapsed() < MEASURING) {
        for (index, candidate) in round.iter().enumerate() {
            candidate.with_moves(&mut engine, |engine, moves| {
                engine.preview(moves, black_box(&mut changes));
                if index % APPLY_EVERY == 0 {
                    engine.apply(moves);
                }
            });
        }
        evaluated += ROUND;
    }
    let thousands = (evaluated as f64 / began.elapsed().as_secs_f64() / 1000.0).round() as usize;
    let rate =
        if thousands < 1000 { thousands.to_string() } else { format!("{},{:03}", thousands / 1000, thousands % 1000) };
    format!("{} | {} | {mebibytes:.0} | {rate},000", lowering.as_millis(), setting_up.as_millis())
}
