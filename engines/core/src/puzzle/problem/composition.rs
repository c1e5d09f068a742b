//! The solution of a problem in which one side defends: every key, the threat, the tries and the duals.

/// A move of the attacker's, with what follows. Where several succeed as quickly, the first is followed.
pub struct Play<M> {
    pub mv: M,
    /// The moves that succeed as quickly.
    pub duals: Vec<M>,
    /// What would succeed in time if the defender could pass.
    pub threats: Vec<M>,
    /// Whether the defender could hold by passing.
    pub is_zugzwang: bool,
    pub defences: Vec<Defence<M>>,
}

impl<M> Play<M> {
    pub(in crate::puzzle) fn bare(mv: M, duals: Vec<M>) -> Self {
        Self { mv, duals, threats: Vec::new(), is_zugzwang: false, defences: Vec::new() }
    }
}

pub struct Defence<M> {
    pub mv: M,
    /// False if a threat still works after it.
    pub parries: bool,
    /// None if the move itself reaches the goal, as in a selfmate.
    pub answer: Option<Play<M>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding {
    /// There is a solution in so many moves, and none in fewer.
    Shortest(u32),
    /// There is none in as many moves as were asked for.
    NoWin(u32),
    /// There is none in fewer moves than this, and no more is known.
    AtLeast(u32),
}

/// What there was no time for is left out, and said to be.
pub struct Composition<M> {
    pub finding: Finding,
    /// The shortest solution against the longest defence.
    pub line: Vec<M>,
    /// Every first move that meets the stipulation, with the number of moves that it needs.
    pub keys: Vec<(u32, Play<M>)>,
    /// The first moves that fail to one defence only, with that defence. None if they were not wanted.
    pub tries: Option<Vec<(M, M)>>,
    /// The defender's first moves that would have an answer if the attacker could pass.
    pub set_play: Vec<Defence<M>>,
    /// Whether the search for keys has ended.
    pub is_complete: bool,
    /// Whether the variations, tries and set play that were wanted are all there.
    pub has_all_play: bool,
}

impl<M> Composition<M> {
    pub(super) fn new(finding: Finding) -> Self {
        let (line, keys, set_play) = Default::default();
        Self { finding, line, keys, tries: None, set_play, is_complete: false, has_all_play: false }
    }
}
