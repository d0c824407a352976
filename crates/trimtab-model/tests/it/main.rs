//! The model as a Rust program uses it.

use trimtab_model::{catalogue::Literal, *};

fn fleet() -> ProblemBuilder {
    Problem::builder("task", "host").container("h0", ["a", "b"]).container("h1", ["c"]).empty_containers(["h2"])
}

#[test]
fn scopes_and_partitions_become_indices() {
    let builder =
        fleet().scope("rack", [("r0", ["h2", "h0"])]).partition("tag", [("x", ["a", "c"]), ("y", ["c", "b"])]);
    let problem = builder.build().unwrap();
    assert_eq!(**problem.given(), [0, 0, 1].map(ContainerId));
    let rack = problem.scope("rack").unwrap();
    assert_eq!(*rack.item_of, [0, Scope::OUTSIDE, 0]);
    assert_eq!((rack.containers(0), rack.covers_all()), (&[2, 0].map(ContainerId)[..], false));
    assert!(problem.scope("").unwrap().is_containers() && problem.scope("host").unwrap().is_containers());
    let tag = problem.partition("tag").unwrap();
    assert_eq!((tag.members(1), tag.overlaps()), (&[2, 1].map(ObjectId)[..], true));
}

#[test]
fn only_a_capacity_that_nobody_wrote_is_implied() {
    let builder = fleet().container_dimension("cpu", [("h1", 8)]).container_dimension("ram", Values::all(1));
    let problem = builder.object_dimension("disk", Values::all(2)).build().unwrap();
    let of = |dimension| {
        let capacities = problem.capacities(dimension, problem.container_scope());
        (capacities.values.to_vec(), capacities.implied.to_vec())
    };
    assert_eq!(of("cpu"), (vec![1.0, 8.0, 1.0], vec![0, 2]));
    assert_eq!(of("ram"), (vec![1.0; 3], vec![]));
    assert_eq!(of("disk"), (vec![1.0; 3], vec![0, 1, 2]));
    assert_eq!(of(""), (vec![1.0; 3], vec![]));
    assert!(matches!(problem.dimension("cpu"), Some(Dimension::CapacityOnly)));
    assert!(matches!(problem.dimension("task_count"), Some(Dimension::Count)));
}

#[test]
fn a_dimension_that_few_objects_use_stays_sparse_with_the_same_digest() {
    let names = || (0..20).map(|task| task.to_string());
    let build =
        |gpus: Values| Problem::builder("task", "host").container("h", names()).object_dimension("gpu", gpus).build();
    let sparse = build(Values::all(0).with([("7", 2), ("3", 1)])).unwrap();
    let Some(Dimension::Sparse(sizes)) = sparse.dimension("gpu") else { panic!() };
    assert_eq!(**sizes, [(ObjectId(3), 1.0), (ObjectId(7), 2.0)]);
    let zeros = names().filter(|name| name != "3" && name != "7").map(|name| (name, 0));
    let dense = build(Values::from(zeros).with([("3", 1), ("7", 2)])).unwrap();
    assert!(matches!(dense.dimension("gpu"), Some(Dimension::Plain(_))));
    assert_eq!(sparse.digest(), dense.digest());
}

#[test]
fn the_order_of_containers_does_not_change_the_digest() {
    let backwards =
        Problem::builder("task", "host").empty_containers(["h2"]).container("h1", ["c"]).container("h0", ["b", "a"]);
    let digest = |builder: ProblemBuilder| {
        let lag = DynamicValues::new("host", 0).on("h2", [("a", 1), ("c", 2)]).on("h0", [("b", 3)]);
        builder.container_dimension("lag", [("h0", 5)]).dynamic_dimension("lag", lag).build().unwrap().digest()
    };
    assert_eq!(digest(fleet()), digest(backwards));
}

#[test]
fn the_builder_reports_errors_where_a_file_would_have_them() {
    let builder = fleet().object_dimension("cpu", [("a", f64::NAN)]);
    let invalid = builder.goal(BalanceSpec::new("host", "cpu").upper_bound(f64::INFINITY)).build().unwrap_err();
    assert_eq!(
        invalid.to_string(),
        "/objectDimensions/cpu/values/a: expected a finite number, found NaN\n\
         /goals/0/balanceSpec/upperBound: expected a finite number, found inf"
    );
}

#[test]
fn other_specs_can_be_put_on_the_same_tables() {
    let problem = fleet().constraint_policy(Policy::Hard).build().unwrap();
    let drained = problem.with_specs(vec![ToFreeSpec::new(["h0"]).into()], Vec::new()).unwrap();
    assert_eq!(
        (drained.constraints()[0].name.as_str(), drained.constraints()[0].policy),
        ("constraint_0", Policy::Hard)
    );
    assert_ne!(drained.digest(), problem.digest());
    assert!(problem.with_specs(vec![BalanceSpec::default().into()], Vec::new()).is_err());
}

#[test]
fn names_are_numbered_in_order_and_suggested_only_when_close() {
    let names: Names = ["web-1", "cache-1", "web-1", ""].into_iter().collect();
    assert_eq!((names.len(), names.name(1), names.find(""), names.find("web")), (3, "cache-1", Some(2), None));
    assert_eq!([names.nearest("cahce-1"), names.nearest("database")], [Some("cache-1"), None]);
}

#[test]
fn a_solution_answers_by_name() {
    let solution = Solution::new(
        &fleet().build().unwrap(),
        [2, 0, 2].map(ContainerId).into(),
        Status::Feasible,
        StopReason::Converged,
    );
    assert_eq!([solution.container_of("a"), solution.container_of("z")], [Some("h2"), None]);
    assert!(solution.objects_in("h2").eq(["a", "c"]));
    assert!(
        solution
            .moves()
            .iter()
            .map(|m| (m.object, m.from, m.to))
            .eq([("a", Some("h0"), "h2"), ("c", Some("h1"), "h2")])
    );
}

#[test]
fn the_catalogue_gives_file_names_types_and_defaults() {
    let kind = catalogue::kind("groupCountSpec").unwrap();
    let field = |name| kind.fields().into_iter().find(|field| field.name == name).unwrap();
    assert_eq!(field("limit").default.to_string(), r#"{"type": "ABSOLUTE", "globalLimit": 1}"#);
    assert_eq!(field("bound").ty.to_string(), "MAX, MIN, EXACT, MULTIPLE");
    assert_eq!(field("routingConfigForLimit").default, Literal::Absent);
    assert_eq!((kind.constraint, kind.goal, catalogue::kinds().len()), (true, true, 58));
}

#[test]
fn each_of_many_names_finds_its_own_value() {
    // Enough names that some share the few bits of hash that a look-up tries first.
    let tasks = || (0..20_000).map(|task| (format!("task{task}"), task));
    let builder = Problem::builder("task", "host").container("h", tasks().map(|(name, _)| name));
    let problem = builder.object_dimension("a", tasks().rev()).object_dimension("b", tasks().rev()).build().unwrap();
    for name in ["a", "b"] {
        let Some(Dimension::Plain(sizes)) = problem.dimension(name) else { panic!() };
        assert!(sizes.iter().copied().eq((0..20_000).map(f64::from)));
    }
}
