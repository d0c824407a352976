//! What an import and an export give, and what they say on the way.

use std::collections::BTreeMap;
use std::fmt::{self, Display};

use trimtab_model::{Diagnostic, Invalid, Problem};

use crate::words::listed;

/// A cluster's problem. With `{}`, it prints an account for a person, whose wording may change between releases.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Imported {
    /// The problem.
    pub problem: Problem,
    /// What was missing or amiss in the files, and what was done about it.
    pub warnings: Vec<Diagnostic>,
    pub(crate) account: Vec<String>,
}

impl Display for Imported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_lines(f, &self.account)
    }
}

/// The files that carry out a solution. With `{}`, it prints an account for a person.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Exported {
    /// Each file's name and text. There are none if there is nothing to do.
    pub files: Vec<(String, String)>,
    /// Whether they leave undone something that the problem asks for.
    pub is_partial: bool,
    pub(crate) account: Vec<String>,
}

impl Display for Exported {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_lines(f, &self.account)
    }
}

/// The names in a line come from a file, and must not steer a terminal.
fn write_lines(f: &mut fmt::Formatter<'_>, lines: &[String]) -> fmt::Result {
    lines.iter().try_for_each(|line| writeln!(f, "{}", line.replace(char::is_control, "\u{fffd}")))
}

/// What was assumed or left out.
#[derive(Default)]
pub(crate) struct Warnings(pub Vec<Diagnostic>);

impl Warnings {
    pub fn add(&mut self, message: impl Into<String>) {
        self.0.push(Diagnostic::new("", message));
    }

    /// Says `what` of all these, if there are any.
    pub fn about(&mut self, noun: &str, all: impl IntoIterator<Item = impl Display>, what: &str) {
        if let Some(message) = about(noun, all, what) {
            self.add(message);
        }
    }
}

/// Refuses all these for the reason `what`, if there are any.
pub(crate) fn refuse(noun: &str, all: impl IntoIterator<Item = impl Display>, what: &str) -> Result<(), Invalid> {
    about(noun, all, what).map_or(Ok(()), |message| Err(Invalid::new("", message)))
}

fn about(noun: &str, all: impl IntoIterator<Item = impl Display>, what: &str) -> Option<String> {
    let mut all = all.into_iter().peekable();
    all.peek().is_some().then(|| format!("{}: {what}", listed(noun, all)))
}

pub(crate) fn grouped<K: Ord, V>(pairs: impl Iterator<Item = (K, V)>) -> BTreeMap<K, Vec<V>> {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    pairs.for_each(|(key, value)| groups.entry(key).or_default().push(value));
    groups
}
