//! Each kind of node, on one small grid.

use std::sync::Arc;

use trimtab_ir::{Axis, AxisId, Builder, Counting, Expr, Fold, Groups, Key, Sizes, SparseRows, Values};
use trimtab_model::ContainerId;

/// Four objects of sizes 1, 2, 4 and -8, in the groups 0, 0, 1 and 1. They start in container 0 of three.
struct Bench {
    builder: Builder,
    places: AxisId,
    groups: AxisId,
}

/// The assignment that expressions are evaluated under. By place and group, the loads are:
///
/// ```text
/// place 0:  1  ·
/// place 1:  2  4
/// place 2:  · -8
/// ```
const NOW: [ContainerId; 4] = [ContainerId(0), ContainerId(1), ContainerId(1), ContainerId(2)];

impl Bench {
    fn new() -> Self {
        let start: Arc<[ContainerId]> = [ContainerId(0); 4].into();
        let builder = Builder::new(3, start.clone(), start);
        let (places, groups) = (builder.axis(Axis::numbered("place", 3)), builder.axis(Axis::numbered("group", 2)));
        Self { builder, places, groups }
    }

    fn load(&self) -> trimtab_ir::LoadOf<'_> {
        self.builder.load(Sizes::ByObject([1.0, 2.0, 4.0, -8.0].into())).by_place(self.places, [0, 1, 2].into())
    }

    fn line(&self) -> Expr<'_> {
        self.load().expr()
    }

    fn grid(&self) -> Expr<'_> {
        let of_object = Arc::new(SparseRows::new(4, (0..4).map(|object| (object, (object / 2, 1.0)))));
        self.load().by_group(Groups { axis: self.groups, of_object }).expr()
    }

    fn entries(&self, size: usize) -> AxisId {
        self.builder.axis(Axis::numbered("entry", size))
    }

    /// The value at every key, row by row. Each must lie in the range that the graph promises.
    #[track_caller]
    fn values(&self, expr: Expr<'_>) -> Vec<f64> {
        assert_eq!(self.builder.take_error(), None);
        self.builder.inspect(|graph| {
            let (values, node) = (Values::new(graph, &NOW), expr.node());
            let [rows, columns] = graph.sizes(graph.shape(node)).map(|size| size as u32);
            let keys = (0..rows).flat_map(|row| (0..columns).map(move |column| Key(row, column)));
            let found: Vec<f64> = keys.map(|key| values.at(node, key)).collect();
            let range = graph.range(node);
            assert!(found.iter().all(|value| (range.low..=range.high).contains(value)), "{found:?} in {range:?}");
            found
        })
    }
}

#[test]
fn each_counting_takes_its_own_objects() {
    let bench = Bench::new();
    let load = |counting| bench.values(bench.load().counting(counting).expr());
    assert_eq!(load(Counting::After), [1.0, 6.0, -8.0]);
    assert_eq!(load(Counting::Stayed), [1.0, 0.0, 0.0]);
    assert_eq!(load(Counting::New), [0.0, 6.0, -8.0]);
    assert_eq!(load(Counting::Old), [-2.0, 0.0, 0.0]);
    assert_eq!(load(Counting::During), [-1.0, 6.0, -8.0]);
}

#[test]
fn a_move_inside_a_region_is_no_move() {
    let bench = Bench::new();
    let arrived = bench.load().counting(Counting::New).moving_between([0, 0, 1].into());
    assert_eq!(bench.values(arrived.expr()), [0.0, 0.0, -8.0]);
}

#[test]
fn absent_cells_take_part_in_sums() {
    let bench = Bench::new();
    let lacking = (bench.builder.line(bench.groups, [3.0, 5.0]) - bench.grid()).positive();
    assert_eq!(bench.values(lacking), [2.0, 5.0, 1.0, 1.0, 3.0, 13.0]);
    assert_eq!(bench.values(lacking.sum_over(bench.groups)), [7.0, 2.0, 16.0]);
    assert_eq!(bench.values(lacking.sum_over(bench.places)), [6.0, 19.0]);
    assert_eq!(bench.values(lacking.total()), [25.0]);
}

#[test]
fn the_start_is_frozen_with_its_absent_cells() {
    let bench = Bench::new();
    // At the start place 0 holds 3 of group 0 and -4 of group 1.
    assert_eq!(bench.values((bench.grid() + 1.0).initial()), [4.0, -3.0, 1.0, 1.0, 1.0, 1.0]);
}

#[test]
fn ranks_count_absent_cells_as_zeros() {
    let bench = Bench::new();
    // From the largest: 4, 2, 1, 0, 0, -8.
    let ranks = |from, to| bench.values(bench.grid().fold_all(Fold::Ranked { from, to }))[0];
    assert_eq!([ranks(0, 1), ranks(1, 3), ranks(3, 5), ranks(5, 6), ranks(6, 9)], [4.0, 3.0, 0.0, -8.0, 0.0]);
    assert_eq!(bench.values(bench.grid().max_over(bench.groups)), [1.0, 4.0, 0.0]);
    assert_eq!(bench.values((bench.grid() - 5.0).max_over(bench.places)), [-3.0, -1.0]);
}

#[test]
fn gathering_sums_or_ranks_what_its_links_send() {
    let bench = Bench::new();
    let (to, links) = (bench.entries(3), [(0, 0, 10.0), (1, 0, 1.0), (2, 1, 0.5)]);
    assert_eq!(bench.values(bench.line().gather(bench.places, to, links)), [16.0, -4.0, 0.0]);
    assert_eq!(bench.values(bench.line().gather_by(Fold::MAX, bench.places, to, links)), [10.0, -4.0, 0.0]);
    // The groups are carried along, and now come first.
    assert_eq!(bench.values(bench.grid().gather(bench.places, to, links)), [12.0, 0.0, 0.0, 4.0, -4.0, 0.0]);
}

#[test]
fn picking_reads_held_and_absent_cells() {
    let bench = Bench::new();
    let picked = (bench.grid() + 1.0).pick(bench.groups, bench.places, bench.entries(3), [(1, 2), (1, 0), (1, 2)]);
    assert_eq!(bench.values(picked), [-7.0, 1.0, -7.0]);
}

#[test]
fn scattering_adds_up_in_a_cell() {
    let bench = Bench::new();
    let scattered = bench.line().scatter(bench.entries(2), bench.groups, [(1, 0), (0, 1), (1, 0)]);
    assert_eq!(bench.values(scattered), [0.0, -7.0, 6.0, 0.0]);
}

#[test]
fn a_running_sum_starts_again_in_each_run() {
    let bench = Bench::new();
    assert_eq!(bench.values(bench.line().prefix([3])), [0.0, 1.0, 7.0]);
    assert_eq!(bench.values(bench.line().prefix([1, 0, 2])), [0.0, 0.0, 6.0]);
}

#[test]
fn a_join_is_a_matrix_product() {
    let bench = Bench::new();
    let factors = bench.builder.grid(bench.places, bench.entries(2), [(0, 0, 10.0), (1, 0, 1.0), (2, 1, 0.5)]);
    assert_eq!(bench.values(bench.grid().join(factors, bench.places)), [12.0, 0.0, 4.0, -4.0]);
    assert_eq!(bench.values(factors.join(bench.grid(), bench.places)), [12.0, 0.0, 4.0, -4.0]);
}

#[test]
fn three_axes_are_a_mistake_rather_than_a_panic() {
    let bench = Bench::new();
    assert!((bench.grid() + bench.builder.line(bench.entries(1), [1.0])).is_zero());
    assert!(bench.builder.take_error().unwrap().contains("place, group, entry"));
}
