"""The Kubernetes adapter against a real control plane."""

import copy
import json
import os
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path
from random import Random

import workloads
from control_plane import control_plane, is_ready
from support import IS_FULL, trimtab, until

NODES, PODS, PAIRS = (60, 900, 1000) if IS_FULL else (12, 130, 120)
KINDS = "nodes,pods,pdb,pvc,pv,csinodes,namespaces"
# Draining one node after another gives up after so many in a row have failed.
MOST_FAILURES = 8


def settle(cluster):
    """Waits until the pods have stopped changing."""

    def versions():
        return {pod["metadata"]["resourceVersion"] for pod in cluster.pods.copy().values()}

    def is_still():
        before = versions()
        time.sleep(2)
        return before and before == versions()

    assert until(is_still, 300)


def populate(cluster, random):
    for path, body in workloads.objects(NODES, PODS, random):
        cluster.call("POST", path, body)
    settle(cluster)
    for name in [name for name in cluster.pods.copy() if "finished" in name]:
        path = "/api/v1/namespaces/{}/pods/{}/status".format(*name.split("/"))
        cluster.call("PATCH", path, {"status": {"phase": "Succeeded"}})
    settle(cluster)


def cordon(cluster, node, is_cordoned):
    cluster.call("PATCH", f"/api/v1/nodes/{node}", {"spec": {"unschedulable": is_cordoned}})


def is_scheduled(cluster, probe):
    path = f"/api/v1/namespaces/{probe['metadata']['namespace']}/pods"
    cluster.call("POST", path, probe)
    path += f"/{probe['metadata']['name']}"
    judged = until(lambda: (pod := cluster.call("GET", path))["status"].get("conditions") and pod, 60, 0.005)
    cluster.call("DELETE", path)
    return "nodeName" in judged["spec"]


def compare_verdicts(cluster, dump, random):
    """A copy of a pod is offered to one node, by cordoning all the others. That changes no other rule."""
    nodes = {it["metadata"]["name"]: it for it in dump["items"] if it["kind"] == "Node"}
    pods = [it for it in dump["items"] if it["kind"] == "Pod" and "app" in it["metadata"].get("labels", {})]
    pairs = []
    for at, pod in enumerate(random.choices(pods, k=PAIRS)):
        metadata = {key: pod["metadata"][key] for key in ("namespace", "labels")}
        metadata |= {"name": f"probe-{at}", "ownerReferences": workloads.owned_by("Other")}
        spec = {key: value for key, value in copy.deepcopy(pod["spec"]).items() if key != "nodeName"}
        pairs.append((random.choice(list(nodes)), {"kind": "Pod", "metadata": metadata, "spec": spec}))
    items = dump["items"] + [probe for _, probe in pairs]
    (cluster.folder / "probes.json").write_text(json.dumps({"kind": "List", "items": items}))
    trimtab(cluster.folder, "import", "kubernetes", "probes.json", "-o", "probed.json")
    verdicts = Counter()
    for node in nodes:
        cordon(cluster, node, True)
    for node, stated in nodes.items():
        cordon(cluster, node, stated["spec"].get("unschedulable", False))
        time.sleep(0.3)
        for probe in (probe for at, probe in pairs if at == node):
            name = "{namespace}/{name}".format(**probe["metadata"])
            (cluster.folder / "one.json").write_text(json.dumps({"assignment": {name: node}}))
            score = json.loads(trimtab(cluster.folder, "score", "probed.json", "one.json", "--json"))
            assert score["feasible"] == is_scheduled(cluster, probe), f"{node}: {probe}\n{score['violations']}"
            verdicts[score["violations"][0]["constraint"].split(" by ")[0] if score["violations"] else "fits"] += 1
        cordon(cluster, node, True)
    print(f"The scheduler gave the same verdict on {PAIRS} pairs: {dict(verdicts.most_common())}")
    assert len(verdicts) >= 6


def held(cluster, node):
    """The pods that would have to be evicted from a node."""
    kinds = ("DaemonSet", "Node")
    return [
        pod
        for pod in cluster.pods.copy().values()
        if pod["spec"].get("nodeName") == node
        and pod["status"]["phase"] != "Succeeded"
        and not any(owner["kind"] in kinds for owner in pod["metadata"].get("ownerReferences", []))
    ]


def run_script(cluster, name):
    environment = os.environ | {"KUBECTL": " ".join(cluster.kubectl), "POLL": "0.05", "PENDING_WAIT": "6"}
    return subprocess.run(["bash", cluster.folder / name], env=environment, capture_output=True, text=True, check=False)


def cordoned(cluster):
    return {
        it["metadata"]["name"]
        for it in cluster.call("GET", "/api/v1/nodes")["items"]
        if it["spec"].get("unschedulable")
    }


def check_that_it_stops(cluster):
    """With every other node cordoned behind its back, the first replacement stays Pending."""
    nodes = [f"n{at:04}" for at in range(NODES)]
    for node in nodes:
        cordon(cluster, node, f"\n  {node}\n" not in (cluster.folder / "evict.sh").read_text())
    before, ran = cordoned(cluster), run_script(cluster, "evict.sh")
    assert "stays Pending" in ran.stderr and ran.stdout.count("Evicting") == 1, ran
    assert ran.returncode == 1 and cordoned(cluster) == before
    again = run_script(cluster, "evict.sh")
    assert "no longer there" in again.stderr and "Evicting" not in again.stdout, again


def consolidate(cluster, dump):
    budgets = [it for it in dump["items"] if it["kind"] == "PodDisruptionBudget"]
    least = {it["metadata"]["name"]: min(it["spec"]["minAvailable"], it["status"]["currentHealthy"]) for it in budgets}
    passed, pending = set(), cluster.pending()

    def note(pods):
        ready = Counter(pod["metadata"].get("labels", {}).get("app") for pod in pods.values() if is_ready(pod))
        passed.update(app for app, count in least.items() if ready[app] < count)

    cluster.on_change = note
    ran = run_script(cluster, "evict.sh")
    assert ran.returncode == 0, ran.stdout[-500:] + ran.stderr
    freed = ran.stdout.splitlines()[-1].split(": ")[1].split()
    settle(cluster)
    assert budgets and not passed and cluster.pending() <= pending, (passed, cluster.pending())
    assert set(freed) <= cordoned(cluster) and not any(held(cluster, node) for node in freed)
    return len(freed)


def drain_the_emptiest_first(cluster):
    """It passes over a node with a pod that must stay, and takes back one that does not drain cleanly."""
    freed, failures, pending, left = 0, 0, len(cluster.pending()), {f"n{at:04}" for at in range(NODES)}

    def fullness(node):
        requests = (
            it["resources"].get("requests", {}).get("cpu", "0")
            for pod in held(cluster, node)
            for it in pod["spec"]["containers"]
        )
        room = int(workloads.node(int(node[1:]))["status"]["capacity"]["cpu"])
        return sum(int(it[:-1]) if it.endswith("m") else 1000 * int(it) for it in requests) / room, node

    while left and failures < MOST_FAILURES:
        left.remove(node := min(left, key=fullness))
        if any(pod["metadata"]["name"].startswith(("kept", "bare")) for pod in held(cluster, node)):
            continue
        # The daemon pods' owners do not exist, so kubectl is told to leave those pods by their lack of a label.
        drained = cluster.run("drain", node, "--pod-selector=app", "--timeout=40s", check=False)
        time.sleep(0.5)
        if drained.returncode or not until(lambda most=pending: len(cluster.pending()) <= most, 6):
            print(f"  {node} stays:", drained.stderr[-200:].strip() if drained.returncode else "a pod is Pending")
            cordon(cluster, node, False)
            settle(cluster)
            failures, pending = failures + 1, len(cluster.pending())
        else:
            freed, failures = freed + 1, 0
    return freed


def main(seed):
    with tempfile.TemporaryDirectory() as temporary:
        folder, random = Path(temporary) / "cluster", Random(seed)
        folder.mkdir()
        with control_plane(folder) as cluster:
            populate(cluster, random)
            (folder / "dump.json").write_text(cluster.run("get", KINDS, "-A", "-o", "json").stdout)
        dump = json.loads((folder / "dump.json").read_text())
        print(trimtab(folder, "import", "kubernetes", "dump.json", "--consolidate", "-o", "problem.json"), end="")
        trimtab(folder, "solve", "problem.json", "-o", "solution.json", "--time-limit", 10 if IS_FULL else 3, codes=[5])
        print(trimtab(folder, "export", "kubernetes", "problem.json", "solution.json", "-o", "evict.sh"), end="")

        def afresh(name, check):
            with control_plane(shutil.copytree(folder, folder.with_name(name))) as cluster:
                settle(cluster)
                return check(cluster)

        def rules_and_stopping(cluster):
            compare_verdicts(cluster, dump, random)
            check_that_it_stops(cluster)

        ours = afresh("script", lambda cluster: consolidate(cluster, dump))
        print(f"The script freed {ours} of {NODES} nodes.", flush=True)
        afresh("verdicts", rules_and_stopping)
        if IS_FULL:
            theirs = afresh("drain", drain_the_emptiest_first)
            print(f"Draining the emptiest first freed {theirs}.")
            assert ours > theirs


for each in map(int, os.environ.get("SEEDS", "1").split()):
    main(each)
