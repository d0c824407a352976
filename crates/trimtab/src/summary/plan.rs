//! An account of a plan, for a person.

use std::collections::BTreeMap;
use std::fmt;

use trimtab_model::{
    Blocked, Bottleneck, CutBack, Ending, Map, MoveState, Name, Plan, PlannedMove, Reason, Wave, amount,
};

use super::specs::describe;
use super::text::{self, counted, duration, name, number, percent};

/// Up to this many moves are listed one by one, and otherwise up to this many waves.
const MOST_LINES: usize = 30;
/// The most dimensions in the table of waves.
const MOST_COLUMNS: usize = 2;
/// The most blocked moves, broken rows and unplaced objects that are listed.
const MOST_FAULTS: usize = 10;

/// An account of a plan for a person, to be printed with `{}`. Its wording may change between releases.
///
/// If the plan leaves anything undone, the last line says so.
#[derive(Clone, Copy, Debug)]
pub struct PlanSummary<'a>(&'a Plan);

impl<'a> PlanSummary<'a> {
    /// Sums up a plan.
    pub fn new(plan: &'a Plan) -> Self {
        Self(plan)
    }

    fn move_rows(&self) -> Vec<Vec<String>> {
        let mut rows = vec![["Wave", "Object", "From", "To", "Reason"].map(String::from).into()];
        for (wave, at) in self.0.waves.iter().zip(1..) {
            let row = |step: &PlannedMove| {
                vec![at.to_string(), name(&step.object), origin(&step.from), name(&step.to), cause(step)]
            };
            rows.extend(wave.moves.iter().map(row));
            rows.extend(wave.moves.is_empty().then(|| vec![at.to_string(), reasons(wave)]));
        }
        rows
    }

    fn wave_rows(&self) -> Vec<Vec<String>> {
        let (waves, all) = (&self.0.waves, self.0.carried());
        let dimensions = || all.keys().take(MOST_COLUMNS);
        let line = |first: [String; 2], sizes: Vec<String>, last: String| [&first[..], &sizes, &[last]].concat();
        let mut rows = vec![line(
            ["Wave", "Moves"].map(String::from),
            dimensions().map(|it| name(it)).collect(),
            "Reasons".into(),
        )];
        let row = |(wave, at): (&Wave, usize)| {
            let sizes = dimensions().map(|dimension| self.amount(dimension, &wave.carried)).collect();
            line([at.to_string(), number(wave.moves.len() as f64)], sizes, reasons(wave))
        };
        rows.extend(waves.iter().zip(1..).take(MOST_LINES).map(row));
        rows.extend(more(waves.len(), MOST_LINES).map(|note| vec![note]));
        rows
    }

    fn amount(&self, dimension: &str, carried: &Map<f64>) -> String {
        amount(carried.get(dimension).copied().unwrap_or(0.0), self.0.units.get(dimension).copied())
    }

    /// What it carries, how long that takes, and what it gives up.
    fn write_figures(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (plan, all) = (self.0, self.0.carried());
        let sizes: Vec<_> = all.keys().map(|it| format!("{} of {}", self.amount(it, &all), name(it))).collect();
        let parks = plan.moves().any(|step| step.reason == Reason::Park);
        if !sizes.is_empty() {
            writeln!(f, "It carries {}{}.", sizes.join(", "), if parks { ", parking included" } else { "" })?;
        }
        if let Some(timing) = plan.timing.as_ref().filter(|_| !plan.waves.is_empty()) {
            write!(f, "It takes {} if each move starts as soon as it may.", duration(timing.seconds))?;
            if let Some(link) = &timing.bottleneck {
                write!(
                    f,
                    " No order takes less than {}, because of {}.",
                    duration(timing.least_seconds),
                    bottleneck(link)
                )?;
            }
            writeln!(f)?;
        }
        for CutBack { goal, start, reached, wanted, .. } in plan.cut_back.iter().take(MOST_FAULTS) {
            let share = Some((start - reached) / (start - wanted)).filter(|share| (0.0..1.0).contains(share));
            let share = share.map_or(String::new(), |share| format!(", which is {} of the gain", percent(share)));
            let [reached, wanted] = [reached, wanted].map(|&value| number(value));
            writeln!(
                f,
                "Cut back: {} could be {wanted}, but no safe order was found. It ends at {reached}{share}.",
                name(goal)
            )?;
        }
        Ok(())
    }

    /// What has become of the plan that this one resumes.
    fn write_resumed(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let those = |state| self.0.resumed.iter().filter(move |step| step.state == state);
        let states = [MoveState::Done, MoveState::InFlight, MoveState::Failed, MoveState::Safe, MoveState::Dropped];
        let words = states.into_iter().zip(["done", "in flight", "failed", "still safe", "dropped"]);
        let counts: Vec<_> =
            words.map(|(state, word)| format!("{} {word}", number(those(state).count() as f64))).collect();
        writeln!(f, "Of the earlier plan's {}: {}.", counted(self.0.resumed.len(), "move"), counts.join(", "))?;
        for step in those(MoveState::Failed).take(MOST_FAULTS) {
            let is_out = self.0.ruled_out.get(&step.object).is_some_and(|banned| banned.contains(&step.to));
            let (object, from, to) = (name(&step.object), origin(&step.from), name(&step.to));
            writeln!(f, "  {}: {object} from {from} to {to}", if is_out { "ruled out" } else { "failed" })?;
        }
        write_more(f, those(MoveState::Failed).count())?;
        writeln!(f)
    }
}

/// Such as `what leaves h7 (rate disk=100MB)`.
fn bottleneck(Bottleneck { limit, item, direction, .. }: &Bottleneck) -> String {
    let what = match (item, direction.as_deref()) {
        (Some(item), Some("in")) => format!("what arrives at {}", name(item)),
        (Some(item), Some(_)) => format!("what leaves {}", name(item)),
        (Some(group), None) => format!("the moves of {}", name(group)),
        (None, _) => "all that moves".into(),
    };
    format!("{what} ({})", name(limit))
}

impl fmt::Display for PlanSummary<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (moves, blocked) = (self.0.moves().count(), &self.0.blocked);
        let size = format!("{} in {}", counted(moves, "move"), counted(self.0.waves.len(), "wave"));
        let warning = self.0.warning();
        if !self.0.resumed.is_empty() {
            self.write_resumed(f)?;
        }
        match (moves, blocked.len() + self.0.unlisted_blocked) {
            (0, 0) if warning.is_some() => writeln!(f, "Plan: no moves.")?,
            (_, 0) if warning.is_some() => writeln!(f, "Plan: {size}.")?,
            (0, 0) => writeln!(f, "Complete plan: nothing has to move.")?,
            (_, 0) => writeln!(f, "Complete plan: {size}.")?,
            (0, left) => writeln!(f, "Partial plan: no safe order was found for {}.", counted(left, "move"))?,
            (_, left) => {
                writeln!(f, "Partial plan: {size}. No safe order was found for {} more.", number(left as f64))?
            }
        }
        self.write_figures(f)?;
        text::table(f, &if moves <= MOST_LINES { self.move_rows() } else { self.wave_rows() })?;
        if !blocked.is_empty() {
            writeln!(f, "\nBlocked:")?;
        }
        for step @ Blocked { object, from, to, row, in_flight, .. } in blocked.iter().take(MOST_FAULTS) {
            writeln!(f, "  {} from {} to {}", name(object), origin(from), name(to))?;
            let when = if *in_flight { "while it moves" } else { "once it has moved" };
            match step.is_out_of_time() {
                true => writeln!(f, "    the time limit was reached")?,
                false => writeln!(f, "    {}, {when}: {}", name(&row.constraint), describe(row))?,
            }
        }
        write_more(f, blocked.len())?;
        self.0.ending.iter().try_for_each(|ending| write_ending(f, ending))?;
        warning.map_or(Ok(()), |warning| writeln!(f, "\nNot done. {warning}"))
    }
}

fn write_ending(f: &mut fmt::Formatter<'_>, Ending { violations, unplaced, .. }: &Ending) -> fmt::Result {
    let worst: Vec<_> = violations.chunk_by(|a, b| a.constraint == b.constraint).map(|rows| &rows[0]).collect();
    if !worst.is_empty() {
        writeln!(f, "\nBroken after the last wave, each with its worst row:")?;
    }
    for row in worst.iter().take(MOST_FAULTS) {
        writeln!(f, "  {}: {}", name(&row.constraint), describe(row))?;
    }
    write_more(f, worst.len())?;
    if !unplaced.is_empty() {
        let names: Vec<_> = unplaced.iter().take(MOST_FAULTS).map(|object| name(object)).collect();
        writeln!(f, "\nUnplaced after the last wave:\n  {}", names.join(", "))?;
    }
    write_more(f, unplaced.len())
}

fn write_more(f: &mut fmt::Formatter<'_>, faults: usize) -> fmt::Result {
    more(faults, MOST_FAULTS).map_or(Ok(()), |note| writeln!(f, "  {note}"))
}

fn more(count: usize, listed: usize) -> Option<String> {
    (count > listed).then(|| format!("and {} more", number((count - listed) as f64)))
}

fn origin(from: &Option<Name>) -> String {
    from.as_ref().map_or("(no place)".into(), |from| name(from))
}

fn cause(step: &PlannedMove) -> String {
    step.spec.as_ref().map_or(step.reason.to_string(), |spec| format!("{} ({})", step.reason, name(spec)))
}

/// Such as `drain 4,812, makeRoom 37`.
fn reasons(wave: &Wave) -> String {
    if wave.moves.is_empty() {
        return "wait for the moves in progress".into();
    }
    let mut counts = BTreeMap::<Reason, usize>::new();
    wave.moves.iter().for_each(|step| *counts.entry(step.reason).or_default() += 1);
    counts.iter().map(|(reason, &count)| format!("{reason} {}", number(count as f64))).collect::<Vec<_>>().join(", ")
}
