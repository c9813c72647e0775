//! The `.map` format of the Moving AI Lab's grid benchmarks.

use move_nav::{Grid, Surface};

use crate::error::quoted;
use crate::{AssetError, file};

/// The grid's cells as a Moving AI `.map`: `.` is ground, `W` is water and `@` is wall.
pub fn format_map(grid: &Grid) -> String {
    let mut text = format!("type octile\nheight {}\nwidth {}\nmap\n", grid.rows(), grid.columns());
    for (cell, surface) in grid.cells() {
        text.push(match surface {
            Surface::Ground => '.',
            Surface::Water => 'W',
            _ => '@',
        });
        if cell.column + 1 == grid.columns() {
            text.push('\n');
        }
    }
    text
}

fn surface_of(letter: char) -> Option<Surface> {
    match letter.to_ascii_uppercase() {
        '.' | 'G' | 'S' => Some(Surface::Ground),
        'W' => Some(Surface::Water),
        '@' | 'O' | 'T' => Some(Surface::Wall),
        _ => None,
    }
}

pub(crate) fn parse(text: &str) -> Result<Grid, AssetError> {
    let mut lines = file::filled_lines(text);
    let (width, height, mut last_line) = parse_header(&mut lines)?;
    let mut surfaces = Vec::new();
    for row in 0..height {
        let Some((number, line)) = lines.next() else {
            let cause = format!("the map ends after {row} rows, but the header says height {height}");
            return Err(AssetError::invalid(cause).on_line(last_line));
        };
        last_line = number;
        for (column, letter) in (1..=width as usize).zip(line.chars()) {
            surfaces.push(surface_of(letter).ok_or_else(|| {
                let cause =
                    format!("{letter:?} is not a map letter: use . G S for ground, W for water, @ O T for wall");
                AssetError::invalid(cause).on_line(number).in_column(column, "")
            })?);
        }
        let found = line.chars().count();
        if found != width as usize {
            let cause = format!("the row has {found} cells, but the header says width {width}");
            return Err(AssetError::invalid(cause).on_line(number));
        }
    }
    if let Some((number, _)) = lines.next() {
        return Err(
            AssetError::invalid(format!("the map has more rows than the header's height {height}")).on_line(number)
        );
    }
    Grid::from_fn(width, height, |cell| surfaces[(cell.row * width + cell.column) as usize])
        .map_err(AssetError::from_grid)
}

/// The width, the height, and the number of the `map` line.
fn parse_header<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<(u32, u32, usize), AssetError> {
    let (mut width, mut height) = (None, None);
    for (number, line) in lines {
        let invalid = |cause: String| AssetError::invalid(cause).on_line(number);
        let (key, value) = line.split_once(char::is_whitespace).map_or((line, ""), |(key, value)| (key, value.trim()));
        let key = key.to_ascii_lowercase();
        let side = match (key.as_str(), value) {
            ("type", _) if value.eq_ignore_ascii_case("octile") => continue,
            ("type", _) => return Err(invalid(format!("the type is {}, but only octile is supported", quoted(value)))),
            ("width", _) => &mut width,
            ("height", _) => &mut height,
            ("map", "") => {
                let missing = |key| invalid(format!("the header has no {key}"));
                return Ok((width.ok_or_else(|| missing("width"))?, height.ok_or_else(|| missing("height"))?, number));
            }
            _ => {
                let expected = "expected `type octile`, `height N`, `width N` or `map`";
                return Err(invalid(format!("{expected}, but found {}", quoted(line))));
            }
        };
        let cells = value.parse().map_err(|_| {
            let cause =
                format!("the {key} is {}, but must be a whole number from 1 to {}", quoted(value), Grid::SIDE_MAX);
            let is_huge = !value.is_empty() && value.bytes().all(|byte| byte.is_ascii_digit());
            if is_huge { AssetError::limit(cause).on_line(number) } else { invalid(cause) }
        })?;
        if side.replace(cells).is_some() {
            return Err(invalid(format!("the header gives the {key} twice")));
        }
        if let (Some(width), Some(height)) = (width, height) {
            Grid::check_size(width, height).map_err(|error| AssetError::from_grid(error).on_line(number))?;
        }
    }
    Err(AssetError::invalid("the file ends before the `map` line that closes its header"))
}
