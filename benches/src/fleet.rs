//! Tasks in jobs, on hosts in racks: what every benchmark problem is made of.

use std::ops::RangeInclusive;

use rand::seq::index::sample;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;
use trimtab_model::{Problem, ProblemBuilder};

/// The hosts in each rack.
pub const RACK: usize = 10;

/// The names in a problem, and where its tasks start.
pub struct Fleet {
    /// The objects.
    pub tasks: Vec<String>,
    /// The containers.
    pub hosts: Vec<String>,
    /// The items of the scope `rack`, each a run of hosts.
    pub racks: Vec<String>,
    /// The groups of the partition `job`, each with its tasks.
    pub jobs: Vec<(String, Vec<String>)>,
    /// Each task's host.
    pub start: Vec<usize>,
    rng: ChaCha8Rng,
}

/// `count` names that are `prefix` and a number.
pub fn names(prefix: &str, count: usize) -> Vec<String> {
    (0..count).map(|index| format!("{prefix}{index}")).collect()
}

impl Fleet {
    /// Tasks that start on random hosts.
    pub fn new(tasks: usize, hosts: usize, job_sizes: RangeInclusive<usize>) -> Self {
        let (tasks, mut rng) = (names("t", tasks), ChaCha8Rng::seed_from_u64(0));
        let (mut jobs, mut left) = (Vec::new(), &tasks[..]);
        while !left.is_empty() {
            let (members, rest) = left.split_at(rng.random_range(job_sizes.clone()).min(left.len()));
            jobs.push((format!("j{}", jobs.len()), members.to_vec()));
            left = rest;
        }
        let start = tasks.iter().map(|_| rng.random_range(0..hosts)).collect();
        Self { tasks, hosts: names("h", hosts), racks: names("r", hosts / RACK), jobs, start, rng }
    }

    /// Starts each job's tasks on different racks, and none on the last `empty` hosts of any rack.
    pub fn spread_jobs(&mut self, empty: usize) {
        self.start.clear();
        for (_, members) in &self.jobs {
            for rack in sample(&mut self.rng, self.racks.len(), members.len()) {
                self.start.push(rack * RACK + self.rng.random_range(0..RACK - empty));
            }
        }
    }

    /// Long-tailed sizes around 100, whose logarithms have the standard deviation `spread`.
    pub fn sizes(&mut self, count: usize, spread: f64) -> Vec<f64> {
        // The sum of twelve uniform numbers is close enough to normal.
        let mut normal = || (0..12).map(|_| self.rng.random::<f64>()).sum::<f64>() - 6.0;
        (0..count).map(|_| (100.0 * (spread * normal()).exp()).round().clamp(1.0, 1500.0)).collect()
    }

    /// Capacities for hosts of three sizes, of which `sizes` take the share `fill` in all.
    pub fn capacities(&mut self, sizes: &[f64], fill: f64) -> Vec<f64> {
        let shares: Vec<_> = self.hosts.iter().map(|_| [2.0, 3.0, 3.0, 4.0][self.rng.random_range(0..4)]).collect();
        let unit = sizes.iter().sum::<f64>() / fill / shares.iter().sum::<f64>();
        shares.iter().map(|share| (share * unit).ceil()).collect()
    }

    /// A problem with these tasks, hosts, racks and jobs.
    pub fn builder(&self) -> ProblemBuilder {
        let mut residents = vec![Vec::new(); self.hosts.len()];
        self.tasks.iter().zip(&self.start).for_each(|(task, &host)| residents[host].push(task));
        Problem::builder("task", "host")
            .assignment(self.hosts.iter().zip(residents))
            .scope("rack", self.racks.iter().zip(self.hosts.chunks(RACK)))
            .partition("job", self.jobs.iter().map(|(job, members)| (job, members)))
    }
}
