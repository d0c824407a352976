//! Finding the keys at which formulas may have changed, and their values there.

use trimtab_ir::{Formula, Key, NodeId, Step, ZipOp};

use super::edits::Edit;
use super::store::Store;
use crate::kernel::Lookup;

/// A formula is interpreted once for this many keys.
const BLOCK: usize = 4;

/// For each key of a block, a value before the trial and one after.
pub(super) type Register = [f64; 2 * BLOCK];

/// Where a formula finds one of its inputs.
#[derive(Debug)]
pub(super) enum Input {
    Constant(Lookup),
    /// A store that has the formula's shape.
    Aligned(usize),
    /// A line that is repeated across a grid, and the side of the grid's keys that indexes it.
    Across(usize, usize),
    /// A single value that is repeated at every key.
    Everywhere(usize),
}

/// The formulas of one or more nodes, over the same stores.
#[derive(Debug)]
pub(super) struct Reader {
    /// The first of the nodes.
    pub node: NodeId,
    pub sizes: [usize; 2],
    pub formula: Formula,
    inputs: Vec<Input>,
    /// The register of each node's value.
    pub results: Vec<usize>,
    /// Whether the cells that no input holds keep their value, whatever is repeated across them.
    pub has_still_background: bool,
    /// An aligned input, by position and store, whose zeros make the results 0 whatever the others are.
    mask: Option<(usize, usize)>,
}

/// A value that the trial changes.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    pub key: Key,
    /// Which of a reader's results it is.
    pub result: usize,
    pub values: [f64; 2],
}

/// Room for a reader to work in.
#[derive(Clone, Debug, Default)]
pub(super) struct Desk {
    pub registers: Vec<Register>,
    pub keys: Vec<Key>,
    pub found: Vec<Change>,
    block: [Key; BLOCK],
    loaded: usize,
}

impl Desk {
    #[inline]
    fn load(&mut self, position: usize, values: [f64; 2]) {
        self.registers[position][2 * self.loaded..][..2].copy_from_slice(&values);
    }
}

impl Reader {
    pub fn new(node: NodeId, sizes: [usize; 2], formula: Formula, inputs: Vec<Input>, still: bool) -> Self {
        let mask = inputs.iter().enumerate().find_map(|(position, input)| match *input {
            Input::Aligned(store) if vanishes_with(&formula, position) => Some((position, store)),
            _ => None,
        });
        let results = vec![formula.registers() - 1];
        Self { node, sizes, formula, inputs, results, has_still_background: still, mask }
    }

    /// Takes on the results of a reader of the same stores, and shares the inputs and steps that the two have in common.
    pub fn absorb(&mut self, other: Self) {
        let (known, mut renamed) = (self.inputs.len(), Vec::new());
        for (node, input) in other.formula.inputs.into_iter().zip(other.inputs) {
            renamed.push(self.formula.inputs.iter().position(|&own| own == node).unwrap_or_else(|| {
                self.formula.inputs.push(node);
                self.inputs.push(input);
                self.inputs.len() - 1
            }));
        }
        let (inputs, steps) = (self.inputs.len(), &mut self.formula.steps);
        let shifted = |register: usize| if register < known { register } else { register + inputs - known };
        steps.iter_mut().for_each(|step| *step = rename(*step, shifted));
        self.results.iter_mut().for_each(|result| *result = shifted(*result));
        for step in other.formula.steps {
            let step = rename(step, |register| renamed[register]);
            let position = steps.iter().position(|&own| own == step).unwrap_or_else(|| {
                steps.push(step);
                steps.len() - 1
            });
            renamed.push(inputs + position);
        }
        self.results.extend(other.results.iter().map(|&result| renamed[result]));
        self.mask = self.mask.filter(|own| other.mask.is_some_and(|mask| mask.1 == own.1));
    }

    /// Adds to `desk.found` each value that the trial changes.
    #[inline]
    pub fn find_changes(&self, stores: &[Store], desk: &mut Desk) {
        let is_repeated_and_edited = |input: &Input| match *input {
            Input::Across(store, _) | Input::Everywhere(store) => !stores[store].edits().is_empty(),
            _ => false,
        };
        if self.inputs.iter().any(is_repeated_and_edited) {
            self.dirty_keys(stores, &mut desk.keys);
            for at in 0..desk.keys.len() {
                let key = desk.keys[at];
                self.load_all(stores, desk, key);
                self.accept(desk, key);
            }
        } else {
            for (source, input) in self.inputs.iter().enumerate() {
                let &Input::Aligned(store) = input else { continue };
                for edit in stores[store].edits() {
                    if self.load_for(stores, desk, source, &stores[store], edit) {
                        self.accept(desk, edit.key);
                    }
                }
            }
        }
        if desk.loaded > 0 {
            self.run_block(desk);
        }
    }

    /// The value of a scalar after the trial.
    pub fn scalar(&self, stores: &[Store], desk: &mut Desk) -> f64 {
        self.load_all(stores, desk, Key(0, 0));
        self.formula.run(&mut desk.registers)[1]
    }

    #[inline]
    fn load_all(&self, stores: &[Store], desk: &mut Desk, key: Key) {
        self.inputs.iter().enumerate().for_each(|(position, input)| desk.load(position, input.at(stores, key)));
    }

    /// Loads the inputs at the key of an edit to input `source`, unless nothing need be run there for its sake.
    #[inline]
    fn load_for(&self, stores: &[Store], desk: &mut Desk, source: usize, store: &Store, edit: &Edit) -> bool {
        let mut masking = source;
        if let Some((position, mask)) = self.mask.filter(|mask| mask.0 != source) {
            let [old, new] = stores[mask].get(edit.key);
            if (old == 0.0 && new == 0.0) || (position < source && old != new) {
                return false;
            }
            desk.load(position, [old, new]);
            masking = position;
        }
        let [old, new] = store.values(edit);
        if old == new {
            return false;
        }
        desk.load(source, [old, new]);
        for (position, input) in self.inputs.iter().enumerate().filter(|input| ![source, masking].contains(&input.0)) {
            let [old, new] = input.at(stores, edit.key);
            // An earlier input's own edit has led here already.
            if position < source && old != new {
                return false;
            }
            desk.load(position, [old, new]);
        }
        true
    }

    /// Adds the key whose inputs were just loaded to the block.
    #[inline]
    fn accept(&self, desk: &mut Desk, key: Key) {
        desk.block[desk.loaded] = key;
        desk.loaded += 1;
        if desk.loaded == BLOCK {
            self.run_block(desk);
        }
    }

    fn run_block(&self, desk: &mut Desk) {
        self.formula.run(&mut desk.registers);
        for (result, &register) in self.results.iter().enumerate() {
            for (&key, &values) in desk.block[..desk.loaded].iter().zip(desk.registers[register].as_chunks().0) {
                let change = Change { key, result, values };
                if values[0] != values[1] {
                    desk.found.push(change);
                }
            }
        }
        desk.loaded = 0;
    }

    /// Sets `keys` to those at which an input has changed, each once.
    fn dirty_keys(&self, stores: &[Store], keys: &mut Vec<Key>) {
        keys.clear();
        let mut varying = self.inputs.iter().filter(|input| !matches!(input, Input::Constant(_)));
        // The usual case needs no sorting: whole rows where the line has changed, and single cells elsewhere.
        if let (Some(&Input::Aligned(grid)), Some(&Input::Across(line, side)), None)
        | (Some(&Input::Across(line, side)), Some(&Input::Aligned(grid)), None) =
            (varying.next(), varying.next(), varying.next())
        {
            stores[line].changed().for_each(|line_key| self.add_along(stores, side, line_key.0, keys));
            let is_elsewhere = |key: &Key| matches!(stores[line].get(Key(key.on(side), 0)), [old, new] if old == new);
            return keys.extend(stores[grid].changed().filter(is_elsewhere));
        }
        for input in &self.inputs {
            match *input {
                Input::Constant(_) => {}
                Input::Aligned(store) => keys.extend(stores[store].changed()),
                Input::Across(store, side) => {
                    stores[store].changed().for_each(|line_key| self.add_along(stores, side, line_key.0, keys));
                }
                Input::Everywhere(store) if stores[store].changed().next().is_some() => {
                    (0..self.sizes[0] as u32).for_each(|index| self.add_along(stores, 0, index, keys));
                }
                Input::Everywhere(_) => {}
            }
        }
        keys.sort_unstable_by_key(|key| key.packed());
        keys.dedup();
    }

    fn add_along(&self, stores: &[Store], side: usize, index: u32, keys: &mut Vec<Key>) {
        if self.has_still_background {
            aligned(&self.inputs).for_each(|store| stores[store].for_each_along(side, index, |key, _| keys.push(key)));
        } else {
            keys.extend((0..self.sizes[1 - side] as u32).map(|other| Key::with(side, index, other)));
        }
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

pub(super) fn aligned(inputs: &[Input]) -> impl Iterator<Item = usize> + '_ {
    inputs.iter().filter_map(|input| if let Input::Aligned(store) = input { Some(*store) } else { None })
}

fn rename(step: Step, new: impl Fn(usize) -> usize) -> Step {
    let new = |register: u32| new(register as usize) as u32;
    match step {
        Step::Map(op, x) => Step::Map(op, new(x)),
        Step::Zip(op, a, b) => Step::Zip(op, new(a), new(b)),
    }
}

/// Whether a formula is 0 wherever one of its inputs is.
fn vanishes_with(formula: &Formula, input: usize) -> bool {
    let mut is_zero: Vec<_> = (0..formula.inputs.len()).map(|position| position == input).collect();
    for &step in &formula.steps {
        is_zero.push(match step {
            Step::Map(op, x) => is_zero[x as usize] && op.apply(0.0) == 0.0,
            Step::Zip(ZipOp::Multiply | ZipOp::Divide, a, b) => is_zero[a as usize] || is_zero[b as usize],
            Step::Zip(_, a, b) => is_zero[a as usize] && is_zero[b as usize],
        });
    }
    is_zero[formula.registers() - 1]
}
