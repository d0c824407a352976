//! Names that a person can read and that no reader of LP or MPS files can mistake.

use rustc_hash::FxHashMap;
use trimtab_ir::Graph;

use super::Names;
use crate::model::Model;
use crate::program::Program;
use crate::source::Source;

/// Three words, a prefix and a number stay within the 100 characters that CBC reads.
const LONGEST_WORD: usize = 28;

/// A user's name in letters, digits and underscores.
pub(super) fn word(name: &str) -> String {
    name.chars().take(LONGEST_WORD).map(|c| if c.is_ascii_alphanumeric() { c } else { '_' }).collect()
}

/// The names of the columns and of the rows. One that would come twice gets `#2`, `#3` and so on.
pub(super) fn name_all(
    graph: &Graph,
    model: &Model,
    program: &Program,
    names: Names<'_>,
) -> (Vec<String>, Vec<String>) {
    let object = |class: usize| word(&(names.object)(model.classes.list[class].members[0]));
    let mut owners = FxHashMap::default();
    let mut describe = |prefix: &str, source: Source| match source {
        Source::Search => format!("{prefix}.settled"),
        Source::Class(class) => format!("place.{}", object(class as usize)),
        Source::Node(owner, node, key) => {
            let owner = owners.entry(owner).or_insert_with(|| word(owner.describe(graph).1));
            let labels =
                graph.shape(node).axes().enumerate().map(|(side, axis)| word(&graph.axis(axis).label(key.on(side))));
            labels.fold(format!("{prefix}.{owner}"), |name, label| format!("{name}.{label}"))
        }
    };
    let mut uses = FxHashMap::<String, u32>::default();
    let mut unique = |name: String| {
        let count = uses.entry(name.clone()).and_modify(|count| *count += 1).or_insert(1);
        if *count == 1 { name } else { format!("{name}#{count}") }
    };

    let mut columns = Vec::with_capacity(program.columns.len());
    for class in 0..model.classes.list.len() {
        let object = object(class);
        columns.extend(
            model.classes.places(class).map(|at| unique(format!("x.{object}.{}", word(&(names.container)(at))))),
        );
    }
    let helpers = program.columns[columns.len()..].iter();
    columns.extend(helpers.map(|column| unique(describe("v", model.circuit.source_of(column.var)))));
    (columns, program.rows.iter().map(|row| unique(describe("r", row.source))).collect())
}
