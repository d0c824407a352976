//! The tools' output as it is printed, pasted and damaged.

use serde_json::{Value, json};

use super::{assert_warned, cluster, describe, done, import, log_dirs};

const LISTS: [&str; 3] = ["1,2", "2,3", "3,1"];
const SIZES: [u64; 3] = [10, 20, 30];
const ROWS: &str = "1,a,100 2,b,100 3,c,100";

/// The problem, where the file `name` has been replaced.
fn problem_with(name: &str, content: impl AsRef<[u8]>) -> Value {
    let folder = cluster(&LISTS, &SIZES, ROWS);
    folder.write(name, content);
    done(import(&folder, ""));
    folder.read("p.json")
}

#[track_caller]
fn assert_refused_with(name: &str, content: impl AsRef<[u8]>, words: &str) {
    let folder = cluster(&LISTS, &SIZES, ROWS);
    folder.write(name, content);
    import(&folder, "").assert_refused(2, words);
    assert!(!folder.path("p.json").exists());
}

fn reassignment(lists: Value) -> String {
    let entry = |(at, list)| json!({"topic": "t", "partition": at, "replicas": list, "log_dirs": ["any", "any"]});
    json!({"version": 1, "partitions": lists.as_array().unwrap().iter().enumerate().map(entry).collect::<Vec<_>>()})
        .to_string()
}

#[test]
fn the_problem_has_the_replicas_racks_and_sizes_in_any_order_of_files() {
    let folder = cluster(&LISTS, &SIZES, ROWS);
    let problem = done(folder.run("import kafka brokers dirs topics")).json();
    assert_eq!(
        problem["assignment"],
        json!({"1": ["t-0/0", "t-2/1"], "2": ["t-0/1", "t-1/0"], "3": ["t-1/1", "t-2/0"]})
    );
    assert_eq!(problem["scopes"]["rack"], json!({"a": ["1"], "b": ["2"], "c": ["3"]}));
    assert_eq!(problem["objectDimensions"]["disk_gb"]["values"]["t-2/1"], 30);
    assert_eq!(problem["containerDimensions"]["disk_gb"], json!({"values": {"1": 100, "2": 100, "3": 100}}));
    assert_eq!(folder.pipe(&describe(&LISTS), "import kafka - dirs brokers").json(), problem);
}

#[test]
fn every_way_to_print_or_paste_the_replicas_reads_alike() {
    let (clean, current) = (describe(&LISTS), reassignment(json!([[1, 2], [2, 3], [3, 1]])));
    let ending = |end: &str| clean.lines().map(|line| format!("{line}{end}\n")).collect::<String>();
    let chatter = "me@host:~$ kafka-topics.sh --describe\nSLF4J: Class path contains multiple SLF4J bindings.\n\
                   [2025-01-01 10:00:00,000] WARN [AdminClient] Topic: t is slow {id=1} (NetworkClient)\n\
                   {\"level\": \"INFO\"}\n$ echo '{\"version\":1,\"topics\":[{\"topic\":\"t\"}]}' > topics.json\n";
    let proposed = reassignment(json!([[2, 1], [3, 1], [1, 2]]));
    let generated = format!(
        "Current partition replica assignment\n{current}\n\nProposed partition reassignment configuration\n{proposed}\n"
    );
    let texts = [
        ending("\tElr: \tLastKnownElr: "),
        ending("\tElr: N/A\tLastKnownElr: N/A"),
        ending("\tOffline: "),
        ending("\tAdding Replicas: \tRemoving Replicas: "),
        clean.replace("\tPartitionCount", "\tTopicId: x-Q_9\tPartitionCount"),
        clean.replace("Configs: ", "Configs: leader.replication.throttled.replicas=0:1,1:2,cleanup.policy=compact"),
        clean.replace(": ", ":"),
        clean.replace('\t', "    "),
        clean.replace('\t', "\u{a0}").replace(',', ", "),
        clean.replace('\n', "\r\n"),
        clean.replace('\n', "\r"),
        format!("\u{feff}{chatter}{clean}me@host:~$ "),
        format!("{clean}{clean}{current}"),
        format!("{chatter}{current}"),
        format!("{:#}", current.parse::<Value>().unwrap()),
        generated.replace('\n', " "),
        generated,
    ];
    let wanted = problem_with("topics", &clean);
    texts.iter().for_each(|text| assert_eq!(problem_with("topics", text), wanted, "{text}"));
    let utf16: Vec<_> = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(problem_with("topics", utf16), wanted);
    assert_eq!(problem_with("topics", [b"j\xf6rg$ describe\n", clean.as_bytes()].concat()), wanted);
}

#[test]
fn damaged_output_is_refused_at_its_line() {
    let clean = describe(&LISTS);
    let cases = [
        (clean.replace(",1\tIsr: 3,1\n", ""), "topics:4:1: there is no \"Isr:\" here"),
        (clean.replace("Replicas: 2,3", "Replicas: 2\n,3"), "topics:3:1: there is no \"Isr:\" here"),
        (clean.lines().take(3).collect::<Vec<_>>().join("\n"), "PartitionCount is 3, but the lines have 2"),
        (clean.replace('\n', " "), "several lines have run together"),
        (clean.replace("Replicas: 2,3", "Replicas: 2,x"), "topics:3:1: Replicas: \"x\" is not the id of a broker"),
        (clean.replace("Replicas: 2,3", "Replicas: 2,2"), "t-1 has two replicas on broker 2"),
        (clean.replace("Topic: t", "Topic: t/.."), "is not a name of a topic"),
        (clean.replace("Isr: 2,3", "Isr: 2\tObservers: 3"), "has observers"),
        (clean.clone() + "Error while executing topic command : Timed out", "topics:5:1: the tool failed"),
        (
            clean.clone() + &reassignment(json!([[2, 1]])),
            "t-0 is on brokers 2, 1 here, but was listed before on brokers 1, 2",
        ),
        (reassignment(json!([[1, 2]]))[..40].into(), "the JSON is cut short"),
        (reassignment(json!([[1, -2]])), "t-0: -2 is not the id of a broker"),
        (reassignment(json!([[]])), "t-0 has 0 replicas"),
        (reassignment(json!([[1]])).replace("\"version\":1", "\"version\":2"), "only 1 is known"),
        (
            "\n\n{\"partitions\": [\n{\"topic\": \"t\", \"partition\": 0}]}".into(),
            "topics:4:30: missing field `replicas`",
        ),
        (String::new(), "this is not the output of kafka-topics"),
        ("orders\nclicks\n".into(), "this is not the output of kafka-topics"),
    ];
    cases.iter().for_each(|(text, words)| assert_refused_with("topics", text, words));
    cluster(&LISTS, &SIZES, ROWS).run("import kafka dirs brokers").assert_refused(2, "no file lists any partition");
}

#[test]
fn a_size_is_that_of_the_largest_replica_in_any_directory() {
    let clean = log_dirs(&LISTS, &SIZES, &[1, 2, 3]);
    let mut dirs = clean.clone();
    dirs["brokers"][0]["logDirs"] = json!([
        {"logDir": "/a", "error": null, "partitions": [{"partition": "t-0", "size": 7, "offsetLag": 9, "isFuture": false}]},
        {"logDir": "/b", "error": null, "partitions": [{"partition": "t-0", "size": 99_000_000_000_u64, "isFuture": true}]},
        {"logDir": "/c", "error": "org.apache.kafka.common.errors.KafkaStorageException", "partitions": []},
    ]);
    let folder = cluster(&LISTS, &SIZES, ROWS);
    folder.write("dirs", format!("Querying brokers for log directories information\n{dirs}\n$ "));
    let ran = import(&folder, "");
    assert_warned(&ran, "broker 1: the log directory \"/c\" has failed");
    assert_warned(&ran, "partition t-0: moving between log directories");
    let problem = folder.read("p.json");
    assert_eq!(problem["objectDimensions"], problem_with("dirs", clean.to_string())["objectDimensions"]);
    assert!((problem["containerDimensions"]["disk_gb"]["values"]["1"].as_f64().unwrap() - 200.0 / 3.0).abs() < 1e-9);
}

#[test]
fn what_is_in_a_bucket_fills_no_disk() {
    let clean = log_dirs(&LISTS, &SIZES, &[1, 2, 3]);
    let mut dirs = clean.clone();
    let bucket = json!({"logDir": "remote://cold", "partitions": [{"partition": "t-0", "size": 900_000_000_000_u64}]});
    dirs["brokers"][0]["logDirs"].as_array_mut().unwrap().push(bucket);
    assert_eq!(problem_with("dirs", dirs.to_string()), problem_with("dirs", clean.to_string()));
}

#[test]
fn a_size_that_is_missing_is_the_mean_and_is_said_to_be() {
    let folder = cluster(&LISTS, &SIZES[..2], ROWS);
    assert_warned(&import(&folder, ""), "partition t-2: no size in kafka-log-dirs");
    assert_eq!(folder.read("p.json")["objectDimensions"]["disk_gb"]["values"]["t-2/0"], 15);
    let other = log_dirs(&LISTS, &SIZES, &[1, 2, 3]).to_string().replace("\"t-", "\"u-");
    assert_refused_with("dirs", other, "are the files of the same cluster?");
}

#[test]
fn disks_may_come_from_the_log_directories_where_a_volume_counts_once() {
    let (folder, mut dirs) = (cluster(&LISTS, &SIZES, "1,a, 2,b, 3,c,300"), log_dirs(&LISTS, &SIZES, &[1, 2, 3]));
    for (broker, free) in [(0, 5), (1, 6)] {
        let list = dirs["brokers"][broker]["logDirs"].as_array_mut().unwrap();
        (list[0]["totalBytes"], list[0]["usableBytes"]) = (json!(100_000_000_000_u64), json!(5));
        list.push(json!({"logDir": "/b", "partitions": [], "totalBytes": 100_000_000_000_u64, "usableBytes": free}));
    }
    folder.write("dirs", dirs.to_string());
    done(import(&folder, ""));
    let disks = &folder.read("p.json")["containerDimensions"]["disk_gb"];
    let disk = |id: &str| disks["values"].get(id).unwrap_or(&disks["default"]).clone();
    assert_eq!(["1:/a", "1:/b", "2:/a", "2:/b", "3"].map(disk), [50, 50, 100, 100, 300]);
}

#[test]
fn the_table_of_brokers_is_read_as_people_write_it_or_refused_by_cause() {
    let wanted = problem_with("topics", describe(&LISTS));
    for table in [
        "Brokers\n\nBroker ID;Zone;Disk (TB)\r\n1;a;0,1\r\n2;b;0,1\r\n3;c;0,1\r\n",
        "broker\tnode.id\tbroker.rack\tcapacity\nk3\t3\tc\t100 GB\nk1\t1\ta\t100GB\nk2\t2\tb\t0.1 TB\n",
        "id,rack,disk_gb\n1.0,a,100.0\n2.0,b,100.0\n3.0,c,100.0\n",
        "id,rack,disk\n1,a,100000000000\n2,b,100000000000\n3,c,100000000000\n",
    ] {
        assert_eq!(problem_with("brokers", table), wanted, "{table}");
    }
    let cases = [
        ("broker,rack,disk\n1,a,100\n2,b,100\n3,c,100\n", "put the unit of size in the header"),
        ("broker,rack,disk_gb\n1,a,100\n2,b,0\n3,c,100\n", "brokers:3:3: column \"disk_gb\": \"0\" is not from a byte"),
        ("broker,rack,disk_gb\n1,a,100\n2,b,\n3,c,100\n", "broker 2: no disk, though others have one"),
        ("broker,rack\n1,a\n2,\n3,c\n", "broker 2: no rack, though others have one"),
        ("broker,rack\n1,a\n2,b\n2,c\n", "\"2\" has an earlier row too"),
        ("broker,rack\nkafka-1,a\n", "\"kafka-1\" is not the id of a broker"),
        ("broker,rack\n1,a\n2,b\n", "broker 3: holding replicas, but not in brokers"),
    ];
    cases.iter().for_each(|(table, words)| assert_refused_with("brokers", table, words));
    let folder = cluster(&LISTS, &SIZES, ROWS);
    folder.run("import kafka topics brokers brokers").assert_refused(2, "a second table of brokers");
    folder.write("brokers", "broker,rack,drain\n1,a,no\n2,b,no\n3,c,yes\n");
    assert_warned(&import(&folder, ""), "column \"drain\": not used");
}
