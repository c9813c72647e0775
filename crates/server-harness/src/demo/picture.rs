//! The map with the paths that were walked.

use std::path::Path;

use anyhow::Context;
use move_core::Point;
use move_nav::{Grid, Surface};
use tiny_skia::{FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::referee::Walker;
use crate::play::Style;

/// The longer side is about this many pixels.
const SIDE: f32 = 1280.0;
const WALL: [u8; 4] = [44, 49, 60, 255];
const GROUND: [u8; 4] = [244, 241, 232, 255];
const WATER: [u8; 4] = [176, 212, 228, 255];
const CLICK: [u8; 4] = [20, 95, 190, 170];
const JOYSTICK: [u8; 4] = [226, 110, 10, 170];
const ARRIVAL: [u8; 4] = [12, 60, 130, 255];

pub(super) const LEGEND: &str = "blue by click, with a dot at each arrival; orange by joystick";

fn paint([red, green, blue, alpha]: [u8; 4], anti_alias: bool) -> Paint<'static> {
    let mut paint = Paint { anti_alias, ..Paint::default() };
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

pub(super) fn draw<'a>(file: &Path, grid: &Grid, walkers: impl Iterator<Item = &'a Walker>) -> anyhow::Result<()> {
    let exact = SIDE / grid.columns().max(grid.rows()) as f32;
    // Whole pixels keep the cells even.
    let cell = if exact >= 1.0 { exact.round() } else { exact };
    let [width, height] = [grid.columns(), grid.rows()].map(|cells| (cells as f32 * cell).ceil() as u32);
    let mut picture = Pixmap::new(width, height).context("the map has no size")?;
    let scale = f64::from(cell) / f64::from(grid.cell_size());
    let pixel = |point: &Point| {
        let [x, _, z] = point.to_f64();
        ((x * scale) as f32, (z * scale) as f32)
    };

    for (at, surface) in grid.cells() {
        let colour = match surface {
            Surface::Ground => GROUND,
            Surface::Water => WATER,
            _ => WALL,
        };
        let (x, y) = pixel(&grid.centre(at));
        if let Some(square) = Rect::from_xywh(x - cell / 2.0, y - cell / 2.0, cell.max(1.0), cell.max(1.0)) {
            picture.fill_rect(square, &paint(colour, false), Transform::identity(), None);
        }
    }

    let stroke = Stroke { width: 1.5, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
    let mut dots = PathBuilder::new();
    for walker in walkers {
        let mut line = PathBuilder::new();
        for (x, y) in walker.path.iter().map(pixel) {
            if line.is_empty() { line.move_to(x, y) } else { line.line_to(x, y) }
        }
        if let Some(line) = line.finish() {
            let colour = if walker.style == Style::Click { CLICK } else { JOYSTICK };
            picture.stroke_path(&line, &paint(colour, true), &stroke, Transform::identity(), None);
        }
        walker.arrivals.iter().map(pixel).for_each(|(x, y)| dots.push_circle(x, y, 2.6));
    }
    if let Some(dots) = dots.finish() {
        picture.fill_path(&dots, &paint(ARRIVAL, true), FillRule::Winding, Transform::identity(), None);
    }
    picture.save_png(file).with_context(|| format!("cannot write the picture to {}", file.display()))
}
