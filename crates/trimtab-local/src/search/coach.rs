//! Choosing how each round on one focus is spent, from the lanes and from how the earlier rounds went.

use std::sync::Arc;

use trimtab_eval::{Bend, Lane};
use trimtab_ir::MapOp;

use crate::dice::Dice;
use crate::market::Prices;
use crate::rounds::{Heat, Recipe, Style, is_charge_on, is_hinge, knob};
use crate::walker::{Focus, Walker};

/// Each round has this many times the work of the last.
const GROWTH: f64 = 2.5;
/// Annealing needs about this much work for each object before it can beat a descent,
const ANNEALING_WORK: u64 = 600;
/// and this much before its failing to says anything about longer rounds.
const TELLING_WORK: u64 = 8000;
/// Up to this many objects, a shake has a fair chance of hitting the ones that matter.
const FEW_OBJECTS: usize = 64;

#[derive(Clone, Debug)]
pub(super) struct Coach {
    pub focus: Focus,
    /// The work of the next round.
    pub work: u64,
    /// Rounds since the last that gained.
    pub stale: u32,
    pub prices: Option<Arc<Prices>>,
    rounds: u32,
    objects: u64,
    /// The styles that suit the focus, the most promising first.
    styles: Vec<Style>,
    dice: Dice,
}

impl Coach {
    pub fn new(focus: Focus, objects: usize, work: u64, dice: Dice) -> Self {
        Self { focus, work, stale: 0, prices: None, rounds: 0, objects: objects as u64, styles: Vec::new(), dice }
    }

    pub fn is_new(&self) -> bool {
        self.rounds == 0
    }

    /// Whether a round of this much work is one for annealing, which needs the prices.
    pub fn is_ripe(&self, work: u64) -> bool {
        self.rounds >= 2 && work >= knob("RIPE", ANNEALING_WORK as f64) as u64 * self.objects
            || self.rounds == 1 && work >= TELLING_WORK * self.objects
    }

    /// Takes the prices of the focus, which say more about the styles that suit it.
    pub fn inform(&mut self, prices: Prices) {
        self.prices = Some(Arc::new(prices));
        self.styles.clear();
    }

    /// A higher focus has gained, which may have undone this one's work, and has outdated its prices.
    pub fn unsettle(&mut self) {
        (self.stale, self.prices) = (0, None);
    }

    /// One for each of `count` walkers.
    pub fn recipes(&mut self, leader: &Walker, count: usize, is_last: bool) -> Vec<Recipe> {
        let focus = self.focus;
        if self.is_new() {
            return vec![Recipe { focus, style: Style::Construct }; count];
        }
        if self.styles.is_empty() && (self.rounds >= 2 || is_last || self.prices.is_some()) {
            self.styles = self.suitable_styles(leader);
        }
        let first = match self.styles.first() {
            None if focus != Focus::Repair && Survey::of(leader, focus, None).has_openings => Style::Squeeze,
            None => Style::Anneal(Heat::NONE),
            Some(&first) => first,
        };
        // The others try the runners-up, except that in the last round half of them back the favourite.
        let style = |at: usize| match self.styles.get(if is_last { at / 2 } else { at } % self.styles.len().max(1)) {
            Some(&style) if at > 0 => style,
            _ => first,
        };
        let styles: Vec<_> = (0..count).map(style).collect();
        styles
            .into_iter()
            .enumerate()
            .map(|(at, style)| Recipe { focus, style: self.varied(style, at > 0 || self.stale > 1) })
            .collect()
    }

    fn varied(&mut self, style: Style, varies: bool) -> Style {
        let Style::Anneal(heat) = style else { return style };
        let mut factor = |spread: f64| if varies { spread.powf(2.0 * self.dice.fraction() - 1.0) } else { 1.0 };
        let firmness = if heat.firmness < 1.0 { (heat.firmness * factor(3.0)).min(0.5) } else { 1.0 };
        Style::Anneal(Heat { rate: (heat.rate * factor(4.0)).min(0.4), firmness, ..heat })
    }

    fn suitable_styles(&self, leader: &Walker) -> Vec<Style> {
        let survey = Survey::of(leader, self.focus, self.prices.as_deref());
        let plain = Heat { rate: knob("PHEAT", 0.03), is_guided: true, ..Heat::NONE };
        let soft = Heat {
            rate: knob("HEAT", 0.01),
            firmness: knob("FIRM", 0.03),
            is_relaxed: survey.has_prices_on_limits,
            ..plain
        };
        let (is_repair, is_market) = (self.focus == Focus::Repair, survey.has_prices_on_limits);
        let styles = [
            (survey.has_openings && !is_repair, Style::Squeeze),
            (!is_repair && (survey.has_hinges || is_market && !leader.rest_matters()), Style::Anneal(soft)),
            (true, Style::Anneal(plain)),
            (!is_repair && !survey.has_hinges && is_market && leader.rest_matters(), Style::Anneal(soft)),
            (survey.has_limits && !is_repair, Style::Anneal(Heat { is_relaxed: true, ..plain })),
            (survey.has_limits && !survey.has_openings && !survey.has_hinges, Style::Squeeze),
            (self.objects <= FEW_OBJECTS as u64, Style::Shake),
            (true, Style::Anneal(Heat { rate: 0.2, is_guided: false, ..plain })),
        ];
        let styles: Vec<_> = styles.into_iter().filter(|style| style.0).map(|style| style.1).collect();
        if knob("STYLE", -1.0) >= 0.0 {
            return vec![styles[knob("STYLE", -1.0) as usize]];
        }
        styles
    }

    /// Takes note of a round of `work`. `winner` is the position of the recipe that gained most, if any gained.
    pub fn learn(&mut self, recipes: &[Recipe], work: u64, winner: Option<usize>) {
        self.rounds += 1;
        self.stale = if winner.is_some() { 0 } else { self.stale + 1 };
        if recipes[0].style != Style::Construct {
            self.work = (self.work as f64 * GROWTH) as u64;
        }
        if self.styles.len() < 2 || work < TELLING_WORK * self.objects {
            return;
        }
        let tried = recipes.len().min(self.styles.len());
        match winner.map(|winner| winner % self.styles.len()) {
            // The favourite has another rival next time.
            Some(0) => self.styles[1..].rotate_left(tried - 1),
            Some(rival) => self.styles.swap(0, rival),
            None if tried > 1 && self.stale < 2 => self.styles[1..].rotate_left(tried - 1),
            None => self.styles.rotate_left(1),
        }
    }
}

/// What the lanes hold, as the walker weighs them for the focus.
struct Survey {
    has_limits: bool,
    /// Hinges that are the focus's own cost, and that nothing says must hold.
    has_hinges: bool,
    /// Charges for using a place at all, beside limits on how much it takes.
    has_openings: bool,
    has_prices_on_limits: bool,
}

impl Survey {
    fn of(walker: &Walker, focus: Focus, prices: Option<&Prices>) -> Self {
        let lanes = walker.engine.screen().lanes();
        let bends = || lanes.iter().flat_map(|lane| lane.bends().iter().map(move |bend| (lane, bend)));
        let own = || bends().filter(|(_, bend)| bend.channel == Some(focus.channel()));
        let is_charged = |lane: &Lane, bend: &Bend| lane.bends().iter().any(|other| is_charge_on(other, bend));
        let is_opening = |lane: &Lane, bend: &Bend| {
            bend.op == Some(MapOp::Step)
                && !lane.bends().iter().any(|line| line.op.is_none() && is_charge_on(bend, line))
                && !lane.bends().iter().any(|hinge| is_hinge(hinge) && is_charge_on(bend, hinge))
        };
        let is_priced = |at: usize, lane: &Lane, prices: &Prices| {
            let binding = lane.bends().iter().enumerate().filter(|(_, bend)| bend.is_limit() || is_charged(lane, bend));
            binding.into_iter().any(|(bend, _)| (0..lane.keys()).any(|key| prices.of(at, bend, key) > 0.0))
        };
        let has_limits = bends().any(|(_, bend)| bend.is_limit() && is_hinge(bend));
        Self {
            has_limits,
            has_hinges: own().any(|(lane, bend)| is_hinge(bend) && !is_charged(lane, bend)),
            has_openings: has_limits && own().any(|(lane, bend)| is_opening(lane, bend)),
            has_prices_on_limits: prices
                .is_some_and(|prices| lanes.iter().enumerate().any(|(at, lane)| is_priced(at, lane, prices))),
        }
    }
}
