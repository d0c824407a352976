//! From a solution to bodies for `_cluster/reroute` and `_cluster/settings`.

use serde_json::{Value, json};
use trimtab_ir::Graph;
use trimtab_model::words::counted;
use trimtab_model::{ContainerId, Invalid, ObjectId, PlannedMove, Policy, Problem, Spec};
use trimtab_plan::{PlanOptions, Planner};

use super::names::{EXCLUDED, REBALANCE, SETTINGS, SHARD};
use super::size;
use crate::imported::Exported;
use crate::words::listed;

/// The waves that carry out `target`, the settings that keep the cluster from undoing them, and the way back.
///
/// `graph` is what `problem` lowers to. It is an error if no safe order is found.
#[doc(hidden)]
pub fn export(
    problem: &Problem,
    graph: &Graph,
    target: &[ContainerId],
    limits: &PlanOptions,
) -> Result<Exported, Invalid> {
    let foreign = || Invalid::new("", "the problem is not one of `import opensearch`");
    let (shards, settings) = problem.partition(SHARD).zip(problem.scope(SETTINGS)).ok_or_else(foreign)?;
    let planner = Planner::new(problem, graph, &limits.clone().ignoring_rates())?;
    planner.check_target(target)?;
    let plan = planner.plan(target).map_err(|error| Invalid::new("", error.to_string()))?;
    if let Some(first) = plan.blocked.first() {
        let cause = format!("such as that of {} to {}, with which {}", first.object, first.to, first.row.sentence());
        let advice = "solve with --plan, which picks an end that has one";
        return Err(Invalid::new(
            "",
            format!("no safe order was found for {}, {cause}; {advice}", counted(plan.blocked.len(), "move")),
        ));
    }
    let command = |step: &PlannedMove, is_back: bool| {
        let object = ObjectId(problem.objects().find(&step.object)?);
        let (index, number) = shards.groups.get(shards.group_of[object.index()])?.rsplit_once('/')?;
        let number: u32 = number.parse().ok()?;
        Some(match step.from.as_ref().map(|from| if is_back { (&step.to, from) } else { (from, &step.to) }) {
            Some((from, to)) => json!({"move": {"index": index, "shard": number, "from_node": from, "to_node": to}}),
            None => json!({"allocate_replica": {"index": index, "shard": number, "node": step.to}}),
        })
    };
    let (mut files, text) = (Vec::new(), |body: Value| format!("{body:#}\n"));
    for (wave, number) in plan.waves.iter().filter(|wave| !wave.moves.is_empty()).zip(1..) {
        for (name, is_back) in [("wave", false), ("rollback/wave", true)] {
            let steps = wave.moves.iter().filter(|step| !is_back || step.from.is_some());
            let commands =
                steps.map(|step| command(step, is_back).ok_or_else(foreign)).collect::<Result<Vec<_>, _>>()?;
            files.extend(
                (!commands.is_empty())
                    .then(|| (format!("{name}-{number:05}.json"), text(json!({"commands": commands})))),
            );
        }
    }
    let earlier =
        |layer: &str, key: &str| settings.items.iter().find_map(|it| it.strip_prefix(&format!("{layer} {key}=")));
    let drained = problem.constraints().iter().filter(|it| it.policy != Policy::Soft).flat_map(|it| match &it.spec {
        Spec::ToFree(spec) => &spec.containers[..],
        _ => &[],
    });
    let is_empty = |name: &&str| problem.containers().find(name).is_some_and(|at| !target.contains(&ContainerId(at)));
    let retired = Vec::from_iter(drained.map(|name| name.as_str()).filter(is_empty));
    let (waves, bytes) =
        (files.iter().filter(|file| file.0.starts_with("wave")).count(), plan.carried().get("disk").copied());
    let mut account = vec![format!(
        "To copy: {} in {}, of {}.",
        counted(plan.moves().count(), SHARD),
        counted(waves, "wave"),
        size(bytes.unwrap_or(0.0))
    )];
    if !files.is_empty() || !retired.is_empty() {
        // A transient setting would override a persistent one.
        let set = |key: &str, value: &str| text(json!({"persistent": {key: value}, "transient": {key: null}}));
        let restore = |key: &str| {
            text(
                json!({"persistent": {key: earlier("persistent", key)}, "transient": {key: earlier("transient", key)}}),
            )
        };
        files.push(("before.json".into(), set(REBALANCE, "none")));
        files.extend([
            ("rollback/before.json".into(), restore(EXCLUDED)),
            ("rollback/after.json".into(), restore(REBALANCE)),
        ]);
        let excluded = ["transient", "persistent", "defaults"].into_iter().find_map(|layer| earlier(layer, EXCLUDED));
        let all = Vec::from_iter(excluded.into_iter().chain(retired.iter().copied())).join(",");
        files.extend((!retired.is_empty()).then(|| ("after.json".into(), set(EXCLUDED, &all))));
        account.extend((!retired.is_empty()).then(|| format!("Empty at the end: {}.", listed("node", &retired))));
    }
    account.extend(
        (problem.given() != graph.initial())
            .then(|| "Let the shards that are relocating finish before the first wave.".into()),
    );
    account.extend(plan.warning());
    Ok(Exported { files, is_partial: !plan.is_ok(), account })
}
