//! A chunk of samples as the network's inputs: features by view, views by feature, and hints.

use std::marker::PhantomData;

use arrayvec::ArrayVec;
use diarch_nnue::{Anchor, Cpu, CpuTask, FeatureList, Inputs, Planes, Shape, Simd, View, outlined};

use crate::train::sample::Sample;

/// The most samples in a chunk.
pub const CHUNK: usize = 896;
/// A chunk's samples as each side sees them: the mover's view, then the other's.
pub const VIEWS: usize = 2 * CHUNK;

const _: () = assert!(VIEWS * 33 <= u16::MAX as usize);

pub type HintList = ArrayVec<u16, 56>;
/// A game's [`Inputs::hints`], in a form that names no game.
pub type Hinter = fn(Simd, &Planes, usize, &mut HintList);

pub fn hints_of<P: Inputs>(simd: Simd, planes: &Planes, mover: usize, list: &mut HintList) {
    simd.run(Hinting::<P> { planes, mover, list, game: PhantomData });
}

/// A call through a pointer would otherwise lose the CPU's instructions for counting bits.
struct Hinting<'a, P> {
    planes: &'a Planes,
    mover: usize,
    list: &'a mut HintList,
    game: PhantomData<P>,
}

impl<P: Inputs> CpuTask for Hinting<'_, P> {
    type Output = ();

    fn run<C: Cpu>(self, cpu: C) {
        outlined!(cpu, P::hints(self.planes, self.mover, |hint| _ = self.list.try_push(hint as u16)));
    }
}

/// How the mover and the other side see a sample.
#[inline(always)]
fn views(shape: &Shape, sample: &Sample) -> [View; 2] {
    [sample.mover(), sample.mover() ^ 1].map(|side| {
        let anchor = match shape.geometry.anchor {
            Anchor::Piece(kind) => sample.square_of(2 * kind + side as u8),
            Anchor::HomeRow => sample.home_row(side as u8, shape.geometry.turn),
        };
        shape.geometry.view(side, anchor, &shape.buckets)
    })
}

/// The samples of each head. Those that use the same buckets lie together, which keeps their rows in cache.
pub fn group(shape: &Shape, samples: &[Sample]) -> Vec<Vec<Sample>> {
    let buckets = shape.bucket_count();
    let mut groups = vec![vec![Vec::new(); buckets * buckets]; shape.heads];
    for sample in samples {
        let [ours, theirs] = views(shape, sample).map(View::bucket);
        let head = shape.head(&shape.geometry, sample.piece_count());
        groups[head][ours.min(theirs) * buckets + ours.max(theirs)].push(*sample);
    }
    groups.iter().map(|of_head| of_head.concat()).collect()
}

pub struct ChunkInputs {
    /// By view.
    pub features: Vec<FeatureList>,
    /// By sample.
    pub hints: Vec<HintList>,
    /// The views, listed feature by feature, and where each feature's list ends.
    occurrences: Vec<u16>,
    ends: Vec<u16>,
}

impl ChunkInputs {
    pub fn new(shape: &Shape) -> Self {
        Self {
            features: vec![FeatureList::new(); VIEWS],
            hints: vec![HintList::new(); CHUNK],
            occurrences: vec![0; VIEWS * 33],
            ends: vec![0; shape.features() + 1],
        }
    }

    #[inline(always)]
    pub fn list(&mut self, shape: &Shape, simd: Simd, hinter: Hinter, chunk: &[Sample]) {
        let geometry = &shape.geometry;
        let (last_piece, last_square) = (2 * geometry.kinds as u8 - 1, geometry.squares as u8 - 1);
        self.features.iter_mut().for_each(FeatureList::clear);
        self.hints.iter_mut().for_each(HintList::clear);
        for ((sample, lists), hints) in chunk.iter().zip(self.features.chunks_mut(2)).zip(&mut self.hints) {
            let (mut pieces, mut squares, mut planes) = ([0; 32], [0; 32], [0; 16]);
            for (place, (piece, square)) in (0..32).zip(sample.pieces()) {
                // A foreign file can teach nonsense, but must not reach outside the weights.
                (pieces[place], squares[place]) = (piece.min(last_piece), square & last_square);
                planes[usize::from(pieces[place] & 15)] |= 1_u64 << squares[place];
            }
            for (list, view) in lists.iter_mut().zip(views(shape, sample)) {
                // All 32 places at once make a loop of vectors.
                let mut features = [0; 32];
                for (place, feature) in features.iter_mut().enumerate() {
                    *feature = geometry.feature(view, pieces[place], squares[place]);
                }
                *list = features.into();
                list.truncate(sample.piece_count());
            }
            if shape.hints > 0 {
                hinter(simd, &planes, sample.mover(), hints);
            }
        }
    }

    /// Drops all samples but those at `places`, which rise.
    #[inline(always)]
    pub fn keep(&mut self, places: impl Iterator<Item = usize>) {
        for (place, from) in places.enumerate() {
            self.features.swap(2 * place, 2 * from);
            self.features.swap(2 * place + 1, 2 * from + 1);
            self.hints.swap(place, from);
        }
    }

    /// A counting sort of the first `views`. Every view has the last feature, which is the biases'.
    #[inline(always)]
    pub fn sort_by_feature(&mut self, views: usize) {
        let (lists, ends) = (&self.features[..views], &mut self.ends[..]);
        ends.fill(0);
        for list in lists {
            list.iter().for_each(|&feature| ends[usize::from(feature)] += 1);
        }
        let mut start = 0;
        for end in ends.iter_mut() {
            start += std::mem::replace(end, start);
        }
        let (occurrences, biases) = (&mut self.occurrences[..], ends.len() - 1);
        for (view, list) in (0..).zip(lists) {
            let mut note = |feature: usize| {
                occurrences[usize::from(ends[feature])] = view;
                ends[feature] += 1;
            };
            list.iter().for_each(|&feature| note(feature.into()));
            note(biases);
        }
    }

    /// Once sorted: each feature that occurs, with its views.
    #[inline(always)]
    pub fn views_by_feature(&self) -> impl Iterator<Item = (usize, &[u16])> {
        let mut start = 0;
        let views =
            move |&end: &u16| &self.occurrences[std::mem::replace(&mut start, end.into())..end.into()];
        self.ends.iter().map(views).enumerate().filter(|(_, views)| !views.is_empty())
    }
}
