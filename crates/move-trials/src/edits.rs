//! Changes a designer's file in ways that often leave it readable. Random bytes seldom get past a parser.

use std::io::{Cursor, Read, Write};
use std::ops::Range;

use rand_core::{RngCore, SeedableRng};
use rand_pcg::Pcg32;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

const NUMBERS: [&str; 14] =
    ["0", "1", "2", "3", "7", "16", "32", "45", "90", "-1", "0.5", "900", "999999999", "2147483650"];
const PART_BYTES_MAX: u64 = 1 << 16;

struct Editor(Pcg32);

/// One to three edits, which `seed` decides. A workbook is edited inside its archive.
pub fn edit_asset(bytes: &[u8], seed: u32) -> Vec<u8> {
    let mut editor = Editor(Pcg32::seed_from_u64(seed.into()));
    editor.edit_archive(bytes).unwrap_or_else(|| editor.edit(bytes.to_vec()))
}

fn stretches(bytes: &[u8], belongs: impl Fn(&u8) -> bool) -> Vec<Range<usize>> {
    let mut end = 0;
    let all = bytes.chunk_by(|a, b| belongs(a) == belongs(b)).map(|chunk| {
        end += chunk.len();
        end - chunk.len()..end
    });
    all.filter(|stretch| belongs(&bytes[stretch.start])).collect()
}

impl Editor {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next_u32() as usize % bound.max(1)
    }

    fn pick(&mut self, stretches: &[Range<usize>]) -> Range<usize> {
        stretches.get(self.below(stretches.len())).cloned().unwrap_or_default()
    }

    fn edit(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        for _ in 0..[1, 1, 2, 3][self.below(4)] {
            let (place, new) = self.replacement(&bytes);
            bytes.splice(place, new);
        }
        bytes
    }

    fn replacement(&mut self, bytes: &[u8]) -> (Range<usize>, Vec<u8>) {
        if str::from_utf8(bytes).is_err() {
            let at = self.below(bytes.len());
            return (at..at + 1, vec![bytes[at] ^ 1 << self.below(8)]);
        }
        let [numbers, words, lines] = [u8::is_ascii_digit, u8::is_ascii_alphabetic, |byte: &u8| *byte != b'\n']
            .map(|belongs| stretches(bytes, belongs));
        match self.below(8) {
            0 => (self.pick(&words), bytes[self.pick(&words)].to_vec()),
            1 => (self.pick(&lines), bytes[self.pick(&lines)].to_vec()),
            2 => (self.pick(&lines), Vec::new()),
            _ => (self.pick(&numbers), NUMBERS[self.below(NUMBERS.len())].into()),
        }
    }

    fn edit_archive(&mut self, bytes: &[u8]) -> Option<Vec<u8>> {
        let mut archive = ZipArchive::new(Cursor::new(bytes)).ok()?;
        let mut writer = ZipWriter::new(Cursor::new(Vec::new()));
        let chosen = self.below(archive.len());
        for index in 0..archive.len() {
            let part = archive.by_index(index).ok()?;
            let options = SimpleFileOptions::DEFAULT.compression_method(CompressionMethod::Stored);
            writer.start_file(String::from_utf8_lossy(part.name_raw()), options).ok()?;
            let mut contents = Vec::new();
            part.take(PART_BYTES_MAX).read_to_end(&mut contents).ok()?;
            writer.write_all(&if index == chosen { self.edit(contents) } else { contents }).ok()?;
        }
        Some(writer.finish().ok()?.into_inner())
    }
}
