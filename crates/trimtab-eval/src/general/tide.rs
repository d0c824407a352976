//! A sum of the parts above a threshold that itself moves, such as an average, without a pass over all keys.

use trimtab_ir::{Graph, MapOp, Node, NodeId, Shape, ZipOp};

/// A line whose total is `Σ weight × f(level - threshold)`, for constant weights and a single threshold.
#[derive(Debug)]
pub(super) struct TidePattern {
    pub level: NodeId,
    pub threshold: NodeId,
    /// Constants that multiply, or if marked, divide.
    pub factors: Vec<(NodeId, bool)>,
    pub squares: bool,
    /// 1 if what is above the threshold counts, -1 if what is below does; or both.
    pub directions: Vec<f64>,
}

impl TidePattern {
    pub fn of(graph: &Graph, mut node: NodeId) -> Option<Self> {
        let (shape, mut factors) = (graph.shape(node), Vec::new());
        loop {
            node = match *graph.node(node) {
                Node::Zip(op @ (ZipOp::Multiply | ZipOp::Divide), x, factor)
                | Node::Zip(op @ ZipOp::Multiply, factor, x)
                    if graph.is_constant(factor) =>
                {
                    factors.push((factor, op == ZipOp::Divide));
                    x
                }
                _ => break,
            };
        }
        let (difference, squares, both_sides) = match *graph.node(node) {
            Node::Map(MapOp::Square, x) => match *graph.node(x) {
                Node::Map(MapOp::Positive, difference) => (difference, true, false),
                _ => (x, true, true),
            },
            Node::Map(op @ (MapOp::Positive | MapOp::Abs), difference) => (difference, false, op == MapOp::Abs),
            _ => return None,
        };
        let Node::Zip(ZipOp::Subtract, a, b) = *graph.node(difference) else { return None };
        let (level, threshold, direction) = if graph.shape(b) == Shape::Scalar { (a, b, 1.0) } else { (b, a, -1.0) };
        let fits = matches!(shape, Shape::Line(_)) && graph.shape(level) == shape;
        let directions = if both_sides { vec![1.0, -1.0] } else { vec![direction] };
        (fits && graph.shape(threshold) == Shape::Scalar && !graph.is_constant(threshold)).then_some(Self {
            level,
            threshold,
            factors,
            squares,
            directions,
        })
    }
}

/// One direction of such a sum. Levels and the threshold are multiplied by the direction, so "above" fits both.
#[derive(Clone, Debug)]
pub(super) struct Tide {
    direction: f64,
    squares: bool,
    /// `(level, key, weight)`, sorted.
    sorted: Vec<(f64, u32, f64)>,
    threshold: f64,
    /// Of the levels above the threshold: the summed weights, and the weighted sum of how far above they are.
    weight_above: f64,
    height_above: f64,
}

impl Tide {
    pub fn new(direction: f64, squares: bool, levels: &[f64], weights: &[f64], threshold: f64) -> Self {
        let entries = levels.iter().zip(weights).zip(0..);
        let mut sorted: Vec<_> = entries.map(|((level, &weight), key)| (direction * level, key, weight)).collect();
        sorted.sort_unstable_by(|a, b| a.0.partial_cmp(&b.0).unwrap_or(std::cmp::Ordering::Equal).then(a.1.cmp(&b.1)));
        let threshold = direction * threshold;
        let above = || sorted.iter().filter(|entry| entry.0 > threshold);
        let weight_above = above().map(|entry| entry.2).sum();
        let height_above = above().map(|entry| entry.2 * (entry.0 - threshold)).sum();
        Self { direction, squares, sorted, threshold, weight_above, height_above }
    }

    /// The levels that the threshold passes on its way to `to`: their weights, distances from `to`, and squares of those.
    fn passed(&self, to: f64) -> [f64; 3] {
        let (low, high) = (self.threshold.min(to), self.threshold.max(to));
        let first = if low == high { self.sorted.len() } else { self.sorted.partition_point(|entry| entry.0 <= low) };
        let between = self.sorted[first..].iter().take_while(|entry| entry.0 <= high);
        between.fold([0.0; 3], |[weights, distances, squares], &(level, _, weight)| {
            let distance = (level - to).abs();
            [weights + weight, distances + weight * distance, squares + weight * distance * distance]
        })
    }

    /// How the sum changes with a new threshold, and with `(key, weight, [old level, new level])` changes.
    pub fn change(&self, threshold: f64, levels: &[(u32, f64, [f64; 2])]) -> f64 {
        let threshold = self.direction * threshold;
        let (rise, [_, distances, squares]) = (threshold - self.threshold, self.passed(threshold));
        let by_threshold = match self.squares {
            false => distances - rise * self.weight_above,
            true => rise * (rise * self.weight_above - 2.0 * self.height_above) - rise.signum() * squares,
        };
        let part = |level: f64| (self.direction * level - threshold).max(0.0).powi(1 + i32::from(self.squares));
        by_threshold + levels.iter().map(|&(_, weight, [old, new])| weight * (part(new) - part(old))).sum::<f64>()
    }

    pub fn keep(&mut self, threshold: f64, levels: &[(u32, f64, [f64; 2])]) {
        let threshold = self.direction * threshold;
        let (rise, [weights, distances, _]) = (threshold - self.threshold, self.passed(threshold));
        self.height_above += distances - rise * self.weight_above;
        self.weight_above -= rise.signum() * weights;
        self.threshold = threshold;
        for &(key, weight, levels) in levels {
            let [old, new] = levels.map(|level| self.direction * level);
            self.weight_above += weight * f64::from(i8::from(new > threshold) - i8::from(old > threshold));
            self.height_above += weight * ((new - threshold).max(0.0) - (old - threshold).max(0.0));
            let [from, to] =
                [old, new].map(|level| self.sorted.partition_point(|entry| (entry.0, entry.1) < (level, key)));
            if to > from {
                self.sorted.copy_within(from + 1..to, from);
            } else {
                self.sorted.copy_within(to..from, to + 1);
            }
            self.sorted[to - usize::from(to > from)] = (new, key, weight);
        }
    }
}
