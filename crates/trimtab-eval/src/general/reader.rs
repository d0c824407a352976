//! Finding the keys at which a formula may have changed, and its values there.

use trimtab_ir::Key;

use super::edits::Edit;
use super::plan::{Input, Reader, aligned};
use super::store::Store;

impl Reader {
    /// Adds to `found` each key at which the trial changes the formula, with its values. `keys` is only room to work in.
    #[inline]
    pub(super) fn find_changes(
        &self,
        stores: &[Store],
        registers: &mut [[f64; 2]],
        keys: &mut Vec<Key>,
        found: &mut Vec<(Key, [f64; 2])>,
    ) {
        let is_repeated_and_edited = |input: &Input| match *input {
            Input::Across(store, _) | Input::Everywhere(store) => !stores[store].edits().is_empty(),
            _ => false,
        };
        if self.inputs.iter().any(is_repeated_and_edited) {
            self.dirty_keys(stores, keys);
            let values = keys.iter().map(|&key| (key, self.read(stores, registers, key)));
            return found.extend(values.filter(|(_, [old, new])| old != new));
        }
        for (source, input) in self.inputs.iter().enumerate() {
            let &Input::Aligned(store) = input else { continue };
            for edit in stores[store].edits() {
                if self.load_for(stores, registers, source, &stores[store], edit) {
                    let [old, new] = self.formula.run(registers);
                    if old != new {
                        found.push((edit.key, [old, new]));
                    }
                }
            }
        }
    }

    /// Loads the inputs at the key of an edit to input `source`, unless the formula need not be run there for its sake.
    #[inline]
    fn load_for(
        &self,
        stores: &[Store],
        registers: &mut [[f64; 2]],
        source: usize,
        store: &Store,
        edit: &Edit,
    ) -> bool {
        let mut masking = source;
        if let Some((position, mask)) = self.mask.filter(|mask| mask.0 != source) {
            (masking, registers[position]) = (position, stores[mask].get(edit.key));
            if registers[position] == [0.0; 2] {
                return false;
            }
        }
        registers[source] = store.values(edit);
        if registers[source][0] == registers[source][1] {
            return false;
        }
        for (position, input) in self.inputs.iter().enumerate() {
            if position != source && position != masking {
                registers[position] = input.at(stores, edit.key);
            }
            // That input's own edit has led here already.
            if position < source && registers[position][0] != registers[position][1] {
                return false;
            }
        }
        true
    }

    /// Sets `keys` to those at which an input has changed, each once.
    fn dirty_keys(&self, stores: &[Store], keys: &mut Vec<Key>) {
        keys.clear();
        let mut sources = 0;
        for input in &self.inputs {
            let before = keys.len();
            match *input {
                Input::Constant(_) => {}
                Input::Aligned(store) => keys.extend(stores[store].changed()),
                Input::Across(store, side) => {
                    sources += 1;
                    stores[store].changed().for_each(|line_key| self.add_along(stores, side, line_key.0, keys));
                }
                Input::Everywhere(store) if stores[store].changed().next().is_some() => {
                    sources += 1;
                    (0..self.sizes[0] as u32).for_each(|index| self.add_along(stores, 0, index, keys));
                }
                Input::Everywhere(_) => {}
            }
            sources += usize::from(keys.len() > before);
        }
        if sources > 1 {
            keys.sort_unstable_by_key(|key| key.packed());
            keys.dedup();
        }
    }

    fn add_along(&self, stores: &[Store], side: usize, index: u32, keys: &mut Vec<Key>) {
        if self.has_still_background {
            aligned(&self.inputs).for_each(|store| stores[store].for_each_along(side, index, |key, _| keys.push(key)));
        } else {
            keys.extend((0..self.sizes[1 - side] as u32).map(|other| Key::with(side, index, other)));
        }
    }

    /// The value at `key` before and after the trial.
    #[inline]
    pub(super) fn read(&self, stores: &[Store], registers: &mut [[f64; 2]], key: Key) -> [f64; 2] {
        registers.iter_mut().zip(&self.inputs).for_each(|(register, input)| *register = input.at(stores, key));
        self.formula.run(registers)
    }
}

impl Input {
    #[inline]
    fn at(&self, stores: &[Store], key: Key) -> [f64; 2] {
        let (store, key) = match *self {
            Self::Constant(ref lookup) => return [lookup.at(key); 2],
            Self::Aligned(store) => (store, key),
            Self::Across(store, side) => (store, Key(key.on(side), 0)),
            Self::Everywhere(store) => (store, Key(0, 0)),
        };
        stores[store].get(key)
    }
}
