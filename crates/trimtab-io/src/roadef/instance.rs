//! What the challenge's two files say.

use trimtab_model::Invalid;
use trimtab_model::limits::MAX_NAMES;

use super::numbers::Numbers;
use crate::Source;

/// Each balance takes four numbers in the file, and a size for every process in the problem. The challenge allows 10.
const MAX_BALANCES: usize = 100;

pub(super) struct Instance {
    pub resources: Vec<Resource>,
    pub machines: Vec<Machine>,
    pub services: Vec<Service>,
    pub processes: Vec<Process>,
    pub balances: Vec<Balance>,
    pub process_move_weight: u32,
    pub service_move_weight: u32,
    pub machine_move_weight: u32,
}

pub(super) struct Resource {
    /// Whether a process that has moved also goes on using it where it started.
    pub is_transient: bool,
    pub load_weight: u32,
}

pub(super) struct Machine {
    pub neighborhood: u32,
    pub location: u32,
    pub capacities: Vec<u32>,
    pub safe_capacities: Vec<u32>,
    /// By the machine that a process of this one ends on.
    pub move_costs: Vec<u32>,
}

pub(super) struct Service {
    pub least_locations: u32,
    pub dependencies: Vec<usize>,
}

pub(super) struct Process {
    pub service: usize,
    pub needs: Vec<u32>,
    pub move_cost: u32,
}

/// Asks for `target` free units of the second resource for each free unit of the first.
pub(super) struct Balance {
    pub first: usize,
    pub second: usize,
    pub target: u32,
    pub weight: u32,
}

/// Reads each of `count` entries. Room is taken as they arrive, as a damaged count may be enormous.
fn entries<T>(count: usize, entry: impl FnMut(usize) -> Result<T, Invalid>) -> Result<Vec<T>, Invalid> {
    (0..count).map(entry).collect()
}

impl Instance {
    pub fn read(source: &Source) -> Result<Self, Invalid> {
        let mut file = Numbers::new(source);
        let width = file.between(0, MAX_NAMES, "the number of resources")?;
        let resources = entries(width, |r| {
            Ok(Resource {
                is_transient: file.between(0, 1, format_args!("resource {r}'s transient flag"))? == 1,
                load_weight: file.next(format_args!("resource {r}'s load weight"))?,
            })
        })?;
        let count = file.between(1, MAX_NAMES, "the number of machines")?;
        let machines = entries(count, |m| {
            Ok(Machine {
                neighborhood: file.next(format_args!("machine {m}'s neighborhood"))?,
                location: file.next(format_args!("machine {m}'s location"))?,
                capacities: file.row(width, format_args!("machine {m}'s capacity of resource"))?,
                safe_capacities: file.row(width, format_args!("machine {m}'s safe capacity of resource"))?,
                move_costs: file.row(count, format_args!("machine {m}'s move cost to machine"))?,
            })
        })?;
        let count = file.between(0, MAX_NAMES, "the number of services")?;
        let services = entries(count, |s| {
            let least_locations = file.next(format_args!("service {s}'s least number of locations"))?;
            let needed = file.between(0, MAX_NAMES, format_args!("service {s}'s number of dependencies"))?;
            let dependencies =
                entries(needed, |_| file.index(count, format_args!("a service that service {s} needs")))?;
            Ok(Service { least_locations, dependencies })
        })?;
        let processes = entries(file.between(0, MAX_NAMES, "the number of processes")?, |p| {
            Ok(Process {
                service: file.index(services.len(), format_args!("process {p}'s service"))?,
                needs: file.row(width, format_args!("process {p}'s need of resource"))?,
                move_cost: file.next(format_args!("process {p}'s move cost"))?,
            })
        })?;
        let balances = entries(file.between(0, MAX_BALANCES, "the number of balance costs")?, |b| {
            Ok(Balance {
                first: file.index(width, format_args!("balance {b}'s first resource"))?,
                second: file.index(width, format_args!("balance {b}'s second resource"))?,
                target: file.next(format_args!("balance {b}'s target"))?,
                weight: file.next(format_args!("balance {b}'s weight"))?,
            })
        })?;
        let instance = Self {
            resources,
            machines,
            services,
            processes,
            balances,
            process_move_weight: file.next("the weight of process moves")?,
            service_move_weight: file.next("the weight of service moves")?,
            machine_move_weight: file.next("the weight of machine moves")?,
        };
        file.finish("the weight of machine moves")?;
        Ok(instance)
    }

    /// The machine on which each process starts.
    pub fn read_start(&self, source: &Source) -> Result<Vec<usize>, Invalid> {
        let (mut file, count) = (Numbers::new(source), self.processes.len());
        let start = entries(count, |p| file.index(self.machines.len(), format_args!("process {p}'s machine")))?;
        file.finish(format_args!("the machines of the model's {count} processes"))?;
        Ok(start)
    }
}
