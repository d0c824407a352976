//! Choosing how each round on one focus is spent, from how the earlier ones went.

use std::sync::Arc;

use crate::params::scheduler::{
    BARREN_GAIN, BARREN_ROUNDS, CONCLUSIVE_WORK, CONVERGED_WORK, COSTLY_WORK, GROWTH, LARGE_GAIN, LEAST_WORK,
    PATIENT_STALE_ROUNDS, PRICED_WORK, REPRICING, STALE_ROUNDS, TELLING_WORK, WORK_PER_OBJECT,
};
use crate::random::Random;
use crate::state::{Focus, SearchState};
use crate::strategies::{CONSTRUCT, CONSTRUCT_HASTILY, DESCENT, POLISH, SHAKE, STYLES, Sharing, Style, Survey};
use crate::structure::Prices;

pub(crate) struct Scheduler {
    pub focus: Focus,
    /// The work of the next round.
    pub work: u64,
    pub prices: Option<Arc<Prices>>,
    priced_at: u64,
    /// Whether the bound that needs no prices is known.
    pub is_counted: bool,
    rounds: u32,
    has_raced: bool,
    /// The share that the last round took off the value.
    pub last_gain: f64,
    /// The most work that a round has been planned with.
    longest: u64,
    has_had_last_round: bool,
    /// Rounds since the last that gained.
    stale: u32,
    /// Rounds since the last that gained anything at all.
    barren: u32,
    objects: u64,
    /// The styles that suit the focus, the most promising first.
    styles: Vec<Style>,
    /// The same, in their order before any had been tried.
    suitable: Vec<Style>,
    random: Random,
}

impl Scheduler {
    pub fn new(focus: Focus, objects: usize, random: Random) -> Self {
        let (objects, work) = (objects as u64, LEAST_WORK + WORK_PER_OBJECT * objects as u64);
        Self {
            focus,
            work,
            prices: None,
            priced_at: 0,
            is_counted: false,
            rounds: 0,
            has_raced: false,
            last_gain: 0.0,
            longest: 0,
            has_had_last_round: false,
            stale: 0,
            barren: 0,
            objects,
            styles: Vec::new(),
            suitable: Vec::new(),
            random,
        }
    }

    pub fn is_new(&self) -> bool {
        self.rounds == 0
    }

    /// Whether styles have been compared, and the last round gained so much that more of the same is the best use of time.
    pub fn is_far_from_done(&self) -> bool {
        self.has_raced && self.last_gain > LARGE_GAIN
    }

    /// Whether it has had a round after the first pass and the descent.
    pub fn has_annealed(&self) -> bool {
        self.rounds > 2
    }

    pub fn has_had_telling_round(&self) -> bool {
        self.is_telling(self.longest)
    }

    /// Whether rounds that are long enough to tell have stopped gaining.
    pub fn has_stalled(&self) -> bool {
        self.stale >= STALE_ROUNDS && self.is_telling(self.work)
    }

    /// Whether one of the last two rounds gained, or there have not been two.
    pub fn is_gaining(&self) -> bool {
        self.stale < 2
    }

    pub fn has_had_last_round(&self) -> bool {
        self.has_had_last_round
    }

    /// The scheduler with the lowest goes next. So each focus has its turn, and a short run leaves none untouched.
    pub fn turn(&self) -> impl Ord + use<> {
        (self.work, !self.is_new(), self.focus)
    }

    /// From 0 to 1: how much the next round would keep the user waiting.
    pub fn costliness(&self) -> f64 {
        (self.work as f64 / COSTLY_WORK as f64).min(1.0)
    }

    /// Whether more rounds are unlikely to be worth their time. `is_close` says that little is left to gain.
    pub fn has_converged(&self, has_no_limit: bool, is_close: bool) -> bool {
        // Giving up on feasibility is the worst end, so that waits longer.
        let patience = match (has_no_limit, self.focus) {
            (false, _) => PATIENT_STALE_ROUNDS,
            (true, Focus::Repair) => STALE_ROUNDS + 3,
            (true, _) if self.work > COSTLY_WORK && self.work > CONCLUSIVE_WORK * self.objects => STALE_ROUNDS / 2,
            (true, _) if self.work > COSTLY_WORK && self.is_barren() => BARREN_ROUNDS,
            (true, _) => STALE_ROUNDS,
        };
        (has_no_limit && is_close) || (self.stale >= patience && self.work > CONVERGED_WORK)
    }

    fn is_barren(&self) -> bool {
        self.barren >= BARREN_ROUNDS && !self.suitable.first().is_some_and(|first| first.needs_patience)
    }

    /// Whether it is time to find the prices, before a round of `work`.
    pub fn wants_prices(&self, work: u64, is_last: bool) -> bool {
        let needed = if self.rounds >= 2 || is_last { PRICED_WORK } else { CONCLUSIVE_WORK };
        match &self.prices {
            None => work >= needed * self.objects,
            Some(prices) => !prices.is_settled && work >= REPRICING * self.priced_at,
        }
    }

    /// Takes the prices found before a round of `work`.
    pub fn inform(&mut self, prices: Prices, work: u64) {
        (self.priced_at, self.prices) = (work, Some(Arc::new(prices)));
    }

    /// A higher focus has gained, which may have undone this one's work, and has outdated its prices.
    pub fn unsettle(&mut self) {
        (self.stale, self.barren, self.prices, self.is_counted) = (0, 0, None, false);
    }

    /// Whether a round of this much work shows which of two styles is the better.
    pub fn is_telling(&self, work: u64) -> bool {
        work >= (TELLING_WORK * self.objects).max(CONVERGED_WORK)
    }

    /// Finds the styles that suit a round of `work`. `leader` must be turned to the focus.
    pub fn survey(&mut self, leader: &SearchState, work: u64) {
        let survey = Survey::of(leader, work.max(self.longest));
        self.longest = work.max(self.longest);
        let suitable: Vec<_> = STYLES.iter().copied().filter(|style| (style.suits)(&survey)).collect();
        if suitable != self.suitable {
            (self.styles, self.suitable, self.has_raced) = (suitable.clone(), suitable, false);
        }
    }

    /// Whether the threads can share the next round, as far as its style goes.
    pub fn favourite_can_be_shared(&self) -> bool {
        self.has_had_last_round || self.styles.first().is_none_or(|style| style.sharing != Sharing::None)
    }

    /// The styles of the next round: one for each of `count` threads.
    pub fn choose(&mut self, count: usize, is_last: bool, is_hasty: bool) -> Vec<Style> {
        let Some(&first_choice) = self.suitable.first() else {
            return vec![if is_hasty { CONSTRUCT_HASTILY } else { CONSTRUCT }; count];
        };
        if std::mem::replace(&mut self.has_had_last_round, is_last) && is_last {
            return vec![POLISH; count];
        } else if self.rounds == 1 && !is_last && !self.styles[0].skips_descent {
            return vec![DESCENT; count];
        }
        // A small problem converges before its rounds are long enough for a race, so shaking gets its turns here.
        if !is_last && !self.stale.is_multiple_of(2) && self.styles.contains(&SHAKE) {
            return vec![SHAKE; count];
        }
        let has_rival_gained = self.stale == 0 && self.styles[0] != first_choice;
        let can_run = count > 1 || first_choice.sharing != Sharing::None;
        let is_patient = first_choice.needs_patience && can_run && !(has_rival_gained && first_choice.skips_descent);
        // The others try the runners-up. The last round is so much longer that the first choice may win it after all.
        let style = |at: usize| {
            let style = match (is_last, at) {
                (true, 0) if is_patient => first_choice,
                (true, 1) if is_patient && first_choice.sharing == Sharing::None => {
                    self.suitable[1 % self.suitable.len()]
                }
                // A second try of a style that has no settings to vary would be worth less than another style.
                (true, 1) if first_choice == self.styles[0] && first_choice.sharing == Sharing::None => {
                    self.styles[1 % self.styles.len()]
                }
                (true, 1) => first_choice,
                _ => self.styles[if is_last { at / 2 } else { at } % self.styles.len()],
            };
            if at > 0 || self.stale > 1 { style.varied(&mut self.random) } else { style }
        };
        (0..count).map(style).collect()
    }

    /// Takes note of a round of `work` that took a `share` off the value. `winner` is the position of the style that
    /// gained most, if any gained enough.
    pub fn learn(&mut self, tried: &[Style], work: u64, winner: Option<usize>, share: f64) {
        self.barren = if share > BARREN_GAIN { 0 } else { self.barren + 1 };
        if !self.is_new() {
            self.work = (self.work as f64 * GROWTH) as u64;
        }
        (self.rounds, self.last_gain) = (self.rounds + 1, share);
        self.stale = if winner.is_some() { 0 } else { self.stale + 1 };
        let is_fair = tried.iter().all(|style| work >= style.telling_work * self.objects);
        if self.styles.len() < 2 || !self.is_telling(work) || !is_fair || tried.iter().all(|style| *style == SHAKE) {
            return;
        }
        self.has_raced |= tried.len() > 1;
        let rivals = tried.len().min(self.styles.len()) - 1;
        match winner.map(|winner| winner % self.styles.len()) {
            Some(rival) if rival > 0 => self.styles.swap(0, rival),
            None if work >= CONCLUSIVE_WORK * self.objects && (rivals == 0 || self.stale > 1) => {
                self.styles.rotate_left(1)
            }
            // The favourite has other rivals next time.
            _ => self.styles[1..].rotate_left(rivals),
        }
    }
}
