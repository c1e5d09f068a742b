//! The feature factoriser. A rare feature would learn slowly alone, so in training its weights are the
//! sum of its own row and of virtual rows that it shares with features like it.

use std::collections::BTreeMap;
use std::ops::Range;

use arrayvec::ArrayVec;
use diarch_nnue::{Shape, Threat};

/// Numbers the trainer's rows: the pieces' features, the biases, the pieces' virtual rows, the threats,
/// and the threats' virtual rows.
pub struct Factoriser {
    pub biases: usize,
    pub threats: Range<usize>,
    /// For each row, the virtual ones that add to it. The more widely shared comes first.
    virtual_rows: Vec<ArrayVec<u32, 2>>,
}

impl Factoriser {
    pub fn new(shape: &Shape) -> Self {
        let (biases, per_bucket) = (shape.features(), shape.geometry.features());
        let first_threat = biases + 1 + per_bucket;
        let threats = first_threat..first_threat + shape.threat_features();
        let mut virtual_rows = vec![ArrayVec::new(); threats.end];
        // A piece on a square shares a row among all the buckets.
        for (feature, rows) in virtual_rows[..biases].iter_mut().enumerate() {
            rows.push((biases + 1 + feature % per_bucket) as u32);
        }
        let mut factoriser = Self { biases, threats, virtual_rows };
        if let Some(set) = shape.threats {
            let mut examples = vec![None; set.rows];
            (set.index)().threats().for_each(|(threat, row)| examples[row] = Some(threat));
            factoriser.share_among_threats(&examples, |threat| [threat.attacker, threat.victim, 0]);
            factoriser.share_among_threats(&examples, |threat| [threat.attacker, threat.victim, threat.to]);
        }
        factoriser
    }

    /// Adds a virtual row for each two or more threats with one key.
    fn share_among_threats(&mut self, examples: &[Option<Threat>], key: impl Fn(Threat) -> [u8; 3]) {
        let mut families = BTreeMap::<_, Vec<_>>::new();
        for (row, example) in self.threats.clone().zip(examples) {
            example.inspect(|&threat| families.entry(key(threat)).or_default().push(row));
        }
        for family in families.into_values().filter(|family| family.len() > 1) {
            let shared = self.rows() as u32;
            family.into_iter().for_each(|row| self.virtual_rows[row].push(shared));
            self.virtual_rows.push(ArrayVec::new());
        }
    }

    /// The rows that `is_used` marks and their virtual rows, in order.
    pub fn with_virtual_rows(&self, mut is_used: Vec<bool>) -> Vec<usize> {
        let mut used = Vec::new();
        for row in 0..self.rows() {
            if is_used[row] {
                used.push(row);
                self.virtual_rows(row).for_each(|shared| is_used[shared] = true);
            }
        }
        used
    }

    pub fn rows(&self) -> usize {
        self.virtual_rows.len()
    }

    #[inline(always)]
    pub fn virtual_rows(&self, row: usize) -> impl Iterator<Item = usize> {
        self.virtual_rows[row].iter().map(|&shared| shared as usize)
    }
}
