//! The teacher: Stockfish 15.1's network (CC0), read from its own file and run in this process.
//! It only labels training data, and is never shipped.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable, cast_slice, cast_slice_mut};
use diarch_chess::Position;
use diarch_nnue::{
    ActiveGroups, Cpu, CpuTask, FeatureList, GroupWeights, Inputs, OutOfMemory, Pages, Simd, TILE, Tile,
    accumulate_in_place, changed_features, outlined, sparse_product,
};

use super::sample::Sample;

const VERSION: u32 = 0x7AF3_2F20;
const WIDTH: usize = 1024;
const FEATURES: usize = 32 * 11 * 64;
const STACKS: usize = 8;

type Sums = [Tile; WIDTH / TILE];

/// The layers after the first, of which the number of men picks one set.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Stack {
    first_weights: [GroupWeights; WIDTH / 4],
    first_biases: [i32; 16],
    /// The second layer's 32 outputs are two matrices of 16.
    second_weights: [[GroupWeights; 16]; 2],
    second_biases: [[i32; 16]; 2],
    output_weights: [i32; 32],
    output_bias: [i32; 16],
}

pub struct Teacher {
    biases: Sums,
    rows: Pages<Tile>,
    linear: Pages<[i32; STACKS]>,
    stacks: Pages<Stack>,
}

struct Source(BufReader<File>);

impl Source {
    fn fill<T: Pod>(&mut self, values: &mut [T]) -> io::Result<()> {
        self.0.read_exact(cast_slice_mut(values))
    }

    fn next<T: Pod>(&mut self) -> io::Result<T> {
        let mut value = [T::zeroed()];
        self.fill(&mut value).map(|()| value[0])
    }

    /// Reads 16 rows of weights, one for each output, and files them by groups of four inputs.
    fn matrix(&mut self, groups: &mut [GroupWeights]) -> io::Result<()> {
        (0..16).try_for_each(|output| groups.iter_mut().try_for_each(|group| self.fill(&mut group[output])))
    }

    fn stack(&mut self, stack: &mut Stack) -> io::Result<()> {
        let _hash: u32 = self.next()?;
        stack.first_biases = self.next()?;
        self.matrix(&mut stack.first_weights)?;
        stack.second_biases = self.next()?;
        stack.second_weights.iter_mut().try_for_each(|half| self.matrix(&mut half[..8]))?;
        stack.output_bias[0] = self.next()?;
        stack.output_weights = self.next::<[i8; 32]>()?.map(i32::from);
        Ok(())
    }
}

impl Teacher {
    pub fn load(path: &Path) -> Result<Self> {
        let file = File::open(path).with_context(|| path.display().to_string())?;
        Self::read(Source(BufReader::new(file)))
            .with_context(|| format!("{} is not Stockfish 15.1's network", path.display()))
    }

    fn read(mut source: Source) -> Result<Self> {
        let [version, _hash, description]: [u32; 3] = source.next()?;
        ensure!(version == VERSION, "it starts differently");
        source.0.seek_relative(i64::from(description) + 4)?;
        let mut teacher = Self {
            biases: source.next()?,
            rows: Pages::zeroed(FEATURES * WIDTH / TILE)?,
            linear: Pages::zeroed(FEATURES)?,
            stacks: Pages::zeroed(STACKS)?,
        };
        source.fill(&mut teacher.rows)?;
        source.fill(&mut teacher.linear)?;
        teacher.stacks.iter_mut().try_for_each(|stack| source.stack(stack))?;
        ensure!(source.next::<u8>().is_err(), "it is too long");
        Ok(teacher)
    }

    pub fn labeller(&self) -> Result<Labeller<'_>, OutOfMemory> {
        let mut sums = Pages::zeroed(2 * 64)?;
        sums.fill(self.biases);
        Ok(Labeller { teacher: self, sums, cached: vec![(None, [0; STACKS]); 2 * 64], active: [0; _] })
    }
}

/// One thread's use of the teacher. It keeps the last sums for each side and king square, since
/// the positions of one game differ little.
pub struct Labeller<'a> {
    teacher: &'a Teacher,
    sums: Pages<Sums>,
    /// The position that those sums belong to, and its linear terms.
    cached: Vec<(Option<Position>, [i32; STACKS])>,
    active: ActiveGroups,
}

struct Labelling<'a, 'b>(&'a mut Labeller<'b>, &'a [Position], &'a mut Vec<Sample>);

impl CpuTask for Labelling<'_, '_> {
    type Output = ();

    fn run<C: Cpu>(self, cpu: C) {
        let Self(labeller, positions, samples) = self;
        outlined!(cpu, {
            for position in positions {
                samples.push(Sample::new(position, labeller.value(cpu, position)));
            }
        });
    }
}

impl Labeller<'_> {
    pub fn label(&mut self, simd: Simd, positions: &[Position], samples: &mut Vec<Sample>) {
        simd.run(Labelling(self, positions, samples));
    }

    #[inline(always)]
    fn value<C: Cpu>(&mut self, cpu: C, position: &Position) -> i32 {
        let stack_number = (position.occupied().count_ones() as usize - 1) / 4;
        let mut products = [[0_u32; 16]; WIDTH / 64];
        let mut linear = [0; 2];
        for (turn, bytes) in cast_slice_mut::<_, [u8; WIDTH / 2]>(&mut products).iter_mut().enumerate() {
            let slot = self.update(cpu, position, position.mover() ^ turn);
            linear[turn] = self.cached[slot].1[stack_number];
            let halves: &[[i16; WIDTH / 2]] = cast_slice(&self.sums[slot]);
            for (byte, (&left, &right)) in bytes.iter_mut().zip(halves[0].iter().zip(&halves[1])) {
                *byte = ((left.clamp(0, 127) * right.clamp(0, 127)) >> 7) as u8;
            }
        }

        let stack = &self.teacher.stacks[stack_number];
        let mut first = sparse_product(cpu, &products, &stack.first_weights, &mut self.active);
        let mut hidden = [0_u8; 64];
        for (output, (sum, bias)) in first.iter_mut().zip(stack.first_biases).enumerate() {
            *sum = sum.wrapping_add(bias);
            if output < 15 {
                hidden[output] = (i64::from(*sum).pow(2) >> 19).min(127) as u8;
                hidden[output + 15] = (*sum >> 6).clamp(0, 127) as u8;
            }
        }
        let mut last = i64::from(stack.output_bias[0]);
        for half in 0..2 {
            let second =
                sparse_product(cpu, &[bytemuck::cast(hidden)], &stack.second_weights[half], &mut self.active);
            let terms = second.iter().zip(&stack.second_biases[half]).zip(&stack.output_weights[16 * half..]);
            let term = |((sum, bias), weight): ((&i32, &i32), &i32)| {
                (sum.wrapping_add(*bias) >> 6).clamp(0, 127) * weight
            };
            last += i64::from(terms.map(term).sum::<i32>());
        }
        let skip = i64::from(first[15]) * 9600 / 8128;
        ((last + skip + (i64::from(linear[0]) - i64::from(linear[1])) / 2) / 16) as i32
    }

    /// Brings a side's sums up to `position`, and gives their slot.
    #[inline(always)]
    fn update<C: Cpu>(&mut self, cpu: C, position: &Position, side: usize) -> usize {
        let king = position.anchor_square(side);
        let flip = (56 * side as u8) ^ if king % 8 < 4 { 7 } else { 0 };
        let bucket = u16::from(4 * (7 - (king ^ flip) / 8) + 7 - (king ^ flip) % 8);
        // Both kings share the last plane.
        let feature = |piece: u8, square: u8| {
            704 * bucket + 64 * u16::from((piece ^ side as u8).min(10)) + u16::from(square ^ flip)
        };
        let slot = 64 * side + usize::from(king);
        let (cached, linear) = &mut self.cached[slot];
        let mut changes = [FeatureList::new(), FeatureList::new()];
        changed_features(cached.as_ref(), position, feature, &mut changes);
        accumulate_in_place(cpu, &mut self.sums[slot], &self.teacher.rows, &changes);
        for (features, sign) in changes.iter().zip([1, -1]) {
            for &feature in features {
                for (sum, term) in linear.iter_mut().zip(self.teacher.linear[usize::from(feature)]) {
                    *sum = sum.wrapping_add(term.wrapping_mul(sign));
                }
            }
        }
        *cached = Some(*position);
        slot
    }
}
