//! The head of a spec's page, from the catalogue.

use trimtab::catalogue::{self, Field, Kind, Literal, RecordInfo, Type};

/// The page of the structs that most specs have.
pub const SHARED_PAGE: &str = "common.md";
const SHARED: [&str; 2] = ["Limit", "Filter"];

pub fn head(kind: &Kind) -> String {
    let mut text = format!("# {}\n\n{}\n\nRole: {}.", kind.name, kind.purpose(), kind.roles());
    if kind.member {
        text += " It can be a member of a [logicalOrSpec](logicalOrSpec.md).";
    }
    if kind.carried_over {
        text += "\n\nIt is here only so that Rebalancer's models carry over. \
                 [The index](README.md#for-models-from-rebalancer) says what a new model would use.";
    }
    text += &format!("\n\n## Parameters\n\n{}", table(kind.record));
    for record in kind.records().into_iter().skip(1).filter(|record| !SHARED.contains(&record.name)) {
        text += &format!("\n### {}\n\n{}\n\n{}", record.name, record.doc, table(record));
    }
    text
}

pub fn shared_head() -> String {
    let records = catalogue::kind("capacitySpec").unwrap().records();
    let shared = records.into_iter().filter(|record| SHARED.contains(&record.name));
    let sections = shared.map(|record| format!("\n## {}\n\n{}\n\n{}", record.name, record.doc, table(record)));
    format!("# What specs have in common\n{}", sections.collect::<String>())
}

fn table(record: &RecordInfo) -> String {
    let rows: String = record.fields().iter().map(row).collect();
    format!("| Field | Type | Default | Meaning |\n|---|---|---|---|\n{rows}")
}

fn row(field: &Field) -> String {
    let default = match &field.default {
        Literal::Absent => "none".into(),
        Literal::EmptyList | Literal::EmptyMap => String::new(),
        Literal::Text(text) if text.is_empty() => String::new(),
        Literal::Text(text) => format!("`{text}`"),
        default => format!("`{default}`"),
    };
    let mut meaning = field.doc.to_owned();
    if let Type::Choice(choices) = field.ty.innermost() {
        meaning.extend(choices.iter().map(|choice| format!("<br>`{}`: {}", choice.name, choice.doc)));
    }
    format!("| `{}` | {} | {default} | {} |\n", field.name, type_of(field.ty), meaning.replace('|', "\\|"))
}

fn type_of(ty: Type) -> String {
    match ty {
        Type::Choice(_) => "choice".into(),
        Type::List(item) => format!("list of {}", type_of(*item)),
        Type::Map(value) => format!("map to {}", type_of(*value)),
        Type::Record(record) => {
            let page = if SHARED.contains(&record.name) { SHARED_PAGE } else { "" };
            format!("[{}]({page}#{})", record.name, record.name.to_lowercase())
        }
        plain => plain.to_string(),
    }
}
