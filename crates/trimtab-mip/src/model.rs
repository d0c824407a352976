//! A graph, or a piece of one, as a linear model.

use trimtab_backend::Run;
use trimtab_ir::{Graph, Values};
use trimtab_model::ContainerId;

use crate::circuit::{Circuit, Linear};
use crate::classes::{Classes, Piece, Size};
use crate::limits::{Halt, Limits};
use crate::linearize::linearize;
use crate::program::Program;
use crate::source::Source;
use crate::symmetry::Symmetry;

/// The circuit takes what is below 10⁻¹³ of a load for rounding, so a load must not hold its least size nearly that often.
const WIDEST_SPAN: f64 = 1e11;

pub(crate) struct Model {
    pub classes: Classes,
    pub circuit: Circuit,
    pub levels: Vec<Linear>,
    /// Whether its arithmetic sees every object. If not, it can find answers, but what a solver proves of it is no proof.
    pub is_precise: bool,
    /// What [`Self::order_like_containers`] has found.
    pub symmetry: Option<Symmetry>,
    /// The counts that [`Self::exclude`] has ruled out.
    excluded: Vec<Vec<f64>>,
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
        let (mut circuit, levels, span) = linearize(graph, (base, at_base), &classes, limits)?;
        // A refusal should not wait until the earlier levels are solved.
        if circuit.may_refuse() {
            levels.iter().skip(1).try_for_each(|level| circuit.program(level, limits).map(drop))?;
        }
        Ok(Self { classes, circuit, levels, is_precise: span <= WIDEST_SPAN, symmetry: None, excluded: Vec::new() })
    }

    /// Rules out most of the assignments that only rename the containers of another. The model must be of the whole graph.
    pub fn order_like_containers(&mut self, graph: &Graph) {
        (self.circuit.source, self.symmetry) = (Source::Search, Symmetry::of(graph, &self.classes));
        for (class, container) in self.symmetry.iter().flat_map(|symmetry| symmetry.unused(&self.classes)) {
            let count = self.circuit.var(self.circuit.blocks()[class].vars.start + container.0);
            self.circuit.require(&count, 0.5);
        }
    }

    /// The counts of an assignment, or of the one that stands for it.
    fn counts(&self, assignment: &[ContainerId]) -> Vec<f64> {
        let ordered = self.symmetry.as_ref().map(|symmetry| symmetry.ordered(assignment));
        self.classes.encode(ordered.as_deref().unwrap_or(assignment))
    }

    /// The values of a program's columns under an assignment.
    pub fn point(&self, program: &Program, assignment: &[ContainerId]) -> Vec<f64> {
        let values = self.circuit.evaluate(&self.counts(assignment));
        program.columns.iter().map(|column| values[column.var as usize]).collect()
    }

    /// Holds down each term of a level that alone would take it above `value`. Gives that value, with room for rounding.
    pub fn confine(&mut self, level: usize, value: f64) -> f64 {
        let level = &self.levels[level];
        let least_cost = level.terms().map(|term| term.1.abs()).reduce(f64::min).unwrap_or(0.0);
        let limit = value + 1e-12 * (value.abs() + level.constant.abs()) + 1e-9 * least_cost;
        self.circuit.source = Source::Search;
        self.circuit.require_of_terms(level, limit);
        limit
    }

    /// Rules out the assignments under which a level is above `value` by more than a solver can see.
    pub fn cap(&mut self, level: usize, value: f64) {
        let limit = self.confine(level, value);
        let objective = self.circuit.objective(&self.levels[level]);
        self.circuit.require(&objective.value, limit);
    }

    /// Rules out one assignment. In any other, some class has fewer objects in some container.
    pub fn exclude(&mut self, assignment: &[ContainerId]) {
        self.circuit.source = Source::Search;
        let counts = self.classes.encode(assignment).into_iter().zip(0..).filter(|count| count.0 > 0.0);
        let kept: Vec<_> = counts.map(|(count, var)| self.circuit.above(&self.circuit.var(var), count - 0.5)).collect();
        let limit = kept.len() as f64 - 0.5;
        let kept = self.circuit.sum(kept);
        self.circuit.require(&kept, limit);
        self.excluded.push(self.classes.encode(assignment));
    }

    pub fn has_excluded(&self, assignment: &[ContainerId]) -> bool {
        self.excluded.contains(&self.counts(assignment))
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
