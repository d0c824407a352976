//! The challenge's rules and costs, as specs. Whatever weighs nothing or can never bind is left out.

use std::collections::BTreeMap;

use trimtab_model::{
    Bound, CapacityDefinition, CapacitySpec, ColocateGroupsSpec, Constraint, DynamicValues, Goal, GroupCountSpec,
    GroupDependencySpec, Invalid, Limit, MinimizeMovementSpec, Problem, ProblemBuilder, SumOfMaxSpec,
};

use super::instance::{Instance, Machine, Process};

pub(super) fn problem(instance: &Instance, start: &[usize]) -> Result<Problem, Invalid> {
    let names = |prefix: char, count: usize| (0..count).map(|index| format!("{prefix}{index}")).collect::<Vec<_>>();
    let (machines, services) = (names('m', instance.machines.len()), names('s', instance.services.len()));
    let processes = names('p', start.len());
    let (mut residents, mut members) = (vec![Vec::new(); machines.len()], vec![Vec::new(); services.len()]);
    for ((name, process), &machine) in processes.iter().zip(&instance.processes).zip(start) {
        residents[machine].push(name.as_str());
        members[process.service].push(name.as_str());
    }
    let fleet = Fleet { instance, machines: &machines, services: &services, processes: &processes, residents, members };
    let builder = Problem::builder("process", "machine")
        .assignment(machines.iter().zip(&fleet.residents))
        .scope("location", fleet.areas('l', |machine| machine.location))
        .scope("neighborhood", fleet.areas('n', |machine| machine.neighborhood))
        .partition("service", services.iter().zip(&fleet.members))
        .partition("origin", fleet.origins().map(|from| (&machines[from], &fleet.residents[from])));
    let parts = [
        Fleet::resources,
        Fleet::balances,
        Fleet::conflicts,
        Fleet::spread,
        Fleet::dependencies,
        Fleet::process_moves,
        Fleet::service_moves,
        Fleet::machine_moves,
    ];
    parts.iter().fold(builder, |builder, add| add(&fleet, builder)).build()
}

/// An instance, with names for its parts.
struct Fleet<'a> {
    instance: &'a Instance,
    machines: &'a [String],
    services: &'a [String],
    processes: &'a [String],
    /// By machine: the processes that start on it.
    residents: Vec<Vec<&'a str>>,
    /// By service: its processes.
    members: Vec<Vec<&'a str>>,
}

impl Fleet<'_> {
    fn resources(&self, mut builder: ProblemBuilder) -> ProblemBuilder {
        for (index, resource) in self.instance.resources.iter().enumerate() {
            let (name, need) = (format!("r{index}"), |process: &Process| f64::from(process.needs[index]));
            builder = builder.object_dimension(&name, self.sizes(need));
            if let Some(fits) = self.ceiling(&name, need, |machine| machine.capacities[index].into()) {
                let counted =
                    if resource.is_transient { CapacityDefinition::During } else { CapacityDefinition::After };
                builder = builder.constraint(Constraint::hard(fits.definition(counted).name(format!("{name} fits"))));
            }
            let load = self.ceiling(&name, need, |machine| machine.safe_capacities[index].into());
            if let Some(load) = load.filter(|_| resource.load_weight > 0) {
                builder = builder.goal(Goal::new(load.name(format!("{name} load"))).weight(resource.load_weight));
            }
        }
        builder
    }

    /// `target × free(first) − free(second)` is the skew of a machine's usage, less the skew of its capacity.
    fn balances(&self, mut builder: ProblemBuilder) -> ProblemBuilder {
        for (index, balance) in self.instance.balances.iter().enumerate().filter(|(_, balance)| balance.weight > 0) {
            let name = format!("balance{index}");
            let skew =
                |of: &[u32]| f64::from(of[balance.second]) - f64::from(balance.target) * f64::from(of[balance.first]);
            let size = |process: &Process| skew(&process.needs);
            if let Some(spec) = self.ceiling(&name, size, |machine| skew(&machine.capacities)) {
                builder = builder.object_dimension(&name, self.sizes(size));
                builder = builder.goal(Goal::new(spec.name(name)).weight(balance.weight));
            }
        }
        builder
    }

    fn conflicts(&self, builder: ProblemBuilder) -> ProblemBuilder {
        let replicated: Vec<_> = self.services.iter().zip(&self.members).filter(|(_, all)| all.len() > 1).collect();
        if replicated.is_empty() {
            return builder;
        }
        let spec = GroupCountSpec::new("machine", "replicated service").name("conflict");
        builder.partition("replicated service", replicated).constraint(Constraint::hard(spec))
    }

    fn spread(&self, builder: ProblemBuilder) -> ProblemBuilder {
        let least = |service: usize| self.instance.services[service].least_locations;
        let can_bind = |&service: &usize| least(service) > u32::from(!self.members[service].is_empty());
        let spread: Vec<_> = (0..self.services.len()).filter(can_bind).collect();
        if spread.is_empty() {
            return builder;
        }
        let limits = Limit::absolute(0).group_limits(spread.iter().map(|&s| (&self.services[s], f64::from(least(s)))));
        let spec = ColocateGroupsSpec::new("location", "spread service").bound(Bound::Min).limits(limits);
        builder
            .partition("spread service", spread.iter().map(|&s| (&self.services[s], &self.members[s])))
            .constraint(Constraint::hard(spec.name("spread")))
    }

    fn dependencies(&self, builder: ProblemBuilder) -> ProblemBuilder {
        let is_one_neighborhood = self.areas('n', |machine| machine.neighborhood).count() == 1;
        let mut dependencies = Vec::new();
        for (by, service) in self.instance.services.iter().enumerate() {
            let mut needed = service.dependencies.clone();
            needed.retain(|&needed| needed != by && (!is_one_neighborhood || self.members[needed].is_empty()));
            needed.sort_unstable();
            needed.dedup();
            if !needed.is_empty() && !self.members[by].is_empty() {
                dependencies.push((&self.services[by], needed.into_iter().map(|needed| &self.services[needed])));
            }
        }
        if dependencies.is_empty() {
            return builder;
        }
        let spec = GroupDependencySpec::new("neighborhood", "service", dependencies).name("dependency");
        builder.constraint(Constraint::hard(spec))
    }

    fn process_moves(&self, builder: ProblemBuilder) -> ProblemBuilder {
        let weight = self.instance.process_move_weight;
        if weight == 0 || self.instance.processes.iter().all(|process| process.move_cost == 0) {
            return builder;
        }
        let spec = MinimizeMovementSpec::new("machine", "move cost").do_not_normalize(true).name("process move");
        let costs = self.sizes(|process| process.move_cost.into());
        builder.object_dimension("move cost", costs).goal(Goal::new(spec).weight(weight))
    }

    fn service_moves(&self, builder: ProblemBuilder) -> ProblemBuilder {
        let weight = self.instance.service_move_weight;
        if weight == 0 || self.processes.is_empty() {
            return builder;
        }
        let away = DynamicValues::new("machine", 1).partition("origin");
        let moved =
            self.origins().fold(away, |moved, home| moved.on(&self.machines[home], [(&self.machines[home], 0)]));
        let spec = SumOfMaxSpec::new("fleet", "service", "moved").name("service move");
        let builder = builder.scope("fleet", [("all", self.machines)]).dynamic_dimension("moved", moved);
        builder.goal(Goal::new(spec).weight(weight))
    }

    fn machine_moves(&self, builder: ProblemBuilder) -> ProblemBuilder {
        let costs = |from: usize| &self.instance.machines[from].move_costs;
        let mut tally = BTreeMap::new();
        self.origins().flat_map(costs).for_each(|&cost| *tally.entry(cost).or_insert(0_usize) += 1);
        let weight = self.instance.machine_move_weight;
        if weight == 0 || tally.keys().all(|&cost| cost == 0) {
            return builder;
        }
        // The table has machines × machines entries, and few different values.
        let usual = tally.into_iter().max_by_key(|&(_, count)| count).map_or(0, |(cost, _)| cost);
        let mut travel = DynamicValues::new("machine", usual).partition("origin");
        for (to, name) in self.machines.iter().enumerate() {
            let unusual = self.origins().filter(|&from| costs(from)[to] != usual);
            travel = travel.on(name, unusual.map(|from| (&self.machines[from], costs(from)[to])));
        }
        let spec = CapacitySpec::new("machine", "travel").limit(Limit::absolute(0)).name("machine move");
        builder.dynamic_dimension("travel", travel).goal(Goal::new(spec).weight(weight))
    }

    /// A limit for each machine, unless no processes can together pass any.
    ///
    /// The limits are not declared as capacities, so that an excess stays in the challenge's own units.
    fn ceiling(
        &self,
        dimension: &str,
        size: impl Fn(&Process) -> f64,
        limit: impl Fn(&Machine) -> f64,
    ) -> Option<CapacitySpec> {
        let most: f64 = self.instance.processes.iter().map(|process| size(process).max(0.0)).sum();
        let limits = || self.instance.machines.iter().map(&limit);
        limits().any(|limit| limit < most).then(|| {
            let limit = Limit::absolute(0).scope_item_limits(self.machines.iter().zip(limits()));
            CapacitySpec::new("machine", dimension).limit(limit)
        })
    }

    fn sizes(&self, size: impl Fn(&Process) -> f64) -> impl Iterator<Item = (&String, f64)> {
        self.processes.iter().zip(self.instance.processes.iter().map(size))
    }

    /// The machines on which any process starts.
    fn origins(&self) -> impl Iterator<Item = usize> {
        (0..self.machines.len()).filter(|&machine| !self.residents[machine].is_empty())
    }

    /// The items of a scope, each with its machines.
    fn areas(&self, prefix: char, area: fn(&Machine) -> u32) -> impl Iterator<Item = (String, Vec<&String>)> {
        let mut areas = BTreeMap::<_, Vec<_>>::new();
        for (name, machine) in self.machines.iter().zip(&self.instance.machines) {
            areas.entry(area(machine)).or_default().push(name);
        }
        areas.into_iter().map(move |(area, machines)| (format!("{prefix}{area}"), machines))
    }
}
