//! Exclusive hosts: some hosts must not be in use at the same time.

use trimtab::specs::{ExclusiveScopeItemsSpec, ScopeItemConflictInfo};
use trimtab::{Invalid, Problem};

use crate::numbered;

/// Three hosts that all exclude each other start with 25 tasks each. The score is flat until two are empty.
pub fn problem() -> Result<Problem, Invalid> {
    let conflicts =
        [ScopeItemConflictInfo::new("host0", ["host1", "host2"]), ScopeItemConflictInfo::new("host1", ["host2"])];
    Problem::builder("task", "host")
        .container("host0", numbered("task", 0..25))
        .container("host1", numbered("task", 25..50))
        .container("host2", numbered("task", 50..75))
        .constraint(ExclusiveScopeItemsSpec::new("host", "task_count", conflicts).name("one host only"))
        .build()
}
