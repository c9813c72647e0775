//! A picture of clients against the server.

use super::measure::{Report, TICK};
use super::stepper::Spot;

const PANEL: f32 = 420.0;
const GRAPH: f32 = 120.0;
const MARGIN: f32 = 40.0;
const CLIENT: &str = "#1f77b4";
const SERVER: &str = "#d95f02";

fn polyline(points: impl Iterator<Item = Spot>, colour: &str, width: f32) -> String {
    let points: Vec<_> = points.map(|[x, y]| format!("{x:.1},{y:.1}")).collect();
    format!(r#"<polyline fill="none" stroke="{colour}" stroke-width="{width}" points="{}"/>"#, points.join(" "))
}

fn label([x, y]: Spot, colour: &str, text: &str) -> String {
    format!(r#"<text x="{x}" y="{y}" fill="{colour}">{text}</text>"#)
}

/// One player: its way as each end had it, and under that the distance between the two over time.
fn panel(path: &[[Spot; 2]], left: f32) -> String {
    let ends = |axis: usize| {
        path.iter()
            .flatten()
            .fold((f32::MAX, f32::MIN), |(low, high), spot| (low.min(spot[axis]), high.max(spot[axis])))
    };
    let ((west, east), (north, south)) = (ends(0), ends(1));
    let span = (east - west).max(south - north).max(1.0);
    let way = |end: usize| {
        path.iter().map(move |tick| {
            [left + (tick[end][0] - west) / span * PANEL, MARGIN + (tick[end][1] - north) / span * PANEL]
        })
    };
    let gaps: Vec<_> =
        path.iter().map(|[client, server]| (client[0] - server[0]).hypot(client[1] - server[1])).collect();
    let (widest, floor) = (gaps.iter().copied().fold(1.0, f32::max), 2.0 * MARGIN + PANEL + GRAPH);
    let graph = gaps
        .iter()
        .enumerate()
        .map(|(tick, gap)| [left + tick as f32 / gaps.len() as f32 * PANEL, floor - gap / widest * GRAPH]);
    let seconds = gaps.len() as f32 * TICK.as_secs_f32();
    [
        label([left, MARGIN - 16.0], CLIENT, "client"),
        label([left + 50.0, MARGIN - 16.0], SERVER, "server"),
        label([left + 120.0, MARGIN - 16.0], "#333", &format!("{span:.0} units across")),
        polyline(way(0), CLIENT, 3.0),
        polyline(way(1), SERVER, 1.0),
        label(
            [left, floor - GRAPH - 10.0],
            "#333",
            &format!("distance between them, 0 to {widest:.0} units, over {seconds:.0} s"),
        ),
        polyline(graph, "#333", 1.0),
    ]
    .join("\n")
}

/// An SVG of the first minute of the first two players.
pub fn plot(report: &Report) -> String {
    let panels: Vec<_> =
        report.paths.iter().zip([MARGIN, 2.0 * MARGIN + PANEL]).map(|(path, left)| panel(path, left)).collect();
    let (width, height) = (3.0 * MARGIN + 2.0 * PANEL, 3.0 * MARGIN + PANEL + GRAPH);
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" viewBox=\"0 0 {width} {height}\" font-family=\"sans-serif\" font-size=\"13\">\n\
         <rect width=\"100%\" height=\"100%\" fill=\"white\"/>\n{}\n</svg>\n",
        panels.join("\n")
    )
}
