//! Rules and notation in the cases that engines are known to get wrong.

use diarch_chess::Position;
use diarch_search::{Ending, Notation, Playthrough, Rules, Side};

fn position(fen: &str) -> Position {
    Position::from_fen(fen).unwrap()
}

fn perft(position: &Position, depth: u32) -> usize {
    match depth {
        1 => position.count_moves(),
        _ => position.legal_moves().iter().map(|&mv| perft(&position.after(mv), depth - 1)).sum(),
    }
}

fn assert_perft(fen: &str, counts: &[usize]) {
    let found: Vec<_> = (1..=counts.len() as u32).map(|depth| perft(&position(fen), depth)).collect();
    assert_eq!(found, counts, "{fen}");
}

/// Plays `moves`, none of which but the last may end the game.
fn play(fen: &str, moves: &str) -> Playthrough<Position> {
    let mut game = Playthrough::new(position(fen));
    for text in moves.split_whitespace() {
        assert_eq!(game.ending(), None, "before {text}");
        game.play(game.position().parse_move(text).unwrap());
    }
    game
}

#[test]
fn published_perft_counts() {
    assert_perft(&Position::start().fen(), &[20, 400, 8902, 197_281]);
    assert_perft(
        "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq -",
        &[48, 2039, 97_862, 4_085_603],
    );
    assert_perft("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w - -", &[14, 191, 2812, 43_238, 674_624]);
    assert_perft(
        "r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq - 0 1",
        &[6, 264, 9467, 422_333],
    );
}

#[test]
fn an_en_passant_square_counts_for_repetition_only_if_the_capture_is_legal() {
    let pinned = "6k1/1p2p1rp/rP1pR3/2pP1pP1/p1P2P1P/R5K1/8/8 b - - 0 1";
    let moves = "h7h5 e6h6 g7h7 h6e6 h7g7 e6h6 g7h7 h6e6 h7g7";
    assert_eq!(play(pinned, moves).ending(), Some(Ending::Repetition));
    let in_check = "8/8/8/8/4p3/8/R2P3k/K7 w - - 0 37";
    let moves = "d2d4 h2h3 a2a3 h3h2 a3a2 h2h1 a2a3 h1h2 a3a2";
    assert_eq!(play(in_check, moves).ending(), Some(Ending::Repetition));
    let legal = "7k/8/8/8/4p3/8/3P4/K7 w - - 0 1";
    assert_eq!(play(legal, "d4 Kg8 Kb1 Kh8 Ka1 Kg8 Kb1 Kh8 Ka1").ending(), None);
}

#[test]
fn mate_on_the_hundredth_ply_beats_the_fifty_move_rule() {
    let fen = "4Q3/8/1p4pk/1PbB1p1p/7P/p3P1PK/P3qP2/8 w - - 99 88";
    assert_eq!(play(fen, "e8h8").ending(), Some(Ending::Loss));
    assert_eq!(play(fen, "e8e7").ending(), Some(Ending::NoProgress));
}

#[test]
fn a_counter_past_the_limit_is_kept() {
    let fen = "8/R7/7r/1k6/3KB3/8/8/8 w - - 101 112";
    assert_eq!(position(fen).fen(), fen);
    assert_perft(fen, &[32]);
}

#[test]
fn en_passant_may_not_uncover_a_check_along_the_rank() {
    assert_perft("8/8/8/r2Pp2K/8/8/4k3/8 w - e6 0 1", &[6, 113]);
}

#[test]
fn one_move_can_remove_a_right_from_each_side() {
    let game = play("rnbqk1nr/ppp1ppb1/6p1/3p4/8/2N5/PPPPPPP1/R1BQKBNR w KQkq - 0 5", "h1h8");
    assert!(game.position().fen().contains(" b Qq "));
}

#[test]
fn castling_has_four_prohibitions() {
    let can_castle = |fen| position(fen).parse_move("O-O").is_ok();
    assert!(can_castle("k6r/8/8/8/8/8/8/4K2R w K -"), "the rook may be attacked");
    assert!(!can_castle("k3r3/8/8/8/8/8/8/4K2R w K -"), "out of check");
    assert!(!can_castle("k4r2/8/8/8/8/8/8/4K2R w K -"), "through check");
    assert!(!can_castle("k5r1/8/8/8/8/8/8/4K2R w K -"), "into check");
    assert!(!can_castle("k7/8/8/8/8/8/8/4K1NR w K -"), "with a piece in the way");
    let moved = play("k7/8/8/8/8/8/8/4K2R w K -", "Rh2 Kb8 Rh1 Ka8");
    assert!(moved.position().parse_move("O-O").is_err(), "after the rook has moved");
}

#[test]
fn a_chess960_rook_that_shields_its_king_cannot_castle() {
    let fen = "4k3/8/8/8/8/8/8/rR2K1N1 w Q - 0 1";
    assert!(position(fen).is_chess960());
    assert_perft(fen, &[11, 136, 2219]);
}

#[test]
fn castling_is_written_by_variant() {
    let fen = "rk2nq1r/pppb2pp/4pb2/3p1pB1/3P4/5N2/PPP1PPPP/RK1BN1QR b HAha - 5 9";
    assert!(play(fen, "b8a8").position().fen().starts_with("2krnq1r/"));
    assert!(play(fen, "b8c8").position().fen().starts_with("r1k1nq1r/"));
    let standard = position("4k3/8/8/8/8/8/8/4K2R w K - 0 1");
    let castle = standard.parse_move("0-0").unwrap();
    assert_eq!(standard.protocol_move(castle), "e1g1");
    assert_eq!(standard.with_chess960(true).protocol_move(castle), "e1h1");
}

#[test]
fn careless_fens_are_mended() {
    assert_perft("5rk1/2p4p/2p4r/3P4/4p1b1/1Q2NqPp/PP3P1K/R4R2 b - -", &[36]);
    assert_perft("3r4/p2nrpkp/2B1p3/2P2pP1/3R3Q/q7/6PP/6RK w - - 0 0", &[40]);
    assert_perft("3qk1nb/1p3p2/p1r1p1p1/3p4/3P4/2N1BP2/PPPQ1P2/R3K3 w Qk - 0 15", &[26, 941]);
    let castled = "r3k2r/8/8/8/8/8/8/R4RK1 w";
    assert_eq!(position(&format!("{castled} KQkq e6")).fen(), format!("{castled} kq - 0 1"));
    let displaced = Position::from_fen_of_variant("4k3/8/8/8/8/8/8/4K1R1 w K -", Some(false)).unwrap();
    assert!(displaced.fen().ends_with("w - - 0 1"));
}

#[test]
fn broken_fens_name_their_cause() {
    for (fen, cause) in [
        ("", "empty"),
        ("4k3/8/8/8/8/8/8/8 w - - 0 1", "white has no king"),
        ("4k3/8/8/8/8/8/8/K6K w - - 0 1", "white has 2 kings"),
        ("8/pp5p/kqp5/2P1Br2/5Pb1/P1NQ4/1P4PP/2K2BbR w - - 0 1", "black is in check"),
        ("rRrRrRRK/RrRrrRrR/rrRrRrRR/rRrRrRrr/RRrRrRrR/rrRrRrRr/rRrRrRrR/krrRRrRr w - - 0 1", "64 pieces"),
        ("4k3/8/8/8/8/45/8/K7 w - - 0 1", "rank 3 has 9 squares"),
        ("4k3/8/8/8/8/8/K7 w - - 0 1", "7 ranks"),
        ("4k3/8/8/8/8/8/8/K6é w - - 0 1", "'é'"),
        ("4k2P/8/8/8/8/8/8/K7 w - - 0 1", "pawn on h8"),
        ("4k3/8/8/8/8/8/8/K7", "side to move"),
        ("4k3/8/8/8/8/8/8/K7 w x - 0 1", "castling"),
        ("4k3/8/8/8/8/8/8/K7 w - -1 12", "en passant"),
        ("4k3/8/8/8/8/8/8/K7 w - - x 1", "half-move clock"),
    ] {
        let error = Position::from_fen(fen).unwrap_err().to_string();
        assert!(error.contains(cause), "{fen}: {error}");
    }
}

#[test]
fn move_lists_hold_the_record_position() {
    let record = position("3Q4/1Q4Q1/4Q3/2Q4R/Q4Q2/3Q4/1Q4Rp/1K1BBNNk w - - 0 1");
    let moves = record.legal_moves();
    assert_eq!(moves.len(), 218);
    assert_eq!(moves.iter().filter(|&&mv| record.record_move(mv).ends_with('#')).count(), 12);
}

#[test]
fn stalemate_and_dead_material_end_the_game() {
    let ending = |fen| play(fen, "").ending();
    assert_eq!(ending("7k/5Q2/6K1/8/8/8/8/8 b - - 0 1"), Some(Ending::Stalemate));
    for dead in ["7k/8/8/8/8/8/8/K7 w", "7k/8/8/8/8/8/8/KN6 w", "b6k/8/8/8/8/8/8/KB1B4 w"] {
        assert_eq!(ending(dead), Some(Ending::DeadMaterial), "{dead}");
    }
    for alive in ["7k/8/8/8/8/8/8/KNN5 w", "1b5k/8/8/8/8/8/8/KB6 w", "n6k/8/8/8/8/8/8/KN6 w"] {
        assert_eq!(ending(alive), None, "{alive}");
    }
}

#[test]
fn winning_material_allows_for_the_opponents_help() {
    assert!(!position("8/8/3rk3/8/8/2K5/8/8 w - - 0 1").can_win(Side::First));
    assert!(position("8/8/8/4k3/4p3/4N3/4K3/8 w - - 0 1").can_win(Side::First));
}

#[test]
fn moves_are_read_as_people_write_them() {
    let pinned_knight = "4k3/8/8/8/1b6/2N5/8/4K1N1 w - - 0 1";
    let promotion = "2r1k3/1P6/8/8/8/8/8/4KB2 w - - 0 1";
    for (fen, spellings, san) in [
        (pinned_knight, "Ne2 Nge2 g1e2 G1E2 Ng1-e2 ne2 ♘e2 Ne2!?", "Ne2"),
        (promotion, "bxc8=N bc8N b7c8n bxc8(N) b7xc8=n", "bxc8=N"),
        (promotion, "Bb5 bb5+ f1b5", "Bb5+"),
    ] {
        let position = position(fen);
        for text in spellings.split(' ') {
            assert_eq!(position.record_move(position.parse_move(text).unwrap()), san, "{text}");
        }
    }
    for (text, cause) in [("b8", "ambiguous"), ("c8=Q", "illegal"), ("", "not a move"), ("é4", "not a move")]
    {
        assert!(position(promotion).parse_move(text).unwrap_err().to_string().contains(cause), "{text}");
    }
}

#[test]
fn flipping_swaps_the_colours_with_their_rights() {
    let white = position("r3k2r/8/8/3pP3/8/8/8/4K2R w Kq d6 0 9");
    let black = position("4k2r/8/8/8/3Pp3/8/8/R3K2R b Qk d3 0 9");
    assert_eq!((white.flipped(), black.flipped()), (black, white));
}
