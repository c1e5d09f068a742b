//! How much each part of a network is used, which decides how it is laid out and rounded for the engine.

use diarch_nnue::{PRODUCT_ONE, Shape};

use super::inputs::ChunkInputs;
use super::matrix::Block;
use super::model::PAIRS;

/// A threat that one sample in this many has is rounded to steps of 2, one four times as rare to steps of 4,
/// and so on. Each row then adds about the same to the loss.
const RARE: f32 = 2000.0;
/// Even a threat that was never seen keeps some of what it shares with those like it.
const LARGEST_STEP: f32 = 32.0;

pub struct Usage {
    samples: usize,
    /// How often each product was not zero.
    products: Vec<u32>,
    threats: Vec<u32>,
}

impl Usage {
    pub fn new(shape: &Shape) -> Self {
        Self { samples: 0, products: vec![0; shape.width / 2], threats: vec![0; shape.threat_features()] }
    }

    pub fn count_products(&mut self, tile: usize, products: &Block<PAIRS>) {
        for products in products {
            for (count, &product) in self.products[tile * PAIRS..].iter_mut().zip(products) {
                *count += u32::from(product * PRODUCT_ONE >= 0.5);
            }
        }
    }

    pub fn count_inputs(&mut self, inputs: &ChunkInputs, samples: usize) {
        self.samples += samples;
        for &threat in (0..2 * samples).flat_map(|accumulator| inputs.threats(accumulator)) {
            self.threats[threat as usize] += 1;
        }
    }

    pub fn plus(mut self, other: &Self) -> Self {
        self.samples += other.samples;
        for (counts, more) in [(&mut self.products, &other.products), (&mut self.threats, &other.threats)] {
            counts.iter_mut().zip(more).for_each(|(count, more)| *count += more);
        }
        self
    }

    /// The products, from the least used to the most. In that order whole groups of them are zero more
    /// often, and can be skipped.
    pub fn product_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.products.len()).collect();
        order.sort_by_key(|&pair| self.products[pair]);
        order
    }

    /// The power of two that a threat's weights are rounded to. Coarse weights compress well.
    pub fn threat_step(&self, threat: usize) -> f32 {
        let one_in = self.samples as f32 / (self.threats[threat] as f32 + 0.5);
        (2.0 * (one_in / RARE).sqrt()).log2().round().exp2().clamp(1.0, LARGEST_STEP)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rarer_threat_has_larger_steps_unless_too_few_samples_tell() {
        let steps = |samples, threats: &[u32]| {
            let usage = Usage { samples, products: Vec::new(), threats: threats.to_vec() };
            (0..threats.len()).map(|threat| usage.threat_step(threat)).collect::<Vec<_>>()
        };
        let samples = 400 * RARE as usize;
        assert_eq!(steps(samples, &[50_000, 400, 100, 25, 0]), [1.0, 2.0, 4.0, 8.0, LARGEST_STEP]);
        assert_eq!(steps(50, &[0]), [1.0]);
    }
}
