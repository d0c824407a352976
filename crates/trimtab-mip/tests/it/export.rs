//! Model files: what they say, and what a real solver makes of them.

use trimtab_ir::{Graph, Policy};
use trimtab_mip::{Format, Names, export};

use crate::fleet::Fleet;

fn written(graph: &Graph, format: Format, objects: &[&str], settled: &[f64]) -> String {
    let names = Names { object: &|object| objects[object.index()].into(), container: &|host| format!("h{}", host.0) };
    export(graph, format, names, settled).unwrap()
}

#[test]
fn an_assignment_problem_comes_out_as_in_a_textbook() {
    let fleet = Fleet::new(2, &[0, 1]);
    fleet.bind((fleet.load(&[3.0, 4.0]) - 5.0) / 5.0, Policy::Default);
    fleet.minimize(fleet.load(&[2.0, 7.0]) * fleet.per_host(&[0.0, 1.0]));
    let text = written(&fleet.finish(), Format::Lp, &["a", "b"], &[]);
    let wanted = "Minimize
 objective: + 2 x.a.h1 + 7 x.b.h1 + 0 one
Subject To
 place.a: + 1 x.a.h0 + 1 x.a.h1 = 1
 place.b: + 1 x.b.h0 + 1 x.b.h1 = 1
 r.rule.0: + 3 x.a.h0 + 4 x.b.h0 <= 5
 r.rule.1: + 3 x.a.h1 + 4 x.b.h1 <= 5
Bounds";
    assert!(text.contains(wanted), "{text}");
}

#[test]
fn convex_goals_add_no_integers() {
    let fleet = Fleet::new(3, &[0, 0, 1]);
    let load = fleet.load(&[3.0, 4.0, 9.0]);
    fleet.minimize((load - 5.0).abs() + (load - 2.0).positive());
    fleet.minimize(load.largest() + load.fold_all(trimtab_ir::Fold::Ranked { from: 0, to: 2 }));
    let text = written(&fleet.finish(), Format::Lp, &["a", "b", "c"], &[]);
    let (rows, integers) = text.split_once("Generals").unwrap();
    assert!(rows.contains("v.cost") && !integers.contains("v."), "{text}");
}

#[test]
fn a_capacity_is_the_big_m_of_a_host_in_use() {
    let fleet = Fleet::new(3, &[0, 1, 2]);
    let load = fleet.load(&[3.0, 4.0, 5.0]);
    fleet.bind(load - 8.0, Policy::Hard);
    fleet.minimize(load.step());
    let text = written(&fleet.finish(), Format::Lp, &["a", "b", "c"], &[]);
    assert!(text.contains("+ 3 x.a.h0 + 4 x.b.h0 + 5 x.c.h0 - 8 v.cost.0 <= 0"), "{text}");
}

/// These run the program `cbc`.
#[cfg(feature = "good_lp")]
mod solved {
    use trimtab_backend::testkit;

    use super::*;
    use crate::fleet::costly_fleet;

    /// Names that would collide, end the file, or start a comment or a number.
    const AWKWARD: [&str; 6] = ["a b", "a_b", "\nEnd\n", "\\ * é", "1e5", ""];

    fn optimum(graph: &Graph, format: Format, settled: &[f64]) -> Option<f64> {
        let folder = tempfile::tempdir().unwrap();
        let (model, answer) =
            (folder.path().join(format!("model.{format:?}").to_lowercase()), folder.path().join("answer"));
        std::fs::write(&model, written(graph, format, &AWKWARD, settled)).unwrap();
        let log =
            std::process::Command::new("cbc").arg(model).args(["solve", "solution"]).arg(&answer).output().unwrap();
        let log = String::from_utf8_lossy(&log.stdout);
        let answer = std::fs::read_to_string(answer).unwrap_or_else(|_| panic!("{log}"));
        assert!(!log.contains("###"), "{log}");
        answer.lines().next()?.strip_prefix("Optimal - objective value ")?.parse().ok()
    }

    #[test]
    fn both_formats_give_the_optimum_of_each_level() {
        let fleet = costly_fleet(6, 3, 0.25, 4);
        fleet.builder.goal("spread", &[(fleet.load(&[1.0, -2.0, 3.0, 1.0, 5.0, 2.0]) - 4.0).abs() - 7.0], 0.5, 1);
        let graph = fleet.finish();
        let best = testkit::enumerate(&graph).objective;
        for format in [Format::Lp, Format::Mps] {
            assert_eq!(
                [optimum(&graph, format, &[]), optimum(&graph, format, &best[..1])],
                [Some(best[0]), Some(best[1])]
            );
        }
    }

    #[test]
    fn a_rule_that_can_never_hold_stays_impossible() {
        let fleet = Fleet::new(2, &[0, 1]);
        fleet.bind(9.0 - fleet.load(&[1.0, 2.0]), Policy::Hard);
        let graph = fleet.finish();
        assert_eq!([Format::Lp, Format::Mps].map(|format| optimum(&graph, format, &[])), [None, None]);
    }
}
