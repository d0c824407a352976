"""A real Kubernetes control plane. No kubelet runs, so a thread marks each pod as ready once it has a node."""

import json
import secrets
import ssl
import subprocess
import threading
from contextlib import ExitStack, contextmanager, suppress
from http.client import HTTPException
from itertools import takewhile

from support import SERVERS, free_ports, request, server, until

BIN = SERVERS / "bin"
READY = {"status": {"phase": "Running", "conditions": [{"type": "Ready", "status": "True"}]}}


def is_ready(pod):
    conditions = pod["status"].get("conditions", [])
    return "deletionTimestamp" not in pod["metadata"] and any(
        it["type"] == "Ready" and it["status"] == "True" for it in conditions
    )


class Cluster:
    def __init__(self, folder, port):
        self.folder, self.url, self.token = folder, f"https://127.0.0.1:{port}", secrets.token_hex(16)
        self.kubectl = [str(BIN / "kubectl"), f"--kubeconfig={folder}/kubeconfig", f"--cache-dir={folder}/cache"]
        self.context, self.pods, self.on_change = None, {}, lambda pods: None

    def open(self, method, path, body=None):
        self.context = self.context or ssl.create_default_context(cafile=self.folder / "certs/apiserver.crt")
        kind = "application/merge-patch+json" if method == "PATCH" else "application/json"
        headers = {"Authorization": f"Bearer {self.token}", "Content-Type": kind}
        return request(method, self.url + path, body, headers, self.context)

    def call(self, method, path, body=None):
        with self.open(method, path, body) as answer:
            return json.load(answer)

    def run(self, *words, check=True):
        return subprocess.run([*self.kubectl, *words], capture_output=True, text=True, check=check)

    def pending(self):
        return {name for name, pod in self.pods.copy().items() if "nodeName" not in pod["spec"]}

    def events(self):
        """The server may end a watch with an error, as it does just after a restart."""
        while True:
            listed = self.call("GET", "/api/v1/pods")
            self.pods.clear()
            yield from ({"type": "ADDED", "object": pod} for pod in listed["items"])
            with self.open(
                "GET", f"/api/v1/pods?watch=1&resourceVersion={listed['metadata']['resourceVersion']}"
            ) as lines:
                yield from takewhile(lambda event: event["type"] != "ERROR", map(json.loads, lines))

    def watch(self):
        with suppress(OSError, ValueError, HTTPException):
            for event in self.events():
                pod = event["object"]
                namespace, name = pod["metadata"]["namespace"], pod["metadata"]["name"]
                self.pods[f"{namespace}/{name}"] = pod
                if event["type"] == "DELETED":
                    del self.pods[f"{namespace}/{name}"]
                elif "nodeName" in pod["spec"] and pod["status"]["phase"] == "Pending" and "probe" not in name:
                    with suppress(OSError):
                        self.call("PATCH", f"/api/v1/namespaces/{namespace}/pods/{name}/status", READY)
                self.on_change(self.pods)


@contextmanager
def control_plane(folder):
    """It goes on from whatever state `folder` holds."""
    port, client, peer = free_ports(3)
    cluster, client, peer = Cluster(folder, port), f"http://127.0.0.1:{client}", f"http://127.0.0.1:{peer}"
    (folder / "tokens.csv").write_text(f"{cluster.token},admin,admin,system:masters\n")
    config = {
        "apiVersion": "v1",
        "kind": "Config",
        "current-context": "test",
        "clusters": [
            {
                "name": "test",
                "cluster": {"server": cluster.url, "certificate-authority": f"{folder}/certs/apiserver.crt"},
            }
        ],
        "users": [{"name": "test", "user": {"token": cluster.token}}],
        "contexts": [{"name": "test", "context": {"cluster": "test", "user": "test"}}],
    }
    (folder / "kubeconfig").write_text(json.dumps(config))
    key = folder / "accounts.key"
    subprocess.run(["openssl", "ecparam", "-name", "prime256v1", "-genkey", "-noout", "-out", key], check=True)
    with ExitStack() as stack:

        def start(name, flags):
            stack.enter_context(server([BIN / name, *flags.split()], folder / f"{name}.log"))

        start(
            "etcd",
            f"""--data-dir={folder}/etcd --listen-client-urls={client} --advertise-client-urls={client}
            --listen-peer-urls={peer} --initial-advertise-peer-urls={peer} --initial-cluster=default={peer}
            --unsafe-no-fsync""",
        )
        start(
            "kube-apiserver",
            f"""--etcd-servers={client} --bind-address=127.0.0.1 --advertise-address=127.0.0.1 --secure-port={port}
            --endpoint-reconciler-type=none --cert-dir={folder}/certs --token-auth-file={folder}/tokens.csv
            --service-account-key-file={key} --service-account-signing-key-file={key}
            --service-account-issuer={cluster.url} --service-cluster-ip-range=10.0.0.0/24 --authorization-mode=RBAC
            --disable-admission-plugins=ServiceAccount,TaintNodesByCondition""",
        )
        assert until(lambda: cluster.open("GET", "/readyz").read(), 120), (folder / "kube-apiserver.log").read_text()
        common = f"--kubeconfig={folder}/kubeconfig --leader-elect=false --secure-port=0 --kube-api-qps=500"
        start("kube-scheduler", common)
        start("kube-controller-manager", f"{common} --controllers=disruption,replicaset")
        threading.Thread(target=cluster.watch, daemon=True).start()
        yield cluster
