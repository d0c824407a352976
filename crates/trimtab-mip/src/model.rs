//! A graph, or a piece of one, as a linear model.

use trimtab_backend::Run;
use trimtab_ir::{Graph, Values};
use trimtab_model::ContainerId;

use crate::circuit::{Circuit, Linear, least_cost};
use crate::classes::{Classes, Piece, Size};
use crate::limits::{Halt, Limits};
use crate::linearize::linearize;
use crate::program::Program;
use crate::source::Source;

pub(crate) struct Model {
    pub classes: Classes,
    pub circuit: Circuit,
    pub levels: Vec<Linear>,
}

impl Model {
    /// `at_base` is of `base`, which is where the objects outside the piece stay.
    pub fn new(
        graph: &Graph,
        (base, at_base): (&[ContainerId], &Values<'_>),
        piece: Piece,
        limits: &Limits<'_>,
    ) -> Result<Self, Halt> {
        let classes = Classes::new(graph, base, piece, limits)?;
        limits.admit(classes.size)?;
        let (mut circuit, levels) = linearize(graph, (base, at_base), &classes, limits)?;
        // A refusal should not wait until the earlier levels are solved.
        if circuit.may_refuse() {
            levels.iter().skip(1).try_for_each(|level| circuit.program(level, limits).map(drop))?;
        }
        Ok(Self { classes, circuit, levels })
    }

    /// The values of a program's columns under an assignment.
    pub fn point(&self, program: &Program, assignment: &[ContainerId]) -> Vec<f64> {
        let values = self.circuit.evaluate(&self.classes.encode(assignment));
        program.columns.iter().map(|column| values[column.var as usize]).collect()
    }

    /// Rules out every assignment under which a level is above `value` by more than rounding.
    pub fn cap(&mut self, level: usize, value: f64) {
        let limit = value + 1e-12 * value.abs() + 1e-9 * least_cost(&self.levels[level]);
        self.circuit.source = Source::Search;
        self.circuit.require(&self.levels[level], limit);
    }

    /// Rules out one assignment. In any other, some class has fewer objects in some container.
    pub fn exclude(&mut self, assignment: &[ContainerId]) {
        self.circuit.source = Source::Search;
        let counts = self.classes.encode(assignment).into_iter().zip(0..).filter(|count| count.0 > 0.0);
        let kept: Vec<_> = counts.map(|(count, var)| self.circuit.above(&self.circuit.var(var), count - 0.5)).collect();
        let limit = kept.len() as f64 - 0.5;
        let kept = self.circuit.sum(kept);
        self.circuit.require(&kept, limit);
    }

    /// The number of free objects that are not at `home`.
    pub fn moves(&mut self, home: &[ContainerId]) -> Linear {
        self.circuit.source = Source::Search;
        let free: usize = self.classes.list.iter().map(|class| class.members.len()).sum();
        let at_home = self.classes.encode(home).into_iter().zip(0..).filter(|count| count.0 > 0.0);
        let stayed: Vec<_> =
            at_home.map(|(count, var)| self.circuit.min(vec![self.circuit.var(var), count.into()])).collect();
        -self.circuit.sum(stayed) + free as f64
    }
}

impl Size {
    /// The size of a graph's model. It takes time in proportion to the objects, not to the model.
    pub fn of(graph: &Graph) -> Self {
        let classes = Classes::new(graph, graph.initial(), Piece::whole(graph), &Limits::new(&Run::default(), None));
        classes.map_or(Self { variables: usize::MAX, coefficients: usize::MAX }, |classes| classes.size)
    }
}
