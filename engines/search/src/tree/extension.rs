//! Searching a move deeper, or less deep, because of how the alternatives compare.

use std::ops::ControlFlow::Continue;

use diarch_nnue::{Cpu, outlined};

use super::node::{Node, Query};
use super::probe::TtHit;
use super::{Depth, Search, Step, settle_if};
use crate::game::{Evaluator, Game};
use crate::score::{Bound, Score};

impl<G: Game, E: Evaluator<G>, C: Cpu> Search<'_, G, E, C> {
    /// The plies to add to a move's depth.
    #[inline(always)]
    pub(super) fn extension<const PV: bool>(&mut self, node: &mut Node<G>, mv: G::Move) -> Step<Depth> {
        if !self.selective || node.move_number > 1 || node.excluded.is_some() {
            return Continue(0);
        }
        let single_reply = self.tuning().single_reply_extension;
        if single_reply > 0 && node.forced && self.positions[node.ply].count_moves() == 1 {
            return Continue(single_reply);
        }
        let worth_testing = Some(mv) == node.tt_move
            && node.depth >= self.tuning().singular_depth + i32::from(node.tt_pv)
            && (node.ply as Depth) < 2 * self.root_depth;
        match node.tt_hit {
            Some(known)
                if worth_testing
                    && known.bound != Bound::Upper
                    && known.depth >= node.depth - self.tuning().singular_tt_depth_margin
                    && !known.score.is_decisive() =>
            {
                outlined!(self.cpu, self.singular_extension::<PV>(node, mv, known.score))
            }
            Some(known) => Continue(Depth::from(self.is_low_depth_singular(node, known))),
            None => Continue(0),
        }
    }

    /// Whether a node too shallow for the singular search has failed high before, though its evaluation
    /// is low. Then it probably hangs on one move.
    #[inline(always)]
    fn is_low_depth_singular(&self, node: &Node<G>, known: TtHit) -> bool {
        let is_shallow =
            node.depth < self.tuning().singular_depth && (node.ply as Depth) < 2 * self.root_depth;
        let looks_bad =
            !node.forced && node.evaluation + self.tuning().low_depth_singular_margin <= node.alpha;
        is_shallow && looks_bad && node.cut_node && known.bound == Bound::Lower
    }

    /// Singular extension: searches the node at half depth without the TT move. If nothing else comes near,
    /// the node hangs on that move and it is extended. If another move beats beta as well, the node fails
    /// high at once (multi-cut); if one merely keeps up, the move is reduced (negative extension).
    #[inline(always)]
    fn singular_extension<const PV: bool>(
        &mut self,
        node: &mut Node<G>,
        mv: G::Move,
        known: Score,
    ) -> Step<Depth> {
        let tuning = self.tuning();
        let margin = tuning.singular_margin * node.depth * (1 + i32::from(node.tt_pv && !PV)) / 16;
        let bar = known - margin;
        let query = Query {
            excluded: Some(mv),
            ..Query::null_window(node.ply, (node.depth - 1) / 2, bar, node.cut_node)
        };
        let rival = self.search::<false>(query)?;
        self.frame(node.ply).move_number = node.move_number;

        if rival >= bar {
            let is_multi_cut = !PV && rival >= node.beta && !rival.is_decisive();
            settle_if(is_multi_cut, rival.towards(node.beta, tuning.multi_cut_softening))?;
            return Continue(if known >= node.beta || node.cut_node {
                -tuning.negative_extension
            } else {
                0
            });
        }
        let shortfall = bar - rival - tuning.multiple_extension_pv_margin * i32::from(PV)
            + tuning.multiple_extension_quiet_margin * i32::from(!G::is_noisy(mv));
        let may_multiply =
            self.frame_before(node.ply, 1).multiple_extensions < tuning.multiple_extension_limit;
        let double = may_multiply && shortfall > tuning.double_extension_margin;
        let triple = double && shortfall > tuning.triple_extension_margin && !G::is_noisy(mv);
        // The first ply may go to the whole node, so that a rival is searched as deep should this move fail.
        node.depth += tuning.singular_node_extension;
        Continue(1 - tuning.singular_node_extension + Depth::from(double) + Depth::from(triple))
    }
}
