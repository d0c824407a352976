//! Brokers with several disks.

use serde_json::{Value, json};

use super::{assert_warned, carry_out, cluster, done, import, log_dirs};
use crate::support::Folder;

/// Every replica is in `/a`, beside an empty `/b`.
fn with_two_directories(lists: &[&str], sizes: &[u64], rows: &str) -> Folder {
    let (folder, mut dirs) = (cluster(lists, sizes, "1,a,100 2,b,100"), log_dirs(lists, sizes, &[1, 2]));
    for broker in dirs["brokers"].as_array_mut().unwrap() {
        broker["logDirs"].as_array_mut().unwrap().push(json!({"logDir": "/b", "partitions": []}));
    }
    folder.write("dirs", dirs.to_string());
    folder.write("brokers", rows.replace(' ', "\n"));
    folder
}

/// The entries of the files in `out` whose names begin so, in order.
fn entries_of(folder: &Folder, start: &str) -> Vec<Value> {
    let names = std::fs::read_dir(folder.path("out")).unwrap().map(|it| it.unwrap().file_name().into_string().unwrap());
    let names = std::collections::BTreeSet::from_iter(names.filter(|name| name.starts_with(start)));
    names
        .iter()
        .flat_map(|name| folder.read(&format!("out/{name}"))["partitions"].as_array().unwrap().clone())
        .collect()
}

const UNEQUAL: &str = "broker,rack,log_dir,disk_gb 1,a,/a,100 1,a,/b,300 2,b,/a,100 2,b,/b,300";

#[test]
fn a_full_directory_is_relieved_by_its_neighbour_and_that_can_be_undone() {
    let folder = with_two_directories(&["1,2", "2,1", "1,2", "2,1"], &[24; 4], UNEQUAL);
    done(import(&folder, ""));
    carry_out(&folder);
    let mut places = [["/a"; 2]; 4].map(|dirs| dirs.map(String::from));
    let mut run = |start| {
        for entry in entries_of(&folder, start) {
            for at in (0..2).filter(|&at| entry["log_dirs"][at].as_str().is_some_and(|dir| dir != "any")) {
                let (number, broker) = (entry["partition"].as_u64().unwrap(), entry["replicas"][at].as_u64().unwrap());
                places[number as usize][broker as usize - 1] = entry["log_dirs"][at].as_str().unwrap().into();
            }
        }
        [0, 1].map(|broker| places.iter().filter(|dirs| dirs[broker] == "/b").count())
    };
    assert_eq!(run("wave"), [3, 3]);
    assert_eq!(run("rollback"), [0, 0]);
}

#[test]
fn a_replica_that_fits_a_broker_but_none_of_its_disks_is_refused() {
    let folder = with_two_directories(&["1,2"], &[350], UNEQUAL);
    import(&folder, "").assert_refused(2, "does not fit");
}

#[test]
fn directories_of_unknown_size_are_one_disk_and_the_import_says_so() {
    let folder = with_two_directories(&["1,2"], &[10], "broker,rack,disk_gb 1,a,100 2,b,100");
    assert_warned(&import(&folder, ""), "brokers 1, 2: several log directories, which count as one disk");
    assert_eq!(folder.read("p.json")["containerName"], "broker");
    folder.write("brokers", UNEQUAL.replace(' ', "\n").replace("/b", "/c"));
    import(&folder, "").assert_refused(2, "unknown log directory \"/c\"");
}
