//! What solvers get wrong when left to their defaults.

use std::time::{Duration, Instant};

use trimtab_backend::{Backend, BackendError, Proof, Run, StopReason, testkit};
use trimtab_ir::{Policy, Values};
use trimtab_mip::Exact;

use crate::fleet::{Fleet, assert_all_prove, costly_fleet, numbers, solvers};

#[test]
fn each_passes_the_test_kit() {
    solvers().iter().for_each(|solver| testkit::assert_passes(solver));
}

#[test]
fn proofs_agree_with_enumeration() {
    (0..30).for_each(|seed| assert_all_prove(&costly_fleet(6, 3, 1.0, seed).finish()));
}

#[test]
fn tiny_and_huge_costs_are_told_apart() {
    [1e-5, 1e-7, 1e-12, 1e26].into_iter().for_each(|scale| assert_all_prove(&costly_fleet(7, 3, scale, 1).finish()));
}

#[test]
fn a_large_fixed_charge_hides_no_gap() {
    let fleet = costly_fleet(7, 3, 1.0, 2);
    fleet.minimize(fleet.load(&[1.0; 7]).step() * 1e6);
    assert_all_prove(&fleet.finish());
}

#[test]
fn a_charge_by_the_byte_hides_no_small_cost() {
    let fleet = costly_fleet(6, 3, 0.0625, 5);
    let bytes: Vec<_> = numbers(6, 2_000_000_000, 7).iter().map(|size| 4.0 * size + 1.0).collect();
    fleet.bind(fleet.load(&bytes) - bytes.iter().sum::<f64>() / 2.0, Policy::Soft);
    assert_all_prove(&fleet.finish());
}

#[test]
fn rows_of_tiny_or_huge_sizes_hold() {
    for unit in [1e-9, 1e16] {
        let fleet = Fleet::new(2, &[1, 1, 1]);
        fleet.bind(
            fleet.load(&[unit, 2.0 * unit, 3.0 * unit]) - fleet.per_host(&[4.0 * unit, 9.0 * unit]),
            Policy::Hard,
        );
        fleet.minimize(fleet.load(&[1.0, 2.0, 4.0]) * fleet.per_host(&[0.0, 1.0]));
        assert_all_prove(&fleet.finish());
    }
}

#[test]
fn an_excess_within_a_solvers_tolerance_is_still_an_excess() {
    let (fleet, sizes) = (Fleet::new(2, &[1, 1, 1]), [2.0_f64.sqrt(), 3.0_f64.sqrt(), 5.0_f64.sqrt()]);
    // The first two objects miss the first host by a hundred-millionth.
    fleet.bind(fleet.load(&sizes) - fleet.per_host(&[sizes[0] + sizes[1] - 1e-8, 9.0]), Policy::Hard);
    fleet.minimize(fleet.load(&[2.0, 2.0, 3.0]) * fleet.per_host(&[0.0, 1.0]));
    assert_all_prove(&fleet.finish());
}

#[test]
fn a_false_row_without_variables_is_infeasible() {
    let fleet = Fleet::new(2, &[]);
    fleet.bind(1.0 - fleet.load(&[]), Policy::Hard);
    assert_all_prove(&fleet.finish());
}

#[test]
fn numbers_that_overflow_are_refused_before_a_solver_sees_them() {
    let fleet = Fleet::new(2, &[0, 0, 1]);
    fleet.minimize((fleet.load(&[1.0, 2.0, 5.0]) * fleet.per_host(&[1e300, 2e300])) * 1e300);
    let graph = fleet.finish();
    for solver in solvers() {
        let result = solver.solve(&graph, &Run::default());
        assert!(matches!(result, Err(BackendError::Unsupported(_))), "{solver:?} gave {result:?}");
    }
}

#[test]
fn a_search_that_is_cut_short_keeps_a_feasible_start_and_claims_no_proof() {
    let fleet = Fleet::new(12, &(0..150).map(|at| at % 12).collect::<Vec<_>>());
    for seed in 0..3 {
        fleet.minimize(fleet.load(&numbers(150, 100_000, seed)).largest());
    }
    let graph = fleet.finish();
    let start = Values::new(&graph, graph.initial()).assess().objective[0];
    for solver in solvers() {
        for millis in [1, 30, 300] {
            let run = Run::default().with_deadline(Instant::now() + Duration::from_millis(millis));
            let outcome = solver.solve(&graph, &run).unwrap();
            let found = Values::new(&graph, &outcome.assignment).assess().objective[0];
            assert_eq!((outcome.stop, outcome.proof), (StopReason::TimeLimit, Proof::None), "{solver:?}");
            assert!(found <= start && outcome.bound.iter().all(|&bound| bound < found), "{solver:?}: {outcome:?}");
        }
    }
}

#[test]
fn the_start_of_the_run_is_kept_when_there_is_no_time() {
    let graph = costly_fleet(7, 3, 1.0, 3).finish();
    let best = Exact::microlp().solve(&graph, &Run::default()).unwrap().assignment;
    assert_ne!(*best, **graph.initial());
    for solver in solvers() {
        let run = Run::default().with_start(best.clone()).with_deadline(Instant::now());
        assert_eq!(solver.solve(&graph, &run).unwrap().assignment, best);
    }
}

#[test]
fn a_warm_start_that_presolving_improves_is_not_called_optimal() {
    let fleet = Fleet::new(3, &[0, 1, 0, 2]);
    // Each job can be on two hosts, but the first starts on one.
    fleet.minimize(-fleet.grid(&[1.0, 2.5, 1.0, 4.0]).step());
    assert_all_prove(&fleet.finish());
}

#[test]
fn a_warm_start_that_is_best_is_proved() {
    let fleet = Fleet::new(3, &[0, 1, 0, 2]);
    fleet.minimize((fleet.load(&[1.0, 2.5, 1.0, 4.0]) - 2.0).positive());
    assert_all_prove(&fleet.finish());
}

#[test]
fn solves_run_side_by_side() {
    std::thread::scope(|scope| {
        for seed in 0..4 {
            scope.spawn(move || assert_all_prove(&costly_fleet(6, 3, 1.0, seed).finish()));
        }
    });
}

#[test]
fn a_model_that_would_not_fit_is_refused_with_its_size_and_the_limit() {
    let fleet = Fleet::new(1000, &[0; 1000]);
    fleet.minimize(fleet.load(&(1..=1000).map(f64::from).collect::<Vec<_>>()).largest());
    let result = Exact::microlp().with_memory_limit(100 << 20).solve(&fleet.finish(), &Run::default());
    let Err(BackendError::Unsupported(message)) = result else { panic!("{result:?}") };
    assert!(message.contains("1000000 variables") && message.contains("the limit is 100 MiB"), "{message}");
}

#[cfg(feature = "good_lp")]
mod through_good_lp {
    use trimtab_mip::good_lp::solvers::lp_solvers::{CbcSolver, LpSolver};

    use super::*;
    use crate::fleet::assert_proves;

    #[test]
    fn the_cbc_program_passes_the_test_kit_and_proves_optima() {
        let backend = Exact::good_lp_with_cbc_program();
        testkit::assert_passes(&backend);
        for seed in 0..5 {
            assert_proves(&backend, &costly_fleet(6, 3, 1e-7, seed).finish());
        }
    }

    #[test]
    fn a_time_out_is_not_taken_for_a_proof() {
        let fleet = Fleet::new(8, &[0; 60]);
        fleet.minimize(fleet.load(&numbers(60, 100_000, 1)).largest());
        let run = Run::default().with_deadline(Instant::now() + Duration::from_secs(2));
        let outcome = Exact::good_lp_with_cbc_program().solve(&fleet.finish(), &run).unwrap();
        assert_eq!((outcome.stop, outcome.proof), (StopReason::TimeLimit, Proof::None));
    }

    #[test]
    fn a_program_that_is_missing_is_a_failure() {
        let missing = || LpSolver(CbcSolver::new().command_name("no-such-solver".into()));
        let backend = Exact::good_lp(move |problem, _| problem.using(missing()));
        let result = backend.solve(&costly_fleet(6, 3, 1.0, 0).finish(), &Run::default());
        assert!(matches!(&result, Err(BackendError::Failed(cause)) if cause.contains("no-such-solver")), "{result:?}");
    }
}

#[test]
fn a_balance_of_whole_sizes_on_like_hosts_is_proved_in_few_nodes() {
    // The mean is no whole number, so three hosts of the five must be 0.4 above it.
    let (fleet, mut sizes) = (Fleet::new(5, &[0; 15]), numbers(15, 30, 3));
    sizes[0] += (8.0 - sizes.iter().sum::<f64>() % 5.0) % 5.0;
    fleet.minimize((fleet.load(&sizes) - sizes.iter().sum::<f64>() / 5.0).positive());
    let graph = fleet.finish();
    for solver in solvers() {
        let outcome = solver.solve(&graph, &Run::default().with_iterations(20_000)).unwrap();
        let value = trimtab_ir::Values::new(&graph, &outcome.assignment).assess().objective[0];
        assert!(outcome.proof == Proof::Optimal && (value - 1.2).abs() < 1e-9, "{solver:?}: {value}, {outcome:?}");
    }
}
