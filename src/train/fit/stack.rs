//! Forward and back through a layer stack: from L1's sums to the loss.

use diarch_nnue::{Cpu, L1, L2, LayerStack};

use super::matrix::{BLOCK, Block, add_gradient, add_product};
use crate::train::sample::sigmoid;

#[inline(always)]
fn in_unit(value: f32) -> f32 {
    if value > 0.0 && value < 1.0 { 1.0 } else { 0.0 }
}

pub struct StackPass<'a> {
    pub stack: &'a LayerStack,
    pub l2_transposed: &'a [[f32; L2]; L2],
    pub gradient: &'a mut LayerStack,
}

impl StackPass<'_> {
    /// Gives the summed loss of the samples that have a target, and replaces `l1`, which comes
    /// without its biases, and `hinted`, which is what hints add to L2, by the loss's derivatives.
    #[inline(always)]
    pub fn run<C: Cpu>(&mut self, cpu: C, [l1, hinted]: [&mut Block<L1>; 2], targets: &[f32]) -> f32 {
        let Self { stack, l2_transposed, gradient } = self;
        let mut inputs = [[0.0; L2]; BLOCK];
        for (l1, inputs) in l1.iter_mut().zip(&mut inputs) {
            for unit in 0..L1 {
                l1[unit] += stack.l1_biases[unit];
                inputs[unit] = l1[unit].clamp(0.0, 1.0);
                inputs[L1 + unit] = (l1[unit] * l1[unit]).clamp(0.0, 1.0);
            }
        }
        let mut l2 = [stack.l2_biases; BLOCK];
        for (l2, hinted) in l2.iter_mut().zip(&*hinted) {
            l2.iter_mut().zip(hinted).for_each(|(sum, term)| *sum += term);
        }
        add_product(cpu, &mut l2, &inputs, &stack.l2_weights);

        let mut loss = 0.0;
        let mut slopes = [0.0; BLOCK];
        for (sample, target) in targets.iter().enumerate().take(BLOCK) {
            let prediction = sigmoid(logit(stack, &l1[sample], &l2[sample]));
            loss += (prediction - target).powi(2);
            slopes[sample] = 2.0 * (prediction - target) * prediction * (1.0 - prediction);
        }

        for (l2, slope) in l2.iter_mut().zip(slopes) {
            gradient.output_biases[0] += slope;
            for (unit, l2) in l2.iter_mut().enumerate() {
                gradient.output_weights[unit] += slope * l2.clamp(0.0, 1.0);
                *l2 = slope * stack.output_weights[unit] * in_unit(*l2);
                gradient.l2_biases[unit] += *l2;
            }
        }
        for (hinted, l2) in hinted.iter_mut().zip(&l2) {
            hinted.copy_from_slice(&l2[..L1]);
        }
        add_gradient(cpu, &mut gradient.l2_weights, &inputs, &l2);
        let mut input_deltas = [[0.0; L2]; BLOCK];
        add_product(cpu, &mut input_deltas, &l2, l2_transposed);
        for ((l1, deltas), slope) in l1.iter_mut().zip(&input_deltas).zip(slopes) {
            for (unit, l1) in l1.iter_mut().enumerate() {
                let sum = *l1;
                gradient.skip_weights[unit] += slope * sum;
                *l1 = slope * stack.skip_weights[unit]
                    + deltas[unit] * in_unit(sum)
                    + deltas[L1 + unit] * 2.0 * sum * in_unit(sum * sum);
                gradient.l1_biases[unit] += *l1;
            }
        }
        loss
    }
}

#[inline(always)]
fn logit(stack: &LayerStack, l1: &[f32; L1], l2: &[f32; L2]) -> f32 {
    let mut terms = stack.output_biases;
    for (unit, term) in terms.iter_mut().enumerate() {
        *term += l1[unit] * stack.skip_weights[unit]
            + l2[unit].clamp(0.0, 1.0) * stack.output_weights[unit]
            + l2[L1 + unit].clamp(0.0, 1.0) * stack.output_weights[L1 + unit];
    }
    terms.iter().sum()
}
