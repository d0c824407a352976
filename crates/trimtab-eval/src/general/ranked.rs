//! Maxima, n-th largest values and sums of the largest, kept as sorted lists.

use rustc_hash::FxHashMap;
use trimtab_ir::{Fold, Key};

use super::store::Store;

/// For each key at which values other than 0 arrive, those values, largest first.
#[derive(Clone, Debug, Default)]
pub(super) struct Rankings {
    lists: FxHashMap<u64, Vec<f64>>,
    /// What this trial replaces: key, old value, new value.
    pending: Vec<(Key, f64, f64)>,
    head: Vec<f64>,
}

impl Rankings {
    /// Sets up the lists, and the counts of `store`, from every value that arrives anywhere.
    pub fn new(store: &mut Store, arrivals: impl Iterator<Item = (Key, f64)>) -> Self {
        let mut rankings = Self::default();
        for (key, value) in arrivals.filter(|arrival| arrival.1 != 0.0) {
            store.seed(key, 1);
            rankings.lists.entry(key.packed()).or_insert_with(|| Vec::with_capacity(1)).push(value);
        }
        rankings.lists.values_mut().for_each(|list| list.sort_unstable_by(|a, b| b.total_cmp(a)));
        rankings
    }

    #[inline]
    pub fn replace(&mut self, key: Key, old: f64, new: f64) {
        self.pending.push((key, old, new));
    }

    /// Works out the new value of each key at which something was replaced. The lists stay as they are.
    pub fn conclude(&mut self, store: &mut Store, fold: Fold, fan_in: impl Fn(Key) -> usize) {
        let Fold::Ranked { to: needed, .. } = fold else { return };
        self.pending.sort_by_key(|change| change.0.packed());
        for changes in self.pending.chunk_by(|a, b| a.0 == b.0) {
            let key = changes[0].0;
            // Most lists are short, and one that loses all it has need not be fetched.
            let (held, leaving) = (store.count(key), changes.iter().filter(|change| change.1 != 0.0).count());
            let list = (held > leaving).then(|| self.lists.get(&key.packed())).flatten().map_or(&[][..], Vec::as_slice);
            // Even if every change takes one of these away, the ranks that count are among them and the new values.
            self.head.clear();
            self.head.extend(&list[..list.len().min(needed as usize + changes.len())]);
            let mut arrived = 0;
            for &(_, old, _) in changes.iter().filter(|change| change.1 != 0.0) {
                arrived -= 1;
                if let Some(at) = position(&self.head, old) {
                    self.head.remove(at);
                }
            }
            for &(.., new) in changes.iter().filter(|change| change.2 != 0.0) {
                arrived += 1;
                self.head.insert(self.head.partition_point(|&value| value > new), new);
            }
            let zeros = fan_in(key).saturating_sub(held.saturating_add_signed(arrived as isize));
            let value = fold.of_sorted(self.head.iter().copied(), self.head.len() + zeros);
            store.set(key, value, arrived);
        }
    }

    /// Ends the trial, and keeps its changes or drops them.
    pub fn settle(&mut self, keep: bool) {
        for (key, old, new) in self.pending.drain(..).filter(|_| keep) {
            let list = self.lists.entry(key.packed()).or_default();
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
            if list.is_empty() {
                self.lists.remove(&key.packed());
            }
        }
    }
}

/// Where `value` is in a list that is sorted from the largest. It is computed the same way each time, to the bit.
fn position(list: &[f64], value: f64) -> Option<usize> {
    let at = list.partition_point(|&held| held > value);
    (list.get(at) == Some(&value)).then_some(at)
}
