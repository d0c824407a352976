//! The file itself.

use std::io::BufWriter;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use flate2::Compression;
use flate2::write::GzEncoder;
use serde::Serialize;

/// They run as one module, in this order.
const SCRIPTS: [&str; 14] = [
    include_str!("../page/dom.js"),
    include_str!("../page/words.js"),
    include_str!("../page/fleet.js"),
    include_str!("../page/verdicts.js"),
    include_str!("../page/course.js"),
    include_str!("../page/overview.js"),
    include_str!("../page/utilization.js"),
    include_str!("../page/moves.js"),
    include_str!("../page/progress.js"),
    include_str!("../page/graph.js"),
    include_str!("../page/why.js"),
    include_str!("../page/details.js"),
    include_str!("../page/find.js"),
    include_str!("../page/main.js"),
];

/// No text of the user's stands in the HTML: it is all in the packed data, from which the script makes text nodes.
pub(crate) fn assemble(front: &impl Serialize, why: &impl Serialize) -> String {
    format!(
        include_str!("../page/page.html"),
        style = concat!(include_str!("../page/page.css"), include_str!("../page/charts.css")),
        script = SCRIPTS.join("\n"),
        front = packed(front),
        why = packed(why),
    )
}

/// JSON, gzipped, in base 64.
fn packed(data: &impl Serialize) -> String {
    let pack = || -> std::io::Result<_> {
        let mut json = BufWriter::new(GzEncoder::new(Vec::new(), Compression::new(3)));
        serde_json::to_writer(&mut json, data)?;
        json.into_inner()?.finish()
    };
    STANDARD.encode(pack().expect("plain data can be written to memory"))
}
