//! The source of rolls. A seed must give the same dice on every machine and in every release, so
//! the seeding and the mapping to faces are ours: `rand` does not promise to keep its own.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

/// A seeded source of random rolls, which gives the same dice on every machine.
#[derive(Clone, Debug)]
pub struct Generator(Xoshiro256PlusPlus);

impl Generator {
    /// The generator for one run of many. It depends on `seed` and `run` alone.
    pub fn new(seed: u64, run: u64) -> Self {
        let mut state = seed;
        state = split_mix(&mut state) ^ run;
        state = split_mix(&mut state);
        let mut bytes = [0; 32];
        for chunk in bytes.chunks_exact_mut(8) {
            chunk.copy_from_slice(&split_mix(&mut state).to_le_bytes());
        }
        Self(Xoshiro256PlusPlus::from_seed(bytes))
    }

    /// One of `0..count`, each equally likely, by Lemire's multiply-and-reject.
    #[inline]
    pub fn below(&mut self, count: usize) -> usize {
        let count = count as u64;
        loop {
            let product = u128::from(self.0.next_u64()) * u128::from(count);
            let low = product as u64;
            if low >= count || low >= count.wrapping_neg() % count {
                return (product >> 64) as usize;
            }
        }
    }
}

/// Steele, Lea and Flood's SplitMix64.
fn split_mix(state: &mut u64) -> u64 {
    *state = state.wrapping_add(0x9E37_79B9_7F4A_7C15);
    let mut z = *state;
    z = (z ^ (z >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    z = (z ^ (z >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
    z ^ (z >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The expected faces come from a separate Python version of the published algorithms.
    #[test]
    fn seeds_give_the_same_faces_for_good() {
        let faces = |seed, run, sides| -> Vec<usize> {
            let mut generator = Generator::new(seed, run);
            (0..8).map(|_| generator.below(sides) + 1).collect()
        };
        assert_eq!(faces(0, 0, 6), [2, 4, 4, 3, 5, 4, 3, 2]);
        assert_eq!(faces(1863, 0, 10), [9, 8, 9, 5, 5, 1, 6, 2]);
        assert_eq!(faces(1863, 1, 10), [4, 8, 5, 3, 7, 3, 2, 2]);
        assert_eq!(faces(u64::MAX, 99999, 100), [65, 23, 14, 70, 81, 1, 67, 89]);
    }
}
