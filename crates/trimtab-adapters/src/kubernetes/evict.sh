#!/usr/bin/env bash
# Cordons some nodes and evicts some pods, one at a time. Written by trimtab; read it before you run it.
#
# It deletes no node and bypasses no disruption budget. If a replacement stays Pending or does not become ready, or if it is
# interrupted, it stops and lifts the cordons that it set.
#
#   KUBECTL       the command, with any flags such as --context   [kubectl]
#   PENDING_WAIT  the seconds that a replacement may be Pending   [120]
#   READY_WAIT    the seconds for a pod to go and be replaced, and for a budget to allow an eviction   [900]
#   POLL          the seconds between looks   [2]
set -euo pipefail

# The nodes that are to go.
nodes=(
  NODES
)
# The pods to evict, in order, each with the node that it is on.
pods=(
  PODS
)
# The nodes that stay, each with the number of pods that it had.
others=(
  OTHERS
)

read -ra kubectl <<<"${KUBECTL:-kubectl}"
k() { "${kubectl[@]}" "$@"; }
stop() { echo "Stopped: $*" >&2; exit 1; }
cordoned=()
undo() { ((${#cordoned[@]} == 0)) || k uncordon "${cordoned[@]}" >&2; }
trap '(($? == 0)) || undo' EXIT
trap 'exit 130' INT TERM HUP

# A line for each pod that has not finished: namespace/name, node, uid, the kind and uid of its owner, whether it is ready,
# and whether it is going. A dash stands for none.
columns='{{range .items}}{{.metadata.namespace}}/{{.metadata.name}} {{or .spec.nodeName "-"}} {{.metadata.uid}} '
columns+='{{$owner := "- -"}}{{range .metadata.ownerReferences}}{{if .controller}}{{$owner = printf "%s %s" .kind .uid}}{{end}}{{end}}{{$owner}} '
columns+='{{$ready := "-"}}{{range .status.conditions}}{{if and (eq .type "Ready") (eq .status "True")}}{{$ready = "ready"}}{{end}}{{end}}{{$ready}} '
columns+='{{if .metadata.deletionTimestamp}}going{{else}}-{{end}}{{"\n"}}{{end}}'
list() { k get pods "$@" --field-selector status.phase!=Succeeded,status.phase!=Failed -o go-template="$columns"; }
lines() { (($# == 0)) || printf '%s\n' "$@"; }
# Of a list, the pods that would have to be evicted from the nodes that are to go.
workload() {
  awk 'FILENAME == ARGV[1] { going[$1]; next } ($2 in going) && $4 != "DaemonSet" && $4 != "Node" && $7 == "-" { print $1 "=" $2 }' \
    <(lines ${nodes[@]+"${nodes[@]}"}) -
}

echo "Checking that the cluster is as it was"
states=$(k get nodes -o go-template='{{range .items}}{{.metadata.name}} {{if .spec.unschedulable}}cordoned{{else}}open{{end}}{{"\n"}}{{end}}')
missing=$(comm -23 <(lines ${nodes[@]+"${nodes[@]}"} ${others[@]+"${others[@]%=*}"} | sort) <(cut -d' ' -f1 <<<"$states" | sort))
[[ -z $missing ]] || stop "these nodes are gone: $missing"
before=$(list -A)
moved=$(comm -23 <(lines ${pods[@]+"${pods[@]}"} | sort) <(awk '{ print $1 "=" $2 }' <<<"$before" | sort))
[[ -z $moved ]] || stop "these pods are no longer there: $moved"
new=$(comm -13 <(lines ${pods[@]+"${pods[@]}"} | sort) <(workload <<<"$before" | sort))
[[ -z $new ]] || stop "these pods are new on nodes that were to go: $new"
# The nodes that stay may have gained one pod in a hundred, and any that were Pending.
gained=$(awk 'FILENAME == ARGV[1] { split($0, it, "="); staying[it[1]]; had += it[2]; next } $2 in staying { has++ }
  END { print (has > 1.01 * had + PENDING ? has - had : 0) }' <(lines ${others[@]+"${others[@]}"}) - <<<"$before")
((gained == 0)) || stop "the nodes that stay have $gained more pods than they had"

for node in ${nodes[@]+"${nodes[@]}"}; do
  if grep -qxF "$node open" <<<"$states"; then
    cordoned+=("$node")
    k cordon "$node"
  fi
done

for entry in ${pods[@]+"${pods[@]}"}; do
  pod=${entry%=*} namespace=${entry%%/*}
  before=$(list -n "$namespace")
  read -r uid kind owner < <(awk -v pod="$pod" -v node="${entry#*=}" '$1 == pod && $2 == node { print $3, $4, $5 }' <<<"$before") || continue
  # Of the pods with the same owner: how many are not going, how many of those are ready or Pending, and whether this one is there.
  count() { awk -v owner="$owner" -v uid="$uid" '$3 == uid { there = 1 } $5 == owner && $7 == "-" { all++; ready += $6 == "ready"; pending += $2 == "-" }
    END { print all + 0, ready + 0, pending + 0, there + 0 }'; }
  read -r had_all had_ready had_pending _ < <(count <<<"$before")

  echo "Evicting $pod"
  eviction='{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"name": "%s"}, "deleteOptions": {"preconditions": {"uid": "%s"}}}'
  deadline=$((SECONDS + ${READY_WAIT:-900}))
  # shellcheck disable=SC2059
  until answer=$(printf "$eviction" "${pod#*/}" "$uid" | k create --raw "/api/v1/namespaces/$namespace/pods/${pod#*/}/eviction" -f - 2>&1); do
    [[ $answer == *TooManyRequests* || $answer == *"disruption budget"* ]] && ((SECONDS < deadline)) || stop "$pod was not evicted: $answer"
    sleep "${POLL:-2}"
  done

  deadline=$((SECONDS + ${READY_WAIT:-900})) placed=$SECONDS
  while :; do
    now=$(list -n "$namespace")
    read -r all ready pending there < <(count <<<"$now")
    # A job may be done, and need no replacement.
    [[ $kind != Job ]] || had_all=0 had_ready=0
    ((there || pending > had_pending || all < had_all || ready < had_ready)) || break
    ((pending > had_pending && !there)) || placed=$SECONDS
    ((SECONDS - placed < ${PENDING_WAIT:-120})) || stop "the replacement of $pod stays Pending"
    ((SECONDS < deadline)) || stop "$pod was not replaced by a ready pod"
    sleep "${POLL:-2}"
  done
done

left=$(list -A | workload)
[[ -z $left ]] || stop "these pods are still on nodes that were to go: $left"
echo "Done. Empty and cordoned: ${nodes[*]:-none}"
