//! The parsers of text.

use std::io::Cursor;

use diarch_core::checkerboard::player::first_word;
use diarch_core::protocol::checkers::{Command, replies};
use diarch_core::protocol::uci::{go, options, position};
use diarch_core::protocol::{Protocol as _, Request, TextProtocol};
use diarch_core::puzzle::Puzzles;
use diarch_search::Rules;

use crate::client::hear_all;
use crate::record::{Checkers, Chess, Epd, GameKind, Lines, Reader, Record, Recordable, Spelling};

/// A position, and a move to try in it.
pub const FENS: &[&str] = &[
    "r3k2r/p1ppqpb1/bn2pnp1/3PN3/Pp2P3/2N2Q1p/1PPBBPPP/R3K2R b KQkq a3 0 1\nbxa3",
    "rk2nq1r/pppb2pp/4pb2/3p1pB1/3P4/5N2/PPP1PPPP/RK1BN1QR b HAha - 5 9\nO-O-O",
    "1n2k3/P7/8/8/8/8/8/4K3 w\na7xb8=Q+",
    "B:W21-32:B1-12\n11-15",
    "W:WK6,19,21,28,31:B3,9,10,17,18,K22.\n6x13x22",
];

pub const PUZZLES: &[&str] = &[
    "6k1/5ppp/8/8/8/8/8/R3K3 w Q - bm Ra8#; am Ra2; dm 1; id \"one\"; hmvc 3; c0 \"Ra8=10, Ra7=1\";\n",
    "# set\n7k/8/6K1/8/8/8/8/R7 w - - bm #1; pv a1a8;\nW:WK14,K18:BK1 bm 14-10; id \"two\"\n",
    "PuzzleId,FEN,Moves,Rating,Themes\nab,\"7k/8/5K2/8/8/8/8/6R1 b - - 0 1\",h8h7 f6f7,1500,mate long\n",
    "[FEN \"7k/8/6K1/8/8/8/8/R7 w - - 0 1\"]\n[White \"Mate in 1\"]\n\n1. Ra8# 1-0\n",
    "[Event \"White to play and win\"]\n[FEN \"W:WK14,K18:BK1\"]\n[Result \"0-1\"]\n14-10 *\n",
];

pub const PGN: &[&str] = &[
    "[Event \"A \\\"B\\\"\"]\n[White \"w\"]\n[Result \"1-0\"]\n\n{Hi} 1. e4! e5 $2 (1... c5 2. Nf3 (2. c3) -- ; c\n) \
        2. Nf3 Nc6 3. Bc4 Nf6?! +- 4. 0-0 1-0\n\n% note\n1.d4 d5 *",
    "[Variant \"Chess960\"]\n[SetUp \"1\"]\n[FEN \"rk5r/1P6/8/8/8/8/8/RK5R w HAha - 0 30\"]\n30. bxa8=N O-O ½-½",
];

pub const PDN: &[&str] = &[
    "[Event \"A\"]\n[GameType \"21\"]\n[Black \"b\"]\n\n1. 11-15 22 - 18! {so} 2. 15x22 25:18 (26x17) 3. 8-11* 1/2-1/2\n",
    "[FEN \"W:WK6,19,21:B3,9,17,K27\"]\n[Result \"0-2\"]\n1... 6x13x22 2. 27-24 19-15Remarked *\n",
];

/// Commands, and an engine's replies.
pub const UCI: &[&str] = &[
    "position startpos moves e2e4 e7e5 g1f3\ngo wtime 100 btime -5 winc 1 movestogo 3 searchmoves b8c6 ponder",
    "setoption name UCI_Chess960 value true\nposition fen rk5r/8/8/8/8/8/8/RK5R w HAha - 0 1 moves b1h1\ngo perft 2",
    "info depth 3 seldepth 4 multipv 1 score cp -5 lowerbound nodes 9 pv e2e4\ninfo score mate 3\nbestmove e2e4",
];

pub const CHECKERS: &[&str] = &[
    "position start moves 1. 11-15 22-18, 15x22\nislegal 25x18\ngetmove time 0.5 clock 3 inc 1 depth 2",
    "position fen W:WK6,19:B9,17 moves 6x22\ngetmove exact 1s nodes 9 infinite",
    "status depth 4 score -20 nodes 9 nps 1 time 2 pv 11-15\nmove 11-15 result draw",
];

pub fn fen(bytes: &[u8]) {
    let text = String::from_utf8_lossy(bytes);
    let (fen, mv) = text.split_once('\n').unwrap_or((&text, ""));
    try_position::<Chess>(fen, mv);
    try_position::<Checkers>(fen, mv);
}

fn try_position<G: Recordable>(fen: &str, text: &str) {
    let Ok(position) = G::from_fen(fen) else { return };
    assert_eq!(G::from_fen(&position.fen()).map(|again| again.key()), Ok(position.key()));
    let moves = position.legal_moves();
    if let Ok(mv) = position.parse_move(text) {
        assert!(moves.contains(&mv));
    }
    for mv in moves {
        assert_eq!(position.parse_move(&position.record_move(mv)), Ok(mv));
        assert_eq!(position.parse_move(&position.protocol_move(mv)), Ok(mv));
        let next = position.after(mv);
        assert_eq!(next.count_moves(), next.legal_moves().len());
    }
}

fn lines(bytes: &[u8]) -> Option<Lines> {
    crate::files::read_text("input", Cursor::new(bytes.to_vec())).ok().map(|lines| lines.on_warning(drop))
}

pub fn puzzles(bytes: &[u8]) {
    lines(bytes).into_iter().flat_map(|lines| Puzzles::new(lines, None, false)).for_each(drop);
    let text = String::from_utf8_lossy(bytes);
    Puzzles::of_position(&text, None).for_each(drop);
    if let Ok(epd) = Epd::<Chess>::parse(&text, false) {
        assert_eq!(
            Epd::<Chess>::parse(&epd.to_string(), false).map(|again| again.position.key()),
            Ok(epd.position.key())
        );
    }
}

pub fn pgn(bytes: &[u8]) {
    games::<Chess>(bytes);
}

pub fn pdn(bytes: &[u8]) {
    games::<Checkers>(bytes);
}

fn games<G: Recordable>(bytes: &[u8]) {
    let read = |bytes: &[u8]| -> Vec<Record<G>> {
        let games = lines(bytes).into_iter().flat_map(|lines| Reader::new(lines, Some(G::KIND)));
        games.filter_map(|game| game.ok()?.replay().ok()).collect()
    };
    let gist = |record: &Record<G>| (record.outcome, record.line.plies.len(), record.final_position().key());
    for record in read(bytes) {
        let written = record.write(Spelling::Standard);
        assert_eq!(
            read(written.as_bytes()).iter().map(gist).collect::<Vec<_>>(),
            [gist(&record)],
            "{written}"
        );
    }
}

pub fn uci(bytes: &[u8]) {
    hear_all::<Chess>(&String::from_utf8_lossy(bytes));
    let (mut game, mut chess960) = (None, false);
    for line in String::from_utf8_lossy(bytes).lines() {
        match first_word(line) {
            (command, rest) if command == "position" => game = position::parse(rest, chess960).ok(),
            (command, rest) if command == "setoption" => chess960 ^= options::name_and_value(rest).is_ok(),
            (_, rest) => _ = go::parse(rest, game.as_ref().map(|game| game.position()), &mut drop),
        }
    }
}

pub fn checkers(bytes: &[u8]) {
    hear_all::<Checkers>(&String::from_utf8_lossy(bytes));
    let mut game = None;
    for line in String::from_utf8_lossy(bytes).lines() {
        let (_, rest) = first_word(line);
        _ = GameKind::of_fen(rest);
        if let Request::Other(Command::Position(history)) = TextProtocol::parse(line) {
            game = Some(history.playthrough());
        }
        if let Some(game) = &game {
            let replies = [replies::legality(game.position(), rest), replies::result(game)];
            assert!(!replies.concat().contains('\n'));
        }
    }
}
