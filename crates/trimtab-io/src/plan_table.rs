//! Reading a plan back from CSV.

use trimtab_model::suggest::quoted;
use trimtab_model::{Invalid, Name, Plan, PlannedMove, Reason, Wave};

use crate::moves::{IN_PROGRESS, from_text};
use crate::table::{Column, Table, TableOptions};

const NEEDED: [&str; 4] = ["wave", "object", "from", "to"];

/// Rows may be in any order, and waves are numbered anew without gaps. Only the first may be empty.
pub(crate) fn read(name: &str, text: &str) -> Result<Plan, Invalid> {
    let options = TableOptions { columns: NEEDED.map(String::from).into(), ..TableOptions::default() };
    let (table, mut report) = (Table::from_bytes(name, text, &options)?, Invalid::default());
    // A row that was passed over would be a move that is lost.
    table.warnings().iter().for_each(|warning| report.error_with(|| warning.clone()));
    let [wave, object, from, to] = NEEDED.map(|header| table.column(header));
    let [wave, object, from, to] = [wave?, object?, from?, to?];
    let [reason, spec, id, after, step, warning] =
        ["reason", "spec", "id", "after", "step", "warning"].map(|header| table.find(header));
    let [reason, spec, id, after, step, warning] = [reason?, spec?, id?, after?, step?, warning?];
    [object, from, to].into_iter().for_each(|column| column.check_names(&mut report));

    let (mut plan, mut moves) = (Plan::default(), Vec::new());
    for row in 0..table.len() {
        let cell = |column: Option<Column<'_>>| {
            column.map(|it| Name::from(from_text(it.text(row)))).filter(|it| !it.is_empty())
        };
        plan.unlisted_blocked = plan.unlisted_blocked.max(cell(warning).map_or(0, |warning| blocked_in(&warning)));
        if [wave, object, from, to].iter().all(|column| column.text(row).is_empty()) {
            continue;
        }
        let mut whole = |column: Column<'_>, text: &str| {
            // A data frame writes the numbers of a column that has gaps with a point.
            text.trim_end_matches(".0").parse::<u32>().ok().filter(|&number| number <= i32::MAX as u32).unwrap_or_else(
                || {
                    report.error_with(|| column.error(row, format!("expected a whole number, found {}", quoted(text))));
                    0
                },
            )
        };
        let [name, end] = [object, to].map(|column| cell(Some(column)).unwrap_or_default());
        let mut planned = PlannedMove::new(name, cell(Some(from)), end);
        (planned.reason, planned.spec) = (Reason::named(&cell(reason).unwrap_or_default()), cell(spec));
        [planned.id, planned.step] =
            [id, step].map(|it| Some(whole(it?, Some(it?.text(row)).filter(|it| !it.is_empty())?)));
        if let Some(column) = after {
            let words = || column.text(row).split_whitespace();
            planned.after = Some(words().filter(|&word| word != IN_PROGRESS).map(|word| whole(column, word)).collect());
            planned.after_in_progress = words().any(|word| word == IN_PROGRESS);
        }
        moves.push((whole(wave, wave.text(row)), planned));
        for column in [object, to].into_iter().filter(|column| column.text(row).is_empty()) {
            report.error_with(|| column.error(row, "the cell is empty"));
        }
    }
    moves.sort_by_key(|entry| entry.0);
    plan.waves.extend(moves.first().filter(|first| first.0 > 1).map(|_| Wave::default()));
    let waves = moves.chunk_by(|a, b| a.0 == b.0);
    plan.waves.extend(waves.map(|run| Wave::new(run.iter().map(|entry| entry.1.clone()).collect())));
    if report.has_errors() { Err(report) } else { Ok(plan) }
}

/// The number of blocked moves that a plan's warning gives.
fn blocked_in(warning: &str) -> usize {
    let count = warning.split_once("is partial, with ").and_then(|(_, rest)| rest.split(' ').next());
    count.map_or(0, |count| count.replace(',', "").parse().unwrap_or(1))
}
