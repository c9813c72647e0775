//! Prints the scenario's hashes: that of its states and events, then that of its save and poses.

fn main() {
    println!("{:016x} {:016x}", move_determinism::scenario_hash(), move_determinism::outputs_hash());
}
