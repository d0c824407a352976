//! Engines that move in territories of their own, and take over each other's moves without pricing them.

use std::sync::Arc;

use serde_json::{Map, Value, json};
use trimtab_eval::{Engine, Move, Program};
use trimtab_model::{ContainerId, ObjectId};

const HOSTS: u32 = 80;
const TASKS: u32 = 600;

/// Racks of two hosts, zones of forty, and jobs of four tasks.
fn program(constraints: Value, goals: Value) -> Arc<Program> {
    let lists = |outer: &str, inner: &str, all: u32, list_of: &dyn Fn(u32) -> u32| -> Map<String, Value> {
        let members = |list| (0..all).filter(|&at| list_of(at) == list).map(|at| format!("{inner}{at}")).collect();
        (0..=(0..all).map(list_of).max().unwrap()).map(|list| (format!("{outer}{list:02}"), members(list))).collect()
    };
    let hosts = lists("h", "t", TASKS, &|task| task * task / 7 % HOSTS);
    let in_order: Vec<_> = hosts.keys().cloned().collect();
    let scope = |size: usize| -> Map<_, _> {
        in_order.chunks(size).map(|hosts| (format!("from {}", hosts[0]), json!(hosts))).collect()
    };
    let sizes: Map<_, _> = (0..TASKS).map(|at| (format!("t{at}"), json!(1 + at % 5))).collect();
    let document = json!({
        "objectName": "task",
        "containerName": "host",
        "assignment": hosts,
        "scopes": {"rack": scope(2), "zone": scope(40)},
        "partitions": {"job": lists("j", "t", TASKS, &|task| task / 4)},
        "objectDimensions": {"cpu": {"values": sizes}},
        "containerDimensions": {"cpu": {"default": 25}},
        "constraints": constraints,
        "goals": goals,
    });
    let problem = trimtab_io::parse_problem(document.to_string()).unwrap();
    Arc::new(Program::new(&trimtab_ir::lower(&problem).unwrap().graph, &[]))
}

fn racks() -> Vec<u32> {
    (0..HOSTS).map(|host| host / 2).collect()
}

/// Moves objects, two at a time, among the hosts of every second rack. Gives the net moves.
fn wander(engine: &mut Engine, side: u32, turn: u32) -> Vec<Move> {
    let before = engine.placement().assignment().to_vec();
    let own: Vec<_> = (0..TASKS).filter(|&task| before[task as usize].0 / 2 % 2 == side).collect();
    for pair in own.chunks(2).step_by(2) {
        // Few targets, so that jobs meet.
        let to = |task: u32| ContainerId(4 * ((task / 2 + turn) * 7 % 5) + 2 * side + task % 2);
        engine.apply(&pair.iter().map(|&task| Move { object: ObjectId(task), to: to(task) }).collect::<Vec<_>>());
    }
    let now = own.into_iter().map(ObjectId).map(|object| Move { object, to: engine.placement().place(object) });
    now.filter(|step| step.to != before[step.object.index()]).collect()
}

#[test]
fn after_carrying_over_each_engine_is_as_one_made_afresh() {
    let program = program(
        json!([
            {"capacitySpec": {"scope": "host", "dimension": "cpu"}},
            {"groupCountSpec": {"scope": "rack", "partitionName": "job"}, "policy": "SOFT"},
        ]),
        json!([
            {"balanceSpec": {"scope": "host", "dimension": "cpu"}},
            {"minimizeMovementSpec": {"scope": "host", "dimension": "cpu"}},
            {"colocateGroupsSpec": {"scope": "rack", "partitionName": "job", "limits": {"globalLimit": 2}}},
        ]),
    );
    assert!(program.adds_up_over(&racks()));
    assert!(format!("{program:?}").contains("Counted(") && format!("{program:?}").contains("RollupPlan"));
    let mut engines = [(); 2].map(|()| Engine::new(program.clone(), program.graph().initial()));
    for turn in 0..4 {
        let legs = [0, 1].map(|side| {
            let (before, engine) = (engines[side].totals(), &mut engines[side]);
            engine.open_ledger();
            let moves = wander(engine, side as u32, turn);
            let changes: Vec<_> = engine.totals().iter().zip(before).map(|(now, before)| now - before).collect();
            (moves, changes, engine.close_ledger())
        });
        for (engine, (moves, changes, ledger)) in engines.iter_mut().zip(legs.iter().rev()) {
            engine.carry_over(moves, changes, ledger);
            let afresh = Engine::new(program.clone(), engine.placement().assignment()).totals();
            for (carried, afresh) in engine.totals().into_iter().zip(afresh) {
                assert!((carried - afresh).abs() <= 1e-9 * (1.0 + afresh.abs()), "{carried} for {afresh}");
            }
        }
        assert_eq!(engines[0].placement().assignment(), engines[1].placement().assignment());
    }
}

#[test]
fn a_bend_on_a_load_that_spans_blocks_does_not_add_up() {
    let by_zone = json!([{"groupCountSpec": {"scope": "zone", "partitionName": "job"}}]);
    assert!(!program(by_zone, json!([])).adds_up_over(&racks()));
    let allowance = json!([{"minimizeMovementSpec": {"scope": "host", "dimension": "task_count", "doNotNormalize": true, "allowance": 10}}]);
    assert!(!program(allowance, json!([])).adds_up_over(&racks()));
}
