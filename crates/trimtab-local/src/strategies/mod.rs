//! The ways in which a state spends one round. A strategy is one file, and a line in [`STYLES`].

mod anneal;
mod close;
mod construct;
mod division;
mod exact;
mod lower_peak;
mod multilevel;
mod openings;
mod reopen;
mod repair;
mod shake;
mod strategy;
mod survey;
mod thermostat;

pub(crate) use anneal::{DESCENT, POLISH};
pub(crate) use construct::{CONSTRUCT, CONSTRUCT_HASTILY};
pub(crate) use openings::Openings;
pub(crate) use shake::SHAKE;
pub(crate) use strategy::{Sharing, Strategy, Style};
pub(crate) use survey::Survey;

/// The styles that rounds choose among. Of those that suit a focus, the earlier are tried first.
pub(crate) const STYLES: &[Style] = &[
    multilevel::MULTILEVEL,
    exact::EXACT,
    reopen::REOPEN_FIRST,
    anneal::LOOSE_FIRST,
    reopen::REOPEN,
    close::CLOSE,
    repair::REPAIR,
    anneal::MOLTEN,
    anneal::FROM_PRICES,
    anneal::SOFT_FIRST,
    lower_peak::LOWER_PEAK,
    anneal::PLAIN_FIRST,
    anneal::LOOSE,
    anneal::PLAIN,
    anneal::SOFT,
    close::OVERFILL,
    shake::SHAKE,
    anneal::HOT,
];
