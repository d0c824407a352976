//! Stating a problem in Rust.

use crate::{
    Constraint, DynamicValues, Goal, Invalid, Name, Placement, PlanLimits, Policy, Problem, RoutedValues,
    RoutingConfig, Values,
    draft::{Draft, Lists},
    validate,
};

/// Collects the parts of a [`Problem`], in any order. Start with [`Problem::builder`].
///
/// ```
/// use trimtab_model::{BalanceSpec, CapacitySpec, Constraint, GroupCountSpec, Problem, Values};
///
/// let problem = Problem::builder("task", "host")
///     .container("host0", ["web0", "web1", "db0"])
///     .empty_containers(["host1", "host2"])
///     .scope("rack", [("rack0", vec!["host0", "host1"]), ("rack1", vec!["host2"])])
///     .partition("job", [("web", vec!["web0", "web1"]), ("db", vec!["db0"])])
///     .object_dimension("cpu", [("web0", 2), ("web1", 2), ("db0", 6)])
///     .container_dimension("cpu", Values::all(8).with([("host2", 16)]))
///     .constraint(Constraint::hard(CapacitySpec::new("host", "cpu")))
///     .constraint(GroupCountSpec::new("rack", "job").name("spread"))
///     .goal(BalanceSpec::new("host", "cpu"))
///     .build()?;
/// assert_eq!(*problem.capacities("cpu", problem.container_scope()).values, [8.0, 8.0, 16.0]);
/// # Ok::<(), trimtab_model::Invalid>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct ProblemBuilder(pub(crate) Draft);

fn lists(entries: impl IntoIterator<Item = (impl AsRef<str>, impl IntoIterator<Item = impl AsRef<str>>)>) -> Lists {
    let mut lists = Lists::default();
    entries.into_iter().for_each(|(key, members)| lists.push(key.as_ref(), members));
    lists
}

impl ProblemBuilder {
    pub(crate) fn new(object_name: Name, container_name: Name) -> Self {
        Self(Draft { object_name, container_name, ..Draft::default() })
    }

    /// Declares a container and the objects that start in it.
    pub fn container(mut self, name: impl AsRef<str>, objects: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.0.assignment.push(name.as_ref(), objects);
        self
    }

    /// Declares containers, each with the objects that start in it.
    pub fn assignment(
        self,
        containers: impl IntoIterator<Item = (impl AsRef<str>, impl IntoIterator<Item = impl AsRef<str>>)>,
    ) -> Self {
        containers.into_iter().fold(self, |builder, (name, objects)| builder.container(name, objects))
    }

    /// Declares containers that start empty.
    pub fn empty_containers(self, names: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.assignment(names.into_iter().map(|name| (name, [""; 0])))
    }

    /// Declares objects that have no place yet.
    pub fn unassigned(mut self, objects: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        objects.into_iter().for_each(|object| self.0.unassigned.push(object.as_ref()));
        self
    }

    /// Says which of those matter most, and which must be placed together.
    pub fn placement(mut self, placement: Placement) -> Self {
        self.0.placement = placement;
        self
    }

    /// Declares a scope: its items, each with its containers.
    pub fn scope(
        mut self,
        name: impl Into<Name>,
        items: impl IntoIterator<Item = (impl AsRef<str>, impl IntoIterator<Item = impl AsRef<str>>)>,
    ) -> Self {
        self.0.scopes.push((name.into(), lists(items)));
        self
    }

    /// Declares a partition: its groups, each with its objects.
    pub fn partition(
        mut self,
        name: impl Into<Name>,
        groups: impl IntoIterator<Item = (impl AsRef<str>, impl IntoIterator<Item = impl AsRef<str>>)>,
    ) -> Self {
        self.0.partitions.push((name.into(), lists(groups)));
        self
    }

    /// Says what each object uses of a dimension.
    pub fn object_dimension(mut self, name: impl Into<Name>, sizes: impl Into<Values>) -> Self {
        self.0.object_dimensions.push((name.into(), sizes.into()));
        self
    }

    /// Says what each container has of a dimension.
    pub fn container_dimension(mut self, name: impl Into<Name>, capacities: impl Into<Values>) -> Self {
        self.0.container_dimensions.push((name.into(), capacities.into()));
        self
    }

    /// Says what each item of `scope` has of a dimension.
    pub fn scope_dimension(
        mut self,
        scope: impl Into<Name>,
        name: impl Into<Name>,
        capacities: impl Into<Values>,
    ) -> Self {
        let (scope, table) = (scope.into(), (name.into(), capacities.into()));
        match self.0.scope_dimensions.iter_mut().find(|(known, _)| *known == scope) {
            Some((_, tables)) => tables.push(table),
            None => self.0.scope_dimensions.push((scope, vec![table])),
        }
        self
    }

    /// Declares a dimension whose sizes depend on where an object is.
    pub fn dynamic_dimension(mut self, name: impl Into<Name>, sizes: DynamicValues) -> Self {
        self.0.dynamic_dimensions.push((name.into(), sizes));
        self
    }

    /// Declares how the traffic of some groups is routed.
    pub fn routing_config(mut self, name: impl Into<Name>, config: RoutingConfig) -> Self {
        self.0.routing_configs.push((name.into(), config));
        self
    }

    /// Declares a dimension whose loads follow that traffic.
    pub fn routing_dimension(mut self, name: impl Into<Name>, loads: RoutedValues) -> Self {
        self.0.routing_dimensions.push((name.into(), loads));
        self
    }

    /// Says what a dimension's numbers count, such as `GB`, so that amounts can be given and shown with units.
    pub fn unit(mut self, dimension: impl Into<Name>, unit: impl Into<Name>) -> Self {
        self.0.units.push((dimension.into(), unit.into()));
        self
    }

    /// Sets the limits that every plan must keep to.
    pub fn plan_limits(mut self, limits: PlanLimits) -> Self {
        self.0.plan_limits = limits;
        self
    }

    /// Sets the policy of the constraints that name none.
    pub fn constraint_policy(mut self, policy: Policy) -> Self {
        self.0.policy = policy;
        self
    }

    /// Adds a constraint: a spec, or a [`Constraint`] that gives it a policy.
    pub fn constraint(mut self, constraint: impl Into<Constraint>) -> Self {
        self.0.constraints.push(constraint.into());
        self
    }

    /// Adds a goal: a spec, or a [`Goal`] that gives it a weight or position.
    pub fn goal(mut self, goal: impl Into<Goal>) -> Self {
        self.0.goals.push(goal.into());
        self
    }

    /// Checks the problem as a file would be checked. Each error has the path that it would have in the file.
    pub fn build(self) -> Result<Problem, Invalid> {
        validate::problem(self.0)
    }
}
