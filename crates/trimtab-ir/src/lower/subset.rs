//! What scopes and partitions share: named keys, of which a spec may take some.

use std::cell::{OnceCell, RefCell};
use std::fmt::Display;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use trimtab_model::{Filter, FilterType, Map, Name, Names};

use super::Context;
use super::context::Child;
use crate::{Axis, AxisId, AxisKind, Expr, NOWHERE, SparseRows};

/// Some or all of the items of a [`Scope`](super::Scope) or the groups of a [`Partition`](super::Partition).
///
/// They are the keys that a value can vary by. Values on equal subsets match key by key.
pub struct Subset<'c, T> {
    pub(super) cx: &'c Context,
    /// `None` if the name was wrong. The subset is then empty.
    pub(super) source: Option<&'c T>,
    pub(super) selection: Rc<Selection>,
}

/// All the items or groups that a subset is taken from.
#[derive(Clone)]
pub(super) struct Whole {
    pub name: Name,
    pub kind: AxisKind,
    pub names: Arc<Names>,
}

pub(super) struct Selection {
    whole: Whole,
    axis: AxisId,
    /// Key → position in the whole, and back.
    positions: Arc<[u32]>,
    keys: Vec<u32>,
    pub place_of: OnceCell<Arc<[u32]>>,
    pub memberships: OnceCell<Arc<SparseRows<(u32, f64)>>>,
}

/// By the address of the scope or partition, the kind of key, and the positions that are taken unless all are.
pub(super) type Selections = RefCell<FxHashMap<(usize, bool, Option<Vec<u32>>), Rc<Selection>>>;

impl<T> Clone for Subset<'_, T> {
    fn clone(&self) -> Self {
        Self { selection: self.selection.clone(), ..*self }
    }
}

impl<'c, T> Subset<'c, T> {
    pub(super) fn select(cx: &'c Context, source: Option<&'c T>, whole: Whole, taken: Option<Vec<u32>>) -> Self {
        let (address, size) = (source.map_or(0, |source| std::ptr::from_ref(source).addr()), whole.names.len());
        let identity = (address, whole.kind == AxisKind::Items, taken.filter(|taken| taken.len() < size));
        let mut selections = cx.selections.borrow_mut();
        let selection = selections.entry(identity).or_insert_with_key(|(.., taken)| {
            let positions: Arc<[u32]> = taken.as_deref().map_or_else(|| (0..size as u32).collect(), Arc::from);
            let mut keys = vec![NOWHERE; size];
            positions.iter().zip(0..).for_each(|(&position, key)| keys[position as usize] = key);
            let axis = cx.builder().axis(whole.axis(positions.clone()));
            Rc::new(Selection { whole, axis, positions, keys, place_of: OnceCell::new(), memberships: OnceCell::new() })
        });
        Self { cx, source, selection: selection.clone() }
    }

    /// The name of the scope or partition.
    pub fn name(&self) -> &str {
        &self.selection.whole.name
    }

    /// The axis of its keys.
    pub(crate) fn axis(&self) -> AxisId {
        self.selection.axis
    }

    /// The number of keys.
    pub fn len(&self) -> usize {
        self.selection.positions.len()
    }

    /// Whether there are no keys.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Its keys.
    pub(crate) fn keys(&self) -> std::ops::Range<u32> {
        0..self.len() as u32
    }

    /// The user's name for a key.
    pub(crate) fn label(&self, key: u32) -> &str {
        self.selection.whole.names.name(self.key_in_whole(key))
    }

    /// All the items or groups, whatever has been left out here.
    pub(crate) fn whole(&self) -> Self {
        self.taking(None)
    }

    /// Whether nothing has been left out.
    pub(crate) fn is_whole(&self) -> bool {
        self.len() == self.selection.keys.len()
    }

    /// The key that `key` has in [`Self::whole`].
    pub(crate) fn key_in_whole(&self, key: u32) -> u32 {
        self.selection.positions[key as usize]
    }

    /// The key here of a key of [`Self::whole`], unless it has been left out or is [`NOWHERE`].
    pub(crate) fn key_from_whole(&self, key: u32) -> Option<u32> {
        self.selection.keys.get(key as usize).copied().filter(|&key| key != NOWHERE)
    }

    /// The key of `name`, unless it has been left out. A name that does not exist is an error.
    pub(crate) fn find(&self, field: impl Display, name: &str) -> Option<u32> {
        let whole = &self.source.map(|_| &self.selection.whole)?;
        self.key_from_whole(self.cx.find(field, &whole.name, &whole.names, name)?)
    }

    /// The keys of a list of names, in order and with any repeats.
    pub(crate) fn find_all(&self, field: impl Display, names: &[Name]) -> Vec<u32> {
        names.iter().enumerate().filter_map(|(at, name)| self.find(Child(&field, at), name)).collect()
    }

    /// The entries of a map from names, by key.
    pub(crate) fn entries<'m, V>(&self, field: impl Display, map: &'m Map<V>) -> Vec<(u32, &'m V)> {
        map.iter().filter_map(|(name, value)| Some((self.find(Child(&field, name), name)?, value))).collect()
    }

    /// The keys for which `keep` holds.
    pub(crate) fn retain(&self, mut keep: impl FnMut(u32) -> bool) -> Self {
        self.taking(Some(self.keys().filter(|&key| keep(key)).map(|key| self.key_in_whole(key)).collect()))
    }

    /// Only these keys, which may repeat.
    pub(crate) fn only(&self, keys: impl IntoIterator<Item = u32>) -> Self {
        let mut positions: Vec<u32> = keys.into_iter().map(|key| self.key_in_whole(key)).collect();
        positions.sort_unstable();
        positions.dedup();
        self.taking(Some(positions))
    }

    /// The keys that pass a spec's filter.
    pub fn filter(&self, field: impl Display, filter: &Filter) -> Self {
        match self.exceptions(field, filter) {
            (true, excluded) if excluded.is_empty() => self.clone(),
            (true, mut excluded) => {
                excluded.sort_unstable();
                self.retain(|key| excluded.binary_search(&key).is_err())
            }
            (false, allowed) => self.only(allowed),
        }
    }

    /// A filter in the room of its own list: whether keys pass by default, and the keys that are exceptions.
    pub(super) fn exceptions(&self, field: impl Display, filter: &Filter) -> (bool, Vec<u32>) {
        let wanted =
            if self.selection.whole.kind == AxisKind::Items { FilterType::ScopeItem } else { FilterType::Group };
        if filter.kind != wanted {
            self.cx.error(Child(field, "type"), format_args!("this filter must be {wanted}, not {}", filter.kind));
            return (true, Vec::new());
        }
        let listed =
            |list, names: &Option<Vec<Name>>| names.as_ref().map(|names| self.find_all(Child(&field, list), names));
        match (listed("itemsWhitelist", &filter.items_whitelist), listed("itemsBlacklist", &filter.items_blacklist)) {
            (None, excluded) => (true, excluded.unwrap_or_default()),
            (Some(allowed), excluded) => {
                self.cx.error_if(excluded.is_some(), field, "give itemsWhitelist or itemsBlacklist, not both");
                (false, allowed)
            }
        }
    }

    /// A number for each key. Where they are all the same it is a single number, so sum it with [`Self::sum`].
    #[doc(hidden)]
    pub fn constant(&self, values: impl IntoIterator<Item = f64>) -> Expr<'c> {
        let values: Vec<f64> = values.into_iter().collect();
        match values.first() {
            Some(&first) if values.len() == self.len() && values.iter().all(|&value| value == first) => {
                self.cx.builder().scalar(first)
            }
            _ => self.cx.builder().line(self.axis(), values),
        }
    }

    /// A [`Self::constant`] that is `default` at the keys that are not listed.
    pub(crate) fn listed(&self, listed: impl IntoIterator<Item = (u32, f64)>, default: f64) -> Expr<'c> {
        let mut listed = listed.into_iter().peekable();
        if listed.peek().is_none() {
            return self.cx.builder().scalar(default);
        }
        let mut values = vec![default; self.len()];
        listed.for_each(|(key, value)| values[key as usize] = value);
        self.constant(values)
    }

    /// A [`Self::constant`] from a spec's map of names to numbers.
    pub(crate) fn table(&self, field: impl Display, map: &Map<f64>, default: f64) -> Expr<'c> {
        self.listed(self.entries(field, map).into_iter().map(|(key, &value)| (key, value)), default)
    }

    /// The sum over these keys, also of a value that does not vary by them.
    pub fn sum(&self, value: Expr<'c>) -> Expr<'c> {
        if value.shape().side_of(self.axis()).is_some() {
            value.sum_over(self.axis())
        } else {
            value * self.len() as f64
        }
    }

    /// The mean over these keys; 0 if there are none.
    pub fn mean(&self, value: Expr<'c>) -> Expr<'c> {
        self.sum(value) / self.len() as f64
    }

    /// `value` at each of `keys`, on a new axis. Keys may repeat, and keep their names.
    pub(crate) fn at_each(&self, value: Expr<'c>, keys: &[u32]) -> Expr<'c> {
        value.gather(self.axis(), self.axis_of(keys), keys.iter().zip(0..).map(|(&key, entry)| (key, entry, 1.0)))
    }

    /// A new axis with an entry for each of `keys`. Keys may repeat, and keep their names.
    pub(super) fn axis_of(&self, keys: &[u32]) -> AxisId {
        self.cx.builder().axis(self.selection.whole.axis(keys.iter().map(|&key| self.key_in_whole(key)).collect()))
    }

    /// The same keys on a second axis, for a value that varies by two of them. A broken row names these as its group.
    pub(super) fn twin(&self) -> Self {
        let Selection { whole, positions, keys, place_of, .. } = &*self.selection;
        let axis = self.cx.builder().axis(Whole { kind: AxisKind::Groups, ..whole.clone() }.axis(positions.clone()));
        let (whole, positions, keys, place_of) = (whole.clone(), positions.clone(), keys.clone(), place_of.clone());
        let selection = Selection { whole, axis, positions, keys, place_of, memberships: OnceCell::new() };
        Self { selection: Rc::new(selection), ..*self }
    }

    fn taking(&self, positions: Option<Vec<u32>>) -> Self {
        Self::select(self.cx, self.source, self.selection.whole.clone(), positions)
    }
}

impl Whole {
    fn axis(&self, positions: Arc<[u32]>) -> Axis {
        let (names, size) = (self.names.clone(), positions.len());
        Axis::new(self.name.as_str(), self.kind, size, move |key| names.name(positions[key as usize]).to_owned())
    }
}
