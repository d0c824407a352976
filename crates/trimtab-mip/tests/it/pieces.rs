//! Solving part of a problem, and choosing among equal answers.

use trimtab_backend::{Backend, Proof, Run};
use trimtab_ir::{Fold, Policy};
use trimtab_mip::{Exact, Piece, Size, audit};
use trimtab_model::{ContainerId, ObjectId};

use crate::fleet::{Fleet, assignments, solvers};

fn piece(objects: &[u32], containers: &[u32]) -> Piece {
    Piece::new(objects.iter().copied().map(ObjectId), containers.iter().copied().map(ContainerId))
}

#[test]
fn a_piece_scores_as_the_whole_does() {
    let (fleet, sizes) = (Fleet::new(4, &[0; 5]), [3.0, 1.0, 2.0, 2.0, 5.0]);
    let fullness = fleet.load(&sizes) / fleet.per_host(&[2.0, 4.0, 5.0, 8.0]);
    fleet.bind(fleet.load(&sizes) - 7.0, Policy::Hard);
    fleet.bind(1.0 - fleet.grid(&[1.0; 5]), Policy::Soft);
    fleet.minimize((fullness - fullness.total() / 4.0).positive());
    fleet.builder.goal("second", &[fleet.load(&sizes).fold_all(Fold::Ranked { from: 1, to: 2 })], 1.0, 1);
    let (graph, base) = (fleet.finish(), [0, 1, 2, 3, 3].map(ContainerId));
    // Object 2 may also stay on host 2.
    let mut reachable = assignments(&graph);
    reachable.retain(|to| to[0].0 < 2 && to[2].0 < 3 && [1, 3, 4].iter().all(|&fixed| to[fixed] == base[fixed]));
    assert_eq!(reachable.len(), 6);
    assert_eq!(audit(&graph, &base, piece(&[0, 2], &[0, 1]), &reachable, Some(&Exact::microlp())), Ok(()));
}

#[test]
fn a_piece_moves_only_its_own_objects_to_its_own_hosts() {
    let fleet = Fleet::new(3, &[2; 3]);
    fleet.minimize(fleet.load(&[1.0; 3]) * fleet.per_host(&[1.0, 2.0, 3.0]));
    let outcome = Exact::microlp().solve_piece(&fleet.finish(), piece(&[1], &[1]), &Run::default()).unwrap();
    assert_eq!((outcome.assignment, outcome.bound), ([2, 1, 2].map(ContainerId).to_vec(), vec![8.0]));
}

#[test]
fn a_row_that_is_broken_out_of_reach_makes_a_piece_infeasible() {
    let fleet = Fleet::new(3, &[0, 0, 1]);
    fleet.bind(fleet.load(&[1.0; 3]) - 1.0, Policy::Hard);
    let outcome = Exact::microlp().solve_piece(&fleet.finish(), piece(&[2], &[1, 2]), &Run::default()).unwrap();
    assert_eq!(outcome.proof, Proof::Infeasible);
}

#[test]
fn a_thousand_equal_objects_take_a_variable_for_each_host_and_the_fewest_moves() {
    let fleet = Fleet::new(3, &(0..1000).map(|at| at % 2).collect::<Vec<_>>());
    fleet.bind(fleet.load(&[1.0; 1000]) - 450.0, Policy::Hard);
    let graph = fleet.finish();
    assert_eq!(Size::of(&graph).variables, 3);
    for solver in solvers() {
        let outcome = solver.solve(&graph, &Run::default().with_iterations(1000)).unwrap();
        // Two hosts hold 500, and each must give up 50.
        let moves = outcome.assignment.iter().zip(graph.initial().iter()).filter(|(at, home)| at != home).count();
        assert_eq!((outcome.proof, moves), (Proof::Optimal, 100), "{solver:?}");
    }
}
