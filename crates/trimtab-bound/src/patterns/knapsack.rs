//! The pattern of one kind that is worth most at some prices.

use super::packing::{Class, Kind};
use crate::params::{MOST_NODES, MOST_TABLE_CELLS};

pub(super) struct Filling {
    pub counts: Vec<(usize, usize)>,
    pub worth: f64,
    /// Whether none is worth more.
    pub is_best: bool,
    pub work: u64,
}

/// A class that can be chosen.
#[derive(Clone, Copy)]
pub(super) struct Item {
    pub class: usize,
    pub price: f64,
    pub most: usize,
}

pub(super) fn best(classes: &[Class], kind: &Kind, mut items: Vec<Item>) -> Filling {
    for item in &mut items {
        let fitting = classes[item.class].sizes.iter().zip(&kind.rooms).filter(|pair| *pair.0 > 0.0);
        item.most = fitting.fold(item.most, |most, (size, room)| most.min((room / size) as usize));
    }
    items.retain(|item| item.price > 0.0 && item.most > 0);
    let copies: usize = items.iter().map(|item| item.most).sum();
    let is_whole = items.iter().all(|item| classes[item.class].sizes[0].fract() == 0.0);
    let mut filling = match kind.rooms[..] {
        [room] if is_whole && room * copies as f64 <= MOST_TABLE_CELLS => by_table(classes, room as usize, &items),
        _ => by_branching(classes, kind, items),
    };
    filling.counts.sort_unstable();
    filling
}

/// For whole sizes in one dimension: the most that each room can hold, of one more object at a time.
fn by_table(classes: &[Class], room: usize, items: &[Item]) -> Filling {
    let copies: Vec<_> = items.iter().flat_map(|item| std::iter::repeat_n(item, item.most)).collect();
    let (size, width) = (|item: &Item| classes[item.class].sizes[0] as usize, room + 1);
    let mut table = Vec::with_capacity(width * (copies.len() + 1));
    table.resize(width, 0.0);
    for (item, row) in copies.iter().zip(0..) {
        table.extend_from_within(row * width..);
        let (before, now) = table[row * width..].split_at_mut(width);
        for (now, before) in now[size(item)..].iter_mut().zip(&*before) {
            *now = if before + item.price > *now { before + item.price } else { *now };
        }
    }
    let (mut left, mut chosen) = (room, Vec::new());
    for (row, item) in copies.iter().enumerate().rev() {
        if table[(row + 1) * width + left] > table[row * width + left] {
            left -= size(item);
            chosen.push(item.class);
        }
    }
    let counts = chosen.chunk_by(|a, b| a == b).map(|same| (same[0], same.len())).collect();
    Filling { counts, worth: table[table.len() - 1], is_best: true, work: table.len() as u64 / 5 }
}

struct Branching<'a> {
    classes: &'a [Class],
    /// The most worth for its bulk first, each with its bulk: its sizes as shares of the rooms, summed.
    items: Vec<(Item, f64)>,
    rooms: Vec<f64>,
    chosen: Vec<(usize, usize)>,
    best: Filling,
}

fn by_branching(classes: &[Class], kind: &Kind, items: Vec<Item>) -> Filling {
    let share = |(size, room): (&f64, &f64)| if *size > 0.0 { size / room } else { 0.0 };
    let bulk = |item: &Item| classes[item.class].sizes.iter().zip(&kind.rooms).map(share).sum::<f64>();
    let mut items: Vec<_> = items.into_iter().map(|item| (item, bulk(&item))).collect();
    items.sort_by(|a, b| (b.0.price / b.1).total_cmp(&(a.0.price / a.1)));
    let best = Filling { counts: Vec::new(), worth: 0.0, is_best: true, work: 0 };
    let mut search = Branching { classes, items, rooms: kind.rooms.clone(), chosen: Vec::new(), best };
    search.go_on(0, 0.0, kind.rooms.len() as f64 * (1.0 + 1e-12));
    search.best
}

impl Branching<'_> {
    fn go_on(&mut self, first: usize, worth: f64, bulk_left: f64) {
        if worth > self.best.worth {
            (self.best.worth, self.best.counts) = (worth, self.chosen.clone());
        }
        for at in first..self.items.len() {
            let (item, bulk) = self.items[at];
            if worth + bulk_left * item.price / bulk <= self.best.worth {
                return;
            }
            self.best.work += 1;
            self.best.is_best &= self.best.work < MOST_NODES;
            let sizes = &self.classes[item.class].sizes;
            if !self.best.is_best {
                return;
            } else if sizes.iter().zip(&self.rooms).any(|(size, room)| size > room) {
                continue;
            }
            let fitting =
                sizes.iter().zip(&self.rooms).filter(|pair| *pair.0 > 0.0).map(|(size, room)| (room / size) as usize);
            for count in (1..=fitting.fold(item.most, usize::min)).rev() {
                let (times, before) = (count as f64, self.rooms.clone());
                self.best.work += 8;
                self.rooms.iter_mut().zip(sizes).for_each(|(room, size)| *room -= times * size);
                self.chosen.push((item.class, count));
                self.go_on(at + 1, worth + times * item.price, bulk_left - times * bulk);
                self.chosen.pop();
                self.rooms = before;
            }
        }
    }
}
