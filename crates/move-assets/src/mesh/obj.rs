//! Wavefront OBJ, as the exporters of Unity, Godot and Blender write it.

use move_core::LinkKind;
use move_nav::{EdgeRule, MeshLink, MeshPolygon};

use super::draft::{Draft, Link, Polygon};
use super::marks::Marks;
use crate::AssetError;
use crate::error::quoted;
use crate::file::filled_lines;

/// In the file's units. It is what Recast's demo lets an agent climb.
const STEP_HEIGHT: f64 = 0.9;
const LINK_REACH: f64 = 0.5;
/// Statements that say nothing about the ground.
const PASSED_OVER: [&str; 9] = ["vt", "vn", "vp", "s", "p", "mg", "mtllib", "usemap", "maplib"];
const USED: [&str; 6] = ["v", "f", "l", "g", "o", "usemtl"];

/// The lines that are not comments, as a number, a keyword and the rest.
fn statements(text: &str) -> impl Iterator<Item = (usize, &str, &str)> {
    filled_lines(text).filter_map(|(number, line)| {
        let line = line.split('#').next().filter(|line| !line.is_empty())?;
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        Some((number, keyword, rest.trim()))
    })
}

pub(super) fn is_obj(text: &str) -> bool {
    statements(text).next().is_some_and(|(_, keyword, _)| USED.contains(&keyword) || PASSED_OVER.contains(&keyword))
}

#[derive(Default)]
struct Reader {
    draft: Draft,
    object: Marks,
    group: Marks,
    material: Marks,
}

pub(super) fn parse(text: &str) -> Result<Draft, AssetError> {
    let mut reader = Reader::default();
    reader.draft.step_height = STEP_HEIGHT;
    for (line, keyword, rest) in statements(text) {
        reader.statement(line, keyword, rest).map_err(|error| error.on_line(line))?;
    }
    if reader.draft.polygons.is_empty() {
        return Err(AssetError::invalid("the file has no faces"));
    }
    check_is_ground(&reader.draft)?;
    Ok(reader.draft)
}

impl Reader {
    fn statement(&mut self, line: usize, keyword: &str, rest: &str) -> Result<(), AssetError> {
        match keyword {
            "v" => self.draft.vertices.push(vertex(rest)?),
            "f" => self.face(line, rest)?,
            "l" => self.link(rest)?,
            "g" => self.group = self.marks(rest)?,
            "usemtl" => self.material = self.marks(rest)?,
            "o" => {
                self.object = self.marks(rest)?;
                self.group = Marks::default();
            }
            _ if PASSED_OVER.contains(&keyword) => {}
            _ => return Err(AssetError::invalid(format!("{} is not a statement of an OBJ mesh", quoted(keyword)))),
        }
        Ok(())
    }

    fn marks(&mut self, name: &str) -> Result<Marks, AssetError> {
        let marks = Marks::parse(name)?;
        self.draft.areas.extend(marks.area.zip(marks.meaning));
        Ok(marks)
    }

    /// From `7`, `7/2` or `7/2/5`. A negative one counts back from the latest vertex.
    fn index(&self, word: &str) -> Result<usize, AssetError> {
        let count = self.draft.vertices.len();
        let number: isize = (word.split('/').next().and_then(|number| number.parse().ok()))
            .ok_or_else(|| AssetError::invalid(format!("{} is not the number of a vertex", quoted(word))))?;
        let index = if number < 0 { count.checked_add_signed(number) } else { (number as usize).checked_sub(1) };
        index.filter(|&index| index < count).ok_or_else(|| {
            AssetError::invalid(format!("there is no vertex {number}: they count from 1, and {count} have come so far"))
        })
    }

    fn face(&mut self, line: usize, rest: &str) -> Result<(), AssetError> {
        let count = rest.split_whitespace().count();
        if !(3..=MeshPolygon::CORNERS_MAX).contains(&count) {
            let cause = format!("the face has {count} corners, and must have 3 to {}", MeshPolygon::CORNERS_MAX);
            return Err(AssetError::invalid(cause));
        }
        let first = self.draft.corners.len();
        for word in rest.split_whitespace() {
            self.draft.corners.push((self.index(word)?, EdgeRule::Level));
        }
        let area = self.group.area.or(self.object.area).or(self.material.area).unwrap_or(0);
        self.draft.add_polygon(Polygon { corners: first..first + count, detail: 0..0, area, line: Some(line) })
    }

    /// Other lines are loose edges, which modelling tools leave about.
    fn link(&mut self, rest: &str) -> Result<(), AssetError> {
        let Some((id, marks)) = [self.group, self.object].into_iter().find_map(|marks| Some((marks.link?, marks)))
        else {
            return Ok(());
        };
        let [from, to] = rest.split_whitespace().take(3).collect::<Vec<_>>()[..] else {
            return Err(AssetError::invalid("a link must have two vertices"));
        };
        let mut link = MeshLink::new(id, [0; 3], [0; 3]);
        link.area = marks.area.unwrap_or(0);
        link.is_two_way = marks.is_two_way;
        link.kind = if marks.is_teleport { LinkKind::Teleport } else { LinkKind::Jump };
        self.draft.add_link(Link { link, ends: [self.index(from)?, self.index(to)?], reach: LINK_REACH })
    }
}

/// A weight or a colour may follow. A script on a machine set to German or French writes decimal commas, and since
/// spaces part the numbers, those can mean nothing else.
fn vertex(text: &str) -> Result<[f64; 3], AssetError> {
    let mut words = text.split_whitespace();
    let mut number = || {
        let word = words.next().ok_or_else(|| AssetError::invalid("a vertex must have three coordinates"))?;
        let number =
            word.parse().or_else(|_| word.replace(',', ".").parse()).ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| AssetError::invalid(format!("{} is not a number", quoted(word))))
    };
    Ok([number()?, number()?, number()?])
}

/// A level has walls, and a navigation mesh has none.
fn check_is_ground(draft: &Draft) -> Result<(), AssetError> {
    let (mut walls, mut all) = (0.0, 0.0);
    for polygon in &draft.polygons {
        let corners: Vec<[f64; 3]> =
            draft.corners[polygon.corners.clone()].iter().map(|&(at, _)| draft.vertices[at]).collect();
        let offset = |corner: [f64; 3]| [0, 1, 2].map(|axis| corner[axis] - corners[0][axis]);
        let [x, y, z] = corners.windows(2).fold([0.0; 3], |[x, y, z], pair| {
            let (a, b) = (offset(pair[0]), offset(pair[1]));
            [x + a[1] * b[2] - a[2] * b[1], y + a[2] * b[0] - a[0] * b[2], z + a[0] * b[1] - a[1] * b[0]]
        });
        let area = (x * x + y * y + z * z).sqrt();
        let is_tall = corners.iter().any(|a| corners.iter().any(|b| a[1] - b[1] > STEP_HEIGHT));
        // Steeper than 84 degrees.
        walls += if is_tall && y.abs() < 0.1 * area { area } else { 0.0 };
        all += area;
    }
    if walls > 0.02 * all {
        return Err(AssetError::invalid(format!(
            "{:.0}% of this is walls, so it is a level's geometry or has z up; bake a navigation mesh and export that with y up",
            100.0 * walls / all
        )));
    }
    Ok(())
}
