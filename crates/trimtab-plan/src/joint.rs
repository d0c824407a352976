//! Moves that a constraint refuses one by one, but allows together.

use rustc_hash::FxHashMap;

use crate::draft::{Draft, Refusal};
use crate::rules::Step;
use crate::ties::{Cell, Layout, Ties};

/// The most moves in a bundle that is grown one by one.
const LARGEST_GROWN: usize = 24;
/// How many moves are tried as the next of such a bundle, in all and from one list.
const CANDIDATES: usize = 48;
const CANDIDATES_OF_A_LIST: usize = 16;
/// How many moves may be priced for bundles that come to nothing, beyond a few for each refused move.
const WASTE: usize = 100_000;

/// Adds to the round what bundles can be found among `refused`.
pub(crate) fn add_bundles(draft: &mut Draft<'_>, layouts: &[Layout], refused: &[Step]) {
    if refused.len() < 2 {
        return;
    }
    let ties = Ties::new(layouts, refused);
    let mut search = Search { draft, ties: &ties, refused };
    search.add_teams();
    layouts.iter().for_each(|layout| search.add_cycles(layout));
    search.add_grown(false);
    if search.draft.is_stuck() {
        search.add_grown(true);
    }
    if draft.is_stuck() {
        let _ = draft.add(refused);
    }
}

struct Search<'a, 'r> {
    draft: &'a mut Draft<'r>,
    ties: &'a Ties<'a>,
    refused: &'a [Step],
}

impl Search<'_, '_> {
    fn is_waiting(&self, at: usize) -> bool {
        !self.draft.is_moving(self.refused[at].object)
    }

    fn add(&mut self, bundle: &[usize]) -> Result<(), Refusal> {
        let steps: Vec<_> = bundle.iter().filter(|&&at| self.is_waiting(at)).map(|&at| self.refused[at]).collect();
        self.draft.add(&steps)
    }

    /// Tries all the moves of each group.
    fn add_teams(&mut self) {
        let ties = self.ties;
        for (at, &step) in self.refused.iter().enumerate() {
            for team in ties.teams(step).filter(|team| team.len() > 1 && team[0] == at) {
                let _ = self.add(team);
            }
        }
    }

    /// Tries moves that go round in a circle, and so leave as many objects in each cell as there were.
    fn add_cycles(&mut self, layout: &Layout) {
        let mut is_walked = vec![false; self.refused.len()];
        // By cell: how many of the moves that leave it have been looked at.
        let mut cursors = FxHashMap::<Cell, usize>::default();
        for &seed in self.refused {
            let Some((origin, _)) = layout.crossings(seed).next() else { continue };
            let (mut cells, mut path) = (vec![origin], Vec::new());
            let mut depth_of = FxHashMap::from_iter([(origin, 0)]);
            while let Some(&cell) = cells.last() {
                let cursor = cursors.entry(cell).or_default();
                let Some(&next) = self.ties.leaving(cell).get(*cursor) else {
                    depth_of.remove(&cell);
                    cells.pop();
                    path.pop();
                    continue;
                };
                *cursor += 1;
                let step = self.refused[next];
                let is_open = !std::mem::replace(&mut is_walked[next], true) && self.is_waiting(next);
                let Some((_, to)) = layout.crossings(step).find(|crossing| crossing.0 == cell) else { continue };
                if !is_open || self.draft.has_room(&[step]).is_err() {
                    continue;
                }
                path.push(next);
                if let Some(&depth) = depth_of.get(&to) {
                    let _ = self.add(&path.split_off(depth));
                    cells.drain(depth + 1..).for_each(|left| _ = depth_of.remove(&left));
                } else {
                    depth_of.insert(to, cells.len());
                    cells.push(to);
                }
            }
        }
    }

    /// Grows a bundle from each move. Only a `thorough` search goes on when every addition makes matters worse.
    fn add_grown(&mut self, thorough: bool) {
        let mut allowance = (WASTE + 10 * self.refused.len()) * if thorough { 10 } else { 1 };
        for seed in 0..self.refused.len() {
            let mut priced = 0;
            if self.is_waiting(seed) && !self.grow(seed, thorough, &mut priced) {
                let Some(left) = allowance.checked_sub(priced) else { return };
                allowance = left;
            }
        }
    }

    fn grow(&mut self, seed: usize, thorough: bool, priced: &mut usize) -> bool {
        let mut bundle = vec![self.refused[seed]];
        if self.draft.has_room(&bundle).is_err() {
            return false;
        }
        let mut excess = self.draft.excess(&bundle);
        while let Some(before) = excess {
            let mut best = None::<(Option<f64>, Step)>;
            for candidate in self.candidates(&bundle, seed, thorough) {
                bundle.push(candidate);
                *priced += bundle.len();
                let after = self.draft.has_room(&bundle).map(|()| self.draft.excess(&bundle));
                bundle.pop();
                match after {
                    Ok(after) if best.is_none_or(|best| after < best.0) => best = Some((after, candidate)),
                    _ => {}
                }
                if after == Ok(None) {
                    break;
                }
            }
            let is_promising = |best: &(Option<f64>, Step)| thorough || best.0 <= Some(before * (1.0 + 1e-9));
            let Some((after, step)) = best.filter(|best| bundle.len() < LARGEST_GROWN && is_promising(best)) else {
                return false;
            };
            bundle.push(step);
            excess = after;
        }
        self.draft.add(&bundle).is_ok()
    }

    fn candidates(&self, bundle: &[Step], seed: usize, thorough: bool) -> Vec<Step> {
        // Each seed begins elsewhere in a long list, whose first entries would soon be used up.
        let sample = |count: usize| (0..count.min(CANDIDATES_OF_A_LIST)).map(move |at| (seed + at) % count);
        let lists = bundle.iter().rev().flat_map(|&step| self.ties.around(step));
        let tied = lists.flat_map(|list| sample(list.len()).map(|at| list[at]));
        let mut found = Vec::new();
        for at in tied.chain(sample(if thorough { self.refused.len() } else { 0 })) {
            let step = self.refused[at];
            if self.is_waiting(at) && !bundle.contains(&step) && !found.contains(&step) {
                found.push(step);
            }
            if found.len() == CANDIDATES {
                break;
            }
        }
        found
    }
}
