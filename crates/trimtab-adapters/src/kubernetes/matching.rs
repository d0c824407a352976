//! Selectors and tolerations.

use std::collections::BTreeMap;

use k8s_openapi::api::core::v1::{Node, NodeSelector, NodeSelectorRequirement, Taint, Toleration};
use k8s_openapi::apimachinery::pkg::apis::meta::v1::LabelSelector;

pub(super) type Labels = BTreeMap<String, String>;

pub(super) fn label<'a>(node: &'a Node, key: &str) -> Option<&'a str> {
    node.metadata.labels.as_ref()?.get(key).map(String::as_str)
}

fn meets(value: Option<&str>, operator: &str, values: &Option<Vec<String>>) -> bool {
    let is_listed = value.is_some_and(|value| values.iter().flatten().any(|it| it == value));
    let numbers = || Some((value?.parse::<i64>().ok()?, values.as_ref()?.first()?.parse::<i64>().ok()?));
    match operator {
        "In" => is_listed,
        "NotIn" => !is_listed,
        "Exists" => value.is_some(),
        "DoesNotExist" => value.is_none(),
        "Gt" => numbers().is_some_and(|(value, bound)| value > bound),
        "Lt" => numbers().is_some_and(|(value, bound)| value < bound),
        _ => false,
    }
}

pub(super) fn selects(selector: &LabelSelector, labels: &Labels) -> bool {
    selector.match_labels.iter().flatten().all(|(key, value)| labels.get(key) == Some(value))
        && selector
            .match_expressions
            .iter()
            .flatten()
            .all(|it| meets(labels.get(&it.key).map(String::as_str), &it.operator, &it.values))
}

/// Any one term will do, and one that is empty matches nothing.
pub(super) fn selects_node(selector: &NodeSelector, node: &Node) -> bool {
    selector.node_selector_terms.iter().any(|term| {
        let by_label = |it: &NodeSelectorRequirement| meets(label(node, &it.key), &it.operator, &it.values);
        let by_name = |it: &NodeSelectorRequirement| meets(node.metadata.name.as_deref(), &it.operator, &it.values);
        let mut verdicts = term
            .match_expressions
            .iter()
            .flatten()
            .map(by_label)
            .chain(term.match_fields.iter().flatten().map(by_name));
        verdicts.next().is_some_and(|first| first && verdicts.all(|it| it))
    })
}

pub(super) fn tolerates(tolerations: &[Toleration], taint: &Taint) -> bool {
    let text = |it: &Option<String>| it.clone().unwrap_or_default();
    let covers = |it: &Toleration| {
        let is_of = |own: &Option<String>, other: &str| own.as_deref().is_none_or(|own| own.is_empty() || own == other);
        let has_value = match it.operator.as_deref() {
            Some("Exists") => true,
            None | Some("" | "Equal") => text(&it.value) == text(&taint.value),
            _ => false,
        };
        is_of(&it.effect, &taint.effect) && is_of(&it.key, &taint.key) && has_value
    };
    taint.effect == "PreferNoSchedule" || tolerations.iter().any(covers)
}
