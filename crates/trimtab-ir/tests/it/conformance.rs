//! Every spec against the scores that define it.

use crate::cases;

#[test]
fn every_case_gets_its_five_scores() {
    let cases = cases::all();
    let faults: Vec<_> = cases.iter().flat_map(|case| cases::wrong_scores(case, &cases::problem(case))).collect();
    assert!(faults.is_empty(), "{} faults:\n{}", faults.len(), faults.join("\n"));
    assert_eq!(cases.len(), 591);
}
