//! Whether a move that is blocked could be made if other objects moved too.

use std::sync::Arc;

use fixedbitset::FixedBitSet;
use trimtab_backend::{Backend, Run};
use trimtab_ir::{Builder, Charge, Graph, Limits, NOWHERE, PlaceSizes, Rows, Sizes, Values, Whole};
use trimtab_model::{ContainerId, ObjectId, Policy};

use crate::counting::{Demand, refute};
use crate::inquiry::{Answer, Inquiry};
use crate::{Explainer, ObjectExplanation, ProvedBy, Verdict, Way, text};

/// With more objects a search would be a wait, so it takes a subproblem of this size.
const MOST_OBJECTS: usize = 2_000;
const MOST_EXAMPLES: usize = 6;

impl Explainer<'_> {
    /// As [`Self::object`], within the limits of `run`. If the verdict is `blocked`, it goes on to look for a proof that
    /// it is `impossible`: by counting, and on a problem of up to 2,000 objects with `backend`. That may instead find the
    /// moves that make room, which in a larger problem it looks for among the likeliest containers.
    ///
    /// # Panics
    ///
    /// If the object or the container is not one of the problem's.
    pub fn object_with(
        &mut self,
        object: ObjectId,
        to: Option<ContainerId>,
        backend: &dyn Backend,
        run: &Run,
    ) -> ObjectExplanation {
        let inquiry = Inquiry::new(backend, run).keeping_back(self.setup);
        let mut explanation = self.object_until(object, to, inquiry.deadline);
        if explanation.verdict != Verdict::Blocked {
            return explanation;
        }
        let at = self.values.assignment()[object.index()];
        let mut wanted = FixedBitSet::with_capacity(self.graph.containers());
        wanted.extend(self.containers().filter(|&other| to.map_or(other != at, |to| other == to)).map(|to| to.index()));
        let bounds: Vec<_> = self.policy_bounds.iter().collect();
        let argument = refute(&self.values, &bounds, Demand::Within(object, &wanted), inquiry.deadline);
        let question = (argument.is_none() && !inquiry.is_over()).then(|| self.with(object, &wanted)).flatten();
        let answer = question.map_or(Answer::Unknown, |graph| match graph.objects() <= MOST_OBJECTS {
            true => Answer::of(inquiry.search(&graph, self.values.assignment())),
            false => self.search_nearby(&graph, object, self.likeliest(&explanation, to), inquiry),
        });

        if argument.is_some() || matches!(answer, Answer::Disproved) {
            let tally = &mut explanation.containers;
            tally.impossible += std::mem::take(&mut tally.blocked);
            explanation.verdict = Verdict::Impossible;
            explanation.proved_by = Some(if argument.is_some() { ProvedBy::Counting } else { ProvedBy::Search });
            explanation.shortage = argument.map(|argument| text::shortage(&argument, self.graph, self.problem));
            explanation.summary = text::summary(&explanation, to.is_some());
        } else if let Answer::Found(assignment) = answer {
            explanation.possible_with = self.way(object, &assignment);
        }
        explanation
    }

    /// The containers in which room is most likely to be made.
    fn likeliest(&self, explanation: &ObjectExplanation, to: Option<ContainerId>) -> Vec<ContainerId> {
        let nearest = explanation.blockers.iter().map(|blocker| &blocker.nearest.container);
        to.into_iter().chain(nearest.filter_map(|name| self.problem.containers().find(name)).map(ContainerId)).collect()
    }

    /// Searches the subproblem of `object`, the `likeliest` containers, and others from all over the fleet that can take
    /// in what those give up. What it disproves says nothing of the whole.
    fn search_nearby(
        &self,
        graph: &Graph,
        object: ObjectId,
        likeliest: Vec<ContainerId>,
        inquiry: Inquiry<'_>,
    ) -> Answer {
        let mut assignment = self.values.assignment().to_vec();
        let stride = assignment.len().div_ceil(MOST_OBJECTS);
        let mut containers = [likeliest.clone(), self.containers().step_by(stride).collect()].concat();
        containers.push(assignment[object.index()]);
        containers.sort_unstable();
        containers.dedup();
        let is_inside = |at: ContainerId| self.is_container(at) && containers.binary_search(&at).is_ok();
        let mut objects: Vec<_> = (0..assignment.len() as u32)
            .map(ObjectId)
            .filter(|&it| it == object || is_inside(assignment[it.index()]))
            .collect();
        objects.sort_by_key(|&it| (it != object, !likeliest.contains(&assignment[it.index()])));
        objects.truncate(2 * MOST_OBJECTS);
        let whole = Whole::new(&Values::new(graph, self.values.assignment()));
        let Ok(small) = whole.subproblem(&objects, &containers, Limits::All) else { return Answer::Unknown };
        let Answer::Found(found) = Answer::of(inquiry.search(&small.graph, &small.start)) else {
            return Answer::Unknown;
        };
        small.apply(&found, &mut assignment);
        if Values::new(graph, &assignment).assess().feasible { Answer::Found(assignment) } else { Answer::Unknown }
    }

    /// The problem of having `object` in a `wanted` container under the policies, with few moves from here.
    fn with(&self, object: ObjectId, wanted: &FixedBitSet) -> Option<Graph> {
        let builder = Builder::extending(self.graph.clone());
        let containers = 0..self.graph.containers() as u32;
        let elsewhere = containers.clone().map(|at| if wanted[at as usize] { NOWHERE } else { 0 }).collect();
        let astray = builder.load(Sizes::Listed([(object, 1.0)].into())).within(elsewhere).expr();
        builder.constraint("", &[Rows::new(astray)], Policy::Hard, Charge { per_unit: 0.0, per_row: 0.0, level: 0 });
        let away = PlaceSizes::away_from(self.values.assignment(), self.graph.containers());
        let moves = builder.load(Sizes::ByPlace(Arc::new(away))).within(containers.map(|_| 0).collect());
        let moves = moves.expr().node();
        let graph = builder.finish().ok()?;
        let required: Vec<_> = graph.requirements().iter().map(|must| (must.constraint, must.node)).collect();
        Some(graph.asking(&required, &[(graph.placing_levels(), moves)]))
    }

    /// The moves from here to `target`, unless one of them takes an object's place away.
    fn way(&self, object: ObjectId, target: &[ContainerId]) -> Option<Way> {
        let has_moved = |other: &ObjectId| target[other.index()] != self.values.assignment()[other.index()];
        let mut moved: Vec<_> = (0..target.len() as u32).map(ObjectId).filter(has_moved).collect();
        moved.sort_by_key(|&other| other != object);
        moved.iter().all(|other| self.is_container(target[other.index()])).then(|| {
            let named = |&other: &ObjectId| (self.object_name(other), self.container_name(target[other.index()]));
            Way { moves: moved.len(), examples: moved.iter().take(MOST_EXAMPLES).map(named).collect() }
        })
    }
}
