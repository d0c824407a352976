//! Editing a fleet, and undoing that. An edit that fails may have been made in part: go back to a mark.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::site::{Change, Site};
use super::{Container, Fleet, Mark, NOWHERE, Object};
use crate::limits::MAX_MAGNITUDE;
use crate::suggest::{quoted, unknown};
use crate::{Dimension, Invalid, Name, pointer};

/// All that is known of an object.
#[derive(Clone, Debug)]
pub(super) struct Stored {
    place: u32,
    sizes: Vec<f64>,
    groups: Vec<Vec<Name>>,
}

/// The path of an edit's fault is the name of the object or container.
fn refuse(name: &str, cause: impl Into<String>) -> Invalid {
    Invalid::new(pointer("", name), cause)
}

fn check_distinct<'a>(names: impl Iterator<Item = &'a str>) -> Result<(), Invalid> {
    let mut seen = FxHashSet::default();
    names.into_iter().try_for_each(|name| match name {
        "" => Err(Invalid::new("", "a name cannot be empty")),
        _ if name.starts_with('\0') => Err(refuse(name, "a name cannot begin with a null character")),
        _ if !seen.insert(name) => Err(refuse(name, "it is listed twice")),
        _ => Ok(()),
    })
}

impl Fleet {
    /// The state as it is now.
    pub fn mark(&self) -> Mark {
        Mark { site: self.site.clone(), specs: self.specs.clone(), edits: self.undo.len() }
    }

    /// Goes back to a mark, which must have been made since the last [`Self::forget_marks`].
    pub fn restore(&mut self, mark: Mark) {
        (self.site, self.specs) = (mark.site, mark.specs);
        for (name, stored) in self.undo.split_off(mark.edits).into_iter().rev() {
            self.write(&name, stored);
        }
    }

    /// Frees what was kept for going back.
    pub fn forget_marks(&mut self) {
        self.undo = Vec::new();
    }

    /// Changes objects, or adds them if they `are_new`. Gives their slots.
    pub fn put(&mut self, rows: &[Object], are_new: bool) -> Result<Vec<u32>, Invalid> {
        check_distinct(rows.iter().map(Object::name))?;
        let mut put = |row: &Object| {
            let old = match (self.objects.find(&row.name), are_new) {
                (Some(_), true) => Err(format!("there is such a {} already", self.origin.object_name())),
                (None, false) => Err(unknown(self.origin.object_name(), &row.name, self.objects.names())),
                (slot, _) => Ok(slot.map(|slot| self.read(slot))),
            };
            let old = old.map_err(|cause| refuse(&row.name, cause))?;
            let new = self.merged(old.clone(), row).map_err(|cause| refuse(&row.name, cause))?;
            self.undo.push((row.name.clone(), old));
            Ok(self.write(&row.name, Some(new)))
        };
        rows.iter().map(&mut put).collect()
    }

    /// Takes objects away.
    pub fn remove(&mut self, names: &[Name]) -> Result<(), Invalid> {
        check_distinct(names.iter().map(Name::as_str))?;
        for name in names {
            let missing = || refuse(name, unknown(self.origin.object_name(), name, self.objects.names()));
            self.undo.push((name.clone(), Some(self.read(self.objects.find(name).ok_or_else(missing)?))));
            self.write(name, None);
        }
        Ok(())
    }

    /// Changes containers, or adds them if they `are_new`.
    pub fn put_containers(&mut self, rows: &[Container], are_new: bool) -> Result<(), Invalid> {
        check_distinct(rows.iter().map(Container::name))?;
        for row in rows {
            let known = match are_new {
                true if self.site.slots.find(&row.name).is_some() => {
                    Err(format!("there is such a {} already", self.origin.container_name()))
                }
                true => Ok(()),
                false => self.slot_of_container(&row.name).map(drop),
            };
            known.and_then(|()| self.site.check(row, are_new)).map_err(|cause| refuse(&row.name, cause))?;
        }
        self.change_site(&FxHashSet::default(), rows)
    }

    /// Takes containers away. Their objects become unassigned, and their slots are given.
    pub fn lose(&mut self, names: &[Name]) -> Result<Vec<u32>, Invalid> {
        check_distinct(names.iter().map(Name::as_str))?;
        let mut homeless = Vec::new();
        for name in names {
            let slot = self.slot_of_container(name).map_err(|cause| refuse(name, cause))?;
            homeless.extend(self.held[slot as usize].iter().map(|&it| Object::new(self.name(it)).unassigned()));
        }
        let slots = self.put(&homeless, false)?;
        self.change_site(&names.iter().map(Name::as_str).collect(), &[])?;
        Ok(slots)
    }

    fn change_site(&mut self, gone: &FxHashSet<&str>, rows: &[Container]) -> Result<(), Invalid> {
        let keeps_item = |item: &str| self.specs.named.contains(item) || !self.origin.tables.routings.is_empty();
        let change = Change { gone, rows, keeps_item: &keeps_item };
        self.site = Arc::new(Site::changed(&self.site.problem, self.site.slots.clone(), &change)?);
        let end = self.held.len().max(self.site.slots.end());
        self.held.resize(end, Vec::new());
        self.sums.iter_mut().for_each(|sums| sums.resize(end, 0.0));
        Ok(())
    }

    fn slot_of_container(&self, name: &str) -> Result<u32, String> {
        self.site.slots.find(name).ok_or_else(|| unknown(self.origin.container_name(), name, self.site.slots.names()))
    }

    fn merged(&self, old: Option<Stored>, row: &Object) -> Result<Stored, String> {
        // A size that is left out must not pass for 0, unless most objects have none.
        let is_needed = |name: &Name| !matches!(self.origin.dimension(name), Some(Dimension::Sparse(_)));
        let mut lacked = self.dimensions.iter().filter(|it| row.sizes.iter().all(|given| given.0 != it.0));
        if let Some((name, _)) = lacked.find(|it| old.is_none() && is_needed(&it.0)) {
            return Err(format!("a new {} needs its {}", self.origin.object_name(), quoted(name)));
        }
        let (sizes, groups) = (vec![0.0; self.columns.len()], vec![Vec::new(); self.groupings.len()]);
        let mut new = old.unwrap_or(Stored { place: NOWHERE, sizes, groups });
        if let Some(container) = &row.container {
            new.place = container.as_ref().map_or(Ok(NOWHERE), |name| self.slot_of_container(name))?;
        }
        for (name, sizes) in &row.sizes {
            let missing = || unknown("dimension", name, self.dimensions.iter().map(|it| it.0.as_str()));
            let own = &mut new.sizes[self.dimensions.iter().find(|it| it.0 == *name).ok_or_else(missing)?.1.clone()];
            if let Some(size) = sizes.iter().find(|size| size.is_nan() || size.abs() > MAX_MAGNITUDE) {
                return Err(format!("{} is {size}, which is no number within ±{MAX_MAGNITUDE:e}", quoted(name)));
            } else if sizes.len() != 1 && sizes.len() != own.len() {
                return Err(format!("{} has {} values, where others have {}", quoted(name), sizes.len(), own.len()));
            } else if self.origin.placement().priority.as_ref() == Some(name) && sizes[0] < 0.0 {
                return Err("a priority cannot be negative".into());
            }
            own.iter_mut().zip(sizes.iter().cycle()).for_each(|(own, size)| *own = *size);
        }
        for (name, groups) in &row.groups {
            let missing = || unknown("partition", name, self.origin.partition_names());
            check_distinct(groups.iter().map(Name::as_str))
                .map_err(|_| format!("its {} is empty or repeated", quoted(name)))?;
            new.groups[self.groupings.iter().position(|it| it.name == *name).ok_or_else(missing)?] = groups.clone();
        }
        Ok(new)
    }

    fn read(&self, slot: u32) -> Stored {
        Stored {
            place: self.places[slot as usize],
            sizes: self.columns.iter().map(|sizes| sizes[slot as usize]).collect(),
            groups: self.groupings.iter().map(|grouping| grouping.names_of(slot)).collect(),
        }
    }

    fn list(&mut self, place: u32) -> &mut Vec<u32> {
        self.outdated.extend((place != NOWHERE).then_some(place));
        self.held.get_mut(place as usize).unwrap_or(&mut self.waiting)
    }

    /// The one place where an object changes.
    fn write(&mut self, name: &str, new: Option<Stored>) -> u32 {
        let found = self.objects.find(name);
        let (slot, at) = found
            .map(|slot| (slot, Some(self.places[slot as usize])))
            .unwrap_or_else(|| (self.objects.add(name), None));
        self.places.resize(self.objects.end(), NOWHERE);
        self.columns.iter_mut().for_each(|sizes| sizes.resize(self.objects.end(), 0.0));
        let to = new.as_ref().map(|new| new.place);
        if let Some(list) = at.map(|at| self.list(at)).filter(|_| at != to) {
            list.iter().rposition(|&other| other == slot).map(|position| list.swap_remove(position));
        }
        to.map(|to| self.list(to)).filter(|_| at != to).into_iter().for_each(|list| list.push(slot));
        for (position, grouping) in self.groupings.iter_mut().enumerate() {
            grouping.set(slot, new.as_ref().map_or(&[], |new| &new.groups[position]), &self.specs.named);
        }
        match new {
            Some(new) => {
                self.places[slot as usize] = new.place;
                self.columns.iter_mut().zip(new.sizes).for_each(|(sizes, size)| sizes[slot as usize] = size);
            }
            None => self.objects.remove(slot),
        }
        slot
    }
}
