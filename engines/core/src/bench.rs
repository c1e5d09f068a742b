//! `bench`: a fixed piece of searching. Its node count is a signature of the search and the network,
//! the same on every machine, and its speed measures the machine and the build.

use anyhow::Result;
use diarch_search::{Effort, Engine, Game, Limits, Notation, Playthrough, Signals};

use crate::protocol::Sink;
use crate::record::{Checkers, Chess, GameKind};

pub trait Benchmark: Game + Notation {
    const DEPTH: u32;
    const POSITIONS: &'static str;
}

impl Benchmark for diarch_chess::Position {
    const DEPTH: u32 = 14;
    const POSITIONS: &'static str = "\
        rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq - 0 1
        r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1
        r1bq1rk1/2p1bppp/p1np1n2/1p2p3/4P3/1BP2N1P/PP1P1PP1/RNBQR1K1 b - - 0 9
        rn1q1rk1/1p2bppp/p2pbn2/4p3/4P3/1NN1BP2/PPPQ2PP/2KR1B1R b - - 4 10
        r1bq1rk1/pppnn1bp/3p2p1/3Ppp2/2P1P3/2N1BP2/PP2B1PP/R2QNRK1 b - - 1 11
        r1bqr1k1/pp2bppp/2p2n2/3p2B1/3P4/2NBPN2/PPQ2PPP/R4RK1 w - - 6 11
        2r2rk1/1b2qpp1/pp1ppn1p/8/2PQP3/1PN2P2/P3B1PP/2RR2K1 w - - 0 19
        3r1rk1/pp3pbp/2n1q1p1/2p1P3/5P2/2P1BN2/PP2Q1PP/3R1RK1 b - - 3 18
        2kr3r/pp1n1pp1/2p1pn1p/q6P/2PP4/3Q1NN1/PP3PP1/1K1R3R w - - 1 17
        4r1k1/1q3pp1/p2b3p/1p1P4/8/1B3QP1/PP3P1P/3R2K1 w - - 2 27
        6k1/5pp1/1p2p2p/3n4/3P4/1B3PP1/r4K1P/2R5 w - - 1 33
        8/5pk1/6p1/R6p/P6P/r5P1/5PK1/8 w - - 4 42
        8/1p3kp1/p1b2p1p/3p4/1P1N1P2/P3K1P1/7P/8 w - - 0 36
        8/3k2p1/1p2p2p/p2pP2P/P2P2P1/1P2K3/8/8 w - - 0 44
        6k1/5p2/4q1p1/7p/3Q3P/1P4P1/5PK1/8 b - - 5 47
        rk2nq1r/pppb2pp/4pb2/3p1pB1/3P4/5N2/PPP1PPPP/RK1BN1QR b HAha - 5 9";
}

impl Benchmark for diarch_checkers::Position {
    const DEPTH: u32 = 17;
    const POSITIONS: &'static str = "\
        B:W21-32:B1-12
        W:W19,21,22,24-32:B1-7,9-12,15
        B:W17,20,21,23,25-29,31,32:B1-4,6,7,9-12,15
        B:W18,19,21,24-26,28,30-32:B1-3,5,6,8,10-12,13
        W:W13,19,21,22,26-28,30,32:B1,3,5-7,10,11,14,20
        B:W14,18,21,23,27,28,30:B1,3,5,7,12,13,16
        W:WK6,19,21,28,31:B3,8,13,20,K22
        B:WK10,K15,21,28:B4,12,K22,K26
        W:WK14,K18,K23:BK1,K28";
}

/// Searches each position from a clean slate, with no endgame tables, and tells `say` a line about it.
pub fn run<G: Benchmark>(mut say: impl FnMut(String)) -> Result<Effort> {
    let mut engine = Engine::<G>::new()?;
    let limits = Limits { depth: Some(G::DEPTH), ..Limits::default() };
    let mut total = Effort::default();
    for fen in G::POSITIONS.lines().map(str::trim) {
        let game = Playthrough::new(G::from_fen(fen)?);
        engine.clear();
        let effort = engine.search(&game, &limits, &Signals::start(), None).effort;
        say(format!("{:>9}  {fen}", effort.nodes));
        total.nodes += effort.nodes;
        total.elapsed += effort.elapsed;
    }
    Ok(total)
}

/// All that the `bench` command prints.
pub fn report(game: GameKind, sink: &Sink) -> Result<()> {
    let total = match game {
        GameKind::Chess => run::<Chess>(|line| sink.send(line)),
        GameKind::Checkers => run::<Checkers>(|line| sink.send(line)),
    }?;
    sink.send(summary(total));
    Ok(())
}

/// The last line of a report, in the form that OpenBench reads.
pub fn summary(total: Effort) -> String {
    format!("{} nodes {} nps", total.nodes, total.nodes_per_second())
}
