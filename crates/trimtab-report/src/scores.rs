//! Goals, constraints and broken rows, before and after, all scored from scratch.

use serde::Serialize;
use trimtab_ir::{Graph, Key, Shape, Values, score_of};
use trimtab_model::Policy;

use crate::Change;
use crate::units::{Scale, scale};

/// The most broken rows that are listed for one constraint in one state.
const MOST_ROWS: usize = 200;

#[derive(Serialize)]
pub(crate) struct Scores<'a> {
    constraints: Vec<Rule<'a>>,
    goals: Vec<Aim<'a>>,
    before: State,
    pub after: State,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Rule<'a> {
    is_built_in: bool,
    name: &'a str,
    policy: &'static str,
    unit: Option<Scale>,
}

#[derive(Serialize)]
struct Aim<'a> {
    name: &'a str,
    weight: f64,
    level: usize,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct State {
    pub feasible: bool,
    pub all_hold: bool,
    pub objective: Vec<f64>,
    goals: Vec<f64>,
    constraints: Vec<Broken>,
}

#[derive(Serialize)]
struct Broken {
    count: f64,
    excess: f64,
    /// The worst of them.
    rows: Vec<Row>,
}

#[derive(Serialize)]
struct Row {
    about: Vec<[String; 2]>,
    load: f64,
    limit: f64,
}

/// For each axis of a key, its name and the key's: `[["rack", "r1"], ["job", "web"]]`.
pub(crate) fn about(graph: &Graph, shape: Shape, key: Key) -> Vec<[String; 2]> {
    let axes = shape.axes().map(|axis| graph.axis(axis)).enumerate();
    axes.map(|(side, axis)| [axis.name().into(), axis.label(key.on(side))]).collect()
}

fn state(values: &Values<'_>) -> State {
    let (graph, score) = (values.graph(), score_of(values.graph(), values));
    let broken = |(at, constraint): (usize, &trimtab_ir::Constraint)| {
        let rows = values.broken_parts(at, MOST_ROWS).into_iter().map(|part| {
            let (load, limit) = part.shown.unwrap_or((part.amount, 0.0));
            Row { about: about(graph, part.shape, part.key), load, limit }
        });
        let count = constraint.rows.iter().fold(0.0, |sum, rows| sum + values.broken_keys(rows.judged));
        Broken { count, excess: values.excess(at), rows: rows.collect() }
    };
    State {
        feasible: score.feasible,
        all_hold: values.all_hold(),
        objective: score.objective,
        goals: score.goals.values().copied().collect(),
        constraints: graph.constraints().iter().enumerate().map(broken).collect(),
    }
}

pub(crate) fn of<'a>(change: &Change<'a>) -> Scores<'a> {
    let policy = |policy| match policy {
        Policy::Hard => "HARD",
        Policy::Soft => "SOFT",
        _ => "DEFAULT",
    };
    let (constraints, goals) = (change.graph.constraints().iter(), change.problem.goals().iter());
    Scores {
        constraints: constraints
            .map(|rule| Rule {
                is_built_in: rule.is_built_in,
                name: &rule.name,
                policy: policy(rule.policy),
                unit: scale(rule.measure),
            })
            .collect(),
        goals: goals.map(|goal| Aim { name: &goal.name, weight: goal.weight, level: goal.tuple_pos }).collect(),
        before: state(&change.before),
        after: state(&change.after),
    }
}
