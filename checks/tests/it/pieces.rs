//! A piece of a graph, and a graph whose objects are merged, against the whole.

use trimtab_checks::claims::is_close;
use trimtab_checks::graphs::{Extent, assignment, describe, graph};
use trimtab_checks::problems::{Size, problem};
use trimtab_checks::{Draw, for_all};
use trimtab_ir::{Graph, Limits, SparseRows, Values, Whole};
use trimtab_model::{ContainerId, ObjectId};

fn piece_scores_as_whole(graph: &Graph, draw: &mut Draw) {
    let draw = &mut draw.fork();
    let base = assignment(draw, graph.objects(), graph.containers());
    let containers = draw.some_of(1, 3, &Vec::from_iter((0..graph.containers() as u32).map(ContainerId)));
    let inside = (0..graph.objects() as u32).map(ObjectId).filter(|object| containers.contains(&base[object.index()]));
    let objects: Vec<_> = inside.rev().filter(|_| !draw.one_in(4)).collect();
    let at_base = Values::new(graph, &base);
    let piece = Whole::new(&at_base).subproblem(&objects, &containers, Limits::All).unwrap();
    let scores = |small: &[ContainerId]| {
        let mut whole = base.clone();
        piece.apply(small, &mut whole);
        assert!(small != piece.start || whole == base);
        [(&piece.graph, small), (graph, &whole)].map(|(graph, assignment)| {
            let values = Values::new(graph, assignment);
            let broken: f64 = graph.requirements().iter().map(|must| values.broken_keys(must.node)).sum();
            [values.assess().objective, vec![broken]].concat()
        })
    };
    let [own_start, whole_start] = scores(&piece.start);
    for _ in 0..12 {
        let small = assignment(draw, objects.len(), containers.len());
        let [own, whole] = scores(&small);
        let agrees = |at: usize| {
            is_close(own[at] - own_start[at], whole[at] - whole_start[at], whole[at].abs() + whole_start[at].abs())
        };
        assert!(
            own.len() == whole.len() && (0..own.len()).all(agrees),
            "{own_start:?} to {own:?} is not as {whole_start:?} to {whole:?}\n{objects:?} at {small:?} of {containers:?} around {base:?}\n{}",
            describe(graph)
        );
    }
}

#[test]
fn a_piece_of_any_nodes_changes_its_score_as_the_whole_does() {
    for_all(500, |draw| {
        let extent = Extent::tiny(draw);
        piece_scores_as_whole(&graph(draw, extent), draw);
    });
}

#[test]
fn a_piece_of_a_problem_changes_its_score_as_the_whole_does() {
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
