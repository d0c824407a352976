//! Measures the tables and the plot of `docs/benchmarks.md`, and writes them into that page.

mod bench;
mod page;
mod plot;
mod public;
mod races;
mod scale;
mod threads;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use bench::Bench;
use clap::Parser;
use clap::builder::PossibleValuesParser;

type Measure = fn(&Bench) -> Result<String>;

const SECTIONS: [(&str, Measure); 12] = [
    ("races-100000", races::large),
    ("races-10000", races::small),
    ("plot", plot::objective_against_time),
    ("ten-seconds", scale::ten_seconds),
    ("millions", scale::millions),
    ("threads", threads::threads),
    ("assignment", public::assignment),
    ("packing", public::packing),
    ("vectors", public::vectors),
    ("cluster", public::cluster),
    ("reassignment", public::reassignment),
    ("specs", scale::specs),
];

/// Measures the tables of docs/benchmarks.md again. Nothing else should be running.
#[derive(Parser)]
struct Args {
    /// The folder that holds generate.py, race.py, bounds.py, gaps.py and public/
    scripts: PathBuf,
    /// The sections to measure [default: all]
    #[arg(value_parser = PossibleValuesParser::new(SECTIONS.map(|section| section.0)))]
    sections: Vec<String>,
    /// A Python that has the packages rebalancer and highspy
    #[arg(long, default_value = "python3")]
    python: PathBuf,
    /// The command to measure [default: a release build, made now]
    #[arg(long)]
    binary: Option<PathBuf>,
    /// Where generated problems and their bounds are kept between runs [default: target/benchmarks]
    #[arg(long)]
    problems: Option<PathBuf>,
}

fn main() -> Result<()> {
    let args = Args::parse();
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).parent().context("the benchmarks are not in a workspace")?;
    let bench = Bench::new(root, args.scripts, args.python, args.binary, args.problems)?;
    let page = root.join("docs/benchmarks.md");
    for (name, measure) in SECTIONS {
        if args.sections.is_empty() || args.sections.iter().any(|wanted| wanted == name) {
            let text = measure(&bench).with_context(|| format!("in section {name}"))?;
            println!("{text}");
            let updated = page::with_section(&std::fs::read_to_string(&page)?, name, &text)?;
            trimtab_io::write_atomically(&page, |out| out.write_all(updated.as_bytes()))?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_page_has_a_place_for_every_section() {
        for (name, _) in SECTIONS {
            page::with_section(include_str!("../../../../docs/benchmarks.md"), name, "").unwrap();
        }
    }
}
