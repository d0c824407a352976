//! Each spec in turn, in a form and at a size that people would use, added to one base problem.

mod affinity;
mod base;
mod groups;
mod loads;
mod movement;
mod traffic;

pub use base::Base;
use trimtab_model::{Constraint, Goal, Problem, ProblemBuilder};

type AddSpec = dyn Fn(&Base, ProblemBuilder) -> ProblemBuilder;

/// One line of the table.
pub struct Row {
    /// The kind of spec that it adds.
    pub name: &'static str,
    /// What it asks for.
    pub form: &'static str,
    add: Box<AddSpec>,
}

impl Row {
    fn new(
        name: &'static str,
        form: &'static str,
        add: impl Fn(&Base, ProblemBuilder) -> ProblemBuilder + 'static,
    ) -> Self {
        Self { name, form, add: Box::new(add) }
    }

    /// The base problem with this row's spec, as its last constraint or goal.
    pub fn problem(&self, base: &Base) -> Problem {
        (self.add)(base, base.builder()).build().unwrap_or_else(|invalid| panic!("{}: {invalid}", self.name))
    }
}

fn constraint<S: Into<Constraint> + 'static>(name: &'static str, form: &'static str, spec: fn(&Base) -> S) -> Row {
    Row::new(name, form, move |base, builder| builder.constraint(spec(base)))
}

fn goal<S: Into<Goal> + 'static>(name: &'static str, form: &'static str, spec: fn(&Base) -> S) -> Row {
    Row::new(name, form, move |base, builder| builder.goal(spec(base)))
}

/// The base problem alone, and then the specs by name. One whose forms differ much in cost has a row for each.
pub fn rows() -> Vec<Row> {
    let subjects = [affinity::rows(), groups::rows(), loads::rows(), movement::rows(), traffic::rows()];
    let mut rows: Vec<_> = subjects.into_iter().flatten().collect();
    rows.sort_by_key(|row| row.name);
    rows.insert(0, Row::new("none", "CPU fits and is even, and few tasks move", |_, builder| builder));
    rows
}

#[cfg(test)]
mod tests {
    use trimtab_model::catalogue::kinds;

    use super::*;

    #[test]
    fn every_kind_of_spec_has_a_row() {
        let rows = rows();
        let missing = kinds().iter().map(|kind| kind.name).filter(|&kind| rows.iter().all(|row| row.name != kind));
        assert_eq!(missing.collect::<Vec<_>>(), [""; 0]);
    }

    #[test]
    fn each_row_adds_a_valid_spec_of_its_kind() {
        let (base, rows) = (Base::new(1000, 100), rows());
        let count = |problem: &Problem, kind: &str| {
            let constraints = problem.constraints().iter().map(|constraint| &constraint.spec);
            let specs = constraints.chain(problem.goals().iter().map(|goal| &goal.spec));
            specs.filter(|spec| spec.kind().name == kind).count()
        };
        let (plain, mut faults) = (rows[0].problem(&base), Vec::new());
        for row in &rows[1..] {
            let problem = row.problem(&base);
            assert_eq!(count(&problem, row.name), count(&plain, row.name) + 1, "{}", row.name);
            faults.extend(trimtab_ir::lower(&problem).err().map(|invalid| invalid.to_string()));
        }
        assert_eq!(faults, [""; 0]);
    }
}
