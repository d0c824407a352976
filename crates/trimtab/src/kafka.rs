//! Kafka, both ways: from what its tools print to a problem, and from a solution to the files that they take.
//!
//! ```
//! use trimtab::kafka::{ExportOptions, ImportOptions, Snapshot};
//!
//! let topics = "Topic: orders  Partition: 0  Leader: 1  Replicas: 1,2  Isr: 1,2
//!               Topic: orders  Partition: 1  Leader: 2  Replicas: 2,3  Isr: 2,3";
//! let snapshot = Snapshot::default().parse("topics.txt", topics)?.parse("brokers.csv", "broker,rack\n1,a\n2,b\n3,a")?;
//! let imported = snapshot.import(&ImportOptions::default().with_drain([3]))?;
//!
//! let checked = trimtab::check(&imported.problem)?;
//! let solution = checked.solve(&trimtab::Options::default())?;
//! let reassignment = checked.export_kafka(&solution.assignment, &ExportOptions::default())?;
//! let (name, text) = &reassignment.files()[0];
//! assert!(name.ends_with("wave-001.json") && text.contains(r#""partition": 1, "replicas": [2, 1]"#));
//! # Ok::<(), trimtab::Error>(())
//! ```

pub use trimtab_adapters::Imported;
pub use trimtab_adapters::kafka::{ExportOptions, ImportOptions, Reassignment, Snapshot};
use trimtab_model::{ContainerId, Invalid, Plan};

use crate::Checked;

impl Checked {
    /// The safe waves that take the Kafka cluster of an [imported](Snapshot::import) problem to `target`, which holds
    /// the container of each object.
    ///
    /// It is an error if `target` breaks a constraint that is not `SOFT`, or if no safe order is found.
    pub fn export_kafka(&self, target: &[ContainerId], options: &ExportOptions) -> Result<Reassignment, Invalid> {
        Reassignment::of_target(self.problem(), self.graph(), target, options)
    }

    /// The same, in the waves of a plan. It must be complete and safe, and move one replica of a partition at a time.
    pub fn export_kafka_plan(&self, plan: &Plan, options: &ExportOptions) -> Result<Reassignment, Invalid> {
        Reassignment::of_plan(self.problem(), self.graph(), plan, options)
    }
}
