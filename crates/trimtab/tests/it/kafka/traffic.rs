//! Tables of traffic, and the spread of each topic.

use super::{assert_warned, carry_out, cluster, describe, done, end, import, log_dirs};
use crate::support::Folder;

fn import_with(folder: &Folder, traffic: &str) -> crate::support::Ran {
    folder.write("traffic", traffic.replace(' ', "\n"));
    import(folder, "traffic")
}

#[test]
fn busy_partitions_are_parted_though_the_disks_are_even() {
    let lists = ["1", "1", "2", "2"];
    let folder = cluster(&lists, &[10; 4], "1,a,100 2,a,100");
    done(import_with(&folder, "topic,partition,bytes_in t,0,50MB t,1,50MB t,,2MB"));
    carry_out(&folder);
    let end = end(&folder, &lists);
    assert!(end[0] != end[1] && end[2] != end[3], "{end:?}");
}

#[test]
fn leaders_are_evened_out_by_what_they_serve() {
    let lists = ["1,2", "1,2", "2,1", "2,1"];
    let folder = cluster(&lists, &[10; 4], "1,a,100 2,b,100");
    done(import_with(&folder, "topic,partition,bytes_out t,0,900 t,1,900 t,,2"));
    carry_out(&folder);
    let end = end(&folder, &lists);
    assert_ne!(end[0][0], end[1][0]);
}

#[test]
fn topics_are_spread_only_if_that_is_asked_for() {
    let folder = cluster(&["1"; 4], &[], "1,a,100 2,a,100");
    let second = |text: String| text.replace("Topic: t", "Topic: u").replace("\"t-", "\"u-");
    folder.write("topics", describe(&["1"; 4]) + &second(describe(&["2"; 4])));
    let [first, other] = [("1", 1), ("2", 2)].map(|(list, id)| log_dirs(&[list; 4], &[10; 4], &[id]).to_string());
    folder.write("dirs", format!("{first}\n{}", second(other)));
    done(import(&folder, ""));
    assert!(carry_out(&folder).out.contains("Nothing has to change"));
    done(import(&folder, "--spread-topics"));
    carry_out(&folder);
    let places = &folder.read("s.json")["assignment"];
    let on_first = |topic| (0..4).filter(|number| places[format!("{topic}-{number}/0")] == "1").count();
    assert_eq!(["t", "u"].map(on_first), [2, 2]);
}

#[test]
fn a_table_that_does_not_fit_the_cluster_is_refused_or_warned_of() {
    let folder = cluster(&["1", "2"], &[10; 2], "1,a,100 2,a,100");
    for (table, words) in [
        ("topic,bytes_in u,5", "are the files of the same cluster?"),
        ("topic,bytes_in t,5 t,6", "an earlier row is about the same"),
        ("topic,bytes_in t,-5", "is not from 0"),
        ("topic,messages t,5", "needs a column \"bytes_in\""),
    ] {
        import_with(&folder, table).assert_refused(2, words);
    }
    assert_warned(&import_with(&folder, "topic,partition,bytes_in t,0,5"), "partition t-1: not in traffic");
}

#[test]
fn the_lists_of_brokers_that_kafka_prints_give_the_racks() {
    let folder = cluster(&["1,2"], &[], "1,a, 2,b, 3,b,");
    done(import(&folder, ""));
    let (wanted, brokers) = (folder.read("p.json"), [(1, "a"), (2, "b"), (3, "b")]);
    let versions = brokers
        .map(|(id, rack)| format!("k{id}:9092 (id: {id} rack: {rack}) -> (\n\tProduce(0): 0 to 9 [usable: 9]\n)\n"));
    let rows = brokers.map(|(id, rack)| format!("{id}  k{id}  9092  {rack}  unfenced  broker\n"));
    for text in [versions.concat(), format!("ID  HOST  PORT  RACK  STATE  ENDPOINT_TYPE\n{}", rows.concat())] {
        folder.write("brokers", text);
        done(import(&folder, ""));
        assert_eq!(folder.read("p.json"), wanted);
    }
}
