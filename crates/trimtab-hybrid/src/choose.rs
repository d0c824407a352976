//! Choosing the next piece.

use rand::RngExt;
use rand::seq::{IndexedRandom, SliceRandom};
use rand_chacha::ChaCha8Rng;
use trimtab_ir::Graph;
use trimtab_model::{ContainerId, ObjectId};

use crate::survey::Survey;

/// How many objects of a container are asked where they would rather be.
const ASKED: usize = 8;

/// A few containers, and some of their objects.
#[derive(Default)]
pub(crate) struct Piece {
    pub objects: Vec<ObjectId>,
    pub containers: Vec<ContainerId>,
}

#[derive(Clone, Copy)]
enum Way {
    /// Costly containers and roomy ones, by turns.
    Relief,
    /// Each container is where an object of the one before would rather be, or came from.
    Trail,
    Random,
}

pub(crate) struct Chooser<'a> {
    pub graph: &'a Graph,
    pub survey: &'a Survey,
    pub dice: &'a mut ChaCha8Rng,
}

impl Chooser<'_> {
    /// A piece of about `size` objects × containers. The graph has at least two containers.
    pub fn piece(&mut self, size: usize) -> Piece {
        let way = [Way::Relief, Way::Trail, Way::Random][self.dice.random_range(0..3)];
        let fewest = self.dice.random_range(2..=(size / 4).isqrt().max(2));
        let (mut piece, mut held) = (Piece::default(), 0);
        // Where containers hold little, there is room for more of them.
        while piece.containers.len() < self.graph.containers()
            && (piece.containers.len() < fewest || (held + 1) * (piece.containers.len() + 1) <= size)
        {
            let mut next = self.next_container(way, &mut piece);
            while piece.containers.contains(&next) {
                next = self.any_container();
            }
            held += self.survey.members.row(next.index()).len();
            piece.containers.push(next);
        }

        // The containers give objects by turns, so that a crowded one does not leave the others nothing to give back.
        let wanted = size / piece.containers.len();
        let mut waiting = Vec::new();
        for container in &piece.containers {
            let mut members = self.survey.members.row(container.index()).to_vec();
            members.retain(|object| !piece.objects.contains(object));
            members.shuffle(self.dice);
            waiting.extend(members.into_iter().take(wanted).enumerate());
        }
        waiting.sort_by_key(|&(turn, _)| turn);
        let missing = wanted.saturating_sub(piece.objects.len());
        piece.objects.extend(waiting.into_iter().take(missing).map(|(_, object)| object));
        piece
    }

    fn next_container(&mut self, way: Way, piece: &mut Piece) -> ContainerId {
        let survey = self.survey;
        match (way, piece.containers.last()) {
            (Way::Relief, _) if piece.containers.len().is_multiple_of(2) => self.near_the_top(&survey.costliest),
            (Way::Relief, _) => self.near_the_top(&survey.roomiest),
            (Way::Trail, Some(&last)) => self.follow(last, piece).unwrap_or_else(|| self.any_container()),
            _ => self.any_container(),
        }
    }

    /// Where an object of `from` would rather be, or else came from. The object joins the piece.
    fn follow(&mut self, from: ContainerId, piece: &mut Piece) -> Option<ContainerId> {
        let (graph, survey) = (self.graph, self.survey);
        for _ in 0..ASKED {
            let object = *survey.members.row(from.index()).choose(self.dice)?;
            let home = graph.initial()[object.index()];
            let offers =
                (0..graph.containers() as u32).map(ContainerId).map(|to| (survey.price(graph, object, to), to));
            let price = survey.price(graph, object, from);
            let cheaper: Vec<_> = offers.filter(|offer| offer.0 < price).map(|offer| offer.1).collect();
            let to = cheaper.choose(self.dice).copied().unwrap_or(home);
            if !piece.containers.contains(&to) {
                piece.objects.push(object);
                return Some(to);
            }
        }
        None
    }

    /// Ranks 1 to 10 come up about as often as 10 to 100, so that no container is passed over for good.
    fn near_the_top(&mut self, order: &[ContainerId]) -> ContainerId {
        let within = 1_usize << self.dice.random_range(0..=order.len().ilog2() + 1);
        order[self.dice.random_range(0..within.min(order.len()))]
    }

    fn any_container(&mut self) -> ContainerId {
        ContainerId(self.dice.random_range(0..self.graph.containers() as u32))
    }
}
