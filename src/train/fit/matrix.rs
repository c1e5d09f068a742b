//! The two matrix products that the later layers need, over a block of samples.

use diarch_nnue::Cpu;

use super::model::Lane;

/// The samples that go through the later layers together.
pub const BLOCK: usize = 8;

pub type Block<const N: usize> = [[f32; N]; BLOCK];

#[inline(always)]
fn lanes<const N: usize>(row: &[f32; N]) -> &[Lane] {
    row.as_chunks().0
}

#[inline(always)]
fn lanes_mut<const N: usize>(row: &mut [f32; N]) -> &mut [Lane] {
    row.as_chunks_mut().0
}

/// `outputs += inputs × weights`.
#[inline(always)]
pub fn add_product<C: Cpu, const K: usize, const N: usize>(
    cpu: C,
    outputs: &mut Block<N>,
    inputs: &Block<K>,
    weights: &[[f32; N]; K],
) {
    let together = C::SPARE_VECTORS.min(BLOCK);
    for first in (0..BLOCK).step_by(together) {
        for lane in 0..N / 16 {
            let mut sums = [cpu.zero(); BLOCK];
            for (input, row) in weights.iter().enumerate() {
                let row = cpu.load(&lanes(row)[lane]);
                for (sum, sample) in sums[..together].iter_mut().zip(&inputs[first..]) {
                    *sum = cpu.mul_add_f32(cpu.splat_f32(sample[input]), row, *sum);
                }
            }
            for (&sum, sample) in sums[..together].iter().zip(&mut outputs[first..]) {
                let output = &mut lanes_mut(sample)[lane];
                *output = cpu.lanes(cpu.add_f32(cpu.load(output), sum));
            }
        }
    }
}

/// `gradients += inputsᵀ × deltas`.
#[inline(always)]
pub fn add_gradient<C: Cpu, const K: usize, const N: usize>(
    cpu: C,
    gradients: &mut [[f32; N]; K],
    inputs: &Block<K>,
    deltas: &Block<N>,
) {
    for lane in 0..N / 16 {
        for (input, row) in gradients.iter_mut().enumerate() {
            let gradient = &mut lanes_mut(row)[lane];
            let mut sum = cpu.load(gradient);
            for (sample, delta) in inputs.iter().zip(deltas) {
                sum = cpu.mul_add_f32(cpu.splat_f32(sample[input]), cpu.load(&lanes(delta)[lane]), sum);
            }
            *gradient = cpu.lanes(sum);
        }
    }
}

#[inline(always)]
pub fn transposed<const K: usize, const N: usize>(matrix: &[[f32; N]; K]) -> [[f32; K]; N] {
    std::array::from_fn(|column| std::array::from_fn(|row| matrix[row][column]))
}

#[inline(always)]
pub fn length(vector: &Lane) -> f32 {
    let quarters: [f32; 4] =
        std::array::from_fn(|lane| (0..4).map(|part| vector[4 * part + lane].powi(2)).sum());
    quarters.iter().sum::<f32>().sqrt()
}
