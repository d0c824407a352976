//! No input is anything but refused or usable.

use trimtab_checks::{claims, for_all};

#[test]
fn a_damaged_problem_is_refused_or_usable() {
    for_all(400, claims::damaged_problem_is_refused_or_usable);
}
