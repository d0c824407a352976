//! `routingLatencySpec`: keeps each group's objects near where its traffic comes from.

use trimtab_model::suggest::quoted;
use trimtab_model::{Bound, Routing, RoutingLatencyMetric as Metric, RoutingLatencySpec};

use crate::lower::routing::{Route, Routes};
use crate::lower::{Context, Lower, Partition};
use crate::{Expr, Rows, TOLERANCE};

impl Lower for RoutingLatencySpec {
    fn rows<'c>(&self, cx: &'c Context) -> Vec<Rows<'c>> {
        let scope = cx.scope("scope", &self.scope);
        let groups = cx.partition("partition", &self.partition).filter("filter", &self.filter);
        let limits = cx.group_limits("limit", &self.limit, &groups);
        let percent = percent(cx, self);
        cx.error_if(self.metric != Metric::Avg, "metric", "this field is retired; set latencyMetric instead");
        let Some(config) = cx.routing("routingConfigName", &self.routing_config_name, &scope, &groups) else {
            return Vec::new();
        };
        check_rings(cx, config, &groups);

        let latencies = Latencies { cx, routes: &cx.routes(config), groups: &groups };
        let latency = match self.latency_metric.kind {
            Metric::Avg => latencies.mean(),
            Metric::Max => latencies.highest(&floors(limits.value(), &groups)),
            _ => latencies.percentile(percent, &floors(limits.value(), &groups)),
        };
        let mut excess = limits.excess(Bound::Max, latency);
        if let Some(weight) = self.include_weighted_avg_latency_metric_if_limit_violated
            && self.latency_metric.kind != Metric::Avg
        {
            excess = excess + excess.step() * latencies.mean() * weight;
        }
        vec![Rows::new(excess).showing(latency, limits.value())]
    }
}

fn percent(cx: &Context, spec: &RoutingLatencySpec) -> f64 {
    let given = spec.latency_metric.percentile.filter(|&percent| percent > 0.0 && percent <= 100.0);
    let is_needed = spec.latency_metric.kind == Metric::Percentile;
    let message = "PERCENTILE needs a percentile above 0 and at most 100";
    cx.error_if(is_needed && given.is_none(), "latencyMetric/percentile", message);
    given.filter(|_| is_needed).unwrap_or(99.0)
}

fn check_rings(cx: &Context, config: &Routing, groups: &Partition<'_>) {
    for group in groups.keys().filter(|&group| config.rings[groups.key_in_whole(group) as usize].is_none()) {
        let (group, config) = (quoted(groups.label(group)), quoted(&config.name));
        cx.error("partition", format_args!("{group} has no routingRings in {config}; give it some, or filter it out"));
    }
}

/// By group: the latency up to which the exact value makes no difference. Routes that fast need not be followed.
fn floors(limits: Expr<'_>, groups: &Partition<'_>) -> Vec<f64> {
    limits.initial_values().iter().cycle().take(groups.len()).map(|limit| limit.max(0.0)).collect()
}

struct Latencies<'a, 'c> {
    cx: &'c Context,
    routes: &'a Routes,
    groups: &'a Partition<'c>,
}

impl<'c> Latencies<'_, 'c> {
    /// The routes of these groups, each after its group's key.
    fn routes(&self) -> impl Iterator<Item = (u32, Route)> {
        self.routes.list().iter().filter_map(|&route| Some((self.groups.key_from_whole(route.group)?, route)))
    }

    fn slower_than(&self, floors: &[f64]) -> Vec<(u32, Route)> {
        self.routes().filter(|&(group, route)| route.latency > floors[group as usize]).collect()
    }

    fn mean(&self) -> Expr<'c> {
        let weighted = self.routes().map(|(group, route)| (route, group, route.share * route.latency));
        self.routes.collect(self.cx, self.groups.axis(), &weighted.filter(|entry| entry.2 > 0.0).collect::<Vec<_>>())
    }

    fn highest(&self, floors: &[f64]) -> Expr<'c> {
        self.routes.slowest(self.cx, self.groups, &self.slower_than(floors))
    }

    /// It reaches a latency when more than `100 - percent` % of the traffic is at least that slow. So it is the floor
    /// plus the gap below each latency that it reaches.
    fn percentile(&self, percent: f64, floors: &[f64]) -> Expr<'c> {
        let mut slow = self.slower_than(floors);
        slow.sort_by(|a, b| a.0.cmp(&b.0).then(b.1.latency.total_cmp(&a.1.latency)));
        let (mut shares, mut gaps, mut runs) = (Vec::new(), Vec::new(), Vec::new());
        for of_group in slow.chunk_by(|a, b| a.0 == b.0) {
            let (group, first) = (of_group[0].0, gaps.len());
            let mut levels = of_group.chunk_by(|a, b| a.1.latency == b.1.latency).peekable();
            while let Some(alike) = levels.next() {
                let level = gaps.len() as u32;
                let below = levels.peek().map_or(floors[group as usize], |next| next[0].1.latency);
                shares.extend(alike.iter().map(|&(_, route)| (route, level, route.share)));
                gaps.push((level, group, alike[0].1.latency - below));
            }
            runs.push(gaps.len() - first);
        }
        let levels = self.cx.list_axis("latencies", gaps.len());
        let at_level = self.routes.collect(self.cx, levels, &shares);
        let allowed = 1.0 - (percent / 100.0).max(2.0 * TOLERANCE);
        let is_reached = (at_level + at_level.prefix(runs) - allowed).step();
        is_reached.gather(levels, self.groups.axis(), gaps) + self.groups.constant(floors.iter().copied())
    }
}
