//! Kubernetes, both ways: from what `kubectl get -o json` prints to a problem, and from a solution to a script.

pub use trimtab_adapters::kubernetes::{ImportOptions, Snapshot};
pub use trimtab_adapters::{Exported, Imported};
use trimtab_model::{ContainerId, Invalid};

use crate::Checked;

impl Checked {
    /// The script `evict.sh`, which frees the nodes that `target` empties in an [imported](Snapshot::import) problem.
    ///
    /// The scheduler picks each destination, so a node is left out if a rehearsal finds no room for one of its pods.
    pub fn export_kubernetes(&self, target: &[ContainerId]) -> Result<Exported, Invalid> {
        self.check_shape(target)?;
        trimtab_adapters::kubernetes::export(self.problem(), self.graph(), target)
    }
}
