//! Every number that shapes the search, declared once.
//!
//! Margins are in the network's units, reductions in 1,024ths of a ply, and shares in 256ths.
//! A game overrides the defaults in [`crate::Game::TUNING`]. A technique is off when its depth is
//! out of reach. An alias is the name that a tunable had in release 0.1.0.

use std::marker::PhantomData;
use std::ops::{Deref, RangeInclusive};

use crate::engine::EngineError;
use crate::game::Game;

/// One row of [`Tuning`], for tools that treat them all alike.
#[derive(Debug)]
pub struct Tunable {
    pub name: &'static str,
    pub range: RangeInclusive<i32>,
    /// A change that is large enough to measure.
    pub step: i32,
    scope: Scope,
    field: fn(&mut Tuning) -> &mut i32,
}

/// What a tunable has a say in.
#[derive(Debug)]
enum Scope {
    Tree,
    Solver,
    Clock,
    /// An older name of another row, which scripts and saved tuning runs use.
    Alias,
}

macro_rules! tunables {
    ($($scope:ident: { $($(#[$doc:meta])+ $name:ident = $default:literal in $range:expr, step $step:literal $(, alias $alias:ident)?;)+ })+) => {
        #[derive(Clone, Copy, Debug)]
        pub struct Tuning {
            $($($(#[$doc])+ pub $name: i32,)+)+
        }

        impl Tuning {
            pub const DEFAULT: Self = Self { $($($name: $default,)+)+ };

            pub const TUNABLES: &[Tunable] = &[$($(Tunable {
                name: stringify!($name),
                range: $range,
                step: $step,
                scope: Scope::$scope,
                field: |all| &mut all.$name,
            }, $(Tunable {
                name: stringify!($alias),
                range: $range,
                step: $step,
                scope: Scope::Alias,
                field: |all| &mut all.$name,
            },)?)+)+];
        }
    };
}

tunables! {
    Tree: {
        /// Half the first aspiration window.
        aspiration_window = 20 in 4..=200, step 3;
        /// The window is wider by one for each so much of the score.
        aspiration_score_divisor = 48 in 8..=400, step 6;
        /// The share by which it grows after each failure.
        aspiration_growth = 128 in 32..=384, step 20;
        /// The share of the way that beta moves to alpha after failing low.
        aspiration_beta_share = 128 in 0..=255, step 24;
        /// The most plies that the root loses while it keeps failing high.
        aspiration_plies_spared = 3 in 0..=10, step 1;
        /// 50-move damping: the evaluation would reach zero after this many reversible plies.
        counter_damping = 170 in 110..=2000, step 20, alias fade_plies;
        /// How much more the evaluation counts with all pieces on the board, and less with none, in 1,024ths.
        material_scaling = 120 in 0..=400, step 20, alias richness_weight;
        /// How much of each correction table's entry is applied, in 1,024ths.
        correction_weight = 72 in 0..=256, step 10;
        /// How quickly those tables learn for each ply of depth, in 1,024ths of the error.
        correction_rate = 95 in 16..=512, step 16;
        /// Up to this depth, the TT gives no cutoff against the node's expectation.
        tt_expectation_depth = 5 in 0..=20, step 1;
        /// A cutoff's score moves towards beta by one part in its depth and this much.
        cutoff_softening = 1 in 0..=12, step 1;

        /// Razoring: how far below alpha the evaluation must be.
        razor_base = 310 in 0..=30_000, step 40;
        /// Razoring: and for each ply, squared.
        razor_per_depth = 205 in 0..=2000, step 30;
        /// Reverse futility: the greatest depth.
        reverse_futility_depth = 18 in 0..=20, step 1;
        /// Reverse futility: the margin for each ply.
        reverse_futility_margin = 31 in 10..=600, step 8;
        /// Reverse futility: how much less for each ply in a position that the TT has never seen.
        reverse_futility_tt_miss = 14 in 0..=100, step 4;
        /// Reverse futility: how much less when the evaluation is improving.
        reverse_futility_improving = 112 in 0..=400, step 10;
        /// Reverse futility: how much less when the last move has helped the mover.
        reverse_futility_gain = 14 in 0..=200, step 6;
        /// Reverse futility: the margin at any depth.
        reverse_futility_base = 0 in 0..=1000, step 10;
        /// Reverse futility: the margin for each ply, squared.
        reverse_futility_growth = 3 in -8..=60, step 2;
        /// Reverse futility: how much more when the mover is threatened.
        reverse_futility_threat = 0 in -100..=600, step 10;
        /// Reverse futility: how much more when the TT move is quiet.
        reverse_futility_quiet_tt_move = 30_000 in 0..=30_000, step 30;
        /// Reverse futility: the share of the evaluation's correction that is added.
        reverse_futility_correction = 170 in 0..=768, step 30;
        /// Reverse futility: the share of the way to beta that its score moves.
        reverse_futility_softening = 165 in 0..=255, step 20;
        /// Null move: how far above beta the evaluation must be at depth 0.
        null_move_margin = 180 in 0..=600, step 20, alias null_margin;
        /// Null move: how much less for each ply.
        null_move_margin_per_depth = 24 in 0..=80, step 3, alias null_margin_per_depth;
        /// Null move: it is not tried where a capture that wins more than this has failed high before.
        null_move_tt_gain = 300 in 0..=2500, step 100;
        /// Null move: the reduction in plies, before a third of the depth is added.
        null_move_reduction = 7 in 2..=10, step 1, alias null_reduction;
        /// Null move: this much above beta is worth a further ply.
        null_move_surplus = 340 in 50..=800, step 25, alias null_surplus;
        /// Null move: the most plies that it gives.
        null_move_surplus_plies = 3 in 0..=8, step 1;
        /// Null move: the depth from which a real search checks its cutoff, in case of zugzwang.
        null_move_verified_depth = 14 in 4..=30, step 1;
        /// Shallow cut: the least depth.
        shallow_cut_depth = 255 in 2..=255, step 1;
        /// Shallow cut: the margin for each ply.
        shallow_cut_margin = 30 in 0..=200, step 4;
        /// Shallow cut: the share of the depth that it searches.
        shallow_cut_share = 103 in 32..=200, step 10;
        /// ProbCut: the least depth.
        probcut_depth = 5 in 4..=255, step 1;
        /// ProbCut: how far above beta a capture must score.
        probcut_margin = 210 in 50..=800, step 20;
        /// ProbCut: how much less when the evaluation is improving.
        probcut_improving = 55 in 0..=200, step 10;
        /// ProbCut: the share of the way there that the capture must win by SEE.
        probcut_see_share = 192 in 0..=384, step 20;
        /// ProbCut: by how many plies its search is shallower.
        probcut_reduction = 4 in 2..=8, step 1;
        /// ProbCut: how far above beta a shallower result in the TT must be.
        tt_probcut_margin = 480 in 100..=30_000, step 35, alias recalled_probcut_margin;
        /// The greatest depth at which the moves after one that raised alpha lose a ply.
        alpha_raise_depth = 13 in 0..=30, step 1, alias settled_depth;
        /// The least depth in the TT from which its move is followed beyond the horizon of a PV.
        tt_move_extension_depth = 2 in 1..=255, step 1, alias followed_depth;
        /// Internal iterative reduction (IIR): the least depth.
        iir_depth = 6 in 2..=255, step 1, alias unguided_depth;
        /// Hindsight: a rise of the evaluation by this much over the last move costs a reduced node a ply.
        hindsight_margin = 140 in 0..=30_000, step 15;
        /// Hindsight: a node that was reduced by so many plies gets one back if the evaluation fell.
        hindsight_reduction = 3 in 1..=10, step 1;

        /// Late move pruning (LMP): the moves that are always tried.
        lmp_base = 3 in 1..=100, step 1, alias late_move_base;
        /// Late move pruning: and for each ply, squared, in 16ths.
        lmp_growth = 15 in 2..=64, step 2, alias late_move_growth;
        /// Futility: the greatest depth, after reduction.
        futility_depth = 9 in -1..=20, step 1;
        /// Futility: what a quiet move may gain at any depth.
        futility_base = 80 in 0..=2000, step 15;
        /// Futility: and for each ply.
        futility_per_depth = 130 in 10..=800, step 12;
        /// Futility: and for each 16,384 of its history.
        futility_history = 120 in -100..=600, step 20;
        /// Futility: what a capture may gain beyond its victim, for each ply and one more.
        noisy_futility_margin = 295 in 50..=1000, step 25;
        /// Futility: and for each 16,384 of its history.
        noisy_futility_history = 1024 in 0..=3000, step 120;
        /// Futility: the share of its victim's value that a capture may gain.
        noisy_futility_gain = 512 in 128..=1024, step 40;
        /// Futility: the greatest depth for captures, after reduction.
        noisy_futility_depth = 5 in -1..=20, step 1;
        /// History pruning: how bad a quiet move's history must be for each ply.
        history_pruning_margin = 5000 in 500..=60_000, step 400;
        /// SEE pruning: what a quiet move may lose for each ply, squared.
        see_quiet_margin = 39 in 0..=100, step 3, alias quiet_exchange_margin;
        /// SEE pruning: what a noisy move may lose for each ply.
        see_noisy_margin = 148 in 0..=400, step 10, alias noisy_exchange_margin;
        /// SEE pruning: and for each 16,384 of its history.
        see_noisy_history = 256 in 0..=1500, step 50;
        /// Quiescence: what a capture may gain beyond its victim.
        quiescence_futility = 200 in 0..=1000, step 20;
        /// Quiescence: the share of its victim's value that it may gain.
        quiescence_futility_gain = 330 in 128..=1024, step 30;
        /// Quiescence: the share of the rest of the way to alpha that it must win by SEE.
        quiescence_see_share = 207 in 0..=384, step 20;
        /// Quiescence: what a capture may lose.
        see_quiescence_margin = 37 in 0..=300, step 12, alias quiescence_exchange;
        /// Quiescence: how many moves are tried where the mover may stand pat, besides forcing moves and recaptures.
        quiescence_moves = 2 in 1..=12, step 1;
        /// Quiescence: the share of the way to beta that a cutoff's score moves.
        quiescence_softening = 128 in 0..=255, step 20;

        /// Singular extension: the least depth.
        singular_depth = 6 in 4..=255, step 1;
        /// Singular extension: how far the other moves must fall short for each ply, in 16ths.
        singular_margin = 20 in 4..=160, step 2;
        /// Singular extension: how much shallower the TT's result may be.
        singular_tt_depth_margin = 3 in 0..=8, step 1;
        /// Singular extension: the plies that the rest of the node gains with it.
        singular_node_extension = 1 in 0..=1, step 1;
        /// Singular extension: this much further extends by two plies.
        double_extension_margin = 11 in 0..=1000, step 4, alias double_margin;
        /// Singular extension: and a quiet move by three.
        triple_extension_margin = 100 in 0..=2000, step 12, alias triple_margin;
        /// Singular extension: how much larger those two margins are on a PV.
        multiple_extension_pv_margin = 230 in 0..=800, step 25;
        /// Singular extension: and how much smaller for a quiet move.
        multiple_extension_quiet_margin = 60 in 0..=300, step 12;
        /// Singular extension: how many multiple extensions a line may have, since each makes it grow deeper.
        multiple_extension_limit = 12 in 0..=24, step 1;
        /// Negative extension: the plies that the TT move loses when another keeps up with it.
        negative_extension = 3 in 0..=4, step 1;
        /// Multi-cut: the share of the way to beta that its score moves.
        multi_cut_softening = 96 in 0..=255, step 20;
        /// Low-depth singular extension: how far below alpha the evaluation must be.
        low_depth_singular_margin = 38 in -100..=30_000, step 15, alias surprise_margin;
        /// The plies added when a forced position has one move.
        single_reply_extension = 0 in 0..=1, step 1;

        /// LMR: for every late move.
        lmr_base = 380 in -1024..=2500, step 90, alias reduction_base;
        /// LMR: times the binary logarithms of depth and move number.
        lmr_growth = 205 in 50..=500, step 14, alias reduction_growth;
        /// LMR: less for a noisy move.
        lmr_noisy = 680 in 0..=3000, step 120, alias reduction_noisy;
        /// LMR: less for each 16,384 of history.
        lmr_history = 1720 in 0..=5000, step 160, alias reduction_history;
        /// LMR: more where a cutoff is expected.
        lmr_cut_node = 2200 in 0..=3500, step 160, alias reduction_cut_node;
        /// LMR: more again if the TT has no move there.
        lmr_no_tt_move = 790 in 0..=2000, step 120, alias reduction_unguided;
        /// LMR: more for a quiet move when the TT move is noisy.
        lmr_noisy_tt_move = 880 in 0..=2500, step 120, alias reduction_noisy_rival;
        /// LMR: more when the evaluation is not improving.
        lmr_not_improving = 840 in 0..=2000, step 100, alias reduction_not_improving;
        /// LMR: less in a position that has been on a principal variation.
        lmr_tt_pv = 1600 in 0..=2500, step 120, alias reduction_was_pv;
        /// LMR: less again if the TT's score there beats alpha.
        lmr_tt_pv_above_alpha = 700 in 0..=2500, step 120;
        /// LMR: less again on the present one.
        lmr_pv = 880 in 0..=2500, step 120, alias reduction_pv;
        /// LMR: less for a move that forces the reply.
        lmr_forcing = 1120 in 0..=2500, step 120, alias reduction_forcing;
        /// LMR: more when the moves before were refuted easily.
        lmr_cutoff_count = 880 in 0..=2000, step 100, alias reduction_refuted;
        /// LMR: more when the TT's score does not beat alpha.
        lmr_tt_fail_low = 370 in -1000..=2000, step 120, alias reduction_discouraged;
        /// LMR: more for each 256 units that the evaluation is below alpha, up to twice that.
        lmr_below_alpha = 550 in -1000..=2500, step 120, alias reduction_deficit;
        /// LMR: less for each unit by which the evaluation was corrected.
        lmr_correction = 8 in 0..=24, step 1, alias reduction_correction;
        /// A reduced move that beats the best by this much is searched a ply deeper than usual.
        lmr_deeper_margin = 66 in 0..=400, step 6, alias deeper_margin;
        /// One that beats it by less than this is searched a ply less deep.
        lmr_shallower_margin = 9 in 0..=60, step 2;

        /// History: the reward for each ply.
        history_bonus_per_depth = 345 in 30..=600, step 22, alias bonus_per_depth;
        /// History: the greatest reward.
        history_bonus_limit = 1910 in 500..=5000, step 200, alias bonus_limit;
        /// History: the penalty for each ply.
        history_penalty_per_depth = 420 in 30..=900, step 28, alias penalty_per_depth;
        /// History: the greatest penalty.
        history_penalty_limit = 2100 in 500..=5000, step 200, alias penalty_limit;
        /// History: a quiet move's reward for each unit that the evaluation rose with it.
        history_evaluation_bonus = 11 in 0..=24, step 1, alias evaluation_bonus;
        /// History: and its reward if the evaluation did not change.
        history_evaluation_base = 260 in -500..=1500, step 80, alias evaluation_bonus_base;
        /// History: the most that the rise may add to that.
        history_evaluation_most = 1100 in 0..=4000, step 120;
        /// History: the most that a fall may take from it.
        history_evaluation_least = 1300 in 0..=4000, step 120;
        /// History: the share of a reward that a move earns for each surprise in the failure that it caused.
        history_fail_low_share = 160 in 0..=512, step 16, alias surprise_share;
        /// History: a failure surprises beyond this depth.
        history_surprise_depth = 5 in 1..=20, step 1;
        /// History: and after a move that came later than this.
        history_surprise_moves = 8 in 1..=30, step 1;
        /// History: and this far below the node's evaluation.
        history_surprise_margin = 110 in 0..=500, step 15;
        /// History: and this far below its parent's.
        history_surprise_parent_margin = 90 in 0..=500, step 15;
        /// History: each move that failed takes this share of the penalty of the one before.
        history_penalty_growth = 230 in 128..=320, step 8, alias penalty_growth;
        /// History: a cutoff by this much counts a ply deeper.
        history_strong_cutoff = 90 in 0..=500, step 15;
        /// History: the share of a reward for a TT move that cuts without a search.
        history_tt_cutoff_share = 192 in 0..=512, step 24;
        /// History: how early a refuted move must have come to be penalised.
        history_refuted_moves = 2 in 0..=8, step 1;
        /// History: and its share of a penalty.
        history_refuted_share = 128 in 0..=512, step 24;
        /// History: the share of each change for the moves one and two plies back.
        history_near_share = 300 in 64..=640, step 24;
        /// History: for those four and six plies back.
        history_far_share = 110 in 0..=512, step 20;
        /// History: for a capture.
        history_capture_share = 230 in 64..=640, step 30;
        /// History: the share of a penalty that pawn history takes.
        history_pawn_penalty_share = 128 in 0..=384, step 24;
        /// History: the share of butterfly history that is kept from one search to the next.
        history_butterfly_kept = 165 in 0..=256, step 20;
        /// History: whether the root teaches it, as other nodes do.
        history_at_root = 1 in 0..=1, step 1;

        /// Ordering: the weight of butterfly history, in 256ths.
        order_butterfly = 256 in 64..=768, step 30;
        /// Ordering: that of the history after the last move.
        order_last_move = 256 in 64..=768, step 30;
        /// Ordering: that of the moves four and six plies back.
        order_far_moves = 170 in 0..=512, step 24;
        /// Ordering: that of pawn history.
        order_pawn = 170 in 0..=768, step 30;
        /// Ordering: that of low-ply history at the root. It falls with each ply.
        order_low_ply = 768 in 0..=2048, step 100;
        /// Ordering: what a noisy move's score gets for each unit that it wins.
        order_gain = 12 in 2..=32, step 2;
        /// Ordering: a capture comes early if it loses by SEE no more than one part in so many of its score.
        order_see_divisor = 48 in 8..=200, step 6;
        /// Ordering: what a safe quiet move that forces the reply is worth, on the scale of history.
        forcing_prior = 9000 in 0..=30_000, step 1200;
        /// Ordering: the same for one that threatens to win material.
        threat_prior = 4500 in 0..=30_000, step 800;
        /// Ordering: what it is worth for a light piece to leave a cheaper one's attack, or costs to enter one.
        danger_prior_light = 8000 in 0..=40_000, step 1200;
        /// Ordering: the same for a heavy piece.
        danger_prior_heavy = 13_000 in 0..=40_000, step 1600;
        /// Ordering: and for the strongest.
        danger_prior_strongest = 20_000 in 0..=40_000, step 2000;
        /// SEE and ordering: the value of the game's first kind of piece, such as a pawn.
        piece_value_1 = 105 in 20..=2500, step 10;
        /// That of its second kind.
        piece_value_2 = 410 in 20..=2500, step 25;
        /// That of its third.
        piece_value_3 = 430 in 20..=2500, step 25;
        /// That of its fourth.
        piece_value_4 = 660 in 20..=2500, step 40;
        /// That of its fifth.
        piece_value_5 = 1260 in 20..=2500, step 70;
    }
    Solver: {
        /// The share of each round of the mate search for trying every line.
        mate_exhaustive_share = 16 in 0..=256, step 8, alias hunt_exhaustive_share;
        /// For the search with the network.
        mate_network_share = 32 in 0..=256, step 8, alias hunt_network_share;
        /// For the search by the attack score.
        mate_attack_share = 128 in 0..=256, step 8, alias hunt_attack_share;
        /// For the prover with no limit on length.
        mate_prover_share = 80 in 0..=256, step 8, alias hunt_prover_share;
        /// In a puzzle, how much less the mover's sacrifices are reduced.
        tactics_lmr_sacrifice = 3072 in 0..=8192, step 256;
        /// In a puzzle or a mate search, how much larger the margin of reverse futility is for each ply.
        puzzle_reverse_futility_margin = 50 in 0..=300, step 8;
        /// And the share of their usual size that the limits of late move, futility and history pruning have.
        puzzle_pruning_share = 350 in 256..=768, step 24;
    }
    Clock: {
        /// The clock is spread over this many moves.
        time_horizon = 20 in 8..=60, step 2;
        /// The share of the increment that each move is allowed.
        time_increment_share = 205 in 64..=320, step 12;
        /// A hard move gets up to this many tenths of its allowance.
        time_hard_tenths = 40 in 15..=150, step 5;
        /// The share of a move's allowance after which no iteration starts, before it is scaled.
        time_soft_share = 178 in 60..=400, step 12;
        /// The scale if the best move took no nodes at all.
        time_effort_base = 548 in 500..=900, step 25;
        /// How much less if it took them all.
        time_effort_slope = 399 in 0..=480, step 20;
        /// The scale when the best move has just changed.
        time_unsettled = 396 in 256..=640, step 18;
        /// The scale when it has long been best.
        time_settled = 205 in 100..=300, step 10;
        /// The share of the difference that is left after each steady iteration.
        time_settling = 184 in 64..=250, step 12;
        /// A fall of the score by this much doubles the time.
        time_fall = 127 in 30..=1000, step 15;
        /// The share that is added for each 128 that the score is below the last search's.
        time_fall_since_last_search = 252 in 0..=1024, step 40;
        /// The share of its time that a move gets when the score is dead level.
        time_level_share = 256 in 16..=256, step 24;
        /// It gets all of it once either side is so far ahead.
        time_level_margin = 68 in 4..=400, step 12;
        /// The logarithm of the scale with all pieces on the board. With none, the time is divided by that scale.
        time_material = -50 in -256..=512, step 30;
    }
}

/// A search's tuning. Without the `tune` feature it is the game's constant, which the compiler folds.
#[derive(Clone, Copy)]
pub struct Tuned<'a, G>(&'a Tuning, PhantomData<G>);

impl<'a, G> Tuned<'a, G> {
    #[inline(always)]
    pub fn new(tuning: &'a Tuning) -> Self {
        Self(tuning, PhantomData)
    }
}

impl<G: Game> Deref for Tuned<'_, G> {
    type Target = Tuning;

    #[inline(always)]
    fn deref(&self) -> &Tuning {
        if cfg!(feature = "tune") { self.0 } else { const { &G::TUNING } }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{} must be a whole number from {} to {}", .0.name, .0.range.start(), .0.range.end())]
pub struct TuningError(&'static Tunable);

impl Tuning {
    /// With the `tune` feature, applies `DIARCH_TUNE`: a list of `NAME=VALUE` with commas.
    pub(crate) fn with_overrides(mut self) -> Result<Self, EngineError> {
        let overrides = std::env::var("DIARCH_TUNE").ok().filter(|_| cfg!(feature = "tune"));
        for setting in overrides.unwrap_or_default().split_terminator(',') {
            let set = |(name, value)| Self::option(name)?.set(&mut self, value).ok();
            setting.split_once('=').and_then(set).ok_or_else(|| EngineError::Tuning(setting.to_owned()))?;
        }
        Ok(self)
    }

    /// The tunables that an engine offers as options: all with the `tune` feature, and otherwise none.
    pub const OPTIONS: &[Tunable] = if cfg!(feature = "tune") { Self::TUNABLES } else { &[] };

    pub fn option(name: &str) -> Option<&'static Tunable> {
        Self::OPTIONS.iter().find(|tunable| tunable.name.eq_ignore_ascii_case(name))
    }
}

impl Tunable {
    pub fn value_in(&self, tuning: &Tuning) -> i32 {
        *(self.field)(&mut { *tuning })
    }

    /// Whether it shapes a game, which is played on the clock if `is_timed`. At the top of its range a
    /// tunable switches its technique off.
    pub fn affects_play(&self, tuning: &Tuning, is_timed: bool) -> bool {
        let is_in_scope = match self.scope {
            Scope::Tree => true,
            Scope::Solver | Scope::Alias => false,
            Scope::Clock => is_timed,
        };
        let is_a_switch = self.range == (0..=1);
        is_in_scope && !is_a_switch && self.value_in(tuning) < *self.range.end()
    }

    pub fn set(&'static self, tuning: &mut Tuning, text: &str) -> Result<(), TuningError> {
        let value = text.parse().ok().filter(|value| self.range.contains(value));
        *(self.field)(tuning) = value.ok_or(TuningError(self))?;
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_alias_sets_the_same_number_and_is_not_tuned_beside_it() {
        let named = |name| Tuning::TUNABLES.iter().find(|tunable| tunable.name == name).unwrap();
        let (alias, mut tuning) = (named("reduction_base"), Tuning::DEFAULT);
        alias.set(&mut tuning, "123").unwrap();
        assert_eq!(tuning.lmr_base, 123);
        assert!(named("lmr_base").affects_play(&tuning, true) && !alias.affects_play(&tuning, true));
    }
}
