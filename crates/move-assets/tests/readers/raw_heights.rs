use move_assets::{RawSettings, parse_raw_heights};

use crate::assert_refused;

const HILL: [u16; 9] = [1000, 1100, 1210, 1300, 1420, 1500, 1630, 1700, 1840];

fn heights(bytes: &[u8], change: impl FnOnce(&mut RawSettings)) -> Result<(u32, Vec<i32>), move_assets::AssetError> {
    let mut settings = RawSettings::default();
    change(&mut settings);
    parse_raw_heights(bytes, -1000, 64_535, settings).map(|map| (map.columns(), map.samples().to_vec()))
}

#[test]
fn samples_become_heights_in_either_byte_order_and_any_shape() {
    let [little, big] = [u16::to_le_bytes, u16::to_be_bytes].map(|bytes| HILL.map(bytes).concat());
    let expected = Ok((3, vec![0, 100, 210, 300, 420, 500, 630, 700, 840]));
    assert_eq!(heights(&little, |_| {}), expected);
    assert_eq!(heights(&big, |it| it.is_big_endian = Some(true)), expected);
    assert_eq!(
        heights(&little[..12], |it| (it.columns, it.is_flipped) = (Some(2), true)),
        Ok((2, vec![420, 500, 210, 300, 0, 100]))
    );

    assert_refused(heights(&big, |_| {}), "the ground is far smoother if it is read as big-endian");
    assert_refused(heights(&[7; 9], |_| {}), "9 bytes do not make a square of 16-bit samples");
    assert_refused(heights(&little[..12], |_| {}), "12 bytes do not make a square");
    assert_refused(heights(&little, |it| it.columns = Some(0)), "18 bytes do not make rows of 0");
}
