//! Every way of evaluating a lowered problem gives the same values.

use trimtab_checks::graphs::assignment;
use trimtab_checks::problems::{Case, Size, problem};
use trimtab_checks::{Draw, claims, for_all};

fn any_problem(draw: &mut Draw) -> Case {
    let size = draw.pick(&[Size::Tiny, Size::Small]);
    problem(draw, size)
}

#[test]
fn values_totals_and_bounds_follow_the_definitions_of_the_nodes() {
    for_all(150, |draw| {
        let Case { graph, .. } = &any_problem(draw);
        claims::scratch_follows_definitions(graph, &assignment(&mut draw.fork(), graph.objects(), graph.containers()));
    });
}

#[test]
fn after_any_moves_the_incremental_score_is_the_score_from_scratch() {
    for_all(150, |draw| claims::engine_follows_scratch(&any_problem(draw).graph, draw));
}

#[test]
fn the_screen_and_the_rest_add_up_to_the_preview() {
    for_all(150, |draw| claims::screen_prices_as_preview(&any_problem(draw).graph, draw));
}
