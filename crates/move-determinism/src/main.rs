//! Prints the scenario's hash.

fn main() {
    println!("{:016x}", move_determinism::scenario_hash());
}
