//! Each host's share: the loads nearest to even that the rules allow, if data could be cut as finely as one likes.
//!
//! Three racks each hold one copy of everything, however many hosts they have. Aiming at the cluster's mean would put
//! all of a small rack's hosts above it, and then nothing would even them out among themselves.

use super::spread::Spread;

const MOST_PASSES: usize = 300;
/// The passes end when no load changes by more than this share of itself.
const SETTLED: f64 = 1e-9;
const HALVINGS: usize = 64;

/// The hosts that take part.
pub(crate) struct Basin {
    /// By host: what its load should be in proportion to. It is positive.
    pub room: Vec<f64>,
    /// By rack: its hosts.
    pub racks: Vec<Vec<usize>>,
}

impl Basin {
    /// `fixed` is what each host holds anyway. A class is the partitions that have the same spread, with the size of
    /// one copy of them all.
    pub fn shares(&self, fixed: Vec<f64>, classes: &[(Spread, f64)]) -> Vec<f64> {
        let (mut loads, mut held) = (fixed, vec![vec![0.0; self.room.len()]; classes.len()]);
        for _ in 0..MOST_PASSES {
            let before = loads.clone();
            for ((spread, copy), held) in classes.iter().zip(&mut held) {
                loads.iter_mut().zip(&*held).for_each(|(load, held)| *load -= held);
                *held = self.pour(spread, *copy, &loads);
                loads.iter_mut().zip(&*held).for_each(|(load, held)| *load += held);
            }
            if loads.iter().zip(before).all(|(load, before)| (load - before).abs() <= SETTLED * load) {
                break;
            }
        }
        loads
    }

    /// Lets one class find its level on top of `loads`. No host takes more than one copy.
    fn pour(&self, spread: &Spread, copy: f64, loads: &[f64]) -> Vec<f64> {
        let taken = |host: usize, level: f64| (level * self.room[host] - loads[host]).clamp(0.0, copy);
        let in_rack = |rack: &[usize], level| rack.iter().map(|&host| taken(host, level)).sum::<f64>();
        let allowed = |rack: usize, level| {
            let (least, most) = spread.in_rack(rack);
            in_rack(&self.racks[rack], level).clamp(least as f64 * copy, most as f64 * copy)
        };
        let top = loads.iter().zip(&self.room).map(|(load, room)| (load + copy) / room).fold(0.0, f64::max);
        let in_all = |level| (0..self.racks.len()).map(|rack| allowed(rack, level)).sum();
        let level = level_at(spread.replicas as f64 * copy, top, in_all);
        let mut held = vec![0.0; loads.len()];
        for (at, rack) in self.racks.iter().enumerate() {
            let own_level = level_at(allowed(at, level), top, |level| in_rack(rack, level));
            rack.iter().for_each(|&host| held[host] = taken(host, own_level));
        }
        held
    }

    /// The size above which one replica is more than any host's share. Only so much of it can be evened out: the
    /// hosts that hold such replicas end above their shares, and the others share the rest.
    ///
    /// `sizes` has the size and the number of replicas of each partition, and `fixed` is all that cannot move.
    pub fn oversize(&self, mut sizes: Vec<(f64, usize)>, fixed: f64) -> f64 {
        sizes.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
        let mut places = self.room.iter().sum::<f64>() / self.room.iter().copied().fold(0.0, f64::max);
        let mut rest = fixed + sizes.iter().map(|&(size, replicas)| size * replicas as f64).sum::<f64>();
        for (size, replicas) in sizes {
            if size * places <= rest || places <= replicas as f64 {
                return size.max(rest / places);
            }
            (places, rest) = (places - replicas as f64, (rest - size * replicas as f64).max(0.0));
        }
        rest / places
    }
}

/// The lowest level up to `top` at which the rising function `amount` reaches `wanted`.
fn level_at(wanted: f64, top: f64, amount: impl Fn(f64) -> f64) -> f64 {
    let (mut low, mut high) = (0.0, top);
    for _ in 0..HALVINGS {
        let middle = (low + high) / 2.0;
        if amount(middle) < wanted { low = middle } else { high = middle }
    }
    high
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shares(room: &[f64], racks: &[&[usize]], fixed: &[f64], classes: &[(usize, f64)]) -> Vec<f64> {
        let sizes: Vec<_> = racks.iter().map(|rack| rack.len()).collect();
        let classes: Vec<_> = classes.iter().map(|&(replicas, copy)| (Spread::new(replicas, &sizes), copy)).collect();
        let basin = Basin { room: room.into(), racks: racks.iter().map(|&rack| rack.into()).collect() };
        basin.shares(fixed.into(), &classes).iter().map(|share| (share * 1e4).round() / 1e4).collect()
    }

    #[test]
    fn shares_follow_the_disks_until_a_host_has_a_copy_of_everything() {
        assert_eq!(shares(&[1.0, 1.0, 2.0], &[&[0, 1, 2]], &[0.0; 3], &[(1, 12.0)]), [3.0, 3.0, 6.0]);
        assert_eq!(shares(&[1.0, 1.0, 9.0], &[&[0, 1, 2]], &[0.0; 3], &[(2, 12.0)]), [6.0, 6.0, 12.0]);
        assert_eq!(shares(&[1.0; 3], &[&[0, 1, 2]], &[20.0, 2.0, 0.0], &[(1, 12.0)]), [20.0, 7.0, 7.0]);
    }

    #[test]
    fn a_rack_that_must_hold_a_copy_shares_it_among_its_own_hosts() {
        let racks: &[&[usize]] = &[&[0], &[1, 2], &[3, 4, 5]];
        assert_eq!(shares(&[1.0; 6], racks, &[0.0; 6], &[(3, 12.0)]), [12.0, 6.0, 6.0, 4.0, 4.0, 4.0]);
        // Single replicas are free to go anywhere: 6 raise the last rack to 6, and 5 more raise five hosts to 7.
        assert_eq!(shares(&[1.0; 6], racks, &[0.0; 6], &[(1, 11.0), (3, 12.0)]), [12.0, 7.0, 7.0, 7.0, 7.0, 7.0]);
    }

    #[test]
    fn an_oversized_replica_counts_for_one_share() {
        let basin = Basin { room: vec![1.0; 4], racks: vec![vec![0, 1, 2, 3]] };
        // Two hosts hold the large one, and the other two share 6.
        assert_eq!(basin.oversize(vec![(1.0, 2), (100.0, 2), (2.0, 2)], 0.0), 3.0);
        assert!(basin.oversize(vec![(1.0, 2), (3.0, 2), (2.0, 2)], 0.0) >= 3.0);
    }
}
