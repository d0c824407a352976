//! Carrying out a plan, to see that it is safe: wave by wave, and in any order that heeds its dependencies.

mod dependencies;

use trimtab_eval::{Engine, Move};
use trimtab_ir::Values;
use trimtab_model::suggest::{quoted, unknown};
use trimtab_model::{ContainerId, Diagnostic, Invalid, Names, ObjectId, Plan, PlannedMove};

use crate::flight::Flight;
use crate::quotas::Quotas;
use crate::rules::{Rules, Step};
use crate::twins::Departures;

/// Where a plan ends, or the first of its faults. `start` are the values of the rules' graph there.
pub(crate) fn replay(rules: &Rules, start: &Values<'_>, plan: &Plan) -> Result<Vec<ContainerId>, Invalid> {
    let as_planned = quotas_of(rules, plan)?;
    let quotas = as_planned.as_ref().unwrap_or(&rules.quotas);
    let mut engine = Engine::new(rules.program().clone(), rules.start());
    let (mut flight, mut effects) = (Flight::new(rules, start).with_moves_in_progress(), Vec::new());
    let mut waves = Vec::new();
    for (number, wave) in plan.waves.iter().enumerate() {
        let (fault, now) =
            (|message| Invalid::new(format!("/waves/{number}"), message), engine.placement().assignment());
        let steps = resolve(rules, &wave.moves, now).map_err(|mut diagnostic| {
            diagnostic.path.insert_str(0, &format!("/waves/{number}/moves/"));
            diagnostic
        })?;
        let in_progress = if number == 0 { &rules.in_progress[..] } else { &[] };
        check_quotas(quotas, &steps, in_progress).map_err(fault)?;
        check_twins(rules, &steps, in_progress).map_err(fault)?;
        flight.effects(&steps, now, &mut effects);
        if let Some((gauge, peak)) = flight.overflow(&effects) {
            return Err(fault(format!(
                "while this wave runs, {}",
                rules.overflow(flight.locate(gauge), peak).sentence()
            )));
        }
        flight.add(&effects);
        flight.land(&steps);
        engine.apply(&Vec::from_iter(steps.iter().map(|step| Move { object: step.object, to: step.to })));
        // Scoring each wave from scratch would take time for every object. So only the end is, and what looks broken.
        if !engine.is_feasible() || number + 1 == plan.waves.len() {
            let after = Values::new(&rules.graph, engine.placement().assignment());
            if !after.assess().feasible {
                let row = rules.worsened(start, &after).map_or("a constraint is broken".into(), |row| row.sentence());
                return Err(fault(format!("after this wave, {row}")));
            }
        }
        waves.push(steps);
    }
    dependencies::check((rules, quotas), start, plan, &waves)?;
    Ok(engine.placement().assignment().to_vec())
}

/// The quotas with the limits that a plan was made under, where the options have none for the same thing.
fn quotas_of(rules: &Rules, plan: &Plan) -> Result<Option<Quotas>, Invalid> {
    let mut of_amounts = plan.limits.clone();
    of_amounts.max_per_group.clear();
    of_amounts.resolve(&rules.problem, "/limits")?;
    let options = rules.options.clone().continuing(plan, &rules.problem);
    (options != rules.options).then(|| Quotas::new(&rules.problem, Some(&rules.copies), &options)).transpose()
}

/// The moves of a wave that begins at `now`. An error's path begins with the position of the move.
fn resolve(rules: &Rules, moves: &[PlannedMove], now: &[ContainerId]) -> Result<Vec<Step>, Diagnostic> {
    let (problem, mut seen) = (&rules.problem, rustc_hash::FxHashSet::default());
    let resolve_one = |(at, step): (usize, &PlannedMove)| {
        let fault = |key: &str, message: String| Diagnostic::new(format!("{at}/{key}"), message);
        let find = |key, what, names: &Names, name: &str| {
            names.find(name).ok_or_else(|| fault(key, unknown(what, name, names.iter())))
        };
        let object = ObjectId(find("object", problem.object_name(), problem.objects(), &step.object)?);
        let to = ContainerId(find("to", problem.container_name(), problem.containers(), &step.to)?);
        let from = now[object.index()];
        if !seen.insert(object) {
            return Err(fault("object", format!("{} moves twice in one wave", quoted(&step.object))));
        }
        if problem.name_of(from) != step.from.as_deref() {
            let place = problem.name_of(from).map_or("has no place".into(), |name| format!("is on {}", quoted(name)));
            return Err(fault("from", format!("{} {place} when this wave begins", quoted(&step.object))));
        }
        Ok(Step { object, from, to })
    };
    moves.iter().enumerate().map(resolve_one).collect()
}

fn check_quotas(quotas: &Quotas, steps: &[Step], in_progress: &[Step]) -> Result<(), String> {
    let (mut own, mut others) = (Vec::new(), Vec::new());
    quotas.demand(steps, &mut own);
    quotas.demand(in_progress, &mut others);
    // Moves in progress that pass a limit by themselves are not the plan's doing.
    let beside = |quota| others.binary_search_by_key(&quota, |it| it.0).map_or(0.0, |at| others[at].1);
    let mut drawn = own.iter().map(|&(quota, amount)| (quota as usize, amount + beside(quota)));
    drawn.find(|&(quota, amount)| !quotas.allows(quota, amount)).map_or(Ok(()), |it| Err(quotas.describe(it.0, it.1)))
}

fn check_twins(rules: &Rules, steps: &[Step], in_progress: &[Step]) -> Result<(), String> {
    let is_move = |step: &Step| step.from != step.to;
    let departures = Departures::new(&rules.copies, steps.iter().chain(in_progress).copied().filter(is_move));
    let clash = steps.iter().copied().filter(is_move).find_map(|step| Some((step, departures.ahead_of(step)?)));
    clash.map_or(Ok(()), |(Step { object, to, .. }, set)| {
        let names = [rules.problem.objects().name(object.0), rules.problem.containers().name(to.0)];
        let ([object, to], group) = (names.map(quoted), quoted(rules.copies.group(set).1));
        Err(format!("{object} arrives at {to} while another copy of {group} is still leaving it"))
    })
}
