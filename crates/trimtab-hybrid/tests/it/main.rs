//! The hybrid backend, over real backends and deliberately weak ones.

mod fixtures;

use fixtures::{Descent, Idle, Refusing, exchange, overfull_pairs};
use trimtab_backend::{Backend, Outcome, Proof, Run, StopReason, testkit};
use trimtab_hybrid::Hybrid;
use trimtab_ir::{Assessment, Graph, Limits, Values, Whole};
use trimtab_local::Local;
use trimtab_mip::Exact;
use trimtab_model::{ContainerId, ObjectId};

fn assess(graph: &Graph, outcome: &Outcome) -> Assessment {
    Values::new(graph, &outcome.assignment).assess()
}

#[test]
fn it_passes_the_test_kit() {
    testkit::assert_passes(&Hybrid::new(Local::without_enumeration(), Exact::microlp()));
}

#[test]
fn it_passes_the_test_kit_even_if_the_searcher_does_nothing() {
    testkit::assert_passes(&Hybrid::new(Idle, Exact::microlp()));
}

#[test]
fn a_piece_finds_an_exchange_of_two_for_three_that_shifts_and_swaps_miss() {
    let (graph, run) = (exchange(40), Run::default().with_iterations(10_000));
    assert_eq!(assess(&graph, &Descent.solve(&graph, &run).unwrap()).objective, [5.0]);

    let outcome = Hybrid::new(Descent, Exact::microlp()).solve(&graph, &run).unwrap();
    let found = assess(&graph, &outcome);
    assert_eq!((found.feasible, found.objective), (true, vec![0.0]));
}

#[test]
fn the_proof_of_a_piece_is_not_claimed_for_the_whole() {
    // 205 objects on 202 hosts are more than any piece holds.
    let (graph, run) = (exchange(200), Run::default().with_iterations(3_000));
    let outcome = Hybrid::new(Idle, Exact::microlp()).solve(&graph, &run).unwrap();
    assert_eq!((outcome.proof, outcome.bound), (Proof::None, vec![]));
}

#[test]
fn a_piece_that_grows_to_be_the_whole_problem_gives_a_proof() {
    // 9 objects on 6 hosts are more than the first piece holds.
    let (graph, run) = (exchange(4), Run::default().with_iterations(1_000_000));
    let outcome = Hybrid::new(Idle, Exact::microlp()).solve(&graph, &run).unwrap();
    assert_eq!(assess(&graph, &outcome).objective, [0.0]);
    assert_eq!((outcome.proof, outcome.stop), (Proof::Optimal, StopReason::Proved));
}

#[test]
fn pieces_repair_more_broken_rows_than_one_of_them_holds() {
    let (graph, run) = (overfull_pairs(40), Run::default().with_iterations(5_000));
    let missed = |assignment: &[ContainerId]| Values::new(&graph.shortfall(), assignment).assess().objective[0];
    let outcome = Hybrid::new(Idle, Exact::microlp()).solve(&graph, &run).unwrap();
    assert!(missed(&outcome.assignment) < missed(graph.initial()));
}

#[test]
fn one_seed_gives_one_answer_from_many_pieces() {
    let (graph, hybrid) = (overfull_pairs(40), Hybrid::new(Idle, Exact::microlp()));
    let solve = |seed| hybrid.solve(&graph, &Run::default().with_iterations(3_000).with_seed(seed)).unwrap();
    assert_eq!(solve(1), solve(1));
    assert_ne!(solve(1).assignment, solve(2).assignment);
}

#[test]
fn if_every_piece_is_refused_the_searcher_still_answers() {
    let graph = overfull_pairs(3);
    let outcome = Hybrid::new(Local::new(), Refusing).solve(&graph, &Run::default()).unwrap();
    assert!(assess(&graph, &outcome).feasible);
    let outcome = Hybrid::new(Idle, Refusing).solve(&graph, &Run::default()).unwrap();
    assert_eq!((&outcome.assignment[..], outcome.stop), (&graph.initial()[..], StopReason::Converged));
}

#[test]
fn a_piece_must_hold_its_objects_and_list_nothing_twice() {
    let graph = exchange(0);
    let fault = |objects: &[u32], containers: &[u32]| {
        let objects: Vec<_> = objects.iter().copied().map(ObjectId).collect();
        let containers: Vec<_> = containers.iter().copied().map(ContainerId).collect();
        Whole::new(&Values::new(&graph, graph.initial())).subproblem(&objects, &containers, Limits::All).unwrap_err()
    };
    assert_eq!(fault(&[0], &[1]), "object 0 is in none of the piece's containers");
    assert_eq!(fault(&[0, 0], &[0]), "the piece lists object 0 twice");
    assert_eq!(fault(&[0], &[0, 2]), "the piece lists container 2, but the problem has 2");
}
