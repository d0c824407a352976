//! `movesInProgressSpec`: one row, whose excess is the number of moves whose object is not at its destination.

use trimtab_model::suggest::quoted;
use trimtab_model::{ContainerId, MovesInProgressSpec, ObjectId, Problem, Spec};

use crate::lower::{Context, Lower};
use crate::{Counting, Origin, Rows};

impl Lower for MovesInProgressSpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let moving = self.moves.iter().enumerate().filter_map(|(at, entry)| {
            let object = cx.object(format_args!("moves/{at}/objName"), &entry.obj_name);
            let destination = cx.container(format_args!("moves/{at}/toContainer"), &entry.to_container)?;
            let first = cx.initial()[object?.index()];
            if destination != first {
                let (object, first) = (quoted(&entry.obj_name), quoted(cx.problem().containers().name(first.0)));
                cx.error(format_args!("moves/{at}/toContainer"), format!("{object} is already on its way to {first}"));
            }
            Some((object?, 1.0))
        });
        // In the initial assignment each of these objects is at its destination.
        let astray = cx.builder().load(cx.sizes(moving)).counting(Counting::New).since(Origin::Initial);
        vec![Rows::new(astray.expr())]
    }
}

/// The moves of all such specs. Those with a wrong name are left out here, and reported when their spec is lowered.
pub(in crate::lower) fn moves_in_progress(problem: &Problem) -> impl Iterator<Item = (ObjectId, ContainerId)> {
    let moves = problem.constraints().iter().flat_map(|constraint| match &constraint.spec {
        Spec::MovesInProgress(spec) => spec.moves.as_slice(),
        _ => &[],
    });
    moves.filter_map(|entry| {
        let (object, destination) =
            (problem.objects().find(&entry.obj_name), problem.containers().find(&entry.to_container));
        Some((ObjectId(object?), ContainerId(destination?)))
    })
}
