//! The map with the paths that were walked.

use std::path::Path;

use anyhow::Context;
use move_core::Point;
use move_nav::{AnyMap, Grid, NavMesh, PolygonRef, Surface};
use tiny_skia::{Color, FillRule, LineCap, LineJoin, Paint, PathBuilder, Pixmap, Rect, Stroke, Transform};

use super::referee::Walker;
use crate::play::Style;

/// The longer side is about this many pixels.
const SIDE: f32 = 1280.0;
const WALL: [u8; 4] = [44, 49, 60, 255];
const GROUND: [u8; 4] = [244, 241, 232, 255];
const WATER: [u8; 4] = [176, 212, 228, 255];
const UPSTAIRS: [u8; 4] = [205, 180, 135, 255];
const LINK: [u8; 4] = [190, 40, 60, 255];
const CLICK: [u8; 4] = [20, 95, 190, 170];
const JOYSTICK: [u8; 4] = [226, 110, 10, 170];
const ARRIVAL: [u8; 4] = [12, 60, 130, 255];

pub(super) const LEGEND: &str = "blue by click, with a dot at each arrival; orange by joystick";

fn paint([red, green, blue, alpha]: [u8; 4], anti_alias: bool) -> Paint<'static> {
    let mut paint = Paint { anti_alias, ..Paint::default() };
    paint.set_color_rgba8(red, green, blue, alpha);
    paint
}

/// From the world to the picture.
#[derive(Clone, Copy)]
struct View {
    corner: Point,
    scale: f64,
}

impl View {
    fn pixel(self, point: Point) -> (f32, f32) {
        let [x, _, z] = (point - self.corner).to_f64();
        ((x * self.scale) as f32, (z * self.scale) as f32)
    }

    fn line(self, points: impl IntoIterator<Item = Point>) -> PathBuilder {
        let mut line = PathBuilder::new();
        for (x, y) in points.into_iter().map(|point| self.pixel(point)) {
            if line.is_empty() { line.move_to(x, y) } else { line.line_to(x, y) }
        }
        line
    }
}

fn draw_grid(grid: &Grid) -> Option<(Pixmap, View)> {
    let exact = SIDE / grid.columns().max(grid.rows()) as f32;
    // Whole pixels keep the cells even.
    let cell = if exact >= 1.0 { exact.round() } else { exact };
    let [width, height] = [grid.columns(), grid.rows()].map(|cells| (cells as f32 * cell).ceil() as u32);
    let mut picture = Pixmap::new(width, height)?;
    let view = View { corner: grid.origin(), scale: f64::from(cell) / f64::from(grid.cell_size()) };
    for (at, surface) in grid.cells() {
        let colour = match surface {
            Surface::Ground => GROUND,
            Surface::Water => WATER,
            _ => WALL,
        };
        let (x, y) = view.pixel(grid.centre(at));
        if let Some(square) = Rect::from_xywh(x - cell / 2.0, y - cell / 2.0, cell.max(1.0), cell.max(1.0)) {
            picture.fill_rect(square, &paint(colour, false), Transform::identity(), None);
        }
    }
    Some((picture, view))
}

/// Higher floors are darker and drawn last. Links are red lines.
fn draw_mesh(mesh: &NavMesh) -> Option<(Pixmap, View)> {
    let [low, high] = mesh.bounds();
    let [across, rise, down] = (high - low).to_f64();
    let view = View { corner: low, scale: f64::from(SIDE) / across.max(down) };
    let [width, height] = [across, down].map(|length| (length * view.scale).ceil() as u32);
    let mut picture = Pixmap::new(width, height)?;
    picture.fill(Color::from_rgba8(WALL[0], WALL[1], WALL[2], WALL[3]));
    let top = |polygon: &PolygonRef<'_>| polygon.corners().map(|corner| corner.y).max().unwrap_or_default();
    let mut polygons: Vec<_> = mesh.polygons().collect();
    polygons.sort_by_key(top);
    for polygon in polygons {
        let share = (top(&polygon) - low.y).to_num::<f64>() / rise.max(1.0);
        let mix = |channel: usize| f64::from(GROUND[channel]) * (1.0 - share) + f64::from(UPSTAIRS[channel]) * share;
        let colour = match mesh.area(polygon.area()) {
            Some(area) if !area.is_open => WALL,
            Some(area) if area.is_water => WATER,
            _ => [0, 1, 2, 3].map(|channel| mix(channel).round() as u8),
        };
        if let Some(outline) = view.line(polygon.corners()).finish() {
            picture.fill_path(&outline, &paint(colour, false), FillRule::Winding, Transform::identity(), None);
        }
    }
    let stroke = Stroke { width: 4.0, ..Stroke::default() };
    for line in mesh.links().filter_map(|(link, _)| view.line([link.from, link.to]).finish()) {
        picture.stroke_path(&line, &paint(LINK, true), &stroke, Transform::identity(), None);
    }
    Some((picture, view))
}

pub(super) fn draw<'a>(file: &Path, map: &AnyMap, walkers: impl Iterator<Item = &'a Walker>) -> anyhow::Result<()> {
    let ground = match map {
        AnyMap::Grid(grid) => draw_grid(grid),
        AnyMap::Mesh(mesh) => draw_mesh(mesh),
        _ => None,
    };
    let (mut picture, view) = ground.context("the map has no size")?;
    let stroke = Stroke { width: 1.5, line_cap: LineCap::Round, line_join: LineJoin::Round, ..Stroke::default() };
    let mut dots = PathBuilder::new();
    for walker in walkers {
        if let Some(line) = view.line(walker.path.iter().copied()).finish() {
            let colour = if walker.style == Style::Click { CLICK } else { JOYSTICK };
            picture.stroke_path(&line, &paint(colour, true), &stroke, Transform::identity(), None);
        }
        walker.arrivals.iter().map(|&point| view.pixel(point)).for_each(|(x, y)| dots.push_circle(x, y, 2.6));
    }
    if let Some(dots) = dots.finish() {
        picture.fill_path(&dots, &paint(ARRIVAL, true), FillRule::Winding, Transform::identity(), None);
    }
    picture.save_png(file).with_context(|| format!("cannot write the picture to {}", file.display()))
}
