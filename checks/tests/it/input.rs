//! No input is anything but refused or usable.

use trimtab_checks::{claims, for_all};

#[test]
fn a_damaged_problem_is_refused_or_usable() {
    for_all(400, claims::damaged_problem_is_refused_or_usable);
}

#[test]
fn a_capacity_so_near_zero_that_a_score_would_overflow_is_refused() {
    let lowered = |capacity: f64, weight: f64| {
        let document = serde_json::json!({
            "assignment": {"h0": ["a"], "h1": []},
            "objectDimensions": {"cpu": {"default": 1}},
            "containerDimensions": {"cpu": {"default": 1, "values": {"h1": capacity}}},
            "goals": [{"minimizeSquaresSpec": {"scope": "container", "dimension": "cpu"}, "weight": weight}],
        });
        trimtab_ir::lower(&trimtab_io::parse_problem(document.to_string()).unwrap()).map_err(|fault| fault.to_string())
    };
    // Only once the object is on h1 is its fullness large: 10³⁰⁰, or 10²⁷⁰ before a weight of 10⁵⁰.
    for (capacity, weight) in [(1e-300, 1.0), (1e-270, 1e50)] {
        let message = lowered(capacity, weight).unwrap_err();
        assert!(message.contains("/goals/0/minimizeSquaresSpec: a value could grow too large"), "{message}");
    }
    assert!(lowered(1e-30, 1e50).is_ok());
}
