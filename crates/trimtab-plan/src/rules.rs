//! All that decides whether a wave is safe.

use std::sync::{Arc, OnceLock};

use trimtab_eval::Program;
use trimtab_ir::lower::{Ceiling, Copies, Safety, safety};
use trimtab_ir::{Graph, Key, Shape, TOLERANCE, Values};
use trimtab_model::{ContainerId, Invalid, ObjectId, Problem, Violation};

use crate::options::PlanOptions;
use crate::quotas::Quotas;

/// One move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Step {
    pub object: ObjectId,
    pub from: ContainerId,
    pub to: ContainerId,
}

/// The moves that lead from one assignment to another, by object.
pub(crate) fn steps_between<'a>(from: &'a [ContainerId], to: &'a [ContainerId]) -> impl Iterator<Item = Step> + 'a {
    let steps = from.iter().zip(to).zip(0..).map(|((&from, &to), object)| Step { object: ObjectId(object), from, to });
    steps.filter(|step| step.from != step.to)
}

#[derive(Debug)]
pub(crate) struct Rules {
    pub problem: Problem,
    /// Its requirements hold between waves.
    pub graph: Graph,
    pub ceilings: Vec<Ceiling>,
    pub copies: Copies,
    pub options: PlanOptions,
    pub quotas: Quotas,
    program: OnceLock<Arc<Program>>,
    /// The moves that run with the first wave.
    pub in_progress: Vec<Step>,
}

impl Rules {
    pub fn new(problem: &Problem, options: &PlanOptions) -> Result<Self, Invalid> {
        let Safety { graph, ceilings, copies, .. } = safety(problem)?;
        let quotas = Quotas::new(problem, Some(&copies), options)?;
        let in_progress = steps_between(problem.given(), graph.initial()).collect();
        let (problem, options, program) = (problem.clone(), options.clone(), OnceLock::new());
        Ok(Self { problem, graph, ceilings, copies, options, quotas, program, in_progress })
    }

    /// The graph, compiled.
    pub fn program(&self) -> &Arc<Program> {
        self.program.get_or_init(|| Arc::new(Program::new(&self.graph, &[])))
    }

    /// Where the first wave finds each object.
    pub fn start(&self) -> &[ContainerId] {
        self.graph.initial()
    }

    /// Whether this is a real container, rather than where unplaced objects are.
    pub fn is_container(&self, container: ContainerId) -> bool {
        container.index() < self.problem.containers().len()
    }

    /// Calls `add(place, load)` for what the moves in progress have not yet taken away from under a ceiling.
    pub fn unfinished(&self, ceiling: &Ceiling, add: impl FnMut(u32, f64)) {
        let leaving = self.in_progress.iter().filter(|step| ceiling.is_crossed(step.from, step.to));
        ceiling.brought_by(leaving.map(|step| step.object), self.problem.given(), add);
    }

    /// The row of a place under the ceiling at some position.
    pub fn overflow(&self, (ceiling, place): (usize, u32), load: f64) -> Violation {
        let ceiling = &self.ceilings[ceiling];
        let (shape, most) = (Shape::Line(ceiling.axis), ceiling.most[place as usize]);
        self.graph.row(ceiling.constraint, shape, Key(place, 0), (load, most))
    }

    /// A row that is broken, or worse than at the `start`.
    pub fn worsened(&self, start: &Values<'_>, now: &Values<'_>) -> Option<Violation> {
        self.first_row(start, |node| now.nonzero(node), |node, key| now.at(node, key))
    }

    /// As [`Self::worsened`], where `suspects` lists a node's values wherever they may have risen.
    pub fn first_row(
        &self,
        start: &Values<'_>,
        suspects: impl Fn(trimtab_ir::NodeId) -> Vec<(Key, f64)>,
        value: impl Fn(trimtab_ir::NodeId, Key) -> f64,
    ) -> Option<Violation> {
        self.graph.constraints().iter().enumerate().find_map(|(at, constraint)| {
            constraint.rows.iter().find_map(|rows| {
                let is_worse = |&(key, now): &(Key, f64)| now - start.at(rows.judged, key) > TOLERANCE;
                let (key, _) = suspects(rows.judged).into_iter().find(is_worse)?;
                let shape = self.graph.shape(rows.judged);
                let read = |node| value(node, shape.project(key, self.graph.shape(node)));
                let shown = rows.shown.map_or_else(|| (read(rows.amount), 0.0), |(a, b)| (read(a), read(b)));
                Some(self.graph.row(at, shape, key, shown))
            })
        })
    }
}
