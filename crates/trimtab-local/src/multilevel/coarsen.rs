//! Merging strongly tied nodes, by label propagation under a limit on size.

use trimtab_ir::SparseRows;

use super::ties::{Links, Tally, Ties};
use crate::params::coarsen::PASSES;
use crate::random::Random;

/// A smaller graph, and for each node of the larger the one that it is part of. No merged node is larger than `most`,
/// or has parts in different `places`.
pub(super) fn coarsen(ties: &Ties, most: f64, places: Option<&[u32]>, random: &mut Random) -> (Ties, Vec<u32>) {
    let mut parent = clusters(ties, most, places, random);
    let (mut numbers, mut count) = (vec![None; ties.nodes()], 0);
    for cluster in &mut parent {
        *cluster = *numbers[*cluster as usize].get_or_insert(count);
        count = count.max(*cluster + 1);
    }
    let members = SparseRows::new(count as usize, parent.iter().copied().zip(0..ties.nodes()));
    let mut sizes = vec![0.0; count as usize * ties.dimensions];
    for (cluster, node) in members.iter() {
        sizes[cluster as usize * ties.dimensions..]
            .iter_mut()
            .zip(ties.size(node))
            .for_each(|(sum, size)| *sum += size);
    }
    let edges = merged(&ties.edges, &members, |own, other| Some(parent[other as usize]).filter(|&other| other != own));
    let anchors = merged(&ties.anchors, &members, |_, place| Some(place));
    (Ties { edges, anchors, sizes, dimensions: ties.dimensions }, parent)
}

fn merged(links: &Links, members: &SparseRows<usize>, end: impl Fn(u32, u32) -> Option<u32>) -> Links {
    let ends = links.entries().iter().map(|link| link.0 as usize + 1).max().unwrap_or(0);
    let (mut tally, mut all) = (Tally::new(ends.max(members.rows())), Vec::new());
    for cluster in 0..members.rows() as u32 {
        for &(other, gain) in members.row(cluster as usize).iter().flat_map(|&node| links.row(node)) {
            end(cluster, other).into_iter().for_each(|other| tally.add(other, gain));
        }
        all.extend(tally.drain().map(|link| (cluster, link)));
    }
    SparseRows::new(members.rows(), all.iter().copied())
}

/// Each node joins the cluster that it is most tied to, among those that have room for it.
fn clusters(ties: &Ties, most: f64, places: Option<&[u32]>, random: &mut Random) -> Vec<u32> {
    let mut cluster: Vec<u32> = (0..ties.nodes() as u32).collect();
    let (mut order, mut tally) = (cluster.clone(), Tally::new(ties.nodes()));
    let mut sizes: Vec<f64> = (0..ties.nodes()).map(|node| ties.largest(node)).collect();
    random.shuffle(&mut order);
    for node in (0..PASSES).flat_map(|_| order.iter().map(|&node| node as usize)) {
        let (size, mut best) = (ties.largest(node), (0.0, cluster[node]));
        sizes[cluster[node] as usize] -= size;
        let is_near = |edge: &&(u32, f64)| places.is_none_or(|places| places[edge.0 as usize] == places[node]);
        ties.edges.row(node).iter().filter(is_near).for_each(|&(other, gain)| tally.add(cluster[other as usize], gain));
        for (other, gain) in tally.drain().filter(|it| it.0 == cluster[node] || sizes[it.0 as usize] + size <= most) {
            // Chance breaks ties.
            let gain = gain * (1.0 + 1e-3 * random.fraction());
            best = if gain > best.0 { (gain, other) } else { best };
        }
        cluster[node] = best.1;
        sizes[best.1 as usize] += size;
    }
    cluster
}
