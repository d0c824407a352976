//! Choosing preferred leaders by weight, so that each broker leads as much of all partitions, and of each topic.
//!
//! It lowers the sum of the squared loads, by handing over one partition at a time.

use rustc_hash::FxHashMap;

use super::leaders::Choice;

/// How much more a topic's loads count than the brokers'. At 1, two brokers with equal loads would never trade.
const TOPIC_WEIGHT: f64 = 2.0;
/// What leading weighs in itself, as a share of the mean weight, so that idle partitions are spread too.
const UPKEEP: f64 = 0.1;
/// A handover must narrow a difference by this share of its weight, or a little drift would change leaders.
const LEAST_GAIN: f64 = 0.05;
const MOST_PASSES: usize = 200;

/// The leader of each partition. `partitions` has the topic and the weight of each.
pub(super) fn choose(choices: &[Choice], partitions: &[(usize, f64)], brokers: usize) -> Vec<usize> {
    let mean = partitions.iter().map(|partition| partition.1).sum::<f64>() / partitions.len() as f64;
    let weight = |at: usize| if mean > 0.0 { partitions[at].1.max(0.0) / mean + UPKEEP } else { 1.0 };
    let first = |choice: &Choice| choice.present.filter(|it| choice.brokers.contains(it)).unwrap_or(choice.brokers[0]);
    let mut leaders: Vec<_> = choices.iter().map(first).collect();
    let (mut loads, mut of_topics) = (vec![0.0; brokers], FxHashMap::<_, f64>::default());
    for (at, &leader) in leaders.iter().enumerate() {
        loads[leader] += weight(at);
        *of_topics.entry((partitions[at].0, leader)).or_default() += weight(at);
    }
    let mut order: Vec<_> = (0..choices.len()).collect();
    order.sort_by(|&a, &b| weight(b).total_cmp(&weight(a)));
    for _ in 0..MOST_PASSES {
        let mut has_changed = false;
        for &at in &order {
            let (topic, from, weight) = (partitions[at].0, leaders[at], weight(at));
            let level = |it: usize| loads[it] + TOPIC_WEIGHT * of_topics.get(&(topic, it)).unwrap_or(&0.0);
            let to = choices[at].brokers.iter().copied().min_by(|&a, &b| level(a).total_cmp(&level(b))).unwrap_or(from);
            if level(from) - level(to) > (1.0 + TOPIC_WEIGHT + LEAST_GAIN) * weight {
                for (broker, change) in [(from, -weight), (to, weight)] {
                    loads[broker] += change;
                    *of_topics.entry((topic, broker)).or_default() += change;
                }
                (leaders[at], has_changed) = (to, true);
            }
        }
        if !has_changed {
            break;
        }
    }
    leaders
}
