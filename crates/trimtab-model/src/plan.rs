//! An order in which to carry out moves.

use std::fmt;

use serde::{Serialize, Serializer, ser::SerializeMap};

use crate::suggest::quoted;
use crate::words::{counted, number};
use crate::{Map, Measure, Name, PlanLimits, Violation, document::FORMAT};

/// The most broken constraints that a warning names.
const MOST_NAMED: usize = 3;

/// Moves in a safe order. Each may start when those that it waits for have finished, or else wave after wave.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Plan {
    /// The [`Problem::digest`](crate::Problem::digest) of the problem that it is for, if that is known.
    pub problem_digest: Option<String>,
    /// The waves, in order. Moves in progress are in none of them, and run with the first.
    pub waves: Vec<Wave>,
    /// The moves for which no safe order was found. They are in no wave.
    pub blocked: Vec<Blocked>,
    /// What is wrong after the last wave. It is `None` only if the plan was read from a file that does not say.
    pub ending: Option<Ending>,
    /// The partitions of copies that were allowed to move several at a time, and how many.
    pub max_per_group: Map<u32>,
    /// The limits that it was made under, besides those in the problem.
    pub limits: PlanLimits,
    /// What the dimensions of [`Wave::carried`] count, where the problem says.
    pub units: Map<Measure>,
    /// How long it takes, if there is a rate.
    pub timing: Option<Timing>,
    /// The goals that end worse than in the best assignment that was found, as no safe order leads there.
    pub cut_back: Vec<CutBack>,
    /// If it is the rest of an earlier plan, what has become of each of that plan's moves.
    pub resumed: Vec<EarlierMove>,
    /// By object, the containers to which a move has failed, and which it is not sent to again.
    pub ruled_out: Map<Vec<Name>>,
    /// How many more moves are blocked than are listed. A CSV file has only their number.
    pub unlisted_blocked: usize,
}

/// How long a [`Plan`] takes if each move starts as soon as it may.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Timing {
    /// Until the last move has finished.
    pub seconds: f64,
    /// No order of these moves takes less.
    pub least_seconds: f64,
    /// What makes that so, unless no move takes any time.
    pub bottleneck: Option<Bottleneck>,
}

/// The link or limit that a [`Plan`] is busiest on.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Bottleneck {
    /// Such as `rate disk=100MB`.
    pub limit: Name,
    /// The container, scope item or group, unless the limit is on the whole fleet.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub item: Option<Name>,
    /// `in` or `out`, if it is on what arrives or on what leaves.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub direction: Option<Name>,
}

/// A goal in which a [`Plan`] falls short.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CutBack {
    /// The goal's name.
    pub goal: Name,
    /// Its value at the start.
    pub start: f64,
    /// Its value where the plan ends.
    pub reached: f64,
    /// Its value in the assignment that could not be reached.
    pub wanted: f64,
}

/// A move of the plan that another resumes.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct EarlierMove {
    /// Its id, which it keeps if it is still to be made.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
    /// The object.
    pub object: Name,
    /// The container that it was to leave.
    pub from: Option<Name>,
    /// The container that it was to go to.
    pub to: Name,
    /// What has become of it.
    pub state: MoveState,
}

/// What has become of an [`EarlierMove`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum MoveState {
    /// The object has arrived.
    Done,
    /// The problem has it as a move in progress.
    InFlight,
    /// It was ruled out, the object has ended up elsewhere, or later moves have gone on without it.
    Failed,
    /// It is still safe, and is in the new plan.
    Safe,
    /// It is no longer safe, or no longer of use.
    #[default]
    Dropped,
}

impl MoveState {
    pub(crate) const ALL: [Self; 5] = [Self::Done, Self::InFlight, Self::Failed, Self::Safe, Self::Dropped];

    /// How a file writes it.
    pub fn as_str(self) -> &'static str {
        ["done", "inFlight", "failed", "safe", "dropped"][self as usize]
    }
}

impl Serialize for MoveState {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// What is wrong where a [`Plan`] ends.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Ending {
    /// The worst broken rows of each constraint that is not `SOFT`.
    pub violations: Vec<Violation>,
    /// The objects that have no place.
    pub unplaced: Vec<Name>,
}

impl Plan {
    /// Whether it is known to leave nothing undone: it is complete, and ends with everything placed and no constraint
    /// broken that is not `SOFT`. This is when the command exits with 0.
    pub fn is_ok(&self) -> bool {
        self.ending.is_some() && self.warning().is_none()
    }

    /// What it leaves undone, in one sentence.
    pub fn warning(&self) -> Option<String> {
        let (mut faults, nothing) = (Vec::new(), Ending::default());
        let Ending { violations, unplaced } = self.ending.as_ref().unwrap_or(&nothing);
        if !self.is_complete() {
            faults.push(format!(
                "is partial, with {} blocked",
                counted(self.blocked.len() + self.unlisted_blocked, "move")
            ));
        }
        let broken: Vec<_> = violations.chunk_by(|a, b| a.constraint == b.constraint).collect();
        if !broken.is_empty() {
            let mut names: Vec<_> = broken.iter().take(MOST_NAMED).map(|rows| quoted(&rows[0].constraint)).collect();
            names.extend(
                (broken.len() > MOST_NAMED).then(|| format!("{} more", number((broken.len() - MOST_NAMED) as f64))),
            );
            faults.push(format!("ends with {} broken", names.join(" and ")));
        }
        if !unplaced.is_empty() {
            faults.push(format!("leaves {} unplaced", counted(unplaced.len(), "object")));
        }
        (!faults.is_empty()).then(|| format!("The plan {}.", faults.join(", and ")))
    }

    /// Whether it ends at its target, as nothing is blocked. The target may break a rule: see [`Self::is_ok`].
    pub fn is_complete(&self) -> bool {
        self.blocked.is_empty() && self.unlisted_blocked == 0
    }

    /// By dimension, the summed sizes of all its moves. An object that parks counts each time.
    pub fn carried(&self) -> Map<f64> {
        let mut all = Map::new();
        for (dimension, size) in self.waves.iter().flat_map(|wave| &wave.carried) {
            all.insert(dimension, size + all.get(dimension).unwrap_or(&0.0));
        }
        all
    }

    /// The moves of all the waves, in order.
    pub fn moves(&self) -> impl Iterator<Item = &PlannedMove> + Clone {
        self.waves.iter().flat_map(|wave| &wave.moves)
    }
}

impl Serialize for Plan {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("format", &FORMAT)?;
        map.serialize_entry("status", if self.is_complete() { "complete" } else { "partial" })?;
        if self.ending.is_some() {
            map.serialize_entry("ok", &self.is_ok())?;
            self.warning().map_or(Ok(()), |warning| map.serialize_entry("warning", &warning))?;
        }
        if let Some(digest) = &self.problem_digest {
            map.serialize_entry("problemDigest", digest)?;
        }
        if let Some(timing) = &self.timing {
            map.serialize_entry("seconds", &timing.seconds)?;
            map.serialize_entry("leastSeconds", &timing.least_seconds)?;
            entry_unless(&mut map, timing.bottleneck.is_none(), "bottleneck", &timing.bottleneck)?;
        }
        let carried = self.carried();
        entry_unless(&mut map, carried.is_empty(), "carried", &carried)?;
        entry_unless(&mut map, self.units.is_empty(), "units", &self.units)?;
        entry_unless(&mut map, self.limits.is_empty(), "limits", &self.limits)?;
        entry_unless(&mut map, self.max_per_group.is_empty(), "maxPerGroup", &self.max_per_group)?;
        entry_unless(&mut map, self.cut_back.is_empty(), "cutBack", &self.cut_back)?;
        entry_unless(&mut map, self.ruled_out.is_empty(), "ruledOut", &self.ruled_out)?;
        entry_unless(&mut map, self.unlisted_blocked == 0, "unlistedBlocked", &self.unlisted_blocked)?;
        if let Some(ending) = &self.ending {
            map.serialize_entry("violations", &ending.violations)?;
            map.serialize_entry("unplaced", &ending.unplaced)?;
        }
        map.serialize_entry("blocked", &self.blocked)?;
        map.serialize_entry("waves", &self.waves)?;
        entry_unless(&mut map, self.resumed.is_empty(), "resumed", &self.resumed)?;
        map.end()
    }
}

fn entry_unless<M: SerializeMap>(
    map: &mut M,
    is_empty: bool,
    key: &str,
    value: &impl Serialize,
) -> Result<(), M::Error> {
    if is_empty { Ok(()) } else { map.serialize_entry(key, value) }
}

/// Moves that may run at once.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Wave {
    /// By dimension, the summed sizes of its moves.
    #[serde(skip_serializing_if = "Map::is_empty")]
    pub carried: Map<f64>,
    /// The moves. No object has two.
    pub moves: Vec<PlannedMove>,
}

impl Wave {
    /// A wave of these moves.
    pub fn new(moves: Vec<PlannedMove>) -> Self {
        Self { moves, carried: Map::new() }
    }
}

/// One move of a [`Plan`].
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct PlannedMove {
    /// Its number. In a plan that has only waves, no move has one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<u32>,
    /// The object.
    pub object: Name,
    /// The container that it leaves, or `None` if it has had no place so far.
    pub from: Option<Name>,
    /// The container that it goes to.
    pub to: Name,
    /// Why it moves.
    pub reason: Reason,
    /// The name of the constraint or goal behind the reason, if there is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spec: Option<Name>,
    /// The moves that must have finished before it starts, if it has an id.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub after: Option<Vec<u32>>,
    /// Whether it must also wait for the problem's moves in progress.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub after_in_progress: bool,
    /// The moves that share this number must start together, once all of them may.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub step: Option<u32>,
    /// If there is a rate, the second at which it can start.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub start: Option<f64>,
    /// If there is a rate, how long it takes.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
}

impl PlannedMove {
    /// A move whose reason is not known.
    pub fn new(object: impl Into<Name>, from: Option<Name>, to: impl Into<Name>) -> Self {
        Self { object: object.into(), from, to: to.into(), ..Self::default() }
    }
}

/// Why a move is in a [`Plan`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Reason {
    /// The object had no place.
    Place,
    /// A constraint wants its container emptied.
    Drain,
    /// It helps a constraint that is broken at the start.
    Repair,
    /// Another move needs it out of the way.
    MakeRoom,
    /// A constraint allows other moves only with this one.
    Accompany,
    /// It improves a goal.
    Improve,
    /// It waits here for a later wave, to break a cycle.
    Park,
    /// It was parked, and goes back to where it started.
    Return,
    /// The target has it, though no constraint or goal gains by it.
    Requested,
    /// A file gave no reason, or one that this release does not know.
    #[default]
    Unknown,
}

impl Reason {
    const KNOWN: [Self; 9] = [
        Self::Place,
        Self::Drain,
        Self::Repair,
        Self::MakeRoom,
        Self::Accompany,
        Self::Improve,
        Self::Park,
        Self::Return,
        Self::Requested,
    ];

    /// How a file writes it.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Place => "place",
            Self::Drain => "drain",
            Self::Repair => "repair",
            Self::MakeRoom => "makeRoom",
            Self::Accompany => "accompany",
            Self::Improve => "improve",
            Self::Park => "park",
            Self::Return => "return",
            Self::Requested => "requested",
            Self::Unknown => "unknown",
        }
    }

    /// The reason that a file writes so, or else [`Self::Unknown`].
    pub fn named(name: &str) -> Self {
        Self::KNOWN.into_iter().find(|reason| reason.as_str() == name).unwrap_or_default()
    }
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for Reason {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

/// A move for which no safe order was found.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Blocked {
    /// The object.
    pub object: Name,
    /// The container that it is in after the last wave, if any.
    pub from: Option<Name>,
    /// The container that the target has it in.
    pub to: Name,
    /// The row that the move would break if it ran by itself after the last wave.
    pub row: Violation,
    /// Whether the row's load counts objects at both ends of their moves.
    pub in_flight: bool,
}

impl Blocked {
    /// What stands for the constraint in the row of a move for which there was no time.
    #[doc(hidden)]
    pub const TIME_LIMIT: &str = "time limit";

    /// Whether no order was found only because planning had reached its time limit.
    pub fn is_out_of_time(&self) -> bool {
        self.row == Violation::new(Self::TIME_LIMIT, 0.0, 0.0)
    }
}
