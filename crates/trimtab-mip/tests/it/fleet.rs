//! Hand-made graphs, and checks against enumeration.

use std::sync::Arc;

use trimtab_backend::{Backend, Outcome, Proof, Run, testkit};
use trimtab_ir::{Axis, AxisId, Builder, Charge, Expr, Graph, Groups, LoadOf, Policy, Rows, Sizes, SparseRows, Values};
use trimtab_mip::Exact;
use trimtab_model::ContainerId;

/// Hosts, and objects that start on them. Objects belong to two jobs in turn.
pub struct Fleet {
    pub builder: Builder,
    pub hosts: AxisId,
    pub jobs: AxisId,
    objects: u32,
}

impl Fleet {
    pub fn new(hosts: usize, start: &[u32]) -> Self {
        let start: Arc<[ContainerId]> = start.iter().copied().map(ContainerId).collect();
        let builder = Builder::new(hosts, start.clone(), start.clone());
        let (hosts, jobs) = (builder.axis(Axis::numbered("host", hosts)), builder.axis(Axis::numbered("job", 2)));
        Self { builder, hosts, jobs, objects: start.len() as u32 }
    }

    pub fn on_hosts(&self, sizes: &[f64]) -> LoadOf<'_> {
        let hosts = 0..self.builder.size_of(self.hosts) as u32;
        self.builder.load(Sizes::ByObject(sizes.into())).by_place(self.hosts, hosts.collect())
    }

    pub fn load(&self, sizes: &[f64]) -> Expr<'_> {
        self.on_hosts(sizes).expr()
    }

    /// The load for each host and job.
    pub fn grid(&self, sizes: &[f64]) -> Expr<'_> {
        let of_object =
            Arc::new(SparseRows::new(self.objects as usize, (0..self.objects).map(|at| (at, (at % 2, 1.0)))));
        self.on_hosts(sizes).by_group(Groups { axis: self.jobs, of_object }).expr()
    }

    pub fn per_host(&self, values: &[f64]) -> Expr<'_> {
        self.builder.line(self.hosts, values.iter().copied())
    }

    pub fn minimize(&self, value: Expr<'_>) {
        self.builder.goal("cost", &[value], 1.0, 0);
    }

    pub fn bind(&self, excess: Expr<'_>, policy: Policy) {
        self.builder.constraint(
            "rule",
            &[Rows::new(excess)],
            policy,
            Charge { per_unit: 100.0, per_row: 1e4, level: 0 },
        );
    }

    pub fn finish(self) -> Graph {
        self.builder.finish().unwrap()
    }
}

/// Every solver that is built in and runs in this process.
pub fn solvers() -> Vec<Exact> {
    vec![
        Exact::microlp(),
        #[cfg(feature = "highs")]
        Exact::highs(),
        #[cfg(feature = "cbc")]
        Exact::cbc(),
    ]
}

pub fn assignments(graph: &Graph) -> Vec<Vec<ContainerId>> {
    let (objects, hosts) = (graph.objects() as u32, graph.containers() as u32);
    (0..hosts.pow(objects))
        .map(|code| (0..objects).map(|at| ContainerId(code / hosts.pow(at) % hosts)).collect())
        .collect()
}

/// Checks that a backend proves what enumeration finds.
#[track_caller]
pub fn assert_proves(backend: &Exact, graph: &Graph) -> Outcome {
    let (best, outcome) = (testkit::enumerate(graph), backend.solve(graph, &Run::default()).unwrap());
    let found = Values::new(graph, &outcome.assignment).assess();
    let wanted = if best.feasible { Proof::Optimal } else { Proof::Infeasible };
    assert_eq!(outcome.proof, wanted, "{backend:?} gave {outcome:?}, and the best is {best:?}");
    let same = found.objective.iter().zip(&best.objective).all(|(a, b)| (a - b).abs() <= 1e-9 * b.abs() + 1e-18);
    assert!(!best.feasible || (found.feasible && same), "{backend:?} found {found:?}, but the best is {best:?}");
    outcome
}

#[track_caller]
pub fn assert_all_prove(graph: &Graph) {
    for solver in solvers() {
        assert_proves(&solver, graph);
    }
}

/// Whole numbers from 1 to `most` that look random.
pub fn numbers(count: usize, most: u64, seed: u64) -> Vec<f64> {
    let next = |state: &u64| Some(state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    std::iter::successors(Some(seed), next).skip(3).take(count).map(|state| ((state >> 33) % most + 1) as f64).collect()
}

/// Objects that cost something different on each host, times `scale`, on hosts with little room to spare.
pub fn costly_fleet(objects: usize, hosts: usize, scale: f64, seed: u64) -> Fleet {
    let fleet = Fleet::new(hosts, &(0..objects).map(|at| (at % hosts) as u32).collect::<Vec<_>>());
    let sizes = numbers(objects, 90, seed);
    fleet.bind(fleet.load(&sizes) - (1.15 * sizes.iter().sum::<f64>() / hosts as f64).ceil(), Policy::Hard);
    for host in 0..hosts {
        let only: Vec<_> = (0..hosts).map(|each| f64::from(each == host) * scale).collect();
        fleet.minimize(fleet.load(&numbers(objects, 50, 100 * seed + host as u64 + 1)) * fleet.per_host(&only));
    }
    fleet
}
