//! The parts that have been solved, read back from their files as they are needed.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use diarch_nnue::Cpu;

use super::axis::Axis;
use super::matrix::Matrix;
use super::placement::Material;
use super::removals::Removals;
use super::{captures, file_order};
use crate::endgame::BuildError;
use crate::endgame::packed::Packed;
use crate::endgame::part::Part;

/// For the matrices that captures lead to. Any that the part in hand needs stay beyond this.
const CACHE_BYTES: u64 = 2 << 30;

/// Gives the value of each position of a finished part in which no capture is due.
pub type Reader<'a> = &'a dyn Fn(Part) -> Result<Packed, BuildError>;

pub struct Finished<'a> {
    /// Slices of more pieces are split.
    whole_pieces: u32,
    read: Reader<'a>,
    axes: HashMap<Material, Arc<Axis>>,
    removals: HashMap<(Material, bool), Arc<Removals>>,
    /// The least recently used first.
    cache: VecDeque<Arc<Matrix>>,
}

impl<'a> Finished<'a> {
    pub fn new(whole_pieces: u32, read: Reader<'a>) -> Self {
        Self { whole_pieces, read, axes: HashMap::new(), removals: HashMap::new(), cache: VecDeque::new() }
    }

    pub fn axis(&mut self, material: Material) -> Arc<Axis> {
        self.axes.entry(material).or_insert_with(|| Axis::new(material).into()).clone()
    }

    /// For captures from `material` by a side that has `other_pieces`.
    pub fn removals(&mut self, material: Material, other_pieces: u32) -> Arc<Removals> {
        let is_split = material.pieces() + other_pieces > self.whole_pieces + 1;
        if !self.removals.contains_key(&(material, is_split)) {
            let removals = Removals::new(&self.axis(material), is_split, |material| self.axis(material));
            self.removals.insert((material, is_split), removals.into());
        }
        self.removals[&(material, is_split)].clone()
    }

    /// The values for the side that has just moved, which has the rows.
    pub fn after_move(
        &mut self,
        cpu: impl Cpu,
        moved: Material,
        to_move: Material,
    ) -> Result<Matrix, BuildError> {
        let mut matrix = Matrix::losses(&self.axis(to_move), &self.axis(moved))?;
        file_order::unpack(cpu, &(self.read)(to_move.against(moved))?, &mut matrix);
        captures::resolve(cpu, &mut matrix, self)?;
        Ok(matrix.turned(cpu)?)
    }

    /// The same, but kept for a while, since the captures of many parts lead to one.
    pub fn after_capture(
        &mut self,
        cpu: impl Cpu,
        moved: Material,
        to_move: Material,
    ) -> Result<Arc<Matrix>, BuildError> {
        let is_wanted =
            |matrix: &Arc<Matrix>| matrix.rows.material == moved && matrix.columns.material == to_move;
        let matrix = match self.cache.iter().rposition(is_wanted).and_then(|place| self.cache.remove(place)) {
            Some(matrix) => matrix,
            None => {
                self.trim_cache();
                self.after_move(cpu, moved, to_move)?.into()
            }
        };
        self.cache.push_back(matrix.clone());
        Ok(matrix)
    }

    fn trim_cache(&mut self) {
        let size = |matrix: &Arc<Matrix>| size_of_val(&*matrix.cells) as u64;
        let mut total: u64 = self.cache.iter().map(size).sum();
        self.cache.retain(|matrix| {
            let stays = total <= CACHE_BYTES || Arc::strong_count(matrix) > 1;
            total -= if stays { 0 } else { size(matrix) };
            stays
        });
    }
}
