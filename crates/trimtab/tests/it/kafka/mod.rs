//! `import kafka` and `export kafka`. Clusters of a realistic size are in the benchmarks' tests.

mod directories;
mod export;
mod factor;
mod model;
mod reading;
mod replay;
mod simulated;
mod traffic;
mod unhealthy;

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

/// What `kafka-topics` prints for the topic `t`, whose partitions have these lists and are in sync.
fn describe(lists: &[&str]) -> String {
    let line = |(number, list): (usize, &&str)| {
        let leader = list.split(',').next().unwrap();
        format!("\tTopic: t\tPartition: {number}\tLeader: {leader}\tReplicas: {list}\tIsr: {list}\n")
    };
    let (count, factor) = (lists.len(), lists[0].split(',').count());
    let heading = format!("Topic: t\tPartitionCount: {count}\tReplicationFactor: {factor}\tConfigs: \n");
    heading + &lists.iter().enumerate().map(line).collect::<String>()
}

/// What `kafka-log-dirs` prints for the same on `brokers`, where the partitions have these sizes in GB.
fn log_dirs(lists: &[&str], sizes: &[u64], brokers: &[u32]) -> Value {
    let broker = |id: &u32| {
        let held = (0..sizes.len()).filter(|&at| lists[at].split(',').any(|holder| holder == id.to_string()));
        let log =
            |at: usize| json!({"partition": format!("t-{at}"), "size": sizes[at] * 1_000_000_000, "isFuture": false});
        json!({"broker": id, "logDirs": [{"logDir": "/a", "error": null, "partitions": held.map(log).collect::<Vec<_>>()}]})
    };
    json!({"version": 1, "brokers": brokers.iter().map(broker).collect::<Vec<_>>()})
}

/// A folder with the files `topics`, `brokers` and, if there are sizes, `dirs`. `rows` are the table's, between spaces.
fn cluster(lists: &[&str], sizes: &[u64], rows: &str) -> Folder {
    let folder = Folder::new();
    folder.write("topics", describe(lists));
    folder.write("brokers", format!("broker,rack,disk_gb\n{}\n", rows.replace(' ', "\n")));
    let ids: Vec<_> = rows.split(' ').map(|row| row.split(',').next().unwrap().parse().unwrap()).collect();
    if !sizes.is_empty() {
        folder.write("dirs", log_dirs(lists, sizes, &ids).to_string());
    }
    folder
}

#[track_caller]
fn done(ran: Ran) -> Ran {
    assert_eq!(ran.code, 0, "{ran:?}");
    ran
}

/// Imports all the folder's files to `p.json`.
fn import(folder: &Folder, flags: &str) -> Ran {
    let files: Vec<_> = ["topics", "dirs", "brokers"].into_iter().filter(|name| folder.path(name).exists()).collect();
    folder.run(&format!("import kafka {} -o p.json {flags}", files.join(" ")))
}

/// Solves `p.json`, and exports to the folder `out`.
#[track_caller]
fn carry_out(folder: &Folder) -> Ran {
    done(folder.run("solve p.json -o s.json --strict --iterations 200000 --threads 1"));
    done(folder.run("export kafka p.json s.json -o out"))
}

/// The numbers and lists of the partitions in a file of `out`.
fn entries(folder: &Folder, name: &str) -> Vec<(u64, Vec<u64>)> {
    let entry = |entry: &Value| {
        (entry["partition"].as_u64().unwrap(), serde_json::from_value(entry["replicas"].clone()).unwrap_or_default())
    };
    folder.read(&format!("out/{name}"))["partitions"].as_array().unwrap().iter().map(entry).collect()
}

fn waves(folder: &Folder) -> Vec<Vec<(u64, Vec<u64>)>> {
    let names = (1..).map(|wave| format!("wave-{wave:03}.json"));
    names.take_while(|name| folder.path("out").join(name).exists()).map(|name| entries(folder, &name)).collect()
}

/// The lists once every wave has run.
fn end(folder: &Folder, lists: &[&str]) -> Vec<Vec<u64>> {
    let mut lists: Vec<_> = lists.iter().map(|list| list.split(',').map(|id| id.parse().unwrap()).collect()).collect();
    waves(folder).into_iter().flatten().for_each(|(number, list)| lists[number as usize] = list);
    lists
}

#[track_caller]
fn assert_warned(ran: &Ran, words: &str) {
    assert!(ran.code == 0 && ran.err.contains(words), "wanted a warning with {words:?}: {ran:?}");
}
