//! Taking back the moves that gain nothing.

use std::cmp::Ordering;

use trimtab_eval::{BATCH, Channel, Move};
use trimtab_model::ObjectId;

use crate::walker::{Focus, Walker};

impl Walker {
    /// Sends objects home, alone or in trade for a guest there, while that costs nothing. Stops early if `is_over`.
    pub fn tidy(&mut self, is_over: impl Fn() -> bool) {
        let top = self.scales.levels.first().map_or(Focus::Repair, |&level| Focus::Level(level));
        let focus = if self.engine.is_feasible() { top } else { Focus::Repair };
        self.turn_to(focus, 0.0);
        let mut changes = vec![0.0; Channel::count(self.engine.program().graph().levels())];
        loop {
            let away = self.engine.placement().away().to_vec();
            for objects in away.chunks(64).take_while(|_| !is_over()) {
                objects.iter().for_each(|&object| self.send_home(object, &mut changes));
            }
            if self.engine.placement().away().len() == away.len() {
                return self.keep();
            }
        }
    }

    fn send_home(&mut self, object: ObjectId, changes: &mut [f64]) {
        let (from, home) = (self.engine.placement().place(object), self.engine.placement().home(object));
        // The screen rules a move out only if the rest cannot make up for it; what ranks below the focus cannot.
        let tie = 1e-2 * self.scales.of(self.focus.channel()).small;
        let is_rest_at_stake = self.rest_matters() && self.engine.total(self.focus.channel()) != 0.0;
        let could_be_free = |walker: &mut Self, moves: &[Move], screened: f64| {
            screened <= tie || (is_rest_at_stake && screened + walker.engine.rest_cost(moves) <= tie)
        };
        let back = Move { object, to: home };
        let alone = self.engine.screen().shift(object, from, home);
        if from == home || (could_be_free(self, &[back], alone) && self.make_if_free(&[back], changes)) {
            return;
        }
        let guests = self.engine.placement().guests(home).to_vec();
        let mut costs = [0.0; BATCH];
        for (batch, guests) in guests.chunks(BATCH).enumerate() {
            self.engine.screen().swaps(object, [from, home], guests, &mut costs[..guests.len()]);
            for (&guest, &cost) in guests.iter().zip(&costs) {
                let moves = [back, Move { object: guest, to: from }];
                // Two objects that have traded places get every chance; any other guest only an obvious one.
                let is_candidate = match self.engine.placement().home(guest) == from {
                    true => could_be_free(self, &moves, cost),
                    false => batch == 0 && cost <= tie,
                };
                if is_candidate && self.make_if_free(&moves, changes) {
                    return;
                }
            }
        }
    }

    fn make_if_free(&mut self, moves: &[Move], changes: &mut [f64]) -> bool {
        self.engine.preview(moves, changes);
        let feasible = self.engine.is_feasible();
        let is_free = !(feasible && changes[Channel::BROKEN.index()] > 0.5)
            && self.rank(!feasible, |channel| changes[channel.index()]) != Ordering::Greater;
        if is_free {
            self.force(moves);
        }
        is_free
    }
}
