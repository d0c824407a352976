//! Reading a plan. Keys that this release does not know are passed over, as a later one may write more.

use serde::Deserializer;

use super::{ReadError, read_format};
use crate::{
    Blocked, Bottleneck, CutBack, EarlierMove, Invalid, Map, MoveState, Name, Plan, PlanLimits, PlannedMove, Reason,
    Violation, Wave,
    value::{Input, Value, read_choice, read_document, read_list, read_new, repeated_key},
};

const KEYS: &[&str] = &[
    "waves",
    "blocked",
    "status",
    "problemDigest",
    "violations",
    "unplaced",
    "maxPerGroup",
    "limits",
    "units",
    "seconds",
    "leastSeconds",
    "bottleneck",
    "cutBack",
    "resumed",
    "ruledOut",
    "unlistedBlocked",
    "format",
];

/// Reads a plan. Its names are not looked up, as no problem is at hand.
pub fn read_plan<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Plan, ReadError<D::Error>> {
    let (mut report, mut plan, mut newer, mut status) = (Invalid::default(), Plan::default(), None, None);
    let syntax = read_document(deserializer, &mut report, &mut |document, report| {
        read_keys(document, report, KEYS, 1, |key, input, report| match key {
            "waves" => plan.waves = read_list(input, report, wave),
            "blocked" => plan.blocked = read_list(input, report, blocked),
            "status" => status = read_choice(&["complete", "partial"], input, report),
            "problemDigest" => plan.problem_digest = Some(read_new::<Name>(input, report).to_string()),
            "violations" => plan.ending.get_or_insert_default().violations = read_list(input, report, row),
            "unplaced" => plan.ending.get_or_insert_default().unplaced = read_new(input, report),
            "maxPerGroup" => plan.max_per_group = limits(input, report),
            "limits" => plan.limits = PlanLimits::read(input, report),
            "units" => {
                let units: Map<Name> = read_new(input, report);
                plan.units = units.iter().filter_map(|(name, unit)| Some((name, unit.parse().ok()?))).collect();
            }
            "seconds" => plan.timing.get_or_insert_default().seconds.read(input, report),
            "leastSeconds" => plan.timing.get_or_insert_default().least_seconds.read(input, report),
            "bottleneck" => plan.timing.get_or_insert_default().bottleneck = Some(bottleneck(input, report)),
            "cutBack" => plan.cut_back = read_list(input, report, cut_back),
            "resumed" => plan.resumed = read_list(input, report, earlier_move),
            "ruledOut" => plan.ruled_out = read_new(input, report),
            "unlistedBlocked" => plan.unlisted_blocked = whole(input, report) as usize,
            _ => newer = read_format(input, report),
        });
    });
    if let Some(newer) = newer {
        return Err(newer.into());
    }
    if syntax.is_err() {
        // What seems to be missing may be in the part that was not read.
        return Err(ReadError { invalid: Invalid::default(), syntax: syntax.err() });
    }
    if status.is_some_and(|status| (status == 0) != plan.is_complete()) {
        report.error("/status", "a plan is partial if it lists blocked moves, and complete if it lists none");
    }
    if report.has_errors() { Err(report.into()) } else { Ok(plan) }
}

/// Calls `read` for each of `keys` that is in the map and not null. The first `required` of them must be.
pub(super) fn read_keys(
    input: Input<'_>,
    report: &mut Invalid,
    keys: &[&str],
    required: usize,
    mut read: impl FnMut(&str, Input<'_>, &mut Invalid),
) {
    let (is_map, mut seen, mut given) = (matches!(input, Input::Map(..)), 0_u32, 0_u32);
    input.entries(report, &mut |key, value, report| {
        let Some(at) = keys.iter().position(|known| *known == key) else { return };
        if seen & 1 << at != 0 {
            return report.error("", repeated_key(key));
        }
        seen |= 1 << at;
        if !value.is_null() {
            given |= 1 << at;
            read(key, value, report);
        }
    });
    for at in (0..required).filter(|at| is_map && given & 1 << at == 0) {
        report.error("", format!("the key \"{}\" is missing", keys[at]));
    }
}

fn limits(input: Input<'_>, report: &mut Invalid) -> Map<u32> {
    let limits: Map<f64> = read_new(input, report);
    if !limits.values().all(|most| most.fract() == 0.0 && (1.0..=u32::MAX.into()).contains(most)) {
        report.error("", format!("each limit must be a whole number, from 1 to {}", u32::MAX));
    }
    limits.iter().map(|(partition, &most)| (partition, most as u32)).collect()
}

fn whole(input: Input<'_>, report: &mut Invalid) -> u32 {
    let number: f64 = read_new(input, report);
    if number.fract() != 0.0 || !(0.0..=i32::MAX.into()).contains(&number) {
        report.error("", format!("expected a whole number, from 0 to {}", i32::MAX));
    }
    number as u32
}

fn wave(input: Input<'_>, report: &mut Invalid) -> Wave {
    let mut wave = Wave::default();
    read_keys(input, report, &["moves", "carried"], 1, |key, input, report| match key {
        "moves" => wave.moves = read_list(input, report, planned_move),
        _ => wave.carried = read_new(input, report),
    });
    wave
}

fn planned_move(input: Input<'_>, report: &mut Invalid) -> PlannedMove {
    let mut step = PlannedMove::default();
    let keys = ["object", "to", "from", "reason", "spec", "id", "after", "afterInProgress", "step", "start", "seconds"];
    read_keys(input, report, &keys, 2, |key, input, report| match key {
        "object" => step.object.read(input, report),
        "to" => step.to.read(input, report),
        "from" => step.from.read(input, report),
        "reason" => step.reason = input.name(report, Reason::named),
        "spec" => step.spec.read(input, report),
        "id" => step.id = Some(whole(input, report)),
        "after" => step.after = Some(read_list(input, report, whole)),
        "afterInProgress" => step.after_in_progress.read(input, report),
        "step" => step.step = Some(whole(input, report)),
        "start" => step.start.read(input, report),
        _ => step.seconds.read(input, report),
    });
    step
}

fn earlier_move(input: Input<'_>, report: &mut Invalid) -> EarlierMove {
    let mut step = EarlierMove::default();
    let state = |name: &str| MoveState::ALL.into_iter().find(|state| state.as_str() == name).unwrap_or_default();
    read_keys(input, report, &["object", "to", "from", "id", "state"], 2, |key, input, report| match key {
        "object" => step.object.read(input, report),
        "to" => step.to.read(input, report),
        "from" => step.from.read(input, report),
        "id" => step.id = Some(whole(input, report)),
        _ => step.state = input.name(report, state),
    });
    step
}

fn bottleneck(input: Input<'_>, report: &mut Invalid) -> Bottleneck {
    let mut link = Bottleneck::default();
    read_keys(input, report, &["limit", "item", "direction"], 1, |key, input, report| match key {
        "limit" => link.limit.read(input, report),
        "item" => link.item.read(input, report),
        _ => link.direction.read(input, report),
    });
    link
}

fn cut_back(input: Input<'_>, report: &mut Invalid) -> CutBack {
    let mut cut = CutBack::default();
    read_keys(input, report, &["goal", "start", "reached", "wanted"], 4, |key, input, report| match key {
        "goal" => cut.goal.read(input, report),
        "start" => cut.start.read(input, report),
        "reached" => cut.reached.read(input, report),
        _ => cut.wanted.read(input, report),
    });
    cut
}

fn blocked(input: Input<'_>, report: &mut Invalid) -> Blocked {
    let mut step = Blocked::default();
    read_keys(input, report, &["object", "to", "from", "row", "inFlight"], 2, |key, input, report| match key {
        "object" => step.object.read(input, report),
        "to" => step.to.read(input, report),
        "from" => step.from.read(input, report),
        "row" => step.row = row(input, report),
        _ => step.in_flight.read(input, report),
    });
    step
}

fn row(input: Input<'_>, report: &mut Invalid) -> Violation {
    let (mut row, keys) = (Violation::default(), ["constraint", "load", "limit", "item", "group", "object", "unit"]);
    read_keys(input, report, &keys, 3, |key, input, report| match key {
        "constraint" => row.constraint.read(input, report),
        "load" => row.load.read(input, report),
        "limit" => row.limit.read(input, report),
        "item" => row.item.read(input, report),
        "group" => row.group.read(input, report),
        "unit" => row.unit = input.name(report, |unit| unit.parse().ok()),
        _ => row.object.read(input, report),
    });
    row
}
