//! Importance sampling. Most samples have a small error and would change little, so the backward pass
//! through the feature transformer is taken by a few of those, each of which stands in for others.

/// No sample stands in for more than this many.
const MOST_WEIGHT: f32 = 12.0;

#[derive(Clone, Copy)]
pub struct Chosen {
    pub place: usize,
    /// The inverse of its chance, so that the expected gradient is that of all the samples.
    pub weight: f32,
}

/// A sample whose gradient's size is `threshold` times the mean is certain to be chosen, and a smaller one
/// in proportion. `phase`, from 0 to 1, is all the luck that there is: the choices are evenly spaced.
#[inline(always)]
pub fn choose(sizes: &[f32], threshold: f32, phase: f32, chosen: &mut Vec<Chosen>) {
    let certain = threshold * sizes.iter().sum::<f32>() / sizes.len() as f32;
    let mut credit = phase;
    chosen.clear();
    for (place, &size) in sizes.iter().enumerate() {
        let chance = if size < certain { (size / certain).max(1.0 / MOST_WEIGHT) } else { 1.0 };
        credit += chance;
        if credit >= 1.0 {
            credit -= 1.0;
            chosen.push(Chosen { place, weight: 1.0 / chance });
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_sample_counts_once_on_average_though_most_are_left_out() {
        const PHASES: usize = 2000;
        let mut random = fastrand::Rng::with_seed(3);
        let sizes: Vec<f32> = (0..100).map(|_| random.f32().powi(4)).chain([0.0]).collect();
        let (mut weights, mut chosen) = (vec![0.0; sizes.len()], Vec::new());
        for phase in 0..PHASES {
            choose(&sizes, 2.0, phase as f32 / PHASES as f32, &mut chosen);
            assert!(chosen.len() < sizes.len() / 2);
            chosen.iter().for_each(|chosen| weights[chosen.place] += chosen.weight / PHASES as f32);
        }
        assert!(weights.iter().all(|weight| (weight - 1.0).abs() < 0.02), "{weights:?}");
    }
}
