//! A validated problem.

use std::sync::{Arc, OnceLock};

use crate::{
    Capacities, Constraint, ContainerId, Diagnostic, Dimension, Goal, Invalid, Map, Measure, Name, Names, ObjectId,
    Partition, Placement, PlanLimits, Policy, ProblemBuilder, Routing, Scope, Shorthands, digest,
    tables::CapacityTable, validate,
};

/// Objects, containers, their tables and the specs over them. It never changes, and is cheap to clone.
///
/// Its tables are known to be consistent. The names inside its specs are checked when they are lowered.
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) tables: Arc<Tables>,
    pub(crate) constraints: Arc<[Constraint]>,
    pub(crate) goals: Arc<[Goal]>,
    pub(crate) warnings: Arc<[Diagnostic]>,
    pub(crate) digest: Arc<OnceLock<u64>>,
    pub(crate) shorthands: Arc<Shorthands>,
}

#[derive(Clone, Debug)]
pub(crate) struct Tables {
    pub object_name: Name,
    pub container_name: Name,
    pub count_name: Name,
    pub policy: Policy,
    pub objects: Arc<Names>,
    pub containers: Arc<Names>,
    pub given: Arc<[ContainerId]>,
    /// The objects from this one on are unassigned.
    pub first_unassigned: usize,
    /// How many objects each stands for, if that is not 1 for all.
    pub weights: Option<Arc<[f64]>>,
    pub placement: Placement,
    /// The container scope is first.
    pub scopes: Map<Arc<Scope>>,
    pub partitions: Map<Arc<Partition>>,
    /// The count is first.
    pub dimensions: Map<Dimension>,
    /// By scope and then dimension.
    pub capacities: Map<Map<CapacityTable>>,
    pub routings: Map<Arc<Routing>>,
    /// These two change no score, so they are not in the digest.
    pub units: Map<Measure>,
    pub plan_limits: PlanLimits,
    pub digest: OnceLock<u64>,
}

impl Tables {
    pub fn nowhere(&self) -> Option<ContainerId> {
        (self.first_unassigned < self.objects.len()).then_some(ContainerId(self.containers.len() as u32))
    }

    pub fn scope(&self, name: &str) -> Option<&Arc<Scope>> {
        self.scopes.get(if name.is_empty() { &self.container_name } else { name })
    }
}

impl Problem {
    /// Starts a problem whose objects and containers are called, say, `task` and `host`.
    pub fn builder(object_name: impl Into<Name>, container_name: impl Into<Name>) -> ProblemBuilder {
        ProblemBuilder::new(object_name.into(), container_name.into())
    }

    /// What an object is called.
    pub fn object_name(&self) -> &str {
        &self.tables.object_name
    }

    /// What a container is called. It is also the name of the scope that has one item for each.
    pub fn container_name(&self) -> &str {
        &self.tables.container_name
    }

    /// The name of the built-in dimension that is 1 for every object: `<object name>_count`.
    pub fn count_dimension(&self) -> &str {
        &self.tables.count_name
    }

    /// The objects' names, by [`ObjectId`](crate::ObjectId).
    pub fn objects(&self) -> &Arc<Names> {
        &self.tables.objects
    }

    /// The containers' names, by [`ContainerId`].
    pub fn containers(&self) -> &Arc<Names> {
        &self.tables.containers
    }

    /// The container of each object as written, before any move in progress. See [`Self::nowhere`].
    pub fn given(&self) -> &Arc<[ContainerId]> {
        &self.tables.given
    }

    /// What an assignment holds for an unplaced object, if the problem has unassigned ones.
    ///
    /// It is the number after that of the last container. It has no name, and is outside every scope.
    pub fn nowhere(&self) -> Option<ContainerId> {
        self.tables.nowhere()
    }

    /// The name of a container; `None` for [`Self::nowhere`].
    pub fn name_of(&self, container: ContainerId) -> Option<&str> {
        self.containers().get(container.0)
    }

    /// The objects that are given without a container. They have the highest numbers.
    pub fn unassigned(&self) -> impl ExactSizeIterator<Item = ObjectId> + Clone + use<> {
        (self.tables.first_unassigned as u32..self.objects().len() as u32).map(ObjectId)
    }

    /// How many objects each one stands for, in a window on a larger problem.
    #[doc(hidden)]
    pub fn weights(&self) -> Option<&Arc<[f64]>> {
        self.tables.weights.as_ref()
    }

    /// How the unassigned objects are to be placed, as it was stated.
    pub fn placement(&self) -> &Placement {
        &self.tables.placement
    }

    /// What it costs to leave an unassigned object out. It is not negative.
    pub fn priority(&self, object: ObjectId) -> f64 {
        let dimension = self.placement().priority.as_ref().and_then(|name| self.dimension(name));
        dimension.and_then(|dimension| dimension.plain_size(object)).unwrap_or(1.0)
    }

    /// The partition in each of whose groups all the unassigned objects are placed, or none.
    pub fn together(&self) -> Option<&Arc<Partition>> {
        self.partition(self.placement().together.as_ref()?)
    }

    /// The scope called `name`. The empty name is the container scope.
    pub fn scope(&self, name: &str) -> Option<&Arc<Scope>> {
        self.tables.scope(name)
    }

    /// The scope that has one item for each container.
    pub fn container_scope(&self) -> &Arc<Scope> {
        &self.tables.scopes[self.container_name()]
    }

    /// The partition called `name`.
    pub fn partition(&self, name: &str) -> Option<&Arc<Partition>> {
        self.tables.partitions.get(name)
    }

    /// The dimension called `name`. The empty name is the count.
    pub fn dimension(&self, name: &str) -> Option<&Dimension> {
        self.tables.dimensions.get(if name.is_empty() { self.count_dimension() } else { name })
    }

    /// What a dimension's numbers count, if `units`, a table or the end of its name says.
    pub fn measure(&self, dimension: &str) -> Option<Measure> {
        let measure = self.tables.units.get(dimension).copied().or_else(|| Measure::in_name(dimension));
        measure.filter(|measure| measure.unit() != crate::Unit::ONE)
    }

    /// The limits that every plan for it must keep to.
    pub fn plan_limits(&self) -> &PlanLimits {
        &self.tables.plan_limits
    }

    /// The routing config called `name`.
    pub fn routing_config(&self, name: &str) -> Option<&Arc<Routing>> {
        self.tables.routings.get(name)
    }

    /// What each item of `scope` has of `dimension`: its own value, else the table's default, else the sum of what its
    /// containers have, if they declare the dimension, else 1.
    ///
    /// Each call makes the list anew.
    pub fn capacities(&self, dimension: &str, scope: &Scope) -> Capacities {
        let dimension = if dimension.is_empty() { self.count_dimension() } else { dimension };
        let own = |scope: &Scope| {
            let (none, is_count) = (CapacityTable::default(), dimension == self.count_dimension());
            self.capacity_table(dimension, scope).unwrap_or(&none).expand(scope.items.len(), is_count)
        };
        let table = self.capacity_table(dimension, scope);
        let is_complete = table.is_some_and(|table| table.default.is_some() || table.listed.len() == scope.items.len());
        if scope.is_containers() || is_complete || !self.declares_capacities(dimension, self.container_scope()) {
            return own(scope);
        }
        own(self.container_scope()).summed(scope, table.map_or(&[], |table| &table.listed))
    }

    /// Whether `scope` has a table of its own for what its items have of `dimension`.
    pub fn declares_capacities(&self, dimension: &str, scope: &Scope) -> bool {
        self.capacity_table(dimension, scope).is_some()
    }

    fn capacity_table(&self, dimension: &str, scope: &Scope) -> Option<&CapacityTable> {
        self.tables.capacities.get(&scope.name)?.get(dimension)
    }

    /// The names of the scopes, the container scope first.
    pub fn scope_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tables.scopes.keys().map(Name::as_str)
    }

    /// The names of the partitions.
    pub fn partition_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tables.partitions.keys().map(Name::as_str)
    }

    /// The names of the dimensions of every kind, the count first.
    pub fn dimension_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tables.dimensions.keys().map(Name::as_str)
    }

    /// The names of the routing configs.
    pub fn routing_config_names(&self) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.tables.routings.keys().map(Name::as_str)
    }

    /// The policy of constraints that name none.
    pub fn constraint_policy(&self) -> Policy {
        self.tables.policy
    }

    /// The constraints, each with a distinct name and its effective policy.
    pub fn constraints(&self) -> &[Constraint] {
        &self.constraints
    }

    /// The goals, each with a distinct name.
    pub fn goals(&self) -> &[Goal] {
        &self.goals
    }

    /// The length of the objective tuple, at least 1.
    pub fn levels(&self) -> usize {
        let goals = self.goals.iter().map(|goal| goal.tuple_pos);
        goals.chain(self.constraints.iter().map(|constraint| constraint.tuple_pos_if_broken)).max().unwrap_or(0) + 1
    }

    /// What looks like a mistake in the tables, though it has a meaning.
    pub fn warnings(&self) -> &[Diagnostic] {
        &self.warnings
    }

    /// The tables and selectors that its file had, whose expansion it holds.
    #[doc(hidden)]
    pub fn shorthands(&self) -> &Shorthands {
        &self.shorthands
    }

    /// Sixteen hex digits that identify the content, whatever the layout and the order of keys, objects and containers.
    pub fn digest(&self) -> String {
        format!("{:016x}", self.digest.get_or_init(|| digest::of(self)))
    }

    /// The same tables, shared, under other specs.
    pub fn with_specs(&self, mut constraints: Vec<Constraint>, mut goals: Vec<Goal>) -> Result<Self, Invalid> {
        let mut report = Invalid::default();
        validate::entries(&mut constraints, &mut goals, self.tables.policy, &mut report);
        if report.has_errors() {
            return Err(report);
        }
        let (digest, shorthands) = Default::default();
        Ok(Self { constraints: constraints.into(), goals: goals.into(), digest, shorthands, ..self.clone() })
    }
}
