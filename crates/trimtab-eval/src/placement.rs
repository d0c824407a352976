//! An assignment that can also be read by container.

use std::sync::Arc;

use trimtab_model::{ContainerId, ObjectId};

use crate::Move;

/// Where each object is, who is in each container, and who is away from where it started.
#[derive(Clone, Debug)]
pub struct Placement {
    home: Arc<[ContainerId]>,
    place: Vec<ContainerId>,
    /// For each container, its guests and then the objects that started there.
    residents: Vec<Vec<ObjectId>>,
    guests: Vec<u32>,
    /// For each object, its position among its container's residents.
    seat: Vec<u32>,
    away: Vec<ObjectId>,
    /// For each object that is away, its position in `away`.
    away_seat: Vec<u32>,
}

impl Placement {
    pub(crate) fn new(containers: usize, home: Arc<[ContainerId]>, assignment: &[ContainerId]) -> Self {
        let mut counts = vec![0_usize; containers];
        assignment.iter().for_each(|container| counts[container.index()] += 1);
        let mut placement = Self {
            home,
            place: assignment.to_vec(),
            residents: counts.into_iter().map(|count| Vec::with_capacity(count + count / 8)).collect(),
            guests: vec![0; containers],
            seat: vec![0; assignment.len()],
            away: Vec::new(),
            away_seat: vec![0; assignment.len()],
        };
        assignment.iter().zip(0..).for_each(|(&container, object)| placement.enter(ObjectId(object), container));
        placement
    }

    /// Each object's container.
    #[inline]
    pub fn assignment(&self) -> &[ContainerId] {
        &self.place
    }

    /// Where an object is.
    #[inline]
    pub fn place(&self, object: ObjectId) -> ContainerId {
        self.place[object.index()]
    }

    /// Where an object is under the graph's initial assignment.
    #[inline]
    pub fn home(&self, object: ObjectId) -> ContainerId {
        self.home[object.index()]
    }

    /// The objects in a container: [`Self::guests`] first.
    #[inline]
    pub fn residents(&self, container: ContainerId) -> &[ObjectId] {
        &self.residents[container.index()]
    }

    /// The objects in a container whose home is elsewhere.
    #[inline]
    pub fn guests(&self, container: ContainerId) -> &[ObjectId] {
        &self.residents(container)[..self.guests[container.index()] as usize]
    }

    /// All the objects that are not at home.
    #[inline]
    pub fn away(&self) -> &[ObjectId] {
        &self.away
    }

    /// Something that depends on what relocating will read. Its loops are so short that the waits for memory overlap.
    pub(crate) fn probe(&self, moves: &[Move]) -> u32 {
        let mut all = 0;
        for object in moves.iter().map(|step| step.object.index()) {
            all ^= self.place[object].0 ^ self.home[object].0 ^ self.seat[object] ^ self.away_seat[object];
        }
        let seat_of = |object: Option<&ObjectId>| object.map_or(0, |object| self.seat[object.index()]);
        for &Move { object, to } in moves {
            for container in [self.place(object), to] {
                let residents = self.residents(container);
                all ^= seat_of(residents.last()) ^ seat_of(residents.get(self.guests[container.index()] as usize));
            }
        }
        all
    }

    pub(crate) fn relocate(&mut self, object: ObjectId, to: ContainerId) {
        self.leave(object);
        self.enter(object, to);
    }

    fn enter(&mut self, object: ObjectId, container: ContainerId) {
        let residents = &mut self.residents[container.index()];
        let last = residents.len() as u32;
        residents.push(object);
        (self.place[object.index()], self.seat[object.index()]) = (container, last);
        if self.home(object) != container {
            self.trade_seats(container, last, self.guests[container.index()]);
            self.guests[container.index()] += 1;
            self.away_seat[object.index()] = self.away.len() as u32;
            self.away.push(object);
        }
    }

    fn leave(&mut self, object: ObjectId) {
        let container = self.place(object);
        if self.home(object) != container {
            self.guests[container.index()] -= 1;
            self.trade_seats(container, self.seat[object.index()], self.guests[container.index()]);
            let seat = self.away_seat[object.index()];
            self.away.swap_remove(seat as usize);
            if let Some(moved) = self.away.get(seat as usize) {
                self.away_seat[moved.index()] = seat;
            }
        }
        self.trade_seats(container, self.seat[object.index()], self.residents(container).len() as u32 - 1);
        self.residents[container.index()].pop();
    }

    fn trade_seats(&mut self, container: ContainerId, a: u32, b: u32) {
        let residents = &mut self.residents[container.index()];
        residents.swap(a as usize, b as usize);
        self.seat[residents[a as usize].index()] = a;
        self.seat[residents[b as usize].index()] = b;
    }
}
