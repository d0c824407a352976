//! One arm for each kind of spec: its lists, its maps, and whatever else cannot be told from a field's type.

use serde_json::{Value, json};
use trimtab_model::catalogue::{self, Kind};

use super::fields::{Subject, amount, dimension, filter, limit, signed};
use super::fleet::{Fleet, some};
use super::formulas;
use crate::Draw;

/// `{"…Spec": {…}}`.
pub(super) fn spec(draw: &mut Draw, fleet: &Fleet, kind: &Kind, is_constraint: bool) -> Value {
    let subject = match kind.name {
        "routingLatencySpec" => Subject::new(fleet, fleet.routed_scope(), "job"),
        _ => Subject::new(
            fleet,
            draw.pick(&["host", "host", "rack", "zone"]),
            draw.pick(&["job", "job", "tag", "piece"]),
        ),
    };
    let Value::Object(given) = arm(draw, &subject, kind.name, is_constraint) else { unreachable!("arms write maps") };
    json!({kind.name: subject.complete(draw, kind, given)})
}

fn member(draw: &mut Draw, fleet: &Fleet, kinds: &[&str]) -> Value {
    let kind = catalogue::kind(draw.pick(kinds)).expect("the kind is in the catalogue");
    spec(draw, fleet, kind, true)
}

fn maybe(draw: &mut Draw, make: impl FnOnce(&mut Draw) -> Value) -> Value {
    if draw.one_in(3) { make(draw) } else { Value::Null }
}

fn list(draw: &mut Draw, make: impl FnMut(&mut Draw) -> Value) -> Value {
    json!(draw.several(1, 3, make))
}

fn few(draw: &mut Draw, names: &[String]) -> Value {
    json!(draw.some_of(1, 2, names))
}

/// Two names, which are mostly different, under `prefix1` and `prefix2`.
fn pair(draw: &mut Draw, prefix: &str, names: &[String]) -> Value {
    let two = if draw.one_in(8) { draw.several(2, 2, |draw| draw.pick(names)) } else { draw.some_of(2, 2, names) };
    json!({format!("{prefix}1"): two[0], format!("{prefix}2"): two[1]})
}

fn arm(draw: &mut Draw, subject: &Subject<'_>, kind: &str, is_constraint: bool) -> Value {
    let Subject { fleet, items, groups, .. } = subject;
    let Fleet { tasks, hosts, .. } = fleet;
    let by_item = |draw: &mut Draw| maybe(draw, |draw| some(draw, items, amount));
    let between_items = |draw: &mut Draw| some(draw, items, |draw| some(draw, items, amount));
    let task_pairs = |draw: &mut Draw| list(draw, |draw| pair(draw, "object", tasks));
    match kind {
        "diversifyWithinScopeItemSpec" | "exclusiveGroupsSpec" | "groupDiversitySpec" | "groupIsolationLimitSpec" => {
            json!({})
        }
        "maximizeAllocationSpec" | "minimizeMovementSpec" | "minimizeNthLargestUtilizationSpec" => json!({}),
        "minimizeSquaresSpec" | "moveGroupSpec" | "rasRebalancingMovementSpec" | "sumOfMaxSpec" => json!({}),
        "failoverCapacitySpec" | "throttlingSpec" | "utilIncreaseCostSpec" => json!({}),
        "aggregatedGroupSpec" => {
            json!({"contributions": maybe(draw, |draw| some(draw, items, |draw| limit(draw, hosts, groups)))})
        }
        "assignmentAffinitiesSpec" => {
            let affinity = |draw: &mut Draw| {
                let (task, item) = (draw.pick(tasks), draw.pick(items));
                json!({"objectName": task, "scopeItemName": item, "affinity": signed(draw)})
            };
            if draw.one_in(3) {
                return json!({"dimension": dimension(draw)});
            }
            json!({"affinities": draw.several(1, 6, affinity), "dimension": null})
        }
        "avoidAssignmentsSpec" => {
            let ban = |draw: &mut Draw| json!({"object": draw.pick(tasks), "scopeItems": few(draw, items)});
            json!({"assignments": list(draw, ban)})
        }
        "avoidMovingSpec" => json!({"objects": few(draw, tasks)}),
        "balanceSpec" | "balanceV2Spec" => balance(draw, items, kind == "balanceSpec"),
        "bipartiteSwapsSpec" => json!({"subsetContainers": few(draw, hosts)}),
        "capacityRatioSpec" => json!({"ratios": between_items(draw)}),
        "capacitySpec" => json!({"utilizationBound": maybe(draw, |draw| json!({"groupUtilizationBound": {
            "partitionName": subject.partition,
            "boundType": draw.pick(&["UPPER", "LOWER"]),
            "perGroupValues": subject.limit(draw),
            "aggregationScope": draw.pick(&[subject.scope, "host"]),
        }}))}),
        "capacityWithGroupPresenceSpec" => {
            let target = |draw: &mut Draw| draw.pick(&["COMMON", "PRESENCE_WEIGHT", "UTILIZATION"]);
            let multiplier = |draw: &mut Draw| json!({"value": subject.limit(draw), "target": target(draw)});
            json!({
                "aggregationScope": maybe(draw, |_| json!("host")),
                "aggregationPartition": maybe(draw, |_| json!("piece")),
                "multiplierList": maybe(draw, |draw| json!([subject.limit(draw)])),
                "groupUtilMultipliers": maybe(draw, |draw| json!(draw.several(1, 2, multiplier))),
                "scopeItemToAlwaysPresentGroups": maybe(draw, |draw| some(draw, items, |draw| few(draw, groups))),
            })
        }
        "capacityWithSupplyAndDrSpec" => {
            let site_scope = draw.pick(&["host", "rack", "zone"]);
            json!({
                "supplyPartition": draw.pick(&[subject.partition, "tag"]),
                "prodScope": site_scope,
                "prodItem": draw.pick(&fleet.items(site_scope)),
                "dependencies": maybe(draw, |draw| some(draw, tasks, |draw| few(draw, tasks))),
                "drPairs": some(draw, tasks, |draw| json!(draw.pick(tasks))),
                "ratio": amount(draw),
                "exceptions": maybe(draw, |draw| some(draw, groups, amount)),
            })
        }
        "colocateGroupsSpec" => {
            json!({"scopeItemWeights": by_item(draw), "groupToWeight": maybe(draw, |draw| some(draw, groups, amount))})
        }
        "disasterRecoveryCapacitySpec" => json!({
            "sharedDisasterGroups": maybe(draw, |draw| list(draw, |draw| few(draw, items))),
            "primaryToSetOfSecondaryObjects": some(draw, tasks, |draw| few(draw, tasks)),
        }),
        "allowedPlacesSpec" => json!({draw.pick(&["only", "never"]): some(draw, groups, |draw| few(draw, items))}),
        "groupSkewSpec" => {
            json!({
                "maxSkew": draw.between(0, 2),
                "groupMaxSkews": maybe(draw, |draw| some(draw, groups, |draw| json!(draw.between(0, 2)))),
                "arrivingPartitionName": maybe(draw, |_| json!("job")),
            })
        }
        "groupNeighborsSpec" => json!({"otherPartitionName": draw.pick(&["job", "job", "tag"])}),
        "drainCapacitySpec" => json!({"spillDistribution": between_items(draw)}),
        "exclusiveObjectsSpec" => json!({"pairs": task_pairs(draw)}),
        "exclusiveScopeItemsSpec" => {
            let conflict = |draw: &mut Draw| match &draw.some_of(2, 2, items)[..] {
                [item, rival] if draw.one_in(2) => {
                    let rivals = [json!({"conflictingScopeItem": rival, "overlap": amount(draw)})];
                    json!({"scopeItem": item, "conflictingScopeItemsWithOverlap": rivals})
                }
                both => json!({"scopeItem": both[0], "conflictingScopeItems": both[1..]}),
            };
            json!({"conflictInfoList": list(draw, conflict), "scopeItemWeights": by_item(draw)})
        }
        "exclusiveSwapsSpec" => json!({"subsetObjects": maybe(draw, |draw| few(draw, tasks))}),
        "expressionSpec" => json!({"formula": formulas::formula(draw, subject, is_constraint)}),
        "flowSpec" => json!({
            "pairs": task_pairs(draw),
            "limit": maybe(draw, |draw| limit(draw, items, items)),
            "coefficients": maybe(draw, |draw| limit(draw, items, items)),
            "destinationFilter": maybe(draw, |draw| some(draw, items, |draw| filter(draw, items))),
        }),
        "groupAssignmentAffinitiesSpec" => json!({"affinities": list(draw, |draw| json!({
            "group": draw.pick(groups),
            "scopeItem": draw.pick(items),
            "targetDimensionValue": amount(draw),
            "affinity": signed(draw),
        }))}),
        "groupCapacitySpec" => {
            let pieces = (subject.partition == "job" && draw.one_in(3)).then_some("piece");
            let util_type = draw.pick(&["LINEAR", "STEP", "STEP_MOD_K"]);
            let bundles = json!({"type": "ABSOLUTE", "globalLimit": draw.between(1, 3)});
            json!({
                "contributionPartition": pieces,
                "contribution": limit(draw, items, &fleet.groups(pieces.unwrap_or(subject.partition))),
                "utilType": util_type,
                "bundleConfig": (util_type == "STEP_MOD_K").then_some(bundles),
            })
        }
        "groupCountSpec" if subject.scope == fleet.routed_scope() && draw.one_in(4) => {
            json!({"limitRelativeTo": "GROUP_TO_SCOPE_ITEM_ROUTING_TRAFFIC", "routingConfigForLimit": "near"})
        }
        "groupCountSpec" => json!({}),
        "groupDependencySpec" => json!({"dependencies": some(draw, groups, |draw| few(draw, groups))}),
        "groupMoveLimitSpec" => json!({
            "sourceScopeItemsAffectingLimitFilter": maybe(draw, |draw| filter(draw, hosts)),
            "destinationScopeItemsAffectingLimitFilter": maybe(draw, |draw| filter(draw, hosts)),
        }),
        "itemsAffinitySpec" => {
            let (first, second) = items.split_at(draw.between(1, items.len() - 1));
            json!({"scopeItemsOfType1": few(draw, first), "scopeItemsOfType2": few(draw, second)})
        }
        "largeShardSpec" => json!({"unassignedScopeItemName": draw.pick(items)}),
        "logicalAndSpec" | "logicalOrSpec" => {
            let plain = ["capacitySpec", "groupCountSpec", "groupCapacitySpec"];
            let kinds = if draw.one_in(6) { &["logicalAndSpec", "logicalOrSpec"][..] } else { &plain };
            json!({"genericSpecs": draw.several(1, 2, |draw| member(draw, fleet, kinds))})
        }
        "maximizeFreeCapacityUnitsSpec" => {
            let size = |draw: &mut Draw| json!(draw.pick(&[2.0, 3.0, 0.5, 1.5]));
            let mut unit = json!({"globalLimit": size(draw)});
            if draw.one_in(3) {
                unit["scopeItemLimits"] = some(draw, items, size);
            }
            json!({"unitSize": unit})
        }
        "minimizeContainersSpec" if draw.one_in(3) => {
            let target = json!({draw.pick(&["maxFreeLimit", "minUsedLimit"]): draw.pick(&[1, 2, 0])});
            json!({"containerCosts": by_item(draw), "target": target, "maxFreeLimit": null})
        }
        "minimizeContainersSpec" => json!({"containerCosts": by_item(draw)}),
        "movesInProgressSpec" => {
            let moving = draw.some_of(1, 2, tasks);
            let to = |task: String| json!({"objName": task, "toContainer": draw.pick(hosts)});
            json!({"moves": moving.into_iter().map(to).collect::<Value>()})
        }
        "multipleOrCapacitySpec" => {
            let alternative = |draw: &mut Draw| member(draw, fleet, &["capacitySpec"])["capacitySpec"].take();
            json!({"capacitySpecs": draw.several(1, 2, alternative)})
        }
        "nestedScopeLimitSpec" => json!({"outerScope": draw.pick(&["zone", "rack"])}),
        "nonAcceptingSpec" => json!({"items": few(draw, items)}),
        "objectAffinitiesSpec" => json!({"affinities": list(draw, |draw| {
            let places = draw.pick(&[tasks, items]);
            json!({"object0": draw.pick(tasks), "object1": draw.pick(places), "objectsN": draw.some_of(0, 2, tasks)})
        })}),
        "pairAffinitiesSpec" => {
            let affinity = |draw: &mut Draw| json!({"pair": pair(draw, "object", tasks), "affinity": signed(draw)});
            json!({"affinities": list(draw, affinity)})
        }
        "routingLatencySpec" => json!({
            "routingConfigName": "near",
            "filter": maybe(draw, |draw| subject.group_filter(draw)),
            "latencyMetric": match draw.pick(&["AVG", "PERCENTILE", "MAX", "P99"]) {
                "PERCENTILE" => json!({"type": "PERCENTILE", "percentile": draw.pick(&[50, 25, 75, 100])}),
                metric => json!({"type": metric}),
            },
            "metric": null,
        }),
        "scopeAffinitiesSpec" => json!({"affinities": some(draw, items, signed)}),
        "srBufferCapacitySpec" => json!({
            "scopeItemPairs": list(draw, |draw| pair(draw, "scopeItem", items)),
            "lowerBoundMatchingErrors": by_item(draw),
            "upperBoundMatchingErrors": by_item(draw),
        }),
        "toFreeSpec" => json!({"containers": few(draw, hosts)}),
        "workingSetSpec" => {
            json!({"workingUnits": list(draw, |draw| json!({"endpoints": few(draw, tasks), "weight": amount(draw)}))})
        }
        _ => panic!("{kind} needs an arm in the generator of problems"),
    }
}

/// Several of its options are allowed only together, which chance would seldom bring about.
fn balance(draw: &mut Draw, items: &[String], has_all_options: bool) -> Value {
    const BOUNDED_IDEAL: &str = "ignoreUpperBoundForIdealWithAbsOrRelBoundTypes";
    const DIVISOR: &str = "capacityPerItemCountDimension";
    match draw.below(8) {
        7 => json!({"formula": "LEGACY", "fixAverageToInitial": true, "boundType": null, "softUpperBound": null}),
        6 => json!({"fixAverageToInitial": true, "includeInInitialAverage": few(draw, items)}),
        5 if has_all_options => json!({"formula": "IDEAL", "balanceMetric": null, DIVISOR: null}),
        4 if has_all_options => json!({"balanceMetric": "CAPACITY_PER_ITEM", BOUNDED_IDEAL: null}),
        _ if has_all_options => json!({DIVISOR: null, BOUNDED_IDEAL: null}),
        _ => json!({}),
    }
}
