//! What must hold of any input at all.

use std::sync::Arc;

use trimtab_eval::{Engine, Move, Program};
use trimtab_ir::{lower, score};
use trimtab_model::{ContainerId, Invalid, ObjectId, Problem};

use crate::Draw;
use crate::problems::{ShownOnPanic, damage, unchecked_document};

/// [`file_is_refused_or_usable`], for a random problem with up to three values damaged.
pub fn damaged_problem_is_refused_or_usable(draw: &mut Draw) {
    let mut document = unchecked_document(draw);
    (0..draw.below(4)).for_each(|_| damage(draw, &mut document));
    let _shown = ShownOnPanic(&document);
    file_is_refused_or_usable(document.to_string().as_bytes());
}

/// A file is refused with a message, or else it can be written, read back, and lowered and scored.
pub fn file_is_refused_or_usable(bytes: &[u8]) {
    let Some(problem) = accepted(trimtab_io::parse_problem(bytes)) else { return };
    let mut written = Vec::new();
    trimtab_io::write_problem(&problem, &mut written).expect("writing to memory does not fail");
    let again = trimtab_io::parse_problem(&written).expect("what was written can be read");
    assert_eq!(again.digest(), problem.digest(), "the problem changed on its way through a file");
    problem_is_refused_or_usable(&problem);
}

/// Lowering refuses a problem with a message, or else its scores are numbers and moves can be made in it.
fn problem_is_refused_or_usable(problem: &Problem) {
    let Some(graph) = accepted(lower(problem)).map(|lowered| lowered.graph) else { return };
    let mut engine = Engine::new(Arc::new(Program::new(&graph, &[])), graph.initial());
    for to in (0..graph.containers().min(3) as u32).map(ContainerId).map(Some).chain([None]) {
        let score = score(&graph, engine.placement().assignment());
        assert!(score.objective.iter().all(|level| level.is_finite()), "the objective is {:?}", score.objective);
        let objects = (0..graph.objects().min(8) as u32).map(ObjectId);
        engine.apply(&objects.filter_map(|object| Some(Move { object, to: to? })).collect::<Vec<_>>());
    }
}

/// A solution file is refused with a message, or else it gives each object a container that exists.
pub fn solution_is_refused_or_usable(bytes: &[u8], problem: &Problem) {
    let Some(assignment) = accepted(trimtab_io::parse_assignment(bytes, problem)) else { return };
    let assignment = assignment.over(problem.given());
    assert_eq!(assignment.len(), problem.objects().len());
    assert!(assignment.iter().all(|container| container.index() < problem.containers().len()));
}

fn accepted<T>(outcome: Result<T, Invalid>) -> Option<T> {
    let message = match outcome {
        Ok(accepted) => return Some(accepted),
        Err(invalid) => invalid.to_string(),
    };
    let is_plain = !message.contains(|character: char| character.is_control() && character != '\n');
    assert!(is_plain && !message.trim().is_empty(), "a refusal must be readable in a terminal: {message:?}");
    None
}
