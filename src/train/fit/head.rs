//! Forward and back through a head: from the narrow layer's sums to the loss.

use diarch_nnue::{Cpu, Head, NARROW, WIDE};

use super::matrix::{BLOCK, Block, add_gradient, add_product};
use crate::train::sample::sigmoid;

#[inline(always)]
fn in_unit(value: f32) -> f32 {
    if value > 0.0 && value < 1.0 { 1.0 } else { 0.0 }
}

pub struct HeadPass<'a> {
    pub head: &'a Head,
    pub wide_transposed: &'a [[f32; WIDE]; WIDE],
    pub gradient: &'a mut Head,
}

impl HeadPass<'_> {
    /// Gives the summed loss of the samples that have a target, and replaces `narrow`, which comes
    /// without its biases, and `hinted`, which is what hints add to the wide layer, by the loss's derivatives.
    #[inline(always)]
    pub fn run<C: Cpu>(&mut self, cpu: C, [narrow, hinted]: [&mut Block<NARROW>; 2], targets: &[f32]) -> f32 {
        let Self { head, wide_transposed, gradient } = self;
        let mut inputs = [[0.0; WIDE]; BLOCK];
        for (narrow, inputs) in narrow.iter_mut().zip(&mut inputs) {
            for unit in 0..NARROW {
                narrow[unit] += head.narrow_biases[unit];
                inputs[unit] = narrow[unit].clamp(0.0, 1.0);
                inputs[NARROW + unit] = (narrow[unit] * narrow[unit]).clamp(0.0, 1.0);
            }
        }
        let mut wide = [head.wide_biases; BLOCK];
        for (wide, hinted) in wide.iter_mut().zip(&*hinted) {
            wide.iter_mut().zip(hinted).for_each(|(sum, term)| *sum += term);
        }
        add_product(cpu, &mut wide, &inputs, &head.wide_weights);

        let mut loss = 0.0;
        let mut slopes = [0.0; BLOCK];
        for (sample, target) in targets.iter().enumerate().take(BLOCK) {
            let prediction = sigmoid(logit(head, &narrow[sample], &wide[sample]));
            loss += (prediction - target).powi(2);
            slopes[sample] = 2.0 * (prediction - target) * prediction * (1.0 - prediction);
        }

        for (wide, slope) in wide.iter_mut().zip(slopes) {
            gradient.output_biases[0] += slope;
            for (unit, wide) in wide.iter_mut().enumerate() {
                gradient.output_weights[unit] += slope * wide.clamp(0.0, 1.0);
                *wide = slope * head.output_weights[unit] * in_unit(*wide);
                gradient.wide_biases[unit] += *wide;
            }
        }
        for (hinted, wide) in hinted.iter_mut().zip(&wide) {
            hinted.copy_from_slice(&wide[..NARROW]);
        }
        add_gradient(cpu, &mut gradient.wide_weights, &inputs, &wide);
        let mut input_deltas = [[0.0; WIDE]; BLOCK];
        add_product(cpu, &mut input_deltas, &wide, wide_transposed);
        for ((narrow, deltas), slope) in narrow.iter_mut().zip(&input_deltas).zip(slopes) {
            for (unit, narrow) in narrow.iter_mut().enumerate() {
                let sum = *narrow;
                gradient.skip_weights[unit] += slope * sum;
                *narrow = slope * head.skip_weights[unit]
                    + deltas[unit] * in_unit(sum)
                    + deltas[NARROW + unit] * 2.0 * sum * in_unit(sum * sum);
                gradient.narrow_biases[unit] += *narrow;
            }
        }
        loss
    }
}

#[inline(always)]
fn logit(head: &Head, narrow: &[f32; NARROW], wide: &[f32; WIDE]) -> f32 {
    let mut terms = head.output_biases;
    for (unit, term) in terms.iter_mut().enumerate() {
        *term += narrow[unit] * head.skip_weights[unit]
            + wide[unit].clamp(0.0, 1.0) * head.output_weights[unit]
            + wide[NARROW + unit].clamp(0.0, 1.0) * head.output_weights[NARROW + unit];
    }
    terms.iter().sum()
}
