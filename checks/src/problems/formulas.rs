//! Random text in the language of `expressionSpec`.

use super::fields::{Subject, amount, dimension};
use crate::Draw;

/// A formula that is mostly valid: a comparison for a constraint, or else one number.
pub(super) fn formula(draw: &mut Draw, subject: &Subject<'_>, is_constraint: bool) -> String {
    let value = value(draw, subject, 3);
    match (is_constraint, draw.one_in(4)) {
        (true, false) => format!("{value} {} {}", draw.pick(&["<=", ">=", "=="]), amount(draw)),
        (true, true) => format!("let x = {value}; x <= mean(x) + {}", amount(draw)),
        (false, _) => reduced(draw, &value, ""),
    }
}

fn reduced(draw: &mut Draw, value: &str, along: &str) -> String {
    match draw.pick(&["sum", "sum", "max", "min", "mean", "nth_largest", "sum_largest"]) {
        ranked @ ("nth_largest" | "sum_largest") => format!("{ranked}({value}, {}{along})", draw.between(1, 2)),
        plain => format!("{plain}({value}{along})"),
    }
}

/// Something that varies by the subject's scope, and perhaps by its partition.
fn value(draw: &mut Draw, subject: &Subject<'_>, depth: usize) -> String {
    let Subject { scope, partition, .. } = subject;
    if depth == 0 || !draw.pick(&[false, true, true, true]) {
        return load(draw, subject);
    }
    let x = value(draw, subject, depth - 1);
    match draw.below(10) {
        0 | 1 => format!("{}({x} - {})", draw.pick(&["positive", "abs", "square", "step", "ceil"]), amount(draw)),
        2 => format!("({x} {} {})", draw.pick(&["+", "-", "*"]), value(draw, subject, depth - 1)),
        3 => format!("{}({x}, {})", draw.pick(&["min", "max"]), value(draw, subject, depth - 1)),
        4 => format!("{x} / capacity({}, {scope})", dimension(draw)),
        5 => format!("({x} - {})", reduced(draw, &x, "")),
        6 => format!("({x} - initial({x}))"),
        7 => format!("piecewise({x}, 0: 0, 2: {}, 4: {})", amount(draw), amount(draw)),
        8 => {
            let by_both = format!("load({}, {scope}, {partition})", dimension(draw));
            format!("({x} + {})", reduced(draw, &by_both, &format!(" over {partition}")))
        }
        _ if draw.one_in(2) => format!("power({x}, 1.5)"),
        _ => format!("{x} / load(task_count, {scope})"),
    }
}

fn load(draw: &mut Draw, Subject { scope, partition, items, .. }: &Subject<'_>) -> String {
    let counting = draw.pick(&["load", "load", "load", "during", "new", "old", "stayed"]);
    let picked = if draw.one_in(6) { format!("[{}{}]", draw.pick(&["", "not "]), draw.pick(items)) } else { "".into() };
    let by_group = if draw.one_in(4) { format!(", {partition}") } else { String::new() };
    format!("{counting}({}, {scope}{picked}{by_group})", dimension(draw))
}
