//! Moves and plans as CSV, for spreadsheets and scripts.

use std::borrow::Cow;
use std::io::{self, Write};

use trimtab_model::{ContainerId, Plan, PlannedMove, Problem};

/// Writes `object,from,to` for each object that `assignment` puts elsewhere than `problem` gives it, sorted by name.
///
/// That is not a safe order. `from` is empty for an object that had no place. A name that a spreadsheet would take for a
/// formula gets an apostrophe in front, and so does one that begins with an apostrophe.
pub fn write_moves_csv(problem: &Problem, assignment: &[ContainerId], out: impl Write) -> io::Result<()> {
    let places = problem.objects().iter().zip(problem.given().iter().zip(assignment));
    let mut moves: Vec<_> = places.filter(|(_, (from, to))| from != to).collect();
    moves.sort_unstable_by_key(|(object, _)| *object);
    let name = |container: &ContainerId| problem.name_of(*container).unwrap_or_default();
    write_rows(
        ["object", "from", "to"],
        moves.into_iter().map(|(object, (from, to))| [object, name(from), name(to)]),
        out,
    )
}

/// In a list of what a move waits for: the problem's moves in progress.
pub(crate) const IN_PROGRESS: &str = "inProgress";

/// Writes `wave,object,from,to,reason,spec` for each move of each wave, with names as in [`write_moves_csv`]. Then come
/// `id,after,step` if the plan has dependencies, and `start,seconds` if it has times.
///
/// Waves are numbered from 1. Blocked moves are left out, so that every move is safe to run. A plan that leaves something
/// undone has a last column, `warning`, which says what in every row; if it has no moves, in a row of its own.
pub fn write_plan_csv(plan: &Plan, out: impl Write) -> io::Result<()> {
    const HEADER: [&str; 11] =
        ["wave", "object", "from", "to", "reason", "spec", "id", "after", "step", "start", "seconds"];
    let (warning, first) = (plan.warning(), plan.moves().next());
    let width =
        first.map_or(9, |first| if first.start.is_some() { 11 } else { 6 + 3 * usize::from(first.id.is_some()) });
    let cells = |wave: usize, step: &PlannedMove| {
        let [from, spec] = [&step.from, &step.spec].map(|name| name.as_deref().unwrap_or_default().to_owned());
        let [id, together] = [step.id, step.step].map(|it| it.map(|it| it.to_string()).unwrap_or_default());
        let [start, seconds] = [step.start, step.seconds].map(|it| it.map(|it| it.to_string()).unwrap_or_default());
        let ids = step.after.iter().flatten().map(u32::to_string);
        let after = Vec::from_iter(ids.chain(step.after_in_progress.then(|| IN_PROGRESS.into()))).join(" ");
        let (object, to, reason) = (step.object.to_string(), step.to.to_string(), step.reason.to_string());
        [wave.to_string(), object, from, to, reason, spec, id, after, together, start, seconds]
    };
    let moves = plan.waves.iter().zip(1..).flat_map(|(wave, at)| wave.moves.iter().map(move |step| cells(at, step)));
    let rows = moves.chain((warning.is_some() && first.is_none()).then(Default::default));
    let header = HEADER.into_iter().take(width).chain(warning.as_ref().map(|_| "warning"));
    write_rows(header, rows.map(|row| row.into_iter().take(width).chain(warning.clone())), out)
}

fn write_rows<'a>(
    header: impl IntoIterator<Item = &'a str>,
    rows: impl Iterator<Item: IntoIterator<Item: AsRef<str>>>,
    out: impl Write,
) -> io::Result<()> {
    let failed = |error: csv::Error| match error.into_kind() {
        csv::ErrorKind::Io(error) => error,
        other => io::Error::other(format!("{other:?}")),
    };
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(header).map_err(failed)?;
    for row in rows {
        row.into_iter().try_for_each(|cell| writer.write_field(&*as_text(cell.as_ref()))).map_err(failed)?;
        writer.write_record(None::<&str>).map_err(failed)?;
    }
    writer.flush()
}

/// Undoes [`as_text`].
pub(crate) fn from_text(cell: &str) -> String {
    cell.split_inclusive(SEPARATORS).map(|piece| piece.strip_prefix('\'').unwrap_or(piece)).collect()
}

const SEPARATORS: [char; 4] = [';', '\t', '\r', '\n'];

/// Where a spreadsheet splits at semicolons or tabs, what follows one in a name begins a cell too.
fn as_text(name: &str) -> Cow<'_, str> {
    let needs_guard = |piece: &str| {
        let start = piece.trim_start_matches(|c: char| c.is_whitespace() || c == '"');
        start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠']) || piece.starts_with('\'')
    };
    let pieces = name.split_inclusive(SEPARATORS);
    if !pieces.clone().any(needs_guard) {
        return name.into();
    }
    pieces.flat_map(|piece| [if needs_guard(piece) { "'" } else { "" }, piece]).collect::<String>().into()
}
