"""A seeded Kubernetes cluster that uses every rule that the import models."""

ZONE, HOST = "topology.kubernetes.io/zone", "kubernetes.io/hostname"
REQUIRED = "requiredDuringSchedulingIgnoredDuringExecution"


def node(at):
    name, is_large, has_gpu = f"n{at:04}", at % 4 == 0, at % 10 == 3
    labels = {HOST: name, ZONE: f"z{at % 3}", "node.kubernetes.io/instance-type": "large" if is_large else "small"}
    labels |= {"disk": "ssd"} if at % 2 else {}
    room = {"cpu": "16" if is_large else "8", "memory": "64Gi" if is_large else "32Gi", "pods": "40"}
    room |= {"example.com/gpu": "2"} if has_gpu else {}
    spec = {"taints": [{"key": "gpu", "effect": "NoSchedule"}]} if has_gpu else {"unschedulable": at % 20 == 7}
    metadata = {"name": name, "labels": labels | {"generation": str(at % 5)}}
    return {"kind": "Node", "metadata": metadata, "spec": spec, "status": {"capacity": room, "allocatable": room}}


def container(name, cpu, memory=64, **more):
    return {
        "name": name,
        "image": "none",
        "resources": {"requests": {"cpu": f"{cpu}m", "memory": f"{memory}Mi"}},
        **more,
    }


def term(app, key, **more):
    return {REQUIRED: [{"labelSelector": {"matchLabels": {"app": app}}, "topologyKey": key, **more}]}


def spread(app, key, skew, **more):
    rule = {"topologyKey": key, "maxSkew": skew, "whenUnsatisfiable": "DoNotSchedule", **more}
    return {"topologySpreadConstraints": [{"labelSelector": {"matchLabels": {"app": app}}, **rule}]}


def rules(at, app, random):
    """The number of replicas of a workload, and its rule."""
    older = {"matchExpressions": [{"key": "generation", "operator": "Lt", "values": ["3"]}]}
    elsewhere = {"matchExpressions": [{"key": ZONE, "operator": "NotIn", "values": ["z0"]}]}
    gpu = container("main", 500) | {"resources": {"limits": {"example.com/gpu": "1"}}}
    sidecar = container("proxy", 100, restartPolicy="Always")
    kinds = [
        (9, {}),
        (5, {"affinity": {"podAntiAffinity": term(app, HOST)}}),
        (9, spread(app, ZONE, 1)),
        (6, {"nodeSelector": {"disk": "ssd"}}),
        (4, {"affinity": {"podAntiAffinity": term(f"app{at - 4}", HOST, namespaceSelector={})}}),
        (6, {"initContainers": [sidecar, container("setup", random.choice([300, 900]))]}),
        (4, {"affinity": {"podAffinity": term(f"app{at - 6}", ZONE)}}),
        (3, {"containers": [container("main", 200, ports=[{"containerPort": 80, "hostPort": 8000 + at // 32}])]}),
        (6, {"affinity": {"nodeAffinity": {REQUIRED: {"nodeSelectorTerms": [older, elsewhere]}}}}),
        (1, {"containers": [gpu], "tolerations": [{"key": "gpu", "operator": "Exists"}]}),
        (6, {"runtimeClassName": "sandbox"}),
        (2, {"volumes": [{"name": "data", "persistentVolumeClaim": {"claimName": app}}]}),
        (7, spread(app, HOST, 2, nodeTaintsPolicy="Honor") | {"nodeSelector": {"disk": "ssd"}}),
        (2, {"affinity": {"podAntiAffinity": term(app, ZONE)}}),
        (3, {"affinity": {"podAffinity": term(app, ZONE)}}),
        (2, {"containers": [container("main", 3000, 4096)]}),
    ]
    return kinds[at % len(kinds)]


def pod(namespace, name, spec, **metadata):
    spec = {"terminationGracePeriodSeconds": 0, "containers": [container("main", 50)], **spec}
    return {"kind": "Pod", "metadata": {"name": name, "namespace": namespace, **metadata}, "spec": spec}


def owned_by(kind):
    return [{"apiVersion": "apps/v1", "kind": kind, "name": "owner", "uid": kind, "controller": True}]


def objects(nodes, pods, random):
    """Each with the path to which it is posted."""
    yield from (("/api/v1/namespaces", {"metadata": {"name": f"team{at}"}}) for at in range(2))
    sandbox = {"metadata": {"name": "sandbox"}, "handler": "sandbox", "overhead": {"podFixed": {"cpu": "120m"}}}
    yield "/apis/node.k8s.io/v1/runtimeclasses", sandbox
    singles = "/api/v1/namespaces/team0/pods"
    for at in range(nodes):
        yield "/api/v1/nodes", node(at)
        on = {"nodeName": f"n{at:04}"}
        yield singles, pod("team0", f"agent-{at}", on, ownerReferences=owned_by("DaemonSet"))
        mirror = {"annotations": {"kubernetes.io/config.mirror": "x"}, "ownerReferences": owned_by("Node")}
        kept = {"annotations": {"karpenter.sh/do-not-disrupt": "true"}, "ownerReferences": owned_by("Other")}
        odd = {1: ("static", mirror), 5: ("bare", {}), 9: ("kept", kept), 11: ("finished", {})}.get(at % 30)
        if odd:
            yield singles, pod("team0", f"{odd[0]}-{at}", on, **odd[1])
    yield singles, pod("team0", "huge", {"containers": [container("main", 99000)]})
    at, count = 0, nodes
    while count < pods:
        app, namespace = f"app{at}", f"team{at // 16 % 2}"
        replicas, rule = rules(at, app, random)
        main = container("main", random.choice([100, 200, 250, 500, 800]), random.choice([256, 512, 1024, 3072]))
        template = {"metadata": {"labels": {"app": app}}, "spec": pod("", "", {"containers": [main], **rule})["spec"]}
        selector = {"selector": {"matchLabels": {"app": app}}}
        if "volumes" in rule:
            shared = {"accessModes": ["ReadWriteMany"], "storageClassName": ""}
            zone = {"matchExpressions": [{"key": ZONE, "operator": "In", "values": [f"z{at % 3}"]}]}
            volume = {"capacity": {"storage": "1Gi"}, "nfs": {"server": "storage.example", "path": "/"}, **shared}
            volume["nodeAffinity"] = {"required": {"nodeSelectorTerms": [zone]}}
            yield "/api/v1/persistentvolumes", {"metadata": {"name": app}, "spec": volume}
            claim = {"volumeName": app, "resources": {"requests": {"storage": "1Gi"}}, **shared}
            bound = {"name": app, "annotations": {"pv.kubernetes.io/bind-completed": "yes"}}
            yield f"/api/v1/namespaces/{namespace}/persistentvolumeclaims", {"metadata": bound, "spec": claim}
        replica_set = {"metadata": {"name": app}, "spec": {"replicas": replicas, "template": template, **selector}}
        yield f"/apis/apps/v1/namespaces/{namespace}/replicasets", replica_set
        if at % 3 == 0 and replicas > 2:
            budget = {"metadata": {"name": app}, "spec": {"minAvailable": replicas - 1 - at % 2, **selector}}
            yield f"/apis/policy/v1/namespaces/{namespace}/poddisruptionbudgets", budget
        at, count = at + 1, count + replicas
