//! Replicas that are dead, missing or behind, and topics that say where theirs belong.

use serde_json::json;
use trimtab::kafka::Snapshot;

use super::{assert_warned, carry_out, cluster, describe, done, end, entries, import, log_dirs, waves};
use crate::support::Folder;

const SIX: &str = "1,a,100 2,b,100 3,c,100 4,a,100 5,b,100 6,c,100";

fn sorted(mut list: Vec<u64>) -> Vec<u64> {
    list.sort_unstable();
    list
}

#[test]
fn a_dead_replica_is_replaced_before_its_twin_moves_and_that_is_not_undone() {
    let lists = ["1,2,3"];
    let folder = cluster(&lists, &[], SIX);
    folder.write("topics", describe(&lists).replace("Isr: 1,2,3", "Isr: 1,2"));
    done(import(&folder, "--drain 2,3 --tolerance 200"));
    let out = carry_out(&folder).out;
    assert_eq!(waves(&folder), [[(0, vec![1, 2, 6])], [(0, vec![1, 5, 6])]]);
    assert_eq!(entries(&folder, "rollback.json"), [(0, vec![1, 2, 6])]);
    assert!(!folder.path("out/undo/undo-001.json").exists());
    assert!(out.contains("up to wave-001.json, are not undone. Go on only if wave-002.json was started"), "{out}");

    let step = |object, from, to| json!({"moves": [{"object": object, "from": from, "to": to}]});
    let plan = json!({"status": "complete", "waves": [step("t-0/1", "2", "5"), step("t-0/2", "3", "6")]});
    folder.write("plan.json", plan.to_string());
    done(folder.run("export kafka p.json --plan plan.json -o out"));
    assert_eq!(waves(&folder), [[(0, vec![1, 2, 6])], [(0, vec![1, 5, 6])]]);
}

#[test]
fn the_dead_replicas_of_a_partition_go_together_and_the_weakest_partition_is_first() {
    let lists = ["4,5,3", "1,2,3"];
    let folder = cluster(&lists, &[], SIX);
    folder.write("topics", describe(&lists).replace("Isr: 1,2,3", "Isr: 1").replace("Isr: 4,5,3", "Isr: 4,5"));
    done(import(&folder, "--drain 2,3 --tolerance 200"));
    carry_out(&folder);
    done(folder.run("export kafka p.json s.json -o out --max-in 1"));
    assert_eq!(waves(&folder), [[(1, vec![1, 5, 6])], [(0, vec![4, 5, 6])]]);
    assert!(!folder.path("out/rollback.json").exists());
    folder
        .run("export kafka p.json s.json --max-per-group topic=1")
        .assert_refused(2, "2 replicas of t-1 must move at once");
}

#[test]
fn a_partition_below_its_topics_factor_gets_its_replicas_back() {
    // The heading has the length of the first list, which may be the short one.
    for lists in [["1,2,3", "4", "4,5,6"], ["1,2", "1,2,3", "4,5,6"], ["1,2,3", "1,2", "4,5"]] {
        let folder = cluster(&lists, &[10; 3], SIX);
        assert_warned(&import(&folder, ""), "below the topic's replication factor");
        folder.run("export kafka p.json").assert_refused(2, "its partition is short of a replica");
        carry_out(&folder);
        let racks = |list: Vec<u64>| sorted(list.iter().map(|id| id % 3).collect());
        assert_eq!(end(&folder, &lists).into_iter().map(racks).collect::<Vec<_>>(), [[0, 1, 2]; 3]);
    }
    let lists = ["1,2", "4,5", "1,2,3"];
    let folder = cluster(&lists, &[10; 3], SIX);
    assert_warned(&import(&folder, ""), "partition t-2: above the topic's replication factor");
    carry_out(&folder);
    assert_eq!(end(&folder, &lists).iter().map(Vec::len).collect::<Vec<_>>(), [2, 2, 3]);
}

#[test]
fn a_factor_that_is_being_lowered_is_not_raised_again() {
    let folder = cluster(&["1,2,3"], &[], SIX);
    folder.write("topics", describe(&["1,2,3"]).replace("Isr: 1,2,3", "Isr: 1,2,3\tRemoving Replicas: 3"));
    done(import(&folder, ""));
    assert_eq!(folder.read("p.json")["partitions"]["partition"], json!({"t-0": ["t-0/0", "t-0/1"]}));
    // A replica that only moves leaves the heading true.
    let moving = "Isr: 1,2,3\tAdding Replicas: 4\tRemoving Replicas: 1";
    let topics = describe(&["4,2,3,1", "1,2", "4,5"]).replace("Isr: 4,2,3,1", moving).replace("Factor: 4", "Factor: 3");
    folder.write("topics", topics);
    assert_warned(&import(&folder, ""), "partitions t-1, t-2: below");
}

#[test]
fn a_replica_that_is_out_of_sync_does_not_become_the_leader() {
    let lists = ["1,2"; 4];
    let folder = cluster(&lists, &[10; 4], "1,a,100 2,b,100");
    folder.write("topics", describe(&lists).replacen("Isr: 1,2", "Isr: 1", 3));
    done(import(&folder, ""));
    carry_out(&folder);
    assert_eq!(waves(&folder), [[(3, vec![2, 1])]]);
}

fn placed(lists: &[&str], constraint: &str) -> Folder {
    let folder = cluster(lists, &vec![10; lists.len()], SIX);
    let configs = format!("Configs: min.insync.replicas=1,confluent.placement.constraints={constraint},retention.ms=1");
    folder.write("topics", describe(lists).replace("Configs: ", &configs));
    folder
}

const TWO_IN_A: &str = r#"{"version":1,"replicas":[{"count":2,"constraints":{"rack":"a"}}],"observers":[]}"#;

#[test]
fn a_placement_constraint_is_obeyed_in_place_of_the_spread_over_racks() {
    let lists = ["1,4", "4,1", "2,3", "5"];
    let spaced = r#"{"observerPromotionPolicy": "under-min-isr", "version": 2, "replicas": [ {"constraints": {"rack": "a"}, "count": 2} ]}"#;
    for constraint in [TWO_IN_A, spaced] {
        let folder = placed(&lists, constraint);
        assert!(done(import(&folder, "")).out.contains("Placement constraints are kept for topic t."));
        carry_out(&folder);
        assert_eq!(end(&folder, &lists).into_iter().map(sorted).collect::<Vec<_>>(), [[1, 4]; 4]);
    }
    for none in ["", "{}"] {
        assert!(!done(import(&placed(&lists, none), "")).out.contains("Placement"));
    }
}

#[test]
fn a_placement_constraint_that_cannot_be_obeyed_is_refused() {
    for (constraint, words) in [
        (TWO_IN_A.replace("\"a\"", "\"x\""), "asks for 2 replicas in rack \"x\", but that rack would have 0 brokers"),
        (TWO_IN_A.replace(":2", ":1"), "partition t-0: more replicas than the topic's placement constraint"),
        (
            TWO_IN_A.replace("[]", "[{}]"),
            "topics:1:1: topic t: its placement constraint cannot be obeyed, as it has observers",
        ),
        (TWO_IN_A.replace("rack", "region"), "unknown field `region`"),
        (TWO_IN_A.replace(":1", ":3"), "its version is 3"),
        (TWO_IN_A.replace(":[{", ":[\n{"), "cut short or wrapped"),
        (",acme.replica.placement=a".into(), "the setting \"acme.replica.placement\" is not known"),
        (format!("\nconfluent.placement.constraints={TWO_IN_A}"), "in no topic's heading"),
    ] {
        import(&placed(&["1,4"], &constraint), "").assert_refused(2, words);
    }
    let folder = placed(&["1,4"], TWO_IN_A);
    import(&folder, "--drain 4").assert_refused(2, "that rack would have 1 broker");
    folder.run("import kafka topics").assert_refused(2, "no table gives the brokers' racks");
}

#[test]
fn a_placement_constraint_is_not_lost_wherever_its_line_is_wrapped() {
    let heading = format!("Topic: t PartitionCount: 1 Configs: confluent.placement.constraints={TWO_IN_A}");
    for at in heading.find("Configs").unwrap()..heading.len() {
        let text =
            format!("{}\n{}\nTopic: t Partition: 0 Leader: 1 Replicas: 1,4 Isr: 1,4", &heading[..at], &heading[at..]);
        assert!(Snapshot::default().parse("topics", &text).is_err(), "{text}");
    }
}

#[test]
fn replicas_that_were_lost_with_a_directory_are_rebuilt_first_on_other_brokers() {
    let (lists, sizes) = (["1,2", "1,2"], [10, 10]);
    let (folder, mut dirs) = (cluster(&lists, &sizes, "1,a,100 2,b,100 3,b,100"), log_dirs(&lists, &sizes, &[1, 2, 3]));
    let list = dirs["brokers"][1]["logDirs"].as_array_mut().unwrap();
    list[0]["partitions"].as_array_mut().unwrap().pop();
    list.push(json!({"logDir": "/b", "error": "KafkaStorageException", "partitions": []}));
    folder.write("dirs", dirs.to_string());
    let topics = describe(&lists).strip_suffix(",2\n").unwrap().to_owned();
    folder.write("topics", &topics);
    for flags in ["", "--drain 2"] {
        done(import(&folder, flags));
        carry_out(&folder);
        assert_eq!(waves(&folder)[0], [(1, vec![1, 3])]);
    }
    folder.write("topics", topics + "\tOffline: 2");
    folder.run("import kafka topics").assert_refused(2, "of broker 2, and no other broker may take it");
}

#[test]
fn a_drain_that_would_leave_replicas_behind_is_refused() {
    let (lists, sizes) = (["1", "1"], [10, 10]);
    let folder = cluster(&lists, &sizes, "1,a,100 2,a,100");
    folder.write("topics", describe(&lists).replace("0\tLeader: 1", "0\tLeader: none"));
    import(&folder, "--drain 1").assert_refused(2, "leave the replicas of partition t-0 there, as there is no leader");
    folder.write("topics", describe(&lists[..1]));
    import(&folder, "--drain 1").assert_refused(2, "partition t-1 there, as kafka-topics does not list them");
    assert_warned(&import(&folder, "--drain 1 --partial-drain"), "they are lost if the broker is removed");
    carry_out(&folder);
    assert_eq!(waves(&folder), [[(0, vec![2])]]);
}
