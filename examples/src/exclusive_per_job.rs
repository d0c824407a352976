//! Exclusive hosts, per job: two hosts may both be in use, but not by the same job.

use trimtab::specs::{BalanceSpec, ExclusiveScopeItemsSpec, ScopeItemConflictInfo};
use trimtab::{Invalid, Problem};

use crate::numbered;

/// The hosts run different releases, which a job must not mix. Both jobs start on both.
pub fn problem() -> Result<Problem, Invalid> {
    let conflict = ScopeItemConflictInfo::new("stable", ["canary"]);
    let one_release = ExclusiveScopeItemsSpec::new("host", "task_count", [conflict]).partition_name("job");
    Problem::builder("task", "host")
        .container("stable", ["web0", "web1", "batch0", "batch1"])
        .container("canary", ["web2", "web3", "batch2", "batch3"])
        .partition("job", [("web", numbered("web", 0..4)), ("batch", numbered("batch", 0..4))])
        .constraint(one_release.name("one release to a job"))
        .goal(BalanceSpec::new("host", "task_count").name("even tasks"))
        .build()
}
