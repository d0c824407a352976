//! OpenSearch and Elasticsearch, both ways: from the answers of their APIs to a problem, and from a solution to requests.

pub use trimtab_adapters::opensearch::{ImportOptions, Snapshot};
pub use trimtab_adapters::{Exported, Imported};
use trimtab_model::{ContainerId, Invalid};

use crate::{Checked, PlanOptions};

impl Checked {
    /// The bodies of the requests that take the cluster of an [imported](Snapshot::import) problem to `target`, and back.
    pub fn export_opensearch(&self, target: &[ContainerId], limits: &PlanOptions) -> Result<Exported, Invalid> {
        self.check_shape(target)?;
        trimtab_adapters::opensearch::export(self.problem(), self.graph(), target, limits)
    }
}
