//! Sharing the work among neighbourhoods by what each has lately achieved with it.

use trimtab_model::ObjectId;

use super::chain::{Chain, Push};
use super::container::Empty;
use super::kind::{Neighbourhood, Reach};
use super::shift::Shift;
use super::swap::{Swap, TwoForOne};
use super::unit::Unit;
use crate::destinations::{AnyOther, Beside, Best, Home, Preferred};
use crate::params::portfolio::{EXPLORATION, FIRST_SHARE, LEARNING, URGENCY, WHEEL};
use crate::select::{Any, Away, Blind, Costly, InBrokenRow, Purpose, Suspect};
use crate::state::SearchState;

/// Every move that the search makes.
const NEIGHBOURHOODS: &[Neighbourhood] = &[
    Neighbourhood(&Shift, &Costly, &Best),
    Neighbourhood(&Shift, &Any, &Best),
    Neighbourhood(&Shift, &Away, &Best),
    Neighbourhood(&Shift, &InBrokenRow, &Best),
    Neighbourhood(&Shift, &InBrokenRow, &AnyOther),
    Neighbourhood(&Shift, &Suspect, &Best),
    Neighbourhood(&Shift, &Blind, &Best),
    Neighbourhood(&Shift, &Any, &Beside),
    Neighbourhood(&Shift, &InBrokenRow, &Beside),
    Neighbourhood(&Shift, &Suspect, &Beside),
    Neighbourhood(&Swap::WithAny, &Costly, &AnyOther),
    Neighbourhood(&Swap::WithAny, &Any, &AnyOther),
    Neighbourhood(&Swap::WithAny, &Any, &Preferred),
    Neighbourhood(&Swap::WithAny, &Any, &Beside),
    Neighbourhood(&Swap::WithAny, &Away, &Home),
    Neighbourhood(&Swap::WithAny, &InBrokenRow, &AnyOther),
    Neighbourhood(&Swap::WithAny, &InBrokenRow, &Best),
    Neighbourhood(&Swap::WithAny, &InBrokenRow, &Preferred),
    Neighbourhood(&Swap::WithAny, &InBrokenRow, &Beside),
    Neighbourhood(&Swap::WithAny, &Suspect, &AnyOther),
    Neighbourhood(&Swap::WithAny, &Suspect, &Preferred),
    Neighbourhood(&Swap::WithAny, &Suspect, &Beside),
    Neighbourhood(&Swap::WithAny, &Blind, &AnyOther),
    Neighbourhood(&Swap::WithGuest, &Away, &AnyOther),
    Neighbourhood(&Swap::WithGuest, &Away, &Home),
    Neighbourhood(&Swap::WithGuest, &Costly, &AnyOther),
    Neighbourhood(&TwoForOne, &Costly, &AnyOther),
    Neighbourhood(&TwoForOne, &InBrokenRow, &AnyOther),
    Neighbourhood(&Chain, &Costly, &Best),
    Neighbourhood(&Chain, &Away, &Home),
    Neighbourhood(&Chain, &Any, &Preferred),
    Neighbourhood(&Chain, &Any, &AnyOther),
    Neighbourhood(&Chain, &Any, &Beside),
    Neighbourhood(&Chain, &InBrokenRow, &Best),
    Neighbourhood(&Chain, &Suspect, &AnyOther),
    Neighbourhood(&Push, &Costly, &Best),
    Neighbourhood(&Push, &Suspect, &AnyOther),
    Neighbourhood(&Empty::Scattering, &Any, &AnyOther),
    Neighbourhood(&Empty::Merging, &Any, &AnyOther),
    Neighbourhood(&Unit::Shift, &Any, &Beside),
    Neighbourhood(&Unit::Shift, &Any, &Preferred),
    Neighbourhood(&Unit::Shift, &Away, &Home),
    Neighbourhood(&Unit::Shift, &Costly, &Best),
    Neighbourhood(&Unit::Shift, &Suspect, &Beside),
    Neighbourhood(&Unit::Shift, &InBrokenRow, &Beside),
    Neighbourhood(&Unit::Shift, &InBrokenRow, &Best),
    Neighbourhood(&Unit::Swap, &Any, &AnyOther),
    Neighbourhood(&Unit::Swap, &Suspect, &Beside),
    Neighbourhood(&Unit::Swap, &InBrokenRow, &Beside),
    Neighbourhood(&Unit::Swap, &InBrokenRow, &AnyOther),
];

struct Record {
    neighbourhood: Neighbourhood,
    /// Since the last review.
    tries: f64,
    work: f64,
    gain: f64,
    work_per_try: f64,
    share: f64,
}

pub(crate) struct Portfolio {
    records: Vec<Record>,
    wheel: Vec<u8>,
}

impl Portfolio {
    /// The neighbourhoods that can be of use to a state, among those whose purpose `is_wanted`.
    pub fn new(state: &SearchState, is_wanted: impl Fn(Purpose) -> bool) -> Self {
        let useful = NEIGHBOURHOODS.iter().copied().filter(|it| is_wanted(it.1.purpose()) && it.applies(state));
        let record = |neighbourhood: Neighbourhood| {
            let share = if neighbourhood.0.reach() == Reach::One { 1.0 } else { FIRST_SHARE };
            Record { neighbourhood, tries: 0.0, work: 0.0, gain: 0.0, work_per_try: neighbourhood.first_work(), share }
        };
        let mut portfolio = Self { records: useful.map(record).collect(), wheel: Vec::new() };
        portfolio.review(false);
        portfolio
    }

    /// Tries one neighbourhood, and gives the cost of the move if it made one. `threshold` is the most that a move of an
    /// object may cost, and `credit` what the neighbourhood has earned by a move of that cost.
    #[inline]
    pub fn attempt(
        &mut self,
        state: &mut SearchState,
        threshold: impl FnOnce(&SearchState, ObjectId) -> f64,
        credit: impl FnOnce(f64) -> f64,
    ) -> Option<f64> {
        let record = &mut self.records[usize::from(self.wheel[state.random.below(self.wheel.len())])];
        let before = state.spent.work;
        let cost = record.neighbourhood.attempt_within(state, threshold);
        record.tries += 1.0;
        record.work += (state.spent.work - before) as f64;
        record.gain += cost.map_or(0.0, credit).max(0.0);
        cost
    }

    /// Shifts work towards the neighbourhoods that have gained most for theirs.
    pub fn review(&mut self, favours_suspects: bool) {
        let rate = |record: &Record| if record.gain > 0.0 { record.gain / record.work } else { 0.0 };
        let (rates, shares) = self.records.iter().fold((0.0, 0.0), |sum, r| (sum.0 + rate(r), sum.1 + r.share));
        let even = 1.0 / self.records.len() as f64;
        for record in &mut self.records {
            let earned = if rates > 0.0 { rate(record) / rates } else { even };
            let learning = if rates > 0.0 { LEARNING } else { LEARNING / 8.0 };
            record.share = (1.0 - learning) * record.share / shares + learning * earned;
            if record.tries > 0.0 {
                record.work_per_try += 0.25 * ((record.work / record.tries).max(150.0) - record.work_per_try);
            }
            (record.tries, record.work, record.gain) = (0.0, 0.0, 0.0);
        }
        let favour = |record: &Record| {
            if favours_suspects && record.neighbourhood.1.purpose() == Purpose::ImprovingRest { URGENCY } else { 0.0 }
        };
        let odds = |record: &Record| (record.share + EXPLORATION * even + favour(record)) / record.work_per_try;
        let total: f64 = self.records.iter().map(odds).sum();
        self.wheel.clear();
        for (record, position) in self.records.iter().zip(0..) {
            let slots = (odds(record) / total * WHEEL as f64).round().max(1.0);
            self.wheel.extend(std::iter::repeat_n(position, slots as usize));
        }
    }
}
