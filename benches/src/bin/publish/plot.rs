//! The objective against time, beside Rebalancer.

use anyhow::{Context, Result};
use plotters::coord::Shift;
use plotters::prelude::*;

use crate::bench::{Bench, last_line};
use crate::page::number;
use crate::races::Race;

const FILE: &str = "images/objective-against-time.svg";
const OUR_SECONDS: [f64; 10] = [0.08, 0.12, 0.16, 0.25, 0.4, 0.7, 1.5, 3.0, 6.0, 12.0];
const PEER_SECONDS: [&str; 4] = ["1", "3", "10", "30"];
const OUR_COLOUR: RGBColor = RGBColor(0, 114, 178);
const PEER_COLOUR: RGBColor = RGBColor(213, 94, 0);

/// Whole runs, as seconds and objective.
struct Curves {
    family: &'static str,
    ours: Vec<(f64, f64)>,
    peer: Vec<(f64, f64)>,
}

pub fn objective_against_time(bench: &Bench) -> Result<String> {
    let curves = [measure(bench, "tasks")?, measure(bench, "shards")?];
    let mut svg = String::new();
    {
        let picture = SVGBackend::with_string(&mut svg, (900, 340)).into_drawing_area();
        picture.fill(&WHITE)?;
        picture.split_evenly((1, 2)).iter().zip(&curves).try_for_each(|(panel, curves)| draw(panel, curves))?;
        picture.present()?;
    }
    trimtab_io::write_atomically(bench.root.join("docs").join(FILE), |out| out.write_all(svg.as_bytes()))?;
    Ok(format!("![The objective against time, for trimtab and Rebalancer]({FILE})"))
}

fn measure(bench: &Bench, family: &'static str) -> Result<Curves> {
    let problem = bench.problem(family, 100_000)?;
    let ours = |&seconds: &f64| bench.solve(&problem, seconds).map(|run| (run.seconds, run.objective()));
    let peer = |seconds: &&str| {
        let race: Race =
            last_line(&bench.script("race.py", &[&problem, &"--seconds", seconds, &"--tunings", &"sampled"])?)?;
        race.peer.map(|peer| (peer.seconds, peer.objective[0])).context("Rebalancer gave no answer")
    };
    let ours = OUR_SECONDS.iter().map(ours).collect::<Result<_>>()?;
    Ok(Curves { family, ours, peer: PEER_SECONDS.iter().map(peer).collect::<Result<_>>()? })
}

fn draw(panel: &DrawingArea<SVGBackend<'_>, Shift>, curves: &Curves) -> Result<()> {
    let objectives = || curves.ours.iter().chain(&curves.peer).map(|point| point.1);
    let (low, high) = (objectives().fold(f64::INFINITY, f64::min), objectives().fold(0.0, f64::max));
    let margin = (high / low).powf(0.08);
    let mut chart = ChartBuilder::on(panel)
        .caption(format!("{}, 100,000 objects", curves.family), ("sans-serif", 20))
        .margin(12)
        .x_label_area_size(44)
        .y_label_area_size(84)
        .build_cartesian_2d((0.04..50.0).log_scale(), (low / margin..high * margin).log_scale())?;
    let label = |&value: &f64| if value < 1000.0 { format!("{}", value as f32) } else { number(value) };
    chart
        .configure_mesh()
        .x_desc("seconds")
        .y_desc("objective (lower is better)")
        .x_label_formatter(&label)
        .y_label_formatter(&label)
        .y_labels(5)
        .light_line_style(TRANSPARENT)
        .label_style(("sans-serif", 15))
        .draw()?;
    for (name, points, colour) in [("trimtab", &curves.ours, OUR_COLOUR), ("Rebalancer", &curves.peer, PEER_COLOUR)] {
        let line = LineSeries::new(points.iter().copied(), colour.filled().stroke_width(2)).point_size(3);
        let sample = move |(x, y)| PathElement::new([(x, y), (x + 20, y)], colour.stroke_width(2));
        chart.draw_series(line)?.label(name).legend(sample);
    }
    chart
        .configure_series_labels()
        .label_font(("sans-serif", 15))
        .position(SeriesLabelPosition::MiddleMiddle)
        .draw()?;
    Ok(())
}
