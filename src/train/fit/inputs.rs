//! A chunk of samples as the network's inputs: pieces, threats and hints.

use std::marker::PhantomData;

use arrayvec::ArrayVec;
use bytemuck::zeroed_box;
use diarch_nnue::{
    BucketRule, Cpu, CpuTask, FeatureList, Inputs, Perspective, Shape, Simd, ThreatIndex, ThreatList,
    outlined,
};

use crate::train::sample::Sample;

/// The most samples in a chunk.
pub const CHUNK: usize = 896;
/// A chunk has an accumulator for each sample and side: the mover's, then the other's.
pub const ACCUMULATORS: usize = 2 * CHUNK;

pub type HintList = ArrayVec<u16, 56>;
/// Fills in a chunk's inputs. It is [`list_inputs`] for some game, so that the trainer names none.
pub type Lister = fn(Simd, &mut ChunkInputs, &[Sample]);

pub fn list_inputs<P: Inputs>(simd: Simd, inputs: &mut ChunkInputs, chunk: &[Sample]) {
    simd.run(Listing::<P> { inputs, chunk, game: PhantomData });
}

struct Listing<'a, P> {
    inputs: &'a mut ChunkInputs,
    chunk: &'a [Sample],
    game: PhantomData<P>,
}

impl<P: Inputs> CpuTask for Listing<'_, P> {
    type Output = ();

    fn run<C: Cpu>(self, cpu: C) {
        outlined!(cpu, self.inputs.list::<P>(self.chunk));
    }
}

/// How the mover and the other side see a sample.
#[inline(always)]
fn perspectives(shape: &Shape, sample: &Sample) -> [Perspective; 2] {
    [sample.mover(), sample.mover() ^ 1].map(|side| {
        let key = match shape.geometry.bucket_rule {
            BucketRule::King(kind) => sample.square_of(2 * kind + side as u8),
            BucketRule::BackRow => sample.back_row(side as u8, shape.geometry.turn),
        };
        shape.geometry.perspective(side, key, &shape.buckets)
    })
}

/// The samples of each layer stack. Those that use the same buckets lie together, which keeps their rows in cache.
pub fn group(shape: &Shape, samples: &[Sample]) -> Vec<Vec<Sample>> {
    let buckets = shape.bucket_count();
    let mut groups = vec![vec![Vec::new(); buckets * buckets]; shape.stacks];
    for sample in samples {
        let [ours, theirs] = perspectives(shape, sample).map(Perspective::bucket);
        let stack = shape.stack(&shape.geometry, sample.piece_count());
        groups[stack][ours.min(theirs) * buckets + ours.max(theirs)].push(*sample);
    }
    groups.iter().map(|of_stack| of_stack.concat()).collect()
}

pub struct ChunkInputs {
    /// By accumulator.
    pub pieces: Vec<FeatureList>,
    /// By sample.
    pub hints: Vec<HintList>,
    /// Each accumulator's in turn, and where each one's start.
    threats: Vec<u32>,
    threat_starts: Vec<usize>,
    threat_lists: Box<[ThreatList; 2]>,
    threat_index: Option<Box<ThreatIndex>>,
    shape: Shape,
}

impl ChunkInputs {
    pub fn new(shape: Shape) -> Self {
        Self {
            pieces: vec![FeatureList::new(); ACCUMULATORS],
            hints: vec![HintList::new(); CHUNK],
            threats: Vec::new(),
            threat_starts: Vec::new(),
            threat_lists: zeroed_box(),
            threat_index: shape.threats.map(|set| (set.index)()),
            shape,
        }
    }

    #[inline(always)]
    pub fn threats(&self, accumulator: usize) -> &[u32] {
        &self.threats[self.threat_starts[accumulator]..self.threat_starts[accumulator + 1]]
    }

    #[inline(always)]
    fn list<P: Inputs>(&mut self, chunk: &[Sample]) {
        self.pieces.iter_mut().for_each(FeatureList::clear);
        self.hints.iter_mut().for_each(HintList::clear);
        self.threats.clear();
        self.threat_starts.clear();
        for (place, sample) in chunk.iter().enumerate() {
            self.list_sample::<P>(place, sample);
        }
        self.threat_starts.resize(ACCUMULATORS + 1, self.threats.len());
    }

    #[inline(always)]
    fn list_sample<P: Inputs>(&mut self, place: usize, sample: &Sample) {
        let (geometry, perspectives) = (P::GEOMETRY, perspectives(&self.shape, sample));
        let (last_piece, last_square) = (2 * geometry.kinds as u8 - 1, geometry.squares as u8 - 1);
        let (mut pieces, mut squares, mut planes, mut board) = ([0; 32], [0; 32], [0; 16], [0; 64]);
        for (place, (piece, square)) in (0..32).zip(sample.pieces()) {
            // A foreign file can teach nonsense, but must not reach outside the weights.
            (pieces[place], squares[place]) = (piece.min(last_piece), square & last_square);
            planes[usize::from(pieces[place] & 15)] |= 1_u64 << squares[place];
            board[usize::from(squares[place] & 63)] = pieces[place];
        }
        for (list, perspective) in self.pieces[2 * place..].iter_mut().zip(perspectives) {
            // All 32 places at once make a loop of vectors.
            let mut features = [0; 32];
            for (place, feature) in features.iter_mut().enumerate() {
                *feature = geometry.feature(perspective, pieces[place], squares[place]);
            }
            *list = features.into();
            list.truncate(sample.piece_count());
        }
        if self.shape.hints > 0 {
            let hints = &mut self.hints[place];
            P::hints(&planes, sample.mover(), |hint| _ = hints.try_push(hint as u16));
        }
        if let Some(index) = &self.threat_index {
            let [ours, theirs] = &mut *self.threat_lists;
            P::threats(
                &planes,
                &board,
                #[inline(always)]
                |threat| {
                    ours.push(index, perspectives[0], threat);
                    theirs.push(index, perspectives[1], threat);
                },
            );
            for list in [ours, theirs] {
                self.threat_starts.push(self.threats.len());
                self.threats.extend_from_slice(list.rows());
                list.clear();
            }
        }
    }
}
