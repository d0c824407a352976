//! An account of an export, and the commands that run it.

use std::fmt;
use std::path::Path;

use trimtab_model::words::{counted, number};

use super::files::{ELECTION, ROLLBACK, UNDO, part_name};
use super::{Reassignment, Wave};
use crate::words::size;

const MOST_WAVES: usize = 20;
/// In bytes a second: a start that few networks will feel.
const THROTTLE: u64 = 50_000_000;

fn copied<'a>(waves: impl IntoIterator<Item = &'a Wave, IntoIter: Clone>) -> String {
    let waves = waves.into_iter();
    let bytes = waves.clone().filter_map(|wave| wave.bytes).reduce(|a, b| a + b);
    let replicas = counted(waves.map(|wave| wave.copies).sum(), "replica");
    bytes.map_or(replicas.clone(), |bytes| format!("{replicas}, {}", size(bytes)))
}

/// An account for a person, whose wording may change between releases.
impl fmt::Display for Reassignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [before, after] = self.leaders.map(|(least, most)| match least == most {
            true => number(most as f64),
            false => format!("{} to {}", number(least as f64), number(most as f64)),
        });
        for row in &self.broken {
            writeln!(f, "Left undone: at the end, the SOFT constraint {row}.")?;
        }
        if self.is_empty() {
            return writeln!(f, "Nothing has to change. Preferred leaders on a broker: {after}.");
        }
        writeln!(f, "To copy: {}. It takes {}.", copied(&self.waves), counted(self.waves.len(), "wave"))?;
        if let drops @ 1.. = self.waves.iter().map(|wave| wave.drops).sum() {
            writeln!(f, "To drop: {}. Going back would copy them again.", counted(drops, "replica"))?;
        }
        let changed = counted(self.elections.iter().map(Vec::len).sum(), "change");
        writeln!(f, "Preferred leaders on a broker: {before} before, and {after} after {changed}.\n")?;
        for (at, wave) in self.waves.iter().enumerate().take(MOST_WAVES) {
            let leaders = || format!("only the leader of {}; nothing is copied", counted(wave.file.len(), "partition"));
            let what = match (wave.copies, wave.drops) {
                (0, 0) => leaders(),
                (_, 0) => copied([wave]),
                (0, drops) => format!("drops {}", counted(drops, "replica")),
                (_, drops) => format!("{}; drops {}", copied([wave]), number(drops as f64)),
            };
            writeln!(f, "  {}   {what}{}", self.wave_name(at), if at < self.repairs { "; a repair" } else { "" })?;
        }
        if let more @ 1.. = self.waves.len().saturating_sub(MOST_WAVES) {
            writeln!(f, "  and {} more", number(more as f64))?;
        }
        Ok(())
    }
}

impl Reassignment {
    /// For a person: the commands that run the export, once it has been written to `folder`.
    pub fn instructions(&self, folder: impl AsRef<Path>) -> String {
        if self.is_empty() {
            return String::new();
        }
        let path = |name: &str| for_shell(&folder.as_ref().join(name).to_string_lossy());
        let server = "--bootstrap-server \"$KAFKA\"";
        let reassign = |name: &str, action: &str| {
            format!("  kafka-reassign-partitions.sh {server} --reassignment-json-file {} --{action}", path(name))
        };
        let (wave, execute) = (self.wave_name(0), format!("execute --throttle {THROTTLE}"));
        let mut lines = vec![
            "Run the waves in order, with KAFKA set to a broker's host:port. The throttle is in bytes a second:".into(),
            reassign(&wave, &execute),
            "Before the next wave, repeat this until every partition is completed. That also lifts the throttle:"
                .into(),
            reassign(&wave, "verify"),
        ];
        let in_turn = |count| if count > 1 { format!(", with each of the {count} files in turn") } else { "".into() };
        if let count @ 1.. = self.elections.len() {
            let (election, file) = ("--election-type preferred --path-to-json-file", part_name(ELECTION, 0, count));
            lines.push(format!("After the last wave, let the new preferred leaders take over{}:", in_turn(count)));
            lines.push(format!("  kafka-leader-election.sh {server} {election} {}", path(&file)));
        }

        // A whole rollback names every partition that can be moving, so it cancels any wave.
        let (file, which) = match (self.repairs, self.rollback.len()) {
            (0, 1) => (part_name(ROLLBACK, 0, 1), "what is running"),
            _ => (wave, "the wave that is running, with that wave's file"),
        };
        lines.push(format!("\nTo stop or go back, first cancel {which}. Kafka starts nothing until then:"));
        lines.push(reassign(&file, "cancel"));
        if self.repairs == self.waves.len() {
            lines.push("There is no way back from a wave that is complete: it would drop good replicas.".into());
            return lines.join("\n") + "\n";
        }
        if self.repairs > 0 {
            let (last, next) = (self.wave_name(self.repairs - 1), self.wave_name(self.repairs));
            lines.push(format!("The repairs, up to {last}, are not undone. Go on only if {next} was started."));
        }
        let undo = format!("the files in {}: first those of the last wave that was started", path(UNDO));
        if let count @ 1.. = self.rollback.len() {
            lines.push(format!("Then go back, and verify as for a wave{}:", in_turn(count)));
            lines.push(reassign(&part_name(ROLLBACK, 0, count), &execute));
            lines.push(format!("Or go back wave by wave, with {undo}."));
        } else {
            lines.push(format!("Then run and verify {undo}."));
            lines.push(
                "There is no rollback file, as going straight back could overfill a disk or pass a limit.".into(),
            );
        }
        lines.join("\n") + "\n"
    }
}

/// A path as one word of a shell, on one line.
fn for_shell(path: &str) -> String {
    let path = if path.starts_with('-') { format!("./{path}") } else { path.replace(char::is_control, "?") };
    let is_plain = path.chars().all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c));
    if is_plain { path } else { format!("'{}'", path.replace('\'', r"'\''")) }
}
