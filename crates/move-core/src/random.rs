//! PCG32, number for number as in `rand_pcg`, whose `serde` feature would link std.

const MULTIPLIER: u64 = 6_364_136_223_846_793_005;
/// Of the generator that spreads a seed over the state.
const SEEDING_INCREMENT: u64 = 11_634_580_027_462_260_723;

#[derive(Debug, Clone)]
pub(crate) struct Pcg32 {
    pub(crate) state: u64,
    pub(crate) increment: u64,
}

impl Pcg32 {
    pub(crate) fn seed_from_u64(seed: u64) -> Self {
        let mut seeder = Self { state: seed, increment: SEEDING_INCREMENT }.stepped();
        let (state, increment) = (seeder.next_u64(), seeder.next_u64() | 1);
        Self { state: state.wrapping_add(increment), increment }.stepped()
    }

    pub(crate) fn next_u64(&mut self) -> u64 {
        u64::from(self.next_u32()) | u64::from(self.next_u32()) << 32
    }

    /// A number from zero up to, and not including, `bound`.
    pub(crate) fn below(&mut self, bound: u64) -> u64 {
        ((u128::from(self.next_u64()) * u128::from(bound)) >> 64) as u64
    }

    fn next_u32(&mut self) -> u32 {
        let state = self.state;
        self.state = state.wrapping_mul(MULTIPLIER).wrapping_add(self.increment);
        (((state >> 18 ^ state) >> 27) as u32).rotate_right((state >> 59) as u32)
    }

    fn stepped(mut self) -> Self {
        self.next_u32();
        self
    }
}

#[cfg(test)]
mod tests {
    use rand_core::{RngCore, SeedableRng};

    #[test]
    fn it_gives_the_numbers_of_rand_pcg() {
        for seed in [0, 1, 42, u64::MAX] {
            let (mut ours, mut theirs) = (super::Pcg32::seed_from_u64(seed), rand_pcg::Pcg32::seed_from_u64(seed));
            (0..100).for_each(|_| assert_eq!(ours.next_u64(), theirs.next_u64()));
        }
    }
}
