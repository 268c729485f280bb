//! Least squares that stays near a first guess until there is evidence against it (ridge regression).

pub struct Regression {
    size: usize,
    /// The lower triangle of the sums of products of the features, and their sums with the misses of the guess.
    products: Vec<f32>,
    misses: Vec<f32>,
}

impl Regression {
    pub fn new(size: usize) -> Self {
        Self { size, products: vec![0.0; size * size], misses: vec![0.0; size] }
    }

    /// One case, and by how much the first guess fell short in it.
    pub fn add(&mut self, features: &[f32], miss: f32) {
        for (row, &value) in features.iter().enumerate().filter(|(_, value)| **value != 0.0) {
            self.misses[row] += value * miss;
            let sums = &mut self.products[row * self.size..][..=row];
            sums.iter_mut().zip(features).for_each(|(sum, other)| *sum += value * other);
        }
    }

    /// Makes all the cases so far count for only a `share` of what they did.
    pub fn fade(&mut self, share: f32) {
        self.products.iter_mut().chain(&mut self.misses).for_each(|sum| *sum *= share);
    }

    /// What to add to each weight of the guess, by Cholesky's method. Each is held back by its `stiffness`.
    pub fn corrections(&self, stiffness: &[f32]) -> Vec<f32> {
        let used =
            Vec::from_iter((0..self.size).filter(|&it| self.products[it * self.size + it] > 0.0));
        let size = used.len();
        let mut lower = vec![0.0f64; size * size];
        let dot = |a: &[f64], b: &[f64]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f64>();
        let mut solved = vec![0.0f64; size];
        for (row, &feature) in used.iter().enumerate() {
            for column in 0..=row {
                let known = dot(&lower[row * size..][..column], &lower[column * size..][..column]);
                let left = f64::from(self.products[feature * self.size + used[column]]) - known;
                lower[row * size + column] = match row == column {
                    // Rounding must not leave less than the stiffness alone would.
                    true => (left + f64::from(stiffness[feature]))
                        .max(f64::from(stiffness[feature]))
                        .sqrt(),
                    false => left / lower[column * size + column],
                };
            }
            let left = f64::from(self.misses[feature]) - dot(&lower[row * size..][..row], &solved);
            solved[row] = left / lower[row * size + row];
        }
        let mut corrections = vec![0.0; self.size];
        for row in (0..size).rev() {
            let later: f64 = (row + 1..size).map(|it| lower[it * size + row] * solved[it]).sum();
            solved[row] = (solved[row] - later) / lower[row * size + row];
            corrections[used[row]] = if solved[row].is_finite() { solved[row] as f32 } else { 0.0 };
        }
        corrections
    }
}

#[cfg(test)]
mod tests {
    use super::Regression;

    /// With the cases (1, 0) -> 1, (1, 1) -> 3 and a stiffness of 1, the equations are 3a + b = 4 and a + 2b = 3.
    #[test]
    fn it_solves_two_equations_as_by_hand_and_leaves_an_unseen_feature_alone() {
        let mut regression = Regression::new(3);
        regression.add(&[1.0, 0.0, 0.0], 1.0);
        regression.add(&[1.0, 0.0, 1.0], 3.0);
        let found = regression.corrections(&[1.0; 3]);
        for (found, expected) in found.into_iter().zip([1.0, 0.0, 1.0]) {
            assert!((found - expected).abs() < 1e-6, "{found} is not {expected}");
        }
    }
}
