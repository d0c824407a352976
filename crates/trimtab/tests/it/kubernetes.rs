//! `import kubernetes` and `export kubernetes`. `checks/clusters` holds the rules against the real scheduler.

use serde_json::{Value, json};

use crate::support::{Folder, Ran};

const REQUIRED: &str = "requiredDuringSchedulingIgnoredDuringExecution";

/// The nodes `a1` and `a2` are in the zone `a`, and `b1` in `b`.
fn nodes() -> Vec<Value> {
    let node = |name: &str| {
        let labels = json!({"host": name, "zone": &name[..1]});
        let room = json!({"cpu": "4", "pods": "9"});
        json!({"kind": "Node", "metadata": {"name": name, "labels": labels}, "spec": {}, "status": {"allocatable": room}})
    };
    ["a1", "a2", "b1"].map(node).into()
}

/// Its label `app` is its name without the digits.
fn pod(name: &str, node: Option<&str>, mut spec: Value) -> Value {
    let owner = json!({"apiVersion": "v1", "kind": "ReplicaSet", "name": "r", "uid": "r", "controller": true});
    let labels = json!({"app": name.trim_end_matches(char::is_numeric)});
    spec["nodeName"] = json!(node);
    if spec["containers"].is_null() {
        spec["containers"] = json!([{"name": "c", "resources": {"requests": {"cpu": "1"}}}]);
    }
    let metadata = json!({"namespace": "n", "name": name, "labels": labels, "ownerReferences": [owner]});
    json!({"kind": "Pod", "metadata": metadata, "spec": spec})
}

fn import(items: Vec<Value>, flags: &str) -> (Folder, Ran) {
    let folder = Folder::new();
    folder.write("dump", format!("{:#}\n", json!({"kind": "List", "items": items})));
    let ran = folder.run(&format!("import kubernetes dump -o p.json {flags}"));
    (folder, ran)
}

/// The nodes on which the Pending pod `x0` may be put.
fn places(items: Vec<Value>) -> String {
    let (folder, ran) = import(items, "");
    assert_eq!(ran.code, 0, "{ran:?}");
    let fits = |node: &&str| {
        folder.write("s.json", json!({"assignment": {"n/x0": node}}).to_string());
        folder.run("score p.json s.json --json").json()["feasible"] == true
    };
    Vec::from_iter(["a1", "a2", "b1"].into_iter().filter(fits)).join(" ")
}

fn affinity(kind: &str, app: &str, key: &str) -> Value {
    json!({"affinity": {kind: {REQUIRED: [{"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key}]}}})
}

#[test]
fn rules_between_pods_hold_both_ways_round() {
    let port = json!({"containers": [{"name": "c", "ports": [{"containerPort": 1, "hostPort": 80}]}]});
    let rule = json!({"maxSkew": 1, "topologyKey": "zone", "whenUnsatisfiable": "DoNotSchedule", "labelSelector": {"matchLabels": {"app": "x"}}});
    let large = json!({"containers": [{"name": "c", "resources": {"requests": {"cpu": "3001m"}}}]});
    for (other, its_spec, own_spec, wanted) in [
        ("y1", json!({}), json!({}), "a1 a2 b1"),
        ("y1", large, json!({}), "a2 b1"),
        ("y1", json!({}), affinity("podAntiAffinity", "y", "host"), "a2 b1"),
        ("y1", affinity("podAntiAffinity", "x", "zone"), json!({}), "b1"),
        ("y1", json!({}), affinity("podAffinity", "y", "zone"), "a1 a2"),
        ("y1", json!({}), affinity("podAffinity", "x", "zone"), "a1 a2 b1"),
        ("y1", json!({}), affinity("podAffinity", "z", "zone"), ""),
        ("x1", json!({}), json!({"topologySpreadConstraints": [rule]}), "b1"),
        ("y1", port.clone(), port, "a2 b1"),
    ] {
        let pods = vec![pod(other, Some("a1"), its_spec), pod("x0", None, own_spec)];
        assert_eq!(places([nodes(), pods.clone()].concat()), wanted, "{pods:?}");
    }
}

#[test]
fn taints_cordons_and_selectors_close_nodes() {
    let mut nodes = nodes();
    nodes[0]["spec"] = json!({"taints": [{"key": "gpu", "effect": "NoSchedule"}]});
    nodes[1]["spec"] = json!({"unschedulable": true});
    let tolerations = json!([{"key": "gpu", "operator": "Exists"}]);
    for (spec, wanted) in [
        (json!({}), "b1"),
        (json!({"tolerations": tolerations}), "a1 b1"),
        (json!({"tolerations": tolerations, "nodeSelector": {"zone": "a"}}), "a1"),
        (json!({"schedulerName": "other"}), ""),
    ] {
        assert_eq!(places([nodes.clone(), vec![pod("x0", None, spec)]].concat()), wanted);
    }
}

#[test]
fn a_pod_that_must_stay_holds_its_node_and_is_named() {
    let plain = || pod("x1", Some("a1"), json!({}));
    let with = |key: &str, value: Value| {
        let mut pod = plain();
        pod["metadata"][key] = value;
        vec![pod]
    };
    let with_spec = |spec| vec![pod("x1", Some("a1"), spec)];
    let budget =
        json!({"kind": "PodDisruptionBudget", "metadata": {"namespace": "n", "name": "b"}, "spec": {"selector": {}}});
    for (items, why) in [
        (with("ownerReferences", json!([])), "no controller would replace it"),
        (with("annotations", json!({"karpenter.sh/do-not-disrupt": "true"})), "annotated not to be evicted"),
        (with_spec(json!({"volumes": [{"name": "v", "emptyDir": {}}]})), "has local data"),
        (with_spec(json!({"volumes": [{"name": "v", "persistentVolumeClaim": {"claimName": "c"}}]})), "a volume whose"),
        (with_spec(json!({"resourceClaims": [{"name": "gpu"}]})), "claims devices"),
        (vec![plain(), budget], "its disruption budget allows none"),
    ] {
        let (folder, ran) = import([nodes(), items].concat(), "--drain a1");
        assert!(ran.out.contains(&format!("1 pod: {why}")), "{ran:?}");
        assert_eq!(folder.run("solve p.json -o s.json").code, 5);
        let exported = folder.run("export kubernetes p.json s.json -o evict.sh");
        assert!(exported.code == 5 && exported.out.contains("a1 stays because of n/x1"), "{exported:?}");
        assert!(!std::fs::read_to_string(folder.path("evict.sh")).unwrap().contains("cordon"));
        let told = folder.run("explain p.json s.json --container a1").out;
        assert!(told.contains("n/x1") && told.contains(why), "{told}");
    }
}

#[test]
fn no_name_in_a_dump_can_become_a_command() {
    let (folder, _) = import([nodes(), vec![pod("$(reboot)", Some("a1"), json!({}))]].concat(), "--drain a1");
    folder.run("solve p.json -o s.json");
    folder.run("export kubernetes p.json s.json").assert_refused(2, "is no name that Kubernetes allows");
}

#[test]
fn a_dump_is_read_as_people_save_it_or_refused_by_cause() {
    let (folder, _) = import([nodes(), vec![pod("x1", Some("a1"), json!({}))]].concat(), "");
    let (clean, wanted) = (std::fs::read_to_string(folder.path("dump")).unwrap(), folder.read("p.json"));
    let windows = format!("\u{feff}PS C:\\> kubectl get nodes,pods -A -o json\n{clean}PS C:\\> ").replace('\n', "\r\n");
    let utf16 = Vec::from_iter(windows.encode_utf16().flat_map(u16::to_le_bytes));
    for saved in [utf16, format!("[me@box ~]$ kubectl get nodes,pods -A -o json\n{clean}[me@box ~]$ ").into()] {
        folder.write("dump", saved);
        assert_eq!(folder.run("import kubernetes dump").json(), wanted);
    }
    for (saved, words) in [
        (clean[..clean.len() / 2].into(), "cut short"),
        (format!("{clean}Error from server (Forbidden): no"), "kubectl failed here"),
        (clean.replace("\"Pod\"", "\"pod\""), "not what kubectl get prints"),
        ("apiVersion: v1\nitems: []\n".into(), "-o json"),
        (clean.replace("\"nodeName\": \"a1\"", "\"nodeName\": \"c1\""), "on a node that is not in the files"),
        (clean.replace("\"cpu\": \"1\"", "\"cpu\": \"one\""), "pod n/x1: \"one\" is no quantity of cpu"),
    ] {
        folder.write("dump", saved);
        folder.run("import kubernetes dump").assert_refused(2, words);
    }
}
