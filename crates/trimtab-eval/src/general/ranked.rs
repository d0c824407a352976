//! Maxima, n-th largest values and sums of the largest, kept as sorted lists.

use trimtab_ir::{Fold, Key};

use super::store::Store;

/// For each slot of a store, the values other than 0 that arrive there, largest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Rankings {
    lists: Vec<Vec<f64>>,
    /// What this trial replaces: key, slot, old value, new value.
    pending: Vec<(Key, usize, f64, f64)>,
    head: Vec<f64>,
}

impl Rankings {
    /// Sets up the lists, and the counts of `store`, from every value that arrives anywhere.
    pub fn new(store: &mut Store, arrivals: impl Iterator<Item = (Key, f64)>) -> Self {
        let mut rankings = Self::default();
        for (key, value) in arrivals.filter(|arrival| arrival.1 != 0.0) {
            rankings.list(store.seed(key, 0.0, 1)).push(value);
        }
        rankings.lists.iter_mut().for_each(|list| list.sort_unstable_by(|a, b| b.total_cmp(a)));
        rankings
    }

    fn list(&mut self, slot: usize) -> &mut Vec<f64> {
        self.lists.resize_with(self.lists.len().max(slot + 1), Vec::new);
        &mut self.lists[slot]
    }

    #[inline]
    pub fn replace(&mut self, store: &mut Store, key: Key, old: f64, new: f64) {
        let slot = store.slot(key);
        self.list(slot);
        self.pending.push((key, slot, old, new));
    }

    /// Works out the new value of each key at which something was replaced. The lists stay as they are.
    pub fn conclude(&mut self, store: &mut Store, fold: Fold, fan_in: impl Fn(Key) -> usize) {
        let Fold::Ranked { to: needed, .. } = fold else { return };
        self.pending.sort_by_key(|change| change.1);
        for changes in self.pending.chunk_by(|a, b| a.1 == b.1) {
            let (key, slot, ..) = changes[0];
            let list = &self.lists[slot];
            // Even if every change takes one of these away, the ranks that count are among them and the new values.
            self.head.clear();
            self.head.extend(&list[..list.len().min(needed as usize + changes.len())]);
            let mut arrived = 0;
            for &(.., old, _) in changes.iter().filter(|change| change.2 != 0.0) {
                arrived -= 1;
                if let Some(at) = position(&self.head, old) {
                    self.head.remove(at);
                }
            }
            for &(.., new) in changes.iter().filter(|change| change.3 != 0.0) {
                arrived += 1;
                self.head.insert(self.head.partition_point(|&value| value > new), new);
            }
            let zeros = fan_in(key).saturating_sub(list.len().saturating_add_signed(arrived as isize));
            let value = fold.of_sorted(self.head.iter().copied(), self.head.len() + zeros);
            store.set(key, value, arrived);
        }
    }

    /// Ends the trial, and keeps its changes or drops them.
    pub fn settle(&mut self, keep: bool) {
        for (_, slot, old, new) in self.pending.drain(..).filter(|_| keep) {
            let list = &mut self.lists[slot];
            let to = list.partition_point(|&value| value > new);
            match (position(list, old).filter(|_| old != 0.0), new != 0.0) {
                (Some(from), true) if to > from => {
                    list.copy_within(from + 1..to, from);
                    list[to - 1] = new;
                }
                (Some(from), true) => {
                    list.copy_within(to..from, to + 1);
                    list[to] = new;
                }
                (Some(from), false) => _ = list.remove(from),
                (None, true) => list.insert(to, new),
                (None, false) => {}
            }
        }
    }
}

/// Where `value` is in a list that is sorted from the largest. It is computed the same way each time, to the bit.
fn position(list: &[f64], value: f64) -> Option<usize> {
    let at = list.partition_point(|&held| held > value);
    (list.get(at) == Some(&value)).then_some(at)
}
