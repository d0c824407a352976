//! `trimtab specs`.

use trimtab::catalogue::{self, Field, Kind, Literal, RecordInfo, Type};
use trimtab_model::suggest;

use crate::exit::{Exit, Failure};
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    /// The spec to describe, such as capacitySpec or capacity
    name: Option<String>,
}

pub fn run(args: &Args) -> Result<Exit, Failure> {
    let lines = match &args.name {
        Some(name) => describe(find(name)?),
        None => list(),
    };
    output::text(lines.join("\n") + "\n")?;
    Ok(Exit::Done)
}

fn usable() -> impl Iterator<Item = &'static Kind> + Clone {
    catalogue::kinds().iter().filter(|kind| trimtab_ir::is_supported(kind))
}

fn find(name: &str) -> Result<&'static Kind, Failure> {
    let plain = name.replace(['_', '-'], "").to_lowercase();
    let key = if plain.ends_with("spec") { plain } else { plain + "spec" };
    match catalogue::kinds().iter().find(|kind| kind.name.eq_ignore_ascii_case(&key)) {
        Some(kind) if trimtab_ir::is_supported(kind) => Ok(kind),
        Some(kind) => Err(Failure::usage(format!("{} is not supported yet", kind.name))),
        None => {
            let suffix = if key.len() > name.len() { "Spec" } else { "" };
            let hint = suggest::nearest(&format!("{name}{suffix}"), usable().map(|kind| kind.name))
                .map_or("`trimtab specs` lists them".into(), |near| format!("did you mean {near}?"));
            Err(Failure::usage(format!("unknown spec {}; {hint}", suggest::quoted(name))))
        }
    }
}

fn roles(kind: &Kind) -> &'static str {
    match (kind.constraint, kind.goal) {
        (true, true) => "constraint or goal",
        (true, false) => "constraint",
        (false, _) => "goal",
    }
}

fn list() -> Vec<String> {
    let width = usable().map(|kind| kind.name.len()).max().unwrap_or(0);
    let lines = usable().map(|kind| format!("{:width$}  {:18}  {}", kind.name, roles(kind), kind.purpose()));
    lines.chain([String::new(), "`trimtab specs NAME` describes the fields of one.".into()]).collect()
}

/// The spec's fields, and then those of each struct that it holds, however deeply.
fn describe(kind: &Kind) -> Vec<String> {
    let mut lines = vec![format!("{} ({}): {}", kind.name, roles(kind), kind.purpose())];
    let mut records: Vec<&RecordInfo> = vec![kind.record];
    let mut next = 0;
    while let Some(record) = records.get(next).copied() {
        if next > 0 {
            lines.push(format!("\n{}: {}", record.name, record.doc));
        }
        for field in record.fields() {
            lines.extend(describe_field(&field));
            if let Type::Record(inner) = innermost(field.ty)
                && records.iter().all(|known| known.name != inner.name)
            {
                records.push(inner);
            }
        }
        next += 1;
    }
    lines
}

fn describe_field(field: &Field) -> Vec<String> {
    let ty = if let Type::Choice(_) = field.ty { "choice".into() } else { field.ty.to_string() };
    let default = match &field.default {
        Literal::Absent => ", optional".into(),
        Literal::EmptyList | Literal::EmptyMap => String::new(),
        Literal::Text(text) if text.is_empty() => String::new(),
        default => format!(", default {default}"),
    };
    let mut lines = vec![format!("  {} ({ty}{default})", field.name), format!("      {}", field.doc)];
    if let Type::Choice(choices) = innermost(field.ty) {
        let width = choices.iter().map(|choice| choice.name.len()).max().unwrap_or(0);
        lines.extend(choices.iter().map(|choice| format!("        {:width$}  {}", choice.name, choice.doc)));
    }
    lines
}

fn innermost(ty: Type) -> Type {
    if let Type::List(item) | Type::Map(item) = ty { innermost(*item) } else { ty }
}
