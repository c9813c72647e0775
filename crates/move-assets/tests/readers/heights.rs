use move_assets::{AssetErrorKind, parse_heights};
use png::{BitDepth, ColorType, Encoder};

use crate::assert_refused;

fn image(side: u32, color: ColorType, depth: BitDepth, pixels: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(&mut bytes, side, side);
    encoder.set_color(color);
    encoder.set_depth(depth);
    let mut writer = encoder.write_header().unwrap();
    if !pixels.is_empty() {
        writer.write_image_data(pixels).unwrap();
    }
    drop(writer);
    bytes
}

#[test]
fn shades_become_heights_at_any_depth() {
    for bytes in [
        image(2, ColorType::Grayscale, BitDepth::Two, &[0b0001_0000, 0b1011_0000]),
        image(2, ColorType::Grayscale, BitDepth::Eight, &[0, 85, 170, 255]),
        image(2, ColorType::Grayscale, BitDepth::Sixteen, &[0, 0, 85, 85, 170, 170, 255, 255]),
        image(2, ColorType::Rgb, BitDepth::Eight, &[0, 0, 0, 85, 85, 85, 170, 170, 170, 255, 255, 255]),
    ] {
        assert_eq!(parse_heights(&bytes, -100, 900).unwrap().samples(), [-100, 233, 567, 900]);
    }
    let fine = image(2, ColorType::Grayscale, BitDepth::Sixteen, &[0, 1, 1, 0, 0, 0, 0, 0]);
    assert_eq!(parse_heights(&fine, 0, 65_535).unwrap().samples(), [1, 256, 0, 0]);
}

#[test]
fn colours_huge_sizes_and_other_files_are_refused() {
    let coloured = image(2, ColorType::Rgb, BitDepth::Eight, &[0, 0, 0, 0, 0, 0, 9, 0, 0, 0, 0, 0]);
    assert_refused(parse_heights(&coloured, 0, 1), "pixel (0, 1) is not grey");
    assert_refused(parse_heights(b"GIF89a", 0, 1), "not a readable PNG image");
    let huge = image(40_000, ColorType::Grayscale, BitDepth::Eight, &[]);
    assert_eq!(parse_heights(&huge, 0, 1).unwrap_err().kind(), AssetErrorKind::Limit);
}
