//! The pods that stay where they are, and the disruption budgets of the others.

use k8s_openapi::api::core::v1::Node;
use trimtab_model::words::counted;
use trimtab_model::{AvoidMovingSpec, Constraint, PlanLimits, ProblemBuilder};

use super::model::Cluster;
use super::pod::Stay;
use crate::imported::{Warnings, grouped};

const BUDGET: &str = "budget";

impl Stay {
    /// The name of the constraint that holds such pods.
    fn name(self) -> &'static str {
        match self {
            Self::WithNode => "daemon, static or terminating",
            Self::Annotated => "annotated not to be evicted",
            Self::Bare => "no controller would replace it",
            Self::LocalData => "has local data",
            Self::OtherScheduler => "another scheduler, or a gate",
            Self::Devices => "claims devices",
            Self::Volume => "a volume whose reach is not known",
            Self::SharedVolume => "shares a volume that one node mounts",
            Self::Namespaces => "picks namespaces that are not in the files",
            Self::NoBudgetLeft => "its disruption budget allows none",
            Self::SeveralBudgets => "under several disruption budgets",
            Self::NodeKept => "its node is not to be disrupted",
            Self::IgnoresCordons => "tolerates cordons",
        }
    }

    /// What the user can do, where a pod stays only because its rule cannot be stated.
    fn advice(self) -> Option<&'static str> {
        match self {
            Self::OtherScheduler | Self::Devices => Some("this is not modelled"),
            Self::Volume => Some("a claim must be bound, and be in the files with its volume"),
            Self::Namespaces => Some("add the namespaces to the files"),
            _ => None,
        }
    }
}

pub(super) fn is_protected(node: &Node) -> bool {
    let is_set =
        |key: &str| node.metadata.annotations.as_ref().and_then(|all| all.get(key)).is_some_and(|it| it == "true");
    is_set("karpenter.sh/do-not-disrupt") || is_set("cluster-autoscaler.kubernetes.io/scale-down-disabled")
}

impl<'a> Cluster<'a> {
    /// Each budget's name, the evictions that it allows now, and its pods.
    fn budgets(&self) -> impl Iterator<Item = (&'a str, i32, Vec<usize>)> {
        self.snapshot.budgets.iter().map(|(name, budget)| {
            let (namespace, selector) =
                (budget.metadata.namespace.as_deref(), budget.spec.as_ref().and_then(|it| it.selector.as_ref()));
            let allowed = budget.status.as_ref().and_then(|it| it.disruptions_allowed).unwrap_or(0);
            (name.as_str(), allowed, self.selected(namespace.unwrap_or_default(), selector))
        })
    }

    pub fn find_stays(&self, evicts_local_data: bool) -> Vec<Option<Stay>> {
        let (mut budgets, mut users) = (vec![(0, true); self.pods.len()], rustc_hash::FxHashMap::<_, u32>::default());
        for (_, allowed, pods) in self.budgets() {
            pods.into_iter().for_each(|pod| budgets[pod] = (budgets[pod].0 + 1, allowed > 0));
        }
        self.pods.iter().flat_map(|pod| &pod.1.claims).for_each(|claim| *users.entry(claim).or_default() += 1);
        let is_shared = |claim: &String| {
            let modes = self.snapshot.claims.get(claim).and_then(|it| it.spec.as_ref()?.access_modes.as_ref());
            users[claim] > 1 && !modes.into_iter().flatten().any(|mode| mode.ends_with("Many"))
        };
        let of = |at: usize| {
            let (pod, node) = (self.pods[at].1, self.places[at].map(|node| self.nodes[node]));
            // What keeps a pod from being evicted does not keep it from being placed.
            let is_about_evicting =
                |stay: &Stay| matches!(stay, Stay::WithNode | Stay::Annotated | Stay::Bare | Stay::LocalData);
            let own = pod.stays.filter(|it| {
                (node.is_some() || !is_about_evicting(it)) && !(evicts_local_data && *it == Stay::LocalData)
            });
            own.or(match () {
                _ if self.volumes(at).any(|volume| volume.is_none()) => Some(Stay::Volume),
                _ if pod.claims.iter().any(is_shared) => Some(Stay::SharedVolume),
                _ if self.lacks_namespaces(self.shape(at)) => Some(Stay::Namespaces),
                _ if node.is_none() => None,
                _ if budgets[at].0 > 1 => Some(Stay::SeveralBudgets),
                _ if !budgets[at].1 => Some(Stay::NoBudgetLeft),
                _ if node.is_some_and(is_protected) => Some(Stay::NodeKept),
                // The replacement could come straight back to a node that was cordoned for it.
                _ if self.shape(at).tolerates_cordons() => Some(Stay::IgnoresCordons),
                _ => None,
            })
        };
        (0..self.pods.len()).map(of).collect()
    }

    pub fn stay_rules(
        &self,
        mut builder: ProblemBuilder,
        account: &mut Vec<String>,
        warnings: &mut Warnings,
    ) -> ProblemBuilder {
        let mut held = Vec::new();
        for (stay, pods) in grouped((0..self.pods.len()).filter_map(|pod| Some((self.stays[pod]?, pod)))) {
            let names = |is_placed| {
                pods.iter().filter(move |&&pod| self.places[pod].is_some() == is_placed).map(|&pod| self.pods[pod].0)
            };
            warnings.about("pod", names(false), &format!("Pending, and left without a place: {}", stay.name()));
            stay.advice()
                .inspect(|advice| warnings.about("pod", names(true), &format!("not moved: {}; {advice}", stay.name())));
            if names(true).next().is_some() {
                builder = builder.constraint(Constraint::hard(AvoidMovingSpec::new(names(true)).name(stay.name())));
                held.extend(
                    (stay != Stay::WithNode)
                        .then(|| format!("  {}: {}", counted(names(true).count(), "pod"), stay.name())),
                );
            }
        }
        account.extend((!held.is_empty()).then(|| "These pods hold their nodes:".into()).into_iter().chain(held));
        let (mut limits, mut groups) = (PlanLimits::default(), Vec::new());
        for (name, allowed, pods) in self.budgets().filter(|budget| budget.1 > 0 && !budget.2.is_empty()) {
            limits.max_per_group.push(format!("{BUDGET}:{name}={allowed}").into());
            groups.push((name, Vec::from_iter(pods.into_iter().map(|pod| self.pods[pod].0))));
        }
        if groups.is_empty() { builder } else { builder.partition(BUDGET, groups).plan_limits(limits) }
    }
}
