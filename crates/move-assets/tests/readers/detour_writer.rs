//! Writes one small level in each of Detour's forms.
//!
//! There are two tiles, each a square of 4 metres. The first is ground with a mound in its middle, and has a link in
//! area 5 that goes both ways. The second is water in area 1, half a metre lower, and shares only half of the seam.

#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Form {
    References32,
    References64,
    /// The version of the set, and that of the tiles.
    Recast4j(u32, u32),
}

pub(crate) const FORMS: [Form; 5] = [
    Form::References32,
    Form::References64,
    Form::Recast4j(0x8801, 0x8807),
    Form::Recast4j(0x8802, 0x8808),
    Form::Recast4j(0x8802, 0x8809),
];
pub(crate) const WATER_FLAG: u16 = 2;

struct Writer {
    bytes: Vec<u8>,
    form: Form,
    is_big_endian: bool,
}

impl Writer {
    fn numbers(&mut self, size: usize, numbers: &[u32]) {
        for &number in numbers {
            let mut bytes = u64::from(number).to_le_bytes()[..size].to_vec();
            if self.is_big_endian {
                bytes.reverse();
            }
            self.bytes.extend(bytes);
        }
    }

    fn floats(&mut self, floats: &[f32]) {
        floats.iter().for_each(|float| self.numbers(4, &[float.to_bits()]));
    }

    fn junk(&mut self, count: usize) {
        self.bytes.extend(std::iter::repeat_n(0xcd, count));
    }

    fn corners_max(&self) -> usize {
        if matches!(self.form, Form::Recast4j(0x8802, _)) { 4 } else { 6 }
    }

    fn polygon(&mut self, version: u32, vertices: &[u32], neighbours: &[u32], flags: u16, area_and_type: u32) {
        self.junk(if version < 0x8808 { 4 } else { 0 });
        for list in [vertices, neighbours] {
            self.numbers(2, list);
            self.numbers(2, &vec![0; self.corners_max() - list.len()]);
        }
        self.numbers(2, &[flags.into()]);
        self.numbers(1, &[vertices.len() as u32, area_and_type]);
    }

    fn tile(&mut self, is_first: bool) {
        let (version, link_bytes) = match self.form {
            Form::References32 => (7, 12),
            Form::References64 => (7, 16),
            Form::Recast4j(_, version) => (version, 0),
        };
        let links = u32::from(is_first);
        self.numbers(4, &[u32::from_be_bytes(*b"DNAV"), version, 1 - links, 0, 0, 0]);
        self.numbers(4, &[1 + links, 4 + 2 * links, 3, 1, 1, 4, 1, links, 1]);
        self.floats(&[2.0, 0.6, 0.3, 0.0, 0.0, 0.0, 9.0, 9.0, 9.0, 1.0]);
        // The two sides of the seam lie either side of half a unit.
        let [x, y, z] = if is_first { [0.0049, 0.0, 0.0] } else { [4.0051, -0.5, 2.0] };
        self.floats(&[x, y, z, x, y, z + 4.0, x + 4.0, y, z + 4.0, x + 4.0, y, z]);
        let link_ends = [1.0, 0.0, 0.2, 7.0, -0.5, 5.0];
        if is_first {
            self.floats(&link_ends);
            self.polygon(version, &[0, 1, 2, 3], &[0, 0, 0x8000, 0], 1, 0);
            self.polygon(version, &[4, 5], &[], 8, 0x40 | 5);
        } else {
            self.polygon(version, &[0, 1, 2, 3], &[0x8004, 0, 0, 0], WATER_FLAG, 1);
        }
        self.junk(3 * link_bytes);
        self.numbers(4, &[0, 0]);
        self.numbers(1, &[1, 4]);
        self.junk(if version == 7 { 2 } else { 0 });
        self.floats(&[x + 2.0, y + links as f32, z + 2.0]);
        (0..4).for_each(|corner| self.numbers(1, &[corner, (corner + 1) % 4, 4, 0]));
        self.junk(if version == 0x8809 { 28 } else { 16 });
        if is_first {
            self.floats(&link_ends);
            self.floats(&[0.6]);
            self.numbers(2, &[1]);
            self.numbers(1, &[1, 0xff]);
            self.numbers(4, &[1234]);
        }
    }
}

pub(crate) fn level(form: Form, is_big_endian: bool) -> Vec<u8> {
    let new = || Writer { bytes: Vec::new(), form, is_big_endian };
    let mut file = new();
    let version = if let Form::Recast4j(version, _) = form { version } else { 1 };
    file.numbers(4, &[u32::from_be_bytes(*b"MSET"), version, 2]);
    file.floats(&[0.0, 0.0, 0.0, 4.0, 4.0]);
    file.numbers(4, &[2, 2]);
    file.numbers(4, if version == 0x8802 { &[4] } else { &[] });
    for is_first in [true, false] {
        let mut tile = new();
        tile.tile(is_first);
        file.numbers(if form == Form::References32 { 4 } else { 8 }, &[0x40_0000]);
        file.numbers(4, &[tile.bytes.len() as u32]);
        file.junk(if form == Form::References64 { 4 } else { 0 });
        file.bytes.extend(tile.bytes);
    }
    file.bytes
}
