//! Which nodes an index may be on: allocation filters, data tiers and awareness.

use std::collections::BTreeMap;

use super::cluster::{Cluster, Node};

const PREFIX: &str = "cluster.routing.allocation.";
/// The beginnings of the cluster's settings under that prefix that are modelled, or have no say in where a shard may be.
const KNOWN: [&str; 19] = [
    "allow_rebalance",
    "awareness.attributes",
    "awareness.balance",
    "awareness.force.",
    "balance.",
    "cluster_concurrent_",
    "disk.",
    "enable",
    "exclude.",
    "include.",
    "move.primary_first",
    "node_concurrent_",
    "node_initial_",
    "primary_constraint.",
    "rebalance.",
    "require.",
    "same_shard.host",
    "shard_movement_strategy",
    "total_shards_per_node",
];
/// Each tier of Elasticsearch, with its letter among a node's roles.
const TIERS: [(&str, char); 5] =
    [("data_content", 's'), ("data_hot", 'h'), ("data_warm", 'w'), ("data_cold", 'c'), ("data_frozen", 'f')];

/// Whether `text` fits a pattern in which `*` stands for anything.
fn fits(pattern: &str, text: &str) -> bool {
    let Some((first, rest)) = pattern.split_once('*') else { return pattern == text };
    let (middle, last) = rest.rsplit_once('*').unwrap_or(("", rest));
    let inside = text.strip_prefix(first).and_then(|text| text.strip_suffix(last));
    inside.and_then(|inside| middle.split('*').try_fold(inside, |left, part| Some(left.split_once(part)?.1))).is_some()
}

impl Node {
    /// `None` if the files do not tell.
    fn has(&self, key: &str, pattern: &str) -> Option<bool> {
        let own = |key: &str| self.attributes.get(key).map(|value| fits(pattern, value));
        match key {
            "_host" => Some(own("_host")? || own("_ip")?),
            "_host_ip" | "_publish_ip" => own("_ip"),
            "_tier" | "_tier_preference" => {
                let letter = TIERS.iter().find(|tier| tier.0 == pattern)?.1;
                Some(self.roles.as_ref()?.contains([letter, 'd']))
            }
            _ if key.starts_with('_') => own(key),
            _ => Some(own(key).unwrap_or(false)),
        }
    }
}

impl Cluster<'_> {
    pub fn awareness(&self) -> Vec<&str> {
        self.setting("cluster.routing.allocation.awareness.attributes")
            .into_iter()
            .flat_map(|it| it.split(','))
            .map(str::trim)
            .collect()
    }

    /// Why no shard may be moved, if so.
    pub fn unmodelled(&self) -> Option<String> {
        let stated = ["persistent", "transient"]
            .into_iter()
            .filter_map(|it| self.snapshot.cluster_settings.get(it))
            .flat_map(|it| it.keys());
        let mut unknown = stated
            .filter(|key| key.strip_prefix(PREFIX).is_some_and(|key| !KNOWN.iter().any(|it| key.starts_with(it))));
        let has_versions = self.nodes.iter().any(|node| node.version != self.nodes[0].version);
        unknown
            .next()
            .map(|key| format!("{key} is not modelled"))
            .or(has_versions.then(|| "the nodes are of several versions".into()))
    }

    /// By node: whether an index may be there. The error names a rule that cannot be judged.
    pub fn allowed(&self, index: &str) -> Result<Vec<bool>, String> {
        let settings = &self.snapshot.index_settings[index];
        let own = BTreeMap::from_iter(
            settings.iter().filter_map(|(key, value)| Some((key.strip_prefix("index.routing.allocation.")?, &**value))),
        );
        let is_known = |key: &&str| {
            ["include.", "exclude.", "require.", "enable", "total_shards_per_node"].iter().any(|it| key.starts_with(it))
        };
        if let Some(key) = own.keys().find(|key| !is_known(key) && !key.starts_with("initial_recovery.")) {
            return Err(format!("index.routing.allocation.{key} is not modelled"));
        } else if settings.get("index.store.type").is_some_and(|kind| kind.ends_with("snapshot")) {
            return Err("it is mounted from a snapshot".into());
        } else if settings.get("index.routing.rebalance.enable").is_some_and(|value| value != "none") {
            return Err("its own index.routing.rebalance.enable would let the cluster move it back".into());
        }
        let has_attributes = |node: &Node| self.awareness().iter().all(|key| node.attributes.contains_key(*key));
        let mut allowed = Vec::from_iter(self.nodes.iter().map(has_attributes));
        for filters in [self.settings(PREFIX), own] {
            for (open, node) in allowed.iter_mut().zip(&self.nodes) {
                *open &= self.passes(node, &filters)?;
            }
        }
        Ok(allowed)
    }

    /// A node must match all that is required, anything that is included, and nothing that is excluded.
    fn passes(&self, node: &Node, filters: &BTreeMap<&str, &str>) -> Result<bool, String> {
        let (mut passes, mut is_included) = (true, None);
        for (name, patterns) in filters {
            let Some((kind @ ("include" | "exclude" | "require"), key)) = name.split_once('.') else { continue };
            let unknown =
                || format!("the filter {name} needs more of _cat/nodes or _cat/nodeattrs than the files have");
            let has = |node: &Node, pattern: &str| {
                node.has(key, pattern.trim()).filter(|_| key.starts_with('_') || self.snapshot.tables[2].is_some())
            };
            let matches = patterns
                .split(',')
                .map(|pattern| has(node, pattern))
                .collect::<Option<Vec<_>>>()
                .ok_or_else(unknown)?;
            match kind {
                // Only the first tier that has a node counts.
                _ if key == "_tier_preference" => {
                    let first = patterns
                        .split(',')
                        .position(|tier| self.nodes.iter().any(|node| has(node, tier) == Some(true)));
                    passes &= first.is_some_and(|first| matches[first]);
                }
                "include" => is_included = is_included.max(Some(matches.contains(&true))),
                "exclude" => passes &= !matches.contains(&true),
                _ => passes &= !matches.contains(&false),
            }
        }
        Ok(passes && is_included != Some(false))
    }
}

#[cfg(test)]
mod tests {
    use super::fits;

    #[test]
    fn a_star_stands_for_anything() {
        assert_eq!(
            ["hot-1", "hot*", "*-1", "h*t*1", "*", "hot", "hot-1*1"].map(|it| fits(it, "hot-1")),
            [true, true, true, true, true, false, false]
        );
    }
}
