//! An assignment's worth, in the user's own names and units.

use trimtab_model::{ContainerId, Score, Violation};

use crate::{AxisKind, BrokenPart, Graph, Key, Shape, Values};

/// Enough to see what is wrong, and few enough to read.
const VIOLATIONS_PER_CONSTRAINT: usize = 10;

/// Scores an assignment from scratch. It must hold a container of the graph for each of its objects.
///
/// The violations are the ten worst of each broken constraint, worst first.
pub fn score(graph: &Graph, assignment: &[ContainerId]) -> Score {
    score_of(graph, &Values::new(graph, assignment))
}

/// As [`score`], from values of this graph that are wanted for more than the score.
pub fn score_of(graph: &Graph, values: &Values<'_>) -> Score {
    let assessment = values.assess();
    let mut score = Score::default();
    (score.feasible, score.objective) = (assessment.feasible, graph.positions(&assessment.objective));
    score.unplaced = graph.nowhere().map_or(0.0, |_| assessment.objective[0]);
    score.unmended = graph.mending_level().map_or(0.0, |level| assessment.objective[level]);
    score.goals = graph.goals().iter().enumerate().map(|(at, goal)| (&goal.name, values.goal(at))).collect();
    for (at, constraint) in graph.constraints().iter().enumerate() {
        let excess = values.excess(at);
        if !constraint.is_built_in {
            score.constraints.insert(&constraint.name, excess);
        }
        if excess > 0.0 {
            let parts = values.broken_parts(at, VIOLATIONS_PER_CONSTRAINT);
            let row = |part: &BrokenPart| graph.row(at, part.shape, part.key, part.shown.unwrap_or((part.amount, 0.0)));
            score.violations.extend(parts.iter().map(row));
        }
    }
    score
}

impl Graph {
    /// One part of a constraint, by its names. `shown` is its load and its limit.
    pub fn row(&self, constraint: usize, shape: Shape, key: Key, shown: (f64, f64)) -> Violation {
        let mut violation = Violation::new(&self.constraints()[constraint].name, shown.0, shown.1);
        violation.unit = self.constraints()[constraint].measure;
        for (side, axis) in shape.axes().map(|axis| self.axis(axis)).enumerate() {
            let slot = match axis.kind() {
                AxisKind::Items => &mut violation.item,
                AxisKind::Groups => &mut violation.group,
                AxisKind::Entries => continue,
            };
            slot.get_or_insert_with(|| axis.label(key.on(side)).into());
        }
        violation
    }
}
