//! A knapsack as the question of what to leave out: the least profit that frees some amount of room.

/// Tables by the number of items and then by the room that is to be freed.
#[derive(Default)]
pub(super) struct Cover {
    width: usize,
    /// Among the first so many items, and among the last so many.
    first: Vec<f64>,
    last: Vec<f64>,
}

/// `(size, profit)`.
pub(super) type Item = (usize, f64);

fn fill<'a>(table: &mut Vec<f64>, width: usize, items: impl Iterator<Item = &'a Item>) {
    table.clear();
    table.resize(width, f64::INFINITY);
    table[0] = 0.0;
    for (&(size, profit), row) in items.zip(0..) {
        table.extend_from_within(row * width..);
        let (before, now) = table[row * width..].split_at_mut(width);
        let (within, beyond) = now.split_at_mut(size.min(width));
        let smaller = |a: f64, b: f64| if a < b { a } else { b };
        within.iter_mut().for_each(|now| *now = smaller(profit, *now));
        beyond.iter_mut().zip(&*before).for_each(|(now, before)| *now = smaller(before + profit, *now));
    }
}

impl Cover {
    /// For freeing up to `most`. Gives the work.
    pub fn solve(&mut self, items: &[Item], most: usize) -> u64 {
        self.width = most + 1;
        fill(&mut self.first, self.width, items.iter());
        (self.first.len() / 6 + 4 * items.len()) as u64
    }

    pub fn least(&self, room: usize) -> f64 {
        self.first[self.first.len() - self.width + room]
    }

    /// Calls `leave_out` with the position of each item that [`Self::least`] counts.
    pub fn choose(&self, items: &[Item], mut room: usize, mut leave_out: impl FnMut(usize)) {
        for (row, item) in items.iter().enumerate().rev() {
            if self.first[(row + 1) * self.width + room] < self.first[row * self.width + room] {
                room = room.saturating_sub(item.0);
                leave_out(row);
            }
        }
    }

    /// Must come before [`Self::least_without`].
    pub fn solve_backwards(&mut self, items: &[Item]) {
        fill(&mut self.last, self.width, items.iter().rev());
    }

    /// As [`Self::least`], if one item cannot be left out.
    pub fn least_without(&self, item: usize, room: usize) -> f64 {
        let after = self.last.len() - (item + 2) * self.width;
        let each = self.first[item * self.width..][..=room].iter().zip(self.last[after..][..=room].iter().rev());
        each.fold(f64::INFINITY, |least, (a, b)| if a + b < least { a + b } else { least })
    }
}
