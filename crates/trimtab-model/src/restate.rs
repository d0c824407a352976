//! Stating a problem again, with changes.

use std::sync::Arc;

use crate::draft::Draft;
use crate::problem::Tables;
use crate::suggest::{quoted, unknown};
use crate::tables::CapacityTable;
use crate::{
    ContainerId, Dimension, DynamicValues, Invalid, Map, Names, Problem, ProblemBuilder, RoutedValues,
    RoutingDimension, Spec, Values,
};

impl Problem {
    /// The problem as it is once its objects are where `assignment` has them. Objects are numbered anew.
    ///
    /// A move in progress stays so only while its object is where it was.
    pub fn with_assignment(&self, assignment: &[ContainerId]) -> Result<Self, Invalid> {
        let (objects, containers) = (self.objects(), self.containers());
        if assignment.len() != objects.len() || assignment.iter().any(|at| at.index() > containers.len()) {
            return Err(Invalid::new("", "the assignment is of another problem"));
        }
        let mut builder = self.restated(assignment);
        let stays =
            |name: &str| objects.find(name).is_none_or(|at| assignment[at as usize] == self.given()[at as usize]);
        for constraint in &mut builder.0.constraints {
            if let Spec::MovesInProgress(spec) = &mut constraint.spec {
                spec.moves.retain(|step| stays(&step.obj_name));
            }
        }
        builder.build()
    }

    /// The same problem with every size of one dimension multiplied by `factor`.
    #[doc(hidden)]
    pub fn with_scaled(&self, dimension: &str, factor: f64) -> Result<Self, Invalid> {
        let scaled = |sizes: &Arc<[f64]>| sizes.iter().map(|size| factor * size).collect();
        let mut grown = self
            .dimension(dimension)
            .cloned()
            .ok_or_else(|| Invalid::new("", unknown("dimension", dimension, self.dimension_names())))?;
        match &mut grown {
            Dimension::Count | Dimension::CapacityOnly => {
                return Err(Invalid::new(
                    "",
                    format!("no {} has a size of its own in {}", self.object_name(), quoted(dimension)),
                ));
            }
            Dimension::Plain(sizes) => *sizes = scaled(sizes),
            Dimension::Sparse(sizes) => *sizes = sizes.iter().map(|&(object, size)| (object, factor * size)).collect(),
            Dimension::Vector(columns) => *columns = columns.iter().map(scaled).collect(),
            Dimension::Dynamic(table) => {
                table.entries = table.entries.iter().map(|&(item, key, size)| (item, key, factor * size)).collect();
                table.default *= factor;
            }
            Dimension::Routing(loads) => {
                (loads.values, loads.static_values) = (scaled(&loads.values), scaled(&loads.static_values))
            }
        }
        let mut tables = Tables { digest: Default::default(), ..Tables::clone(&self.tables) };
        tables.dimensions.insert(dimension, grown);
        Ok(Self { tables: Arc::new(tables), digest: Default::default(), ..self.clone() })
    }

    /// This problem, with the sizes of `other` that depend on the place or on traffic, as far as it has their names.
    pub(crate) fn with_dynamic_sizes_of(&self, other: &Self) -> Result<Self, Invalid> {
        let mut builder = self.restated(self.given());
        for (name, routing) in &other.tables.routings {
            builder = builder.routing_config(name, routing.written.clone());
        }
        for (name, dimension) in &other.tables.dimensions {
            if matches!(dimension, Dimension::Dynamic(_) | Dimension::Routing(_)) {
                builder = self.with_dimension(builder, name, dimension, other.objects());
            }
        }
        builder.build()
    }

    fn restated(&self, assignment: &[ContainerId]) -> ProblemBuilder {
        let mut held = vec![Vec::new(); self.containers().len() + 1];
        self.objects().iter().zip(assignment).for_each(|(object, at)| held[at.index()].push(object));
        let unassigned = held.pop().unwrap_or_default();
        let (tables, objects) = (&*self.tables, self.objects());
        let mut builder = ProblemBuilder(Draft {
            object_name: tables.object_name.clone(),
            container_name: tables.container_name.clone(),
            placement: tables.placement.clone(),
            policy: tables.policy,
            constraints: self.constraints.to_vec(),
            goals: self.goals.to_vec(),
            units: tables.units.iter().map(|(name, measure)| (name.clone(), measure.to_string().into())).collect(),
            plan_limits: tables.plan_limits.clone(),
            routing_configs: tables.routings.iter().map(|(name, it)| (name.clone(), it.written.clone())).collect(),
            ..Draft::default()
        });
        for (name, scope) in tables.scopes.iter().skip(1) {
            let members = |item| scope.containers(item).iter().map(|at| tables.containers.name(at.0));
            builder = builder.scope(name, scope.items.iter().zip((0..).map(members)));
        }
        for (name, partition) in &tables.partitions {
            let members = |group| partition.members(group).iter().map(|object| objects.name(object.0));
            builder = builder.partition(name, partition.groups.iter().zip((0..).map(members)));
        }
        for (name, dimension) in &tables.dimensions {
            builder = self.with_dimension(builder, name, dimension, objects);
        }
        for (scope, of_scope) in &tables.capacities {
            for (name, table) in of_scope {
                let values = capacities(table, &tables.scopes[scope].items);
                builder = match *scope == tables.container_name {
                    true => builder.container_dimension(name, values),
                    false => builder.scope_dimension(scope, name, values),
                };
            }
        }
        builder.assignment(self.containers().iter().zip(held)).unassigned(unassigned)
    }
}

fn capacities(table: &CapacityTable, items: &Names) -> Values {
    let values = table.default.map_or_else(Values::default, Values::all);
    values.with(table.listed.iter().map(|&(item, value)| (items.name(item), value)))
}

impl Problem {
    /// Adds a dimension of a problem that has these `objects`.
    fn with_dimension(
        &self,
        builder: ProblemBuilder,
        name: &str,
        dimension: &Dimension,
        objects: &Names,
    ) -> ProblemBuilder {
        let zeros = Values::all(0.0);
        match dimension {
            Dimension::Count | Dimension::CapacityOnly => builder,
            Dimension::Plain(sizes) => {
                builder.object_dimension(name, zeros.with(objects.iter().zip(sizes.iter().copied())))
            }
            Dimension::Sparse(sizes) => builder
                .object_dimension(name, zeros.with(sizes.iter().map(|&(object, size)| (objects.name(object.0), size)))),
            Dimension::Vector(columns) => {
                let vectors = (0..objects.len()).map(|at| columns.iter().map(move |column| column[at]));
                builder.object_dimension(name, zeros.with_vectors(objects.iter().zip(vectors)))
            }
            Dimension::Dynamic(table) => {
                let keys = table.partition.as_ref().map_or(objects, |partition| &partition.groups);
                let mut values = DynamicValues::new(&table.scope.name, table.default);
                values.partition = table.partition.as_ref().map(|partition| partition.name.clone());
                let known = table
                    .partition
                    .as_ref()
                    .and_then(|it| self.partition(&it.name))
                    .map_or(self.objects(), |it| &it.groups);
                for row in table.entries.chunk_by(|a, b| a.0 == b.0) {
                    let (item, sizes) =
                        (table.scope.items.name(row[0].0), row.iter().map(|it| (keys.name(it.1), it.2)));
                    if self.scope(&table.scope.name).is_some_and(|scope| scope.items.find(item).is_some()) {
                        values = values.on(item, sizes.filter(|entry| known.find(entry.0).is_some()));
                    }
                }
                builder.dynamic_dimension(name, values)
            }
            Dimension::Routing(routed) => builder.routing_dimension(name, routed.stated()),
        }
    }
}

impl RoutingDimension {
    /// As a file has it.
    pub(crate) fn stated(&self) -> RoutedValues {
        let by_group = |loads: &[f64]| -> Map<f64> {
            self.config.partition.groups.iter().zip(loads.iter().copied()).filter(|entry| entry.1 != 0.0).collect()
        };
        let (values, static_values) = (by_group(&self.values), by_group(&self.static_values));
        RoutedValues { values, static_values, ..RoutedValues::new(&self.config.name) }
    }
}
