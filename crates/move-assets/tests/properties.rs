//! Maps survive being written, and damaged files get an answer rather than a panic.

use move_assets::{MapSettings, format_map, parse_map};
use move_nav::{Grid, Surface};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

fn config() -> ProptestConfig {
    let mut config = ProptestConfig { failure_persistence: None, ..ProptestConfig::default() };
    if config.rng_seed == RngSeed::Random {
        config.rng_seed = RngSeed::Fixed(1);
    }
    config
}

/// The file with a few short stretches replaced, mostly by bytes that mean something in it.
fn damaged(file: &'static [u8]) -> impl Strategy<Value = Vec<u8>> {
    let byte = prop_oneof![4 => select(file), 1 => any::<u8>()];
    vec((any::<Index>(), 0..4usize, vec(byte, 0..4)), 1..4).prop_map(|edits| {
        let mut bytes = file.to_vec();
        for (at, removed, added) in edits {
            let at = at.index(bytes.len());
            bytes.splice(at..bytes.len().min(at + removed), added);
        }
        bytes
    })
}

fn line_count(bytes: &[u8]) -> usize {
    bytes.split(|byte| b"\r\n".contains(byte)).count()
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_written_map_reads_back_equal(
        columns in 1..=20u32,
        rows in 1..=20u32,
        surfaces in vec(select(vec![Surface::Wall, Surface::Ground, Surface::Water]), 400),
    ) {
        let grid = Grid::from_fn(columns, rows, |cell| surfaces[(cell.row * 20 + cell.column) as usize])?;
        prop_assert_eq!(parse_map(format_map(&grid).as_bytes(), &MapSettings::default()), Ok(grid));
    }

    #[test]
    fn a_damaged_map_is_read_or_refused_at_a_real_line(
        bytes in prop_oneof![damaged(include_bytes!("readers/files/yard.map")), damaged(include_bytes!("readers/files/yard.tmx"))],
    ) {
        match parse_map(&bytes, &MapSettings::default()) {
            Ok(grid) => prop_assert_eq!((grid.columns(), grid.rows()), (5, 3)),
            Err(error) => prop_assert!(error.line().is_none_or(|line| line <= line_count(&bytes))),
        }
    }

    #[cfg(feature = "speeds")]
    #[test]
    fn a_damaged_table_loses_few_rules_or_is_refused_at_a_real_row(bytes in damaged(include_bytes!("../examples/speeds.csv"))) {
        match move_assets::parse_speed_table(&bytes, &move_assets::Headers::default()) {
            Ok(table) => prop_assert!(table.ids().map(|id| table.rows(id).unwrap().len()).sum::<usize>() >= 12),
            Err(error) => prop_assert!(error.line().is_none_or(|row| row <= line_count(&bytes))),
        }
    }
}
