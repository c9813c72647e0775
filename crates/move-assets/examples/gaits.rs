//! Loads the example speed table, and explains the speed of a rider who has been slowed.

use std::error::Error;

use move_assets::{Headers, parse_speed_table};
use move_core::{Attitude, Attributes, Breakdown, Gait, State};

const CHARACTER: u32 = 1;
const HORSE: u32 = 10;
const SLOW: u32 = 20;

fn main() -> Result<(), Box<dyn Error>> {
    let table = parse_speed_table(include_bytes!("speeds.csv"), &Headers::default())?;
    let rows = [table.rows(CHARACTER)?, table.rows(HORSE)?, table.rows(SLOW)?].concat();
    for state in [State::Walk, State::Run, State::Gallop] {
        let gait = Gait::default().with(Attitude::Ride).with(state);
        println!("{}", Breakdown::of(Attributes::from_speed(600), &rows, gait));
    }
    Ok(())
}
