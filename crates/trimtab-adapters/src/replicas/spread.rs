//! How evenly the replicas of one partition can be spread over the racks.

/// What each rack may hold of a partition that has `replicas`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Spread {
    pub replicas: usize,
    pub least: usize,
    pub most: usize,
    /// By rack: what a placement constraint puts there.
    pub exact: Option<Vec<usize>>,
}

impl Spread {
    /// `racks` holds the number of hosts in each, and there are at least `replicas` in all.
    pub fn new(replicas: usize, racks: &[usize]) -> Self {
        let room = |most: usize| racks.iter().map(|&hosts| hosts.min(most)).sum::<usize>();
        let most = (1..replicas).find(|&most| room(most) >= replicas).unwrap_or(replicas);
        // Two to a rack would let four replicas leave one of three racks out.
        let may_skip_a_rack = racks.iter().any(|&hosts| room(most) - hosts.min(most) >= replicas);
        Self { replicas, least: usize::from(most > 1 && may_skip_a_rack), most, exact: None }
    }

    /// A placement constraint takes the place of an even spread, so `least` and `most` ask for nothing.
    pub fn exactly(counts: Vec<usize>) -> Self {
        let replicas = counts.iter().sum();
        Self { replicas, least: 0, most: replicas, exact: Some(counts) }
    }

    /// The fewest and the most replicas in a rack.
    pub fn in_rack(&self, rack: usize) -> (usize, usize) {
        self.exact.as_ref().map_or((self.least, self.most), |counts| (counts[rack], counts[rack]))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rack_holds_no_more_than_it_must_and_none_is_skipped() {
        let limits =
            |replicas, racks: &[usize]| (Spread::new(replicas, racks).least, Spread::new(replicas, racks).most);
        assert_eq!(limits(3, &[4, 4, 4]), (0, 1));
        assert_eq!(limits(2, &[4, 4, 4]), (0, 1));
        assert_eq!(limits(3, &[4, 4]), (0, 2));
        assert_eq!(limits(3, &[4]), (0, 3));
        assert_eq!(limits(4, &[4, 4, 4]), (1, 2));
        assert_eq!(limits(4, &[1, 5]), (0, 3));
    }
}
