//! A graph that is restricted to a piece, or whose objects are merged, against the whole.

use trimtab_checks::claims::is_close;
use trimtab_checks::graphs::{Extent, assignment, describe, graph};
use trimtab_checks::problems::{Size, problem};
use trimtab_checks::{Draw, for_all};
use trimtab_ir::{Graph, SparseRows, Values};
use trimtab_model::{ContainerId, ObjectId};

fn piece_scores_as_whole(graph: &Graph, draw: &mut Draw) {
    let draw = &mut draw.fork();
    let base = assignment(draw, graph.objects(), graph.containers());
    let containers = draw.some_of(1, 3, &Vec::from_iter((0..graph.containers() as u32).map(ContainerId)));
    let inside = (0..graph.objects() as u32).map(ObjectId).filter(|object| containers.contains(&base[object.index()]));
    let objects: Vec<_> = inside.rev().filter(|_| !draw.one_in(4)).collect();
    let piece = graph.restrict(&base, &objects, &containers).unwrap();
    assert_eq!((piece.objects(), piece.containers()), (objects.len(), containers.len()));

    let widen = |small: &[ContainerId]| {
        let mut whole = base.clone();
        objects.iter().zip(small).for_each(|(object, at)| whole[object.index()] = containers[at.index()]);
        whole
    };
    assert_eq!(widen(piece.initial()), base);
    for _ in 0..12 {
        let small = assignment(draw, objects.len(), containers.len());
        let (found, wanted) = (Values::new(&piece, &small).assess(), Values::new(graph, &widen(&small)).assess());
        let levels_agree = found.objective.iter().zip(&wanted.objective).all(|(&a, &b)| is_close(a, b, b.abs()));
        assert!(
            levels_agree && found.feasible == wanted.feasible && piece.levels() == graph.levels(),
            "{found:?} is not {wanted:?}\n{objects:?} at {small:?} of {containers:?} around {base:?}\n{}",
            describe(graph)
        );
    }
}

#[test]
fn a_piece_of_any_nodes_scores_each_assignment_as_the_whole_does() {
    for_all(500, |draw| {
        let extent = Extent::tiny(draw);
        piece_scores_as_whole(&graph(draw, extent), draw);
    });
}

#[test]
fn a_piece_of_a_problem_scores_each_assignment_as_the_whole_does() {
    for_all(300, |draw| piece_scores_as_whole(&problem(draw, Size::Small).graph, draw));
}

fn merged_scores_as_whole(graph: &Graph, draw: &mut Draw) {
    let draw = &mut draw.fork();
    let sets =
        (0..graph.objects() as u32).rev().map(|object| (draw.below(1 + graph.objects() / 2) as u32, ObjectId(object)));
    let merged = graph.merging(&SparseRows::new(graph.objects(), Vec::from_iter(sets).into_iter())).unwrap();
    for _ in 0..12 {
        let small = assignment(draw, merged.graph.objects(), graph.containers());
        let whole = merged.expand(&small);
        let (found, wanted) = (Values::new(&merged.graph, &small).assess(), Values::new(graph, &whole).assess());
        let levels_agree = found.objective.iter().zip(&wanted.objective).all(|(&a, &b)| is_close(a, b, b.abs()));
        assert!(levels_agree && found.feasible == wanted.feasible, "{found:?} is not {wanted:?}\n{}", describe(graph));
        assert_eq!(merged.contract(&whole), small);
    }
}

#[test]
fn merged_objects_score_as_their_members_do() {
    for_all(400, |draw| {
        let extent = Extent::tiny(draw);
        merged_scores_as_whole(&graph(draw, extent), draw);
    });
    for_all(300, |draw| merged_scores_as_whole(&problem(draw, Size::Small).graph, draw));
}
