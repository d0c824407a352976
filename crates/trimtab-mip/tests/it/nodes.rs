//! Each node's rule, under every assignment, whether it is pushed down, pushed up or bound.

use std::sync::Arc;

use trimtab_backend::{Backend, BackendError, Run};
use trimtab_ir::{Axis, Counting, Expr, Fold, PlaceSizes, Policy, Sizes, SparseRows};
use trimtab_mip::{Exact, Piece, audit};

use crate::fleet::{Fleet, assert_all_prove, assignments, numbers};

/// The first and third objects are alike, and so are merged.
const SIZES: [f64; 4] = [1.0, 2.5, 1.0, 4.0];
const SIGNED: [f64; 4] = [2.0, -1.0, 2.0, -3.0];
const ONES: [f64; 4] = [1.0; 4];

#[track_caller]
fn check(formula: fn(&Fleet) -> Expr<'_>) {
    for role in 0..5 {
        let fleet = Fleet::new(3, &[0, 1, 0, 2]);
        let value = formula(&fleet);
        match role {
            0 => fleet.minimize(value),
            1 => fleet.minimize(-value),
            2 => fleet.bind(value - value.initial(), Policy::Hard),
            3 => fleet.bind(value.initial() - value, Policy::Hard),
            _ => fleet.bind(value - 1.0, Policy::Default),
        }
        let graph = fleet.finish();
        let verdict =
            audit(&graph, graph.initial(), Piece::whole(&graph), &assignments(&graph), Some(&Exact::microlp()));
        assert_eq!(verdict, Ok(()), "in role {role}");
        assert_all_prove(&graph);
    }
}

#[test]
fn loads_count_arrivals_and_departures() {
    check(|f| f.on_hosts(&SIZES).counting(Counting::During).expr().largest());
    check(|f| f.on_hosts(&SIZES).counting(Counting::New).expr() - f.on_hosts(&ONES).counting(Counting::Old).expr());
    check(|f| f.on_hosts(&SIGNED).counting(Counting::Stayed).moving_between([0, 0, 1].into()).expr());
}

#[test]
fn objects_whose_sizes_differ_in_one_place_are_not_merged() {
    check(|f| {
        let entries = SparseRows::new(4, [(0, (1, 5.0)), (2, (1, 7.0))].into_iter());
        let table =
            PlaceSizes { item_of: [0, 1, 2].into(), class_of: None, entries, default: Sizes::Unit, floor: None };
        f.builder.load(Sizes::ByPlace(Arc::new(table))).expr()
    });
}

#[test]
fn positive_part_absolute_value_minimum_and_maximum() {
    check(|f| (f.load(&SIZES) - 2.0).positive());
    check(|f| f.load(&SIGNED).abs());
    check(|f| f.load(&SIZES).min(f.load(&SIGNED) + 1.0));
    check(|f| f.load(&SIZES).max(f.load(&ONES) * 2.0));
}

#[test]
fn steps() {
    check(|f| f.load(&SIZES).step());
    check(|f| f.load(&SIGNED).step());
    check(|f| (f.load(&SIZES) / f.per_host(&[3.0, 7.0, 11.0]) - 0.5).positive().total().step());
    check(|f| f.load(&SIZES).min(f.load(&SIGNED)).step());
}

#[test]
fn a_step_sees_the_smallest_object_beside_the_largest() {
    check(|f| f.load(&[1e-3, 1e9, 3.0, 1e6]).step());
    check(|f| (1.0 - f.load(&[7e9 + 1.0, 3e9, 5e9 - 1.0, 1e10])).step());
}

#[test]
fn rounding_up() {
    check(|f| (f.load(&SIZES) / 2.0).round_up());
    check(|f| (f.load(&SIGNED) * 0.1 + 0.2).round_up());
    check(|f| (f.load(&ONES) / 3.0).round_up() * 3.0 - f.load(&ONES));
}

#[test]
fn squares_and_powers_of_few_values() {
    check(|f| (f.load(&ONES) - 1.0).square());
    check(|f| f.load(&SIZES).power(1.1));
    check(|f| f.load(&SIGNED).power(0.5));
}

#[test]
fn the_square_of_a_sum_of_weighted_steps() {
    check(|f| (f.load(&SIZES).step() * f.per_host(&[0.317, 1.0 / 3.0, 2.713])).total().square());
}

#[test]
fn products_and_quotients() {
    check(|f| f.load(&SIGNED).step() * f.load(&SIZES));
    check(|f| f.load(&SIZES).step() * f.load(&SIGNED).step());
    check(|f| f.load(&ONES) * f.load(&SIGNED));
    check(|f| f.load(&SIZES) * (f.load(&SIZES) - 2.0));
    check(|f| f.load(&SIZES) / f.load(&ONES));
    check(|f| (f.load(&SIGNED) / f.load(&ONES)).step());
    check(|f| (f.load(&SIZES) / f.load(&ONES) - 1.75).step());
}

#[test]
fn a_divisor_that_is_nearly_zero_is_not_taken_for_zero() {
    let fleet = Fleet::new(2, &[0, 0]);
    // An empty host costs 10¹¹, so the best is one object on each; were it free, the best would be the start.
    fleet.minimize(1.0 / (fleet.load(&[1.0, 1.0]) + 1e-11));
    let outcome = Exact::microlp().solve(&fleet.finish(), &Run::default());
    assert!(matches!(outcome, Err(BackendError::Unsupported(_))), "{outcome:?}");
}

#[test]
fn ranked_folds() {
    for_ranks::<0, 1>();
    for_ranks::<1, 2>();
    for_ranks::<0, 2>();
    for_ranks::<1, 3>();
    for_ranks::<5, 9>();
}

fn for_ranks<const FROM: u32, const TO: u32>() {
    check(|f| f.grid(&SIGNED).fold_all(Fold::Ranked { from: FROM, to: TO }));
}

#[test]
fn a_repeated_average_is_measured_against_each_host() {
    check(|f| {
        let fullness = f.load(&SIZES) / f.per_host(&[2.0, 4.0, 5.0]);
        (fullness - fullness.total() / 3.0).positive()
    });
}

#[test]
fn absent_cells_keep_their_background() {
    // The second job has no size, so no object ever adds to its cells.
    check(|f| (f.per_host(&[1.0, 2.0, 0.0]) - f.grid(&[1.0, 0.0, 2.0, 0.0])).positive());
    check(|f| (f.load(&ONES) - f.grid(&[1.0, 0.0, 2.0, 0.0])).max_over(f.jobs));
    check(|f| f.grid(&SIZES) * f.load(&SIGNED).step());
}

#[test]
fn routes() {
    check(|f| f.grid(&SIZES).step().sum_over(f.hosts));
    check(|f| f.grid(&SIZES).gather(f.hosts, f.hosts, [(0, 1, 2.0), (2, 1, -1.0), (1, 0, 1.0)]).positive());
    check(|f| f.load(&SIGNED).gather_by(Fold::MAX, f.hosts, f.jobs, [(0, 0, 2.0), (1, 0, -1.0), (2, 1, 1.0)]));
    check(|f| f.grid(&SIZES).pick(f.hosts, f.jobs, f.hosts, [(2, 0), (0, 1), (2, 0)]).step());
    check(|f| f.load(&SIZES).scatter(f.hosts, f.jobs, [(0, 1), (0, 1), (2, 0)]).max(f.grid(&ONES)));
    check(|f| f.load(&SIZES).prefix([3]).step());
}

#[test]
fn joins() {
    check(|f| {
        let others = f.builder.axis(Axis::numbered("other host", 3));
        let there = f.grid(&[0.0, 1.0, 2.0, 0.0]).gather(f.hosts, others, (0..3).map(|host| (host, host, 1.0)));
        f.grid(&[1.0, 0.0, 0.0, 1.0]).join(there, f.jobs).max_over(others)
    });
}

#[test]
fn either_of_two_rules() {
    check(|f| (f.load(&SIZES) - 3.0).positive().total().min((f.load(&ONES) - 1.0).positive().total()));
}

#[test]
fn steps_on_sizes_without_a_grain_are_proved_by_rescoring() {
    let sizes = [2.0_f64.sqrt(), -(3.0_f64.sqrt()), 5.0_f64.sqrt(), -std::f64::consts::E];
    let fleet = Fleet::new(3, &[0; 4]);
    // An empty host is exactly on the threshold, where a solver may call it positive.
    fleet.minimize(-fleet.load(&sizes).step());
    assert_all_prove(&fleet.finish());
}

#[test]
fn a_refusal_names_the_goal_or_constraint_and_the_operation() {
    let refusal = |write: fn(&Fleet, Expr<'_>)| {
        let fleet = Fleet::new(2, &[0; 300]);
        write(&fleet, fleet.load(&numbers(300, 100_000, 1)));
        match Exact::microlp().solve(&fleet.finish(), &Run::default()) {
            Err(BackendError::Unsupported(message)) => message,
            other => panic!("{other:?}"),
        }
    };
    let message = refusal(|f, load| f.builder.goal("even", &[load.square()], 1.0, 1));
    assert!(message.contains("the goal \"even\" is not linear: it needs the square of"), "{message}");
    let message = refusal(|f, load| f.bind(load.power(1.1) - 9.0, Policy::Soft));
    assert!(message.contains("the constraint \"rule\" is not linear: it needs the power 1.1"), "{message}");
    let message = refusal(|f, load| f.bind(1e7 / (load + 1.0) - 9.0, Policy::Hard));
    assert!(message.contains("the constraint \"rule\" is not linear: it needs a division"), "{message}");
}
