//! A plan by number instead of by name, with how full its waves make the containers.

use serde::Serialize;
use trimtab_ir::Graph;
use trimtab_model::suggest::unknown;
use trimtab_model::words::counted;
use trimtab_model::{
    Blocked, Bottleneck, ContainerId, CutBack, Dimension, Invalid, Map, Name, Names, Plan, PlannedMove, Problem,
};
use trimtab_plan::{PlanOptions, Planner};

use crate::Change;
use crate::fleet::sized_dimensions;
use crate::loads::stated_capacities;
use crate::peaks::{self, Peak, SPANS};

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub(crate) struct Waves<'a> {
    waves: Vec<Vec<Step<'a>>>,
    blocked: &'a [Blocked],
    /// How many are blocked. A CSV file does not list them.
    blocked_count: usize,
    cut_back: &'a [CutBack],
    peaks: Vec<Peaks<'a>>,
    timing: Option<Timing<'a>>,
    /// If the moves have times, the span in which each ends, of so many `spans`.
    ends: Option<Vec<usize>>,
    spans: usize,
    /// Why the waves are not safe to run, if they are not.
    fault: Option<String>,
    /// The objects that the waves leave somewhere other than where the target has them.
    astray: usize,
    /// The objects that the waves leave parked.
    parked: usize,
    max_per_group: &'a Map<u32>,
    /// What the page opens with, for a caller that does not open it.
    #[serde(skip)]
    pub warnings: Vec<String>,
}

/// The object, where it comes from and goes, the reason, and the name behind that.
#[derive(Serialize)]
struct Step<'a>(u32, u32, u32, &'static str, Option<&'a str>);

#[derive(Serialize)]
struct Peaks<'a> {
    dimension: &'a str,
    /// The fullest container while each wave runs.
    waves: Vec<Option<Peak>>,
    /// The same for each span of time, if the moves have times.
    spans: Option<Vec<Option<Peak>>>,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Timing<'a> {
    seconds: f64,
    least_seconds: f64,
    bottleneck: Option<&'a Bottleneck>,
}

/// Where a plan ends, safe or not. A report refuses the names that this passes over.
pub fn end_of(plan: &Plan, problem: &Problem, graph: &Graph) -> Vec<ContainerId> {
    let mut end = graph.initial().to_vec();
    for step in plan.moves() {
        if let Some((object, to)) = problem.objects().find(&step.object).zip(problem.containers().find(&step.to)) {
            end[object as usize] = ContainerId(to);
        }
    }
    end
}

/// `change` ends where the plan does.
pub(crate) fn of<'a>(
    change: &Change<'a>,
    plan: &'a Plan,
    target: &[ContainerId],
    warnings: &mut Vec<String>,
) -> Result<Waves<'a>, Invalid> {
    let problem = change.problem;
    if plan.problem_digest.as_ref().is_some_and(|digest| *digest != problem.digest()) {
        warnings.push("The plan was made for another problem. It is replayed here against this one.".into());
    }
    let (mut waves, end) = (Vec::new(), change.after.assignment());
    for (number, wave) in plan.waves.iter().enumerate() {
        let steps = wave.moves.iter().enumerate().map(|(at, step)| {
            resolve(problem, step)
                .map_err(|(key, cause)| Invalid::new(format!("/waves/{number}/moves/{at}/{key}"), cause))
        });
        waves.push(steps.collect::<Result<Vec<_>, _>>()?);
    }
    let dimensions = sized_dimensions(problem).chain([(problem.count_dimension(), &Dimension::Count)]);
    let goes = |step: &Step<'_>| (step.0, ContainerId(step.2));
    let by_wave = peaks::by_wave(change, waves.iter().map(|wave| wave.iter().map(goes).collect()));
    let by_time = peaks::by_time(change, plan, waves.iter().flatten().map(goes));
    let peaks = dimensions.filter_map(|(dimension, kind)| {
        let capacities = stated_capacities(problem, dimension, problem.container_scope())?;
        let over = |events: &[_], periods| peaks::of(change, events, periods, kind, &capacities);
        Some(Peaks { dimension, waves: over(&by_wave, waves.len()), spans: by_time.as_ref().map(|it| over(it, SPANS)) })
    });
    let planner = Planner::new(problem, change.graph, &PlanOptions::default())?;
    let fault = planner.replay(plan).err().map(fault);
    let astray = end.iter().zip(target).filter(|(a, b)| a != b).count();
    let has_moved = |name: &Name| {
        problem.objects().find(name).is_some_and(|at| end[at as usize] != change.graph.initial()[at as usize])
    };
    let mut outline = Plan::default();
    (outline.blocked, outline.ending) = (plan.blocked.clone(), Some(planner.ending(end)));
    outline.unlisted_blocked = plan.unlisted_blocked;
    let span_of = |step: &PlannedMove| Some(peaks::span_at(step.start? + step.seconds?, plan.timing.as_ref()?.seconds));
    let elsewhere = (astray > 0 && plan.is_complete())
        .then(|| format!("The plan leaves {} elsewhere than the solution has them.", counted(astray, "object")));
    let is_unsafe = fault.as_ref().map(|fault| format!("The plan is unsafe. {fault}"));
    Ok(Waves {
        peaks: peaks.collect(),
        blocked: &plan.blocked,
        blocked_count: plan.blocked.len() + plan.unlisted_blocked,
        cut_back: &plan.cut_back,
        timing: plan.timing.as_ref().map(|it| Timing {
            seconds: it.seconds,
            least_seconds: it.least_seconds,
            bottleneck: it.bottleneck.as_ref(),
        }),
        ends: by_time.as_ref().and_then(|_| plan.moves().map(span_of).collect()),
        spans: SPANS,
        parked: plan.blocked.iter().filter(|step| has_moved(&step.object)).count(),
        max_per_group: &plan.max_per_group,
        warnings: [is_unsafe, outline.warning(), elsewhere].into_iter().flatten().collect(),
        fault,
        astray,
        waves,
    })
}

/// A replay's error, with its wave counted from 1 as on the page.
fn fault(invalid: Invalid) -> String {
    let Some(error) = invalid.errors.first() else { return invalid.to_string() };
    match error.path.split('/').nth(2).and_then(|wave| wave.parse::<usize>().ok()) {
        Some(wave) => format!("Wave {}: {}.", wave + 1, error.message),
        None => error.to_string(),
    }
}

fn resolve<'a>(problem: &Problem, step: &'a PlannedMove) -> Result<Step<'a>, (&'static str, String)> {
    let find = |key, names: &Names, noun: &str, name: &Name| {
        names.find(name).ok_or_else(|| (key, unknown(noun, name, names.iter())))
    };
    let container = |key, name| find(key, problem.containers(), problem.container_name(), name);
    Ok(Step(
        find("object", problem.objects(), problem.object_name(), &step.object)?,
        step.from.as_ref().map_or(Ok(problem.containers().len() as u32), |from| container("from", from))?,
        container("to", &step.to)?,
        step.reason.as_str(),
        step.spec.as_deref(),
    ))
}
