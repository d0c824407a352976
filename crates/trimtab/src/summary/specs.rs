//! The parts of a summary that are about constraints and goals.

use std::fmt;

use trimtab_model::{Constraint, Goal, Policy, Score, Violation, amounts};

use super::Summary;
use super::text::{name, number};

/// The most constraints, and the most goals, that are listed.
const MOST_SPECS: usize = 30;
/// The most broken rows that are listed for one constraint.
const MOST_ROWS: usize = 5;

fn excess(score: &Score, constraint: &Constraint) -> f64 {
    score.constraints.get(&constraint.name).copied().unwrap_or(0.0)
}

fn value(score: &Score, goal: &Goal) -> f64 {
    score.goals.get(&goal.name).copied().unwrap_or(0.0)
}

fn note_of_more(count: usize) -> Option<Vec<String>> {
    (count > MOST_SPECS).then(|| vec![format!("and {} more", number((count - MOST_SPECS) as f64))])
}

impl Summary<'_> {
    fn broken(&self) -> impl Iterator<Item = &Constraint> {
        self.problem.constraints().iter().filter(|constraint| excess(&self.last().score, constraint) > 0.0)
    }

    pub(super) fn binding_constraints_hold(&self) -> bool {
        self.broken().all(|constraint| constraint.policy == Policy::Soft)
    }

    pub(super) fn what_holds(&self) -> &'static str {
        if self.broken().next().is_none() { "every constraint holds" } else { "only SOFT constraints are broken" }
    }

    pub(super) fn constraint_rows(&self) -> Vec<Vec<String>> {
        let mut constraints: Vec<_> = self.problem.constraints().iter().collect();
        if constraints.len() > MOST_SPECS {
            let holds = |state: usize, constraint| excess(&self.states[state].score, constraint) == 0.0;
            constraints.sort_by_key(|constraint| (holds(self.states.len() - 1, constraint), holds(0, constraint)));
        }
        let mut rows = vec![self.heading(&["Constraint", "Policy"])];
        rows.extend(constraints.iter().take(MOST_SPECS).map(|constraint| {
            self.row([name(&constraint.name), constraint.policy.to_string()], |state| {
                match excess(&state.score, constraint) {
                    0.0 => "holds".into(),
                    excess => format!("broken (excess {})", number(excess)),
                }
            })
        }));
        rows.extend(note_of_more(constraints.len()));
        rows
    }

    pub(super) fn goal_rows(&self) -> Vec<Vec<String>> {
        let (goals, levels) = (self.problem.goals(), self.problem.levels());
        let labels = |title: String, weight: String, level: usize| {
            [title, weight].into_iter().chain((levels > 1).then(|| level.to_string()))
        };
        let mut rows = vec![self.heading(&["Goal", "Weight", "Level"][..2 + usize::from(levels > 1)])];
        rows.extend(goals.iter().take(MOST_SPECS).map(|goal| {
            let labels = labels(name(&goal.name), number(goal.weight), goal.tuple_pos);
            self.row(labels, |state| number(value(&state.score, goal)))
        }));
        rows.extend(note_of_more(goals.len()));
        for level in 0..levels {
            let total = |score: &Score| score.objective.get(level).copied().unwrap_or(0.0);
            let is_charged = self.states.iter().any(|state| total(&state.score) != 0.0);
            if is_charged || goals.iter().any(|goal| goal.tuple_pos == level) {
                let labels = labels("Objective".into(), String::new(), level);
                rows.push(self.row(labels, |state| number(total(&state.score))));
            }
        }
        rows
    }

    pub(super) fn write_broken(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut broken: Vec<_> = self.broken().collect();
        if broken.is_empty() {
            return Ok(());
        }
        broken.sort_by_key(|constraint| constraint.policy == Policy::Soft);
        writeln!(f, "\n{}, worst rows first:", if self.solution.is_some() { "Still broken" } else { "Broken" })?;
        for constraint in broken.iter().take(MOST_SPECS) {
            writeln!(f, "  {} ({})", name(&constraint.name), constraint.policy)?;
            let mut rows = self.last().score.violations.iter().filter(|row| row.constraint == constraint.name);
            rows.by_ref().take(MOST_ROWS).try_for_each(|row| writeln!(f, "    {}", describe(row)))?;
            if rows.next().is_some() {
                writeln!(f, "    and more")?;
            }
        }
        note_of_more(broken.len()).map_or(Ok(()), |note| writeln!(f, "  {}", note[0]))
    }
}

/// Such as `web on rack0: 2, over the limit of 1`.
pub(super) fn describe(row: &Violation) -> String {
    let place: Vec<_> = [&row.object, &row.group, &row.item].into_iter().flatten().map(|part| name(part)).collect();
    let (load, limit) = amounts(row.load, row.limit, row.unit);
    let fault = format!("{load}, {} the limit of {limit}", if row.load < row.limit { "under" } else { "over" });
    format!("{}: {fault}", if place.is_empty() { "in all".into() } else { place.join(" on ") })
}
