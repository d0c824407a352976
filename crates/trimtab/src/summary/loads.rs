//! The parts of a summary that are in the user's own units: loads, and how much moves.

use std::fmt;
use std::sync::Arc;

use trimtab_model::{ContainerId, Dimension, Measure, ObjectId, Problem, Scope, amount, amounts};

use super::text::{counted, name, number, percent, plural};
use super::{State, Summary};

/// The most dimensions that are shown.
const MOST_DIMENSIONS: usize = 8;
/// The most moves that are listed one by one. Of more, none is: a sample could be taken for all.
pub(super) const MOST_MOVES: usize = 10;

/// The load of each item of `scope`; of a vector, its peak.
fn loads(dimension: &Dimension, scope: &Scope, assignment: &[ContainerId]) -> Vec<f64> {
    let mut peaks = vec![f64::NEG_INFINITY; scope.items.len()];
    for index in 0..dimension.width() {
        let mut totals = vec![0.0; scope.items.len()];
        for (object, &container) in assignment.iter().enumerate() {
            if let Some(item) = scope.item(container) {
                totals[item as usize] += dimension.size(index, ObjectId(object as u32), container);
            }
        }
        peaks.iter_mut().zip(totals).for_each(|(peak, total)| *peak = peak.max(total));
    }
    peaks
}

/// The dimensions in which objects have sizes, the count last.
fn dimensions(problem: &Problem) -> impl Iterator<Item = (&str, &Dimension)> {
    let names = problem.dimension_names().skip(1).chain([problem.count_dimension()]);
    let all = names.filter_map(|name| Some((name, problem.dimension(name)?)));
    all.filter(|(_, dimension)| !matches!(dimension, Dimension::CapacityOnly | Dimension::Routing(_)))
}

/// The capacities of a scope's items, if the user has given any.
fn capacities(problem: &Problem, dimension: &str, scope: &Scope) -> Option<Arc<[f64]>> {
    let capacities = problem.capacities(dimension, scope);
    let unstated = match dimension == problem.count_dimension() {
        true => capacities.values.iter().all(|&capacity| capacity == 1.0),
        false => capacities.implied.len() == scope.items.len(),
    };
    (!unstated).then_some(capacities.values)
}

/// The scopes that have capacities in a dimension, or else the containers.
fn scopes<'a>(problem: &'a Problem, dimension: &str) -> Vec<(&'a Scope, Option<Arc<[f64]>>)> {
    let all = problem.scope_names().filter_map(|name| problem.scope(name));
    let mut scopes: Vec<_> = all.map(|scope| (&**scope, capacities(problem, dimension, scope))).collect();
    scopes.retain(|(scope, capacities)| capacities.is_some() && problem.declares_capacities(dimension, scope));
    if scopes.is_empty() { vec![(problem.container_scope(), None)] } else { scopes }
}

/// The fullest and the emptiest item, each such as `host7: 12 of 16 (75%)`.
fn extremes(scope: &Scope, loads: &[f64], capacities: Option<&[f64]>, measure: Option<Measure>) -> [String; 2] {
    let fullness = |item: usize| capacities.map_or(loads[item], |capacities| loads[item] / capacities[item]);
    let describe = |item: usize| {
        let item_name = name(scope.items.name(item as u32));
        let Some(capacity) = capacities.map(|capacities| capacities[item]) else {
            return format!("{item_name}: {}", amount(loads[item], measure));
        };
        let (load, room) = amounts(loads[item], capacity, measure);
        let share = if capacity > 0.0 { format!(" ({})", percent(fullness(item))) } else { String::new() };
        format!("{item_name}: {load} of {room}{share}")
    };
    // An item that has nothing and holds nothing is neither full nor empty.
    let items = || (0..loads.len()).filter(|&item| !fullness(item).is_nan());
    let order = |a: &usize, b: &usize| fullness(*a).total_cmp(&fullness(*b));
    match (items().min_by(|a, b| order(b, a)), items().min_by(order)) {
        (Some(fullest), Some(emptiest)) if fullest != emptiest => [describe(fullest), describe(emptiest)],
        (Some(fullest), _) => [describe(fullest), "all alike".into()],
        (None, _) => ["none".into(), "none".into()],
    }
}

impl Summary<'_> {
    pub(super) fn load_rows(&self) -> Vec<Vec<String>> {
        let problem = self.problem;
        let mut rows = vec![self.heading(&["Load", ""])];
        if problem.objects().is_empty() {
            return rows;
        }
        for (dimension_name, dimension) in dimensions(problem).take(MOST_DIMENSIONS) {
            for (scope, capacities) in scopes(problem, dimension_name) {
                let label = name(dimension_name) + if dimension.width() > 1 { " (peak)" } else { "" };
                let mut both =
                    [vec![label, format!("fullest {}", name(&scope.name))], vec![String::new(), "emptiest".into()]];
                for state in &self.states {
                    let loads = loads(dimension, scope, state.assignment);
                    let cells = extremes(scope, &loads, capacities.as_deref(), problem.measure(dimension_name));
                    both.iter_mut().zip(cells).for_each(|(row, cell)| row.push(cell));
                }
                rows.extend(both);
            }
        }
        let in_use = |state: &State<'_>| {
            let counts = loads(&Dimension::Count, problem.container_scope(), state.assignment);
            counts.iter().filter(|&&count| count > 0.0).count()
        };
        let all = problem.containers().len();
        if self.states.iter().any(|state| in_use(state) < all) {
            let cell = |state: &State<'_>| format!("{} of {}", number(in_use(state) as f64), number(all as f64));
            rows.push(self.row([plural(problem.container_name()), "in use".into()], cell));
        }
        if let more @ 1.. = dimensions(problem).skip(MOST_DIMENSIONS).count() {
            rows.push(vec![format!("and {}", counted(more, "more dimension"))]);
        }
        rows
    }

    pub(super) fn write_moves(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (given, after) = (self.problem.given(), self.last().assignment);
        let given = &given[..given.len() - self.problem.unassigned().len()];
        let moved: Vec<_> = (0..given.len()).filter(|&object| given[object] != after[object]).collect();
        if moved.is_empty() {
            return writeln!(f, "\nNothing moves.");
        }
        let (objects, share) =
            (counted(given.len(), self.problem.object_name()), moved.len() as f64 / given.len() as f64);
        writeln!(f, "\nMoves: {} of {objects} ({})", number(moved.len() as f64), percent(share))?;
        // What a move carries is the object's own size, which a dynamic dimension is not.
        let carried =
            dimensions(self.problem).filter(|(_, kind)| !matches!(kind, Dimension::Count | Dimension::Dynamic(_)));
        for (dimension_name, dimension) in carried.take(MOST_DIMENSIONS) {
            let peak = |object: usize| {
                (0..dimension.width())
                    .map(|index| dimension.size(index, ObjectId(object as u32), given[object]))
                    .fold(f64::MIN, f64::max)
            };
            let (part, whole): (f64, f64) = (moved.iter().copied().map(peak).sum(), (0..given.len()).map(peak).sum());
            let share = if whole > 0.0 { format!(" ({})", percent(part / whole)) } else { String::new() };
            let [part, whole] = [part, whole].map(|value| amount(value, self.problem.measure(dimension_name)));
            writeln!(f, "  {} moved: {part} of {whole}{share}", name(dimension_name))?;
        }
        if moved.len() <= MOST_MOVES {
            let container = |id: ContainerId| name(self.problem.name_of(id).unwrap_or("unplaced"));
            for object in moved {
                let object_name = name(self.problem.objects().name(object as u32));
                writeln!(f, "  {object_name}: {} -> {}", container(given[object]), container(after[object]))?;
            }
        }
        Ok(())
    }
}
