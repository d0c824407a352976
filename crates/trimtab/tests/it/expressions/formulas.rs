//! What formulas mean.

use trimtab::Constraint;

use super::*;
use crate::spec_pages::{examples, read_doc};

#[track_caller]
fn expect(hosts: [u32; 4], cases: &[(&str, f64)]) {
    for &(text, expected) in cases {
        let found = value_at(formula(text), hosts);
        assert!(is_close(found, expected), "{text} is {found}, not {expected}");
    }
}

#[test]
fn arithmetic_has_the_usual_precedence() {
    expect(START, &[("1 + 2 * 3", 7.0), ("(1 + 2) * 3", 9.0), ("8 - 2 - 1", 5.0), ("8 / 2 / 2", 2.0)]);
    expect(START, &[("2 - -3 * 2", 8.0), ("1e-1+.5", 0.6), ("let a = 2;\n let b = a * a; b - a", 2.0)]);
}

#[test]
fn countings_follow_moves_between_the_items_of_their_scope() {
    // web0 (2) goes to h1, in its own rack, and db0 (6) to h2, in the other.
    let moved = [1, 2, 1, 2];
    expect(moved, &[("new(cpu)", 8.0), ("sum(new(cpu, rack))", 6.0), ("sum(old(cpu, host[h0]))", 8.0)]);
    expect(moved, &[("sum(stayed(cpu, rack))", 8.0), ("sum(during(cpu, host))", 22.0), ("max(new(cpu, job))", 6.0)]);
    expect(moved, &[("max(load(cpu, host))", 10.0), ("initial(max(load(cpu, host)))", 8.0)]);
}

#[test]
fn functions_work_key_by_key() {
    // Less 4, the loads are 4, -2 and 0.
    let of = |function: &str| format!("let x = load(cpu, host) - 4; sum({function})");
    for (function, sum) in [
        ("positive(x)", 4.0),
        ("abs(x)", 6.0),
        ("square(x)", 20.0),
        ("step(x)", 1.0),
        ("ceil(x / 3)", 2.0),
        ("power(x, 0.5)", 2.0),
        ("max(x, -1, -x / 4)", 4.5),
        ("min(x, 1)", -1.0),
        // The slope is 2 up to 1, then -1: the values are -1, -4 and 0.
        ("piecewise(x, -1: -2, 1: 2, 2: 1)", -5.0),
    ] {
        expect(START, &[(&of(function), sum)]);
    }
}

#[test]
fn reductions_count_empty_pairs_and_equal_constants() {
    // By rack and job the loads are r0: 4, 6 and r1: 0, 4.
    let of = |reduction: &str| format!("let x = load(cpu, rack, job); {reduction}");
    for (reduction, value) in [
        ("mean(x)", 3.5),
        ("min(x)", 0.0),
        ("min(x + 1)", 1.0),
        ("nth_largest(x, 3)", 4.0),
        ("nth_largest(x, 1e12)", 0.0),
        ("sum_largest(x, 2)", 10.0),
        ("sum(min(x over job))", 4.0),
        ("sum(min(x by rack))", 4.0),
        ("max(mean(x by job))", 5.0),
        ("sum(nth_largest(x, 2 over rack))", 4.0),
        ("sum(capacity(cpu, rack))", 24.0),
        ("sum(0 * x + 1)", 4.0),
    ] {
        expect(START, &[(&of(reduction), value)]);
    }
}

#[test]
fn scopes_that_nest_are_matched() {
    expect(
        START,
        &[
            ("sum(load(cpu, host) / load(cpu, rack))", 0.8 + 0.2 + 1.0),
            ("sum(load(cpu, rack) - load(cpu, host))", 2.0 + 8.0),
            ("sum(capacity(cpu, rack) - load(cpu, host))", 36.0 - 14.0),
            ("sum(load(count, host, job) * load(count, rack, job))", 2.0 + 2.0 + 1.0 + 1.0),
            ("sum(load(cpu, job) * load(count, job[db]))", 20.0),
            ("sum(mean(load(cpu, host) by rack))", 5.0 + 4.0),
            ("sum(min(load(cpu, host) by rack[r0]))", 2.0),
        ],
    );
}

#[test]
fn names_may_be_quoted_or_numbers() {
    expect(START, &[("sum(load('cpu', 'it''s odd'[7]))", 2.0), (r#"sum(load(cpu, "it's odd"[not 7]))"#, 6.0)]);
    expect(START, &[("sum(load(task_count, host[h0, 'h2', h0], \"it's odd\"['a-b']))", 1.0)]);
}

#[test]
fn an_empty_divisor_gives_zero() {
    // The mean sizes are 4, none and 3.
    expect(
        [0, 0, 2, 2],
        &[("sum(load(cpu, host) / load(count, host))", 7.0), ("sum(1 / -load(cpu, host))", -7.0 / 24.0)],
    );
}

#[test]
fn a_goal_is_the_same_however_its_sums_are_undone() {
    expect(
        START,
        &[("3 * (sum(load(cpu, host)) - mean(load(cpu, rack))) / 2 + 1", 11.5), ("-sum(load(cpu, job))", -14.0)],
    );
}

#[test]
fn a_broken_row_shows_what_varies_as_its_load() {
    for (text, rows) in [
        ("7 >= load(cpu, host)", vec![("h0", 8.0, 7.0)]),
        ("3 <= load(cpu, host)", vec![("h1", 2.0, 3.0)]),
        ("load(cpu, host) == 4", vec![("h0", 8.0, 4.0), ("h1", 2.0, 4.0)]),
        ("load(cpu, host) <= 7 per 100", vec![("h0", 8.0, 7.0)]),
    ] {
        let problem = fleet().constraint(formula(text)).build().unwrap();
        let score = trimtab::score(&problem, problem.given()).unwrap();
        let found: Vec<_> =
            score.violations.iter().map(|row| (row.item.as_deref().unwrap(), row.load, row.limit)).collect();
        assert_eq!(found, rows, "{text}");
    }
}

#[test]
fn rounding_in_large_units_breaks_no_row() {
    let holds = |share: &str| {
        let text = format!("load(disk, host) <= {share} * capacity(disk, host)");
        let problem = (Problem::builder("task", "host").container("h", ["a"]))
            .object_dimension("disk", [("a", 57e12)])
            .container_dimension("disk", Values::all(1e14))
            .constraint(Constraint::hard(formula(&text)));
        let problem = problem.build().unwrap();
        trimtab::score(&problem, problem.given()).unwrap().feasible
    };
    // In floating point, 0.57 × 1e14 is just under 57e12.
    assert!(holds("0.57") && !holds("0.56999999"));
}

#[test]
fn the_manual_is_right() {
    let page = read_doc("expressions.md");
    assert_eq!(examples::run("expressions.md", &page).len(), 1);
    let recipes = page.split_once("### Recipes").unwrap().1.split_once("###").unwrap().0;
    let recipes: Vec<_> = recipes.lines().filter_map(|row| row.split_once("| `")?.1.split_once("` | ")).collect();
    assert_eq!(recipes.len(), 14);
    for (text, stated) in recipes {
        let (found, stated) = (value_at(formula(text), START), stated.trim_end_matches(" |").parse::<f64>().unwrap());
        assert!((found - stated).abs() < 5e-5, "{text} is {found}");
    }
    assert!(page.contains(&as_goal(formula("max(load(cpy, host))")).unwrap_err().to_string()));
}
