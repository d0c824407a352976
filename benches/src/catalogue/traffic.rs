//! Specs about the traffic between tasks, and to them.

use trimtab_model::specs::*;
use trimtab_model::{ProblemBuilder, RoutedValues, RoutingConfig, RoutingRing, Values};

use super::base::some;
use super::{Base, Row, constraint};

/// Every job has traffic from 3 zones. It stays in its zone, or else goes to the two beside it, or else to any other.
fn routed(base: &Base, builder: ProblemBuilder) -> ProblemBuilder {
    let (zones, count) = (&base.zones, base.zones.len());
    let away =
        move |from: usize| (0..count).map(move |to| (&zones[to], from.abs_diff(to).min(count - from.abs_diff(to))));
    let latencies = (0..count).map(|from| (&zones[from], away(from).map(|(to, hops)| (to, 1.0 + 10.0 * hops as f64))));
    let sets = (0..count).map(|from| {
        let ring = move |rank| away(from).filter(move |&(_, hops)| hops.min(2) == rank).map(|(zone, _)| zone);
        (&zones[from], (0..3).map(ring))
    });
    let rings = base.fleet.jobs.iter().enumerate().map(|(seed, (job, _))| {
        (job, some(3, zones, seed).zip(1..).map(|(origin, traffic)| RoutingRing::new(origin, traffic)))
    });
    let config = RoutingConfig::new("zone", "job").latencies(latencies).default_destination_scope_item_sets(sets);
    builder.routing_config("nearest", config.routing_rings(rings))
}

fn latency(form: &'static str, metric: RoutingLatencyMetric) -> Row {
    Row::new("routingLatencySpec", form, move |base, builder| {
        let spec = RoutingLatencySpec::new("zone", "job", "nearest").limit(Limit::absolute(15));
        routed(base, builder).constraint(spec.latency_metric(RoutingLatencyMetricInfo::new(metric)))
    })
}

pub(super) fn rows() -> Vec<Row> {
    vec![
        constraint("flowSpec", "a pair in each job, between racks", |base| {
            FlowSpec::new("rack", "cpu", base.pairs()).limit(Limit::absolute(500))
        }),
        latency("the mean for every job, with 3 origins and 10 zones", RoutingLatencyMetric::Avg),
        latency("the same, at the 99th percentile", RoutingLatencyMetric::P99),
        Row::new(
            "capacitySpec",
            "routed traffic in each of 10 zones, from 3 origins for every job",
            |base, builder| {
                let room = 11.0 * (base.fleet.jobs.len() as f64 / base.zones.len() as f64);
                routed(base, builder)
                    .routing_dimension("qps", RoutedValues::new("nearest").default_value(10))
                    .scope_dimension("zone", "qps", Values::all(room))
                    .constraint(CapacitySpec::new("zone", "qps"))
            },
        ),
    ]
}
