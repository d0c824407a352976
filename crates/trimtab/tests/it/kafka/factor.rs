//! Raising and lowering the replication factor.

use super::{carry_out, cluster, describe, done, end, entries, import, waves};

const SIX: &str = "1,a,100 2,b,100 3,c,100 4,a,100 5,b,100 6,c,100";

#[test]
fn a_higher_factor_adds_replicas_in_new_racks_and_moves_none() {
    let lists = ["1,2", "4,5", "3,1", "6,4", "2,3", "5,6"];
    let folder = cluster(&lists, &[10; 6], SIX);
    done(import(&folder, "--replication-factor t=3"));
    carry_out(&folder);
    for (before, after) in lists.iter().zip(end(&folder, &lists)) {
        assert!(before.split(',').all(|id| after.contains(&id.parse().unwrap())), "{before} became {after:?}");
        let mut racks = Vec::from_iter(after.iter().map(|id| id % 3));
        racks.sort_unstable();
        assert_eq!(racks, [0, 1, 2]);
    }
}

#[test]
fn a_lower_factor_drops_replicas_evenly_and_copies_none() {
    let lists = ["1,2,3"; 6];
    let folder = cluster(&lists, &[10; 6], "1,a,100 2,b,100 3,c,100");
    done(import(&folder, "--replication-factor t=2"));
    assert!(carry_out(&folder).out.contains("To drop: 6 replicas"));
    assert!(waves(&folder).concat().iter().all(|entry| entry.1.len() == 2));
    let end = end(&folder, &lists).concat();
    assert_eq!([1, 2, 3].map(|id| end.iter().filter(|&&it| it == id).count()), [4; 3]);
    assert_eq!(entries(&folder, "rollback.json"), Vec::from_iter((0..6).map(|number| (number, vec![1, 2, 3]))));
}

#[test]
fn what_is_out_of_sync_is_dropped_first() {
    let lists = ["1,2,3"; 3];
    let folder = cluster(&lists, &[10; 3], "1,a,100 2,b,100 3,c,100");
    folder.write("topics", describe(&lists).replace("Isr: 1,2,3", "Isr: 1,3"));
    done(import(&folder, "--replication-factor t=2 --tolerance 200"));
    carry_out(&folder);
    assert!(waves(&folder).concat().iter().all(|entry| !entry.1.contains(&2)));
    assert!(end(&folder, &lists).iter().all(|list| list.len() == 2));
}

#[test]
fn a_factor_that_would_do_harm_is_refused() {
    let folder = cluster(&["1,2,3"], &[], SIX);
    folder.write("topics", describe(&["1,2,3"]).replace("Configs: ", "Configs: min.insync.replicas=2"));
    for (flag, words) in [
        ("t=1", "its min.insync.replicas is 2, so writes would fail"),
        ("t=0", "at least one replica"),
        ("t=7", "6 brokers"),
        ("u=2", "unknown topic \"u\""),
    ] {
        import(&folder, &format!("--replication-factor {flag}")).assert_refused(2, words);
    }
}
