//! The same problem on other terms: with few moves, or close to an earlier answer. No backend need know of either.

use std::sync::Arc;

use trimtab_model::{ContainerId, ObjectId};

use super::{Builder, Rows};
use crate::{Counting, Graph, Origin, PlaceSizes, Sizes, SparseRows};

impl Graph {
    /// Adds the requirement that at most `most` objects move. Neither placing one nor a move in progress counts.
    #[must_use]
    pub fn with_max_moves(&self, most: usize) -> Self {
        let builder = Builder::extending(self.clone());
        let moves = builder.load(Sizes::Unit).counting(Counting::New).since(Origin::Initial).expr();
        builder.built_in("max moves", Rows::new(moves - most as f64).showing(moves, most as f64));
        builder.draft.into_inner().graph
    }

    /// Adds the requirement that no object is in the container that `bans` pairs it with.
    #[must_use]
    pub fn banning(&self, bans: &[(ObjectId, ContainerId)]) -> Self {
        let builder = Builder::extending(self.clone());
        let entries = SparseRows::summed(self.objects(), bans.iter().map(|(object, at)| (object.0, (at.0, 1.0))));
        let (item_of, default) = (builder.itself.clone(), Sizes::Listed([].into()));
        let table = PlaceSizes { item_of, class_of: None, entries, default, floor: None };
        builder.built_in("banned", Rows::new(builder.load(Sizes::ByPlace(Arc::new(table))).expr()));
        builder.draft.into_inner().graph
    }

    /// Makes `home`, an assignment of this graph, the [`Self::initial`] one. Every assignment scores as it did.
    #[must_use]
    pub fn keeping_to(&self, home: Arc<[ContainerId]>) -> Self {
        Self { home, ..self.clone() }
    }

    /// Adds a goal: each object that is not where [`Self::initial`] has it costs its price, at `level`. That may be a
    /// new last level.
    #[must_use]
    pub fn charging_changes(&self, prices: Arc<[f64]>, level: usize) -> Self {
        let builder = Builder::extending(self.clone());
        let changes = builder.load(Sizes::ByObject(prices)).counting(Counting::New).since(Origin::Home);
        builder.goal("changes", &[changes.placing_is_moving().expr()], 1.0, level);
        builder.draft.into_inner().graph
    }
}
