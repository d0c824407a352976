//! Finding the keys at which a formula may have changed, and its values there.

use trimtab_ir::Key;

use super::plan::{Input, Reader, aligned};
use super::store::Store;

impl Reader {
    /// Sets `keys` to those at which an input has changed, each once.
    #[inline]
    pub(super) fn dirty_keys(&self, stores: &[Store], keys: &mut Vec<Key>) {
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
        for (register, input) in registers.iter_mut().zip(&self.inputs) {
            *register = match *input {
                Input::Constant(ref lookup) => [lookup.at(key); 2],
                Input::Aligned(store) => stores[store].get(key),
                Input::Across(store, side) => stores[store].at_slot(key.on(side) as usize),
                Input::Everywhere(store) => stores[store].at_slot(0),
            };
        }
        self.formula.run(registers)
    }
}
