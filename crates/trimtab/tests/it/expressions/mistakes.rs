//! What formulas are refused, and how.

use super::*;

fn message(text: &str) -> String {
    let errors = as_goal(formula(text)).map(drop).expect_err(text).errors;
    assert_eq!((errors.len(), &*errors[0].path), (1, "/goals/0/expressionSpec/formula"), "{errors:?}");
    errors[0].message.clone()
}

/// In each formula, `@` marks where the error must point.
#[track_caller]
fn expect(cases: &[(&str, &str)]) {
    for (marked, cause) in cases {
        let column = marked.chars().position(|c| c == '@').unwrap() + 1;
        let found = message(&marked.replace('@', ""));
        assert!(found.starts_with(&format!("column {column}: ")) && found.contains(cause), "{marked}: {found}");
    }
}

#[test]
fn bad_syntax_is_pointed_at() {
    expect(&[
        ("@", "found the end"),
        ("sum(load(cpu, host)@", r#"expected ")", found the end"#),
        ("1 + @* 2", "expected a number"),
        ("1 @2", "expected an operator"),
        ("load(cpu) @< 3", "the comparisons are"),
        ("load(cpu) @= 3", "write =="),
        ("1 <= load(cpu) @<= 3", "one comparison at most"),
        ("load(cpu) @^ 2", "square(x)"),
        ("load(cpu) <= @10GB", "is not a number"),
        ("load(@'cpu)", "never closed"),
        ("sum(load(cpu, host[h@-1]))", "in quotes"),
        ("load(@cpu-ms)", "in quotes"),
        ("let é = 1; let @é = 2; é", "defined twice"),
        ("1 + @\u{1b}[2J", r#"unexpected "\u{1b}""#),
    ]);
    assert!(message("let a = 1;\n  a + b").starts_with("line 2, column 7: "));
}

#[test]
fn a_wrong_name_gets_the_nearest_right_one() {
    expect(&[
        ("@sqare(1)", r#"did you mean "square""#),
        ("@avg(1)", r#"did you mean "mean""#),
        ("sum(load(cpu, @rak))", r#"did you mean "rack""#),
        ("sum(load(cpu, @jbo))", r#"did you mean "job""#),
        ("sum(load(cpu, rack, @jobs))", r#"did you mean "job""#),
        ("sum(load(cpu, job[@wbe]))", r#"unknown job "wbe"; did you mean "web""#),
        ("let level = 1; @levle", r#"did you mean "level""#),
        ("sum(@cpu)", "goes in load("),
        ("max(load(cpu, host), @host)", "over or by"),
    ]);
}

#[test]
fn values_that_do_not_fit_are_refused() {
    expect(&[
        ("@load(cpu, rack, job)", r#"varies by "rack" and "job""#),
        ("sum(load(cpu, rack) @+ load(cpu, power))", r#"rack "r0" does not lie inside any one power"#),
        ("load(cpu, host[h0]) @<= load(cpu, host[h1])", "cannot be matched"),
        ("sum(load(cpu, job) @* load(cpu, \"it's odd\"))", "different groups"),
        ("sum(load(cpu, host) over @job)", "cannot reduce over"),
        ("sum(@sum(load(cpu, rack) by power))", "does not lie inside"),
        ("sum(load(cpu, host) @by host)", "nothing to reduce"),
        ("sum(load(cpu, host) over host[@h0])", "pick these inside"),
        ("abs(load(cpu, host) @over host)", "only a reduction"),
        ("@capacity(cpu)", "write capacity(dimension, scope)"),
        ("nth_largest(load(cpu, host), @0)", "whole number"),
        ("power(2, @load(cpu) - new(cpu))", "does not depend on the assignment"),
        ("@power(2, 0)", "above 0"),
        ("@piecewise(1, 1: 0, 1: 2)", "increasing"),
        ("piecewise(1, @1, 2)", "expected a point"),
        ("load(cpu, host) <= 1 per @0", "a unit must be"),
    ]);
    let error = trimtab::check(&fleet().constraint(formula("load(cpu)")).build().unwrap()).unwrap_err();
    assert!(error.to_string().contains("column 1: a constraint must compare"), "{error}");
}

#[test]
fn division_by_a_constant_zero_and_overflow_are_refused() {
    expect(&[
        ("1 / @(2 - 2)", "division by 0"),
        ("max(load(cpu, host) / @capacity(gpu, host))", r#"division by 0 for host "h1""#),
        ("sum(1 / @initial(load(cpu, rack, job)))", "division by 0 for some pairs"),
        ("@1e51", "too large"),
        ("1e50 * 1e50 * 1e50 * 1e49 @* 1e50", "too large"),
        ("sum(@power(load(cpu, host), 400))", "too large"),
        ("sum(@power(1 / load(cpu, host), 40))", "too large"),
        ("@piecewise(1, 0: 0, 1e-300: 1e50)", "too large"),
    ]);
    assert_eq!(value_at(formula("max(1 / capacity(gpu, host[not h1]))"), START), 1.0);
}

#[test]
fn size_and_depth_are_limited() {
    let nested = |depth| format!("{}load(cpu){}", "abs(".repeat(depth), ")".repeat(depth));
    assert_eq!(value_at(formula(&nested(31)), START), 14.0);
    let doubled: String = (1..40).map(|n| format!("let a{n} = a{0} + a{0};", n - 1)).collect();
    for (text, cause) in [
        (nested(32), "more than 32 deep"),
        ("-".repeat(50_000), "more than 32 deep"),
        ("1+".repeat(1000) + "1", "more than 1000 terms"),
        (format!("let a0 = load(cpu); {doubled} a39"), "more than 1000 terms"),
        (format!("new(cpu){}", " + 1".repeat(300)), "more than 250 deep"),
        (" ".repeat(100_001), "longer than 100000 bytes"),
    ] {
        assert!(message(&text).contains(cause), "{}", message(&text));
    }
}
