"""The OpenSearch adapter against a real cluster in two zones."""

import json
import os
import re
import shutil
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path
from random import Random

from support import IS_FULL, SERVERS, free_ports, request, server, trimtab, until

NODES = 6 if IS_FULL else 4
HOME = SERVERS / "libexec/opensearch"
RETIRED = f"n{NODES - 1}"
# The nodes share a disk that may be nearly full, so the watermarks are amounts to keep free.
WATERMARKS = {"low": "200mb", "high": "100mb", "flood_stage": "50mb"}
TABLES = [
    "shards?v&bytes=b",
    "allocation?format=json&bytes=b",
    "nodeattrs?v",
    "nodes?v&full_id=true&h=id,name,node.role,version",
]


def start(stack, folder, ports):
    (HOME / "plugins").mkdir(exist_ok=True)
    for at in range(NODES):
        own = folder / f"n{at}"
        options = shutil.copytree(HOME / "config", own / "config") / "jvm.options"
        options.write_text(options.read_text().replace("logs/", f"{own}/"))
        settings = {
            "node.name": f"n{at}",
            "node.attr.zone": "ab"[at % 2],
            "node.attr.disk": "fast" if at < NODES - 2 else "slow",
            "path.data": own / "data",
            "path.logs": own,
            "network.host": "127.0.0.1",
            "http.port": ports[at],
            "transport.port": ports[NODES + at],
            "discovery.seed_hosts": f"127.0.0.1:{ports[NODES]}",
            "cluster.initial_cluster_manager_nodes": "n0",
            "cluster.routing.allocation.awareness.attributes": "zone",
            **{f"cluster.routing.allocation.disk.watermark.{level}": free for level, free in WATERMARKS.items()},
        }
        environment = {
            "PATH": os.environ["PATH"],
            "OPENSEARCH_JAVA_HOME": str(SERVERS / "lib/jvm"),
            "OPENSEARCH_PATH_CONF": str(own / "config"),
            "OPENSEARCH_TMPDIR": str(own),
            "OPENSEARCH_JAVA_OPTS": "-Xms384m -Xmx384m -XX:TieredStopAtLevel=1",
        }
        # It refuses to run as root.
        user = {"user": "nobody", "extra_groups": []} if os.geteuid() == 0 else {}
        for path in [own, *own.rglob("*")] if user else []:
            shutil.chown(path, "nobody")
        command = [HOME / "bin/opensearch", *(f"-E{key}={value}" for key, value in settings.items())]
        stack.enter_context(server(command, folder / f"n{at}.log", env=environment, cwd=own, **user))


def main(folder, call):
    def health():
        return json.loads(call("GET", "_cluster/health"))

    def wait():
        def is_still():
            before = places()
            time.sleep(2)
            return not (it := health())["relocating_shards"] and it["status"] == "green" and places() == before

        assert until(is_still, 180)

    def places():
        return sorted(
            tuple(it.values()) for it in json.loads(call("GET", "_cat/shards?format=json&h=index,shard,node"))
        )

    def run(waves):
        for wave in waves:
            body = json.loads(wave.read_text())
            verdicts = json.loads(call("POST", "_cluster/reroute?dry_run&explain&metric=_none", body))["explanations"]
            refusals = [it for each in verdicts for it in each["decisions"] if it["decision"] == "NO"]
            assert len(verdicts) == len(body["commands"]) and not refusals, refusals
            call("POST", "_cluster/reroute", body)
            while (now := health())["relocating_shards"]:
                assert now["status"] == "green"
                time.sleep(0.1)

    assert until(lambda: health()["number_of_nodes"] == NODES, 400, 1), (folder / "n0.log").read_text()[-3000:]
    random = Random(1)
    rules = [{}, {"require.disk": "fa*"}, {"exclude._name": "n0"}, {"total_shards_per_node": 3}]
    for at in range(12 if IS_FULL else 4):
        settings = {f"index.routing.allocation.{key}": value for key, value in rules[at % 4].items()}
        call("PUT", f"logs-{at}", {"settings": {"number_of_shards": 3, "number_of_replicas": 1, **settings}})
        for _ in range(random.randint(3, 12)):
            call("POST", f"logs-{at}/_doc", {"text": random.randbytes(random.randint(1000, 60000)).hex()})
    call("POST", "_flush")
    wait()
    paths = [
        *(f"_cat/{table}" for table in TABLES),
        "_cluster/settings?include_defaults",
        "_settings?expand_wildcards=all",
    ]
    # As a terminal on Windows would save them.
    text = "".join(f"PS C:\\> curl localhost:9200/{path}\n{call('GET', path)}\n" for path in paths)
    (folder / "dump.txt").write_text(text, encoding="utf-16", newline="\r\n")
    before = places()
    print(trimtab(folder, "import", "opensearch", "dump.txt", "--drain", RETIRED, "-o", "problem.json"), end="")
    trimtab(folder, "solve", "problem.json", "-o", "solution.json", "--plan", "plan.json", "--time-limit", 2)
    print(trimtab(folder, "export", "opensearch", "problem.json", "solution.json", "-o", "moves"), end="")

    def put(name):
        call("PUT", "_cluster/settings", json.loads((folder / "moves" / name).read_text()))

    put("before.json")
    run(sorted(folder.glob("moves/wave-*.json")))
    put("after.json")
    solved = json.loads((folder / "solution.json").read_text())["assignment"]
    wanted = sorted((*name.split("/")[:2], node) for name, node in solved.items())
    call("POST", "_cluster/reroute")
    time.sleep(5)
    assert places() == wanted and health()["status"] == "green"
    assert any(it[2] == RETIRED for it in before) and not any(it[2] == RETIRED for it in wanted)
    put("rollback/before.json")
    run(sorted(folder.glob("moves/rollback/wave-*.json"), reverse=True))
    assert places() == before
    put("rollback/after.json")
    assert not re.search("rebalance|exclude", call("GET", "_cluster/settings"))
    print(f"No decider refused a move, {RETIRED} ended empty, nothing moved back, and the rollback restored the start.")


with tempfile.TemporaryDirectory() as temporary, ExitStack() as servers:
    os.chmod(temporary, 0o755)
    taken = free_ports(2 * NODES)
    start(servers, Path(temporary), taken)
    main(
        Path(temporary),
        lambda method, path, body=None: request(method, f"http://127.0.0.1:{taken[0]}/{path}", body).read().decode(),
    )
