//! Specs that a program defines.

use trimtab::expr::{self, Context, Counting, Expr};
use trimtab::specs::LogicalOrSpec;

use super::*;

type Cost = for<'c> fn(&'c Context) -> Expr<'c>;

fn value(cost: Cost) -> f64 {
    value_at(expr::goal("own", cost), START)
}

fn error(problem: ProblemBuilder) -> String {
    problem.build().and_then(|problem| trimtab::check(&problem)).unwrap_err().to_string()
}

#[test]
fn reductions_see_every_key() {
    assert_eq!(value(|cx| cx.load("cpu", "host")), 14.0);
    assert_eq!(value(|cx| cx.load("cpu", "host").smallest()), 2.0);
    assert_eq!(value(|cx| cx.load("cpu", "host").nth_largest(2)), 4.0);
    // Both racks have 12.
    assert_eq!(value(|cx| cx.capacity("cpu", "rack").total()), 24.0);
    assert_eq!(value(|cx| cx.scope("", "rack").each(|_| 3.0).total()), 6.0);
    assert_eq!(value(|cx| cx.load("cpu", "host") * cx.scope("", "host").each(|name| f64::from(name == "h1"))), 2.0);
}

#[test]
fn values_reduce_along_one_axis_and_move_between_scopes() {
    // By rack and job the loads are r0: 4, 6 and r1: 0, 4.
    fn by_pair(cx: &Context) -> Expr<'_> {
        cx.dimension("", "cpu").load_on(&cx.scope("", "rack")).by(&cx.partition("", "job")).expr()
    }
    assert_eq!(value(|cx| cx.partition("", "job").largest(by_pair(cx))), 10.0);
    assert_eq!(value(|cx| cx.scope("", "rack").smallest(by_pair(cx))), 4.0);
    assert_eq!(value(|cx| cx.scope("", "host").of_outer(&cx.scope("", "rack"), cx.load("cpu", "rack"))), 24.0);
    assert_eq!(
        value(|cx| cx.scope("", "rack").sum_of_inner(&cx.containers(), cx.capacity("cpu", "host")).largest()),
        20.0
    );
}

#[test]
fn a_load_may_count_only_what_arrives_at_some_items() {
    let arrivals = expr::goal("own", |cx| {
        cx.dimension("", "cpu").load_on(&cx.containers().except(["h1"])).counting(Counting::New).expr()
    });
    assert_eq!(value_at(arrivals, [1, 2, 1, 2]), 6.0);
}

#[test]
fn mistakes_are_reported_at_the_spec() {
    let cases: [(Cost, &str); 5] = [
        (|cx| cx.load("cpu", "rak"), r#"unknown scope "rak"; did you mean "rack"?"#),
        (|cx| cx.containers().named(["h9"]).each(|_| 1.0), r#"unknown host "h9""#),
        (|cx| cx.load("cpu", "host").nth_largest(0), "number 1, not 0"),
        (|cx| cx.load("cpu", "host").power(400.0), "too large"),
        (|cx| cx.load("cpu", "host") * f64::NAN, "too large"),
    ];
    for (cost, cause) in cases {
        let found = error(fleet().goal(expr::goal("own", cost)));
        assert!(found.starts_with("/goals/0/customSpec: ") && found.contains(cause), "{found}");
    }
}

#[test]
fn roles_and_names_are_checked() {
    let own = expr::goal("own", |cx| cx.load("cpu", "host"));
    assert!(error(fleet().constraint(own.clone())).contains("cannot be a constraint"));
    assert!(error(fleet().goal(own.clone()).goal(own.clone())).contains("already used"));
    assert!(error(fleet().constraint(LogicalOrSpec::new([own]))).contains("cannot be a member"));
}

#[test]
fn the_digest_covers_the_name_and_writing_is_refused() {
    let problem = |name| fleet().goal(expr::goal(name, |cx| cx.load("cpu", "host"))).build().unwrap();
    assert_eq!(problem("a").digest(), problem("a").digest());
    assert_ne!(problem("a").digest(), problem("b").digest());

    let mut written = Vec::new();
    let error = trimtab::io::write_problem(&problem("a"), &mut written).unwrap_err();
    assert!(error.to_string().starts_with(r#"the spec "a" is Rust code"#), "{error}");
    assert!(written.is_empty());
    assert!(serde_json::to_string(&problem("a").goals()[0].spec).is_err());
}
