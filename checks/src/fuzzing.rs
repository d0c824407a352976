//! What each fuzz target does with its bytes. The tests replay the corpus through the same functions.

use serde_json::json;
use trimtab_adapters::kafka::Snapshot;
use trimtab_ir::Graph;

use crate::graphs::{self, Extent};
use crate::problems::{self, Size};
use crate::{Draw, claims};

/// The bytes as a problem file and as a solution file.
pub fn files(bytes: &[u8]) {
    claims::file_is_refused_or_usable(bytes);
    let problem = trimtab_io::parse_problem(r#"{"assignment": {"h0": ["t0", "t1"], "h1": ["t2"], "7": ["8"]}}"#);
    claims::solution_is_refused_or_usable(bytes, &problem.expect("the problem is valid"));
}

/// A drawn problem, valid or damaged, through validation and lowering.
pub fn lowering(bytes: &[u8]) {
    claims::damaged_problem_is_refused_or_usable(&mut Draw::new(bytes));
}

/// The bytes as the formula of a goal and of a constraint.
pub fn formulas(bytes: &[u8]) {
    let Ok(formula) = str::from_utf8(bytes) else { return };
    for list in ["goals", "constraints"] {
        let mut document = problems::problem_of(&mut Draw::seeded(0), Size::Tiny, &[]).document.clone();
        document[list] = json!([{"expressionSpec": {"formula": formula}}]);
        claims::file_is_refused_or_usable(document.to_string().as_bytes());
    }
}

/// The bytes as the files of a Kafka cluster, with a line `---` between them.
pub fn kafka(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let mut files = text.split("\n---\n");
    claims::cluster_is_refused_or_exported(Snapshot::default().parse("whole", bytes));
    claims::cluster_is_refused_or_exported(files.try_fold(Snapshot::default(), |all, file| all.parse("part", file)));
}

/// Incremental evaluation against evaluation from scratch.
pub fn moves(bytes: &[u8]) {
    with_graph(bytes, Extent::any, |graph, draw| {
        claims::engine_follows_scratch(graph, draw);
        claims::screen_prices_as_preview(graph, draw);
    });
}

/// The linear model against the graph.
pub fn linear(bytes: &[u8]) {
    with_graph(bytes, Extent::tiny, |graph, draw| claims::linear_model_follows_graph(graph, draw, None));
}

/// Runs a claim on a lowered problem or on a graph of any nodes.
fn with_graph(bytes: &[u8], extent: fn(&mut Draw) -> Extent, claim: impl Fn(&Graph, &mut Draw)) {
    let draw = &mut Draw::new(bytes);
    let moves = &mut draw.fork();
    match draw.pick(&[Some(Size::Tiny), Some(Size::Small), None, None]) {
        Some(size) => claim(&problems::problem(draw, size).graph, moves),
        None => {
            let extent = extent(draw);
            claim(&graphs::graph(draw, extent), moves);
        }
    }
}
