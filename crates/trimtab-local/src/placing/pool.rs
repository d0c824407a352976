//! The room of all containers taken together, in each limited dimension.

use trimtab_eval::{Engine, Screen};
use trimtab_ir::MapOp;
use trimtab_model::{ContainerId, ObjectId};

use crate::params::placing_pool::LEAST_BULK;

struct Dimension {
    lane: usize,
    /// By key of the lane.
    limits: Vec<f64>,
    sizes: Vec<f64>,
    free: f64,
    /// What a unit adds to an object's bulk.
    weight: f64,
}

/// What does not fit here fits nowhere. What does fit may still find no container.
pub(super) struct Pool {
    dimensions: Vec<Dimension>,
    /// By object: how much it takes of what is scarce. The mean is about 1.
    pub bulk: Vec<f64>,
}

impl Pool {
    /// The engine's limits must have weights.
    pub fn new(engine: &Engine, nowhere: ContainerId) -> Self {
        let objects = engine.placement().assignment().len();
        let lanes = 0..engine.screen().lanes().len();
        let dimensions: Vec<_> = lanes.filter_map(|lane| Dimension::of(lane, engine, nowhere)).collect();
        let weighed = |object| dimensions.iter().map(|of| of.weight * of.sizes[object]).sum::<f64>();
        let mean = (0..objects).map(weighed).sum::<f64>() / objects as f64;
        let bulk = (0..objects).map(|object| LEAST_BULK + weighed(object) / mean.max(f64::MIN_POSITIVE)).collect();
        Self { dimensions, bulk }
    }

    /// Whether there is room for all of these at once.
    pub fn admits(&self, objects: &[ObjectId]) -> bool {
        self.dimensions.iter().all(|of| objects.iter().map(|object| of.sizes[object.index()]).sum::<f64>() <= of.free)
    }

    /// How much of what an object needs most a container has free. Going by this fills all dimensions in step.
    pub fn suitability(&self, screen: &Screen, object: ObjectId, container: ContainerId) -> f64 {
        let along = |of: &Dimension| {
            let lane = &screen.lanes()[of.lane];
            let key = lane.key(container);
            of.weight * of.sizes[object.index()] * of.weight * (of.limits[key] - lane.value(key))
        };
        self.dimensions.iter().map(along).sum()
    }

    /// Takes an object's room, or with a `sign` of -1 gives it back.
    pub fn take(&mut self, object: ObjectId, sign: f64) {
        self.dimensions.iter_mut().for_each(|of| of.free -= sign * of.sizes[object.index()]);
    }
}

impl Dimension {
    /// `None` unless the lane's load has an upper limit in every container, and no size is negative.
    fn of(at: usize, engine: &Engine, nowhere: ContainerId) -> Option<Self> {
        let lane = Some(&engine.screen().lanes()[at]).filter(|lane| lane.has_fixed_sizes())?;
        let mut limits = vec![f64::INFINITY; lane.keys() + 1];
        for limit in lane.bends().iter().filter(|bend| bend.is_limit() && bend.op == Some(MapOp::Positive)) {
            let each = limits.iter_mut().zip(&limit.breakpoints);
            each.for_each(|(limit, breakpoint)| *limit = limit.min(breakpoint.ceiling().unwrap_or(f64::INFINITY)));
        }
        let mut rooms: Vec<_> =
            limits.iter().enumerate().map(|(key, limit)| (limit - lane.value(key)).max(0.0)).collect();
        // Each key is counted once, however many containers share it.
        let free: f64 = (0..nowhere.0).map(|at| std::mem::take(&mut rooms[lane.key(ContainerId(at))])).sum();
        let objects = 0..engine.placement().assignment().len() as u32;
        let sizes: Vec<_> = objects.map(|object| lane.presence(ObjectId(object), ContainerId(0))).collect();
        let all: f64 = sizes.iter().sum();
        if !free.is_finite() || all <= 0.0 || sizes.iter().any(|&size| size < 0.0) {
            return None;
        }
        let waiting: f64 = engine.placement().residents(nowhere).iter().map(|object| sizes[object.index()]).sum();
        let fullness = (all / (all - waiting + free)).min(2.0);
        Some(Self { lane: at, limits, sizes, free: free + 1e-9 * all, weight: fullness.powi(3) / all })
    }
}
