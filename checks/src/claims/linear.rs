//! The linear model against the graph.

use trimtab_backend::BackendError;
use trimtab_ir::Graph;
use trimtab_mip::{Exact, Piece, audit};
use trimtab_model::{ContainerId, ObjectId};

use crate::Draw;
use crate::graphs::{assignment, describe};

/// Unless the graph is refused as not linear, the model of all of it, or of a piece, scores assignments as it does.
///
/// With a solver, the model's helper variables are left to it, which also shows that they cannot cheat.
pub fn linear_model_follows_graph(graph: &Graph, draw: &mut Draw, solver: Option<&Exact>) {
    let draw = &mut draw.fork();
    let mut objects: Vec<_> = (0..graph.objects() as u32).map(ObjectId).collect();
    let mut containers: Vec<_> = (0..graph.containers() as u32).map(ContainerId).collect();
    let mut base = graph.initial().to_vec();
    if draw.one_in(3) {
        (objects, containers) = (draw.some_of(1, 4, &objects), draw.some_of(1, 3, &containers));
        base = assignment(draw, graph.objects(), graph.containers());
    }
    let within_piece = |draw: &mut Draw| {
        let mut assignment = base.clone();
        draw.some_of(0, objects.len(), &objects)
            .iter()
            .for_each(|moved| assignment[moved.index()] = draw.pick(&containers));
        assignment
    };
    let count = if solver.is_some() { 4 } else { 16 };
    let assignments = draw.several(count, count, within_piece);
    let piece = Piece::new(objects, containers);
    match audit(graph, &base, piece.clone(), &assignments, solver) {
        Ok(()) | Err(BackendError::Unsupported(_)) => {}
        Err(fault) => panic!("{fault}\n{piece:?} around {base:?}\n{}", describe(graph)),
    }
}
