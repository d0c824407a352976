//! From a solution to a script of cordons and evictions.

use std::collections::BTreeSet;

use trimtab_ir::{Graph, Values};
use trimtab_model::suggest::quoted;
use trimtab_model::words::{counted, number};
use trimtab_model::{ContainerId, Invalid, ObjectId, Policy, Problem, Spec};

use super::names::{EVEN_CPU, KEPT, NODE, PRICE, WORKLOAD};
use super::rehearsal::Rehearsal;
use crate::imported::{Exported, grouped};
use crate::words::listed;

/// The most nodes for which the account says why they stay.
const MOST_REASONS: usize = 10;

/// The script that carries out `target`, as far as a scheduler that picks the destinations itself is likely to follow.
///
/// `graph` is what `problem` lowers to. It is an error if the problem was not imported, or `target` breaks a rule.
#[doc(hidden)]
pub fn export(problem: &Problem, graph: &Graph, target: &[ContainerId]) -> Result<Exported, Invalid> {
    let workload = problem.dimension(WORKLOAD).filter(|_| problem.container_name() == NODE);
    let workload = workload.ok_or_else(|| Invalid::new("", "the problem is not one of `import kubernetes`"))?;
    if !Values::new(graph, target).assess().feasible {
        return Err(Invalid::new("", "the solution breaks a rule of the problem"));
    }
    let (start, node) = (graph.initial(), |at: ContainerId| problem.containers().name(at.0));
    let pods = || (0..start.len() as u32).map(ObjectId).filter(|&pod| workload.size(0, pod, ContainerId(0)) > 0.0);
    let (used, asked) = (BTreeSet::from_iter(pods().map(|pod| target[pod.index()])), drained(problem));
    let price = problem.goals().iter().find_map(|goal| match &goal.spec {
        Spec::MinimizeContainers(spec) if goal.name == PRICE => Some(spec),
        _ => None,
    });
    let may_go = |at: &ContainerId| {
        asked.contains(at) || (price.is_some() && problem.scope(KEPT).is_none_or(|kept| kept.item(*at).is_none()))
    };
    let mut going = BTreeSet::from_iter(
        (0..problem.containers().len() as u32).map(ContainerId).filter(|at| may_go(at) && !used.contains(at)),
    );

    let mut evictions = Vec::from_iter(pods().map(|pod| (pod, start[pod.index()])).filter(|it| going.contains(&it.1)));
    let rehearsal = Rehearsal::new(problem, graph, start);
    rehearsal.order(&mut evictions, &going);
    let kept = rehearsal.prune(&evictions, &mut going);
    evictions.retain(|eviction| going.contains(&eviction.1));
    if problem.goals().iter().any(|goal| goal.name == EVEN_CPU) {
        // Such a pod's own node stays open, so it has room whatever the scheduler does.
        let moves =
            |pod: &ObjectId| target[pod.index()] != start[pod.index()] && problem.name_of(start[pod.index()]).is_some();
        evictions.extend(pods().filter(moves).map(|pod| (pod, start[pod.index()])).filter(|it| !going.contains(&it.1)));
    }

    let mut account = vec![format!("To evict: {}.", counted(evictions.len(), "pod"))];
    if !going.is_empty() {
        let cost =
            |&at: &ContainerId| price.and_then(|spec| spec.container_costs.get(node(at))).copied().unwrap_or(1.0);
        let saving = price
            .filter(|spec| !spec.container_costs.is_empty())
            .map(|_| format!(", which saves {}", number(going.iter().map(cost).sum())));
        let all = counted(problem.containers().len(), NODE);
        account.push(format!(
            "{} of {all} can go{}: {}.",
            going.len(),
            saving.unwrap_or_default(),
            listed(NODE, going.iter().map(|&at| node(at)))
        ));
    }
    let name = |pod: ObjectId| problem.objects().name(pod.0);
    let held = asked
        .iter()
        .filter_map(|&at| Some((at, pods().find(|pod| target[pod.index()] == at)?, "the solution leaves it there")));
    let reasons =
        Vec::from_iter(held.chain(kept.iter().map(|&(at, pod)| (at, pod, "the scheduler might find no room for it"))));
    account.extend(
        reasons
            .iter()
            .take(MOST_REASONS)
            .map(|&(at, pod, why)| format!("{} stays because of {}: {why}.", node(at), name(pod))),
    );
    account.extend(
        (reasons.len() > MOST_REASONS)
            .then(|| format!("So do {} more.", number((reasons.len() - MOST_REASONS) as f64))),
    );
    let files = match evictions.is_empty() && going.is_empty() {
        true => Vec::new(),
        false => vec![("evict.sh".into(), script(problem, &going, &evictions)?)],
    };
    Ok(Exported { files, is_partial: !asked.is_subset(&going), account })
}

fn drained(problem: &Problem) -> BTreeSet<ContainerId> {
    let lists = problem.constraints().iter().filter(|it| it.policy != Policy::Soft).filter_map(|it| match &it.spec {
        Spec::ToFree(spec) => Some(&spec.containers),
        _ => None,
    });
    lists.flatten().filter_map(|name| problem.containers().find(name).map(ContainerId)).collect()
}

fn script(
    problem: &Problem,
    going: &BTreeSet<ContainerId>,
    evictions: &[(ObjectId, ContainerId)],
) -> Result<String, Invalid> {
    // Kubernetes allows no other names, so none needs quoting.
    let checked = |name: &str, slashes| {
        let is_part = |part: &str| {
            part.starts_with(|c: char| c.is_ascii_alphanumeric())
                && part.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c))
        };
        let is_legal = name.split('/').all(is_part) && name.matches('/').count() == slashes;
        is_legal
            .then(|| name.to_owned())
            .ok_or_else(|| Invalid::new("", format!("{} is no name that Kubernetes allows", quoted(name))))
    };
    let (node, pod) = (
        |at: ContainerId| checked(problem.containers().name(at.0), 0),
        |it: ObjectId| checked(problem.objects().name(it.0), 1),
    );
    let lines = |lines: Vec<String>| lines.iter().map(|line| format!("  {line}\n")).collect::<String>();
    let nodes = going.iter().map(|&at| node(at)).collect::<Result<Vec<_>, _>>()?;
    let pods = evictions
        .iter()
        .map(|&(it, at)| Ok(format!("{}={}", pod(it)?, node(at)?)))
        .collect::<Result<Vec<_>, Invalid>>()?;
    let held = grouped(problem.given().iter().filter(|at| problem.name_of(**at).is_some()).map(|at| (*at, ())));
    let receiving = (0..problem.containers().len() as u32).map(ContainerId).filter(|at| !going.contains(at));
    let counts = receiving
        .map(|at| Ok(format!("{}={}", node(at)?, held.get(&at).map_or(0, Vec::len))))
        .collect::<Result<Vec<_>, Invalid>>()?;
    let script = include_str!("evict.sh").replace("  NODES\n", &lines(nodes)).replace("  PODS\n", &lines(pods));
    Ok(script
        .replace("had + PENDING", &format!("had + {}", problem.unassigned().len()))
        .replace("  OTHERS\n", &lines(counts)))
}
