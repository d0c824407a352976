//! `import opensearch` and `export opensearch`. `checks/clusters` runs the files on a real cluster.

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

/// The nodes `a1` and `b1` are hot and have 100 GiB, and `a2` and `b2` are warm and have 200 GiB. Each of `shards` is
/// `index number prirep state GiB node`, and every index has the `index_settings`.
fn dump(shards: &[&str], cluster_settings: Value, index_settings: Value) -> String {
    let rows = Vec::from_iter(shards.iter().map(|shard| Vec::from_iter(shard.splitn(6, ' '))));
    let nodes = [("a1", 100, "h"), ("a2", 200, "w"), ("b1", 100, "h"), ("b2", 200, "w")];
    let used = |node: &str| -> u32 {
        let own = rows.iter().filter(|row| row.get(5).is_some_and(|at| at.starts_with(node)));
        own.map(|row| row[4].parse::<u32>().unwrap()).sum()
    };
    let shard = |row: &Vec<&str>| json!({"index": row[0], "shard": row[1], "prirep": row[2], "state": row[3], "store": format!("{}gb", row[4]), "node": row.get(5)});
    let answers = [
        rows.iter().map(shard).collect(),
        json!(nodes.map(|(node, disk, _)| json!({"node": node, "disk.total": format!("{disk}gb"), "disk.avail": format!("{}gb", disk - used(node))}))),
        json!(nodes.map(|(node, ..)| json!({"node": node, "attr": "zone", "value": &node[..1]}))),
        json!(nodes.map(|(node, _, role)| json!({"name": node, "node.role": role}))),
        json!({"persistent": cluster_settings, "transient": {}, "defaults": {}}),
        rows.iter().map(|row| (row[0], json!({"settings": index_settings}))).collect::<Value>(),
    ];
    answers.map(|answer| format!("{answer}\n")).concat()
}

fn import(dump: &str, flags: &str) -> (Folder, Ran) {
    let folder = Folder::new();
    folder.write("dump", dump);
    let ran = folder.run(&format!("import opensearch dump -o p.json {flags}"));
    (folder, ran)
}

#[test]
fn an_unassigned_replica_may_go_only_where_the_settings_allow() {
    let shards = ["i 0 p STARTED 20 a1", "i 0 r UNASSIGNED 0", "j 0 p STARTED 60 b1"];
    let of_cluster = |key: &str, value: &str| (json!({format!("cluster.routing.allocation.{key}"): value}), json!({}));
    let of_index = |key: &str, value: &str| (json!({}), json!({format!("index.routing.allocation.{key}"): value}));
    for ((cluster, index), wanted) in [
        ((json!({}), json!({})), "a2 b1 b2"),
        (of_cluster("awareness.attributes", "zone"), "b1 b2"),
        (of_cluster("disk.watermark.low", "75%"), "a2 b2"),
        (of_cluster("disk.watermark.low", "30gb"), "a2 b2"),
        (of_cluster("exclude._name", "*2"), "b1"),
        (of_cluster("total_shards_per_node", "1"), "a2 b2"),
        (of_index("require.zone", "a"), "a2"),
        (of_index("include._tier_preference", "data_cold,data_warm,data_hot"), "a2 b2"),
        (of_index("not_yet_invented", "1"), ""),
    ] {
        let (folder, ran) = import(&dump(&shards, cluster.clone(), index.clone()), "");
        assert_eq!(ran.code, 0, "{ran:?}");
        let fits = |node: &&str| {
            folder.write("s.json", json!({"assignment": {"i/0/1": node}}).to_string());
            folder.run("score p.json s.json --json").json()["feasible"] == true
        };
        let places = Vec::from_iter(["a1", "a2", "b1", "b2"].into_iter().filter(fits));
        assert_eq!(places.join(" "), wanted, "{cluster} {index}");
    }
}

#[test]
fn unequal_nodes_end_equally_full_and_each_index_is_spread() {
    let shards = Vec::from_iter((0..12).map(|at| format!("{} {} p STARTED 5 a2", ["i", "j"][at % 2], at / 2)));
    let (folder, _) = import(&dump(&Vec::from_iter(shards.iter().map(|it| &**it)), json!({}), json!({})), "");
    let places = &folder.run("solve p.json --json --iterations 200000").json()["assignment"];
    let count =
        |node, index| places.as_object().unwrap().iter().filter(|it| it.0.starts_with(index) && it.1 == node).count();
    assert_eq!(["a1", "a2", "b1", "b2"].map(|node| count(node, "")), [2, 4, 2, 4]);
    assert_eq!([count("a2", "i"), count("b2", "i")], [2, 2]);
}

#[test]
fn the_export_keeps_earlier_exclusions_and_its_rollback_restores_the_settings() {
    let (excluded, rebalance) = ("cluster.routing.allocation.exclude._name", "cluster.routing.rebalance.enable");
    let settings = json!({excluded: "b1,b2", rebalance: "replicas"});
    let (folder, _) = import(&dump(&["i 0 p STARTED 20 a1"], settings, json!({})), "--drain a1");
    folder.run("solve p.json -o s.json");
    assert_eq!(folder.run("export opensearch p.json s.json -o out").code, 0);
    let step = |from, to| json!({"commands": [{"move": {"index": "i", "shard": 0, "from_node": from, "to_node": to}}]});
    assert_eq!(folder.read("out/wave-00001.json"), step("a1", "a2"));
    assert_eq!(folder.read("out/rollback/wave-00001.json"), step("a2", "a1"));
    let set = |file: &str, key: &str| folder.read(&format!("out/{file}.json"))["persistent"][key].clone();
    assert_eq!([set("before", rebalance), set("rollback/after", rebalance)], ["none", "replicas"]);
    assert_eq!([set("after", excluded), set("rollback/before", excluded)], ["b1,b2,a1", "b1,b2"]);
    folder.run("export opensearch p.json s.json -o out").assert_refused(2, "holds the way back");
}

#[test]
fn what_is_under_way_or_not_modelled_is_left_alone() {
    let shards = ["i 0 p RELOCATING 20 a1 -> 10.0.0.4 uZ b2", "i 1 p INITIALIZING 1 a1"];
    let (folder, _) = import(&dump(&shards, json!({}), json!({})), "--drain a1");
    let ran = folder.run("solve p.json --json");
    assert_eq!((ran.code, &ran.json()["assignment"]), (5, &json!({"i/0/0": "b2", "i/1/0": "a1"})));
    let ran = import(&dump(&shards, json!({}), json!({})), "--drain b2").1;
    assert!(ran.err.contains("copy i/0/0: relocating to a drained node"), "{ran:?}");
    let unknown = json!({"cluster.routing.allocation.load_awareness.skew_factor": "50"});
    let (folder, ran) = import(&dump(&["i 0 p STARTED 20 a1"], unknown, json!({})), "--drain a1");
    assert!(ran.err.contains("index i: not moved: cluster.routing.allocation.load_awareness.skew_factor"), "{ran:?}");
    assert_eq!(folder.run("solve p.json --json").json()["assignment"]["i/0/0"], "a1");
}

#[test]
fn printed_tables_are_read_as_people_save_them_or_refused_by_cause() {
    let clean = include_str!("../../../../examples/opensearch/cluster.txt");
    let (folder, _) = import(clean, "");
    let windows = format!("\u{feff}{}PS C:\\> ", clean.replace("\n\n", "\nPS C:\\> curl localhost:9200/_cat/x?v\n"));
    folder.write("dump", Vec::from_iter(windows.replace('\n', "\r\n").encode_utf16().flat_map(u16::to_le_bytes)));
    assert_eq!(folder.run("import elasticsearch dump").json(), folder.read("p.json"));
    for (saved, words) in [
        (clean.split_once('\n').unwrap().1.into(), "no file has the answer of _cat/shards"),
        (clean.replacen(" 10.0.0.1 n1", "\n10.0.0.1 n1", 1), "cut short"),
        (clean.replacen("STARTED", "\x1b[32mSTARTED\x1b[0m", 1), "colour code"),
        (clean.replace("\"defaults\"", "\"other\""), "include_defaults"),
        (clean.replace("\"users\"", "\"other\""), "index users: its settings are in no file"),
        (format!("{clean}{}", json!({"error": {}, "status": 403})), "the request failed here"),
    ] {
        import(&saved, "").1.assert_refused(2, words);
    }
}
