//! The `.scen` format of the Moving AI Lab's grid benchmarks.

use std::path::Path;

use move_nav::Cell;

use crate::error::quoted;
use crate::{AssetError, FILE_BYTES_MAX, file};

/// The most problems in one file.
pub const PROBLEMS_MAX: usize = 1_000_000;

/// A route to find: one line of a `.scen` file.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Problem {
    /// The width of the map that it was made for.
    pub columns: u32,
    /// The height of that map.
    pub rows: u32,
    /// Where the route starts.
    pub start: Cell,
    /// Where it ends.
    pub goal: Cell,
    /// The length in cells of the shortest 8-way path, as the file gives it.
    pub grid_length: f64,
}

/// Reads a `.scen` file, as [`parse_problems`] does.
///
/// # Errors
/// If the file cannot be read, or as [`parse_problems`].
pub fn read_problems(path: impl AsRef<Path>) -> Result<Vec<Result<Problem, AssetError>>, AssetError> {
    file::read(path.as_ref(), FILE_BYTES_MAX, parse_problems)
}

/// Parses a Moving AI `.scen` file into one result for each line that is not blank, so a bad line spoils only itself.
///
/// # Errors
/// If the file starts with neither `version 1` nor a problem, or is past [`FILE_BYTES_MAX`] or [`PROBLEMS_MAX`].
pub fn parse_problems(bytes: &[u8]) -> Result<Vec<Result<Problem, AssetError>>, AssetError> {
    file::check_length(bytes.len(), FILE_BYTES_MAX)?;
    let text = file::text(bytes)?;
    let mut lines = file::filled_lines(&text).peekable();
    let &(number, first) = lines.peek().ok_or_else(|| AssetError::invalid("the file is empty"))?;
    if matches!(first.to_ascii_lowercase().strip_prefix("version").map(str::trim), Some("1" | "1.0")) {
        lines.next();
    } else if parse_problem(first).is_err() {
        return Err(AssetError::invalid(format!("expected `version 1`, but found {}", quoted(first))).on_line(number));
    }
    let parse = |(number, line)| parse_problem(line).map_err(|cause| AssetError::invalid(cause).on_line(number));
    let problems = lines.by_ref().take(PROBLEMS_MAX).map(parse).collect();
    match lines.next() {
        Some((number, _)) => {
            Err(AssetError::limit(format!("a file has at most {PROBLEMS_MAX} problems")).on_line(number))
        }
        None => Ok(problems),
    }
}

fn parse_problem(line: &str) -> Result<Problem, String> {
    // From the end, since the map's name may hold spaces.
    let fields: Vec<&str> = line.split_whitespace().rev().take(9).collect();
    let [length, goal_y, goal_x, start_y, start_x, height, width, _map, _bucket] = fields[..] else {
        let expected = "bucket, map, width, height, start x, start y, goal x, goal y, length";
        return Err(format!("expected 9 fields ({expected}), but found {}", fields.len()));
    };
    let whole = |name: &str, text: &str| {
        text.parse::<u32>().map_err(|_| format!("the {name} is {}, but must be a whole number from 0 up", quoted(text)))
    };
    Ok(Problem {
        columns: whole("width", width)?,
        rows: whole("height", height)?,
        start: Cell::new(whole("start x", start_x)?, whole("start y", start_y)?),
        goal: Cell::new(whole("goal x", goal_x)?, whole("goal y", goal_y)?),
        grid_length: (length.parse().ok().filter(|length: &f64| length.is_finite()))
            .ok_or_else(|| format!("the length is {}, but must be a number", quoted(length)))?,
    })
}
