//! xoshiro256++, as in the product.

pub struct Generator([u64; 4]);

impl Generator {
    pub fn new() -> Self {
        Self([0x9E37_79B9_7F4A_7C15, 0xBF58_476D_1CE4_E5B9, 0x94D0_49BB_1331_11EB, 1])
    }

    pub fn roll(&mut self, sides: u64) -> i64 {
        let s = &mut self.0;
        let word = s[0].wrapping_add(s[3]).rotate_left(23).wrapping_add(s[0]);
        let shifted = s[1] << 17;
        s[2] ^= s[0];
        s[3] ^= s[1];
        s[1] ^= s[2];
        s[0] ^= s[3];
        s[2] ^= shifted;
        s[3] = s[3].rotate_left(45);
        ((u128::from(word) * u128::from(sides)) >> 64) as i64 + 1
    }
}
