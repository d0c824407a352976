"""Prints what kubectl would for a made-up cluster: large_dump.py NODES PODS. It needs no server."""

import json
import sys
from collections import Counter
from random import Random

import workloads

NODES, PODS = map(int, sys.argv[1:3])
KINDS = {"namespaces": "Namespace", "persistentvolumes": "PersistentVolume", "nodes": "Node"}
KINDS |= {"persistentvolumeclaims": "PersistentVolumeClaim", "poddisruptionbudgets": "PodDisruptionBudget"}
TIME = "2026-01-01T00:00:00Z"


def running(pod):
    """Adds what a real pod has and the import passes over, since that is most of a dump."""
    mount = {"mountPath": "/var/run/secrets/kubernetes.io/serviceaccount", "name": "token", "readOnly": True}
    sources = [{"serviceAccountToken": {"path": "token"}}, {"configMap": {"name": "kube-root-ca.crt"}}]
    patient = {"effect": "NoExecute", "operator": "Exists", "tolerationSeconds": 300}
    spec, steps = pod["spec"], ["Initialized", "Ready", "ContainersReady", "PodScheduled", "PodReadyToStartContainers"]
    more = {
        "containers": [{**it, "imagePullPolicy": "Always", "volumeMounts": [mount]} for it in spec["containers"]],
        "tolerations": spec.get("tolerations", [])
        + [{"key": f"node.kubernetes.io/{it}", **patient} for it in ("not-ready", "unreachable")],
        "volumes": [*spec.get("volumes", []), {"name": "token", "projected": {"sources": sources}}],
    }
    state = {"name": "main", "image": "none", "imageID": "0" * 64, "ready": True, "restartCount": 0}
    status = {
        "phase": "Running",
        "conditions": [{"lastTransitionTime": TIME, "status": "True", "type": step} for step in steps],
        "containerStatuses": [{**state, "state": {"running": {"startedAt": TIME}}}],
    }
    return {**pod, "spec": spec | more, "status": status}


def items(random):
    held = Counter()
    for path, body in workloads.objects(NODES, PODS, random):
        *_, namespace, plural = path.split("/")
        if "/namespaces/" in path:
            body["metadata"]["namespace"] = namespace
        if plural == "nodes":
            room = body["status"]["allocatable"]
            room |= {"cpu": str(3 * int(room["cpu"])), "memory": f"{3 * int(room['memory'][:-2])}Gi", "pods": "110"}
        if plural == "poddisruptionbudgets":
            body["status"] = {"disruptionsAllowed": 1, "currentHealthy": 3, "desiredHealthy": 2, "expectedPods": 3}
        if plural in KINDS:
            yield {**body, "kind": KINDS[plural]}
        elif plural == "pods" and "nodeName" in body["spec"]:
            yield running(body)
        elif plural == "replicasets":
            template, app = body["spec"]["template"], body["metadata"]["name"]
            for replica in range(body["spec"]["replicas"]):
                wants_gpu = "tolerations" in template["spec"]
                choices = (at - at % 10 + 3 if wants_gpu else at for at in random.choices(range(NODES), k=3))
                held[node := min(choices, key=lambda at: (at % 10 == 3 and not wants_gpu, held[at]))] += 1
                spec = {**template["spec"], "nodeName": f"n{node:04}"}
                owners = workloads.owned_by("ReplicaSet")
                yield running(
                    workloads.pod(namespace, f"{app}-{replica}", spec, **template["metadata"], ownerReferences=owners)
                )


print('{"kind": "List", "items": [')
for at, item in enumerate(items(Random(1))):
    print("," if at else "", json.dumps(item, indent=4).replace("\n", "\n        "))
print("]}")
