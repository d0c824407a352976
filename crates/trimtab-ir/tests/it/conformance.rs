//! Every spec against the scores that define it.

use std::collections::BTreeSet;

use trimtab_ir::lower;

use crate::cases;

#[test]
fn every_case_gets_its_five_scores_or_is_refused_as_not_supported() {
    let (mut faults, mut scored) = (Vec::new(), BTreeSet::new());
    for case in cases::all() {
        let problem = cases::problem(&case);
        match lower(&problem) {
            Err(invalid) if !cases::is_supported(&problem) => {
                let mistaken = invalid.errors.iter().filter(|error| !error.message.contains("not supported yet"));
                faults.extend(mistaken.map(|error| format!("{} is called invalid: {error}", case["id"])));
            }
            _ => {
                faults.extend(cases::wrong_scores(&case, &problem));
                scored.extend(cases::kinds(&problem));
            }
        }
    }
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert_eq!(Vec::from_iter(scored), cases::KINDS);
}
